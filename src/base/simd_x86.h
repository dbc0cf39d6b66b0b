// simd.h for SSE2 and AVX2.
#include <immintrin.h>

#if VASTI_LANES == 8
#if defined(_MSC_VER) && defined(__clang__)
// Older versions of clang-cl leave out of <immintrin.h> what /arch does not name. Each needs those before it.
#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#include <bmiintrin.h>
#endif
#define X86(name) _mm256_##name
#define X86_WHOLE(name) _mm256_##name##_si256
#define X86_TYPE(suffix) __m256##suffix
#else
#define X86(name) _mm_##name
#define X86_WHOLE(name) _mm_##name##_si128
#define X86_TYPE(suffix) __m128##suffix
#endif

typedef struct vf32 {
    X86_TYPE() v;
} vf32;
typedef struct vu32 {
    X86_TYPE(i) v;
} vu32;
typedef struct vf64 {
    X86_TYPE(d) v;
} vf64;

VASTI_UNARY(vu32, vf32_to_bits, vf32, X86_WHOLE(castps)(a.v))

#if VASTI_LANES == 8
VASTI_UNARY(vf32, vf32_load_all, const float *, _mm256_broadcast_ss(a))
VASTI_UNARY(vf32, vf32_from_bits, vu32, _mm256_castsi256_ps(a.v))
VASTI_UNARY(vf64, vf64_from_bits, vu32, _mm256_castsi256_pd(a.v))
VASTI_BINARY(vu32, vf32_less, vf32, _mm256_castps_si256(_mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ)))
VASTI_BINARY(vu32, vf32_at_most, vf32, _mm256_castps_si256(_mm256_cmp_ps(b.v, a.v, _CMP_GE_OQ)))
VASTI_BINARY(vu32, vu64_with_top, vu32, _mm256_blend_epi16(a.v, b.v, 0x88))
VASTI_UNARY(vf64, vf64_load_floats, const void *, _mm256_cvtps_pd(_mm_loadu_ps(a)))
VASTI_UNARY(unsigned, vasti_popcount, uint64_t, (unsigned)_mm_popcnt_u64(a))

VASTI_VECTOR vf32 vf32_select(vu32 mask, vf32 yes, vf32 no) {
    return (vf32){_mm256_blendv_ps(no.v, yes.v, vf32_from_bits(mask).v)};
}

VASTI_VECTOR void vf64_store_floats(void *to, vf64 a) {
    _mm_storeu_ps(to, _mm256_cvtpd_ps(a.v));
}

VASTI_VECTOR void vf64_store_wide(void *to, vf64 a) {
    _mm_storeu_ps(to, _mm_permute_ps(_mm256_cvtpd_ps(a.v), _MM_SHUFFLE(3, 1, 2, 0)));
}

// Shuffles keep within each half of a register, so the second half takes the floats that lie `apart` from the first's.
VASTI_VECTOR __m256 x86_load_halves(const float *from, size_t apart) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(from)), _mm_loadu_ps(from + apart), 1);
}

VASTI_VECTOR void x86_store_halves(float *to, size_t apart, __m256 a) {
    _mm_storeu_ps(to, _mm256_castps256_ps128(a));
    _mm_storeu_ps(to + apart, _mm256_extractf128_ps(a, 1));
}

#define X86_IN_ORDER(packed) _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))

// For each mask of eight bits, the places of those that are set, a byte each: the high four's follow the low four's.
#define X86_COUNT(four) (0x4332322132212110u >> 4 * (four)&15)
#define X86_PLACE(mask, bit, before) ((uint64_t)((mask) >> (bit)&1u) * (bit) << 8 * (before))
#define X86_FOUR(mask, from, before)                                                                                   \
    (X86_PLACE(mask, from, before) | X86_PLACE(mask, (from) + 1, (before) + X86_COUNT((mask) >> (from)&1)) |           \
     X86_PLACE(mask, (from) + 2, (before) + X86_COUNT((mask) >> (from)&3)) |                                           \
     X86_PLACE(mask, (from) + 3, (before) + X86_COUNT((mask) >> (from)&7)))
#define X86_PLACES_1(m) (X86_FOUR(m, 0, 0) | X86_FOUR(m, 4, X86_COUNT((m)&15)))
#define X86_PLACES_4(m) X86_PLACES_1(m), X86_PLACES_1((m) + 1), X86_PLACES_1((m) + 2), X86_PLACES_1((m) + 3)
#define X86_PLACES_16(m) X86_PLACES_4(m), X86_PLACES_4((m) + 4), X86_PLACES_4((m) + 8), X86_PLACES_4((m) + 12)
#define X86_PLACES_64(m) X86_PLACES_16(m), X86_PLACES_16((m) + 16), X86_PLACES_16((m) + 32), X86_PLACES_16((m) + 48)

VASTI_VECTOR vu32 vu32_set_lanes(unsigned bits) {
    static const uint64_t places[256] = {X86_PLACES_64(0u), X86_PLACES_64(64u), X86_PLACES_64(128u),
                                         X86_PLACES_64(192u)};
    return (vu32){_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&places[bits]))};
}
#else
VASTI_UNARY(vf32, vf32_from_bits, vu32, _mm_castsi128_ps(a.v))
VASTI_UNARY(vf64, vf64_from_bits, vu32, _mm_castsi128_pd(a.v))
VASTI_BINARY(vu32, vf32_less, vf32, _mm_castps_si128(_mm_cmplt_ps(a.v, b.v)))
VASTI_BINARY(vu32, vf32_at_most, vf32, _mm_castps_si128(_mm_cmple_ps(a.v, b.v)))
VASTI_BINARY(vu32, vu64_with_top, vu32, _mm_or_si128(_mm_and_si128(a.v, _mm_set1_epi64x(0xffffffffffff)), b.v))
VASTI_UNARY(vf64, vf64_load_floats, const void *, _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64(a))))
#define vasti_popcount vasti_count_bits

VASTI_VECTOR vf32 vf32_select(vu32 mask, vf32 yes, vf32 no) {
    __m128 m = vf32_from_bits(mask).v;
    return (vf32){_mm_or_ps(_mm_and_ps(m, yes.v), _mm_andnot_ps(m, no.v))};
}

VASTI_VECTOR void vf64_store_floats(void *to, vf64 a) {
    _mm_storel_epi64(to, _mm_castps_si128(_mm_cvtpd_ps(a.v)));
}

#define vf64_store_wide vf64_store_floats
#define x86_load_halves(from, apart) _mm_loadu_ps(from)
#define x86_store_halves(to, apart, a) _mm_storeu_ps(to, a)
#define X86_IN_ORDER(packed) (packed)
#endif

VASTI_UNARY(vf32, vf32_all, float, X86(set1_ps)(a))
VASTI_UNARY(vf32, vf32_load, const void *, X86(loadu_ps)(a))
VASTI_BINARY(vf32, vf32_add, vf32, X86(add_ps)(a.v, b.v))
VASTI_BINARY(vf32, vf32_sub, vf32, X86(sub_ps)(a.v, b.v))
VASTI_BINARY(vf32, vf32_mul, vf32, X86(mul_ps)(a.v, b.v))
VASTI_BINARY(vf32, vf32_div, vf32, X86(div_ps)(a.v, b.v))
VASTI_BINARY(vf32, vf32_min, vf32, X86(min_ps)(a.v, b.v))
VASTI_BINARY(vf32, vf32_max, vf32, X86(max_ps)(a.v, b.v))
VASTI_UNARY(vf32, vf32_sqrt, vf32, X86(sqrt_ps)(a.v))
VASTI_UNARY(vf32, vf32_abs, vf32, X86(andnot_ps)(X86(set1_ps)(-0.f), a.v))
VASTI_UNARY(vf32, vf32_from_signed, vu32, X86(cvtepi32_ps)(a.v))
VASTI_UNARY(vu32, vf32_truncate, vf32, X86(cvttps_epi32)(a.v))

VASTI_UNARY(vu32, vu32_all, uint32_t, X86(set1_epi32)((int)a))
VASTI_UNARY(vu32, vu32_load, const void *, X86_WHOLE(loadu)(a))
VASTI_BINARY(vu32, vu32_add, vu32, X86(add_epi32)(a.v, b.v))
VASTI_BINARY(vu32, vu32_sub, vu32, X86(sub_epi32)(a.v, b.v))
VASTI_BINARY(vu32, vu32_and, vu32, X86_WHOLE (and)(a.v, b.v))
VASTI_BINARY(vu32, vu32_or, vu32, X86_WHOLE(or)(a.v, b.v))
VASTI_BINARY(vu32, vu32_xor, vu32, X86_WHOLE (xor)(a.v, b.v))
VASTI_BINARY(vu32, vu32_and_not, vu32, X86_WHOLE(andnot)(b.v, a.v))
VASTI_BINARY(vu32, vu32_less_signed, vu32, X86(cmpgt_epi32)(b.v, a.v))
VASTI_UNARY(unsigned, vu32_bits, vu32, (unsigned)X86(movemask_ps)(vf32_from_bits(a).v))
#define vu32_left(a, bits) ((vu32){X86(slli_epi32)((a).v, bits)})
#define vu32_right(a, bits) ((vu32){X86(srli_epi32)((a).v, bits)})

VASTI_UNARY(vu32, vu64_all, uint64_t, X86(set1_epi64x)((long long)a))
VASTI_BINARY(vu32, vu64_add, vu32, X86(add_epi64)(a.v, b.v))
#define vu64_right(a, bits) ((vu32){X86(srli_epi64)((a).v, bits)})

VASTI_UNARY(vf64, vf64_all, double, X86(set1_pd)(a))
VASTI_UNARY(vf64, vf64_load, const void *, X86(loadu_pd)(a))
VASTI_BINARY(vf64, vf64_add, vf64, X86(add_pd)(a.v, b.v))
VASTI_BINARY(vf64, vf64_sub, vf64, X86(sub_pd)(a.v, b.v))
VASTI_BINARY(vf64, vf64_mul, vf64, X86(mul_pd)(a.v, b.v))

VASTI_VECTOR void vf32_store(void *to, vf32 a) {
    X86(storeu_ps)(to, a.v);
}

VASTI_VECTOR void vu32_store(void *to, vu32 a) {
    X86_WHOLE(storeu)(to, a.v);
}

VASTI_VECTOR uint32_t vu32_bits4(vu32 a, vu32 b, vu32 c, vu32 d) {
    return (uint32_t)X86(movemask_epi8)(
        X86_IN_ORDER(X86(packs_epi16)(X86(packs_epi32)(a.v, b.v), X86(packs_epi32)(c.v, d.v))));
}

VASTI_VECTOR void vf32_load3(const void *from, vf32 *x, vf32 *y, vf32 *z) {
    const float *p = from;
    vf32 a = {x86_load_halves(p, 12)}, b = {x86_load_halves(p + 4, 12)}, c = {x86_load_halves(p + 8, 12)};
    vf32 xy = {X86(shuffle_ps)(b.v, c.v, _MM_SHUFFLE(2, 1, 3, 2))},
         yz = {X86(shuffle_ps)(a.v, b.v, _MM_SHUFFLE(1, 0, 2, 1))};
    x->v = X86(shuffle_ps)(a.v, xy.v, _MM_SHUFFLE(2, 0, 3, 0));
    y->v = X86(shuffle_ps)(yz.v, xy.v, _MM_SHUFFLE(3, 1, 2, 0));
    z->v = X86(shuffle_ps)(yz.v, c.v, _MM_SHUFFLE(3, 0, 3, 1));
}

VASTI_VECTOR void x86_transpose(vf32 *a, vf32 *b, vf32 *c, vf32 *d) {
    vf32 low_ab = {X86(unpacklo_ps)(a->v, b->v)}, low_cd = {X86(unpacklo_ps)(c->v, d->v)},
         high_ab = {X86(unpackhi_ps)(a->v, b->v)}, high_cd = {X86(unpackhi_ps)(c->v, d->v)};
    a->v = X86(shuffle_ps)(low_ab.v, low_cd.v, _MM_SHUFFLE(1, 0, 1, 0));
    b->v = X86(shuffle_ps)(low_ab.v, low_cd.v, _MM_SHUFFLE(3, 2, 3, 2));
    c->v = X86(shuffle_ps)(high_ab.v, high_cd.v, _MM_SHUFFLE(1, 0, 1, 0));
    d->v = X86(shuffle_ps)(high_ab.v, high_cd.v, _MM_SHUFFLE(3, 2, 3, 2));
}

VASTI_VECTOR void vf32_load4(const void *from, vf32 *a, vf32 *b, vf32 *c, vf32 *d) {
    const float *p = from;
    a->v = x86_load_halves(p, 16);
    b->v = x86_load_halves(p + 4, 16);
    c->v = x86_load_halves(p + 8, 16);
    d->v = x86_load_halves(p + 12, 16);
    x86_transpose(a, b, c, d);
}

VASTI_VECTOR void vf32_store4(void *to, vf32 a, vf32 b, vf32 c, vf32 d) {
    float *p = to;
    x86_transpose(&a, &b, &c, &d);
    x86_store_halves(p, 16, a.v);
    x86_store_halves(p + 4, 16, b.v);
    x86_store_halves(p + 8, 16, c.v);
    x86_store_halves(p + 12, 16, d.v);
}

VASTI_VECTOR void vu64_load_wide(const void *from, vu32 *low, vu32 *middle, vu32 *high) {
    vf32 a = vf32_load(from), b = vf32_load((const char *)from + sizeof a);
    low->v = X86(unpacklo_epi64)(vf32_to_bits(a).v, vf32_to_bits(b).v);
    *middle = vf32_to_bits((vf32){X86(shuffle_ps)(a.v, b.v, _MM_SHUFFLE(2, 1, 2, 1))});
    high->v = X86(unpackhi_epi64)(vf32_to_bits(a).v, vf32_to_bits(b).v);
}
