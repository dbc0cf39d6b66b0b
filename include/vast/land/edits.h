/// Felling and planting in a land. An edit changes one patch at once, and is made again whenever its cell loads.
#ifndef VAST_LAND_EDITS_H
#define VAST_LAND_EDITS_H

#include <vast/land/land.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Names a plant for good: in a save, in a packet, and on a newer pack.
typedef struct vast_plant_id {
    vast_cell_key cell;
    uint64_t bits;
} vast_plant_id;

typedef struct vast_planting {
    uint64_t struct_size;
    uint64_t id; ///< The bits of its id. Take them at random, so that two players never clash.
    vast_pos pos;
    vast_dquat rotation; ///< From upright, which on a ring is towards the axis.
    double scale;        ///< Default 1.
    uint32_t species;
    uint32_t tag; ///< 16 bits of your own, which reach the shader.
} vast_planting;

/// What to upload again.
typedef struct vast_land_change {
    vast_plant_id id;
    const vast_patch *patch; ///< It is new if the cell had no plants.
    void *user;              ///< The cell's, from `vast_land_finish`.
    vast_patch_change plants;
} vast_land_change;

/// The whole id of a plant that a cull or a query found in one of the land's patches.
/// Threads: reads `land` and `patch`.
VAST_API vast_plant_id vast_land_identify(const vast_land *land, const vast_patch *patch, uint64_t bits);
/// VAST_ERR_NOT_FOUND if its cell is not loaded, or has no such plant. VAST_ERR_ARGUMENT for a prop. `change` may be
/// NULL. Threads: changes `land`.
VAST_API vast_result vast_land_fell(vast_land *land, const vast_plant_id *id, vast_land_change *change,
                                    vast_error *error);
/// As `vast_land_fell`, for a plant or a prop, in a cell that is loaded or not. What a prop had cleared grows again.
/// Where the cell is not loaded the id is taken on trust, and the change has no patch. VAST_ERR_NOT_FOUND if it has
/// been taken away already. Threads: changes `land`.
VAST_API vast_result vast_land_remove(vast_land *land, const vast_plant_id *id, vast_land_change *change,
                                      vast_error *error);
/// Forgets the edits of one id, in a cell that is loaded or not: a felled plant or a removed prop is back, and a
/// planted one is gone. A cell that is loaded loads again for it, as docs/changes.md tells. VAST_ERR_NOT_FOUND if the
/// id has no edit. Threads: changes `land`.
VAST_API vast_result vast_land_revert(vast_land *land, const vast_plant_id *id, vast_error *error);
/// Counts the ids that have been felled or removed in a cell, loaded or not, or in every cell if `cell` is NULL. Those
/// of a cell are oldest first. Past `capacity` they are counted and not written. Threads: reads `land`.
VAST_API size_t vast_land_felled(const vast_land *land, const vast_cell_key *cell, vast_plant_id *ids, size_t capacity);
/// It keeps its height above the ground if a later version of the world changes the terrain.
/// VAST_ERR_NOT_FOUND if the cell there is not loaded, or for an unknown species. `change` may be NULL.
/// Threads: changes `land`.
VAST_API vast_result vast_land_plant(vast_land *land, const vast_planting *plant, vast_land_change *change,
                                     vast_error *error);

// ---- Saving
//
// Shapes that were set or removed are edits too. Each is a cell of its own here, of VAST_GRID_SHAPES.

/// Sets `key` to a cell that has edits, and `hash` to a hash of them: whoever holds edits with that hash has these.
/// Start `cursor` at zero, and call it until VAST_ERR_NOT_FOUND. Threads: reads `land`.
VAST_API vast_result vast_land_edits_list(const vast_land *land, size_t *cursor, vast_cell_key *key, uint64_t *hash);
/// Sets `key` to a cell whose edits have changed since `vast_land_edits_saved`. Start `cursor` at zero, and call it
/// until VAST_ERR_NOT_FOUND. Threads: reads `land`.
VAST_API vast_result vast_land_edits_unsaved(const vast_land *land, size_t *cursor, vast_cell_key *key);
/// Returns the size of a cell's edits as versioned bytes, and writes them if `capacity` is enough. Zero: it has none.
/// Threads: reads `land`.
VAST_API size_t vast_land_edits_encode(const vast_land *land, const vast_cell_key *key, void *bytes, size_t capacity);
/// Counts up with every edit. Note it when you encode. Threads: reads `land`.
VAST_API uint64_t vast_land_edits_revision(const vast_land *land);
/// Says that all which was unsaved at `revision` is safely stored. Edits made since stay unsaved, so the writing may
/// happen on another thread. Threads: changes `land`.
VAST_API void vast_land_edits_saved(vast_land *land, uint64_t revision);
/// Nonzero once `vast_land_edits_saved` has been called, as restoring from a save and committing to one do. Until then
/// the land's edits must not replace those in a store, which would lose them. It is zero for good once the land has had
/// a receiver without `may_be_saved`. Threads: reads `land`.
VAST_API uint32_t vast_land_edits_ever_saved(const vast_land *land);
/// Replaces the edits of a cell that is not loaded, or a shape at any time. They count as saved. With a `size` of zero,
/// a shape is as the world has it again. Threads: changes `land`.
VAST_API vast_result vast_land_edits_decode(vast_land *land, const vast_cell_key *key, const void *bytes, size_t size,
                                            vast_error *error);

/// Loads and drops each edited cell that has not loaded yet, so that `vast_land_edits_unmatched` knows of them all, and
/// the cells next to any that has lost a felled plant. Blocks on the loader's source.
/// Threads: changes `land` and `loader`.
VAST_API vast_result vast_land_edits_check(vast_land *land, vast_loader *loader, vast_error *error);
/// Counts the edits that did not fit when their cell loaded: a felled plant that no longer grows, a planted one whose
/// species is gone, or either from cells of another width. They are kept, in case they fit again. So is a shape that
/// lacks its material, its species or its terrain; its id's `bits` are its key. Past `capacity` they are counted and
/// not written. Threads: reads `land`.
VAST_API size_t vast_land_edits_unmatched(const vast_land *land, vast_plant_id *ids, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
