#include "scenes/tunnel/tunnel_renderer.h"
#include "base/number.h"
#include "base/vector.h"
#include "render/frustum.h"
#include "render/glow.h"
#include "render/mesh_renderer.h"
#include "scenes/tunnel/city.h"
#include "scenes/tunnel/motorcycle.h"
#include "scenes/tunnel/road_pieces.h"

#include <string.h>

#define HALO_REACH_M 500.0f
// How far the lamps' colour on the bike takes to change, after a gate.
#define TONE_CHANGE_M 60.0f

// The grain repeats after a whole number of segments, so that it can start again near zero.
enum { GRAIN_SIDE = 128, GRAIN_SEGMENTS = 16, PAINT_SIDE = 128, TONES = 8, MESH_BLOCK = PIECE_COUNT };
enum { CLOSE_HALO_PIECES = 20 };
enum { UNIT_GRAIN, UNIT_PROFILES, UNIT_PAINT, UNIT_COUNT };

typedef struct tone {
    vec4s lamp, accent;
} tone;

static const tone tones[TONES] = {
    {{{1, 0.5f, 0.16f}}, {{0.02f, 0.5f, 0.9f}}}, {{{0.55f, 0.8f, 1}}, {{1, 0.05f, 0.32f}}},
    {{{0.35f, 0.85f, 1}}, {{1, 0.17f, 0.02f}}},  {{{1, 0.42f, 0.1f}}, {{1, 0.06f, 0.02f}}},
    {{{0.6f, 0.5f, 1}}, {{0.02f, 0.6f, 0.75f}}}, {{{0.6f, 0.85f, 0.95f}}, {{0.03f, 0.25f, 1}}},
    {{{1, 0.68f, 0.42f}}, {{0.5f, 0.08f, 1}}},   {{{0.5f, 0.9f, 0.85f}}, {{0.02f, 0.7f, 0.4f}}}};

// The twin of the block in shaders/night.glsl.
typedef struct ride_block {
    vast_bend bend;
    vec3s eye;
    float frame_step;
    float bike_x, lean, braking, enclosure;
    float reach[2], heading[2];
    tone bike_tone, tones[TONES];
} ride_block;

struct tunnel_renderer {
    mesh_renderer world, bike;
    glow halos;
    gpu_program *sky_program;
    gpu_texture *textures[UNIT_COUNT];
};

// What one frame's culling and placing share.
typedef struct road_frame {
    const tunnel_view *view;
    vast_bend bend;
    vec3s pivot;
    frustum sight;
} road_frame;

// Broad patches in red and fine streaks in green.
static gpu_texture *make_grain(void) {
    uint8_t texels[GRAIN_SIDE][GRAIN_SIDE][4] = {0};
    for (int y = 0; y < GRAIN_SIDE; y++)
        for (int x = 0; x < GRAIN_SIDE; x++)
            for (uint64_t channel = 0; channel < 2; channel++) {
                double sum = 0.5, strength = 0.3;
                for (uint64_t octave = 0, period = channel ? 16 : 4; octave < 4 - channel; octave++, period *= 2) {
                    double scale = (double)period / GRAIN_SIDE;
                    sum +=
                        strength * noise_at(channel * 8 + octave, (x + 0.5) * scale, (y + 0.5) * scale, period).value;
                    strength *= 0.55;
                }
                texels[y][x][channel] = (uint8_t)(255 * clamp(sum, 0, 1));
            }
    return gpu_texture_tiling(GRAIN_SIDE, GPU_LINEAR, texels);
}

static void paint_beams(tunnel_renderer *r) {
    gpu_program *painter = gpu_program_create("scenes/tunnel/shaders/beam_paint.glsl", "");
    r->textures[UNIT_PAINT] =
        gpu_texture_create(&(gpu_texture_desc){GPU_RG16F, PAINT_SIDE, PAINT_SIDE, .levels = 1}, NULL);
    gpu_bind_texture(UNIT_PROFILES, r->textures[UNIT_PROFILES]);
    gpu_paint_texture(r->textures[UNIT_PAINT], 0, painter);
    gpu_program_destroy(painter);
}

static void take(mesh_renderer *r, shape built) {
    mesh_renderer_upload(r, &built, false);
}

tunnel_renderer *tunnel_renderer_create(quality level, const beam_map *beams) {
    tunnel_renderer *r = allocate(1, sizeof *r);
    mesh_renderer_create(&r->world, level, "scenes/tunnel/shaders/road.glsl");
    mesh_renderer_create(&r->bike, level, "scenes/tunnel/shaders/bike.glsl");
    glow_create(&r->halos);
    r->sky_program = gpu_program_create("scenes/tunnel/shaders/sky.glsl", "");
    // The bike alone writes alpha.
    r->world.channels = r->halos.state.channels = GPU_RGB_ALONE;
    for (piece which = 0; which < PIECE_COUNT; which++)
        take(&r->world, piece_build(which));
    shape block = shape_start();
    block.paint.pattern = FINISH_CITY;
    shape_box(&block, VEC3(0.5f, 0.5f, 0.5f), VEC3(1, 1, 1));
    take(&r->world, block);
    take(&r->bike, motorcycle_build());
    r->textures[UNIT_GRAIN] = make_grain();
    r->textures[UNIT_PROFILES] =
        gpu_texture_create(&(gpu_texture_desc){GPU_RG16F, BEAM_MAP_SIDE, BEAM_MAP_SIDE, .levels = 1}, beams->texels);
    if (level == QUALITY_LOW)
        paint_beams(r);
    return r;
}

void tunnel_renderer_destroy(tunnel_renderer *r) {
    if (!r)
        return;
    mesh_renderer_destroy(&r->world);
    mesh_renderer_destroy(&r->bike);
    glow_destroy(&r->halos);
    gpu_program_destroy(r->sky_program);
    for (size_t i = 0; i < UNIT_COUNT; i++)
        gpu_texture_destroy(r->textures[i]);
    free(r);
}

static vec3s bent(const road_frame *p, vec3s point) {
    return vec3_from(vast_bend_point(&p->bend, vec3_to(point)));
}

static bool is_seen(const road_frame *p, vec3s straight_low, vec3s straight_high) {
    vast_vec3 low = vec3_to(straight_low), high = vec3_to(straight_high);
    vast_bend_bounds(&p->bend, &low, &high);
    return vast_camera_sees(&p->sight.camera, NULL, &low, &high);
}

// `otherwise` stands in for a segment that is not kept.
static size_t tone_of(const road_frame *p, int64_t index, const vast_segment *otherwise) {
    const vast_segment *segment = vast_track_segment(p->view->track, index);
    return (segment ? segment : otherwise)->run_luck % TONES;
}

static glow_point halo_at(const road_frame *p, vec3s point, float radius, vec4s colour, float strength) {
    strength *= (float)smoothstep(HALO_REACH_M, 0, fabsf(point.z - p->pivot.z));
    return (glow_point){bent(p, point), radius, {colour.x * strength, colour.y * strength, colour.z * strength, 0}};
}

// The lit air round the bar. It is placed in C, and must land on the mesh that the shader bends.
static void add_halo(tunnel_renderer *r, const road_frame *p, vec3s start, size_t near_tone, size_t far_tone) {
    const float radius = 0.58f, strength = 0.4f, close_m = 2 * SEGMENT_M;
    // A line that tapers much on the screen is drawn askew.
    int pieces = fabsf(start.z - p->sight.camera.pos.z) < close_m ? CLOSE_HALO_PIECES : 1;
    glow_point last = {0};
    for (int i = 0; i <= pieces; i++) {
        float share = (float)i / (float)pieces;
        glow_point next = halo_at(p, glms_vec3_add(start, VEC3(0, BAR_HEIGHT_M, -SEGMENT_M * share)), radius,
                                  glms_vec4_lerp(tones[near_tone].lamp, tones[far_tone].lamp, share), strength);
        if (i)
            glow_line(&r->halos, last, next);
        last = next;
    }
}

static void add_pieces(tunnel_renderer *r, const road_frame *p, const vast_segment *segment, vec3s start) {
    const float margin = 2.5f;
    if (!is_seen(p, glms_vec3_add(start, VEC3(-WALL_X_M - margin, -margin, -SEGMENT_M)),
                 glms_vec3_add(start, VEC3(WALL_X_M + margin, CEILING_M + margin, margin))))
        return;
    road_pattern pattern = (road_pattern)segment->preset;
    size_t near_tone = segment->run_luck % TONES, far_tone = tone_of(p, segment->index + 1, segment);
    vec4s extra = {{(float)((uint64_t)segment->index % GRAIN_SEGMENTS) * SEGMENT_M, (float)near_tone, (float)far_tone,
                    (float)(pattern_shows(pattern, PIECE_WALLS) + 2 * pattern_shows(pattern, PIECE_CEILING))}};
    for (piece which = 0; which < PIECE_COUNT; which++) {
        bool gives_way = segment->run_place == 0 && (which == PIECE_SUPPORTS || which == PIECE_ARCH);
        if (which == PIECE_GATE ? segment->run_place == 0 : pattern_shows(pattern, which) && !gives_way)
            mesh_renderer_add_with(&r->world, which, glms_translate_make(start), extra);
    }
    if (fabsf(start.z - p->pivot.z) < HALO_REACH_M)
        add_halo(r, p, start, near_tone, far_tone);
}

static void add_city(tunnel_renderer *r, const road_frame *p, const vast_segment *segment, vec3s start) {
    city_plot plot;
    city_plan(segment, &plot);
    for (const city_block *block = plot.blocks; block < plot.blocks + plot.count; block++) {
        vec3s low = glms_vec3_add(start, block->low);
        float own_tone = floorf(block->luck * (TONES - 1));
        if (is_seen(p, low, glms_vec3_add(start, block->high)))
            mesh_renderer_add_with(&r->world, MESH_BLOCK,
                                   glms_scale(glms_translate_make(low), glms_vec3_sub(block->high, block->low)),
                                   (vec4s){{block->luck, own_tone, own_tone, (float)block->kind}});
    }
}

static void add_segment(tunnel_renderer *r, const road_frame *p, int64_t index) {
    const vast_segment *segment = vast_track_segment(p->view->track, index);
    if (!segment)
        return;
    vec3s start = dvec_narrow(vast_origin_to_view(p->view->origin, &segment->pos));
    add_pieces(r, p, segment, start);
    add_city(r, p, segment, start);
}

static void add_bike(tunnel_renderer *r, const road_frame *p) {
    const tunnel_view *view = p->view;
    mat4s place = glms_translate_make(glms_vec3_add(p->pivot, VEC3(view->bike_x, 0, 0)));
    place = glms_rotate_z(glms_rotate_y(place, -view->slip), -view->lean);
    mesh_renderer_add(&r->bike, 0, place);
    vec3s head = glms_mat4_mulv3(place, glms_vec3_add(HEAD_LAMP, VEC3(0, 0, -0.1f)), 1);
    vec3s tail = glms_mat4_mulv3(place, glms_vec3_add(TAIL_LAMP, VEC3(0, 0, 0.06f)), 1);
    glow_sprite(&r->halos, (glow_point){head, 0.09f, {2.5f, 2.8f, 3, 0}});
    glow_sprite(&r->halos, (glow_point){head, 0.45f, {0.025f, 0.03f, 0.04f, 0}});
    glow_sprite(&r->halos, (glow_point){tail, 0.17f, {0.6f + 2 * view->braking, 0.008f, 0.005f, 0}});
    // The trail that a tail light leaves in the eye.
    vec3s back = glms_vec3_scale(glms_vec3(place.col[2]), fminf(view->frame_step_m, 2));
    glow_line(&r->halos, (glow_point){tail, 0.05f, {1.2f + 3 * view->braking, 0.015f, 0.01f, 0}},
              (glow_point){glms_vec3_add(tail, back), 0.02f, {0}});
}

static tone tone_on_bike(const road_frame *p) {
    const vast_segment *at = vast_track_segment(p->view->track, p->view->kept->rider);
    const tone *now = &tones[at->run_luck % TONES], *before = &tones[tone_of(p, at->index - at->run_place - 1, at)];
    double into_run_m = (float)at->run_place * SEGMENT_M + vast_pos_diff(&at->pos, &p->view->pivot).z;
    float share = (float)smoothstep(0, TONE_CHANGE_M, into_run_m);
    return (tone){glms_vec4_lerp(before->lamp, now->lamp, share), glms_vec4_lerp(before->accent, now->accent, share)};
}

static void use_ride(const road_frame *p) {
    const tunnel_view *view = p->view;
    int64_t behind = view->kept->rider - view->kept->first_kept, ahead = view->kept->kept_count - behind - 1;
    vast_vec3 eye = vast_bend_inverse(&p->bend, p->sight.camera.pos);
    // A segment short each way, so that nothing which stands by the last one shows as it comes or goes.
    ride_block block = {p->bend,
                        glms_vec3_sub(vec3_from(eye), p->pivot),
                        view->frame_step_m,
                        view->bike_x,
                        view->lean,
                        view->braking,
                        view->enclosure,
                        {((float)ahead - 1) * SEGMENT_M, ((float)behind - 1) * SEGMENT_M},
                        {cosf(view->heading), sinf(view->heading)},
                        .bike_tone = tone_on_bike(p)};
    memcpy(block.tones, tones, sizeof tones);
    gpu_fill_block(BLOCK_OWN, &block, sizeof block);
}

void tunnel_renderer_draw(tunnel_renderer *r, const tunnel_view *view, const lens *l, draw_stats *stats) {
    road_frame p = {view, view->bend, .pivot = dvec_narrow(vast_origin_to_view(view->origin, &view->pivot))};
    frustum_set_to_lens(&p.sight, l, NULL);
    p.bend.pivot = vec3_to(p.pivot);
    // Outwards from the rider, so that what is near hides what is far before that is shaded.
    for (int64_t away = 0; away < view->kept->kept_count; away++) {
        add_segment(r, &p, view->kept->rider + away);
        add_segment(r, &p, view->kept->rider - away - 1);
    }
    add_bike(r, &p);

    use_ride(&p);
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
        gpu_bind_texture(unit, r->textures[unit]);
    const mesh_light unused = {0};
    mesh_renderer_draw(&r->bike, l, &unused, stats);
    mesh_renderer_draw(&r->world, l, &unused, stats);
    gpu_draw_screen(r->sky_program, sky_state(GPU_OPAQUE), stats);
    glow_draw(&r->halos, l, stats);
}
