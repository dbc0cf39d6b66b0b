// The walk from groups to patches to subcells, and on to single plants if asked.
//
// The camera is brought to each patch, never the plants to the camera, so a cull costs the same after a shift.
#include "base/sort.h"
#include "foliage/kernels.h"
#include "space/camera.h"

typedef struct near_patch {
    const vast_patch *patch;
    float square;
} near_patch;

struct vast_eye {
    vast_host host;
    VASTI_ARRAY(near_patch) patches;
    VASTI_ARRAY(vast_range) ranges;
    VASTI_ARRAY(uint32_t) indices;
};

typedef struct walk {
    const vast_foliage *foliage;
    vast_eye *eye;
    bool single_plants;
    size_t plant_count;
    vasti_camera camera;
    vasti_box_test boxes;
    vasti_plant_test plants;
    vasti_batch batch;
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

// Restates the camera under a pose. Returns false if it cannot see `bounds`, which are under that pose too.
static bool localise(walk *w, const vast_pos *corner, vast_dquat rotation, const vasti_box *bounds) {
    const vasti_camera *camera = &w->camera;
    vasti_box_test *test = &w->boxes;
    bool turned = !vasti_quat_is_identity(rotation);
    vast_dvec3 offset = vast_pos_diff(corner, &camera->origin.pos), eye = vasti_sub(camera->pos, offset);
    if (turned)
        eye = vasti_unrotate(rotation, eye);
    double slack = VASTI_SLACK * (sum_of(offset) + sum_of(eye) + sum_of(bounds->centre) + sum_of(bounds->half));
    if (vasti_box_distance(eye, bounds->centre, bounds->half) > w->foliage->farthest_m * camera->detail + slack)
        return false;
    test->plane_count = 0;
    for (size_t i = 0; i < camera->plane_count; i++) {
        vast_dvec3 normal = camera->normals[i];
        double d = camera->distances_m[i] + vasti_dot(normal, offset);
        if (turned)
            normal = vasti_unrotate(rotation, normal);
        double distance = vasti_dot(normal, bounds->centre) + d,
               extent = vasti_dot(vasti_abs(normal), bounds->half) + slack;
        if (distance < -extent)
            return false;
        test->planes[test->plane_count] = (vast_plane){(float)normal.x, (float)normal.y, (float)normal.z, (float)d};
        test->plane_count += distance < extent;
    }
    test->eye = vasti_narrow(eye);
    test->slack = (float)slack;
    return true;
}

static void classify(walk *w, const vasti_boxes *boxes, size_t count) {
    w->batch.count = count < VASTI_BATCH ? count : VASTI_BATCH;
    VASTI_KERNEL(w->foliage->wide, classify)(&w->boxes, boxes, &w->batch);
}

// The touched boxes of the batch that come within `metres`.
static uint64_t within(const walk *w, float metres) {
    return metres < 0 ? 0 : w->batch.touched & VASTI_KERNEL(w->foliage->wide, within)(&w->batch, metres * metres);
}

static bool nearer(const near_patch *a, const near_patch *b) {
    return a->square < b->square;
}

VASTI_DEFINE_SORT(sort_patches, near_patch, nearer)

static vast_result find_patches(walk *w, vast_error *error) {
    vast_eye *eye = w->eye;
    for (size_t i = 0; i < w->foliage->groups.count; i++) {
        const vasti_group *group = &w->foliage->groups.items[i];
        if (!localise(w, &group->corner, (vast_dquat){0, 0, 0, 1}, &group->bounds))
            continue;
        VASTI_TRY(VASTI_RESERVE(&eye->host, eye->patches, eye->patches.count + VASTI_BATCH, error));
        classify(w, group->members->boxes, group->count);
        for (uint64_t seen = within(w, (float)(w->foliage->farthest_m * w->camera.detail) + w->boxes.slack); seen;
             seen &= seen - 1) {
            unsigned member = vasti_lowest_bit(seen);
            eye->patches.items[eye->patches.count++] =
                (near_patch){group->members->patches[member], w->batch.squares[member]};
        }
    }
    sort_patches(eye->patches.items, eye->patches.count);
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

static void emit_species(walk *w, const vast_patch *patch, uint32_t species, const uint32_t *firsts) {
    const vasti_kind *kind = &w->foliage->kinds[species];
    float detail = (float)w->camera.detail, reach_m = kind->lod_m[kind->lod_count - 1] * detail;
    uint64_t left = within(w, reach_m + w->boxes.slack), whole = 0;
    if (w->single_plants) {
        whole = w->batch.inside & within(w, reach_m - patch->widest_subcell_m - w->boxes.slack);
        w->plants.model = kind->sphere;
        w->plants.reach = reach_m * w->plants.units_per_m;
    }
    for (uint32_t lod = 0; left; lod++) {
        uint64_t subcells = lod + 1 < kind->lod_count ? left & within(w, kind->lod_m[lod] * detail) : left;
        vast_range range = {patch, patch->user, 0, 0, species, lod};
        if (w->single_plants)
            emit_list(w, range, firsts, subcells, whole);
        else
            emit_runs(w, range, firsts, subcells);
        left &= ~subcells;
    }
}

static vast_result walk_patch(walk *w, const vast_patch *patch, vast_error *error) {
    vast_eye *eye = w->eye;
    if (!localise(w, &patch->corner, patch->rotation, &patch->bounds))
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
        classify(w, patch->boxes + start / 8, patch->subcell_count - start);
        for (size_t slot = 0; slot < patch->species_count && w->batch.touched; slot++) {
            VASTI_TRY(VASTI_RESERVE(&eye->host, eye->ranges, eye->ranges.count + VASTI_BATCH, error));
            emit_species(w, patch, patch->species[slot], patch->firsts + slot * patch->subcell_count + start);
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
                                  .units_per_m = (float)w.camera.origin.units_per_m};
    eye->patches.count = eye->ranges.count = 0;
    VASTI_TRY(find_patches(&w, error));
    for (size_t i = 0; i < eye->patches.count; i++)
        VASTI_TRY(walk_patch(&w, eye->patches.items[i].patch, error));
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
