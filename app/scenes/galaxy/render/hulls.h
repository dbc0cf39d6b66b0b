// Ships that are near enough to have a shape. They are drawn in the camera's view space, and write depth.
#ifndef APP_HULLS_H
#define APP_HULLS_H

#include "render/film.h"
#include "render/glow.h"
#include "render/solids.h"
#include "scenes/galaxy/cosmos/sky_view.h"

typedef struct hulls {
    solids solids;
    glow flames; // `hulls_draw` adds to them. Draw them last, over the sky.
    size_t hull, lid, bolts;
} hulls;

bool hulls_create(hulls *h, quality level, vast_error *error);
void hulls_destroy(hulls *h);
// `l` is the sky view's camera. The cube of noise must be at UNIT_CLOUDS.
bool hulls_draw(hulls *h, const sky_view *s, const sight *seen, const lens *l, draw_stats *stats, vast_error *error);

#endif
