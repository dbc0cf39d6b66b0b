// 128-bit arithmetic in portable C.
#ifndef VASTI_FIXED_H
#define VASTI_FIXED_H

#include <stdbool.h>
#include <vast/space.h>

#define VASTI_RANGE_TEXT "out of range: positions stay below 2^94 m (2e28 m)"

// Sums and differences wrap. From valid operands they cannot wrap back into the valid range.
static inline vast_fixed vasti_fixed_add(vast_fixed a, vast_fixed b) {
    uint64_t lo = a.lo + b.lo;
    return (vast_fixed){lo, (int64_t)((uint64_t)a.hi + (uint64_t)b.hi + (lo < a.lo))};
}

static inline vast_fixed vasti_fixed_sub(vast_fixed a, vast_fixed b) {
    return (vast_fixed){a.lo - b.lo, (int64_t)((uint64_t)a.hi - (uint64_t)b.hi - (a.lo < b.lo))};
}

static inline vast_fixed vasti_fixed_negate(vast_fixed a) {
    return vasti_fixed_sub((vast_fixed){0, 0}, a);
}
static inline vast_fixed vasti_fixed_abs(vast_fixed a) {
    return a.hi < 0 ? vasti_fixed_negate(a) : a;
}
static inline bool vasti_fixed_is_zero(vast_fixed a) {
    return a.lo == 0 && a.hi == 0;
}
static inline bool vasti_fixed_less(vast_fixed a, vast_fixed b) {
    return a.hi != b.hi ? a.hi < b.hi : a.lo < b.lo;
}
static inline bool vasti_fixed_valid(vast_fixed a) {
    return (uint64_t)vasti_fixed_abs(a).hi >> 62 == 0;
}

static inline bool vasti_pos_valid(const vast_pos *p) {
    return vasti_fixed_valid(p->x) && vasti_fixed_valid(p->y) && vasti_fixed_valid(p->z);
}

static inline vast_pos vasti_pos_sub(const vast_pos *a, const vast_pos *b) {
    return (vast_pos){vasti_fixed_sub(a->x, b->x), vasti_fixed_sub(a->y, b->y), vasti_fixed_sub(a->z, b->z)};
}

// vast_pos_diff, inlined for positions within 2^31 m of each other.
static inline vast_dvec3 vasti_pos_diff(const vast_pos *a, const vast_pos *b) {
    vast_pos d = vasti_pos_sub(a, b);
    if (((uint64_t)d.x.hi + (d.x.lo >> 63)) | ((uint64_t)d.y.hi + (d.y.lo >> 63)) | ((uint64_t)d.z.hi + (d.z.lo >> 63)))
        return vast_pos_diff(a, b);
    return (vast_dvec3){(double)(int64_t)d.x.lo * 0x1p-32, (double)(int64_t)d.y.lo * 0x1p-32,
                        (double)(int64_t)d.z.lo * 0x1p-32};
}

// The exact product, rounded once to the nearest step. False if it is not valid.
bool vasti_fixed_scale(vast_fixed a, double factor, vast_fixed *out);
bool vasti_fixed_times(vast_fixed a, int64_t factor, vast_fixed *out);

// Floor division by a positive `b`. The quotient is a plain 128-bit integer.
vast_fixed vasti_fixed_divide(vast_fixed a, vast_fixed b, vast_fixed *remainder);

// `pos` after moving at `velocity` for `seconds`, with no error but the last step's.
bool vasti_pos_advance(const vast_pos *pos, vast_dvec3 velocity, vast_fixed seconds, vast_pos *out);

#endif
