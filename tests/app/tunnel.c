#include "app/support/scene.h"
#include "scenes/tunnel/ride.h"
#include "viewer/scene.h"

#include <malloc.h>

#define SMALL "--size 320x180 --no-hud "

TEST(the_picture_is_the_same_anywhere_but_not_with_floats) {
    enter_scratch_folder();
    assert_same_picture_anywhere("tunnel --time 20");
    vast("shot tunnel --time 20 --quality low " SMALL "--at 1e8,1e8,1e8 --float32 -o f.png");
    assert_true(share_that_differs("here.png", "f.png") > 0.2);
}

TEST(the_simulation_is_the_same_however_it_is_viewed) {
    enter_scratch_folder();
    assert_one_state_hash("tunnel", 100);
    assert_int_equal(state_hash(vast("sim tunnel --seconds 100 --view-distance 5km --json")),
                     state_hash(vast("sim tunnel --seconds 100 --json")));
    double at_first = figure(vast("sim tunnel --seconds 0 --json"), "peak_bytes");
    outcome hour = vast("sim tunnel --seconds 3600 --json");
    assert_true(figure(hour, "peak_bytes") == at_first);
    assert_near(figure(hour, "shifts"), figure(hour, "distance_m") / 1000, 3);
}

TEST(the_autopilot_cruises_on_a_whole_road_and_allocates_nothing) {
    ride r;
    vast_error error;
    assert_true(ride_start(&r, &(vast_pos){0}, 5, 1600, &error));
    size_t heap = mallinfo2().uordblks;
    uint32_t changes = 0, seen = 0;
    for (int tick = 0; tick < 1200 * TICKS_A_SECOND; tick++) {
        road_pattern before = ride_pattern(&r);
        assert_true(ride_tick(&r, NULL, &error));
        assert_true(r.now.speed_m_s >= 100 && fabs(r.now.x) < ROAD_HALF_WIDTH_M - 1);
        changes += ride_pattern(&r) != before;
        seen |= 1u << before;
        const vast_segment *last = vast_track_segment(r.track, r.kept.rider + 80);
        assert_true(vast_pos_diff(&vast_track_segment(r.track, last->index - 1)->pos, &last->pos).z == SEGMENT_M);
    }
    assert_int_equal(mallinfo2().uordblks, heap);
    assert_int_equal(r.gates, changes);
    assert_int_equal(seen, (1 << ROAD_PATTERN_COUNT) - 1);

    uint64_t before = ride_hash(&r);
    r.pos = moved(r.pos, 0, 0, 1e-9);
    assert_int_not_equal(ride_hash(&r), before);
    controls hard_right = {.left_stick.x = 1};
    for (int tick = 0; tick < 5 * TICKS_A_SECOND; tick++)
        assert_true(ride_tick(&r, &hard_right, &error) && r.now.x < ROAD_HALF_WIDTH_M - 1);
    ride_stop(&r);
}

TEST(a_headlight_file_shapes_the_beam_and_a_broken_one_is_named) {
    enter_scratch_folder();
    write_text("spot.ies", "TILT=NONE\n1 -1 1 2 2 3 2 0 0 0 1 1 55\n-12 -2\n-40 -15\n9 9 9 9\n");
    vast("shot tunnel --quality low " SMALL "-o usual.png");
    vast("shot tunnel --quality low " SMALL "--headlight spot.ies -o spot.png");
    assert_true(share_that_differs("usual.png", "spot.png") > 0.02);
    write_text("cut.ies", "TILT=NONE\n1 -1 1 2 2 3 2 0 0 0 1 1 55\n-12 -2\n-40 -15\n9 9\n");
    vast_refuses(1, "--headlight: cut.ies: it is cut off", "sim tunnel --seconds 1 --headlight cut.ies");
    vast_refuses(1, "--taillight: none.ies: No such file", "sim tunnel --seconds 1 --taillight none.ies");
    vast_refuses(2, "--view-distance must be", "sim tunnel --seconds 1 --view-distance 0");
}

TEST(a_video_carries_the_sound_that_the_wav_has) {
    enter_scratch_folder();
    vast("record tunnel --time 30 --seconds 0.5 -o a.wav");
    vast("record tunnel --time 30 --seconds 0.5 --fps 7 -o b.wav");
    assert_int_equal(run_command("cmp a.wav b.wav").status, 0);
    assert_int_equal(
        figure(vast("record tunnel --time 30 --seconds 0.5 --size 64x36 --quality medium -o a.mkv --json"), "frames"),
        12);
    double volumes[2];
    for (int i = 0; i < 2; i++) {
        const char *found =
            strstr(run_command("ffmpeg -i a.%s -vn -af volumedetect -f null -", i ? "mkv" : "wav").err, "mean_volume:");
        assert_non_null(found);
        volumes[i] = strtod(found + strlen("mean_volume:"), NULL);
    }
    assert_true(volumes[0] > -35);
    assert_near(volumes[1], volumes[0], 1);
}

TEST(the_window_steers_turns_the_camera_and_sounds) {
    enter_scratch_folder();
    setenv("SDL_AUDIODRIVER", "disk", 1);
    window_start("tunnel");
    window_do(
        "key 1 keydown d mousemove 300 180 mousedown 1 mousemove 250 180 mousemove 200 180 mouseup 1 sleep 1 keyup d");
    outcome played = window_quit();
    assert_true(figure(played, "sideways_m") > 1 && figure(played, "camera_yaw") > 0.2);
    size_t size, loud = 0;
    float *samples = (float *)read_text_file("sdlaudio.raw", &size);
    for (size_t i = 0; i < size / sizeof *samples; i++)
        loud += fabsf(samples[i]) > 0.05f;
    assert_true(loud > 1000);
    free(samples);
}

TEST(with_no_sound_device_it_runs_silent_and_says_so_once) {
    enter_scratch_folder();
    setenv("SDL_AUDIODRIVER", "none", 1);
    window_start("tunnel");
    window_do("key 1 key f key p sleep 0.3");
    outcome played = window_quit();
    const char *said = strstr(played.err, "runs silent");
    assert_true(said && !strstr(said + 1, "runs silent"));
    assert_true(figure(played, "fps") == 60 && figure(played, "distance_m") > 10);
}

RUN_TESTS(CASE(the_picture_is_the_same_anywhere_but_not_with_floats),
          CASE(the_simulation_is_the_same_however_it_is_viewed),
          CASE(the_autopilot_cruises_on_a_whole_road_and_allocates_nothing),
          CASE(a_headlight_file_shapes_the_beam_and_a_broken_one_is_named),
          CASE(a_video_carries_the_sound_that_the_wav_has), CASE(the_window_steers_turns_the_camera_and_sounds),
          CASE(with_no_sound_device_it_runs_silent_and_says_so_once))
