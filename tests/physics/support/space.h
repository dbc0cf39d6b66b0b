// A physics with no land, and one gravity field or none.
#ifndef TEST_SPACE_H
#define TEST_SPACE_H

#include "physics/support/engines.h"

typedef struct space {
    vast_gravity *gravity;
    vast_physics *physics;
    int tick;
} space;

// NULL `field` is no gravity.
space space_create(const vast_gravity_field *field);
void space_destroy(space *s);
void space_run(space *s, double duration_s);
// From `from` to a body.
vast_dvec3 offset_of(const vast_physics *physics, vast_body_id body, vast_pos from);

#endif
