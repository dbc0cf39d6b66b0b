#include "physics/support/engines.h"

#include <vast/bullet.h>
#include <vast/ode.h>

static test_engine in_hand;

int run_on_each_engine(const struct CMUnitTest *tests, size_t count) {
    int failures = 0;
    for (in_hand = ENGINE_ODE; in_hand <= ENGINE_BULLET; in_hand++) {
        const char *name = in_hand == ENGINE_ODE ? "ODE" : "Bullet";
        print_message("On %s:\n", name);
        failures += _cmocka_run_group_tests(name, tests, count, NULL, NULL);
    }
    return failures != 0;
}

test_engine engine_in_hand(void) {
    return in_hand;
}

vast_result try_physics_on_engine(const vast_physics_desc *desc, vast_physics **out, vast_error *error) {
    return in_hand == ENGINE_ODE ? vast_ode_physics_create(desc, NULL, out, error)
                                 : vast_bullet_physics_create(desc, NULL, out, error);
}

vast_physics *physics_on_engine(const vast_physics_desc *desc) {
    vast_physics *physics;
    vast_error error;
    if (try_physics_on_engine(desc, &physics, &error) != VAST_OK)
        fail_msg("%s", error.message);
    return physics;
}

vast_fixed tick_time(int tick) {
    return vast_clock_time(&(vast_clock){.rate = 60, .tick = tick});
}

void step_ticks(vast_physics *physics, int *tick, int count) {
    vast_error error;
    for (int i = 0; i < count; i++)
        if (vast_physics_step(physics, tick_time(++*tick), &error) != VAST_OK)
            fail_msg("tick %d: %s", *tick, error.message);
}

static vast_body_id add(vast_physics *physics, vast_pos pos, vast_dvec3 velocity, vast_rigid_body body) {
    body.struct_size = sizeof body;
    body.state = (vast_body){.pos = pos, .velocity = velocity};
    vast_body_id id;
    assert_ok(vast_physics_add(physics, &body, &id, NULL));
    return id;
}

vast_body_id add_ball(vast_physics *physics, vast_pos pos, vast_dvec3 velocity, double radius_m, double mass_kg) {
    return add(physics, pos, velocity, (vast_rigid_body){.radius_m = radius_m, .mass_kg = mass_kg});
}

vast_body_id add_box(vast_physics *physics, vast_pos pos, vast_dvec3 velocity, vast_dvec3 half_m, double mass_kg) {
    return add(physics, pos, velocity, (vast_rigid_body){.half_m = half_m, .mass_kg = mass_kg});
}

vast_body state_of(const vast_physics *physics, vast_body_id body) {
    vast_body state;
    assert_ok(vast_physics_get(physics, body, &state, NULL));
    return state;
}

vast_engine_body engine_body_of(const vast_physics *physics, vast_body_id body) {
    const vast_engine *engine = vast_physics_engine(physics);
    vast_engine_body read = {0};
    engine->read_body(engine->user, vast_physics_native(physics, body), &read);
    return read;
}

bool share_an_island(const vast_physics *physics, vast_body_id a, vast_body_id b) {
    vast_island_id first, second;
    assert_ok(vast_islands_get(vast_physics_islands(physics), a, NULL, &first));
    assert_ok(vast_islands_get(vast_physics_islands(physics), b, NULL, &second));
    return first.generation && first.slot == second.slot;
}
