#ifndef VASTI_LAND_H
#define VASTI_LAND_H

#include "space/cell_map.h"
#include "space/grid.h"
#include "space/surface.h"

#include <stdbool.h>
#include <vast/land.h>

typedef struct vasti_edit {
    vast_placement plant; // Flat, from the cell's corner. A felled plant has only its id.
    uint64_t species_key;
    bool felled, unmatched;
} vasti_edit;

typedef struct vasti_edited {
    vast_cell_key key;
    VASTI_ARRAY(vasti_edit) edits;
    uint64_t revision; // Of the land, after its last edit here.
    bool checked;
} vasti_edited;

// Loaders read all of this but the streamer, the terrain and the edits, and none of what they read ever changes.
struct vast_land {
    vast_host host;
    vast_layout layout;
    vast_surface surface;
    vast_grid tile_grid, plant_grid;   // Flat.
    uint64_t tiles_round, cells_round; // Of a ring, at level 0. Otherwise zero.
    uint64_t *species_keys;
    size_t species_count;
    VASTI_ARRAY(vasti_edited) edited;
    vasti_cell_map edited_by_key;
    uint64_t revision, saved_revision;
    VASTI_ARRAY(vast_observer) observers; // Flat.
    vast_scatter_cell scatter;            // What is the same for every cell.
    vast_scatter_rule *rules;
    size_t rule_count;
    vast_streamer *streamer;
    vast_terrain *terrain;
    vast_foliage *foliage;
};

typedef struct vasti_cell {
    vast_land_cell shown;
    vast_patch *patch;
    void *user;
    size_t bytes;
    float heights[];
} vasti_cell;

// Checks the caller's layout and fills in its defaults.
vast_result vasti_layout_read(vast_layout *ours, const vast_layout *theirs, vast_error *error);
// How many cells of this width go round its ring. Zero if it is flat.
uint64_t vasti_layout_round(const vast_layout *layout, double width_m);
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

// Gives a cell its patch, from flat plants that it bends in place.
vast_result vasti_land_make_patch(const vast_land *land, vasti_cell *cell, vast_placement *plants, size_t count,
                                  vast_error *error);
void vasti_land_bend(const vast_land *land, vast_placement *plant);

// NULL if the cell was never edited.
vasti_edited *vasti_land_edited(const vast_land *land, const vast_cell_key *key);
vast_result vasti_land_reserve_edits(vast_land *land, const vast_cell_key *key, size_t count, vasti_edited **out,
                                     vast_error *error);
void vasti_land_release_edits(vast_land *land);
// Makes a cell's edits again, on a patch that is not yet in the foliage.
vast_result vasti_land_redo_edits(vast_land *land, vasti_cell *cell, vast_error *error);

#endif
