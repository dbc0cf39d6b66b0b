/// What `vast_physics` asks of a physics engine. ODE's and Bullet's are ready made; docs/physics-engines.md shows how
/// to write another.
#ifndef VAST_PHYSICS_ENGINE_H
#define VAST_PHYSICS_ENGINE_H

#include <vast/foliage/patch.h>
#include <vast/motion/probe.h>
#include <vast/space/body.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VAST_SHAPE_HEIGHTS = 5 };

/// A shape for an engine to make, in its own axes.
typedef struct vast_engine_shape {
    uint32_t kind; ///< VAST_SHAPE_CAPSULE, VAST_SHAPE_BOX, VAST_SHAPE_TRIANGLES or VAST_SHAPE_HEIGHTS.
    /// Nonzero for a prop's triangles, whose arrays outlast the engine: one mesh may serve all that have the same ones.
    /// Any other arrays last only for the call.
    uint32_t is_shared;
    vast_dvec3 half_m; ///< Of a box. A capsule has only z, which is half the length of its line.
    double radius_m;   ///< Round that box or line.

    /// Heights along +Y, for `squares` + 1 points along X in each of as many rows along Z, from the shape's zero. Each
    /// square is cut from its corner of least X and Z to the opposite one.
    const float *heights;
    uint64_t squares;
    double spacing_m;

    const vast_vec3 *vertices; ///< Heights come with their triangles too, so an engine may take either.
    size_t vertex_count;
    const uint32_t *indices; ///< Three for each triangle, counter-clockwise from outside.
    size_t index_count;
    double scale; ///< Of the vertices.
    uint64_t reserved[4];
} vast_engine_shape;

/// A body, as its engine has it.
typedef struct vast_engine_body {
    vast_local state;   ///< Of its centre of mass, in its world.
    double radius_m;    ///< From there to its farthest point, or more.
    double mass_kg;     ///< Zero for one that nothing can push: it goes on at its velocity, or stands still.
    vast_dvec3 force_n; ///< The sum of those that the user has added through the engine, for the coming step.
    uint32_t is_asleep;
    uint32_t is_weightless; ///< Nonzero if the user has turned its gravity off.
    uint64_t reserved[2];
} vast_engine_body;

/// Two bodies that a joint joins. `b` is NULL for a joint to the world.
typedef struct vast_engine_joint {
    void *a, *b;
} vast_engine_joint;

/// A body is the engine's own pointer, such as a `btRigidBody *`, and a collider is a shape that stands still in one
/// world. Points and velocities are in a world's coordinates, and small enough for floats. A world has no gravity.
/// Every call is made on the thread that called the library, and all but `destroy` and `add_body` are needed.
typedef struct vast_engine {
    uint64_t struct_size;
    void *user;
    void (*destroy)(void *user); ///< Comes last, when it has no world left.

    vast_result (*create_world)(void *user, void **world, vast_error *error);
    void (*destroy_world)(void *user, void *world); ///< It is empty.
    /// Adds an offset to every body, collider and joint to the world. Nothing wakes.
    void (*shift_world)(void *user, void *world, const vast_dvec3 *offset_m);
    /// Takes one step in each world, in any order or at once, and then forgets the pushes. Those that are not listed
    /// have no body that is awake, and that may be all. If it fails, no body has moved, and the pushes stay.
    vast_result (*step)(void *user, void *const *worlds, size_t count, double step_s, vast_error *error);

    /// Makes a solid box or capsule that is awake, and in no world.
    vast_result (*create_body)(void *user, const vast_engine_shape *shape, double mass_kg, void **body,
                               vast_error *error);
    void (*destroy_body)(void *user, void *body); ///< One that `create_body` made. It is in no world.
    /// Hears of each body that is added, whoever made it, and may refuse it. It is in no world yet. Default: nothing.
    vast_result (*add_body)(void *user, void *body, vast_error *error);
    /// Takes a body out of one world and puts it in another, with its shapes, mass, joints and sleep, and adds an
    /// offset to the far ends of its joints to the world. `from` is NULL for a new body, and `to` for one that is
    /// removed, which loses its joints and must not fail. They may be the same, or both NULL. The body was written just
    /// before, for `to`. The bodies that it is joined to follow before the next step.
    vast_result (*move_body)(void *user, void *body, void *from, void *to, const vast_dvec3 *offset_m,
                             vast_error *error);
    void (*read_body)(void *user, void *body, vast_engine_body *out);    ///< `out` starts as zero.
    void (*write_body)(void *user, void *body, const vast_local *state); ///< It neither wakes nor falls asleep.
    void (*wake_body)(void *user, void *body);                           ///< It also starts its wait for sleep again.
    /// Adds a force and a torque about its centre of mass, for the coming step. It is awake, and has mass.
    void (*push_body)(void *user, void *body, const vast_dvec3 *force_n, const vast_dvec3 *torque_n_m);
    /// Returns how many joints there are, and writes those that fit.
    size_t (*list_joints)(void *user, vast_engine_joint *joints, size_t capacity);

    vast_result (*create_collider)(void *user, void *world, const vast_engine_shape *shape, const vast_dvec3 *pos_m,
                                   const vast_dquat *rotation, void **collider, vast_error *error);
    void (*destroy_collider)(void *user, void *world, void *collider);

    /// Adds what a probe touches of one body, with `vast_probe_add` or the shapes beside it. The probe's centre is at
    /// `centre_m` in the body's world. Only a contact's `normal` and `depth_m` are read.
    void (*probe_body)(void *user, void *body, const vast_dvec3 *centre_m, vast_probe *probe);
    /// Moves a ball, whose radius may be zero, from one point of the body's world to another. If it meets the body,
    /// sets the `share` of the way at which it does and the unit `normal` out of the body, and returns nonzero.
    int (*cast_body)(void *user, void *body, const vast_dvec3 *from_m, const vast_dvec3 *to_m, double radius_m,
                     double *share, vast_dvec3 *normal);
} vast_engine;

#ifdef __cplusplus
}
#endif
#endif
