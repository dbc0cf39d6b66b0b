// A mesh in pieces that are small enough to be hidden one by one.
#ifndef APP_MODEL_CLUSTERS_H
#define APP_MODEL_CLUSTERS_H

#include "model/model.h"

// A run of triangles that lie close together.
typedef struct cluster {
    uint32_t first_index, index_count;
    vec3s box[2];
} cluster;

typedef ARRAY(cluster) cluster_list;

// Reorders a part's triangles in `indices`, and appends clusters of up to `most_triangles` that hold them all.
// Triangles that have the same corners keep their order.
void clusters_split(const vast_model_vertex *vertices, uint32_t *indices, const vast_model_part *part,
                    size_t most_triangles, cluster_list *out);

#endif
