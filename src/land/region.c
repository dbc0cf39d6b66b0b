#include "land/region.h"
#include "foliage/foliage.h"
#include "land/relief.h"
#include "land/shaper.h"
#include "space/fixed.h"
#include "stream/streamer.h"
#include "terrain/terrain.h"

// How many samples of level 0 away a finer sample is derived from.
enum { DERIVED_FROM = 3 };
// How many of its own samples past a tile the normals of its parent reach.
enum { MORPHS_TO = 2 };
// How many of a tile's samples away from a point are those that give its smooth slope.
enum { SLOPE_FROM = 3 };

vasti_region vasti_region_of_shape(const vast_land *land, vasti_land_shape *shape, bool has_left) {
    return (vasti_region){.shape = shape, .has_left = has_left, .spill_m = vasti_land_shape_spill_m(land, shape)};
}

vasti_region vasti_region_of_rule(const vast_land *land, const vast_scatter_rule *rule) {
    const bool has_limits = rule->min_altitude_m != 0 || rule->max_altitude_m != 0;
    vasti_region region = {.is_everywhere = true,
                           .low_m = has_limits ? rule->min_altitude_m : -HUGE_VAL,
                           .high_m = has_limits ? rule->max_altitude_m : HUGE_VAL};
    const vast_density_image *image = rule->image ? &land->scatter.images[rule->image - 1] : NULL;
    vast_pos corner;
    if (image && vast_pos_from_metres(&(vast_dvec3){image->u_m, 0, image->v_m}, &corner) == VAST_OK &&
        vasti_site_locate(&land->shapes->lattice, &corner, &region.corner, NULL) == VAST_OK) {
        region.is_everywhere = false;
        region.width_m = image->width_m;
        region.depth_m = image->depth_m;
    }
    return region;
}

vast_result vasti_region_of_source(const vast_land *land, uint32_t grid, const vast_pos *min, const vast_pos *max,
                                   vasti_region *out, vast_error *error) {
    if (grid != VAST_GRID_TERRAIN && grid != VAST_GRID_PLANTS)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a source has VAST_GRID_TERRAIN and VAST_GRID_PLANTS, not grid %u",
                          grid);
    if (!min != !max)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an area needs both its corners, or neither for the whole land");
    const double high_m = grid == VAST_GRID_TERRAIN ? HUGE_VAL : NAN;
    *out = (vasti_region){.is_everywhere = !min, .low_m = -high_m, .high_m = high_m};
    if (!min)
        return VAST_OK;
    if (!vasti_pos_valid(min) || !vasti_pos_valid(max))
        return vasti_fail(error, VAST_ERR_RANGE, "a corner of the area is " VASTI_RANGE_TEXT);
    const vast_dvec3 size = vast_pos_diff(max, min);
    if (size.x < 0 || size.z < 0)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the area's min is past its max in %c", size.x < 0 ? 'x' : 'z');
    out->width_m = size.x;
    out->depth_m = size.z;
    return vasti_site_locate(&land->shapes->lattice, min, &out->corner, error);
}

void vasti_region_spill(const vast_land *land, vasti_region *region) {
    if (isnan(region->high_m) || region->is_everywhere)
        return;
    const double derived_m = DERIVED_FROM * land->layout.spacing_m;
    region->spill_m =
        derived_m + vasti_land_source_spill_m(
                        land, vasti_site_moved(&land->shapes->lattice, region->corner, -derived_m, -derived_m),
                        vasti_max(region->width_m, region->depth_m) + 2 * derived_m);
}

static bool box_reaches(const vast_land *land, const vasti_region *box, vasti_site corner, double size_m,
                        double margin_m) {
    const double spacing_m = land->layout.spacing_m, before_m = size_m + margin_m,
                 lap_m = (double)land->tiles.period * VAST_TILE_QUADS * spacing_m,
                 z_m = (vasti_samples_between(box->corner.tile_z, corner.tile_z, corner.v) - box->corner.v) * spacing_m;
    double x_m = (vasti_samples_between(box->corner.tile_x, corner.tile_x, corner.u) - box->corner.u) * spacing_m;
    // The first lap on which it does not lie wholly before the box.
    if (lap_m > 0)
        x_m -= lap_m * floor((x_m + before_m) / lap_m);
    return x_m >= -before_m && x_m <= box->width_m + margin_m && z_m >= -before_m && z_m <= box->depth_m + margin_m;
}

static bool holds_tile(const vast_land *land, const vasti_region *region, const vast_cell_key *key) {
    const double spacing_m = vasti_tile_spacing(land->terrain, key->level);
    if (isnan(region->high_m))
        return false;
    const vasti_tracked *tracked = vasti_streamer_cell(land->streamer, key);
    const vasti_tile *tile = vasti_terrain_tile(land->terrain, key->level, key->x, key->z);
    if (tile && tracked->state == VASTI_CELL_LOADED && (tile->max_m < region->low_m || tile->min_m > region->high_m))
        return false;
    return region->is_everywhere || box_reaches(land, region, vasti_site_of_tile(key), spacing_m * VAST_TILE_QUADS,
                                                region->spill_m + MORPHS_TO * spacing_m);
}

static bool holds_plants(const vast_land *land, const vasti_region *region, const vast_cell_key *key) {
    vast_pos pos;
    vasti_site corner;
    if (region->is_everywhere || vast_grid_corner(&land->cells.grid, key, &pos) != VAST_OK ||
        vasti_site_locate(&land->shapes->lattice, &pos, &corner, NULL) != VAST_OK)
        return true;
    // Scattered plants make room for those of the next cell, and for its props.
    const bool feels_neighbours = !isnan(region->high_m) || land->foliage->has_props;
    return box_reaches(land, region, corner, land->layout.cell_m,
                       region->spill_m + (feels_neighbours ? land->layout.cell_m : 0));
}

bool vasti_region_holds(const vast_land *land, const vasti_region *region, const vast_cell_key *key) {
    if (region->shape)
        return vasti_land_shape_changes(land, region->shape, region->spill_m, key);
    if (region->batch)
        return key->grid == VAST_GRID_PLANTS && vasti_batch_changes(land, region->batch, key);
    return key->grid == VAST_GRID_TERRAIN ? holds_tile(land, region, key) : holds_plants(land, region, key);
}

// All that the shape may change, from the tile's corner. False if it may come at the tile from both ways round a ring.
static bool bound_shape(const vast_land *land, const vasti_region *region, const vast_cell_key *tile, vasti_rect *out) {
    const vasti_land_shape *shape = region->shape;
    const vasti_site corner = vasti_site_of_tile(tile), *anchor = &shape->anchor;
    const vasti_rect *line = &shape->outline.bounds;
    const double spacing_m = land->layout.spacing_m, width_m = vasti_tile_width(land->terrain, tile->level),
                 lap_m = (double)land->tiles.period * VAST_TILE_QUADS * spacing_m,
                 claim_m = shape->desc.effects & VASTI_HEIGHT_EFFECTS ? VASTI_CLAIM_SAMPLES * spacing_m : 0,
                 reach_m = shape->reach_m + region->spill_m + claim_m + SLOPE_FROM * width_m / VAST_TILE_QUADS,
                 z_m = (vasti_samples_between(corner.tile_z, anchor->tile_z, anchor->v) - corner.v) * spacing_m;
    double x_m = (vasti_samples_between(corner.tile_x, anchor->tile_x, anchor->u) - corner.u) * spacing_m;
    if (lap_m > 0)
        x_m -= lap_m * floor((x_m + (line->min_x + line->max_x - width_m) / 2) / lap_m + 0.5);
    *out = (vasti_rect){x_m + line->min_x - reach_m, z_m + line->min_z - reach_m, x_m + line->max_x + reach_m,
                        z_m + line->max_z + reach_m};
    return lap_m == 0 || out->max_x - out->min_x + width_m < lap_m;
}

void vasti_region_widen(const vast_land *land, const vasti_region *region, const vast_cell_key *tile, vasti_rect *box) {
    vasti_rect own;
    if (!vasti_region_holds(land, region, tile))
        return;
    if (!region->shape || !bound_shape(land, region, tile, &own))
        own = (vasti_rect){-HUGE_VAL, -HUGE_VAL, HUGE_VAL, HUGE_VAL};
    *box = (vasti_rect){vasti_min(box->min_x, own.min_x), vasti_min(box->min_z, own.min_z),
                        vasti_max(box->max_x, own.max_x), vasti_max(box->max_z, own.max_z)};
}
