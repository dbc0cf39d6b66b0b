// Images that scale a rule's density, or mask a ground material.
#ifndef VASTI_DENSITY_IMAGE_H
#define VASTI_DENSITY_IMAGE_H

#include <vast/foliage/scatter.h>

vast_result vasti_density_image_check(const vast_density_image *image, vast_error *error);
// From 0 to 1, at a point in metres from the corner of cell 0, 0. Saves depend on these bits.
double vasti_density_image_share(const vast_density_image *image, double u_m, double v_m);

#endif
