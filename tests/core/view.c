#include "support/test.h"

static const vast_fixed zero;

TEST(the_origin_follows_only_past_the_boundary) {
    vast_origin start = {.pos = parse_pos("26000ly,0,0"), .units_per_m = 1};
    vast_view_desc desc = {.struct_size = sizeof desc, .origin = &start, .boundary = 50};
    vast_view *view;
    vast_shift shift;
    assert_ok(vast_view_create(&desc, &view, NULL));
    assert_ok(vast_view_update(view, &(vast_body){.pos = moved(start.pos, 49, 0, 0)}, zero, &shift, NULL));
    assert_int_equal(shift.epochs, 0);
    vast_body focus = {.pos = moved(start.pos, 51, 0, 0)};
    assert_ok(vast_view_update(view, &focus, zero, &shift, NULL));
    assert_int_equal(shift.epochs, 1);
    assert_near(vast_shift_point(&shift, &(vast_dvec3){53, 0, 0}).x, 2, 0);
    assert_near(vast_origin_to_view(vast_view_origin(view), &focus.pos).x, 0, 0);
    vast_view_destroy(view);
}

TEST(a_shift_takes_kept_floats_to_where_they_would_be_derived) {
    vast_pos far = parse_pos("1e26,-3Gly,1");
    for (int i = 0; i < 1000; i++) {
        vast_origin from = {
            .pos = moved(far, i, 3, -i), .rotation = random_rotation(), .units_per_m = random_between(0.01, 10)};
        vast_origin to = {
            .pos = moved(far, -i, 500, 7), .rotation = random_rotation(), .units_per_m = random_between(0.01, 10)};
        vast_pos pos = moved(far, 10, i, 30), back;
        vast_shift shift;
        assert_ok(vast_shift_between(NULL, &from, &to, zero, &shift, NULL));
        vast_dvec3 kept = vast_origin_to_view(&from, &pos);
        assert_near(distance_between(vast_shift_point(&shift, &kept), vast_origin_to_view(&to, &pos)), 0, 1e-9);
        assert_ok(vast_origin_from_view(&from, &kept, &back));
        assert_near(distance_between(vast_pos_diff(&back, &pos), (vast_dvec3){0}), 0, 1e-9);
    }
}

TEST(a_desc_may_be_shorter_or_longer_than_the_library_knows) {
    struct {
        vast_view_desc known;
        uint64_t newer;
    } desc = {{.struct_size = sizeof desc}, 0};
    vast_view *view;
    assert_ok(vast_view_create(&desc.known, &view, NULL));
    vast_view_destroy(view);
    desc.newer = 1;
    assert_int_equal(vast_view_create(&desc.known, &view, NULL), VAST_ERR_VERSION);
    desc.known = (vast_view_desc){.struct_size = offsetof(vast_view_desc, boundary), .boundary = NAN};
    assert_ok(vast_view_create(&desc.known, &view, NULL));
    vast_view_destroy(view);
    desc.known.struct_size = sizeof desc.known;
    assert_int_equal(vast_view_create(&desc.known, &view, NULL), VAST_ERR_ARGUMENT);
}

TEST(planes_come_from_either_depth_convention_and_from_reversed_z) {
    // 90° both ways, looking down −Z from 1 m to 100 m, or to infinity.
    const float classic[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -101.f / 99, -1, 0, 0, -200.f / 99, 0};
    const float reversed[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0};
    vast_plane planes[2][6];
    size_t counts[2] = {vast_planes_from_matrix(classic, VAST_DEPTH_MINUS_ONE_TO_ONE, planes[0]),
                        vast_planes_from_matrix(reversed, VAST_DEPTH_ZERO_TO_ONE, planes[1])};
    assert_int_equal(counts[0], 6);
    assert_int_equal(counts[1], 5);
    for (int i = 0; i < 4000; i++) {
        vast_dvec3 p = random_vector(i % 4 < 2 ? 3 : 200);
        bool inside = true;
        for (const vast_plane *plane = planes[i % 2]; plane < planes[i % 2] + counts[i % 2]; plane++)
            inside &= plane->x * p.x + plane->y * p.y + plane->z * p.z + plane->d >= 0;
        assert_int_equal(inside, -p.z >= 1 && fabs(p.x) <= -p.z && fabs(p.y) <= -p.z && (i % 2 || -p.z <= 100));
    }
}

RUN_TESTS(CASE(the_origin_follows_only_past_the_boundary),
          CASE(a_shift_takes_kept_floats_to_where_they_would_be_derived),
          CASE(a_desc_may_be_shorter_or_longer_than_the_library_knows),
          CASE(planes_come_from_either_depth_convention_and_from_reversed_z))
