#include "support/test.h"

#include <vast/space/clock.h>

TEST(any_frame_rate_draws_the_same_instant_one_tick_late) {
    const int rates[] = {24, 60, 144, 1000};
    for (size_t r = 0; r < COUNT(rates); r++) {
        vast_clock clock = {.rate = 120};
        for (int frame = 1; frame <= 10 * rates[r]; frame++) {
            assert_ok(vast_clock_advance(&clock, 1.0 / rates[r], NULL));
            while (vast_clock_tick(&clock))
                continue;
            assert_true(clock.alpha >= 0 && clock.alpha < 1);
            assert_near(vast_fixed_to_double(vast_clock_drawn_time(&clock)), (double)frame / rates[r] - 1 / 120.0,
                        1e-9);
        }
    }
}

TEST(time_is_exact_at_any_age) {
    for (int i = 0; i < 1000; i++) {
        vast_clock clock = {.rate = 1 + random_bits() % 1000, .tick = (int64_t)(random_bits() >> (2 + i % 60))};
        __int128 right = ((__int128)clock.tick << 32) / clock.rate;
        vast_fixed time = vast_clock_time(&clock);
        assert_true(time.lo == (uint64_t)right && time.hi == (int64_t)(right >> 64));
    }
}

TEST(a_stall_is_capped_a_warp_multiplies_and_a_pause_holds) {
    vast_clock clock = {.rate = 120};
    assert_ok(vast_clock_advance(&clock, 3600, NULL));
    assert_int_equal(vast_clock_skip(&clock), 30);
    clock.warp = 1e6;
    assert_ok(vast_clock_advance(&clock, 0.125, NULL));
    assert_int_equal(vast_clock_skip(&clock), 15000000);
    clock.paused = 1;
    assert_ok(vast_clock_advance(&clock, 0.125, NULL));
    assert_false(vast_clock_tick(&clock));
    assert_int_equal(clock.tick, 15000030);
}

TEST(bad_times_change_nothing) {
    vast_clock clock = {.rate = 120, .warp = 1e30, .alpha = 0.5}, before = clock;
    assert_int_equal(vast_clock_advance(&clock, NAN, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_clock_advance(&clock, -1, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_clock_advance(&clock, 0.1, NULL), VAST_ERR_RANGE);
    assert_int_equal(vast_clock_advance(&(vast_clock){0}, 0.1, NULL), VAST_ERR_ARGUMENT);
    assert_memory_equal(&clock, &before, sizeof clock);
}

RUN_TESTS(CASE(any_frame_rate_draws_the_same_instant_one_tick_late), CASE(time_is_exact_at_any_age),
          CASE(a_stall_is_capped_a_warp_multiplies_and_a_pause_holds), CASE(bad_times_change_nothing))
