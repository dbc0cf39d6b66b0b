// The skyline round an eye, by bearing and by distance: what a heightfield hides, with no triangle drawn.
//
// Bearings are the columns of the four upright faces of a cube round the eye. On a face, a point is so far `along` its
// axis and so far `across` it, and its slope is its height over the distance along. A line of the terrain's grid has
// one distance along, so it projects onto the face as a plain polyline. For each band of distance, a row holds the
// steepest slope of all nearer ground, at its lowest across each bin of bearing.
#ifndef VASTI_HORIZON_H
#define VASTI_HORIZON_H

#include "base/cpu.h"
#include "space/vector.h"

enum { VASTI_HORIZON_FACES = 4, VASTI_HORIZON_BINS = 128 };
// The first 16 bands are a unit wide, the next 16 two units, and so on.
enum {
    VASTI_BAND_BITS = 4,
    VASTI_OCTAVE_BANDS = 1 << VASTI_BAND_BITS,
    VASTI_HORIZON_OCTAVES = 12,
    VASTI_HORIZON_BANDS = VASTI_HORIZON_OCTAVES * VASTI_OCTAVE_BANDS,
    VASTI_HORIZON_REACH = VASTI_OCTAVE_BANDS << VASTI_HORIZON_OCTAVES
};

typedef struct vasti_horizon_face {
    int32_t first_bin, end_bin;          // Those in view. The others count as hiding everything.
    uint8_t row_of[VASTI_HORIZON_BANDS]; // A band that raised nothing shares the row before. Row 0 hides nothing.
    float rows[VASTI_HORIZON_BANDS + 1][VASTI_HORIZON_BINS]; // The last is only for vectors to read into.
} vasti_horizon_face;

// Its space is in metres from the eye. Its unit is the width of the finest squares of the ground.
typedef struct vasti_horizon {
    vasti_simd simd;
    double unit_m;
    float per_unit;
    float margin;                                  // A box is hidden only if it is under by this much slope.
    vasti_horizon_face faces[VASTI_HORIZON_FACES]; // Towards −X, +X, −Z and +Z.
} vasti_horizon;

// Each points at eight floats.
typedef struct vasti_eight_boxes {
    const float *low[3], *high[3];
} vasti_eight_boxes;

// What to add to their low sides and to their high ones, to measure them from the eye and allow for rounding.
typedef struct vasti_box_shift {
    float low[3], high[3];
} vasti_box_shift;

// A square of ground that is drawn. Each of its squares is cut from its lowest corner to its highest.
typedef struct vasti_height_grid {
    const float *heights; // Of its lowest corner.
    int32_t row_stride, squares;
    int32_t corner[2];      // In x and z, from a point that is a corner of the coarsest ground.
    uint32_t level;         // A square is 2^level units wide.
    const float *highest_m; // Of each of its 4 by 4 blocks, row by row.
    bool morphs;            // An odd point may be anywhere down to the mean of the even ones that it lies between.
    bool slides;            // So may one on its edges, and the odd lines are not to be trusted there.
} vasti_height_grid;

// NULL if there is no memory. Free it with `vasti_release`.
vasti_horizon *vasti_horizon_create(const vast_host *host, vast_error *error);

// Sets the bins in view: those with a direction that is on the inner side of all these normals.
void vasti_horizon_aim(vasti_horizon *horizon, const vast_dvec3 *normals, size_t count);

// Fills those bins from some of the leaves of a restricted quadtree, out to `reach` units along each axis. The ground
// must have no hole within that. `eye` is measured as the grids' corners and heights are.
void vasti_horizon_raise(vasti_horizon *horizon, const vasti_height_grid *grids, size_t count, vast_dvec3 eye,
                         double reach);

// Whether every ray in view from the eye to a box passes under the ground first. If not, sets a bit in `faces` for each
// face on which that is in doubt.
bool vasti_horizon_hides(const vasti_horizon *horizon, vast_vec3 low, vast_vec3 high, uint32_t *faces);
// Which of the `wanted` boxes it hides on those faces.
uint32_t vasti_horizon_hides_eight(const vasti_horizon *horizon, uint32_t faces, const vasti_eight_boxes *boxes,
                                   const vasti_box_shift *shift, uint32_t wanted);

#endif
