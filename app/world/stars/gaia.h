// From the light that Gaia measures to Johnson's V and B−V, which a world keeps.
#ifndef APP_WORLD_STARS_GAIA_H
#define APP_WORLD_STARS_GAIA_H

// With no colour, which is NaN, it gives G.
double gaia_visual_magnitude(double g, double bp_rp);
double gaia_colour_index(double bp_rp);

#endif
