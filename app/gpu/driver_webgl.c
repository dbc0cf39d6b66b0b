// WebGL2, whose extensions work only once they have been asked for.
#include "gpu/gl.h"

#ifdef __EMSCRIPTEN__
#include <emscripten/em_js.h>
#include <emscripten/html5_webgl.h>
#include <stdio.h>
#include <webgl/webgl1_ext.h>

// Emscripten 3.1 knows neither of these extensions.
// clang-format off
EM_JS(void, clip_from_zero_to_one, (void), {
    const control = GLctx.getExtension("EXT_clip_control");
    control["clipControlEXT"](control["LOWER_LEFT_EXT"], control["ZERO_TO_ONE_EXT"]);
})

// Metal and Direct3D take a flat varying from a triangle's first vertex, and are slow to pose as OpenGL, which takes the
// last. Ours are the same at all three.
EM_JS(void, take_flat_varyings_from_the_first_vertex, (void), {
    const choice = GLctx.getExtension("WEBGL_provoking_vertex");
    if (choice)
        choice["provokingVertexWEBGL"](choice["FIRST_VERTEX_CONVENTION_WEBGL"]);
})
// clang-format on

static bool enable(const char *extension) {
    return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), extension);
}

bool driver_start(vast_error *error) {
    gl.is_es = true;
    const GLubyte *name = glGetString(enable("WEBGL_debug_renderer_info") ? GL_UNMASKED_RENDERER_WEBGL : GL_RENDERER);
    snprintf(gl.renderer, sizeof gl.renderer, "%s", name ? (const char *)name : "WebGL2");
    if (!enable("EXT_color_buffer_float") && !enable("EXT_color_buffer_half_float"))
        return fail(error, "it needs to draw in half floats, which %s cannot", gl.renderer);
    gl.has = (gpu_fast_paths){.clip_control = enable("EXT_clip_control"), .multi_draw = enable("WEBGL_multi_draw")};
    if (gl.has.clip_control)
        clip_from_zero_to_one();
    take_flat_varyings_from_the_first_vertex();
    // Emscripten keeps an error of its own from a context that was lost.
    glGetError();
    return true;
}

// The answer waits for another process to catch up, so a steady frame does not ask.
bool driver_is_worth_asking_for_errors(void) {
    return gl.has_allocated || gl.has_fault;
}

void driver_texture_barrier(void) {}

void driver_draw_indirect(GLenum index_type, const gpu_buffer *commands, size_t first, size_t count) {
    (void)index_type, (void)commands, (void)first, (void)count;
    gl_note_fault("WebGL has no indirect draws");
}

void driver_multi_draw(GLenum index_type, const GLsizei *index_counts, const void *const *offsets,
                       const GLsizei *instances, size_t count) {
    glMultiDrawElementsInstancedWEBGL(GL_TRIANGLES, index_counts, index_type, offsets, instances, (GLsizei)count);
}

void driver_dispatch(GLuint x, GLuint y) {
    (void)x, (void)y;
    gl_note_fault("WebGL has no compute shaders");
}

void driver_memory_barrier(void) {}

void driver_bind_image(GLuint texture, int level) {
    (void)texture, (void)level;
}

void driver_read_buffer(const gpu_buffer *b, void *bytes, size_t size) {
    (void)b, (void)bytes, (void)size;
}
#endif
