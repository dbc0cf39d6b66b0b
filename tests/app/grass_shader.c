#include "app/support/gpu.h"

#include <vast/foliage/grass.h>
#include <vast/foliage/wind.h>

enum { SAMPLES = 400 };

#define KERNEL(in, body)                                                                                               \
    "layout(local_size_x = 1) in;\n"                                                                                   \
    "layout(std430, binding = 0) buffer In { " in " given[]; };\n"                                                     \
    "layout(std430, binding = 1) buffer Out { vec4 results[]; };\n"                                                    \
    "void main() { uint i = gl_WorkGroupID.x; " body " }\n"

TEST(a_blade_is_gone_before_the_cull_drops_it_and_keeps_its_length_in_wind) {
    static vast_blade blades[SAMPLES];
    static float results[SAMPLES][4];
    vast_grass *grass;
    assert_ok(vast_grass_create(NULL, &grass, NULL));
    for (size_t i = 0; i < SAMPLES; i++)
        blades[i] = (vast_blade){.pos.x = random_between(0, 1.3), .tag = random_bits()};
    vast_grass_rank(grass, blades, SAMPLES);
    run_on_gpu("grass.glsl",
               KERNEL("uvec4", "vast_decoded_blade b = vast_blade_decode(given[i], 64); float sum = 0;"
                               "vec3 up = vec3(0, 0, 1), lean = vec3(0.6, 0.8, 0) * b.pos.x;"
                               "for (float t = 0; t < 1; t += 1.0 / 32)"
                               "    sum += distance(vast_blade_spine(t, up, lean),"
                               "                    vast_blade_spine(t + 1.0 / 32, up, lean));"
                               "results[i] = vec4(vast_blade_growth(b, 12), vast_blade_growth(b, 11.99), sum, b.tag);"),
               SAMPLES, blades, sizeof blades, results, sizeof results);
    size_t shown = vast_grass_shown(grass, blades, SAMPLES, 12);
    assert_true(shown > 100 && shown < 300 && results[0][0] == 1);
    for (size_t i = 0; i < SAMPLES; i++) {
        assert_int_equal(results[i][0] > 0, i < shown);
        assert_near(results[i][0], results[i][1], 0.005);
        assert_near(results[i][2], 1, 0.03);
        assert_int_equal(results[i][3], blades[i].tag);
    }
    vast_grass_destroy(grass);
}

// Each point is measured from two origins, as before and after a shift, and a millisecond apart across the period.
TEST(the_wind_does_not_jump_at_a_shift_or_at_the_end_of_its_period) {
    static float phases[SAMPLES][4], pushes[SAMPLES][4];
    vast_pos far = parse_pos("26000ly,-1e26,-3.3");
    for (size_t i = 0; i < SAMPLES; i += 2) {
        vast_dvec3 place = random_vector(3000);
        for (size_t j = 0; j < 2; j++) {
            vast_dvec3 arm = random_vector(1000);
            vast_pos origin = moved(far, place.x - arm.x, place.y - arm.y, place.z - arm.z);
            vast_wind_phase(&origin, seconds(1e6 * VAST_WIND_PERIOD + (j ? 0.0005 : -0.0005)), phases[i + j]);
            phases[i + j][0] += arm.x;
            phases[i + j][1] += arm.y;
            phases[i + j][2] += arm.z;
        }
    }
    run_on_gpu("wind.glsl",
               KERNEL("vec4", "results[i] = vec4(vast_wind_push(given[i], vec3(1, 0, 0), vec3(0, 1, 0)), 0);"), SAMPLES,
               phases, sizeof phases, pushes, sizeof pushes);
    double least = 1, most = 0;
    for (size_t i = 0; i < SAMPLES; i += 2) {
        assert_near(hypotf(pushes[i][0] - pushes[i + 1][0], pushes[i][2] - pushes[i + 1][2]), 0, 0.003);
        assert_true(pushes[i][1] == 0 && hypotf(pushes[i][0], pushes[i][2]) <= 1);
        least = fmin(least, pushes[i][0]);
        most = fmax(most, pushes[i][0]);
    }
    assert_true(least < 0.2 && most > 0.73);
}

RUN_TESTS(CASE(a_blade_is_gone_before_the_cull_drops_it_and_keeps_its_length_in_wind),
          CASE(the_wind_does_not_jump_at_a_shift_or_at_the_end_of_its_period))
