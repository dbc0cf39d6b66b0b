// A camera in view space, for the shaders that include lens.glsl.
#ifndef APP_RENDER_LENS_H
#define APP_RENDER_LENS_H

#include "gpu/gl.h"

#include <vast/space/camera.h>

// It looks down its own −Z, and has no far plane.
typedef struct lens {
    vec3s pos;
    versors rotation;
    float fov; // Vertical, in radians.
    float near_units;
    float aspect;
    float height_px;
} lens;

// Both start from, or give, offsets from the lens along the view's axes.
mat4s lens_clip_from_offset(const lens *l);
mat4s lens_ray_from_clip(const lens *l);
// A point of view space on the screen, from −1 to 1. False if it is behind the lens.
bool lens_project(const lens *l, vec3s point, vec2s *out);

// The planes round what a lens sees.
typedef struct lens_bounds {
    vec3s pos;
    vast_plane planes[6]; // Of offsets from it.
    size_t count;
} lens_bounds;
lens_bounds lens_bounds_of(const lens *l);
// May keep a box of view space that is out of sight, and never drops one that is in.
bool lens_may_see(const lens_bounds *bounds, vec3s low, vec3s high);

// Makes it the lens of what is drawn next.
void lens_use(const lens *l);

#endif
