// Putting one plant into a patch, and taking one out.
//
// Bounds grow and never shrink, so felling a tree changes no LOD round it.
#include "foliage/patch.h"
#include "foliage/solid_index.h"

#include <string.h>

// Where a new plant goes.
typedef struct opening {
    uint32_t steps[3], shift[3]; // The second is how far the corner moves down: whole subcells, in steps.
    uint32_t slot, subcell, index;
    bool new_slot, new_subcell;
} opening;

vast_result vast_patch_find(const vast_patch *patch, uint64_t id, size_t *index) {
    for (size_t i = 0; i < patch->plant_count; i++)
        if (patch->ids[i] == id) {
            *index = i;
            return VAST_OK;
        }
    return VAST_ERR_NOT_FOUND;
}

static void close_gap(void *items, size_t index, size_t count, size_t size) {
    char *at = (char *)items + index * size;
    memmove(at, at + size, (count - index - 1) * size);
}

// A run that loses its last plant goes with it.
static void shorten_run(vast_patch *patch, size_t index) {
    size_t run = patch->run_count;
    for (; patch->firsts[run] > index; run--)
        patch->firsts[run]--;
    if (patch->firsts[run] != patch->firsts[run + 1])
        return;
    close_gap(patch->firsts, run, patch->run_count + 1, sizeof *patch->firsts);
    vasti_occupancy *o = patch->occupancy;
    while (run < o->first_run || run >= o->first_run + vasti_count_bits(o->subcells))
        o++;
    uint64_t from_it = o->subcells;
    for (size_t before = o->first_run; before < run; before++)
        from_it &= from_it - 1;
    o->subcells ^= UINT64_C(1) << vasti_lowest_bit(from_it);
    vasti_number_runs(patch);
}

vast_result vast_patch_remove(vast_patch *patch, uint64_t id, vast_patch_change *change, vast_error *error) {
    size_t index;
    if (vast_patch_find(patch, id, &index) != VAST_OK)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the patch has no plant with id %016llx", (unsigned long long)id);
    if (patch->foliage->has_props && vasti_slot_kind(patch, vasti_slot_of(patch, index))->prop)
        vasti_foliage_note_prop(patch);
    close_gap(patch->plants, index, patch->plant_count, sizeof *patch->plants);
    close_gap(patch->ids, index, patch->plant_count, sizeof *patch->ids);
    if (patch->shapes)
        close_gap(patch->shapes, index, patch->plant_count, sizeof *patch->shapes);
    shorten_run(patch, index);
    patch->plant_count--;
    vasti_solid_index_remove(&patch->solids, (uint32_t)index);
    vasti_foliage_refresh(patch);
    if (change)
        *change = (vast_patch_change){(uint32_t)index, (uint32_t)index, patch->plant_count - (uint32_t)index,
                                      patch->plant_count, .moved = 0};
    return VAST_OK;
}

// Moves the corner down by whole subcells if it must, which keeps the plants' order and their places in their subcells.
static vast_result find_steps(vast_patch *patch, vast_vec3 place, opening *o, vast_error *error) {
    const double pos[3] = {place.x, place.y, place.z};
    uint32_t highest[3] = {0};
    for (size_t i = 0; i < patch->subcell_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            uint32_t along = vasti_subcell_along(patch->codes[i], axis);
            highest[axis] = along > highest[axis] ? along : highest[axis];
        }
    for (int axis = 0; axis < 3; axis++) {
        double steps = floor(pos[axis] / patch->step_m + 0.5) - patch->corner_steps[axis],
               subcell = floor(steps / VASTI_SUBCELL_STEPS),
               down = patch->subcell_count ? vasti_max(-subcell, 0) : -subcell;
        if (patch->subcell_count && vasti_max(subcell, highest[axis]) + down >= vasti_span(axis))
            return vasti_fail(error, VAST_ERR_LIMIT, "the plant would stretch the patch past %u subcells in %c",
                              vasti_span(axis), "xyz"[axis]);
        patch->corner_steps[axis] -= down * VASTI_SUBCELL_STEPS;
        o->steps[axis] = (uint32_t)(steps + down * VASTI_SUBCELL_STEPS);
        o->shift[axis] = patch->subcell_count ? (uint32_t)down * VASTI_SUBCELL_STEPS : 0;
    }
    return vasti_patch_place_corner(patch, error);
}

static void find_slot_and_subcell(const vast_patch *patch, uint32_t species, opening *o) {
    uint32_t code = vasti_subcell_code(o->steps), shift = vasti_subcell_code(o->shift);
    while (o->slot < patch->species_count && vasti_slot_species(patch, o->slot) < species)
        o->slot++;
    while (o->subcell < patch->subcell_count && patch->codes[o->subcell] + shift < code)
        o->subcell++;
    o->new_slot = o->slot == patch->species_count || vasti_slot_species(patch, o->slot) != species;
    o->new_subcell = o->subcell == patch->subcell_count || patch->codes[o->subcell] + shift != code;
}

// Copies `count` items, and leaves room for one at `index` if it is `open`.
static void copy_around(void *to, const void *from, size_t index, bool open, size_t count, size_t size) {
    memcpy(to, from, index * size);
    memcpy((char *)to + (index + open) * size, (const char *)from + index * size, (count - index) * size);
}

static void copy_plants(vast_patch *to, const vast_patch *from, const opening *o) {
    copy_around(to->plants, from->plants, o->index, true, from->plant_count, sizeof *to->plants);
    copy_around(to->ids, from->ids, o->index, true, from->plant_count, sizeof *to->ids);
    if (from->shapes)
        copy_around(to->shapes, from->shapes, o->index, true, from->plant_count, sizeof *to->shapes);
    uint32_t shift = vasti_subcell_code(o->shift);
    for (size_t i = 0; shift && i < to->plant_count; i++)
        to->plants[i].words[1] += shift << 16;
}

static void copy_tables(vast_patch *to, const vast_patch *from, const opening *o) {
    copy_around(to->leans, from->leans, o->slot, o->new_slot, from->species_count, sizeof *to->leans);
    vast_dvec3 shift_m = vasti_scale((vast_dvec3){o->shift[0], o->shift[1], o->shift[2]}, from->step_m);
    for (size_t i = 0; i < from->subcell_count; i++) {
        size_t at = i + (o->new_subcell && i >= o->subcell);
        vasti_box box = vasti_boxes_get(from->boxes, i);
        vasti_boxes_set(to->boxes, at, (vasti_box){vasti_add(box.low, shift_m), vasti_add(box.high, shift_m)});
        to->codes[at] = (uint16_t)(from->codes[i] + vasti_subcell_code(o->shift));
    }
}

// Sets the opening's index.
static void copy_runs(vast_patch *to, const vast_patch *from, uint32_t species, opening *o) {
    for (size_t slot = 0; slot < from->species_count; slot++) {
        size_t new_slot = slot + (o->new_slot && slot >= o->slot);
        to->occupancy[new_slot].species = vasti_slot_species(from, slot);
        for (size_t start = 0; start < from->subcell_count; start += VASTI_BATCH)
            for (uint64_t left = vasti_occupancy_of(from, slot, start)->subcells; left; left &= left - 1) {
                size_t subcell = start + vasti_lowest_bit(left);
                vasti_mark_run(to, new_slot, subcell + (o->new_subcell && subcell >= o->subcell));
            }
    }
    to->occupancy[o->slot].species = species;
    vasti_mark_run(to, o->slot, o->subcell);
    vasti_number_runs(to);
    size_t run = vasti_run_index(to, o->slot, o->subcell), added = to->run_count - from->run_count;
    memcpy(to->firsts, from->firsts, (run + 1) * sizeof *to->firsts);
    for (size_t later = run + 1; later <= to->run_count; later++)
        to->firsts[later] = from->firsts[later - added] + 1;
    o->index = to->firsts[run + 1] - 1;
}

static void take_in(vast_patch *patch, const opening *o) {
    const vasti_kind *kind = vasti_slot_kind(patch, o->slot);
    vasti_box box = vasti_plant_bounds(patch, o->index, kind);
    vasti_boxes_set(patch->boxes, o->subcell,
                    o->new_subcell ? box : vasti_box_union(box, vasti_boxes_get(patch->boxes, o->subcell)));
    vasti_patch_bound(patch);
    vast_sphere own = vasti_plants_lean(&patch->plants[o->index], 1, kind), *lean = &patch->leans[o->slot];
    if (o->new_slot)
        *lean = own;
    double apart = vasti_length(vasti_sub(vasti_widen(own.centre), vasti_widen(lean->centre)));
    lean->radius = vasti_maxf(lean->radius, (float)apart + own.radius);
}

vast_result vast_patch_insert(vast_patch *patch, const vast_placement *plant, const vast_shape *shape,
                              vast_patch_change *change, vast_error *error) {
    size_t twin;
    VASTI_TRY(vasti_placement_check(patch->foliage, plant, shape, 0, error));
    if (vast_patch_find(patch, plant->id, &twin) == VAST_OK)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the patch has a plant with id %016llx already",
                          (unsigned long long)plant->id);
    vast_patch grown = *patch;
    opening o = {0};
    VASTI_TRY(find_steps(&grown, plant->pos, &o, error));
    find_slot_and_subcell(patch, plant->species, &o);
    grown.plant_count++;
    grown.species_count += o.new_slot;
    grown.subcell_count += o.new_subcell;
    grown.has_shapes |= shape && shape->kind != VAST_SHAPE_DEFAULT;
    VASTI_TRY(vasti_patch_allocate(&grown, error));
    copy_runs(&grown, patch, plant->species, &o);
    copy_plants(&grown, patch, &o);
    copy_tables(&grown, patch, &o);
    grown.plants[o.index] = vasti_plant_pack(o.steps, plant);
    grown.ids[o.index] = plant->id;
    grown.codes[o.subcell] = (uint16_t)vasti_subcell_code(o.steps);
    if (shape && grown.shapes)
        grown.shapes[o.index] = *shape;
    take_in(&grown, &o);
    if (vasti_solid_index_insert(&grown, patch, o.index, error) != VAST_OK) {
        vasti_release(&patch->foliage->host, grown.block, grown.block_bytes, 1);
        return VAST_ERR_MEMORY;
    }

    bool moved = memcmp(&grown.corner, &patch->corner, sizeof grown.corner) != 0;
    uint32_t first = moved ? 0 : o.index;
    vasti_solid_index_release(patch);
    vasti_release(&patch->foliage->host, patch->block, patch->block_bytes, 1);
    *patch = grown;
    vasti_foliage_refresh(patch);
    if (patch->foliage->kinds[plant->species].prop)
        vasti_foliage_note_prop(patch);
    if (change)
        *change = (vast_patch_change){o.index, first, patch->plant_count - first, patch->plant_count, .moved = moved};
    return VAST_OK;
}
