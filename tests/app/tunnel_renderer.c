// The road and the camera blur, drawn through lenses of the test's own and read back as light.
#include "base/vector.h"
#include "gpu/gl.h"
#include "render/camera_blur.h"
#include "scenes/tunnel/ride.h"
#include "support/test.h"
#include "viewer/offscreen.h"

enum { SIDE = 128 };

static headless *context;
static hdr_target negative;
static render_target target;
static tunnel_renderer *road;
static camera_blur blur;
static ride course;
static tunnel_view view;
static const vast_origin origin = {.rotation.w = 1, .units_per_m = 1};
static vec4s light[SIDE][SIDE];
static float depth[SIDE][SIDE];

static int open_studio(__attribute__((unused)) void **state) {
    static beam_map beams;
    vast_error error;
    assert_true(offscreen_open(&context, &error));
    render_target_resize(&target, SIDE, SIDE);
    assert_true(beam_map_fill(&beams, LAMP_HEAD, NULL, &error) && ride_start(&course, &origin.pos, 0, 1600, &error));
    hdr_target_create(&negative, QUALITY_MEDIUM);
    negative.output = &target;
    road = tunnel_renderer_create(QUALITY_MEDIUM, &beams);
    camera_blur_create(&blur, QUALITY_MEDIUM);
    return 0;
}

static int close_studio(__attribute__((unused)) void **state) {
    tunnel_renderer_destroy(road);
    camera_blur_destroy(&blur);
    hdr_target_destroy(&negative);
    render_target_destroy(&target);
    ride_stop(&course);
    offscreen_close(context);
    return 0;
}

static void curve_road(float x, float y) {
    view = (tunnel_view){course.track, &course.kept, &origin, .bend = {.along = {0, 0, -1}, .curve = {x, y, 0}}};
}

static void read_light(const gpu_texture *texture) {
    glGetTextureImage(texture->name, 0, GL_RGBA, GL_FLOAT, sizeof light, light);
}

static void shoot(vec3s from, vec3s way, float fov) {
    hdr_target_begin(&negative, HDR_MESHES);
    versors turn = dquat_narrow(vast_dquat_looking(dvec_widen(way), (vast_dvec3){0, 1, 0.01}));
    lens l = hdr_target_lens(&negative, from, turn, fov, 0.1f);
    tunnel_renderer_draw(road, &view, &l, &(draw_stats){0});
    read_light(negative.colour);
    glGetTextureImage(negative.depth->name, 0, GL_DEPTH_COMPONENT, GL_FLOAT, sizeof depth, depth);
}

static double brightness(void) {
    return light[SIDE / 2][SIDE / 2].y;
}

static double distance_m(void) {
    return 0.1 / depth[SIDE / 2][SIDE / 2];
}

TEST(what_bends_into_view_is_drawn) {
    // The road at 200 m is drawn 80 m to the right. From just above it there, none of the straight road is in view.
    curve_road(0.002f, 0);
    shoot(VEC3(80, 3, -200), VEC3(0, -1, 0), GLM_PIf / 3);
    assert_near(distance_m(), 3, 0.01);
}

// Down at the road under the lamp at 200 m, and then half way to the next.
static double pool_of_light(double drop_per_m2, double *under_lamp) {
    curve_road(0, -drop_per_m2);
    for (int i = 0; i < 2; i++) {
        double ahead = 200.2 + 10 * i;
        shoot(VEC3(4, 2 - drop_per_m2 * ahead * ahead, -ahead), VEC3(0, -1, 0), 0.01f);
        assert_near(distance_m(), 2, 0.11);
        *under_lamp = i ? *under_lamp : brightness();
    }
    return *under_lamp / brightness();
}

TEST(the_road_and_its_pool_of_light_drop_40_m_together) {
    double straight, bent, contrast = pool_of_light(0, &straight);
    assert_true(contrast > 1.3);
    assert_near(pool_of_light(0.001, &bent) / contrast, 1, 0.1);
    assert_near(bent / straight, 1, 0.1);
}

// The lane's stripe, in the middle of a dash over the middle of a gap.
static double dash_contrast(float frame_step_m) {
    curve_road(0, 0);
    view.frame_step_m = frame_step_m;
    shoot(VEC3(2.2f, 2, -210), VEC3(0, -1, 0), 0.01f);
    double dash = brightness();
    shoot(VEC3(2.2f, 2, -219), VEC3(0, -1, 0), 0.01f);
    return dash / brightness();
}

TEST(stripes_show_at_top_speed_and_24_fps_and_fade_before_they_could_strobe) {
    assert_true(dash_contrast(170.0f / 24) > 3);
    assert_near(dash_contrast(10), 1, 0.1);
}

// A white column one pixel wide, on a wall 10 m away. Returns the width over which the camera blur spread it.
static double spread_px(float subject_alpha, float lens_motion, float focus_m) {
    hdr_target_begin(&negative, HDR_MESHES);
    glClearTexImage(negative.depth->name, 0, GL_DEPTH_COMPONENT, GL_FLOAT, &(float){0.01f});
    glClearTexImage(negative.colour->name, 0, GL_RGBA, GL_FLOAT, (float[]){0, 0, 0, subject_alpha});
    glClearTexSubImage(negative.colour->name, 0, SIDE / 2, 0, 0, 1, SIDE, 1, GL_RGBA, GL_FLOAT,
                       (float[]){1, 1, 1, subject_alpha});
    lens now = hdr_target_lens(&negative, VEC3(0, 0, 0), GLMS_QUAT_IDENTITY, GLM_PI_2f, 0.1f), opening = now;
    opening.pos.x = -lens_motion;
    read_light(camera_blur_apply(&blur, &negative,
                                 &(exposure){now, opening, VEC3(lens_motion, 0, 0), focus_m, 8.0f / SIDE, 10},
                                 &(draw_stats){0}));
    double total = 0, moment = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            total += light[y][x].x;
            moment += light[y][x].x * pow(x - SIDE / 2.0, 2);
        }
    assert_near(total / SIDE, 1, 0.05);
    return sqrt(12 * moment / total);
}

TEST(the_world_blurs_by_as_far_as_it_moves_and_the_subject_not_at_all) {
    // The picture is 20 m wide at the wall.
    assert_near(spread_px(0, 2.5f, 10), 2.5 / 20 * SIDE, 1);
    assert_near(spread_px(1, 2.5f, 10), 0, 0.5);
}

TEST(only_what_is_out_of_focus_is_soft) {
    assert_near(spread_px(0, 0, 10), 0, 0.5);
    // Half the blur of infinity: a disc of radius 4, which spreads as a band of √3 times that does.
    assert_near(spread_px(0, 0, 5), 4 * sqrt(3), 0.7);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(what_bends_into_view_is_drawn),
                                       CASE(the_road_and_its_pool_of_light_drop_40_m_together),
                                       CASE(stripes_show_at_top_speed_and_24_fps_and_fade_before_they_could_strobe),
                                       CASE(the_world_blurs_by_as_far_as_it_moves_and_the_subject_not_at_all),
                                       CASE(only_what_is_out_of_focus_is_soft)};
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
