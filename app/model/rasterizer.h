// Pictures of a model, drawn with no GPU, so that a bake gives the same ones anywhere.
#ifndef APP_MODEL_RASTERIZER_H
#define APP_MODEL_RASTERIZER_H

#include "model/model.h"

enum { RASTER_SIDE = 128, RASTER_DEPTH_SIDE = 2 * RASTER_SIDE };

// An orthographic camera.
typedef struct raster_view {
    vec3s centre;
    vec3s right, up, towards; // Unit vectors. The last points at the eye.
    vec2s half_size_m;
} raster_view;

// From 0 to 1 across the picture and down it, and metres towards the eye.
vec3s raster_project(const raster_view *view, vec3s point);

typedef struct rasterizer rasterizer;
// It borrows the model.
rasterizer *rasterizer_create(const vast_model *m);
void rasterizer_destroy(rasterizer *r);
// Draws the first LOD into squares of two images, whose rows are `stride` bytes apart. A texel that is under half
// covered is left as it was. Normals are in the view's axes.
void rasterizer_draw(rasterizer *r, const raster_view *view, uint8_t *colours, uint8_t *normals, size_t stride);
// Writes a square of RASTER_DEPTH_SIDE: metres towards the eye, or −INFINITY where that LOD has nothing.
void rasterizer_draw_depths(rasterizer *r, const raster_view *view, uint32_t lod, float *depths);

#endif
