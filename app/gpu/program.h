// Shaders, in the GLSL that ES 3.0 and OpenGL 3.3 share, with these additions:
//   - One file holds both stages, under VERTEX and FRAGMENT. VARYING is `out` in the one and `in` in the other.
//   - `#include "name"` takes a file by its path from app/ or shaders/.
//   - A line that starts `layout(binding = N) uniform` or `layout(std140, binding = N) uniform` works everywhere.
//   - `precise`, and EARLY_TESTS on a line of its own, do nothing where the driver lacks them.
//   - Clip space's z runs from 0 to w. See shaders/depth.glsl for EVEN_DEPTH.
#ifndef APP_GPU_PROGRAM_H
#define APP_GPU_PROGRAM_H

#include "gpu/gpu.h"

typedef struct gpu_program gpu_program;

// `defines` goes before the file.
gpu_program *gpu_program_create(const char *file, const char *defines);
// For gpu/compute.h. It is GLSL 4.30, and COMPUTE is defined.
gpu_program *gpu_program_create_compute(const char *file, const char *defines);
void gpu_program_destroy(gpu_program *p);
// Sets a uniform of floats, or an array of vec4, until it is next set. One that the program has no use for
// is passed over.
void gpu_program_set(gpu_program *p, const char *name, const void *floats, size_t size);
#define GPU_SET_ARRAY(program, name, array) gpu_program_set(program, name, array, sizeof(array))
#define GPU_SET_FLOATS(program, name, ...) GPU_SET_ARRAY(program, name, ((const float[]){__VA_ARGS__}))

#endif
