// Runs shader includes, to compare them with their twins in C.
#ifndef TEST_GPU_H
#define TEST_GPU_H

#include "support/test.h"

// Runs `source` after that file as a compute shader, `count` times. Buffer 0 is `in`, and buffer 1 is `out`.
// Its `sin` and `cos` are good only to 2^-11.
void run_on_gpu(const char *file, const char *source, size_t count, const void *in, size_t in_size, void *out,
                size_t out_size);
// The two halves of that, for a test that has a context of its own. The second runs the program that is in use.
uint32_t compile_compute(const char *file, const char *source);
void run_compute(size_t count, const void *in, size_t in_size, void *out, size_t out_size);

#endif
