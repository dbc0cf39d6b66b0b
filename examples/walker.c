// A walker in a spinning ring jumps straight up, and comes down somewhere else.
#include <math.h>
#include <stdio.h>
#include <vast/motion.h>

static int fail(const vast_error *error) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

int main(void) {
    vast_cylinder ring = {.axis = {0, 0, 1}, .radius_m = 12};
    vast_gravity_field spin = {.struct_size = sizeof spin,
                               .kind = VAST_GRAVITY_SPIN_TRUE,
                               .axis = ring.axis,
                               .spin_rad_s = sqrt(VAST_STANDARD_GRAVITY / ring.radius_m)};
    vast_gravity *gravity;
    vast_error error;
    if (vast_gravity_create(NULL, &spin, 1, &gravity, &error))
        return fail(&error);

    vast_walker_desc desc = {
        .struct_size = sizeof desc, .gravity = gravity, .collide = vast_cylinder_collide, .user = &ring};
    vast_walker walker = {0};
    vast_pos_from_metres(&(vast_dvec3){0, -ring.radius_m, 0}, &walker.pos);
    double drift_m = 0;
    for (int tick = 0; tick < 120; tick++) {
        vast_walker_input input = {.jump_m_s = tick == 10 ? 3 : 0};
        vast_walker_events events;
        if (vast_walker_step(&walker, &desc, &input, 1.0 / 120, &events, &error))
            return fail(&error);
        if (events.landed) {
            vast_dvec3 feet = vast_pos_to_metres(&events.landing);
            drift_m = ring.radius_m * atan2(feet.x, -feet.y);
        }
    }
    printf("In a ring of radius 12 m at 1 g, a jump of 3 m/s lands %.3f m along the floor.\n", drift_m);
    vast_gravity_destroy(gravity);
    // Seen from outside, its centre of mass flies in a straight line, which gives 0.3857 m.
    return fabs(drift_m - 0.3857) < 0.001 ? 0 : 1;
}
