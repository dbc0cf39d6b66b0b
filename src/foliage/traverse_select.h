// The second stage of the traversal: from patches to the subcells that each list wants, a batch at a time.
#include "foliage/occlusion.h"
#include "foliage/traverse_find.h"

// What a cull asks for. Functions take it as a constant, so the plainer traversals are compiled without the rest.
typedef struct features {
    bool passes; // Cascades, or occlusion.
    bool fades;
    bool single_plants;
} features;

// Some of a patch's subcells, and their distances from the eye once those are needed.
typedef struct batch {
    const vast_eye *eye;
    const vasti_near_patch *near;
    uint32_t start;
    bool measured;
    float *squares;
} batch;

// What one list wants of a batch.
typedef struct outlet {
    uint64_t touched, whole; // The subcells that are within its planes: in part, and altogether.
    size_t list;
    const vasti_cut *cut;
} outlet;

typedef struct selected_batch {
    const vasti_near_patch *near;
    uint32_t start, outlet_count;
    uint64_t wanted; // By any list.
} selected_batch;

// The next stage branches on what this one finds, and a wrong guess costs less when the answer is already there. So
// this one runs ahead, by as many outlets as fit here.
enum { SELECTION_SIZE = 48 };

typedef struct selection {
    size_t next, end; // Where it goes on from in the eye's order,
    uint32_t start;   // and in that patch's subcells.
    size_t count;
    selected_batch batches[SELECTION_SIZE];
    outlet outlets[SELECTION_SIZE]; // Each batch's, in turn.
} selection;

TRAVERSE const vasti_boxes *boxes_of(const batch *b) {
    return b->near->patch->boxes + b->start / 8;
}

TRAVERSE size_t count_of(const batch *b) {
    size_t left = b->near->patch->subcell_count - b->start;
    return left < VASTI_BATCH ? left : VASTI_BATCH;
}

// From the patch's corner, in its axes.
TRAVERSE vast_vec3 eye_in_patch(const batch *b) {
    const vast_patch *patch = b->near->patch;
    vast_dvec3 eye = vasti_sub(b->eye->passes[0].pos, b->near->offset);
    return vasti_narrow(patch->turned ? vasti_unrotate(patch->rotation, eye) : eye);
}

TRAVERSE void measure_batch(batch *b) {
    if (b->measured)
        return;
    vast_vec3 eye = eye_in_patch(b);
    measure(boxes_of(b), count_of(b), &eye, b->squares);
    b->measured = true;
}

// The subcells that come within `metres`. Most patches lie wholly to one side of it, and are not measured.
TRAVERSE uint64_t subcells_within(batch *b, float metres) {
    if (metres < b->near->nearest_m)
        return 0;
    if (metres >= b->near->farthest_m)
        return UINT64_MAX;
    measure_batch(b);
    return within(b->squares, count_of(b), metres * metres);
}

typedef struct turned_cut {
    vasti_cut cut;
    vasti_normals normals;
} turned_cut;

// A cut in a patch's own axes: itself, or a copy in `room`.
TRAVERSE const vasti_cut *cut_in_patch(const vasti_cut *cut, const vast_patch *patch, turned_cut *room) {
    if (!patch->turned)
        return cut;
    room->cut.normals = &room->normals;
    room->cut.planes = cut->planes;
    for (uint32_t planes = cut->planes; planes; planes &= planes - 1) {
        unsigned i = vasti_lowest_bit(planes);
        vast_plane plane = vasti_cut_plane(cut, i);
        vasti_normals_set(&room->normals, i, vasti_unrotate(patch->rotation, (vast_dvec3){plane.x, plane.y, plane.z}));
        room->cut.d[i] = plane.d;
    }
    return &room->cut;
}

TRAVERSE outlet test_planes(const batch *b, features f, size_t pass, const vasti_cut *given) {
    turned_cut room;
    const vasti_cut *cut = cut_in_patch(given, b->near->patch, &room);
    uint64_t touched = touching(boxes_of(b), count_of(b), cut, b->near->slack), whole = touched;
    for (uint32_t planes = f.single_plants ? cut->planes : 0; planes; planes &= planes - 1) {
        unsigned i = vasti_lowest_bit(planes);
        whole &= test_corners(boxes_of(b), count_of(b), cut, i, b->near->slack - cut->d[i], false);
    }
    return (outlet){touched, whole, pass, given};
}

// Takes the hidden subcells from the camera, and returns them.
TRAVERSE uint64_t occlude(batch *b, const vasti_box_sight *sight, outlet *camera) {
    float reach_m = (float)(b->eye->foliage->farthest_m * b->eye->passes[0].detail) + b->near->slack;
    uint64_t hidden = vasti_patch_sight_hides(sight, boxes_of(b), camera->touched & subcells_within(b, reach_m));
    camera->touched &= ~hidden;
    return hidden;
}

// Writes the outlets that want any of a batch, and adds it if there are some. Returns the end of the outlets.
TRAVERSE outlet *select_batch(selection *s, features f, batch *b, const vasti_box_sight *sight, outlet *first) {
    const vasti_cut *cut = &b->eye->cuts.items[b->near->first_cut];
    outlet *end = first;
    uint64_t wanted = 0;
    for (uint32_t passes = f.passes ? b->near->passes : 1; passes; passes &= passes - 1) {
        size_t pass = vasti_lowest_bit(passes);
        outlet o = test_planes(b, f, pass, cut++);
        uint64_t hidden = sight && pass == 0 && o.touched ? occlude(b, sight, &o) : 0;
        if (hidden && b->eye->flags & VAST_CULL_LIST_OCCLUDED) {
            *end++ = (outlet){hidden, o.whole, VASTI_OCCLUDED, o.cut};
            wanted |= hidden;
        }
        if (f.passes) {
            *end = o;
            end += o.touched != 0;
        }
        wanted |= o.touched;
    }
    s->batches[s->count] = (selected_batch){b->near, b->start, (uint32_t)(end - first), wanted};
    s->count += wanted != 0;
    return end;
}

// Goes on until the selection is full, or the patches end.
TRAVERSE void select_batches(selection *s, features f, const vast_eye *eye) {
    outlet *outlets = s->outlets;
    const outlet *full = s->outlets + SELECTION_SIZE - (eye->pass_count + 1);
    float squares[VASTI_BATCH];
    vasti_box_sight sight;
    const vast_patch *sighted = NULL;
    size_t next = s->next;
    uint32_t start = s->start;
    s->count = 0;
    do {
        const vasti_near_patch *near = &eye->patches.items[(uint32_t)eye->order.items[next]];
        bool occluding = f.passes && eye->occlusion && near->passes & 1;
        if (occluding && sighted != near->patch)
            vasti_patch_sight_of(&sight, eye->occlusion, sighted = near->patch, &eye->passes[0].origin, near->offset);
        outlets = select_batch(s, f, &(batch){eye, near, start, false, squares}, occluding ? &sight : NULL, outlets);
        start = start + VASTI_BATCH < near->patch->subcell_count ? start + VASTI_BATCH : 0;
        next += start == 0;
    } while (next < s->end && (f.passes ? outlets <= full : s->count < SELECTION_SIZE));
    s->next = next;
    s->start = start;
}
