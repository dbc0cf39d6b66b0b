// The occlusion buffer, between drawing it and asking it.
#ifndef VASTI_OCCLUSION_H
#define VASTI_OCCLUSION_H

#include "foliage/foliage.h"
#include "space/horizon.h"

// Depth is kept as nearness, 1 / w, which is straight across the screen. Zero is endlessly far.
enum { VASTI_SUBPIXEL_BITS = 8, VASTI_SUBPIXELS = 1 << VASTI_SUBPIXEL_BITS, VASTI_BLOCK = 8 };

// Two triangles that make a convex shape, with the edge that they share from the first corner to the third. Or one
// triangle, whose fourth corner is its first again. On the screen, in subpixels, and put counter-clockwise.
typedef struct vasti_polygon {
    int32_t x[5], y[5]; // The first comes again at the end.
    float nearness[4];
    bool is_pair;
    bool is_back; // It faces the other way from its mesh's front.
    bool is_drawn;
} vasti_polygon;

// For each pixel, the polygons that touch it and do not yet cover it: a sheet. A mark is two words.
typedef struct vasti_sheets {
    float *farthest;          // Zero while there are none, and then the rest means nothing.
    uint32_t *drawn_edges[2]; // The sum of the marks there, of those that are drawn.
    // The same of them all, with backs counted against fronts. The low byte of the first word, which no mark has,
    // counts likewise how many hold the pixel's centre.
    uint32_t *all_edges[2];
} vasti_sheets;

typedef struct vasti_clip_vertex {
    double x, y, z, w;
    uint32_t outside; // A bit for each plane that it is outside.
    int32_t screen_x, screen_y;
    float nearness;
} vasti_clip_vertex;

struct vast_occlusion {
    vast_host host;
    vasti_simd simd;
    int32_t width, height, block_columns, block_rows;
    int32_t stride; // The width, up to a whole number of blocks.
    double view_projection[16];
    float *pixels; // All that is farther than this is hidden, across the whole pixel.
    float *blocks; // The farthest of each square of VASTI_BLOCK pixels.
    vasti_sheets sheets;
    int32_t first_row, end_row; // No pixel or sheet outside these has been drawn in.
    VASTI_ARRAY(vasti_clip_vertex) vertices;
    VASTI_ARRAY(vasti_polygon) polygons;
    VASTI_ARRAY(uint64_t) order; // With as much again after it, for sorting.
    bool has_triangles;          // If not, the pixels mean nothing.
    // A land's buffer has a horizon too. A box is hidden if either hides it alone.
    vasti_horizon *horizon;
    bool has_horizon;
    vast_origin origin;     // That it was raised for,
    vast_dvec3 horizon_eye; // and the eye from there, along the frame's axes.
};

// Column-major. A NULL `b` is the identity.
void vasti_matrix_product(const double *a, const float *b, double *product);
// As `vast_occlusion_draw`, with one more occluder, which may be NULL.
vast_result vasti_occlusion_draw(vast_occlusion *occlusion, const float *view_projection, uint32_t depth_range,
                                 const vast_occluder *ground, const vast_occluder *occluders, size_t count,
                                 vast_error *error);
// Draws the polygons into an empty buffer.
typedef void vasti_occlusion_fill(vast_occlusion *occlusion);
vasti_occlusion_fill vasti_occlusion_fill_scalar, vasti_occlusion_fill_simd, vasti_occlusion_fill_avx2;

// From some boxes' coordinates to the x, y and w of clip space, and how far rounding may move each of those.
typedef struct vasti_box_projection {
    float rows[3][4], doubt[3];
} vasti_box_projection;

// Which of the `wanted` boxes the pixels hide.
typedef uint32_t vasti_occlusion_eight(const vast_occlusion *occlusion, const vasti_box_projection *projection,
                                       const vasti_eight_boxes *boxes, uint32_t wanted);
vasti_occlusion_eight vasti_occlusion_eight_scalar, vasti_occlusion_eight_simd, vasti_occlusion_eight_avx2;

// Where the boxes of a patch or a tile are measured from.
typedef struct vasti_box_pose {
    const vast_origin *origin;
    vast_dvec3 offset; // Of `corner`, from the origin's position.
    const vast_pos *corner;
    const vast_dquat *rotation;
} vasti_box_pose;

// A buffer, as those boxes see it.
typedef struct vasti_box_sight {
    const vast_occlusion *occlusion;
    bool hidden; // All of them are.
    bool asks_pixels;
    vasti_box_projection projection;
    uint32_t horizon_faces; // Those to ask, which are none for boxes that are turned.
    vasti_box_shift shift;
} vasti_box_sight;

// `centre` and `half` are of a box round them all, in their own axes.
void vasti_box_sight_of(vasti_box_sight *sight, const vast_occlusion *occlusion, const vasti_box_pose *pose,
                        vast_dvec3 centre, vast_dvec3 half);
// Which of the `wanted` boxes are hidden.
uint32_t vasti_box_sight_hides(const vasti_box_sight *sight, const vasti_eight_boxes *boxes, uint32_t wanted);

// The same for a patch whose corner is at `offset` from the origin, and a batch of its subcells.
void vasti_patch_sight_of(vasti_box_sight *sight, const vast_occlusion *occlusion, const vast_patch *patch,
                          const vast_origin *origin, vast_dvec3 offset);
uint64_t vasti_patch_sight_hides(const vasti_box_sight *sight, const vasti_boxes *boxes, uint64_t wanted);

#endif
