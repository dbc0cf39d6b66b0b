#include "gpu/render_target.h"
#include "base/memory.h"
#include "base/png.h"

#include <string.h>

static void resize(render_target *target, gpu_format format, int width, int height) {
    if (target->width == width && target->height == height && target->texture->desc.format == format)
        return;
    render_target_destroy(target);
    gpu_texture *texture = gpu_texture_create(&(gpu_texture_desc){format, width, height, .levels = 1}, NULL);
    *target = (render_target){width, height, texture, gpu_framebuffer_create(&(gpu_attachments){.colours = {texture}})};
}

void render_target_resize(render_target *target, int width, int height) {
    resize(target, GPU_RGBA8, width, height);
}

void render_target_resize_for_light(render_target *target, int width, int height) {
    resize(target, GPU_RGBA16F, width, height);
}

void render_target_destroy(render_target *target) {
    gpu_framebuffer_destroy(target->framebuffer);
    gpu_texture_destroy(target->texture);
    *target = (render_target){0};
}

void render_target_use(const render_target *target) {
    gpu_framebuffer_use(target->framebuffer);
}

void render_target_fill(const render_target *target, const gpu_framebuffer *from) {
    gpu_framebuffer_copy(from, target->framebuffer, (gpu_rectangle){0, 0, target->width, target->height});
}

void render_target_to_window(const render_target *target) {
    gpu_framebuffer_copy(target->framebuffer, NULL, (gpu_rectangle){0, 0, target->width, target->height});
}

uint8_t *render_target_read(const render_target *target) {
    size_t width = (size_t)target->width, height = (size_t)target->height;
    uint8_t *rgba = allocate(width * height, 4), *rgb = allocate(width * height, 3);
    gpu_framebuffer_read(target->framebuffer, rgba);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            memcpy(rgb + 3 * (y * width + x), rgba + 4 * ((height - 1 - y) * width + x), 3);
    free(rgba);
    return rgb;
}

bool render_target_save_png(const render_target *target, const char *file, vast_error *error) {
    uint8_t *pixels = render_target_read(target);
    bool saved = png_save(file, pixels, target->width, target->height, error);
    free(pixels);
    return saved;
}
