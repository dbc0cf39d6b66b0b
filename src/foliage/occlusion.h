// The occlusion buffer, between drawing it and asking it.
#ifndef VASTI_OCCLUSION_H
#define VASTI_OCCLUSION_H

#include "foliage/foliage.h"

// Depth is kept as nearness, 1 / w, which is straight across the screen. Zero is endlessly far.
enum { VASTI_SUBPIXEL_BITS = 8, VASTI_SUBPIXELS = 1 << VASTI_SUBPIXEL_BITS, VASTI_BLOCK = 8, VASTI_SHEETS = 4 };

// On the screen, in subpixels, and put counter-clockwise.
typedef struct vasti_triangle {
    int32_t x[3], y[3];
    float nearness[3];
    bool is_back; // It faces the other way from its mesh's front.
    bool is_drawn;
} vasti_triangle;

// For each of some pixels in a row, the triangles that touch it and do not yet cover it.
typedef struct vasti_sheets {
    uint64_t drawn_edges[VASTI_SHEETS]; // The sum of the marks there, of those that are drawn.
    uint64_t all_edges[VASTI_SHEETS];   // The same of them all, with backs counted against fronts,
    int32_t winding[VASTI_SHEETS];      // and likewise how many hold the pixel's centre.
    float farthest[VASTI_SHEETS];       // Zero while there are none, and then the rest means nothing.
} vasti_sheets;

typedef struct vasti_clip_vertex {
    double x, y, z, w;
    uint32_t outside; // A bit for each plane that it is outside.
    int32_t screen_x, screen_y;
    float nearness;
} vasti_clip_vertex;

struct vast_occlusion {
    vast_host host;
    bool wide; // Whether the AVX2 kernel runs.
    int32_t width, height, block_columns, block_rows;
    int32_t stride; // The width, up to a whole number of VASTI_SHEETS.
    double view_projection[16];
    float *pixels; // All that is farther than this is hidden, across the whole pixel.
    float *blocks; // The farthest of each square of VASTI_BLOCK pixels.
    vasti_sheets *sheets;
    VASTI_ARRAY(vasti_clip_vertex) vertices;
    VASTI_ARRAY(vasti_triangle) triangles;
    VASTI_ARRAY(uint64_t) order; // With as much again after it, for sorting.
};

// Column-major. A NULL `b` is the identity.
void vasti_matrix_product(const double *a, const float *b, double *product);
// As `vast_occlusion_draw`, with one more occluder, which may be NULL.
vast_result vasti_occlusion_draw(vast_occlusion *occlusion, const float *view_projection, uint32_t depth_range,
                                 const vast_occluder *ground, const vast_occluder *occluders, size_t count,
                                 vast_error *error);
// Draws the triangles into an empty buffer.
void vasti_occlusion_fill(vast_occlusion *occlusion);

// A buffer, as some boxes' coordinates see it.
typedef struct vasti_patch_view {
    const vast_occlusion *occlusion;
    double to_clip[16];
    bool hidden; // The whole patch is.
} vasti_patch_view;

void vasti_patch_sight_of(vasti_patch_view *sight, const vast_occlusion *occlusion, const vast_patch *patch,
                          const vast_origin *origin);
// Which of a batch's `wanted` boxes are hidden.
uint64_t vasti_patch_sight_hides(const vasti_patch_view *sight, const vasti_boxes *boxes, uint64_t wanted);

#endif
