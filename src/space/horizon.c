#include "base/memory.h"
#include "space/horizon_kernels.h"

#include <string.h>
#include <vast/space/camera.h>

// No ground is seen at a steeper slope, but for that straight below the eye.
#define STEEPEST 1e6

vasti_horizon *vasti_horizon_create(const vast_host *host, vast_error *error) {
    vasti_horizon *horizon = vasti_allocate(host, 1, sizeof *horizon, error);
    if (horizon)
        horizon->simd = host->no_simd ? VASTI_SCALAR : vasti_simd_best();
    return horizon;
}

typedef struct face_point {
    double across, slope;
} face_point;

// Keeps the part of a convex polygon on a face where a · across + b · slope + c ≥ 0.
static size_t clip(face_point *corners, size_t count, double a, double b, double c) {
    face_point kept[4 + VAST_MAX_PLANES];
    size_t kept_count = 0;
    for (size_t i = 0; i < count && kept_count < sizeof kept / sizeof *kept; i++) {
        face_point from = corners[i], to = corners[(i + 1) % count];
        double here = a * from.across + b * from.slope + c, there = a * to.across + b * to.slope + c;
        if (here >= 0)
            kept[kept_count++] = from;
        if ((here >= 0) != (there >= 0) && kept_count < sizeof kept / sizeof *kept)
            kept[kept_count++] = (face_point){(from.across * there - to.across * here) / (there - here),
                                              (from.slope * there - to.slope * here) / (there - here)};
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

void vasti_horizon_aim(vasti_horizon *horizon, const vast_dvec3 *normals, size_t count) {
    for (int index = 0; index < VASTI_HORIZON_FACES; index++) {
        face_point corners[4 + VAST_MAX_PLANES] = {{-1, -STEEPEST}, {1, -STEEPEST}, {1, STEEPEST}, {-1, STEEPEST}};
        size_t corner_count = 4;
        for (const vast_dvec3 *n = normals; n < normals + count; n++)
            corner_count = clip(corners, corner_count, index < 2 ? n->z : n->x, n->y,
                                (index < 2 ? n->x : n->z) * (index % 2 ? 1 : -1));
        double low = 1, high = -1;
        for (size_t i = 0; i < corner_count; i++) {
            low = vasti_min(low, corners[i].across);
            high = vasti_max(high, corners[i].across);
        }
        // With a bin to spare each side, for a camera that jitters.
        vasti_horizon_face *face = &horizon->faces[index];
        face->first_bin = (int32_t)vasti_max((low + 1) * VASTI_HORIZON_BINS / 2 - 1, 0);
        face->end_bin = corner_count ? (int32_t)vasti_min((high + 1) * VASTI_HORIZON_BINS / 2 + 2, VASTI_HORIZON_BINS)
                                     : face->first_bin;
    }
}

void vasti_horizon_raise(vasti_horizon *horizon, const vasti_height_grid *grids, size_t count, vast_dvec3 eye,
                         double reach) {
    // A little under, so that rounding never takes a box into the next band.
    horizon->per_unit = (float)((1 - 0x1p-16) / horizon->unit_m);
    for (unsigned index = 0; index < VASTI_HORIZON_FACES; index++)
        if (horizon->faces[index].first_bin < horizon->faces[index].end_bin)
            VASTI_PICK(horizon->simd, vasti_horizon_walk)(horizon, index, grids, count, &eye, reach);
}

bool vasti_horizon_hides(const vasti_horizon *horizon, vast_vec3 low, vast_vec3 high, uint32_t *faces) {
    const float nears[] = {-high.x, low.x, -high.z, low.z};
    *faces = 0;
    for (unsigned index = 0; index < VASTI_HORIZON_FACES; index++) {
        const vasti_horizon_face *face = &horizon->faces[index];
        const float far = -nears[index ^ 1], left = index < 2 ? low.z : low.x, right = index < 2 ? high.z : high.x;
        if (face->first_bin < face->end_bin && far >= vasti_maxf(0, vasti_maxf(left, -right)) &&
            !vasti_horizon_face_hides(horizon, index, nears[index], far, left, right, high.y))
            *faces |= 1u << index;
    }
    return !*faces;
}

uint32_t vasti_horizon_hides_eight(const vasti_horizon *horizon, uint32_t faces, const vasti_eight_boxes *boxes,
                                   const vasti_box_shift *shift, uint32_t wanted) {
    for (; faces && wanted; faces &= faces - 1)
        wanted = VASTI_PICK(horizon->simd, vasti_horizon_eight)(horizon, vasti_lowest_bit(faces), boxes, shift, wanted);
    return wanted;
}
