// Things on the land that are built from shapes, and lit like the rest of it.
#ifndef APP_RENDER_LAND_STRUCTURES_H
#define APP_RENDER_LAND_STRUCTURES_H

#include "gpu/draw_batch.h"
#include "render/mesh_renderer.h"

#include <vast/foliage.h>

// A paint's `pattern` is the height of a course of masonry, or zero.
typedef struct structure_mesh {
    shape shape;
    bool casts_shadow;
    uint64_t hash; // By which a renderer knows that it has it.
    bool moves;    // Shadow maps that are kept must then follow it.
} structure_mesh;

// Takes the shape over.
structure_mesh structure_mesh_make(shape built, bool casts_shadow);
void structure_mesh_destroy(structure_mesh *mesh);

typedef struct structure {
    const structure_mesh *mesh;
    vast_pos pos;
    vast_dquat rotation;
    float scale;
    const shape *walls; // Within its mesh, to hide the plants behind it. May be NULL.
} structure;

typedef struct structures {
    mesh_renderer renderer;
    ARRAY(uint64_t) hashes; // Of its meshes.
    ARRAY(vast_occluder) occluders;
    ARRAY(draw_record) occluder_matrices;
} structures;

void structures_create(structures *p, quality level);
void structures_destroy(structures *p);
// Makes these the instances of `renderer`, and uploads the meshes that it lacks.
void structures_place(structures *p, const structure *items, size_t count, const vast_origin *origin);
// The walls of those that have any, until it is called again.
const vast_occluder *structures_occluders(structures *p, const structure *items, size_t count,
                                          const vast_origin *origin, size_t *occluder_count);

#endif
