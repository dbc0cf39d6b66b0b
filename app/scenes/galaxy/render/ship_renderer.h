// Ships that are near enough to have a shape. They are drawn in the camera's view space, and write depth.
#ifndef APP_SCENES_GALAXY_RENDER_SHIP_RENDERER_H
#define APP_SCENES_GALAXY_RENDER_SHIP_RENDERER_H

#include "render/glow.h"
#include "render/hdr_target.h"
#include "render/mesh_renderer.h"
#include "scenes/galaxy/cosmos/sky_view.h"

typedef struct ship_renderer {
    mesh_renderer renderer;
    glow flames; // `ship_renderer_draw` adds to them. Draw them last, over the sky.
    size_t hull, lid, bolts;
} ship_renderer;

void ship_renderer_create(ship_renderer *r, quality level);
void ship_renderer_destroy(ship_renderer *r);
// `l` is the sky view's camera. The cube of noise must be at UNIT_CLOUDS.
bool ship_renderer_draw(ship_renderer *r, const sky_view *s, const sight *seen, const lens *l, draw_stats *stats,
                        vast_error *error);

#endif
