// The occlusion buffer, between drawing it and asking it.
#ifndef VASTI_OCCLUSION_H
#define VASTI_OCCLUSION_H

#include "foliage/foliage.h"
#include "space/horizon.h"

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
// Draws the triangles into an empty buffer.
void vasti_occlusion_fill(vast_occlusion *occlusion);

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
    double to_clip[16];
    uint32_t horizon_faces; // Those to ask, which are none for boxes that are turned.
    vasti_box_shift shift;
} vasti_box_sight;

// `centre` and `half` are of a box round them all, in their own axes.
void vasti_box_sight_of(vasti_box_sight *sight, const vast_occlusion *occlusion, const vasti_box_pose *pose,
                        vast_dvec3 centre, vast_dvec3 half);
// Which of the `wanted` boxes are hidden.
uint32_t vasti_box_sight_hides(const vasti_box_sight *sight, const vasti_eight_boxes *boxes, uint32_t wanted);

// The same for a patch, and a batch of its subcells.
typedef vasti_box_sight vasti_patch_view;
void vasti_patch_sight_of(vasti_box_sight *sight, const vast_occlusion *occlusion, const vast_patch *patch,
                          const vast_origin *origin);
uint64_t vasti_patch_sight_hides(const vasti_box_sight *sight, const vasti_boxes *boxes, uint64_t wanted);

#endif
