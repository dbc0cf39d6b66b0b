// Finds the pairs of boxes that overlap, in a time that grows as n log n however they lie.
#ifndef VASTI_BROAD_PHASE_H
#define VASTI_BROAD_PHASE_H

#include "base/memory.h"

#include <stdbool.h>
#include <vast/space.h>

enum { VASTI_BOUNDS = 6 };

// Lowest and highest x, then y, then z, as ODE has them. They may be infinite.
typedef struct vasti_bounds {
    double at[VASTI_BOUNDS];
} vasti_bounds;

typedef struct vasti_broad_leaf {
    vasti_bounds bounds;
    size_t id;
    uint64_t code; // Its place along a Morton curve.
} vasti_broad_leaf;

typedef struct vasti_broad_phase {
    VASTI_ARRAY(vasti_broad_leaf) leaves;
    VASTI_ARRAY(vasti_bounds) nodes;
} vasti_broad_phase;

static inline vasti_bounds vasti_bounds_between(vast_dvec3 low, vast_dvec3 high) {
    return (vasti_bounds){{low.x, high.x, low.y, high.y, low.z, high.z}};
}

static inline bool vasti_bounds_overlap(const vasti_bounds *a, const vasti_bounds *b) {
    for (int i = 0; i < VASTI_BOUNDS; i += 2)
        if (a->at[i] > b->at[i + 1] || b->at[i] > a->at[i + 1])
            return false;
    return true;
}

static inline void vasti_bounds_join(vasti_bounds *bounds, const vasti_bounds *other) {
    for (int i = 0; i < VASTI_BOUNDS; i += 2) {
        bounds->at[i] = other->at[i] < bounds->at[i] ? other->at[i] : bounds->at[i];
        bounds->at[i + 1] = other->at[i + 1] > bounds->at[i + 1] ? other->at[i + 1] : bounds->at[i + 1];
    }
}

// Makes room for `count` leaves, whose bounds and ids the caller then sets.
vast_result vasti_broad_phase_resize(vasti_broad_phase *phase, const vast_host *host, size_t count, vast_error *error);
// Visits each pair once, in no useful order, and stops at a failure.
typedef vast_result vasti_pair_visitor(void *user, size_t a, size_t b);
vast_result vasti_broad_phase_visit(vasti_broad_phase *phase, vasti_pair_visitor *visit, void *user);
void vasti_broad_phase_release(vasti_broad_phase *phase, const vast_host *host);

#endif
