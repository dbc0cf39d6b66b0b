#include "space/project.h"
#include "base/error.h"
#include "space/convert.h"
#include "space/vector.h"

#include <float.h>

#define UNIT_M VASTI_PROJECTION_UNIT_M
// Nearer the camera's plane than this share of its distance, a point counts as behind. That bounds its pixel.
#define LEAST_DEPTH 0x1p-20f

// Few enough to stay in the first cache between the two passes.
enum { CHUNK = 256 };

static vasti_projection projection_of(const vasti_lens *lens) {
    const vast_lens *l = &lens->given;
    bool flat = l->height_m > 0;
    return (vasti_projection){vasti_narrow(vasti_rotate(l->rotation, (vast_dvec3){1, 0, 0})),
                              vasti_narrow(vasti_rotate(l->rotation, (vast_dvec3){0, -1, 0})),
                              vasti_narrow(vasti_rotate(l->rotation, (vast_dvec3){0, 0, -1})),
                              (float)lens->focal_px,
                              (float)(l->width_px / 2),
                              (float)(l->height_px / 2),
                              (float)l->min_px,
                              (float)l->max_px,
                              flat ? 0 : 1,
                              flat ? 1 / UNIT_M : 0,
                              flat ? 0 : LEAST_DEPTH};
}

static float dot(vast_vec3 a, vast_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vast_projected project_one(const vasti_projection *k, vast_vec3 p, float radius_m) {
    float distance = sqrtf(dot(p, p)), depth = dot(p, k->ahead);
    if (!(depth > distance * k->least_depth))
        return (vast_projected){k->middle_x, k->middle_y, distance * UNIT_M, -1};
    float px = k->focal_px / (depth * k->depth_share + k->flat_depth);
    px = vasti_minf(px, FLT_MAX);
    float size_px = vasti_minf(vasti_maxf(radius_m * (2 / UNIT_M) * px, k->min_px), k->max_px);
    return (vast_projected){dot(p, k->right) * px + k->middle_x, dot(p, k->down) * px + k->middle_y, distance * UNIT_M,
                            size_px};
}

void vasti_project_scalar(const vasti_projection *projection, const vast_vec3 *points, const float *radii_m,
                          size_t count, vast_projected *out) {
    for (size_t i = 0; i < count; i++)
        out[i] = project_one(projection, points[i], radii_m ? radii_m[i] : 0);
}

void vasti_project(const vasti_lens *lens, vasti_simd simd, const vast_pos *pos, const float *radii_m, size_t count,
                   vast_projected *out) {
    const vasti_projection projection = projection_of(lens);
    for (size_t first = 0; first < count; first += CHUNK) {
        vast_vec3 points[CHUNK];
        size_t size = count - first < CHUNK ? count - first : CHUNK;
        VASTI_PICK(simd, vasti_convert)(&lens->given.pos, 1 / UNIT_M, pos + first, size, points);
        VASTI_PICK(simd, vasti_project)(&projection, points, radii_m ? radii_m + first : NULL, size, out + first);
    }
}

vast_result vast_lens_project(const vast_lens *lens, const vast_pos *pos, const float *radii_m, size_t count,
                              vast_projected *out, vast_error *error) {
    vasti_lens own;
    VASTI_TRY(vasti_lens_read(&own, lens, error));
    vasti_project(&own, own.no_simd || count < 4 ? VASTI_SCALAR : vasti_simd_for(count), pos, radii_m, count, out);
    return VAST_OK;
}
