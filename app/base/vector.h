// Sums of vectors in doubles, and their conversion to cglm's floats. The rest is in <vast/space/vector.h>.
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
static inline vast_dvec3 dvec_sub(vast_dvec3 a, vast_dvec3 b) {
    return (vast_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline vast_dvec3 dvec_mix(vast_dvec3 a, vast_dvec3 b, double share) {
    return vast_dvec3_along(a, dvec_sub(b, a), share);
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

static inline versors dquat_narrow(vast_dquat q) {
    return glms_quat_init((float)q.x, (float)q.y, (float)q.z, (float)q.w);
}

#endif
