// What is foreseen of each member for the step in hand, and the assemblies that joints make of them.
#ifndef VASTI_COURSE_H
#define VASTI_COURSE_H

#include "physics/flight.h"
#include "physics/physics.h"

// Bodies that are joined. Their joints' forces cancel, so their centre of mass flies as one body's would.
typedef struct vasti_assembly {
    double mass_kg;
    vast_dvec3 gain, thrust, surprise; // Momenta: from gravity, from the other forces, and from neither.
    vast_dvec3 change;                 // Of its momentum, over the step.
    vast_dvec3 leap_m;                 // To an impact that the engine would miss.
    double leap_share;                 // Of the step, at which that comes. 1 if there is none.
    bool is_waiting, is_pinned;        // One of them waits for ground; one is held by the world.
} vasti_assembly;

// The first thing that a fast body will meet in a step.
typedef struct vasti_impact {
    double share;                // Of the step. 1 if there is none.
    vasti_member *body;          // NULL for the land.
    vast_dvec3 normal, velocity; // Of the surface.
} vasti_impact;

struct vasti_course {
    uint32_t leader; // The slot whose `assembly` is this member's.
    bool is_pushed;  // It is awake and has mass, and `flight` and `force_n` hold.
    vasti_flight flight;
    vast_dvec3 force_n; // All that the library added.
    vast_dvec3 start_m; // Where the engine took it from.
    vasti_impact impact;
    vasti_assembly assembly;
};

static inline vasti_course *vasti_member_course(const vast_physics *physics, const vasti_member *member) {
    return &physics->courses.items[member->id.slot];
}
static inline vasti_assembly *vasti_member_assembly(const vast_physics *physics, const vasti_member *member) {
    return &physics->courses.items[vasti_member_course(physics, member)->leader].assembly;
}

#endif
