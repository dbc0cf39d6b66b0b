#include "render/land/props.h"

bool props_create(props *p, vast_error *error) {
    *p = (props){.vertices.item_size = sizeof(shape_vertex), .indices.item_size = sizeof(uint32_t)};
    draw_batch_create(&p->draws);
    draw_batch_attribute(&p->draws, 0, 3, GL_FLOAT, offsetof(shape_vertex, pos));
    draw_batch_attribute(&p->draws, 1, 3, GL_FLOAT, offsetof(shape_vertex, normal));
    draw_batch_attribute(&p->draws, 2, 4, GL_FLOAT, offsetof(shape_vertex, paint.colour));
    draw_batch_attribute(&p->draws, 3, 1, GL_FLOAT, offsetof(shape_vertex, paint.pattern));
    return program_create("render/land/shaders/prop.glsl", "", &p->programs[0], error) &&
           program_create("render/land/shaders/prop.glsl", "#define SHADOW", &p->programs[1], error);
}

void props_destroy(props *p) {
    buffer_pool_destroy(&p->vertices);
    buffer_pool_destroy(&p->indices);
    draw_batch_destroy(&p->draws);
}

prop_mesh props_upload(props *p, const shape *built) {
    return (prop_mesh){buffer_pool_upload(&p->vertices, built->vertices.items, built->vertices.count),
                       buffer_pool_upload(&p->indices, built->indices.items, built->indices.count)};
}

void props_release(props *p, prop_mesh mesh) {
    buffer_pool_release(&p->vertices, mesh.vertices);
    buffer_pool_release(&p->indices, mesh.indices);
}

void prop_matrix(const prop *item, const vast_origin *origin, float *matrix) {
    vast_origin_matrix(origin, &item->pos, &item->rotation, matrix);
    for (int i = 0; i < 12; i++)
        matrix[i] *= item->scale;
}

void props_draw(props *p, const prop *items, size_t count, const vast_origin *origin, bool shadow, draw_stats *stats) {
    for (size_t i = 0; i < count; i++) {
        const prop *item = &items[i];
        if (shadow && !item->casts)
            continue;
        draw_record record;
        prop_matrix(item, origin, record.values);
        const prop_mesh *mesh = item->mesh;
        draw_batch_add(&p->draws,
                       (draw_command){(uint32_t)mesh->indices.count, 1, (uint32_t)mesh->indices.first,
                                      (int32_t)mesh->vertices.first, 0},
                       &record);
    }
    glUseProgram(p->programs[shadow]);
    glVertexArrayVertexBuffer(p->draws.layout, 0, p->vertices.buffer, 0, sizeof(shape_vertex));
    glVertexArrayElementBuffer(p->draws.layout, p->indices.buffer);
    glEnable(GL_CULL_FACE);
    draw_batch_flush(&p->draws, GL_UNSIGNED_INT, stats);
    glDisable(GL_CULL_FACE);
}
