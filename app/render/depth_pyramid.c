#include "render/depth_pyramid.h"

// As in shaders/pyramid.glsl and shaders/pyramid_reduce.glsl.
enum { UNIT_PYRAMID = 2, TAPS = 8, GROUP_SIDE = 8 };

void depth_pyramid_create(depth_pyramid *p) {
    *p = (depth_pyramid){.program = gpu_program_create_compute("render/shaders/pyramid_reduce.glsl", "")};
}

void depth_pyramid_destroy(depth_pyramid *p) {
    gpu_program_destroy(p->program);
    gpu_texture_destroy(p->texture);
}

static int side_at(int pixels, int level) {
    return pixels >> (level + 1) ? pixels >> (level + 1) : 1;
}

// It ends at the first level that one test can read whole.
static void resize(depth_pyramid *p, int width, int height) {
    if (p->width == width && p->height == height)
        return;
    int levels = 1;
    while (side_at(width > height ? width : height, levels - 1) > TAPS)
        levels++;
    gpu_texture_destroy(p->texture);
    p->texture = gpu_texture_create(
        &(gpu_texture_desc){GPU_R32F, side_at(width, 0), side_at(height, 0), levels, .filter = GPU_NEAREST}, NULL);
    p->width = width;
    p->height = height;
}

static size_t groups_at(int pixels, int level) {
    return (size_t)(side_at(pixels, level) + GROUP_SIDE - 1) / GROUP_SIDE;
}

void depth_pyramid_fill(depth_pyramid *p) {
    const gpu_framebuffer *picture = gpu_framebuffer_in_use();
    resize(p, picture->width, picture->height);
    gpu_framebuffer_use(NULL);
    depth_pyramid_use(p, p->program);
    for (int level = 0; level < p->texture->desc.levels; level++) {
        gpu_bind_texture(UNIT_PYRAMID, level ? p->texture : picture->attached.depth);
        gpu_bind_image(p->texture, level);
        GPU_SET_FLOATS(p->program, "filled_level", (float)level);
        gpu_dispatch(p->program, groups_at(p->width, level), groups_at(p->height, level));
        gpu_barrier();
    }
    gpu_bind_texture(UNIT_PYRAMID, p->texture);
    gpu_framebuffer_use(picture);
}

void depth_pyramid_use(const depth_pyramid *p, gpu_program *program) {
    if (!p) {
        GPU_SET_FLOATS(program, "pyramid_shape", 0, 0, 0);
        return;
    }
    GPU_SET_FLOATS(program, "pyramid_shape", (float)p->width, (float)p->height, (float)p->texture->desc.levels);
    gpu_bind_texture(UNIT_PYRAMID, p->texture);
}
