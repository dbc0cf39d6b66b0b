#include "foliage/kernels.h"
#include "foliage/plant.h"

static float plane_distance(const vast_plane *plane, vast_vec3 p) {
    return plane->x * p.x + plane->y * p.y + plane->z * p.z + plane->d;
}

void vasti_classify_scalar(const vasti_box_test *test, const vasti_boxes *boxes, vasti_batch *batch) {
    batch->touched = batch->inside = 0;
    for (size_t i = 0; i < batch->count; i++) {
        vasti_box box = vasti_boxes_get(boxes, i);
        vast_vec3 c = vasti_narrow(box.centre), h = vasti_narrow(box.half);
        bool touched = true, inside = true;
        for (const vast_plane *plane = test->planes; plane < test->planes + test->plane_count; plane++) {
            float distance = plane_distance(plane, c),
                  extent = fabsf(plane->x) * h.x + fabsf(plane->y) * h.y + fabsf(plane->z) * h.z + test->slack;
            touched &= distance + extent >= 0;
            inside &= distance >= extent;
        }
        batch->touched |= (uint64_t)touched << i;
        batch->inside |= (uint64_t)inside << i;
        float x = vasti_maxf(fabsf(c.x - test->eye.x) - h.x, 0), y = vasti_maxf(fabsf(c.y - test->eye.y) - h.y, 0),
              z = vasti_maxf(fabsf(c.z - test->eye.z) - h.z, 0);
        batch->squares[i] = x * x + y * y + z * z;
    }
}

uint64_t vasti_within_scalar(const vasti_batch *batch, float square) {
    uint64_t within = 0;
    for (size_t i = 0; i < batch->count; i++)
        within |= (uint64_t)(batch->squares[i] <= square) << i;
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
