// A tree of boxes over a mesh, so that a query costs what is near it.
#ifndef VASTI_TRIANGLE_TREE_H
#define VASTI_TRIANGLE_TREE_H

#include "base/memory.h"
#include "foliage/triangle.h"

enum { VASTI_TREE_INDEX_BITS = 24, VASTI_MOST_TREE_TRIANGLES = 1 << VASTI_TREE_INDEX_BITS };

// Arrays of its own, with no vertex that a triangle lacks.
typedef struct vasti_mesh {
    VASTI_ARRAY(vast_vec3) vertices;
    VASTI_ARRAY(uint32_t) indices;
} vasti_mesh;

typedef struct vasti_tree_node {
    vast_vec3 low, high;
    uint32_t first, count; // A leaf's triangles. With a count of zero, `first` is the first of two children.
} vasti_tree_node;

typedef struct vasti_triangle_tree {
    vasti_mesh mesh;
    VASTI_ARRAY(vasti_tree_node) nodes; // The root is first. There are none for a mesh with no triangle.
} vasti_triangle_tree;

static inline vasti_triangle vasti_mesh_triangle(const vasti_mesh *mesh, size_t index) {
    const uint32_t *corners = mesh->indices.items + 3 * index;
    const vast_vec3 *vertices = mesh->vertices.items;
    return (vasti_triangle){
        {vasti_widen(vertices[corners[0]]), vasti_widen(vertices[corners[1]]), vasti_widen(vertices[corners[2]])}};
}

// Builds the nodes of a tree whose mesh is set, and reorders its triangles.
vast_result vasti_triangle_tree_build(vasti_triangle_tree *tree, const vast_host *host, vast_error *error);

// A box that slides, or with no direction stays. A visitor may shrink it, or shorten its way.
typedef struct vasti_tree_search {
    vast_dvec3 from, half, direction;
    double length;
    // False ends the search.
    bool (*visit)(struct vasti_tree_search *search, const vasti_triangle *t);
    void *user;
} vasti_tree_search;

// Visits each triangle that the box may meet, roughly nearest first. False if a visitor ended it.
bool vasti_triangle_tree_search(const vasti_triangle_tree *tree, vasti_tree_search *search);

#endif
