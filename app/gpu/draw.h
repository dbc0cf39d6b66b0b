// A draw says all that it needs but for textures and uniforms, so none is changed by the one before.
#ifndef APP_GPU_DRAW_H
#define APP_GPU_DRAW_H

#include "gpu/buffer.h"
#include "gpu/framebuffer.h"
#include "gpu/program.h"

// Which fragments pass, by how they lie to what is there.
typedef enum gpu_depth_test { GPU_NEARER, GPU_NEARER_OR_LEVEL, GPU_FARTHER, GPU_ANY_DEPTH } gpu_depth_test;

typedef enum gpu_blend {
    GPU_OPAQUE,
    GPU_ADD,
    GPU_MULTIPLY,
    GPU_OVER, // By the fragment's alpha. It leaves the alpha that is there.
    GPU_OVER_PREMULTIPLIED
} gpu_blend;

typedef enum gpu_channels { GPU_RGB_AND_ALPHA, GPU_RGB_ALONE, GPU_NO_COLOUR } gpu_channels;

// All zeros draws a solid from both sides.
typedef struct gpu_state {
    gpu_depth_test depth_test;
    bool keeps_depth; // It is tested, and not written.
    bool culls_backs; // Fronts are counter-clockwise.
    gpu_blend blend;
    gpu_channels channels;
    // Bits of the stencil: those that a fragment sets, those that it needs to be set, and those that it needs clear.
    uint8_t marks, where_marked, where_unmarked;
    gpu_rectangle scissor; // No width: none.
} gpu_state;

// Integers become fractions of their largest.
typedef enum gpu_scalar { GPU_FLOAT, GPU_INT16, GPU_UINT8 } gpu_scalar;

typedef struct gpu_attribute {
    unsigned location, count;
    size_t offset;
    gpu_scalar type;
} gpu_attribute;

// It must not change or move while it may be drawn with.
typedef struct gpu_layout {
    size_t stride;
    unsigned instances_each; // That share an item. Zero: the items are vertices.
    gpu_attribute attributes[6];
} gpu_layout;

// With no layout there is none.
typedef struct gpu_stream {
    const gpu_layout *layout;
    const gpu_buffer *buffer;
    size_t first;
} gpu_stream;

typedef struct gpu_draw {
    gpu_program *program;
    gpu_state state;
    gpu_stream vertices, instances;
    const gpu_buffer *indices; // May be NULL.
    bool strip;
} gpu_draw;

// `count` is of indices, or else of vertices.
void gpu_draw_triangles(const gpu_draw *draw, size_t count, size_t instances, draw_stats *stats);
// One triangle, whose shader puts it over the whole framebuffer.
void gpu_draw_screen(gpu_program *program, gpu_state state, draw_stats *stats);
// The same over a layer of a texture, once. It leaves no framebuffer in use.
void gpu_paint_texture(const gpu_texture *t, int layer, gpu_program *program);

#endif
