#include "gpu/render_target.h"
#include "base/memory.h"
#include "base/png.h"

static void resize(render_target *c, GLenum format, int width, int height) {
    if (c->width == width && c->height == height)
        return;
    glDeleteFramebuffers(1, &c->framebuffer);
    glDeleteTextures(1, &c->texture);
    *c = (render_target){width, height, texture_create(format, width, height, 1), 0};
    c->framebuffer = framebuffer_create(c->texture, 0, 0);
}

void render_target_resize(render_target *c, int width, int height) {
    resize(c, GL_RGBA8, width, height);
}

void render_target_resize_for_light(render_target *c, int width, int height) {
    resize(c, GL_RGBA16F, width, height);
}

void render_target_use(const render_target *c) {
    glBindFramebuffer(GL_FRAMEBUFFER, c->framebuffer);
    glViewport(0, 0, c->width, c->height);
}

void render_target_fill(const render_target *c, GLuint framebuffer, int width, int height) {
    glBlitNamedFramebuffer(framebuffer, c->framebuffer, 0, 0, width, height, 0, 0, c->width, c->height,
                           GL_COLOR_BUFFER_BIT, width == c->width ? GL_NEAREST : GL_LINEAR);
}

void render_target_to_window(const render_target *c) {
    glBlitNamedFramebuffer(c->framebuffer, 0, 0, 0, c->width, c->height, 0, 0, c->width, c->height, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

uint8_t *render_target_read(const render_target *c) {
    size_t row = (size_t)c->width * 3;
    uint8_t *pixels = allocate((size_t)c->height, row);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, c->framebuffer);
    for (int y = 0; y < c->height; y++)
        glReadPixels(0, c->height - 1 - y, c->width, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels + (size_t)y * row);
    return pixels;
}

bool render_target_save_png(const render_target *c, const char *file, vast_error *error) {
    uint8_t *pixels = render_target_read(c);
    bool saved = png_save(file, pixels, c->width, c->height, error);
    free(pixels);
    return saved;
}
