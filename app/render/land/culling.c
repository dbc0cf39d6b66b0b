#include "render/land/culling.h"

enum { OCCLUDER_STEP = 8 };

// A walker's head sways by less.
#define HYSTERESIS_M 0.5

bool culling_create(culling *c, uint32_t side, vast_error *error) {
    *c = (culling){0};
    vast_occlusion_desc desc = {sizeof desc, &counted_host, side, side};
    TRY_VAST(vast_eye_create(&counted_host, &c->eye, error));
    return vast_occlusion_create(&desc, &c->occlusion, error) == VAST_OK;
}

void culling_destroy(culling *c) {
    vast_eye_destroy(c->eye);
    vast_terrain_eye_destroy(c->terrain_eye);
    vast_occlusion_destroy(c->occlusion);
    free(c->occluders.items);
    free(c->matrices.items);
}

bool culling_watch(culling *c, const vast_terrain *terrain, vast_error *error) {
    return c->terrain_eye || vast_terrain_eye_create(terrain, &c->terrain_eye, error) == VAST_OK;
}

bool culling_occlude(culling *c, const lens *l, const frustum *view, double reach_m, const prop *items, size_t count,
                     vast_error *error) {
    vast_terrain_mesh hills;
    TRY_VAST(vast_terrain_eye_occluders(c->terrain_eye, &view->camera, reach_m, OCCLUDER_STEP, &hills, error));
    c->occluders.count = 0;
    RESERVE(c->matrices, count);
    if (hills.index_count)
        PUSH(c->occluders, (vast_occluder){sizeof(vast_occluder), NULL, hills.vertices, hills.vertex_count, 0,
                                           hills.indices, hills.index_count, VAST_FACES_COUNTER_CLOCKWISE});
    for (size_t i = 0; i < count; i++) {
        const shape *walls = items[i].walls;
        if (!walls)
            continue;
        prop_matrix(&items[i], view->camera.origin, c->matrices.items[i].values);
        PUSH(c->occluders,
             (vast_occluder){sizeof(vast_occluder), c->matrices.items[i].values,
                             (const vast_vec3 *)walls->vertices.items, walls->vertices.count, sizeof(shape_vertex),
                             walls->indices.items, walls->indices.count, VAST_FACES_COUNTER_CLOCKWISE});
    }
    mat4s clip_from_view = glms_translate(lens_clip_from_offset(l), glms_vec3_negate(l->pos));
    return vast_occlusion_draw(c->occlusion, clip_from_view.raw[0], VAST_DEPTH_ZERO_TO_ONE, c->occluders.items,
                               c->occluders.count, error) == VAST_OK;
}

bool culling_run(culling *c, const vast_foliage *foliage, const frustum *view, const vast_cascade *cascades,
                 size_t count, bool list_occluded, vast_passes *out, vast_error *error) {
    vast_cull_desc cull = {.struct_size = sizeof cull,
                           .eye = c->eye,
                           .camera = &view->camera,
                           .cascades = cascades,
                           .cascade_count = count,
                           .occlusion = c->occlusion,
                           .hysteresis_m = HYSTERESIS_M,
                           .flags = list_occluded ? VAST_CULL_LIST_OCCLUDED : 0};
    return vast_foliage_cull_passes(foliage, &cull, 1, out, error) == VAST_OK;
}
