#include "base/memory.h"
#include "platform/threads.h"

#include <stdatomic.h>

// Waking a thread takes longer than a short job, so each watches for this long before it sleeps.
#define WATCH_S 100e-6

struct team {
    atomic_uint news; // Counts loops begun and ended.
    monitor *lock;    // Over all the rest.
    ARRAY(thread *) threads;
    void (*job)(void *context, size_t index);
    void *context;
    size_t count, started, finished;
    bool stopping;
};

static void announce(team *t) {
    t->news++;
    monitor_wake_all(t->lock);
}

static void await_news(team *t) {
    unsigned known = t->news;
    monitor_leave(t->lock);
    for (double until_s = wall_seconds() + WATCH_S; t->news == known && wall_seconds() < until_s;)
        continue;
    monitor_enter(t->lock);
    if (t->news == known)
        monitor_wait(t->lock);
}

// Holds the lock, but for the jobs themselves.
static void take_jobs(team *t) {
    while (t->started < t->count) {
        size_t index = t->started++;
        monitor_leave(t->lock);
        t->job(t->context, index);
        monitor_enter(t->lock);
        if (++t->finished == t->count)
            announce(t);
    }
}

static int work(void *user) {
    team *t = user;
    monitor_enter(t->lock);
    for (take_jobs(t); !t->stopping; take_jobs(t))
        await_news(t);
    monitor_leave(t->lock);
    return 0;
}

team *team_create(unsigned size, vast_error *error) {
    team *t = allocate(1, sizeof *t);
    t->lock = monitor_create();
    while (t->threads.count + 1 < size) {
        thread *started = thread_start(work, t, error);
        if (!started) {
            team_destroy(t);
            return NULL;
        }
        PUSH(t->threads, started);
    }
    return t;
}

void team_destroy(team *t) {
    if (!t)
        return;
    monitor_enter(t->lock);
    t->stopping = true;
    announce(t);
    monitor_leave(t->lock);
    for (size_t i = 0; i < t->threads.count; i++)
        thread_join(t->threads.items[i]);
    monitor_destroy(t->lock);
    free(t->threads.items);
    free(t);
}

void team_run(void *user, size_t count, void (*job)(void *context, size_t index), void *context) {
    team *t = user;
    monitor_enter(t->lock);
    t->job = job;
    t->context = context;
    t->count = count;
    t->started = t->finished = 0;
    announce(t);
    take_jobs(t);
    while (t->finished < count)
        await_news(t);
    monitor_leave(t->lock);
}
