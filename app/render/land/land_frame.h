// One frame of a land, for the files that aim it, choose what is in it, and draw it.
#ifndef APP_RENDER_LAND_LAND_FRAME_H
#define APP_RENDER_LAND_LAND_FRAME_H

#include "render/frustum.h"
#include "render/land/land_renderer_parts.h"

// From higher above the ground than this, there is no use in the first cascade, nor any mist.
#define TREETOPS_M 45

// The last cascade is too coarse for plants.
enum { PLANT_CASCADES = CASCADES - 1 };

typedef struct land_frame {
    land_renderer *renderer;
    vast_land *land;
    const land_view *view;
    const hdr_target *hdr;
    draw_stats *stats;
    lens lens, culling_lens; // They differ in the debug view alone, like the next two.
    frustum seen, culled;
    vast_dvec3 place, focus; // From the land's zero: the eye, and the ground under the camera that culls.
    vast_pos flat_eye;
    vast_dquat turn; // From the map's axes there.
    vec3s ahead;     // In those axes.
    double above_ground_m;
    double under_water_m; // Zero for an eye in the air.
    pass pass;
    frustum boxes[CASCADES];
    bool due[CASCADES];
    const vast_land_draws *draws;
    const vast_land_pass *casters[CASCADES]; // NULL for one that has no plants.
} land_frame;

static inline float wrapped(double metres, double period) {
    return (float)(metres - floor(metres / period) * period);
}

static inline bool is_ring(const land_frame *f) {
    return f->renderer->surface.ring_radius_m > 0;
}

// Sets the lenses, the places and the pass, but for its shadows.
bool land_frame_aim(land_frame *f, vast_error *error);
// From the air, a view that is nearly level passes over all that is within `radius_m` of the ground below.
bool land_frame_overlooks(const land_frame *f, double radius_m, double tallest_m);
// Sets the pass's shadows. Lists the cascades that the cull needs, and for each the shadow map that it is for.
size_t land_frame_place_cascades(land_frame *f, vast_cascade *cascades, int *maps);
// Culls, out of doors. All that is asked of the library comes before any drawing, whose threads would compete with it.
bool land_frame_cull(land_frame *f, vast_error *error);

#endif
