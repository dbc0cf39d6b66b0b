// Indexed draws that go to the GPU in as few calls as it allows. A vertex shader reads each one's record with
// shaders/draw_record.glsl.
#ifndef APP_GPU_DRAW_BATCH_H
#define APP_GPU_DRAW_BATCH_H

#include "base/memory.h"
#include "gpu/draw.h"

typedef struct draw_command {
    uint32_t index_count, instances, first_index;
    int32_t base_vertex; // Moves where attributes are read. Whether gl_VertexID has it depends on the driver.
    uint32_t record;     // Set by `draw_batch_add`.
} draw_command;

typedef struct draw_record {
    float values[16];
} draw_record;

// Zero it.
typedef struct draw_batch {
    ARRAY(draw_command) commands;
    ARRAY(draw_record) records;
} draw_batch;

void draw_batch_destroy(draw_batch *b);
void draw_batch_add(draw_batch *b, draw_command command, const draw_record *record);
// Draws what was added, and starts again. `draw` has indices, and no stream of instances.
void draw_batch_flush(draw_batch *b, const gpu_draw *draw, draw_stats *stats);

#endif
