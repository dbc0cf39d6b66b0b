#include "space/slide.h"
#include "base/cpu.h"
#include "space/vector.h"

#include <string.h>

#ifdef VASTI_AVX2
#include <immintrin.h>

VASTI_AVX2 static inline void slide_four(unsigned char *floats, __m256d offset) {
    __m128 values;
    memcpy(&values, floats, sizeof values);
    values = _mm256_cvtpd_ps(_mm256_add_pd(_mm256_cvtps_pd(values), offset));
    memcpy(floats, &values, sizeof values);
}

// Four points fill three registers. Returns how many points it did.
VASTI_AVX2 static size_t slide_avx2(unsigned char *points, size_t count, vast_dvec3 o) {
    const __m256d first = _mm256_setr_pd(o.x, o.y, o.z, o.x), second = _mm256_setr_pd(o.y, o.z, o.x, o.y),
                  third = _mm256_setr_pd(o.z, o.x, o.y, o.z);
    for (size_t left = count / 4; left; left--, points += 4 * sizeof(vast_vec3)) {
        slide_four(points, first);
        slide_four(points + sizeof(__m128), second);
        slide_four(points + 2 * sizeof(__m128), third);
    }
    return count / 4 * 4;
}
#endif

void vasti_slide(void *points, size_t count, vast_dvec3 offset) {
    size_t done = 0;
#ifdef VASTI_AVX2
    if (vasti_avx2_pays(count))
        done = slide_avx2(points, count, offset);
#endif
    for (unsigned char *at = (unsigned char *)points + done * sizeof(vast_vec3); done < count; done++) {
        vast_vec3 point;
        memcpy(&point, at, sizeof point);
        point = vasti_narrow(vasti_add(vasti_widen(point), offset));
        memcpy(at, &point, sizeof point);
        at += sizeof point;
    }
}
