// Exact positions to floats, in bulk.
//
// A coordinate is cut into limbs of 48, 48 and 32 bits. Each is placed in the mantissa of a double whose exponent
// gives its weight in metres, so a limb less the origin's limb is exact, and no borrow is needed. Added from the top
// down, the differences are exact wherever they cancel, and otherwise round at 2^-53: far below a float's ulp.
#include "space/convert.h"
#include "base/cpu.h"

#include <string.h>

#define LOW_BITS ((uint64_t)(1023 + 52 - 32) << 52)
#define MIDDLE_BITS ((uint64_t)(1023 + 52 + 16) << 52)
#define TOP_BITS ((uint64_t)(1023 + 52 + 64) << 52 | 0x80000000u) // Flipping the sign bit makes the limb unsigned.

typedef struct limbs {
    double low, middle, top;
} limbs;

static double from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static limbs cut(vast_fixed value) {
    uint64_t hi = (uint64_t)value.hi;
    return (limbs){from_bits((value.lo << 16 >> 16) | LOW_BITS),
                   from_bits(value.lo >> 48 | (hi & UINT32_MAX) << 16 | MIDDLE_BITS), from_bits(hi >> 32 ^ TOP_BITS)};
}

static float narrow(vast_fixed value, limbs origin, double units_per_m) {
    limbs own = cut(value);
    return (float)((((own.top - origin.top) + (own.middle - origin.middle)) + (own.low - origin.low)) * units_per_m);
}

static void to_local_scalar(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count,
                            vast_vec3 *out) {
    limbs x = cut(origin->x), y = cut(origin->y), z = cut(origin->z);
    for (size_t i = 0; i < count; i++)
        out[i] = (vast_vec3){narrow(pos[i].x, x, units_per_m), narrow(pos[i].y, y, units_per_m),
                             narrow(pos[i].z, z, units_per_m)};
}

#ifdef VASTI_AVX2
#include <immintrin.h>

typedef struct wide_limbs {
    __m256d low, middle, top;
} wide_limbs;

// Four coordinates in a row. They come out in the order 0, 2, 1, 3.
VASTI_AVX2 static inline wide_limbs cut_four(const char *coordinates) {
    __m256i a = _mm256_loadu_si256((const void *)coordinates), b = _mm256_loadu_si256((const void *)(coordinates + 32));
    __m256i inner =
        _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), _MM_SHUFFLE(2, 1, 2, 1)));
    __m256i low = _mm256_blend_epi16(_mm256_unpacklo_epi64(a, b), _mm256_set1_epi64x(LOW_BITS), 0x88);
    __m256i middle = _mm256_or_si256(_mm256_srli_epi64(inner, 16), _mm256_set1_epi64x(MIDDLE_BITS));
    __m256i top = _mm256_xor_si256(_mm256_srli_epi64(_mm256_unpackhi_epi64(a, b), 32), _mm256_set1_epi64x(TOP_BITS));
    return (wide_limbs){_mm256_castsi256_pd(low), _mm256_castsi256_pd(middle), _mm256_castsi256_pd(top)};
}

VASTI_AVX2 static inline void narrow_four(const char *coordinates, const wide_limbs *origin, __m256d scale, char *out) {
    wide_limbs own = cut_four(coordinates);
    __m256d upper = _mm256_add_pd(_mm256_sub_pd(own.top, origin->top), _mm256_sub_pd(own.middle, origin->middle));
    __m128 four = _mm256_cvtpd_ps(_mm256_mul_pd(_mm256_add_pd(upper, _mm256_sub_pd(own.low, origin->low)), scale));
    _mm_storeu_ps((void *)out, _mm_permute_ps(four, _MM_SHUFFLE(3, 1, 2, 0)));
}

// Takes four positions, which are three times four coordinates, at a time.
VASTI_AVX2 static void to_local_avx2(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count,
                                     vast_vec3 *out) {
    const vast_pos repeated[4] = {*origin, *origin, *origin, *origin};
    const char *from = (const char *)repeated;
    const wide_limbs first = cut_four(from), second = cut_four(from + 64), third = cut_four(from + 128);
    __m256d scale = _mm256_set1_pd(units_per_m);
    for (size_t i = 0; i < count; i += 4) {
        const char *in = (const char *)(pos + i);
        char *to = (char *)(out + i);
        narrow_four(in, &first, scale, to);
        narrow_four(in + 64, &second, scale, to + 16);
        narrow_four(in + 128, &third, scale, to + 32);
    }
}
#endif

void vasti_to_local(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count, vast_vec3 *out,
                    bool wide) {
    size_t done = wide ? count - count % 4 : 0;
#ifdef VASTI_AVX2
    if (done)
        to_local_avx2(origin, units_per_m, pos, done, out);
#endif
    if (done < count)
        to_local_scalar(origin, units_per_m, pos + done, count - done, out + done);
}

void vast_pos_to_local(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count, vast_vec3 *out) {
    vasti_to_local(origin, units_per_m, pos, count, out, vasti_avx2_pays(count));
}
