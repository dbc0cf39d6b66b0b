#ifndef VASTI_GROUND_COLLIDERS_H
#define VASTI_GROUND_COLLIDERS_H

#include "foliage/collider_pool.h"

#include <vast/land/ground_colliders.h>

struct vast_ground_colliders {
    vasti_pool pool; // Of vast_ground_piece.
    const vast_terrain *terrain;
    const vast_land *land; // May be NULL.
    VASTI_ARRAY(size_t) lacking;
};

#endif
