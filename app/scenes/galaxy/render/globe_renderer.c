#include "scenes/galaxy/render/globe_renderer.h"
#include "base/number.h"
#include "scenes/galaxy/render/continents.h"

// In radii: how far out there is anything to draw.
#define RING_REACH 2.4
#define AIR_REACH 1.07
#define WIDEST_ANGLE 1.5

// The twin of the block in shaders/globe.glsl.
typedef struct globe_block {
    mat4s ray_from_clip;
    vec4s centre, sun, sunlight, dark, pale, air;
} globe_block;

void globe_renderer_create(globe_renderer *g) {
    static const char *const kinds[GLOBE_KINDS] = {"#define STAR", "#define ROCK", "#define OCEAN", "#define GAS"};
    g->continents = continents_texture();
    for (size_t i = 0; i < GLOBE_KINDS; i++)
        g->programs[i] = gpu_program_create("scenes/galaxy/shaders/globe.glsl", kinds[i]);
}

void globe_renderer_destroy(globe_renderer *g) {
    for (size_t i = 0; i < GLOBE_KINDS; i++)
        gpu_program_destroy(g->programs[i]);
    gpu_texture_destroy(g->continents);
}

vec3s globe_renderer_sunlight(const star_system *system) {
    return glms_vec3_scale(glms_vec3_lerp(star_colour(system->star.kelvin), glms_vec3_one(), 0.6f), SUNLIGHT);
}

// The first pixel and the count of them, along one side of the screen, that a ball may cover.
static bool span(double across, double ahead, double radius, double focal_px, double side_px, int out[2]) {
    double angle = atan2(across, ahead), apart = hypot(across, ahead);
    double half = apart > radius ? asin(radius / apart) : 2 * M_PI;
    double low = side_px / 2 + focal_px * tan(clamp(angle - half, -WIDEST_ANGLE, WIDEST_ANGLE)) - 2;
    double high = side_px / 2 + focal_px * tan(clamp(angle + half, -WIDEST_ANGLE, WIDEST_ANGLE)) + 3;
    out[0] = (int)clamp(low, 0, side_px);
    out[1] = (int)clamp(high, 0, side_px) - out[0];
    return out[1] > 0;
}

void globe_renderer_draw(const globe_renderer *g, const sky_view *s, const sight *seen, draw_stats *stats) {
    const globe_look *look = &seen->globe->facts.look;
    vast_dvec3 centre = dvec_scale(seen->offset_m, 1 / seen->globe->facts.radius_m);
    double focal_px = sky_view_pixels(s, 1, 1),
           reach = look->rings || look->kind == GLOBE_STAR ? RING_REACH : AIR_REACH;
    double pixel = sqrt(fmax(vast_dvec3_dot(centre, centre) - 1, 1e-4)) / focal_px, opacity = smoothstep(2, 0.7, pixel);
    int x[2], y[2];
    if (opacity == 0 || !span(centre.x, -centre.z, reach, focal_px, s->lens.width_px, x) ||
        !span(centre.y, -centre.z, reach, focal_px, s->lens.height_px, y))
        return;
    vast_dquat back = vast_dquat_inverse(seen->rotation);
    vec3s spread = {{(float)(s->lens.width_px / 2 / focal_px), (float)(s->lens.height_px / 2 / focal_px), -1}};
    uint64_t luck = seen->system->star.id + (uint64_t)(seen->globe - seen->system->globes);
    globe_block block = {glms_scale(glms_quat_mat4(dquat_narrow(back)), spread),
                         glms_vec4(dvec_narrow(vast_dquat_rotate(back, centre)), (float)pixel),
                         glms_vec4(dvec_narrow(vast_dquat_rotate(back, seen->to_sun)), (float)opacity),
                         glms_vec4(globe_renderer_sunlight(seen->system), look->rings),
                         glms_vec4(look->dark, look->earth),
                         glms_vec4(look->light, (float)random_range(&luck, 0, 1)),
                         glms_vec4(look->air, (float)reach)};
    gpu_fill_block(BLOCK_OWN, &block, sizeof block);
    gpu_bind_texture(0, g->continents);
    gpu_state state = sky_state(GPU_OVER_PREMULTIPLIED);
    state.scissor = (gpu_rectangle){x[0], y[0], x[1], y[1]};
    gpu_draw_screen(g->programs[look->kind], state, stats);
}
