#include "foliage/occlusion.h"
#include "support/wood.h"

static const vast_dquat level = {0, 0, 0, 1};

static vast_occlusion *buffer_of(uint32_t width, uint32_t height) {
    vast_occlusion *occlusion;
    assert_ok(vast_occlusion_create(&(vast_occlusion_desc){sizeof(vast_occlusion_desc), NULL, width, height},
                                    &occlusion, NULL));
    return occlusion;
}

static void draw(vast_occlusion *occlusion, const lens *l, const vast_occluder *occluders, size_t count) {
    assert_ok(vast_occlusion_draw(occlusion, l->view_projection, VAST_DEPTH_MINUS_ONE_TO_ONE, occluders, count, NULL));
}

static bool hides_cube(const vast_occlusion *occlusion, vast_vec3 c, float half) {
    return vast_occlusion_hides(occlusion, NULL, &(vast_vec3){c.x - half, c.y - half, c.z - half},
                                &(vast_vec3){c.x + half, c.y + half, c.z + half});
}

// It faces +Z.
static vast_occluder wall(vast_vec3 corners[4], float left, float right, float z) {
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 4; i++)
        corners[i] = (vast_vec3){i % 2 ? right : left, i / 2 ? 500 : -500, z};
    return (vast_occluder){sizeof(vast_occluder), .vertices = corners, .vertex_count = 4, .indices = indices,
                           .index_count = 6};
}

TEST(a_slit_narrower_than_a_pixel_stays_open_and_walls_that_meet_are_shut) {
    vast_occlusion *occlusion = buffer_of(32, 18);
    lens l;
    vast_vec3 corners[2][4];
    lens_aim(&l, NULL, (vast_dvec3){0}, level, 0.5, 1000);
    for (float x = -3; x < 3; x += 0.37f)
        for (int open = 0; open < 2; open++) {
            // A pixel is 0.64 m wide there.
            vast_occluder walls[2] = {wall(corners[0], -500, x, -10),
                                      wall(corners[1], x + 0.005f * (float)open, 500, -10)};
            draw(occlusion, &l, walls, 2);
            assert_int_equal(hides_cube(occlusion, (vast_vec3){10 * x, 0, -100}, 1), !open);
            assert_true(hides_cube(occlusion, (vast_vec3){10 * x + 20, 0, -100}, 1));
            assert_false(hides_cube(occlusion, (vast_vec3){4, 0, -10.9f}, 1));
        }
    vast_occlusion_destroy(occlusion);
}

TEST(a_wall_that_is_not_drawn_hides_nothing) {
    vast_occlusion *occlusion = buffer_of(0, 0);
    const vast_vec3 behind = {0, 0, -100};
    lens l;
    vast_vec3 corners[4];
    lens_aim(&l, NULL, (vast_dvec3){0}, level, 0.5, 1000);
    assert_false(hides_cube(occlusion, behind, 1));
    for (uint64_t faces = 0; faces <= VAST_FACES_CLOCKWISE; faces++) {
        vast_occluder facing = wall(corners, -500, 500, -10);
        facing.faces = faces;
        draw(occlusion, &l, &facing, 1);
        assert_int_equal(hides_cube(occlusion, behind, 1), faces != VAST_FACES_CLOCKWISE);
    }
    // Its matrix takes it inside the near plane.
    float matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 9.6f, 1};
    vast_occluder clipped = wall(corners, -500, 500, -10);
    clipped.matrix = matrix;
    draw(occlusion, &l, &clipped, 1);
    assert_false(hides_cube(occlusion, behind, 1));
    // Reversed, from 0 to 1, with the near plane at 0.25 and no far one.
    const float reversed[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.25f, 0};
    assert_ok(vast_occlusion_draw(occlusion, reversed, VAST_DEPTH_ZERO_TO_ONE, &clipped, 1, NULL));
    assert_true(hides_cube(occlusion, behind, 1));
    vast_occlusion_destroy(occlusion);
}

// Rough hills with holes in them, and loose triangles above.
enum { QUADS = 20, POINTS = (QUADS + 1) * (QUADS + 1), LOOSE = 10 };
typedef struct hills {
    vast_vec3 vertices[POINTS + 3 * LOOSE];
    uint32_t indices[6 * QUADS * QUADS + 3 * LOOSE];
    vast_occluder mesh;
} hills;

static void raise_hills(hills *h) {
    size_t count = 0;
    for (uint32_t i = 0; i < POINTS; i++) {
        uint32_t column = i % (QUADS + 1), row = i / (QUADS + 1), next = i + QUADS + 1;
        h->vertices[i] = (vast_vec3){15.f * (float)column - 150,
                                     (float)(20 * sin(column * 0.7) * cos(row * 0.5) + random_between(-3, 3)),
                                     15.f * (float)row - 150};
        if (column < QUADS && row < QUADS && random_bits() % 40) {
            memcpy(h->indices + count, (uint32_t[]){i, next, i + 1, i + 1, next, next + 1}, 6 * sizeof i);
            count += 6;
        }
    }
    for (uint32_t i = POINTS; i < POINTS + 3 * LOOSE; i++) {
        vast_dvec3 at = random_vector(70);
        h->vertices[h->indices[count++] = i] = (vast_vec3){(float)at.x, (float)at.y, (float)at.z};
    }
    h->mesh =
        (vast_occluder){sizeof h->mesh, NULL, h->vertices, COUNT(h->vertices), 0, h->indices, count, random_bits() % 2};
}

static double volume_of(vast_dvec3 a, vast_dvec3 b, vast_dvec3 c) {
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
}

// Whether a triangle that is drawn lies between the eye and a point.
static bool is_blocked(const hills *h, vast_dvec3 eye, vast_dvec3 point) {
    vast_dvec3 ray = {point.x - eye.x, point.y - eye.y, point.z - eye.z}, v[3];
    for (size_t i = 0; i < h->mesh.index_count; i += 3) {
        for (size_t k = 0; k < 3; k++) {
            vast_vec3 p = h->vertices[h->indices[i + k]];
            v[k] = (vast_dvec3){p.x - eye.x, p.y - eye.y, p.z - eye.z};
        }
        double whole = volume_of(v[0], v[1], v[2]), a = volume_of(ray, v[1], v[2]) / whole;
        if (a < 0 || (whole > 0 && h->mesh.faces == VAST_FACES_COUNTER_CLOCKWISE))
            continue;
        double b = volume_of(v[0], ray, v[2]) / whole, c = volume_of(v[0], v[1], ray) / whole;
        if (b >= 0 && c >= 0 && a + b + c > 1)
            return true;
    }
    return false;
}

static vast_dvec3 aim_over(lens *l, const vast_origin *origin, vast_dquat *turn) {
    double heading = random_between(0, M_PI);
    vast_dvec3 eye = random_vector(30);
    eye.y = random_between(5, 30);
    *turn = random_bits() % 3 ? (vast_dquat){0, sin(heading), 0, cos(heading)} : random_rotation();
    lens_aim(l, origin, eye, *turn, 0.1, 1000);
    return eye;
}

TEST(no_point_that_a_ray_reaches_is_hidden_and_most_others_are) {
    size_t blocked = 0, hidden = 0;
    for (int round = 0; round < 40; round++) {
        static hills h;
        lens l;
        vast_dquat turn;
        vast_occlusion *occlusion =
            round % 2 ? buffer_of(0, 0) : buffer_of(1 + random_bits() % 70, 1 + random_bits() % 70);
        raise_hills(&h);
        vast_dvec3 eye = aim_over(&l, NULL, &turn);
        draw(occlusion, &l, &h.mesh, 1);
        for (int i = 0; i < 1200; i++) {
            double depth = random_between(1, 200);
            vast_dvec3 arm =
                rotated(turn, (vast_dvec3){random_between(-1, 1) * depth, random_between(-0.57, 0.57) * depth, -depth});
            vast_vec3 point = {(float)(eye.x + arm.x), (float)(eye.y + arm.y), (float)(eye.z + arm.z)};
            bool truly = is_blocked(&h, eye, (vast_dvec3){point.x, point.y, point.z}),
                 said = hides_cube(occlusion, point, 0);
            assert_true(truly || !said);
            // A box that holds a point that is seen is not hidden either.
            vast_dvec3 off = random_vector(3);
            assert_true(truly ||
                        !hides_cube(occlusion,
                                    (vast_vec3){point.x + (float)off.x, point.y + (float)off.y, point.z + (float)off.z},
                                    3.01f));
            blocked += round % 2 && truly;
            hidden += round % 2 && said;
        }
        vast_occlusion_destroy(occlusion);
    }
    assert_true(blocked > 5000 && hidden > blocked * 0.9);
}

TEST(the_vector_kernels_fill_the_same_bits_as_the_scalar_ones_and_hide_the_same_boxes) {
    static hills h;
    size_t covered = 0, hidden = 0;
    for (int round = 0; round < 60; round++) {
        uint32_t width = 1 + random_bits() % 400, height = 1 + random_bits() % 200;
        vast_occlusion *plain = buffer_of(width, height), *wide = buffer_of(width, height);
        lens l;
        vast_dquat turn;
        plain->simd = VASTI_SCALAR;
        wide->simd = round % 2 && wide->simd ? VASTI_SIMD_128 : wide->simd;
        raise_hills(&h);
        aim_over(&l, NULL, &turn);
        draw(wide, &l, &h.mesh, 1);
        draw(plain, &l, &h.mesh, 1);
        assert_memory_equal(wide->pixels, plain->pixels, sizeof(float) * wide->stride * wide->height);
        assert_memory_equal(wide->blocks, plain->blocks, sizeof(float) * wide->block_columns * wide->block_rows);
        for (int32_t i = 0; i < wide->stride * wide->height; i++)
            covered += wide->pixels[i] > 0;
        for (int i = 0; i < 200; i++) {
            vast_dvec3 at = random_vector(200);
            vast_vec3 centre = {(float)at.x, (float)at.y / 4, (float)at.z};
            bool said = hides_cube(plain, centre, (float)(i % 20));
            assert_int_equal(hides_cube(wide, centre, (float)(i % 20)), said);
            hidden += said;
        }
        vast_occlusion_destroy(wide);
        vast_occlusion_destroy(plain);
    }
    assert_true(covered > 100000 && hidden > 500);
}

TEST(the_largest_buffer_keeps_a_slanting_slit_open_and_a_wall_shut) {
    vast_occlusion *occlusion = buffer_of(4096, 600);
    const vast_vec3 corners[] = {{-900, -700, -10}, {900, -700, -10},      {900, 700, -10},
                                 {-900, 700, -10},  {-900, -699.99f, -10}, {900, 700.01f, -10}};
    lens l;
    lens_aim(&l, NULL, (vast_dvec3){0}, level, 0.5, 1000);
    for (int open = 0; open < 2; open++) {
        const uint32_t indices[] = {0, 1, 2, open ? 4 : 0, open ? 5 : 2, 3};
        draw(occlusion, &l, &(vast_occluder){sizeof(vast_occluder), NULL, corners, 6, 0, indices, 6}, 1);
        for (float x = -70; x < 70; x += 7) {
            assert_int_equal(hides_cube(occlusion, (vast_vec3){x, x * 7 / 9 + 0.05f, -100}, 0.01f), !open);
            assert_true(hides_cube(occlusion, (vast_vec3){x, x * 7 / 9 + 2, -100}, 0.01f));
        }
    }
    vast_occlusion_destroy(occlusion);
}

TEST(the_cull_moves_hidden_plants_to_a_list_of_their_own_and_they_still_cast) {
    enum { PATCHES = 8, EACH = 300 };
    static hills h;
    wood w;
    vast_occlusion *occlusion = buffer_of(0, 0);
    size_t total = 0;
    assert_ok(wood_create(&w, NULL, &(vast_species){sizeof(vast_species), .radius_m = 0.5f}, 1));
    assert_ok(wood_fill(&w, PATCHES, EACH, 200, 1));
    for (int round = 0; round < 12; round++) {
        lens l;
        vast_dquat turn;
        vast_passes passes;
        raise_hills(&h);
        vast_dvec3 eye = aim_over(&l, &w.origin, &turn);
        draw(occlusion, &l, &h.mesh, 1);
        vast_cull_desc cull = {sizeof cull,
                               w.eye,
                               &l.camera,
                               &(vast_cascade){l.planes, 6},
                               1,
                               occlusion,
                               .flags = VAST_CULL_LIST_OCCLUDED | round % 2,
                               .jobs = round % 3};
        assert_ok(vast_foliage_cull_passes(w.foliage, &cull, 1, &passes, NULL));
        assert_int_equal(passes.camera.plant_count + passes.occluded.plant_count, passes.cascades[0].plant_count);
        for (size_t r = 0; round % 2 && r < passes.occluded.range_count; r++) {
            static float matrices[EACH][16];
            vast_visible_matrices(&passes.occluded, r, &w.origin, *matrices);
            for (size_t i = 0; i < passes.occluded.ranges[r].count; i++, total++) {
                vast_dvec3 at = {matrices[i][12], matrices[i][13], matrices[i][14]};
                bool in_view = true;
                for (const vast_plane *p = l.planes; p < l.planes + 6; p++)
                    in_view &= p->x * at.x + p->y * at.y + p->z * at.z + p->d > 0;
                assert_true(!in_view || is_blocked(&h, eye, at));
            }
        }
    }
    assert_true(total > 300);
    vast_occlusion_destroy(occlusion);
    wood_destroy(&w);
}

static vast_result draw_a_wall(const vast_host *host) {
    vast_occlusion *occlusion = NULL;
    lens l;
    vast_vec3 corners[4];
    vast_occluder good = wall(corners, -500, 500, -10), bad[] = {good, good, good, good};
    bad[0].vertex_count = 3, bad[1].index_count = 5, bad[2].faces = 3, bad[3].matrix = (float[16]){NAN};
    lens_aim(&l, NULL, (vast_dvec3){0}, level, 0.5, 1000);
    vast_result result = vast_occlusion_create(&(vast_occlusion_desc){.struct_size = sizeof(vast_occlusion_desc), host},
                                               &occlusion, NULL);
    if (result == VAST_OK)
        result = vast_occlusion_draw(occlusion, l.view_projection, VAST_DEPTH_MINUS_ONE_TO_ONE, &good, 1, NULL);
    for (size_t i = 0, calls = ((test_heap *)host->user)->calls; result == VAST_OK && i < COUNT(bad); i++) {
        draw(occlusion, &l, &good, 1);
        assert_int_equal(
            vast_occlusion_draw(occlusion, l.view_projection, VAST_DEPTH_MINUS_ONE_TO_ONE, &bad[i], 1, NULL),
            VAST_ERR_ARGUMENT);
        assert_true(hides_cube(occlusion, (vast_vec3){0, 0, -100}, 1));
        assert_int_equal(((test_heap *)host->user)->calls, calls);
    }
    vast_occlusion_destroy(occlusion);
    return result;
}

TEST(a_bad_mesh_or_a_full_allocator_changes_nothing_and_a_steady_draw_takes_no_memory) {
    sweep_allocations(draw_a_wall);
}

RUN_TESTS(CASE(the_vector_kernels_fill_the_same_bits_as_the_scalar_ones_and_hide_the_same_boxes),
          CASE(the_largest_buffer_keeps_a_slanting_slit_open_and_a_wall_shut),
          CASE(a_slit_narrower_than_a_pixel_stays_open_and_walls_that_meet_are_shut),
          CASE(a_wall_that_is_not_drawn_hides_nothing), CASE(no_point_that_a_ray_reaches_is_hidden_and_most_others_are),
          CASE(the_cull_moves_hidden_plants_to_a_list_of_their_own_and_they_still_cast),
          CASE(a_bad_mesh_or_a_full_allocator_changes_nothing_and_a_steady_draw_takes_no_memory))
