// The peer that most engines have: a quadtree of 32 m chunks, each one instanced draw with a LOD by its distance.
#ifndef BENCH_QUADTREE_H
#define BENCH_QUADTREE_H

#include "support/flat.h"

typedef struct quadtree_node {
    float centre[3], half[3];
    uint32_t first_child, child_count; // A leaf is one chunk, and has no children.
    uint32_t first_chunk, chunk_count;
} quadtree_node;

typedef struct quadtree_draw {
    uint32_t chunk, lod;
} quadtree_draw;

// The chunks are in the order of the walk, so those under a node are one run. Empty ones are left out.
typedef struct quadtree {
    ARRAY(quadtree_node) nodes;
    size_t chunk_count;
    float *x, *y, *z;     // Of each chunk's centre.
    uint32_t *firsts;     // Where each chunk starts in `plants`, and then where the last ends.
    uint32_t *plants;     // Indices of the flat peer's spheres.
    quadtree_draw *draws; // What the last cull saw.
} quadtree;

void quadtree_create(quadtree *q, const flat *f);
void quadtree_destroy(quadtree *q);
// Takes six planes, and returns how many draws it listed.
size_t quadtree_cull(const quadtree *q, const vast_plane *planes, vast_vec3 eye);

#endif
