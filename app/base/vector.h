// Vectors and rotations in doubles, for what scenes simulate. cglm has the floats that they draw with.
#ifndef APP_BASE_VECTOR_H
#define APP_BASE_VECTOR_H

#include <cglm/struct.h>
#include <vast/space.h>

static inline vast_dvec3 dvec_add(vast_dvec3 a, vast_dvec3 b) {
    return (vast_dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline vast_dvec3 dvec_scale(vast_dvec3 a, double k) {
    return (vast_dvec3){a.x * k, a.y * k, a.z * k};
}
// a + b · k
static inline vast_dvec3 dvec_step(vast_dvec3 a, vast_dvec3 b, double k) {
    return dvec_add(a, dvec_scale(b, k));
}
static inline vast_dvec3 dvec_sub(vast_dvec3 a, vast_dvec3 b) {
    return dvec_step(a, b, -1);
}
static inline vast_dvec3 dvec_mix(vast_dvec3 a, vast_dvec3 b, double share) {
    return dvec_step(a, dvec_sub(b, a), share);
}
static inline double dvec_dot(vast_dvec3 a, vast_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline double dvec_length(vast_dvec3 a) {
    return sqrt(dvec_dot(a, a));
}
// Zero stays zero.
static inline vast_dvec3 dvec_unit(vast_dvec3 a) {
    return dvec_scale(a, 1 / fmax(dvec_length(a), 1e-300));
}
static inline vast_dvec3 dvec_cross(vast_dvec3 a, vast_dvec3 b) {
    return (vast_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline vec3s vec3_from(vast_vec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}
static inline vast_vec3 vec3_to(vec3s v) {
    return (vast_vec3){v.x, v.y, v.z};
}
static inline vec3s dvec_narrow(vast_dvec3 a) {
    return (vec3s){{(float)a.x, (float)a.y, (float)a.z}};
}
static inline vast_dvec3 dvec_widen(vec3s a) {
    return (vast_dvec3){a.x, a.y, a.z};
}

// What is left of it in floats. gcc 12 drops a narrowing that is widened again, unless the floats are volatile.
static inline vast_dvec3 dvec_through_floats(vast_dvec3 a) {
    volatile float x = (float)a.x, y = (float)a.y, z = (float)a.z;
    return (vast_dvec3){x, y, z};
}

// `axis` is a unit vector.
static inline vast_dquat dquat_about(vast_dvec3 axis, double angle) {
    vast_dvec3 v = dvec_scale(axis, sin(angle / 2));
    return (vast_dquat){v.x, v.y, v.z, cos(angle / 2)};
}
static inline vast_dquat dquat_inverse(vast_dquat q) {
    return (vast_dquat){-q.x, -q.y, -q.z, q.w};
}
// `b` first, then `a`.
static inline vast_dquat dquat_multiply(vast_dquat a, vast_dquat b) {
    vast_dvec3 u = {a.x, a.y, a.z}, v = {b.x, b.y, b.z}, sum = dvec_step(dvec_step(dvec_cross(u, v), u, b.w), v, a.w);
    return (vast_dquat){sum.x, sum.y, sum.z, a.w * b.w - dvec_dot(u, v)};
}
static inline vast_dvec3 dquat_rotate(vast_dquat q, vast_dvec3 v) {
    vast_dvec3 u = {q.x, q.y, q.z}, twice = dvec_scale(dvec_cross(u, v), 2);
    return dvec_add(dvec_step(v, twice, q.w), dvec_cross(u, twice));
}
// The short way, at a nearly even rate.
static inline vast_dquat dquat_mix(vast_dquat a, vast_dquat b, double share) {
    double t = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -share : share, s = 1 - share;
    vast_dquat q = {a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t};
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (vast_dquat){q.x / length, q.y / length, q.z / length, q.w / length};
}
// Of a camera or a craft whose nose is −Z and whose top is +Y. `ahead` must not lie along `up`.
vast_dquat dquat_looking(vast_dvec3 ahead, vast_dvec3 up);
static inline versors dquat_narrow(vast_dquat q) {
    return glms_quat_init((float)q.x, (float)q.y, (float)q.z, (float)q.w);
}

#endif
