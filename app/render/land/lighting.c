#include "render/land/lighting.h"
#include "base/memory.h"
#include "base/number.h"
#include "render/land/pass.h"

enum { NOISE_SIDE = 256, NOISE_LEVELS = 9 };

// It tiles. Red is cloudy noise, green and blue its slope, and alpha is a fine grain.
static GLuint create_noise(void) {
    uint8_t *pixels = allocate((size_t)NOISE_SIDE * NOISE_SIDE, 4), *next = pixels;
    for (int y = 0; y < NOISE_SIDE; y++)
        for (int x = 0; x < NOISE_SIDE; x++) {
            double channels[4] = {0}, weight = 0.36;
            for (uint64_t cells = 4; cells < NOISE_SIDE; cells *= 2, weight *= 0.58) {
                noise n = noise_at(cells, (x + 0.5) * (double)cells / NOISE_SIDE,
                                   (y + 0.5) * (double)cells / NOISE_SIDE, cells);
                channels[0] += n.value * weight;
                channels[1] += n.dx * 0.06;
                channels[2] += n.dy * 0.06;
                channels[3] += cells >= 32 ? n.value * 0.27 : 0;
            }
            for (int c = 0; c < 4; c++)
                *next++ = (uint8_t)(clamp(channels[c] + 0.5, 0, 1) * 255 + 0.5);
        }
    GLuint texture = texture_create(GL_RGBA8, NOISE_SIDE, NOISE_SIDE, NOISE_LEVELS);
    glTextureSubImage2D(texture, 0, 0, 0, NOISE_SIDE, NOISE_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_REPEAT);
    glGenerateTextureMipmap(texture);
    free(pixels);
    return texture;
}

bool lighting_create(lighting *l, const char *defines, vast_error *error) {
    *l = (lighting){.noise = create_noise()};
    return program_create("land/light.glsl", defines, &l->light_program, error) &&
           program_create("land/sky.glsl", defines, &l->sky_program, error) &&
           program_create("land/water.glsl", defines, &l->water_program, error);
}

static void resize(lighting *l, int width, int height) {
    glDeleteFramebuffers(2, (GLuint[]){l->surfaces, l->output});
    glDeleteTextures(5, (GLuint[]){l->albedo, l->normal, l->depth, l->lit, l->mirrored});
    l->width = width;
    l->height = height;
    l->albedo = texture_create(GL_RGBA8, width, height, 1);
    l->normal = texture_create(GL_RGBA8, width, height, 1);
    l->depth = texture_create(GL_DEPTH_COMPONENT32F, width, height, 1);
    l->lit = texture_create(GL_RGBA8, width, height, 1);
    l->mirrored = texture_create(GL_RGBA8, width, height, 1);
    glTextureParameteri(l->depth, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(l->depth, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    l->surfaces = framebuffer_create(l->albedo, l->normal, l->depth);
    l->output = framebuffer_create(l->lit, 0, l->depth);
}

void lighting_begin(lighting *l, int width, int height) {
    if (width != l->width || height != l->height)
        resize(l, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, l->surfaces);
    glViewport(0, 0, width, height);
    glClear(GL_DEPTH_BUFFER_BIT);
    glBindTextureUnit(UNIT_NOISE, l->noise);
}

// The depth buffer is read while it is tested against, which OpenGL 4.5 allows as long as nothing writes it.
void lighting_finish(lighting *l, bool water, const canvas *target, draw_stats *stats) {
    glBindFramebuffer(GL_FRAMEBUFFER, l->output);
    glBindTextures(0, 3, (GLuint[]){l->albedo, l->normal, l->depth});
    glDepthMask(GL_FALSE);
    glTextureBarrier();
    glDepthFunc(GL_LESS);
    draw_screen(l->light_program, stats);
    glDepthFunc(GL_EQUAL);
    draw_screen(l->sky_program, stats);
    glDepthFunc(GL_GREATER);
    if (water) {
        glCopyImageSubData(l->lit, GL_TEXTURE_2D, 0, 0, 0, 0, l->mirrored, GL_TEXTURE_2D, 0, 0, 0, 0, l->width,
                           l->height, 1);
        glBindTextureUnit(0, l->mirrored);
        draw_screen(l->water_program, stats);
    }
    glDepthMask(GL_TRUE);
    glBindTextures(0, 3, NULL);
    canvas_fill(target, l->output, l->width, l->height);
}
