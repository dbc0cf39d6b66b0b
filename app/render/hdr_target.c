#include "render/hdr_target.h"

#define LARGEST_SUPERSAMPLED_PX 4096

bool hdr_target_create(hdr_target *f, quality level, vast_error *error) {
    *f = (hdr_target){.quality = level};
    return program_create("render/shaders/bloom.glsl", "#define SHRINK", &f->shrink_program, error) &&
           program_create("render/shaders/bloom.glsl", "", &f->spread_program, error) &&
           program_create("render/shaders/tone_map.glsl", "", &f->tone_programs[0], error) &&
           program_create("render/shaders/tone_map.glsl", "#define BLOOM", &f->tone_programs[1], error) &&
           program_create("render/shaders/fxaa.glsl", "", &f->smooth_program, error);
}

// The first level skips a step at low quality, which saves most of the work, and at high, where the HDR target is
// larger.
static int bloom_side(const hdr_target *f, int side, int level) {
    side >>= level + (f->quality == QUALITY_MEDIUM ? 1 : 2);
    return side > 0 ? side : 1;
}

static void resize(hdr_target *f, int width, int height) {
    glDeleteFramebuffers(1, &f->framebuffer);
    glDeleteTextures(2, (GLuint[]){f->colour, f->depth});
    f->width = width;
    f->height = height;
    f->colour = texture_create(GL_RGBA16F, width, height, 1);
    f->depth = texture_create(GL_DEPTH_COMPONENT32F, width, height, 1);
    f->framebuffer = framebuffer_create(f->colour, 0, f->depth);
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        render_target_resize_for_light(&f->bloom[i], bloom_side(f, width, i), bloom_side(f, height, i));
        glClearTexImage(f->bloom[i].texture, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    render_target_resize(&f->toned, width, height);
}

void hdr_target_begin(hdr_target *f, const render_target *target) {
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

lens hdr_target_lens(const hdr_target *f, vec3s pos, versors rotation, float fov, float near_units) {
    return (lens){pos, rotation, fov, near_units, (float)f->width / (float)f->height, (float)f->height};
}

static void draw_level(const render_target *level, GLuint program, GLuint from, draw_stats *stats) {
    render_target_use(level);
    glBindTextureUnit(0, from);
    glProgramUniform2f(program, 0, 1 / (float)level->width, 1 / (float)level->height);
    draw_screen(program, stats);
}

// Bjørge, "Bandwidth-efficient rendering", 2015: down a chain of halvings, and back up it.
static void make_bloom(const hdr_target *f, GLuint light, draw_stats *stats) {
    for (int i = 0; i < BLOOM_LEVELS; i++)
        draw_level(&f->bloom[i], f->shrink_program, i ? f->bloom[i - 1].texture : light, stats);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = BLOOM_LEVELS - 2; i >= 0; i--)
        draw_level(&f->bloom[i], f->spread_program, f->bloom[i + 1].texture, stats);
    glDisable(GL_BLEND);
}

void hdr_target_resolve(hdr_target *f, GLuint light, const tone_mapping *look, const render_target *target,
                        draw_stats *stats) {
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    if (look->bloom > 0)
        make_bloom(f, light, stats);
    render_target_use(f->quality == QUALITY_LOW ? target : &f->toned);
    glBindTextures(0, 2, (GLuint[]){light, f->bloom[0].texture});
    GLuint tone = f->tone_programs[look->bloom > 0];
    glProgramUniform3f(tone, 0, look->exposure, look->bloom, look->vignette);
    draw_screen(tone, stats);
    if (f->width != target->width)
        render_target_fill(target, f->toned.framebuffer, f->width, f->height);
    else if (f->quality != QUALITY_LOW) {
        render_target_use(target);
        glBindTextureUnit(0, f->toned.texture);
        draw_screen(f->smooth_program, stats);
    }
}
