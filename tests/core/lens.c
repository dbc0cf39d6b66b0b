#include "support/test.h"

#include <vast/space/lens.h>

enum { MANY = 1003 };

static vast_lens usual_lens(void) {
    return (vast_lens){sizeof(vast_lens), .pos = parse_pos("26000ly,1au,-3"), .width_px = 1600, .height_px = 900,
                       .fov_y = 1};
}

static double length(vast_dvec3 v) {
    return distance_between(v, (vast_dvec3){0});
}

static vast_projected project(const vast_lens *lens, vast_pos pos, float radius_m) {
    vast_projected out;
    assert_ok(vast_lens_project(lens, &pos, &radius_m, 1, &out, NULL));
    return out;
}

TEST(what_lies_on_a_pixels_ray_projects_to_that_pixel) {
    for (int i = 0; i < 2000; i++) {
        vast_lens lens = usual_lens();
        double far_m = pow(10, random_between(-2, 27)), x = random_between(0, 1600), y = random_between(0, 900);
        lens.rotation = random_rotation();
        if (i % 2)
            lens.fov_y = 0, lens.height_m = far_m;
        vast_pos start;
        vast_dvec3 way;
        assert_ok(vast_lens_ray(&lens, x, y, &start, &way, NULL));
        vast_pos pos = moved(start, way.x * far_m, way.y * far_m, way.z * far_m);
        vast_projected p = project(&lens, pos, (float)(far_m / 100));
        vast_dquat q = lens.rotation;
        vast_dvec3 seen = rotated((vast_dquat){-q.x, -q.y, -q.z, q.w}, vast_pos_diff(&pos, &lens.pos));
        double px_a_metre = i % 2 ? 900 / far_m : 450 / tan(0.5) / -seen.z;
        assert_near(hypot(p.x_px - x, p.y_px - y), 0, 0.002);
        assert_near(hypot(800 + seen.x * px_a_metre - x, 450 - seen.y * px_a_metre - y), 0, 0.002);
        assert_near(p.distance_m / length(seen), 1, 3e-7);
        assert_near(p.size_px / (far_m / 50 * px_a_metre), 1, 2e-6);
    }
}

TEST(nothing_overflows_and_the_wide_kernel_gives_the_same_bits) {
    static vast_pos pos[MANY];
    static float radii[MANY];
    static vast_projected wide[MANY], scalar[MANY];
    for (int trial = 0; trial < 60; trial++) {
        vast_lens lens = usual_lens();
        lens.pos = random_pos();
        lens.rotation = trial % 3 ? random_rotation() : (vast_dquat){0};
        if (trial % 2)
            lens.fov_y = 0, lens.height_m = pow(10, random_between(-6, 30));
        for (size_t i = 0; i < MANY; i++) {
            pos[i] = i % 4 ? random_pos() : lens.pos;
            pos[i].z.lo ^= i % 3;
            radii[i] = (float)pow(10, random_between(-9, 38));
        }
        assert_ok(vast_lens_project(&lens, pos, trial % 5 ? radii : NULL, MANY, wide, NULL));
        lens.host = &(vast_host){sizeof(vast_host), .no_simd = 1};
        assert_ok(vast_lens_project(&lens, pos, trial % 5 ? radii : NULL, MANY, scalar, NULL));
        assert_memory_equal(wide, scalar, sizeof wide);
        for (size_t i = 0; i < MANY; i++) {
            double right = length(vast_pos_diff(&pos[i], &lens.pos));
            assert_true(isfinite(wide[i].x_px) && isfinite(wide[i].y_px) && isfinite(wide[i].size_px));
            assert_near(wide[i].distance_m, right, right * 3e-7);
        }
    }
}

TEST(sizes_are_true_floored_or_constant) {
    const double limits[][2] = {{0, 0}, {4, 0}, {12, 12}}, focal = 450 / tan(0.5);
    for (size_t i = 0; i < COUNT(limits); i++)
        for (int decade = 1; decade < 25; decade++) {
            vast_lens lens = usual_lens();
            lens.min_px = limits[i][0], lens.max_px = limits[i][1];
            double far_m = pow(10, decade), true_px = 2 * focal / far_m, factor;
            double right = i == 2 ? 12 : fmax(true_px, lens.min_px);
            vast_pos pos = moved(lens.pos, 0, 0, -far_m);
            assert_near(project(&lens, pos, 1).size_px / right, 1, 1e-6);
            assert_ok(vast_lens_magnify(&lens, &pos, 1, &factor, NULL));
            assert_near(true_px * factor / right, 1, 1e-12);
            assert_near(project(&lens, moved(lens.pos, 0, 0, far_m), 1).size_px, -1, 0);
        }
}

TEST(a_click_takes_what_is_in_front_and_nearest_the_cursor) {
    const vast_projected seen[] = {{100, 100, 1e9f, 80}, {110, 100, 1e20f, 2}, {90, 100, 1e3f, 1},
                                   {300, 100, 1e20f, 0}, {306, 100, 1e10f, 0}, {500, 100, 1, -1}};
    const float clicks[][2] = {{110, 0}, {92, 2}, {135, 0}, {302, 3}, {304, 4}, {500, 6}, {200, 6}};
    for (size_t i = 0; i < COUNT(clicks); i++)
        assert_int_equal(vast_projected_pick(seen, COUNT(seen), clicks[i][0], 100, 5), (size_t)clicks[i][1]);
    assert_int_equal(vast_projected_pick(NULL, 0, 0, 0, 5), 0);
}

TEST(pulling_in_keeps_direction_size_and_order) {
    vast_pos eye = parse_pos("26000ly,0,0");
    double last = 0;
    for (int step = 0; step < 64000; step++) {
        double far_m = pow(1.001, step);
        vast_pos pos = moved(eye, 0.6 * far_m, 0, -0.8 * far_m);
        vast_pulled p;
        assert_ok(vast_pull_in(&eye, 1000, 1e5, &pos, 1, &p, NULL));
        double near_m = length((vast_dvec3){p.pos_m.x, p.pos_m.y, p.pos_m.z});
        assert_true(near_m > last && near_m < 1e5 && (far_m > 1000 || p.scale == 1));
        assert_near(p.pos_m.x / near_m, 0.6, 1e-6);
        assert_near(p.scale * far_m / near_m, 1, 1e-6);
        last = near_m;
    }
}

static double depth_of(const float *m, float ahead) {
    return (m[14] - m[10] * ahead) / (m[15] - m[11] * ahead);
}

TEST(reversed_z_spans_its_range_and_reads_back) {
    float m[16];
    vast_lens lens = usual_lens();
    assert_ok(vast_lens_reversed_z(&lens, 1, 0.1, INFINITY, VAST_DEPTH_ZERO_TO_ONE, m, NULL));
    assert_near(m[5], 1 / tan(0.5), 1e-6);
    for (int decade = 0; decade <= 28; decade++) {
        float ahead = powf(10, (float)decade);
        assert_true(depth_of(m, ahead) > depth_of(m, ahead * 1.000001f));
        assert_near(vast_depth_to_distance(m, depth_of(m, ahead)) / ahead, 1, 1e-6);
    }
    for (uint32_t i = 0; i < 4; i++) {
        if (i == 2)
            lens.fov_y = 0, lens.height_m = 9e9;
        assert_ok(vast_lens_reversed_z(&lens, 1e-9, 2, 50, i % 2, m, NULL));
        assert_near(depth_of(m, 2), 1, 1e-6);
        assert_near(depth_of(m, 50), i % 2 ? -1 : 0, 1e-6);
        assert_near(vast_depth_to_distance(m, depth_of(m, 7)), 7, 1e-4);
    }
    assert_near(m[0], 2.0 / 16, 1e-7);
}

TEST(bad_lenses_are_refused) {
    vast_lens bad[6], good = usual_lens();
    for (size_t i = 0; i < COUNT(bad); i++)
        bad[i] = good;
    bad[0].fov_y = 0, bad[1].fov_y = 60, bad[2].height_m = 1, bad[3].width_px = NAN, bad[4].min_px = -1;
    bad[5].max_px = NAN;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(vast_lens_project(&bad[i], NULL, NULL, 0, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_lens_reversed_z(&good, 1, 0, 1, 0, (float[16]){0}, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_pull_in(&good.pos, 10, 10, NULL, 0, NULL, NULL), VAST_ERR_ARGUMENT);
}

RUN_TESTS(CASE(what_lies_on_a_pixels_ray_projects_to_that_pixel),
          CASE(nothing_overflows_and_the_wide_kernel_gives_the_same_bits), CASE(sizes_are_true_floored_or_constant),
          CASE(a_click_takes_what_is_in_front_and_nearest_the_cursor), CASE(pulling_in_keeps_direction_size_and_order),
          CASE(reversed_z_spans_its_range_and_reads_back), CASE(bad_lenses_are_refused))
