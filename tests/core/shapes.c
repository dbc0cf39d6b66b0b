// What each kind of shape does to the ground, and what is refused.
#include "support/shaped.h"

#define SHAPE(...) ((vast_land_shape){.struct_size = sizeof(vast_land_shape), __VA_ARGS__})
#define POINTS(...) .points = (vast_land_point[]){__VA_ARGS__}, .point_count = COUNT(((vast_land_point[]){__VA_ARGS__}))

static double level_ground(double x, double z) {
    (void)x, (void)z;
    return 100;
}

static double ramp(double x, double z) {
    return 100 + x / 8 + z / 4;
}

static void start(shaped *s, double (*height_at)(double, double), const vast_land_shape *shapes, size_t count) {
    assert_ok(shaped_create(
        s, (shaped_desc){.ground = {.shapes = shapes, .shape_count = count}, .height_at = height_at}, NULL));
}

static double height(const shaped *s, double x, double z) {
    return shaped_ground(s, x, z).height_m;
}

TEST(a_pad_is_level_to_its_rim_and_changes_nothing_past_its_falloff) {
    const double falloffs_m[] = {0, 2, 10, 100, 600};
    shaped bare, s;
    start(&bare, NULL, NULL, 0);
    for (size_t f = 0; f < COUNT(falloffs_m); f++) {
        start(&s, NULL,
              &SHAPE(POINTS({13, -7}), .effects = VAST_EFFECT_LEVEL, .radius_m = 8, .falloff_m = falloffs_m[f],
                     .level_m = 195.25),
              1);
        for (int i = 0; i < 300; i++) {
            const double turn = random_between(0, 2 * M_PI), in_m = i % 2 ? 8 : random_between(0, 8),
                         out_m = 8 + fmax(falloffs_m[f], 1.42) + (i % 2 ? 1e-6 : random_between(0, 60));
            const vast_ground inside = shaped_ground(&s, 13 + in_m * cos(turn), -7 + in_m * sin(turn));
            assert_true(inside.height_m == 195.25 && inside.slope == 0);
            const double x = 13 + out_m * cos(turn), z = -7 + out_m * sin(turn);
            assert_true(height(&s, x, z) == height(&bare, x, z));
        }
        shaped_destroy(&s);
    }
    shaped_destroy(&bare);
}

TEST(a_rise_is_half_done_halfway_down_its_falloff_and_shapes_go_by_order_and_key) {
    vast_land_shape shapes[] = {
        SHAPE(.key = 2, .effects = VAST_EFFECT_RAISE, .radius_m = 10, .falloff_m = 40, .raise_m = 6),
        SHAPE(.key = 1, .effects = VAST_EFFECT_LEVEL, .radius_m = 5, .level_m = 90, .strength = 0.5)};
    shaped s;
    start(&s, level_ground, shapes, 2);
    assert_near(height(&s, 30, 0), 103, 0.01);
    assert_near(height(&s, 0, 0), 101, 1e-5);
    shaped_destroy(&s);
    shapes[1].order = 1;
    start(&s, level_ground, shapes, 2);
    assert_near(height(&s, 0, 0), 98, 1e-5);
    shaped_destroy(&s);
}

static double way_to_edge(vast_land_point a, vast_land_point b, double x, double z) {
    const double dx = b.x_m - a.x_m, dz = b.z_m - a.z_m,
                 t = fmin(fmax(((x - a.x_m) * dx + (z - a.z_m) * dz) / (dx * dx + dz * dz), 0), 1);
    return hypot(a.x_m + t * dx - x, a.z_m + t * dz - z);
}

TEST(a_polygon_with_a_hole_covers_what_its_winding_number_says) {
    enum { SHELL = 301, ALL = SHELL + 5 };
    vast_land_point points[ALL];
    for (int i = 0; i < ALL; i++) {
        const double turn = i < SHELL ? 2 * M_PI * i / SHELL : -2 * M_PI * (i - SHELL) / 5,
                     out_m = i < SHELL ? 300 + 90 * sin(9 * turn) + random_between(0, 20) : 80;
        // Whole metres put corners level with samples.
        points[i] = (vast_land_point){round(out_m * cos(turn)), round(out_m * sin(turn))};
    }
    shaped s;
    start(&s, level_ground,
          &SHAPE(.outline = VAST_OUTLINE_POLYGON, .effects = VAST_EFFECT_RAISE, .raise_m = 1, .points = points,
                 .point_count = ALL, .hole_starts = (uint32_t[]){SHELL}, .hole_count = 1),
          1);
    int inside = 0, outside = 0;
    for (int n = 0; n < 1500; n++) {
        const double x = random_between(-420, 420), z = random_between(-420, 420);
        double turns = 0, nearest_m = INFINITY;
        for (int i = 0; i < ALL; i++) {
            const vast_land_point a = points[i], b = points[i == SHELL - 1 ? 0 : i == ALL - 1 ? SHELL : i + 1];
            turns += remainder(atan2(b.z_m - z, b.x_m - x) - atan2(a.z_m - z, a.x_m - x), 2 * M_PI) / (2 * M_PI);
            nearest_m = fmin(nearest_m, way_to_edge(a, b, x, z));
        }
        if (turns > 0.5 || nearest_m > 1.42)
            assert_near(height(&s, x, z), 100 + round(turns), 1e-5);
        inside += turns > 0.5, outside += turns < 0.5;
    }
    assert_true(inside > 300 && outside > 300);
    shaped_destroy(&s);
}

TEST(a_path_curves_through_its_points_and_a_stroke_goes_straight) {
    vast_land_shape shape = SHAPE(POINTS({0, 0}, {100, 0}, {100, 0}, {100, 100}), .outline = VAST_OUTLINE_STROKE,
                                  .effects = VAST_EFFECT_RAISE, .raise_m = 1, .radius_m = 0.5);
    shaped stroke, path;
    start(&stroke, level_ground, &shape, 1);
    shape.outline = VAST_OUTLINE_PATH;
    start(&path, level_ground, &shape, 1);
    for (size_t i = 0; i < shape.point_count; i++)
        assert_near(height(&path, shape.points[i].x_m, shape.points[i].z_m), 101, 1e-5);
    // The middle of a Hermite curve whose end tangents are (100, 0) and (50, 50).
    assert_near(height(&path, 56.25, -6.25), 101, 1e-5);
    assert_near(height(&path, 56.25, 0), 100, 1e-5);
    assert_near(height(&stroke, 56.25, -6.25), 100, 1e-5);
    assert_near(height(&stroke, 56.25, 0), 101, 1e-5);
    shaped_destroy(&stroke);
    shaped_destroy(&path);
}

TEST(a_graded_road_is_level_across_and_keeps_the_slope_along) {
    shaped s;
    start(&s, ramp,
          &SHAPE(POINTS({-300, -400}, {0, 0}, {600, 800}), .outline = VAST_OUTLINE_PATH, .effects = VAST_EFFECT_GRADE,
                 .radius_m = 4, .falloff_m = 10),
          1);
    for (int i = 0; i < 500; i++) {
        const double along_m = random_between(-499, 999), aside_m = random_between(-4, 4);
        assert_near(height(&s, 0.6 * along_m + 0.8 * aside_m, 0.8 * along_m - 0.6 * aside_m),
                    ramp(0.6 * along_m, 0.8 * along_m), 0.01);
    }
    shaped_destroy(&s);
}

TEST(the_verge_inside_a_hairpin_has_no_step) {
    shaped s;
    start(&s, ramp,
          &SHAPE(POINTS({200, -15}, {0, -15}, {0, 15}, {200, 15}), .outline = VAST_OUTLINE_STROKE,
                 .effects = VAST_EFFECT_GRADE, .radius_m = 3, .falloff_m = 40),
          1);
    // The two arms are 7.5 m apart in height, and samples 2 m apart.
    for (int z = -15; z < 15; z++)
        assert_true(shaped_ground(&s, 100, z + 0.5).slope < 2.6);
    assert_near(height(&s, 100, 15) - height(&s, 100, -15), 7.5, 0.01);
    shaped_destroy(&s);
}

TEST(smoothing_and_grading_take_out_an_earlier_bump_and_leave_a_later_one) {
    const vast_land_shape bump = SHAPE(.key = 1, POINTS({20, 0}), .effects = VAST_EFFECT_RAISE, .radius_m = 1,
                                       .falloff_m = 3, .raise_m = 2),
                          flatteners[] = {
                              SHAPE(.key = 2, .effects = VAST_EFFECT_SMOOTH, .radius_m = 70, .smooth_m = 24),
                              SHAPE(.key = 2, POINTS({-200, 0}, {200, 0}), .outline = VAST_OUTLINE_PATH,
                                    .effects = VAST_EFFECT_GRADE, .radius_m = 5)};
    for (int i = 0; i < 4; i++) {
        vast_land_shape shapes[] = {bump, flatteners[i / 2]};
        shapes[0].order = i % 2;
        shaped s;
        start(&s, ramp, shapes, 2);
        const double left_m = height(&s, 20, 0) - ramp(20, 0);
        assert_true(i % 2 ? fabs(left_m - 2) < 1e-3 : left_m > 0.02 && left_m < 0.4);
        assert_near(height(&s, -50, 0), ramp(-50, 0), 1e-3);
        shaped_destroy(&s);
    }
}

TEST(a_road_goes_all_the_way_round_a_ring) {
    const double lap_m = 2 * M_PI * 1500;
    const vast_land_shape road = SHAPE(POINTS({-100, 0}, {lap_m - 100, 0}), .outline = VAST_OUTLINE_STROKE,
                                       .effects = VAST_EFFECT_LEVEL, .level_m = 7, .radius_m = 4);
    shaped s;
    assert_ok(
        shaped_create(&s, (shaped_desc){.ground = {.shapes = &road, .shape_count = 1}, .ring_radius_m = 1500}, NULL));
    for (int i = 0; i < 300; i++) {
        const double x = i % 2 ? random_between(-120, 20) : random_between(0, lap_m);
        assert_true(height(&s, x, random_between(-4, 4)) == 7 && height(&s, x, 6) > 190);
    }
    shaped_destroy(&s);
}

// Discs of every size come and go. Each raises the ground by a metre, and lets a hundredth of the grass die.
TEST(a_point_meets_each_shape_that_is_over_it_once) {
    enum { DISCS = 400 };
    static vast_land_point middles[DISCS];
    static double radii_m[DISCS];
    shaped s;
    start(&s, level_ground, NULL, 0);
    int most = 0;
    for (int round = 0; round < 3; round++) {
        for (uint64_t i = 0; i < DISCS; i++) {
            if (radii_m[i] && random_bits() % 2) {
                assert_ok(vast_land_remove_shape(s.land, i, NULL));
                radii_m[i] = 0;
                continue;
            }
            radii_m[i] = exp2(random_between(3, 17));
            const vast_dvec3 at = random_vector(radii_m[i] + exp2(random_between(8, 13)));
            middles[i] = (vast_land_point){at.x, at.z};
            assert_ok(vast_land_set_shape(
                s.land,
                &SHAPE(.key = i, .points = &middles[i], .point_count = 1, .radius_m = radii_m[i],
                       .effects = VAST_EFFECT_RAISE | VAST_EFFECT_GRASS, .raise_m = 1, .grass_share = 0.99),
                NULL));
        }
        for (int n = 0; n < 24; n++) {
            const vast_dvec3 at = random_vector(exp2(random_between(8, 15)));
            int over = 0, doubtful = 0;
            for (int i = 0; i < DISCS; i++) {
                const double outside_m = hypot(at.x - middles[i].x_m, at.z - middles[i].z_m) - radii_m[i];
                over += radii_m[i] && outside_m <= 0;
                doubtful += radii_m[i] && outside_m > 0 && outside_m < 1.5;
            }
            const vast_pos pos = shaped_place(&s, at.x, at.z);
            vast_ground_sample sample;
            const vast_observer here = {.struct_size = sizeof here, .pos = pos, .physics_radius_m = 0.1};
            if (n % 2)
                assert_ok(vast_land_fill(s.land, s.loader, &here, 1, NULL));
            assert_ok(n % 2 ? vast_land_sample(s.land, &pos, &sample)
                            : vast_loader_sample(s.loader, &pos, &sample, NULL));
            assert_near(sample.grass_share, pow(0.99, over), 1e-6);
            assert_near(sample.height_m, 100 + over + doubtful / 2.0, doubtful / 2.0 + 1e-4);
            most = over > most ? over : most;
        }
    }
    assert_true(most > 70);
    shaped_destroy(&s);
}

static vast_ground_sample sample_under_pile(uint32_t effect, size_t count) {
    vast_land_shape *pile = calloc(count, sizeof *pile);
    for (uint64_t i = 0; i < count; i++)
        pile[i] = SHAPE(.key = i * 7919 % count, .radius_m = 3000, .effects = effect, .grass_share = 0.999,
                        .water_m = 200 + (double)(i * 7919 % count));
    shaped s;
    start(&s, level_ground, pile, count);
    free(pile);
    const vast_observer here = {.struct_size = sizeof here, .pos = shaped_place(&s, 9, 9), .physics_radius_m = 0.1};
    vast_ground_sample sample;
    assert_ok(vast_land_fill(s.land, s.loader, &here, 1, NULL));
    assert_ok(vast_land_sample(s.land, &here.pos, &sample));
    shaped_destroy(&s);
    return sample;
}

TEST(a_footstep_feels_every_shape_of_a_deep_pile_in_order) {
    assert_near(sample_under_pile(VAST_EFFECT_GRASS, 2500).grass_share, pow(0.999, 2500), 1e-6);
    assert_true(sample_under_pile(VAST_EFFECT_WATER, 2500).water_m == 2699);
}

static void assert_refused(vast_land_shape shape, vast_result result, const char *why) {
    vast_error error;
    shape.effects = shape.effects ? shape.effects : VAST_EFFECT_RAISE;
    assert_int_equal(vast_land_shape_check(NULL, &shape, &error), result);
    assert_contains(error.message, why);
    shaped s;
    assert_int_equal(shaped_create(&s, (shaped_desc){.ground = {.shapes = &shape, .shape_count = 1}}, &error), result);
    assert_contains(error.message, why);
    shaped_destroy(&s);
}

TEST(a_shape_that_makes_no_sense_is_refused_by_name) {
    const uint32_t polygon = VAST_OUTLINE_POLYGON;
    const vast_result bad = VAST_ERR_ARGUMENT;
    assert_refused(SHAPE(.outline = polygon, POINTS({0, 0}, {9, 9}, {9, 0}, {0, 9})), bad,
                   "crosses itself: the edge from point 1 meets the edge from point 3");
    assert_refused(SHAPE(.outline = polygon, POINTS({0, 0}, {4, 4}, {8, 8}, {8, 0}, {4, 4}, {0, 8})), bad,
                   "crosses itself");
    assert_refused(SHAPE(.outline = polygon, POINTS({0, 0}, {9, 0}, {0, 9}, {1, 1}, {20, 1}, {1, 2}),
                         .hole_starts = (uint32_t[]){3}, .hole_count = 1),
                   bad, "crosses itself");
    assert_refused(SHAPE(.outline = polygon, POINTS({0, 0}, {9, 0}, {0, 9}, {20, 1}, {22, 1}, {21, 3}),
                         .hole_starts = (uint32_t[]){3}, .hole_count = 1),
                   bad, "point 4 is outside its polygon");
    assert_refused(SHAPE(.outline = polygon, POINTS({0, 0}, {1, 1}, {2, 2})), bad, "no area");
    assert_refused(SHAPE(.outline = polygon, POINTS({1, 1}, {1, 1}, {1, 1})), bad, "no area");
    assert_refused(SHAPE(.outline = polygon, POINTS({0, 0}, {1, 1})), bad, "three points");
    assert_refused(SHAPE(.outline = polygon, POINTS({0, 0}, {9, 0}, {0, 9}, {1, 1}), .hole_starts = (uint32_t[]){3},
                         .hole_count = 1),
                   bad, "three points");
    assert_refused(SHAPE(.outline = polygon, POINTS({0, 0}, {1, NAN}, {2, 0})), bad, "point 2 of the shape is NaN");
    assert_refused(SHAPE(POINTS({INFINITY, 0}), .radius_m = 1), VAST_ERR_LIMIT, "1000 km");
    assert_refused(SHAPE(.outline = VAST_OUTLINE_PATH, .radius_m = 1, .point_count = VAST_MAX_SHAPE_POINTS + 1),
                   VAST_ERR_LIMIT, "at most 16384 points");
    assert_refused(SHAPE(.radius_m = NAN), bad, "radius is NaN");
    assert_refused(SHAPE(.radius_m = 0), bad, "no radius");
    assert_refused(SHAPE(.radius_m = 1, .falloff_m = -1), bad, "falloff is from 0");
    assert_refused(SHAPE(.radius_m = 1, .effects = VAST_EFFECT_WATER, .water_m = NAN), bad, "water level is NaN");
    assert_refused(SHAPE(.radius_m = 1, .effects = VAST_EFFECT_PLANTS, .plant_share = 9), bad, "from 0 to 8");
    assert_refused(SHAPE(.radius_m = 1, .effects = VAST_EFFECT_GRADE), bad, "only a path");
    assert_refused(SHAPE(.radius_m = 1, .effects = VAST_EFFECT_LEVEL | VAST_EFFECT_SMOOTH), bad, "only one");
    assert_refused(SHAPE(.radius_m = 1, .effects = 1 << 20), VAST_ERR_VERSION, "does not know");
}

TEST(polygons_as_maps_have_them_are_taken) {
    const vast_land_shape shapes[] = {
        SHAPE(POINTS({0, 0}, {9, 0}, {9, 0}, {9, 5}, {9, 9}, {0, 0})),
        SHAPE(POINTS({0, 0}, {9, 0}, {0, 9}, {4, 0}, {1, 3}, {3, 3}), .hole_starts = (uint32_t[]){3}, .hole_count = 1)};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        vast_land_shape shape = shapes[i];
        shape.outline = VAST_OUTLINE_POLYGON, shape.effects = VAST_EFFECT_PLANTS;
        assert_ok(vast_land_shape_check(NULL, &shape, NULL));
    }
}

TEST(a_land_refuses_shapes_that_do_not_fit_it) {
    const vast_land_shape pad = SHAPE(.radius_m = 1, .effects = VAST_EFFECT_LEVEL);
    const struct {
        vast_land_shape second;
        const char *why;
    } cases[] = {{pad, "shape 1: an earlier shape has the same key"},
                 {SHAPE(.key = 1, .radius_m = 1, .effects = VAST_EFFECT_MATERIAL, .material = 1), "material 1"},
                 {SHAPE(.key = 1, .radius_m = 1, .effects = VAST_EFFECT_PLANTS, .only_species = 2), "species 1"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        shaped s;
        vast_error error;
        const vast_land_shape shapes[] = {pad, cases[i].second};
        assert_int_not_equal(shaped_create(&s, (shaped_desc){.ground = {.shapes = shapes, .shape_count = 2}}, &error),
                             VAST_OK);
        assert_contains(error.message, cases[i].why);
        shaped_destroy(&s);
    }
}

RUN_TESTS(CASE(a_pad_is_level_to_its_rim_and_changes_nothing_past_its_falloff),
          CASE(a_rise_is_half_done_halfway_down_its_falloff_and_shapes_go_by_order_and_key),
          CASE(a_polygon_with_a_hole_covers_what_its_winding_number_says),
          CASE(a_path_curves_through_its_points_and_a_stroke_goes_straight),
          CASE(a_graded_road_is_level_across_and_keeps_the_slope_along), CASE(the_verge_inside_a_hairpin_has_no_step),
          CASE(smoothing_and_grading_take_out_an_earlier_bump_and_leave_a_later_one),
          CASE(a_road_goes_all_the_way_round_a_ring), CASE(a_footstep_feels_every_shape_of_a_deep_pile_in_order),
          CASE(a_point_meets_each_shape_that_is_over_it_once), CASE(a_shape_that_makes_no_sense_is_refused_by_name),
          CASE(polygons_as_maps_have_them_are_taken), CASE(a_land_refuses_shapes_that_do_not_fit_it))
