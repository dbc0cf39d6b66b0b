#include "scenes/galaxy/render/haze.h"
#include "base/memory.h"
#include "base/number.h"
#include "scenes/galaxy/cosmos/spiral.h"

#include <stdio.h>

enum { SHAPE_SIDE = 320 };
#define RADIUS_KLY ((float)(SPIRAL_RADIUS_LY / 1000))
#define DETAIL_REACH_KLY 45.0f
#define MATTER_KLY 2 // Farther from the plane there is too little for its detail to show.
// At low quality, an eye that moves and turns less than this in a frame gets a wider picture, which serves for many.
#define STILL_LY 0.02
#define STILL_TURN 0.045f
#define WIDENING 1.25f

static const struct {
    int map_side, cloud_side, steps, shrink;
} levels[] = {
    [QUALITY_LOW] = {1024, 64, 12, 2}, [QUALITY_MEDIUM] = {2048, 128, 20, 1}, [QUALITY_HIGH] = {2048, 128, 28, 2}};

static GLuint shape_texture(uint64_t seed) {
    vec4s *samples = allocate((size_t)SHAPE_SIDE * SHAPE_SIDE, sizeof *samples), *next = samples;
    for (int row = 0; row < SHAPE_SIDE; row++)
        for (int column = 0; column < SHAPE_SIDE; column++) {
            spiral_sample s = spiral_at(seed, ((2.0 * column + 1) / SHAPE_SIDE - 1) * SPIRAL_RADIUS_LY,
                                        ((2.0 * row + 1) / SHAPE_SIDE - 1) * SPIRAL_RADIUS_LY);
            *next++ = (vec4s){{(float)s.old, (float)s.young, (float)s.lanes, (float)s.disc}};
        }
    GLuint texture = texture_create(GL_RGBA32F, SHAPE_SIDE, SHAPE_SIDE, 1);
    glTextureSubImage2D(texture, 0, 0, 0, SHAPE_SIDE, SHAPE_SIDE, GL_RGBA, GL_FLOAT, samples);
    free(samples);
    return texture;
}

static bool bake_map(haze *h, int side, uint64_t seed, vast_error *error) {
    GLuint program;
    TRY(program_create("scenes/galaxy/shaders/map.glsl", "", &program, error));
    h->map = texture_create(GL_RGBA8, side, side, 8);
    GLuint shape = shape_texture(seed), framebuffer = framebuffer_create(h->map, 0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, side, side);
    glBindTextureUnit(0, shape);
    glProgramUniform1ui(program, 0, (GLuint)seed * 100);
    glProgramUniform1f(program, 1, RADIUS_KLY);
    draw_screen(program, &(draw_stats){0});
    glGenerateTextureMipmap(h->map);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &shape);
    return true;
}

static bool bake_clouds(haze *h, int side, vast_error *error) {
    GLuint program, framebuffer;
    TRY(program_create("scenes/galaxy/shaders/clouds.glsl", "", &program, error));
    glCreateTextures(GL_TEXTURE_3D, 1, &h->clouds);
    glTextureStorage3D(h->clouds, 1, GL_RGBA8, side, side, side);
    glTextureParameteri(h->clouds, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glCreateFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, side, side);
    for (int layer = 0; layer < side; layer++) {
        glNamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, h->clouds, 0, layer);
        glProgramUniform1f(program, 0, ((float)layer + 0.5f) / (float)side);
        draw_screen(program, &(draw_stats){0});
    }
    glDeleteFramebuffers(1, &framebuffer);
    return true;
}

bool haze_create(haze *h, quality level, uint64_t seed, vast_error *error) {
    char far[64], near[64];
    snprintf(far, sizeof far, "#define STEPS %d", levels[level].steps);
    snprintf(near, sizeof near, "#define STEPS %d\n#define DETAIL", levels[level].steps);
    *h = (haze){0};
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    return bake_map(h, levels[level].map_side, seed, error) && bake_clouds(h, levels[level].cloud_side, error) &&
           program_create("scenes/galaxy/shaders/haze.glsl", far, &h->far_program, error) &&
           program_create("scenes/galaxy/shaders/haze.glsl", near, &h->near_program, error) &&
           program_create("scenes/galaxy/shaders/backdrop.glsl", "", &h->backdrop_program, error);
}

// Seen along its plane the galaxy is many times brighter than from above, most of all near its centre.
static float gain_at(vast_dvec3 place) {
    double central = smoothstep(24000, 0, dvec_length(place));
    double away = dvec_length((vast_dvec3){place.x / 6, place.y, place.z / 6}) / 60000;
    return (float)(mix(0.21, 1.6, (1 - spiral_within(place)) * smoothstep(0, 1, sqrt(away))) * mix(1, 0.3, central));
}

static void take_picture(haze *h, const haze_sight *sight, draw_stats *stats) {
    const lens *l = &sight->lens;
    vast_dvec3 place = sight->place;
    GLuint program = fabs(place.y) / 1000 > DETAIL_REACH_KLY + MATTER_KLY ? h->far_program : h->near_program;
    h->pictured = *sight;
    lens_use(l);
    glProgramUniform3fv(program, 0, 1, dvec_narrow(dvec_scale(place, 1e-3)).raw);
    glProgramUniform1f(program, 1, RADIUS_KLY);
    glProgramUniform1f(program, 3, gain_at(place));
    glProgramUniform1f(program, 4, (float)spiral_within(place));
    if (program == h->near_program)
        glProgramUniform1f(program, 5, DETAIL_REACH_KLY);
    render_target_resize(&h->picture, (int)ceilf(l->height_px * l->aspect), (int)ceilf(l->height_px));
    render_target_use(&h->picture);
    glBindTextureUnit(0, h->map);
    draw_screen(program, stats);
}

// From a point of the screen to the picture's own x and y, over z.
static mat3s picture_from_screen(const haze *h, const lens *l) {
    return glms_mat3_mul(glms_mat3_inv(glms_mat4_pick3(lens_ray_from_clip(&h->pictured.lens))),
                         glms_mat4_pick3(lens_ray_from_clip(l)));
}

static bool is_same_place(const haze_sight *a, const haze_sight *b) {
    return a->lens.height_px > 0 && dvec_length(dvec_sub(a->place, b->place)) < STILL_LY;
}

static float focal_px(const lens *l) {
    return l->height_px / (2 * tanf(l->fov / 2));
}

// Whether it is as fine as the screen needs, and covers it but for rounding.
static bool picture_serves(const haze *h, const haze_sight *now) {
    bool serves =
        is_same_place(&h->pictured, now) && fabsf(focal_px(&h->pictured.lens) / focal_px(&now->lens) - 1) < 1e-3f;
    for (int corner = 0; serves && corner < 4; corner++) {
        vec3s at =
            glms_mat3_mulv(picture_from_screen(h, &now->lens), (vec3s){{corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 1}});
        serves = fmaxf(fabsf(at.x), fabsf(at.y)) < 1.0001f * at.z;
    }
    return serves;
}

void haze_draw(haze *h, const hdr_target *hdr, const vast_lens *eye, float gain, draw_stats *stats) {
    haze_sight now = {spiral_place(&eye->pos),
                      hdr_target_lens(hdr, glms_vec3_zero(), dquat_narrow(eye->rotation), (float)eye->fov_y, 1)},
               wanted;
    now.lens.height_px /= (float)levels[hdr->quality].shrink;
    wanted = now;
    if (hdr->quality == QUALITY_LOW && is_same_place(&h->last, &now) &&
        fabsf(glms_quat_dot(h->last.lens.rotation, now.lens.rotation)) > cosf(STILL_TURN / 2)) {
        wanted.lens.fov = 2 * atanf(WIDENING * tanf(now.lens.fov / 2));
        wanted.lens.height_px *= WIDENING;
    }
    h->last = now;
    if (!picture_serves(h, &now))
        take_picture(h, &wanted, stats);

    glBindFramebuffer(GL_FRAMEBUFFER, hdr->framebuffer);
    glViewport(0, 0, hdr->width, hdr->height);
    glBindTextureUnit(0, h->picture.texture);
    glProgramUniformMatrix3fv(h->backdrop_program, 0, 1, GL_FALSE, picture_from_screen(h, &now.lens).raw[0]);
    glProgramUniform1f(h->backdrop_program, 1, gain);
    draw_screen(h->backdrop_program, stats);
}
