#include "physics/support/space.h"

space space_create(const vast_gravity_field *field) {
    space s = {0};
    assert_ok(vast_gravity_create(NULL, field, field != NULL, &s.gravity, NULL));
    s.physics = physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), .gravity = s.gravity});
    return s;
}

void space_destroy(space *s) {
    vast_physics_destroy(s->physics);
    vast_gravity_destroy(s->gravity);
}

void space_run(space *s, double duration_s) {
    step_ticks(s->physics, &s->tick, (int)lround(duration_s * 60));
}

vast_dvec3 offset_of(const vast_physics *physics, vast_body_id body, vast_pos from) {
    const vast_pos pos = state_of(physics, body).pos;
    return vast_pos_diff(&pos, &from);
}
