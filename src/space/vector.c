#include "space/vector.h"

vast_dvec3 vast_dvec3_along(vast_dvec3 a, vast_dvec3 b, double k) {
    return vasti_along(a, b, k);
}

double vast_dvec3_dot(vast_dvec3 a, vast_dvec3 b) {
    return vasti_dot(a, b);
}

vast_dvec3 vast_dvec3_cross(vast_dvec3 a, vast_dvec3 b) {
    return vasti_cross(a, b);
}

double vast_dvec3_length(vast_dvec3 a) {
    return vasti_length(a);
}

vast_dvec3 vast_dvec3_unit(vast_dvec3 a) {
    return vasti_direction_or(a, (vast_dvec3){0});
}

vast_dquat vast_dquat_about(vast_dvec3 axis, double angle) {
    axis = vast_dvec3_unit(axis);
    return vasti_is_zero(axis) ? (vast_dquat){0, 0, 0, 1} : vasti_turn_about(axis, angle);
}

// Shepperd, "Quaternion from rotation matrix", 1978: the row with the largest diagonal is safe to normalise.
vast_dquat vast_dquat_looking(vast_dvec3 ahead, vast_dvec3 up) {
    vast_dvec3 z = vasti_direction_or(vasti_scale(ahead, -1), (vast_dvec3){0, 0, 1}),
               x = vasti_cross(vast_dvec3_unit(up), z);
    if (vasti_length(x) < 1e-12)
        x = fabs(z.x) < 0.9 ? (vast_dvec3){1, 0, 0} : (vast_dvec3){0, 0, 1};
    x = vast_dvec3_unit(vasti_flatten(x, z));
    const vast_dvec3 y = vasti_cross(z, x);
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        if (rows[i][i] > rows[best][best])
            best = i;
    const double *q = rows[best], length = 2 * sqrt(q[best]);
    return (vast_dquat){q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

vast_dquat vast_dquat_multiply(vast_dquat a, vast_dquat b) {
    return vasti_quat_multiply(vasti_quat_unit(a), vasti_quat_unit(b));
}

vast_dquat vast_dquat_inverse(vast_dquat rotation) {
    return vasti_quat_inverse(vasti_quat_unit(rotation));
}

vast_dquat vast_dquat_mix(vast_dquat a, vast_dquat b, double share) {
    a = vasti_quat_unit(a);
    b = vasti_quat_unit(b);
    double t = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -share : share, s = 1 - share;
    return vasti_quat_unit((vast_dquat){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t});
}

vast_dvec3 vast_dquat_rotate(vast_dquat rotation, vast_dvec3 vector) {
    return vasti_rotate(vasti_quat_unit(rotation), vector);
}
