// A game's whole frame on a land, through today's calls, beside the same frame on the last release.
#include "base/files.h"
#include "both/mountains.h"
#include "support/bench.h"
#include "support/release.h"

enum { ROUNDS = 5, FRAMES = MOUNTAIN_PLACES * MOUNTAIN_FRAMES };

typedef struct trial {
    mountains scene;
    vast_land_eye *eye;
    // Of the frame in hand.
    vast_origin origin;
    float view_projection[16];
    const vast_land_draws *draws;
    // Sums over a round.
    double update_us, cull_us, plants;
} trial;

static void cull(trial *t, uint32_t flags) {
    vast_land_camera camera = {.struct_size = sizeof camera,
                               .origin = &t->origin,
                               .view_projection = t->view_projection,
                               .depth_range = VAST_DEPTH_MINUS_ONE_TO_ONE,
                               .flags = flags};
    must(vast_land_eye_cull(t->eye, &camera, &t->draws, NULL));
}

// As on the release, the update is timed and the loads that it asks for are not.
static void run_frame(trial *t, int place, int frame) {
    vast_observer observer = {.struct_size = sizeof observer};
    vast_stream_tasks tasks;
    must(mountains_stand(&t->scene, place, frame, &observer.pos));
    double start_us = thread_us();
    must(vast_land_update(t->scene.land, &observer, 1, 1.0 / 60, &tasks, NULL));
    double update_us = thread_us() - start_us;
    if (tasks.count)
        must(vast_land_fill(t->scene.land, t->scene.loader, &observer, 1, NULL));
    t->origin = (vast_origin){.pos = observer.pos, .units_per_m = 1};
    mountains_look(place, frame, t->view_projection);
    start_us = thread_us();
    cull(t, 0);
    if (frame < 0)
        return;
    t->cull_us += thread_us() - start_us;
    t->update_us += update_us;
    t->plants += (double)t->draws->camera.plants.plant_count;
}

static void run_round(trial *t) {
    t->update_us = t->cull_us = t->plants = 0;
    for (int place = 0; place < MOUNTAIN_PLACES; place++)
        for (int frame = -1; frame < MOUNTAIN_FRAMES; frame++)
            run_frame(t, place, frame);
}

static bool race_release(trial *t, const char *hgt_file, vast_error *error) {
    raced_figure release[] = {{.key = "frame_us"}, {.key = "plants_kept"}};
    double then_us[ROUNDS], update_us[ROUNDS], cull_us[ROUNDS], frame_us[ROUNDS];
    TRY(release_build_program(BOTH("separate_calls"), error));
    for (int round = 0; round < ROUNDS; round++) {
        TRY(release_run_program(true, BOTH("separate_calls"), hgt_file, release, COUNT_OF(release), error));
        run_round(t);
        then_us[round] = release[0].then;
        update_us[round] = t->update_us / FRAMES;
        cull_us[round] = t->cull_us / FRAMES;
        frame_us[round] = update_us[round] + cull_us[round];
    }
    double now = percentile(frame_us, ROUNDS, 0.5), then = percentile(then_us, ROUNDS, 0.5);
    report("update_us", percentile(update_us, ROUNDS, 0.5));
    report("cull_us", percentile(cull_us, ROUNDS, 0.5));
    report("frame_us", now);
    report("release_frame_us", then);
    report_at_least("speed_over_release", then / now, 10);
    report("plants_kept", t->plants / FRAMES);
    report_at_most("plants_over_release", t->plants / FRAMES / release[1].then, 1.1);
    return true;
}

bool bench_land(vast_error *error) {
    const char *data = getenv("VAST_TEST_DATA");
    if (!data) {
        report_text("skipped", "VAST_TEST_DATA is not set");
        return true;
    }
    path hgt_file = path_format("%s/terrain/N44W072.hgt", data);
    trial *t = allocate(1, sizeof *t);
    bool ok = (mountains_open(&t->scene, hgt_file.text) || fail(error, "%s is missing or cut off", hgt_file.text)) &&
              vast_land_eye_create(t->scene.land, NULL, &t->eye, error) == VAST_OK &&
              race_release(t, hgt_file.text, error);
    vast_land_eye_destroy(t->eye);
    mountains_close(&t->scene);
    free(t);
    return ok;
}
