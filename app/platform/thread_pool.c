#include "base/memory.h"
#include "platform/threads.h"

#include <assert.h>
#include <stdatomic.h>

// Waking a thread takes longer than a short job, so each watches for this long before it sleeps.
#define WATCH_S 100e-6

// Jobs are claimed with no lock, since a thread that finds one held goes to sleep.
struct thread_pool {
    _Atomic uint64_t unclaimed; // The first job in the low half, and one past the last in the high half.
    atomic_size_t unfinished;
    atomic_bool stopping;
    atomic_uint sleepers;
    monitor *bed;
    ARRAY(thread *) threads;
    // Written while no job is unfinished, and read by whoever has claimed one.
    void (*job)(void *context, size_t index);
    void *context;
};

static bool is_called_for(const thread_pool *t) {
    uint64_t jobs = t->unclaimed;
    return (uint32_t)jobs < jobs >> 32 || t->stopping;
}

static bool is_finished(const thread_pool *t) {
    return !t->unfinished;
}

static void await(thread_pool *t, bool (*ready)(const thread_pool *)) {
    for (double until_s = wall_seconds() + WATCH_S; wall_seconds() < until_s;)
        if (ready(t))
            return;
    monitor_enter(t->bed);
    t->sleepers++;
    while (!ready(t))
        monitor_wait(t->bed);
    t->sleepers--;
    monitor_leave(t->bed);
}

static void rouse(thread_pool *t) {
    if (!t->sleepers)
        return;
    monitor_enter(t->bed);
    monitor_wake_all(t->bed);
    monitor_leave(t->bed);
}

// The caller works from the front and the others from the back, so a job that is repeated tends to stay on one core,
// with its data.
static void take_jobs(thread_pool *t, bool from_back) {
    for (uint64_t jobs = t->unclaimed; (uint32_t)jobs < jobs >> 32; jobs = t->unclaimed) {
        if (!atomic_compare_exchange_weak(&t->unclaimed, &jobs, from_back ? jobs - (UINT64_C(1) << 32) : jobs + 1))
            continue;
        t->job(t->context, from_back ? (size_t)(jobs >> 32) - 1 : (uint32_t)jobs);
        if (!--t->unfinished)
            rouse(t);
    }
}

static int work(void *user) {
    thread_pool *t = user;
    for (; !t->stopping; await(t, is_called_for))
        take_jobs(t, true);
    return 0;
}

thread_pool *thread_pool_create(unsigned size, vast_error *error) {
    thread_pool *t = allocate(1, sizeof *t);
    t->bed = monitor_create();
    while (t->threads.count + 1 < size) {
        thread *started = thread_start(work, t, error);
        if (!started) {
            thread_pool_destroy(t);
            return NULL;
        }
        PUSH(t->threads, started);
    }
    return t;
}

void thread_pool_destroy(thread_pool *t) {
    if (!t)
        return;
    t->stopping = true;
    rouse(t);
    for (size_t i = 0; i < t->threads.count; i++)
        thread_join(t->threads.items[i]);
    monitor_destroy(t->bed);
    free(t->threads.items);
    free(t);
}

void thread_pool_run(void *user, size_t count, void (*job)(void *context, size_t index), void *context) {
    thread_pool *t = user;
    assert(count <= UINT32_MAX);
    t->job = job;
    t->context = context;
    t->unfinished = count;
    t->unclaimed = (uint64_t)count << 32;
    rouse(t);
    take_jobs(t, false);
    await(t, is_finished);
}
