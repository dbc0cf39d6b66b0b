// A tile or a patch, as the drawing holds it. It is the cell's `user` in the land.
#ifndef APP_CELL_H
#define APP_CELL_H

#include "render/pool.h"

typedef struct outdoors_cell {
    pool *home; // NULL until it is uploaded.
    pool_span span;
    struct ground_vertex *vertices; // A tile's, until then.
    const float *heights;           // A tile's, borrowed from the land.
    uint8_t *canopy;                // At each vertex of a tile, how much of the ground the trees hide.
} outdoors_cell;

#endif
