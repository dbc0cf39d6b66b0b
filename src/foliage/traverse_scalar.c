// The traversal with the kernels that define its results. Those on boxes take up to a batch, and give a bit for each.
#include "foliage/plant.h"
#include "foliage/traverse.h"

#define TRAVERSE static
#define TRAVERSE_ENTRY(name) vast_result name##_scalar

static unsigned trailing_zeros(uint64_t bits) {
    return bits ? vasti_lowest_bit(bits) : 64;
}

// Tests each box's corner that lies farthest along the normal, or against it.
static uint64_t test_corners(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float least, bool along) {
    bool x = (plane->x >= 0) == along, y = (plane->y >= 0) == along, z = (plane->z >= 0) == along;
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        const vasti_boxes *eight = &boxes[i / 8];
        float height = plane->x * eight->sides[x][0][i % 8] + plane->y * eight->sides[y][1][i % 8] +
                       plane->z * eight->sides[z][2][i % 8];
        bits |= (uint64_t)(height >= least) << i;
    }
    return bits;
}

// The boxes that are not wholly outside a plane.
static uint64_t touching(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack) {
    return test_corners(boxes, count, plane, -slack - plane->d, true);
}

static uint64_t inside(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack) {
    return test_corners(boxes, count, plane, slack - plane->d, false);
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

static uint64_t within(const float *squares, size_t count, float square) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (uint64_t)(squares[i] <= square) << i;
    return bits;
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

static uint32_t *list_seen(const vasti_plant_test *test, uint32_t first, uint32_t end, uint32_t *list) {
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
