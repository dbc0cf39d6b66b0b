#include "scenes/runner/valley.h"
#include "base/number.h"

#define BED_M (-5.0)

double valley_off_river(double x, double z) {
    double turn = 2 * M_PI * z / VALLEY_PERIOD_M;
    return remainder(x - 62 * sin(2 * turn) - 30 * sin(3 * turn + 2), VALLEY_PERIOD_M);
}

double valley_noise(uint64_t seed, double x, double z, double size_m) {
    return noise_at(seed, x / size_m, z / size_m, (uint64_t)(VALLEY_PERIOD_M / size_m)).value;
}

static double mountains(uint64_t seed, double x, double z) {
    double ridges = 1 - fabs(valley_noise(seed + 1, x, z, 512)), spurs = 1 - fabs(valley_noise(seed + 2, x, z, 128));
    return 20 + 135 * ridges * ridges + 38 * valley_noise(seed + 3, x, z, 256) + 30 * spurs * ridges +
           5 * valley_noise(seed + 4, x, z, 32);
}

double valley_corner(uint64_t seed, double x, double z) {
    double inland = fabs(valley_off_river(x, z)) - 30 - 20 * valley_noise(seed + 5, x, z, 256) -
                    9 * valley_noise(seed + 6, x, z, 64);
    double bank = mix(BED_M, 2.2, smoothstep(-30, 16, inland));
    double meadow = smoothstep(0, 110, inland) * (10 + 7 * valley_noise(seed + 7, x, z, 64));
    return bank + meadow + smoothstep(40, 360, inland) * mountains(seed, x, z) + 0.5 * valley_noise(seed + 8, x, z, 16);
}

double valley_height(uint64_t seed, double x, double z) {
    const double side = VALLEY_FACET_M;
    double west = floor(x / side) * side, north = floor(z / side) * side, u = (x - west) / side, v = (z - north) / side;
    double third = u > v ? valley_corner(seed, west + side, north) : valley_corner(seed, west, north + side);
    return valley_corner(seed, west, north) * (1 - fmax(u, v)) + third * fabs(u - v) +
           valley_corner(seed, west + side, north + side) * fmin(u, v);
}
