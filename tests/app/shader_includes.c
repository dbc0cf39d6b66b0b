#include "app/support/gpu.h"
#include "app/support/program.h"

#define INCLUDES "'-I" VAST_SOURCE_DIR "/shaders/vast'"

static void assert_compiles(const char *flags, const char *file) {
    outcome result = run_command("glslangValidator %s %s", flags, file);
    if (result.status)
        fail_msg("%s", result.out);
}

TEST(each_include_compiles_alone_for_phones_and_old_desktops) {
    enter_scratch_folder();
    const char *const names[] = {"bend", "billboard", "cull", "grass", "plant", "ring", "terrain", "wind"};
    const char *const versions[] = {"300 es", "330 core"};
    for (size_t i = 0; i < COUNT(names) * COUNT(versions); i++) {
        char text[256];
        snprintf(
            text, sizeof text,
            "#version %s\n#extension GL_GOOGLE_include_directive : require\n#include \"%s.glsl\"\nvoid main() {}\n",
            versions[i % 2], names[i / 2]);
        write_text("use.glsl", text);
        assert_compiles("-l -S vert " INCLUDES, "use.glsl");
        assert_compiles("-l -S frag " INCLUDES, "use.glsl");
    }
}

TEST(all_of_them_compile_as_hlsl) {
    enter_scratch_folder();
    write_text("use.hlsl",
               "#include \"vast.hlsl\"\n"
               "cbuffer Frame { vast_bend bend; float4 phase; float4x4 camera; vast_pyramid pyramid; };\n"
               "cbuffer Draw { vast_tile_params tile; };\n"
               "Texture2D<float> depths;\n"
               "float4 main(float3 p : POSITION, float3 n : NORMAL, uint4 words : PLANT) : SV_Position {\n"
               "    vast_decoded_blade blade = vast_blade_decode(words, 64);\n"
               "    p = vast_plant_point(vast_plant_decode(words, 0.001), p) + vast_blade_spine(0.5, n, blade.pos);\n"
               "    p = vast_ring_bend(12, p + vast_wind_sway(vast_wind_push(phase, n, n), vast_plant_phase(words)));\n"
               "    p += vast_billboard_corner(n, float2(1, 2), vast_billboard_uv(n, float2(4, 6), p.xy));\n"
               "    p += vast_tile_decode(tile, words.x, p.xy, phase).pos;\n"
               "    vast_box box = vast_box_place(vast_box_around(p, n), n, phase, 2, camera);\n"
               "    if (vast_box_is_outside(box, phase) || vast_box_is_hidden(box, camera, pyramid, depths, 4))\n"
               "        p.x += vast_pyramid_reduce(pyramid, depths, 1, vast_pyramid_size(pyramid, 2) - 1);\n"
               "    float3 low = p, high = p + 1;\n"
               "    vast_bend_bounds(bend, low, high);\n"
               "    return float4(vast_bend_point(bend, p) + vast_bend_inverse(bend, low) + high +\n"
               "                  vast_bend_normal(bend, p, n) + vast_bend_direction(bend, p, n), 1);\n"
               "}\n");
    assert_compiles("-D -V -S vert -e main " INCLUDES, "use.hlsl");
}

TEST(a_gpu_with_a_rough_sine_bends_a_ring_as_c_does_all_the_way_round) {
    enum { SAMPLES = 200 };
    static float given[SAMPLES][4], bent[SAMPLES][2][4];
    for (size_t i = 0; i < SAMPLES; i++)
        for (size_t axis = 0; axis < 3; axis++)
            given[i][axis] = random_between(-300, 300) * (axis == 0 && i % 2 ? 20 : 1);
    run_on_gpu(
        "ring.glsl",
        "layout(local_size_x = 1) in;\n"
        "layout(std430, binding = 0) buffer In { vec3 given[]; };\n"
        "layout(std430, binding = 1) buffer Out { vec3 bent[][2]; };\n"
        "void main() {\n"
        "    vec3 p = given[gl_WorkGroupID.x];\n"
        "    bent[gl_WorkGroupID.x] = vec3[](vast_ring_bend(830.0, p), vast_ring_turn(830.0, p, vec3(1, 2, 3)));\n"
        "}\n",
        SAMPLES, given, sizeof given, bent, sizeof bent);
    for (size_t i = 0; i < SAMPLES; i++) {
        vast_dquat turn;
        vast_dvec3 right[2] = {vast_ring_bend(830, &(vast_dvec3){given[i][0], given[i][1], given[i][2]}, &turn)};
        right[1] = rotated(turn, (vast_dvec3){1, 2, 3});
        for (size_t j = 0; j < 2; j++)
            assert_near(distance_between(right[j], (vast_dvec3){bent[i][j][0], bent[i][j][1], bent[i][j][2]}), 0, 1e-3);
    }
}

RUN_TESTS(CASE(each_include_compiles_alone_for_phones_and_old_desktops), CASE(all_of_them_compile_as_hlsl),
          CASE(a_gpu_with_a_rough_sine_bends_a_ring_as_c_does_all_the_way_round))
