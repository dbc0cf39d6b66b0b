#include "gpu/draw_batch.h"
#include "gpu/gl.h"

// As in shaders/draw_record.glsl. No driver's limit on a uniform block is lower.
enum { RECORDS_A_BLOCK = 256 };

void draw_batch_destroy(draw_batch *b) {
    free(b->commands.items);
    free(b->records.items);
}

void draw_batch_add(draw_batch *b, draw_command command, const draw_record *record) {
    command.record = (uint32_t)b->records.count;
    PUSH(b->commands, command);
    PUSH(b->records, *record);
}

static void draw_indirectly(const draw_batch *b, gpu_draw draw, draw_stats *stats) {
    // OpenGL 4.3 has no gl_DrawID. No draw has this many instances, so its base instance alone picks the record.
    static const gpu_layout layout = {
        sizeof(draw_record),
        1u << 30,
        {{8, 4, 0, GPU_FLOAT}, {9, 4, 16, GPU_FLOAT}, {10, 4, 32, GPU_FLOAT}, {11, 4, 48, GPU_FLOAT}}};
    gpu_buffer_replace(gl.commands, b->commands.items, b->commands.count * sizeof(draw_command));
    gpu_buffer_replace(gl.records, b->records.items, b->records.count * sizeof(draw_record));
    draw.instances = (gpu_stream){&layout, gl.records, 0};
    if (gl_prepare_draw(&draw))
        driver_draw_indirect(gl_index_type(draw.indices), gl.commands, 0, b->commands.count);
    stats->draw_calls++;
}

// Draws the first command, and with multi-draw those after it that have its base vertex. Returns how many.
static size_t draw_run(const draw_command *commands, size_t most, const gpu_draw *draw) {
    GLsizei index_counts[RECORDS_A_BLOCK], instances[RECORDS_A_BLOCK];
    const void *offsets[RECORDS_A_BLOCK];
    size_t count = 0;
    do {
        index_counts[count] = (GLsizei)commands[count].index_count;
        instances[count] = (GLsizei)commands[count].instances;
        offsets[count] = gl_offset(commands[count].first_index * gl_index_size(draw->indices));
    } while (++count < most && gl.has.multi_draw && commands[count].base_vertex == commands->base_vertex);
    gpu_stream vertices = draw->vertices;
    vertices.first += (size_t)commands->base_vertex;
    gl_set_streams(vertices, (gpu_stream){0});
    GPU_SET_FLOATS(draw->program, "first_record", (float)(commands->record % RECORDS_A_BLOCK));
    if (count > 1)
        driver_multi_draw(gl_index_type(draw->indices), index_counts, offsets, instances, count);
    else
        glDrawElementsInstanced(GL_TRIANGLES, index_counts[0], gl_index_type(draw->indices), offsets[0], instances[0]);
    return count;
}

static void draw_by_blocks(const draw_batch *b, const gpu_draw *draw, draw_stats *stats) {
    if (!gl_prepare_draw(draw))
        return;
    for (size_t next = 0; next < b->commands.count;) {
        size_t end = next + RECORDS_A_BLOCK < b->commands.count ? next + RECORDS_A_BLOCK : b->commands.count;
        gl_fill_block(BLOCK_RECORDS, &b->records.items[next], (end - next) * sizeof(draw_record),
                      RECORDS_A_BLOCK * sizeof(draw_record));
        for (; next < end; stats->draw_calls++)
            next += draw_run(&b->commands.items[next], end - next, draw);
    }
}

void draw_batch_flush(draw_batch *b, const gpu_draw *draw, draw_stats *stats) {
    if (!b->commands.count)
        return;
    if (gl.has.indirect_draws)
        draw_indirectly(b, *draw, stats);
    else
        draw_by_blocks(b, draw, stats);
    for (size_t i = 0; i < b->commands.count; i++)
        stats->triangles += (uint64_t)b->commands.items[i].index_count / 3 * b->commands.items[i].instances;
    b->commands.count = b->records.count = 0;
}
