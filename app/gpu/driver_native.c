// OpenGL and OpenGL ES from a system's driver.
#include "gpu/draw_batch.h"
#include "gpu/gl.h"

#ifndef __EMSCRIPTEN__
#include <stdio.h>

static bool draws_to_half_floats(void) {
    return !gl.is_es || epoxy_gl_version() >= 32 || epoxy_has_gl_extension("GL_EXT_color_buffer_float") ||
           epoxy_has_gl_extension("GL_EXT_color_buffer_half_float");
}

bool driver_start(vast_error *error) {
    int version = epoxy_gl_version();
    gl.is_es = !epoxy_is_desktop_gl();
    snprintf(gl.renderer, sizeof gl.renderer, "%s", (const char *)glGetString(GL_RENDERER));
    if (version < (gl.is_es ? 30 : 33))
        return fail(error, "it needs OpenGL 3.3 or OpenGL ES 3.0, and found %s on %s",
                    (const char *)glGetString(GL_VERSION), gl.renderer);
    if (!draws_to_half_floats())
        return fail(error, "it needs to draw in half floats, which %s cannot", gl.renderer);
    int desktop = gl.is_es ? 0 : version;
    gl.has = (gpu_fast_paths){.clip_control = desktop >= 45 || epoxy_has_gl_extension(gl.is_es ? "GL_EXT_clip_control"
                                                                                               : "GL_ARB_clip_control"),
                              .indirect_draws = desktop >= 43,
                              .texture_barrier = desktop >= 45};
    // OpenGL 4.3 lets a driver have storage buffers in fragment shaders alone.
    GLint vertex_blocks = 0;
    GLint64 block_bytes = 0;
    if (desktop >= 43) {
        glGetIntegerv(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, &vertex_blocks);
        glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_bytes);
    }
    gl.has.storage_buffers = vertex_blocks > 0;
    gl.has.compute = vertex_blocks >= 3;
    gl.most_storage_bytes = (size_t)block_bytes;
    if (gl.has.clip_control)
        (gl.is_es ? glClipControlEXT : glClipControl)(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    return true;
}

bool driver_is_worth_asking_for_errors(void) {
    return true;
}

void driver_texture_barrier(void) {
    if (gl.has.texture_barrier)
        glTextureBarrier();
}

void driver_draw_indirect(GLenum index_type, const gpu_buffer *commands, size_t first, size_t count) {
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands->name);
    glMultiDrawElementsIndirect(GL_TRIANGLES, index_type, gl_offset(first * sizeof(draw_command)), (GLsizei)count, 0);
}

void driver_multi_draw(GLenum index_type, const GLsizei *index_counts, const void *const *offsets,
                       const GLsizei *instances, size_t count) {
    (void)index_type, (void)index_counts, (void)offsets, (void)instances, (void)count;
    gl_note_fault("only a browser has WEBGL_multi_draw");
}

void driver_dispatch(GLuint x, GLuint y) {
    glDispatchCompute(x, y, 1);
}

// Each bit names a way in which what was written is next used.
void driver_memory_barrier(void) {
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

void driver_bind_image(GLuint texture, int level) {
    glBindImageTexture(0, texture, level, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
}

void driver_read_buffer(const gpu_buffer *b, void *bytes, size_t size) {
    glBindBuffer(GL_COPY_READ_BUFFER, b->name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, bytes);
}
#endif
