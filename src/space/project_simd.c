// The vector twin of project.c.
#include "base/simd.h"
#include "space/project.h"

#include <float.h>

#ifdef VASTI_LANES
VASTI_VECTOR vf32 along(vf32x3 p, vast_vec3 axis) {
    return vf32x3_dot(p, vf32x3_all(axis.x, axis.y, axis.z));
}

VASTI_KERNEL void VASTI_TWIN(vasti_project)(const vasti_projection *projection, const vast_vec3 *points,
                                            const float *radii_m, size_t count, vast_projected *out) {
    const vasti_projection k = *projection;
    size_t i = 0;
    for (; i + VASTI_LANES <= count; i += VASTI_LANES) {
        vf32x3 p;
        vf32_load3(points + i, &p.x, &p.y, &p.z);
        vf32 distance = vf32_sqrt(vf32x3_dot(p, p)), depth = along(p, k.ahead);
        vu32 seen = vf32_less(vf32_times(distance, k.least_depth), depth);
        vf32 px = vf32_div(vf32_all(k.focal_px), vf32_plus(vf32_times(depth, k.depth_share), k.flat_depth));
        px = vf32_from_bits(vu32_and(vf32_to_bits(vf32_min(px, vf32_all(FLT_MAX))), seen));
        vf32 size =
            vf32_mul(vf32_times(radii_m ? vf32_load(radii_m + i) : vf32_all(0), 2 / VASTI_PROJECTION_UNIT_M), px);
        size = vf32_min(vf32_max(size, vf32_all(k.min_px)), vf32_all(k.max_px));
        vf32_store4(out + i, vf32_plus(vf32_mul(along(p, k.right), px), k.middle_x),
                    vf32_plus(vf32_mul(along(p, k.down), px), k.middle_y),
                    vf32_times(distance, VASTI_PROJECTION_UNIT_M), vf32_select(seen, size, vf32_all(-1)));
    }
    vasti_project_scalar(projection, points + i, radii_m ? radii_m + i : NULL, count - i, out + i);
}
#endif
