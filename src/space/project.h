// Exact positions to pixels, in bulk.
//
// The floats count in units of 2^32 m. Every difference of valid positions is then from 2^-64 to 2^63, so its square
// fits, and one scale serves from a nanometre to the whole range with no test and no normalising.
#ifndef VASTI_PROJECT_H
#define VASTI_PROJECT_H

#include "base/cpu.h"
#include "space/lens.h"

#define VASTI_PROJECTION_UNIT_M 0x1p32f

typedef struct vasti_projection {
    vast_vec3 right, down, ahead;
    float focal_px, middle_x, middle_y, min_px, max_px;
    float depth_share, flat_depth; // What divides is depth · depth_share + flat_depth.
    float least_depth;
} vasti_projection;

typedef void vasti_project_kernel(const vasti_projection *projection, const vast_vec3 *points, const float *radii_m,
                                  size_t count, vast_projected *out);
vasti_project_kernel vasti_project_scalar, vasti_project_simd, vasti_project_avx2;

// vast_lens_project, by the twins that are named.
void vasti_project(const vasti_lens *lens, vasti_simd simd, const vast_pos *pos, const float *radii_m, size_t count,
                   vast_projected *out);

#endif
