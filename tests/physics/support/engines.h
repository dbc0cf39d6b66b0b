// Runs one table of tests on each engine.
#ifndef TEST_ENGINES_H
#define TEST_ENGINES_H

#include "support/test.h"

typedef enum test_engine { ENGINE_ODE, ENGINE_BULLET } test_engine;

int run_on_each_engine(const struct CMUnitTest *tests, size_t count);
#define RUN_ON_EACH_ENGINE(...)                                                                                        \
    int main(void) {                                                                                                   \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                                               \
        return run_on_each_engine(tests, COUNT(tests));                                                                \
    }

test_engine engine_in_hand(void);
vast_result try_physics_on_engine(const vast_physics_desc *desc, vast_physics **out, vast_error *error);
vast_physics *physics_on_engine(const vast_physics_desc *desc);

// The time of a tick, at 60 a second.
vast_fixed tick_time(int tick);
// Takes `count` steps at that rate, and counts them in `tick`.
void step_ticks(vast_physics *physics, int *tick, int count);
vast_body_id add_ball(vast_physics *physics, vast_pos pos, vast_dvec3 velocity, double radius_m, double mass_kg);
vast_body_id add_box(vast_physics *physics, vast_pos pos, vast_dvec3 velocity, vast_dvec3 half_m, double mass_kg);
vast_body state_of(const vast_physics *physics, vast_body_id body);
// As the engine has it, in its island's coordinates.
vast_engine_body engine_body_of(const vast_physics *physics, vast_body_id body);
bool share_an_island(const vast_physics *physics, vast_body_id a, vast_body_id b);

#endif
