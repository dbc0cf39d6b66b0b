// Things on the land that are built from shapes, and lit like the rest of it.
#ifndef APP_RENDER_LAND_PROPS_H
#define APP_RENDER_LAND_PROPS_H

#include "gpu/draw_batch.h"
#include "render/mesh_renderer.h"

#include <vast/foliage.h>

// A paint's `pattern` is the height of a course of masonry, or zero.
typedef struct prop_mesh {
    shape shape;
    bool casts_shadow;
    uint64_t hash; // By which a renderer knows that it has it.
} prop_mesh;

// Takes the shape over.
prop_mesh prop_mesh_make(shape built, bool casts_shadow);
void prop_mesh_destroy(prop_mesh *mesh);

typedef struct prop {
    const prop_mesh *mesh;
    vast_pos pos;
    vast_dquat rotation;
    float scale;
    const shape *walls; // Within its mesh, to hide the plants behind it. May be NULL.
} prop;

typedef struct props {
    mesh_renderer renderer;
    ARRAY(uint64_t) hashes; // Of its meshes.
    ARRAY(vast_occluder) occluders;
    ARRAY(draw_record) occluder_matrices;
} props;

void props_create(props *p, quality level);
void props_destroy(props *p);
// Makes these the instances of `renderer`, and uploads the meshes that it lacks.
void props_place(props *p, const prop *items, size_t count, const vast_origin *origin);
// The walls of those that have any, until it is called again.
const vast_occluder *props_occluders(props *p, const prop *items, size_t count, const vast_origin *origin,
                                     size_t *occluder_count);

#endif
