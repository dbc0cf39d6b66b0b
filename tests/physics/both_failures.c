// Bad input, memory that runs out, and an engine that refuses.
#include "physics/support/space.h"
#include "support/land.h"

static const vast_dvec3 STILL = {0}, CRATE = {0.5, 0.5, 0.5};

TEST(bad_bodies_forces_and_steps_are_refused_and_change_nothing) {
    space s = space_create(NULL);
    const vast_body_id good = add_ball(s.physics, (vast_pos){0}, (vast_dvec3){1, 0, 0}, 1, 1);
    const vast_rigid_body bad[] = {{sizeof *bad, .mass_kg = 1},
                                   {sizeof *bad, .half_m = {1, 0, 1}, .mass_kg = 1},
                                   {sizeof *bad, .half_m = {1, NAN, 1}, .radius_m = 1},
                                   {sizeof *bad, .radius_m = 1e7},
                                   {sizeof *bad, .radius_m = 1, .mass_kg = -1},
                                   {sizeof *bad, .radius_m = 1, .mass_kg = INFINITY},
                                   {sizeof *bad, {.velocity = {NAN, 0, 0}}, .radius_m = 1},
                                   {sizeof *bad, {.spin = {1e30, 0, 0}}, .radius_m = 1},
                                   {sizeof *bad, .native = vast_physics_native(s.physics, good)}};
    vast_body_id id;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(vast_physics_add(s.physics, &bad[i], &id, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_physics_set(s.physics, good, &bad[6].state, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_physics_push(s.physics, good, &CRATE, &(vast_dvec3){NAN, 0, 0}, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_physics_step(s.physics, seconds(0), NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_physics_step(s.physics, seconds(0.13), NULL), VAST_ERR_ARGUMENT);
    space_run(&s, 1);
    assert_near(distance_between(offset_of(s.physics, good, (vast_pos){0}), (vast_dvec3){1, 0, 0}), 0, 1e-5);
    space_destroy(&s);
}

static void count_destroy(void *count) {
    ++*(int *)count;
}

TEST(an_engine_that_lacks_a_call_is_refused_and_destroyed) {
    int destroyed = 0;
    vast_physics *physics;
    const vast_engine engine = {sizeof engine, &destroyed, .destroy = count_destroy};
    assert_int_equal(vast_physics_create(NULL, &engine, &physics, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(destroyed, 1);
}

// ---- An engine that refuses one call

static vast_engine real;
static int calls_left;

static bool refuses(void) {
    return --calls_left == 0;
}
static vast_result create_world(void *user, void **world, vast_error *error) {
    return refuses() ? VAST_ERR_MEMORY : real.create_world(user, world, error);
}
static vast_result move_body(void *user, void *body, void *from, void *to, const vast_dvec3 *offset,
                             vast_error *error) {
    return to && refuses() ? VAST_ERR_MEMORY : real.move_body(user, body, from, to, offset, error);
}
static vast_result step(void *user, void *const *worlds, size_t count, double step_s, vast_error *error) {
    return refuses() ? VAST_ERR_MEMORY : real.step(user, worlds, count, step_s, error);
}

enum { FLIERS = 5, TICKS = 30 };

// Bodies pass each other, and so merge and shift. Returns how many steps failed and were tried again.
static int fly_past(int refused_call, vast_dvec3 *ends) {
    vast_physics *lender = physics_on_engine(NULL), *physics;
    vast_engine engine = real = *vast_physics_engine(lender);
    engine.destroy = NULL;
    engine.create_world = create_world;
    engine.move_body = move_body;
    engine.step = step;
    calls_left = refused_call;
    assert_ok(vast_physics_create(NULL, &engine, &physics, NULL));
    vast_body_id ids[FLIERS];
    for (int i = 0; i < FLIERS; i++)
        ids[i] = add_ball(physics, moved((vast_pos){0}, 20.0 * i, 0, 1.5 * i), (vast_dvec3){-90.0 * i, 0, 0}, 0.5, 1);
    int failures = 0;
    for (int tick = 1; tick <= TICKS; tick++)
        for (; vast_physics_step(physics, tick_time(tick), NULL) != VAST_OK; failures++) {
            assert_int_equal(failures, 0);
            const vast_body last = state_of(physics, ids[FLIERS - 1]);
            assert_ok(vast_physics_set(physics, ids[FLIERS - 1], &last, NULL));
            assert_ok(vast_physics_remove(physics, add_ball(physics, parse_pos("1au,0,0"), STILL, 1, 1)));
        }
    for (int i = 0; i < FLIERS; i++)
        ends[i] = offset_of(physics, ids[i], (vast_pos){0});
    vast_physics_destroy(physics);
    vast_physics_destroy(lender);
    return failures;
}

TEST(a_step_that_the_engine_refuses_at_any_call_can_be_tried_again) {
    vast_dvec3 ends[FLIERS];
    int call = 1;
    for (; fly_past(call, ends); call++)
        for (int i = 0; i < FLIERS; i++) {
            const vast_dvec3 expected = {20.0 * i - 45.0 * i, -VAST_STANDARD_GRAVITY / 8, 1.5 * i};
            assert_near(distance_between(ends[i], expected), 0, 1e-3);
        }
    assert_true(call > TICKS + 2 * FLIERS);
}

// ---- Memory

static hills meadow;

static vast_result drop_crates(const vast_host *host) {
    const vast_physics_desc desc = {sizeof desc, host, .land = meadow.land, .loader = meadow.loader};
    vast_physics *physics = NULL;
    vast_result result = try_physics_on_engine(&desc, &physics, NULL);
    for (int i = 1; i <= 4 && result == VAST_OK; i++) {
        const vast_rigid_body crate = {sizeof crate,
                                       {.pos = hills_place(&meadow, 30.0 * i, 1.5, 0), .velocity = {-60, 0, 0}},
                                       .half_m = CRATE,
                                       .mass_kg = 10};
        vast_body_id id;
        result = vast_physics_add(physics, &crate, &id, NULL);
        if (result == VAST_OK)
            result = vast_physics_step(physics, tick_time(i), NULL);
    }
    vast_physics_destroy(physics);
    return result;
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    assert_ok(hills_create(&meadow, (hills_desc){.height_m = 1, .per_hectare = 300}));
    sweep_allocations(drop_crates);
    hills_destroy(&meadow);
}

TEST(a_steady_step_allocates_nothing) {
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    hills h;
    assert_ok(hills_create(&h, (hills_desc){&host, .height_m = 1, .per_hectare = 300}));
    vast_physics *physics =
        physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), &host, .land = h.land, .loader = h.loader});
    vast_body_id ids[20];
    for (size_t i = 0; i < COUNT(ids); i++)
        ids[i] = add_box(physics, hills_place(&h, 100 + 750.0 * (double)(i - i % 4), 2 + (double)(i % 4), 100), STILL,
                         CRATE, 10);
    int tick = 0;
    size_t calls = 0;
    while (tick < 400) {
        calls = tick == 300 ? heap.calls : calls;
        for (size_t i = 0; i < COUNT(ids); i++)
            assert_ok(vast_physics_push(physics, ids[i], NULL, &(vast_dvec3){0, tick % 2 ? 1 : -1, 0}, NULL));
        step_ticks(physics, &tick, 1);
    }
    assert_int_equal(heap.calls, calls);
    vast_physics_destroy(physics);
    hills_destroy(&h);
    assert_int_equal(heap.live_bytes, 0);
}

RUN_ON_EACH_ENGINE(CASE(bad_bodies_forces_and_steps_are_refused_and_change_nothing),
                   CASE(an_engine_that_lacks_a_call_is_refused_and_destroyed),
                   CASE(a_step_that_the_engine_refuses_at_any_call_can_be_tried_again),
                   CASE(every_failed_allocation_is_reported_and_leaks_nothing), CASE(a_steady_step_allocates_nothing))
