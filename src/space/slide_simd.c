// The vector twin of slide.c.
#include "base/simd.h"
#include "space/slide.h"

#ifdef VASTI_LANES
// Points at a time, which fill three vectors.
enum { STEP = VASTI_LANES / 2 };

VASTI_VECTOR void slide(unsigned char *floats, vf64 offset) {
    vf64_store_floats(floats, vf64_add(vf64_load_floats(floats), offset));
}

VASTI_KERNEL void VASTI_TWIN(vasti_slide)(void *points, size_t count, const vast_dvec3 *offset) {
    const vast_dvec3 repeated[4] = {*offset, *offset, *offset, *offset};
    const char *from = (const char *)repeated;
    const vf64 first = vf64_load(from), second = vf64_load(from + sizeof first),
               third = vf64_load(from + 2 * sizeof first);
    unsigned char *at = points;
    for (; count >= STEP; count -= STEP, at += STEP * sizeof(vast_vec3)) {
        slide(at, first);
        slide(at + STEP * sizeof(float), second);
        slide(at + STEP * sizeof(float[2]), third);
    }
    vasti_slide_scalar(at, count, offset);
}
#endif
