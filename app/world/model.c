#include "world/model.h"
#include "base/number.h"

#include <meshoptimizer.h>
#include <string.h>

void model_destroy(model *m) {
    for (size_t i = 0; i < m->textures.count; i++)
        free((void *)m->textures.items[i].pixels);
    free(m->vertices.items);
    free(m->indices.items);
    free(m->parts.items);
    free(m->textures.items);
}

void model_begin_part(model *m, uint32_t lod, uint32_t texture) {
    PUSH(m->parts, (vast_part){lod, (uint32_t)m->indices.count, 0, texture});
}

void model_triangle(model *m, uint32_t a, uint32_t b, uint32_t c) {
    PUSH(m->indices, a);
    PUSH(m->indices, b);
    PUSH(m->indices, c);
    m->parts.items[m->parts.count - 1].index_count += 3;
}

static uint8_t to_srgb(float linear) {
    double value = linear > 0 ? fmin(linear, 1) : 0;
    return (uint8_t)lround(255 * (value < 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

uint32_t model_vertex(model *m, vec3s pos, vec3s normal, float u, float v, vec3s colour) {
    PUSH(m->vertices, (vast_vertex){vec3_to(pos),
                                    vec3_to(glms_vec3_normalize(normal)),
                                    u,
                                    v,
                                    {to_srgb(colour.x), to_srgb(colour.y), to_srgb(colour.z), 255}});
    return (uint32_t)m->vertices.count - 1;
}

static void find_box(const vast_vertex *vertices, size_t count, vec3s box[2]) {
    glms_aabb_invalidate(box);
    for (size_t i = 0; i < count; i++) {
        box[0] = glms_vec3_minv(box[0], vec3_from(vertices[i].pos));
        box[1] = glms_vec3_maxv(box[1], vec3_from(vertices[i].pos));
    }
}

double model_height(const model *m) {
    vec3s box[2];
    find_box(m->vertices.items, m->vertices.count, box);
    return (double)box[1].y - box[0].y;
}

void model_scale_to(model *m, double height_m) {
    float scale = (float)(height_m / model_height(m));
    for (size_t i = 0; i < m->vertices.count; i++)
        m->vertices.items[i].pos = vec3_to(glms_vec3_scale(vec3_from(m->vertices.items[i].pos), scale));
}

// Flat shading splits every vertex, and a split vertex cannot move, so a part with no texture is welded first.
static void add_simpler_part(model *m, vast_part part, uint32_t lod, double share, float error) {
    const vast_vertex *vertices = m->vertices.items;
    uint32_t *indices = allocate(part.index_count, sizeof *indices);
    memcpy(indices, m->indices.items + part.first_index, part.index_count * sizeof *indices);
    if (!part.texture)
        meshopt_generateShadowIndexBuffer(indices, indices, part.index_count, vertices, m->vertices.count,
                                          sizeof vertices->pos, sizeof *vertices);
    size_t count = meshopt_simplify(indices, indices, part.index_count, &vertices->pos.x, m->vertices.count,
                                    sizeof *vertices, (size_t)(part.index_count * share), error, 0, NULL);
    if (count)
        model_begin_part(m, lod, part.texture);
    for (size_t i = 0; i < count; i += 3) {
        if (part.texture) {
            model_triangle(m, indices[i], indices[i + 1], indices[i + 2]);
            continue;
        }
        vast_vertex corners[3] = {m->vertices.items[indices[i]], m->vertices.items[indices[i + 1]],
                                  m->vertices.items[indices[i + 2]]};
        vec3s a = vec3_from(corners[0].pos), normal = glms_vec3_cross(glms_vec3_sub(vec3_from(corners[1].pos), a),
                                                                      glms_vec3_sub(vec3_from(corners[2].pos), a));
        uint32_t first = (uint32_t)m->vertices.count;
        for (size_t c = 0; c < 3; c++) {
            corners[c].normal = vec3_to(glms_vec3_normalize(normal));
            PUSH(m->vertices, corners[c]);
        }
        model_triangle(m, first, first + 1, first + 2);
    }
    free(indices);
}

void model_add_lods(model *m) {
    size_t parts = m->parts.count, last_indices = m->indices.count;
    uint32_t lod = 1;
    for (int step = 1; step <= 2; step++) {
        model before = *m;
        for (size_t i = 0; i < parts; i++)
            add_simpler_part(m, m->parts.items[i], lod, pow(0.35, step), 0.015f * (float)(step * step));
        size_t indices = m->indices.count - before.indices.count;
        if (indices && indices < last_indices * 3 / 4) {
            last_indices = indices;
            lod++;
        } else {
            m->vertices.count = before.vertices.count;
            m->indices.count = before.indices.count;
            m->parts.count = before.parts.count;
        }
    }
}

vast_model model_view(const model *m, uint64_t key, const char *name) {
    return (vast_model){sizeof(vast_model),
                        key,
                        name,
                        model_height(m),
                        m->vertices.items,
                        m->vertices.count,
                        m->indices.items,
                        m->indices.count,
                        m->parts.items,
                        m->parts.count,
                        m->textures.items,
                        m->textures.count};
}

uint32_t model_lod_count(const vast_model *m) {
    uint32_t count = 1;
    for (size_t i = 0; i < m->part_count; i++)
        if (m->parts[i].lod >= count)
            count = m->parts[i].lod + 1;
    return count;
}

size_t model_triangles(const vast_model *m, uint32_t lod) {
    size_t indices = 0;
    for (size_t i = 0; i < m->part_count; i++)
        indices += m->parts[i].lod == lod ? m->parts[i].index_count : 0;
    return indices / 3;
}

vast_species model_species(const vast_model *m) {
    vec3s box[2];
    find_box(m->vertices, m->vertex_count, box);
    vec3s centre = glms_aabb_center(box);
    vast_species species = {.struct_size = sizeof species, .centre = vec3_to(centre)};
    for (size_t i = 0; i < m->vertex_count; i++)
        species.radius_m = fmaxf(species.radius_m, glms_vec3_distance(centre, vec3_from(m->vertices[i].pos)));
    uint32_t lods = model_lod_count(m);
    for (uint32_t lod = 0; lod < lods; lod++)
        species.lod_m[lod] = species.radius_m * (lod + 1 < lods ? 8.f * (float)(lod + 1) : 400);
    return species;
}
