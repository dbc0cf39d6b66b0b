#include "render/land/lighting.h"
#include "base/memory.h"
#include "base/number.h"
#include "model/trees.h"

#include <stdio.h>

enum { NOISE_SIDE = 256 };
// Water seeks what it mirrors for one pixel in so many, each way.
enum { PIXELS_A_SEARCH = 4 };

// Frees the pixels.
static GLuint upload_pattern(vast_model_texture pattern, bool coarse) {
    GLuint texture = texture_tiling((int)pattern.width, pattern.pixels);
    if (coarse)
        glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    free((void *)pattern.pixels);
    return texture;
}

// It tiles. Red is cloudy noise, green and blue its slope, and alpha is a fine grain.
static vast_model_texture paint_noise(void) {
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
    return (vast_model_texture){NOISE_SIDE, NOISE_SIDE, pixels};
}

static bool create_programs(lighting_programs *p, shader_variant kind, const char *more, vast_error *error) {
    char ground[64];
    snprintf(ground, sizeof ground, "%s\n#define GROUND", more);
    return pass_program("light", kind, ground, &p->ground, error) &&
           pass_program("light", kind, more, &p->rest, error) &&
           pass_program(kind.ring ? "walls" : "sky", kind, more, &p->sky, error);
}

bool lighting_create(lighting *l, shader_variant kind, vast_error *error) {
    *l = (lighting){.noise = upload_pattern(paint_noise(), kind.coarse),
                    .litter = upload_pattern(leaves_paint_litter(), kind.coarse)};
    return create_programs(&l->programs[0], kind, "", error) &&
           create_programs(&l->programs[1], kind, "#define LAMPS", error) &&
           (!kind.ring || pass_program("water", kind, "#define MASK", &l->water_mask_program, error)) &&
           pass_program("water", kind, "#define SEARCH", &l->water_search_program, error) &&
           pass_program("water", kind, "", &l->water_program, error);
}

static GLuint with_stencil(GLuint first, GLuint second, GLuint depth) {
    GLuint framebuffer = framebuffer_create(first, second, depth);
    glNamedFramebufferTexture(framebuffer, GL_STENCIL_ATTACHMENT, depth, 0);
    return framebuffer;
}

static int searches_in(int pixels) {
    return (pixels + PIXELS_A_SEARCH - 1) / PIXELS_A_SEARCH;
}

static void resize(lighting *l, int width, int height) {
    glDeleteFramebuffers(4, (GLuint[]){l->surfaces, l->lamps, l->output, l->search});
    glDeleteTextures(7, (GLuint[]){l->albedo, l->normal, l->depth, l->lamplight, l->lit, l->mirrored, l->found});
    l->width = width;
    l->height = height;
    l->albedo = texture_create(GL_RGBA8, width, height, 1);
    l->normal = texture_create(GL_RGBA8, width, height, 1);
    l->depth = texture_create(GL_DEPTH32F_STENCIL8, width, height, 1);
    l->lamplight = texture_create(GL_RGBA16F, width, height, 1);
    l->lit = texture_create(GL_RGBA8, width, height, 1);
    l->mirrored = texture_create(GL_RGBA8, width, height, 1);
    l->found = texture_create(GL_RGBA8, searches_in(width), searches_in(height), 1);
    glTextureParameteri(l->depth, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(l->depth, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    l->surfaces = with_stencil(l->albedo, l->normal, l->depth);
    l->lamps = with_stencil(l->lamplight, 0, l->depth);
    l->output = with_stencil(l->lit, 0, l->depth);
    l->search = framebuffer_create(l->found, 0, 0);
}

void lighting_bind_patterns(const lighting *l) {
    glBindTextureUnit(UNIT_NOISE, l->noise);
    glBindTextureUnit(UNIT_LITTER, l->litter);
}

void lighting_begin(lighting *l, int width, int height) {
    if (width != l->width || height != l->height)
        resize(l, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, l->surfaces);
    glViewport(0, 0, width, height);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void lighting_begin_ground(void) {
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, STENCIL_GROUND, STENCIL_GROUND);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
}

// The depth buffer is read while it is tested against, which OpenGL 4.5 allows as long as nothing writes it.
static void begin_reading(const lighting *l, GLuint framebuffer) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindTextures(0, 3, (GLuint[]){l->albedo, l->normal, l->depth});
    glDepthMask(GL_FALSE);
    glDisable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glTextureBarrier();
}

void lighting_begin_lamps(const lighting *l) {
    begin_reading(l, l->lamps);
    glClearNamedFramebufferfv(l->lamps, GL_COLOR, 0, (float[4]){0});
}

// Deep water has no bed, and the wall that would show there is not worth painting. It is left a lake's colour, for
// other lakes to mirror.
static void mark_ring_water(const lighting *l, draw_stats *stats) {
    glClearNamedFramebufferfv(l->output, GL_COLOR, 0, (float[4]){0.22f, 0.42f, 0.6f, 1});
    pass_begin_marking(STENCIL_WATER);
    glDepthFunc(GL_ALWAYS);
    draw_screen(l->water_mask_program, stats);
    pass_end_marking();
}

void lighting_shine(const lighting *l, bool with_lamps, draw_stats *stats) {
    const lighting_programs *programs = &l->programs[with_lamps];
    begin_reading(l, l->output);
    glBindTextureUnit(3, l->lamplight);
    glEnable(GL_STENCIL_TEST);
    if (l->water_mask_program)
        mark_ring_water(l, stats);
    glDepthFunc(GL_LESS);
    glStencilFunc(GL_EQUAL, STENCIL_GROUND, STENCIL_GROUND);
    draw_screen(programs->ground, stats);
    glStencilFunc(GL_NOTEQUAL, STENCIL_GROUND, STENCIL_GROUND);
    draw_screen(programs->rest, stats);
    glStencilFunc(GL_EQUAL, 0, STENCIL_WATER);
    glDepthFunc(GL_EQUAL);
    draw_screen(programs->sky, stats);
    glDisable(GL_STENCIL_TEST);
    glDepthFunc(GL_GREATER);
}

static void search_mirror(const lighting *l, draw_stats *stats) {
    glBindFramebuffer(GL_FRAMEBUFFER, l->search);
    glViewport(0, 0, searches_in(l->width), searches_in(l->height));
    glClear(GL_COLOR_BUFFER_BIT);
    draw_screen(l->water_search_program, stats);
    glBindFramebuffer(GL_FRAMEBUFFER, l->output);
    glViewport(0, 0, l->width, l->height);
}

void lighting_add_water(const lighting *l, draw_stats *stats) {
    search_mirror(l, stats);
    glCopyImageSubData(l->lit, GL_TEXTURE_2D, 0, 0, 0, 0, l->mirrored, GL_TEXTURE_2D, 0, 0, 0, 0, l->width, l->height,
                       1);
    glBindTextures(0, 2, (GLuint[]){l->mirrored, l->found});
    if (l->water_mask_program)
        glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, STENCIL_WATER, STENCIL_WATER);
    draw_screen(l->water_program, stats);
    glDisable(GL_STENCIL_TEST);
}

void lighting_finish(const lighting *l, const render_target *target) {
    glDepthMask(GL_TRUE);
    glBindTextures(0, 4, NULL);
    render_target_fill(target, l->output, l->width, l->height);
}
