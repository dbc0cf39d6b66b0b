// The land inside the cylinder. Positions are in the drum's frame.
#ifndef APP_SCENES_VOYAGE_DRUM_LAND_H
#define APP_SCENES_VOYAGE_DRUM_LAND_H

#include "viewer/land/streaming.h"
#include "viewer/scene.h"

typedef struct drum_land {
    landscape landscape;
    land_renderer *renderer; // NULL with no picture.
    vast_land *land;
    streaming *streaming;
} drum_land;

// Into a zeroed one. Call `drum_land_destroy` whatever this returns.
bool drum_land_create(drum_land *in, const scene_options *options, vast_error *error);
void drum_land_destroy(drum_land *in);
// `origin` is in the drum's frame, not turned, and at one unit a metre. `time` is for the wind.
bool drum_land_draw(drum_land *in, const vast_origin *origin, const vast_body *eye, vast_fixed time, double elapsed_s,
                    const hdr_target *hdr, draw_stats *stats, vast_error *error);

#endif
