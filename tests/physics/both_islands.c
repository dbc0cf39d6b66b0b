// Bodies far from zero and from each other, on each engine.
#include "physics/support/space.h"

static const vast_dvec3 STILL = {0}, CRATE = {0.5, 0.5, 0.5};
static const vast_gravity_field DOWN = {sizeof DOWN, .strength_m_s2 = VAST_STANDARD_GRAVITY};

static vast_body_id add_floor(vast_physics *physics, vast_pos top) {
    return add_box(physics, moved(top, 0, -1, 0), STILL, (vast_dvec3){20, 1, 20}, 0);
}

TEST(three_millimetres_a_second_go_thirty_in_ten_seconds_anywhere) {
    const char *places[] = {"10km,0,0", "26000ly,0,0"};
    for (size_t i = 0; i < COUNT(places); i++) {
        space s = space_create(NULL);
        const vast_pos start = parse_pos(places[i]);
        add_ball(s.physics, (vast_pos){0}, STILL, 1, 1);
        const vast_body_id alone = add_ball(s.physics, start, (vast_dvec3){0.003, 0, 0}, 1, 1);
        // Beside something fixed, an engine would put it to sleep.
        add_box(s.physics, moved(start, 0, 102, 0), STILL, CRATE, 0);
        const vast_body_id beside = add_ball(s.physics, moved(start, 0, 100, 0), (vast_dvec3){0.003, 0, 0}, 1, 1);
        space_run(&s, 10);
        assert_near(offset_of(s.physics, alone, start).x, 0.030, 1e-4);
        assert_near(offset_of(s.physics, beside, start).x, 0.030, 1e-4);
        space_destroy(&s);
    }
}

TEST(neighbours_far_from_zero_share_an_island_and_part) {
    space s = space_create(NULL);
    const vast_body_id a = add_ball(s.physics, parse_pos("99999.25,0,0"), STILL, 1, 1),
                       b = add_ball(s.physics, parse_pos("100000.75,0,0"), STILL, 1, 1);
    assert_ok(vast_physics_regroup(s.physics, NULL));
    assert_true(share_an_island(s.physics, a, b));
    assert_near(engine_body_of(s.physics, b).state.pos.x - engine_body_of(s.physics, a).state.pos.x, 1.5, 0);
    space_run(&s, 1);
    assert_true(offset_of(s.physics, b, state_of(s.physics, a).pos).x > 1.95);
    space_destroy(&s);
}

TEST(a_teleport_arrives_exactly_and_takes_its_first_step_there) {
    space s = space_create(NULL);
    const vast_pos there = parse_pos("5000000.3,0,0");
    const vast_body_id left = add_box(s.physics, moved((vast_pos){0}, 1.01, 0, 0), STILL, CRATE, 10),
                       crate = add_box(s.physics, moved(there, 0.99, 0, 0), STILL, CRATE, 10),
                       player = add_ball(s.physics, (vast_pos){0}, STILL, 0.5, 10);
    space_run(&s, 0.5);
    assert_ok(vast_physics_set(s.physics, player, &(vast_body){.pos = there, .velocity = {6, 0, 0}}, NULL));
    const vast_pos set = state_of(s.physics, player).pos;
    assert_memory_equal(&set, &there, sizeof there);
    assert_ok(vast_physics_regroup(s.physics, NULL));
    assert_near(offset_of(s.physics, player, there).x, 0, 1e-6);
    step_ticks(s.physics, &s.tick, 1);
    assert_true(share_an_island(s.physics, player, crate));
    assert_true(state_of(s.physics, crate).velocity.x > 2);
    assert_near(state_of(s.physics, left).velocity.x, 0, 0);
    space_destroy(&s);
}

static bool is_asleep(const space *s, vast_body_id body) {
    return engine_body_of(s->physics, body).is_asleep;
}

TEST(a_sleeper_falls_when_the_crate_under_it_is_removed_or_teleported) {
    for (int is_removed = 0; is_removed < 2; is_removed++) {
        space s = space_create(&DOWN);
        const vast_pos top = parse_pos("26000ly,5,0");
        add_floor(s.physics, top);
        vast_body_id stack[3];
        for (int i = 0; i < 3; i++)
            stack[i] = add_box(s.physics, moved(top, 0, 0.5 + i, 0), STILL, CRATE, 10);
        const vast_body_id aside = add_box(s.physics, moved(top, 5, 0.5, 0), STILL, CRATE, 10);
        space_run(&s, 5);
        assert_true(is_asleep(&s, stack[1]) && is_asleep(&s, stack[2]) && is_asleep(&s, aside));
        assert_ok(is_removed ? vast_physics_remove(s.physics, stack[0])
                             : vast_physics_set(s.physics, stack[0], &(vast_body){0}, NULL));
        space_run(&s, 0.1);
        assert_true(is_asleep(&s, aside));
        space_run(&s, 2);
        assert_near(offset_of(s.physics, stack[1], top).y, 0.5, 0.01);
        assert_near(offset_of(s.physics, stack[2], top).y, 1.5, 0.02);
        space_destroy(&s);
    }
}

TEST(a_stale_id_is_refused_though_a_new_body_has_its_slot) {
    space s = space_create(NULL);
    const vast_body_id old = add_ball(s.physics, (vast_pos){0}, STILL, 1, 1);
    space_run(&s, 0.1);
    assert_ok(vast_physics_remove(s.physics, old));
    const vast_body_id new = add_ball(s.physics, (vast_pos){0}, STILL, 1, 1);
    assert_int_equal(new.slot, old.slot);
    vast_body body = {.velocity = {1, 0, 0}};
    assert_int_equal(vast_physics_get(s.physics, old, &body, NULL), VAST_ERR_STALE);
    assert_int_equal(vast_physics_set(s.physics, old, &body, NULL), VAST_ERR_STALE);
    assert_int_equal(vast_physics_push(s.physics, old, &body.velocity, NULL, NULL), VAST_ERR_STALE);
    assert_int_equal(vast_physics_remove(s.physics, old), VAST_ERR_STALE);
    assert_int_equal(vast_physics_remove(s.physics, (vast_body_id){0}), VAST_ERR_STALE);
    assert_null(vast_physics_native(s.physics, old));
    space_run(&s, 0.1);
    assert_near(state_of(s.physics, new).velocity.x, 0, 0);
    vast_physics_thing thing;
    assert_ok(vast_physics_identify(s.physics, vast_physics_native(s.physics, new), &thing));
    assert_memory_equal(&thing.body, &new, sizeof new);
    assert_int_equal(vast_physics_identify(s.physics, &thing, &thing), VAST_ERR_NOT_FOUND);
    space_destroy(&s);
}

enum { YARDS = 3, THROWN = 8 };

// Crates tumble on floors that are 100 km apart, and one from each is shot off into the distance.
static void play_yards(vast_pos zero, vast_dvec3 *ends, double *farthest_m) {
    space s = space_create(&DOWN);
    vast_body_id ids[YARDS * THROWN];
    for (int i = 0; i < YARDS * THROWN; i++) {
        const int yard = i / THROWN, n = i % THROWN;
        const vast_pos top = moved(zero, 100000.3 * yard, 0, 0);
        if (n == 0)
            add_floor(s.physics, top);
        const vast_dvec3 velocity = n == 0 ? (vast_dvec3){900, 300, 0} : (vast_dvec3){1 - 0.3 * n, 0, 0.1 * yard};
        ids[i] = add_box(s.physics, moved(top, 0.3 * n, n ? 1.2 * n : 15, 0.1 * n), velocity, CRATE, 10);
    }
    while (s.tick < 300) {
        step_ticks(s.physics, &s.tick, 1);
        for (size_t i = 0; i < COUNT(ids); i++) {
            const vast_dvec3 p = engine_body_of(s.physics, ids[i]).state.pos;
            *farthest_m = fmax(*farthest_m, fmax(fabs(p.x), fmax(fabs(p.y), fabs(p.z))));
        }
    }
    for (size_t i = 0; i < COUNT(ids); i++)
        ends[i] = offset_of(s.physics, ids[i], zero);
    space_destroy(&s);
}

TEST(a_scene_ends_the_same_to_the_bit_at_zero_and_26000_light_years_out) {
    vast_dvec3 here[YARDS * THROWN], there[YARDS * THROWN];
    double farthest_m = 0;
    play_yards((vast_pos){0}, here, &farthest_m);
    play_yards(parse_pos("26000ly+0.37,-1e12,77.001"), there, &farthest_m);
    assert_memory_equal(here, there, sizeof here);
    assert_true(farthest_m < 1024);
    assert_near(here[0].x, 4500, 0.01);
    assert_near(here[0].y, 15 + 1500 - VAST_STANDARD_GRAVITY * 12.5, 0.01);
    for (int i = 0; i < YARDS * THROWN; i++)
        assert_true(here[i].y > 0.49);
}

TEST(a_state_may_come_from_another_frame) {
    vast_frames *frames;
    vast_frame train;
    const vast_frame_motion motion = {sizeof motion, .pos = parse_pos("1au,0,0"), .velocity = {0, 0, 50}};
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_ok(vast_frames_add(frames, 1, (vast_frame){0}, &motion, &train, NULL));
    vast_physics *physics = physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), .frames = frames});
    int tick = 0;
    step_ticks(physics, &tick, 60);
    vast_body_id id;
    const vast_rigid_body ball = {sizeof ball, {.frame = train}, .radius_m = 1, .mass_kg = 1};
    assert_ok(vast_physics_add(physics, &ball, &id, NULL));
    step_ticks(physics, &tick, 60);
    assert_int_equal(state_of(physics, id).frame.bits, 0);
    assert_near(offset_of(physics, id, motion.pos).z, 100, 1e-3);
    vast_physics_destroy(physics);
    vast_frames_destroy(frames);
}

RUN_ON_EACH_ENGINE(CASE(three_millimetres_a_second_go_thirty_in_ten_seconds_anywhere),
                   CASE(neighbours_far_from_zero_share_an_island_and_part),
                   CASE(a_teleport_arrives_exactly_and_takes_its_first_step_there),
                   CASE(a_sleeper_falls_when_the_crate_under_it_is_removed_or_teleported),
                   CASE(a_stale_id_is_refused_though_a_new_body_has_its_slot),
                   CASE(a_scene_ends_the_same_to_the_bit_at_zero_and_26000_light_years_out),
                   CASE(a_state_may_come_from_another_frame))
