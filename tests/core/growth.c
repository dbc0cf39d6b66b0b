// What lets a program and the library be of different releases.
#include "support/test.h"

TEST(the_library_is_the_release_that_its_headers_say) {
    assert_int_equal(vast_version() / 10000, VAST_VERSION_MAJOR);
    assert_int_equal(vast_version() % 10000, 100 * VAST_VERSION_MINOR + VAST_VERSION_PATCH);
}

TEST(a_shorter_desc_takes_defaults_and_a_longer_one_must_end_in_zeros) {
    struct {
        vast_view_desc desc;
        uint64_t later;
    } longer = {{.struct_size = sizeof longer}};
    vast_view *view;
    assert_ok(vast_view_create(&longer.desc, &view, NULL));
    vast_view_destroy(view);
    longer.later = 1;
    assert_int_equal(vast_view_create(&longer.desc, &view, NULL), VAST_ERR_VERSION);
    vast_view_desc shorter = {.struct_size = offsetof(vast_view_desc, boundary), .boundary = NAN};
    assert_ok(vast_view_create(&shorter, &view, NULL));
    vast_view_destroy(view);
}

TEST(an_output_is_filled_as_far_as_its_size_and_refused_with_none) {
    vast_layout out = {.struct_size = offsetof(vast_layout, spacing_m), .spacing_m = -1};
    assert_ok(vast_layout_resolve(NULL, &out, NULL));
    assert_true(out.cell_m == 256 && out.spacing_m == -1);
    vast_error error;
    assert_int_equal(vast_layout_resolve(NULL, &(vast_layout){0}, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "set struct_size to sizeof(vast_layout)");
}

TEST(reserved_words_must_be_zero) {
    vast_walker walker = {0};
    vast_walker_input input = {.reserved[2] = 1};
    assert_int_equal(vast_walker_step(&walker, NULL, &input, 0.1, NULL, NULL), VAST_ERR_VERSION);
    walker.reserved[0] = 1;
    assert_int_equal(vast_walker_step(&walker, NULL, NULL, 0.1, NULL, NULL), VAST_ERR_VERSION);
    assert_int_equal(vast_clock_advance(&(vast_clock){.rate = 60, .reserved[1] = 1}, 1, NULL), VAST_ERR_VERSION);
    assert_int_equal(vast_follow_update(&(vast_follow){.reserved[0] = 1}, &(vast_local){0}, 1, NULL), VAST_ERR_VERSION);
    assert_int_equal(vast_grid_corner(&(vast_grid){.reserved = 1}, &(vast_cell_key){0}, &walker.pos), VAST_ERR_VERSION);
}

RUN_TESTS(CASE(the_library_is_the_release_that_its_headers_say),
          CASE(a_shorter_desc_takes_defaults_and_a_longer_one_must_end_in_zeros),
          CASE(an_output_is_filled_as_far_as_its_size_and_refused_with_none), CASE(reserved_words_must_be_zero))
