// Islands against brute force, in scenes where everything happens at random.
#include "support/toy_engine.h"

enum { BODIES = 160, STEPS = 150, SCENES = 9 };

typedef struct scene {
    toy t;
    uint64_t random; // Its own sequence, so that it can be played twice.
    double reach_m, bound_m;
    bool is_calm; // Bodies creep and sleep, so most steps change no extent.
    size_t past_bound, cuts_seen;
} scene;

static double share(scene *s) {
    s->random = s->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(s->random >> 11) * 0x1p-53;
}

static vast_dvec3 vector(scene *s, double reach) {
    double x = share(s), y = share(s), z = share(s);
    return (vast_dvec3){(2 * x - 1) * reach, (2 * y - 1) * reach, (2 * z - 1) * reach};
}

static vast_dvec3 some_place(scene *s) {
    vast_dvec3 p = vector(s, s->reach_m);
    return (vast_dvec3){p.x, p.y / 50, p.z / 8};
}

static vast_dvec3 some_velocity(scene *s) {
    double kind = share(s);
    if (s->is_calm)
        return vector(s, kind < 0.7 ? 0 : 1);
    return vector(s, kind < 0.2 ? 0 : kind < 0.8 ? 5 : kind < 0.95 ? 300 : kind < 0.99 ? 8000 : 1e5);
}

static toy_body *some_body(scene *s) {
    toy_body *body = &s->t.bodies[(size_t)(share(s) * (double)s->t.slot_count)];
    return body->now.body.generation ? body : NULL;
}

static void add(scene *s, vast_dvec3 drift) {
    double size = share(s), kind = share(s);
    vast_dvec3 pos = some_place(s), v = some_velocity(s);
    uint64_t flags = drift.x != 0 || kind > 0.1 ? 0 : kind < 0.05 ? VAST_BODY_FIXED : VAST_BODY_GROUNDED;
    v = flags == VAST_BODY_FIXED ? (vast_dvec3){0} : (vast_dvec3){v.x + drift.x, v.y + drift.y, v.z + drift.z};
    double radius_m = size < 0.2 ? 0.01 : size < 0.99 ? size : s->reach_m / 10;
    toy_add(&s->t, pos, v, radius_m, flags)->is_asleep = largest_part(v) == 0;
}

static void meddle(scene *s) {
    toy *t = &s->t;
    toy_body *body = some_body(s), *other = some_body(s);
    double kind = share(s);
    if (!body) {
        add(s, (vast_dvec3){0});
    } else if (kind < 0.15) {
        toy_remove(t, body);
    } else if (kind < 0.4) {
        vast_dvec3 to = some_place(s);
        vast_pos pos = moved(t->home, to.x, to.y, to.z);
        toy_teleport(t, body, &pos, some_velocity(s));
    } else if (kind < 0.6) {
        toy_kick(t, body, some_velocity(s));
    } else if (kind < 0.9) {
        vast_dvec3 v = body->now.velocity_m_s;
        toy_kick(t, body, (vast_dvec3){-v.x, -v.y, -v.z});
        body->is_asleep = true;
    } else if (kind < 0.95 && t->link_count < 6) {
        toy_link(t, body, other);
    } else if (t->link_count) {
        t->links[0] = t->links[--t->link_count];
    }
}

static bool is_live(const toy *t, vast_body_id id) {
    return id.generation && t->bodies[id.slot].now.body.generation == id.generation;
}

static double least_gap_m(const vast_island_body *a, const vast_island_body *b, double time_s) {
    vast_dvec3 p = vast_pos_diff(&a->pos, &b->pos);
    vast_dvec3 v = {a->velocity.x - b->velocity.x, a->velocity.y - b->velocity.y, a->velocity.z - b->velocity.z};
    double square = v.x * v.x + v.y * v.y + v.z * v.z;
    double at = square > 0 ? fmin(fmax(-(p.x * v.x + p.y * v.y + p.z * v.z) / square, 0), time_s) : 0;
    return distance_between(p, (vast_dvec3){-v.x * at, -v.y * at, -v.z * at}) - a->radius_m - b->radius_m;
}

static void tie(size_t *groups, size_t count, size_t a, size_t b) {
    for (size_t i = 0, from = groups[b], to = groups[a]; i < count && from != to; i++)
        groups[i] = groups[i] == from ? to : groups[i];
}

static void check_grouping(scene *s, double step_s) {
    const toy *t = &s->t;
    vast_island_body states[BODIES];
    double x_m[BODIES], lead_s = fmax(0.1, 2 * step_s);
    size_t groups[BODIES], count = t->slot_count; // Of those that are linked, or may touch.
    for (size_t i = 0; i < count; i++) {
        groups[i] = i;
        if (!t->bodies[i].now.body.generation)
            continue;
        states[i] = toy_state(t, &t->bodies[i]);
        x_m[i] = toy_pos(t, &t->bodies[i]).x;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i && t->bodies[i].now.body.generation; j++) {
            if (!t->bodies[j].now.body.generation || states[i].flags & states[j].flags & VAST_BODY_FIXED)
                continue;
            double closing_m = fabs(states[i].velocity.x - states[j].velocity.x) * lead_s;
            if (fabs(x_m[i] - x_m[j]) > states[i].radius_m + states[j].radius_m + closing_m + 3)
                continue;
            bool is_together = toy_together(&t->bodies[i], &t->bodies[j]);
            double gap_m = least_gap_m(&states[i], &states[j], step_s);
            assert_true(gap_m > 0.049 || is_together);
            if (gap_m < 0.051)
                tie(groups, count, i, j);
            // Only the bound may keep two apart that are within the margin.
            if (!is_together && least_gap_m(&states[i], &states[j], lead_s) < 1.999) {
                assert_true(s->bound_m < 1e9);
                s->cuts_seen++;
            }
        }
    }
    for (const vast_island_link *link = t->links; link < t->links + t->link_count; link++) {
        if (is_live(t, link->a) && !link->b.generation)
            assert_true(largest_part(toy_origin(t, &t->bodies[link->a.slot]).velocity) == 0);
        if (is_live(t, link->a) && is_live(t, link->b)) {
            assert_true(toy_together(&t->bodies[link->a.slot], &t->bodies[link->b.slot]));
            tie(groups, count, link->a.slot, link->b.slot);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const toy_body *body = &t->bodies[i];
        if (!body->now.body.generation)
            continue;
        assert_true(!states[i].flags || largest_part(toy_origin(t, body).velocity) == 0);
        if (largest_part(body->now.pos_m) <= s->bound_m)
            continue;
        s->past_bound++;
        double span_m = 0;
        for (size_t j = 0; j < count; j++) {
            if (!toy_together(body, &t->bodies[j]))
                continue;
            assert_int_equal(groups[i], groups[j]);
            span_m = fmax(span_m, largest_part(vast_pos_diff(&states[i].pos, &states[j].pos)));
        }
        assert_true(span_m > s->bound_m - 1);
    }
}

// No update changes a body's exact state, and the engine's numbers under its island's origin are that state.
static void update_and_check(scene *s, double step_s) {
    toy *t = &s->t;
    vast_island_body before[BODIES] = {0};
    for (size_t i = 0; i < t->slot_count; i++)
        if (t->bodies[i].now.body.generation)
            before[i] = toy_state(t, &t->bodies[i]);
    toy_update(t, step_s);
    for (size_t i = 0; i < t->slot_count; i++) {
        const toy_body *body = &t->bodies[i];
        if (!body->now.body.generation)
            continue;
        vast_island_body after = toy_state(t, body);
        vast_origin origin = toy_origin(t, body);
        vast_dvec3 v = body->now.velocity_m_s;
        vast_dvec3 whole = {origin.velocity.x + v.x, origin.velocity.y + v.y, origin.velocity.z + v.z};
        assert_true(largest_part(vast_pos_diff(&after.pos, &before[i].pos)) < 1e-9);
        assert_true(distance_between(after.velocity, before[i].velocity) < 1e-9);
        assert_true(distance_between(vast_pos_diff(&before[i].pos, &origin.pos), body->now.pos_m) < 1e-9);
        assert_true(distance_between(whole, before[i].velocity) < 1e-9);
    }
    check_grouping(s, step_s);
}

static void check_near_and_sweep(scene *s) {
    const toy *t = &s->t;
    vast_dvec3 from = some_place(s), to = some_place(s);
    vast_sweep sweep = {.struct_size = sizeof sweep,
                        .from = moved(t->home, from.x, from.y, from.z),
                        .travel_m = {to.x - from.x, to.y - from.y, to.z - from.z}};
    sweep.duration_s = share(s) < 0.3 ? 0 : 1.5;
    sweep.radius_m = share(s) * s->reach_m / 20;
    vast_body_id near[BODIES];
    vast_sweep_hit hits[BODIES], soonest[3];
    size_t near_count, hit_count, count, want_near = 0, want_hits = 0;
    assert_ok(vast_islands_near(t->islands, &sweep.from, 4 * sweep.radius_m, near, BODIES, &near_count, NULL));
    assert_ok(vast_islands_sweep(t->islands, &sweep, hits, BODIES, &hit_count, NULL));
    assert_ok(vast_islands_sweep(t->islands, &sweep, soonest, COUNT(soonest), &count, NULL));
    assert_int_equal(count, hit_count);
    assert_memory_equal(soonest, hits, (count < COUNT(soonest) ? count : COUNT(soonest)) * sizeof *hits);
    for (size_t i = 1; i < hit_count; i++)
        assert_true(hits[i - 1].share <= hits[i].share);

    for (size_t i = 0; i < t->slot_count; i++) {
        if (!t->bodies[i].now.body.generation)
            continue;
        vast_island_body body = toy_state(t, &t->bodies[i]);
        vast_island_body ball = {.pos = sweep.from, .velocity = sweep.travel_m, .radius_m = sweep.radius_m};
        double d = sweep.duration_s, radii_m = body.radius_m + ball.radius_m;
        body.velocity = (vast_dvec3){body.velocity.x * d, body.velocity.y * d, body.velocity.z * d};
        bool is_near = least_gap_m(&ball, &body, 0) <= 3 * sweep.radius_m, is_hit = least_gap_m(&ball, &body, 1) <= 0;
        want_near += is_near;
        want_hits += is_hit;
        for (size_t j = 0; j < near_count; j++)
            is_near ^= near[j].slot == i;
        for (const vast_sweep_hit *hit = hits; hit < hits + hit_count; hit++) {
            if (hit->body.slot != i)
                continue;
            is_hit ^= true;
            if (hit->share > 0) {
                assert_near(least_gap_m(&ball, &body, hit->share), 0, 1e-6);
                assert_near(distance_between(hit->enter_m, (vast_dvec3){0}), radii_m, 1e-6);
            }
            if (hit->leave_share < 1)
                assert_near(distance_between(hit->leave_m, (vast_dvec3){0}), radii_m, 1e-6);
            assert_near(distance_between(hit->enter_m, hit->leave_m),
                        (hit->leave_share - hit->share) * distance_between(ball.velocity, body.velocity), 1e-6);
        }
        assert_false(is_near || is_hit);
    }
    assert_int_equal(near_count, want_near);
    assert_int_equal(hit_count, want_hits);
}

static scene play(int number, const char *home, bool checks) {
    static const double bounds_m[] = {1e9, 1024, 24, 12}, reaches_m[] = {30, 100, 400};
    scene s = {.random = (uint64_t)number, .reach_m = reaches_m[number % 3], .bound_m = bounds_m[number % 4]};
    s.is_calm = number % 4 == 0 && number % 3 < 2;
    vast_islands_desc desc = {.struct_size = sizeof desc, .hold_s = 0.4, .boundary_m = 5, .bound_m = s.bound_m};
    desc.time = parse_pos(home).x;
    s.t = toy_create(home, BODIES, &desc);
    s.t.keeps_doubles = true;
    for (int i = 0; i < BODIES; i++)
        add(&s, number % 5 == 1 ? (vast_dvec3){7800, 0, 900} : (vast_dvec3){0});
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < (s.is_calm ? 1 : 3); i++)
            meddle(&s);
        uint64_t random = s.random;
        if (checks)
            check_near_and_sweep(&s);
        s.random = random;
        double step_s = share(&s) < 0.9 ? TICK_S : share(&s) / 5;
        if (checks)
            update_and_check(&s, step_s);
        else
            toy_update(&s.t, step_s);
        if (share(&s) < 0.9)
            toy_advance(&s.t, step_s);
    }
    toy_destroy(&s.t);
    return s;
}

TEST(random_scenes_keep_every_promise) {
    size_t past_bound = 0, cuts_seen = 0;
    for (int number = 0; number < SCENES; number++) {
        scene s = play(number, "3000km,-2,1au", true);
        past_bound += s.past_bound;
        cuts_seen += s.cuts_seen;
        for (int kind = 0; kind < 4; kind++)
            assert_true(s.is_calm || s.t.events[kind] > 10);
    }
    assert_true(past_bound > 0 && cuts_seen > 0);
}

// Equal bodies drift apart in fours, and stop. None of them has a better claim to the island than another.
TEST(bodies_that_have_been_apart_for_the_hold_have_parted) {
    toy t = toy_create("0,0,0", BODIES, NULL);
    for (int i = 0; i < BODIES; i++)
        toy_add(&t, (vast_dvec3){(i - i % 4) * 100, 0, 0}, (vast_dvec3){0, i % 4 * random_between(9, 10), 0}, 0.5, 0);
    toy_run(&t, 1);
    assert_int_equal(t.island_count, BODIES / 4);
    for (int i = 0; i < BODIES; i++)
        t.bodies[i].now.velocity_m_s.y = 0;
    toy_run(&t, 2.6);
    assert_int_equal(t.island_count, BODIES);
    toy_destroy(&t);
}

TEST(events_have_the_same_bits_wherever_and_whenever_the_scene_is) {
    for (int number = 0; number < SCENES; number++) {
        uint64_t hash = play(number, "0,0,0", false).t.hash;
        assert_true(hash == play(number, number % 2 ? "-0.3,4294967295.7,-1Gly+1mm" : "26000ly,0,0", false).t.hash);
    }
}

// A change to the grouping may change this. A change of compiler or processor may not.
TEST(events_have_the_same_bits_on_every_machine) {
    uint64_t hashes[] = {play(1, "0,0,0", false).t.hash, play(2, "0,0,0", false).t.hash};
    assert_int_equal(vast_hash(0, hashes, sizeof hashes), UINT64_C(0xba19643c3bb38291));
}

RUN_TESTS(CASE(events_have_the_same_bits_on_every_machine), CASE(random_scenes_keep_every_promise),
          CASE(bodies_that_have_been_apart_for_the_hold_have_parted),
          CASE(events_have_the_same_bits_wherever_and_whenever_the_scene_is))
