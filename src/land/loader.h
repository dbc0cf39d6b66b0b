// What making a cell and making its edits again share.
#ifndef VASTI_LOADER_H
#define VASTI_LOADER_H

#include "foliage/patch.h"
#include "foliage/stand.h"
#include "land/batches.h"
#include "land/shaper.h"

struct vast_loader {
    const vast_land *land;
    vast_land_source source;
    uint64_t source_revision; // Which the shaper's tiles are of.
    vasti_shaper shaper;
    vasti_shape_view cover; // The shapes that change plants, materials or water.
    vasti_stand stand;
    vasti_placed_memory placed;
    VASTI_ARRAY(vast_placement) plants; // Of the cell that is being made.
    vast_cell_key home;                 // The tile of level 0 that ground is being measured from,
    vast_dvec3 offset;                  // and the point in it.
};

// Starts a load or a question: the points of the next three are measured from this flat one.
vast_result vasti_loader_measure_from(vast_loader *loader, const vast_pos *flat, vast_error *error);
static inline vasti_site vasti_loader_site(const vast_loader *loader) {
    return vasti_site_moved(&loader->land->shapes->lattice, (vasti_site){loader->home.x, loader->home.z, 0, 0},
                            loader->offset.x, loader->offset.z);
}
// The source's own tile there, with no inset, detail or shape.
static inline vast_result vasti_loader_source_tile(vast_loader *loader, double x_m, double z_m, vasti_on_tile *out,
                                                   vast_error *error) {
    return vasti_source_tiles_under(&loader->shaper.sculptor.deriver.tiles, loader->home.x, loader->home.z,
                                    loader->offset.x + x_m, loader->offset.z + z_m, out, error);
}
vast_result vasti_loader_footing(vast_loader *loader, double x_m, double z_m, vasti_footing *out, vast_error *error);
// The finest ground.
vast_result vasti_loader_ground(vast_loader *loader, double x_m, double z_m, vast_ground *out, vast_error *error);
// The finest tile under the point that is measured from, and the way from its corner. Its heights last until the next.
vast_result vasti_loader_finest_tile(vast_loader *loader, vast_land_cell *tile, vast_dvec3 *offset_m,
                                     vast_error *error);
static inline vasti_box vasti_box_with_plant(vasti_box bounds, const vast_placement *plant) {
    return vasti_box_union(bounds, (vasti_box){vasti_widen(plant->pos), vasti_widen(plant->pos)});
}
// Whether plants within these bounds fit a patch with such subcells.
bool vasti_fits_a_patch(vasti_box bounds, double subcell_m);
// The subcell of the cell's patch for plants within these bounds. It is the default unless the cell is reshaped.
double vasti_cell_subcell_m(const vasti_cell *cell, vasti_box bounds);
// Makes the cell's edits again on the loader's plants, which are bent, and leaves in the cell what came of each.
vast_result vasti_loader_replay(vast_loader *loader, vasti_cell *cell, vast_error *error);

#endif
