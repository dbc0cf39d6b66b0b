#include "render/glow.h"

// An instance is two ends.
static const gpu_layout layout = {2 * sizeof(glow_point),
                                  1,
                                  {{0, 4, 0, GPU_FLOAT},
                                   {1, 4, sizeof(glow_point), GPU_FLOAT},
                                   {2, 4, offsetof(glow_point, colour), GPU_FLOAT},
                                   {3, 4, sizeof(glow_point) + offsetof(glow_point, colour), GPU_FLOAT}}};

void glow_create(glow *g) {
    *g = (glow){.program = gpu_program_create("render/shaders/glow.glsl", ""),
                .buffer = gpu_buffer_create(GPU_VERTICES, NULL, 0),
                .state = {.keeps_depth = true, .blend = GPU_OVER_PREMULTIPLIED}};
}

void glow_destroy(glow *g) {
    gpu_program_destroy(g->program);
    gpu_buffer_destroy(g->buffer);
    free(g->ends.items);
}

void glow_sprite(glow *g, glow_point point) {
    glow_line(g, point, point);
}

void glow_line(glow *g, glow_point from, glow_point to) {
    PUSH(g->ends, from);
    PUSH(g->ends, to);
}

void glow_draw(glow *g, const lens *l, draw_stats *stats) {
    if (!g->ends.count)
        return;
    lens_use(l);
    gpu_buffer_replace(g->buffer, g->ends.items, g->ends.count * sizeof(glow_point));
    gpu_draw_triangles(&(gpu_draw){g->program, g->state, .instances = {&layout, g->buffer, 0}, .strip = true}, 4,
                       g->ends.count / 2, stats);
    g->ends.count = 0;
}
