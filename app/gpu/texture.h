// Pictures that shaders read.
#ifndef APP_GPU_TEXTURE_H
#define APP_GPU_TEXTURE_H

#include "gpu/gpu.h"

// Those of half floats are uploaded from floats. GPU_R32F is for compute shaders. It and GPU_RGBA16UI need GPU_NEAREST.
typedef enum gpu_format {
    GPU_RGBA8,
    GPU_R8,
    GPU_RG16F,
    GPU_RGBA16F,
    GPU_RGBA16UI,
    GPU_R32F,
    GPU_DEPTH,
    GPU_DEPTH_STENCIL
} gpu_format;
// Shadow maps are an array of depths that a shader compares with.
typedef enum gpu_texture_kind { GPU_FLAT, GPU_VOLUME, GPU_ARRAY, GPU_SHADOW_MAPS } gpu_texture_kind;
typedef enum gpu_filter { GPU_LINEAR, GPU_LINEAR_IN_ONE_LEVEL, GPU_NEAREST } gpu_filter;
typedef enum gpu_wrap { GPU_CLAMP, GPU_REPEAT, GPU_MIRROR } gpu_wrap;

enum { GPU_ALL_LEVELS = 32, GPU_TEXTURE_UNITS = 10 };
// No driver's limits are lower.
enum { GPU_MOST_TEXELS_A_SIDE = 2048, GPU_MOST_LAYERS = 256 };

typedef struct gpu_texture_desc {
    gpu_format format;
    int width, height;
    int levels;        // The most. Zero: one.
    gpu_filter filter; // Depths that are not compared are never filtered.
    gpu_wrap wrap;
    gpu_texture_kind kind;
    int layers;
} gpu_texture_desc;

typedef struct gpu_texture {
    gpu_texture_desc desc;
    uint32_t name;
    gpu_wrap wrap_u, wrap_v;
} gpu_texture;

// `texels` may be NULL.
gpu_texture *gpu_texture_create(const gpu_texture_desc *desc, const void *texels);
// A square of four bytes a texel that repeats, with all its smaller levels.
gpu_texture *gpu_texture_tiling(int side, gpu_filter filter, const void *texels);
void gpu_texture_destroy(gpu_texture *t);
// Fills a flat one, bottom row first, and its smaller levels.
void gpu_texture_upload(const gpu_texture *t, const void *texels);
// Fills whole rows of one layer of an array, in its largest level.
void gpu_texture_write_rows(const gpu_texture *t, int layer, int first_row, int rows, const void *texels);
// After the largest level has been drawn or written.
void gpu_texture_make_levels(const gpu_texture *t);
void gpu_texture_set_wrap(gpu_texture *t, gpu_wrap u, gpu_wrap v);
// For the sampler with that binding. NULL does nothing.
void gpu_bind_texture(unsigned unit, const gpu_texture *t);

#endif
