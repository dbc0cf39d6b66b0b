#include "support/wood.h"

vast_result wood_create(wood *w, const vast_host *host, const vast_species *species, size_t species_count) {
    *w = (wood){.origin = {.pos = parse_pos("26000ly,-1e12,77"), .units_per_m = 1}};
    vast_result result = vast_foliage_create(
        &(vast_foliage_desc){sizeof(vast_foliage_desc), host, species, species_count, .group_m = 256}, &w->foliage,
        NULL);
    return result == VAST_OK ? vast_eye_create(host, &w->eye, NULL) : result;
}

void wood_destroy(wood *w) {
    for (size_t i = 0; i < w->patch_count; i++)
        vast_patch_destroy(w->patches[i]);
    vast_eye_destroy(w->eye);
    vast_foliage_destroy(w->foliage);
}

vast_pos wood_pos(const wood *w, vast_dvec3 place) {
    return moved(w->origin.pos, place.x, place.y, place.z);
}

vast_result wood_add(wood *w, vast_dvec3 place, vast_patch_desc desc) {
    assert_true(w->patch_count < WOOD_PATCHES);
    desc.struct_size = sizeof desc;
    desc.pos = wood_pos(w, place);
    vast_patch **patch = &w->patches[w->patch_count++];
    vast_result result = vast_patch_create(w->foliage, &desc, patch, NULL);
    return result == VAST_OK ? vast_foliage_add(w->foliage, *patch, patch, NULL) : result;
}

void wood_plant(wood *w, const vast_placement *plants, size_t count) {
    assert_ok(wood_add(w, (vast_dvec3){0}, (vast_patch_desc){.plants = plants, .plant_count = count}));
}

vast_placement random_plant(uint64_t id, double reach_m, uint32_t species_count) {
    vast_dvec3 at = random_vector(reach_m);
    vast_dquat q = random_rotation();
    return (vast_placement){id,
                            {(float)at.x, (float)at.y, (float)at.z},
                            {(float)q.x, (float)q.y, (float)q.z, (float)q.w},
                            (float)random_between(0.5, 2),
                            random_bits() % species_count,
                            random_bits() % 65536};
}

vast_result wood_fill(wood *w, size_t patch_count, size_t plants_each, double reach_m, uint32_t species_count) {
    vast_placement *plants = calloc(plants_each, sizeof *plants);
    vast_result result = VAST_OK;
    for (size_t p = 0; p < patch_count && result == VAST_OK; p++) {
        for (size_t i = 0; i < plants_each; i++)
            plants[i] = random_plant(p * plants_each + i, reach_m / 2, species_count);
        result = wood_add(w, random_vector(reach_m / 2),
                          (vast_patch_desc){.rotation = p % 2 ? random_rotation() : (vast_dquat){0},
                                            .plants = plants,
                                            .plant_count = plants_each});
    }
    free(plants);
    return result;
}

void lens_aim(lens *l, const vast_origin *origin, vast_dvec3 eye, vast_dquat turn, double near, double far) {
    const double focal = 1 / tan(M_PI / 6), scales[4] = {focal * 9 / 16, focal, (far + near) / (near - far), -1};
    for (int row = 0; row < 4; row++) {
        vast_dvec3 axis = rotated(turn, (vast_dvec3){row == 0, row == 1, row >= 2});
        const double values[4] = {axis.x, axis.y, axis.z, -(axis.x * eye.x + axis.y * eye.y + axis.z * eye.z)};
        for (int column = 0; column < 4; column++)
            l->view_projection[4 * column + row] = (float)(values[column] * scales[row]);
    }
    l->view_projection[14] += (float)(2 * far * near / (near - far));
    l->camera = (vast_camera){.struct_size = sizeof l->camera,
                              .origin = origin,
                              .planes = l->planes,
                              .plane_count =
                                  vast_planes_from_matrix(l->view_projection, VAST_DEPTH_MINUS_ONE_TO_ONE, l->planes),
                              .pos = {(float)eye.x, (float)eye.y, (float)eye.z}};
}
