// Runs shader includes, to compare them with their twins in C.
#ifndef TEST_GPU_H
#define TEST_GPU_H

#include "support/test.h"

// Compiles a file of shaders/vast with glslang as GLSL ES 3.00 and as GLSL 3.30, in the working directory.
void assert_portable_glsl(const char *file);
// Runs `source` after that file as a compute shader, `count` times. Buffer 0 is `in`, and buffer 1 is `out`.
void run_on_gpu(const char *file, const char *source, size_t count, const void *in, size_t in_size, void *out,
                size_t out_size);

#endif
