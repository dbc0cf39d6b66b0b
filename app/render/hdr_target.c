#include "render/hdr_target.h"

#define LARGEST_SUPERSAMPLED_PX 4096

bool hdr_target_create(hdr_target *hdr, quality level, vast_error *error) {
    *hdr = (hdr_target){.quality = level};
    return program_create("render/shaders/bloom.glsl", "#define SHRINK", &hdr->shrink_program, error) &&
           program_create("render/shaders/bloom.glsl", "", &hdr->spread_program, error) &&
           program_create("render/shaders/tone_map.glsl", "", &hdr->tone_programs[0], error) &&
           program_create("render/shaders/tone_map.glsl", "#define BLOOM", &hdr->tone_programs[1], error) &&
           program_create("render/shaders/fxaa.glsl", "", &hdr->smooth_program, error);
}

// The first level skips a step at low quality, which saves most of the work, and at high, where the HDR target is
// larger.
static int bloom_side(const hdr_target *hdr, int side, int level) {
    side >>= level + (hdr->quality == QUALITY_MEDIUM ? 1 : 2);
    return side > 0 ? side : 1;
}

static void resize(hdr_target *hdr, int width, int height) {
    glDeleteFramebuffers(1, &hdr->framebuffer);
    glDeleteTextures(2, (GLuint[]){hdr->colour, hdr->depth});
    hdr->width = width;
    hdr->height = height;
    hdr->colour = texture_create(GL_RGBA16F, width, height, 1);
    hdr->depth = texture_create(GL_DEPTH_COMPONENT32F, width, height, 1);
    hdr->framebuffer = framebuffer_create(hdr->colour, 0, hdr->depth);
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        render_target_resize_for_light(&hdr->bloom[i], bloom_side(hdr, width, i), bloom_side(hdr, height, i));
        glClearTexImage(hdr->bloom[i].texture, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    render_target_resize(&hdr->toned, width, height);
}

void hdr_target_begin(hdr_target *hdr, const render_target *target) {
    int scale = hdr->quality == QUALITY_HIGH && 2 * target->width <= LARGEST_SUPERSAMPLED_PX &&
                        2 * target->height <= LARGEST_SUPERSAMPLED_PX
                    ? 2
                    : 1;
    if (hdr->width != scale * target->width || hdr->height != scale * target->height)
        resize(hdr, scale * target->width, scale * target->height);
    glBindFramebuffer(GL_FRAMEBUFFER, hdr->framebuffer);
    glViewport(0, 0, hdr->width, hdr->height);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

lens hdr_target_lens(const hdr_target *hdr, vec3s pos, versors rotation, float fov, float near_units) {
    return (lens){pos, rotation, fov, near_units, (float)hdr->width / (float)hdr->height, (float)hdr->height};
}

static void draw_level(const render_target *level, GLuint program, GLuint from, draw_stats *stats) {
    render_target_use(level);
    glBindTextureUnit(0, from);
    glProgramUniform2f(program, 0, 1 / (float)level->width, 1 / (float)level->height);
    draw_screen(program, stats);
}

// Bjørge, "Bandwidth-efficient rendering", 2015: down a chain of halvings, and back up it.
static void make_bloom(const hdr_target *hdr, GLuint light, draw_stats *stats) {
    for (int i = 0; i < BLOOM_LEVELS; i++)
        draw_level(&hdr->bloom[i], hdr->shrink_program, i ? hdr->bloom[i - 1].texture : light, stats);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = BLOOM_LEVELS - 2; i >= 0; i--)
        draw_level(&hdr->bloom[i], hdr->spread_program, hdr->bloom[i + 1].texture, stats);
    glDisable(GL_BLEND);
}

void hdr_target_resolve(hdr_target *hdr, GLuint light, const tone_mapping *look, const render_target *target,
                        draw_stats *stats) {
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    if (look->bloom > 0)
        make_bloom(hdr, light, stats);
    render_target_use(hdr->quality == QUALITY_LOW ? target : &hdr->toned);
    glBindTextures(0, 2, (GLuint[]){light, hdr->bloom[0].texture});
    GLuint tone = hdr->tone_programs[look->bloom > 0];
    glProgramUniform3f(tone, 0, look->exposure, look->bloom, look->vignette);
    draw_screen(tone, stats);
    if (hdr->width != target->width)
        render_target_fill(target, hdr->toned.framebuffer, hdr->width, hdr->height);
    else if (hdr->quality != QUALITY_LOW) {
        render_target_use(target);
        glBindTextureUnit(0, hdr->toned.texture);
        draw_screen(hdr->smooth_program, stats);
    }
}
