#include "land/relief.h"
#include "land/changes.h"
#include "land/shaper.h"

// A tile splits if its middle is within so many of its widths of what needs finer samples, less SPLIT_SPARED of the
// width of the finest tile that splits for it. The first is over the way from a tile's middle to that of a neighbour's
// parent, √2.5, and the difference is over half a tile's diagonal and the claim of a shape.
#define SPLIT_WIDTHS 1.6
#define SPLIT_SPARED 0.8
// How far from a tile, in its samples, the heights are read that its vertices and their normals morph to.
#define MORPH_SAMPLES 2.83

typedef struct tile_middle {
    const vasti_lattice *lattice;
    vasti_site site;
    double width_m;
    const vasti_changes *round; // Whose shapes do not count, or NULL.
} tile_middle;

static double split_reach_m(const tile_middle *tile, int32_t finest) {
    return SPLIT_WIDTHS * tile->width_m -
           SPLIT_SPARED * VAST_TILE_QUADS * tile->lattice->spacing_m * vasti_fine_step(finest + 1);
}

static bool is_too_far_to_split(void *user, vasti_land_shape *shape) {
    const tile_middle *tile = user;
    for (size_t i = 0; tile->round && i < tile->round->regions.count; i++)
        if (tile->round->regions.items[i].shape == shape)
            return true;
    const double reach_m = split_reach_m(tile, shape->level);
    const vasti_shape_point at = vasti_land_shape_point(shape, tile->lattice, tile->site, shape->reach_m + reach_m);
    return vasti_land_shape_fine_gap(shape, at.distance_m) > reach_m;
}

static bool an_inset_splits(const vast_land *land, const tile_middle *tile, int32_t level) {
    const double lap = (double)land->tiles.period * VAST_TILE_QUADS,
                 u = vasti_samples_between(0, tile->site.tile_x, tile->site.u),
                 v = vasti_samples_between(0, tile->site.tile_z, tile->site.v);
    for (size_t i = 0; i < land->ground.inset_count; i++) {
        const vasti_inset *inset = &land->insets[i];
        if (inset->level >= level)
            continue;
        const double reach = split_reach_m(tile, inset->level) / tile->lattice->spacing_m,
                     laps = lap > 0 ? floor((u - (inset->box.min_x + inset->box.max_x) / 2) / lap + 0.5) : 0;
        if (vasti_rect_square_gap(&inset->box, u - laps * lap, v) <= reach * reach)
            return true;
    }
    return false;
}

static bool splits(const vast_land *land, const vast_cell_key *key, const vasti_changes *round) {
    const int32_t level = vasti_level(key);
    if (level > land->detail_level)
        return true;
    const vasti_lattice *lattice = &land->shapes->lattice;
    const double width_m = VAST_TILE_QUADS * lattice->spacing_m * vasti_fine_step(level),
                 reach_m = SPLIT_WIDTHS * width_m;
    tile_middle tile = {lattice, vasti_site_of_tile(key), width_m, round};
    tile.site.u += VAST_TILE_QUADS * vasti_fine_step(level) / 2;
    tile.site.v += VAST_TILE_QUADS * vasti_fine_step(level) / 2;
    return an_inset_splits(land, &tile, level) ||
           !vasti_shape_set_search(land->shapes, vasti_site_moved(lattice, tile.site, -reach_m, -reach_m), 2 * reach_m,
                                   level, is_too_far_to_split, &tile);
}

bool vasti_land_splits(const vast_land *land, const vast_cell_key *key) {
    return splits(land, key, NULL);
}

bool vasti_land_split_is_new(const vast_land *land, const vast_cell_key *key) {
    return land->streamer->redo.phase != VASTI_NO_ROUND && land->changes->changes_depth &&
           !splits(land, key, land->changes);
}

bool vasti_land_may_split(const vast_land *land) {
    return land->detail_level || land->ground.inset_count || vasti_shape_set_level(land->shapes);
}

// The farthest that the shapes after one look, or all of them. A smoothing reads the grades, which read the ground in
// turn.
typedef struct readers {
    const vasti_land_shape *of;
    double grade_m, smooth_m;
} readers;

static bool note_reader(void *user, vasti_land_shape *shape) {
    readers *r = user;
    double *look_m = shape->desc.effects & VAST_EFFECT_GRADE ? &r->grade_m : &r->smooth_m;
    if (!r->of || vasti_land_shape_before(r->of, shape))
        *look_m = vasti_max(*look_m, shape->look_m);
    return true;
}

static double spill_round(const vasti_shape_set *set, const vasti_land_shape *of, vasti_site corner, double size_m) {
    const double grown_m = (of ? of->reach_m : 0) + 2 * set->farthest_look_m;
    readers r = {.of = of};
    if (set->farthest_look_m > 0)
        vasti_shape_set_search(set, vasti_site_moved(&set->lattice, corner, -grown_m, -grown_m), size_m + 2 * grown_m,
                               1, note_reader, &r);
    return r.grade_m + r.smooth_m;
}

double vasti_land_shape_spill_m(const vast_land *land, const vasti_land_shape *shape) {
    if (!(shape->desc.effects & VASTI_HEIGHT_EFFECTS))
        return 0;
    const vasti_rect *box = &shape->outline.bounds;
    return spill_round(land->shapes, shape,
                       vasti_site_moved(&land->shapes->lattice, shape->anchor, box->min_x, box->min_z),
                       vasti_max(box->max_x - box->min_x, box->max_z - box->min_z));
}

double vasti_land_source_spill_m(const vast_land *land, vasti_site corner, double size_m) {
    return spill_round(land->shapes, NULL, corner, size_m);
}

bool vasti_land_shape_changes(const vast_land *land, const vasti_land_shape *shape, double spill_m,
                              const vast_cell_key *key) {
    const vasti_lattice *lattice = &land->shapes->lattice;
    const bool moves_ground = shape->desc.effects & VASTI_HEIGHT_EFFECTS;
    // The samples that it claims may be those of another shape, which were on coarser triangles until then.
    const double claimed_m = moves_ground ? spill_m + VASTI_CLAIM_SAMPLES * lattice->spacing_m : 0;
    if (key->grid == VAST_GRID_TERRAIN) {
        const double spacing_m = ldexp(lattice->spacing_m, vasti_level(key));
        return vasti_land_shape_touches(shape, lattice, vasti_site_of_tile(key), VAST_TILE_QUADS * spacing_m,
                                        (moves_ground ? MORPH_SAMPLES : 1) * spacing_m +
                                            (vasti_level(key) < 0 ? claimed_m : spill_m));
    }
    vast_pos corner;
    vasti_site site;
    return shape->desc.effects != VAST_EFFECT_GRASS && vast_grid_corner(&land->cells.grid, key, &corner) == VAST_OK &&
           vasti_site_locate(lattice, &corner, &site, NULL) == VAST_OK &&
           vasti_land_shape_touches(shape, lattice, site, land->layout.cell_m, claimed_m);
}
