// The sun's shadow maps, for the shaders that include shadow_maps.glsl.
#ifndef APP_RENDER_SHADOW_MAPS_H
#define APP_RENDER_SHADOW_MAPS_H

#include "render/lens.h"

#include <vast/space.h>

enum { MOST_SHADOW_MAPS = 4 };

// What one map covers.
typedef struct shadow_box {
    double radius, depth; // Half of its width, and how far towards and away from the sun it reaches.
    vast_dvec3 axes[3];   // The last points at the sun.
    vast_dvec3 centre;    // In those axes. Keep it on whole texels, or shadows crawl.
} shadow_box;

// Its centre is at zero.
shadow_box shadow_box_facing(vec3s sun, double radius, double depth);
vast_dvec3 shadow_box_in_axes(const shadow_box *box, vast_dvec3 point);
// From offsets from `eye` to the map's clip space.
mat4s shadow_box_matrix(const shadow_box *box, vast_dvec3 eye);

typedef struct shadow_maps {
    int side;
    gpu_texture *texture;
    gpu_framebuffer *layers[MOST_SHADOW_MAPS];
} shadow_maps;

void shadow_maps_create(shadow_maps *s, int side, int count);
void shadow_maps_destroy(shadow_maps *s);
// Clears one, and has what follows drawn into it through that matrix, in place of the lens's own.
void shadow_maps_begin(const shadow_maps *s, int index, const lens *l, mat4s matrix);
// For what follows to read.
void shadow_maps_bind(const shadow_maps *s);

#endif
