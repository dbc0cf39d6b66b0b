#include "cli/commands.h"
#include "cli/viewing.h"
#include "platform/display.h"
#include "platform/pacing.h"
#include "platform/speaker.h"
#include "platform/threads.h"
#include "scenes/list.h"
#include "viewer/player.h"

#include <unistd.h>

typedef struct loading {
    player *player;
    screen_shape screen;
    vast_error *error;
    bool ok;
} loading;

static void load_scene(void *user) {
    loading *job = user;
    while (job->ok && job->player->stage != PLAYER_PLAYING)
        job->ok = player_load(job->player, &job->screen, job->error);
    gpu_finish();
}

// Nothing can call off a bake or a driver's compiler, so quitting ends the process under them. Packs and saves are
// written so as to survive that.
static bool load(player *p, window *w, vast_error *error) {
    loading job = {.player = p, .screen = window_shape(w), .error = error, .ok = true};
    if (!window_wait_for(w, load_scene, &job)) {
        notice("stopped while loading %s", p->options.scene.target);
        _exit(EXIT_SUCCESS);
    }
    return job.ok;
}

// Until the player asks to quit, or for another scene.
static bool show_frames(player *p, window *w, vast_error *error) {
    double shown_s = wall_seconds();
    for (pacer pace = {shown_s, 0}; !p->next;) {
        double fps = player_fps(p);
        frame_plan plan = pacer_plan(&pace, wall_seconds(), fps);
        sleep_seconds(plan.start_s - wall_seconds());
        double start_s = wall_seconds();
        controls fresh;
        if (!window_poll(w, &fresh))
            break;
        TRY(player_frame(p, &fresh, plan.step_s, error));
        // Only a frame that is finished can be timed, and held back until it is due.
        if (fps > 0 && isfinite(fps))
            gpu_finish();
        pacer_note(&pace, wall_seconds() - start_s);
        sleep_seconds(plan.show_s - wall_seconds());
        window_show(w, isfinite(fps));
        double now_s = wall_seconds();
        if (p->frames > 1)
            player_note_frame(p, now_s - shown_s);
        else
            notice("playing %s on %s", p->options.scene.target, gpu_renderer());
        shown_s = now_s;
        if (p->stage != PLAYER_PLAYING) {
            TRY(load(p, w, error));
            pace.show_s = shown_s = wall_seconds();
        }
    }
    return true;
}

static bool report(const player *p, bool as_json, vast_error *error) {
    double fps = player_fps(p);
    json_t *figures = json_pack("{s:I, s:f, s:f}", "frames", (json_int_t)p->frames, "frame_ms",
                                p->viewer.frame_s * 1000, "fps", isfinite(fps) ? fps : 0);
    const viewing shown = {.scene = p->options.scene, .as_json = as_json};
    return viewing_report(&shown, &p->viewer, figures, as_json && !p->next, error);
}

static bool play_scene(player *p, window *w, bool as_json, vast_error *error) {
    TRY(load(p, w, error));
    const viewer *v = &p->viewer;
    window_listen(w, v->kind->pointer);
    speaker *sound = v->kind->sound ? speaker_open(SAMPLES_A_SECOND, v->kind->sound, v->scene, error) : NULL;
    if (v->kind->sound && !sound)
        notice("there is no sound device, so it runs silent: %s", error->message);
    bool ok = show_frames(p, w, error) && report(p, as_json, error);
    speaker_close(sound);
    return ok;
}

static int run_play(const invocation *call) {
    viewing v;
    viewing_read(&v, call, false, NULL, 0);
    vast_error error;
    window *w;
    if (!window_open("vast", v.size[0], v.size[1], &w, &error))
        return command_outcome(false, &error);
    if (!gpu_start(&error)) {
        window_close(w);
        return command_outcome(false, &error);
    }
    player p;
    player_open(&p, &(player_options){.scene = v.scene,
                                      .time_s = v.time_s,
                                      .fps = v.fps,
                                      .no_hud = v.no_hud,
                                      .kinds = scene_kinds,
                                      .start = start_target});
    bool ok;
    while ((ok = play_scene(&p, w, v.as_json, &error)) && p.next)
        player_change_scene(&p, p.next->name);
    player_close(&p);
    gpu_stop();
    window_close(w);
    return command_outcome(ok, &error);
}

const command play_command = {"play", run_play, "Opens a scene, a world or a pack in a window."};
