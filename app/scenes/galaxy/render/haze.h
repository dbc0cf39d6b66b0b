// The galaxy as a glow: arms, bulge, dust and nebulae, from outside or from within.
#ifndef APP_SCENES_GALAXY_RENDER_HAZE_H
#define APP_SCENES_GALAXY_RENDER_HAZE_H

#include "render/hdr_target.h"

#include <vast/space/lens.h>

// Bind `clouds`, a cube of noise, here before drawing. Planets and ships use it too.
enum { UNIT_CLOUDS = 1 };

typedef struct haze_sight {
    vast_dvec3 place;
    lens lens;
} haze_sight;

typedef struct haze {
    gpu_texture *map, *clouds;
    gpu_program *far_program, *near_program, *backdrop_program;
    render_target picture;
    haze_sight pictured, last; // What the picture shows, and what the frame before did.
} haze;

void haze_create(haze *h, quality level, uint64_t seed);
void haze_destroy(haze *h);
// Covers the HDR target, which it leaves in use. `eye` is in the galaxy's frame.
void haze_draw(haze *h, const hdr_target *hdr, const vast_lens *eye, float gain, draw_stats *stats);

#endif
