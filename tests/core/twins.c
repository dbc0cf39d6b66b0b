// Every vector kernel that this processor runs, against its scalar twin. The public calls would choose only the widest.
#include "support/wood.h"

#include "foliage/foliage.h"
#include "foliage/instances.h"
#include "space/convert.h"
#include "space/project.h"
#include "space/slide.h"

#define EACH_VECTOR_TWIN(simd) for (vasti_simd simd = VASTI_SIMD_128; (simd) <= vasti_simd_best(); (simd)++)

// Otherwise the rest would pass with nothing compared.
TEST(a_platform_that_has_vectors_uses_them_unless_told_not_to) {
#if defined(__x86_64__) || defined(__aarch64__) || defined(__wasm__)
    assert_true(vasti_simd_best() >= VASTI_SIMD_128 && vasti_simd_for(1) >= VASTI_SIMD_128);
    assert_true(VASTI_PICK(vasti_simd_for(1), vasti_convert) != vasti_convert_scalar);
#endif
#if defined(VASTI_X86) && defined(__GNUC__) && !defined(__clang__)
    assert_int_equal(vasti_ask_cpu_for_avx2(), __builtin_cpu_supports("avx2") != 0);
#endif
#ifdef VASTI_X86
    assert_int_equal(vasti_simd_best() == VASTI_SIMD_AVX2, vasti_ask_cpu_for_avx2());
#endif
    for (uint64_t no_simd = 0; no_simd < 2; no_simd++) {
        wood w;
        assert_ok(wood_create(&w, &(vast_host){sizeof(vast_host), .no_simd = no_simd}, NULL, 0));
        assert_int_equal(w.foliage->simd, no_simd ? VASTI_SCALAR : vasti_simd_best());
        wood_destroy(&w);
    }
}

TEST(converting_gives_the_same_bits_and_writes_no_further) {
    for (int round = 0; round < 3000; round++) {
        vast_pos origin, pos[BATCH];
        vast_vec3 scalar[BATCH + 1] = {0};
        size_t count = random_batch(&origin, pos);
        double scale = round % 2 ? pow(10, random_between(-25, 8)) : ldexp(1, (int)(random_bits() % 100) - 70);
        vasti_convert_scalar(&origin, scale, pos, count, scalar);
        EACH_VECTOR_TWIN(simd) {
            vast_vec3 vector[BATCH + 1] = {0};
            VASTI_PICK(simd, vasti_convert)(&origin, scale, pos, count, vector);
            assert_memory_equal(vector, scalar, sizeof vector);
        }
    }
}

TEST(converting_a_long_array_misses_no_position) {
    enum { LONG = 5003 };
    static vast_pos pos[LONG];
    static vast_vec3 scalar[LONG + 1], vector[LONG + 1];
    const vast_pos origin = random_pos();
    for (size_t i = 0; i < LONG; i++)
        pos[i] = random_pos();
    vasti_convert_scalar(&origin, 1, pos, LONG, scalar);
    EACH_VECTOR_TWIN(simd) {
        VASTI_PICK(simd, vasti_convert)(&origin, 1, pos, LONG, memset(vector, 0, sizeof vector));
        assert_memory_equal(vector, scalar, sizeof vector);
    }
}

TEST(sliding_gives_the_same_bits_at_any_alignment_and_writes_no_further) {
    for (int round = 0; round < 300; round++) {
        unsigned char given[(BATCH + 1) * sizeof(vast_vec3)] = {0}, scalar[sizeof given], vector[sizeof given];
        size_t count = random_bits() % BATCH, skew = random_bits() % 8;
        for (size_t i = 0; i < 3 * BATCH; i++)
            memcpy(given + skew + i * sizeof(float), &(float){(float)random_between(-1e4, 1e4)}, sizeof(float));
        vast_dvec3 offset = random_vector(pow(10, random_between(-5, 9)));
        vasti_slide_scalar((unsigned char *)memcpy(scalar, given, sizeof given) + skew, count, &offset);
        EACH_VECTOR_TWIN(simd) {
            VASTI_PICK(simd, vasti_slide)((unsigned char *)memcpy(vector, given, sizeof given) + skew, count, &offset);
            assert_memory_equal(vector, scalar, sizeof vector);
        }
    }
}

TEST(projecting_gives_the_same_bits_and_writes_no_further) {
    for (int round = 0; round < 1000; round++) {
        vast_lens given = {sizeof given,     .rotation = random_rotation(), .width_px = 1600,
                           .height_px = 900, .min_px = round % 3,           .max_px = round % 7 ? 0 : 40};
        *(round % 2 ? &given.fov_y : &given.height_m) = round % 2 ? 1 : pow(10, random_between(-6, 30));
        vast_pos pos[BATCH];
        size_t count = random_batch(&given.pos, pos);
        float radii[BATCH];
        for (size_t i = 0; i < count; i++)
            radii[i] = (float)pow(10, random_between(-9, 38));
        vasti_lens checked;
        assert_ok(vasti_lens_read(&checked, &given, NULL));
        vast_projected scalar[BATCH + 1] = {0};
        vasti_project(&checked, VASTI_SCALAR, pos, round % 5 ? radii : NULL, count, scalar);
        EACH_VECTOR_TWIN(simd) {
            vast_projected vector[BATCH + 1] = {0};
            vasti_project(&checked, simd, pos, round % 5 ? radii : NULL, count, vector);
            assert_memory_equal(vector, scalar, sizeof vector);
        }
    }
}

static void assert_same_list(const vast_visible *a, const vast_visible *b) {
    assert_int_equal(a->range_count, b->range_count);
    assert_int_equal(a->plant_count, b->plant_count);
    for (size_t i = 0; i < a->range_count; i++) {
        const vast_range *r = &a->ranges[i], *s = &b->ranges[i];
        assert_true(r->patch == s->patch && r->user == s->user && r->first == s->first && r->count == s->count &&
                    r->species == s->species && r->lod == s->lod && r->fade == s->fade);
    }
    if (a->indices && a->plant_count)
        assert_memory_equal(a->indices, b->indices, a->plant_count * sizeof *a->indices);
}

// Returns how many plants the camera saw.
static size_t cull_with_each_twin(wood *w, vast_eye *other, uint32_t flags, size_t cascade_count) {
    lens view, light;
    lens_aim(&view, &w->origin, random_vector(300), random_rotation(), 0.5, random_between(100, 900));
    lens_aim(&light, &w->origin, random_vector(300), random_rotation(), 0.5, 900);
    view.camera.detail = (float)random_between(0.5, 3);
    vast_cull_desc cull = {sizeof cull,   w->eye,        &view.camera, &(vast_cascade){light.planes, 6},
                           cascade_count, .flags = flags};
    vast_passes scalar, vector;
    w->foliage->simd = VASTI_SCALAR;
    assert_ok(vast_foliage_cull_passes(w->foliage, &cull, 1, &scalar, NULL));
    cull.eye = other;
    EACH_VECTOR_TWIN(simd) {
        w->foliage->simd = simd;
        assert_ok(vast_foliage_cull_passes(w->foliage, &cull, 1, &vector, NULL));
        assert_same_list(&vector.camera, &scalar.camera);
        assert_same_list(&vector.cascades[0], &scalar.cascades[0]);
    }
    return scalar.camera.plant_count;
}

TEST(culling_gives_the_same_lists) {
    size_t seen = 0;
    for (int round = 0; round < 6; round++) {
        const float fade_m = round % 2 ? 10 : 0;
        const vast_species species[] = {{sizeof *species, {0, 6, 0}, 7, {40, 120, 400}, fade_m},
                                        {sizeof *species, {1, 0.5f, -2}, 0.7f, {10, 20, 30, 50, 70, 90, 140, 200}},
                                        {sizeof *species, {0, 0, 0}, 2}};
        wood w;
        vast_eye *other;
        assert_ok(wood_create(&w, NULL, species, COUNT(species)));
        assert_ok(vast_eye_create(NULL, &other, NULL));
        // From a few crowded subcells in a patch to many batches of nearly empty ones.
        assert_ok(wood_fill(&w, WOOD_PATCHES - round, 800, 60 + 50 * round, COUNT(species)));
        for (int pose = 0; pose < 80; pose++)
            seen += cull_with_each_twin(&w, other, pose % 2 ? VAST_CULL_SINGLE_PLANTS : 0, pose / 2 % 2);
        vast_eye_destroy(other);
        wood_destroy(&w);
    }
    assert_true(seen > 100000);
}

TEST(instances_have_the_same_bits_and_are_written_no_further) {
    for (int round = 0; round < 300; round++) {
        vasti_instance_batch batch = {.floats = round % 2 ? 12 : 16,
                                      .stride = 67,
                                      .units_per_m = (float)random_between(0.01, 100),
                                      .count = random_bits() % (VASTI_INSTANCE_BATCH + 1)};
        for (int i = 0; i < 16; i++) {
            batch.order[i] = (uint8_t)(random_bits() % VASTI_MATRIX_NUMBERS);
            batch.turn[i / 4][i % 4] = (float)random_between(-1, 1);
            batch.place[i / 3 % 3][i % 3] = (float)random_between(-9, 9);
        }
        for (size_t i = 0; i < VASTI_INSTANCE_BATCH; i++) {
            memcpy(&batch.plants[i], (uint64_t[]){random_bits(), random_bits()}, sizeof(vast_plant));
            for (int row = 0; row < 3; row++)
                batch.corners[row][i] = (float)random_between(-999, 999);
        }
        unsigned char scalar[(VASTI_INSTANCE_BATCH + 1) * 67] = {0};
        vasti_write_instances_scalar(&batch, scalar);
        EACH_VECTOR_TWIN(simd) {
            unsigned char vector[sizeof scalar] = {0};
            VASTI_PICK(simd, vasti_write_instances)(&batch, vector);
            assert_memory_equal(vector, scalar, sizeof vector);
        }
    }
}

RUN_TESTS(CASE(instances_have_the_same_bits_and_are_written_no_further),
          CASE(a_platform_that_has_vectors_uses_them_unless_told_not_to),
          CASE(converting_gives_the_same_bits_and_writes_no_further), CASE(converting_a_long_array_misses_no_position),
          CASE(sliding_gives_the_same_bits_at_any_alignment_and_writes_no_further),
          CASE(projecting_gives_the_same_bits_and_writes_no_further), CASE(culling_gives_the_same_lists))
