#ifndef TEST_LAND_H
#define TEST_LAND_H

#include "support/test.h"

// Does every task of one observer there, on this thread.
vast_result load_land_around(vast_land *land, vast_loader *loader, vast_pos pos);

// A land of hills that repeat once round a ring, or every 600 m if it is flat, with two species and one rule.
typedef struct hills {
    vast_pos origin;
    vast_layout layout; // Resolved.
    vast_land *land;
    vast_loader *loader;
} hills;

typedef struct hills_desc {
    const vast_host *host;
    double ring_radius_m, height_m, per_hectare;
    const uint64_t *species_keys;
} hills_desc;

// Destroy it whatever this returns.
vast_result hills_create(hills *h, hills_desc desc);
void hills_destroy(hills *h);
// From the land's flat metres to the frame.
vast_pos hills_place(const hills *h, double x, double y, double z);
// The loaded ground, at flat x and z.
double hills_ground(const hills *h, double x, double z);

#endif
