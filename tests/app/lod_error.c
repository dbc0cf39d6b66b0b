// The errors of LODs, for balls whose answers are known.
#include "model/lod_error.h"
#include "app/support/figures.h"
#include "app/support/worlds.h"

static model balls(const float *radii_m, uint32_t count) {
    model m = {0};
    for (uint32_t lod = 0; lod < count; lod++) {
        model_begin_part(&m, lod, 0);
        figure_add_ball(&m, (vec3s){{3, 20, -1}}, glms_vec3_fill(radii_m[lod]));
    }
    return m;
}

TEST(a_smaller_ball_strays_by_the_difference_and_a_billboard_by_its_parallax) {
    model m = balls((float[]){10, 10, 9.5f, 8.5f}, 4);
    const vast_model view = model_view(&m, 0, "");
    float errors_m[VAST_MAX_LODS];
    model_measure_errors(&view, errors_m);
    assert_true(errors_m[0] == 0 && errors_m[1] == 0 && errors_m[5] == 0);
    assert_near(errors_m[2], 0.5, 0.08);
    assert_near(errors_m[3], 1.5, 0.12);
    // Over a ball's disc, the mean square of its depth is half the square of its radius.
    assert_near(errors_m[4], sin(M_PI / 8) * 10 * M_SQRT1_2, 0.15);
    model_destroy(&m);
}

TEST(a_lod_that_loses_a_whole_piece_strays_far_though_all_that_it_keeps_is_exact) {
    model m = balls((float[]){4, 4}, 2);
    model_begin_part(&m, 0, 0);
    figure_add_ball(&m, (vec3s){{3, 27, -1}}, glms_vec3_fill(3));
    const vast_model view = model_view(&m, 0, "");
    float errors_m[VAST_MAX_LODS];
    model_measure_errors(&view, errors_m);
    assert_true(errors_m[1] > 1.5);
    model_destroy(&m);
}

TEST(a_pack_has_the_errors_of_its_models_and_distances_that_follow_from_them) {
    enter_scratch_folder();
    write_text("trees.csv", "x,y,species\n10,10,spruce\n");
    vast_quietly("import plants trees.csv w");
    vast_quietly("bake w -o w.vast");
    vast_pack *pack;
    const vast_model *spruce;
    assert_ok(vast_pack_open(NULL, "w.vast", &pack, NULL));
    assert_ok(vast_pack_model(pack, 0, VAST_AXES_Y_UP, &spruce, NULL));
    assert_int_equal(spruce->billboard_lod, 2);
    for (size_t lod = 1; lod <= 2; lod++) {
        double error_m = spruce->lod_error_m[lod], from_m = vast_pack_describe(pack)->species->lod_m[lod - 1];
        assert_true(error_m > 0.01 * spruce->height_m && error_m < 0.1 * spruce->height_m);
        assert_near(error_m / from_m * 540 / tan(M_PI / 6), 5, 0.01);
    }
    vast_pack_close(pack);
}

RUN_TESTS(CASE(a_smaller_ball_strays_by_the_difference_and_a_billboard_by_its_parallax),
          CASE(a_lod_that_loses_a_whole_piece_strays_far_though_all_that_it_keeps_is_exact),
          CASE(a_pack_has_the_errors_of_its_models_and_distances_that_follow_from_them))
