#include <vast/ode.h>

static vast_bubble_desc desc;
static vast_body crate;

int main(void) {
    desc.struct_size = sizeof desc;
    desc.gravity.y = -8;
    vast_bubble *bubble;
    dBodyID body;
    vast_fixed time;
    if (vast_fixed_from_double(0.125, &time) || vast_bubble_create(&desc, &bubble, NULL))
        return 1;
    int fell = !vast_bubble_add(bubble, &crate, &body, NULL) && !vast_bubble_step(bubble, time, NULL, NULL) &&
               dBodyGetLinearVel(body)[1] == -1;
    vast_bubble_destroy(bubble);
    return fell ? 0 : 1;
}
