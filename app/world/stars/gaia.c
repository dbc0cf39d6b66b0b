// The polynomials are from Riello et al. 2021, "Gaia Early Data Release 3: Photometric content and validation",
// A&A 649, A3, as the catalogue's documentation gives them.
#include "world/stars/gaia.h"
#include "base/number.h"

#define BLUEST (-0.5)
#define REDDEST 5.0
// Past this, the fit for B holds only for giants, and most red stars near the Sun are dwarfs.
#define REDDEST_FOR_B 1.75
// From there B−V goes straight on through Proxima Centauri's, which is 1.82 at a BP−RP of 3.8.
#define RED_DWARF_SLOPE 0.2

static double g_minus_v(double x) {
    return -0.02704 + x * (0.01424 + x * (-0.2156 + x * 0.01426));
}

static double g_minus_b(double x) {
    return 0.01448 + x * (-0.6874 + x * (-0.3604 + x * (0.06718 + x * -0.006061)));
}

// The fits scatter by several hundredths.
static double in_thousandths(double magnitude) {
    return round(magnitude * 1000) / 1000;
}

double gaia_visual_magnitude(double g, double bp_rp) {
    return isnan(bp_rp) ? g : in_thousandths(g - g_minus_v(clamp(bp_rp, BLUEST, REDDEST)));
}

double gaia_colour_index(double bp_rp) {
    double colour = clamp(bp_rp, BLUEST, REDDEST), fitted = clamp(bp_rp, BLUEST, REDDEST_FOR_B);
    return in_thousandths(g_minus_v(fitted) - g_minus_b(fitted) + RED_DWARF_SLOPE * (colour - fitted));
}
