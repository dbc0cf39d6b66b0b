// A bubble: a solver with one island, and an origin of its own.
#ifndef VASTI_BUBBLE_H
#define VASTI_BUBBLE_H

#include "physics/flight.h"
#include "solver.h"

// A body's coming step under gravity fields, in the frame's axes.
typedef struct vasti_bubble_flight {
    dBodyID body;
    vasti_flight flight;
    vast_dvec3 weight;
    vast_dvec3 velocity; // At its end, if nothing gets in the way.
} vasti_bubble_flight;

struct vast_bubble {
    vast_bubble_desc desc;
    vast_view *view;
    vasti_ode_solver solver;
    vasti_ode_island island;
    unsigned long seed;
    VASTI_ARRAY(vasti_bubble_flight) flights;
};

#endif
