// The species table, and the groups of patches.
#include "base/desc.h"
#include "foliage/group_index.h"
#include "foliage/patch.h"
#include "foliage/prop.h"
#include "foliage/traverse.h"

static vast_result read_kind(vast_foliage *foliage, const vast_species *all, size_t index, vast_error *error) {
    vasti_kind *kind = &foliage->kinds[index];
    vast_species species;
    VASTI_READ_AT(vast_species, &species, all, index, error);
    if (!(vasti_length(vasti_widen(species.centre)) < 1e9 && species.radius_m >= 0 && species.radius_m < 1e9))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the sphere of species %zu is NaN, negative or past 1e9 m", index);
    if (!(species.fade_m >= 0 && species.fade_m < 1e9 && species.sway_m >= 0 && species.sway_m < 1e9))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the fade or sway of species %zu is NaN, negative or past 1e9 m",
                          index);
    if (!vasti_shape_valid(&species.shape))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the shape of species %zu " VASTI_BAD_SHAPE_TEXT, index);
    if (species.is_prop && species.sway_m != 0)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "species %zu is a prop, so its sway_m must be zero", index);
    *kind = (vasti_kind){
        .sphere = {species.centre, species.radius_m + species.sway_m}, .lod_count = 1, .shape = species.shape};
    for (uint32_t lod = 0; lod < VAST_MAX_LODS; lod++)
        kind->lod_m[lod] = HUGE_VALF;
    for (uint32_t lod = 0; lod < VAST_MAX_LODS && species.lod_m[lod] != 0; lod++) {
        float start_m = lod ? species.lod_m[lod - 1] : 0;
        if (!(species.lod_m[lod] > start_m))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the LOD distances of species %zu must be positive and rise",
                              index);
        kind->lod_m[lod] = species.lod_m[lod];
        kind->fade_m[lod] = vasti_minf(species.fade_m, species.lod_m[lod] - start_m);
        kind->fades = species.fade_m > 0;
        kind->lod_count = lod + 1;
    }
    return species.is_prop ? vasti_prop_create(foliage, kind, error) : VAST_OK;
}

static vast_result read_kinds(vast_foliage *foliage, const vast_species *species, vast_error *error) {
    foliage->kinds = vasti_allocate(&foliage->host, foliage->kind_count, sizeof *foliage->kinds, error);
    if (!foliage->kinds)
        return VAST_ERR_MEMORY;
    for (size_t i = 0; i < foliage->kind_count; i++) {
        vasti_kind *kind = &foliage->kinds[i];
        VASTI_TRY(read_kind(foliage, species, i, error));
        foliage->fades |= kind->fades;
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
    foliage->simd = host.no_simd ? VASTI_SCALAR : vasti_simd_best();
    vast_result result = read_kinds(foliage, own.species, error);
    if (result == VAST_OK)
        result = vasti_props_read_meshes(foliage, &own, error);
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
            vasti_patch_release(group->members->patches[j]);
        vasti_release(&host, group->members, 1, sizeof *group->members);
    }
    VASTI_RELEASE_ARRAY(&host, foliage->groups);
    vasti_cell_map_release(&foliage->group_by_cube, &host);
    for (size_t i = 0; foliage->kinds && i < foliage->kind_count; i++)
        vasti_prop_destroy(&host, foliage->kinds[i].prop);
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

static size_t member_of(const vast_patch *patch) {
    size_t member = 0;
    while (patch->members->patches[member] != patch)
        member++;
    return member;
}

static void bound_group(vasti_group *group) {
    vasti_box bounds = vasti_boxes_union(group->members->boxes, group->count);
    vast_dvec3 centre = vasti_box_centre(bounds), half = vasti_box_half(bounds);
    group->centre = vasti_narrow(centre);
    group->half = vasti_narrow(half);
    group->size_m = vasti_box_size_m(centre, half);
}

static vasti_dirty_region region_of(const vast_patch *patch) {
    return (vasti_dirty_region){patch->corner, vasti_rotate(patch->rotation, vasti_widen(patch->centre)),
                                vasti_length(vasti_widen(patch->half)) + VASTI_SLACK * patch->size_m};
}

static void mark_dirty(vast_foliage *foliage, const vast_patch *patch) {
    foliage->dirty_regions[foliage->dirty_count++ % VASTI_DIRTY_REGIONS_KEPT] = region_of(patch);
}

void vasti_foliage_note_prop(const vast_patch *patch) {
    vast_foliage *foliage = patch->added_to;
    if (foliage)
        foliage->prop_changes[foliage->prop_change_count++ % VASTI_DIRTY_REGIONS_KEPT] = region_of(patch);
}

static void note_any_props(const vast_patch *patch) {
    for (size_t slot = 0; patch->foliage->has_props && slot < patch->species_count; slot++)
        if (vasti_slot_kind(patch, slot)->prop) {
            vasti_foliage_note_prop(patch);
            return;
        }
}

void vasti_foliage_refresh(vast_patch *patch) {
    if (!patch->added_to)
        return;
    vasti_group *group = &patch->added_to->groups.items[patch->members->group];
    patch->offset = vast_pos_diff(&patch->corner, &group->corner);
    vast_dvec3 centre = vasti_rotate(patch->rotation, vasti_widen(patch->centre)),
               half = vasti_turned_half(patch->rotation, vasti_widen(patch->half));
    patch->turned_centre = vasti_narrow(centre);
    patch->turned_half = vasti_narrow(half);
    vasti_boxes_set(patch->members->boxes, member_of(patch), vasti_box_around(vasti_add(patch->offset, centre), half));
    bound_group(group);
    vasti_group_index_widen(patch->added_to, group);
    mark_dirty(patch->added_to, patch);
}

vast_result vast_foliage_add(vast_foliage *foliage, vast_patch *patch, void *user, vast_error *error) {
    if (patch->foliage != foliage || patch->added_to)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the patch was added already, or was made for another foliage");
    vast_pos cube = cube_of(foliage, patch);
    const size_t at = vasti_group_with_room(foliage, &cube);
    if (at == foliage->groups.count) {
        VASTI_TRY(VASTI_RESERVE(&foliage->host, foliage->groups, at + 1, error));
        VASTI_TRY(vasti_cell_map_reserve(&foliage->group_by_cube, &foliage->host, at + 1, error));
        vasti_members *members = vasti_allocate(&foliage->host, 1, sizeof *members, error);
        if (!members)
            return VAST_ERR_MEMORY;
        members->group = at;
        foliage->groups.items[foliage->groups.count++] = (vasti_group){.corner = cube, .members = members};
        vasti_group_index_add(foliage, at);
    }
    vasti_group *group = &foliage->groups.items[at];
    group->members->patches[group->count++] = patch;
    patch->added_to = foliage;
    patch->members = group->members;
    patch->user = user;
    patch->serial = foliage->dirty_count;
    vasti_foliage_refresh(patch);
    note_any_props(patch);
    return VAST_OK;
}

void vasti_foliage_remove(vast_patch *patch) {
    vast_foliage *foliage = patch->added_to;
    vasti_members *members = patch->members;
    vasti_group *group = &foliage->groups.items[members->group];
    size_t member = member_of(patch);
    members->patches[member] = members->patches[--group->count];
    vasti_boxes_set(members->boxes, member, vasti_boxes_get(members->boxes, group->count));
    bound_group(group);
    mark_dirty(foliage, patch);
    note_any_props(patch);
    if (group->count == 0) {
        vasti_group_index_remove(foliage, members->group);
        vasti_release(&foliage->host, members, 1, sizeof *members);
    }
}
