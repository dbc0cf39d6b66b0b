// Staging one file of shapes that all do the same, for `vast shape` and `vast import shapes`.
#ifndef APP_WORLD_IMPORT_SHAPE_STAGING_H
#define APP_WORLD_IMPORT_SHAPE_STAGING_H

#include "world/shapes/shape_line.h"

// What the shapes do, as a user says it. A number that is not given is NaN.
typedef struct shape_effects {
    bool clear, grade;
    double density, grass_share, level_m, raise_m, smooth_m, water_m;
    double falloff_m, strength; // These are zero instead.
    const char *species, *material;
} shape_effects;

#define NO_SHAPE_EFFECTS                                                                                               \
    { .density = NAN, .grass_share = NAN, .level_m = NAN, .raise_m = NAN, .smooth_m = NAN, .water_m = NAN }

// Sets all of a shape but its key, its order and its outline.
bool shape_effects_apply(const world *w, const shape_effects *given, vast_land_shape *shape, vast_error *error);

typedef struct shape_staging {
    world *w;
    shape_head head;
    bool replaces; // A file of its name is there.
    vast_layout layout;
    path file;
    FILE *out;
} shape_staging;

// Set the world, and all of the head but its order. Call `shape_staging_finish` whatever this returns.
bool shape_staging_start(shape_staging *s, vast_error *error);
// Whether the shape makes sense, and lies on the terrain. It first drops points that repeat the one before.
bool shape_staging_check(shape_staging *s, shape_outline *outline, vast_error *error);
bool shape_staging_finish(shape_staging *s, bool ok, vast_error *error);

#endif
