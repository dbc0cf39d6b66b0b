#include "gpu/render_target.h"
#include "base/memory.h"
#include "base/png.h"

static void resize(render_target *target, GLenum format, int width, int height) {
    if (target->width == width && target->height == height)
        return;
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    *target = (render_target){width, height, texture_create(format, width, height, 1), 0};
    target->framebuffer = framebuffer_create(target->texture, 0, 0);
}

void render_target_resize(render_target *target, int width, int height) {
    resize(target, GL_RGBA8, width, height);
}

void render_target_resize_for_light(render_target *target, int width, int height) {
    resize(target, GL_RGBA16F, width, height);
}

void render_target_use(const render_target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

void render_target_fill(const render_target *target, GLuint framebuffer, int width, int height) {
    glBlitNamedFramebuffer(framebuffer, target->framebuffer, 0, 0, width, height, 0, 0, target->width, target->height,
                           GL_COLOR_BUFFER_BIT, width == target->width ? GL_NEAREST : GL_LINEAR);
}

void render_target_to_window(const render_target *target) {
    glBlitNamedFramebuffer(target->framebuffer, 0, 0, 0, target->width, target->height, 0, 0, target->width,
                           target->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

uint8_t *render_target_read(const render_target *target) {
    size_t row = (size_t)target->width * 3;
    uint8_t *pixels = allocate((size_t)target->height, row);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    for (int y = 0; y < target->height; y++)
        glReadPixels(0, target->height - 1 - y, target->width, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels + (size_t)y * row);
    return pixels;
}

bool render_target_save_png(const render_target *target, const char *file, vast_error *error) {
    uint8_t *pixels = render_target_read(target);
    bool saved = png_save(file, pixels, target->width, target->height, error);
    free(pixels);
    return saved;
}
