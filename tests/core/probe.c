#include "support/test.h"

#include <vast/motion.h>

static vast_dvec3 mix(vast_dvec3 a, vast_dvec3 b, double t) {
    return (vast_dvec3){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
}

typedef struct shape {
    vast_dvec3 points[3];
    vast_dquat rotation;
} shape;
typedef double distance_fn(const shape *s, vast_dvec3 p);

// The distance from a convex shape is convex along a line, so thirds can be cut away.
static double least_along(distance_fn *distance, const shape *s, vast_dvec3 a, vast_dvec3 b) {
    for (int i = 0; i < 40; i++) {
        vast_dvec3 near = mix(a, b, 1. / 3), far = mix(a, b, 2. / 3);
        if (distance(s, near) < distance(s, far))
            b = far;
        else
            a = near;
    }
    return distance(s, a);
}

static double from_point(const shape *s, vast_dvec3 p) {
    return distance_between(s->points[0], p);
}
static double from_line(const shape *s, vast_dvec3 p) {
    return least_along(from_point, &(shape){.points = {p}}, s->points[0], s->points[1]);
}
static double from_fan(const shape *s, vast_dvec3 p) {
    return from_line(&(shape){.points = {s->points[0], p}}, s->points[1]);
}
static double from_triangle(const shape *s, vast_dvec3 p) {
    return least_along(from_fan, &(shape){.points = {s->points[0], p}}, s->points[1], s->points[2]);
}
static double from_box(const shape *s, vast_dvec3 p) {
    vast_dquat q = s->rotation;
    vast_dvec3 c = s->points[0], half = s->points[1];
    p = rotated((vast_dquat){q.x, q.y, q.z, -q.w}, (vast_dvec3){p.x - c.x, p.y - c.y, p.z - c.z});
    return hypot(hypot(fmax(fabs(p.x) - half.x, 0), fmax(fabs(p.y) - half.y, 0)), fmax(fabs(p.z) - half.z, 0));
}

// The depth is right, and moving by it along the normal just clears the shape.
static void assert_contact(const vast_probe *probe, distance_fn *distance, const shape *s) {
    vast_dvec3 h = probe->half_axis, n = probe->contacts[0].normal;
    double gap = least_along(distance, s, h, (vast_dvec3){-h.x, -h.y, -h.z}), d = probe->contacts[0].depth_m;
    assert_int_equal(probe->count, gap < probe->radius_m);
    if (!probe->count || gap < 1e-4)
        return;
    assert_near(d, probe->radius_m - gap, 1e-5);
    vast_dvec3 a = {n.x * d + h.x, n.y * d + h.y, n.z * d + h.z}, b = {n.x * d - h.x, n.y * d - h.y, n.z * d - h.z};
    assert_near(least_along(distance, s, a, b), probe->radius_m, 1e-5);
}

TEST(boxes_and_capsules_agree_with_a_search) {
    for (int i = 0; i < 400; i++) {
        vast_dvec3 half = i % 4 == 0 ? (vast_dvec3){0} : i % 4 == 1 ? (vast_dvec3){0, 1, 0} : random_vector(1);
        vast_probe probe = {.half_axis = half, .radius_m = 1};
        shape box = {{random_vector(2), {0.3, 0.5, 1}}, i % 8 < 4 ? random_rotation() : (vast_dquat){0, 0, 0, 1}};
        vast_probe_box(&probe, &box.points[0], &box.rotation, &box.points[1]);
        assert_contact(&probe, from_box, &box);

        shape line = {.points = {random_vector(2), random_vector(2)}};
        if (i % 3 == 0)
            line.points[1] = (vast_dvec3){line.points[0].x, line.points[0].y + i % 2, line.points[0].z};
        probe.count = 0;
        vast_probe_capsule(&probe, &line.points[0], &line.points[1], 0);
        assert_contact(&probe, from_line, &line);
    }
}

TEST(a_triangle_agrees_with_a_search_from_its_front_and_is_not_felt_from_behind) {
    for (int i = 0; i < 16; i++) {
        vast_dquat q = random_rotation();
        double x = random_between(-1.5, 1), z = random_between(-1, 1.5);
        shape s = {.points = {rotated(q, (vast_dvec3){x, -0.6, z}), rotated(q, (vast_dvec3){x + 1.5, -0.6, z}),
                              rotated(q, (vast_dvec3){x, -0.6, z - 1.5})}};
        vast_probe probe = {.half_axis = rotated(q, random_vector(0.5)), .radius_m = 1};
        vast_probe_triangle(&probe, (vast_dvec3[]){s.points[1], s.points[0], s.points[2]});
        assert_int_equal(probe.count, 0);
        vast_probe_triangle(&probe, s.points);
        assert_contact(&probe, from_triangle, &s);
    }
}

TEST(a_full_probe_keeps_the_deepest) {
    vast_probe probe = {0};
    for (int i = 0; i < 100; i++)
        vast_probe_add(&probe, &(vast_dvec3){0, 2, 0}, i * 37 % 100);
    assert_int_equal(probe.count, VAST_MAX_CONTACTS);
    for (size_t i = 0; i < probe.count; i++)
        assert_true(probe.contacts[i].depth_m >= 100 - VAST_MAX_CONTACTS && probe.contacts[i].normal.y == 1);
}

RUN_TESTS(CASE(boxes_and_capsules_agree_with_a_search),
          CASE(a_triangle_agrees_with_a_search_from_its_front_and_is_not_felt_from_behind),
          CASE(a_full_probe_keeps_the_deepest))
