#include "gpu/compute.h"
#include "gpu/gl.h"

size_t gpu_most_storage_bytes(void) {
    return gl.most_storage_bytes;
}

void gpu_bind_storage(unsigned binding, const gpu_buffer *b) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, b->name);
}

void gpu_bind_image(const gpu_texture *t, int level) {
    driver_bind_image(t->name, level);
}

void gpu_dispatch(gpu_program *program, size_t x, size_t y) {
    if (gl_use_program(program))
        driver_dispatch((GLuint)x, (GLuint)y);
}

void gpu_barrier(void) {
    driver_memory_barrier();
}

void gpu_draw_commands(const gpu_draw *draw, const gpu_buffer *commands, size_t first, size_t count,
                       draw_stats *stats) {
    if (!count || !gl_prepare_draw(draw))
        return;
    driver_draw_indirect(gl_index_type(draw->indices), commands, first, count);
    stats->draw_calls++;
}
