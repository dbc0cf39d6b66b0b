// The terrain's part of a bake, which lasts through its attempts.
#ifndef APP_WORLD_BAKE_TERRAIN_H
#define APP_WORLD_BAKE_TERRAIN_H

#include "world/bake/bake.h"
#include "world/bake/terrain_patch.h"

// Set the first three, and leave the rest zero.
typedef struct terrain_bake {
    const world *w;
    thread_pool *workers;
    const char *scratch;

    heightfield field; // Of terrain that is kept, only the layout and the insets.
    terrain_tiles tiles;
    terrain_notes notes;
    terrain_patch patch;
    uint64_t void_count;
    double peak_x_m, peak_z_m;
} terrain_bake;

// After `plan_compare`, and while `old` is open, if there is one. Where only a part of the terrain has changed, it
// makes that part and tells the plan.
bool terrain_bake_prepare(terrain_bake *t, plan *p, vast_pack *old, vast_error *error);
// Counts its tiles, and the samples that it has resampled.
void terrain_bake_count(const terrain_bake *t, const plan *p, bake_report *report);
void terrain_bake_release(terrain_bake *t);

#endif
