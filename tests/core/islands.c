#include "support/toy_engine.h"

#define V(x, y, z) ((vast_dvec3){x, y, z})
#define STILL V(0, 0, 0)

static size_t all_events(const toy *t) {
    return t->events[0] + t->events[1] + t->events[2] + t->events[3];
}

static double farthest_m(const toy *t) {
    double most = 0;
    for (size_t i = 0; i < t->slot_count; i++)
        most = fmax(most, largest_part(t->bodies[i].now.pos_m));
    return most;
}

static void stop(toy *t, toy_body *body) {
    vast_dvec3 v = body->now.velocity_m_s;
    toy_kick(t, body, V(-v.x, -v.y, -v.z));
}

// ---- Merging and parting

TEST(slow_motion_does_not_freeze_in_floats) {
    const char *homes[] = {"10km,0,0", "26000ly,0,0"};
    for (size_t i = 0; i < COUNT(homes); i++) {
        toy t = toy_create(homes[i], 1, NULL);
        toy_body *body = toy_add(&t, STILL, V(0.003, 0, 0), 1, 0);
        toy_run(&t, 10);
        assert_near(toy_pos(&t, body).x, 0.03, 1e-6);
        toy_destroy(&t);
    }
}

TEST(neighbours_share_an_island_and_overlap) {
    toy t = toy_create("0,0,0", 2, NULL);
    toy_body *a = toy_add(&t, V(99999.25, 0, 0), STILL, 1, 0), *b = toy_add(&t, V(100000.75, 0, 0), STILL, 1, 0);
    toy_update(&t, TICK_S);
    assert_true(toy_together(a, b) && t.events[VAST_ISLAND_CREATE] == 1);
    assert_true(2 - (b->now.pos_m.x - a->now.pos_m.x) == 0.5);
    toy_destroy(&t);
}

TEST(a_teleport_is_regrouped_before_the_step_and_arrives_exactly) {
    const char *places[] = {"5000000.3,0,0", "26000ly+0.3m,0,0"};
    for (size_t i = 0; i < 2 * COUNT(places); i++) {
        toy t = toy_create("0,0,0", 3, NULL);
        vast_pos place = parse_pos(places[i / 2]), beside = moved(place, i % 2 ? 500 : 1.5, 0, 0);
        toy_body *body = toy_add(&t, STILL, STILL, 0.5, 0), *left = toy_add(&t, V(1, 0, 0), STILL, 0.5, 0);
        toy_body *crate = toy_add(&t, STILL, STILL, 0.5, 0);
        toy_teleport(&t, crate, &beside, STILL);
        toy_run(&t, 1);
        toy_teleport(&t, body, &place, STILL);
        // The engine still has it at the old place.
        toy_advance(&t, TICK_S);
        toy_update(&t, TICK_S);
        assert_true(!toy_together(body, left) && toy_together(body, crate) == !(i % 2));
        toy_advance(&t, TICK_S);
        vast_island_body arrived = toy_state(&t, body);
        assert_memory_equal(&arrived.pos, &place, sizeof place);
        toy_destroy(&t);
    }
}

TEST(fast_bodies_share_an_island_in_time_and_a_sweep_says_when_they_meet) {
    toy t = toy_create("1au,0,0", 2, NULL);
    toy_body *a = toy_add(&t, STILL, V(7500, 0, 0), 5, 0), *b = toy_add(&t, V(10100, 0, 0), V(-7500, 0, 0), 5, 0);
    toy_update(&t, TICK_S);
    assert_false(toy_together(a, b));

    vast_sweep sweep = {.struct_size = sizeof sweep,
                        .from = t.home,
                        .travel_m = {7500, 0, 0},
                        .duration_s = 1,
                        .radius_m = 5,
                        .ignored = a->now.body};
    vast_sweep_hit hit;
    size_t count;
    assert_ok(vast_islands_sweep(t.islands, &sweep, &hit, 1, &count, NULL));
    assert_true(count == 1 && hit.body.slot == b->now.body.slot);
    assert_near(hit.time_s, 0.672667, 1e-6);
    assert_near(hit.enter_m.x, -10, 1e-9);
    assert_near(hit.leave_m.x, 10, 1e-9);

    toy_run(&t, 39 * TICK_S);
    assert_true(toy_together(a, b) && toy_pos(&t, b).x - toy_pos(&t, a).x > 10 && farthest_m(&t) < 1024);
    toy_destroy(&t);
}

TEST(bodies_that_sway_about_the_merge_distance_merge_once) {
    // The wider sways pass twice the margin, for less than the hold. Some keep time with the island's own checks.
    const double sways_m[] = {0.2, 1.5, 2.2}, periods_s[] = {0.25, 0.5, 1, 3};
    for (size_t i = 0; i < COUNT(sways_m) * COUNT(periods_s); i++) {
        double sway_m = sways_m[i % 3], turn = 2 * M_PI * TICK_S / periods_s[i / 3], middle_m = fmax(2, sway_m + 1.5);
        toy t = toy_create("0,0,0", 2, NULL);
        toy_body *a = toy_add(&t, STILL, STILL, 1, 0), *b = toy_add(&t, V(2 + middle_m + sway_m, 0, 0), STILL, 1, 0);
        toy_update(&t, TICK_S);
        assert_false(toy_together(a, b));
        for (int step = 0; step < 1200; step++) {
            b->now.velocity_m_s.x = sway_m * (cos(turn * (step + 1)) - cos(turn * step)) / TICK_S;
            toy_kick(&t, b, STILL);
            toy_run(&t, TICK_S);
        }
        assert_true(toy_together(a, b) && t.events[VAST_ISLAND_CREATE] == 2 && t.events[VAST_ISLAND_DESTROY] == 1);
        toy_destroy(&t);
    }
}

TEST(the_hold_counts_time_and_not_updates) {
    toy t = toy_create("0,0,0", 2, NULL);
    toy_body *a = toy_add(&t, STILL, STILL, 1, 0), *b = toy_add(&t, V(3, 0, 0), STILL, 1, 0);
    toy_run(&t, 1);
    b->now.pos_m.x += 10;
    toy_kick(&t, b, STILL);
    a->is_asleep = b->is_asleep = true;
    int steps = 0;
    for (; toy_together(a, b) && steps < 1000; steps++) {
        for (int i = 0; i < 10; i++)
            toy_update(&t, TICK_S);
        toy_advance(&t, TICK_S);
    }
    assert_in_range(steps, 120, 153);
    toy_destroy(&t);
}

TEST(the_larger_island_survives_a_merge_and_the_larger_part_a_split) {
    for (int few_first = 0; few_first < 2; few_first++) {
        toy t = toy_create("0,0,0", 42, NULL);
        toy_body *few = NULL, *many = NULL;
        for (int i = 0; i < 42; i++) {
            if (few_first ? i < 2 : i >= 40)
                few = toy_add(&t, V(-20, i % 2, 0), V(few_first ? 20 : 0, 0, 0), 0.5, 0);
            else
                many = toy_add(&t, V(0, i, 0), V(few_first ? 0 : -20, 0, 0), 0.5, 0);
        }
        toy_update(&t, TICK_S);
        vast_island_id larger = many->island;
        toy_run(&t, 1);
        assert_true(toy_together(few, many));
        toy_run(&t, 3);
        assert_false(toy_together(few, many));
        assert_memory_equal(&many->island, &larger, sizeof larger);
        assert_int_equal(t.events[VAST_ISLAND_MOVE], 42 + 2 + 2);
        toy_destroy(&t);
    }
}

TEST(a_link_holds_until_it_is_left_out_even_between_sleepers) {
    toy t = toy_create("0,0,0", 2, NULL);
    toy_body *a = toy_add(&t, STILL, STILL, 1, 0), *b = toy_add(&t, V(300, 0, 0), STILL, 1, 0);
    a->is_asleep = b->is_asleep = true;
    toy_link(&t, a, b);
    toy_run(&t, 10);
    assert_true(toy_together(a, b) && t.events[VAST_ISLAND_CREATE] == 1);
    t.link_count = 0;
    toy_run(&t, 3);
    assert_true(!toy_together(a, b) && farthest_m(&t) < 1);
    toy_destroy(&t);
}

TEST(a_body_that_is_blown_towards_a_sleeper_joins_it_before_the_step) {
    toy t = toy_create("0,0,0", 2, NULL);
    toy_body *shell = toy_add(&t, STILL, STILL, 0.01, 0), *crate = toy_add(&t, V(900, 900, 900), STILL, 0.01, 0);
    shell->is_asleep = crate->is_asleep = true;
    toy_run(&t, 5);
    toy_kick(&t, shell, V(57735, 57735, 57735));
    toy_update(&t, TICK_S);
    assert_true(toy_together(shell, crate));
    toy_destroy(&t);
}

TEST(a_body_that_creeps_joins_at_the_margin_after_any_sleep) {
    // It may be woken by its own report, or share an island with one that is removed or linked first.
    for (int kind = 0; kind < 4; kind++) {
        toy t = toy_create("0,0,0", 3, NULL);
        toy_body *a = toy_add(&t, STILL, STILL, 1, 0), *b = toy_add(&t, V(4.1005, 0, 0), STILL, 1, 0);
        toy_body *other = toy_add(&t, V(-1, 0, 0), STILL, 1, 0);
        a->is_asleep = b->is_asleep = other->is_asleep = true;
        toy_run(&t, kind ? 5 : 0.1);
        if (kind == 2)
            toy_remove(&t, other);
        if (kind == 3)
            toy_link(&t, a, other);
        toy_run(&t, 0.1);
        toy_kick(&t, a, V(0.06, 0, 0));
        int steps = 0;
        for (; !toy_together(a, b) && steps < 1000; steps++)
            toy_run(&t, TICK_S);
        // 100.5 mm, less a lead of 6 mm, at 1 mm a step.
        assert_int_equal(steps, 96);
        toy_destroy(&t);
    }
}

TEST(a_longer_step_looks_farther_ahead) {
    toy t = toy_create("0,0,0", 2, NULL);
    toy_body *a = toy_add(&t, STILL, V(50, 0, 0), 1, 0), *b = toy_add(&t, V(45, 0, 0), STILL, 1, 0);
    for (int i = 0; i < 3; i++)
        toy_update(&t, TICK_S);
    assert_false(toy_together(a, b));
    toy_update(&t, 1);
    assert_true(toy_together(a, b));
    toy_destroy(&t);
}

TEST(fixed_bodies_join_only_through_one_that_moves) {
    toy t = toy_create("0,0,0", 3, NULL);
    toy_body *a = toy_add(&t, STILL, STILL, 5, VAST_BODY_FIXED);
    toy_body *b = toy_add(&t, V(8, 0, 0), STILL, 5, VAST_BODY_FIXED);
    toy_run(&t, 1);
    assert_false(toy_together(a, b));
    toy_body *crate = toy_add(&t, V(4, 0, 0), STILL, 1, 0);
    toy_run(&t, 5);
    assert_true(toy_together(a, b) && toy_together(a, crate));
    toy_remove(&t, crate);
    toy_run(&t, 3);
    assert_false(toy_together(a, b));
    toy_destroy(&t);
}

TEST(a_pebble_joins_a_ball_of_ten_kilometres_as_it_touches) {
    toy t = toy_create("0,0,0", 3, NULL);
    toy_body *moon = toy_add(&t, STILL, STILL, 1e4, 0), *pebble = toy_add(&t, V(10001, 0, 0), V(-1, 0, 0), 0.01, 0);
    toy_body *other = toy_add(&t, V(0, 10001, 0), STILL, 0.01, 0);
    toy_run(&t, 0.9);
    assert_int_equal(t.island_count, 3);
    toy_run(&t, 0.08);
    assert_true(toy_together(moon, pebble) && !toy_together(moon, other));
    toy_destroy(&t);
}

TEST(neighbours_are_told_apart_in_groups_that_are_1e20_m_from_each_other) {
    enum { GROUPS = 5, PAIRS = 40 };
    toy t = toy_create("0,0,0", 2 * GROUPS * PAIRS, NULL);
    for (int group = 0; group < GROUPS; group++) {
        t.home = moved(t.home, 1e20, group % 2 * 3e20, 0);
        for (int i = 0; i < PAIRS; i++) {
            toy_add(&t, V(20 * i, 0, 0), STILL, 0.5, 0);
            toy_add(&t, V(20 * i, 8, 0), V(0, -5 * (i % 2), 0), 0.5, 0);
        }
    }
    toy_run(&t, 1);
    for (int i = 0; i < GROUPS * PAIRS; i++)
        assert_int_equal(toy_together(&t.bodies[2 * i], &t.bodies[2 * i + 1]), i % 2);
    assert_int_equal(t.island_count, GROUPS * PAIRS * 3 / 2);
    size_t count;
    assert_ok(vast_islands_near(t.islands, &t.home, 19.6, NULL, 0, &count, NULL));
    assert_int_equal(count, 3);
    assert_ok(vast_islands_near(t.islands, &t.home, INFINITY, NULL, 0, &count, NULL));
    assert_int_equal(count, 2 * GROUPS * PAIRS);
    toy_destroy(&t);
}

TEST(a_heap_of_bodies_in_one_place_is_one_island) {
    // As pairs, these would be 200 million.
    enum { HEAP = 20000 };
    toy t = toy_create("0,0,0", HEAP, NULL);
    for (int i = 0; i < HEAP; i++)
        toy_add(&t, random_vector(i % 2), STILL, 0.01, 0);
    for (int i = 0; i < 3; i++) {
        toy_update(&t, TICK_S);
        toy_advance(&t, 1);
    }
    assert_int_equal(all_events(&t), 1 + HEAP);
    toy_destroy(&t);
}

TEST(a_crowd_that_grows_and_shrinks_one_body_at_a_time_loses_none) {
    enum { CROWD = 700 };
    toy t = toy_create("0,0,0", CROWD, NULL);
    size_t count;
    // No time passes, so it is never examined, and grows at one end of its tree.
    for (int i = 0; i < CROWD; i++) {
        toy_add(&t, V(i, 0, 0), STILL, 0.1, 0);
        toy_update(&t, TICK_S);
    }
    for (int i = 0; i < CROWD; i++) {
        vast_pos at = moved(t.home, i * 3 % CROWD, 0, 0);
        vast_body_id found;
        assert_ok(vast_islands_near(t.islands, &at, 0.5, &found, 1, &count, NULL));
        assert_true(count == 1 && found.slot == (uint32_t)(i * 3 % CROWD) && t.island_count == 1);
        toy_remove(&t, &t.bodies[found.slot]);
        assert_ok(vast_islands_near(t.islands, &at, 1000, NULL, 0, &count, NULL));
        assert_int_equal(count, CROWD - 1 - i);
        if (i % 2)
            toy_update(&t, TICK_S);
    }
    assert_true(t.events[VAST_ISLAND_MOVE] == CROWD && t.island_count == 0);
    toy_destroy(&t);
}

// ---- Origins

TEST(an_origin_follows_in_whole_metres_and_no_float_is_rounded) {
    toy t = toy_create("26000ly+0.3m,0,0", 1, NULL);
    toy_body *car = toy_add(&t, STILL, V(31.7, 0, -12.9), 2, 0);
    toy_update(&t, TICK_S);
    for (int step = 0; step < 600; step++) {
        toy_advance(&t, TICK_S);
        vast_island_body before = toy_state(&t, car);
        toy_update(&t, TICK_S);
        toy_kick(&t, car, STILL);
        vast_island_body after = toy_state(&t, car);
        assert_memory_equal(&before, &after, sizeof before);
        assert_true(farthest_m(&t) <= 32);
    }
    vast_origin origin = toy_origin(&t, car);
    double travelled_m = vast_pos_diff(&origin.pos, &t.home).x;
    assert_true(t.events[VAST_ISLAND_SHIFT] == 9 && travelled_m == floor(travelled_m));
    toy_destroy(&t);
}

TEST(a_fleet_in_orbit_is_at_rest_to_itself) {
    toy t = toy_create("700km,0,0", 20, NULL);
    for (int i = 0; i < 20; i++)
        toy_add(&t, V(i < 10 ? 3 * i : 30 * i, 0, 0), V(8000, 0.003 * (i == 0), 0), 1, 0);
    toy_run(&t, 10);
    assert_true(t.island_count == 11 && all_events(&t) == 11 + 20 && farthest_m(&t) < 15);
    vast_dvec3 first = toy_pos(&t, &t.bodies[0]);
    assert_near(first.x, 80000, 1e-3);
    assert_near(first.y, 0.03, 1e-6);
    assert_near(toy_pos(&t, &t.bodies[19]).x - first.x, 570, 1e-9);
    toy_destroy(&t);
}

TEST(an_origin_takes_its_bodies_velocity_past_the_boundary_and_rests_under_half_of_it) {
    toy t = toy_create("0,0,0", 1, NULL);
    toy_body *rocket = toy_add(&t, STILL, STILL, 1, 0);
    toy_update(&t, TICK_S);
    for (int step = 1; step < 1000; step++) {
        toy_kick(&t, rocket, V(step <= 500 ? 1 : -1, 0, 0));
        toy_update(&t, TICK_S);
        int speed = step <= 500 ? step : 1000 - step;
        bool is_moving = toy_origin(&t, rocket).velocity.x != 0;
        assert_true(step <= 500 ? is_moving == (speed > 100) : speed >= 50 ? is_moving : speed > 46 || !is_moving);
        assert_true(!is_moving || fabs(rocket->now.velocity_m_s.x) <= 100.0 / 32);
        assert_true(toy_state(&t, rocket).velocity.x == speed);
        toy_advance(&t, TICK_S);
    }
    toy_destroy(&t);
}

TEST(what_holds_still_keeps_its_island_at_rest) {
    for (int kind = 0; kind < 3; kind++) {
        toy t = toy_create("0,0,0", 4, NULL);
        toy_body *anchor = toy_add(&t, STILL, V(kind ? 500 : 0, 0, 0), 50, 0);
        for (int i = 0; i < 3; i++)
            toy_add(&t, V(0, i, 0), V(500, 0, 0), 1, 0);
        toy_update(&t, TICK_S);
        assert_true(toy_origin(&t, anchor).velocity.x == 500);
        anchor->now.flags = kind == 0 ? VAST_BODY_FIXED : kind == 1 ? VAST_BODY_GROUNDED : 0;
        t.link_count = 0;
        if (kind == 2)
            toy_link(&t, anchor, NULL);
        else
            toy_kick(&t, anchor, STILL);
        toy_update(&t, TICK_S);
        assert_true(toy_origin(&t, anchor).velocity.x == 0 && t.bodies[1].now.velocity_m_s.x == 500);
        anchor->now.flags = t.link_count = 0;
        if (kind < 2)
            toy_kick(&t, anchor, STILL);
        toy_update(&t, TICK_S);
        assert_true(toy_origin(&t, anchor).velocity.x == 500);
        toy_destroy(&t);
    }
}

TEST(a_fast_body_that_passes_leaves_a_slow_one_as_it_was) {
    const double speeds[] = {400, 15000, 100000}, misses_m[] = {0, 2, 10};
    for (size_t i = 0; i < COUNT(speeds) * COUNT(misses_m); i++) {
        toy t = toy_create("0,0,0", 2, NULL);
        toy_body *shell = toy_add(&t, V(-speeds[i % 3], misses_m[i / 3], 0), V(speeds[i % 3], 0, 0), 0.1, 0);
        toy_body *crate = toy_add(&t, STILL, V(0.003, 0, 0), 1, 0);
        toy_run(&t, 5);
        // It joins only if it comes within the margin, and at 100 km/s the bound leaves room for no margin.
        assert_int_equal(t.events[VAST_ISLAND_DESTROY], i / 3 == 0 || (i / 3 == 1 && i % 3 < 2));
        assert_true(!toy_together(shell, crate) && t.events[VAST_ISLAND_SHIFT] == 0);
        assert_near(crate->now.pos_m.x, 0.015, 1e-7);
        assert_near(toy_pos(&t, shell).x, 4 * speeds[i % 3], 0.01);
        toy_destroy(&t);
    }
}

// ---- The bound

// Crates of half a metre, 1 m apart.
static void add_line(toy *t, int count, vast_dvec3 velocity) {
    for (int i = 0; i < count; i++)
        toy_add(t, V(i, 0, 0), velocity, 0.433, VAST_BODY_GROUNDED)->is_asleep = velocity.x == 0;
}

TEST(a_fence_of_fifty_kilometres_is_cut_to_the_bound_and_stays_so) {
    toy t = toy_create("26000ly,0,0", 50000, NULL);
    add_line(&t, 50000, STILL);
    toy_update(&t, TICK_S);
    size_t events = all_events(&t);
    assert_in_range(t.island_count, 49, 98);
    for (size_t i = 0; i < t.slot_count; i++)
        t.bodies[i].is_asleep = false;
    for (int i = 0; i < 12; i++) {
        toy_advance(&t, 0.3);
        toy_update(&t, TICK_S);
    }
    assert_true(all_events(&t) == events && farthest_m(&t) <= 1024);
    toy_destroy(&t);
}

TEST(a_convoy_that_jostles_is_cut_without_flicker) {
    vast_islands_desc desc = {.struct_size = sizeof desc, .bound_m = 64, .boundary_m = 16};
    toy t = toy_create("0,0,0", 500, &desc);
    add_line(&t, 500, V(20, 0, 0));
    toy_update(&t, TICK_S);
    size_t islands = t.island_count;
    for (int step = 0; step < 400; step++) {
        for (int i = 0; i < 500; i++)
            t.bodies[i].now.velocity_m_s = V(20 + 0.1 * cos(step / 5.0 + i), cos(step / 5.0 + i), 0);
        toy_advance(&t, TICK_S);
        toy_update(&t, TICK_S);
        assert_true(farthest_m(&t) <= 64);
    }
    assert_true(islands >= 8 && t.events[VAST_ISLAND_CREATE] == islands && t.events[VAST_ISLAND_SHIFT] > islands);
    toy_destroy(&t);
}

TEST(a_car_that_scrapes_along_a_fence_always_shares_an_island_with_what_it_touches) {
    vast_islands_desc desc = {.struct_size = sizeof desc, .bound_m = 64};
    toy t = toy_create("0,0,0", 601, &desc);
    add_line(&t, 600, STILL);
    toy_body *car = toy_add(&t, V(0, 0, 2), V(60, 0, 0), 2, VAST_BODY_GROUNDED);
    for (int step = 1; step < 598; step++) {
        toy_run(&t, TICK_S);
        assert_true(toy_together(car, &t.bodies[step - 1]) && toy_together(car, &t.bodies[step + 1]));
        assert_true(farthest_m(&t) <= 64);
    }
    // Each crate arrives, and few change world as the car goes by.
    assert_true(t.events[VAST_ISLAND_MOVE] < 2 * 600);
    toy_destroy(&t);
}

TEST(an_island_that_has_spread_keeps_its_margins_inside_it) {
    vast_islands_desc desc = {.struct_size = sizeof desc, .bound_m = 64};
    toy t = toy_create("0,0,0", 61, &desc);
    for (int i = 0; i < 60; i++)
        toy_add(&t, V(i, 0, 0), V(i - 30, 0, 0), 0.1, 0);
    toy_run(&t, 1);
    for (int i = 0; i < 60; i++)
        stop(&t, &t.bodies[i]);
    toy_body *late = toy_add(&t, V(0, 1.5, 0), STILL, 0.1, 0);
    toy_run(&t, 3);
    assert_true(toy_together(late, &t.bodies[0]) && t.events[VAST_ISLAND_CREATE] == 1 && farthest_m(&t) > 58);
    toy_destroy(&t);
}

TEST(links_and_contacts_pass_the_bound_until_they_end) {
    vast_islands_desc desc = {.struct_size = sizeof desc, .bound_m = 20};
    toy t = toy_create("0,0,0", 102, &desc);
    for (int i = 0; i < 100; i++)
        toy_add(&t, V(i, 0, 0), STILL, 0.5, 0)->is_asleep = true;
    toy_link(&t, &t.bodies[0], toy_add(&t, V(-500, 0, 0), STILL, 0.5, 0));
    toy_body *near = toy_add(&t, V(99, 2, 0), V(0, 0.001, 0), 0.5, 0);
    toy_run(&t, 3);
    assert_true(t.island_count == 2 && !toy_together(near, &t.bodies[99]));
    t.link_count = 0;
    for (int i = 10; i < 100; i += 10)
        toy_remove(&t, &t.bodies[i]);
    stop(&t, near);
    toy_update(&t, TICK_S);
    assert_true(farthest_m(&t) <= 20);
    toy_destroy(&t);
}

// ---- Handles, errors and memory

TEST(stale_handles_are_refused) {
    toy t = toy_create("0,0,0", 1, NULL);
    toy_body *body = toy_add(&t, STILL, STILL, 1, 0);
    toy_update(&t, TICK_S);
    toy_body old = *body;
    toy_link(&t, body, NULL);
    toy_remove(&t, body);
    toy_update(&t, TICK_S);
    body = toy_add(&t, STILL, V(500, 0, 0), 1, 0);
    toy_update(&t, TICK_S);
    assert_true(body->now.body.slot == old.now.body.slot && body->island.slot == old.island.slot);
    vast_origin origin;
    assert_int_equal(vast_islands_origin(t.islands, old.island, &origin), VAST_ERR_STALE);
    assert_int_equal(vast_islands_origin(t.islands, (vast_island_id){0}, &origin), VAST_ERR_STALE);
    const vast_body_id ids[] = {old.now.body, {0}, {7, 1}};
    for (size_t i = 0; i < COUNT(ids); i++) {
        assert_int_equal(vast_islands_get(t.islands, ids[i], NULL, NULL), VAST_ERR_STALE);
        assert_int_equal(vast_islands_set(t.islands, ids[i], &(vast_island_body){0}, NULL), VAST_ERR_STALE);
        assert_int_equal(vast_islands_report(t.islands, t.time, &(vast_island_report){ids[i]}, 1, NULL),
                         VAST_ERR_STALE);
        assert_int_equal(vast_islands_remove(t.islands, ids[i]), VAST_ERR_STALE);
    }
    // The old link does not tie the new body down.
    assert_true(toy_origin(&t, body).velocity.x == 500);
    toy_destroy(&t);
}

#define assert_refused(call, code, text)                                                                               \
    do {                                                                                                               \
        assert_int_equal(call, code);                                                                                  \
        assert_contains(error.message, text);                                                                          \
    } while (0)

TEST(bad_input_is_refused_and_changes_nothing) {
    vast_error error;
    vast_islands *none = NULL;
    vast_islands_desc desc = {.struct_size = sizeof desc, .margin_m = NAN};
    assert_refused(vast_islands_create(&desc, &none, &error), VAST_ERR_ARGUMENT, "margin_m");
    desc = (vast_islands_desc){.struct_size = sizeof desc, .bound_m = 1};
    assert_refused(vast_islands_create(&desc, &none, &error), VAST_ERR_ARGUMENT, "bound_m");

    toy t = toy_create("0,0,0", 2, NULL);
    toy_body *a = toy_add(&t, STILL, V(1e6, 0, 0), 1, 0), *b = toy_add(&t, V(1e13, 0, 0), STILL, 1, 0);
    toy_run(&t, 1);
    vast_island_body before = toy_state(&t, a);
    vast_body_id id;
    assert_refused(vast_islands_add(t.islands, &(vast_island_body){.radius_m = -1}, &id, &error), VAST_ERR_ARGUMENT,
                   "radius");
    assert_refused(vast_islands_add(t.islands, &(vast_island_body){.flags = 4}, &id, &error), VAST_ERR_ARGUMENT,
                   "flags");
    assert_refused(vast_islands_add(t.islands, &(vast_island_body){.reserved = {1}}, &id, &error), VAST_ERR_VERSION,
                   "reserved");
    assert_refused(vast_islands_set(t.islands, a->now.body, &(vast_island_body){.velocity.y = 1e13}, &error),
                   VAST_ERR_LIMIT, "speed");
    assert_refused(vast_islands_set(t.islands, a->now.body, &(vast_island_body){.pos.x.hi = INT64_MAX}, &error),
                   VAST_ERR_RANGE, "range");

    vast_island_report reports[] = {{a->now.body, {5, 0, 0}}, {b->now.body, {0, NAN, 0}}};
    assert_refused(vast_islands_report(t.islands, seconds(2), reports, 2, &error), VAST_ERR_ARGUMENT, "not finite");
    assert_refused(vast_islands_report(t.islands, seconds(0.5), reports, 1, &error), VAST_ERR_ARGUMENT, "went back");
    assert_refused(vast_islands_report(t.islands, seconds(1e25), reports, 1, &error), VAST_ERR_RANGE, "moving island");
    vast_island_events events;
    assert_refused(vast_islands_update(t.islands, NULL, 0, NAN, &events, &error), VAST_ERR_ARGUMENT, "step");
    assert_refused(vast_islands_update(t.islands, &(vast_island_link){a->now.body, b->now.body}, 1, 1, &events, &error),
                   VAST_ERR_LIMIT, "teleport both");
    size_t count;
    assert_refused(vast_islands_near(t.islands, &t.home, -1, NULL, 0, &count, &error), VAST_ERR_ARGUMENT, "reach");
    vast_sweep sweep = {.struct_size = sizeof sweep, .travel_m.z = INFINITY};
    assert_refused(vast_islands_sweep(t.islands, &sweep, NULL, 0, &count, &error), VAST_ERR_ARGUMENT, "travel");

    toy_update(&t, TICK_S);
    vast_island_body after = toy_state(&t, a);
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(all_events(&t), 4);
    toy_destroy(&t);
}

#define AGAIN_IF_REFUSED(call)                                                                                         \
    do {                                                                                                               \
        vast_result result = (call);                                                                                   \
        refusals += result == VAST_ERR_MEMORY;                                                                         \
        assert_ok(result == VAST_ERR_MEMORY ? (call) : result);                                                        \
    } while (0)

static uint64_t hash_of_a_growing_scene(test_heap *heap) {
    vast_host host = test_host(heap);
    vast_islands_desc desc = {.struct_size = sizeof desc, .host = &host};
    vast_islands *islands;
    vast_body_id ids[60];
    vast_island_events events = {0};
    uint64_t hash = 0;
    size_t refusals = 0;
    AGAIN_IF_REFUSED(vast_islands_create(&desc, &islands, NULL));
    for (int i = 0; i < 60; i++) {
        vast_island_body body = {.pos = moved((vast_pos){0}, i * 7 % 13 * (i % 20), 0, 0), .radius_m = 1};
        AGAIN_IF_REFUSED(vast_islands_add(islands, &body, &ids[i], NULL));
        for (int j = 0; i % 20 == 19 && j < i; j++) {
            body.pos = moved(body.pos, 0, 10, 0);
            AGAIN_IF_REFUSED(vast_islands_set(islands, ids[j], &body, NULL));
        }
        if (i % 3 == 0) {
            // The last events must outlast the calls since, and an update that fails.
            const vast_island_link link = {ids[0], ids[i]};
            uint64_t with_last = vast_hash(hash, events.items, events.count * sizeof *events.items);
            if (vast_islands_update(islands, &link, 1, TICK_S, &events, NULL) == VAST_ERR_MEMORY) {
                refusals++;
                assert_true(with_last == vast_hash(hash, events.items, events.count * sizeof *events.items));
                assert_ok(vast_islands_update(islands, &link, 1, TICK_S, &events, NULL));
            }
            hash = vast_hash(with_last, events.items, events.count * sizeof *events.items);
        }
    }
    vast_islands_destroy(islands);
    assert_true(refusals == (heap->refuse_call != 0) && heap->live_bytes == 0);
    return hash;
}

TEST(every_failed_allocation_changes_nothing) {
    test_heap whole = {0};
    uint64_t hash = hash_of_a_growing_scene(&whole);
    for (size_t call = 1; call <= whole.calls; call++)
        assert_true(hash == hash_of_a_growing_scene(&(test_heap){.refuse_call = call}));
}

TEST(no_step_allocates_while_islands_split_merge_and_shift) {
    test_heap heap = {0};
    vast_host host = test_host(&heap);
    vast_islands_desc desc = {.struct_size = sizeof desc, .host = &host, .bound_m = 100};
    toy t = toy_create("0,0,0", 300, &desc);
    for (int i = 0; i < 300; i++)
        toy_add(&t, random_vector(5), random_vector(50), 0.5, 0);
    toy_update(&t, TICK_S);
    size_t calls = heap.calls;
    toy_run(&t, 4);
    assert_true(t.island_count > 250 && t.events[VAST_ISLAND_SHIFT] > 100);
    for (int i = 0; i < 300; i++) {
        vast_dvec3 v = t.bodies[i].now.velocity_m_s;
        toy_kick(&t, &t.bodies[i], V(-2 * v.x, -2 * v.y, -2 * v.z));
    }
    toy_run(&t, 4);
    assert_true(t.island_count == 1 && heap.calls == calls);
    toy_destroy(&t);
}

RUN_TESTS(CASE(slow_motion_does_not_freeze_in_floats), CASE(neighbours_share_an_island_and_overlap),
          CASE(a_teleport_is_regrouped_before_the_step_and_arrives_exactly),
          CASE(fast_bodies_share_an_island_in_time_and_a_sweep_says_when_they_meet),
          CASE(bodies_that_sway_about_the_merge_distance_merge_once), CASE(the_hold_counts_time_and_not_updates),
          CASE(the_larger_island_survives_a_merge_and_the_larger_part_a_split),
          CASE(a_link_holds_until_it_is_left_out_even_between_sleepers),
          CASE(a_body_that_is_blown_towards_a_sleeper_joins_it_before_the_step),
          CASE(a_body_that_creeps_joins_at_the_margin_after_any_sleep), CASE(a_longer_step_looks_farther_ahead),
          CASE(fixed_bodies_join_only_through_one_that_moves),
          CASE(a_pebble_joins_a_ball_of_ten_kilometres_as_it_touches),
          CASE(neighbours_are_told_apart_in_groups_that_are_1e20_m_from_each_other),
          CASE(a_heap_of_bodies_in_one_place_is_one_island),
          CASE(a_crowd_that_grows_and_shrinks_one_body_at_a_time_loses_none),
          CASE(an_origin_follows_in_whole_metres_and_no_float_is_rounded), CASE(a_fleet_in_orbit_is_at_rest_to_itself),
          CASE(an_origin_takes_its_bodies_velocity_past_the_boundary_and_rests_under_half_of_it),
          CASE(what_holds_still_keeps_its_island_at_rest), CASE(a_fast_body_that_passes_leaves_a_slow_one_as_it_was),
          CASE(a_fence_of_fifty_kilometres_is_cut_to_the_bound_and_stays_so),
          CASE(a_convoy_that_jostles_is_cut_without_flicker),
          CASE(a_car_that_scrapes_along_a_fence_always_shares_an_island_with_what_it_touches),
          CASE(an_island_that_has_spread_keeps_its_margins_inside_it),
          CASE(links_and_contacts_pass_the_bound_until_they_end), CASE(stale_handles_are_refused),
          CASE(bad_input_is_refused_and_changes_nothing), CASE(every_failed_allocation_changes_nothing),
          CASE(no_step_allocates_while_islands_split_merge_and_shift))
