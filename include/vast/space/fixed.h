/// Exact numbers and positions, and their text form.
#ifndef VAST_SPACE_FIXED_H
#define VAST_SPACE_FIXED_H

#include <vast/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A two's complement count of 2^-32: metres or seconds. Valid below ±2^94, so that any difference fits.
typedef struct vast_fixed {
    uint64_t lo;
    int64_t hi;
} vast_fixed;
typedef struct vast_pos {
    vast_fixed x, y, z;
} vast_pos;
typedef struct vast_dvec3 {
    double x, y, z;
} vast_dvec3;
typedef struct vast_vec3 {
    float x, y, z;
} vast_vec3;
typedef struct vast_dquat {
    double x, y, z, w;
} vast_dquat;
typedef struct vast_quat {
    float x, y, z, w;
} vast_quat;

/// The nearest step, ties to even. VAST_ERR_ARGUMENT for a NaN, VAST_ERR_RANGE for too large a value. Threads: any.
VAST_API vast_result vast_fixed_from_double(double value, vast_fixed *out);
/// The nearest double. Threads: any.
VAST_API double vast_fixed_to_double(vast_fixed value);
/// `value` plus `amount`, to the nearest step: a time and some seconds. Fails as `vast_fixed_from_double` does.
/// Threads: any.
VAST_API vast_result vast_fixed_add(vast_fixed value, double amount, vast_fixed *out);
/// a − b: the nearest double. It is zero only if they are equal, so its sign compares them. Threads: any.
VAST_API double vast_fixed_diff(vast_fixed a, vast_fixed b);

/// The position that many metres from zero, to the nearest step. Fails as `vast_fixed_from_double` does. Threads: any.
VAST_API vast_result vast_pos_from_metres(const vast_dvec3 *metres, vast_pos *out);
/// The nearest doubles. Far from zero they are coarse: take differences with `vast_pos_diff`. Threads: any.
VAST_API vast_dvec3 vast_pos_to_metres(const vast_pos *pos);
/// `pos` moved by `metres`, to the nearest step. `out` may be `pos`. Fails as `vast_fixed_from_double` does.
/// Threads: any.
VAST_API vast_result vast_pos_add(const vast_pos *pos, const vast_dvec3 *metres, vast_pos *out);
/// a + b, exactly. `out` may be either. VAST_ERR_RANGE if the sum leaves the range. Threads: any.
VAST_API vast_result vast_pos_sum(const vast_pos *a, const vast_pos *b, vast_pos *out);
/// a − b in metres: the nearest doubles. Threads: any.
VAST_API vast_dvec3 vast_pos_diff(const vast_pos *a, const vast_pos *b);
/// (pos − origin) · units_per_m for `count` positions, within 1 ulp. The same bits with and without SIMD. Threads: any.
VAST_API void vast_pos_to_local(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count,
                                vast_vec3 *out);

// ---- Text

enum { VAST_FIXED_TEXT_SIZE = 48, VAST_POS_TEXT_SIZE = 3 * VAST_FIXED_TEXT_SIZE };

/// Reads a sum of lengths, such as `26000ly+1.5mm` or `-2.5e3`, to the nearest step. A bare number is metres.
/// Units: nm um µm mm cm m km in ft mi au ly kly Mly Gly pc kpc Mpc Gpc. Ignores the locale. Threads: any.
VAST_API vast_result vast_length_parse(const char *text, vast_fixed *out, vast_error *error);
/// Reads three lengths with commas between them. Threads: any.
VAST_API vast_result vast_pos_parse(const char *text, vast_pos *out, vast_error *error);
/// Writes the shortest decimal that reads back as `value`. `text` holds VAST_FIXED_TEXT_SIZE bytes. Threads: any.
VAST_API void vast_fixed_format(vast_fixed value, char *text);
/// Writes `x,y,z` in metres, which reads back exactly. `text` holds VAST_POS_TEXT_SIZE bytes. Threads: any.
VAST_API void vast_pos_format(const vast_pos *pos, char *text);

#ifdef __cplusplus
}
#endif
#endif
