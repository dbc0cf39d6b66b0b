// Questions about what a land has loaded.
#include "base/desc.h"
#include "land/descent.h"
#include "land/relief.h"
#include "space/fixed.h"
#include "space/vector.h"
#include "terrain/terrain.h"

bool vasti_land_has_cell(const vast_land *land, const vast_cell_key *key) {
    if (key->grid == VAST_GRID_PLANTS)
        return key->level == 0 && key->y == 0 && vasti_tiling_names(&land->cells, key);
    if (key->grid != VAST_GRID_TERRAIN || key->y != 0 || !vasti_terrain_has_level(land->terrain, key->level))
        return false;
    vast_cell_key above = *key;
    while (vasti_level(&above) < 0)
        above = vasti_parent_key(&above);
    const vast_cell_range tiles = vasti_layout_range(&land->layout, above.level);
    if (above.x < tiles.min[0] || above.x > tiles.max[0] || above.z < tiles.min[2] || above.z > tiles.max[2])
        return false;
    const vast_cell_key parent = vasti_parent_key(key);
    return vasti_level(key) >= 0 || vasti_descent_goes_below(land, &parent);
}

const vasti_cell *vasti_land_finest_tile(const vast_land *land, const vast_pos *flat, vast_dvec3 *offset_m) {
    vast_cell_key key;
    for (uint32_t level = 0; vasti_tiling_locate(&land->tiles, level, flat, &key, offset_m) == VAST_OK; level--)
        if (!vasti_land_may_split(land) || !vasti_descent_goes_below(land, &key))
            return vasti_land_loaded(land, &key);
    return NULL;
}

vast_result vast_land_locate(const vast_land *land, uint32_t grid, uint32_t level, const vast_pos *pos,
                             vast_cell_key *key, vast_dvec3 *offset_m, vast_error *error) {
    if (grid == VAST_GRID_TERRAIN ? !vasti_terrain_has_level(land->terrain, level)
                                  : grid != VAST_GRID_PLANTS || level != 0)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the land has no level %d of grid %u", vasti_signed_level(level),
                          grid);
    vast_pos flat;
    vast_cell_key found;
    vast_dvec3 offset;
    if (vast_surface_flatten(&land->surface, pos, &flat, NULL) != VAST_OK ||
        vasti_tiling_locate(grid == VAST_GRID_TERRAIN ? &land->tiles : &land->cells, level, &flat, &found, &offset) !=
            VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the position is out of range, or past the land's last 64-bit cell");
    if (!vasti_land_has_cell(land, &found))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the land has no tile of level %d there",
                          vasti_signed_level(level));
    *key = found;
    if (offset_m)
        *offset_m = offset;
    return VAST_OK;
}

const vast_land_cell *vast_land_find(const vast_land *land, const vast_cell_key *key) {
    const vasti_cell *cell = vasti_land_loaded(land, key);
    return cell ? &cell->shown : NULL;
}

// Plants first: they are cheap to ask, and one that is met cuts short the walk over the ground.
vast_result vast_land_ray(const vast_land *land, const vast_ray *ray, vast_land_hit *hit, vast_error *error) {
    vast_ray own;
    VASTI_READ(vast_ray, &own, ray, error);
    vast_ray_hit plant;
    vast_terrain_hit ground;
    vast_error why;
    vast_result on_plant = vast_foliage_ray(land->foliage, &own, &plant, &why), on_ground = on_plant;
    if (on_plant == VAST_OK || on_plant == VAST_ERR_NOT_FOUND)
        on_ground = vast_terrain_ray(land->terrain, &own.from, &own.direction,
                                     on_plant == VAST_OK ? plant.distance_m : own.length_m, &ground, &why);
    vast_land_hit made;
    if (on_ground == VAST_OK)
        made = (vast_land_hit){.normal = ground.normal, .distance_m = ground.distance_m};
    else if (on_ground != VAST_ERR_NOT_FOUND)
        return vasti_fail(error, on_ground, "%s", why.message);
    else if (on_plant == VAST_OK)
        made = (vast_land_hit){.normal = plant.normal,
                               .distance_m = plant.distance_m,
                               .plant = vast_land_identify(land, plant.obstacle.patch, plant.obstacle.id),
                               .obstacle = plant.obstacle};
    else
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "no ground or plant is in the ray's way");
    vast_dvec3 way = vasti_scale(vasti_direction_or(own.direction, (vast_dvec3){0}), made.distance_m);
    if (vast_pos_add(&own.from, &way, &made.pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the ray goes " VASTI_RANGE_TEXT);
    *hit = made;
    return VAST_OK;
}
