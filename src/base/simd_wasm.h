// simd.h for WebAssembly SIMD. None of it is "relaxed", so every engine gives the same bits.
#include <wasm_simd128.h>

typedef struct vf32 {
    v128_t v;
} vf32;
typedef struct vu32 {
    v128_t v;
} vu32;
typedef struct vf64 {
    v128_t v;
} vf64;

#define vasti_popcount vasti_count_bits

VASTI_UNARY(vf32, vf32_all, float, wasm_f32x4_splat(a))
VASTI_UNARY(vf32, vf32_load, const void *, wasm_v128_load(a))
VASTI_BINARY(vf32, vf32_add, vf32, wasm_f32x4_add(a.v, b.v))
VASTI_BINARY(vf32, vf32_sub, vf32, wasm_f32x4_sub(a.v, b.v))
VASTI_BINARY(vf32, vf32_mul, vf32, wasm_f32x4_mul(a.v, b.v))
VASTI_BINARY(vf32, vf32_div, vf32, wasm_f32x4_div(a.v, b.v))
// These two give their first operand unless the second beats it.
VASTI_BINARY(vf32, vf32_min, vf32, wasm_f32x4_pmin(b.v, a.v))
VASTI_BINARY(vf32, vf32_max, vf32, wasm_f32x4_pmax(b.v, a.v))
VASTI_UNARY(vf32, vf32_sqrt, vf32, wasm_f32x4_sqrt(a.v))
VASTI_UNARY(vf32, vf32_abs, vf32, wasm_f32x4_abs(a.v))
VASTI_BINARY(vu32, vf32_less, vf32, wasm_f32x4_lt(a.v, b.v))
VASTI_BINARY(vu32, vf32_at_most, vf32, wasm_f32x4_le(a.v, b.v))
VASTI_UNARY(vf32, vf32_from_signed, vu32, wasm_f32x4_convert_i32x4(a.v))
VASTI_UNARY(vu32, vf32_truncate, vf32, wasm_i32x4_trunc_sat_f32x4(a.v))
VASTI_UNARY(vf32, vf32_from_bits, vu32, a.v)
VASTI_UNARY(vu32, vf32_to_bits, vf32, a.v)

VASTI_UNARY(vu32, vu32_all, uint32_t, wasm_i32x4_splat((int32_t)a))
VASTI_UNARY(vu32, vu32_load, const void *, wasm_v128_load(a))
VASTI_BINARY(vu32, vu32_add, vu32, wasm_i32x4_add(a.v, b.v))
VASTI_BINARY(vu32, vu32_sub, vu32, wasm_i32x4_sub(a.v, b.v))
VASTI_BINARY(vu32, vu32_and, vu32, wasm_v128_and(a.v, b.v))
VASTI_BINARY(vu32, vu32_or, vu32, wasm_v128_or(a.v, b.v))
VASTI_BINARY(vu32, vu32_xor, vu32, wasm_v128_xor(a.v, b.v))
VASTI_BINARY(vu32, vu32_and_not, vu32, wasm_v128_andnot(a.v, b.v))
VASTI_BINARY(vu32, vu32_less_signed, vu32, wasm_i32x4_lt(a.v, b.v))
VASTI_UNARY(unsigned, vu32_bits, vu32, (unsigned)wasm_i32x4_bitmask(a.v))
#define vu32_left(a, bits) ((vu32){wasm_i32x4_shl((a).v, bits)})
#define vu32_right(a, bits) ((vu32){wasm_u32x4_shr((a).v, bits)})

VASTI_UNARY(vu32, vu64_all, uint64_t, wasm_i64x2_splat((int64_t)a))
VASTI_BINARY(vu32, vu64_add, vu32, wasm_i64x2_add(a.v, b.v))
VASTI_BINARY(vu32, vu64_with_top, vu32, wasm_v128_or(wasm_v128_and(a.v, vu64_all(0xffffffffffff).v), b.v))
#define vu64_right(a, bits) ((vu32){wasm_u64x2_shr((a).v, bits)})

VASTI_UNARY(vf64, vf64_all, double, wasm_f64x2_splat(a))
VASTI_UNARY(vf64, vf64_load, const void *, wasm_v128_load(a))
VASTI_BINARY(vf64, vf64_add, vf64, wasm_f64x2_add(a.v, b.v))
VASTI_BINARY(vf64, vf64_sub, vf64, wasm_f64x2_sub(a.v, b.v))
VASTI_BINARY(vf64, vf64_mul, vf64, wasm_f64x2_mul(a.v, b.v))
VASTI_UNARY(vf64, vf64_from_bits, vu32, a.v)
VASTI_UNARY(vf64, vf64_load_floats, const void *, wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(a)))

VASTI_VECTOR void vf32_store(void *to, vf32 a) {
    wasm_v128_store(to, a.v);
}

VASTI_VECTOR void vu32_store(void *to, vu32 a) {
    wasm_v128_store(to, a.v);
}

VASTI_VECTOR void vf64_store_floats(void *to, vf64 a) {
    wasm_v128_store64_lane(to, wasm_f32x4_demote_f64x2_zero(a.v), 0);
}

#define vf64_store_wide vf64_store_floats

VASTI_VECTOR vf32 vf32_select(vu32 mask, vf32 yes, vf32 no) {
    return (vf32){wasm_v128_bitselect(yes.v, no.v, mask.v)};
}

VASTI_VECTOR uint32_t vu32_bits4(vu32 a, vu32 b, vu32 c, vu32 d) {
    return (uint32_t)wasm_i8x16_bitmask(
        wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(a.v, b.v), wasm_i16x8_narrow_i32x4(c.v, d.v)));
}

VASTI_VECTOR void vf32_load3(const void *from, vf32 *x, vf32 *y, vf32 *z) {
    const float *p = from;
    v128_t a = wasm_v128_load(p), b = wasm_v128_load(p + 4), c = wasm_v128_load(p + 8);
    v128_t xy = wasm_i32x4_shuffle(b, c, 2, 3, 5, 6), yz = wasm_i32x4_shuffle(a, b, 1, 2, 4, 5);
    x->v = wasm_i32x4_shuffle(a, xy, 0, 3, 4, 6);
    y->v = wasm_i32x4_shuffle(yz, xy, 0, 2, 5, 7);
    z->v = wasm_i32x4_shuffle(yz, c, 1, 3, 4, 7);
}

VASTI_VECTOR void wasm_transpose(vf32 *a, vf32 *b, vf32 *c, vf32 *d) {
    v128_t low_ab = wasm_i32x4_shuffle(a->v, b->v, 0, 4, 1, 5), low_cd = wasm_i32x4_shuffle(c->v, d->v, 0, 4, 1, 5),
           high_ab = wasm_i32x4_shuffle(a->v, b->v, 2, 6, 3, 7), high_cd = wasm_i32x4_shuffle(c->v, d->v, 2, 6, 3, 7);
    a->v = wasm_i64x2_shuffle(low_ab, low_cd, 0, 2);
    b->v = wasm_i64x2_shuffle(low_ab, low_cd, 1, 3);
    c->v = wasm_i64x2_shuffle(high_ab, high_cd, 0, 2);
    d->v = wasm_i64x2_shuffle(high_ab, high_cd, 1, 3);
}

VASTI_VECTOR void vf32_load4(const void *from, vf32 *a, vf32 *b, vf32 *c, vf32 *d) {
    const float *p = from;
    *a = vf32_load(p);
    *b = vf32_load(p + 4);
    *c = vf32_load(p + 8);
    *d = vf32_load(p + 12);
    wasm_transpose(a, b, c, d);
}

VASTI_VECTOR void vf32_store4(void *to, vf32 a, vf32 b, vf32 c, vf32 d) {
    float *p = to;
    wasm_transpose(&a, &b, &c, &d);
    vf32_store(p, a);
    vf32_store(p + 4, b);
    vf32_store(p + 8, c);
    vf32_store(p + 12, d);
}

VASTI_VECTOR void vu64_load_wide(const void *from, vu32 *low, vu32 *middle, vu32 *high) {
    const char *p = from;
    v128_t a = wasm_v128_load(p), b = wasm_v128_load(p + 16);
    low->v = wasm_i64x2_shuffle(a, b, 0, 2);
    middle->v = wasm_i32x4_shuffle(a, b, 1, 2, 5, 6);
    high->v = wasm_i64x2_shuffle(a, b, 1, 3);
}
