/// Changing a land while it runs: its shapes, its scatter rules, batches of placed plants, and its source's data.
///
/// Only the cells that a change touches load again. Each old cell stays until all the new ones are ready, and then they
/// take its place in one update. Changes that are made meanwhile wait, and go in together next. A change is in the land
/// once `vast_land_status` has nothing `pending` or `outdated`. See docs/changes.md.
#ifndef VAST_LAND_CHANGES_H
#define VAST_LAND_CHANGES_H

#include <vast/land/edits.h>
#include <vast/shapes.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Shapes. These are edits, and go into saves.

/// The `grid` of the key under which the `vast_land_edits_*` calls give a shape. Its x is the shape's key.
enum { VAST_GRID_SHAPES = 5 };

/// Adds a copy of a shape, in place of any that has its key, the world's own too. Threads: changes `land`.
VAST_API vast_result vast_land_set_shape(vast_land *land, const vast_land_shape *shape, vast_error *error);
/// It may be one of the world's own. VAST_ERR_NOT_FOUND if no shape has this key. Threads: changes `land`.
VAST_API vast_result vast_land_remove_shape(vast_land *land, uint64_t key, vast_error *error);
/// The shape that has this key, with its defaults filled in, or NULL. It lasts until the land next changes.
/// Threads: reads `land`.
VAST_API const vast_land_shape *vast_land_find_shape(const vast_land *land, uint64_t key);
/// Gives each of the land's shapes, in no useful order. Start `cursor` at zero, and call it until it gives NULL. A
/// shape and the cursor last until the land next changes. Threads: reads `land`.
VAST_API const vast_land_shape *vast_land_next_shape(const vast_land *land, size_t *cursor);

// ---- The world's content. None of this is saved, but fellings among its plants are.

/// Adds a copy of a scatter rule, in place of any that has its key. `index`, if not NULL, gets the rule's index for
/// `vast_land_cover`. A rule keeps its index, and a new one takes the lowest that is free. Threads: changes `land`.
VAST_API vast_result vast_land_set_rule(vast_land *land, const vast_scatter_rule *rule, size_t *index,
                                        vast_error *error);
/// Its index then has no cover. VAST_ERR_NOT_FOUND if no rule has this key. Threads: changes `land`.
VAST_API vast_result vast_land_remove_rule(vast_land *land, uint64_t key, vast_error *error);

/// Plants that are placed and removed together, as if the source had them: an orchard, or a village's houses.
typedef struct vast_plant_batch {
    uint64_t struct_size;
    uint64_t key; ///< Different for each batch of a land.
    /// In any cells, loaded or not. Each `pos` is flat, as `vast_surface_flatten` gives it. No two placed plants of a
    /// cell may share an id.
    const vast_planting *plants;
    size_t count;
    size_t grounded_count; ///< For this many at the start, y is height above the ground. For the rest it is absolute.
} vast_plant_batch;

/// Adds a copy of a batch, in place of any that has its key. Threads: changes `land`.
VAST_API vast_result vast_land_set_batch(vast_land *land, const vast_plant_batch *batch, vast_error *error);
/// VAST_ERR_NOT_FOUND if no batch has this key. Threads: changes `land`.
VAST_API vast_result vast_land_remove_batch(vast_land *land, uint64_t key, vast_error *error);

/// Says that the source now has other data from one flat corner to another: heights for VAST_GRID_TERRAIN, which the
/// plants follow, or placed plants for VAST_GRID_PLANTS. `min` has the lower x and z, and on a ring the area may run
/// across the seam. With both NULL, it is the whole land. Threads: changes `land`.
VAST_API vast_result vast_land_redo(vast_land *land, uint32_t grid, const vast_pos *min, const vast_pos *max,
                                    vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
