// A game's whole frame on a land, through today's calls, beside the same frame on the last release.
#include "base/files.h"
#include "both/mountains.h"
#include "support/bench.h"
#include "support/drawn_ground.h"
#include "support/release.h"

#include <unistd.h>

enum { FRAMES_A_JUDGING = 20, ROUNDS = 5, FRAMES = MOUNTAIN_PLACES * MOUNTAIN_FRAMES };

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

typedef struct verdicts {
    drawn_ground ground;
    vast_plane planes[6];
    double rays, false_hides;
} verdicts;

// The corners and the middles of the sides of the top of a box, which is the part that shows first.
static void judge_box(verdicts *v, const float *matrix, const vast_subcell *box) {
    for (int i = 0; i < 9; i++) {
        int across = i % 3, along = i / 3;
        vast_dvec3 point = {matrix[12] + box->min.x + (box->max.x - box->min.x) * (across / 2.0),
                            matrix[13] + box->max.y,
                            matrix[14] + box->min.z + (box->max.z - box->min.z) * (along / 2.0)};
        bool on_screen = i != 4;
        for (const vast_plane *p = v->planes; p < v->planes + COUNT_OF(v->planes); p++)
            on_screen &= p->x * point.x + p->y * point.y + p->z * point.z + p->d > 0;
        v->rays += on_screen;
        v->false_hides += on_screen && !drawn_ground_blocks(&v->ground, point);
    }
}

static void judge_frame(trial *t, verdicts *v) {
    cull(t, VAST_CULL_LIST_OCCLUDED);
    drawn_ground_take(&v->ground, t->scene.land, &t->origin, &t->draws->camera.tiles);
    vast_planes_from_matrix(t->view_projection, VAST_DEPTH_MINUS_ONE_TO_ONE, v->planes);
    const vast_visible *hidden = &t->draws->occluded.plants;
    for (const vast_range *range = hidden->ranges; range < hidden->ranges + hidden->range_count; range++) {
        float matrix[16];
        vast_subcell box;
        vast_patch_matrix(range->patch, &t->origin, matrix);
        for (size_t i = 0; vast_patch_subcell(range->patch, i, 0, &box) == VAST_OK; i++)
            if (box.count && box.first >= range->first && box.first < range->first + range->count)
                judge_box(v, matrix, &box);
    }
}

// A ray from the eye to anything that was hidden must meet a triangle that is still drawn.
static bool judge_hiding(trial *t, vast_error *error) {
    verdicts v = {0};
    for (int place = 0; place < MOUNTAIN_PLACES; place++)
        for (int frame = 0; frame < MOUNTAIN_FRAMES; frame += FRAMES_A_JUDGING) {
            run_frame(t, place, frame);
            judge_frame(t, &v);
        }
    // A point above every hill shows that the judge can say no.
    bool blocks_the_sky = drawn_ground_blocks(&v.ground, (vast_dvec3){100, 3000, 100});
    free(v.ground.items);
    report("rays_to_hidden_boxes", v.rays);
    report_at_most("false_hides", v.false_hides, 0);
    return (v.rays > 0 && !blocks_the_sky) || fail(error, "the rays prove nothing");
}

// The same frame through the calls that the release has, as a program that was written for it makes them.
static bool race_unchanged(const char *name, const char *source, const char *hgt_file, vast_error *error) {
    raced_figure figures[] = {{.key = "frame_us"},  {.key = "plants_kept"},  {.key = "update_us"},
                              {.key = "select_us"}, {.key = "occluders_us"}, {.key = "cull_us"}};
    char key[64];
    TRY(release_race(source, hgt_file, ROUNDS, figures, COUNT_OF(figures), error));
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        snprintf(key, sizeof key, "%s_release_%s", name, figures[i].key);
        report(key, figures[i].then);
        snprintf(key, sizeof key, "%s_%s", name, figures[i].key);
        report(key, figures[i].now);
    }
    snprintf(key, sizeof key, "%s_speed_over_release", name);
    report_at_least(key, figures[0].then / figures[0].now, 3);
    return true;
}

// A program from outside the project, which prints the same figures. It lies beside the data.
static bool race_yardstick(const char *data, const char *hgt_file, vast_error *error) {
    path source = path_format("%s/../frame.c", data);
    if (access(source.text, R_OK) == 0)
        return race_unchanged("yardstick", source.text, hgt_file, error);
    report_text("yardstick", "there is no frame.c beside VAST_TEST_DATA");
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
              race_release(t, hgt_file.text, error) && judge_hiding(t, error) &&
              race_unchanged("separate", BOTH("separate_calls"), hgt_file.text, error) &&
              race_yardstick(data, hgt_file.text, error);
    vast_land_eye_destroy(t->eye);
    mountains_close(&t->scene);
    free(t);
    return ok;
}
