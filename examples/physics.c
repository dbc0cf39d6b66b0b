// Two crates fall on one land, 500 km apart and 26,000 light years away. Then one is dropped on the other.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <vast/ode.h>
#include <vast/space/clock.h>

static vast_error error;

static void must(vast_result result) {
    if (result == VAST_OK)
        return;
    fprintf(stderr, "%s\n", error.code ? error.message : vast_result_text(result));
    exit(1);
}

static void run(vast_physics *physics, vast_clock *clock, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        must(vast_clock_advance(clock, 1.0 / 60, &error));
        while (vast_clock_tick(clock))
            must(vast_physics_step(physics, vast_clock_time(clock), &error));
    }
}

int main(void) {
    // Level ground without end. A real land takes its desc and its source from a pack.
    vast_land_desc ground = {.struct_size = sizeof ground};
    vast_physics_desc desc = {.struct_size = sizeof desc};
    vast_physics *physics;
    must(vast_pos_parse("26000ly,0,0", &ground.origin, &error));
    must(vast_land_create(&ground, &desc.land, &error));
    must(vast_loader_create(desc.land, NULL, &desc.loader, &error));
    must(vast_ode_physics_create(&desc, NULL, &physics, &error));

    vast_body_id crates[2];
    vast_rigid_body crate = {.struct_size = sizeof crate, .half_m = {0.5, 0.5, 0.5}, .mass_kg = 40};
    for (int i = 0; i < 2; i++) {
        must(vast_pos_add(&ground.origin, &(vast_dvec3){500e3 * i, 3, 0}, &crate.state.pos));
        must(vast_physics_add(physics, &crate, &crates[i], &error));
    }
    vast_clock clock = {.rate = 60};
    run(physics, &clock, 180);

    vast_body state;
    must(vast_physics_get(physics, crates[1], &state, &error));
    must(vast_pos_add(&state.pos, &(vast_dvec3){0, 1.5, 0}, &state.pos));
    must(vast_physics_set(physics, crates[0], &state, &error));
    run(physics, &clock, 180);

    must(vast_physics_get(physics, crates[0], &state, &error));
    const vast_dvec3 rest = vast_pos_diff(&state.pos, &ground.origin);
    printf("The upper crate rests %.3f m along, and %.2f m up.\n", rest.x, rest.y);

    vast_physics_destroy(physics);
    vast_loader_destroy(desc.loader);
    vast_land_destroy(desc.land);
    return fabs(rest.y - 1.5) < 0.01 ? 0 : 1;
}
