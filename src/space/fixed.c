#include "space/fixed.h"
#include "base/cpu.h"
#include "base/error.h"

#include <math.h>
#include <string.h>

// Takes anything below 2^95, since one addition may cross the whole range.
static inline vast_result steps_of(double value, vast_fixed *out) {
    if (fabs(value) < 0x1p19) {
        // Adding this leaves no bit below a step, so the sum is rounded to the nearest, ties to even.
        int64_t steps = (int64_t)(value * 0x1p32 + 0x1.8p52) - (INT64_C(3) << 51);
        *out = (vast_fixed){(uint64_t)steps, -(steps < 0)};
        return VAST_OK;
    }
    if (isnan(value))
        return VAST_ERR_ARGUMENT;
    double steps = rint(fabs(value) * 0x1p32);
    if (steps >= 0x1p127)
        return VAST_ERR_RANGE;
    int64_t hi = (int64_t)(steps * 0x1p-64);
    vast_fixed magnitude = {(uint64_t)(steps - (double)hi * 0x1p64), hi};
    *out = value < 0 ? vasti_fixed_negate(magnitude) : magnitude;
    return VAST_OK;
}

vast_result vast_fixed_from_double(double value, vast_fixed *out) {
    vast_fixed steps;
    VASTI_TRY(steps_of(value, &steps));
    if (!vasti_fixed_valid(steps))
        return VAST_ERR_RANGE;
    *out = steps;
    return VAST_OK;
}

double vast_fixed_to_double(vast_fixed value) {
    if (value.hi == -(int64_t)(value.lo >> 63))
        return (double)(int64_t)value.lo * 0x1p-32;
    vast_fixed magnitude = vasti_fixed_abs(value);
    uint64_t hi = (uint64_t)magnitude.hi;
    // Keep the top 64 bits, and fold the rest into the last of them so that the one rounding is correct.
    unsigned spare = 63 - vasti_highest_bit(hi | 1);
    uint64_t top = hi << spare | magnitude.lo >> 1 >> (63 - spare) | (magnitude.lo << spare != 0);
    uint64_t unit_bits = (uint64_t)(1023 + 32 - spare) << 52;
    double unit;
    memcpy(&unit, &unit_bits, sizeof unit);
    return (double)top * (value.hi < 0 ? -unit : unit);
}

vast_result vast_fixed_add(vast_fixed value, double amount, vast_fixed *out) {
    vast_fixed steps;
    VASTI_TRY(steps_of(amount, &steps));
    steps = vasti_fixed_add(value, steps);
    if (!vasti_fixed_valid(value) || !vasti_fixed_valid(steps))
        return VAST_ERR_RANGE;
    *out = steps;
    return VAST_OK;
}

double vast_fixed_diff(vast_fixed a, vast_fixed b) {
    return vast_fixed_to_double(vasti_fixed_sub(a, b));
}

vast_result vast_pos_from_metres(const vast_dvec3 *metres, vast_pos *out) {
    return vast_pos_add(&(vast_pos){0}, metres, out);
}

vast_dvec3 vast_pos_to_metres(const vast_pos *pos) {
    return (vast_dvec3){vast_fixed_to_double(pos->x), vast_fixed_to_double(pos->y), vast_fixed_to_double(pos->z)};
}

static vast_result add_steps(const vast_pos *pos, const vast_pos *steps, vast_pos *out) {
    vast_pos sum = {vasti_fixed_add(pos->x, steps->x), vasti_fixed_add(pos->y, steps->y),
                    vasti_fixed_add(pos->z, steps->z)};
    if (!vasti_pos_valid(pos) || !vasti_pos_valid(&sum))
        return VAST_ERR_RANGE;
    *out = sum;
    return VAST_OK;
}

vast_result vast_pos_add(const vast_pos *pos, const vast_dvec3 *metres, vast_pos *out) {
    vast_pos steps;
    VASTI_TRY(steps_of(metres->x, &steps.x));
    VASTI_TRY(steps_of(metres->y, &steps.y));
    VASTI_TRY(steps_of(metres->z, &steps.z));
    return add_steps(pos, &steps, out);
}

vast_result vast_pos_sum(const vast_pos *a, const vast_pos *b, vast_pos *out) {
    return vasti_pos_valid(b) ? add_steps(a, b, out) : VAST_ERR_RANGE;
}

vast_dvec3 vast_pos_diff(const vast_pos *a, const vast_pos *b) {
    vast_pos d = vasti_pos_sub(a, b);
    return vast_pos_to_metres(&d);
}

static inline uint64_t multiply_words(uint64_t a, uint64_t b, uint64_t *high) {
    uint64_t a0 = a & UINT32_MAX, a1 = a >> 32, b0 = b & UINT32_MAX, b1 = b >> 32;
    uint64_t middle = a1 * b0 + (a0 * b0 >> 32), other = a0 * b1 + (middle & UINT32_MAX);
    *high = a1 * b1 + (middle >> 32) + (other >> 32);
    return a * b;
}

// The 64 bits of a 192-bit number that start at bit `from`, which may be outside it.
static inline uint64_t window(const uint64_t words[3], int from) {
    unsigned shift = (unsigned)from % 64;
    int index = (from - (int)shift) / 64;
    uint64_t low = index >= 0 && index < 3 ? words[index] : 0, high = index >= -1 && index < 2 ? words[index + 1] : 0;
    return low >> shift | high << 1 << (63 - shift);
}

// a · ±magnitude / 2^drop, with halves rounded away from zero.
static bool multiply(vast_fixed a, uint64_t magnitude, bool negative, int drop, vast_fixed *out) {
    vast_fixed size = vasti_fixed_abs(a);
    uint64_t words[3], carry;
    words[0] = multiply_words(size.lo, magnitude, &carry);
    words[1] = multiply_words((uint64_t)size.hi, magnitude, &words[2]) + carry;
    words[2] += words[1] < carry;
    int top = words[2] ? 2 : words[1] ? 1 : 0;
    if (words[top] && 64 * top + (int)vasti_highest_bit(words[top]) - drop >= 126)
        return false;
    vast_fixed product = {window(words, drop), (int64_t)window(words, drop + 64)};
    product = vasti_fixed_add(product, (vast_fixed){window(words, drop - 1) & 1, 0});
    *out = negative != (a.hi < 0) ? vasti_fixed_negate(product) : product;
    return vasti_fixed_valid(product);
}

bool vasti_fixed_scale(vast_fixed a, double factor, vast_fixed *out) {
    if (!isfinite(factor))
        return false;
    uint64_t bits, leading = UINT64_C(1) << 52;
    memcpy(&bits, &factor, sizeof bits);
    int exponent = (int)(bits >> 52 & 2047);
    // Nothing that is valid, times a subnormal, comes to half a step.
    return multiply(a, exponent ? bits % leading + leading : 0, factor < 0, 1075 - exponent, out);
}

bool vasti_fixed_times(vast_fixed a, int64_t factor, vast_fixed *out) {
    return multiply(a, factor < 0 ? 0 - (uint64_t)factor : (uint64_t)factor, factor < 0, 0, out);
}

static int bit_length(vast_fixed a) {
    return a.hi ? 65 + (int)vasti_highest_bit((uint64_t)a.hi) : a.lo ? 1 + (int)vasti_highest_bit(a.lo) : 0;
}

vast_fixed vasti_fixed_divide(vast_fixed a, vast_fixed b, vast_fixed *remainder) {
    VASTI_ASSERT(b.hi >= 0 && !vasti_fixed_is_zero(b));
    // For a negative a, floor(a / b) = -1 - (-1 - a) / b.
    const vast_fixed minus_one = {UINT64_MAX, -1};
    vast_fixed rest = a.hi < 0 ? vasti_fixed_sub(minus_one, a) : a, quotient = {0, 0};
    if (rest.hi == 0 && b.hi == 0) {
        quotient.lo = rest.lo / b.lo;
        rest.lo %= b.lo;
    } else {
        const uint64_t divisor[3] = {b.lo, (uint64_t)b.hi, 0};
        for (int bit = bit_length(rest) - bit_length(b); bit >= 0; bit--) {
            vast_fixed shifted = {window(divisor, -bit), (int64_t)window(divisor, 64 - bit)};
            quotient = vasti_fixed_add(quotient, quotient);
            if (!vasti_fixed_less(rest, shifted)) {
                rest = vasti_fixed_sub(rest, shifted);
                quotient.lo |= 1;
            }
        }
    }
    *remainder = a.hi < 0 ? vasti_fixed_sub(vasti_fixed_add(b, minus_one), rest) : rest;
    return a.hi < 0 ? vasti_fixed_sub(minus_one, quotient) : quotient;
}

bool vasti_pos_advance(const vast_pos *pos, vast_dvec3 velocity, vast_fixed seconds, vast_pos *out) {
    vast_pos travel = {0};
    return (velocity.x == 0 || vasti_fixed_scale(seconds, velocity.x, &travel.x)) &&
           (velocity.y == 0 || vasti_fixed_scale(seconds, velocity.y, &travel.y)) &&
           (velocity.z == 0 || vasti_fixed_scale(seconds, velocity.z, &travel.z)) &&
           add_steps(pos, &travel, out) == VAST_OK;
}
