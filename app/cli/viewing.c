#include "cli/viewing.h"
#include "base/memory.h"
#include "platform/threads.h"
#include "scenes/list.h"
#include "world/manifest/world.h"

#include <string.h>

enum { LARGEST_SIDE = 8192, MOST_SECONDS = 1000000, MOST_FPS = 10000 };

bool read_seconds(const char *text, void *out, vast_error *error) {
    TRY(read_number(text, out, error));
    return (*(double *)out >= 0 && *(double *)out <= MOST_SECONDS) ||
           fail(error, "it must be from 0 to %d seconds", MOST_SECONDS);
}

static bool read_fps(const char *text, void *out, vast_error *error) {
    return read_positive(text, out, error) &&
           (*(double *)out <= MOST_FPS || fail(error, "it must be at most %d", MOST_FPS));
}

static bool read_pixels(const char *text, void *out, vast_error *error) {
    char *end;
    long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > LARGEST_SIDE || height > LARGEST_SIDE)
        return fail(error, "write it like 1280x720, with sides up to %d", LARGEST_SIDE);
    memcpy(out, (int[]){(int)width, (int)height}, 2 * sizeof(int));
    return true;
}

static bool read_quality(const char *text, void *out, vast_error *error) {
    *(quality *)out = quality_named(text);
    return *(quality *)out != QUALITY_AUTOMATIC || fail(error, "it is low, medium or high");
}

// What an option of some scene's reads into.
typedef struct setting_reader {
    const char *name;
    given_setting *given;
} setting_reader;

static bool read_setting(const char *text, void *out, vast_error *error) {
    const setting_reader *reader = out;
    for (given_setting *g = reader->given; g < reader->given + MOST_SETTINGS; g++)
        if (!g->name || g->name == reader->name) {
            g->name = reader->name;
            return read_text(text, &g->text, error);
        }
    return fail(error, "no scene has so many options");
}

typedef ARRAY(option) option_list;

// Of every scene. Free what it returns once they are read.
static setting_reader *add_settings(option_list *all, given_setting *given) {
    size_t kinds = 0;
    while (scene_kinds[kinds])
        kinds++;
    setting_reader *readers = allocate(kinds * MOST_SETTINGS, sizeof *readers);
    for (size_t i = 0; i < kinds * MOST_SETTINGS; i++) {
        const scene_setting *setting = &scene_kinds[i / MOST_SETTINGS]->settings[i % MOST_SETTINGS];
        readers[i] = (setting_reader){setting->name, given};
        if (setting->name)
            PUSH(*all, (option){setting->name, setting->value, read_setting, &readers[i], setting->help, false});
    }
    return readers;
}

void viewing_read(viewing *v, const invocation *call, bool needs_target, const option *own, size_t own_count) {
    *v = (viewing){
        .scene = {.target = "voyage", .shift_at_m = NAN, .threads = processor_count() < 8 ? processor_count() : 8},
        .size = {1280, 720}};
    const option target = {"TARGET",    NULL, read_text, &v->scene.target, "a scene, a world's folder or a pack",
                           needs_target};
    const option common[] = {
        {"--time", "S", read_seconds, &v->time_s, "start this far into the autopilot's run", false},
        {"--size", "WxH", read_pixels, v->size, "in pixels (default: 1280x720)", false},
        {"--fps", "N", read_fps, &v->fps, "frames a second (default: the scene's own, or 60, or the display's)", false},
        {"--seed", "N", read_whole, &v->scene.seed, "for a built-in scene", false},
        {"--threads", "N", read_extra_threads, &v->scene.threads, "for background work; 0: do it within each frame",
         false},
        {"--quality", "LEVEL", read_quality, &v->scene.quality,
         "low, medium or high (default: medium; low in software)", false},
        {"--no-hud", NULL, NULL, &v->no_hud, "draw no text", false},
        {"--at", "X,Y,Z", read_pos, &v->scene.at, "put the scene there, such as 26000ly,0,0", false},
        {"--shift-at", "D", read_length, &v->scene.shift_at_m,
         "how far the camera strays before the origin follows; 0: every frame", false},
        {"--float32", NULL, NULL, &v->scene.float32, "keep absolute positions in floats, as without vast", false},
        {"--json", NULL, NULL, &v->as_json, "print one JSON object", false},
    };
    option_list all = {0};
    PUSH(all, target);
    for (size_t i = 0; i < own_count + COUNT_OF(common); i++)
        PUSH(all, i < own_count ? own[i] : common[i - own_count]);
    setting_reader *readers = add_settings(&all, v->scene.given);
    arguments_read(call, all.items, all.count);
    free(readers);
    free(all.items);
}

bool viewing_start(viewing *v, bool picture, viewer *r, vast_error *error) {
    v->scene.picture = picture;
    if (v->scene.quality == QUALITY_AUTOMATIC)
        v->scene.quality = picture ? quality_for_this_gpu() : QUALITY_LOW;
    return start_target(r, &v->scene, error);
}

bool viewing_report(const viewing *v, const viewer *r, json_t *figures, bool print, vast_error *error) {
    json_t *more = json_object();
    scene_report report = r->kind->report(r->scene, more);
    key_text hash = key_format(report.state_hash);
    json_object_update_new(figures, json_pack("{s:s, s:I, s:f, s:I}", "state_hash", hash.text, "shifts",
                                              (json_int_t)report.shifts, "distance_m", report.distance_m, "peak_bytes",
                                              (json_int_t)counted_host_peak()));
    json_object_update_new(figures, more);
    if (print)
        print_object(figures, v->as_json);
    else
        json_decref(figures);
    return !report.failed_cells || fail(error, "%llu cells of %s could not be loaded",
                                        (unsigned long long)report.failed_cells, v->scene.target);
}
