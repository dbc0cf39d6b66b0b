#include "support/test.h"

#include <vast/space/body.h>

TEST(bytes_carry_a_body_to_a_machine_with_other_handles) {
    vast_frames *trees[2];
    vast_frame ships[2], spare;
    for (int i = 0; i < 2; i++) {
        assert_ok(vast_frames_create(NULL, &trees[i], NULL));
        if (i)
            assert_ok(vast_frames_add(trees[i], 1, (vast_frame){0}, NULL, &spare, NULL));
        assert_ok(vast_frames_add(trees[i], 0x0102, (vast_frame){0}, NULL, &ships[i], NULL));
    }
    vast_body sent = {ships[0], parse_pos("1,-26000ly,1nm"), random_rotation(), {1, 0, 0}, random_vector(9)}, got;
    vast_fixed time;
    uint8_t bytes[VAST_BODY_BYTES];
    assert_ok(vast_body_write(trees[0], &sent, seconds(3), bytes, NULL));
    assert_true(bytes[0] == 1 && bytes[8] == 2 && bytes[9] == 1 && bytes[20] == 3 && bytes[36] == 1 &&
                bytes[119] == 0x3f);
    assert_ok(vast_body_read(trees[1], bytes, sizeof bytes, &got, &time, NULL));
    assert_int_equal(vast_body_read(NULL, bytes, sizeof bytes, &got, NULL, NULL), VAST_ERR_NOT_FOUND);
    assert_int_equal(vast_body_write(trees[0], &got, time, bytes, NULL), VAST_ERR_STALE);
    sent.frame = ships[1];
    assert_memory_equal(&got, &sent, sizeof got);
    assert_near(vast_fixed_to_double(time), 3, 0);
    vast_frames_destroy(trees[0]);
    vast_frames_destroy(trees[1]);
}

static void seal(uint8_t *bytes, uint8_t version) {
    uint64_t word = vast_hash(version, bytes + 8, VAST_BODY_BYTES - 8) << 8 | version;
    for (int i = 0; i < 8; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

TEST(every_cut_and_flipped_bit_is_refused_and_so_are_a_nan_and_a_newer_version) {
    uint8_t bytes[VAST_BODY_BYTES];
    vast_body body = {.pos = parse_pos("1,2,3")};
    assert_ok(vast_body_write(NULL, &body, seconds(1), bytes, NULL));
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        assert_int_equal(vast_body_read(NULL, bytes, bit / 8, &body, NULL, NULL), VAST_ERR_CORRUPT);
        bytes[bit / 8] ^= 1 << bit % 8;
        assert_int_equal(vast_body_read(NULL, bytes, sizeof bytes, &body, NULL, NULL), VAST_ERR_CORRUPT);
        bytes[bit / 8] ^= 1 << bit % 8;
    }
    seal(bytes, 2);
    assert_int_equal(vast_body_read(NULL, bytes, sizeof bytes, &body, NULL, NULL), VAST_ERR_VERSION);
    memset(bytes + sizeof bytes - 8, 0xff, 8);
    seal(bytes, 1);
    assert_int_equal(vast_body_read(NULL, bytes, sizeof bytes, &body, NULL, NULL), VAST_ERR_CORRUPT);
    assert_near(body.spin.z, 0, 0);
}

TEST(a_mix_turns_the_short_way_and_stays_in_one_frame) {
    vast_body previous = {.velocity.x = 2}, current = {.rotation = {0, -M_SQRT1_2, 0, -M_SQRT1_2}, .velocity.x = 4},
              mixed;
    assert_ok(vast_body_mix(&previous, &current, 0.5, &mixed, NULL));
    vast_dvec3 nose = rotated(mixed.rotation, (vast_dvec3){0, 0, 1});
    assert_near(distance_between(nose, (vast_dvec3){M_SQRT1_2, 0, M_SQRT1_2}), 0, 1e-15);
    assert_near(mixed.velocity.x, 3, 0);
    assert_int_equal(vast_body_mix(&previous, &current, NAN, &mixed, NULL), VAST_ERR_ARGUMENT);
    current.frame.bits = 1;
    assert_int_equal(vast_body_mix(&previous, &current, 0.5, &mixed, NULL), VAST_ERR_ARGUMENT);
}

RUN_TESTS(CASE(bytes_carry_a_body_to_a_machine_with_other_handles),
          CASE(every_cut_and_flipped_bit_is_refused_and_so_are_a_nan_and_a_newer_version),
          CASE(a_mix_turns_the_short_way_and_stays_in_one_frame))
