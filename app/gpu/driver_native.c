// OpenGL and OpenGL ES from a system's driver.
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
    if (desktop >= 43)
        glGetIntegerv(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, &vertex_blocks);
    gl.has.storage_buffers = vertex_blocks > 0;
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

void driver_draw_indirect(GLenum index_type, size_t count) {
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, gl.commands->name);
    glMultiDrawElementsIndirect(GL_TRIANGLES, index_type, NULL, (GLsizei)count, 0);
}

void driver_multi_draw(GLenum index_type, const GLsizei *index_counts, const void *const *offsets,
                       const GLsizei *instances, size_t count) {
    (void)index_type, (void)index_counts, (void)offsets, (void)instances, (void)count;
    gl_note_fault("only a browser has WEBGL_multi_draw");
}
#endif
