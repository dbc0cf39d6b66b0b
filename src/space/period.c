// Sums of two doubles follow Dekker, "A floating-point technique for extending the available precision", 1971.
#include "space/period.h"
#include "space/fixed.h"
#include "space/vector.h"

// The number high + low, where `low` is what rounding to `high` lost.
typedef struct pair {
    double high, low;
} pair;

static const pair TAU = {0x1.921fb54442d18p+2, 0x1.1a62633145c07p-52};

static pair sum_of(double larger, double smaller) {
    double high = larger + smaller;
    return (pair){high, smaller - (high - larger)};
}

// Two parts of 26 bits, whose products are exact.
static pair halves_of(double value) {
    double spread = value * (0x1p27 + 1), high = spread - (spread - value);
    return (pair){high, value - high};
}

static pair times(pair a, pair b) {
    pair x = halves_of(a.high), y = halves_of(b.high);
    double high = a.high * b.high, lost = x.high * y.high - high + x.high * y.low + x.low * y.high + x.low * y.low;
    return sum_of(high, lost + (a.high * b.low + a.low * b.high));
}

// A double's answer, and one step of Newton's method.
static pair inverse_root(pair a) {
    pair guess = {1 / sqrt(a.high), 0}, nearly_one = times(a, times(guess, guess));
    return sum_of(guess.high, guess.high * (1 - nearly_one.high - nearly_one.low) / 2);
}

// Kepler's third law. The exponents are taken out first, so that no product leaves a double's range.
static pair period_s(const vast_orbit *orbit) {
    int gm_power, axis_power;
    pair gm = {frexp(orbit->gm, &gm_power), 0}, inverse_axis = {frexp(orbit->inverse_axis, &axis_power), 0};
    int power = gm_power + 3 * axis_power, odd = power % 2;
    gm.high = ldexp(gm.high, odd);
    pair period = times(TAU, inverse_root(times(times(gm, inverse_axis), times(inverse_axis, inverse_axis))));
    return (pair){ldexp(period.high, (odd - power) / 2), ldexp(period.low, (odd - power) / 2)};
}

// The period to the nearest step, or zero. `rest_s` is how much longer the true one is.
static vast_fixed rounded_period(const vast_orbit *orbit, double *rest_s) {
    const vast_fixed none = {0};
    if (!vasti_positive(orbit->inverse_axis) || !vasti_positive(orbit->gm))
        return none;
    pair period = period_s(orbit);
    vast_fixed coarse, whole;
    if (vast_fixed_from_double(period.high, &coarse) != VAST_OK)
        return none;
    double fine_s = period.high - vast_fixed_to_double(coarse) + period.low;
    if (vast_fixed_add(coarse, fine_s, &whole) != VAST_OK)
        return none;
    *rest_s = fine_s - vast_fixed_diff(whole, coarse);
    return whole;
}

vast_fixed vast_orbit_period(const vast_orbit *orbit) {
    double rest_s;
    return rounded_period(orbit, &rest_s);
}

double vasti_orbit_elapsed(const vast_orbit *orbit, vast_fixed time) {
    double rest_s;
    vast_fixed elapsed = vasti_fixed_sub(time, orbit->time), period = rounded_period(orbit, &rest_s);
    if (vasti_fixed_is_zero(period))
        return vast_fixed_to_double(elapsed);
    // Rounded periods go in integers, and what each of them lacks is then taken off at once.
    vast_fixed turns = vasti_fixed_divide(elapsed, period, &elapsed);
    if (vasti_fixed_less(vasti_fixed_sub(period, elapsed), elapsed)) {
        elapsed = vasti_fixed_sub(elapsed, period);
        turns = vasti_fixed_add(turns, (vast_fixed){1, 0});
    }
    double left_s = vast_fixed_to_double(elapsed) - vast_fixed_to_double(turns) * 0x1p32 * rest_s,
           whole_s = vast_fixed_to_double(period) + rest_s;
    return left_s - whole_s * rint(left_s / whole_s);
}
