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

static gpu_texture *shape_texture(uint64_t seed) {
    vec4s *samples = allocate((size_t)SHAPE_SIDE * SHAPE_SIDE, sizeof *samples), *next = samples;
    for (int row = 0; row < SHAPE_SIDE; row++)
        for (int column = 0; column < SHAPE_SIDE; column++) {
            spiral_sample s = spiral_at(seed, ((2.0 * column + 1) / SHAPE_SIDE - 1) * SPIRAL_RADIUS_LY,
                                        ((2.0 * row + 1) / SHAPE_SIDE - 1) * SPIRAL_RADIUS_LY);
            *next++ = (vec4s){{(float)s.old, (float)s.young, (float)s.lanes, (float)s.disc}};
        }
    gpu_texture *texture =
        gpu_texture_create(&(gpu_texture_desc){GPU_RGBA16F, SHAPE_SIDE, SHAPE_SIDE, .levels = 1}, samples);
    free(samples);
    return texture;
}

static gpu_texture *bake_map(int side, uint64_t seed) {
    char defines[32];
    snprintf(defines, sizeof defines, "#define SEED %uu", (unsigned)seed * 100);
    gpu_program *program = gpu_program_create("scenes/galaxy/shaders/map.glsl", defines);
    gpu_texture *shape = shape_texture(seed),
                *map = gpu_texture_create(&(gpu_texture_desc){GPU_RGBA8, side, side, .levels = 8}, NULL);
    gpu_bind_texture(0, shape);
    GPU_SET_FLOATS(program, "radius_kly", RADIUS_KLY);
    gpu_paint_texture(map, 0, program);
    gpu_texture_make_levels(map);
    gpu_texture_destroy(shape);
    gpu_program_destroy(program);
    return map;
}

static gpu_texture *bake_clouds(int side) {
    gpu_program *program = gpu_program_create("scenes/galaxy/shaders/clouds.glsl", "");
    gpu_texture *clouds = gpu_texture_create(
        &(gpu_texture_desc){GPU_RGBA8, side, side, .wrap = GPU_REPEAT, .kind = GPU_VOLUME, .layers = side}, NULL);
    for (int layer = 0; layer < side; layer++) {
        GPU_SET_FLOATS(program, "layer", ((float)layer + 0.5f) / (float)side);
        gpu_paint_texture(clouds, layer, program);
    }
    gpu_program_destroy(program);
    return clouds;
}

void haze_create(haze *h, quality level, uint64_t seed) {
    char far[64], near[64];
    snprintf(far, sizeof far, "#define STEPS %d", levels[level].steps);
    snprintf(near, sizeof near, "#define STEPS %d\n#define DETAIL", levels[level].steps);
    *h = (haze){.far_program = gpu_program_create("scenes/galaxy/shaders/haze.glsl", far),
                .near_program = gpu_program_create("scenes/galaxy/shaders/haze.glsl", near),
                .backdrop_program = gpu_program_create("scenes/galaxy/shaders/backdrop.glsl", "")};
    h->map = bake_map(levels[level].map_side, seed);
    h->clouds = bake_clouds(levels[level].cloud_side);
}

void haze_destroy(haze *h) {
    gpu_texture_destroy(h->map);
    gpu_texture_destroy(h->clouds);
    gpu_program_destroy(h->far_program);
    gpu_program_destroy(h->near_program);
    gpu_program_destroy(h->backdrop_program);
    render_target_destroy(&h->picture);
}

// Seen along its plane the galaxy is many times brighter than from above, most of all near its centre.
static float gain_at(vast_dvec3 place) {
    double central = smoothstep(24000, 0, vast_dvec3_length(place));
    double away = vast_dvec3_length((vast_dvec3){place.x / 6, place.y, place.z / 6}) / 60000;
    return (float)(mix(0.21, 1.6, (1 - spiral_within(place)) * smoothstep(0, 1, sqrt(away))) * mix(1, 0.3, central));
}

static void take_picture(haze *h, const haze_sight *sight, draw_stats *stats) {
    const lens *l = &sight->lens;
    vast_dvec3 place = sight->place;
    gpu_program *program = fabs(place.y) / 1000 > DETAIL_REACH_KLY + MATTER_KLY ? h->far_program : h->near_program;
    h->pictured = *sight;
    lens_use(l);
    GPU_SET_ARRAY(program, "eye", dvec_narrow(dvec_scale(place, 1e-3)).raw);
    GPU_SET_FLOATS(program, "radius", RADIUS_KLY);
    GPU_SET_FLOATS(program, "gain", gain_at(place));
    GPU_SET_FLOATS(program, "within", (float)spiral_within(place));
    GPU_SET_FLOATS(program, "detail_reach", DETAIL_REACH_KLY);
    render_target_resize(&h->picture, (int)ceilf(l->height_px * l->aspect), (int)ceilf(l->height_px));
    render_target_use(&h->picture);
    gpu_bind_texture(0, h->map);
    gpu_draw_screen(program, (gpu_state){0}, stats);
}

// From a point of the screen to the picture's own x and y, over z.
static mat3s picture_from_screen(const haze *h, const lens *l) {
    return glms_mat3_mul(glms_mat3_inv(glms_mat4_pick3(lens_ray_from_clip(&h->pictured.lens))),
                         glms_mat4_pick3(lens_ray_from_clip(l)));
}

static bool is_same_place(const haze_sight *a, const haze_sight *b) {
    return a->lens.height_px > 0 && vast_dvec3_length(dvec_sub(a->place, b->place)) < STILL_LY;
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

    gpu_framebuffer_use(hdr->framebuffer);
    gpu_bind_texture(0, h->picture.texture);
    GPU_SET_ARRAY(h->backdrop_program, "picture_from_screen", picture_from_screen(h, &now.lens).raw);
    GPU_SET_FLOATS(h->backdrop_program, "gain", gain);
    gpu_draw_screen(h->backdrop_program, sky_state(GPU_OPAQUE), stats);
}
