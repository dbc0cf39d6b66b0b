// ODE's meshes for props. It cannot scale one, so there is one for each species and scale that is in use.
#ifndef VASTI_PROP_MESHES_H
#define VASTI_PROP_MESHES_H

#include "solver.h"

typedef struct vasti_prop_mesh {
    const vast_vec3 *source;
    double scale;
    vast_vec3 *vertices; // Scaled.
    uint32_t *indices;   // NULL if it uses the source's.
    size_t vertex_count, geom_count;
    dTriMeshDataID data;
} vasti_prop_mesh;

typedef VASTI_ARRAY(vasti_prop_mesh) vasti_prop_meshes; // Oldest first.

// ODE's tree over a shape's triangles. It points to `indices`, and to `scaled`, which this fills with the vertices.
// Those are no more than the indices.
dTriMeshDataID vasti_mesh_data_create(const vast_engine_shape *shape, vast_vec3 *scaled, const uint32_t *indices);

vast_result vasti_prop_geom_create(vasti_prop_meshes *meshes, const vast_host *host, const vast_engine_shape *triangles,
                                   dGeomID *out, vast_error *error);
void vasti_prop_geom_destroy(vasti_prop_meshes *meshes, dGeomID geom);
// After their geoms.
void vasti_prop_meshes_release(vasti_prop_meshes *meshes, const vast_host *host);

#endif
