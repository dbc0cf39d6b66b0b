#include "support/test.h"

#include <vast/motion.h>

TEST(a_wrapped_pose_stands_towards_the_axis_and_unwraps) {
    for (int i = 0; i < 1000; i++) {
        vast_dvec3 flat = random_vector(11), pos = flat;
        vast_dquat stood = random_rotation(), rotation = stood;
        vast_dvec3 own_up = rotated((vast_dquat){stood.x, stood.y, stood.z, -stood.w}, (vast_dvec3){0, 1, 0});
        assert_ok(vast_ring_wrap(12, &pos, &rotation, NULL));
        vast_dvec3 up = {-sin(flat.x / 12), cos(flat.x / 12), 0};
        assert_near(distance_between(pos, (vast_dvec3){up.x * (flat.y - 12), up.y * (flat.y - 12), flat.z}), 0, 1e-13);
        assert_near(distance_between(rotated(rotation, own_up), up), 0, 1e-14);
        assert_ok(vast_ring_unwrap(12, &pos, &rotation, NULL));
        assert_near(distance_between(pos, flat), 0, 1e-13);
        assert_near(distance_between(rotated(rotation, flat), rotated(stood, flat)), 0, 1e-12);
    }
}

TEST(a_plain_ring_faces_inwards_and_closes) {
    vast_ring_vertex v[2 * (VAST_RING_SIDES + 1)];
    uint32_t indices[6 * VAST_RING_SIDES];
    assert_ok(vast_ring_mesh(12, 2, 0, v, indices, NULL));
    assert_memory_equal(&v[0].pos, &v[2 * VAST_RING_SIDES].pos, sizeof v->pos);
    double area = 0;
    for (size_t i = 0; i < COUNT(indices); i += 3) {
        vast_vec3 a = v[indices[i]].pos, b = v[indices[i + 1]].pos, c = v[indices[i + 2]].pos;
        double x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y);
        double y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
        assert_true(x * a.x + y * a.y < 0 && x * v[indices[i]].normal.x + y * v[indices[i]].normal.y > 0);
        area += hypot(x, y) / 2;
    }
    assert_near(area, 2 * 128 * 24 * sin(M_PI / 128), 1e-4);
}

TEST(a_bad_radius_or_height_is_refused_with_its_cause) {
    vast_dvec3 pos = {1, 13, 0};
    vast_error error;
    assert_int_equal(vast_ring_wrap(12, &pos, NULL, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "taller than the radius");
    assert_int_equal(vast_ring_wrap(0, &pos, NULL, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "radius must be positive");
    assert_near(pos.y, 13, 0);
    assert_int_equal(vast_ring_mesh(12, 2, 2, NULL, NULL, NULL), VAST_ERR_LIMIT);
}

TEST(a_point_too_far_to_measure_is_refused) {
    assert_int_equal(vast_ring_unwrap(12, &(vast_dvec3){1e200, 0, 0}, NULL, NULL), VAST_ERR_ARGUMENT);
}

RUN_TESTS(CASE(a_wrapped_pose_stands_towards_the_axis_and_unwraps), CASE(a_plain_ring_faces_inwards_and_closes),
          CASE(a_bad_radius_or_height_is_refused_with_its_cause), CASE(a_point_too_far_to_measure_is_refused))
