#include "scenes/galaxy/cosmos/spiral.h"
#include "base/error.h"
#include "base/number.h"

#define DISC_STARS 85e9
#define DISC_LENGTH_LY 10000.0
#define DISC_HEIGHT_LY 600.0
#define WITHIN_LY 9000.0
#define BULGE_STARS 15e9
#define BULGE_LY ((vast_dvec3){2500, 1400, 2000})

typedef struct arm {
    double angle;   // Where it crosses the Sun's circle.
    double winding; // Radians for each factor of e in radius.
    double start_ly, end_ly, strength;
} arm;

// Two grand arms, and lesser ones that branch from them.
static const arm arms[] = {
    {0.75, 3.0, 2500, 60000, 1},    {3.89, 3.0, 2500, 56000, 1},    {2.25, 2.5, 13000, 54000, 0.5},
    {5.35, 2.6, 14000, 58000, 0.5}, {6.15, 1.5, 18000, 36000, 0.3}, {3.0, 1.6, 22000, 48000, 0.3},
};

static double bell(double x) {
    return fabs(x) < 4 ? exp(-x * x) : 0;
}

spiral_sample spiral_at(uint64_t seed, double x, double z) {
    double radius = fmax(sqrt(x * x + z * z), 1), turns = log(radius / SUN_PLACE_LY.z);
    double angle = atan2(x, z) + 0.2 * noise_at(seed, x / 14000 + 0.4, z / 14000, 0).value +
                   0.07 * noise_at(seed + 1, x / 4500, z / 4500, 0).value;
    double young = 0, broad = 0, lanes = 0, width = 0.3 + 1500 / (radius + 3000);
    for (const arm *a = arms; a < arms + COUNT_OF(arms); a++) {
        double off = remainder(angle - a->angle - a->winding * turns, 2 * M_PI) / (width * a->winding / 3);
        double strength = a->strength * smoothstep(a->start_ly, a->start_ly + 7000, radius) *
                          smoothstep(a->end_ly, 0.55 * a->end_ly, radius);
        young += strength * bell(off);
        broad += strength * bell(off / 2.2);
        lanes += (a->start_ly < 5000 ? smoothstep(a->end_ly, 0, radius) : strength * 0.6) * bell((off - 0.55) / 0.42);
    }
    double disc = smoothstep(0.95 * SPIRAL_RADIUS_LY, 0.35 * SPIRAL_RADIUS_LY, radius);
    return (spiral_sample){exp(-radius / DISC_LENGTH_LY) * (0.55 + 0.45 * fmin(broad, 1)) * sqrt(disc),
                           fmin(0.87 * young + 0.13 * broad, 1), fmin(lanes, 1), disc * smoothstep(500, 5000, radius)};
}

double spiral_density(vast_dvec3 place) {
    double x = place.x / BULGE_LY.x, y = place.y / BULGE_LY.y, z = place.z / BULGE_LY.z;
    double disc = exp(-sqrt(place.x * place.x + place.z * place.z) / DISC_LENGTH_LY - fabs(place.y) / DISC_HEIGHT_LY);
    return DISC_STARS * disc / (4 * M_PI * DISC_LENGTH_LY * DISC_LENGTH_LY * DISC_HEIGHT_LY) +
           BULGE_STARS * bell(sqrt(x * x + y * y + z * z) / M_SQRT2) /
               (2 * M_PI * sqrt(2 * M_PI) * BULGE_LY.x * BULGE_LY.y * BULGE_LY.z);
}

double spiral_within(vast_dvec3 place) {
    double outside_ly = hypot(place.y, fmax(hypot(place.x, place.z) - 0.7 * SPIRAL_RADIUS_LY, 0) / 3);
    return smoothstep(1, 0, sqrt(outside_ly / WITHIN_LY));
}

vast_dvec3 spiral_from_equatorial(vast_dvec3 v) {
    const vast_dvec3 centre = {-0.0548755604, -0.8734370902, -0.4838350155},
                     north = {-0.8676661490, -0.1980763734, 0.4559837762};
    return (vast_dvec3){vast_dvec3_dot(v, vast_dvec3_cross(centre, north)), vast_dvec3_dot(v, north),
                        -vast_dvec3_dot(v, centre)};
}

vast_pos spiral_pos(vast_dvec3 place) {
    vast_pos pos = {0};
    vast_dvec3 metres = dvec_scale(place, LIGHT_YEAR_M);
    vast_pos_add(&pos, &metres, &pos);
    return pos;
}

vast_dvec3 spiral_place(const vast_pos *pos) {
    return dvec_scale(vast_pos_to_metres(pos), 1 / LIGHT_YEAR_M);
}
