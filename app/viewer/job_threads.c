#include "viewer/job_threads.h"
#include "base/memory.h"
#include "platform/threads.h"

typedef struct job {
    void (*run)(void *context);
    void *context;
} job;

struct job_threads {
    ARRAY(thread *) threads;
    monitor *lock; // Over the rest.
    ARRAY(job) waiting;
    size_t unfinished;
    bool stopping;
};

static int work(void *user) {
    job_threads *t = user;
    monitor_enter(t->lock);
    while (!t->stopping) {
        if (!t->waiting.count) {
            monitor_wait(t->lock);
            continue;
        }
        job next = t->waiting.items[--t->waiting.count];
        monitor_leave(t->lock);
        next.run(next.context);
        monitor_enter(t->lock);
        if (!--t->unfinished)
            monitor_wake_all(t->lock);
    }
    monitor_leave(t->lock);
    return 0;
}

bool job_threads_create(unsigned count, job_threads **out, vast_error *error) {
    job_threads *t = *out = allocate(1, sizeof *t);
    t->lock = monitor_create();
    while (t->threads.count < count) {
        thread *started = thread_start(work, t, error);
        TRY(started);
        PUSH(t->threads, started);
    }
    return true;
}

void job_threads_destroy(job_threads *t) {
    if (!t)
        return;
    monitor_enter(t->lock);
    t->stopping = true;
    monitor_wake_all(t->lock);
    monitor_leave(t->lock);
    for (size_t i = 0; i < t->threads.count; i++)
        thread_join(t->threads.items[i]);
    monitor_destroy(t->lock);
    free(t->threads.items);
    free(t->waiting.items);
    free(t);
}

void job_threads_start(job_threads *t, void (*run)(void *context), void *context) {
    monitor_enter(t->lock);
    PUSH(t->waiting, (job){run, context});
    t->unfinished++;
    monitor_wake_all(t->lock);
    monitor_leave(t->lock);
}

void job_threads_wait(job_threads *t) {
    monitor_enter(t->lock);
    while (t->unfinished)
        monitor_wait(t->lock);
    monitor_leave(t->lock);
}
