#include "gpu/gl.h"

GLenum gl_index_type(const gpu_buffer *indices) {
    return indices->kind == GPU_INDICES_16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
}

size_t gl_index_size(const gpu_buffer *indices) {
    return indices->kind == GPU_INDICES_16 ? sizeof(uint16_t) : sizeof(uint32_t);
}

bool gl_prepare_draw(const gpu_draw *draw) {
    TRY(gl_use_program(draw->program));
    gl_set_state(&draw->state);
    gl_set_streams(draw->vertices, draw->instances);
    if (draw->indices)
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, draw->indices->name);
    return true;
}

void gpu_draw_triangles(const gpu_draw *draw, size_t count, size_t instances, draw_stats *stats) {
    if (!count || !instances || !gl_prepare_draw(draw))
        return;
    // The stencil shares a texture with the depths, which shaders may be reading.
    bool is_fenced = draw->state.marks && draw->state.keeps_depth;
    GLenum mode = draw->strip ? GL_TRIANGLE_STRIP : GL_TRIANGLES;
    if (is_fenced)
        driver_texture_barrier();
    if (draw->indices)
        glDrawElementsInstanced(mode, (GLsizei)count, gl_index_type(draw->indices), NULL, (GLsizei)instances);
    else
        glDrawArraysInstanced(mode, 0, (GLsizei)count, (GLsizei)instances);
    if (is_fenced)
        driver_texture_barrier();
    stats->triangles += (uint64_t)(draw->strip ? count - 2 : count / 3) * instances;
    stats->draw_calls++;
}

void gpu_draw_screen(gpu_program *program, gpu_state state, draw_stats *stats) {
    gpu_draw_triangles(&(gpu_draw){.program = program, .state = state}, 3, 1, stats);
}

void gpu_paint_texture(const gpu_texture *t, int layer, gpu_program *program) {
    gpu_framebuffer *canvas = gpu_framebuffer_create(&(gpu_attachments){{t}, .layer = layer});
    gpu_framebuffer_use(canvas);
    gpu_draw_screen(program, (gpu_state){0}, &(draw_stats){0});
    gpu_framebuffer_destroy(canvas);
}
