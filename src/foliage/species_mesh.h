// Reading the triangles that a caller gives for a species.
#ifndef VASTI_SPECIES_MESH_H
#define VASTI_SPECIES_MESH_H

#include "base/error.h"

#include <string.h>
#include <vast/foliage.h>

// Checks its indices, and fills in its defaults.
vast_result vasti_species_mesh_check(vast_species_mesh *mesh, vast_error *error);

// `indices` is one of the mesh's lists, which may be NULL.
static inline vast_vec3 vasti_species_mesh_corner(const vast_species_mesh *mesh, const uint32_t *indices,
                                                  size_t place) {
    vast_vec3 p;
    memcpy(&p, (const char *)mesh->vertices + (indices ? indices[place] : place) * mesh->vertex_stride, sizeof p);
    return p;
}

#endif
