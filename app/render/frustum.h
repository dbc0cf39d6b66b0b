// The planes round what a lens or a shadow map sees, in view space.
#ifndef APP_RENDER_FRUSTUM_H
#define APP_RENDER_FRUSTUM_H

#include "render/lens.h"

#include <vast/space/camera.h>

// It has a camera for the library, which points at its planes, so it must not move.
typedef struct frustum {
    vast_plane planes[VAST_MAX_PLANES];
    vast_camera camera;
} frustum;

// `clip_from_offset` starts from offsets from `zero`. Detail is chosen from `pos`. Only the library needs `origin`.
void frustum_set(frustum *f, mat4s clip_from_offset, vec3s zero, vec3s pos, const vast_origin *origin);
void frustum_set_to_lens(frustum *f, const lens *l, const vast_origin *origin);
// Keeps only what can throw a shadow into `view`.
void frustum_trim(frustum *box, const frustum *view, vec3s sun);

// May keep what is out of sight, and never drops what is in it.
bool frustum_sees_ball(const frustum *f, vec3s centre, float radius);

#endif
