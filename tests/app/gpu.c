// The GPU layer, on each kind of driver.
#include "app/support/drivers.h"
#include "app/support/program.h"
#include "render/hdr_target.h"
#include "render/mesh_renderer.h"
#include "viewer/offscreen.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 32 };

static test_driver driver;
static vast_error error;

TEST(the_fast_paths_are_those_that_the_driver_has) {
    // Another vendor's driver takes no notice of Mesa's variables.
    if (!gpu_is_software())
        skip();
    gpu_fast_paths has = gpu_fast_paths_in_use();
    assert_int_equal(has.clip_control + has.storage_buffers + has.indirect_draws + has.texture_barrier + has.compute,
                     driver == DRIVER_AS_IT_IS ? 5 : 0);
}

static size_t add_wall(mesh_renderer *r, vec3s colour) {
    const vec3s corners[] = {{{-3, -3, -0.5f}}, {{3, -3, -0.5f}}, {{3, 3, -1.5f}}, {{-3, 3, -1.5f}}};
    shape s = shape_start();
    s.paint = (paint){colour, .glow = 1};
    shape_face(&s, corners, COUNT(corners));
    return mesh_renderer_upload(r, &s, false);
}

// Two sloping walls fill the picture, one a ten-thousandth farther than the other. A bolt to a galaxy is 10^23.
TEST(the_nearer_of_two_walls_shows_over_24_powers_of_ten) {
    hdr_target hdr;
    render_target picture = {0};
    mesh_renderer meshes;
    render_target_resize(&picture, SIDE, SIDE);
    hdr_target_create(&hdr, QUALITY_LOW);
    hdr.output = &picture;
    mesh_renderer_create(&meshes, QUALITY_LOW, "render/shaders/mesh_renderer.glsl");
    const size_t walls[] = {add_wall(&meshes, VEC3(1, 0, 0)), add_wall(&meshes, VEC3(0, 1, 0))};
    for (int power = -6; power <= 18; power++)
        for (size_t nearer = 0; nearer < 2; nearer++) {
            for (size_t i = 0; i < 2; i++)
                mesh_renderer_add(&meshes, walls[i],
                                  glms_scale_uni(glms_mat4_identity(), powf(10, power) * (i == nearer ? 1 : 1.0001f)));
            hdr_target_begin(&hdr, HDR_MESHES);
            lens l = hdr_target_lens(&hdr, VEC3(0, 0, 0), glms_quat_identity(), 1, 1e-7f);
            mesh_renderer_draw(&meshes, &l, &(mesh_light){0}, &(draw_stats){0});
            hdr_target_resolve(&hdr, hdr.colour, &(tone_mapping){.exposure = 1}, &(draw_stats){0});
            uint8_t *pixels = render_target_read(&picture);
            for (size_t i = 0; i < SIDE * SIDE; i++)
                if (pixels[3 * i + nearer] < 200 || pixels[3 * i + !nearer] > 10)
                    fail_msg("at 1e%d, pixel %zu does not show wall %zu", power, i, nearer);
            free(pixels);
        }
    assert_true(gpu_check(&error));
    mesh_renderer_destroy(&meshes);
    hdr_target_destroy(&hdr);
    render_target_destroy(&picture);
}

static void assert_fault(const char *file, const char *defines, const char *words) {
    gpu_program *program = gpu_program_create(file, defines);
    GPU_SET_FLOATS(program, "look", 1, 2);
    gpu_program_destroy(program);
    assert_false(gpu_check(&error));
    assert_contains(error.message, words);
    assert_true(gpu_check(&error));
}

TEST(a_fault_of_a_shader_is_named_once) {
    assert_fault("render/shaders/none.glsl", "", "there is no shader render/shaders/none.glsl");
    assert_fault("render/shaders/tone_map.glsl", "nonsense", "tone_map.glsl does not compile");
    assert_fault("render/shaders/tone_map.glsl", "", "look in render/shaders/tone_map.glsl is not 2 floats");
}

static int run_on_driver(void) {
    const struct CMUnitTest tests[] = {CASE(the_fast_paths_are_those_that_the_driver_has),
                                       CASE(the_nearer_of_two_walls_shows_over_24_powers_of_ten),
                                       CASE(a_fault_of_a_shader_is_named_once)};
    headless *context;
    pose_as_driver(driver);
    if (!offscreen_open(&context, &error))
        return puts(error.message), 1;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    offscreen_close(context);
    return failed || gpu_live_objects();
}

// Mesa reads its variables once in a process.
int main(void) {
    int failed = 0;
    for (driver = 0; driver < DRIVER_COUNT; driver++) {
        int status;
        if (fork() == 0)
            return run_on_driver();
        failed |= wait(&status) < 0 || status != 0;
    }
    return failed;
}
