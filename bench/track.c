// The track's update at its start and 10^12 segments on, the sound, and a day's ride.
#include "cli/start_target.h"
#include "platform/threads.h"
#include "scenes/tunnel/sound/soundtrack.h"
#include "support/bench.h"

#include <vast/track.h>

#define FAR_SEGMENT INT64_C(1000000000000)
#define DAY_S 86400
#define FPS 24

enum { SOUND_PAIRS = 512, TEN_KEYS = (1 << 10) - 1 };

typedef struct rider {
    vast_track *track;
    vast_pos pos;
    vast_dvec3 step;
    int64_t renewed, crossed;
} rider;

static void ride_on(void *user, size_t call) {
    (void)call;
    rider *r = user;
    vast_track_news news = {.struct_size = sizeof news};
    must(vast_pos_add(&r->pos, &r->step, &r->pos));
    must(vast_track_update(r->track, &r->pos, &news, NULL));
    r->renewed += news.renewed_count;
    for (vast_track_crossing crossing; vast_track_next_crossing(r->track, &crossing);)
        r->crossed++;
}

// At 120 m/s and 24 frames a second, so every fourth update recycles a segment.
static rider rider_at(int64_t index) {
    static const vast_track_preset presets[] = {{sizeof(vast_track_preset), 3, 4, 12, 0},
                                                {sizeof(vast_track_preset), 1, 2, 6, 4},
                                                {sizeof(vast_track_preset), 2, 1, 8, 0}};
    const vast_track_trigger trigger = {sizeof trigger, .start_m = 2, .length_m = 1};
    const double lengths_m[] = {20, 30, 10, 20};
    rider r = {.step = {3, 0, -4}};
    vast_track_desc desc = {sizeof desc, .direction = r.step, lengths_m, COUNT_OF(lengths_m),
                            presets,     COUNT_OF(presets),   &trigger,  1};
    vast_segment start;
    must(vast_track_create(&desc, &r.track, NULL));
    must(vast_track_look_up(r.track, index, &start, NULL));
    must(vast_pos_add(&start.pos, &(vast_dvec3){0.3, 0, -0.4}, &r.pos));
    must(vast_track_update(r.track, &r.pos, NULL, NULL));
    return r;
}

static void jump(void *user, size_t call) {
    rider *r = user;
    r->step = (vast_dvec3){call % 2 ? -1.2e13 : 1.2e13, 0, call % 2 ? 1.6e13 : -1.6e13};
    must(vast_pos_add(&r->pos, &r->step, &r->pos));
    must(vast_track_update(r->track, &r->pos, NULL, NULL));
}

static bool race_updates(vast_error *error) {
    rider near = rider_at(0), far = rider_at(FAR_SEGMENT);
    method methods[] = {{ride_on, &near, 0}, {ride_on, &far, 0}}, jumping = {jump, &near, 0};
    race_warm(methods, COUNT_OF(methods), 31, 20000);
    race_warm(&jumping, 1, 31, 100);
    vast_track_destroy(near.track);
    vast_track_destroy(far.track);
    report("update_at_start_ns", methods[0].seconds * 1e9);
    report("update_at_1e12_ns", methods[1].seconds * 1e9);
    report_at_most("update_at_1e12_over_start", methods[1].seconds / methods[0].seconds, 1.1);
    report("jump_of_1e12_us", jumping.seconds * 1e6);
    return (near.renewed == far.renewed && near.crossed == far.crossed) ||
           fail(error, "the same ride met other segments or triggers far out");
}

static void play_buffer(void *user, size_t call) {
    (void)call;
    float samples[2 * SOUND_PAIRS];
    soundtrack_play(user, samples, SOUND_PAIRS);
}

// All of it at once: the music, ten keys held down, the engine, the wind and the reverb.
static void time_sound(void) {
    soundtrack *sound = soundtrack_create(0);
    soundtrack_cue(sound, &(sound_cues){DAY_S, 120, 0.5f, 1, 0});
    soundtrack_press(sound, TEN_KEYS, TEN_KEYS);
    method playing = {play_buffer, sound, 0};
    race_warm(&playing, 1, 31, 100);
    free(sound);
    report_at_least("sound_over_real_time", SOUND_PAIRS / (playing.seconds * SAMPLES_A_SECOND), 50);
}

static bool time_day(viewer *v, vast_error *error) {
    TRY(start_target(v, &(scene_options){.target = "tunnel", .shift_at_m = NAN}, error));
    double start_s = wall_seconds();
    TRY(viewer_run_until(v, DAY_S, FPS, FRAME_WAIT, error));
    report_at_most("day_s", wall_seconds() - start_s, 30);
    json_t *more = json_object();
    scene_report ridden = v->kind->report(v->scene, more);
    json_decref(more);
    report("day_shifts", (double)ridden.shifts);
    report_at_least("day_mean_m_s", ridden.distance_m / DAY_S, 100);
    return true;
}

bool bench_track(vast_error *error) {
    TRY(race_updates(error));
    time_sound();
    viewer v;
    bool ok = time_day(&v, error);
    viewer_stop(&v);
    return ok;
}
