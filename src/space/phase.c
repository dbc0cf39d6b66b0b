#include "base/error.h"
#include "space/fixed.h"
#include "space/grid.h"
#include "space/origin.h"
#include "space/vector.h"

#include <vast/space/phase.h>

enum { DIGIT_BITS = 16, DIGIT_MASK = (1 << DIGIT_BITS) - 1 };

#define HIGHEST_FREQUENCY 1e200

static double wrapped(vast_fixed value, vast_fixed period) {
    if (vasti_fixed_is_zero(period))
        return 0;
    vast_fixed remainder;
    vasti_fixed_divide(value, period, &remainder);
    return vast_fixed_to_double(remainder);
}

vast_result vast_phase_tile(const vast_pos *pos, const vast_dvec3 *period_m, vast_dvec3 *phase_m) {
    vast_pos period;
    VASTI_TRY(vasti_grid_size(&(vast_grid){*pos, .cell_m = *period_m}, 0, &period));
    *phase_m = (vast_dvec3){wrapped(pos->x, period.x), wrapped(pos->y, period.y), wrapped(pos->z, period.z)};
    return VAST_OK;
}

// What is left over after the nearest whole number. It is exact.
static double leftover(double value) {
    return value - rint(value);
}

// value · frequency, less a whole number. Digits of the one times halves of the other are exact in doubles, so each
// product can drop its whole part before anything is rounded.
static double turns_of(vast_fixed value, double frequency) {
    if (!(fabs(frequency) <= HIGHEST_FREQUENCY))
        return NAN;
    // Veltkamp's split.
    double spread = frequency * (0x1p27 + 1), high = spread - (spread - frequency), low = frequency - high;
    vast_fixed magnitude = vasti_fixed_abs(value);
    const uint64_t words[2] = {magnitude.lo, (uint64_t)magnitude.hi};
    double sum = 0, weight = 0x1p-32;
    for (int bit = 0; bit < 128; bit += DIGIT_BITS) {
        double digit = (double)(words[bit / 64] >> bit % 64 & DIGIT_MASK) * weight;
        sum = leftover(sum + leftover(digit * high) + leftover(digit * low));
        weight *= 1 << DIGIT_BITS;
    }
    return value.hi < 0 ? -sum : sum;
}

double vast_phase_wave(const vast_pos *pos, const vast_dvec3 *waves_per_m, vast_fixed time, double waves_per_s) {
    double turns = turns_of(pos->x, waves_per_m->x) + turns_of(pos->y, waves_per_m->y) +
                   turns_of(pos->z, waves_per_m->z) - turns_of(time, waves_per_s);
    turns -= floor(turns);
    return turns == 1 ? 0 : turns;
}

// How far `point_m`, measured from the origin in the frame's axes, must go to reach a whole texel along `axis`.
static vast_dvec3 to_whole_texel(const vast_origin *origin, vast_dvec3 axis, double texel_m, vast_dvec3 point_m) {
    vast_dvec3 per_m = vasti_scale(axis, 1 / texel_m);
    double texels = vast_phase_wave(&origin->pos, &per_m, (vast_fixed){0, 0}, 0) + vasti_dot(point_m, per_m);
    return vasti_scale(axis, -leftover(texels) * texel_m);
}

vast_result vast_phase_snap(const vast_origin *origin, const vast_dvec3 *right, const vast_dvec3 *up, double texel_m,
                            vast_dvec3 *centre) {
    vast_origin own;
    VASTI_TRY(vasti_origin_read(&own, origin, NULL));
    vast_dvec3 point_m = vasti_rotate(own.rotation, vasti_scale(*centre, 1 / own.units_per_m));
    vast_dvec3 nudge_m =
        vasti_add(to_whole_texel(&own, *right, texel_m, point_m), to_whole_texel(&own, *up, texel_m, point_m));
    if (!vasti_positive(texel_m) || !vasti_finite(nudge_m))
        return VAST_ERR_ARGUMENT;
    *centre = vasti_add(*centre, vasti_scale(vasti_unrotate(own.rotation, nudge_m), own.units_per_m));
    return VAST_OK;
}
