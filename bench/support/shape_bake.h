// The bake of the White Mountains after one new shape, against a full one.
#ifndef BENCH_SHAPE_BAKE_H
#define BENCH_SHAPE_BAKE_H

#include "base/error.h"

// Reports its own figures. It needs VAST_TEST_DATA, and says so if that is not set.
bool measure_shape_bake(vast_error *error);

#endif
