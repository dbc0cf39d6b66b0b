// Occlusion by terrain, as the viewer has it and as a buffer does it, judged by OpenGL's own depth buffer of the full
// terrain at full size.
#include "base/files.h"
#include "support/valleys.h"
#include "viewer/offscreen.h"

enum { WIDTH = 1920, HEIGHT = 1080, FRAME_WIDTH = 640, FRAME_HEIGHT = 360, OCCLUDER_STEP = 2 };
enum { VIEWS = VALLEYS * VALLEY_HEADINGS };

typedef struct score {
    double found, false_hides;
} score;

typedef struct trial {
    valleys valleys;
    vast_land_eye *land_eye;
    const vast_land_draws *draws;
    vast_occlusion *occlusion;
    vast_eye *eye;
    vast_passes passes;
    float *depths;
    // Sums over the views.
    score horizon, buffer;
    double boxes, truly_hidden, plants_kept, plants;
    double cost_s, buffer_cost_s, frame_s, plain_frame_s;
} trial;

// With the defaults, as the viewer does.
static void cull_land(trial *t, uint32_t flags) {
    vast_land_camera camera = {.struct_size = sizeof camera,
                               .origin = &t->valleys.origin,
                               .view_projection = t->valleys.view_projection.raw[0],
                               .depth_range = VAST_DEPTH_MINUS_ONE_TO_ONE,
                               .flags = flags};
    must(vast_land_eye_cull(t->land_eye, &camera, &t->draws, NULL));
}

static void cull_land_occluded(void *user, size_t call) {
    (void)call;
    cull_land(user, 0);
}

static void cull_land_plain(void *user, size_t call) {
    (void)call;
    cull_land(user, VAST_CULL_NO_OCCLUSION);
}

static void draw_occluders(void *user, size_t call) {
    (void)call;
    trial *t = user;
    valleys *v = &t->valleys;
    vast_terrain_mesh mesh;
    must(vast_terrain_eye_occluders(v->settler.terrain_eye, &v->camera, VALLEY_FAR_M, OCCLUDER_STEP, &mesh, NULL));
    vast_occluder ground = {.struct_size = sizeof ground,
                            .vertices = mesh.vertices,
                            .vertex_count = mesh.vertex_count,
                            .indices = mesh.indices,
                            .index_count = mesh.index_count,
                            .faces = VAST_FACES_COUNTER_CLOCKWISE};
    must(vast_occlusion_draw(t->occlusion, v->view_projection.raw[0], VAST_DEPTH_MINUS_ONE_TO_ONE, &ground, 1, NULL));
}

static void cull_with(trial *t, const vast_occlusion *occlusion, uint32_t flags) {
    vast_cull_desc cull = {.struct_size = sizeof cull,
                           .eye = t->eye,
                           .camera = &t->valleys.camera,
                           .occlusion = occlusion,
                           .flags = flags};
    must(vast_foliage_cull_passes(vast_land_foliage(t->valleys.settler.land), &cull, 1, &t->passes, NULL));
}

static void cull_occluded(void *user, size_t call) {
    (void)call;
    cull_with(user, ((trial *)user)->occlusion, 0);
}

static void cull_plain(void *user, size_t call) {
    (void)call;
    cull_with(user, NULL, 0);
}

// How far along a ray from the eye a box starts, or infinity.
static float entry_of(const vec3s box[2], vec3s ray) {
    float enters = 0, leaves = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        float a = box[0].raw[axis] / ray.raw[axis], b = box[1].raw[axis] / ray.raw[axis];
        enters = glm_max(enters, glm_min(a, b));
        leaves = glm_min(leaves, glm_max(a, b));
    }
    return enters <= leaves ? enters : INFINITY;
}

typedef enum verdict { ON_NO_PIXEL, HIDDEN, SEEN } verdict;

// Tests the box at every pixel, as an occlusion query would.
static verdict judge(const trial *t, const vec3s box[2]) {
    const lens *l = &t->valleys.lens;
    vec2s low = {{1, 1}}, high = {{-1, -1}}, at;
    for (int i = 0; i < 8; i++) {
        bool ahead = lens_project(l, VEC3(box[i & 1].x, box[i >> 1 & 1].y, box[i >> 2].z), &at);
        low = glms_vec2_minv(low, ahead ? at : (vec2s){{-1, -1}});
        high = glms_vec2_maxv(high, ahead ? at : (vec2s){{1, 1}});
    }
    low = glms_vec2_clamp(low, -1, 1);
    high = glms_vec2_clamp(high, -1, 1);
    mat3s turn = glms_quat_mat3(l->rotation);
    float slope = tanf(l->fov / 2);
    verdict so_far = ON_NO_PIXEL;
    for (int y = (int)((low.y + 1) / 2 * HEIGHT); y < (int)ceilf((high.y + 1) / 2 * HEIGHT); y++)
        for (int x = (int)((low.x + 1) / 2 * WIDTH); x < (int)ceilf((high.x + 1) / 2 * WIDTH); x++) {
            vec3s ray =
                VEC3((float)(2 * x + 1 - WIDTH) / HEIGHT * slope, (float)(2 * y + 1 - HEIGHT) / HEIGHT * slope, -1);
            float depth = entry_of(box, glms_mat3_mulv(turn, ray));
            if (depth < t->depths[y * WIDTH + x])
                return SEEN;
            so_far = depth < INFINITY ? HIDDEN : so_far;
        }
    return so_far;
}

// With no score, it counts what there is to find.
static void judge_list(trial *t, const vast_visible *list, score *hider) {
    for (const vast_range *range = list->ranges; range < list->ranges + list->range_count; range++) {
        mat4s place;
        vast_subcell s;
        vast_patch_matrix(range->patch, &t->valleys.origin, place.raw[0]);
        for (size_t i = 0; vast_patch_subcell(range->patch, i, 0, &s) == VAST_OK; i++) {
            if (s.first < range->first || s.first >= range->first + range->count)
                continue;
            verdict truth = judge(t, (vec3s[]){glms_mat4_mulv3(place, VEC3(s.min.x, s.min.y, s.min.z), 1),
                                               glms_mat4_mulv3(place, VEC3(s.max.x, s.max.y, s.max.z), 1)});
            if (hider) {
                hider->found += truth == HIDDEN;
                hider->false_hides += truth == SEEN;
            } else {
                t->boxes += truth != ON_NO_PIXEL;
                t->truly_hidden += truth == HIDDEN;
            }
        }
    }
}

static void try_view(trial *t) {
    method methods[] = {{cull_land_occluded, t, 0},
                        {cull_land_plain, t, 0},
                        {draw_occluders, t, 0},
                        {cull_occluded, t, 0},
                        {cull_plain, t, 0}};
    race_warm(methods, COUNT_OF(methods), 5, 1);
    t->cost_s += methods[0].seconds - methods[1].seconds;
    t->buffer_cost_s += methods[2].seconds + methods[3].seconds - methods[4].seconds;
    valleys_draw(&t->valleys, &(vast_visible){0}, WIDTH, HEIGHT);
    t->depths = valleys_depths(&t->valleys);
    judge_list(t, &t->passes.camera, NULL);
    t->plants += (double)t->passes.camera.plant_count;
    cull_with(t, t->occlusion, VAST_CULL_LIST_OCCLUDED);
    judge_list(t, &t->passes.occluded, &t->buffer);
    cull_land(t, VAST_CULL_LIST_OCCLUDED);
    judge_list(t, &t->draws->occluded.plants, &t->horizon);
    t->plants_kept += (double)t->draws->camera.plants.plant_count;
    free(t->depths);
}

static double time_frame(trial *t, bool occluded) {
    double start_s = wall_seconds();
    cull_land(t, occluded ? 0 : VAST_CULL_NO_OCCLUSION);
    double culling_s = wall_seconds() - start_s;
    return culling_s + valleys_draw(&t->valleys, &t->draws->camera.plants, FRAME_WIDTH, FRAME_HEIGHT);
}

static bool try_valleys(trial *t, vast_error *error) {
    for (size_t view = 0; view < VIEWS; view++) {
        size_t valley = view / VALLEY_HEADINGS, heading = view % VALLEY_HEADINGS;
        if (heading == 0)
            valleys_enter(&t->valleys, valley);
        valleys_face(&t->valleys, heading);
        try_view(t);
        // The first frame compiles shaders and grows buffers.
        if (view == 0)
            time_frame(t, false);
        // A million plants take seconds in software, so one view of each valley is drawn.
        if (heading == valley) {
            t->plain_frame_s += time_frame(t, false);
            t->frame_s += time_frame(t, true);
        }
    }
    if (t->truly_hidden < 0.1 * t->boxes || t->truly_hidden > 0.9 * t->boxes)
        return fail(error, "the depth buffer hides %.0f of %.0f boxes, so it cannot be the terrain's", t->truly_hidden,
                    t->boxes);
    report("boxes_in_view", t->boxes / VIEWS);
    report("boxes_hidden_at_full_size", t->truly_hidden / VIEWS);
    report_at_least("hidden_share", t->horizon.found / t->truly_hidden, 0.85);
    report_at_most("false_hides", t->horizon.false_hides, 0);
    report("plants_kept_share", t->plants_kept / t->plants);
    report("cost_us", t->cost_s / VIEWS * 1e6);
    report_at_least("buffer_hidden_share", t->buffer.found / t->truly_hidden, 0.85);
    report_at_most("buffer_false_hides", t->buffer.false_hides, 0);
    report("buffer_cost_us", t->buffer_cost_s / VIEWS * 1e6);
    report_text("renderer", gpu_renderer());
    report("frame_without_ms", t->plain_frame_s / VALLEYS * 1e3);
    report("frame_saved_ms", (t->plain_frame_s - t->frame_s) / VALLEYS * 1e3);
    return true;
}

bool bench_occlusion(vast_error *error) {
    const char *data = getenv("VAST_TEST_DATA");
    if (!data) {
        report_text("skipped", "VAST_TEST_DATA is not set");
        return true;
    }
    headless *context;
    TRY(offscreen_open(&context, error));
    trial t = {0};
    must(vast_occlusion_create(NULL, &t.occlusion, NULL));
    must(vast_eye_create(NULL, &t.eye, NULL));
    bool ok = valleys_open(&t.valleys, path_format("%s/terrain/N44W072.hgt", data).text, error) &&
              vast_land_eye_create(t.valleys.settler.land, NULL, &t.land_eye, error) == VAST_OK &&
              try_valleys(&t, error);
    vast_land_eye_destroy(t.land_eye);
    valleys_close(&t.valleys);
    vast_eye_destroy(t.eye);
    vast_occlusion_destroy(t.occlusion);
    offscreen_close(context);
    return ok;
}
