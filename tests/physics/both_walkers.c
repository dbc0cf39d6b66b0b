#include "physics/support/engines.h"
#include "support/land.h"

enum { MOST_WALKERS = 2 };
static const double G = VAST_STANDARD_GRAVITY, KG = 80, STEP_S = 1.0 / 60;
static const double GRIP_M_S2 = 5, BOUNCE = 0.25; // As the manual gives them.
static const vast_dvec3 STILL = {0}, CRATE = {0.4, 0.4, 0.4};

typedef struct yard {
    vast_pos zero;
    vast_gravity *gravity;
    hills *hills;
    vast_physics *physics;
    int tick, count;
    vast_body_id ids[MOST_WALKERS];
    vast_walker walkers[MOST_WALKERS];
    vast_walker_input inputs[MOST_WALKERS];
    int ticks_in_air; // Of the first.
} yard;

static const char *place_in_hand = "26000ly,1au,0";

// NULL `field` is 1 g.
static yard open_yard(vast_gravity_field *field, const vast_host *host) {
    yard y = {.zero = parse_pos(place_in_hand)};
    if (field) {
        field->struct_size = sizeof *field;
        field->centre = y.zero;
        assert_ok(vast_gravity_create(NULL, field, 1, &y.gravity, NULL));
    }
    y.physics = physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), host, .gravity = y.gravity});
    return y;
}

static vast_body_id box_at(const yard *y, vast_dvec3 at, vast_dvec3 velocity, vast_dvec3 half_m, double kg) {
    return add_box(y->physics, moved(y->zero, at.x, at.y, at.z), velocity, half_m, kg);
}

// Its top is at zero.
static yard open_floor(void) {
    yard y = open_yard(NULL, NULL);
    box_at(&y, (vast_dvec3){0, -1, 0}, STILL, (vast_dvec3){90, 1, 20}, 0);
    return y;
}

static yard open_void(void) {
    return open_yard(&(vast_gravity_field){.kind = VAST_GRAVITY_NONE}, NULL);
}

static yard open_land(hills_desc desc) {
    yard y = {.hills = malloc(sizeof(hills))};
    assert_ok(hills_create(y.hills, desc));
    y.zero = y.hills->origin;
    if (desc.ring_radius_m > 0) {
        const vast_gravity_field spin = {sizeof spin, VAST_GRAVITY_SPIN_TRUE, y.zero,
                                         .spin_rad_s = sqrt(G / desc.ring_radius_m)};
        assert_ok(vast_gravity_create(NULL, &spin, 1, &y.gravity, NULL));
    }
    y.physics = physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), .gravity = y.gravity,
                                                       .land = y.hills->land, .loader = y.hills->loader});
    return y;
}

static void close_yard(yard *y) {
    vast_physics_destroy(y->physics);
    vast_gravity_destroy(y->gravity);
    if (y->hills)
        hills_destroy(y->hills);
    free(y->hills);
}

// It faces +X.
static vast_walker *enter(yard *y, vast_dvec3 feet, vast_dvec3 velocity, const vast_walker_desc *desc) {
    vast_walker *w = &y->walkers[y->count];
    *w = (vast_walker){.pos = moved(y->zero, feet.x, feet.y, feet.z), .velocity = velocity, .look.forward.x = 1};
    assert_ok(vast_physics_add_walker(y->physics, w, desc, KG, &y->ids[y->count++], NULL));
    return w;
}

static void run(yard *y, int ticks) {
    vast_error error;
    for (int tick = 0; tick < ticks; tick++) {
        step_ticks(y->physics, &y->tick, 1);
        for (int i = 0; i < y->count; i++)
            if (vast_physics_walk(y->physics, y->ids[i], &y->walkers[i], &y->inputs[i], NULL, &error) != VAST_OK)
                fail_msg("tick %d: %s", y->tick, error.message);
        y->ticks_in_air += y->walkers[0].state != VAST_WALKER_GROUNDED;
    }
}

static vast_dvec3 where(const yard *y, vast_body_id body) {
    const vast_body state = state_of(y->physics, body);
    return vast_pos_diff(&state.pos, &y->zero);
}

static vast_dvec3 feet_of(const yard *y, int walker) {
    return vast_pos_diff(&y->walkers[walker].pos, &y->zero);
}

static vast_dvec3 velocity_of(const yard *y, vast_body_id body) {
    return state_of(y->physics, body).velocity;
}

static vast_walker_input ahead(double speed_m_s) {
    return (vast_walker_input){.forward = 1, .speed_m_s = speed_m_s};
}

// ---- Pushing and weighing

TEST(a_walker_pushes_a_light_crate_and_is_stopped_by_a_heavy_one) {
    for (int heavy = 0; heavy < 2; heavy++) {
        yard y = open_floor();
        const vast_body_id crate =
            box_at(&y, (vast_dvec3){1.5, 0.3, 0}, STILL, (vast_dvec3){0.5, 0.3, 0.5}, heavy ? 300 : 20);
        enter(&y, STILL, STILL, NULL);
        y.inputs[0] = ahead(1.4);
        run(&y, 240);
        assert_near(where(&y, crate).x, heavy ? 1.5 : 5.9, heavy ? 0.01 : 0.6);
        assert_near(where(&y, crate).x - feet_of(&y, 0).x, 0.8, 0.04);
        close_yard(&y);
    }
}

static void plane_at_zero(void *zero, vast_probe *probe) {
    const double lowest = vast_pos_diff(&probe->centre, zero).y - fabs(probe->half_axis.y) - probe->radius_m;
    vast_probe_add(probe, &(vast_dvec3){0, 1, 0}, -lowest);
}

// The walker stands on a floor of the user's, which bodies do not meet, so one that is held up has no friction.
static void hover(yard *y, vast_body_id body, double kg, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(vast_physics_push(y->physics, body, &(vast_dvec3){0, kg * G, 0}, NULL, NULL));
        run(y, 1);
    }
}

static void stand_on_plane(yard *y) {
    enter(y, STILL, STILL, &(vast_walker_desc){sizeof(vast_walker_desc), .collide = plane_at_zero, .user = &y->zero});
}

TEST(a_push_has_the_strength_that_the_manual_gives) {
    yard y = open_yard(NULL, NULL);
    stand_on_plane(&y);
    const vast_body_id barge = box_at(&y, (vast_dvec3){1.3, 1, 0}, STILL, (vast_dvec3){1, 1, 1}, 1000);
    y.inputs[0] = ahead(3);
    hover(&y, barge, 1000, 30);
    const double before = velocity_of(&y, barge).x;
    hover(&y, barge, 1000, 120);
    assert_near(1000 * (velocity_of(&y, barge).x - before) / 2, KG * GRIP_M_S2, 1);
    close_yard(&y);
}

TEST(a_raft_that_is_held_up_bears_the_walkers_whole_weight) {
    const double rafts_kg[] = {10, 80, 2000};
    for (size_t i = 0; i < COUNT(rafts_kg); i++) {
        yard y = open_yard(NULL, NULL);
        const vast_body_id raft = box_at(&y, (vast_dvec3){0, -0.1, 0}, STILL, (vast_dvec3){2, 0.1, 2}, rafts_kg[i]);
        enter(&y, STILL, STILL, NULL);
        // A spring and a damper, as water is.
        const double stiffness = 20 * (KG + rafts_kg[i]), damping = 5 * (KG + rafts_kg[i]);
        for (int tick = 0; tick < 300; tick++) {
            const double lift =
                rafts_kg[i] * G - stiffness * (where(&y, raft).y + 0.1) - damping * velocity_of(&y, raft).y;
            assert_ok(vast_physics_push(y.physics, raft, &(vast_dvec3){0, lift, 0}, NULL, NULL));
            run(&y, 1);
        }
        assert_near(feet_of(&y, 0).y, -KG * G / stiffness, 2e-3);
        assert_near(where(&y, raft).y + 0.1, feet_of(&y, 0).y, 1e-4);
        close_yard(&y);
    }
}

TEST(a_walker_tips_the_plank_whose_free_end_it_walks_onto) {
    yard y = open_floor();
    box_at(&y, (vast_dvec3){-2, 0.5, 0}, STILL, (vast_dvec3){2, 0.5, 2}, 0);
    // It overhangs from 0 to 2, so 120 kg at −1 balance the walker at 1.5.
    const vast_body_id plank = box_at(&y, (vast_dvec3){-1, 1.05, 0}, STILL, (vast_dvec3){3, 0.05, 0.5}, 120);
    vast_walker *w = enter(&y, (vast_dvec3){1.3, 1.1, 0}, STILL, NULL);
    run(&y, 240);
    assert_near(state_of(y.physics, plank).rotation.z, 0, 2e-3);
    assert_true(engine_body_of(y.physics, plank).is_asleep);
    y.inputs[0] = ahead(1);
    run(&y, 30);
    y.inputs[0] = ahead(0);
    run(&y, 90);
    assert_true(state_of(y.physics, plank).rotation.z < -0.05 && vast_pos_diff(&w->pos, &y.zero).y < 0.9);
    close_yard(&y);
}

TEST(a_light_crate_lies_still_under_a_walker_and_falls_asleep) {
    const double crates_kg[] = {1, 5, 25}, offsets_m[] = {0, 0.3};
    for (size_t i = 0; i < 2 * COUNT(crates_kg); i++) {
        yard y = open_floor();
        const vast_body_id crate = box_at(&y, (vast_dvec3){0, 0.4, 0}, STILL, CRATE, crates_kg[i / 2]);
        enter(&y, (vast_dvec3){offsets_m[i % 2], 1.3, 0}, STILL, NULL);
        for (int tick = 0; tick < 240; tick++) {
            run(&y, 1);
            assert_near(distance_between(where(&y, crate), (vast_dvec3){0, 0.4, 0}), 0, 0.01);
        }
        assert_true(engine_body_of(y.physics, crate).is_asleep);
        assert_near(distance_between(feet_of(&y, 0), (vast_dvec3){offsets_m[i % 2], 0.8, 0}), 0, 0.01);
        close_yard(&y);
    }
}

// ---- Riding

TEST(a_walker_walks_and_jumps_on_a_craft_in_orbit_and_weighs_nothing_on_it) {
    const double radius_m = 6.6e6, speed = 7800;
    yard y = open_yard(&(vast_gravity_field){.kind = VAST_GRAVITY_POINT,
                                             .strength_m_s2 = speed * speed / radius_m,
                                             .surface_m = radius_m},
                       NULL);
    const vast_dvec3 orbit = {speed, 0, 0};
    const vast_body_id craft = box_at(&y, (vast_dvec3){0, radius_m - 0.5, 0}, orbit, (vast_dvec3){5, 0.5, 5}, 2000);
    vast_walker *w = enter(&y, (vast_dvec3){0, radius_m + 0.2, 0}, (vast_dvec3){speed, -1e-4, 0}, NULL);
    vast_body alone = state_of(y.physics, craft);
    run(&y, 60);
    assert_int_equal(y.ticks_in_air, 60);
    assert_near(distance_between(feet_of(&y, 0), where(&y, craft)), 0.7, 2e-3);

    // It comes down at 1 m/s, and the two go on with their momentum.
    w->velocity.y -= 1;
    run(&y, 60);
    assert_ok(vast_gravity_fly(y.gravity, 2, &alone.pos, &alone.velocity, NULL));
    assert_near(velocity_of(&y, craft).y - alone.velocity.y, -KG / (KG + 2000), 2e-3);
    y.ticks_in_air = 0;
    y.inputs[0] = ahead(1.5);
    run(&y, 120);
    y.inputs[0] = ahead(0);
    run(&y, 60);
    assert_int_equal(y.ticks_in_air, 0);
    assert_near(feet_of(&y, 0).x - where(&y, craft).x, 3, 0.02);
    assert_ok(vast_gravity_fly(y.gravity, 3, &alone.pos, &alone.velocity, NULL));
    assert_near(distance_between(velocity_of(&y, craft), alone.velocity), KG / (KG + 2000), 5e-3);
    assert_near(distance_between(velocity_of(&y, y.ids[0]), w->velocity), 0, 1e-9);
    assert_true(share_an_island(y.physics, craft, y.ids[0]));

    const double before = velocity_of(&y, craft).y - alone.velocity.y;
    y.inputs[0].jump_m_s = 2;
    run(&y, 30);
    assert_ok(vast_gravity_fly(y.gravity, 0.5, &alone.pos, &alone.velocity, NULL));
    assert_near(velocity_of(&y, craft).y - alone.velocity.y - before, -2 * KG / 2000, 5e-3);
    close_yard(&y);
}

TEST(a_walker_stays_put_on_a_body_that_moves_and_turns_in_a_spinning_frame) {
    yard y = open_yard(&(vast_gravity_field){.kind = VAST_GRAVITY_SPIN_TRUE, .spin_rad_s = sqrt(G / 100)}, NULL);
    const vast_rigid_body table = {
        sizeof table, {.pos = moved(y.zero, 0, -100.5, 0), .velocity.z = 20, .spin.y = 0.5}, .half_m = {4, 0.5, 4}};
    vast_body_id id;
    assert_ok(vast_physics_add(y.physics, &table, &id, NULL));
    enter(&y, (vast_dvec3){2, -100, 0}, (vast_dvec3){0, 0, 19}, NULL);
    run(&y, 10);
    y.ticks_in_air = 0;
    vast_dvec3 on_table[2];
    for (int i = 0; i < 2; i++, run(&y, 300)) {
        const vast_body now = state_of(y.physics, id);
        on_table[i] = rotated(vast_dquat_inverse(now.rotation), vast_pos_diff(&y.walkers[0].pos, &now.pos));
    }
    assert_int_equal(y.ticks_in_air, 0);
    assert_near(distance_between(on_table[0], on_table[1]), 0, 0.02);
    assert_true(feet_of(&y, 0).z > 190);
    close_yard(&y);
}

TEST(a_walker_who_jumps_in_a_fast_carriage_comes_down_where_it_was) {
    yard y = open_yard(NULL, NULL);
    const vast_dvec3 speed = {80, 0, 0};
    const vast_body_id floor = box_at(&y, (vast_dvec3){0, -0.1, 0}, speed, (vast_dvec3){0.6, 0.1, 1}, 0);
    box_at(&y, (vast_dvec3){-0.55, 2.1, 0}, speed, (vast_dvec3){0.05, 2, 1}, 0);
    enter(&y, STILL, speed, NULL);
    run(&y, 10);
    y.inputs[0].jump_m_s = 4;
    run(&y, 1);
    y.inputs[0].jump_m_s = 0;
    run(&y, 80);
    assert_near(y.ticks_in_air * STEP_S, 2 * 4 / G, 2 * STEP_S);
    assert_near(feet_of(&y, 0).x, where(&y, floor).x, 2e-3);
    close_yard(&y);
}

// ---- Blows

TEST(a_floating_walker_and_a_crate_go_on_with_their_momentum_at_any_speed) {
    const double speeds[] = {0.5, 8, 60, 140}, drifts[] = {0, 7800};
    for (size_t i = 0; i < 2 * COUNT(speeds); i++) {
        const double speed = speeds[i / 2], drift = drifts[i % 2];
        yard y = open_void();
        const vast_body_id crate = box_at(&y, (vast_dvec3){-0.5 - speed / 4, 0.9, 0}, (vast_dvec3){drift + speed, 0, 0},
                                          (vast_dvec3){0.1, 0.4, 0.4}, 20);
        vast_walker *w = enter(&y, STILL, (vast_dvec3){drift, 0, 0}, NULL);
        run(&y, 60);
        assert_near(w->velocity.x - drift, speed * 20 / (KG + 20), 1e-3);
        assert_near(velocity_of(&y, crate).x - drift, speed * 20 / (KG + 20), 1e-3);
        assert_near(feet_of(&y, 0).x - where(&y, crate).x, 0.4, 0.05);
        close_yard(&y);
    }
}

TEST(a_thrown_crate_bounces_off_a_walker_who_staggers_and_stops) {
    yard y = open_yard(NULL, NULL);
    stand_on_plane(&y);
    const vast_body_id crate = box_at(&y, (vast_dvec3){-3, 1, 0}, (vast_dvec3){10, 0, 0}, CRATE, 10);
    hover(&y, crate, 10, 90);
    // The feet take up to a step's worth of the walker's strength.
    const double impulse = ((1 + BOUNCE) * 10 + GRIP_M_S2 * STEP_S / 2) / (1 / 10.0 + 1 / KG), knocked = impulse / KG;
    assert_near(velocity_of(&y, crate).x, 10 - impulse / 10, 0.04);
    assert_true(velocity_of(&y, crate).x < -1);
    assert_near(feet_of(&y, 0).x, knocked * knocked / (2 * GRIP_M_S2), 0.03);
    assert_near(y.walkers[0].velocity.x, 0, 1e-6);
    close_yard(&y);
}

TEST(a_crate_rests_against_a_walker_unless_it_leans_harder_than_the_walker_can_hold) {
    for (int hard = 0; hard < 2; hard++) {
        yard y = open_yard(NULL, NULL);
        stand_on_plane(&y);
        const vast_body_id crate = box_at(&y, (vast_dvec3){-0.7, 1, 0}, STILL, CRATE, 40);
        const double lean_n = KG * GRIP_M_S2 + (hard ? 120 : -60);
        for (int tick = 0; tick < 120; tick++) {
            assert_ok(vast_physics_push(y.physics, crate, &(vast_dvec3){lean_n, 0, 0}, NULL, NULL));
            hover(&y, crate, 40, 1);
            assert_near(feet_of(&y, 0).x - where(&y, crate).x, 0.7, 5e-3);
        }
        assert_near(y.walkers[0].velocity.x, hard ? 2 * 120 / (KG + 40) : 0, hard ? 0.1 : 1e-9);
        close_yard(&y);
    }
}

TEST(a_car_knocks_a_walker_away_and_barely_slows) {
    const double speeds[] = {5, 20, 45};
    for (size_t i = 0; i < COUNT(speeds); i++) {
        yard y = open_yard(NULL, NULL);
        stand_on_plane(&y);
        const vast_body_id car = box_at(&y, (vast_dvec3){-2.4 - speeds[i] / 5, 0.7, 0}, (vast_dvec3){speeds[i], 0, 0},
                                        (vast_dvec3){2, 0.5, 0.9}, 1500);
        double fastest = 0;
        for (int tick = 0; tick < 240; tick++) {
            hover(&y, car, 1500, 1);
            fastest = fmax(fastest, y.walkers[0].velocity.x);
            assert_true(feet_of(&y, 0).x - where(&y, car).x > 2.29);
            assert_near(feet_of(&y, 0).y, 0, 1e-6);
        }
        assert_near(fastest, (1 + BOUNCE) * speeds[i] * 1500 / (1500 + KG), 0.2);
        // All that the two lose, the walker's feet have taken.
        assert_near(1500 * (speeds[i] - velocity_of(&y, car).x) - KG * y.walkers[0].velocity.x, KG * GRIP_M_S2 * 3.8,
                    40);
        close_yard(&y);
    }
}

TEST(a_walker_is_squeezed_neither_through_a_wall_nor_through_the_ground) {
    yard y = open_floor();
    box_at(&y, (vast_dvec3){1.05, 2, 0}, STILL, (vast_dvec3){0.05, 2, 5}, 0);
    const vast_body_id car =
        box_at(&y, (vast_dvec3){-6, 0.7, 0}, (vast_dvec3){30, 0, 0}, (vast_dvec3){2, 0.5, 0.9}, 1500);
    enter(&y, STILL, STILL, NULL);
    for (int tick = 0; tick < 60; tick++) {
        hover(&y, car, 1500, 1);
        assert_true(feet_of(&y, 0).x < 0.73 && feet_of(&y, 0).x - where(&y, car).x > 2.25);
    }
    close_yard(&y);

    for (int unstoppable = 0; unstoppable < 2; unstoppable++) {
        y = open_land((hills_desc){.height_m = 0});
        const vast_body_id slab = box_at(&y, (vast_dvec3){0, 4, 0}, (vast_dvec3){0, unstoppable ? -2 : -20, 0},
                                         (vast_dvec3){3, 0.2, 3}, unstoppable ? 0 : 5000);
        enter(&y, STILL, STILL, NULL);
        for (int tick = 0; tick < 180; tick++) {
            run(&y, 1);
            assert_true(feet_of(&y, 0).y > -1e-3);
        }
        assert_true(unstoppable || fabs(where(&y, slab).y - 2) < 0.01);
        close_yard(&y);
    }
}

TEST(two_walkers_do_not_pass_through_each_other_and_hand_on_a_blow) {
    yard y = open_floor();
    enter(&y, (vast_dvec3){-3, 0, 0}, STILL, NULL);
    enter(&y, (vast_dvec3){3, 0, 0}, STILL, NULL);
    y.inputs[0] = ahead(8);
    y.inputs[1] = ahead(-8);
    for (int tick = 0; tick < 120; tick++) {
        run(&y, 1);
        assert_true(feet_of(&y, 1).x - feet_of(&y, 0).x > 0.599);
    }
    assert_near(feet_of(&y, 0).x, -0.3, 0.15);
    close_yard(&y);

    for (int mover = 0; mover < 2; mover++) {
        y = open_void();
        enter(&y, STILL, (vast_dvec3){7800 + (mover ? 0 : 20), 0, 0}, NULL);
        enter(&y, (vast_dvec3){5, 0, 0}, (vast_dvec3){7800 - (mover ? 20 : 0), 0, 0}, NULL);
        run(&y, 60);
        for (int i = 0; i < 2; i++)
            assert_near(y.walkers[i].velocity.x, mover ? 7790 : 7810, 1e-3);
        assert_near(feet_of(&y, 1).x - feet_of(&y, 0).x, 0.7, 0.101);
        close_yard(&y);
    }
}

// ---- The land

static double above_ground(const yard *y) {
    vast_ground ground;
    vast_pos flat;
    assert_ok(vast_loader_ground(y->hills->loader, &y->walkers[0].pos, &ground, NULL));
    assert_ok(vast_surface_flatten(vast_land_surface(y->hills->land), &y->walkers[0].pos, &flat, NULL));
    return vast_fixed_to_double(flat.y) - ground.height_m;
}

static vast_pos on_ground(const yard *y, double x, double z, double above_m) {
    vast_ground ground;
    const vast_pos place = hills_place(y->hills, x, 0, z);
    assert_ok(vast_loader_ground(y->hills->loader, &place, &ground, NULL));
    return hills_place(y->hills, x, ground.height_m + above_m, z);
}

static vast_walker *enter_land(yard *y, double x, double z, double above_m) {
    const vast_pos feet = on_ground(y, x, z, above_m);
    return enter(y, vast_pos_diff(&feet, &y->zero), STILL, NULL);
}

TEST(a_walker_keeps_to_the_ground_of_a_plane_or_a_ring_across_a_teleport) {
    for (int ring = 0; ring < 2; ring++) {
        yard y = open_land((hills_desc){.ring_radius_m = ring ? 2000 : 0, .height_m = 3});
        vast_walker *w = enter_land(&y, 100, 100, 0.01);
        y.inputs[0] = ahead(5);
        run(&y, 60);
        w->pos = on_ground(&y, 700, 5000, 0.01);
        const vast_body_id crate = add_box(y.physics, on_ground(&y, 700, 5001.5, 1), STILL, CRATE, 20);
        run(&y, 2);
        assert_true(share_an_island(y.physics, crate, y.ids[0]));
        run(&y, 60);
        assert_int_equal(w->state, VAST_WALKER_GROUNDED);
        assert_near(above_ground(&y), 0.08, 0.081); // Its round foot lifts it on a slope.
        const vast_body middle = state_of(y.physics, y.ids[0]);
        assert_near(vast_dvec3_dot(vast_pos_diff(&middle.pos, &w->pos), w->look.up), 0.9, 1e-6);
        close_yard(&y);
    }
}

TEST(a_walker_waits_for_ground_that_is_late) {
    yard y = {.hills = malloc(sizeof(hills))};
    assert_ok(hills_create(y.hills, (hills_desc){.height_m = 20}));
    y.zero = y.hills->origin;
    y.physics = physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), .land = y.hills->land});
    enter_land(&y, 100, 100, 1);
    run(&y, 60);
    assert_near(above_ground(&y), 1, 1e-6);
    size_t count;
    const vast_observer *observers = vast_physics_observers(y.physics, &count);
    assert_ok(vast_land_fill(y.hills->land, y.hills->loader, observers, count, NULL));
    run(&y, 60);
    assert_int_equal(y.walkers[0].state, VAST_WALKER_GROUNDED);
    close_yard(&y);
}

TEST(a_walker_that_a_shape_buries_is_lifted_and_one_in_a_cave_is_not) {
    for (int ring = 0; ring < 2; ring++) {
        yard y = open_land((hills_desc){.ring_radius_m = ring ? 2000 : 0, .height_m = 5});
        vast_walker *w = enter_land(&y, 1000, 100, 0.01);
        run(&y, 20);
        vast_land_shape mound = {sizeof mound, .key = 1, .effects = VAST_EFFECT_LEVEL, .radius_m = 40, .level_m = 30};
        assert_ok(vast_surface_flatten(vast_land_surface(y.hills->land), &w->pos, &mound.anchor, NULL));
        assert_ok(vast_land_set_shape(y.hills->land, &mound, NULL));
        run(&y, 20);
        assert_int_equal(w->state, VAST_WALKER_GROUNDED);
        assert_near(above_ground(&y), 0, 0.01);
        vast_pos flat;
        assert_ok(vast_surface_flatten(vast_land_surface(y.hills->land), &w->pos, &flat, NULL));
        assert_near(vast_fixed_to_double(flat.y), 30, 0.02);

        w->pos = on_ground(&y, 1000, 100, -10);
        run(&y, 5);
        assert_true(above_ground(&y) < -10);
        close_yard(&y);
    }
}

// Negative by the gap, up to 5 cm.
static double overlap_with(const yard *y, vast_body_id box, vast_dvec3 half_m) {
    const vast_body middle = state_of(y->physics, y->ids[0]), body = state_of(y->physics, box);
    const vast_dvec3 centre = vast_pos_diff(&body.pos, &middle.pos);
    vast_probe probe = {.half_axis = vast_dvec3_along(STILL, y->walkers[0].look.up, 0.6), .radius_m = 0.35};
    const vast_contact *contact = vast_probe_box(&probe, &centre, &body.rotation, &half_m);
    return (contact ? contact->depth_m : 0) - 0.05;
}

TEST(a_walker_who_is_pelted_in_a_wood_stays_out_of_the_crates_and_the_ground) {
    enum { CRATES = 8 };
    for (int ring = 0; ring < 2; ring++) {
        yard y = open_land((hills_desc){.ring_radius_m = ring ? 2000 : 0, .height_m = 2, .per_hectare = 600});
        vast_walker *w = enter_land(&y, 100, 100, 0.3);
        vast_body_id crates[CRATES] = {0};
        vast_dvec3 halves[CRATES];
        int touches = 0;
        for (int tick = 0; tick < 1500; tick++) {
            const int next = tick / 15 % CRATES;
            if (tick % 15 == 0) {
                const double angle = random_between(0, 2 * M_PI), speed = random_between(3, 25);
                const vast_dvec3 way = vast_dvec3_unit((vast_dvec3){cos(angle), random_between(0.1, 1), sin(angle)});
                halves[next] = (vast_dvec3){random_between(0.1, 0.6), random_between(0.1, 0.6), 0.3};
                const vast_rigid_body body = {sizeof body,
                                              {.pos = moved(w->pos, 3 * way.x, 1 + 3 * way.y, 3 * way.z),
                                               .rotation = random_rotation(),
                                               .velocity = vast_dvec3_along(w->velocity, way, -speed),
                                               .spin = random_vector(5)},
                                              .half_m = halves[next],
                                              .mass_kg = exp(random_between(0, 5))};
                vast_physics_remove(y.physics, crates[next]);
                assert_ok(vast_physics_add(y.physics, &body, &crates[next], NULL));
                y.inputs[0] = (vast_walker_input){random_between(-1, 1), random_between(-1, 1), .speed_m_s = 4,
                                                  .jump_m_s = random_bits() % 8 ? 0 : 4};
            }
            run(&y, 1);
            assert_true(above_ground(&y) > -0.01 && vast_dvec3_length(w->velocity) < 60);
            for (int i = 0; i < CRATES && crates[i].generation; i++) {
                const double overlap_m = overlap_with(&y, crates[i], halves[i]);
                assert_true(overlap_m < 0.05);
                touches += overlap_m > -0.04;
            }
        }
        assert_true(touches > 50);
        close_yard(&y);
    }
}

// ---- The rest

TEST(a_ray_meets_a_walkers_capsule) {
    yard y = open_floor();
    enter(&y, STILL, STILL, NULL);
    run(&y, 2);
    const struct {
        vast_dvec3 from, travel;
        double radius_m, share;
    } rays[] = {{{-10, 1, 0}, {20, 0, 0}, 0, 9.7 / 20},
                {{-10, 1, 0.4}, {20, 0, 0}, 0.2, 9.7 / 20},
                {{0, 11.8, 0}, {0, -20, 0}, 0, 0.5},
                {{-10, 1.68, 0}, {20, 0, 0}, 0, 9.76 / 20},
                {{-10, 1, 0.31}, {20, 0, 0}, 0, NAN}};
    for (size_t i = 0; i < COUNT(rays); i++) {
        const vast_sweep sweep = {sizeof sweep, moved(y.zero, rays[i].from.x, rays[i].from.y, rays[i].from.z),
                                  rays[i].travel, .radius_m = rays[i].radius_m};
        vast_physics_hit hit;
        assert_int_equal(vast_physics_sweep(y.physics, &sweep, &hit, NULL),
                         isnan(rays[i].share) ? VAST_ERR_NOT_FOUND : VAST_OK);
        if (!isnan(rays[i].share)) {
            assert_int_equal(hit.thing.body.slot, y.ids[0].slot);
            assert_near(hit.share, rays[i].share, 1e-5);
        }
    }
    close_yard(&y);
}

static void brawl(yard *y) {
    box_at(y, (vast_dvec3){0, -1, 0}, STILL, (vast_dvec3){90, 1, 20}, 0);
    for (int i = 0; i < 6; i++)
        box_at(y, (vast_dvec3){2 + i, 0.4 + 0.3 * i, 0.1 * i}, (vast_dvec3){-i, 0, 0}, CRATE, 5 + 5 * i);
    enter(y, STILL, STILL, NULL);
    enter(y, (vast_dvec3){10, 0, 0.2}, STILL, NULL);
    y->inputs[0] = ahead(3);
    y->inputs[1] = ahead(-3);
}

TEST(a_scene_is_the_same_to_the_bit_at_the_origin_and_far_out) {
    const char *const places[] = {"0,0,0", place_in_hand};
    vast_dvec3 ends[2][MOST_WALKERS];
    for (int i = 0; i < 2; i++) {
        place_in_hand = places[i];
        yard y = open_yard(NULL, NULL);
        brawl(&y);
        run(&y, 300);
        for (int w = 0; w < MOST_WALKERS; w++)
            ends[i][w] = feet_of(&y, w);
        close_yard(&y);
    }
    assert_memory_equal(ends[0], ends[1], sizeof *ends);
}

TEST(a_steady_step_allocates_nothing) {
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    yard y = open_yard(NULL, &host);
    brawl(&y);
    run(&y, 150);
    const size_t calls = heap.calls;
    run(&y, 150);
    assert_int_equal(heap.calls, calls);
    close_yard(&y);
    assert_int_equal(heap.live_bytes, 0);
}

static vast_result walk_once(const vast_host *host) {
    vast_physics *physics;
    vast_result result = try_physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), host}, &physics, NULL);
    if (result != VAST_OK)
        return result;
    vast_walker walkers[2] = {{.velocity.x = 1}, {.pos = moved((vast_pos){0}, 1, 0, 0)}};
    vast_body_id ids[2];
    for (int i = 0; i < 2 && result == VAST_OK; i++)
        result = vast_physics_add_walker(physics, &walkers[i], NULL, KG, &ids[i], NULL);
    if (result == VAST_OK)
        result = vast_physics_step(physics, tick_time(1), NULL);
    if (result == VAST_OK) {
        const vast_walker before = walkers[0];
        result = vast_physics_walk(physics, ids[0], &walkers[0], NULL, NULL, NULL);
        assert_int_equal(memcmp(&before.pos, &walkers[0].pos, sizeof before.pos) != 0, result == VAST_OK);
    }
    vast_physics_destroy(physics);
    return result;
}

TEST(bad_input_and_a_lack_of_memory_are_refused_and_change_nothing) {
    sweep_allocations(walk_once);
    yard y = open_floor();
    const vast_body_id crate = box_at(&y, (vast_dvec3){-0.9, 1, 0}, (vast_dvec3){20, 0, 0}, CRATE, 20);
    vast_walker *w = enter(&y, STILL, STILL, NULL), elsewhere = {.frame.bits = 7};
    step_ticks(y.physics, &y.tick, 1);
    const vast_walker before = *w;
    const vast_body hitting = state_of(y.physics, crate);
    vast_body_id id;
    vast_error error;
    assert_int_equal(vast_physics_add_walker(y.physics, w, NULL, 0, &id, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "mass");
    assert_int_equal(vast_physics_add_walker(y.physics, w, &(vast_walker_desc){sizeof(vast_walker_desc), .radius_m = 2},
                                             KG, &id, NULL),
                     VAST_ERR_ARGUMENT);
    assert_int_equal(vast_physics_walk(y.physics, y.ids[0], &elsewhere, NULL, NULL, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "frame");
    assert_int_equal(vast_physics_walk(y.physics, crate, w, NULL, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_physics_walk(y.physics, y.ids[0], w, &(vast_walker_input){.forward = NAN}, NULL, NULL),
                     VAST_ERR_ARGUMENT);
    assert_ok(vast_physics_remove(y.physics, y.ids[0]));
    assert_int_equal(vast_physics_walk(y.physics, y.ids[0], w, NULL, NULL, NULL), VAST_ERR_STALE);
    assert_memory_equal(w, &before, sizeof before);
    assert_true(velocity_of(&y, crate).x == hitting.velocity.x);
    close_yard(&y);
}

RUN_ON_EACH_ENGINE(CASE(a_walker_pushes_a_light_crate_and_is_stopped_by_a_heavy_one),
                   CASE(a_push_has_the_strength_that_the_manual_gives),
                   CASE(a_raft_that_is_held_up_bears_the_walkers_whole_weight),
                   CASE(a_walker_tips_the_plank_whose_free_end_it_walks_onto),
                   CASE(a_light_crate_lies_still_under_a_walker_and_falls_asleep),
                   CASE(a_walker_walks_and_jumps_on_a_craft_in_orbit_and_weighs_nothing_on_it),
                   CASE(a_walker_stays_put_on_a_body_that_moves_and_turns_in_a_spinning_frame),
                   CASE(a_walker_who_jumps_in_a_fast_carriage_comes_down_where_it_was),
                   CASE(a_floating_walker_and_a_crate_go_on_with_their_momentum_at_any_speed),
                   CASE(a_thrown_crate_bounces_off_a_walker_who_staggers_and_stops),
                   CASE(a_crate_rests_against_a_walker_unless_it_leans_harder_than_the_walker_can_hold),
                   CASE(a_car_knocks_a_walker_away_and_barely_slows),
                   CASE(a_walker_is_squeezed_neither_through_a_wall_nor_through_the_ground),
                   CASE(two_walkers_do_not_pass_through_each_other_and_hand_on_a_blow),
                   CASE(a_walker_keeps_to_the_ground_of_a_plane_or_a_ring_across_a_teleport),
                   CASE(a_walker_waits_for_ground_that_is_late),
                   CASE(a_walker_that_a_shape_buries_is_lifted_and_one_in_a_cave_is_not),
                   CASE(a_walker_who_is_pelted_in_a_wood_stays_out_of_the_crates_and_the_ground),
                   CASE(a_ray_meets_a_walkers_capsule), CASE(a_scene_is_the_same_to_the_bit_at_the_origin_and_far_out),
                   CASE(a_steady_step_allocates_nothing),
                   CASE(bad_input_and_a_lack_of_memory_are_refused_and_change_nothing))
