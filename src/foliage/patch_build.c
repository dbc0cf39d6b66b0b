// From a plain array to a patch: check, pack, sort by counting, and bound.
#include "base/desc.h"
#include "foliage/patch.h"
#include "foliage/solid_index.h"
#include "space/camera.h"
#include "space/fixed.h"

enum { CODES = 1 << 16, CACHE_LINE = 64 };

// The ranks of a few numbers out of many: a bit for each, and the count before each word.
typedef struct ranks {
    uint32_t bits[CODES / 32], before[CODES / 32];
} ranks;

typedef struct builder {
    const vast_foliage *foliage;
    vast_patch_desc desc;
    double step_m, corner_steps[3];
    ranks subcells, species;
} builder;

static void ranks_mark(ranks *set, uint32_t number) {
    set->bits[number / 32] |= 1u << number % 32;
}

static uint32_t ranks_close(ranks *set) {
    uint32_t total = 0;
    for (int i = 0; i < CODES / 32; i++) {
        set->before[i] = total;
        total += vasti_count_bits(set->bits[i]);
    }
    return total;
}

static uint32_t ranks_of(const ranks *set, uint32_t number) {
    return set->before[number / 32] + vasti_count_bits(set->bits[number / 32] & ((1u << number % 32) - 1));
}

vast_result vasti_placement_check(const vast_foliage *foliage, const vast_placement *plant, const vast_shape *shape,
                                  size_t index, vast_error *error) {
    vast_quat q = plant->rotation;
    if (!vasti_finite(vasti_widen(plant->pos)) || !vasti_quat_finite((vast_dquat){q.x, q.y, q.z, q.w}))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the position or rotation of plant %zu is NaN or infinite", index);
    if (plant->scale != 0 && !(plant->scale >= VASTI_MIN_SCALE && plant->scale <= VASTI_MAX_SCALE))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "plant %zu has scale %g, outside 1/256 to 255", index,
                          plant->scale);
    if (plant->species >= foliage->kind_count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "plant %zu has species %u, but there are %zu", index,
                          plant->species, foliage->kind_count);
    if (plant->tag > 0xffff)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "plant %zu has a tag of more than 16 bits", index);
    if (shape && !vasti_shape_valid(shape))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the shape of plant %zu " VASTI_BAD_SHAPE_TEXT, index);
    return VAST_OK;
}

static vast_result find_corner(builder *b, vast_error *error) {
    double low[3] = {0}, high[3] = {0};
    for (size_t i = 0; i < b->desc.plant_count; i++) {
        VASTI_TRY(vasti_placement_check(b->foliage, &b->desc.plants[i], b->desc.shapes ? &b->desc.shapes[i] : NULL, i,
                                        error));
        const double pos[3] = {b->desc.plants[i].pos.x, b->desc.plants[i].pos.y, b->desc.plants[i].pos.z};
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = i ? vasti_min(low[axis], pos[axis]) : pos[axis];
            high[axis] = i ? vasti_max(high[axis], pos[axis]) : pos[axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        // A whole number of steps, so that positions which were on that lattice stay on it.
        b->corner_steps[axis] = floor(low[axis] / b->step_m);
        if (!(high[axis] / b->step_m - b->corner_steps[axis] + 0.5 < vasti_span(axis) * VASTI_SUBCELL_STEPS))
            return vasti_fail(
                error, VAST_ERR_LIMIT,
                "the plants span %g m in %c, past %u subcells of %g m: split the patch or raise subcell_m",
                high[axis] - low[axis], "xyz"[axis], vasti_span(axis), b -> step_m *VASTI_SUBCELL_STEPS);
    }
    return VAST_OK;
}

static void steps_of(const builder *b, const vast_placement *plant, uint32_t steps[3]) {
    const double pos[3] = {plant->pos.x, plant->pos.y, plant->pos.z};
    for (int axis = 0; axis < 3; axis++)
        steps[axis] = (uint32_t)(pos[axis] / b->step_m - b->corner_steps[axis] + 0.5);
}

static void sort_plants(const builder *b, vast_patch *patch) {
    const vast_placement *plants = b->desc.plants;
    uint32_t steps[3];
    // Until the plants are in their places, `ids` holds each one's slot and subcell.
    for (size_t i = 0; i < patch->plant_count; i++) {
        steps_of(b, &plants[i], steps);
        uint32_t slot = ranks_of(&b->species, plants[i].species), code = vasti_subcell_code(steps),
                 subcell = ranks_of(&b->subcells, code);
        patch->occupancy[slot].species = plants[i].species;
        patch->codes[subcell] = (uint16_t)code;
        patch->ids[i] = (uint64_t)slot << 32 | subcell;
        vasti_mark_run(patch, slot, subcell);
    }
    vasti_number_runs(patch);
    for (size_t i = 0; i < patch->plant_count; i++)
        patch->firsts[vasti_run_index(patch, (uint32_t)(patch->ids[i] >> 32), (uint32_t)patch->ids[i])]++;
    for (size_t run = 1; run <= patch->run_count; run++)
        patch->firsts[run] += patch->firsts[run - 1];
    // Each entry is now its run's end. Filling backwards brings it to the start, and keeps the given order.
    for (size_t i = patch->plant_count; i-- > 0;) {
        steps_of(b, &plants[i], steps);
        uint32_t at = --patch->firsts[vasti_run_index(patch, ranks_of(&b->species, plants[i].species),
                                                      ranks_of(&b->subcells, vasti_subcell_code(steps)))];
        patch->plants[at] = vasti_plant_pack(steps, &plants[i]);
        patch->ids[at] = plants[i].id;
        if (patch->shapes)
            patch->shapes[at] = b->desc.shapes[i];
    }
}

vasti_box vasti_plant_bounds(const vast_patch *patch, size_t index, const vasti_kind *kind) {
    vast_sphere sphere = vasti_plant_sphere(&patch->plants[index], patch->step_m, &kind->sphere);
    vasti_box box =
        vasti_box_around(vasti_widen(sphere.centre), (vast_dvec3){sphere.radius, sphere.radius, sphere.radius});
    const vast_shape *shape = vasti_plant_shape(patch, index, kind);
    if (!vasti_shape_solid(shape))
        return box;
    vasti_placing placing = vasti_plant_placing(patch, index);
    return vasti_box_union(box, vasti_shape_bounds(shape, &placing));
}

static vasti_box subcell_bounds(const vast_patch *patch, size_t subcell) {
    vasti_box box = VASTI_NO_BOX;
    for (size_t slot = 0; slot < patch->species_count; slot++) {
        vasti_run run = vasti_run_of(patch, slot, subcell);
        for (uint32_t i = run.first; i < run.end; i++)
            box = vasti_box_union(box, vasti_plant_bounds(patch, i, vasti_slot_kind(patch, slot)));
    }
    return box;
}

void vasti_patch_bound(vast_patch *patch) {
    for (size_t i = 0; i < patch->subcell_count; i++)
        patch->widest_subcell_m = vasti_maxf(
            patch->widest_subcell_m, (float)(2 * vasti_length(vasti_box_half(vasti_boxes_get(patch->boxes, i)))));
    vasti_box bounds = vasti_boxes_union(patch->boxes, patch->subcell_count);
    vast_dvec3 centre = vasti_box_centre(bounds), half = vasti_box_half(bounds);
    patch->centre = vasti_narrow(centre);
    patch->half = vasti_narrow(half);
    patch->size_m = vasti_box_size_m(centre, half);
}

vast_sphere vasti_plants_lean(const vast_plant *plants, size_t count, const vasti_kind *kind) {
    vast_dvec3 centre = vasti_widen(kind->sphere.centre);
    vasti_box box = VASTI_NO_BOX;
    for (size_t i = 0; i < count; i++) {
        vast_quat q = vasti_plant_rotation(&plants[i]);
        vast_dvec3 turned = vasti_rotate((vast_dquat){q.x, q.y, q.z, q.w}, centre);
        box = vasti_box_union(box, (vasti_box){turned, turned});
    }
    return (vast_sphere){vasti_narrow(vasti_box_centre(box)),
                         (float)(vasti_length(vasti_box_half(box)) + VASTI_SLACK * vasti_length(centre))};
}

// Takes room for an array from a block, and returns where it starts.
static size_t carve(size_t *bytes, size_t count, size_t item_size) {
    size_t start = *bytes;
    *bytes += (count * item_size + 15) / 16 * 16;
    return start;
}

// What a cull reads comes first, in as few cache lines as may be.
vast_result vasti_patch_allocate(vast_patch *patch, vast_error *error) {
    size_t plants = patch->plant_count, species = patch->species_count, subcells = patch->subcell_count;
    if (plants > VAST_MAX_PATCH_PLANTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a patch holds at most %d plants", VAST_MAX_PATCH_PLANTS);
    size_t most_runs = species * subcells < plants ? species * subcells : plants;
    size_t bytes = (subcells + 7) / 8 * sizeof *patch->boxes;
    size_t occupancy_at = carve(&bytes, (subcells + VASTI_BATCH - 1) / VASTI_BATCH * species, sizeof *patch->occupancy);
    size_t firsts_at = carve(&bytes, most_runs + 1, sizeof *patch->firsts);
    // A vector kernel reads whole vectors of plants, and so up to seven past the last.
    size_t plants_at = carve(&bytes, plants + 7, sizeof *patch->plants);
    size_t leans_at = carve(&bytes, species, sizeof *patch->leans);
    size_t ids_at = carve(&bytes, plants, sizeof *patch->ids);
    size_t codes_at = carve(&bytes, subcells, sizeof *patch->codes);
    size_t shapes_at = carve(&bytes, patch->has_shapes ? plants : 0, sizeof *patch->shapes);
    patch->block_bytes = bytes + CACHE_LINE;
    patch->block = vasti_allocate(&patch->foliage->host, patch->block_bytes, 1, error);
    if (!patch->block)
        return VAST_ERR_MEMORY;
    // So that no load of a vector of boxes straddles two lines.
    char *block = (char *)patch->block + (0 - (uintptr_t)patch->block) % CACHE_LINE;
    patch->boxes = (void *)block;
    patch->occupancy = (void *)(block + occupancy_at);
    patch->firsts = (void *)(block + firsts_at);
    patch->plants = (void *)(block + plants_at);
    patch->leans = (void *)(block + leans_at);
    patch->ids = (void *)(block + ids_at);
    patch->codes = (void *)(block + codes_at);
    patch->shapes = patch->has_shapes ? (void *)(block + shapes_at) : NULL;
    return VAST_OK;
}

vast_result vasti_patch_place_corner(vast_patch *patch, vast_error *error) {
    const double *steps = patch->corner_steps;
    vast_dvec3 offset =
        vasti_rotate(patch->rotation, vasti_scale((vast_dvec3){steps[0], steps[1], steps[2]}, patch->step_m));
    if (vast_pos_add(&patch->pos, &offset, &patch->corner) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the patch is " VASTI_RANGE_TEXT);
    return VAST_OK;
}

static vast_result build(builder *b, vast_patch *patch, vast_error *error) {
    VASTI_TRY(find_corner(b, error));
    memcpy(patch->corner_steps, b->corner_steps, sizeof b->corner_steps);
    VASTI_TRY(vasti_patch_place_corner(patch, error));
    for (size_t i = 0; i < b->desc.plant_count; i++) {
        uint32_t steps[3];
        steps_of(b, &b->desc.plants[i], steps);
        ranks_mark(&b->subcells, vasti_subcell_code(steps));
        ranks_mark(&b->species, b->desc.plants[i].species);
    }
    patch->subcell_count = ranks_close(&b->subcells);
    patch->species_count = ranks_close(&b->species);
    VASTI_TRY(vasti_patch_allocate(patch, error));
    sort_plants(b, patch);
    for (size_t i = 0; i < patch->subcell_count; i++)
        vasti_boxes_set(patch->boxes, i, subcell_bounds(patch, i));
    for (size_t slot = 0; slot < patch->species_count; slot++) {
        uint32_t first = vasti_slot_start(patch, slot);
        patch->leans[slot] = vasti_plants_lean(patch->plants + first, vasti_slot_start(patch, slot + 1) - first,
                                               vasti_slot_kind(patch, slot));
    }
    vasti_patch_bound(patch);
    return vasti_solid_index_build(patch, error);
}

vast_result vast_patch_create(const vast_foliage *foliage, const vast_patch_desc *desc, vast_patch **out,
                              vast_error *error) {
    vast_patch_desc own;
    VASTI_READ(vast_patch_desc, &own, desc, error);
    double subcell_m = vasti_or(own.subcell_m, 32);
    if (!(subcell_m >= 1e-6 && subcell_m <= 1e9) || !vasti_quat_finite(own.rotation))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a patch needs a finite rotation, and subcell_m from 1e-6 to 1e9");
    if (own.plant_count > VAST_MAX_PATCH_PLANTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "the patch has %zu plants; the limit is %d", own.plant_count,
                          VAST_MAX_PATCH_PLANTS);
    vast_patch *patch = vasti_allocate(&foliage->host, 1, sizeof *patch, error);
    if (!patch)
        return VAST_ERR_MEMORY;
    *patch = (vast_patch){.plant_count = (uint32_t)own.plant_count,
                          .turned = !vasti_quat_is_identity(own.rotation),
                          .has_shapes = own.shapes != NULL,
                          .step_m = (float)(subcell_m / VASTI_SUBCELL_STEPS),
                          .rotation = vasti_quat_unit(own.rotation),
                          .pos = own.pos,
                          .foliage = foliage};
    // Too large for the stack of a job system's fibre.
    builder *b = vasti_allocate(&foliage->host, 1, sizeof *b, error);
    vast_result result = VAST_ERR_MEMORY;
    if (b) {
        b->foliage = foliage;
        b->desc = own;
        b->step_m = patch->step_m;
        result = build(b, patch, error);
        vasti_release(&foliage->host, b, 1, sizeof *b);
    }
    if (result == VAST_OK)
        *out = patch;
    else
        vasti_patch_release(patch);
    return result;
}
