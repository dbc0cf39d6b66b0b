// A loaded land of ridges, far from zero, and cameras on it whose origin is turned and scaled.
#ifndef TEST_VALLEY_H
#define TEST_VALLEY_H

#include "support/wood.h"

typedef struct valley_desc {
    const vast_host *host;
    double ring_radius_m;
    uint32_t levels;  // Of terrain. Default 1, so that the ground that is drawn is the finest.
    uint32_t species; // Each has three LODs that fade, and an even share of the plants. Default: none.
} valley_desc;

typedef struct valley {
    vast_layout layout; // Resolved.
    vast_land *land;
    vast_loader *loader;
} valley;

// With nothing loaded. Destroy it whatever this returns.
vast_result valley_create(valley *v, valley_desc desc);
void valley_destroy(valley *v);
// The frame's position for flat x and z, that far above the finest ground.
vast_pos valley_place(const valley *v, double x, double z, double above_m);

// `camera` points into it.
typedef struct outlook {
    vast_pos eye;
    vast_origin origin;
    lens lens;
    vast_land_camera camera;
} outlook;

// Looks from there to 400 m, turned by `heading` about the land's up. Each call has a new origin.
void outlook_aim(outlook *o, const valley *v, vast_pos eye, double heading);

#endif
