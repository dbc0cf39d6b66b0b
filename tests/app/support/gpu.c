#include "app/support/gpu.h"
#include "app/support/program.h"
#include "gpu/gl.h"
#include "viewer/offscreen.h"

// As rough as Vulkan allows, so that no include can come to rely on a better one.
#define ROUGH_TRIG                                                                                                     \
    "#define sin(x) (round(sin(x) * 1024.0) / 1024.0)\n"                                                               \
    "#define cos(x) (round(cos(x) * 1024.0) / 1024.0)\n"

static char *whole_shader(const char *file, const char *source) {
    char path[4096], *text;
    snprintf(path, sizeof path, VAST_SOURCE_DIR "/shaders/vast/%s", file);
    char *included = read_text_file(path, NULL);
    assert_true(asprintf(&text, "#version 450\n" ROUGH_TRIG "%s\n%s", included, source) > 0);
    free(included);
    return text;
}

uint32_t compile_compute(const char *file, const char *source) {
    char *text = whole_shader(file, source), log[4096];
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, (const char *[]){text});
    GLint linked;
    free(text);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        fail_msg("%s", log);
    return program;
}

void run_compute(size_t count, const void *in, size_t in_size, void *out, size_t out_size) {
    GLuint buffers[2];
    glCreateBuffers(2, buffers);
    glNamedBufferData(buffers[0], (GLsizeiptr)in_size, in, GL_STATIC_DRAW);
    glNamedBufferData(buffers[1], (GLsizeiptr)out_size, NULL, GL_STATIC_READ);
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 2, buffers);
    glDispatchCompute(count, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetNamedBufferSubData(buffers[1], 0, (GLsizeiptr)out_size, out);
    glDeleteBuffers(2, buffers);
}

void run_on_gpu(const char *file, const char *source, size_t count, const void *in, size_t in_size, void *out,
                size_t out_size) {
    headless *context;
    vast_error error;
    assert_true(offscreen_open(&context, &error));
    glUseProgram(compile_compute(file, source));
    run_compute(count, in, in_size, out, out_size);
    assert_true(gpu_check(&error));
    offscreen_close(context);
}
