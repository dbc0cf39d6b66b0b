// The second half of the traversal: from patches to ranges of subcells, and on to single plants if asked.
// The file that includes this defines TRAVERSE, the attributes of a function, and the kernels.
//
// The camera is brought to each patch, never the plants to the camera, so a cull costs the same after a shift.
#include "foliage/occlusion.h"
#include "foliage/traverse_find.h"

// What a cull asks for. Functions take it as a constant, so the plainer traversals are compiled without the rest.
typedef struct features {
    bool passes; // Cascades, or occlusion.
    bool fades;
    bool single_plants;
} features;

// One list, while one patch is traversed.
typedef struct output_list {
    uint64_t touched, whole; // Subcells of the batch that are within its planes: in part, and altogether.
    vasti_list *list;
    const vasti_camera *pass;
    vasti_cut cut;
} output_list;

typedef struct traversal {
    const vast_eye *eye;
    vasti_lane *lane;
    const vast_patch *patch;
    viewpoint viewpoint;
    float detail;
    // The batch of subcells in hand.
    const vasti_boxes *boxes;
    size_t count;
    bool measured, has_matrix;
    float squares[VASTI_BATCH];
    vasti_plant_test plants;
    size_t outlet_count;
    output_list outlets[VASTI_LISTS];
} traversal;

enum { FADE_STEPS = 1024 };

TRAVERSE void measure_batch(traversal *t) {
    if (!t->measured)
        measure(t->boxes, t->count, &t->viewpoint.eye, t->squares);
    t->measured = true;
}

// The subcells that come within `metres`. Most patches lie wholly to one side of it, and are not measured.
TRAVERSE uint64_t subcells_within(traversal *t, float metres) {
    float square = metres * metres;
    if (square < t->viewpoint.nearest)
        return 0;
    if (square >= t->viewpoint.farthest)
        return UINT64_MAX;
    measure_batch(t);
    return within(t->squares, t->count, square);
}

// Clears the lowest run of set bits, and gives the plants of those subcells.
TRAVERSE void take_run(uint64_t *subcells, const uint32_t *firsts, uint32_t *first, uint32_t *end) {
    uint64_t carried = *subcells + (*subcells & (0 - *subcells));
    *first = firsts[trailing_zeros(*subcells)];
    *end = firsts[trailing_zeros(carried)];
    *subcells &= carried;
}

TRAVERSE void put_range(vast_range *out, const vast_range *pattern, uint32_t first, uint32_t count) {
    *out = *pattern;
    out->first = first;
    out->count = count;
}

TRAVERSE void list_runs(vasti_list *list, const vast_range *range, const uint32_t *firsts, uint64_t subcells) {
    vast_range *out = list->ranges.items + list->ranges.count;
    const vast_range pattern = *range;
    uint32_t plants = 0, first, end;
    do {
        take_run(&subcells, firsts, &first, &end);
        put_range(out, &pattern, first, end - first);
        plants += end - first;
        out += end != first;
    } while (subcells);
    list->ranges.count = (size_t)(out - list->ranges.items);
    list->plant_count += plants;
}

// Only the subcells that are not `whole` have their plants tested.
TRAVERSE void list_plants(traversal *t, const output_list *o, const vast_range *range, const uint32_t *firsts,
                          uint64_t subcells, uint64_t whole) {
    vasti_list *list = o->list;
    uint32_t *start = list->indices.items + list->plant_count, *at = start, first, end;
    for (uint64_t runs = subcells & whole; runs;) {
        take_run(&runs, firsts, &first, &end);
        at = list_all(first, end, at);
    }
    if (subcells & ~whole && !t->has_matrix) {
        vast_patch_matrix(t->patch, &o->pass->origin, t->plants.matrix);
        t->has_matrix = true;
    }
    t->plants.pass = o->pass;
    t->plants.cut = &o->cut;
    for (uint64_t runs = subcells & ~whole; runs;) {
        take_run(&runs, firsts, &first, &end);
        at = list_seen(&t->plants, first, end, at);
    }
    put_range(list->ranges.items + list->ranges.count, range, (uint32_t)list->plant_count, (uint32_t)(at - start));
    list->ranges.count += at != start;
    list->plant_count += (size_t)(at - start);
}

// Gives subcells to each list that wants them. All of the plants of those in `near` are within the draw distance.
TRAVERSE void emit(traversal *t, features f, const vast_range *range, const uint32_t *firsts, uint64_t subcells,
                   uint64_t near) {
    for (const output_list *o = t->outlets; o < t->outlets + (f.passes ? t->outlet_count : 1); o++) {
        if (!(subcells & o->touched))
            continue;
        if (f.single_plants)
            list_plants(t, o, range, firsts, subcells & o->touched, near & o->whole);
        else
            list_runs(o->list, range, firsts, subcells & o->touched);
    }
}

// Each of these subcells has a weight of its own, in this LOD and in the next.
TRAVERSE void emit_fading(traversal *t, features f, const vasti_kind *kind, vast_range range, const uint32_t *firsts,
                          uint64_t subcells, uint64_t near) {
    uint16_t lod = range.lod;
    measure_batch(t);
    for (; subcells; subcells &= subcells - 1) {
        unsigned subcell = vasti_lowest_bit(subcells);
        float left = (kind->lod_m[lod] - sqrtf(t->squares[subcell]) / t->detail) / kind->fade_m[lod];
        // In steps, so that both weights are exact.
        range.fade = (float)(int)vasti_minf(vasti_maxf(left * FADE_STEPS, 1), FADE_STEPS - 1) / FADE_STEPS;
        for (range.lod = lod; range.lod <= lod + 1 && range.lod < kind->lod_count; range.lod++) {
            emit(t, f, &range, firsts, UINT64_C(1) << subcell, near);
            range.fade -= 1;
        }
    }
}

// Readies the test of single plants for one species, and returns the subcells that lie wholly within its reach.
TRAVERSE uint64_t prepare_plants(traversal *t, const vasti_kind *kind, size_t slot, float reach_m) {
    float sure_m = reach_m - t->viewpoint.slack, near_m = sure_m - t->patch->widest_subcell_m;
    t->plants.model = kind->sphere;
    t->plants.lean = t->patch->leans[slot];
    t->plants.reach = reach_m * t->plants.units_per_m;
    t->plants.reach_m = sure_m > 0 && sure_m * sure_m > t->viewpoint.farthest ? INFINITY : reach_m;
    return near_m > 0 ? subcells_within(t, near_m) : 0;
}

TRAVERSE void emit_species(traversal *t, features f, size_t slot, const uint32_t *firsts, uint64_t left) {
    const vast_patch *patch = t->patch;
    const vasti_kind *kind = &t->eye->foliage->kinds[patch->species[slot]];
    uint32_t last = kind->lod_count - 1;
    float reach_m = kind->lod_m[last] * t->detail;
    uint64_t near = f.single_plants ? prepare_plants(t, kind, slot, reach_m) : 0;
    left &= subcells_within(t, reach_m + t->viewpoint.slack);
    for (uint32_t lod = 0; left; lod++) {
        uint64_t subcells = lod < last ? left & subcells_within(t, kind->lod_m[lod] * t->detail) : left;
        if (!subcells)
            continue;
        left &= ~subcells;
        vast_range range = {patch, patch->user, 0, 0, (uint16_t)patch->species[slot], (uint16_t)lod, 1};
        uint64_t fading = f.fades && kind->fades
                              ? subcells & ~subcells_within(t, (kind->lod_m[lod] - kind->fade_m[lod]) * t->detail)
                              : 0;
        emit(t, f, &range, firsts, subcells & ~fading, near);
        if (fading)
            emit_fading(t, f, kind, range, firsts, fading, near);
    }
}

TRAVERSE void open_output_list(traversal *t, output_list *o, size_t pass, uint32_t planes) {
    const vasti_camera *camera = &t->eye->passes[pass];
    vast_plane *plane = o->cut.planes;
    o->list = &t->lane->lists[pass];
    o->pass = camera;
    for (; planes; planes &= planes - 1) {
        unsigned i = vasti_lowest_bit(planes);
        vast_dvec3 normal = camera->normals[i];
        double d = camera->distances_m[i] + vasti_dot(normal, t->viewpoint.offset);
        if (t->patch->turned)
            normal = vasti_unrotate(t->patch->rotation, normal);
        *plane++ = (vast_plane){(float)normal.x, (float)normal.y, (float)normal.z, (float)d};
    }
    o->cut.plane_count = (size_t)(plane - o->cut.planes);
}

// Makes room for all that the patch could add. A subcell in a fade comes twice.
TRAVERSE vast_result make_room(traversal *t, features f, vasti_list *list) {
    const vast_patch *patch = t->patch;
    size_t runs = (size_t)patch->species_count * patch->subcell_count, copies = f.fades ? 2 : 1;
    vast_error *error = &t->lane->error;
    if (f.single_plants) {
        size_t most = list->plant_count + copies * patch->plant_count + VASTI_SCRIBBLE;
        if (most > UINT32_MAX)
            return vasti_fail(error, VAST_ERR_LIMIT, VASTI_LONG_LIST_TEXT);
        VASTI_TRY(VASTI_RESERVE(&t->eye->host, list->indices, most, error));
    }
    runs = runs < patch->plant_count ? runs : patch->plant_count;
    return VASTI_RESERVE(&t->eye->host, list->ranges, list->ranges.count + copies * runs + 1, error);
}

TRAVERSE void test_planes(traversal *t, features f, output_list *o) {
    uint64_t touched = vasti_low_bits(t->count), whole = touched;
    for (size_t i = 0; i < o->cut.plane_count; i++) {
        touched &= touching(t->boxes, t->count, &o->cut.planes[i], t->viewpoint.slack);
        if (f.single_plants)
            whole &= inside(t->boxes, t->count, &o->cut.planes[i], t->viewpoint.slack);
    }
    o->touched = touched;
    o->whole = whole;
}

// Takes the hidden subcells from the camera, and gives them to the last outlet if that is for them.
TRAVERSE void occlude(traversal *t, const vasti_patch_view *patch, bool listed) {
    output_list *camera = &t->outlets[0];
    float reach_m = (float)(t->eye->foliage->farthest_m * t->detail) + t->viewpoint.slack;
    uint64_t hidden = vasti_patch_sight_hides(patch, t->boxes, camera->touched & subcells_within(t, reach_m));
    camera->touched &= ~hidden;
    if (listed) {
        t->outlets[t->outlet_count - 1].touched = hidden;
        t->outlets[t->outlet_count - 1].whole = camera->whole;
    }
}

TRAVERSE vast_result traverse_patch(traversal *t, features f, const vasti_near_patch *near) {
    const vast_patch *patch = t->patch = near->patch;
    vast_dvec3 eye = vasti_sub(t->eye->passes[0].pos, near->offset);
    stand_at(&t->viewpoint, near->offset, patch->turned ? vasti_unrotate(patch->rotation, eye) : eye, patch->centre,
             patch->half, patch->size_m);
    size_t tested = 0;
    for (uint32_t passes = f.passes ? near->passes : 1; passes; passes &= passes - 1)
        open_output_list(t, &t->outlets[tested++], vasti_lowest_bit(passes), near->planes[vasti_lowest_bit(passes)]);
    bool occluding = f.passes && t->eye->occlusion && near->passes & 1,
         listed = occluding && t->eye->flags & VAST_CULL_LIST_OCCLUDED;
    vasti_patch_view sight;
    if (occluding)
        vasti_patch_sight_of(&sight, t->eye->occlusion, patch, &t->eye->passes[0].origin);
    if (listed) {
        t->outlets[tested] = t->outlets[0];
        t->outlets[tested].list = &t->lane->lists[VASTI_OCCLUDED];
    }
    t->outlet_count = tested + listed;
    for (size_t i = 0; i < tested + listed; i++)
        VASTI_TRY(make_room(t, f, t->outlets[i].list));
    if (f.single_plants) {
        t->has_matrix = false;
        t->plants.plants = patch->plants;
        t->plants.step_m = patch->step_m;
        t->plants.eye = t->viewpoint.eye;
        t->plants.slack = t->viewpoint.slack;
    }
    for (size_t start = 0; start < patch->subcell_count; start += VASTI_BATCH) {
        t->boxes = patch->boxes + start / 8;
        t->count = patch->subcell_count - start < VASTI_BATCH ? patch->subcell_count - start : VASTI_BATCH;
        t->measured = false;
        for (size_t i = 0; i < tested; i++)
            test_planes(t, f, &t->outlets[i]);
        if (occluding)
            occlude(t, &sight, listed);
        uint64_t wanted = 0;
        for (size_t i = 0; i < tested + listed; i++)
            wanted |= t->outlets[i].touched;
        for (size_t slot = 0; wanted && slot < patch->species_count; slot++)
            emit_species(t, f, slot, patch->firsts + slot * patch->subcell_count + start, wanted);
    }
    return VAST_OK;
}

TRAVERSE vast_result traverse_with(features f, const vast_eye *eye, vasti_lane *lane, size_t first, size_t end) {
    traversal t; // Not zeroed: it is large, and each part is set before it is read.
    t.eye = eye;
    t.lane = lane;
    t.detail = (float)eye->passes[0].detail;
    t.plants.view_eye = eye->passes[0].view_pos;
    t.plants.units_per_m = (float)eye->passes[0].origin.units_per_m;
    for (size_t i = first; i < end; i++)
        VASTI_TRY(traverse_patch(&t, f, &eye->patches.items[(uint32_t)eye->order.items[i]]));
    return VAST_OK;
}

TRAVERSE_ENTRY(vasti_traverse)(const vast_eye *eye, vasti_lane *lane, size_t first, size_t end) {
    if (eye->flags & VAST_CULL_SINGLE_PLANTS)
        return traverse_with((features){true, eye->foliage->fades, true}, eye, lane, first, end);
    if (eye->pass_count > 1 || eye->occlusion || eye->foliage->fades)
        return traverse_with((features){true, eye->foliage->fades, false}, eye, lane, first, end);
    return traverse_with((features){false, false, false}, eye, lane, first, end);
}
