// A camera in a stand, with four shadow cascades out to its far plane.
#ifndef BENCH_SUNLIT_H
#define BENCH_SUNLIT_H

#include "support/stand.h"

enum { CASCADES = 4, FRAME_SPECIES = 16 };

// It points into itself.
typedef struct sunlit {
    vast_plane planes[1 + CASCADES][VAST_MAX_PLANES]; // The camera's come first.
    vast_camera camera;
    vast_cascade cascades[CASCADES];
    vast_cull_desc cull;
} sunlit;

// Each cascade is the six planes of a shadow map's box round its slice of the view. With `swept`, it is the slice's
// caster planes instead.
void sunlit_aim(sunlit *view, const stand *s, vast_eye *eye, vast_vec3 pos, size_t heading, bool swept);

#endif
