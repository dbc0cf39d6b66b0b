// simd.h for NEON on 64-bit Arm.
#include <arm_neon.h>

typedef struct vf32 {
    float32x4_t v;
} vf32;
typedef struct vu32 {
    uint32x4_t v;
} vu32;
typedef struct vf64 {
    float64x2_t v;
} vf64;

#define vasti_popcount vasti_count_bits
#define NEON_32(a) vreinterpretq_u32_u64(a)
#define NEON_64(a) vreinterpretq_u64_u32(a)

// Loads and stores go by bytes, since a pointer to anything wider promises its alignment.
VASTI_UNARY(vf32, vf32_all, float, vdupq_n_f32(a))
VASTI_UNARY(vf32, vf32_load, const void *, vreinterpretq_f32_u8(vld1q_u8(a)))
VASTI_BINARY(vf32, vf32_add, vf32, vaddq_f32(a.v, b.v))
VASTI_BINARY(vf32, vf32_sub, vf32, vsubq_f32(a.v, b.v))
VASTI_BINARY(vf32, vf32_mul, vf32, vmulq_f32(a.v, b.v))
VASTI_BINARY(vf32, vf32_div, vf32, vdivq_f32(a.v, b.v))
// NEON's own least and greatest differ from C's comparison for a NaN, and for zeros of two signs.
VASTI_BINARY(vf32, vf32_min, vf32, vbslq_f32(vcltq_f32(a.v, b.v), a.v, b.v))
VASTI_BINARY(vf32, vf32_max, vf32, vbslq_f32(vcgtq_f32(a.v, b.v), a.v, b.v))
VASTI_UNARY(vf32, vf32_sqrt, vf32, vsqrtq_f32(a.v))
VASTI_UNARY(vf32, vf32_abs, vf32, vabsq_f32(a.v))
VASTI_BINARY(vu32, vf32_less, vf32, vcltq_f32(a.v, b.v))
VASTI_BINARY(vu32, vf32_at_most, vf32, vcleq_f32(a.v, b.v))
VASTI_UNARY(vf32, vf32_from_signed, vu32, vcvtq_f32_s32(vreinterpretq_s32_u32(a.v)))
VASTI_UNARY(vu32, vf32_truncate, vf32, vreinterpretq_u32_s32(vcvtq_s32_f32(a.v)))
VASTI_UNARY(vf32, vf32_from_bits, vu32, vreinterpretq_f32_u32(a.v))
VASTI_UNARY(vu32, vf32_to_bits, vf32, vreinterpretq_u32_f32(a.v))

VASTI_UNARY(vu32, vu32_all, uint32_t, vdupq_n_u32(a))
VASTI_UNARY(vu32, vu32_load, const void *, vreinterpretq_u32_u8(vld1q_u8(a)))
VASTI_BINARY(vu32, vu32_add, vu32, vaddq_u32(a.v, b.v))
VASTI_BINARY(vu32, vu32_sub, vu32, vsubq_u32(a.v, b.v))
VASTI_BINARY(vu32, vu32_and, vu32, vandq_u32(a.v, b.v))
VASTI_BINARY(vu32, vu32_or, vu32, vorrq_u32(a.v, b.v))
VASTI_BINARY(vu32, vu32_xor, vu32, veorq_u32(a.v, b.v))
VASTI_BINARY(vu32, vu32_and_not, vu32, vbicq_u32(a.v, b.v))
VASTI_BINARY(vu32, vu32_less_signed, vu32, vcltq_s32(vreinterpretq_s32_u32(a.v), vreinterpretq_s32_u32(b.v)))
#define vu32_left(a, bits) ((vu32){vshlq_n_u32((a).v, bits)})
#define vu32_right(a, bits) ((vu32){vshrq_n_u32((a).v, bits)})

VASTI_UNARY(vu32, vu64_all, uint64_t, NEON_32(vdupq_n_u64(a)))
VASTI_BINARY(vu32, vu64_add, vu32, NEON_32(vaddq_u64(NEON_64(a.v), NEON_64(b.v))))
VASTI_BINARY(vu32, vu64_with_top, vu32, vbslq_u32(vu64_all(0xffffffffffff).v, a.v, b.v))
#define vu64_right(a, bits) ((vu32){NEON_32(vshrq_n_u64(NEON_64((a).v), bits))})

VASTI_UNARY(vf64, vf64_all, double, vdupq_n_f64(a))
VASTI_UNARY(vf64, vf64_load, const void *, vreinterpretq_f64_u8(vld1q_u8(a)))
VASTI_BINARY(vf64, vf64_add, vf64, vaddq_f64(a.v, b.v))
VASTI_BINARY(vf64, vf64_sub, vf64, vsubq_f64(a.v, b.v))
VASTI_BINARY(vf64, vf64_mul, vf64, vmulq_f64(a.v, b.v))
VASTI_UNARY(vf64, vf64_from_bits, vu32, vreinterpretq_f64_u32(a.v))
VASTI_UNARY(vf64, vf64_load_floats, const void *, vcvt_f64_f32(vreinterpret_f32_u8(vld1_u8(a))))

VASTI_VECTOR void vf32_store(void *to, vf32 a) {
    vst1q_u8(to, vreinterpretq_u8_f32(a.v));
}

VASTI_VECTOR void vu32_store(void *to, vu32 a) {
    vst1q_u8(to, vreinterpretq_u8_u32(a.v));
}

VASTI_VECTOR void vf64_store_floats(void *to, vf64 a) {
    vst1_u8(to, vreinterpret_u8_f32(vcvt_f32_f64(a.v)));
}

#define vf64_store_wide vf64_store_floats

VASTI_VECTOR vf32 vf32_select(vu32 mask, vf32 yes, vf32 no) {
    return (vf32){vbslq_f32(mask.v, yes.v, no.v)};
}

VASTI_VECTOR unsigned vu32_bits(vu32 mask) {
    static const uint32_t weights[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask.v, vld1q_u32(weights)));
}

VASTI_VECTOR uint32_t vu32_bits4(vu32 a, vu32 b, vu32 c, vu32 d) {
    static const uint16_t weights[16] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint16x8_t low = vuzp1q_u16(vreinterpretq_u16_u32(a.v), vreinterpretq_u16_u32(b.v)),
               high = vuzp1q_u16(vreinterpretq_u16_u32(c.v), vreinterpretq_u16_u32(d.v));
    return vaddvq_u16(vorrq_u16(vandq_u16(low, vld1q_u16(weights)), vandq_u16(high, vld1q_u16(weights + 8))));
}

VASTI_VECTOR void vf32_load3(const void *from, vf32 *x, vf32 *y, vf32 *z) {
    float32x4x3_t fields = vld3q_f32(from);
    x->v = fields.val[0];
    y->v = fields.val[1];
    z->v = fields.val[2];
}

VASTI_VECTOR void vf32_load4(const void *from, vf32 *a, vf32 *b, vf32 *c, vf32 *d) {
    float32x4x4_t fields = vld4q_f32(from);
    a->v = fields.val[0];
    b->v = fields.val[1];
    c->v = fields.val[2];
    d->v = fields.val[3];
}

VASTI_VECTOR void vf32_store4(void *to, vf32 a, vf32 b, vf32 c, vf32 d) {
    float32x4x4_t fields;
    fields.val[0] = a.v;
    fields.val[1] = b.v;
    fields.val[2] = c.v;
    fields.val[3] = d.v;
    vst4q_f32(to, fields);
}

VASTI_VECTOR void vu64_load_wide(const void *from, vu32 *low, vu32 *middle, vu32 *high) {
    uint64x2x2_t halves = vld2q_u64(from);
    low->v = NEON_32(halves.val[0]);
    middle->v = NEON_32(vsliq_n_u64(vshrq_n_u64(halves.val[0], 32), halves.val[1], 32));
    high->v = NEON_32(halves.val[1]);
}
