#include "scenes/land/flight.h"

#include <inttypes.h>

#define EYE_HEIGHT_M 1.7

static bool follow_course(flight *f, vast_error *error) {
    waypoint point = f->landscape.course(&f->landscape, (double)f->course_ticks++ / TICKS_A_SECOND);
    flyer_pose pose = {.yaw = point.yaw, .pitch = point.pitch};
    TRY(check(vast_pos_add(&f->options.at, &point.place, &pose.pos), error));
    if (f->course_ticks == 1)
        f->flyer.now = pose;
    flyer_carry(&f->flyer, &pose);
    return true;
}

static bool create(const scene_options *options, landscape_opener *open, void **self, vast_error *error) {
    flight *f = *self = memory_granted(aligned_alloc(_Alignof(flight), sizeof *f));
    *f = (flight){.options = *options};
    landscape *l = &f->landscape;
    TRY(open(l, options->target, options->seed, error));
    if (options->picture)
        TRY(outdoors_create(&(outdoors_desc){options->quality, l->climate, options->at, l->layout->spacing_m, l->rules,
                                             l->rule_count, l->species.count},
                            &f->looks, error));
    TRY(landscape_load_species(l, f->looks, error));
    outdoors_reach reach = outdoors_reach_at(options->quality);
    // Plants load a little beyond where they are drawn, to be there in time.
    vast_land_desc desc = {sizeof desc,
                           &counted_host,
                           options->at,
                           l->layout,
                           l->species.items,
                           l->species.count,
                           l->rules,
                           l->rule_count,
                           .plant_radius_m = reach.plants_m + 200,
                           .split = reach.split,
                           .max_loads = 128};
    TRY_VAST(vast_land_create(&desc, &f->land, error));
    f->flyer.speed_m_s = l->speed_m_s;
    return follow_course(f, error) && scene_view_create(options, 1024, &f->view, error) &&
           streaming_create(f->land, l, f->looks, options->threads, &f->streaming, error);
}

static bool create_forest(const scene_options *options, void **self, vast_error *error) {
    return create(options, forest_open, self, error);
}
static bool create_world(const scene_options *options, void **self, vast_error *error) {
    return create(options, packed_open, self, error);
}

static void destroy(void *self) {
    flight *f = self;
    streaming_destroy(f->streaming);
    vast_view_destroy(f->view);
    vast_land_destroy(f->land);
    outdoors_destroy(f->looks);
    landscape_close(&f->landscape);
    free(f);
}

static bool tick(void *self, const controls *input, vast_error *error) {
    flight *f = self;
    if (!input)
        return follow_course(f, error);
    vast_ground ground = {-INFINITY, 0};
    vast_terrain_ground(vast_land_terrain(f->land), &f->flyer.now.pos, &ground);
    double altitude_m = vast_pos_diff(&f->flyer.now.pos, &f->options.at).y;
    return flyer_steer(&f->flyer, input,
                       altitude_m - fmax(ground.height_m, f->landscape.climate.water_m) - EYE_HEIGHT_M, error);
}

static bool make_frame(void *self, const frame *now, vast_error *error) {
    flight *f = self;
    outdoors_view *camera = &f->camera;
    TRY(flyer_between(&f->flyer, now->alpha, &camera->eye, &camera->rotation, error));
    TRY_VAST(vast_view_update(f->view, &(vast_body){.pos = camera->eye}, (vast_fixed){0}, NULL, error));
    camera->origin = vast_view_origin(f->view);
    camera->elapsed_s = now->elapsed_s;
    vast_observer observer = {.struct_size = sizeof observer, .pos = camera->eye, .velocity = f->flyer.velocity};
    if (now->loading == FRAME_WAIT)
        return streaming_wait(f->streaming, &observer, error);
    return now->loading == FRAME_SKIP || streaming_update(f->streaming, &observer, now->elapsed_s, error);
}

static bool draw(void *self, const canvas *target, draw_stats *stats, vast_error *error) {
    flight *f = self;
    return outdoors_draw(f->looks, f->land, &f->camera, target, stats, error);
}

static vast_stream_status cells_of(const flight *f) {
    vast_stream_status status = {.struct_size = sizeof status};
    vast_streamer_status(vast_land_streamer(f->land), NULL, 0, &status, NULL);
    return status;
}

static void describe(const void *self, FILE *lines) {
    const flight *f = self;
    vast_stream_status cells = cells_of(f);
    scene_describe_place(lines, &f->camera.eye, f->view, f->options.float32);
    fprintf(lines, "`cells`   %" PRIu64 " in %.0f MB, %" PRIu64 " to come", cells.loaded, (double)cells.bytes / 1e6,
            cells.pending);
    if (cells.failed)
        fprintf(lines, ", `%" PRIu64 " failed`", cells.failed);
    fputc('\n', lines);
}

static scene_report report(const void *self, json_t *more) {
    const flight *f = self;
    vast_stream_status cells = cells_of(f);
    char position[VAST_POS_TEXT_SIZE];
    vast_pos_format(&f->flyer.now.pos, position);
    json_object_update_new(more, json_pack("{s:s, s:I}", "position", position, "cells", (json_int_t)cells.loaded));
    return (scene_report){flyer_hash(&f->flyer, &f->options.at), vast_view_origin(f->view)->epoch, f->flyer.distance_m,
                          cells.failed};
}

#define FLIGHT_SCENE(scene_name, creator)                                                                              \
    {                                                                                                                  \
        .name = (scene_name), .keys = FLYER_KEYS, .create = (creator), .destroy = destroy, .tick = tick,               \
        .frame = make_frame, .draw = draw, .describe = describe, .report = report                                      \
    }

const scene_kind forest_scene = FLIGHT_SCENE("forest", create_forest);
const scene_kind world_scene = FLIGHT_SCENE("world", create_world);
