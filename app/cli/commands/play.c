#include "cli/commands.h"
#include "cli/viewing.h"
#include "platform/display.h"
#include "platform/threads.h"

// After a stall the scene loses time, and does not race to catch up.
#define LONGEST_FRAME_S 0.5

typedef struct frame_times {
    double sum_s, worst_s;
    int count;
} frame_times;

// The HUD's figures change once a second, so that they can be read.
static void note_frame(frame_times *times, double seconds, run *r) {
    *times = (frame_times){times->sum_s + seconds, fmax(times->worst_s, seconds), times->count + 1};
    if (times->sum_s < 1 && r->frame_s > 0)
        return;
    r->frame_s = times->sum_s / times->count;
    r->worst_s = times->worst_s;
    *times = (frame_times){0};
}

static bool is_steering(const controls *input) {
    bool steering = input->look_x != 0 || input->look_y != 0;
    for (const char *key = "wasd c"; *key; key++)
        steering |= input->pressed[(int)*key];
    for (int key = KEY_LEFT; key <= KEY_DOWN; key++)
        steering |= input->pressed[key];
    return steering;
}

static bool play(viewing *v, run *r, window *w, vast_error *error) {
    TRY(run_until(r, v->time_s, viewing_fps(v), FRAME_SKIP, error));
    controls input = {0};
    frame_times times = {0};
    bool autopilot = false;
    json_int_t frames = 0;
    double last_s = wall_seconds();
    for (; window_poll(w, &input); frames++) {
        autopilot = autopilot != input.pressed['p'] && !is_steering(&input);
        v->no_hud ^= input.pressed['h'];
        input.pressed['p'] = input.pressed['h'] = false;
        if (autopilot)
            input = (controls){0};
        double now_s = wall_seconds(), elapsed_s = now_s - last_s;
        last_s = now_s;
        if (frames)
            note_frame(&times, elapsed_s, r);
        int width, height;
        window_size(w, &width, &height);
        TRY(run_frame(r, r->time_s + fmin(elapsed_s, LONGEST_FRAME_S), autopilot ? NULL : &input, FRAME_LIVE, error));
        TRY(run_draw(r, width > 0 ? width : 1, height > 0 ? height : 1, !v->no_hud, error));
        canvas_to_window(&r->canvas);
        window_show(w);
        if (!frames)
            notice("playing %s on %s", v->scene.target, gl_renderer());
        if (v->fps > 0)
            sleep_seconds(now_s + 1 / v->fps - wall_seconds());
    }
    return viewing_report(v, r, json_pack("{s:I, s:f}", "frames", frames, "frame_ms", r->frame_s * 1000), v->as_json,
                          error);
}

static int run_play(const invocation *call) {
    viewing v;
    viewing_read(&v, call, false, NULL, 0);
    window *w;
    vast_error error;
    if (!window_open("vast", v.size[0], v.size[1], &w, &error))
        return command_outcome(false, &error);
    run r;
    bool ok = viewing_start(&v, true, &r, &error) && play(&v, &r, w, &error);
    run_stop(&r);
    window_close(w);
    return command_outcome(ok, &error);
}

const command play_command = {"play", run_play, "Opens a scene, a world or a pack in a window."};
