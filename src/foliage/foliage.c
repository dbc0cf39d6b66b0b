// The species table, and the groups of patches.
#include "foliage/foliage.h"
#include "base/cpu.h"
#include "base/desc.h"
#include "space/vector.h"

#include <string.h>

void vasti_boxes_set(vasti_boxes *boxes, size_t index, vasti_box box) {
    const double centre[3] = {box.centre.x, box.centre.y, box.centre.z}, half[3] = {box.half.x, box.half.y, box.half.z};
    for (int axis = 0; axis < 3; axis++) {
        boxes[index / 8].centre[axis][index % 8] = (float)centre[axis];
        boxes[index / 8].half[axis][index % 8] = (float)half[axis];
    }
}

vasti_box vasti_boxes_union(const vasti_boxes *boxes, size_t count) {
    double low[3] = {0}, high[3] = {0};
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            double centre = boxes[i / 8].centre[axis][i % 8], half = boxes[i / 8].half[axis][i % 8];
            low[axis] = i ? vasti_min(low[axis], centre - half) : centre - half;
            high[axis] = i ? vasti_max(high[axis], centre + half) : centre + half;
        }
    vast_dvec3 min = {low[0], low[1], low[2]}, max = {high[0], high[1], high[2]};
    return (vasti_box){vasti_scale(vasti_add(min, max), 0.5), vasti_scale(vasti_sub(max, min), 0.5)};
}

static vast_result read_kind(vasti_kind *kind, const vast_species *all, size_t index, vast_error *error) {
    vast_species species;
    VASTI_READ_AT(vast_species, &species, all, index, error);
    if (!(vasti_length(vasti_widen(species.centre)) < 1e9 && species.radius_m >= 0 && species.radius_m < 1e9))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the sphere of species %zu is NaN, negative or past 1e9 m", index);
    *kind = (vasti_kind){.sphere = {species.centre, species.radius_m}, .lod_count = 1, .lod_m = {HUGE_VALF}};
    for (uint32_t lod = 0; lod < VAST_MAX_LODS && species.lod_m[lod] != 0; lod++) {
        if (!(species.lod_m[lod] > (lod ? species.lod_m[lod - 1] : 0)))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the LOD distances of species %zu must be positive and rise",
                              index);
        kind->lod_m[lod] = species.lod_m[lod];
        kind->lod_count = lod + 1;
    }
    return VAST_OK;
}

static vast_result read_kinds(vast_foliage *foliage, const vast_species *species, vast_error *error) {
    foliage->kinds = vasti_allocate(&foliage->host, foliage->kind_count, sizeof *foliage->kinds, error);
    if (!foliage->kinds)
        return VAST_ERR_MEMORY;
    for (size_t i = 0; i < foliage->kind_count; i++) {
        vasti_kind *kind = &foliage->kinds[i];
        VASTI_TRY(read_kind(kind, species, i, error));
        foliage->farthest_m = vasti_max(foliage->farthest_m, kind->lod_m[kind->lod_count - 1]);
    }
    return VAST_OK;
}

vast_result vast_foliage_create(const vast_foliage_desc *desc, vast_foliage **out, vast_error *error) {
    vast_foliage_desc own;
    vast_host host;
    VASTI_READ(vast_foliage_desc, &own, desc, error);
    VASTI_TRY(vasti_host_read(&host, own.host, error));
    double group_m = vasti_or(own.group_m, 2048);
    if (!(group_m >= 1 && group_m <= 1e9))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "group_m must be from 1 to 1e9");
    if (own.species_count > VAST_MAX_SPECIES)
        return vasti_fail(error, VAST_ERR_LIMIT, "there are %zu species; the limit is %d", own.species_count,
                          VAST_MAX_SPECIES);
    vast_foliage *foliage = vasti_allocate(&host, 1, sizeof *foliage, error);
    if (!foliage)
        return VAST_ERR_MEMORY;
    *foliage = (vast_foliage){
        .host = host, .group_bits = 32 + vasti_highest_bit((uint64_t)group_m), .kind_count = own.species_count};
#ifdef VASTI_AVX2
    foliage->wide = !host.no_simd && vasti_has_avx2();
#endif
    vast_result result = read_kinds(foliage, own.species, error);
    if (result == VAST_OK)
        *out = foliage;
    else
        vast_foliage_destroy(foliage);
    return result;
}

void vast_foliage_destroy(vast_foliage *foliage) {
    if (!foliage)
        return;
    vast_host host = foliage->host;
    for (size_t i = 0; i < foliage->groups.count; i++) {
        const vasti_group *group = &foliage->groups.items[i];
        for (size_t j = 0; j < group->count; j++)
            vasti_release(&host, group->members->patches[j], group->members->patches[j]->bytes, 1);
        vasti_release(&host, group->members, 1, sizeof *group->members);
    }
    VASTI_RELEASE_ARRAY(&host, foliage->groups);
    vasti_release(&host, foliage->kinds, foliage->kind_count, sizeof *foliage->kinds);
    vasti_release(&host, foliage, 1, sizeof *foliage);
}

static vast_pos cube_of(const vast_foliage *foliage, const vast_patch *patch) {
    vast_pos corner = patch->corner;
    uint64_t keep = UINT64_MAX << foliage->group_bits;
    corner.x.lo &= keep;
    corner.y.lo &= keep;
    corner.z.lo &= keep;
    return corner;
}

static vasti_box box_in_group(const vasti_group *group, const vast_patch *patch) {
    vast_dquat turn = patch->rotation;
    vast_dvec3 half = patch->bounds.half;
    vast_dvec3 x = vasti_rotate(turn, (vast_dvec3){half.x, 0, 0}), y = vasti_rotate(turn, (vast_dvec3){0, half.y, 0}),
               z = vasti_rotate(turn, (vast_dvec3){0, 0, half.z});
    return (vasti_box){
        vasti_add(vast_pos_diff(&patch->corner, &group->corner), vasti_rotate(turn, patch->bounds.centre)),
        vasti_add(vasti_abs(x), vasti_add(vasti_abs(y), vasti_abs(z)))};
}

vast_result vast_foliage_add(vast_foliage *foliage, vast_patch *patch, void *user, vast_error *error) {
    if (patch->foliage != foliage || patch->added_to)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the patch was added already, or was made for another foliage");
    vast_pos cube = cube_of(foliage, patch);
    size_t at = 0;
    while (at < foliage->groups.count && (foliage->groups.items[at].count == VASTI_BATCH ||
                                          memcmp(&foliage->groups.items[at].corner, &cube, sizeof cube) != 0))
        at++;
    if (at == foliage->groups.count) {
        VASTI_TRY(VASTI_RESERVE(&foliage->host, foliage->groups, at + 1, error));
        vasti_members *members = vasti_allocate(&foliage->host, 1, sizeof *members, error);
        if (!members)
            return VAST_ERR_MEMORY;
        foliage->groups.items[foliage->groups.count++] = (vasti_group){.corner = cube, .members = members};
    }
    vasti_group *group = &foliage->groups.items[at];
    group->members->patches[group->count] = patch;
    vasti_boxes_set(group->members->boxes, group->count++, box_in_group(group, patch));
    group->bounds = vasti_boxes_union(group->members->boxes, group->count);
    patch->added_to = foliage;
    patch->user = user;
    return VAST_OK;
}

void vasti_foliage_remove(vast_foliage *foliage, const vast_patch *patch) {
    vast_pos cube = cube_of(foliage, patch);
    for (size_t at = 0; at < foliage->groups.count; at++) {
        vasti_group *group = &foliage->groups.items[at];
        if (memcmp(&group->corner, &cube, sizeof cube) != 0)
            continue;
        vasti_members *members = group->members;
        for (size_t i = 0; i < group->count; i++) {
            if (members->patches[i] != patch)
                continue;
            members->patches[i] = members->patches[--group->count];
            vasti_boxes_set(members->boxes, i, vasti_boxes_get(members->boxes, group->count));
            group->bounds = vasti_boxes_union(members->boxes, group->count);
            if (group->count == 0) {
                vasti_release(&foliage->host, members, 1, sizeof *members);
                *group = foliage->groups.items[--foliage->groups.count];
            }
            return;
        }
    }
}
