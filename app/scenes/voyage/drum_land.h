// The land inside the cylinder. Positions are in the drum's frame.
#ifndef APP_SCENES_VOYAGE_DRUM_LAND_H
#define APP_SCENES_VOYAGE_DRUM_LAND_H

#include "viewer/land/thrown_crates.h"
#include "viewer/scene.h"

typedef struct drum_land {
    landscape landscape;
    land_renderer *renderer; // NULL with no picture.
    vast_land *land;
    streaming *streaming;
    thrown_crates crates;
    land_view view; // Of the last frame, for the room in its arrays.
} drum_land;

// Into a zeroed one. Call `drum_land_destroy` whatever this returns.
bool drum_land_create(drum_land *in, const scene_options *options, vast_error *error);
void drum_land_destroy(drum_land *in);
// A `vast_collide_fn` with no `user`: the end walls, and the lakes that a walker swims in.
void drum_land_confine(void *unused, vast_probe *probe);
// `origin` is in the drum's frame, not turned, and at one unit a metre. `time` is for the wind, and
// `alpha` for the crates.
bool drum_land_draw(drum_land *in, const vast_origin *origin, const vast_body *eye, vast_fixed time, double elapsed_s,
                    double alpha, const hdr_target *hdr, draw_stats *stats, vast_error *error);

#endif
