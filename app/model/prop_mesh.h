// What the library is given of a prop's model. These meshes own their arrays.
#ifndef APP_MODEL_PROP_MESH_H
#define APP_MODEL_PROP_MESH_H

#include "model/model.h"

typedef ARRAY(vast_prop_mesh) prop_meshes;

// Its first LOD, with the triangles that have no holes first, and what it collides as.
void prop_meshes_add(prop_meshes *list, const model *m, size_t species);
// Of one that a pack gave.
void prop_meshes_add_copy(prop_meshes *list, const vast_prop_mesh *mesh);
void prop_meshes_sort(prop_meshes *list);
void prop_meshes_destroy(prop_meshes *list);

#endif
