// Boxes along the axes: singly, and in eights for the kernels.
#ifndef VASTI_BOXES_H
#define VASTI_BOXES_H

#include "space/vector.h"

// Boxes are tested in batches, with one bit of a mask for each.
enum { VASTI_BATCH = 64 };

// Eight boxes, laid out for one wide register: the low sides, then the high ones.
typedef struct vasti_boxes {
    float sides[2][3][8];
} vasti_boxes;

typedef struct vasti_box {
    vast_dvec3 low, high;
} vasti_box;

#define VASTI_NO_BOX ((vasti_box){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}})

static inline uint64_t vasti_low_bits(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static inline vasti_box vasti_box_around(vast_dvec3 centre, vast_dvec3 half) {
    return (vasti_box){vasti_sub(centre, half), vasti_add(centre, half)};
}
static inline vast_dvec3 vasti_box_centre(vasti_box box) {
    return vasti_scale(vasti_add(box.low, box.high), 0.5);
}
static inline vast_dvec3 vasti_box_half(vasti_box box) {
    return vasti_scale(vasti_sub(box.high, box.low), 0.5);
}
static inline vast_dvec3 vasti_pad(vast_dvec3 half, double by) {
    return (vast_dvec3){half.x + by, half.y + by, half.z + by};
}

// The sum of the magnitudes of a box's numbers, which bounds their rounding.
static inline float vasti_box_size_m(vast_dvec3 centre, vast_dvec3 half) {
    return (float)vasti_dot(vasti_add(vasti_abs(centre), half), (vast_dvec3){1, 1, 1});
}

static inline vasti_box vasti_box_union(vasti_box a, vasti_box b) {
    return (vasti_box){{vasti_min(a.low.x, b.low.x), vasti_min(a.low.y, b.low.y), vasti_min(a.low.z, b.low.z)},
                       {vasti_max(a.high.x, b.high.x), vasti_max(a.high.y, b.high.y), vasti_max(a.high.z, b.high.z)}};
}

// The half sizes of the box round one that is turned.
static inline vast_dvec3 vasti_turned_half(vast_dquat turn, vast_dvec3 half) {
    vast_dvec3 x = vasti_rotate(turn, (vast_dvec3){half.x, 0, 0}), y = vasti_rotate(turn, (vast_dvec3){0, half.y, 0}),
               z = vasti_rotate(turn, (vast_dvec3){0, 0, half.z});
    return vasti_add(vasti_abs(x), vasti_add(vasti_abs(y), vasti_abs(z)));
}

static inline vasti_box vasti_boxes_get(const vasti_boxes *boxes, size_t index) {
    const float(*low)[8] = boxes[index / 8].sides[0], (*high)[8] = boxes[index / 8].sides[1];
    size_t i = index % 8;
    return (vasti_box){{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}};
}

static inline void vasti_boxes_set(vasti_boxes *boxes, size_t index, vasti_box box) {
    const double sides[2][3] = {{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < 3; axis++)
            boxes[index / 8].sides[side][axis][index % 8] = (float)sides[side][axis];
}

// A point at zero, if there are none.
static inline vasti_box vasti_boxes_union(const vasti_boxes *boxes, size_t count) {
    vasti_box all = count ? VASTI_NO_BOX : (vasti_box){{0, 0, 0}, {0, 0, 0}};
    for (size_t i = 0; i < count; i++)
        all = vasti_box_union(all, vasti_boxes_get(boxes, i));
    return all;
}

// A box that slides along a line.
typedef struct vasti_moving_box {
    double from[3], half[3], inverse[3]; // The last is 1 / direction.
} vasti_moving_box;

static inline vasti_moving_box vasti_moving_box_of(vast_dvec3 from, vast_dvec3 half, vast_dvec3 along) {
    return (vasti_moving_box){
        {from.x, from.y, from.z}, {half.x, half.y, half.z}, {1 / along.x, 1 / along.y, 1 / along.z}};
}

static inline void vasti_moving_box_resize(vasti_moving_box *slide, vast_dvec3 half) {
    slide->half[0] = half.x;
    slide->half[1] = half.y;
    slide->half[2] = half.z;
}

static inline bool vasti_moving_box_meets(const vasti_moving_box *slide, double length, vasti_box box) {
    const double low[3] = {box.low.x, box.low.y, box.low.z}, high[3] = {box.high.x, box.high.y, box.high.z};
    double enters = 0, leaves = length;
    for (int axis = 0; axis < 3; axis++) {
        double a = low[axis] - slide->half[axis] - slide->from[axis],
               b = high[axis] + slide->half[axis] - slide->from[axis], inverse = slide->inverse[axis];
        if (isinf(inverse)) {
            if (a > 0 || b < 0)
                return false;
            continue;
        }
        enters = vasti_max(enters, vasti_min(a * inverse, b * inverse));
        leaves = vasti_min(leaves, vasti_max(a * inverse, b * inverse));
    }
    return enters <= leaves;
}

#endif
