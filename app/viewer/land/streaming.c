#include "viewer/land/streaming.h"
#include "platform/threads.h"
#include "viewer/job_threads.h"

#include <inttypes.h>

#define UNDERFOOT_M 48
// How long a frame with no threads loads for while nothing moves: its scene is starting, or is held.
#define STILL_FRAME_S 0.03

struct streaming {
    vast_land *land;
    land_renderer *renderer;
    job_threads *threads;     // NULL if there are none.
    ARRAY(vast_pack *) packs; // One for each thread.
    vast_loader *loader;
    vast_loading *loading;
    ARRAY(vast_observer) observers; // Those that are kept, with room after them for the camera's.
    uint64_t added;
    bool holds_scene;
    vast_error failure; // The last.
};

static vast_result start_job(void *user, void (*job)(void *context), void *context) {
    job_threads_start(((streaming *)user)->threads, job, context);
    return VAST_OK;
}

static void wait_for_jobs(void *user) {
    job_threads_wait(((streaming *)user)->threads);
}

static double read_clock(void *user) {
    (void)user;
    return wall_seconds();
}

static vast_result prepare(void *user, size_t source, const vast_land_cell *cell, void **data, vast_error *error) {
    (void)source;
    const streaming *s = user;
    gpu_cell *prepared = NULL;
    if (s->renderer && !land_renderer_prepare(s->renderer, s->land, cell, &prepared, error)) {
        land_renderer_release(prepared);
        return error->code;
    }
    *data = prepared;
    return VAST_OK;
}

static void discard(void *user, void *data) {
    (void)user;
    land_renderer_release(data);
}

static void upload(void *user, const vast_land_cell *cell, void *data) {
    streaming *s = user;
    s->added++;
    if (s->renderer)
        land_renderer_upload(s->renderer, data, cell);
}

static void release(void *user, const vast_cell_key *key, void *data) {
    (void)key;
    discard(user, data);
}

static void note_failure(void *user, const vast_cell_key *key, uint32_t failures, const vast_error *error) {
    streaming *s = user;
    s->failure = *error;
    error_prefix(&s->failure, "%s %" PRId64 ", %" PRId64 " of level %d did not load, and will be tried again",
                 key->grid == VAST_GRID_TERRAIN ? "terrain tile" : "cell", key->x, key->z, (int)key->level);
    if (failures == 1)
        notice("%s", s->failure.message);
}

// If a bake has replaced the file, only the first connection still reads this world, so the loading has no threads.
static bool open_packs(streaming *s, const landscape *from, unsigned *threads, vast_error *error) {
    while (from->pack && s->packs.count < *threads) {
        vast_pack *own;
        if (vast_pack_reopen(from->pack, &own, error) != VAST_OK) {
            *threads = 0;
            return error->code == VAST_ERR_STALE || blame(error, "%s", from->name);
        }
        PUSH(s->packs, own);
    }
    return true;
}

bool streaming_create(vast_land *land, const landscape *from, land_renderer *renderer, unsigned threads,
                      streaming **out, vast_error *error) {
    streaming *s = *out = allocate(1, sizeof *s);
    *s = (streaming){.land = land, .renderer = renderer};
    const vast_land_source own = landscape_source(from, NULL);
    TRY_VAST(vast_loader_create(land, &own, &s->loader, error));
    TRY(open_packs(s, from, &threads, error) && (!threads || job_threads_create(threads, &s->threads, error)));
    size_t count = threads ? threads : 1;
    vast_land_source *sources = allocate(count, sizeof *sources);
    for (size_t i = 0; i < count; i++)
        sources[i] = i < s->packs.count ? landscape_source(from, s->packs.items[i]) : own;
    const vast_loading_desc desc = {.struct_size = sizeof desc,
                                    .sources = sources,
                                    .source_count = count,
                                    .user = s,
                                    .start_job = threads ? start_job : NULL,
                                    .wait_for_jobs = threads ? wait_for_jobs : NULL,
                                    .clock_s = read_clock,
                                    .prepare = prepare,
                                    .discard = discard,
                                    .added = upload,
                                    .removed = release,
                                    .failed = note_failure};
    bool ok = vast_loading_create(land, &desc, &s->loading, error) == VAST_OK;
    free(sources);
    return ok;
}

void streaming_destroy(streaming *s) {
    if (!s)
        return;
    vast_loading_destroy(s->loading);
    job_threads_destroy(s->threads);
    vast_loader_destroy(s->loader);
    for (size_t i = 0; i < s->packs.count; i++)
        vast_pack_close(s->packs.items[i]);
    free(s->packs.items);
    free(s->observers.items);
    free(s);
}

void streaming_keep(streaming *s, const vast_observer *observers, size_t count) {
    s->observers.count = 0;
    for (size_t i = 0; i < count; i++)
        PUSH(s->observers, observers[i]);
}

// Puts it after those that are kept, unless it is NULL, and returns how many that makes.
static size_t add_camera(streaming *s, const vast_observer *camera) {
    if (!camera)
        return s->observers.count;
    PUSH(s->observers, *camera);
    return s->observers.count--;
}

bool streaming_update(streaming *s, const vast_observer *observer, double elapsed_s, vast_error *error) {
    const size_t count = add_camera(s, observer);
    return vast_loading_update(s->loading, s->observers.items, count, elapsed_s, error) == VAST_OK;
}

static bool wait_within(streaming *s, const vast_observer *observer, double radius_m, vast_error *error) {
    const size_t count = add_camera(s, observer);
    return vast_loading_wait(s->loading, s->observers.items, count, radius_m, error) == VAST_OK;
}

bool streaming_wait(streaming *s, const vast_observer *observer, vast_error *error) {
    return wait_within(s, observer, INFINITY, error);
}

static bool load_for_a_while(streaming *s, const vast_observer *observer, double elapsed_s, vast_error *error) {
    for (double until_s = wall_seconds() + STILL_FRAME_S;; elapsed_s = 0) {
        uint64_t before = s->added;
        TRY(streaming_update(s, observer, elapsed_s, error));
        if (s->added == before || wall_seconds() >= until_s)
            return true;
    }
}

bool streaming_frame(streaming *s, const vast_observer *observer, const frame *now, vast_error *error) {
    bool still = now->loading == FRAME_START || s->holds_scene;
    s->holds_scene = false;
    if (now->loading == FRAME_WAIT || (now->loading == FRAME_START && s->threads))
        return streaming_wait(s, observer, error);
    if (now->loading == FRAME_SKIP)
        return true;
    return still && !s->threads ? load_for_a_while(s, observer, now->elapsed_s, error)
                                : streaming_update(s, observer, now->elapsed_s, error);
}

static bool count_cells(const streaming *s, const vast_observer *around, double radius_m, vast_stream_status *cells,
                        vast_error *error) {
    *cells = (vast_stream_status){.struct_size = sizeof *cells};
    return vast_land_status(s->land, isinf(radius_m) ? NULL : around, radius_m, cells, error) == VAST_OK;
}

bool streaming_await(streaming *s, const vast_pos *pos, double radius_m, frame_loading loading, vast_error *error) {
    const vast_observer around = {.struct_size = sizeof around, .pos = *pos};
    vast_stream_status cells;
    TRY(count_cells(s, &around, radius_m, &cells, error));
    if ((cells.pending || cells.outdated) && loading != FRAME_LIVE) {
        TRY(wait_within(s, &around, radius_m, error));
        TRY(count_cells(s, &around, radius_m, &cells, error));
    }
    // A connection that is down may come back, but a cell that is damaged would hold the scene for ever.
    bool cut_off = cells.failed && s->failure.code == VAST_ERR_IO;
    if (!cells.pending && !cells.outdated && !cut_off)
        return true;
    s->holds_scene = true;
    *error = loading == FRAME_LIVE ? (vast_error){VAST_ERR_NOT_READY, "the ground has not loaded yet"} : s->failure;
    return false;
}

bool streaming_await_underfoot(streaming *s, const vast_pos *pos, frame_loading loading, vast_error *error) {
    return streaming_await(s, pos, UNDERFOOT_M, loading, error);
}

bool streaming_await_kept(streaming *s, const vast_pos *eye, frame_loading loading, vast_error *error) {
    const vast_observer camera = {.struct_size = sizeof camera, .pos = *eye};
    for (size_t i = 0; i < s->observers.count && loading != FRAME_LIVE; i++) {
        const double radius_m = s->observers.items[i].physics_radius_m;
        vast_stream_status cells;
        TRY(count_cells(s, &s->observers.items[i], radius_m, &cells, error));
        TRY(!(cells.pending || cells.outdated) || wait_within(s, &camera, radius_m, error));
    }
    return true;
}

scene_loading streaming_loading(const streaming *s) {
    vast_stream_status cells;
    count_cells(s, NULL, INFINITY, &cells, NULL);
    uint64_t settled = cells.loaded + cells.failed;
    return (scene_loading){.progress = cells.pending ? (double)settled / (double)(settled + cells.pending) : 1,
                           .failed_cells = cells.failed,
                           .failure = s->failure.message};
}

vast_loader *streaming_loader(streaming *s) {
    return s->loader;
}
