// A camera in view space, for the shaders that include lens.glsl.
#ifndef APP_RENDER_LENS_H
#define APP_RENDER_LENS_H

#include "gpu/draw.h"

#include <cglm/struct.h>

// The bindings of uniform blocks. The first is for whatever a scene or a land tells its shaders.
enum { BLOCK_OWN, BLOCK_LENS, BLOCK_MESH_LIGHT };

// It looks down its own −Z, and has no far plane.
typedef struct lens {
    vec3s pos;
    versors rotation;
    float fov; // Vertical, in radians.
    float near_units;
    float aspect;
    float height_px;
} lens;

// A scene's field of view is for a picture that lies on its side, and would leave an upright one a slit. This is how
// much more of the height an upright one takes in, and the field of view that gives. Others are left as they are.
double lens_widening(double aspect);
double lens_widened_fov(double fov, double aspect);

// Both start from, or give, offsets from the lens along the view's axes.
mat4s lens_clip_from_offset(const lens *l);
mat4s lens_ray_from_clip(const lens *l);
// A point of view space on the screen, from −1 to 1. False if it is behind the lens.
bool lens_project(const lens *l, vec3s point, vec2s *out);

// Makes it the lens of what is drawn next.
void lens_use(const lens *l);
// The same with another projection, such as a shadow map's. What depends on the distance from the lens stays as it is.
void lens_use_through(const lens *l, mat4s clip_from_offset);

#endif
