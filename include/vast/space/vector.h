/// The few sums on directions and rotations that it takes to aim a camera or a ray, for a host with no maths library in
/// doubles. They give the same bits on every machine.
#ifndef VAST_SPACE_VECTOR_H
#define VAST_SPACE_VECTOR_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

/// a + k · b. Threads: any.
VAST_API vast_dvec3 vast_dvec3_along(vast_dvec3 a, vast_dvec3 b, double k);
/// The dot product. Threads: any.
VAST_API double vast_dvec3_dot(vast_dvec3 a, vast_dvec3 b);
/// The cross product: X × Y is Z. Threads: any.
VAST_API vast_dvec3 vast_dvec3_cross(vast_dvec3 a, vast_dvec3 b);
/// The vector's length. Threads: any.
VAST_API double vast_dvec3_length(vast_dvec3 a);
/// The vector of length 1 along `a`, or zero if `a` is zero or not finite. Threads: any.
VAST_API vast_dvec3 vast_dvec3_unit(vast_dvec3 a);

/// A right-handed turn by `angle` radians about an axis of any length. A zero axis gives no turn. Threads: any.
VAST_API vast_dquat vast_dquat_about(vast_dvec3 axis, double angle);
/// The rotation of a camera whose −Z points `ahead`, with its +Y as near to `up` as that allows. Both have any length.
/// If they lie along one line, its +Y is any that fits. Threads: any.
VAST_API vast_dquat vast_dquat_looking(vast_dvec3 ahead, vast_dvec3 up);
/// The rotation that turns by `b`, and then by `a`. Threads: any.
VAST_API vast_dquat vast_dquat_multiply(vast_dquat a, vast_dquat b);
/// The rotation that undoes this one. Threads: any.
VAST_API vast_dquat vast_dquat_inverse(vast_dquat rotation);
/// The rotation that is `share` of the short way from `a` to `b`, at a nearly even rate. Threads: any.
VAST_API vast_dquat vast_dquat_mix(vast_dquat a, vast_dquat b, double share);
/// A vector, turned by a rotation. Threads: any.
VAST_API vast_dvec3 vast_dquat_rotate(vast_dquat rotation, vast_dvec3 vector);

#ifdef __cplusplus
}
#endif
#endif
