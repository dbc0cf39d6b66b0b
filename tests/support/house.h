// A prop to test with: a house of boxes, with a doorstep, a floor, a doorway, a window and a flat roof with eaves.
#ifndef TEST_HOUSE_H
#define TEST_HOUSE_H

#include "support/test.h"

// The walls' outer faces are at ±HOUSE_X and ±HOUSE_Z. The door is in the middle of the wall at +Z, and the window in
// the middle of that at −Z.
#define HOUSE_X 4.0f
#define HOUSE_Z 3.0f
#define HOUSE_WALL 0.25f
#define HOUSE_EAVES 0.5f
#define HOUSE_STEP 0.125f
#define HOUSE_FLOOR 0.25f
#define HOUSE_ROOF 3.25f
#define HOUSE_HALF_DOOR 0.625f

typedef struct house_box {
    vast_vec3 low, high;
} house_box;

enum { HOUSE_BOXES = 12 };
extern const house_box house_boxes[HOUSE_BOXES];

// Of `count` boxes, with each face cut into `cuts`² squares. Each three make a triangle. Give them back with `free`.
vast_vec3 *house_triangles(const house_box *boxes, size_t count, size_t cuts, size_t *corner_count);
// All of it is opaque. Free its vertices.
vast_prop_mesh house_mesh(uint64_t species, size_t cuts);
vast_species house_species(void);

#endif
