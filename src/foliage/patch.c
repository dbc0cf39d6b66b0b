// Reading a patch.
#include "foliage/patch.h"
#include "base/desc.h"
#include "foliage/solid_index.h"
#include "space/origin.h"

void vasti_patch_release(vast_patch *patch) {
    const vast_host *host = &patch->foliage->host;
    vasti_solid_index_release(patch);
    vasti_release(host, patch->block, patch->block_bytes, 1);
    vasti_release(host, patch, 1, sizeof *patch);
}

void vast_patch_destroy(vast_patch *patch) {
    if (!patch)
        return;
    if (patch->added_to)
        vasti_foliage_remove(patch);
    vasti_patch_release(patch);
}

static vast_dvec3 corner_m(const vast_patch *patch) {
    const double *steps = patch->corner_steps;
    return vasti_scale((vast_dvec3){steps[0], steps[1], steps[2]}, patch->step_m);
}

vast_result vast_patch_describe(const vast_patch *patch, vast_patch_info *info) {
    VASTI_TRY(vasti_desc_check(info, "vast_patch_info", NULL));
    vast_patch_info own = {.plants = patch->plants,
                           .ids = patch->ids,
                           .plant_count = patch->plant_count,
                           .subcell_count = patch->subcell_count,
                           .bytes =
                               sizeof *patch + patch->block_bytes + patch->solids.capacity * sizeof *patch->solids.keys,
                           .step_m = patch->step_m,
                           .pos = patch->pos,
                           .rotation = patch->rotation,
                           .corner_m = corner_m(patch)};
    vasti_desc_write(info, &own, sizeof own);
    return VAST_OK;
}

void vast_patch_matrix(const vast_patch *patch, const vast_origin *origin, float *matrix) {
    vast_origin_matrix(origin, &patch->corner, &patch->rotation, matrix);
}

size_t vasti_slot_of(const vast_patch *patch, size_t index) {
    size_t low = 0, high = patch->species_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(vasti_slot_start(patch, middle) <= index ? &low : &high) = middle;
    }
    return low;
}

vast_result vast_patch_get(const vast_patch *patch, size_t index, vast_placement *out) {
    if (index >= patch->plant_count)
        return VAST_ERR_NOT_FOUND;
    size_t slot = vasti_slot_of(patch, index);
    const vast_plant *plant = &patch->plants[index];
    vast_vec3 pos = vasti_narrow(vasti_add(corner_m(patch), vasti_widen(vasti_plant_pos(plant, patch->step_m))));
    *out = (vast_placement){patch->ids[index],
                            pos,
                            vasti_plant_rotation(plant),
                            vasti_plant_scale(plant),
                            vasti_slot_species(patch, slot),
                            plant->words[3] >> 16};
    return VAST_OK;
}

vast_result vast_patch_pose(const vast_patch *patch, size_t index, vast_pos *pos, vast_dquat *rotation) {
    if (index >= patch->plant_count)
        return VAST_ERR_NOT_FOUND;
    vasti_placing placing = vasti_plant_placing(patch, index);
    vast_dvec3 root = vasti_rotate(patch->rotation, placing.pos);
    VASTI_TRY(vast_pos_add(&patch->corner, &root, pos));
    if (rotation)
        *rotation = vasti_quat_multiply(patch->rotation, placing.rotation);
    return VAST_OK;
}

vast_result vast_patch_subcell(const vast_patch *patch, size_t index, uint32_t species, vast_subcell *out) {
    if (index >= patch->subcell_count)
        return VAST_ERR_NOT_FOUND;
    vasti_box box = vasti_boxes_get(patch->boxes, index);
    *out = (vast_subcell){.min = vasti_narrow(box.low), .max = vasti_narrow(box.high)};
    for (size_t slot = 0; slot < patch->species_count; slot++)
        if (vasti_slot_species(patch, slot) == species) {
            vasti_run run = vasti_run_of(patch, slot, index);
            out->first = patch->firsts[vasti_run_index(patch, slot, index)];
            out->count = run.end - run.first;
        }
    return VAST_OK;
}

void vast_patch_spheres(const vast_patch *patch, const vast_origin *origin, vast_sphere *spheres) {
    float matrix[16];
    origin = vasti_origin_or_zero(origin);
    vast_patch_matrix(patch, origin, matrix);
    for (size_t slot = 0; slot < patch->species_count; slot++) {
        const vast_sphere *model = &vasti_slot_kind(patch, slot)->sphere;
        for (uint32_t i = vasti_slot_start(patch, slot); i < vasti_slot_start(patch, slot + 1); i++)
            spheres[i] = vasti_sphere_to_view(vasti_plant_sphere(&patch->plants[i], patch->step_m, model), matrix,
                                              (float)origin->units_per_m);
    }
}
