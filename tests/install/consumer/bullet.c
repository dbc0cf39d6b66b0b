#include <vast/bullet.h>

static vast_rigid_body ball;

int main(void) {
    ball.struct_size = sizeof ball;
    ball.radius_m = ball.mass_kg = 1;
    vast_physics *physics;
    vast_body_id id;
    vast_body now;
    vast_fixed time;
    if (vast_fixed_from_double(0.125, &time) || vast_bullet_physics_create(NULL, NULL, &physics, NULL))
        return 1;
    int fell = !vast_physics_add(physics, &ball, &id, NULL) && !vast_physics_step(physics, time, NULL) &&
               vast_bullet_world(physics, id) && !vast_physics_get(physics, id, &now, NULL) && now.velocity.y < -1;
    vast_physics_destroy(physics);
    return fell ? 0 : 1;
}
