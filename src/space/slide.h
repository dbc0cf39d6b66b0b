// The repair that most shifts need: one offset added to packed floats.
#ifndef VASTI_SLIDE_H
#define VASTI_SLIDE_H

#include <vast/space/fixed.h>

// `points` is `count` triples, with any alignment. Each sum is taken in doubles, then rounded.
void vasti_slide(void *points, size_t count, vast_dvec3 offset);

typedef void vasti_slide_kernel(void *points, size_t count, const vast_dvec3 *offset);
vasti_slide_kernel vasti_slide_scalar, vasti_slide_simd, vasti_slide_avx2;

#endif
