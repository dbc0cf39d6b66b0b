// What is solid and stands still: the stairs, the ceiling, the lift's shaft and the furniture.
#ifndef APP_SCENES_STATION_STRUCTURE_H
#define APP_SCENES_STATION_STRUCTURE_H

#include "base/memory.h"
#include "scenes/station/plan.h"

#include <vast/ode/motion.h>

#define WALL_M 0.2

typedef struct structure {
    const station_plan *plan;
    vast_bubble *bubble; // It owns the geoms.
    dGeomID ceiling;
    ARRAY(dGeomID) fixtures; // Of the bays round `furnished_bay`.
    int furnished_bay;
} structure;

// Destroy it whatever this returns.
bool structure_create(structure *s, const station_plan *plan, vast_bubble *bubble, vast_error *error);
void structure_destroy(structure *s);
// A torus has thousands of fixtures, so only those near this place on the plan are solid.
bool structure_furnish(structure *s, vast_dvec3 flat, vast_error *error);

#endif
