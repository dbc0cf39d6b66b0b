// Indexed draws that go to the GPU in one call, each with four vec4s of its own in attributes 8 to 11.
#ifndef APP_BATCH_H
#define APP_BATCH_H

#include "base/memory.h"
#include "gpu/gl.h"

typedef struct batch_command {
    uint32_t index_count, instances, first_index;
    int32_t base_vertex;
    uint32_t record; // Set by `batch_add`.
} batch_command;

typedef struct batch_record {
    float values[16];
} batch_record;

typedef struct batch {
    GLuint layout; // The caller adds its vertices at binding 0, and its indices.
    GLuint command_buffer, record_buffer;
    ARRAY(batch_command) commands;
    ARRAY(batch_record) records;
} batch;

void batch_create(batch *b);
void batch_destroy(batch *b);
void batch_attribute(const batch *b, GLuint index, GLint size, GLenum type, size_t offset);
void batch_add(batch *b, batch_command command, const batch_record *record);
// Draws what was added with the bound program, and starts again.
void batch_flush(batch *b, GLenum index_type, draw_stats *stats);

#endif
