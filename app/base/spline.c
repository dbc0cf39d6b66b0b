#include "base/spline.h"
#include "base/number.h"

spline_blend spline_at(const void *keys, size_t count, size_t stride, double time_s, bool from_rest) {
#define TIME(index) (*(const double *)((const char *)keys + (index)*stride))
    size_t b = 0;
    while (b + 2 < count && TIME(b + 1) < time_s)
        b++;
    size_t a = b ? b - 1 : b, c = b + 1, d = c + 1 < count ? c + 1 : c;
    double span = TIME(c) - TIME(b), u = clamp((time_s - TIME(b)) / span, 0, 1), eased = smoothstep(0, 1, u),
           leaving = a < b || !from_rest ? u * (1 - u) * (1 - u) * span / (TIME(c) - TIME(a)) : 0,
           arriving = d > c ? -u * u * (1 - u) * span / (TIME(d) - TIME(b)) : 0;
#undef TIME
    return (spline_blend){{a, b, c, d}, {-leaving, 1 - eased - arriving, eased + leaving, arriving}};
}

vast_dquat spline_rotation(const spline_blend *blend, const vast_dquat rotations[4]) {
    vast_dquat near = rotations[1], sum = {0};
    for (size_t i = 0; i < 4; i++) {
        vast_dquat q = rotations[i];
        double w =
            q.x * near.x + q.y * near.y + q.z * near.z + q.w * near.w < 0 ? -blend->weights[i] : blend->weights[i];
        sum = (vast_dquat){sum.x + w * q.x, sum.y + w * q.y, sum.z + w * q.z, sum.w + w * q.w};
    }
    return vast_dquat_mix(sum, sum, 0);
}
