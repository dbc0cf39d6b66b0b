// Draws the voyage's cylinder from outside, and its transit tunnel, into a film.
#ifndef APP_DRUM_H
#define APP_DRUM_H

#include "render/lens.h"

#include <vast/space.h>

typedef struct drum drum;

typedef struct drum_view {
    const vast_origin *origin; // In the drum's frame, not turned, and at one unit a metre.
    vast_pos eye;
    vec3s to_sun, to_earth;
    double time_s;
    GLuint land; // A finished picture of the land through the same lens, for the portal. Zero: only its glare shows.
} drum_view;

// Call `drum_destroy` whatever this returns.
bool drum_create(quality level, drum **out, vast_error *error);
void drum_destroy(drum *d);
bool drum_draw(drum *d, const drum_view *view, const lens *l, draw_stats *stats, vast_error *error);

#endif
