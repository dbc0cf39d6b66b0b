#include "app/support/gpu.h"

#include <vast/track.h>

enum { SAMPLES = 2000, RESULTS = 6 };

typedef struct padded {
    vast_vec3 v;
    float unused;
} padded;

TEST(the_gpu_agrees_with_c_within_a_millimetre_over_the_view_distance) {
    static struct {
        vast_bend bend;
        padded point, normal;
    } in[SAMPLES];
    static padded out[SAMPLES][RESULTS];
    for (size_t i = 0; i < SAMPLES; i++) {
        vast_dquat q = i % 2 ? random_rotation() : (vast_dquat){0, 0, 0, 1};
        vast_dvec3 along = rotated(q, (vast_dvec3){0, 0, -1}), x = rotated(q, (vast_dvec3){4e-4, 0, 0}),
                   y = rotated(q, (vast_dvec3){0, 2e-4, 0}), n = rotated(random_rotation(), along),
                   side = random_vector(100);
        double rider = random_between(0, 1000), far = rider + random_between(-400, 1600);
        vast_drift drift = {
            sizeof drift, i, .along = {along.x, along.y, along.z}, 10, {{x.x, x.y, x.z}, {y.x, y.y, y.z}}};
        vast_vec3 pivot = {along.x * rider, along.y * rider, along.z * rider};
        assert_ok(vast_drift_bend(&drift, seconds(rider), pivot, &in[i].bend, NULL));
        in[i].point.v = (vast_vec3){along.x * far + side.x, along.y * far + side.y, along.z * far + side.z};
        in[i].normal.v = (vast_vec3){n.x, n.y, n.z};
    }
    run_on_gpu(
        "bend.glsl",
        "layout(local_size_x = 1) in;\n"
        "struct Given { vast_bend bend; vec3 pos, normal; };\n"
        "layout(std140, binding = 0) buffer In { Given given[]; };\n"
        "layout(std140, binding = 1) buffer Out { vec3 results[][6]; };\n"
        "void main() {\n"
        "    Given g = given[gl_WorkGroupID.x];\n"
        "    vec3 low = g.pos, high = g.pos + 20.0;\n"
        "    vast_bend_bounds(g.bend, low, high);\n"
        "    results[gl_WorkGroupID.x] = vec3[](vast_bend_point(g.bend, g.pos), vast_bend_inverse(g.bend, g.pos),\n"
        "        low, high, vast_bend_normal(g.bend, g.pos, g.normal), vast_bend_direction(g.bend, g.pos, g.normal));\n"
        "}\n",
        SAMPLES, in, sizeof in, out, sizeof out);
    double worst = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const vast_bend *bend = &in[i].bend;
        vast_vec3 p = in[i].point.v, n = in[i].normal.v, low = p, high = {p.x + 20, p.y + 20, p.z + 20};
        vast_bend_bounds(bend, &low, &high);
        const vast_vec3 right[RESULTS] = {vast_bend_point(bend, p),     vast_bend_inverse(bend, p),     low, high,
                                          vast_bend_normal(bend, p, n), vast_bend_direction(bend, p, n)};
        for (size_t j = 0; j < RESULTS; j++) {
            vast_vec3 a = out[i][j].v, b = right[j];
            double apart = distance_between((vast_dvec3){a.x, a.y, a.z}, (vast_dvec3){b.x, b.y, b.z});
            assert_near(apart, 0, j < 4 ? 1e-3 : 1e-5);
            worst = fmax(worst, apart);
        }
    }
    print_message("at most %.2f mm apart\n", worst * 1000);
}

RUN_TESTS(CASE(the_gpu_agrees_with_c_within_a_millimetre_over_the_view_distance))
