// One camera's frame: the occlusion, then the tiles, the plants and the grass.
#include "base/desc.h"
#include "foliage/plant_groups.h"
#include "land/eye_camera.h"
#include "land/ground_grass.h"
#include "land/occlude.h"
#include "land/prop_occluders.h"

// What a vast_land_pass points at.
typedef struct pass_lists {
    vasti_draws tiles;
    vasti_plant_groups plants;
} pass_lists;

enum { CAMERA = VAST_MAX_CASCADES, OCCLUDED, PASSES };

struct vast_land_eye {
    vast_host host;
    const vast_land *land;
    vast_eye *plant_eye;
    vast_terrain_eye *terrain_eye;
    vast_occlusion *occlusion;
    vasti_prop_occluders occluders;
    vasti_group_sorter sorter;
    vasti_ground_grass grass;
    // Of the last cull.
    vasti_eye_camera aimed;
    bool has_culled, is_occluding;
    pass_lists lists[PASSES];
    vast_land_draws draws;
};

static vast_result create_parts(vast_land_eye *eye, const vast_land_eye_desc *desc, vast_error *error) {
    const vast_land *land = eye->land;
    VASTI_TRY(vast_eye_create(&eye->host, &eye->plant_eye, error));
    VASTI_TRY(vast_terrain_eye_create(land->terrain, &eye->terrain_eye, error));
    VASTI_TRY(vasti_land_occlusion_create(&eye->host, &eye->occlusion, error));
    VASTI_TRY(vasti_group_sorter_init(&eye->sorter, &eye->host, land->species_count, desc->drawn_as, error));
    return vasti_ground_grass_init(&eye->grass, land, desc, error);
}

vast_result vast_land_eye_create(const vast_land *land, const vast_land_eye_desc *desc, vast_land_eye **out,
                                 vast_error *error) {
    vast_land_eye_desc own;
    VASTI_READ(vast_land_eye_desc, &own, desc, error);
    vast_land_eye *eye = vasti_allocate(&land->host, 1, sizeof *eye, error);
    if (!eye)
        return VAST_ERR_MEMORY;
    eye->host = land->host;
    eye->land = land;
    vast_result result = create_parts(eye, &own, error);
    if (result == VAST_OK)
        *out = eye;
    else
        vast_land_eye_destroy(eye);
    return result;
}

void vast_land_eye_destroy(vast_land_eye *eye) {
    if (!eye)
        return;
    vast_host host = eye->host;
    for (pass_lists *lists = eye->lists; lists < eye->lists + PASSES; lists++) {
        VASTI_RELEASE_ARRAY(&host, lists->tiles);
        VASTI_RELEASE_ARRAY(&host, lists->plants.ranges);
        VASTI_RELEASE_ARRAY(&host, lists->plants.groups);
    }
    vasti_ground_grass_release(&eye->grass, &host);
    vasti_group_sorter_release(&eye->sorter, &host);
    VASTI_RELEASE_ARRAY(&host, eye->occluders.all);
    vast_occlusion_destroy(eye->occlusion);
    vast_terrain_eye_destroy(eye->terrain_eye);
    vast_eye_destroy(eye->plant_eye);
    vasti_release(&host, eye, 1, sizeof *eye);
}

static vast_land_pass *pass_at(vast_land_eye *eye, size_t index) {
    return index == CAMERA     ? &eye->draws.camera
           : index == OCCLUDED ? &eye->draws.occluded
                               : &eye->draws.cascades[index];
}

static vast_result occlude(vast_land_eye *eye, vast_land_camera *camera, vast_error *error) {
    const vasti_eye_camera *aimed = &eye->aimed;
    eye->is_occluding = !aimed->is_parallel && !(camera->flags & VAST_CULL_NO_OCCLUSION);
    if (!eye->is_occluding)
        return VAST_OK;
    VASTI_TRY(vasti_prop_occluders_add(&eye->occluders, eye->land, aimed, camera, error));
    // A ring rises all round, so its far side hides nothing.
    double plants_m = eye->land->foliage->farthest_m * vasti_or(camera->detail, 1),
           reach_m = vasti_surface_is_plane(&eye->land->surface) ? aimed->far_m : vasti_min(aimed->far_m, plants_m);
    return vasti_land_occlude(eye->occlusion, eye->terrain_eye, &aimed->camera, camera->view_projection,
                              camera->depth_range, reach_m, camera->occluders, camera->occluder_count, error);
}

static vast_result group_plants(vast_land_eye *eye, size_t index, const vast_visible *visible, vast_error *error) {
    vasti_plant_groups *sorted = &eye->lists[index].plants;
    VASTI_TRY(vasti_plant_groups_sort(sorted, &eye->sorter, &eye->host, visible, error));
    vast_land_pass *pass = pass_at(eye, index);
    pass->groups = sorted->groups.items;
    pass->group_count = sorted->groups.count;
    pass->plants = *visible;
    pass->plants.ranges = sorted->ranges.items;
    return VAST_OK;
}

static bool has_plants(const vast_land_camera *camera, size_t cascade) {
    return !(camera->cascades_of_tiles_alone >> cascade & 1);
}

static vast_result list_plants(vast_land_eye *eye, const vast_land_camera *camera, vast_error *error) {
    vast_cascade cascades[VAST_MAX_CASCADES];
    vast_cull_desc cull = {.struct_size = sizeof cull,
                           .eye = eye->plant_eye,
                           .camera = &eye->aimed.camera,
                           .cascades = cascades,
                           .occlusion = eye->is_occluding ? eye->occlusion : NULL,
                           .hysteresis_m = camera->hysteresis_m,
                           .flags = camera->flags & (VAST_CULL_SINGLE_PLANTS | VAST_CULL_LIST_OCCLUDED),
                           .jobs = camera->jobs};
    for (size_t i = 0; i < camera->cascade_count; i++)
        if (has_plants(camera, i))
            cascades[cull.cascade_count++] = camera->cascades[i];
    vast_passes passes;
    VASTI_TRY(vast_foliage_cull_passes(eye->land->foliage, &cull, 1, &passes, error));
    for (size_t i = 0, culled = 0; i < camera->cascade_count; i++)
        if (has_plants(camera, i))
            VASTI_TRY(group_plants(eye, i, &passes.cascades[culled++], error));
    VASTI_TRY(group_plants(eye, OCCLUDED, &passes.occluded, error));
    return group_plants(eye, CAMERA, &passes.camera, error);
}

static uint32_t blocks_not_hidden(void *user, const vasti_leaf *leaf, uint32_t blocks) {
    const vast_land_eye *eye = user;
    return blocks & ~vasti_land_hidden_blocks(eye->occlusion, &eye->aimed.origin, leaf, blocks);
}

static vast_result list_tiles(vast_land_eye *eye, size_t index, const vast_camera *within, vast_error *error) {
    vasti_draws *tiles = &eye->lists[index].tiles;
    vasti_camera camera;
    const vasti_block_filter filter = {eye, blocks_not_hidden};
    // A ring rises all round, so little of its ground is behind anything.
    const bool is_filtered = index == CAMERA && eye->is_occluding && vasti_surface_is_plane(&eye->land->surface);
    VASTI_TRY(vasti_camera_read(&camera, within, error));
    VASTI_TRY(vasti_terrain_draws(eye->terrain_eye, &camera, is_filtered ? &filter : NULL, tiles, error));
    pass_at(eye, index)->tiles = (vast_tile_draws){tiles->items, tiles->count};
    return VAST_OK;
}

static vast_result list_all_tiles(vast_land_eye *eye, const vast_land_camera *camera, vast_error *error) {
    // The camera is first, since the occlusion has just found the tiles within its planes.
    VASTI_TRY(list_tiles(eye, CAMERA, &eye->aimed.camera, error));
    for (size_t i = 0; i < camera->cascade_count; i++) {
        vast_camera light = eye->aimed.camera;
        light.planes = camera->cascades[i].planes;
        light.plane_count = camera->cascades[i].plane_count;
        VASTI_TRY(list_tiles(eye, i, &light, error));
    }
    return VAST_OK;
}

// A loop from `items` to `items + count` is undefined for NULL, even over nothing.
static void replace_nulls(vast_land_eye *eye) {
    static const vast_tile_draw no_tile = {0};
    static const vast_plant_group no_group = {0};
    static const vast_range no_range = {0};
    static const vast_grass_range no_grass = {0};
    for (size_t i = 0; i < PASSES; i++) {
        vast_land_pass *pass = pass_at(eye, i);
        pass->tiles.items = pass->tiles.items ? pass->tiles.items : &no_tile;
        pass->groups = pass->groups ? pass->groups : &no_group;
        pass->plants.ranges = pass->plants.ranges ? pass->plants.ranges : &no_range;
    }
    eye->draws.grass = eye->draws.grass ? eye->draws.grass : &no_grass;
}

vast_result vast_land_eye_cull(vast_land_eye *eye, const vast_land_camera *camera, const vast_land_draws **draws,
                               vast_error *error) {
    vast_land_camera own;
    eye->has_culled = false;
    VASTI_TRY(vasti_land_camera_read(&own, camera, error));
    VASTI_TRY(vasti_eye_camera_aim(&eye->aimed, eye->land, &own, error));
    eye->draws = (vast_land_draws){.pos = eye->aimed.camera.pos};
    VASTI_TRY(occlude(eye, &own, error));
    if (!(own.flags & VAST_CULL_NO_TILES))
        VASTI_TRY(list_all_tiles(eye, &own, error));
    if (!(own.flags & VAST_CULL_NO_PLANTS))
        VASTI_TRY(list_plants(eye, &own, error));
    // Last, so that a cull that fails has uploaded nothing.
    if (eye->grass.grass && !(own.flags & VAST_CULL_NO_GRASS))
        VASTI_TRY(vasti_ground_grass_cull(&eye->grass, eye->terrain_eye, &eye->aimed.camera, own.max_grass_tiles,
                                          &eye->draws, error));
    replace_nulls(eye);
    eye->has_culled = true;
    *draws = &eye->draws;
    return VAST_OK;
}

int vast_land_eye_sees(const vast_land_eye *eye, const float *matrix, const vast_vec3 *min, const vast_vec3 *max) {
    return !eye->has_culled || (vast_camera_sees(&eye->aimed.camera, matrix, min, max) &&
                                !(eye->is_occluding && vast_occlusion_hides(eye->occlusion, matrix, min, max)));
}

vast_grass *vast_land_eye_grass(const vast_land_eye *eye) {
    return eye->grass.grass;
}
