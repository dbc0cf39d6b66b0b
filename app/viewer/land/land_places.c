#include "viewer/land/land_places.h"
#include "base/number.h"
#include "base/vector.h"

#define FROM_WALL_M 0.5

vast_pos land_place_bend(const vast_land *land, const vast_pos *place, vast_dquat *turn) {
    const vast_surface *surface = vast_land_surface(land);
    const vast_dvec3 metres = vast_pos_diff(place, &surface->origin);
    vast_pos flat, bent = *place;
    if (turn)
        *turn = (vast_dquat){0, 0, 0, 1};
    if (surface->ring_radius_m > 0 && vast_pos_from_metres(&metres, &flat) == VAST_OK)
        vast_surface_place(surface, &flat, &bent, turn);
    return bent;
}

vast_pos land_place_unbend(const vast_land *land, const vast_pos *pos, const vast_pos *near, vast_dquat *turn) {
    const vast_surface *surface = vast_land_surface(land);
    vast_pos flat, place = *pos;
    *turn = (vast_dquat){0, 0, 0, 1};
    if (!(surface->ring_radius_m > 0) || vast_surface_flatten(surface, pos, &flat, turn) != VAST_OK)
        return place;
    vast_dvec3 step = dvec_sub(vast_pos_to_metres(&flat), vast_pos_diff(near, &surface->origin));
    step.x = remainder(step.x, 2 * M_PI * surface->ring_radius_m);
    vast_pos_add(near, &step, &place);
    return place;
}

vast_pos land_place_confine(const vast_land *land, const vast_layout *resolved, const vast_pos *place) {
    vast_pos within = *place;
    if (!(resolved->ring_radius_m > 0))
        return within;
    const vast_dvec3 metres = vast_pos_diff(place, &vast_land_surface(land)->origin),
                     back = {0, fmin(0.98 * resolved->ring_radius_m - metres.y, 0),
                             clamp(metres.z, resolved->corner_z_m + FROM_WALL_M, -FROM_WALL_M) - metres.z};
    vast_pos_add(place, &back, &within);
    return within;
}

vast_dquat land_turn_at(const vast_land *land, const vast_pos *pos) {
    vast_dquat turn = {0, 0, 0, 1};
    vast_surface_flatten(vast_land_surface(land), pos, &(vast_pos){0}, &turn);
    return turn;
}

underfoot land_place_underfoot(const vast_land *land, const vast_pos *place) {
    const vast_pos pos = land_place_bend(land, place, NULL);
    vast_ground_sample sample;
    if (vast_land_sample(land, &pos, &sample) != VAST_OK)
        return (underfoot){-INFINITY, -INFINITY};
    return (underfoot){sample.height_m, isnan(sample.water_m) ? -INFINITY : sample.water_m};
}
