// What a camera sees and what shades it: occlusion, then one walk of the foliage for the view and the cascades.
#ifndef APP_RENDER_LAND_CULLING_H
#define APP_RENDER_LAND_CULLING_H

#include "render/land/props.h"
#include "render/lens.h"

#include <vast/land.h>

// A camera for the library, with the planes that it points at. It must not move.
typedef struct frustum {
    vast_plane planes[VAST_MAX_PLANES];
    vast_camera camera;
} frustum;

// `clip_from_offset` starts from offsets from `zero`. Detail is chosen from `pos`. Both are in view space.
void frustum_set(frustum *f, mat4s clip_from_offset, vec3s zero, vec3s pos, const vast_origin *origin);
// False only if a box, from `box[0]` to `box[1]` under a rigid matrix, is wholly outside a plane.
bool frustum_sees(const frustum *f, mat4s matrix, const vast_vec3 *box);
// Keeps only what can throw a shadow into `view`.
void frustum_trim(frustum *box, const frustum *view, vec3s sun);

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
