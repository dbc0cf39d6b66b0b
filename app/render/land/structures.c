#include "render/land/structures.h"

// With more than this, all are let go, and those that are still shown are uploaded again.
enum { MOST_UNUSED_MESHES = 16 };

structure_mesh structure_mesh_make(shape built, bool casts_shadow) {
    uint64_t hash = vast_hash(casts_shadow, built.vertices.items, built.vertices.count * sizeof(shape_vertex));
    return (structure_mesh){built, casts_shadow,
                            .hash = vast_hash(hash, built.indices.items, built.indices.count * sizeof(uint32_t))};
}

void structure_mesh_destroy(structure_mesh *mesh) {
    shape_destroy(&mesh->shape);
}

static void structure_matrix(const structure *item, const vast_origin *origin, float *matrix) {
    vast_origin_matrix(origin, &item->pos, &item->rotation, matrix);
    for (int i = 0; i < 12; i++)
        matrix[i] *= item->scale;
}

void structures_create(structures *p, quality level) {
    *p = (structures){0};
    mesh_renderer_create(&p->renderer, level, "render/land/shaders/structure.glsl");
}

void structures_destroy(structures *p) {
    mesh_renderer_destroy(&p->renderer);
    free(p->hashes.items);
    free(p->occluders.items);
    free(p->occluder_matrices.items);
}

static void drop_unused(structures *p) {
    size_t unused = 0;
    for (size_t i = 0; i < p->hashes.count; i++)
        unused += !p->renderer.meshes.items[i].instances.count;
    if (unused <= MOST_UNUSED_MESHES)
        return;
    mesh_renderer_remove_meshes(&p->renderer);
    p->hashes.count = 0;
}

static size_t find_or_upload(structures *p, const structure_mesh *mesh) {
    for (size_t i = 0; i < p->hashes.count; i++)
        if (p->hashes.items[i] == mesh->hash)
            return i;
    PUSH(p->hashes, mesh->hash);
    return mesh_renderer_copy(&p->renderer, &mesh->shape, mesh->casts_shadow);
}

void structures_place(structures *p, const structure *items, size_t count, const vast_origin *origin) {
    drop_unused(p);
    mesh_renderer_forget_instances(&p->renderer);
    for (size_t i = 0; i < count; i++) {
        mat4s matrix;
        structure_matrix(&items[i], origin, (float *)matrix.raw);
        mesh_renderer_add(&p->renderer, find_or_upload(p, items[i].mesh), matrix);
    }
}

const vast_occluder *structures_occluders(structures *p, const structure *items, size_t count,
                                          const vast_origin *origin, size_t *occluder_count) {
    p->occluders.count = 0;
    RESERVE(p->occluder_matrices, count);
    for (size_t i = 0; i < count; i++) {
        const shape *walls = items[i].walls;
        if (!walls)
            continue;
        float *matrix = p->occluder_matrices.items[i].values;
        structure_matrix(&items[i], origin, matrix);
        PUSH(p->occluders, (vast_occluder){sizeof(vast_occluder), matrix, (const vast_vec3 *)walls->vertices.items,
                                           walls->vertices.count, sizeof(shape_vertex), walls->indices.items,
                                           walls->indices.count, VAST_FACES_COUNTER_CLOCKWISE});
    }
    *occluder_count = p->occluders.count;
    return p->occluders.items;
}
