// The last stage of the traversal: from subcells to ranges of each species and LOD, and on to single plants if asked.
#include "foliage/runs.h"
#include "foliage/traverse_select.h"

typedef struct listing {
    const vasti_kind *kinds;
    vasti_lane *lane;
    float detail;
    // What is in hand.
    const vast_patch *patch;
    batch batch;
    const outlet *outlets, *outlets_end;
    const vast_patch *placed; // The patch whose matrix `plants` has.
    vasti_plant_test *plants;
} listing;

// One species in the batch in hand. See runs.h.
typedef struct species_runs {
    uint64_t occupied;
    const uint32_t *firsts;
    bool dense; // Every subcell is known to be occupied, so none need be counted.
} species_runs;

// Some of its subcells, as stretches of plants: a bit for the subcell that starts each, and for the first occupied one
// after it. The last may have none after it.
typedef struct stretches {
    uint64_t starts, ends;
} stretches;

enum { FADE_STEPS = 1024 };

// `subcells` must be occupied. A stretch goes on across those that are not, as a carry does across ones.
TRAVERSE stretches stretches_of(species_runs runs, uint64_t subcells) {
    uint64_t following = (2 * subcells + ~runs.occupied) & runs.occupied;
    return (stretches){subcells & ~following, following & ~subcells};
}

// The first plant of the lowest of these subcells; with none, the end of the batch's plants.
TRAVERSE uint32_t first_plant(species_runs runs, uint64_t subcells) {
    if (runs.dense)
        return runs.firsts[trailing_zeros(subcells)];
    return runs.firsts[count_subcells(runs.occupied & ~subcells & (subcells - 1))];
}

TRAVERSE vasti_run take_stretch(species_runs runs, stretches *left) {
    vasti_run plants = {first_plant(runs, left->starts), first_plant(runs, left->ends)};
    left->starts &= left->starts - 1;
    left->ends &= left->ends - 1;
    return plants;
}

// A range's species, LOD and fade as one word, which takes one register and one store.
TRAVERSE uint64_t label_of(vast_range range) {
    _Static_assert(offsetof(vast_range, fade) == offsetof(vast_range, species) + 4, "the three lie together");
    uint32_t fade;
    memcpy(&fade, &range.fade, sizeof fade);
    const uint64_t one = 1;
    bool is_little_endian = *(const unsigned char *)&one;
    return is_little_endian ? range.species | (uint64_t)range.lod << 16 | (uint64_t)fade << 32
                            : (uint64_t)range.species << 48 | (uint64_t)range.lod << 32 | fade;
}

TRAVERSE void write_ranges(vasti_list *list, vast_range range, species_runs runs, uint64_t subcells) {
    vast_range *out = list->ranges.items + list->ranges.count;
    stretches left = stretches_of(runs, subcells);
    list->ranges.count += count_subcells(left.starts);
    uint32_t plant_count = 0;
    const uint64_t label = label_of(range);
    do {
        vasti_run plants = take_stretch(runs, &left);
        out->patch = range.patch;
        out->user = range.user;
        out->first = plants.first;
        plant_count += out->count = plants.end - plants.first;
        memcpy((char *)out++ + offsetof(vast_range, species), &label, sizeof label);
    } while (left.starts);
    list->plant_count += plant_count;
}

// Each case has a loop of its own.
TRAVERSE void list_ranges(vasti_list *list, vast_range range, species_runs runs, uint64_t subcells) {
    if (runs.dense)
        write_ranges(list, range, (species_runs){UINT64_MAX, runs.firsts, true}, subcells);
    else
        write_ranges(list, range, (species_runs){runs.occupied, runs.firsts, false}, subcells);
}

TRAVERSE uint32_t *list_tested(listing *l, const outlet *o, species_runs runs, uint64_t subcells, uint32_t *at) {
    const vast_eye *eye = l->batch.eye;
    if (l->placed != l->patch) {
        vast_patch_matrix(l->placed = l->patch, &eye->passes[0].origin, l->plants->matrix);
        l->plants->plants = l->patch->plants;
        l->plants->step_m = l->patch->step_m;
        l->plants->eye = eye_in_patch(&l->batch);
        l->plants->slack = l->batch.near->slack;
    }
    turned_cut room;
    const vasti_cut *cut = cut_in_patch(o->cut, l->patch, &room);
    l->plants->pass = &eye->passes[o->list == VASTI_OCCLUDED ? 0 : o->list];
    for (stretches left = stretches_of(runs, subcells); left.starts;) {
        vasti_run plants = take_stretch(runs, &left);
        at = list_seen(l->plants, cut, plants.first, plants.end, at);
    }
    return at;
}

// Only the subcells that are not `whole` have their plants tested.
TRAVERSE void list_plants(listing *l, const outlet *o, vast_range range, species_runs runs, uint64_t subcells,
                          uint64_t whole) {
    vasti_list *list = &l->lane->lists[o->list];
    runs.dense = false; // Not worth a branch here.
    uint32_t *start = list->indices.items + list->plant_count, *at = start;
    for (stretches left = stretches_of(runs, subcells & whole); left.starts;) {
        vasti_run plants = take_stretch(runs, &left);
        at = list_all(plants.first, plants.end, at);
    }
    if (subcells & ~whole)
        at = list_tested(l, o, runs, subcells & ~whole, at);
    range.first = (uint32_t)list->plant_count;
    range.count = (uint32_t)(at - start);
    list->ranges.items[list->ranges.count] = range;
    list->ranges.count += at != start;
    list->plant_count += range.count;
}

// Gives subcells to each list that wants them. All of the plants of those in `near` are within the draw distance.
TRAVERSE void emit(listing *l, features f, vast_range range, species_runs runs, uint64_t subcells, uint64_t near) {
    if (!f.passes) {
        list_ranges(&l->lane->lists[0], range, runs, subcells);
        return;
    }
    for (const outlet *o = l->outlets; o < l->outlets_end; o++) {
        if (!(subcells & o->touched))
            continue;
        if (f.single_plants)
            list_plants(l, o, range, runs, subcells & o->touched, near & o->whole);
        else
            list_ranges(&l->lane->lists[o->list], range, runs, subcells & o->touched);
    }
}

// Each of these subcells has a weight of its own, in this LOD and in the next.
TRAVERSE void emit_fading(listing *l, features f, const vasti_kind *kind, vast_range range, species_runs runs,
                          uint64_t subcells, uint64_t near) {
    const uint16_t lod = range.lod;
    const size_t copies = lod + 1u < kind->lod_count ? 2 : 1;
    measure_batch(&l->batch);
    for (; subcells; subcells &= subcells - 1) {
        unsigned subcell = vasti_lowest_bit(subcells);
        float left = (kind->lod_m[lod] - sqrtf(l->batch.squares[subcell]) / l->detail) / kind->fade_m[lod];
        // In steps, so that both weights are exact.
        float weight = (float)(int)vasti_minf(vasti_maxf(left * FADE_STEPS, 1), FADE_STEPS - 1) / FADE_STEPS;
        for (size_t copy = 0; copy < copies; copy++) {
            range.lod = (uint16_t)(lod + copy);
            range.fade = weight - (float)copy;
            emit(l, f, range, runs, UINT64_C(1) << subcell, near);
        }
    }
}

// Readies the test of single plants for one species, and returns the subcells that lie wholly within its reach.
TRAVERSE uint64_t prepare_plants(listing *l, const vasti_kind *kind, size_t slot) {
    float reach_m = kind->lod_m[kind->lod_count - 1] * l->detail, sure_m = reach_m - l->batch.near->slack,
          near_m = sure_m - l->patch->widest_subcell_m;
    l->plants->model = kind->sphere;
    l->plants->lean = l->patch->leans[slot];
    l->plants->reach = reach_m * l->plants->units_per_m;
    l->plants->reach_m = sure_m > l->batch.near->farthest_m ? INFINITY : reach_m;
    return near_m > 0 ? subcells_within(&l->batch, near_m) : 0;
}

// How far from the eye a LOD is drawn alone.
TRAVERSE float steady_m(const listing *l, features f, const vasti_kind *kind, uint32_t lod) {
    return (f.fades ? kind->lod_m[lod] - kind->fade_m[lod] : kind->lod_m[lod]) * l->detail;
}

TRAVERSE void emit_species(listing *l, features f, const vasti_occupancy *occupancy, uint64_t left) {
    const vast_patch *patch = l->patch;
    const vasti_kind *kind = &l->kinds[occupancy->species];
    const float slack = l->batch.near->slack;
    uint32_t last = kind->lod_count - 1, lod = lods_ended(kind->lod_m, l->detail, l->batch.near->nearest_m);
    if (lod > last)
        return;
    uint64_t near = f.single_plants
                        ? prepare_plants(l, kind, (size_t)(occupancy - vasti_occupancy_of(patch, 0, l->batch.start)))
                        : 0;
    const species_runs runs = {occupancy->subcells, patch->firsts + occupancy->first_run, patch->dense};
    vast_range range = {patch, patch->user, 0, 0, (uint16_t)occupancy->species, (uint16_t)lod, 1};
    // In most patches a species has one LOD.
    if (steady_m(l, f, kind, lod) >= l->batch.near->farthest_m) {
        emit(l, f, range, runs, left, near);
        return;
    }
    for (; left && lod <= last; range.lod = (uint16_t)++lod) {
        uint64_t subcells = left & subcells_within(&l->batch, kind->lod_m[lod] * l->detail + (lod == last ? slack : 0));
        if (!subcells)
            continue;
        left &= ~subcells;
        uint64_t fading =
            f.fades && kind->fades ? subcells & ~subcells_within(&l->batch, steady_m(l, f, kind, lod)) : 0;
        emit(l, f, range, runs, subcells & ~fading, near);
        if (fading)
            emit_fading(l, f, kind, range, runs, fading, near);
    }
}

// Makes room for all that the patch could add. A subcell in a fade comes twice.
TRAVERSE vast_result make_room(listing *l, features f, vasti_list *list) {
    const vast_host *host = &l->batch.eye->host;
    size_t copies = f.fades ? 2 : 1;
    vast_error *error = &l->lane->error;
    if (f.single_plants) {
        size_t most = list->plant_count + copies * l->patch->plant_count + VASTI_SCRIBBLE;
        if (most > UINT32_MAX)
            return vasti_fail(error, VAST_ERR_LIMIT, VASTI_LONG_LIST_TEXT);
        VASTI_TRY(VASTI_RESERVE(host, list->indices, most, error));
    }
    return VASTI_RESERVE(host, list->ranges, list->ranges.count + copies * l->patch->run_count + 1, error);
}

TRAVERSE vast_result list_batch(listing *l, features f, const selected_batch *selected) {
    const vast_patch *patch = l->patch = selected->near->patch;
    l->batch.near = selected->near;
    l->batch.start = selected->start;
    l->batch.measured = false;
    l->outlets = l->outlets_end;
    l->outlets_end += selected->outlet_count;
    for (size_t i = 0; i < (f.passes ? selected->outlet_count : 1); i++)
        VASTI_TRY(make_room(l, f, &l->lane->lists[f.passes ? l->outlets[i].list : 0]));
    const uint64_t wanted = selected->wanted;
    const vasti_occupancy *occupancy = vasti_occupancy_of(patch, 0, selected->start),
                          *end = occupancy + patch->species_count;
    do {
        if (wanted & occupancy->subcells)
            emit_species(l, f, occupancy, wanted & occupancy->subcells);
    } while (++occupancy < end);
    return VAST_OK;
}

TRAVERSE vast_result traverse_with(features f, const vast_eye *eye, vasti_lane *lane, size_t first, size_t end) {
    // These three are not zeroed: they are large, and each part is set before it is read.
    selection s;
    vasti_plant_test plants;
    float squares[VASTI_BATCH];
    s.next = first;
    s.end = end;
    s.start = 0;
    plants.view_eye = eye->passes[0].view_pos;
    plants.units_per_m = (float)eye->passes[0].origin.units_per_m;
    listing l = {.kinds = eye->foliage->kinds,
                 .lane = lane,
                 .detail = (float)eye->passes[0].detail,
                 .batch = {.eye = eye, .squares = squares},
                 .plants = &plants};
    while (s.next < end) {
        select_batches(&s, f, eye);
        l.outlets_end = s.outlets;
        for (size_t i = 0; i < s.count; i++)
            VASTI_TRY(list_batch(&l, f, &s.batches[i]));
    }
    return VAST_OK;
}

TRAVERSE_ENTRY(vasti_traverse)(const vast_eye *eye, vasti_lane *lane, size_t first, size_t end) {
    if (eye->flags & VAST_CULL_SINGLE_PLANTS)
        return traverse_with((features){true, eye->foliage->fades, true}, eye, lane, first, end);
    if (eye->pass_count > 1 || eye->occlusion || eye->foliage->fades)
        return traverse_with((features){true, eye->foliage->fades, false}, eye, lane, first, end);
    return traverse_with((features){false, false, false}, eye, lane, first, end);
}
