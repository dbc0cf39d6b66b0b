#include "gpu/draw_batch.h"

enum { RECORD_BINDING = 1, RECORD_ATTRIBUTE = 8 };

void draw_batch_create(draw_batch *b) {
    *b = (draw_batch){0};
    glCreateVertexArrays(1, &b->layout);
    glCreateBuffers(1, &b->command_buffer);
    glCreateBuffers(1, &b->record_buffer);
    glVertexArrayVertexBuffer(b->layout, RECORD_BINDING, b->record_buffer, 0, sizeof(draw_record));
    // OpenGL 4.5 has no gl_DrawID. With a divisor that no draw reaches, its base instance alone picks the record.
    glVertexArrayBindingDivisor(b->layout, RECORD_BINDING, 1u << 30);
    for (GLuint i = 0; i < 4; i++)
        layout_floats(b->layout, RECORD_BINDING, RECORD_ATTRIBUTE + i, 4, i * sizeof(vec4));
}

void draw_batch_destroy(draw_batch *b) {
    free(b->commands.items);
    free(b->records.items);
}

void draw_batch_attribute(const draw_batch *b, GLuint index, GLint size, GLenum type, size_t offset) {
    glEnableVertexArrayAttrib(b->layout, index);
    glVertexArrayAttribFormat(b->layout, index, size, type, type != GL_FLOAT, (GLuint)offset);
    glVertexArrayAttribBinding(b->layout, index, 0);
}

void draw_batch_add(draw_batch *b, draw_command command, const draw_record *record) {
    command.record = (uint32_t)b->records.count;
    PUSH(b->commands, command);
    PUSH(b->records, *record);
}

void draw_batch_flush(draw_batch *b, GLenum index_type, draw_stats *stats) {
    if (!b->commands.count)
        return;
    glNamedBufferData(b->command_buffer, (GLsizeiptr)(b->commands.count * sizeof(draw_command)), b->commands.items,
                      GL_STREAM_DRAW);
    glNamedBufferData(b->record_buffer, (GLsizeiptr)(b->records.count * sizeof(draw_record)), b->records.items,
                      GL_STREAM_DRAW);
    glBindVertexArray(b->layout);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, b->command_buffer);
    glMultiDrawElementsIndirect(GL_TRIANGLES, index_type, NULL, (GLsizei)b->commands.count, 0);
    for (size_t i = 0; i < b->commands.count; i++)
        stats->triangles += (uint64_t)b->commands.items[i].index_count / 3 * b->commands.items[i].instances;
    stats->draw_calls++;
    b->commands.count = b->records.count = 0;
}
