// A land's loads, from the streamer's task to the host's hook. Jobs share one queue, so a job that is lost loses no
// load.
#include "base/desc.h"
#include "base/sort.h"
#include "base/spin_lock.h"
#include "land/changes.h"
#include "stream/queue.h"

#include <math.h>

#define USUAL_BUDGET_S 0.004
// Jobs that have not begun after this long are taken for lost. One that begins after all does no harm.
#define LOST_AFTER_S 1.0
// The most loads under way at once, whatever the land allows.
enum { MOST_LOADS = 1024 };

typedef struct load {
    vast_stream_task task;
    double rank;
    vast_result result;
    vast_land_cell *cell; // If it succeeded.
    void *data;
    vast_error error;
    struct load *next;
} load;

typedef struct worker {
    vast_loader *loader;
    struct worker *next;
} worker;

struct vast_loading {
    vast_host host;
    vast_loading_desc desc;
    vast_land *land;        // NULL once it has stopped.
    uint64_t own_max_loads; // The land's, to give back.
    worker *workers;        // One for each source.
    load *loads;
    size_t load_count;
    load *unused, *postponed; // The second wait for their source, until the next update.
    size_t under_way;         // Queued, in a job's hands, or done.
    double unbegun_s;

    vasti_spin_lock lock; // Over the rest. It is never held during a load or a hook.
    load **queue;         // The most urgent is last.
    size_t queued;
    load *done;
    worker *idle;
    size_t idle_count, unbegun_jobs;
};

static void push(load **list, load *l) {
    l->next = *list;
    *list = l;
}

static load *pop(load **list) {
    load *l = *list;
    if (l)
        *list = l->next;
    return l;
}

// ---- On a job's thread

static void do_load(const vast_loading *loading, const worker *w, load *l) {
    const vast_loading_desc *desc = &loading->desc;
    l->cell = NULL;
    l->data = NULL;
    l->error.message[0] = '\0';
    l->result = vast_loader_load(w->loader, &l->task.key, &l->cell, &l->error);
    if (l->result != VAST_OK || !desc->prepare)
        return;
    l->result = desc->prepare(desc->user, (size_t)(w - loading->workers), l->cell, &l->data, &l->error);
    if (l->result == VAST_OK)
        return;
    vast_land_discard(loading->land, l->cell);
    l->cell = NULL;
}

static void run_job(void *context) {
    vast_loading *loading = context;
    vasti_lock(&loading->lock);
    loading->unbegun_jobs -= loading->unbegun_jobs > 0;
    worker *w = loading->idle;
    if (w) {
        loading->idle = w->next;
        loading->idle_count--;
        while (loading->queued) {
            load *l = loading->queue[--loading->queued];
            vasti_unlock(&loading->lock);
            do_load(loading, w, l);
            vasti_lock(&loading->lock);
            push(&loading->done, l);
        }
        w->next = loading->idle;
        loading->idle = w;
        loading->idle_count++;
    }
    vasti_unlock(&loading->lock);
}

// ---- On the caller's thread

static void drop_cell(const vast_loading *loading, const load *l) {
    vast_land_discard(loading->land, l->cell);
    if (l->cell && loading->desc.discard)
        loading->desc.discard(loading->desc.user, l->data);
}

static void report_failure(const vast_loading *loading, load *l) {
    if (vast_land_fail(loading->land, &l->task) != VAST_OK || !loading->desc.failed)
        return;
    // A host's source or hook may have given a result and no more.
    if (!l->error.message[0])
        vasti_describe(&l->error, l->result, "%s", vast_result_text(l->result));
    l->error.code = l->result;
    loading->desc.failed(loading->desc.user, &l->task.key, l->task.failures + 1, &l->error);
}

static void take_in(vast_loading *loading, load *l) {
    loading->under_way--;
    push(l->result == VAST_ERR_NOT_READY ? &loading->postponed : &loading->unused, l);
    if (l->result == VAST_OK)
        l->result = vast_land_finish(loading->land, &l->task, l->cell, l->data, &l->error);
    if (l->result == VAST_OK) {
        if (loading->desc.added && vast_land_find(loading->land, &l->task.key) == l->cell)
            loading->desc.added(loading->desc.user, l->cell, l->data);
    } else if (l->result != VAST_ERR_NOT_READY) {
        drop_cell(loading, l);
        report_failure(loading, l);
    }
}

static void take_in_done(vast_loading *loading) {
    vasti_lock(&loading->lock);
    load *done = loading->done;
    loading->done = NULL;
    vasti_unlock(&loading->lock);
    while (done)
        take_in(loading, pop(&done));
}

// The streamer's own order, backwards.
static bool less_urgent(load *const *a, load *const *b) {
    return (*a)->rank != (*b)->rank ? (*a)->rank > (*b)->rank : vasti_wins_tie(&(*b)->task.key, &(*a)->task.key);
}

typedef load *queued_load;
VASTI_DEFINE_SORT(sort_queue, queued_load, less_urgent)

// Adds these to the queue, leaves out what has been cancelled, and orders it by where the observers are now.
static void enqueue(vast_loading *loading, load *more) {
    vast_streamer *streamer = loading->land->streamer;
    if (!more && !loading->under_way)
        return;
    vasti_ranks_refresh(streamer, (size_t)streamer->loading);
    vasti_lock(&loading->lock);
    for (; more; loading->under_way++)
        loading->queue[loading->queued++] = pop(&more);
    for (size_t i = loading->queued; i-- > 0;) {
        load *l = loading->queue[i];
        vasti_tracked *cell = vasti_streamer_loading(streamer, &l->task);
        if (cell) {
            l->rank = vasti_cell_rank(streamer, cell);
            continue;
        }
        loading->queue[i] = loading->queue[--loading->queued];
        loading->under_way--;
        push(&loading->unused, l);
    }
    sort_queue(loading->queue, loading->queued);
    vasti_unlock(&loading->lock);
}

static void tell_host(const vast_loading *loading, const vast_stream_task *task) {
    const vast_loading_desc *desc = &loading->desc;
    if (task->kind == VAST_TASK_UNLOAD && desc->removed)
        desc->removed(desc->user, &task->key, task->data);
    if (task->kind == VAST_TASK_ADDED && desc->added)
        desc->added(desc->user, vast_land_find(loading->land, &task->key), task->data);
    if (task->kind == VAST_TASK_DISCARD && desc->discard)
        desc->discard(desc->user, task->data);
}

// Updates the land and acts on its tasks. With `retry`, the loads that wait for their source are queued again.
static vast_result plan_once(vast_loading *loading, const vast_observer *observers, size_t observer_count,
                             double elapsed_s, bool retry, vast_error *error) {
    vast_stream_tasks tasks;
    take_in_done(loading);
    VASTI_TRY(vasti_land_update(loading->land, observers, observer_count, elapsed_s, &tasks, error));
    load *more = NULL, *postponed = loading->postponed;
    loading->postponed = NULL;
    for (load *l; (l = pop(&postponed));)
        push(retry || !vasti_streamer_loading(loading->land->streamer, &l->task) ? &more : &loading->postponed, l);
    for (size_t i = 0; i < tasks.count; i++) {
        const vast_stream_task *task = &tasks.items[i];
        tell_host(loading, task);
        if (task->kind != VAST_TASK_LOAD)
            continue;
        VASTI_ASSERT(loading->unused);
        push(&more, pop(&loading->unused));
        more->task = *task;
    }
    enqueue(loading, more);
    return VAST_OK;
}

// When a change goes in, those that waited for it need not wait for another frame too.
static vast_result plan(vast_loading *loading, const vast_observer *observers, size_t observer_count, double elapsed_s,
                        bool retry, vast_error *error) {
    for (const vasti_redo *redo = &loading->land->streamer->redo;; elapsed_s = 0, retry = false) {
        const uint64_t swaps = redo->swaps;
        VASTI_TRY(plan_once(loading, observers, observer_count, elapsed_s, retry, error));
        if (redo->swaps == swaps)
            return VAST_OK;
    }
}

static void start_jobs(vast_loading *loading, double elapsed_s) {
    vasti_lock(&loading->lock);
    loading->unbegun_s = loading->unbegun_jobs ? loading->unbegun_s + elapsed_s : 0;
    if (loading->unbegun_s > LOST_AFTER_S) {
        loading->unbegun_jobs = 0;
        loading->unbegun_s = 0;
    }
    size_t useful = loading->idle_count < loading->queued ? loading->idle_count : loading->queued,
           lacking = useful > loading->unbegun_jobs ? useful - loading->unbegun_jobs : 0;
    loading->unbegun_jobs += lacking;
    vasti_unlock(&loading->lock);
    while (lacking && loading->desc.start_job(loading->desc.user, run_job, loading) == VAST_OK)
        lacking--;
    if (!lacking)
        return;
    vasti_lock(&loading->lock);
    loading->unbegun_jobs -= lacking < loading->unbegun_jobs ? lacking : loading->unbegun_jobs;
    vasti_unlock(&loading->lock);
}

// With no jobs, so with no lock. Returns whether another round is worth a try. Loads that must wait for their source do
// not use up the one that is always done, or they could keep every other from its turn.
static bool load_until(vast_loading *loading, double deadline_s) {
    const vast_loading_desc *desc = &loading->desc;
    bool finished_one = false;
    while (loading->queued) {
        load *l = loading->queue[--loading->queued];
        do_load(loading, loading->workers, l);
        finished_one |= l->result != VAST_ERR_NOT_READY;
        take_in(loading, l);
        if (finished_one && desc->clock_s && !(desc->clock_s(desc->user) < deadline_s))
            return false;
    }
    return finished_one && desc->clock_s;
}

static vast_result check_land(const vast_loading *loading, vast_error *error) {
    return loading->land ? VAST_OK : vasti_fail(error, VAST_ERR_STALE, "the loading's land has been destroyed");
}

vast_result vast_loading_update(vast_loading *loading, const vast_observer *observers, size_t observer_count,
                                double elapsed_s, vast_error *error) {
    const vast_loading_desc *desc = &loading->desc;
    VASTI_TRY(check_land(loading, error));
    double deadline_s = desc->clock_s && !desc->start_job ? desc->clock_s(desc->user) + desc->budget_s : 0;
    VASTI_TRY(plan(loading, observers, observer_count, elapsed_s, true, error));
    if (desc->start_job)
        start_jobs(loading, elapsed_s);
    while (!desc->start_job && load_until(loading, deadline_s))
        VASTI_TRY(plan(loading, observers, observer_count, 0, false, error));
    const vasti_redo *redo = &loading->land->streamer->redo;
    return redo->phase == VASTI_ROUND_RUNNING && !redo->awaited
               ? plan(loading, observers, observer_count, 0, false, error)
               : VAST_OK;
}

// Round the observers of the last update. It stops at the first that lacks a cell.
static vast_result count_pending(const vast_land *land, size_t observer_count, double radius_m, uint64_t *pending,
                                 vast_error *error) {
    vast_stream_status status = {.struct_size = sizeof status};
    if (isinf(radius_m))
        VASTI_TRY(vast_land_status(land, NULL, 0, &status, error));
    for (size_t i = 0; !isinf(radius_m) && !status.pending && !status.outdated && i < observer_count; i++)
        VASTI_TRY(vast_streamer_status(land->streamer, &land->observers.items[i], radius_m, &status, error));
    *pending = status.pending + status.outdated + vasti_land_changes_waiting(land);
    return VAST_OK;
}

// Afterwards nothing is shared.
static void wait_for_jobs(vast_loading *loading) {
    if (loading->desc.wait_for_jobs)
        loading->desc.wait_for_jobs(loading->desc.user);
    loading->unbegun_jobs = 0;
}

vast_result vast_loading_wait(vast_loading *loading, const vast_observer *observers, size_t observer_count,
                              double radius_m, vast_error *error) {
    VASTI_TRY(check_land(loading, error));
    if (!(radius_m >= 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the radius is negative or NaN");
    for (bool first = true;; first = false) {
        uint64_t pending;
        VASTI_TRY(plan(loading, observers, observer_count, 0, first, error));
        VASTI_TRY(count_pending(loading->land, observer_count, radius_m, &pending, error));
        if (loading->desc.start_job)
            start_jobs(loading, 0);
        if (!pending)
            return VAST_OK;
        // With none postponed, the rest are held back for a cell that has failed.
        if (!loading->under_way)
            return loading->postponed ? vasti_fail(error, VAST_ERR_NOT_READY, "some cells are waiting for their source")
                                      : VAST_OK;
        wait_for_jobs(loading);
        run_job(loading);
    }
}

// ---- Starting and stopping

static bool has_cells(const vast_streamer *streamer) {
    return streamer->totals.loaded || streamer->loading || streamer->tasks_carried;
}

static vast_result read_desc(vast_loading_desc *own, const vast_loading_desc *desc, vast_error *error) {
    VASTI_READ(vast_loading_desc, own, desc, error);
    own->budget_s = vasti_or(own->budget_s, USUAL_BUDGET_S);
    if (!(own->budget_s > 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "budget_s is negative or NaN");
    if (!own->start_job != !own->wait_for_jobs)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "set both start_job and wait_for_jobs, or neither");
    if (own->sources && !own->source_count)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "there are sources, but source_count is zero");
    own->source_count += !own->source_count;
    return VAST_OK;
}

static vast_result create_parts(vast_loading *loading, const vast_land *land, size_t max_loads, vast_error *error) {
    const size_t source_count = loading->desc.source_count;
    loading->workers = vasti_allocate(&loading->host, source_count, sizeof *loading->workers, error);
    if (!loading->workers)
        return VAST_ERR_MEMORY;
    for (size_t i = source_count; i-- > 0;) {
        vast_land_source source;
        worker *w = &loading->workers[i];
        VASTI_READ_AT(vast_land_source, &source, loading->desc.sources, i, error);
        source.struct_size = sizeof source;
        VASTI_TRY(vast_loader_create(land, &source, &w->loader, error));
        w->next = loading->idle;
        loading->idle = w;
    }
    loading->idle_count = source_count;
    // One update may cancel every load and start as many again, while each job holds one that was cancelled earlier.
    loading->load_count = 2 * max_loads + source_count;
    loading->loads = vasti_allocate(&loading->host, loading->load_count, sizeof *loading->loads, error);
    loading->queue = loading->loads ? vasti_allocate(&loading->host, loading->load_count, sizeof(load *), error) : NULL;
    if (!loading->queue)
        return VAST_ERR_MEMORY;
    for (size_t i = 0; i < loading->load_count; i++)
        push(&loading->unused, &loading->loads[i]);
    return VAST_OK;
}

static void release_parts(vast_loading *loading) {
    for (size_t i = 0; loading->workers && i < loading->desc.source_count; i++)
        vast_loader_destroy(loading->workers[i].loader);
    vasti_release(&loading->host, loading->workers, loading->desc.source_count, sizeof *loading->workers);
    vasti_release(&loading->host, loading->loads, loading->load_count, sizeof *loading->loads);
    vasti_release(&loading->host, loading->queue, loading->load_count, sizeof(load *));
}

vast_result vast_loading_create(vast_land *land, const vast_loading_desc *desc, vast_loading **out, vast_error *error) {
    vast_loading_desc own;
    VASTI_TRY(read_desc(&own, desc, error));
    if (land->loading || has_cells(land->streamer))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the land already has %s", land->loading ? "a loading" : "cells");
    vast_loading *loading = vasti_allocate(&land->host, 1, sizeof *loading, error);
    if (!loading)
        return VAST_ERR_MEMORY;
    *loading = (vast_loading){.host = land->host, .desc = own, .own_max_loads = land->streamer->desc.max_loads};
    size_t max_loads = loading->own_max_loads < MOST_LOADS ? (size_t)loading->own_max_loads : MOST_LOADS;
    vast_result result = create_parts(loading, land, max_loads, error);
    if (result != VAST_OK) {
        release_parts(loading);
        vast_loading_destroy(loading);
        return result;
    }
    land->streamer->desc.max_loads = max_loads;
    loading->land = land;
    *out = land->loading = loading;
    return VAST_OK;
}

void vasti_loading_stop(vast_loading *loading) {
    if (!loading || !loading->land)
        return;
    vast_streamer *streamer = loading->land->streamer;
    vasti_lock(&loading->lock);
    loading->queued = 0;
    vasti_unlock(&loading->lock);
    wait_for_jobs(loading);
    while (loading->done)
        drop_cell(loading, pop(&loading->done));
    for (size_t i = 0; i < streamer->cells.count; i++) {
        const vasti_tracked cell = streamer->cells.items[i];
        vasti_streamer_drop(streamer, &streamer->cells.items[i]);
        if (vasti_cell_is_held_back(&cell))
            tell_host(loading, &(vast_stream_task){.kind = VAST_TASK_DISCARD, .data = cell.held_back.data});
        if (vasti_cell_is_loaded(&cell))
            tell_host(loading, &(vast_stream_task){.key = cell.key, .kind = VAST_TASK_UNLOAD, .data = cell.data});
    }
    // With no cell left, no change has anything to wait for. If this fails, the next update or change does it.
    vasti_land_catch_up(loading->land, NULL);
    release_parts(loading);
    streamer->desc.max_loads = loading->own_max_loads;
    loading->land->loading = NULL;
    loading->land = NULL;
}

void vast_loading_destroy(vast_loading *loading) {
    if (!loading)
        return;
    vasti_loading_stop(loading);
    vast_host host = loading->host;
    vasti_release(&host, loading, 1, sizeof *loading);
}
