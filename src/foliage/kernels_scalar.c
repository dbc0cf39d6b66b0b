#include "foliage/kernels.h"
#include "foliage/plant.h"

static float plane_distance(const vast_plane *plane, vast_vec3 p) {
    return plane->x * p.x + plane->y * p.y + plane->z * p.z + plane->d;
}

// Tests each box's corner that lies farthest along the normal or, with a `side` of −1, against it.
static uint64_t test_corners(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack, float side) {
    vast_vec3 reach = {side * fabsf(plane->x), side * fabsf(plane->y), side * fabsf(plane->z)};
    float least = -side * slack - plane->d;
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        vasti_box box = vasti_boxes_get(boxes, i);
        vast_vec3 c = vasti_narrow(box.centre), h = vasti_narrow(box.half);
        float along =
            (plane->x * c.x + plane->y * c.y + plane->z * c.z) + (reach.x * h.x + reach.y * h.y + reach.z * h.z);
        bits |= (uint64_t)(along >= least) << i;
    }
    return bits;
}

uint64_t vasti_touching_scalar(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack) {
    return test_corners(boxes, count, plane, slack, 1);
}

uint64_t vasti_inside_scalar(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack) {
    return test_corners(boxes, count, plane, slack, -1);
}

void vasti_measure_scalar(const vasti_boxes *boxes, size_t count, const vast_vec3 *eye, float *squares) {
    for (size_t i = 0; i < count; i++) {
        vasti_box box = vasti_boxes_get(boxes, i);
        vast_vec3 c = vasti_narrow(box.centre), h = vasti_narrow(box.half);
        float x = vasti_maxf(fabsf(c.x - eye->x) - h.x, 0), y = vasti_maxf(fabsf(c.y - eye->y) - h.y, 0),
              z = vasti_maxf(fabsf(c.z - eye->z) - h.z, 0);
        squares[i] = x * x + y * y + z * z;
    }
}

uint64_t vasti_within_scalar(const float *squares, size_t count, float square) {
    uint64_t within = 0;
    for (size_t i = 0; i < count; i++)
        within |= (uint64_t)(squares[i] <= square) << i;
    return within;
}

uint32_t *vasti_list_all_scalar(uint32_t first, uint32_t end, uint32_t *list) {
    while (first < end)
        *list++ = first++;
    return list;
}

uint32_t *vasti_list_seen_scalar(const vasti_plant_test *test, uint32_t first, uint32_t end, uint32_t *list) {
    for (uint32_t i = first; i < end; i++) {
        vast_sphere s = vasti_sphere_to_view(vasti_plant_sphere(&test->plants[i], test->step_m, &test->model),
                                             test->matrix, test->units_per_m);
        float x = s.centre.x - test->eye.x, y = s.centre.y - test->eye.y, z = s.centre.z - test->eye.z,
              reach = test->reach + s.radius;
        bool seen = x * x + y * y + z * z <= reach * reach;
        for (size_t p = 0; p < test->plane_count; p++)
            seen &= plane_distance(&test->planes[p], s.centre) >= -s.radius;
        *list = i;
        list += seen;
    }
    return list;
}
