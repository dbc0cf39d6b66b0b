#ifndef TEST_SHAPED_H
#define TEST_SHAPED_H

#include "support/test.h"

// An endless land of slopes with 32 m samples, one species and one material. Its heights use no trig.
typedef struct shaped {
    vast_layout layout; // Resolved.
    vast_pos zero;      // The flat place that the test measures from.
    int64_t zero_tile;  // Its tile of level 0, along each axis.
    double (*height_at)(double x, double z);
    vast_land *land;
    vast_loader *loader;
} shaped;

typedef struct shaped_desc {
    const vast_host *host;
    vast_ground_desc ground;
    double ring_radius_m, per_hectare;
    int64_t zero_tile;                       // The shapes' anchors are moved there.
    uint64_t samples;                        // A side. Default: endless.
    double (*height_at)(double x, double z); // Default: `rolling_ground`, which repeats round a ring.
    // These replace its own, like the materials of `ground`.
    const vast_scatter_rule *rules;
    size_t rule_count;
    const vast_species *species;
    size_t species_count;
    const vast_density_image *image;
} shaped_desc;

// Destroy it whatever this returns.
vast_result shaped_create(shaped *s, shaped_desc desc, vast_error *error);
void shaped_destroy(shaped *s);
vast_pos shaped_place(const shaped *s, double x, double z);
vast_ground shaped_ground(const shaped *s, double x, double z);

// Of any outline and any change of height, near a point. `points` holds 8.
vast_land_shape random_shape(uint64_t key, double x, double z, vast_land_point *points);

#endif
