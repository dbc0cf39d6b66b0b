// What the scalar horizon and its vector twins share.
#ifndef VASTI_HORIZON_KERNELS_H
#define VASTI_HORIZON_KERNELS_H

#include "space/horizon.h"

// In bins: far more than rounding moves a bearing.
#define VASTI_BIN_MARGIN 0x1p-8f
// In metres. Nothing is divided by less.
#define VASTI_LEAST_ALONG 1e-12f
// A distance in units, plus VASTI_OCTAVE_BANDS, has its band in the top bits of its float, once this is taken away.
enum { VASTI_BAND_SHIFT = 23 - VASTI_BAND_BITS, VASTI_BAND_BIAS = (127 + VASTI_BAND_BITS) << VASTI_BAND_BITS };

// For the part of one box that is within a face. `near` and `far` are along it, and `left` and `right` across.
bool vasti_horizon_face_hides(const vasti_horizon *horizon, unsigned index, float near, float far, float left,
                              float right, float top);

// These two work on the face at `index`.
typedef void vasti_horizon_walk(vasti_horizon *horizon, unsigned index, const vasti_height_grid *grids, size_t count,
                                const vast_dvec3 *eye, double reach);
vasti_horizon_walk vasti_horizon_walk_scalar, vasti_horizon_walk_simd, vasti_horizon_walk_avx2;

typedef uint32_t vasti_horizon_eight(const vasti_horizon *horizon, unsigned index, const vasti_eight_boxes *boxes,
                                     const vasti_box_shift *shift, uint32_t wanted);
vasti_horizon_eight vasti_horizon_eight_scalar, vasti_horizon_eight_simd, vasti_horizon_eight_avx2;

#endif
