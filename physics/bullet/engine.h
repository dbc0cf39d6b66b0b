// The state behind Bullet's `vast_engine`. All its memory comes from Bullet's allocator.
#ifndef VASTI_BULLET_ENGINE_H
#define VASTI_BULLET_ENGINE_H

#include "world.h"

#include <LinearMath/btHashMap.h>
#include <vast/bullet.h>

extern "C" {
#include "base/desc.h"
}

namespace vasti_bullet {

struct joint;

// What is kept for a body, whose own user pointer and indices are the user's.
struct member {
    BT_DECLARE_ALIGNED_ALLOCATOR()
    world *home = nullptr;
    btActionInterface *action = nullptr;
    btAlignedObjectArray<joint *> joints;
};

// It is in a world just while all its members are in that one.
struct joint {
    BT_DECLARE_ALIGNED_ALLOCATOR()
    btTypedConstraint *constraint;
    member *a, *b; // Of the constraint's two bodies. NULL for an end that is on the world.
    world *home;
    bool collides;
};

struct engine {
    BT_DECLARE_ALIGNED_ALLOCATOR()
    vast_bullet_desc desc;
    workspace shared;
    prop_meshes props;
    btAlignedObjectArray<world *> spare_worlds;
    btHashMap<btHashPtr, member *> members;
    btHashMap<btHashPtr, joint *> joints;

    // NULL for a body that was not added.
    member *find(const void *body) const {
        member *const *found = members.find(body);
        return found ? *found : nullptr;
    }
};

// Refuses a physics that is on another engine.
vast_result engine_of(const vast_physics *physics, engine **out, vast_error *error);

// ---- joints.cpp

// These go before and after a body changes world.
void take_out_joints(member &body);
void put_in_joints(member &body, const vast_dvec3 &offset_m);
void drop_joints(engine &owner, member &body);
void shift_joints(engine &owner, world &shifted, const vast_dvec3 &offset_m);
size_t list_joints(void *user, vast_engine_joint *out, size_t capacity) noexcept;

} // namespace vasti_bullet
#endif
