#include "app/support/scene.h"

#include <signal.h>
#include <stb_image.h>
#include <sys/wait.h>
#include <unistd.h>

static uint8_t *load_picture(const char *file, int *pixel_count) {
    int width, height, channels;
    uint8_t *pixels = stbi_load(file, &width, &height, &channels, 3);
    assert_non_null(pixels);
    *pixel_count = width * height;
    return pixels;
}

double share_that_differs(const char *first, const char *second) {
    int count, other_count, differing = 0;
    uint8_t *a = load_picture(first, &count), *b = load_picture(second, &other_count);
    assert_int_equal(count, other_count);
    for (int i = 0; i < 3 * count; i += 3)
        differing += abs(a[i] - b[i]) > 8 || abs(a[i + 1] - b[i + 1]) > 8 || abs(a[i + 2] - b[i + 2]) > 8;
    stbi_image_free(a);
    stbi_image_free(b);
    return (double)differing / count;
}

int colours_in(const char *file) {
    int count, colours = 0;
    bool seen[1 << 12] = {0};
    uint8_t *pixels = load_picture(file, &count);
    for (const uint8_t *p = pixels; p < pixels + 3 * count; p += 3) {
        int colour = p[0] >> 4 << 8 | p[1] >> 4 << 4 | p[2] >> 4;
        colours += !seen[colour];
        seen[colour] = true;
    }
    stbi_image_free(pixels);
    return colours;
}

void assert_same_picture_anywhere(const char *target) {
    const char *const places[] = {"--at 26000ly,0,0", "--at 1e26,-1e26+0.3,1e26", "--shift-at 0"};
    vast("shot %s --size 320x180 --quality low --no-hud -o here.png", target);
    assert_true(colours_in("here.png") > 30);
    for (size_t i = 0; i < COUNT(places); i++) {
        vast("shot %s --size 320x180 --quality low --no-hud -o there.png %s", target, places[i]);
        double share = share_that_differs("here.png", "there.png");
        if (share >= 0.005)
            fail_msg("with %s, %.2f%% of the pixels of %s differ", places[i], 100 * share, target);
    }
}

void assert_one_state_hash(const char *target, double seconds) {
    const char *const ways[] = {"--at 26000ly,1e26,-3au --fps 24", "--shift-at 0 --threads 0",
                                "--shift-at 7 --fps 144 --threads 3"};
    uint64_t usual = state_hash(vast("sim %s --seconds %g --json", target, seconds));
    for (size_t i = 0; i < COUNT(ways); i++)
        assert_int_equal(state_hash(vast("sim %s --seconds %g --json %s", target, seconds, ways[i])), usual);
    assert_int_not_equal(state_hash(vast("sim %s --seconds %g --json", target, seconds + 0.25)), usual);
}

static pid_t display, player;

static void stop_all(void) {
    if (player)
        kill(player, SIGKILL);
    kill(display, SIGTERM);
}

// Waits for a process to write `text`, and returns the number that its file starts with.
static long await(pid_t process, const char *file, const char *text) {
    for (;; usleep(20000)) {
        bool ended = waitpid(process, NULL, WNOHANG) != 0;
        char *written = read_text_file(file, NULL);
        bool found = strstr(written, text);
        long number = strtol(written, NULL, 10);
        if (ended)
            fail_msg("it ended early, and %s has:\n%s", file, written);
        free(written);
        if (found)
            return number;
    }
}

pid_t window_launch(const char *command) {
    if (!display) {
        char name[32];
        display = start_command("display", "Xvfb -displayfd 1 -screen 0 640x360x24 -nolisten tcp -noreset");
        assert_int_equal(atexit(stop_all), 0);
        snprintf(name, sizeof name, ":%ld", await(display, "display.out", "\n"));
        setenv("DISPLAY", name, 1);
        setenv("SDL_VIDEODRIVER", "x11", 1);
        setenv("SDL_AUDIODRIVER", "dummy", 0);
    }
    return player = start_command("play", "%s", command);
}

void window_start_command(const char *command) {
    window_launch(command);
    window_await("playing");
}

void window_await(const char *words) {
    await(player, "play.err", words);
    // With no window manager, nothing else gives it the keyboard.
    window_do("search --sync --onlyvisible --name vast windowfocus --sync");
}

void window_start(const char *arguments) {
    char command[4096];
    snprintf(command, sizeof command, "'" VAST_PROGRAM "' play %s --size 320x180 --quality low --json", arguments);
    window_start_command(command);
}

void window_do(const char *actions) {
    assert_int_equal(run_command("xdotool %s", actions).status, 0);
}

outcome window_quit(void) {
    window_do("key Escape");
    return window_finish();
}

outcome window_finish(void) {
    outcome result = finish_command("play", player);
    player = 0;
    if (result.status != 0)
        fail_msg("play ended with %d:\n%s", result.status, result.err);
    return result;
}
