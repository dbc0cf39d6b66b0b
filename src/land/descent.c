// A tile's box reaches from its highest sample down without end, so an observer under the ground counts as on it. Until
// a tile has loaded it is taken to be as high as its parent, and a top tile to be as high as the observer. So a
// teleport asks for every level at once, and a tile that fails to load keeps no finer one from loading.
#include "land/descent.h"
#include "foliage/foliage.h"
#include "land/relief.h"
#include "space/box_distance.h"
#include "space/fixed.h"
#include "terrain/terrain.h"

// A tile's children load and unload at these multiples of the distance at which it splits, to be there in time.
#define LOAD_EARLY 1.15
#define UNLOAD_LATE 1.4
// The way through the air counts as no less than this share of the way along the ground, which bounds the search.
#define SHORTEST_CUT 0.125
// The box of a tile that leans overhangs it by half its relief. This share of its width allows for most.
#define BOX_OVERHANG 0.25
// Each keeps what one observer needs of a layer under VAST_MAX_LAYER_CELLS.
enum { MOST_SPLIT_WIDTHS = 180, MOST_PHYSICS_CELLS = 400 };
// The children of any tile within this have indices that fit.
#define LAST_PARENT (INT64_C(1) << 61)

enum { TILES, PLANTS, AREAS };

typedef struct descent {
    const vast_land *land;
    const vasti_layer *layers;
    vasti_survey *survey;
    double height_m;     // The observer's.
    double physics_m;    // Its `physics_radius_m`.
    bool bent;           // Whether a way through the air may be shorter than one along the flat axes.
    vast_pos placed;     // The observer in the frame, if the land is bent.
    double lap_m;        // How far it is round the land along X, or zero.
    double split_widths; // Within so many of its widths a tile splits.
    uint32_t last_level; // No tile is finer.
} descent;

typedef struct branch {
    vast_cell_key key;
    double low_x_m, low_z_m; // Its corner, from the observer.
    double top_m;            // Its own, or that of its nearest ancestor that has loaded.
    vasti_need need;         // Its own until it has been visited, and then its children's.
} branch;

// To the top of a box, if that is under the observer.
static double way_down(const descent *d, double top_m) {
    return vasti_min(top_m - d->height_m, 0);
}

static vasti_gap or_shortcut(vasti_gap gap, double through_air_m) {
    return through_air_m < gap.distance_m ? (vasti_gap){through_air_m, NULL} : gap;
}

static bool in_range(const vasti_layer *layer, const vast_cell_key *key) {
    const vast_cell_range *range = &layer->range;
    return key->x >= range->min[0] && key->x <= range->max[0] && key->z >= range->min[2] && key->z <= range->max[2];
}

static double physics_unload_m(const descent *d, const vasti_layer *layer) {
    return d->physics_m + vasti_max(d->physics_m / 4, layer->narrowest_m / 8);
}

// No more than the way along X to the box of a tile of this width, whatever its heights.
static double least_across(const descent *d, double way_m, double width_m) {
    return d->bent ? vasti_max(vasti_surface_least_across(&d->land->surface, d->height_m, fabs(way_m)) -
                                   BOX_OVERHANG * width_m,
                               0)
                   : way_m;
}

static bool is_past(double x_m, double z_m, double reach_m) {
    return x_m * x_m + z_m * z_m > reach_m * reach_m;
}

// ---- Tiles

// The short way round, on a ring.
static double way_across(const descent *d, double low_m, double width_m) {
    if (d->lap_m > 0 && fabs(2 * low_m + width_m) > d->lap_m)
        low_m -= copysign(d->lap_m, low_m);
    return vasti_axis_way(low_m, width_m);
}

static size_t layer_of(const descent *d, uint32_t level) {
    return vasti_tile_layer(d->survey->streamer, level);
}

static double width_of(const descent *d, uint32_t level) {
    return d->layers->size_m[0] * vasti_level_scale(level);
}

bool vasti_descent_goes_below(const vast_land *land, const vast_cell_key *key) {
    const int64_t last = LAST_PARENT / 2;
    return vasti_level(key) > -VAST_MAX_FINE_LEVELS && key->x > -last && key->x < last && key->z > -last &&
           key->z < last && vasti_land_splits(land, key);
}

// The ranges hold whole families, so a tile has all four children or none.
static bool has_children(const descent *d, const vast_cell_key *key) {
    if (vasti_level(key) <= 0)
        return key->level != d->last_level && vasti_descent_goes_below(d->land, key);
    return key->x > -LAST_PARENT && key->x < LAST_PARENT && key->z > -LAST_PARENT && key->z < LAST_PARENT &&
           in_range(&d->layers[key->level - 1], &(vast_cell_key){.x = 2 * key->x, .z = 2 * key->z});
}

// Of a level of tiles, or of the plants' layer. Tiles below level 0 go with those of level 0.
static bool heeds(const descent *d, uint32_t level) {
    return !(d->survey->observer->ignored_layers >> (level <= INT32_MAX ? level : 0) & 1);
}

// As a select measures it. On a ring that is less than the way along the floor.
static double distance_through_air(const descent *d, const vast_cell_key *key, vast_dvec3 way_m) {
    const vasti_tile *tile = vasti_terrain_tile(d->land->terrain, key->level, key->x, key->z);
    if (!tile)
        return HUGE_VAL;
    const vast_dvec3 least_m = {least_across(d, way_m.x, width_of(d, key->level)), 0, way_m.z};
    return vasti_max(vasti_box_distance(vasti_pos_diff(&d->placed, &tile->corner), tile->centre, tile->half),
                     vasti_length(least_m));
}

// Returns how much the tile's children are needed. `is_drawn` if its top tile is within the horizon.
static vasti_need visit_for_camera(const descent *d, branch *tile, vast_dvec3 way_m, bool is_drawn) {
    const double split_m = d->split_widths * width_of(d, tile->key.level), load_m = LOAD_EARLY * split_m;
    if (!has_children(d, &tile->key))
        return VASTI_UNNEEDED;
    vasti_tops tops = vasti_survey_tops(d->survey, &tile->key);
    if (!isnan(tops.ground_m))
        tile->top_m = tops.ground_m;
    way_m.y = way_down(d, tile->top_m);
    vasti_gap gap = {vasti_length(way_m), &way_m};
    if (d->bent && is_drawn && gap.distance_m > load_m)
        gap = or_shortcut(gap, distance_through_air(d, &tile->key, way_m));
    vasti_need need = vasti_survey_need(d->survey, gap, load_m, UNLOAD_LATE * split_m);
    need = need < tile->need ? need : tile->need;
    if (need && d->survey->linking && heeds(d, tile->key.level - 1))
        vasti_survey_add_family(d->survey, need);
    return need;
}

// An observer that is high up may want coarse tiles alone, to learn how far off the ground is.
static bool is_finest_heeded(const descent *d, uint32_t level) {
    if (level == 0 || level > INT32_MAX || !heeds(d, level) || heeds(d, (uint32_t)d->land->layout.levels))
        return false;
    const uint64_t finer = (UINT64_C(1) << level) - 1;
    return (d->survey->observer->ignored_layers & finer) == finer;
}

// Past the rim of one level, the finest ground is that of the next. Tiles from level 0 down are all wanted, so that
// there is ground meanwhile when a shape adds finer ones or takes them away.
static vasti_need visit_for_physics(const descent *d, const branch *tile, vast_dvec3 way_m) {
    vasti_need need = vasti_survey_need(d->survey, (vasti_gap){vasti_length(way_m), &way_m}, d->physics_m,
                                        physics_unload_m(d, d->layers));
    if (!need)
        return need;
    const bool splits = !is_finest_heeded(d, tile->key.level) && has_children(d, &tile->key);
    if ((!splits || vasti_level(&tile->key) <= 0) && heeds(d, tile->key.level))
        vasti_survey_add(d->survey, layer_of(d, tile->key.level), &tile->key, need);
    return splits ? need : VASTI_UNNEEDED;
}

static vasti_need visit(const descent *d, branch *tile, vast_dvec3 way_m, bool is_drawn) {
    return d->physics_m > 0 ? visit_for_physics(d, tile, way_m) : visit_for_camera(d, tile, way_m, is_drawn);
}

// No tile of this level whose box is farther than this has children that are needed, or soon will.
static double farthest_visit_m(const descent *d, uint32_t level) {
    return d->survey->slack_m +
           (d->physics_m > 0 ? physics_unload_m(d, d->layers) : UNLOAD_LATE * d->split_widths * width_of(d, level));
}

// From a top tile that has been visited.
static void descend(const descent *d, const branch *top, bool is_drawn) {
    branch stack[3 * (VAST_MAX_TERRAIN_LEVELS + VAST_MAX_FINE_LEVELS) + 1];
    stack[0] = *top;
    for (size_t count = 1; count;) {
        const branch parent = stack[--count];
        const uint32_t level = parent.key.level - 1;
        const double width_m = width_of(d, level), farthest_m = farthest_visit_m(d, level);
        if (level == d->last_level && d->survey->linking && d->physics_m == 0)
            continue;
        const double low_x[2] = {parent.low_x_m, parent.low_x_m + width_m},
                     low_z[2] = {parent.low_z_m, parent.low_z_m + width_m},
                     way_x[2] = {way_across(d, low_x[0], width_m), way_across(d, low_x[1], width_m)},
                     way_z[2] = {vasti_axis_way(low_z[0], width_m), vasti_axis_way(low_z[1], width_m)},
                     least_x[2] = {least_across(d, way_x[0], width_m), least_across(d, way_x[1], width_m)};
        for (int i = 0; i < 4; i++) {
            const vast_dvec3 way_m = {way_x[i % 2], 0, way_z[i / 2]};
            const vast_cell_key key = vasti_child_key(&parent.key, i);
            if (!d->survey->linking && is_past(way_m.x, way_m.z, d->survey->within_m))
                continue;
            // A count takes each tile by itself, since it may reach only part of a family.
            if (!d->survey->linking && d->physics_m == 0 && heeds(d, level))
                vasti_survey_add(d->survey, layer_of(d, level), &key, parent.need);
            if (is_past(least_x[i % 2], way_m.z, farthest_m))
                continue;
            branch *child = &stack[count];
            *child = (branch){key, low_x[i % 2], low_z[i / 2], parent.top_m, parent.need};
            child->need = visit(d, child, way_m, is_drawn);
            count += child->need != VASTI_UNNEEDED;
        }
    }
}

// Top tiles load by their distance along the ground, so that there is ground to see from any height. Finer ones load
// even under a top tile that is past the horizon, for the walker and for rays.
static void survey_tiles(const descent *d) {
    vasti_survey *survey = d->survey;
    const vasti_layer *top = &d->layers[d->land->layout.levels - 1];
    if (!vasti_layer_locate(top, &survey->observer->pos, &survey->place))
        return;
    survey->slack_m = 2 * d->layers->narrowest_m / VASTI_SLACKS_A_CELL;
    double reach_m = d->physics_m > 0
                         ? physics_unload_m(d, d->layers)
                         : vasti_max(top->desc.unload_radius_m, UNLOAD_LATE * d->split_widths * top->narrowest_m);
    reach_m = vasti_min(reach_m + survey->slack_m, survey->within_m);
    vasti_sweep sweep;
    vasti_sweep_begin(&sweep, top, &survey->place, (vast_dvec3){reach_m, 0, reach_m});
    while (vasti_sweep_next(&sweep)) {
        if (sweep.distance_m > survey->within_m)
            continue;
        vasti_need need = d->physics_m > 0 ? VASTI_UNNEEDED
                                           : vasti_survey_need(survey, (vasti_gap){sweep.distance_m, &sweep.way_m},
                                                               top->desc.load_radius_m, top->desc.unload_radius_m);
        if (need && heeds(d, sweep.key.level))
            vasti_survey_add(survey, sweep.key.level, &sweep.key, need);
        if (is_past(least_across(d, sweep.way_m.x, top->narrowest_m), sweep.way_m.z,
                    farthest_visit_m(d, sweep.key.level)))
            continue;
        branch tile = {sweep.key, sweep.low_m[0], sweep.low_m[2], .top_m = HUGE_VAL, .need = VASTI_WANTED};
        tile.need = visit(d, &tile, sweep.way_m, need);
        if (tile.need)
            descend(d, &tile, need);
    }
}

// ---- Plants

enum { CANOPY_ROWS = 2, CANOPY_COLUMNS = 8 };

// How high the plants on the tiles of one level reach.
typedef struct canopy {
    const vasti_layer *tiles;
    vasti_place place;
    // The tiles that were met lately, by their steps from the observer's.
    struct canopy_tile {
        bool known;
        int64_t step_x, step_z;
        double top_m;
    } met[CANOPY_ROWS][CANOPY_COLUMNS];
} canopy;

// The finest level that is no narrower than a cell, and loads wherever cells of plants do.
static const vasti_layer *tiles_for_plants(const descent *d, const vasti_layer *plants) {
    const vasti_layer *layer = d->layers;
    while (layer + 1 < plants && (layer->narrowest_m < plants->narrowest_m ||
                                  2 * d->split_widths * layer->narrowest_m < plants->desc.load_radius_m))
        layer++;
    return layer;
}

// By the finest tile there that has loaded. Infinite if none has.
static double look_up_top(const descent *d, const canopy *c, int64_t step_x, int64_t step_z) {
    vast_cell_key key = {VAST_GRID_TERRAIN, c->place.level, .x = c->place.home[0], .z = c->place.home[2]};
    if (!vasti_tiling_neighbour(&d->land->tiles, &key, step_x, step_z, &key, NULL))
        return HUGE_VAL;
    for (; key.level < d->land->layout.levels; key.level++) {
        float top_m = in_range(&d->layers[key.level], &key) ? vasti_survey_tops(d->survey, &key).plants_m : NAN;
        if (!isnan(top_m))
            return top_m;
        key.x = vasti_index_up(key.x, 1);
        key.z = vasti_index_up(key.z, 1);
    }
    return HUGE_VAL;
}

static double top_on_tile(const descent *d, canopy *c, int64_t step_x, int64_t step_z) {
    struct canopy_tile *met = &c->met[(uint64_t)step_z % CANOPY_ROWS][(uint64_t)step_x % CANOPY_COLUMNS];
    if (!met->known || met->step_x != step_x || met->step_z != step_z)
        *met = (struct canopy_tile){true, step_x, step_z, look_up_top(d, c, step_x, step_z)};
    return met->top_m;
}

// The steps to the tile under a point that is this share of the way across a cell.
static int64_t step_to_tile(const canopy *c, const vasti_sweep *cell, int axis, double share) {
    double steps =
        (cell->low_m[axis] + c->place.offset_m[axis] + share * cell->layer->narrowest_m) / c->tiles->narrowest_m;
    return (int64_t)steps - (steps < (double)(int64_t)steps);
}

// A little inside its corners, so that a tile that only touches it does not count.
static double top_of_plants(const descent *d, canopy *c, const vasti_sweep *cell) {
    const double inset = 1.0 / 64;
    const int64_t x[2] = {step_to_tile(c, cell, 0, inset), step_to_tile(c, cell, 0, 1 - inset)},
                  z[2] = {step_to_tile(c, cell, 2, inset), step_to_tile(c, cell, 2, 1 - inset)};
    double top_m = -HUGE_VAL;
    for (int j = 0; j < (z[1] == z[0] ? 1 : 2); j++)
        for (int i = 0; i < (x[1] == x[0] ? 1 : 2); i++)
            top_m = vasti_max(top_m, top_on_tile(d, c, x[i], z[j]));
    return top_m;
}

// To the cell's nearest point, as the land is bent under the observer.
static double plants_through_air(const descent *d, const vasti_sweep *cell, double top_m) {
    const vast_dvec3 flat = {cell->way_m.x, vasti_min(top_m, d->height_m), cell->way_m.z};
    vast_dvec3 way = vasti_tiling_bend(&d->land->cells, &cell->key, flat, NULL);
    way.y -= d->height_m;
    return vasti_max(vasti_length(way), SHORTEST_CUT * cell->distance_m);
}

static void survey_plants(const descent *d, size_t layer) {
    vasti_survey *survey = d->survey;
    const vasti_layer *plants = &d->layers[layer];
    const double load_m = plants->desc.load_radius_m, unload_m = plants->desc.unload_radius_m;
    canopy c = {.tiles = tiles_for_plants(d, plants)};
    if (!vasti_layer_locate(plants, &survey->observer->pos, &survey->place) ||
        !vasti_layer_locate(c.tiles, &survey->observer->pos, &c.place))
        return;
    survey->slack_m = plants->narrowest_m / VASTI_SLACKS_A_CELL;
    const double ball_m = unload_m + survey->slack_m,
                 across_m = vasti_clamp(vasti_surface_reach(&d->land->surface, d->height_m, ball_m).x, ball_m,
                                        ball_m / SHORTEST_CUT);
    vasti_sweep cell;
    vasti_sweep_begin(&cell, plants, &survey->place,
                      (vast_dvec3){vasti_min(across_m, survey->within_m), 0, vasti_min(ball_m, survey->within_m)});
    while (vasti_sweep_next(&cell)) {
        if (cell.distance_m > survey->within_m || is_past(least_across(d, cell.way_m.x, 0), cell.way_m.z, ball_m))
            continue;
        vast_dvec3 way_m = cell.way_m;
        vasti_gap gap = {cell.distance_m, &way_m};
        if (d->bent || cell.distance_m <= unload_m) {
            double top_m = top_of_plants(d, &c, &cell);
            way_m.y = way_down(d, top_m);
            gap.distance_m = vasti_length(way_m);
            if (d->bent && gap.distance_m > load_m && top_m < HUGE_VAL)
                gap = or_shortcut(gap, plants_through_air(d, &cell, top_m));
        }
        vasti_need need = vasti_survey_need(survey, gap, load_m, unload_m);
        if (need)
            vasti_survey_add(survey, layer, &cell.key, need);
    }
    // A point that is lowered with the observer may draw away from it at twice its speed.
    if (d->bent)
        survey->slack_m /= 2;
}

static void survey_area(const void *self, size_t area, vasti_survey *survey) {
    const vast_land *land = self;
    const vast_observer *observer = survey->observer;
    const vasti_layer *layers = land->streamer->layers;
    const uint32_t plants = (uint32_t)land->layout.levels;
    descent d = {.land = land,
                 .layers = layers,
                 .survey = survey,
                 .height_m = vast_fixed_to_double(observer->pos.y),
                 .physics_m = observer->physics_radius_m,
                 .lap_m = (double)layers->desc.wrap[0] * layers->size_m[0],
                 .split_widths = vasti_split_widths(land->terrain->split * observer->detail),
                 .last_level = vasti_land_may_split(land) ? 0u - VAST_MAX_FINE_LEVELS : 0};
    d.bent = !vasti_surface_is_plane(&land->surface) && observer->physics_radius_m == 0 &&
             vast_surface_place(&land->surface, &observer->pos, &d.placed, NULL) == VAST_OK;
    if (area == PLANTS && !heeds(&d, plants))
        return;
    survey->slack_m = 0;
    survey->is_straight = vasti_surface_is_plane(&land->surface);
    if (area == TILES)
        survey_tiles(&d);
    else if (observer->physics_radius_m > 0)
        vasti_survey_layer(survey, plants, observer->physics_radius_m, physics_unload_m(&d, &layers[plants]));
    else
        survey_plants(&d, plants);
    // Under a ring's floor, a flat metre is more than a true one.
    if (d.bent)
        survey->slack_m = vasti_min(
            survey->slack_m, vasti_surface_reach(&land->surface, d.height_m - 2 * survey->slack_m, survey->slack_m).x);
}

void vasti_descent_tile_layers(const vast_land *land, double horizon_m, vast_stream_layer *layers,
                               vast_cell_range *ranges) {
    const uint32_t levels = (uint32_t)land->layout.levels, count = levels + 1 + VAST_MAX_FINE_LEVELS;
    // Below the top the descent chooses the tiles. This is about as far as it goes, and only limits the lookahead.
    const double widths = 2 * land->terrain->split + 1.5;
    for (uint32_t level = 0u - VAST_MAX_FINE_LEVELS; level != levels; level++) {
        const bool is_fine = vasti_level_is_fine(level);
        const double radius_m =
            (is_fine ? vasti_min(widths, MOST_SPLIT_WIDTHS) : widths) * vasti_tile_width(land->terrain, level);
        if (!is_fine)
            ranges[level] = vasti_layout_range(&land->layout, level);
        layers[is_fine ? count + level : level] =
            (vast_stream_layer){.struct_size = sizeof *layers,
                                .grid = land->tiles.grid,
                                .level = level,
                                .load_radius_m = level + 1 == levels ? horizon_m : radius_m,
                                .cell_bytes = VAST_TILE_BYTES,
                                .range = is_fine ? NULL : &ranges[level],
                                .wrap = {vasti_tiling_period(&land->tiles, level)}};
    }
}

vasti_streamer_owner vasti_descent_owner(vast_land *land, void (*release_held)(void *land, void *held)) {
    return (vasti_streamer_owner){.self = land,
                                  .area_count = AREAS,
                                  .most_detail = vasti_max(MOST_SPLIT_WIDTHS / land->terrain->split, 1),
                                  .most_physics_radius_m = MOST_PHYSICS_CELLS * land->streamer->narrowest_m,
                                  .survey = survey_area,
                                  .release_held = release_held};
}

// Half a cell allows for ground between a tile's samples, and for placed plants that stand off it.
double vasti_descent_headroom(const vast_land *land) {
    double tallest_m = 0, most_scale = 2;
    for (size_t i = 0; i < land->foliage->kind_count; i++) {
        const vast_sphere *ball = &land->foliage->kinds[i].sphere;
        tallest_m = vasti_max(tallest_m, vasti_length(vasti_widen(ball->centre)) + ball->radius);
    }
    for (size_t i = 0; i < land->rules->current->count; i++)
        most_scale = vasti_max(most_scale, land->rules->current->items[i].max_scale);
    return land->layout.cell_m / 2 + tallest_m * most_scale;
}

void vasti_descent_add_tile(vast_land *land, vasti_tracked *tracked, const vasti_cell *tile) {
    const vast_cell_key *key = &tile->shown.key;
    float ground_m = vasti_terrain_tile(land->terrain, key->level, key->x, key->z)->max_m;
    tracked->tops = (vasti_tops){
        ground_m, (float)(ground_m + land->headroom_m + (tile->stands_for_none ? VASTI_HIGHEST_ELEVATION_M : 0))};
    vasti_streamer_learn(land->streamer, tracked);
}

// Its heights are remembered, but not its bent box.
void vasti_descent_remove_tile(vast_land *land, const vast_cell_key *key) {
    if (!vasti_surface_is_plane(&land->surface))
        vasti_streamer_learn(land->streamer, vasti_streamer_cell(land->streamer, key));
}
