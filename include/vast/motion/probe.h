/// How a walker asks what is solid: "what overlaps this capsule?". No sweep is needed.
#ifndef VAST_MOTION_PROBE_H
#define VAST_MOTION_PROBE_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One surface that overlaps a probe. Only `normal` and `depth_m` are needed.
typedef struct vast_contact {
    vast_dvec3 normal;   ///< Unit, from the surface's nearest point towards the capsule.
    double depth_m;      ///< How far the capsule must move along `normal` to be clear.
    vast_dvec3 velocity; ///< Metres a second that a point fixed to the surface would have at the probe's centre.
    vast_dvec3 spin;     ///< Of the surface, in radians a second.
    uint64_t owner;      ///< Yours, like the next: the walker hands them back. Says whose number `body` is.
    uint64_t body;
    /// For a surface that moves: a point that is fixed to it, from the probe's centre. A rider follows that point, so
    /// it stays put however the host steps the surface. The shapes below set it. Zero: the velocity changes evenly.
    vast_vec3 anchor_m;
    float heading_rad; ///< With an anchor: how far the surface is turned about the probe's axis, from any fixed zero.
} vast_contact;

enum { VAST_MAX_CONTACTS = 16 };

/// A capsule in the walker's frame, and what was found in it.
typedef struct vast_probe {
    vast_pos centre;
    vast_dvec3 half_axis; ///< From the centre to the middle of one round end, in metres. Zero for a sphere.
    double radius_m;
    uint64_t count;
    vast_contact contacts[VAST_MAX_CONTACTS];
} vast_probe;

/// Adds every surface that overlaps the probe. To combine colliders, call one after another.
typedef void vast_collide_fn(void *user, vast_probe *probe);

/// Adds a contact that your engine found. Past VAST_MAX_CONTACTS the deepest are kept.
/// This and the shapes below return the kept contact, whose velocity, spin, owner and body you may then set, or NULL.
/// Threads: any.
VAST_API vast_contact *vast_probe_add(vast_probe *probe, const vast_dvec3 *normal, double depth_m);

// ---- Shapes. Points are in metres from the probe's centre: `vast_pos_diff(&pos, &probe->centre)`.

/// Three corners. It is solid from its front, where (b − a) × (c − a) points, and can be passed from behind.
/// Threads: any.
VAST_API vast_contact *vast_probe_triangle(vast_probe *probe, const vast_dvec3 *corners);
/// A solid box. NULL `rotation` is none. Threads: any.
VAST_API vast_contact *vast_probe_box(vast_probe *probe, const vast_dvec3 *centre, const vast_dquat *rotation,
                                      const vast_dvec3 *half_size);
/// All within `radius_m` of the line from `a` to `b`: a trunk, a rail or, where they are equal, a ball. Threads: any.
VAST_API vast_contact *vast_probe_capsule(vast_probe *probe, const vast_dvec3 *a, const vast_dvec3 *b, double radius_m);

/// The inside of a true cylinder, which has no facets to feel.
typedef struct vast_cylinder {
    vast_pos centre;
    vast_dvec3 axis; ///< Any length. Default: +Z.
    double radius_m;
    double width_m;  ///< Along the axis. Zero: endless.
    uint64_t closed; ///< Nonzero: a wall at each end. Zero: one can walk off the edge.
} vast_cylinder;

/// A `vast_collide_fn` whose `user` is a `vast_cylinder`, which it only reads. Threads: any.
VAST_API void vast_cylinder_collide(void *cylinder, vast_probe *probe);

#ifdef __cplusplus
}
#endif
#endif
