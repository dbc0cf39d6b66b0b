#include "render/land/mesh_clusters.h"

// Smaller clusters hide more, but each is a draw, and a GPU is slow at small instances. So a LOD of many triangles has
// larger ones.
enum { CLUSTER_TRIANGLES = 192, MOST_CLUSTERS = 384 };

// A pack may give two parts the same triangles, which then cannot be reordered for either.
static bool parts_are_apart(const vast_model *m) {
    for (size_t i = 1; i < m->part_count; i++)
        if (m->parts[i].first_index < m->parts[i - 1].first_index + m->parts[i - 1].index_count)
            return false;
    return true;
}

static void split_lod(mesh_clusters *c, const vast_model *m, uint32_t *indices, uint32_t lod) {
    size_t first = c->list.count, triangles = model_triangles(m, lod),
           most = parts_are_apart(m) ? CLUSTER_TRIANGLES + triangles / MOST_CLUSTERS : SIZE_MAX;
    if (!triangles)
        return;
    cluster whole = {0};
    glms_aabb_invalidate(whole.box);
    PUSH(c->list, whole);
    for (size_t i = 0; i < m->part_count; i++) {
        if (m->parts[i].lod != lod)
            continue;
        size_t before = c->list.count;
        clusters_split(m->vertices, indices, &m->parts[i], most, &c->list);
        c->of_part[i] = (buffer_span){before - first, c->list.count - before};
    }
    for (size_t i = first + 1; i < c->list.count; i++)
        for (int corner = 0; corner < 2; corner++)
            box_add(c->list.items[first].box, c->list.items[i].box[corner]);
    c->of_lod[lod] = (buffer_span){first, c->list.count - first};
}

static gpu_buffer *upload_boxes(const cluster_list *list) {
    vec4s *rows = allocate(2 * list->count + 1, sizeof *rows);
    for (size_t i = 0; i < list->count; i++) {
        const vec3s *box = list->items[i].box;
        rows[2 * i] = glms_vec4(glms_vec3_center(box[0], box[1]), 0);
        rows[2 * i + 1] = glms_vec4(glms_vec3_scale(glms_vec3_sub(box[1], box[0]), 0.5f), 0);
    }
    gpu_buffer *boxes = gpu_buffer_create(GPU_TABLE, rows, (2 * list->count + 1) * sizeof *rows);
    free(rows);
    return boxes;
}

mesh_clusters mesh_clusters_create(const vast_model *m, uint32_t *indices) {
    mesh_clusters c = {.of_part = allocate(m->part_count, sizeof *c.of_part)};
    for (uint32_t lod = 0; lod <= VAST_LOD_SHADOW; lod++)
        split_lod(&c, m, indices, lod);
    c.boxes = upload_boxes(&c.list);
    return c;
}

void mesh_clusters_destroy(mesh_clusters *c) {
    gpu_buffer_destroy(c->boxes);
    free(c->list.items);
    free(c->of_part);
}
