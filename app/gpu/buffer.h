// Vertices, indices, tables and uniform blocks.
#ifndef APP_GPU_BUFFER_H
#define APP_GPU_BUFFER_H

#include "gpu/gpu.h"

// A table is rows of 16 bytes, which a vertex shader reads by number with gpu/shaders/table.glsl.
// The largest 16-bit index is not for use: WebGL takes it for the end of a strip.
typedef enum gpu_buffer_kind { GPU_VERTICES, GPU_INDICES_16, GPU_INDICES_32, GPU_TABLE } gpu_buffer_kind;

typedef struct gpu_buffer {
    gpu_buffer_kind kind;
    uint32_t name;
    size_t size;
    uint8_t *rows; // Where a table is a texture: a copy, since that is written in whole lines.
} gpu_buffer;

// With NULL `bytes`, it is to be written later.
gpu_buffer *gpu_buffer_create(gpu_buffer_kind kind, const void *bytes, size_t size);
void gpu_buffer_destroy(gpu_buffer *b);
// For what is drawn once. Draws that were made before keep what they had.
void gpu_buffer_replace(gpu_buffer *b, const void *bytes, size_t size);
void gpu_buffer_write(gpu_buffer *b, size_t offset, const void *bytes, size_t size);
// Keeps what it holds.
void gpu_buffer_grow(gpu_buffer *b, size_t size);
void gpu_bind_table(const gpu_buffer *table);

// Fills the uniform block with that binding.
enum { GPU_BLOCKS = 3 };
void gpu_fill_block(unsigned binding, const void *block, size_t size);

#endif
