// The walk from groups to patches to subcells, and on to single plants if asked.
//
// The camera is brought to each patch, never the plants to the camera, so a cull costs the same after a shift.
#include "base/sort.h"
#include "foliage/kernels.h"
#include "space/camera.h"
#include "space/fixed.h"

#include <string.h>

typedef struct near_patch {
    const vast_patch *patch;
    float square;
    uint32_t planes; // A bit for each of the camera's that may cut it.
} near_patch;

struct vast_eye {
    vast_host host;
    VASTI_ARRAY(near_patch) patches;
    VASTI_ARRAY(vast_range) ranges;
    VASTI_ARRAY(uint32_t) indices;
};

// Up to VASTI_BATCH boxes, with a bit of a mask for each.
typedef struct batch {
    const vasti_boxes *boxes;
    size_t count;
    uint64_t touched; // By the planes.
    bool measured;
    float squares[VASTI_BATCH];
} batch;

typedef struct walk {
    const vast_foliage *foliage;
    vast_eye *eye;
    bool single_plants;
    size_t plant_count;
    vasti_camera camera;
    vasti_box_test test;
    uint8_t plane_numbers[VAST_MAX_PLANES]; // The camera's, for those of `test`.
    float nearest, farthest;                // Squares of distances that the boxes under `test` lie between.
    vasti_plant_test plants;
    batch batch;
} walk;

vast_result vast_eye_create(const vast_host *host, vast_eye **out, vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_eye *eye = vasti_allocate(&own, 1, sizeof *eye, error);
    if (!eye)
        return VAST_ERR_MEMORY;
    eye->host = own;
    *out = eye;
    return VAST_OK;
}

void vast_eye_destroy(vast_eye *eye) {
    if (!eye)
        return;
    vast_host host = eye->host;
    VASTI_RELEASE_ARRAY(&host, eye->patches);
    VASTI_RELEASE_ARRAY(&host, eye->ranges);
    VASTI_RELEASE_ARRAY(&host, eye->indices);
    vasti_release(&host, eye, 1, sizeof *eye);
}

static double sum_of(vast_dvec3 a) {
    return fabs(a.x) + fabs(a.y) + fabs(a.z);
}

// Restates the camera, with those of its `planes` that cut `bounds`, under a pose. Returns false if it cannot see them.
static inline bool localise(walk *w, const vast_pos *corner, const vast_dquat *rotation, const vasti_box *bounds,
                            uint32_t planes) {
    const vasti_camera *camera = &w->camera;
    vasti_box_test *test = &w->test;
    vast_dvec3 offset = vasti_pos_diff(corner, &camera->origin.pos), eye = vasti_sub(camera->pos, offset);
    if (rotation)
        eye = vasti_unrotate(*rotation, eye);
    double slack = VASTI_SLACK * (sum_of(offset) + sum_of(eye) + sum_of(bounds->centre) + sum_of(bounds->half)),
           reach = w->foliage->farthest_m * camera->detail + slack;
    vast_dvec3 apart = vasti_abs(vasti_sub(eye, bounds->centre)), far = vasti_add(apart, bounds->half),
               gap = vasti_sub(apart, bounds->half);
    gap = vasti_scale(vasti_add(gap, vasti_abs(gap)), 0.5);
    if (vasti_dot(gap, gap) > reach * reach)
        return false;
    size_t count = 0;
    for (; planes; planes &= planes - 1) {
        unsigned i = vasti_lowest_bit(planes);
        vast_dvec3 normal = camera->normals[i];
        double d = camera->distances_m[i] + vasti_dot(normal, offset);
        if (rotation)
            normal = vasti_unrotate(*rotation, normal);
        double distance = vasti_dot(normal, bounds->centre) + d,
               extent = vasti_dot(vasti_abs(normal), bounds->half) + slack;
        if (distance < -extent)
            return false;
        test->planes[count] = (vast_plane){(float)normal.x, (float)normal.y, (float)normal.z, (float)d};
        w->plane_numbers[count] = (uint8_t)i;
        count += distance < extent;
    }
    test->plane_count = count;
    test->eye = vasti_narrow(eye);
    test->slack = (float)slack;
    w->nearest = (float)vasti_dot(gap, gap);
    w->farthest = (float)vasti_dot(far, far);
    return true;
}

static inline void start_batch(walk *w, const vasti_boxes *boxes, size_t count) {
    batch *b = &w->batch;
    b->boxes = boxes;
    b->count = count < VASTI_BATCH ? count : VASTI_BATCH;
    b->measured = false;
    b->touched = vasti_low_bits(count);
    for (size_t i = 0; i < w->test.plane_count; i++)
        b->touched &= VASTI_KERNEL(w->foliage->wide, touching)(boxes, b->count, &w->test.planes[i], w->test.slack);
}

static uint64_t inside_plane(const walk *w, size_t plane) {
    return VASTI_KERNEL(w->foliage->wide, inside)(w->batch.boxes, w->batch.count, &w->test.planes[plane],
                                                  w->test.slack);
}

static void measure(walk *w) {
    if (!w->batch.measured)
        VASTI_KERNEL(w->foliage->wide, measure)(w->batch.boxes, w->batch.count, &w->test.eye, w->batch.squares);
    w->batch.measured = true;
}

// The touched boxes that come within `metres`. Most patches lie wholly to one side of it, and are not measured.
static inline uint64_t within(walk *w, float metres) {
    float square = metres * metres;
    if (metres < 0 || square < w->nearest)
        return 0;
    if (square >= w->farthest)
        return w->batch.touched;
    measure(w);
    return w->batch.touched & VASTI_KERNEL(w->foliage->wide, within)(w->batch.squares, w->batch.count, square);
}

static bool nearer(const near_patch *a, const near_patch *b) {
    return a->square < b->square;
}

VASTI_DEFINE_SORT(sort_patches, near_patch, nearer)

// A camera seldom sees more patches than this, and counting the nearer ones has no branch to mispredict.
static void sort_few_patches(near_patch *patches, size_t count) {
    near_patch unsorted[VASTI_BATCH];
    int32_t keys[VASTI_BATCH];
    for (size_t i = 0; i < VASTI_BATCH; i++)
        keys[i] = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = patches[i];
        memcpy(&keys[i], &patches[i].square, sizeof *keys);
        keys[i] = (keys[i] & -VASTI_BATCH) | (int32_t)i;
    }
    for (size_t start = 0; start < count; start += 16) {
        int32_t places[16] = {0};
        for (size_t other = 0; other < count; other++)
            for (size_t i = 0; i < 16; i++)
                places[i] += keys[other] < keys[start + i];
        for (size_t i = 0; i < 16 && start + i < count; i++)
            patches[places[i]] = unsorted[start + i];
    }
}

static void add_patches(walk *w, const vasti_group *group) {
    uint64_t seen = within(w, (float)(w->foliage->farthest_m * w->camera.detail) + w->test.slack);
    if (!seen)
        return;
    uint32_t planes[VASTI_BATCH] = {0};
    for (size_t i = 0; i < w->test.plane_count; i++)
        for (uint64_t cut = seen & ~inside_plane(w, i); cut; cut &= cut - 1)
            planes[vasti_lowest_bit(cut)] |= 1u << w->plane_numbers[i];
    measure(w);
    for (; seen; seen &= seen - 1) {
        unsigned member = vasti_lowest_bit(seen);
        w->eye->patches.items[w->eye->patches.count++] =
            (near_patch){group->members->patches[member], w->batch.squares[member], planes[member]};
    }
}

static vast_result find_patches(walk *w, vast_error *error) {
    vast_eye *eye = w->eye;
    for (size_t i = 0; i < w->foliage->groups.count; i++) {
        const vasti_group *group = &w->foliage->groups.items[i];
        if (!localise(w, &group->corner, NULL, &group->bounds, (uint32_t)vasti_low_bits(w->camera.plane_count)))
            continue;
        VASTI_TRY(VASTI_RESERVE(&eye->host, eye->patches, eye->patches.count + VASTI_BATCH, error));
        start_batch(w, group->members->boxes, group->count);
        add_patches(w, group);
    }
    (eye->patches.count <= VASTI_BATCH ? sort_few_patches : sort_patches)(eye->patches.items, eye->patches.count);
    return VAST_OK;
}

// Clears the lowest run of set bits, and gives the plants of those subcells.
static inline void take_run(uint64_t *subcells, const uint32_t *firsts, uint32_t *first, uint32_t *end) {
    uint64_t carried = *subcells + (*subcells & (0 - *subcells));
    *first = firsts[vasti_lowest_bit(*subcells)];
    *end = firsts[carried ? vasti_lowest_bit(carried) : VASTI_BATCH];
    *subcells &= carried;
}

static void emit_runs(walk *w, vast_range range, const uint32_t *firsts, uint64_t subcells) {
    vast_range *out = w->eye->ranges.items + w->eye->ranges.count;
    size_t plants = 0;
    while (subcells) {
        uint32_t end;
        take_run(&subcells, firsts, &range.first, &end);
        range.count = end - range.first;
        plants += range.count;
        *out = range;
        out += range.count > 0;
    }
    w->eye->ranges.count = (size_t)(out - w->eye->ranges.items);
    w->plant_count += plants;
}

// Only the subcells that are not `whole` have their plants tested.
static void emit_list(walk *w, vast_range range, const uint32_t *firsts, uint64_t subcells, uint64_t whole) {
    uint32_t *start = w->eye->indices.items + w->plant_count, *list = start, first, end;
    for (uint64_t runs = subcells & whole; runs;) {
        take_run(&runs, firsts, &first, &end);
        list = VASTI_KERNEL(w->foliage->wide, list_all)(first, end, list);
    }
    for (uint64_t runs = subcells & ~whole; runs;) {
        take_run(&runs, firsts, &first, &end);
        list = VASTI_KERNEL(w->foliage->wide, list_seen)(&w->plants, first, end, list);
    }
    range.first = (uint32_t)w->plant_count;
    range.count = (uint32_t)(list - start);
    if (range.count)
        w->eye->ranges.items[w->eye->ranges.count++] = range;
    w->plant_count += range.count;
}

// Readies the test of single plants for one species, and returns the subcells that need none.
static uint64_t prepare_plants(walk *w, const vast_patch *patch, size_t slot, float reach_m) {
    uint64_t whole = within(w, reach_m - patch->widest_subcell_m - w->test.slack);
    for (size_t i = 0; i < w->test.plane_count; i++)
        whole &= inside_plane(w, i);
    float sure_m = reach_m - w->test.slack;
    w->plants.model = w->foliage->kinds[patch->species[slot]].sphere;
    w->plants.lean = patch->leans[slot];
    w->plants.reach = reach_m * w->plants.units_per_m;
    w->plants.reach_m = sure_m > 0 && sure_m * sure_m > w->farthest ? INFINITY : reach_m;
    return whole;
}

static void emit_species(walk *w, const vast_patch *patch, size_t slot, const uint32_t *firsts) {
    const vasti_kind *kind = &w->foliage->kinds[patch->species[slot]];
    float detail = (float)w->camera.detail, reach_m = kind->lod_m[kind->lod_count - 1] * detail;
    uint64_t left = within(w, reach_m + w->test.slack),
             whole = w->single_plants ? prepare_plants(w, patch, slot, reach_m) : 0;
    for (uint32_t lod = 0; left; lod++) {
        uint64_t subcells = lod + 1 < kind->lod_count ? left & within(w, kind->lod_m[lod] * detail) : left;
        if (!subcells)
            continue;
        vast_range range = {patch, patch->user, 0, 0, (uint16_t)patch->species[slot], (uint16_t)lod, 1};
        if (w->single_plants)
            emit_list(w, range, firsts, subcells, whole);
        else
            emit_runs(w, range, firsts, subcells);
        left &= ~subcells;
    }
}

static vast_result walk_patch(walk *w, const near_patch *near, vast_error *error) {
    vast_eye *eye = w->eye;
    const vast_patch *patch = near->patch;
    if (!localise(w, &patch->corner, vasti_quat_is_identity(patch->rotation) ? NULL : &patch->rotation, &patch->bounds,
                  near->planes))
        return VAST_OK;
    if (w->single_plants) {
        if (w->plant_count > UINT32_MAX - 8 - patch->plant_count)
            return vasti_fail(error, VAST_ERR_LIMIT, "a list of single plants holds fewer than 2^32");
        VASTI_TRY(VASTI_RESERVE(&eye->host, eye->indices, w->plant_count + patch->plant_count + 8, error));
        vast_patch_matrix(patch, &w->camera.origin, w->plants.matrix);
        w->plants.plants = patch->plants;
        w->plants.step_m = patch->step_m;
    }
    for (size_t start = 0; start < patch->subcell_count; start += VASTI_BATCH) {
        start_batch(w, patch->boxes + start / 8, patch->subcell_count - start);
        for (size_t slot = 0; slot < patch->species_count && w->batch.touched; slot++) {
            VASTI_TRY(VASTI_RESERVE(&eye->host, eye->ranges, eye->ranges.count + VASTI_BATCH, error));
            emit_species(w, patch, slot, patch->firsts + slot * patch->subcell_count + start);
        }
    }
    return VAST_OK;
}

static vast_result cull(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera, bool single_plants,
                        vast_visible *visible, vast_error *error) {
    walk w; // Not zeroed: it is large, and each part is set before it is read.
    w.foliage = foliage;
    w.eye = eye;
    w.single_plants = single_plants;
    w.plant_count = 0;
    VASTI_TRY(vasti_camera_read(&w.camera, camera, error));
    w.plants = (vasti_plant_test){.planes = w.camera.view_planes,
                                  .plane_count = w.camera.plane_count,
                                  .eye = w.camera.view_pos,
                                  .near = &w.test,
                                  .units_per_m = (float)w.camera.origin.units_per_m};
    eye->patches.count = eye->ranges.count = 0;
    VASTI_TRY(find_patches(&w, error));
    for (size_t i = 0; i < eye->patches.count; i++)
        VASTI_TRY(walk_patch(&w, &eye->patches.items[i], error));
    *visible =
        (vast_visible){eye->ranges.items, eye->ranges.count, single_plants ? eye->indices.items : NULL, w.plant_count};
    return VAST_OK;
}

vast_result vast_foliage_cull(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera,
                              vast_visible *visible, vast_error *error) {
    return cull(foliage, eye, camera, false, visible, error);
}

vast_result vast_foliage_cull_plants(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera,
                                     vast_visible *visible, vast_error *error) {
    return cull(foliage, eye, camera, true, visible, error);
}
