// A model on its way round a ring: what reads it, cuts it and writes it.
#ifndef APP_WORLD_WRAP_WRAP_MESH_H
#define APP_WORLD_WRAP_WRAP_MESH_H

#include "base/vector.h"
#include "world/model_file/asset.h"

enum { WRAP_MOST_TRIANGLES = 1 << 21 };

typedef struct wrap_corner {
    vast_dvec3 pos, normal;
    vec3s tangent;
    float handedness;
    vec2s uvs[ASSET_UV_SETS];
    float colour[4];
} wrap_corner;

typedef ARRAY(wrap_corner) wrap_triangles; // Three corners each.

// One mesh of one node, in the model's space.
typedef struct wrap_piece {
    size_t owner;     // Its node, or the rigid prop that it is part of. An owner's pieces are neighbours.
    const char *name; // The owner's.
    bool rigid;
    size_t material;
    asset_attributes has;
    wrap_triangles corners;
} wrap_piece;

// A node of the result, which shows a run of pieces.
typedef struct wrap_node {
    const char *name;
    size_t copy; // Which of a prop's copies it is, from 1. Zero: it has no others.
    size_t first, count;
    vast_dvec3 pos;
    vast_dquat rotation;
} wrap_node;

typedef struct wrapping {
    asset source; // For its materials and images.
    ARRAY(wrap_piece) pieces;
    ARRAY(wrap_node) nodes;
} wrapping;

// Reads the pieces. Those under a node that `rigid` names are rigid. `rigid` and `root` may be NULL.
bool wrapping_read(wrapping *w, const char *file, const char *root, const char *rigid, vast_error *error);
// Refuses a name that is neither .glb nor .obj.
bool wrapping_can_write(const char *file, vast_error *error);
bool wrapping_write(wrapping *w, const char *file, vast_error *error);
void wrapping_destroy(wrapping *w);

typedef struct wrap_cutter {
    double radius_m, edge_error_m;
    double slab_m; // It cuts at every whole multiple of this along X.
    size_t room;   // How many more triangles it may make.
} wrap_cutter;

// Cuts flat triangles so that their edges bend within the error. Faces that shared an edge still do.
// False if there is no room.
bool wrap_cut(wrap_cutter *cutter, wrap_triangles *triangles);

#endif
