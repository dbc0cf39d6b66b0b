// The pieces that a pack is made of, and which of them an old pack already has.
#ifndef APP_WORLD_BAKE_PLAN_H
#define APP_WORLD_BAKE_PLAN_H

#include "platform/threads.h"
#include "world/cells/folders.h"
#include "world/manifest/world.h"

// The terrain, a model, a material, a file of shapes or a cell: one entry of the pack.
typedef struct piece {
    cell_folder source; // Only a cell has a prefix.
    uint64_t digest;    // Of all that it is made from, but for the species that its plants name.
    uint64_t size;      // Of its files.
    bool kept;
} piece;

typedef struct plan {
    ARRAY(piece) pieces; // The terrain if there is any, the models, materials and shapes, and then the cells.
    size_t first_model, first_material, first_shapes, first_cell;
    uint64_t stamp;            // Of the whole world.
    uint64_t *species_stamps;  // Of the first 0, 1, 2… species, as far as they matter to a cell.
    uint64_t terrain_frame;    // Of the settings that all of the terrain depends on.
    uint64_t *raster_digests;  // Of each terrain file, and its name.
    bool keeps_some_terrain;   // Its piece is not kept, but its entry stays, and only some tiles are redone.
    ARRAY(vast_cell_key) gone; // Entries of the old pack that are not kept.
    double changed_share;      // Roughly, by size.
} plan;

// No piece is kept yet. Call `plan_release` whatever this returns.
bool plan_make(plan *p, const world *w, thread_pool *workers, vast_error *error);
// Marks what can be kept of `old`, which may be NULL.
void plan_compare(plan *p, const vast_pack *old);
// After that, for a terrain of which only this share is redone.
void plan_keep_some_terrain(plan *p, const vast_pack *old, double redone_share);
// The stamp of a piece whose plants name only species below `species_end`.
uint64_t plan_stamp(const plan *p, const piece *of, size_t species_end);
void plan_release(plan *p);

#endif
