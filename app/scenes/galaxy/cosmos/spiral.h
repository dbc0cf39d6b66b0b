// The shape of the galaxy. Lengths are light years from its centre, with +Y north and the Sun out along +Z.
#ifndef APP_SCENES_GALAXY_COSMOS_SPIRAL_H
#define APP_SCENES_GALAXY_COSMOS_SPIRAL_H

#include "base/vector.h"

#define LIGHT_YEAR_M 9460730472580800.0
#define AU_M 149597870700.0
#define PARSEC_M 3.0856775814913673e16
#define SPIRAL_RADIUS_LY 64000.0
#define SUN_PLACE_LY ((vast_dvec3){0, 65, 26000})

// Each from 0 to 1, as seen from above.
typedef struct spiral_sample {
    double old;   // The smooth, yellow disc.
    double young; // The arms.
    double lanes; // Dust along their inner edges.
    double disc;  // Where there is gas at all.
} spiral_sample;

spiral_sample spiral_at(uint64_t seed, double x, double z);
// Stars in a cubic light year. They come to 100 billion.
double spiral_density(vast_dvec3 place);
// From 0 for an eye well outside the disc to 1 for one in its plane, which dust surrounds.
double spiral_within(vast_dvec3 place);
// From J2000 equatorial axes to the galaxy's, so that the Milky Way lies among real stars as it does in the sky.
vast_dvec3 spiral_from_equatorial(vast_dvec3 v);
// A position in the galaxy's frame, from light years, and back.
vast_pos spiral_pos(vast_dvec3 place);
vast_dvec3 spiral_place(const vast_pos *pos);

#endif
