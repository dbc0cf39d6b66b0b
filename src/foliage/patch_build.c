// From a plain array to a patch: check, pack, sort by counting, and bound.
#include "base/desc.h"
#include "foliage/foliage.h"
#include "foliage/plant.h"
#include "space/camera.h"
#include "space/fixed.h"

// Subcells that a patch may span on each axis: what the 16 bits of a subcell code hold.
static const uint32_t SPAN[3] = {32, 64, 32};
enum { CODES = 1 << 16, LARGEST_TABLE = 1 << 24 };

// The ranks of a few numbers out of many: a bit for each, and the count before each word.
typedef struct ranks {
    uint32_t bits[CODES / 32], before[CODES / 32];
} ranks;

typedef struct builder {
    const vast_foliage *foliage;
    vast_patch_desc desc;
    double step_m, corner[3];
    ranks subcells, species;
} builder;

static uint32_t count_bits(uint32_t x) {
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

static void ranks_mark(ranks *set, uint32_t number) {
    set->bits[number / 32] |= 1u << number % 32;
}

static uint32_t ranks_close(ranks *set) {
    uint32_t total = 0;
    for (int i = 0; i < CODES / 32; i++) {
        set->before[i] = total;
        total += count_bits(set->bits[i]);
    }
    return total;
}

static uint32_t ranks_of(const ranks *set, uint32_t number) {
    return set->before[number / 32] + count_bits(set->bits[number / 32] & ((1u << number % 32) - 1));
}

static vast_result check_plant(const builder *b, size_t index, vast_error *error) {
    const vast_placement *plant = &b->desc.plants[index];
    vast_quat q = plant->rotation;
    if (!vasti_finite(vasti_widen(plant->pos)) || !vasti_quat_finite((vast_dquat){q.x, q.y, q.z, q.w}))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the position or rotation of plant %zu is NaN or infinite", index);
    if (plant->scale != 0 && !(plant->scale >= VASTI_MIN_SCALE && plant->scale <= VASTI_MAX_SCALE))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "plant %zu has scale %g, outside 1/256 to 255", index,
                          plant->scale);
    if (plant->species >= b->foliage->kind_count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "plant %zu has species %u, but there are %zu", index,
                          plant->species, b->foliage->kind_count);
    if (plant->user > 0xffff)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "plant %zu has more than 16 user bits", index);
    return VAST_OK;
}

static vast_result find_corner(builder *b, vast_error *error) {
    double low[3] = {0}, high[3] = {0};
    for (size_t i = 0; i < b->desc.plant_count; i++) {
        VASTI_TRY(check_plant(b, i, error));
        const double pos[3] = {b->desc.plants[i].pos.x, b->desc.plants[i].pos.y, b->desc.plants[i].pos.z};
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = i ? vasti_min(low[axis], pos[axis]) : pos[axis];
            high[axis] = i ? vasti_max(high[axis], pos[axis]) : pos[axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        // A whole number of steps, so that positions which were on that lattice stay on it.
        b->corner[axis] = floor(low[axis] / b->step_m) * b->step_m;
        if (!((high[axis] - b->corner[axis]) / b->step_m + 0.5 < SPAN[axis] * 65536.0))
            return vasti_fail(
                error, VAST_ERR_LIMIT,
                "the plants span %g m in %c, past %u subcells of %g m: split the patch or raise subcell_m",
                high[axis] - low[axis], "xyz"[axis], SPAN[axis], b -> step_m * 65536);
    }
    return VAST_OK;
}

static void steps_of(const builder *b, const vast_placement *plant, uint32_t steps[3]) {
    const double pos[3] = {plant->pos.x, plant->pos.y, plant->pos.z};
    for (int axis = 0; axis < 3; axis++)
        steps[axis] = (uint32_t)((pos[axis] - b->corner[axis]) / b->step_m + 0.5);
}

static size_t run_of(const builder *b, const vast_patch *patch, uint32_t species, const uint32_t steps[3]) {
    return (size_t)ranks_of(&b->species, species) * patch->subcell_count +
           ranks_of(&b->subcells, vasti_subcell_code(steps));
}

static void sort_plants(const builder *b, vast_patch *patch) {
    const vast_placement *plants = b->desc.plants;
    size_t runs = (size_t)patch->species_count * patch->subcell_count;
    uint32_t steps[3];
    for (size_t i = 0; i < patch->plant_count; i++) {
        steps_of(b, &plants[i], steps);
        patch->firsts[run_of(b, patch, plants[i].species, steps)]++;
        patch->species[ranks_of(&b->species, plants[i].species)] = plants[i].species;
    }
    for (size_t run = 1; run <= runs; run++)
        patch->firsts[run] += patch->firsts[run - 1];
    // Each entry is now its run's end. Filling backwards brings it to the start, and keeps the given order.
    for (size_t i = patch->plant_count; i-- > 0;) {
        steps_of(b, &plants[i], steps);
        uint32_t at = --patch->firsts[run_of(b, patch, plants[i].species, steps)];
        patch->plants[at] =
            vasti_plant_pack(steps, plants[i].rotation, plants[i].scale == 0 ? 1 : plants[i].scale, plants[i].user);
        patch->ids[at] = plants[i].id;
    }
}

static void bound_subcell(vast_patch *patch, size_t subcell) {
    vast_dvec3 low = {HUGE_VAL, HUGE_VAL, HUGE_VAL}, high = vasti_scale(low, -1);
    for (size_t s = 0; s < patch->species_count; s++) {
        const uint32_t *first = &patch->firsts[s * patch->subcell_count + subcell];
        for (uint32_t i = first[0]; i < first[1]; i++) {
            vast_sphere sphere =
                vasti_plant_sphere(&patch->plants[i], patch->step_m, &patch->foliage->kinds[patch->species[s]].sphere);
            vast_dvec3 c = vasti_widen(sphere.centre);
            double r = sphere.radius;
            low = (vast_dvec3){vasti_min(low.x, c.x - r), vasti_min(low.y, c.y - r), vasti_min(low.z, c.z - r)};
            high = (vast_dvec3){vasti_max(high.x, c.x + r), vasti_max(high.y, c.y + r), vasti_max(high.z, c.z + r)};
        }
    }
    vast_dvec3 size = vasti_sub(high, low);
    vasti_boxes_set(patch->boxes, subcell, (vasti_box){vasti_scale(vasti_add(low, high), 0.5), vasti_scale(size, 0.5)});
    patch->widest_subcell_m = vasti_maxf(patch->widest_subcell_m, (float)vasti_length(size));
}

static vast_sphere find_lean(const vast_patch *patch, size_t slot) {
    const vast_sphere *model = &patch->foliage->kinds[patch->species[slot]].sphere;
    vast_dvec3 low = {HUGE_VAL, HUGE_VAL, HUGE_VAL}, high = vasti_scale(low, -1);
    for (uint32_t i = patch->firsts[slot * patch->subcell_count]; i < patch->firsts[(slot + 1) * patch->subcell_count];
         i++) {
        vast_quat q = vasti_plant_rotation(&patch->plants[i]);
        vast_dvec3 c = vasti_rotate((vast_dquat){q.x, q.y, q.z, q.w}, vasti_widen(model->centre));
        low = (vast_dvec3){vasti_min(low.x, c.x), vasti_min(low.y, c.y), vasti_min(low.z, c.z)};
        high = (vast_dvec3){vasti_max(high.x, c.x), vasti_max(high.y, c.y), vasti_max(high.z, c.z)};
    }
    double rounding = VASTI_SLACK * vasti_length(vasti_widen(model->centre));
    return (vast_sphere){vasti_narrow(vasti_scale(vasti_add(low, high), 0.5)),
                         (float)(vasti_length(vasti_sub(high, low)) / 2 + rounding)};
}

// What a cull reads comes first, in as few cache lines as may be.
static vast_patch *allocate_patch(const vast_patch *shape, vast_error *error) {
    size_t species_at = sizeof *shape + (shape->subcell_count + 7) / 8 * sizeof(vasti_boxes);
    size_t firsts_at = species_at + shape->species_count * sizeof(uint32_t);
    size_t plants_at =
        (firsts_at + ((size_t)shape->species_count * shape->subcell_count + 1) * sizeof(uint32_t) + 15) / 16 * 16;
    size_t leans_at = plants_at + shape->plant_count * sizeof(vast_plant);
    size_t ids_at = leans_at + shape->species_count * sizeof(vast_sphere);
    // The wide kernel reads whole eights of plants, and so up to seven past the last.
    size_t bytes = ids_at + shape->plant_count * sizeof(uint64_t) + 7 * sizeof(vast_plant);
    char *block = vasti_allocate(&shape->foliage->host, bytes, 1, error);
    if (!block)
        return NULL;
    vast_patch *patch = (void *)block;
    *patch = *shape;
    patch->boxes = (void *)(patch + 1);
    patch->species = (void *)(block + species_at);
    patch->firsts = (void *)(block + firsts_at);
    patch->plants = (void *)(block + plants_at);
    patch->leans = (void *)(block + leans_at);
    patch->ids = (void *)(block + ids_at);
    patch->bytes = bytes;
    return patch;
}

static vast_result build(builder *b, vast_patch **out, vast_error *error) {
    vast_patch shape = {.foliage = b->foliage,
                        .rotation = vasti_quat_unit(b->desc.rotation),
                        .step_m = (float)b->step_m,
                        .plant_count = (uint32_t)b->desc.plant_count};
    VASTI_TRY(find_corner(b, error));
    vast_dvec3 to_corner = vasti_rotate(shape.rotation, (vast_dvec3){b->corner[0], b->corner[1], b->corner[2]});
    if (vast_pos_add(&b->desc.pos, &to_corner, &shape.corner) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the patch is " VASTI_RANGE_TEXT);
    for (size_t i = 0; i < b->desc.plant_count; i++) {
        uint32_t steps[3];
        steps_of(b, &b->desc.plants[i], steps);
        ranks_mark(&b->subcells, vasti_subcell_code(steps));
        ranks_mark(&b->species, b->desc.plants[i].species);
    }
    shape.subcell_count = ranks_close(&b->subcells);
    shape.species_count = ranks_close(&b->species);
    if (shape.subcell_count * shape.species_count > LARGEST_TABLE)
        return vasti_fail(error, VAST_ERR_LIMIT, "the patch has %u species in %u subcells; their product may be %d",
                          shape.species_count, shape.subcell_count, LARGEST_TABLE);
    vast_patch *patch = allocate_patch(&shape, error);
    if (!patch)
        return VAST_ERR_MEMORY;
    sort_plants(b, patch);
    for (size_t i = 0; i < patch->subcell_count; i++)
        bound_subcell(patch, i);
    for (size_t i = 0; i < patch->species_count; i++)
        patch->leans[i] = find_lean(patch, i);
    patch->bounds = vasti_boxes_union(patch->boxes, patch->subcell_count);
    *out = patch;
    return VAST_OK;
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
    // Too large for the stack of a job system's fibre.
    builder *b = vasti_allocate(&foliage->host, 1, sizeof *b, error);
    if (!b)
        return VAST_ERR_MEMORY;
    b->foliage = foliage;
    b->desc = own;
    b->step_m = (float)(subcell_m / 65536);
    vast_result result = build(b, out, error);
    vasti_release(&foliage->host, b, 1, sizeof *b);
    return result;
}
