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

static bool is_called_for(const thread_pool *pool) {
    uint64_t jobs = pool->unclaimed;
    return (uint32_t)jobs < jobs >> 32 || pool->stopping;
}

static bool is_finished(const thread_pool *pool) {
    return !pool->unfinished;
}

static void await(thread_pool *pool, bool (*ready)(const thread_pool *)) {
    for (double until_s = wall_seconds() + WATCH_S; wall_seconds() < until_s;)
        if (ready(pool))
            return;
    monitor_enter(pool->bed);
    pool->sleepers++;
    while (!ready(pool))
        monitor_wait(pool->bed);
    pool->sleepers--;
    monitor_leave(pool->bed);
}

static void rouse(thread_pool *pool) {
    if (!pool->sleepers)
        return;
    monitor_enter(pool->bed);
    monitor_wake_all(pool->bed);
    monitor_leave(pool->bed);
}

// The caller works from the front and the others from the back, so a job that is repeated tends to stay on one core,
// with its data.
static void take_jobs(thread_pool *pool, bool from_back) {
    for (uint64_t jobs = pool->unclaimed; (uint32_t)jobs < jobs >> 32; jobs = pool->unclaimed) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &jobs, from_back ? jobs - (UINT64_C(1) << 32) : jobs + 1))
            continue;
        pool->job(pool->context, from_back ? (size_t)(jobs >> 32) - 1 : (uint32_t)jobs);
        if (!--pool->unfinished)
            rouse(pool);
    }
}

static int work(void *user) {
    thread_pool *pool = user;
    for (; !pool->stopping; await(pool, is_called_for))
        take_jobs(pool, true);
    return 0;
}

thread_pool *thread_pool_create(unsigned size, vast_error *error) {
    thread_pool *pool = allocate(1, sizeof *pool);
    pool->bed = monitor_create();
    while (pool->threads.count + 1 < size) {
        thread *started = thread_start(work, pool, error);
        if (!started) {
            thread_pool_destroy(pool);
            return NULL;
        }
        PUSH(pool->threads, started);
    }
    return pool;
}

void thread_pool_destroy(thread_pool *pool) {
    if (!pool)
        return;
    pool->stopping = true;
    rouse(pool);
    for (size_t i = 0; i < pool->threads.count; i++)
        thread_join(pool->threads.items[i]);
    monitor_destroy(pool->bed);
    free(pool->threads.items);
    free(pool);
}

void thread_pool_run(void *user, size_t count, void (*job)(void *context, size_t index), void *context) {
    thread_pool *pool = user;
    assert(count <= UINT32_MAX);
    pool->job = job;
    pool->context = context;
    pool->unfinished = count;
    pool->unclaimed = (uint64_t)count << 32;
    rouse(pool);
    take_jobs(pool, false);
    await(pool, is_finished);
}
