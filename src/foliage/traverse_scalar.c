// The traversal with the kernels that define its results. Those on boxes take up to a batch, and give a bit for each.
#include "foliage/plant.h"
#include "foliage/traverse.h"

#include <float.h>

#define TRAVERSE static
#define TRAVERSE_ENTRY(name) vast_result name##_scalar

static size_t trailing_zeros(uint64_t bits) {
    return bits ? vasti_lowest_bit(bits) : 64;
}

#define count_subcells vasti_count_bits

// Takes a pass to a corner that is `offset` from the origin, and finds the planes that cut a box there. False if the
// box is outside any.
static bool cut_box(vasti_cut *cut, const vasti_frustum *frustum, const vast_vec3 *offset, const vast_vec3 *centre,
                    const vast_vec3 *half, float slack) {
    bool seen = true;
    cut->normals = &frustum->normals;
    cut->planes = 0;
    for (size_t i = 0; i < frustum->plane_count; i++) {
        float x = frustum->normals.axes[0][i], y = frustum->normals.axes[1][i], z = frustum->normals.axes[2][i];
        cut->d[i] = x * offset->x + y * offset->y + z * offset->z + frustum->d[i];
        float height = x * centre->x + y * centre->y + z * centre->z + cut->d[i],
              extent = fabsf(x) * half->x + fabsf(y) * half->y + fabsf(z) * half->z + slack;
        seen &= !(height + extent < 0);
        cut->planes |= (uint32_t)(height < extent) << i;
    }
    return seen;
}

// Tests each box's corner that lies farthest along the normal, or against it.
static uint64_t test_corners(const vasti_boxes *boxes, size_t count, const vasti_cut *cut, unsigned plane, float least,
                             bool along) {
    const vast_plane n = vasti_cut_plane(cut, plane);
    bool x = (n.x >= 0) == along, y = (n.y >= 0) == along, z = (n.z >= 0) == along;
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        const vasti_boxes *eight = &boxes[i / 8];
        float height =
            n.x * eight->sides[x][0][i % 8] + n.y * eight->sides[y][1][i % 8] + n.z * eight->sides[z][2][i % 8];
        bits |= (uint64_t)(height >= least) << i;
    }
    return bits;
}

static float gap(const vasti_boxes *eight, size_t i, int axis, float eye) {
    return eye - vasti_minf(vasti_maxf(eye, eight->sides[0][axis][i]), eight->sides[1][axis][i]);
}

// Writes the square of the distance to each box.
static void measure(const vasti_boxes *boxes, size_t count, const vast_vec3 *eye, float *squares) {
    for (size_t i = 0; i < count; i++) {
        const vasti_boxes *eight = &boxes[i / 8];
        float x = gap(eight, i % 8, 0, eye->x), y = gap(eight, i % 8, 1, eye->y), z = gap(eight, i % 8, 2, eye->z);
        squares[i] = x * x + y * y + z * z;
    }
}

static float span(const vasti_boxes *eight, size_t i, int axis, float eye) {
    return vasti_maxf(eye - eight->sides[0][axis][i], eight->sides[1][axis][i] - eye);
}

// Writes the least and greatest distance to each of the `wanted` boxes, and returns those that come within reach.
static uint64_t measure_both_ends(const vasti_boxes *boxes, uint64_t wanted, const vast_vec3 *eye, float reach_m,
                                  float *nearest_m, float *farthest_m) {
    uint64_t near = 0;
    for (; wanted; wanted &= wanted - 1) {
        unsigned i = vasti_lowest_bit(wanted);
        const vasti_boxes *eight = &boxes[i / 8];
        vast_vec3 a = {gap(eight, i % 8, 0, eye->x), gap(eight, i % 8, 1, eye->y), gap(eight, i % 8, 2, eye->z)},
                  b = {span(eight, i % 8, 0, eye->x), span(eight, i % 8, 1, eye->y), span(eight, i % 8, 2, eye->z)};
        nearest_m[i] = sqrtf(vasti_minf(a.x * a.x + a.y * a.y + a.z * a.z, FLT_MAX));
        farthest_m[i] = sqrtf(b.x * b.x + b.y * b.y + b.z * b.z);
        near |= (uint64_t)(nearest_m[i] <= reach_m) << i;
    }
    return near;
}

static uint64_t within(const float *squares, size_t count, float square) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (uint64_t)(squares[i] <= square) << i;
    return bits;
}

// How many of a species' LODs end before a distance.
static unsigned lods_ended(const float *lod_m, float detail, float distance_m) {
    unsigned count = 0;
    while (count < VAST_MAX_LODS && lod_m[count] * detail < distance_m)
        count++;
    return count;
}

// For each key, how many are smaller.
static void count_smaller(const int32_t *keys, size_t count, int32_t *counts) {
    for (size_t i = 0; i < count; i++) {
        counts[i] = 0;
        for (size_t other = 0; other < count; other++)
            counts[i] += keys[other] < keys[i];
    }
}

// These two append indices from `first` up to `end`, and return the new end of the list.
static uint32_t *list_all(uint32_t first, uint32_t end, uint32_t *list) {
    while (first < end)
        *list++ = first++;
    return list;
}

static uint32_t *list_seen(const vasti_plant_test *test, const vasti_cut *cut, uint32_t first, uint32_t end,
                           uint32_t *list) {
    (void)cut;
    for (uint32_t i = first; i < end; i++) {
        vast_sphere s = vasti_sphere_to_view(vasti_plant_sphere(&test->plants[i], test->step_m, &test->model),
                                             test->matrix, test->units_per_m);
        vast_vec3 c = s.centre;
        float x = c.x - test->view_eye.x, y = c.y - test->view_eye.y, z = c.z - test->view_eye.z,
              reach = test->reach + s.radius;
        bool seen = x * x + y * y + z * z <= reach * reach;
        for (const vast_plane *p = test->pass->view_planes; p < test->pass->view_planes + test->pass->plane_count; p++)
            seen &= p->x * c.x + p->y * c.y + p->z * c.z + p->d >= -s.radius;
        *list = i;
        list += seen;
    }
    return list;
}

#include "foliage/traverse_list.h"
