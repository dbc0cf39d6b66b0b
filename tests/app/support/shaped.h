// The shapes of a world, as a game gets them.
#ifndef TEST_SHAPED_H
#define TEST_SHAPED_H

#include "support/test.h"

#include <vast/store.h>

typedef struct baked_shapes {
    vast_pack *pack;
    vast_land_shape *shapes; // In the order that they are applied.
    size_t count;
} baked_shapes;

baked_shapes shapes_baked(const char *world);
void shapes_close(baked_shapes *baked);
// Where a point of a shape is on the map.
void assert_point(const baked_shapes *baked, size_t shape, size_t point, double x, double y, double tolerance_m);

#endif
