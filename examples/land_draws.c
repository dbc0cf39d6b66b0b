// Flies over any pack, streams it, and gets the draws of each frame: land_draws WORLD.vast
#include <math.h>
#include <stdio.h>
#include <vast/store.h>

static void report(void *user, const vast_cell_key *key, uint32_t failures, const vast_error *cause) {
    (void)user;
    fprintf(stderr, "a cell of grid %u failed, on try %u: %s\n", key->grid, failures, cause->message);
}

int main(int count, char **arguments) {
    vast_error error = {.message = "give a pack"};
    vast_pack *pack = NULL;
    vast_land *land = NULL;
    vast_loading *loading = NULL;
    vast_land_eye *eye = NULL;
    vast_land_desc desc = {.struct_size = sizeof desc};
    vast_land_source source = {.struct_size = sizeof source};
    vast_loading_desc how = {.struct_size = sizeof how, .sources = &source, .source_count = 1, .failed = report};
    vast_lens lens = {.struct_size = sizeof lens, .width_px = 1920, .height_px = 1080, .fov_y = 1};
    float projection[16];
    int failed = count != 2 || vast_pack_open(NULL, arguments[1], &pack, &error) || vast_pack_land(pack, &desc) ||
                 vast_pack_source(pack, &source) || vast_land_create(&desc, &land, &error) ||
                 vast_loading_create(land, &how, &loading, &error) || vast_land_eye_create(land, NULL, &eye, &error) ||
                 vast_lens_reversed_z(&lens, 1, 0.2, INFINITY, VAST_DEPTH_ZERO_TO_ONE, projection, &error);

    for (int frame = 0; frame <= 240 && !failed; frame++) {
        // North from the pack's start at 15 m/s, over its highest ground.
        const vast_pack_info *info = vast_pack_describe(pack);
        vast_observer player = {.struct_size = sizeof player};
        vast_dvec3 place = {info->start_x_m, info->max_height_m + 20, info->start_z_m - frame / 4.0};
        vast_pos_from_metres(&place, &player.pos);

        // With the origin at the camera and turned with it, the projection is the whole matrix.
        vast_origin origin = {.pos = player.pos, .units_per_m = 1};
        origin.rotation = vast_dquat_looking((vast_dvec3){0, -1, -2}, (vast_dvec3){0, 1, 0});
        vast_land_camera camera = {.struct_size = sizeof camera, .origin = &origin, .view_projection = projection};
        const vast_land_draws *draws;
        failed = vast_loading_update(loading, &player, 1, 1 / 60.0, &error) ||
                 vast_land_eye_cull(eye, &camera, &draws, &error);
        if (failed || frame % 120)
            continue;

        // A renderer makes one draw for each tile, and an instanced one for each group.
        const vast_land_pass *seen = &draws->camera;
        printf("frame %d: %zu tiles and %zu plants\n", frame, seen->tiles.count, seen->plants.plant_count);
        for (size_t i = 0; i < seen->group_count; i++)
            printf("  species %u at LOD %u: %zu\n", seen->groups[i].species, seen->groups[i].lod,
                   seen->groups[i].plants.plant_count);
    }

    if (failed)
        fprintf(stderr, "land_draws: %s\n", error.message);
    vast_land_eye_destroy(eye);
    vast_loading_destroy(loading);
    vast_land_destroy(land);
    vast_pack_close(pack);
    return failed;
}
