#include "cli/commands.h"
#include "cli/viewing.h"
#include "platform/display.h"
#include "platform/pacing.h"
#include "platform/speaker.h"
#include "platform/threads.h"
#include "scenes/list.h"
#include "viewer/menu.h"

#include <string.h>
#include <unistd.h>

// After a stall the scene loses time, and does not race to catch up.
#define LONGEST_FRAME_S 0.5

typedef struct frame_times {
    double sum_s, worst_s;
    int count;
} frame_times;

// The HUD's figures change once a second, so that they can be read.
static void note_frame(frame_times *times, double seconds, viewer *v) {
    *times = (frame_times){times->sum_s + seconds, fmax(times->worst_s, seconds), times->count + 1};
    if (times->sum_s < 1 && v->frame_s > 0)
        return;
    v->frame_s = times->sum_s / times->count;
    v->worst_s = times->worst_s;
    *times = (frame_times){0};
}

typedef struct player {
    viewing *viewing;
    viewer *run;
    window *window;
    controls input; // Its news waits for a tick, which a short frame may not have.
    bool autopilot;
    scene_menu menu;
} player;

// False once the player has asked to quit, or for another scene.
static bool read_input(player *p) {
    const scene_kind *kind = p->run->kind;
    controls fresh;
    TRY(window_poll(p->window, &fresh));
    menu_react(&p->menu, &fresh);
    bool looking =
        !kind->react && (fresh.look_x != 0 || fresh.look_y != 0 || fresh.wheel != 0 || fresh.pressed[KEY_MOUSE_LEFT]);
    bool toggled = fresh.pressed['p'] || fresh.pressed[KEY_PAD_START];
    p->autopilot = p->autopilot != toggled && !looking && !controls_are_steering(&fresh);
    p->viewing->no_hud ^= fresh.pressed['h'];
    if (kind->react)
        kind->react(p->run->scene, &fresh);
    controls_catch_up(&p->input, &fresh);
    if (p->autopilot)
        controls_forget_news(&p->input);
    return !p->menu.chosen;
}

static bool make_frame(player *p, double step_s, vast_error *error) {
    viewer *v = p->run;
    int width, height;
    window_size(p->window, &width, &height);
    TRY(viewer_frame(v, v->time_s + fmin(step_s, LONGEST_FRAME_S), p->autopilot ? NULL : &p->input, FRAME_LIVE, error));
    TRY(viewer_draw(v, width, height, !p->viewing->no_hud || p->menu.open, error));
    menu_draw(&p->menu, v->hud, &v->target);
    render_target_to_window(&v->target);
    return true;
}

static bool show_frames(player *p, vast_error *error) {
    const viewing *v = p->viewing;
    viewer *r = p->run;
    frame_times times = {0};
    json_int_t frames = 0;
    double shown_s = wall_seconds(), fps;
    for (pacer pace = {shown_s, 0};; frames++) {
        fps = v->fps > 0 || !r->kind->fps ? v->fps : r->kind->fps(r->scene);
        frame_plan plan = pacer_plan(&pace, wall_seconds(), fps);
        sleep_seconds(plan.start_s - wall_seconds());
        double start_s = wall_seconds();
        if (!read_input(p))
            break;
        TRY(make_frame(p, plan.step_s, error));
        // Only a frame that is finished can be timed, and held back until it is due.
        if (fps > 0 && isfinite(fps))
            glFinish();
        pacer_note(&pace, wall_seconds() - start_s);
        sleep_seconds(plan.show_s - wall_seconds());
        window_show(p->window, isfinite(fps));
        double now_s = wall_seconds();
        if (frames)
            note_frame(&times, now_s - shown_s, r);
        else
            notice("playing %s on %s", v->scene.target, gl_renderer());
        shown_s = now_s;
    }
    json_t *figures =
        json_pack("{s:I, s:f, s:f}", "frames", frames, "frame_ms", r->frame_s * 1000, "fps", isfinite(fps) ? fps : 0);
    return viewing_report(v, r, figures, v->as_json && !p->menu.chosen, error);
}

typedef struct loading {
    player *player;
    int width, height;
    vast_error *error;
    bool ok;
} loading;

// It draws a frame too, since drivers leave much of the work on shaders until then.
static void load_scene(void *user) {
    loading *job = user;
    viewing *v = job->player->viewing;
    viewer *r = job->player->run;
    job->ok = viewing_start(v, true, r, job->error) &&
              viewer_run_until(r, v->time_s, viewer_fps(r, v->fps), FRAME_SKIP, job->error) &&
              viewer_draw(r, job->width, job->height, !v->no_hud, job->error);
    glFinish();
}

// Nothing can call off a bake or a driver's compiler, so quitting ends the process under them. Packs and saves are
// written so as to survive that.
static bool load(player *p, vast_error *error) {
    loading job = {.player = p, .error = error};
    window_size(p->window, &job.width, &job.height);
    if (!window_wait_for(p->window, load_scene, &job)) {
        notice("stopped while loading %s", p->viewing->scene.target);
        _exit(EXIT_SUCCESS);
    }
    return job.ok;
}

static bool play(player *p, vast_error *error) {
    viewer *v = p->run;
    p->autopilot = v->kind->starts_on_autopilot;
    v->period_s = 0;
    window_listen(p->window, v->kind->pointer);
    speaker *sound = v->kind->sound ? speaker_open(SAMPLES_A_SECOND, v->kind->sound, v->scene, error) : NULL;
    if (v->kind->sound && !sound)
        notice("there is no sound device, so it runs silent: %s", error->message);
    bool ok = show_frames(p, error);
    speaker_close(sound);
    return ok;
}

// Each scene has a window of its own, since what it makes on the GPU lasts as long as the context.
static bool play_in_window(viewing *v, const scene_kind **next, vast_error *error) {
    viewer r;
    player p = {.viewing = v, .run = &r, .menu.kinds = scene_kinds};
    TRY(window_open("vast", v->size[0], v->size[1], &p.window, error));
    bool ok = load(&p, error) && play(&p, error);
    viewer_stop(&r);
    window_close(p.window);
    *next = p.menu.chosen;
    return ok;
}

static int run_play(const invocation *call) {
    viewing v;
    viewing_read(&v, call, false, NULL, 0);
    vast_error error;
    for (const scene_kind *next; play_in_window(&v, &next, &error);) {
        if (!next)
            return command_outcome(true, &error);
        v.scene.target = next->name;
        v.time_s = 0;
        memset(v.scene.given, 0, sizeof v.scene.given);
    }
    return command_outcome(false, &error);
}

const command play_command = {"play", run_play, "Opens a scene, a world or a pack in a window."};
