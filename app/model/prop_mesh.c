#include "model/prop_mesh.h"

#include <meshoptimizer.h>
#include <string.h>

typedef ARRAY(vast_vec3) corner_list;

static void list_corners(const model *m, const bool *has_holes, bool opaque, corner_list *out) {
    const vast_model_vertex *vertices = m->vertices.items;
    for (const vast_model_part *part = m->parts.items; part < m->parts.items + m->parts.count; part++)
        for (uint32_t i = 0; part->lod == 0 && i < part->index_count; i += 3) {
            const uint32_t *t = m->indices.items + part->first_index + i;
            bool is_opaque = !has_holes[part->texture];
            for (int j = 0; j < 3; j++)
                is_opaque &= vertices[t[j]].colour[3] > UINT8_MAX / 2;
            for (int j = 0; is_opaque == opaque && j < 3; j++)
                PUSH(*out, vertices[t[j]].pos);
        }
}

static void *copy_of(const void *items, size_t count, size_t size) {
    return items ? memcpy(allocate(count + 1, size), items, count * size) : NULL;
}

void prop_meshes_add(prop_meshes *list, const model *m, size_t species) {
    bool *has_holes = allocate(m->textures.count + 1, sizeof *has_holes);
    for (size_t i = 0; i < m->textures.count; i++)
        has_holes[i + 1] = texture_has_holes(&m->textures.items[i]);
    corner_list corners = {0};
    list_corners(m, has_holes, true, &corners);
    vast_prop_mesh mesh = {sizeof mesh, species, .opaque_index_count = corners.count};
    list_corners(m, has_holes, false, &corners);
    mesh.index_count = corners.count;
    for (size_t i = 0; i < m->solid.count; i++)
        PUSH(corners, m->solid.items[i]);
    if (mesh.index_count) {
        uint32_t *indices = allocate(corners.count, sizeof *indices);
        mesh.vertex_count =
            meshopt_generateVertexRemap(indices, NULL, corners.count, corners.items, corners.count, sizeof(vast_vec3));
        vast_vec3 *vertices = allocate(mesh.vertex_count, sizeof *vertices);
        meshopt_remapVertexBuffer(vertices, corners.items, corners.count, sizeof *vertices, indices);
        mesh.vertices = vertices;
        mesh.indices = indices;
        mesh.solid_indices =
            m->solid.count ? copy_of(indices + mesh.index_count, m->solid.count, sizeof *indices) : NULL;
        mesh.solid_index_count = m->solid.count;
        PUSH(*list, mesh);
    }
    free(corners.items);
    free(has_holes);
}

void prop_meshes_add_copy(prop_meshes *list, const vast_prop_mesh *mesh) {
    vast_prop_mesh copy = *mesh;
    copy.vertices = copy_of(mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices);
    copy.indices = copy_of(mesh->indices, mesh->index_count, sizeof *mesh->indices);
    copy.solid_indices = copy_of(mesh->solid_indices, mesh->solid_index_count, sizeof *mesh->solid_indices);
    PUSH(*list, copy);
}

static int compare_meshes(const void *a, const void *b) {
    const vast_prop_mesh *first = a, *second = b;
    return (first->species > second->species) - (first->species < second->species);
}

void prop_meshes_sort(prop_meshes *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_meshes);
}

void prop_meshes_destroy(prop_meshes *list) {
    for (size_t i = 0; i < list->count; i++) {
        free((void *)list->items[i].vertices);
        free((void *)list->items[i].indices);
        free((void *)list->items[i].solid_indices);
    }
    free(list->items);
    *list = (prop_meshes){0};
}
