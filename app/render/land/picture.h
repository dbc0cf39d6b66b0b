// One frame of a land, for the files that aim it, choose what is in it, and draw it.
#ifndef APP_LAND_PICTURE_H
#define APP_LAND_PICTURE_H

#include "render/land/parts.h"

// From higher above the ground than this, there is no use in the first cascade, nor any mist.
#define TREETOPS_M 45

// The last cascade is too coarse for plants.
enum { PLANT_CASCADES = CASCADES - 1 };

typedef struct picture {
    outdoors *o;
    vast_land *land;
    const outdoors_view *view;
    draw_stats *stats;
    lens lens, culling_lens; // They differ in the debug view alone, like the next two.
    frustum seen, culled;
    vast_dvec3 place, focus; // From the land's zero: the eye, and the ground under the camera that culls.
    vast_pos flat_eye;
    vast_dquat turn; // From the map's axes there.
    vec3s ahead;     // In those axes.
    double above_ground_m;
    pass pass;
    frustum boxes[CASCADES];
    bool due[CASCADES];
    vast_passes lists;
    const vast_visible *casters[CASCADES];
} picture;

static inline float wrapped(double metres, double period) {
    return (float)(metres - floor(metres / period) * period);
}

static inline bool is_ring(const picture *p) {
    return p->o->surface.ring_radius_m > 0;
}

// Sets the lenses, the places and the pass, but for its shadows.
bool picture_aim(picture *p, const canvas *target, vast_error *error);
// Culls, out of doors. All that is asked of the library comes before any drawing, whose threads would compete with it.
bool picture_choose(picture *p, vast_error *error);

#endif
