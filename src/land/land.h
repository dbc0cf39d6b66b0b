#ifndef VASTI_LAND_H
#define VASTI_LAND_H

#include "land/edit_log.h"
#include "land/materials.h"
#include "land/rules.h"
#include "shapes/set.h"
#include "space/grid.h"
#include "surface/tiling.h"

#include <stdbool.h>
#include <vast/land.h>

// A cell of plants knows the finest ground at so many points a side.
enum { VASTI_SPOT_SIDE = 8 };

// Its box is in samples of level 0, from the terrain's corner.
typedef struct vasti_inset {
    vasti_rect box;
    int32_t level;
} vasti_inset;

typedef struct vasti_changes vasti_changes;

// Loaders read all of this but the streamer, the terrain, the observers and the loading. Of what they read, only the
// log, the shapes, the rules and the changes change.
struct vast_land {
    vast_host host;
    vast_layout layout;
    vast_surface surface;
    vasti_tiling tiles, cells; // Of terrain, and of plants.
    uint64_t *species_keys;
    size_t species_count;
    vasti_cell_map species_by_key;
    vasti_edit_log *log;
    vasti_shape_set *shapes;
    vast_ground_desc ground; // With its own materials. Its shapes and insets are beside it.
    vasti_inset *insets;
    int32_t detail_level;                 // The finest that has detail, or zero.
    vast_cell_range finest_tiles;         // Those of level 0.
    VASTI_ARRAY(vast_observer) observers; // Flat.
    vast_scatter_cell scatter;            // What is the same for every cell.
    vasti_materials materials;
    vasti_rule_set *rules;
    vasti_changes *changes;
    double headroom_m;   // See `vasti_descent_headroom`.
    uint64_t prop_loads; // How many cells with a `prop_reach_m` have come.
    vast_streamer *streamer;
    vast_terrain *terrain;
    vast_foliage *foliage;
    vast_loading *loading; // May be NULL.
};

typedef struct vasti_cell {
    vast_land_cell shown;
    vast_patch *patch;
    void *user;
    size_t bytes;
    bool stands_for_none; // A level tile, from a source that has placed plants and no terrain.
    bool is_reshaped;     // A cell of plants where shapes change heights, so that its patch may span any height.
    bool has_placed;      // Some of its plants were placed.
    bool lags_its_edits;  // Its patch lacks some, and waits to load again.
    bool has_unmeasured;  // Something has been planted in it by a spot height since it loaded.
    uint64_t prop_bits;   // The `vasti_prop_bit` of each prop that may have cleared some of its plants.
    double prop_reach_m;  // The farthest that any of those reaches from its root, which may be in the next cell.
    // For a tile that a change has redone: the serial of the one before it, and a box from its corner, in metres,
    // outside which the two are alike.
    uint64_t replaces;
    vasti_rect changed;
    // What the loader found of the edits. The land takes the list with the cell.
    vasti_edit_list edits;
    uint64_t copied_hash;          // Of the edits as the loader was given them.
    VASTI_ARRAY(uint64_t) met_ids; // Of its placed plants that were felled, here or where they stood before.
    float heights[];               // A tile's samples, or a cell's spot heights.
} vasti_cell;

// Checks the caller's layout and fills in its defaults.
vast_result vasti_layout_read(vast_layout *ours, const vast_layout *theirs, vast_error *error);
vast_surface vasti_layout_surface(const vast_layout *layout, vast_pos origin);
vast_cell_range vasti_layout_range(const vast_layout *layout, uint32_t level);
// Whether a point, in metres from the corner of a tile of level 0, is on the samples.
bool vasti_layout_covers(const vast_layout *layout, int64_t tile_x, int64_t tile_z, double x_m, double z_m);

static inline vast_scatter_cell vasti_land_scatter_cell(const vast_land *land, const vast_cell_key *key, void *user,
                                                        vast_result (*ground)(void *, double, double, vast_ground *,
                                                                              vast_error *)) {
    vast_scatter_cell cell = land->scatter;
    cell.u = key->x;
    cell.v = key->z;
    cell.user = user;
    cell.ground = ground;
    return cell;
}

// As `vast_land_update`, for the land's loading too.
vast_result vasti_land_update(vast_land *land, const vast_observer *observers, size_t observer_count, double elapsed_s,
                              vast_stream_tasks *tasks, vast_error *error);
// As `vast_land_fill`. With `skips_late`, a cell whose source is not ready is left out, and the rest load.
vast_result vasti_land_fill(vast_land *land, vast_loader *loader, const vast_observer *observers, size_t observer_count,
                            bool skips_late, vast_error *error);
// All of `vast_loading_destroy` but the freeing of the loading itself. Accepts NULL.
void vasti_loading_stop(vast_loading *loading);

// Whether the key names a tile or a cell of plants of the land, loaded or not.
bool vasti_land_has_cell(const vast_land *land, const vast_cell_key *key);
// NULL if it is not loaded.
vasti_cell *vasti_land_loaded(const vast_land *land, const vast_cell_key *key);

// The finest tile that there is under a flat point, and the offset from its corner. NULL if it is not loaded.
const vasti_cell *vasti_land_finest_tile(const vast_land *land, const vast_pos *flat, vast_dvec3 *offset_m);

// What a cell counts for in the budget.
uint64_t vasti_cell_cost(const vasti_cell *cell);

// The index of the species with this key, or UINT32_MAX.
uint32_t vasti_land_species_keyed(const vast_land *land, uint64_t key);

// Checks a planting that is at a flat point, and gives it as a plant of its cell.
vast_result vasti_land_place(const vast_land *land, const vast_planting *plant, const vast_pos *flat,
                             vast_cell_key *cell, vast_placement *out, vast_error *error);
// Stored edits may say anything. One that the patch would refuse must not keep the rest of the cell from loading.
bool vasti_planting_makes_sense(const vast_land *land, const vast_placement *plant);
// Bends a plant, and puts it in a loaded cell. One that had no patch gets one in the foliage, or keeps none.
vast_result vasti_cell_insert(vast_land *land, vasti_cell *cell, vast_placement plant, vast_patch_change *change,
                              vast_error *error);
// Whether the plant with this id is a prop. `patch` may be NULL.
bool vasti_patch_has_prop(const vast_patch *patch, uint64_t id);
// The ground that plants stand on at a flat point. False if the finest tile there is not loaded.
bool vasti_land_finest_height(const vast_land *land, const vast_pos *flat, float *height_m);
// Gives a cell its patch, from plants that are bent.
vast_result vasti_land_make_patch(const vast_land *land, vasti_cell *cell, const vast_placement *plants, size_t count,
                                  vast_error *error);
void vasti_land_bend(const vast_land *land, const vasti_cell *cell, vast_placement *plant);
// The cell's spot height that is nearest to a flat point in it.
float vasti_cell_spot_height(const vast_land *land, const vasti_cell *cell, vast_vec3 pos);

// Whether the edits that a loader made on this cell are still the cell's.
bool vasti_land_edits_current(const vast_land *land, const vasti_cell *cell);
// Whether it left out a placed plant that is no longer felled.
bool vasti_cell_lacks_a_plant(const vast_land *land, const vasti_cell *cell);
// Tells the log which of its felled ids this cell left out.
void vasti_land_mark_met_ids(vast_land *land, const vasti_cell *cell);
// Takes what the loader found of those edits.
void vasti_land_adopt_edits(vast_land *land, vasti_cell *cell);
// Frees that, for a cell that is being discarded.
void vasti_cell_release_edits(const vast_land *land, vasti_cell *cell);

#endif
