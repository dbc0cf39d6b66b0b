#include "render/film.h"

#define LARGEST_SUPERSAMPLED_PX 4096

bool film_create(film *f, quality level, vast_error *error) {
    *f = (film){.quality = level};
    return program_create("render/shaders/bloom.glsl", "#define SHRINK", &f->shrink_program, error) &&
           program_create("render/shaders/bloom.glsl", "", &f->spread_program, error) &&
           program_create("render/shaders/tone.glsl", "", &f->tone_programs[0], error) &&
           program_create("render/shaders/tone.glsl", "#define BLOOM", &f->tone_programs[1], error) &&
           program_create("render/shaders/smooth.glsl", "", &f->smooth_program, error);
}

// The first level skips a step at low quality, which saves most of the work, and at high, where the film is larger.
static int bloom_side(const film *f, int side, int level) {
    side >>= level + (f->quality == QUALITY_MEDIUM ? 1 : 2);
    return side > 0 ? side : 1;
}

static void resize(film *f, int width, int height) {
    glDeleteFramebuffers(1, &f->framebuffer);
    glDeleteTextures(2, (GLuint[]){f->colour, f->depth});
    f->width = width;
    f->height = height;
    f->colour = texture_create(GL_RGBA16F, width, height, 1);
    f->depth = texture_create(GL_DEPTH_COMPONENT32F, width, height, 1);
    f->framebuffer = framebuffer_create(f->colour, 0, f->depth);
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        canvas_resize_for_light(&f->bloom[i], bloom_side(f, width, i), bloom_side(f, height, i));
        glClearTexImage(f->bloom[i].texture, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    canvas_resize(&f->toned, width, height);
}

void film_begin(film *f, const canvas *target) {
    int scale = f->quality == QUALITY_HIGH && 2 * target->width <= LARGEST_SUPERSAMPLED_PX &&
                        2 * target->height <= LARGEST_SUPERSAMPLED_PX
                    ? 2
                    : 1;
    if (f->width != scale * target->width || f->height != scale * target->height)
        resize(f, scale * target->width, scale * target->height);
    glBindFramebuffer(GL_FRAMEBUFFER, f->framebuffer);
    glViewport(0, 0, f->width, f->height);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

lens film_lens(const film *f, vec3s pos, versors rotation, float fov, float near_units) {
    return (lens){pos, rotation, fov, near_units, (float)f->width / (float)f->height, (float)f->height};
}

static void draw_level(const canvas *level, GLuint program, GLuint from, draw_stats *stats) {
    canvas_use(level);
    glBindTextureUnit(0, from);
    glProgramUniform2f(program, 0, 1 / (float)level->width, 1 / (float)level->height);
    draw_screen(program, stats);
}

// Bjørge, "Bandwidth-efficient rendering", 2015: down a chain of halvings, and back up it.
static void make_bloom(const film *f, GLuint light, draw_stats *stats) {
    for (int i = 0; i < BLOOM_LEVELS; i++)
        draw_level(&f->bloom[i], f->shrink_program, i ? f->bloom[i - 1].texture : light, stats);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = BLOOM_LEVELS - 2; i >= 0; i--)
        draw_level(&f->bloom[i], f->spread_program, f->bloom[i + 1].texture, stats);
    glDisable(GL_BLEND);
}

void film_develop(film *f, GLuint light, const film_look *look, const canvas *target, draw_stats *stats) {
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    if (look->bloom > 0)
        make_bloom(f, light, stats);
    canvas_use(f->quality == QUALITY_LOW ? target : &f->toned);
    glBindTextures(0, 2, (GLuint[]){light, f->bloom[0].texture});
    GLuint tone = f->tone_programs[look->bloom > 0];
    glProgramUniform3f(tone, 0, look->exposure, look->bloom, look->vignette);
    draw_screen(tone, stats);
    if (f->width != target->width)
        canvas_fill(target, f->toned.framebuffer, f->width, f->height);
    else if (f->quality != QUALITY_LOW) {
        canvas_use(target);
        glBindTextureUnit(0, f->toned.texture);
        draw_screen(f->smooth_program, stats);
    }
}
