// Things on the land that are built from shapes, and lit like the rest of it.
#ifndef APP_RENDER_LAND_PROPS_H
#define APP_RENDER_LAND_PROPS_H

#include "gpu/buffer_pool.h"
#include "gpu/draw_batch.h"
#include "render/shapes.h"

#include <vast/space.h>

// A paint's `pattern` is the height of a course of masonry, or zero.
typedef struct prop_mesh {
    buffer_span vertices, indices;
} prop_mesh;

typedef struct prop {
    const prop_mesh *mesh;
    vast_pos pos;
    vast_dquat rotation;
    float scale;
    bool casts;
    const shape *walls; // Within its mesh, to hide the plants behind it. May be NULL.
} prop;

typedef struct props {
    buffer_pool vertices, indices;
    draw_batch draws;
    GLuint programs[2]; // To be seen, and to cast.
} props;

bool props_create(props *p, vast_error *error);
void props_destroy(props *p);
prop_mesh props_upload(props *p, const shape *built);
void props_release(props *p, prop_mesh mesh);
void prop_matrix(const prop *item, const vast_origin *origin, float *matrix);
void props_draw(props *p, const prop *items, size_t count, const vast_origin *origin, bool shadow, draw_stats *stats);

#endif
