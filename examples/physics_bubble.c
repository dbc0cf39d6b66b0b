// Drops a crate on a floor 26,000 light years away, with ODE.
#include <math.h>
#include <stdio.h>
#include <vast/ode.h>
#include <vast/space/clock.h>

int main(void) {
    vast_origin floor = {.units_per_m = 1};
    vast_pos_parse("26000ly,0,0", &floor.pos, NULL);
    vast_bubble_desc desc = {.struct_size = sizeof desc, .origin = &floor, .gravity = {0, -9.81, 0}};
    vast_bubble *bubble;
    if (vast_bubble_create(&desc, &bubble, NULL) != VAST_OK)
        return 1;
    dCreatePlane(vast_bubble_space(bubble), 0, 1, 0, 0);

    vast_body crate = {.spin = {1, 2, 3}};
    vast_pos_add(&floor.pos, &(vast_dvec3){0, 5, 0}, &crate.pos);
    dBodyID body;
    if (vast_bubble_add(bubble, &crate, &body, NULL) != VAST_OK)
        return 1;
    dGeomSetBody(dCreateBox(vast_bubble_space(bubble), 1, 1, 1), body);

    vast_clock clock = {.rate = 120};
    for (int frame = 0; frame < 600; frame++) {
        vast_clock_advance(&clock, 1.0 / 60, NULL);
        while (vast_clock_tick(&clock))
            vast_bubble_step(bubble, vast_clock_time(&clock), NULL, NULL);
    }

    char place[VAST_POS_TEXT_SIZE];
    vast_bubble_get(bubble, body, &crate, NULL);
    vast_pos_format(&crate.pos, place);
    printf("The crate rests at %s\n", place);
    vast_bubble_destroy(bubble);
    return fabs(vast_pos_diff(&crate.pos, &floor.pos).y - 0.5) < 0.01 ? 0 : 1;
}
