// Draws a cosmos into an HDR target, for any camera: the galaxy, its stars, orbits, planets and ships.
#ifndef APP_SCENES_GALAXY_RENDER_COSMOS_RENDERER_H
#define APP_SCENES_GALAXY_RENDER_COSMOS_RENDERER_H

#include "render/hdr_target.h"
#include "scenes/galaxy/cosmos/sky_view.h"

#define HEAVENS_LOOK ((tone_mapping){.exposure = 1, .bloom = 0.05f, .vignette = 0.25f})

typedef struct cosmos_renderer cosmos_renderer;

// `seed` is the cosmos's.
cosmos_renderer *cosmos_renderer_create(quality level, uint64_t seed);
void cosmos_renderer_destroy(cosmos_renderer *r);
// Call it after `hdr_target_begin`, with a sky view of the HDR target's size. Only ships write depth, as a lens with
// that camera and this near plane sees them, so other meshes may come before or after. `paths` adds orbits and ships'
// trails.
bool cosmos_renderer_draw(cosmos_renderer *r, const sky_view *s, const hdr_target *hdr, float near_units, bool paths,
                          draw_stats *stats, vast_error *error);

#endif
