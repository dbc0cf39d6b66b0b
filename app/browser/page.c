// Runs the player a step at a time, for the script's frames.
#include "browser/page.h"
#include "browser/report.h"
#include "platform/pacing.h"
#include "platform/threads.h"
#include "scenes/list.h"
#include "viewer/player.h"

#include <string.h>

// A step loads for this long, and then lets the page draw its progress.
#define LOADING_S 0.05
// Frames come only when the display refreshes, so one that is due this soon is drawn now.
#define SLACK_S (1.0 / 120)
#define LATEST_START_S 1e6

// The script has these numbers too.
typedef enum page_outcome { PAGE_LOADING, PAGE_NOT_DRAWN, PAGE_DRAWN, PAGE_CHANGED, PAGE_FAILED } page_outcome;

static struct {
    char target[512];
    player_options options;
    player player;
    bool has_gpu, is_open, is_refused, paused;
    vast_error error;
    pacer pace;
    double shown_s; // Zero: the next frame follows none.
    ARRAY(float) sound;
    char *report;
} page;

static bool open_pack(void *user, const char *name, vast_pack **pack, vast_error *error) {
    (void)user;
    return range_cache_open(page_pack(), pack, error) || blame(error, "%s", name);
}

static bool read_stars(const vast_file *table, star_rows *out, vast_error *error) {
    return star_rows_parse(table->bytes, table->size, out, error);
}

static bool start_viewer(viewer *v, const scene_options *options, vast_error *error) {
    scene_options whole = *options;
    whole.target_is_world = page_pack();
    whole.worlds = (world_reader){.open = open_pack, .read_stars = read_stars};
    *v = (viewer){0};
    const scene_kind *kind = scene_named(options->target);
    if (whole.target_is_world) {
        vast_pack *pack;
        TRY(open_pack(NULL, options->target, &pack, error));
        kind = scene_for_pack(pack);
        vast_pack_close(pack);
    }
    return (kind || fail(error, "there is no scene named %s", options->target)) && viewer_start(v, kind, &whole, error);
}

static bool read_quality(const char *text, quality *out, vast_error *error) {
    *out = quality_named(text);
    return *out != QUALITY_AUTOMATIC || !*text || fail(error, "the quality is low, medium or high");
}

static void close_player(void) {
    if (page.is_open)
        player_close(&page.player);
    page.is_open = false;
}

FOR_SCRIPT void page_stop(void) {
    close_player();
    page_pack_close();
}

// The steps that follow load it. With `is_pack`, the script fetches the pack, and `target` is only what to call it.
FOR_SCRIPT void page_start(const char *target, bool is_pack, double time_s, const char *quality_text, bool with_hud) {
    page_stop();
    snprintf(page.target, sizeof page.target, "%s", target);
    page.options = (player_options){.scene = {.target = page.target, .shift_at_m = NAN},
                                    .time_s = time_s,
                                    .no_hud = !with_hud,
                                    .kinds = scene_kinds,
                                    .start = start_viewer};
    page.is_refused = !read_quality(quality_text, &page.options.scene.quality, &page.error) ||
                      !((time_s >= 0 && time_s <= LATEST_START_S) ||
                        fail(&page.error, "the time is a number of seconds, from 0 to %.0f", LATEST_START_S));
    if (is_pack)
        page_pack_open();
}

static bool is_playing(void) {
    return page.is_open && page.player.stage == PLAYER_PLAYING;
}

// It stays so while the picture is made again.
static bool has_begun(void) {
    return page.is_open && page.player.frames;
}

// Call it after any gap in the steps too, so that the scene does not count the gap.
FOR_SCRIPT void page_pause(bool paused) {
    page.paused = paused;
    page.shown_s = 0;
}

// A scene that has begun keeps all that it simulates, and one that is loading starts again.
FOR_SCRIPT void page_lose_context(void) {
    if (has_begun())
        player_drop_picture(&page.player);
    else
        close_player();
    if (page.has_gpu)
        gpu_stop();
    page.has_gpu = false;
}

static bool is_waiting_for_pack(void) {
    return page_pack() && range_cache_figures(page_pack()).waiting;
}

static page_outcome load(const screen_shape *screen) {
    page.shown_s = 0;
    double until_s = wall_seconds() + LOADING_S;
    do {
        if (!player_load(&page.player, screen, &page.error))
            return PAGE_FAILED;
    } while (!is_playing() && !is_waiting_for_pack() && wall_seconds() < until_s);
    return has_begun() ? PAGE_NOT_DRAWN : PAGE_LOADING;
}

static page_outcome change_scene(void) {
    player_change_scene(&page.player, page.player.next->name);
    page_pack_close();
    page.options.scene.target = page.player.options.scene.target;
    page.options.time_s = 0;
    return PAGE_CHANGED;
}

static page_outcome play(double now_s) {
    player *p = &page.player;
    if (p->next)
        return change_scene();
    double fps = player_fps(p);
    pacer pace = page.shown_s > 0 ? page.pace : (pacer){now_s - 2 * SLACK_S, 0};
    frame_plan plan = pacer_plan(&pace, now_s - SLACK_S, fps);
    if (plan.show_s > now_s + SLACK_S && page.shown_s > 0)
        return PAGE_NOT_DRAWN;
    controls fresh;
    input_read(&page_input, &fresh);
    p->paused = page.paused;
    if (!player_frame(p, &fresh, plan.step_s, &page.error))
        return PAGE_FAILED;
    if (page.shown_s > 0 && !p->paused)
        player_note_frame(p, now_s - page.shown_s);
    page.pace = pace;
    page.shown_s = now_s;
    return PAGE_DRAWN;
}

// Loads a little or draws a frame, with a context that is current. After PAGE_FAILED, `page_message` says why.
FOR_SCRIPT page_outcome page_step(double now_s) {
    if (page.is_refused || !(page.has_gpu = page.has_gpu || gpu_start(&page.error)))
        return PAGE_FAILED;
    if (!page.is_open)
        player_open(&page.player, &page.options);
    page.is_open = true;
    const screen_shape *screen = &page_input.now.screen;
    page_outcome outcome = is_playing() ? play(now_s) : load(screen);
    if (page_pack())
        range_cache_update(page_pack(), now_s);
    return outcome;
}

FOR_SCRIPT double page_progress(void) {
    return page.is_open ? player_progress(&page.player) : 0;
}

// Whether some cell has failed to load, and has not come since. `page_message` then says why.
FOR_SCRIPT bool page_is_failing(void) {
    scene_loading loading = viewer_loading(&page.player.viewer);
    if (loading.failed_cells)
        error_set(&page.error, "%s", loading.failure);
    return loading.failed_cells;
}

FOR_SCRIPT const char *page_message(void) {
    return page.error.message;
}

FOR_SCRIPT const char *page_target(void) {
    return page.options.scene.target;
}

FOR_SCRIPT bool page_takes_mouse(void) {
    return has_begun() && !page.player.viewer.kind->pointer;
}

FOR_SCRIPT bool page_has_sound(void) {
    return has_begun() && page.player.viewer.kind->sound;
}

// The next stereo pairs, which last until the next call.
FOR_SCRIPT const float *page_sound(size_t pair_count) {
    const viewer *v = &page.player.viewer;
    RESERVE(page.sound, 2 * pair_count);
    v->kind->sound(v->scene, page.sound.items, pair_count);
    return page.sound.items;
}

// It lasts until the next call.
FOR_SCRIPT const char *page_report(void) {
    free(page.report);
    return page.report = report_write(page.is_open ? &page.player : NULL, page_pack());
}
