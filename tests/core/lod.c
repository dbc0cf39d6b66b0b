// LOD distances from errors, checked by projecting those errors through a lens.
#include "support/test.h"

static vast_species species_with(vast_lod_desc desc, float radius_m) {
    vast_species species = {sizeof species, .radius_m = radius_m, .lod_m = {1, 2, 3, 4, 5, 6, 7, 8}, .fade_m = 3};
    desc.struct_size = sizeof desc;
    assert_ok(vast_species_set_lods(&desc, &species, NULL));
    assert_true(species.fade_m == 3 && species.radius_m == radius_m);
    return species;
}

TEST(each_lod_ends_where_the_next_ones_error_looks_as_large_as_the_tolerance) {
    const float errors_m[] = {0, 0.1f, 0.3f, 1};
    for (int i = 0; i < 50; i++) {
        // The first has the defaults.
        double fov = i ? random_between(0.2, 2) : M_PI / 3, height = i ? random_between(400, 4000) : 1080,
               tolerance = i ? random_between(0.5, 6) : 1;
        vast_lod_desc desc = {0, errors_m, COUNT(errors_m), i ? fov : 0, i ? height : 0, i ? tolerance : 0};
        vast_species species = species_with(desc, 1);
        const vast_lens lens = {sizeof lens, .rotation.w = 1, .width_px = 100, .height_px = height, .fov_y = fov};
        for (size_t lod = 0; lod + 1 < COUNT(errors_m); lod++) {
            vast_pos aside = moved((vast_pos){0}, errors_m[lod + 1], 0, -species.lod_m[lod]);
            vast_projected seen;
            assert_ok(vast_lens_project(&lens, &aside, NULL, 1, &seen, NULL));
            assert_near(seen.x_px - 50, tolerance, 1e-3);
        }
        assert_true(isinf(species.lod_m[3]) && species.lod_m[4] == 0);
    }
}

TEST(any_errors_give_distances_that_rise_to_the_draw_distance) {
    for (int i = 0; i < 300; i++) {
        float errors_m[VAST_MAX_LODS];
        for (size_t lod = 0; lod < VAST_MAX_LODS; lod++)
            errors_m[lod] = random_bits() % 3 ? exp2(random_between(-12, 6)) : 0;
        size_t count = 1 + random_bits() % VAST_MAX_LODS;
        float draw_m = exp2(random_between(-2, 14));
        vast_species species = species_with((vast_lod_desc){0, errors_m, count, .draw_m = draw_m}, 2);
        assert_true(species.lod_m[count - 1] == draw_m && species.lod_m[0] >= fminf(2, draw_m / 2));
        vast_foliage *foliage;
        assert_ok(vast_foliage_create(&(vast_foliage_desc){sizeof(vast_foliage_desc), .species = &species, 1}, &foliage,
                                      NULL));
        vast_foliage_destroy(foliage);
    }
}

TEST(what_makes_no_sense_is_refused_and_changes_nothing) {
    const float good[VAST_MAX_LODS + 1] = {0, 1};
    vast_lod_desc wrong[] = {{0, good, 0},
                             {0, good, VAST_MAX_LODS + 1},
                             {0, NULL, 2},
                             {0, (float[]){0, NAN}, 2},
                             {0, (float[]){0, -1}, 2},
                             {0, (float[]){0, 1e38f}, 2},
                             {0, good, 2, .fov_y = 60},
                             {0, good, 2, .height_px = -1},
                             {0, good, 2, .tolerance_px = NAN},
                             {0, good, 2, .draw_m = -1}};
    for (size_t i = 0; i < COUNT(wrong); i++) {
        vast_species species = {sizeof species, .lod_m = {7}};
        wrong[i].struct_size = sizeof *wrong;
        assert_int_equal(vast_species_set_lods(&wrong[i], &species, NULL), VAST_ERR_ARGUMENT);
        assert_true(species.lod_m[0] == 7 && species.lod_m[1] == 0);
    }
    const vast_lod_desc right = {sizeof right, good, 2};
    assert_int_equal(vast_species_set_lods(&right, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_species_set_lods(NULL, &(vast_species){sizeof(vast_species)}, NULL), VAST_ERR_ARGUMENT);
}

RUN_TESTS(CASE(each_lod_ends_where_the_next_ones_error_looks_as_large_as_the_tolerance),
          CASE(any_errors_give_distances_that_rise_to_the_draw_distance),
          CASE(what_makes_no_sense_is_refused_and_changes_nothing))
