// What a command needs to know of each file of shapes. It is remembered in the cache, so that adding one shape does not
// read the others.
#ifndef APP_WORLD_SHAPES_SHAPE_INDEX_H
#define APP_WORLD_SHAPES_SHAPE_INDEX_H

#include "world/shapes/shape_files.h"
#include "world/shapes/shape_reach.h"

typedef struct shape_summary {
    uint64_t state; // Of the file, as it is listed.
    uint64_t order;
    shape_reach reach;
} shape_summary;

shape_summary shape_summary_of(const shape_group *group);
// One for each of `shape_files`. A file that cannot be read has an order of zero and no reach, and is left for `check`
// to report. Give them back with `free`.
shape_summary *shape_index_read(const world *w);

#endif
