// A capsule against simple shapes. Nearest points follow Ericson, Real-Time Collision Detection, chapter 5.
#include "motion/probe.h"
#include "motion/turn.h"
#include "space/box_distance.h"
#include "space/segment_distance.h"

// Nearer than this, two points give no direction.
static const double COINCIDENT_M = 1e-12;

vast_contact *vasti_probe_slot(vast_probe *probe) {
    if (probe->count < VAST_MAX_CONTACTS)
        return &probe->contacts[probe->count++];
    vast_contact *slot = probe->contacts;
    for (vast_contact *other = slot + 1; other < probe->contacts + VAST_MAX_CONTACTS; other++)
        if (other->depth_m < slot->depth_m)
            slot = other;
    return slot;
}

vast_contact *vast_probe_add(vast_probe *probe, const vast_dvec3 *normal, double depth_m) {
    vast_dvec3 unit = vasti_direction_or(*normal, (vast_dvec3){0});
    if (!vasti_positive(depth_m) || vasti_dot(unit, unit) == 0)
        return NULL;
    bool full = probe->count >= VAST_MAX_CONTACTS;
    vast_contact *slot = vasti_probe_slot(probe);
    if (full && slot->depth_m >= depth_m)
        return NULL;
    *slot = (vast_contact){.normal = unit, .depth_m = depth_m};
    return slot;
}

// `edge` is a direction that is fixed to the surface.
static vast_contact *add_anchored(vast_probe *probe, vast_dvec3 normal, double depth_m, vast_dvec3 anchor,
                                  vast_dvec3 edge) {
    vast_contact *contact = vast_probe_add(probe, &normal, depth_m);
    if (contact)
        vasti_contact_anchor(contact, probe, anchor, edge);
    return contact;
}

static vast_dvec3 gap_from_edge(vast_dvec3 half, vast_dvec3 a, vast_dvec3 b) {
    double along;
    return vasti_segment_gap(half, a, b, &along);
}

vast_contact *vast_probe_capsule(vast_probe *probe, const vast_dvec3 *a, const vast_dvec3 *b, double radius_m) {
    vast_dvec3 gap = gap_from_edge(probe->half_axis, *a, *b);
    double distance = vasti_length(gap);
    if (distance < COINCIDENT_M)
        gap = vasti_square_to(vasti_direction_or(probe->half_axis, (vast_dvec3){0, 1, 0}),
                              vasti_cross(probe->half_axis, vasti_sub(*b, *a)));
    return add_anchored(probe, gap, probe->radius_m + radius_m - distance, *a, vasti_sub(*b, *a));
}

vast_contact *vast_probe_triangle(vast_probe *probe, const vast_dvec3 *corners) {
    vast_dvec3 edge = vasti_sub(corners[1], corners[0]), normal = vasti_cross(edge, vasti_sub(corners[2], corners[0]));
    normal = vasti_direction_or(normal, (vast_dvec3){0});
    double rise = vasti_dot(probe->half_axis, normal), middle = -vasti_dot(corners[0], normal);
    vast_dvec3 low_end = vasti_scale(probe->half_axis, rise > 0 ? -1 : 1);
    double low = middle - fabs(rise), high = middle + fabs(rise);
    if (low >= probe->radius_m || high <= 0)
        return NULL;
    vast_dvec3 nearest = low >= 0 ? low_end : vasti_scale(low_end, middle / fabs(rise));
    if (vasti_is_over_triangle(corners, normal, nearest))
        return add_anchored(probe, normal, probe->radius_m - low, corners[0], edge);

    vast_dvec3 gap = gap_from_edge(probe->half_axis, corners[2], corners[0]);
    for (int i = 0; i < 2; i++) {
        vast_dvec3 other = gap_from_edge(probe->half_axis, corners[i], corners[i + 1]);
        if (vasti_dot(other, other) < vasti_dot(gap, gap))
            gap = other;
    }
    double distance = vasti_length(gap);
    return add_anchored(probe, distance < COINCIDENT_M ? normal : gap, probe->radius_m - distance, corners[0], edge);
}

vast_contact *vast_probe_box(vast_probe *probe, const vast_dvec3 *centre, const vast_dquat *rotation,
                             const vast_dvec3 *half_size) {
    vast_dquat turn = vasti_quat_unit(rotation ? *rotation : (vast_dquat){0});
    vast_dvec3 middle = vasti_unrotate(turn, vasti_scale(*centre, -1)), half = vasti_unrotate(turn, probe->half_axis);
    vast_dvec3 overlap = vasti_sub(vasti_add(*half_size, vasti_abs(half)), vasti_abs(middle));
    double least = vasti_min(overlap.x, vasti_min(overlap.y, overlap.z));
    if (least <= -probe->radius_m)
        return NULL;
    vast_dvec3 gap = vasti_line_gap(*half_size, middle, half);
    double distance = vasti_length(gap);
    if (distance < COINCIDENT_M) {
        // The capsule's own axis is inside: out through the nearest face.
        distance = -least;
        gap = least == overlap.x   ? (vast_dvec3){copysign(1, middle.x), 0, 0}
              : least == overlap.y ? (vast_dvec3){0, copysign(1, middle.y), 0}
                                   : (vast_dvec3){0, 0, copysign(1, middle.z)};
    }
    return add_anchored(probe, vasti_rotate(turn, gap), probe->radius_m - distance, *centre,
                        vasti_level_edge(probe, turn));
}
