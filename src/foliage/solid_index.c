// A loose grid of several sizes, as sorted keys. From its top bits down, a key is a size class, a strip of z, the x of
// the plant's root, and its index. A query is a binary search in each strip that it meets.
#include "foliage/solid_index.h"
#include "base/sort.h"
#include "foliage/patch.h"

enum {
    CROWDED_PLANTS = 64,  // Solid ones, in one subcell.
    CROWDED_SPECIES = 16, // A search of a subcell looks at each.
    INDEX_BITS = 24,
    STEP_BITS = 21, // Of a root's x or z.
    STRIP_BITS = 12,
    LAST_CLASS = 6
};
_Static_assert(VAST_MAX_PATCH_PLANTS <= 1 << INDEX_BITS, "a key has room for any index");

// The shapes of a class reach at most 2^this steps from their roots. Those of the last may reach any distance.
static unsigned reach_bits(unsigned size_class) {
    return 10 + 2 * size_class;
}

static uint32_t strip_of(unsigned size_class, uint32_t z) {
    return z >> (reach_bits(size_class) + 2);
}

static uint64_t first_key(unsigned size_class, uint32_t strip, uint32_t x) {
    return ((((uint64_t)size_class << STRIP_BITS | strip) << STEP_BITS) + x) << INDEX_BITS;
}

static uint32_t index_of(uint64_t key) {
    return (uint32_t)key & ((1u << INDEX_BITS) - 1);
}

// Appends a key, if the plant is solid.
static void add_plant(vast_patch *patch, uint32_t index, const vasti_kind *kind) {
    const vast_shape *shape = vasti_plant_shape(patch, index, kind);
    if (!vasti_shape_solid(shape))
        return;
    vasti_placing placing = vasti_plant_placing(patch, index);
    placing.pos = (vast_dvec3){0};
    vasti_box box = vasti_shape_bounds(shape, &placing);
    double reach = vasti_max(vasti_max(-box.low.x, box.high.x), vasti_max(-box.low.z, box.high.z)) / patch->step_m;
    unsigned size_class = 0;
    while (size_class < LAST_CLASS && reach > 1u << reach_bits(size_class))
        size_class++;
    uint32_t steps[3];
    vasti_plant_steps(&patch->plants[index], steps);
    vasti_solid_index *solids = &patch->solids;
    solids->keys[solids->count++] = first_key(size_class, strip_of(size_class, steps[2]), steps[0]) | index;
    solids->classes |= 1u << size_class;
}

static bool is_crowded(const vast_patch *patch) {
    for (size_t subcell = 0; subcell < patch->subcell_count; subcell++) {
        uint32_t count = 0;
        for (size_t slot = 0; slot < patch->species_count; slot++) {
            vasti_run run = vasti_run_of(patch, slot, subcell);
            count += vasti_slot_may_be_solid(patch, slot) ? run.end - run.first : 0;
        }
        if (count > (patch->species_count > CROWDED_SPECIES ? 0 : CROWDED_PLANTS))
            return true;
    }
    return false;
}

static vast_result make_room(vast_patch *patch, uint32_t capacity, vast_error *error) {
    uint64_t *keys = vasti_allocate(&patch->foliage->host, capacity, sizeof *keys, error);
    patch->solids = (vasti_solid_index){.keys = keys, .capacity = keys ? capacity : 0};
    return keys ? VAST_OK : VAST_ERR_MEMORY;
}

static bool is_before(const uint64_t *a, const uint64_t *b) {
    return *a < *b;
}
VASTI_DEFINE_SORT(sort_keys, uint64_t, is_before)

vast_result vasti_solid_index_build(vast_patch *patch, vast_error *error) {
    patch->solids = (vasti_solid_index){0};
    if (!is_crowded(patch))
        return VAST_OK;
    uint32_t most = 0;
    for (size_t slot = 0; slot < patch->species_count; slot++)
        if (vasti_slot_may_be_solid(patch, slot))
            most += vasti_slot_start(patch, slot + 1) - vasti_slot_start(patch, slot);
    VASTI_TRY(make_room(patch, most, error));
    for (size_t slot = 0; slot < patch->species_count; slot++)
        for (uint32_t i = vasti_slot_start(patch, slot); i < vasti_slot_start(patch, slot + 1); i++)
            add_plant(patch, i, vasti_slot_kind(patch, slot));
    sort_keys(patch->solids.keys, patch->solids.count);
    return VAST_OK;
}

vast_result vasti_solid_index_insert(vast_patch *grown, const vast_patch *patch, uint32_t index, vast_error *error) {
    const vasti_solid_index *old = &patch->solids;
    if (!old->keys || grown->corner_steps[0] != patch->corner_steps[0] ||
        grown->corner_steps[2] != patch->corner_steps[2])
        return vasti_solid_index_build(grown, error);
    VASTI_TRY(make_room(grown, old->count + 1, error));
    uint64_t *keys = grown->solids.keys;
    for (uint32_t i = 0; i < old->count; i++)
        keys[i] = old->keys[i] + (index_of(old->keys[i]) >= index);
    grown->solids.count = old->count;
    grown->solids.classes = old->classes;
    add_plant(grown, index, vasti_slot_kind(grown, vasti_slot_of(grown, index)));
    if (grown->solids.count == old->count)
        return VAST_OK;
    uint32_t at = old->count;
    uint64_t added = keys[at];
    for (; at > 0 && keys[at - 1] > added; at--)
        keys[at] = keys[at - 1];
    keys[at] = added;
    return VAST_OK;
}

void vasti_solid_index_remove(vasti_solid_index *solids, uint32_t index) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < solids->count; i++) {
        uint64_t key = solids->keys[i];
        solids->keys[kept] = key - (index_of(key) > index);
        kept += index_of(key) != index;
    }
    solids->count = kept;
}

void vasti_solid_index_release(const vast_patch *patch) {
    vasti_release(&patch->foliage->host, patch->solids.keys, patch->solids.capacity, sizeof *patch->solids.keys);
}

// The place of the first key that is not before `key`.
static uint32_t lower_bound(const vasti_solid_index *solids, uint64_t key) {
    uint32_t low = 0, high = solids->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (solids->keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t nearest_step(double steps) {
    return (uint32_t)vasti_clamp(steps, 0, (1 << STEP_BITS) - 1);
}

vast_result vasti_solid_index_visit(const vast_patch *patch, vasti_box box, vasti_solid_visitor *visit, void *user) {
    const vasti_solid_index *solids = &patch->solids;
    vast_dvec3 low = vasti_scale(box.low, 1.0 / patch->step_m), high = vasti_scale(box.high, 1.0 / patch->step_m);
    for (unsigned size_class = 0; size_class <= LAST_CLASS; size_class++) {
        if (!(solids->classes >> size_class & 1))
            continue;
        // A root's place is rounded to a float, by less than a step.
        double reach = size_class < LAST_CLASS ? (1u << reach_bits(size_class)) + 2 : HUGE_VAL;
        uint32_t from_x = nearest_step(low.x - reach), to_x = nearest_step(high.x + reach),
                 last_strip = strip_of(size_class, nearest_step(high.z + reach));
        for (uint32_t strip = strip_of(size_class, nearest_step(low.z - reach)); strip <= last_strip; strip++) {
            uint64_t end = first_key(size_class, strip, to_x + 1);
            for (uint32_t i = lower_bound(solids, first_key(size_class, strip, from_x));
                 i < solids->count && solids->keys[i] < end; i++)
                VASTI_TRY(visit(user, patch, index_of(solids->keys[i])));
        }
    }
    return VAST_OK;
}
