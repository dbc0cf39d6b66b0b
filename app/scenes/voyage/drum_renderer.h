// Draws the voyage's cylinder from outside, and its transit tunnel, into an HDR target.
#ifndef APP_SCENES_VOYAGE_DRUM_RENDERER_H
#define APP_SCENES_VOYAGE_DRUM_RENDERER_H

#include "render/hdr_target.h"

#include <vast/space.h>

typedef struct drum_renderer drum_renderer;

typedef struct drum_view {
    const vast_origin *origin; // In the drum's frame, not turned, and at one unit a metre.
    vast_pos eye;
    vec3s to_sun, to_earth;
    double time_s;
    bool has_land; // It has been drawn, and shows through the portal. Otherwise only its glare does.
} drum_view;

// Call `drum_renderer_destroy` whatever this returns.
bool drum_renderer_create(quality level, drum_renderer **out, vast_error *error);
void drum_renderer_destroy(drum_renderer *d);
bool drum_renderer_draw(drum_renderer *d, const drum_view *view, const lens *l, draw_stats *stats, vast_error *error);

#endif
