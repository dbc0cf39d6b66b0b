// Queries on the triangles of a prop that a search has found. All is measured as the `vasti_found` is.
#ifndef VASTI_PROP_QUERY_H
#define VASTI_PROP_QUERY_H

#include "foliage/search.h"
#include "foliage/triangle.h"

// From its model's space.
vasti_placing vasti_prop_placing(const vasti_found *found);

bool vasti_prop_touches(const vasti_found *found, const vasti_solid *region);
// No more than `reach_m`.
double vasti_prop_distance_m(const vasti_found *found, vast_dvec3 point, double reach_m);
// As `vasti_solid_cast`.
bool vasti_prop_cast(const vasti_found *found, const vasti_cast *sweep, double *distance, vast_dvec3 *normal);

// Visits the triangles that may touch a capsule, in metres from its centre and in the frame's axes.
typedef void vasti_triangle_visitor(void *user, const vasti_triangle *t);
void vasti_prop_triangles_near(const vasti_found *found, const vast_pos *centre, vast_dvec3 half_axis, double radius_m,
                               vasti_triangle_visitor *visit, void *user);

#endif
