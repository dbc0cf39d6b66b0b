#ifndef VASTI_COLLIDERS_H
#define VASTI_COLLIDERS_H

#include "foliage/collider_pool.h"

struct vast_colliders {
    vasti_pool pool; // Of vast_obstacle.
    const vast_foliage *foliage;
    uint64_t dirty_seen;
};

// Whether a patch may have come, gone or been edited near a path, since the foliage's `dirty_count` was `seen`.
bool vasti_foliage_changed_near(const vast_foliage *foliage, uint64_t seen, const vast_pos *from, vast_dvec3 travel,
                                double radius_m);

#endif
