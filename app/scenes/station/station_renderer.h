// Draws a ring station and its sky into an HDR target. The stars hold still in view space.
#ifndef APP_SCENES_STATION_STATION_RENDERER_H
#define APP_SCENES_STATION_STATION_RENDERER_H

#include "render/hdr_target.h"
#include "scenes/station/plan.h"

typedef struct station_renderer station_renderer;

typedef struct station_view {
    vast_dvec3 hub;      // In view space.
    vast_dquat rotation; // From the ring's frame to view space.
    vast_dvec3 eye;      // In the ring's frame.
    double lift_m, time_s;
} station_view;

// A crate or a ball, in the ring's frame.
typedef struct station_item {
    bool crate;
    double size_m;
    vast_dvec3 pos;
    vast_dquat rotation;
    const vast_dvec3 *trail;
    size_t trail_count;
    float trail_opacity;
    bool plumb_line; // From the start of the trail, straight down.
} station_item;

station_renderer *station_renderer_create(const station_plan *plan, quality level);
void station_renderer_destroy(station_renderer *r);
// `plan` is the one that it was made for.
void station_draw(station_renderer *r, const station_plan *plan, const station_view *sight, const station_item *items,
                  size_t item_count, const lens *l, draw_stats *stats);

static inline vec3s station_to_view(const station_view *sight, vast_dvec3 pos) {
    return dvec_narrow(dvec_add(sight->hub, vast_dquat_rotate(sight->rotation, pos)));
}

#endif
