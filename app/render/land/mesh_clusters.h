// The boxes that the GPU's cull tests for each plant of a species.
#ifndef APP_RENDER_LAND_MESH_CLUSTERS_H
#define APP_RENDER_LAND_MESH_CLUSTERS_H

#include "gpu/buffer_pool.h"
#include "model/clusters.h"

typedef struct mesh_clusters {
    // Those of a LOD are together. Its first is round the whole plant, and has no triangles.
    cluster_list list;
    buffer_span of_lod[VAST_LOD_SHADOW + 1];
    buffer_span *of_part; // Counted from the first of that part's LOD.
    gpu_buffer *boxes;    // The list, for shaders/plant_cull.glsl.
} mesh_clusters;

// `indices` is a copy of the model's, which it reorders within each part.
mesh_clusters mesh_clusters_create(const vast_model *m, uint32_t *indices);
// Accepts one that is all zeros.
void mesh_clusters_destroy(mesh_clusters *c);

#endif
