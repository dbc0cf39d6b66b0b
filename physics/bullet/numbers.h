// Between vast's vectors and Bullet's.
#ifndef VASTI_BULLET_NUMBERS_H
#define VASTI_BULLET_NUMBERS_H

#include <LinearMath/btTransform.h>
#include <vast/physics/engine.h>

namespace vasti_bullet {

inline btVector3 narrow(const vast_dvec3 &v) {
    return {btScalar(v.x), btScalar(v.y), btScalar(v.z)};
}
inline btQuaternion narrow(const vast_dquat &q) {
    return {btScalar(q.x), btScalar(q.y), btScalar(q.z), btScalar(q.w)};
}
inline vast_dvec3 widen(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}
inline vast_dquat widen(const btQuaternion &q) {
    return {q.x(), q.y(), q.z(), q.w()};
}
inline vast_dvec3 along(const vast_dvec3 &a, const vast_dvec3 &b, double k) {
    return {a.x + b.x * k, a.y + b.y * k, a.z + b.z * k};
}
// Adds first, and rounds once.
inline btVector3 moved(const btVector3 &point, const vast_dvec3 &offset) {
    return narrow(along(widen(point), offset, 1));
}

} // namespace vasti_bullet
#endif
