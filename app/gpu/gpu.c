#include "base/memory.h"
#include "gpu/gl.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CONTEXT_LOST_WEBGL = 0x9242 };

gl_context gl;

bool gpu_start(vast_error *error) {
    gl = (gl_context){.live_objects = gl.live_objects};
    TRY(driver_start(error));
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glGenVertexArrays(1, &gl.vertex_array);
    glBindVertexArray(gl.vertex_array);
    glGenBuffers(COUNT_OF(gl.blocks), gl.blocks);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GREATER);
    if (gl.has.indirect_draws) {
        gl.commands = gpu_buffer_create(GPU_VERTICES, NULL, 0);
        gl.records = gpu_buffer_create(GPU_VERTICES, NULL, 0);
    }
    for (size_t i = 0; gl.has.compute && i < TALLIES; i++)
        gl.tallies.buffers[i] = gpu_buffer_create(GPU_VERTICES, NULL, 0);
    return true;
}

void gpu_stop(void) {
    gpu_buffer_destroy(gl.commands);
    gpu_buffer_destroy(gl.records);
    gl_destroy_tallies();
    if (gl.vertex_array) {
        glDeleteBuffers(COUNT_OF(gl.blocks), gl.blocks);
        glDeleteVertexArrays(1, &gl.vertex_array);
    }
    gl = (gl_context){.live_objects = gl.live_objects};
}

void gl_note_fault(const char *format, ...) {
    if (gl.has_fault)
        return;
    char text[sizeof gl.fault.message];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    error_set(&gl.fault, "%s", text);
    gl.has_fault = true;
}

bool gpu_check(vast_error *error) {
    GLenum code = driver_is_worth_asking_for_errors() ? glGetError() : GL_NO_ERROR;
    if (code == GL_OUT_OF_MEMORY)
        gl_note_fault("the GPU is out of memory; try a lower quality or a smaller size");
    else if (code != GL_NO_ERROR)
        gl_note_fault("OpenGL raised error 0x%x on %s", code, gl.renderer);
    // Once a context is lost everything fails, and none of that is a fault.
    bool sound = !gl.has_fault || code == CONTEXT_LOST_WEBGL;
    gl.has_fault = gl.has_allocated = false;
    if (!sound)
        *error = gl.fault;
    return sound;
}

void gpu_flush(void) {
    glFlush();
}

void gpu_finish(void) {
    glFinish();
}

const char *gpu_renderer(void) {
    return gl.renderer;
}

bool gpu_is_software(void) {
    return strstr(gl.renderer, "llvmpipe") || strstr(gl.renderer, "softpipe") || strstr(gl.renderer, "SwiftShader");
}

gpu_fast_paths gpu_fast_paths_in_use(void) {
    return gl.has;
}

size_t gpu_live_objects(void) {
    return gl.live_objects;
}

void *gl_object_allocate(size_t size) {
    gl.live_objects++;
    gl.has_allocated = true;
    return allocate(1, size);
}

void gl_object_free(void *object) {
    gl.live_objects--;
    free(object);
}
