// What grouping costs beside Bullet's own stepping, for players far apart and in one crowd.
#include "base/number.h"
#include "support/bench.h"
#include "support/grouping_meter.h"
#include "support/meter.h"

#include <stdio.h>
#include <vast/bullet.h>

static const double STEP_S = 1.0 / 60, SPREAD_M = 1e6, FLOOR_M = 6, CREEP_M_S = 0.003;
// In any STEPS steps each island is examined at least once, so they hold its whole cost.
enum { PLAYERS = 1000, BODIES_EACH = 10, WARM_STEPS = 10, STEPS = 31, ROUNDS = 2, STEPS_BETWEEN_DROPS = 200 };

typedef struct player {
    vast_dvec3 place_m;
    vast_body_id bodies[BODIES_EACH];
} player;

enum { PHYSICS, DRIVER, REPORT, UPDATE, EVENTS, OTHER, PARTS };

typedef struct costs {
    double seconds[STEPS][PARTS];
    size_t reports, events, unapplied, allocations, island_count, awake;
} costs;

static vast_result (*step_bullet)(void *user, void *const *worlds, size_t count, double step_s, vast_error *error);
static double bullet_s;
static size_t world_count;

static vast_result step_timed(void *user, void *const *worlds, size_t count, double step_s, vast_error *error) {
    double start_s = thread_cpu_seconds();
    vast_result result = step_bullet(user, worlds, count, step_s, error);
    bullet_s += thread_cpu_seconds() - start_s;
    world_count = count;
    return result;
}

static vast_fixed time_after(size_t steps) {
    vast_fixed time;
    must(vast_fixed_from_double((double)steps * STEP_S, &time));
    return time;
}

static vast_body state_at(vast_dvec3 at_m, vast_dvec3 velocity) {
    vast_body state = {.velocity = velocity};
    must(vast_pos_from_metres(&at_m, &state.pos));
    return state;
}

// Far apart, at random. In a crowd their floors meet, and neighbours on the ground are not neighbours in memory.
static player *place_players(size_t count, bool is_crowd) {
    player *players = allocate(count, sizeof *players);
    uint64_t luck = 1;
    size_t side = (size_t)ceil(sqrt((double)count));
    for (size_t i = 0; i < count; i++) {
        double x = random_range(&luck, 0, SPREAD_M), z = random_range(&luck, 0, SPREAD_M);
        size_t other = (size_t)random_range(&luck, 0, (double)i + 1), row = i / side;
        players[i].place_m = players[other].place_m;
        players[other].place_m =
            is_crowd ? (vast_dvec3){(double)(i % side) * FLOOR_M, 0, (double)row * FLOOR_M} : (vast_dvec3){x, 0, z};
    }
    return players;
}

static vast_dvec3 spot(const player *p, int body, double height_m) {
    int row = body / 4;
    return (vast_dvec3){p->place_m.x + 1.4 * (body % 4 - 1.5), height_m, p->place_m.z + 1.4 * (row - 1)};
}

// A floor, and on it a ball for the player and nine crates.
static void add_player(vast_physics *physics, player *p) {
    vast_rigid_body floor = {sizeof floor, state_at((vast_dvec3){p->place_m.x, -0.5, p->place_m.z}, (vast_dvec3){0}),
                             .half_m = {FLOOR_M / 2, 0.5, FLOOR_M / 2}};
    must(vast_physics_add(physics, &floor, &p->bodies[0], NULL));
    for (int i = 0; i < BODIES_EACH; i++) {
        double half_m = i ? 0.4 : 0;
        vast_rigid_body body = {sizeof body, state_at(spot(p, i, 0.4), (vast_dvec3){0}),
                                .half_m = {half_m, half_m, half_m}, .radius_m = 0.4 - half_m, .mass_kg = 10};
        must(vast_physics_add(physics, &body, &p->bodies[i], NULL));
    }
}

// Everything slides about. Now and then a player's crate is dropped from high enough to start an island of its own.
static void play(vast_physics *physics, const player *players, size_t count, size_t step) {
    for (size_t i = 0; i < count; i++) {
        double angle = (double)i + (double)step * STEP_S * 4;
        vast_dvec3 force_n = {45 * cos(angle), 0, 45 * sin(angle)};
        for (int j = 0; j < BODIES_EACH; j++)
            must(vast_physics_push(physics, players[i].bodies[j], &force_n, NULL, NULL));
        if ((i + step) % STEPS_BETWEEN_DROPS == 0) {
            vast_body state = state_at(spot(&players[i], 5, 10), (vast_dvec3){0, -15, 0});
            must(vast_physics_set(physics, players[i].bodies[5], &state, NULL));
        }
    }
}

static size_t count_awake(const vast_physics *physics, const player *players, size_t count) {
    const vast_engine *engine = vast_physics_engine(physics);
    size_t awake = 0;
    for (size_t i = 0; i < count * BODIES_EACH; i++) {
        vast_engine_body body = {0};
        engine->read_body(engine->user, vast_physics_native(physics, players[i / BODIES_EACH].bodies[i % BODIES_EACH]),
                          &body);
        awake += !body.is_asleep && body.state.pos.y > -20;
    }
    return awake;
}

static costs run_scene(size_t count, bool is_crowd) {
    costs c = {0};
    vast_host host = counting_host(&c.allocations);
    vast_physics_desc desc = {sizeof desc, .host = &host};
    // A second physics borrows the first one's engine, with a clock round its step.
    vast_physics *lender, *physics;
    must(vast_bullet_physics_create(&desc, NULL, &lender, NULL));
    vast_engine engine = *vast_physics_engine(lender);
    step_bullet = engine.step;
    engine.step = step_timed;
    engine.destroy = NULL;
    must(vast_physics_create(&desc, &engine, &physics, NULL));

    player *players = place_players(count, is_crowd);
    for (size_t i = 0; i < count; i++)
        add_player(physics, &players[i]);
    for (size_t step = 0; step < WARM_STEPS + STEPS; step++) {
        c.allocations = step <= WARM_STEPS ? 0 : c.allocations;
        bullet_s = 0;
        grouping_start();
        play(physics, players, count, step);
        double start_s = thread_cpu_seconds();
        must(vast_physics_step(physics, time_after(step + 1), NULL));
        double driver_s = thread_cpu_seconds() - start_s - bullet_s;
        grouping g = grouping_stop();
        if (step < WARM_STEPS)
            continue;
        const double seconds[PARTS] = {bullet_s, driver_s, g.report_s, g.update_s, g.apply_s, g.other_s};
        memcpy(c.seconds[step - WARM_STEPS], seconds, sizeof seconds);
        c.reports += g.reports;
        c.events += g.events;
        c.unapplied += g.unapplied;
    }
    c.island_count = world_count;
    c.awake = count_awake(physics, players, count);
    vast_physics_destroy(physics);
    vast_physics_destroy(lender);
    free(players);
    return c;
}

// Every round does the same work at the same step, so the least of them drops a stall of the machine and keeps a step
// that is slow in itself.
static costs measure(size_t count, bool is_crowd) {
    costs least = run_scene(count, is_crowd);
    for (int round = 1; round < ROUNDS; round++) {
        costs c = run_scene(count, is_crowd);
        for (int step = 0; step < STEPS; step++)
            for (int part = 0; part < PARTS; part++)
                least.seconds[step][part] = fmin(least.seconds[step][part], c.seconds[step][part]);
    }
    return least;
}

static double mean_ms(const costs *c, int part) {
    double sum = 0;
    for (int step = 0; step < STEPS; step++)
        sum += c->seconds[step][part];
    return sum * 1e3 / STEPS;
}

static double grouping_ms(const costs *c) {
    return mean_ms(c, REPORT) + mean_ms(c, UPDATE) + mean_ms(c, EVENTS) + mean_ms(c, OTHER);
}

static const char *key(const char *prefix, const char *name) {
    static char text[64];
    snprintf(text, sizeof text, "%s%s", prefix, name);
    return text;
}

static void report_costs(const char *prefix, const costs *c) {
    report(key(prefix, "islands"), (double)c->island_count);
    report(key(prefix, "events_a_step"), (double)c->events / STEPS);
    report(key(prefix, "physics_ms"), mean_ms(c, PHYSICS));
    report(key(prefix, "grouping_ms"), grouping_ms(c));
    report(key(prefix, "of_it_report_ms"), mean_ms(c, REPORT));
    report(key(prefix, "of_it_update_ms"), mean_ms(c, UPDATE));
    report(key(prefix, "of_it_events_ms"), mean_ms(c, EVENTS));
    report(key(prefix, "whole_driver_share"), mean_ms(c, DRIVER) / mean_ms(c, PHYSICS));
    report_at_most(key(prefix, "share_of_physics"), grouping_ms(c) / mean_ms(c, PHYSICS), 0.05);
}

static bool is_sound(const costs *c, size_t players, vast_error *error) {
    if (c->unapplied || mean_ms(c, EVENTS) == 0)
        return fail(error, "the meter did not see the events applied");
    if (c->awake != players * BODIES_EACH || c->reports < c->awake * STEPS)
        return fail(error, "of %zu bodies, %zu are awake on their floors, and %zu moved in a step",
                    players * BODIES_EACH, c->awake, c->reports / STEPS);
    return true;
}

static bool compare_sizes(const char *prefix, const char *large_prefix, bool is_crowd, size_t *allocations,
                          vast_error *error) {
    costs small = measure(PLAYERS, is_crowd), large = measure(10 * PLAYERS, is_crowd);
    report_costs(prefix, &small);
    report_costs(large_prefix, &large);
    report(key(prefix, "physics_10x_over_1x"), mean_ms(&large, PHYSICS) / mean_ms(&small, PHYSICS));
    report_at_most(key(prefix, "time_10x_over_1x"), grouping_ms(&large) / grouping_ms(&small), 12);
    *allocations += small.allocations + large.allocations;
    return is_sound(&small, PLAYERS, error) && is_sound(&large, 10 * PLAYERS, error);
}

// ---- Precision: at each player's place a ball creeps for 10 s, and should go 30 mm.

enum { CREEP_STEPS = 600 };

static double error_in_islands_m(vast_physics *physics, player *players) {
    for (player *p = players; p < players + PLAYERS; p++) {
        vast_rigid_body ball = {sizeof ball, state_at(p->place_m, (vast_dvec3){CREEP_M_S, 0, 0}), .radius_m = 0.4,
                                .mass_kg = 10};
        must(vast_physics_add(physics, &ball, p->bodies, NULL));
    }
    for (size_t step = 1; step <= CREEP_STEPS; step++)
        must(vast_physics_step(physics, time_after(step), NULL));
    double worst_m = 0;
    for (const player *p = players; p < players + PLAYERS; p++) {
        vast_body state, start = state_at(p->place_m, (vast_dvec3){0});
        must(vast_physics_get(physics, p->bodies[0], &state, NULL));
        worst_m = fmax(worst_m, fabs(vast_pos_diff(&state.pos, &start.pos).x - CREEP_M_S * CREEP_STEPS * STEP_S));
    }
    return worst_m;
}

// The world's zero is in the middle of the players, which is the best that one world can do.
static double error_in_one_world_m(const vast_engine *engine, const player *players) {
    void *user = engine->user, *world, *balls[PLAYERS];
    must(engine->create_world(user, &world, NULL));
    for (size_t i = 0; i < PLAYERS; i++) {
        vast_local state = {.pos = {players[i].place_m.x - SPREAD_M / 2, 0, players[i].place_m.z - SPREAD_M / 2},
                            .rotation.w = 1,
                            .velocity.x = CREEP_M_S};
        must(engine->create_body(user, &(vast_engine_shape){VAST_SHAPE_CAPSULE, .radius_m = 0.4}, 10, &balls[i], NULL));
        must(engine->add_body(user, balls[i], NULL));
        engine->write_body(user, balls[i], &state);
        must(engine->move_body(user, balls[i], NULL, world, &(vast_dvec3){0}, NULL));
    }
    for (size_t step = 0; step < CREEP_STEPS; step++) {
        for (size_t i = 0; i < PLAYERS; i++)
            engine->wake_body(user, balls[i]);
        must(engine->step(user, &world, 1, STEP_S, NULL));
    }
    double worst_m = 0;
    for (size_t i = 0; i < PLAYERS; i++) {
        vast_engine_body ball = {0};
        engine->read_body(user, balls[i], &ball);
        double wanted_m = players[i].place_m.x - SPREAD_M / 2 + CREEP_M_S * CREEP_STEPS * STEP_S;
        worst_m = fmax(worst_m, fabs(ball.state.pos.x - wanted_m));
        must(engine->move_body(user, balls[i], world, NULL, &(vast_dvec3){0}, NULL));
        engine->destroy_body(user, balls[i]);
    }
    engine->destroy_world(user, world);
    return worst_m;
}

static void compare_errors(void) {
    vast_gravity *none;
    vast_physics *physics;
    must(vast_gravity_create(NULL, NULL, 0, &none, NULL));
    must(vast_bullet_physics_create(&(vast_physics_desc){sizeof(vast_physics_desc), .gravity = none}, NULL, &physics,
                                    NULL));
    player *players = place_players(PLAYERS, false);
    report("error_of_one_float_world_mm", error_in_one_world_m(vast_physics_engine(physics), players) * 1e3);
    report_at_most("error_in_islands_mm", error_in_islands_m(physics, players) * 1e3, 1);
    vast_physics_destroy(physics);
    vast_gravity_destroy(none);
    free(players);
}

bool bench_islands(vast_error *error) {
    size_t allocations = 0;
    compare_errors();
    if (!compare_sizes("", "10x_", false, &allocations, error) ||
        !compare_sizes("crowd_", "crowd_10x_", true, &allocations, error))
        return false;
    report_at_most("allocations", (double)allocations, 0);
    return true;
}
