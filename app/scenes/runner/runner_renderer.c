#include "scenes/runner/runner_renderer.h"
#include "base/number.h"
#include "base/vector.h"
#include "render/crate_model.h"
#include "render/frustum.h"
#include "scenes/runner/models.h"

enum { REACH_TILES = VALLEY_TILES / 2 - 1, SIGHT_M = REACH_TILES * VALLEY_TILE_M, SHADOW_RADIUS_M = 110 };
enum { NOISE_SIDE = 256, UNIT_NOISE = 2, RING_PIECES = 64, INSET_HEIGHT_M = 3000 };

// What stands on a tile may overhang its edge by this much, and none of it is higher or lower than these.
#define TILE_MARGIN_M 12.0f
#define TILE_TOP_M 240.0f
#define TILE_BOTTOM_M (-8.0f)
#define TILE_RADIUS_M 100.0f
// At low quality, trees and houses end here.
#define FEW_THINGS_M 470.0f
// The plane is this much larger in the inset, where it would be a speck.
#define INSET_PLANE_SCALE 2.5f
#define PROPELLER_TURNS_A_SECOND 11.3

static const tone_mapping look = {.exposure = 0.9f, .bloom = 0.05f, .vignette = 0.35f};

static mesh_light afternoon_light(void) {
    return (mesh_light){.sun = glms_vec3_normalize(VEC3(-0.6f, 0.55f, -0.55f)),
                        .sun_colour = VEC3(2.4f, 1.9f, 1.3f),
                        .up = VEC3(0, 1, 0),
                        .sky_colour = VEC3(0.42f, 0.54f, 0.8f),
                        .ground_colour = VEC3(0.36f, 0.32f, 0.22f),
                        .shadow_radius = SHADOW_RADIUS_M};
}

// Clouds in red, ripples' slopes in green and blue, and grain in alpha.
static gpu_texture *noise_texture(void) {
    uint8_t(*texels)[NOISE_SIDE][4] = allocate(NOISE_SIDE, sizeof *texels);
    for (int y = 0; y < NOISE_SIDE; y++)
        for (int x = 0; x < NOISE_SIDE; x++) {
            double u = (double)x / NOISE_SIDE, v = (double)y / NOISE_SIDE, clouds = 0;
            for (uint64_t cells = 4; cells <= 64; cells *= 2)
                clouds += noise_at(cells, u * (double)cells, v * (double)cells, cells).value * 2.2 / (double)cells;
            noise ripples = noise_at(1, u * 32, v * 32, 32);
            const double channels[] = {clouds, ripples.dx * 0.4, ripples.dy * 0.4, ripples.value};
            for (int c = 0; c < 4; c++)
                texels[y][x][c] = (uint8_t)clamp(128 + 127 * channels[c], 0, 255);
        }
    gpu_texture *texture = gpu_texture_tiling(NOISE_SIDE, GPU_LINEAR, texels);
    free(texels);
    return texture;
}

static size_t take_model(runner_renderer *r, void (*build)(shape *s)) {
    shape s = shape_start();
    build(&s);
    return mesh_renderer_upload(&r->renderer, &s, true);
}

runner_renderer *runner_renderer_create(quality level, uint64_t seed) {
    runner_renderer *r = allocate(1, sizeof *r);
    r->seed = seed;
    hdr_target_create(&r->inset_hdr, level);
    mesh_renderer_create(&r->renderer, level, "scenes/runner/shaders/world.glsl");
    glow_create(&r->glow);
    r->near_program = mesh_renderer_program(&r->renderer, "scenes/runner/shaders/dry.glsl", "");
    r->far_program = mesh_renderer_program(&r->renderer, "scenes/runner/shaders/dry.glsl", "#define FAR");
    r->sky_program = gpu_program_create("scenes/runner/shaders/sky.glsl", "");
    r->blur_program = gpu_program_create("scenes/runner/shaders/blur.glsl",
                                         level == QUALITY_LOW ? "#define TAPS 2" : "#define TAPS 6");
    r->noise = noise_texture();
    r->plane = take_model(r, runner_model_plane);
    r->propeller = take_model(r, runner_model_propeller);
    r->crate = take_model(r, crate_model);
    return r;
}

void runner_renderer_destroy(runner_renderer *r) {
    if (!r)
        return;
    mesh_renderer_destroy(&r->renderer);
    glow_destroy(&r->glow);
    hdr_target_destroy(&r->inset_hdr);
    render_target_destroy(&r->inset);
    render_target_destroy(&r->blurred);
    gpu_program_destroy(r->blur_program);
    gpu_program_destroy(r->sky_program);
    gpu_texture_destroy(r->noise);
    free(r);
}

mat4s runner_view_projection(const lens *l) {
    lens square = *l;
    square.aspect = 1;
    return glms_translate(lens_clip_from_offset(&square), glms_vec3_negate(l->pos));
}

float runner_shadow_grid(const runner_renderer *r, vec3s *right, vec3s *up) {
    mesh_light light = afternoon_light();
    return mesh_renderer_shadow_grid(&r->renderer, &light, right, up);
}

void runner_renderer_place_plane(runner_renderer *r, mat4s matrix, double time_s) {
    r->plane_matrix = matrix;
    r->propeller_angle = (float)(2 * M_PI * fmod(time_s * PROPELLER_TURNS_A_SECOND, 1));
}

static void add_plane(runner_renderer *r, float scale) {
    mat4s matrix = glms_scale_uni(r->plane_matrix, scale);
    mesh_renderer_add(&r->renderer, r->plane, matrix);
    mesh_renderer_add(&r->renderer, r->propeller, glms_rotate_z(matrix, r->propeller_angle));
}

void runner_renderer_add_crate(runner_renderer *r, mat4s matrix) {
    mesh_renderer_add(&r->renderer, r->crate, matrix);
}

static size_t tile_meshes(runner_renderer *r, const vast_cell_key *key) {
    int column = (int)((uint64_t)key->x % VALLEY_TILES), row = (int)((uint64_t)key->z % VALLEY_TILES);
    if (!r->tiles[row][column]) {
        shape parts[TILE_PARTS] = {shape_start(), shape_start(), shape_start()};
        runner_model_tile(parts, r->seed, column, row);
        r->tiles[row][column] = r->renderer.meshes.count;
        for (tile_part part = 0; part < TILE_PARTS; part++)
            mesh_renderer_upload(&r->renderer, &parts[part], false);
    }
    return r->tiles[row][column];
}

static float level_distance(vec3s a, vec3s b) {
    return hypotf(a.x - b.x, a.z - b.z);
}

// The shadow map covers a strip of the ground, which is longer towards the sun than across.
static bool is_under_shadow_map(const runner_renderer *r, const mesh_light *light, vec3s middle) {
    vec3s across, up, off = glms_vec3_sub(middle, light->shadow_centre);
    mesh_renderer_shadow_grid(&r->renderer, light, &across, &up);
    return light->shadow_radius > 0 && fabsf(glms_vec3_dot(off, across)) < light->shadow_radius + TILE_RADIUS_M &&
           level_distance(off, GLMS_VEC3_ZERO) < 2 * light->shadow_radius + TILE_RADIUS_M;
}

// Only what stands on the ground casts a shadow: the ground itself would fill the whole map, for next to nothing.
static void add_tile(runner_renderer *r, const vast_cell_key *key, vec3s corner, const frustum *sight,
                     const mesh_light *light) {
    vec3s middle = glms_vec3_add(corner, VEC3(VALLEY_TILE_M / 2.0f, 0, VALLEY_TILE_M / 2.0f));
    const float half = VALLEY_TILE_M / 2.0f + TILE_MARGIN_M,
                away_m = level_distance(middle, vec3_from(sight->camera.pos)) - TILE_RADIUS_M;
    bool near = is_under_shadow_map(r, light, middle);
    const vast_vec3 low = vec3_to(glms_vec3_add(middle, VEC3(-half, TILE_BOTTOM_M, -half))),
                    high = vec3_to(glms_vec3_add(middle, VEC3(half, TILE_TOP_M, half)));
    bool seen = away_m < SIGHT_M && vast_camera_sees(&sight->camera, NULL, &low, &high);
    if (!near && !seen)
        return;
    mat4s place = glms_translate_make(corner);
    size_t first = tile_meshes(r, key);
    instanced_mesh *meshes = &r->renderer.meshes.items[first];
    meshes[TILE_DRY].program = meshes[TILE_THINGS].program = near ? r->near_program : r->far_program;
    meshes[TILE_THINGS].casts_shadow = near;
    meshes[TILE_THINGS].unseen = !seen;
    for (tile_part part = TILE_SHORE; seen && part < TILE_THINGS; part++)
        mesh_renderer_add_with(&r->renderer, first + part, place, (vec4s){{0, SIGHT_M}});
    float things_m = r->renderer.quality == QUALITY_LOW ? FEW_THINGS_M : 2 * SIGHT_M;
    if (away_m < things_m)
        mesh_renderer_add_with(&r->renderer, first + TILE_THINGS, place, (vec4s){{TALLEST_THING_M, things_m}});
}

// Each tile's place is derived from its exact corner, so a shift needs no repair here.
static void add_tiles(runner_renderer *r, const runner_shot *shot, const lens *l, const mesh_light *light) {
    const vast_grid grid = {shot->at, .cell_m = {VALLEY_TILE_M, 0, VALLEY_TILE_M}};
    vast_cell_key home = {0};
    if (vast_grid_locate(&grid, 0, &shot->focus, &home, NULL) != VAST_OK)
        return;
    frustum sight;
    frustum_set_to_lens(&sight, l, NULL);
    for (int j = -REACH_TILES; j <= REACH_TILES; j++)
        for (int i = -REACH_TILES; i <= REACH_TILES; i++) {
            vast_cell_key key = {.x = home.x + i, .z = home.z + j};
            vast_pos corner;
            if (vast_grid_corner(&grid, &key, &corner) == VAST_OK)
                add_tile(r, &key, dvec_narrow(vast_origin_to_view(shot->origin, &corner)), &sight, light);
        }
}

static void draw_world(runner_renderer *r, const runner_shot *shot, const lens *l, const mesh_light *light, float haze,
                       draw_stats *stats) {
    // Patterns and heights are measured from the lens, in doubles, so that only small numbers reach the shaders.
    vast_dvec3 lens_m = dvec_add(dvec_widen(l->pos), dvec_widen(shot->phase_m));
    double height_m = l->pos.y - vast_origin_to_view(shot->origin, &shot->at).y;
    gpu_program *const programs[] = {r->renderer.program, r->near_program, r->far_program, r->sky_program};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        GPU_SET_FLOATS(programs[i], "lens_place", (float)remainder(lens_m.x, VALLEY_PERIOD_M), (float)height_m,
                       (float)remainder(lens_m.z, VALLEY_PERIOD_M), shot->drift);
        GPU_SET_ARRAY(programs[i], "sun_direction", light->sun.raw);
        GPU_SET_FLOATS(programs[i], "haze", haze);
    }
    gpu_bind_texture(UNIT_NOISE, r->noise);
    add_tiles(r, shot, l, light);
    mesh_renderer_draw(&r->renderer, l, light, stats);
    gpu_draw_screen(r->sky_program, sky_state(GPU_OPAQUE), stats);
}

// Leaves the result in `blurred`.
static void blur(runner_renderer *r, const runner_shot *shot, const hdr_target *hdr, const lens *l, draw_stats *stats) {
    float shrink = 1 / (float)lens_widening(l->aspect);
    mat4s last = glms_mat4_mul(glms_scale_make(VEC3(shrink / l->aspect, shrink, 1)),
                               glms_translate(shot->last_view_projection, l->pos));
    GPU_SET_ARRAY(r->blur_program, "last_clip_from_offset", last.raw);
    GPU_SET_FLOATS(r->blur_program, "shutter", shot->shutter);
    render_target_resize_for_light(&r->blurred, hdr->width, hdr->height);
    render_target_use(&r->blurred);
    gpu_bind_texture(0, hdr->colour);
    gpu_bind_texture(1, hdr->depth);
    gpu_draw_screen(r->blur_program, (gpu_state){0}, stats);
}

void runner_renderer_draw(runner_renderer *r, const runner_shot *shot, hdr_target *hdr, draw_stats *stats) {
    hdr_target_begin(hdr, HDR_MESHES);
    lens l = hdr_target_lens(hdr, shot->lens.pos, shot->lens.rotation,
                             (float)lens_widened_fov(shot->lens.fov, (double)hdr->width / hdr->height),
                             shot->lens.near_units);
    mesh_light light = afternoon_light();
    light.shadow_centre = shot->shadow_centre;
    add_plane(r, 1);
    draw_world(r, shot, &l, &light, 1.0f / SIGHT_M, stats);
    glow_draw(&r->glow, &l, stats);
    blur(r, shot, hdr, &l, stats);
    tone_mapping finish = look;
    finish.bloom *= r->renderer.quality != QUALITY_LOW;
    hdr_target_resolve(hdr, r->blurred.texture, &finish, stats);
}

static void add_boundary(glow *g, float radius, float flash) {
    glow_point from = {.radius = -9 - 12 * flash, .colour = {3 + 4 * flash, 1.7f + 4 * flash, 0.25f + 3 * flash, 1}},
               to = from;
    glow_sprite(g, (glow_point){.radius = -26, .colour = {3, 1.7f, 0.25f, 1}});
    for (int i = 0; i < RING_PIECES; i++) {
        float a = 2 * GLM_PIf * (float)i / RING_PIECES, b = 2 * GLM_PIf * (float)(i + 1) / RING_PIECES;
        from.pos = VEC3(radius * cosf(a), 0, radius * sinf(a));
        to.pos = VEC3(radius * cosf(b), 0, radius * sinf(b));
        glow_line(g, from, to);
    }
}

void runner_renderer_inset(runner_renderer *r, const runner_shot *shot, float boundary_m, float flash,
                           const render_target *target, gpu_rectangle where) {
    float reach_m = glm_clamp(1.3f * boundary_m, 65, 400);
    // With a boundary too wide to show, it keeps the plane in sight.
    vec3s focus = dvec_narrow(vast_origin_to_view(shot->origin, &shot->focus));
    vec3s centre = level_distance(focus, GLMS_VEC3_ZERO) > reach_m || boundary_m > reach_m ? focus : GLMS_VEC3_ZERO;
    centre.y += INSET_HEIGHT_M;

    draw_stats uncounted = {0};
    render_target_resize(&r->inset, where.width, where.height);
    r->inset_hdr.output = &r->inset;
    hdr_target_begin(&r->inset_hdr, HDR_MESHES);
    lens l =
        hdr_target_lens(&r->inset_hdr, centre, glms_quat(-GLM_PI_2f, 1, 0, 0), 2 * atanf(reach_m / INSET_HEIGHT_M), 1);
    mesh_light light = afternoon_light();
    light.shadow_radius = 0;
    add_plane(r, INSET_PLANE_SCALE);
    draw_world(r, shot, &l, &light, 0, &uncounted);
    r->glow.state.depth_test = GPU_ANY_DEPTH;
    add_boundary(&r->glow, boundary_m, flash);
    glow_draw(&r->glow, &l, &uncounted);
    r->glow.state.depth_test = GPU_NEARER;
    hdr_target_resolve(&r->inset_hdr, r->inset_hdr.colour, &(tone_mapping){look.exposure, 0, 0.6f}, &uncounted);
    gpu_framebuffer_copy(r->inset.framebuffer, target->framebuffer, where);
}
