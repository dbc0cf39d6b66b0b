// What a camera sees and what shades it: occlusion, then one walk of the foliage for the view and the cascades.
#ifndef APP_RENDER_LAND_CULLING_H
#define APP_RENDER_LAND_CULLING_H

#include "gpu/draw_batch.h"
#include "render/frustum.h"
#include "render/land/props.h"

#include <vast/land.h>

typedef struct culling {
    vast_eye *eye;
    vast_terrain_eye *terrain_eye;
    vast_occlusion *occlusion;
    ARRAY(vast_occluder) occluders;
    ARRAY(draw_record) matrices;
} culling;

// The occlusion buffer is `side` pixels square. What hides is mostly level, so rows count for more than columns.
bool culling_create(culling *c, uint32_t side, vast_error *error);
void culling_destroy(culling *c);
// Call it before the two below. The terrain must be the same each time.
bool culling_watch(culling *c, const vast_terrain *terrain, vast_error *error);
// Draws the terrain within `reach_m` and the props' walls as occluders.
bool culling_occlude(culling *c, const lens *l, const frustum *view, double reach_m, const prop *items, size_t count,
                     vast_error *error);
bool culling_run(culling *c, const vast_foliage *foliage, const frustum *view, const vast_cascade *cascades,
                 size_t count, bool list_occluded, vast_passes *out, vast_error *error);

#endif
