#include "app/support/gpu.h"

enum { PLANTS = 500 };

TEST(the_gpu_decodes_what_was_given) {
    static vast_placement given[PLANTS];
    for (size_t i = 0; i < PLANTS; i++) {
        vast_dquat q = random_rotation();
        given[i] = (vast_placement){i,
                                    {random_between(0, 1000), random_between(0, 2000), random_between(0, 1000)},
                                    {q.x, q.y, q.z, q.w},
                                    exp2(random_between(-7, 7)),
                                    0,
                                    random_bits() & 0xffff};
    }
    given[0].pos = (vast_vec3){0, 0, 0};
    vast_species species = {.struct_size = sizeof species, .radius_m = 1};
    vast_foliage *foliage;
    vast_patch *patch;
    vast_patch_info info = {.struct_size = sizeof info};
    assert_ok(
        vast_foliage_create(&(vast_foliage_desc){sizeof(vast_foliage_desc), .species = &species, 1}, &foliage, NULL));
    assert_ok(
        vast_patch_create(foliage, &(vast_patch_desc){sizeof(vast_patch_desc), .plants = given, PLANTS}, &patch, NULL));
    vast_patch_describe(patch, &info);
    assert_true(info.step_m == 32.0 / 65536);

    static float decoded[PLANTS][8];
    run_on_gpu(
        "plant.glsl",
        "layout(local_size_x = 1) in;\n"
        "layout(std430, binding = 0) buffer In { uvec4 words[]; };\n"
        "layout(std430, binding = 1) buffer Out { mat2x4 results[]; };\n"
        "void main() {\n"
        "    vast_decoded_plant p = vast_plant_decode(words[gl_WorkGroupID.x], 32.0 / 65536.0);\n"
        "    results[gl_WorkGroupID.x] = mat2x4(p.pos, p.scale, vast_rotate(p.rotation, vec3(0.6, 0, 0.8)), p.tag);\n"
        "}\n",
        PLANTS, info.plants, PLANTS * sizeof(vast_plant), decoded, sizeof decoded);
    for (size_t i = 0; i < PLANTS; i++) {
        const vast_placement *p = &given[info.ids[i]];
        const float *d = decoded[i];
        vast_dvec3 turned = rotated((vast_dquat){p->rotation.x, p->rotation.y, p->rotation.z, p->rotation.w},
                                    (vast_dvec3){0.6, 0, 0.8});
        assert_near(distance_between((vast_dvec3){d[0], d[1], d[2]}, (vast_dvec3){p->pos.x, p->pos.y, p->pos.z}), 0,
                    0.001);
        assert_near(d[3] / p->scale, 1, 0.0002);
        assert_near(distance_between((vast_dvec3){d[4], d[5], d[6]}, turned), 0, 0.005);
        assert_int_equal(d[7], p->tag);
    }
    vast_patch_destroy(patch);
    vast_foliage_destroy(foliage);
}

TEST(a_cross_fade_gives_each_pixel_to_one_lod_and_phases_are_even) {
    enum { CASES = 4096 };
    static uint32_t words[CASES][4];
    static float results[CASES][4];
    // Plants in a row, with one heading and size.
    for (uint32_t i = 0; i < CASES; i++)
        words[i][0] = 16 * i;
    run_on_gpu("plant.glsl",
               "layout(local_size_x = 1) in;\n"
               "layout(std430, binding = 0) buffer In { uvec4 words[]; };\n"
               "layout(std430, binding = 1) buffer Out { vec4 results[]; };\n"
               "void main() {\n"
               "    uint i = gl_WorkGroupID.x;\n"
               "    float fade = float(i / 64u * 16u + 1u) / 1024.0, dither = float(i % 64u) / 64.0;\n"
               "    results[i] = vec4(vast_fade_keeps(fade, dither), vast_fade_keeps(fade - 1.0, dither),\n"
               "        vast_plant_phase(words[i]), vast_plant_phase(words[i] + uvec4(0u, 0x8410000u, 0u, 0u)));\n"
               "}\n",
               CASES, words, sizeof words, results, sizeof results);
    double eighths[8] = {0};
    for (size_t i = 0; i < CASES; i++) {
        assert_true(results[i][0] == (i % 64 <= i / 64) && results[i][0] + results[i][1] == 1);
        // An edit that moves a patch's corner changes only the subcell.
        assert_true(results[i][2] == results[i][3] && results[i][2] >= 0 && results[i][2] < 1);
        eighths[(int)(results[i][2] * 8)]++;
    }
    for (size_t i = 0; i < COUNT(eighths); i++)
        assert_near(eighths[i] / CASES, 0.125, 0.02);
}

RUN_TESTS(CASE(a_cross_fade_gives_each_pixel_to_one_lod_and_phases_are_even), CASE(the_gpu_decodes_what_was_given))
