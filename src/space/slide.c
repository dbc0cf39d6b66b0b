#include "space/slide.h"
#include "base/cpu.h"
#include "space/vector.h"

#include <string.h>

void vasti_slide_scalar(void *points, size_t count, const vast_dvec3 *offset) {
    const vast_dvec3 by = *offset;
    for (unsigned char *at = points; count; count--, at += sizeof(vast_vec3)) {
        vast_vec3 point;
        memcpy(&point, at, sizeof point);
        point = vasti_narrow(vasti_add(vasti_widen(point), by));
        memcpy(at, &point, sizeof point);
    }
}

void vasti_slide(void *points, size_t count, vast_dvec3 offset) {
    vasti_simd simd = vasti_simd_for(count);
    VASTI_PICK(simd, vasti_slide)(points, count, &offset);
}
