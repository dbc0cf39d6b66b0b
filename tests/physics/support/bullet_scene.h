// For tests in C++ that use Bullet's own objects.
#ifndef TESTS_PHYSICS_BULLET_SCENE_H
#define TESTS_PHYSICS_BULLET_SCENE_H

#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>
#include <vast/bullet.h>

extern "C" {
#include "physics/support/engines.h"
}

// Declare it after the joints and bodies that are to outlast it.
struct bullet_scene {
    vast_physics *physics = nullptr;
    int tick = 0;

    explicit bullet_scene(const vast_gravity *gravity = nullptr, double boundary_m = 0,
                          const vast_bullet_desc *bullet = nullptr) {
        vast_islands_desc islands = {.struct_size = sizeof islands, .boundary_m = boundary_m};
        vast_physics_desc desc = {.struct_size = sizeof desc, .gravity = gravity, .islands = &islands};
        assert_ok(vast_bullet_physics_create(&desc, bullet, &physics, nullptr));
    }
    ~bullet_scene() {
        vast_physics_destroy(physics);
    }

    void step(int count) {
        step_ticks(physics, &tick, count);
    }
    vast_body_id add(btRigidBody &native, vast_pos pos, vast_dvec3 velocity = {}) const {
        vast_rigid_body body = {
            .struct_size = sizeof body, .state = {.pos = pos, .velocity = velocity}, .native = &native};
        vast_body_id id;
        assert_ok(vast_physics_add(physics, &body, &id, nullptr));
        return id;
    }
    btRigidBody &operator[](vast_body_id id) const {
        return *static_cast<btRigidBody *>(vast_physics_native(physics, id));
    }
    btDiscreteDynamicsWorld *world_of(vast_body_id id) const {
        return vast_bullet_world(physics, id);
    }
    vast_dvec3 offset_of(vast_body_id id, const vast_pos &from) const {
        vast_body state = state_of(physics, id);
        return vast_pos_diff(&state.pos, &from);
    }
};

// Metres from a place that is 26,000 light years out.
inline vast_pos far_away(double x = 0, double y = 0, double z = 0) {
    return moved(moved({}, 2.46e20, 0, 0), x, y, z);
}

#endif
