// Meshes cut into clusters.
#include "model/clusters.h"
#include "support/test.h"

enum { TRIANGLES = 3000, MOST = 100 };

// Triangle i has the vertices from 3i on. They are `spread_m` apart along x and y, and come in twins with one place.
static void assert_split(float spread_m, double most_mean_width_m) {
    static vast_model_vertex vertices[3 * TRIANGLES];
    static uint32_t indices[3 * TRIANGLES + 3];
    static size_t places[TRIANGLES];
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        vast_vec3 pos = {random_between(0, spread_m), random_between(0, spread_m), 0};
        if (i % 6)
            pos = vertices[i - i % 6].pos;
        vertices[i].pos = (vast_vec3){pos.x + (i % 3 == 1), pos.y + (i % 3 == 2), 0};
        indices[3 + i] = i;
        places[i / 3] = 0;
    }
    cluster_list list = {0};
    clusters_split(vertices, indices, &(vast_model_part){0, 3, 3 * TRIANGLES}, MOST, &list);
    uint32_t next = 3;
    double widths_m = 0;
    for (const cluster *c = list.items; c < list.items + list.count; c++) {
        assert_true(c->first_index == next && c->index_count > 0 && c->index_count <= 3 * MOST);
        for (; next < c->first_index + c->index_count; next++) {
            assert_true(glms_aabb_point((vec3s *)c->box, vec3_from(vertices[indices[next]].pos)));
            assert_int_equal(indices[next], indices[next - next % 3] / 3 * 3 + next % 3);
            places[indices[next] / 3] = next;
        }
        widths_m += glms_aabb_size((vec3s *)c->box);
    }
    assert_int_equal(next, 3 + 3 * TRIANGLES);
    for (size_t i = 0; i < TRIANGLES; i += 2)
        assert_true(places[i] > 0 && places[i] < places[i + 1]);
    assert_true(list.count < 2 * TRIANGLES / MOST && widths_m / list.count < most_mean_width_m);
    free(list.items);
}

TEST(every_triangle_is_in_one_small_cluster_and_twins_keep_their_order) {
    assert_split(100, 30);
}

TEST(triangles_that_all_lie_in_one_place_are_split_too) {
    assert_split(0, 2);
}

RUN_TESTS(CASE(every_triangle_is_in_one_small_cluster_and_twins_keep_their_order),
          CASE(triangles_that_all_lie_in_one_place_are_split_too))
