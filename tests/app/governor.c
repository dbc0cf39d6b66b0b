// The governor against simulated devices.
#include "viewer/governor.h"
#include "support/test.h"

typedef struct device {
    double pixel_ms, other_ms; // At medium quality and full resolution. Each quality costs twice the one below.
    double fixed_ms;           // What neither the resolution nor the quality changes.
    double hz;                 // Zero: no vsync.
    bool waits_for_refresh;    // A late frame costs a whole refresh, as with two buffers. Otherwise work goes on.
    double fps;                // That the scene wants.
    double stall_every_s;      // Zero: never.
} device;

typedef struct session {
    governor g;
    double now_s, ready_s;
    // Of the last call of `play`.
    int changes, rebuilds;
    double fps, mean_resolution;
} session;

static session started(quality best) {
    session s = {0};
    governor_start(&s.g, QUALITY_MEDIUM, best);
    return s;
}

static double next_frame_s(session *s, const device *d, double extra_s) {
    double share = pow(governor_resolution(&s->g), 2), cost = exp2((int)s->g.level.quality - QUALITY_MEDIUM);
    double work_s = (d->fixed_ms + cost * (d->other_ms + d->pixel_ms * share)) / 1000 * random_between(0.95, 1.05);
    double period_s = d->fps > 0 ? 1 / d->fps : 0;
    double start_s = d->waits_for_refresh && !period_s ? s->now_s : fmax(s->ready_s, s->now_s - 1 / fmax(d->hz, 1));
    s->ready_s = start_s + fmax(work_s + extra_s, period_s);
    return d->hz > 0 ? fmax(ceil((s->ready_s - s->now_s) * d->hz - 1e-6), 1) / d->hz : s->ready_s - s->now_s;
}

static void play(session *s, device d, double seconds) {
    double start_s = s->now_s, stalled_s = start_s, extra_s = 0, sum = 0;
    int frames = 0;
    s->changes = s->rebuilds = 0;
    for (; s->now_s < start_s + seconds; frames++) {
        if (d.stall_every_s > 0 && s->now_s > stalled_s + d.stall_every_s) {
            extra_s += random_between(0.05, 0.6);
            stalled_s = s->now_s + extra_s;
        }
        picture_level before = s->g.level;
        double frame_s = next_frame_s(s, &d, extra_s);
        s->now_s += frame_s;
        sum += frame_s * governor_resolution(&s->g);
        governor_note(&s->g, frame_s, d.fps, 3);
        bool rebuilt = s->g.level.quality != before.quality;
        s->changes += rebuilt || s->g.level.step != before.step;
        s->rebuilds += rebuilt;
        extra_s = rebuilt ? 2 : 0;
    }
    s->fps = frames / (s->now_s - start_s);
    s->mean_resolution = sum / (s->now_s - start_s);
}

#define EACH_DISPLAY(d)                                                                                                \
    for (int i = 0; i < 5 && ((d).hz = (double[]){60, 60, 120, 120, 0}[i], (d).waits_for_refresh = i % 2, true); i++)

TEST(a_device_that_keeps_up_is_left_alone_through_stalls_and_pauses) {
    device d = {.pixel_ms = 9, .other_ms = 4, .stall_every_s = 1};
    EACH_DISPLAY(d) {
        session s = started(QUALITY_MEDIUM);
        for (int pause = 0; pause < 5; pause++) {
            play(&s, d, 30);
            assert_int_equal(s.changes, 0);
            governor_note(&s.g, 600, 0, 3);
        }
    }
}

TEST(slow_pixels_lower_the_resolution_at_once_and_not_the_quality) {
    device d = {.pixel_ms = 50, .other_ms = 3};
    EACH_DISPLAY(d) {
        session s = started(QUALITY_HIGH);
        play(&s, d, 3);
        play(&s, d, 1);
        assert_true(s.fps > 53);
        play(&s, d, 60);
        play(&s, d, 600);
        assert_true(s.fps > 53 && s.g.level.quality == QUALITY_MEDIUM);
        // The pixels that fit into 1/60 s are 0.52 of each side.
        assert_true(s.mean_resolution > 0.41 && s.mean_resolution < 0.6);
        assert_in_range(s.changes, 0, 8);
    }
}

TEST(slow_geometry_lowers_the_quality_once_and_gets_its_pixels_back) {
    device d = {.pixel_ms = 3, .other_ms = 42};
    EACH_DISPLAY(d) {
        session s = started(QUALITY_HIGH);
        play(&s, d, 30);
        assert_int_equal(s.rebuilds, 1);
        play(&s, d, 600);
        assert_true(s.g.level.quality == QUALITY_LOW && s.rebuilds == 0 && s.mean_resolution > 0.98);
    }
}

TEST(a_phone_that_saves_power_keeps_its_picture) {
    for (int hz = 30; hz <= 50; hz += 20) {
        session s = started(QUALITY_HIGH);
        device d = {.pixel_ms = 8, .other_ms = 4, .hz = hz};
        play(&s, d, 4);
        assert_true(s.rebuilds == 0 && governor_resolution(&s.g) == 1);
        play(&s, d, 600);
        assert_int_equal(s.changes, 0);
    }
}

TEST(a_slow_phone_that_saves_power_gives_up_only_what_thirty_frames_need) {
    session s = started(QUALITY_HIGH);
    device d = {.pixel_ms = 55, .other_ms = 4, .hz = 30};
    play(&s, d, 60);
    play(&s, d, 300);
    assert_true(s.fps > 27 && s.mean_resolution > 0.58);
}

TEST(time_that_no_setting_saves_costs_no_pixels) {
    device d = {.pixel_ms = 1, .other_ms = 1, .fixed_ms = 70};
    EACH_DISPLAY(d) {
        session s = started(QUALITY_HIGH);
        play(&s, d, 15);
        assert_in_range(s.rebuilds, 0, 2);
        play(&s, d, 600);
        assert_true(s.changes == 0 && s.g.level.quality == QUALITY_MEDIUM && governor_resolution(&s.g) == 1);
    }
}

TEST(the_racers_own_frame_rate_is_what_is_held) {
    device d = {.pixel_ms = 30, .other_ms = 3};
    EACH_DISPLAY(d) {
        session s = started(QUALITY_MEDIUM);
        d.fps = 24;
        play(&s, d, 60);
        assert_int_equal(s.changes, 0);
        d.fps = INFINITY;
        play(&s, d, 5);
        play(&s, d, 5);
        assert_true(s.fps > 50 && s.mean_resolution < 0.75);
        d.fps = 24;
        play(&s, d, 30);
        assert_true(governor_resolution(&s.g) == 1);
    }
}

TEST(the_picture_comes_back_when_the_scene_gets_lighter) {
    device heavy = {.pixel_ms = 200, .other_ms = 20}, light = {.pixel_ms = 2, .other_ms = 1};
    EACH_DISPLAY(heavy) {
        light.hz = heavy.hz;
        session s = started(QUALITY_HIGH);
        play(&s, heavy, 20);
        assert_true(s.g.level.quality == QUALITY_LOW && governor_resolution(&s.g) < 0.4);
        play(&s, light, 60);
        assert_true(s.g.level.quality == QUALITY_LOW && governor_resolution(&s.g) == 1);
        play(&s, light, 240);
        assert_true(s.g.level.quality == QUALITY_HIGH && s.rebuilds == 2);
    }
}

TEST(no_device_makes_it_oscillate) {
    for (int i = 0; i < 300; i++) {
        device d = {exp2(random_between(0, 8)),
                    exp2(random_between(-1, 6)),
                    exp2(random_between(-2, 5.5)),
                    (double[]){0, 30, 60, 90, 120}[i % 5],
                    i % 2,
                    i % 7 ? 0 : 24,
                    i % 3 ? 0 : 3};
        session s = started(QUALITY_HIGH);
        play(&s, d, 300);
        int rebuilds = s.rebuilds;
        play(&s, d, 600);
        if (rebuilds > 4 || s.rebuilds > 2 || s.changes > 16)
            fail_msg("device %d (%.1f %.1f %.1f ms): %d rebuilds, then %d, and %d changes", i, d.pixel_ms, d.other_ms,
                     d.fixed_ms, rebuilds, s.rebuilds, s.changes);
    }
}

RUN_TESTS(CASE(a_device_that_keeps_up_is_left_alone_through_stalls_and_pauses),
          CASE(slow_pixels_lower_the_resolution_at_once_and_not_the_quality),
          CASE(slow_geometry_lowers_the_quality_once_and_gets_its_pixels_back),
          CASE(a_phone_that_saves_power_keeps_its_picture),
          CASE(a_slow_phone_that_saves_power_gives_up_only_what_thirty_frames_need),
          CASE(time_that_no_setting_saves_costs_no_pixels), CASE(the_racers_own_frame_rate_is_what_is_held),
          CASE(the_picture_comes_back_when_the_scene_gets_lighter), CASE(no_device_makes_it_oscillate))
