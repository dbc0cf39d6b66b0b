#include "app/support/gpu.h"
#include "app/support/program.h"
#include "support/tiles.h"

enum { MOST_DRAWS = 256, ROW = VAST_TILE_QUADS + 1 };

static const char decode_all[] = "layout(local_size_x = 1) in;\n"
                                 "struct Vertex { vec2 heights; uint tilt, parent_tilt; };\n"
                                 "struct Given { vast_tile_params params; Vertex vertices[33 * 33]; };\n"
                                 "layout(std430, binding = 0) buffer In { Given given[]; };\n"
                                 "layout(std430, binding = 1) buffer Out { vec4 results[][33 * 33][2]; };\n"
                                 "void main() {\n"
                                 "    uint draw = gl_WorkGroupID.x;\n"
                                 "    vast_tile_params params = given[draw].params;\n"
                                 "    for (int i = 0; i < 33 * 33; i++) {\n"
                                 "        Vertex own = given[draw].vertices[i];\n"
                                 "        vast_decoded_tile_vertex v = vast_tile_decode(params, i, own.heights,\n"
                                 "            vec4(unpackSnorm2x16(own.tilt), unpackSnorm2x16(own.parent_tilt)));\n"
                                 "        if (params.surface.y > 0.0) {\n"
                                 "            v.normal = vast_ring_turn(params.surface.y, v.pos, v.normal);\n"
                                 "            v.pos = vast_ring_bend(params.surface.y, v.pos);\n"
                                 "        }\n"
                                 "        results[draw][i] = vec4[](vec4(v.pos, 0), vec4(v.normal, 0));\n"
                                 "    }\n"
                                 "}\n";

typedef struct rim_point {
    vast_vec3 in_c, on_gpu;
} rim_point;

static int compare_in_c(const void *a, const void *b) {
    return memcmp(a, b, sizeof(vast_vec3));
}

static double apart(vast_vec3 a, vast_vec3 b) {
    return distance_between((vast_dvec3){a.x, a.y, a.z}, (vast_dvec3){b.x, b.y, b.z});
}

TEST(the_gpu_morphs_as_c_does_and_gives_a_shared_vertex_one_place) {
    static struct {
        vast_tile_params params;
        vast_morph_vertex vertices[VAST_TILE_VERTICES];
    } in[MOST_DRAWS];
    static struct {
        vast_vec3 v;
        float unused;
    } out[MOST_DRAWS][VAST_TILE_VERTICES][2];
    static vast_tile_vertex right[VAST_TILE_VERTICES];
    static rim_point rim[MOST_DRAWS * 4 * ROW];
    char *bending = read_text_file(VAST_SOURCE_DIR "/shaders/vast/ring.glsl", NULL), *source;
    assert_true(asprintf(&source, "%s%s", bending, decode_all) > 0);
    size_t morphing = 0;
    for (int round = 0; round < 4; round++) {
        rough_tiles t = rough_tiles_create(round % 2, 1.5, 0);
        const vast_tile_draws draws = rough_tiles_select(&t, rough_tiles_random_point(20));
        assert_in_range(draws.count, 20, MOST_DRAWS);
        for (size_t i = 0; i < draws.count; i++) {
            in[i].params = vast_terrain_params(t.terrain, draws.items, &draws.items[i]);
            assert_ok(vast_terrain_vertices(t.terrain, &draws.items[i].key, in[i].vertices, NULL));
            morphing += draws.items[i].morph != 0;
        }
        run_on_gpu("terrain.glsl", source, draws.count, in, draws.count * sizeof *in, out, draws.count * sizeof *out);
        size_t count = 0, shared = 0;
        for (size_t i = 0; i < draws.count; i++) {
            vast_terrain_morph(t.terrain, draws.items, &draws.items[i], in[i].vertices, right);
            for (int v = 0; v < VAST_TILE_VERTICES; v++) {
                assert_near(apart(out[i][v][0].v, right[v].pos), 0, 1e-3);
                assert_near(apart(out[i][v][1].v, right[v].normal), 0, 1e-5);
                if (v % ROW % VAST_TILE_QUADS == 0 || v / ROW % VAST_TILE_QUADS == 0)
                    rim[count++] = (rim_point){right[v].pos, out[i][v][0].v};
            }
        }
        qsort(rim, count, sizeof *rim, compare_in_c);
        for (size_t i = 1; i < count; i++)
            if (compare_in_c(&rim[i - 1], &rim[i]) == 0) {
                assert_memory_equal(&rim[i - 1].on_gpu, &rim[i].on_gpu, sizeof(vast_vec3));
                shared++;
            }
        assert_true(shared > count / 3);
        rough_tiles_destroy(&t);
    }
    assert_true(morphing > 10);
    free(source);
    free(bending);
}

RUN_TESTS(CASE(the_gpu_morphs_as_c_does_and_gives_a_shared_vertex_one_place))
