#include "model/model.h"
#include "base/srgb.h"

#include <string.h>

void model_destroy(model *m) {
    for (size_t i = 0; i < m->textures.count; i++)
        free((void *)m->textures.items[i].pixels);
    free(m->vertices.items);
    free(m->indices.items);
    free(m->parts.items);
    free(m->materials.items);
    free(m->textures.items);
    free(m->solid.items);
    free((void *)m->billboard.colours.pixels);
    free((void *)m->billboard.normals.pixels);
}

void model_begin_part(model *m, uint32_t lod, uint32_t texture) {
    model_begin_part_with(m, lod, texture, (vast_model_material){0});
}

void model_begin_part_with(model *m, uint32_t lod, uint32_t texture, vast_model_material material) {
    PUSH(m->parts, (vast_model_part){lod, (uint32_t)m->indices.count, 0, texture});
    PUSH(m->materials, material);
}

void model_keep_parts(model *m, size_t count) {
    m->parts.count = m->materials.count = count;
}

void model_triangle(model *m, uint32_t a, uint32_t b, uint32_t c) {
    PUSH(m->indices, a);
    PUSH(m->indices, b);
    PUSH(m->indices, c);
    m->parts.items[m->parts.count - 1].index_count += 3;
}

uint32_t model_vertex(model *m, vec3s pos, vec3s normal, float u, float v, vec3s colour) {
    PUSH(m->vertices, (vast_model_vertex){
                          vec3_to(pos),
                          vec3_to(glms_vec3_normalize(normal)),
                          u,
                          v,
                          {srgb_from_linear(colour.x), srgb_from_linear(colour.y), srgb_from_linear(colour.z), 255}});
    return (uint32_t)m->vertices.count - 1;
}

void model_box(const vast_model_vertex *vertices, size_t count, vec3s box[2]) {
    glms_aabb_invalidate(box);
    for (size_t i = 0; i < count; i++)
        box_add(box, vec3_from(vertices[i].pos));
}

double model_height(const model *m) {
    vec3s box[2];
    model_box(m->vertices.items, m->vertices.count, box);
    return (double)box[1].y - box[0].y;
}

void model_scale_to(model *m, double height_m) {
    float scale = (float)(height_m / model_height(m));
    for (size_t i = 0; i < m->vertices.count; i++)
        m->vertices.items[i].pos = vec3_to(glms_vec3_scale(vec3_from(m->vertices.items[i].pos), scale));
    for (size_t i = 0; i < m->solid.count; i++)
        m->solid.items[i] = vec3_to(glms_vec3_scale(vec3_from(m->solid.items[i]), scale));
    m->billboard.centre = vec3_to(glms_vec3_scale(vec3_from(m->billboard.centre), scale));
    m->billboard.radius_m *= scale;
    m->billboard.half_height_m *= scale;
    m->billboard.crown_m2 *= scale * scale;
    for (size_t lod = 0; lod < VAST_MAX_LODS; lod++)
        m->lod_error_m[lod] *= scale;
}

bool texture_has_holes(const vast_model_texture *texture) {
    for (size_t i = 0; i < (size_t)texture->width * texture->height; i++)
        if (texture->pixels[4 * i + 3] <= UINT8_MAX / 2)
            return true;
    return false;
}

vast_model model_view(const model *m, uint64_t key, const char *name) {
    vast_model view = {sizeof(vast_model),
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
                       m->textures.count,
                       .billboard_lod = m->billboard_lod,
                       .materials = m->materials.items,
                       .billboard = m->billboard.struct_size ? &m->billboard : NULL};
    memcpy(view.lod_error_m, m->lod_error_m, sizeof view.lod_error_m);
    return view;
}

uint32_t model_lod_count(const vast_model *m) {
    uint32_t count = 1;
    for (size_t i = 0; i < m->part_count; i++)
        if (m->parts[i].lod >= count && m->parts[i].lod != VAST_LOD_SHADOW)
            count = m->parts[i].lod + 1;
    return count;
}

size_t model_triangles(const vast_model *m, uint32_t lod) {
    size_t indices = 0;
    for (size_t i = 0; i < m->part_count; i++)
        indices += m->parts[i].lod == lod ? m->parts[i].index_count : 0;
    return indices / 3;
}
