#include "scenes/galaxy/render/star_sprites.h"

#define USUAL_HEIGHT_PX 540

static const gpu_layout layout = {
    sizeof(spark), 0, {{0, 3, offsetof(spark, x_px), GPU_FLOAT}, {1, 3, offsetof(spark, colour), GPU_FLOAT}}};

void star_sprites_create(star_sprites *s) {
    *s = (star_sprites){.program = gpu_program_create("scenes/galaxy/shaders/star_sprites.glsl", ""),
                        .buffer = gpu_buffer_create(GPU_VERTICES, NULL, 0)};
}

void star_sprites_destroy(star_sprites *s) {
    gpu_program_destroy(s->program);
    gpu_buffer_destroy(s->buffer);
    free(s->corners.items);
}

// Once for each corner of its triangle: a software renderer fetches that far faster than an instance or a buffer.
void star_sprites_add(star_sprites *s, spark added) {
    for (int corner = 0; corner < 3; corner++)
        PUSH(s->corners, added);
}

void star_sprites_draw(star_sprites *s, const hdr_target *hdr, draw_stats *stats) {
    if (!s->corners.count)
        return;
    gpu_buffer_replace(s->buffer, s->corners.items, s->corners.count * sizeof(spark));
    GPU_SET_FLOATS(s->program, "picture", (float)hdr->width, (float)hdr->height, (float)hdr->height / USUAL_HEIGHT_PX);
    gpu_draw_triangles(&(gpu_draw){s->program, sky_state(GPU_ADD), .vertices = {&layout, s->buffer, 0}},
                       s->corners.count, 1, stats);
    s->corners.count = 0;
}
