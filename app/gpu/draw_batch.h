// Indexed draws that go to the GPU in one call, each with four vec4s of its own in attributes 8 to 11.
#ifndef APP_GPU_DRAW_BATCH_H
#define APP_GPU_DRAW_BATCH_H

#include "base/memory.h"
#include "gpu/gl.h"

typedef struct draw_command {
    uint32_t index_count, instances, first_index;
    int32_t base_vertex;
    uint32_t record; // Set by `draw_batch_add`.
} draw_command;

typedef struct draw_record {
    float values[16];
} draw_record;

typedef struct draw_batch {
    GLuint layout; // The caller adds its vertices at binding 0, and its indices.
    GLuint command_buffer, record_buffer;
    ARRAY(draw_command) commands;
    ARRAY(draw_record) records;
} draw_batch;

void draw_batch_create(draw_batch *b);
void draw_batch_destroy(draw_batch *b);
void draw_batch_attribute(const draw_batch *b, GLuint index, GLint size, GLenum type, size_t offset);
void draw_batch_add(draw_batch *b, draw_command command, const draw_record *record);
// Draws what was added with the bound program, and starts again.
void draw_batch_flush(draw_batch *b, GLenum index_type, draw_stats *stats);

#endif
