// What the rest of the library may ask of a surface, whatever its shape. Each takes one that has been checked.
#ifndef VASTI_SURFACE_H
#define VASTI_SURFACE_H

#include "base/error.h"

#include <stdbool.h>
#include <vast/space/surface.h>

vast_result vasti_surface_check(const vast_surface *surface, vast_error *error);

// Whether flat and placed points differ by the origin alone.
bool vasti_surface_is_plane(const vast_surface *surface);
// 1 for each of the frame's axes that "up" has a part along somewhere, and otherwise 0.
vast_dvec3 vasti_surface_up_axes(const vast_surface *surface);

// How many widths along flat X come back to the start, to the nearest. Zero if none do.
uint64_t vasti_surface_period(const vast_surface *surface, double width_m);
// The nearest width of square cells that cover the surface with none left over.
double vasti_surface_fit(const vast_surface *surface, double width_m);
// Whether tiles of this width are by default the coarsest.
bool vasti_surface_is_top_width(const vast_surface *surface, double width_m);

// No less than a flat triangle, between points `step_m` apart, rises above its corners' heights.
double vasti_surface_sag(const vast_surface *surface, double step_m);
// How far it does rise, over the flat point `at_m` of a level mesh that has a point at x and z of zero.
double vasti_surface_rise(const vast_surface *surface, double step_m, vast_dvec3 at_m);
// How far a ball at this height reaches along each flat axis.
vast_dvec3 vasti_surface_reach(const vast_surface *surface, double height_m, double radius_m);
// No more than the way from a point at this height to anything, of any height, that lies `across_m` away along flat X.
double vasti_surface_least_across(const vast_surface *surface, double height_m, double across_m);

#endif
