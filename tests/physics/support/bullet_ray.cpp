#include "physics/support/bullet_ray.h"

#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

namespace {

struct collider_ray : btCollisionWorld::ClosestRayResultCallback {
    using ClosestRayResultCallback::ClosestRayResultCallback;
    bool needsCollision(btBroadphaseProxy *proxy) const override {
        const auto *object = static_cast<const btCollisionObject *>(proxy->m_clientObject);
        return object->getInternalType() & btCollisionObject::CO_USER_TYPE;
    }
};

btVector3 narrow(const vast_dvec3 *v) {
    return {btScalar(v->x), btScalar(v->y), btScalar(v->z)};
}

} // namespace

bool bullet_ray(btDiscreteDynamicsWorld *world, const vast_dvec3 *from_m, const vast_dvec3 *to_m, double *share,
                const void **collider) {
    collider_ray ray(narrow(from_m), narrow(to_m));
    world->rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
    *share = ray.m_closestHitFraction;
    if (collider)
        *collider = ray.m_collisionObject;
    return ray.hasHit();
}
