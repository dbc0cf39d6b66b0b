// Finds the nearest plant that has no bond yet (Friedman, Bentley and Finkel, 1977).
#ifndef APP_WORLD_IDENTITY_KD_TREE_H
#define APP_WORLD_IDENTITY_KD_TREE_H

#include "world/identity/candidates.h"

typedef ARRAY(uint32_t) indices;

typedef struct kd_tree {
    const candidate *plants;
    indices order; // The plants that it holds. Fill it before `kd_tree_build`.
    bool any_species;
    struct kd_node *nodes;
} kd_tree;

void kd_tree_build(kd_tree *tree);
void kd_tree_destroy(kd_tree *tree);

typedef struct kd_query {
    candidate row; // Its place and species count, and its look decides between plants that share a place.
    double reach_m;
    const candidate *shunned; // If it is not NULL, plants within `shunned_m` of it are passed over.
    double shunned_m;
} kd_query;

// NULL if none is in reach.
const candidate *kd_tree_nearest(kd_tree *tree, const kd_query *query);
// Writes those in reach, from about the nearest, and gives how many it wrote.
size_t kd_tree_within(kd_tree *tree, const kd_query *query, const candidate **found, size_t capacity);

#endif
