#include "support/test.h"

#include <vast/space/body.h>
#include <vast/space/repair.h>

static vast_shift random_shift(bool turning) {
    return (vast_shift){.rotation = turning ? random_rotation() : (vast_dquat){0, 0, 0, 1},
                        .offset = random_vector(100),
                        .scale = turning ? random_between(0.5, 2) : 1};
}

TEST(kept_bodies_land_where_they_would_be_derived_between_spinning_frames) {
    vast_frames *frames;
    vast_frame chain[4] = {{0}};
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    for (int i = 1; i < 4; i++) {
        vast_frame_motion motion = {.struct_size = sizeof motion,
                                    .pos = moved((vast_pos){0}, 100 * i, 5, 0),
                                    .velocity = random_vector(5),
                                    .spin_axis = random_vector(1),
                                    .spin_period = seconds(7 * i)};
        assert_ok(vast_frames_add(frames, i, chain[i - 1], &motion, &chain[i], NULL));
    }
    for (int i = 0; i < 200; i++) {
        vast_fixed now = seconds(random_between(0, 20));
        vast_origin ends[2];
        vast_local seen[2], *kept = seen;
        vast_body body = {chain[i % 4], moved((vast_pos){0}, i, 1, 2), random_rotation(), random_vector(9),
                          random_vector(2)};
        for (int e = 0; e < 2; e++) {
            ends[e] = (vast_origin){chain[random_bits() % 4],
                                    moved((vast_pos){0}, 3, -i * e, 9),
                                    random_rotation(),
                                    random_between(0.5, 2),
                                    random_vector(30),
                                    now,
                                    0};
            assert_ok(vast_body_to_view(frames, &body, &ends[e], &seen[e], NULL));
        }
        vast_shift shift;
        vast_array pos = {&kept->pos, 1, 0, VAST_ARRAY_DOUBLE};
        vast_dvec3 nose = rotated(kept->rotation, (vast_dvec3){0, 0, 1}),
                   right = rotated(seen[1].rotation, (vast_dvec3){0, 0, 1});
        assert_ok(vast_shift_between(frames, &ends[0], &ends[1], now, &shift, NULL));
        assert_ok(vast_shift_points(&shift, &pos));
        assert_ok(vast_shift_velocities(&shift, &(vast_array){&kept->velocity, 1, 0, VAST_ARRAY_DOUBLE}, &pos));
        assert_ok(vast_shift_spins(&shift, &(vast_array){&kept->spin, 1, 0, VAST_ARRAY_DOUBLE}));
        assert_ok(vast_shift_rotations(&shift, &(vast_array){&kept->rotation, 1, 0, VAST_ARRAY_DOUBLE}));
        assert_ok(vast_shift_directions(&shift, &(vast_array){&nose, 1, 0, VAST_ARRAY_DOUBLE}));
        assert_near(distance_between(kept->pos, seen[1].pos), 0, 1e-8);
        assert_near(distance_between(kept->velocity, seen[1].velocity), 0, 1e-8);
        assert_near(distance_between(kept->spin, seen[1].spin), 0, 1e-12);
        assert_near(distance_between(rotated(kept->rotation, (vast_dvec3){0, 0, 1}), right), 0, 1e-12);
        assert_near(distance_between(nose, right), 0, 1e-12);
    }
    vast_frames_destroy(frames);
}

static float random_float(void) {
    return (float)(random_bits() >> 40) / 16384 - 512;
}

TEST(packed_strided_and_flat_points_get_the_same_bits_and_nothing_else_is_touched) {
    enum { MOST = 23, RECORD = 19 };
    for (size_t count = 0; count < MOST; count++) {
        vast_shift shift = random_shift(false);
        vast_vec3 packed[MOST], right[MOST];
        float flat[MOST][2];
        uint8_t records[MOST][RECORD] = {{0}}, expected[MOST][RECORD] = {{0}};
        for (size_t i = 0; i < MOST; i++) {
            vast_dvec3 o = i < count ? shift.offset : (vast_dvec3){0};
            packed[i] = (vast_vec3){random_float(), random_float(), random_float()};
            right[i] = (vast_vec3){(float)(packed[i].x + o.x), (float)(packed[i].y + o.y), (float)(packed[i].z + o.z)};
            memcpy(flat[i], &packed[i], sizeof *flat);
            memcpy(records[i] + 3, &packed[i], sizeof *packed);
            memcpy(expected[i] + 3, &right[i], sizeof *right);
        }
        assert_ok(vast_shift_points(&shift, &(vast_array){packed, count, 0, 0}));
        assert_ok(vast_shift_points(&shift, &(vast_array){records[0] + 3, count, RECORD, 0}));
        assert_ok(vast_shift_points(&shift, &(vast_array){flat, count, 0, VAST_ARRAY_XY}));
        assert_memory_equal(packed, right, sizeof right);
        assert_memory_equal(records, expected, sizeof expected);
        for (size_t i = 0; i < MOST; i++)
            assert_memory_equal(flat[i], &right[i], sizeof *flat);
    }
}

TEST(a_quaternion_may_have_w_first) {
    vast_shift quarter_about_y = {.rotation = {0, 1, 0, 1}, .scale = 1};
    float half_about_x[] = {0, 1, 0, 0};
    assert_ok(vast_shift_rotations(&quarter_about_y, &(vast_array){half_about_x, 1, 0, VAST_ARRAY_W_FIRST}));
    const double right[] = {0, M_SQRT1_2, 0, -M_SQRT1_2};
    for (int i = 0; i < 4; i++)
        assert_near(half_about_x[i], right[i], 1e-7);
}

static vast_dvec3 transformed(const double *m, uint64_t layout, vast_dvec3 p) {
    size_t down = layout & VAST_ARRAY_ROWS ? 4 : 1, across = down == 4 ? 1 : layout & VAST_ARRAY_3X4 ? 3 : 4;
    double out[4] = {0, 0, 0, 1};
    for (size_t row = 0; row < (layout & VAST_ARRAY_3X4 ? 3 : 4); row++) {
        const double *r = m + row * down;
        out[row] = r[0] * p.x + r[across] * p.y + r[2 * across] * p.z + r[3 * across];
    }
    return (vast_dvec3){out[0] / out[3], out[1] / out[3], out[2] / out[3]};
}

TEST(matrices_of_every_layout_are_repaired_on_either_side) {
    for (int i = 0; i < 160; i++) {
        uint64_t layout = VAST_ARRAY_DOUBLE | (i & 1 ? VAST_ARRAY_ROWS : 0) | (i & 2 ? VAST_ARRAY_3X4 : 0);
        vast_shift shift = random_shift(i & 4);
        double before[32], into[32], out_of[32];
        for (int n = 0; n < 32; n++)
            before[n] = into[n] = out_of[n] = random_between(1, 2);
        assert_ok(vast_shift_matrices(&shift, &(vast_array){into, 2, 0, layout}));
        assert_ok(vast_shift_projections(&shift, &(vast_array){out_of, 2, 0, layout}));
        size_t second = i & 2 ? 12 : 16;
        vast_dvec3 p = {1, 2, 3}, was = transformed(before + second, layout, p);
        assert_near(distance_between(transformed(into + second, layout, p), vast_shift_point(&shift, &was)), 0, 1e-10);
        assert_near(distance_between(transformed(out_of + second, layout, vast_shift_point(&shift, &p)), was), 0,
                    1e-10);
    }
}

TEST(children_stay_put_when_a_skewed_parent_is_anchored_anew) {
    double parent[12] = {0, 2, 0, -3, 0, 1, 0, 0, 0.5, 10, 20, 30};
    vast_array array = {parent, 1, 0, VAST_ARRAY_DOUBLE | VAST_ARRAY_3X4};
    vast_dvec3 child = {1, 2, 3}, was = transformed(parent, array.layout, child), to = {500, -7, 0};
    vast_shift shift;
    assert_ok(vast_shift_reanchor(&array, &to, &shift));
    assert_ok(vast_shift_points(&shift, &(vast_array){&child, 1, 0, VAST_ARRAY_DOUBLE}));
    assert_memory_equal(parent + 9, &to, sizeof to);
    assert_near(distance_between(transformed(parent, array.layout, child), was), 0, 1e-12);
    parent[1] = 0;
    assert_int_equal(vast_shift_reanchor(&array, &was, &shift), VAST_ERR_ARGUMENT);
    assert_memory_equal(parent + 9, &to, sizeof to);
}

TEST(children_make_up_for_the_rounding_of_a_float_parent) {
    float parent[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    vast_shift shift;
    assert_ok(
        vast_shift_reanchor(&(vast_array){parent, 1, 0, 0}, &(vast_dvec3){0x1p20 + 0.1, 0x1p20 + 0.1, 0}, &shift));
    assert_true(shift.offset.x == -0x1p20 - 0.125 && shift.offset.y == shift.offset.x);
}

TEST(a_nan_a_zero_scale_or_a_bad_array_changes_nothing) {
    vast_result (*const repairs[])(const vast_shift *, const vast_array *) = {
        vast_shift_points, vast_shift_directions, vast_shift_rotations,
        vast_shift_spins,  vast_shift_matrices,   vast_shift_projections};
    const vast_shift bad[] = {{.offset.x = 1}, {.offset.y = NAN, .scale = 1}, {.rotation.x = NAN, .scale = 1}};
    vast_shift good = random_shift(true), spinning = {.scale = 1, .spin.y = 1};
    float numbers[32] = {1, 2, 3}, before[32] = {1, 2, 3};
    const vast_array broken[] = {{numbers, 2, 4, 0}, {NULL, 1, 0, 0}, {numbers, 1, 0, 32}, {numbers, UINT64_MAX, 0, 0}};
    for (size_t r = 0; r < COUNT(repairs); r++) {
        for (size_t i = 0; i < COUNT(bad); i++)
            assert_int_equal(repairs[r](&bad[i], &(vast_array){numbers, 1, 0, 0}), VAST_ERR_ARGUMENT);
        for (size_t i = 0; i < COUNT(broken); i++)
            assert_int_equal(repairs[r](&good, &broken[i]), VAST_ERR_ARGUMENT);
    }
    assert_int_equal(vast_shift_velocities(&spinning, &(vast_array){numbers, 1, 0, 0}, NULL), VAST_ERR_ARGUMENT);
    assert_memory_equal(numbers, before, sizeof before);
}

RUN_TESTS(CASE(kept_bodies_land_where_they_would_be_derived_between_spinning_frames),
          CASE(packed_strided_and_flat_points_get_the_same_bits_and_nothing_else_is_touched),
          CASE(a_quaternion_may_have_w_first), CASE(matrices_of_every_layout_are_repaired_on_either_side),
          CASE(children_stay_put_when_a_skewed_parent_is_anchored_anew),
          CASE(children_make_up_for_the_rounding_of_a_float_parent),
          CASE(a_nan_a_zero_scale_or_a_bad_array_changes_nothing))
