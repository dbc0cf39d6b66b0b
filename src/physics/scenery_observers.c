// The members' wishes, as observers of the land. Each observer stands in the middle of a square and serves all who are
// in it, so a crowd has few, and they seldom move.
#include "physics/scenery_state.h"
#include "space/fixed.h"
#include "stream/streamer.h"

#include <string.h>

#define NARROWEST_SQUARE_M 32.0
// An observer's radius is a whole number of these shares of its square.
#define RADIUS_STEP 0.25

static vast_grid squares_of(const vasti_scenery *scenery, uint32_t tier) {
    const vast_streamer *streamer = scenery->land->streamer;
    const double fine_m = vasti_max(streamer->narrowest_m / 4, NARROWEST_SQUARE_M),
                 coarse_m = vasti_tile_width(scenery->land->terrain, scenery->tier_levels[tier]) / 16,
                 side_m = tier ? vasti_clamp(coarse_m, fine_m, streamer->owner.most_physics_radius_m / 8) : fine_m;
    return (vast_grid){.cell_m = {side_m, 0, side_m}};
}

vasti_wish vasti_wish_for(const vasti_scenery *scenery, uint32_t tier, const vast_pos *centre, double radius_m) {
    const vast_land *land = scenery->land;
    const vast_grid squares = squares_of(scenery, tier);
    vast_pos flat;
    vast_cell_key square;
    vast_dvec3 at;
    if (vast_surface_flatten(&land->surface, centre, &flat, NULL) != VAST_OK ||
        vast_grid_locate(&squares, 0, &flat, &square, &at) != VAST_OK)
        return (vasti_wish){0};
    const double side_m = squares.cell_m.x, step_m = RADIUS_STEP * side_m,
                 off_m = vasti_length((vast_dvec3){at.x - side_m / 2, 0, at.z - side_m / 2}),
                 reach_m = vasti_max(vasti_surface_reach(&land->surface, at.y, radius_m).x, radius_m);
    return (vasti_wish){
        square.x, square.z,
        vasti_min(step_m * (floor((off_m + reach_m) / step_m) + 1), land->streamer->owner.most_physics_radius_m)};
}

static uint64_t layers_ignored(const vasti_scenery *scenery, uint32_t tier) {
    const uint64_t plants = UINT64_C(1) << scenery->land->layout.levels;
    if (tier)
        return plants | ((UINT64_C(1) << scenery->tier_levels[tier]) - 1);
    return scenery->land->species_count ? 0 : plants;
}

static vast_result add_wish(vast_physics *physics, uint32_t tier, const vasti_wish *wish, vast_error *error) {
    vasti_scenery *scenery = physics->scenery;
    const vast_cell_key square = {.grid = tier, .x = wish->x, .z = wish->z};
    const size_t found = vasti_cell_map_get(&scenery->observer_by_square, &square),
                 count = scenery->observers.count + 1;
    if (found) {
        vast_observer *observer = &scenery->observers.items[found - 1];
        observer->physics_radius_m = vasti_max(observer->physics_radius_m, wish->radius_m);
        return VAST_OK;
    }
    const vast_grid squares = squares_of(scenery, tier);
    const vast_dvec3 middle = vasti_scale(squares.cell_m, 0.5);
    vast_observer made = {.struct_size = sizeof made,
                          .ignored_layers = layers_ignored(scenery, tier),
                          .physics_radius_m = wish->radius_m};
    vast_pos flat;
    if (vast_grid_position(&squares, &square, &middle, &flat) != VAST_OK ||
        vast_surface_place(&scenery->land->surface, &flat, &made.pos, NULL) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the land round a body is " VASTI_RANGE_TEXT);
    VASTI_TRY(VASTI_RESERVE(&physics->host, scenery->observers, count, error));
    VASTI_TRY(vasti_cell_map_reserve(&scenery->observer_by_square, &physics->host, count, error));
    scenery->observers.items[scenery->observers.count++] = made;
    vasti_cell_map_put(&scenery->observer_by_square, &square, count);
    return VAST_OK;
}

vast_result vasti_observers_add(vast_physics *physics, const vasti_outlook *outlook, vast_error *error) {
    for (uint32_t tier = 0; tier < VASTI_MOST_TIERS; tier++)
        if (outlook->wishes[tier].radius_m > 0)
            VASTI_TRY(add_wish(physics, tier, &outlook->wishes[tier], error));
    return VAST_OK;
}

vast_result vasti_observers_gather(vast_physics *physics, vast_error *error) {
    vasti_scenery *scenery = physics->scenery;
    vasti_cell_map *map = &scenery->observer_by_square;
    if (!scenery->wishes_changed)
        return VAST_OK;
    if (map->count)
        memset(map->slots, 0, map->capacity * sizeof *map->slots);
    scenery->observers.count = map->count = 0;
    for (size_t i = 0; i < scenery->visitors.count; i++)
        VASTI_TRY(vasti_observers_add(physics, &scenery->visitors.items[i].outlook, error));
    scenery->wishes_changed = false;
    return VAST_OK;
}

const vast_observer *vast_physics_observers(const vast_physics *physics, size_t *count) {
    *count = physics->scenery ? physics->scenery->observers.count : 0;
    return *count ? physics->scenery->observers.items : NULL;
}
