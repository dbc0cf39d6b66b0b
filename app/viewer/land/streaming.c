#include "viewer/land/streaming.h"
#include "platform/threads.h"

#include <inttypes.h>
#include <string.h>

#define UNDERFOOT_M 48

typedef struct job {
    vast_stream_task task;
    vast_land_cell *cell; // NULL if the load failed.
    gpu_cell *prepared;
    vast_error error;
} job;

typedef ARRAY(job) jobs;

typedef struct worker {
    streaming *owner;
    vast_pack *pack;
    vast_loader *loader;
    thread *thread;
} worker;

struct streaming {
    vast_land *land;
    land_renderer *renderer;
    ARRAY(worker) workers; // The first has no thread: it is the caller's.
    jobs arrived;          // The main thread's own.

    monitor *lock; // Over the rest. It is never held during a load.
    ARRAY(vast_stream_task) waiting;
    jobs done;
    bool stopping;
};

static void do_job(const worker *w, job *j) {
    const streaming *s = w->owner;
    if (vast_loader_load(w->loader, &j->task.key, &j->cell, &j->error) != VAST_OK || !s->renderer)
        return;
    if (land_renderer_prepare(s->renderer, s->land, j->cell, &j->prepared, &j->error))
        return;
    vast_land_discard(s->land, j->cell);
    j->cell = NULL;
}

static void drop_waiting(streaming *s, size_t index) {
    s->waiting.count--;
    memmove(&s->waiting.items[index], &s->waiting.items[index + 1],
            (s->waiting.count - index) * sizeof(vast_stream_task));
}

static int work(void *user) {
    const worker *w = user;
    streaming *s = w->owner;
    monitor_enter(s->lock);
    while (!s->stopping) {
        if (!s->waiting.count) {
            monitor_wait(s->lock);
            continue;
        }
        job j = {.task = s->waiting.items[0]};
        drop_waiting(s, 0);
        monitor_leave(s->lock);
        do_job(w, &j);
        monitor_enter(s->lock);
        PUSH(s->done, j);
        monitor_wake_all(s->lock);
    }
    monitor_leave(s->lock);
    return 0;
}

bool streaming_create(vast_land *land, const landscape *from, land_renderer *renderer, unsigned threads,
                      streaming **out, vast_error *error) {
    streaming *s = *out = allocate(1, sizeof *s);
    *s = (streaming){.land = land, .renderer = renderer, .lock = monitor_create()};
    RESERVE(s->workers, threads + 1);
    while (s->workers.count <= threads) {
        worker *w = &s->workers.items[s->workers.count++];
        vast_land_source source;
        *w = (worker){.owner = s};
        TRY(landscape_source(from, &source, &w->pack, error));
        TRY_VAST(vast_loader_create(land, &source, &w->loader, error));
        if (w == s->workers.items)
            continue;
        w->thread = thread_start(work, w, error);
        TRY(w->thread);
    }
    return true;
}

static void take_in(streaming *s, job *j) {
    vast_result result = j->cell ? vast_land_finish(s->land, &j->task, j->cell, j->prepared, &j->error) : VAST_ERR_IO;
    if (result == VAST_OK) {
        if (s->renderer)
            land_renderer_upload(s->renderer, j->prepared, j->cell);
        return;
    }
    vast_land_discard(s->land, j->cell);
    land_renderer_release(j->prepared);
    const vast_cell_key *key = &j->task.key;
    if (vast_land_fail(s->land, &j->task) == VAST_OK && j->task.failures == 0)
        notice("%s %" PRId64 ", %" PRId64 " of level %u did not load, and will be tried again: %s",
               key->grid == VAST_GRID_TERRAIN ? "terrain tile" : "cell", key->x, key->z, key->level, j->error.message);
}

bool streaming_update(streaming *s, const vast_observer *observer, double elapsed_s, vast_error *error) {
    monitor_enter(s->lock);
    jobs arrived = s->done;
    s->done = s->arrived;
    monitor_leave(s->lock);
    for (size_t i = 0; i < arrived.count; i++)
        take_in(s, &arrived.items[i]);
    arrived.count = 0;
    s->arrived = arrived;

    vast_stream_tasks tasks;
    TRY_VAST(vast_land_update(s->land, observer, observer ? 1 : 0, elapsed_s, &tasks, error));
    if (!tasks.count)
        return true;
    monitor_enter(s->lock);
    for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++) {
        if (task->kind == VAST_TASK_LOAD)
            PUSH(s->waiting, *task);
        if (task->kind == VAST_TASK_UNLOAD)
            land_renderer_release(task->data);
        for (size_t i = 0; task->kind == VAST_TASK_CANCEL && i < s->waiting.count; i++)
            if (s->waiting.items[i].ticket == task->ticket)
                drop_waiting(s, i);
    }
    monitor_wake_all(s->lock);
    monitor_leave(s->lock);
    return true;
}

static bool count_pending(const streaming *s, const vast_observer *around, double radius_m, uint64_t *pending,
                          vast_error *error) {
    vast_stream_status status = {.struct_size = sizeof status};
    TRY_VAST(vast_land_status(s->land, around, radius_m, &status, error));
    *pending = status.pending;
    return true;
}

static bool wait_for(streaming *s, const vast_observer *observer, const vast_observer *around, double radius_m,
                     vast_error *error) {
    for (;;) {
        uint64_t pending;
        TRY(streaming_update(s, observer, 0, error) && count_pending(s, around, radius_m, &pending, error));
        if (!pending)
            return true;
        monitor_enter(s->lock);
        while (!s->done.count)
            monitor_wait(s->lock);
        monitor_leave(s->lock);
    }
}

bool streaming_wait(streaming *s, const vast_observer *observer, vast_error *error) {
    return wait_for(s, observer, NULL, 0, error);
}

static bool wait_near(streaming *s, const vast_observer *observer, double radius_m, vast_error *error) {
    uint64_t pending;
    return count_pending(s, observer, radius_m, &pending, error) &&
           (!pending || wait_for(s, observer, observer, radius_m, error));
}

bool streaming_catch_up(streaming *s, const vast_observer *observer, vast_error *error) {
    // It is far quicker to count them all than those within a radius.
    uint64_t pending;
    return count_pending(s, NULL, 0, &pending, error) && (!pending || wait_near(s, observer, INFINITY, error));
}

bool streaming_wait_underfoot(streaming *s, const vast_pos *pos, vast_error *error) {
    return wait_near(s, &(vast_observer){sizeof(vast_observer), .pos = *pos}, UNDERFOOT_M, error);
}

vast_loader *streaming_loader(streaming *s) {
    return s->workers.items[0].loader;
}

void streaming_destroy(streaming *s) {
    if (!s)
        return;
    monitor_enter(s->lock);
    s->stopping = true;
    monitor_wake_all(s->lock);
    monitor_leave(s->lock);
    for (size_t i = 0; i < s->workers.count; i++) {
        thread_join(s->workers.items[i].thread);
        vast_loader_destroy(s->workers.items[i].loader);
        vast_pack_close(s->workers.items[i].pack);
    }
    streaming_update(s, NULL, 0, &(vast_error){0});
    monitor_destroy(s->lock);
    free(s->workers.items);
    free(s->arrived.items);
    free(s->waiting.items);
    free(s->done.items);
    free(s);
}
