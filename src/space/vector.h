// Vectors and quaternions in double precision.
#ifndef VASTI_VECTOR_H
#define VASTI_VECTOR_H

#include "base/trig.h"

#include <math.h>
#include <stdbool.h>
#include <vast/space.h>

// Unlike fmin and fmax, these compile to one instruction.
static inline double vasti_min(double a, double b) {
    return a < b ? a : b;
}
static inline double vasti_max(double a, double b) {
    return a > b ? a : b;
}
static inline float vasti_minf(float a, float b) {
    return a < b ? a : b;
}
static inline float vasti_maxf(float a, float b) {
    return a > b ? a : b;
}
static inline double vasti_clamp(double value, double low, double high) {
    return vasti_min(vasti_max(value, low), high);
}
static inline bool vasti_positive(double value) {
    return value > 0 && isfinite(value);
}

static inline vast_dvec3 vasti_widen(vast_vec3 a) {
    return (vast_dvec3){a.x, a.y, a.z};
}
static inline vast_vec3 vasti_narrow(vast_dvec3 a) {
    return (vast_vec3){(float)a.x, (float)a.y, (float)a.z};
}
static inline vast_dvec3 vasti_add(vast_dvec3 a, vast_dvec3 b) {
    return (vast_dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline vast_dvec3 vasti_sub(vast_dvec3 a, vast_dvec3 b) {
    return (vast_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline vast_dvec3 vasti_scale(vast_dvec3 a, double k) {
    return (vast_dvec3){a.x * k, a.y * k, a.z * k};
}
static inline vast_dvec3 vasti_abs(vast_dvec3 a) {
    return (vast_dvec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}
static inline double vasti_dot(vast_dvec3 a, vast_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline double vasti_length(vast_dvec3 a) {
    return sqrt(vasti_dot(a, a));
}
static inline double vasti_largest_part(vast_dvec3 a) {
    return vasti_max(fabs(a.x), vasti_max(fabs(a.y), fabs(a.z)));
}
static inline bool vasti_finite(vast_dvec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline vast_dvec3 vasti_cross(vast_dvec3 a, vast_dvec3 b) {
    return (vast_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// a + k b
static inline vast_dvec3 vasti_along(vast_dvec3 a, vast_dvec3 b, double k) {
    return vasti_add(a, vasti_scale(b, k));
}
// `a` without its part along the unit vector `normal`.
static inline vast_dvec3 vasti_flatten(vast_dvec3 a, vast_dvec3 normal) {
    return vasti_along(a, normal, -vasti_dot(a, normal));
}
// The unit vector along one of any length, or `fallback` if that is zero or not finite.
static inline vast_dvec3 vasti_direction_or(vast_dvec3 a, vast_dvec3 fallback) {
    double length = vasti_length(a);
    if (length > 1e-150 && isfinite(length))
        return vasti_scale(a, 1 / length);
    // Dividing by the largest part first keeps the squares in range.
    double most = vasti_largest_part(a);
    if (most == 0 || !vasti_finite(a))
        return fallback;
    a = (vast_dvec3){a.x / most, a.y / most, a.z / most};
    return vasti_scale(a, 1 / vasti_length(a));
}
static inline bool vasti_is_zero(vast_dvec3 a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

static inline vast_dquat vasti_turn_about(vast_dvec3 unit_axis, double radians) {
    vasti_angle half = vasti_sincos_turns(radians / (2 * VASTI_TAU));
    return (vast_dquat){unit_axis.x * half.sine, unit_axis.y * half.sine, unit_axis.z * half.sine, half.cosine};
}

static inline bool vasti_quat_is_identity(vast_dquat q) {
    return q.x == 0 && q.y == 0 && q.z == 0;
}
static inline bool vasti_quat_finite(vast_dquat q) {
    return isfinite(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}
static inline vast_dquat vasti_quat_inverse(vast_dquat q) {
    return (vast_dquat){-q.x, -q.y, -q.z, q.w};
}

// All zero reads as no rotation. One that is already as unit as doubles allow keeps its bits.
static inline vast_dquat vasti_quat_unit(vast_dquat q) {
    double square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (square == 0)
        return (vast_dquat){0, 0, 0, 1};
    if (fabs(square - 1) <= 0x1p-51)
        return q;
    double length = sqrt(square);
    return (vast_dquat){q.x / length, q.y / length, q.z / length, q.w / length};
}

// Turns by `b`, then by `a`.
static inline vast_dquat vasti_quat_multiply(vast_dquat a, vast_dquat b) {
    return (vast_dquat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline vast_dvec3 vasti_rotate(vast_dquat q, vast_dvec3 v) {
    vast_dvec3 axis = {q.x, q.y, q.z}, twice = vasti_scale(vasti_cross(axis, v), 2);
    return vasti_add(v, vasti_add(vasti_scale(twice, q.w), vasti_cross(axis, twice)));
}

static inline vast_dvec3 vasti_unrotate(vast_dquat q, vast_dvec3 v) {
    return vasti_rotate(vasti_quat_inverse(q), v);
}

// The 4×4 matrix of p ↦ scale · rotation(p) + offset.
static inline void vasti_matrix(vast_dquat rotation, double scale, vast_dvec3 offset, float *matrix) {
    const vast_dvec3 columns[4] = {vasti_rotate(rotation, (vast_dvec3){scale, 0, 0}),
                                   vasti_rotate(rotation, (vast_dvec3){0, scale, 0}),
                                   vasti_rotate(rotation, (vast_dvec3){0, 0, scale}), offset};
    for (int i = 0; i < 4; i++, matrix += 4) {
        matrix[0] = (float)columns[i].x;
        matrix[1] = (float)columns[i].y;
        matrix[2] = (float)columns[i].z;
        matrix[3] = i == 3 ? 1 : 0;
    }
}

#endif
