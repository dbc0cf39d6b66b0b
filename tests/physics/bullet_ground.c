// Bullet's engine alone, with no driver: its colliders, and what bodies, probes and casts meet.
#include "physics/support/bullet_ray.h"
#include "support/test.h"

enum { SQUARES = 8, POINTS = SQUARES + 1, MOST = 8 };
static const double STEP_S = 1.0 / 60, SPACING_M = 2, PIECE_M = SQUARES * 2, MASS_KG = 20;
static const vast_dquat UPRIGHT = {0, 0, 0, 1};
static const vast_engine_shape BALL = {.kind = VAST_SHAPE_CAPSULE, .radius_m = 0.5},
                               CRATE = {.kind = VAST_SHAPE_BOX, .half_m = {0.5, 0.5, 0.5}},
                               LOG = {.kind = VAST_SHAPE_CAPSULE, .half_m = {0, 0, 1}, .radius_m = 0.5},
                               CUSHION = {.kind = VAST_SHAPE_BOX, .half_m = {0.4, 0.3, 0.4}, .radius_m = 0.2};

typedef struct scene {
    vast_physics *physics;
    vast_engine engine;
    void *world, *body, *colliders[MOST];
    size_t collider_count;
    btDiscreteDynamicsWorld *seen;
} scene;

static void see_world(void *user, btDiscreteDynamicsWorld *world) {
    ((scene *)user)->seen = world;
}

static void open_scene(scene *s) {
    *s = (scene){0};
    vast_bullet_desc desc = {.struct_size = sizeof desc, .user = s, .prepare_world = see_world};
    assert_ok(vast_bullet_physics_create(NULL, &desc, &s->physics, NULL));
    s->engine = *vast_physics_engine(s->physics);
    assert_ok(s->engine.create_world(s->engine.user, &s->world, NULL));
}

static void close_scene(scene *s) {
    if (s->body) {
        assert_ok(s->engine.move_body(s->engine.user, s->body, s->world, NULL, &(vast_dvec3){0}, NULL));
        s->engine.destroy_body(s->engine.user, s->body);
    }
    while (s->collider_count)
        s->engine.destroy_collider(s->engine.user, s->world, s->colliders[--s->collider_count]);
    s->engine.destroy_world(s->engine.user, s->world);
    vast_physics_destroy(s->physics);
}

static void add_collider(scene *s, const vast_engine_shape *shape, vast_dvec3 pos, vast_dquat rotation) {
    assert_ok(s->engine.create_collider(s->engine.user, s->world, shape, &pos, &rotation,
                                        &s->colliders[s->collider_count++], NULL));
}

static void add_body(scene *s, const vast_engine_shape *shape, vast_local start) {
    assert_ok(s->engine.create_body(s->engine.user, shape, MASS_KG, &s->body, NULL));
    assert_ok(s->engine.add_body(s->engine.user, s->body, NULL));
    s->engine.write_body(s->engine.user, s->body, &start);
    assert_ok(s->engine.move_body(s->engine.user, s->body, NULL, s->world, &(vast_dvec3){0}, NULL));
}

static vast_engine_body read_body(const scene *s) {
    vast_engine_body now = {0};
    s->engine.read_body(s->engine.user, s->body, &now);
    return now;
}

static vast_local step(scene *s, int count) {
    for (int i = 0; i < count; i++) {
        if (!read_body(s).is_asleep)
            s->engine.push_body(s->engine.user, s->body, &(vast_dvec3){0, -10 * MASS_KG, 0}, &(vast_dvec3){0});
        assert_ok(s->engine.step(s->engine.user, &s->world, 1, STEP_S, NULL));
    }
    return read_body(s).state;
}

typedef double height_fn(double x, double z);

static double flat(double x, double z) {
    return 0 * (x + z);
}
static double slope(double x, double z) {
    return 0.5 * x + 0 * z;
}
// It falls away from the seam between the first two pieces.
static double brow(double x, double z) {
    return x < PIECE_M ? 0 * z : 0.2 * (PIECE_M - x);
}
static double rough(double x, double z) {
    return 700 + 3 * sin(1.3 * x + 0.4) * cos(0.9 * z) + 0.2 * x;
}

// Four pieces in a row along X, as heights and as triangles in turn. Their arrays are spoilt afterwards.
static void add_ground(scene *s, height_fn *height, vast_dvec3 pos, vast_dquat rotation) {
    static float heights[POINTS * POINTS];
    static vast_vec3 vertices[POINTS * POINTS];
    static uint32_t indices[6 * SQUARES * SQUARES];
    for (int piece = 0; piece < 4; piece++) {
        size_t count = 0;
        for (uint32_t i = 0; i < POINTS * POINTS; i++) {
            uint32_t column = i % POINTS, row = i / POINTS;
            heights[i] = (float)height(piece * PIECE_M + column * SPACING_M, row * SPACING_M);
            vertices[i] = (vast_vec3){(float)(column * SPACING_M), heights[i], (float)(row * SPACING_M)};
            const uint32_t square[] = {i, i + POINTS, i + POINTS + 1, i, i + POINTS + 1, i + 1};
            for (int k = 0; k < 6 && column < SQUARES && row < SQUARES; k++)
                indices[count++] = square[k];
        }
        vast_engine_shape shape = {.kind = piece % 2 ? VAST_SHAPE_TRIANGLES : VAST_SHAPE_HEIGHTS,
                                   .heights = heights,
                                   .squares = SQUARES,
                                   .spacing_m = SPACING_M,
                                   .vertices = vertices,
                                   .vertex_count = COUNT(vertices),
                                   .indices = indices,
                                   .index_count = count,
                                   .scale = 1};
        vast_dvec3 along = rotated(rotation, (vast_dvec3){piece * PIECE_M, 0, 0});
        add_collider(s, &shape, (vast_dvec3){pos.x + along.x, pos.y + along.y, pos.z + along.z}, rotation);
        memset(heights, 0xff, sizeof heights);
        memset(vertices, 0xff, sizeof vertices);
        memset(indices, 0xff, sizeof indices);
    }
}

static void open_on_ground(scene *s, height_fn *height, const vast_engine_shape *shape, vast_local start) {
    open_scene(s);
    add_ground(s, height, (vast_dvec3){0}, UPRIGHT);
    add_body(s, shape, start);
}

static double on_triangles(height_fn *height, double x, double z) {
    double x0 = floor(x / SPACING_M) * SPACING_M, z0 = floor(z / SPACING_M) * SPACING_M;
    double u = (x - x0) / SPACING_M, v = (z - z0) / SPACING_M, x1 = x0 + SPACING_M, z1 = z0 + SPACING_M;
    return height(x0, z0) * (1 - fmax(u, v)) + (u > v ? height(x1, z0) : height(x0, z1)) * fabs(u - v) +
           height(x1, z1) * fmin(u, v);
}

static double length_of(vast_dvec3 v) {
    return distance_between(v, (vast_dvec3){0});
}

static vast_dvec3 placed(vast_dvec3 zero, vast_dquat rotation, vast_dvec3 point) {
    point = rotated(rotation, point);
    return (vast_dvec3){zero.x + point.x, zero.y + point.y, zero.z + point.z};
}

TEST(ground_is_within_a_millimetre_at_any_angle_after_many_shifts) {
    for (int round = 0; round < 4; round++) {
        scene s;
        vast_dquat rotation = round ? random_rotation() : UPRIGHT;
        vast_dvec3 zero = rotated(rotation, (vast_dvec3){-30, -700, -5});
        open_scene(&s);
        add_ground(&s, rough, zero, rotation);
        for (int i = 0; i < 1000; i++) {
            vast_dvec3 offset = random_vector(3);
            s.engine.shift_world(s.engine.user, s.world, &offset);
            zero = placed(zero, UPRIGHT, offset);
        }
        for (int i = 0; i < 1000; i++) {
            double x = random_between(0.01, 4 * PIECE_M - 0.01), z = random_between(0.01, PIECE_M - 0.01), share;
            vast_dvec3 from = placed(zero, rotation, (vast_dvec3){x, 730, z}),
                       to = placed(zero, rotation, (vast_dvec3){x, 690, z});
            assert_true(bullet_ray(s.seen, &from, &to, &share, NULL));
            assert_near(730 - 40 * share, on_triangles(rough, x, z), 0.001);
        }
        close_scene(&s);
    }
}

TEST(every_shape_rests_on_the_ground_and_sleeps) {
    const vast_engine_shape *shapes[] = {&BALL, &CRATE, &LOG, &CUSHION};
    const vast_dvec3 places[] = {{5.3, 1, 4.4}, {4, 1, 4}, {PIECE_M, 1, 5}, {PIECE_M + 3.2, 1, 6.1}};
    for (size_t i = 0; i < COUNT(shapes) * COUNT(places); i++) {
        scene s;
        vast_dvec3 start = places[i % COUNT(places)];
        open_on_ground(&s, flat, shapes[i / COUNT(places)], (vast_local){start, UPRIGHT});
        vast_local end = step(&s, 200);
        assert_near(end.pos.y, 0.5, 0.001);
        assert_near(hypot(end.pos.x - start.x, end.pos.z - start.z), 0, 0.01);
        assert_true(read_body(&s).is_asleep);
        close_scene(&s);
    }
}

TEST(a_ball_rolls_over_edges_and_seams_with_no_bump) {
    const double speeds[] = {0.1, 1, 5, 15};
    for (size_t i = 0; i < COUNT(speeds); i++)
        for (int askew = 0; askew < 2; askew++) {
            scene s;
            vast_dvec3 v = {speeds[i], 0, 0.1 * askew * speeds[i]}, start = {PIECE_M - speeds[i], 0.5, 4};
            open_on_ground(&s, flat, &BALL, (vast_local){start, UPRIGHT, v, {2 * v.z, 0, -2 * v.x}});
            for (int tick = 0; tick < 180; tick++) {
                vast_local now = step(&s, 1);
                assert_near(distance_between(now.velocity, v), 0, 0.005);
                assert_near(now.pos.y, 0.5, 0.001);
            }
            close_scene(&s);
        }
}

TEST(a_crate_slides_over_edges_and_seams_as_far_as_its_friction_says) {
    for (int i = 0; i < 24; i++) {
        scene s;
        double speed = random_between(2, 20), heading = i % 2 ? random_between(-3, 3) : 0;
        vast_local start = {{PIECE_M - random_between(0.5, 3), 0.5, i % 4 ? random_between(3, 13) : 8.5},
                            {0, sin(heading / 2), 0, cos(heading / 2)},
                            {speed, 0, 0}},
                   now = start;
        open_on_ground(&s, flat, &CRATE, start);
        for (int tick = 0; tick < 160; tick++) {
            now = step(&s, 1);
            assert_near(now.pos.y, 0.5, 0.001);
            assert_near(now.velocity.y, 0, 0.005);
        }
        double slide_m = speed * speed / (2 * 0.8 * 10) - speed * STEP_S / 2;
        assert_near(now.pos.x - start.pos.x, slide_m, 0.005);
        close_scene(&s);
    }
}

TEST(a_crate_slides_over_a_brow_and_does_not_stub) {
    for (int i = 0; i < 20; i++) {
        scene s;
        vast_local now = {{PIECE_M - random_between(1, 2), 0.5, random_between(3, 13)}, UPRIGHT, {8, 0, 0}};
        open_on_ground(&s, brow, &CRATE, now);
        while (now.pos.x < PIECE_M + 0.5) {
            double before = now.velocity.x;
            now = step(&s, 1);
            // Friction tips it over the edge, which presses it a little harder, and lifts its middle.
            assert_true(before - now.velocity.x < 1.5 * 0.8 * 10 * STEP_S);
            assert_true(now.pos.y < 0.505);
        }
        close_scene(&s);
    }
}

static double ridge(double x, double z) {
    return -0.5 * fabs(x - PIECE_M) + 0 * z;
}

TEST(a_ridge_on_a_seam_holds_what_is_balanced_on_it) {
    const vast_engine_shape *shapes[] = {&BALL, &CRATE, &LOG};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        scene s;
        open_on_ground(&s, ridge, shapes[i], (vast_local){{PIECE_M, 0.5, 5.7}, UPRIGHT});
        assert_near(step(&s, 20).pos.y, 0.5, 0.003);
        close_scene(&s);
    }
}

static double plateau(double x, double z) {
    return fabs(x - 24) <= 6 && fabs(z - 8) <= 4 ? 0 : -3;
}

TEST(a_slab_that_overhangs_a_plateau_on_every_side_rests_on_it) {
    scene s;
    vast_engine_shape slab = {.kind = VAST_SHAPE_BOX, .half_m = {7, 0.5, 5}};
    open_on_ground(&s, plateau, &slab, (vast_local){{24, 0.5, 8}, UPRIGHT});
    for (int tick = 0; tick < 150; tick++)
        assert_near(distance_between(step(&s, 1).pos, (vast_dvec3){24, 0.5, 8}), 0, 0.001);
    assert_true(read_body(&s).is_asleep);
    close_scene(&s);
}

TEST(a_crate_stays_put_on_a_slope_that_its_friction_holds) {
    scene s;
    double tilt = atan(0.5);
    vast_local start = {{9 - 0.5 * sin(tilt), 4.5 + 0.5 * cos(tilt), 5.3}, {0, 0, sin(tilt / 2), cos(tilt / 2)}};
    open_on_ground(&s, slope, &CRATE, start);
    assert_near(distance_between(step(&s, 200).pos, start.pos), 0, 0.005);
    assert_true(read_body(&s).is_asleep);
    close_scene(&s);
}

TEST(a_torque_too_weak_to_tip_a_crate_does_not_move_it) {
    scene s;
    vast_dvec3 start = {5.3, 0.5, 4.4};
    open_on_ground(&s, flat, &CRATE, (vast_local){start, UPRIGHT});
    for (int tick = 0; tick < 100; tick++) {
        s.engine.push_body(s.engine.user, s.body, &(vast_dvec3){0}, &(vast_dvec3){0, 0, 3 * MASS_KG});
        assert_near(distance_between(step(&s, 1).pos, start), 0, 0.002);
    }
    close_scene(&s);
}

TEST(a_plank_whose_middle_lands_under_the_ground_comes_back_up) {
    scene s;
    vast_engine_shape plank = {.kind = VAST_SHAPE_BOX, .half_m = {1, 0.1, 0.3}};
    open_on_ground(&s, flat, &plank, (vast_local){{PIECE_M, -0.05, 4.2}, UPRIGHT, {0, -10, 0}});
    for (int tick = 0; tick < 60; tick++)
        assert_true(step(&s, 1).pos.y < 0.102);
    assert_near(step(&s, 1).pos.y, 0.1, 0.001);
    close_scene(&s);
}

static double hills(double x, double z) {
    return 0.15 * (pow(x - 32, 2) / 10 + pow(z - 8, 2)) + 0.5 * sin(1.3 * x) * cos(0.9 * z);
}

TEST(what_tumbles_over_hills_never_sinks_or_gains_energy) {
    const vast_engine_shape *shapes[] = {&BALL, &CRATE, &LOG, &CUSHION};
    for (size_t i = 0; i < 10 * COUNT(shapes); i++) {
        scene s;
        double x = random_between(22, 42), z = random_between(5, 11), top_m = hills(x, z) + 2.5;
        open_on_ground(&s, hills, shapes[i % COUNT(shapes)], (vast_local){{x, top_m, z}, random_rotation()});
        for (int tick = 0; tick < 400; tick++) {
            vast_local now = step(&s, 1);
            assert_true(now.pos.y > on_triangles(hills, now.pos.x, now.pos.z) + 0.3);
            assert_true(now.pos.y + pow(length_of(now.velocity), 2) / 20 < top_m);
        }
        close_scene(&s);
    }
}

// A table that is 2 wide and 1 high.
static const vast_vec3 TABLE_CORNERS[] = {{-1, 0, -1}, {1, 0, -1}, {-1, 1, -1}, {1, 1, -1},
                                          {-1, 0, 1},  {1, 0, 1},  {-1, 1, 1},  {1, 1, 1}};
static const uint32_t TABLE_FACES[] = {2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7,
                                       1, 7, 5, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};

static void open_on_tables(scene *s, vast_local start) {
    vast_engine_shape table = {.kind = VAST_SHAPE_TRIANGLES,
                               .is_shared = 1,
                               .vertices = TABLE_CORNERS,
                               .vertex_count = COUNT(TABLE_CORNERS),
                               .indices = TABLE_FACES,
                               .index_count = COUNT(TABLE_FACES),
                               .scale = 1};
    open_scene(s);
    add_collider(s, &table, (vast_dvec3){-20, 0, 0}, UPRIGHT);
    table.scale = 3;
    add_collider(s, &table, (vast_dvec3){0}, UPRIGHT);
    add_ground(s, flat, (vast_dvec3){-30, 0, -8}, UPRIGHT);
    add_body(s, &CRATE, start);
}

TEST(props_of_one_mesh_have_each_its_own_scale) {
    const vast_dvec3 rests[] = {{-20, 1.5, 0}, {0, 3.5, 0}, {2.7, 3.5, 1}, {-19.25, 1.5, 0.75}};
    for (size_t i = 0; i < COUNT(rests); i++) {
        scene s;
        open_on_tables(&s, (vast_local){{rests[i].x, rests[i].y + 0.01, rests[i].z}, UPRIGHT});
        assert_near(distance_between(step(&s, 150).pos, rests[i]), 0, 0.005);
        close_scene(&s);
    }
}

TEST(a_crate_slides_off_a_prop_and_is_stopped_by_its_side) {
    scene s;
    open_on_tables(&s, (vast_local){{-1, 3.5, 0.3}, UPRIGHT, {10, 0, 0}});
    assert_true(step(&s, 60).pos.x > 5);
    close_scene(&s);
    open_on_tables(&s, (vast_local){{-4.5, 0.5, 0.3}, UPRIGHT, {5, 0, 0}});
    assert_near(step(&s, 90).pos.x, -3.5, 0.01);
    close_scene(&s);
}

// From a point in a shape's own axes to its surface.
static double gap_to(const vast_engine_shape *shape, vast_dvec3 p) {
    return length_of((vast_dvec3){fmax(fabs(p.x) - shape->half_m.x, 0), fmax(fabs(p.y) - shape->half_m.y, 0),
                                  fmax(fabs(p.z) - shape->half_m.z, 0)}) -
           shape->radius_m;
}

TEST(probes_and_casts_meet_each_shape_where_it_is) {
    const vast_engine_shape *shapes[] = {&BALL, &CRATE, &LOG, &CUSHION};
    int hits = 0, misses = 0;
    for (size_t i = 0; i < 400; i++) {
        scene s;
        const vast_engine_shape *shape = shapes[i % COUNT(shapes)];
        vast_local pose = {{900, -300, 64}, random_rotation()};
        open_scene(&s);
        add_body(&s, shape, pose);
        vast_dvec3 a = rotated(random_rotation(), (vast_dvec3){3, 0, 0}), b = random_vector(1.2), normal;
        vast_dvec3 from = placed(pose.pos, pose.rotation, a), to = placed(pose.pos, pose.rotation, b);

        vast_probe probe = {.radius_m = 3};
        s.engine.probe_body(s.engine.user, s.body, &from, &probe);
        assert_int_equal(probe.count, 1);
        assert_near(probe.contacts[0].depth_m, 3 - gap_to(shape, a), 1e-3);

        double radius_m = i / COUNT(shapes) % 2 ? 0.25 : 0, share, first = 2, least_m = INFINITY;
        for (int k = 10000; k >= 0; k--) {
            double t = k / 1e4;
            vast_dvec3 at = {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z)};
            least_m = fmin(least_m, gap_to(shape, at) - radius_m);
            first = gap_to(shape, at) <= radius_m ? t : first;
        }
        bool has_hit = s.engine.cast_body(s.engine.user, s.body, &from, &to, radius_m, &share, &normal);
        if (first <= 1) {
            hits++;
            assert_true(has_hit);
            assert_near(share, first, 3e-4);
            assert_near(length_of(normal), 1, 1e-9);
            assert_true(normal.x * (to.x - from.x) + normal.y * (to.y - from.y) + normal.z * (to.z - from.z) < 0);
        } else if (least_m > 1e-3) {
            misses++;
            assert_false(has_hit);
        }
        close_scene(&s);
    }
    assert_true(hits > 100 && misses > 100);
}

RUN_TESTS(CASE(ground_is_within_a_millimetre_at_any_angle_after_many_shifts),
          CASE(every_shape_rests_on_the_ground_and_sleeps), CASE(a_ball_rolls_over_edges_and_seams_with_no_bump),
          CASE(a_crate_slides_over_edges_and_seams_as_far_as_its_friction_says),
          CASE(a_crate_slides_over_a_brow_and_does_not_stub), CASE(a_ridge_on_a_seam_holds_what_is_balanced_on_it),
          CASE(a_slab_that_overhangs_a_plateau_on_every_side_rests_on_it),
          CASE(a_crate_stays_put_on_a_slope_that_its_friction_holds),
          CASE(a_torque_too_weak_to_tip_a_crate_does_not_move_it),
          CASE(a_plank_whose_middle_lands_under_the_ground_comes_back_up),
          CASE(what_tumbles_over_hills_never_sinks_or_gains_energy), CASE(props_of_one_mesh_have_each_its_own_scale),
          CASE(a_crate_slides_off_a_prop_and_is_stopped_by_its_side),
          CASE(probes_and_casts_meet_each_shape_where_it_is))
