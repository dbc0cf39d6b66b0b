// The land inside the cylinder. Positions are in the drum's frame.
#ifndef APP_INSIDE_H
#define APP_INSIDE_H

#include "viewer/land/streaming.h"
#include "viewer/scene.h"

typedef struct inside {
    landscape landscape;
    outdoors *looks; // NULL with no picture.
    vast_land *land;
    streaming *streaming;
} inside;

// Into a zeroed one. Call `inside_destroy` whatever this returns.
bool inside_create(inside *in, const scene_options *options, vast_error *error);
void inside_destroy(inside *in);
// `origin` is in the drum's frame, not turned, and at one unit a metre. `time` is for the wind.
bool inside_draw(inside *in, const vast_origin *origin, const vast_body *eye, vast_fixed time, double elapsed_s,
                 const canvas *target, draw_stats *stats, vast_error *error);

#endif
