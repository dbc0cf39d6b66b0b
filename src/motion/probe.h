// What the shapes, the walker and the physics adapters share of a probe.
#ifndef VASTI_PROBE_H
#define VASTI_PROBE_H

#include "motion/turn.h"

#include <vast/motion/probe.h>

// Room for one more contact: a new slot or, in a full probe, that of the shallowest.
vast_contact *vasti_probe_slot(vast_probe *probe);

// Of a turned body's own x and z, one that does not lie along the probe's axis.
static inline vast_dvec3 vasti_level_edge(const vast_probe *probe, vast_dquat rotation) {
    vast_dvec3 x = vasti_rotate(rotation, (vast_dvec3){1, 0, 0}), half = probe->half_axis;
    return fabs(vasti_dot(x, half)) <= 0.8 * vasti_length(half) ? x : vasti_rotate(rotation, (vast_dvec3){0, 0, 1});
}

// Sets a contact's anchor, and its heading from a direction that is fixed to the surface.
static inline void vasti_contact_anchor(vast_contact *contact, const vast_probe *probe, vast_dvec3 anchor,
                                        vast_dvec3 edge) {
    vast_dvec3 axis = vasti_direction_or(probe->half_axis, (vast_dvec3){0, 1, 0});
    vast_dvec3 zero = vasti_square_to(axis, (vast_dvec3){0});
    contact->anchor_m = vasti_narrow(anchor);
    contact->heading_rad = (float)vasti_atan2(vasti_dot(vasti_cross(zero, edge), axis), vasti_dot(zero, edge));
}

#endif
