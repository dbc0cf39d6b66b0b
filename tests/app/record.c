#include "app/support/scene.h"
#include "cli/recording/video.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL "--size 65x37 --quality low --no-hud"

static outcome probe(const char *file) {
    return run_command("ffprobe -v error -count_frames -show_streams -of json 'file:%s'", file);
}

static const char *stream_text(outcome probed, size_t stream, const char *key) {
    const char *text =
        json_string_value(json_object_get(json_array_get(json_object_get(probed.json, "streams"), stream), key));
    return text ? text : "";
}

TEST(a_scene_with_no_sound_gives_silence_and_says_so) {
    enter_scratch_folder();
    assert_contains(vast("record forest --seconds 0.51 -o a.WAV").err, "makes no sound");
    outcome probed = probe("a.WAV");
    assert_string_equal(stream_text(probed, 0, "codec_name"), "pcm_s16le");
    assert_string_equal(stream_text(probed, 0, "duration"), "0.510000");
    assert_int_equal(figure(probed, "streams.0.channels"), 2);
}

TEST(a_video_has_every_frame_and_its_name_is_only_a_name) {
    enter_scratch_folder();
    const char *const name = "-a:b $(touch x) %d;.mp4";
    assert_int_equal(figure(vast("record forest --seconds 0.3 --fps 10 " SMALL " --json -o '%s'", name), "frames"), 3);
    outcome probed = probe(name);
    assert_string_equal(stream_text(probed, 0, "nb_read_frames"), "3");
    assert_int_equal(figure(probed, "streams.0.width"), 66);
    assert_string_equal(stream_text(probed, 1, "codec_type"), "");
    assert_int_not_equal(access("x", F_OK), 0);
}

// Browsers show a frame for as many hundredths of a second as it says, unless that is under two.
static double seconds_in_a_browser(const char *gif) {
    const char control_block[] = {0, 0x21, (char)0xf9, 4};
    size_t size;
    char *bytes = read_text_file(gif, &size);
    int hundredths = 0;
    for (const char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), control_block, 4)); at++) {
        int delay = (uint8_t)at[5] | (uint8_t)at[6] << 8;
        hundredths += delay < 2 ? 10 : delay;
    }
    free(bytes);
    return hundredths / 100.0;
}

TEST(a_gif_plays_at_true_speed_in_a_browser_whatever_the_rate) {
    const char *const rates[] = {"", "--fps 60", "--fps 45", "--fps 144"};
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT(rates); i++) {
        vast("record station --seconds 0.4 --size 16x9 --quality low --no-hud %s -o a.gif", rates[i]);
        assert_near(seconds_in_a_browser("a.gif"), 0.4, 0.015);
    }
}

// The most that any of this test program's children has held, in KiB.
static long peak_after_gif(int frames) {
    enum { SIDE = 512 };
    static uint8_t pixels[3 * SIDE * SIDE];
    video out;
    vast_error error;
    struct rusage used;
    assert_true(video_start(&out, &(video_desc){"a.gif", video_format_of("a.gif"), SIDE, SIDE, 50, NULL}, &error));
    for (int i = 0; i < frames; i++)
        assert_true(video_add(&out, memset(pixels, i, sizeof pixels), &error));
    assert_true(video_finish(&out, &error));
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &used), 0);
    return used.ru_maxrss;
}

// It comes first, while ffmpeg is the only child. Each frame that is kept takes 1 MiB.
TEST(a_gif_ten_times_as_long_takes_no_more_memory) {
    enter_scratch_folder();
    long brief = peak_after_gif(25);
    assert_in_range(peak_after_gif(250), brief, brief + 50 * 1024);
}

TEST(a_failed_recording_leaves_the_old_file_and_nothing_else) {
    enter_scratch_folder();
    assert_int_equal(run_command("mkdir out").status, 0);
    write_text("out/a.mp4", "old");
    write_text("out/a.wav", "old");
    uint64_t before = folder_hash("out");
    vast_refuses(2, "must end in .wav", "record forest --seconds 1 -o out/a.txt");
    vast_refuses(2, "--seconds", "record forest --seconds 0 -o out/a.wav");
    vast_refuses(1, "no scene", "record nothing --seconds 1 -o out/a.wav");
    vast_refuses(1, "at most", "record forest --seconds 30000 -o out/a.wav");
    vast_refuses(1, "missing/a.wav: No such file", "record forest --seconds 1 -o missing/a.wav");
    outcome lacking = run_command("env PATH=. '" VAST_PROGRAM "' record forest --seconds 1 " SMALL " -o out/a.mp4");
    assert_int_equal(lacking.status, 1);
    assert_contains(lacking.err, "needs ffmpeg");
    assert_int_equal(folder_hash("out"), before);
}

TEST(an_interrupted_recording_leaves_nothing) {
    enter_scratch_folder();
    assert_int_equal(run_command("mkdir out").status, 0);
    pid_t recorder = start_command("record", "'" VAST_PROGRAM "' record tunnel --seconds 20000 -o out/a.wav");
    while (!*run_command("find out -type f -size +1").out && waitpid(recorder, NULL, WNOHANG) == 0)
        usleep(10000);
    assert_int_equal(kill(recorder, SIGTERM), 0);
    waitpid(recorder, NULL, 0);
    assert_int_equal(rmdir("out"), 0);
}

TEST(an_old_opengl_is_named) {
    enter_scratch_folder();
    outcome old = run_command(
        "env LIBGL_ALWAYS_SOFTWARE=1 MESA_GL_VERSION_OVERRIDE=2.1 MESA_GLES_VERSION_OVERRIDE=2.0 '" VAST_PROGRAM
        "' record forest --seconds 0.1 " SMALL " -o a.mp4");
    // Another vendor's driver takes no notice of Mesa's variables.
    if (old.status == 0)
        skip();
    assert_contains(old.err, "needs OpenGL 3.3 or OpenGL ES 3.0, and found 2.1");
}

RUN_TESTS(CASE(a_gif_ten_times_as_long_takes_no_more_memory),
          CASE(a_gif_plays_at_true_speed_in_a_browser_whatever_the_rate),
          CASE(a_scene_with_no_sound_gives_silence_and_says_so),
          CASE(a_video_has_every_frame_and_its_name_is_only_a_name),
          CASE(a_failed_recording_leaves_the_old_file_and_nothing_else), CASE(an_interrupted_recording_leaves_nothing),
          CASE(an_old_opengl_is_named))
