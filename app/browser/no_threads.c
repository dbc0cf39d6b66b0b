// platform/threads.h in a page. Threads there need headers that many hosts cannot send, so it has the one.
#include "base/memory.h"
#include "platform/threads.h"

#include <time.h>

thread *thread_start(int (*run)(void *user), void *user, vast_error *error) {
    (void)run, (void)user;
    error_set(error, "a page cannot start a thread");
    return NULL;
}

void thread_join(thread *t) {
    (void)t;
}

monitor *monitor_create(void) {
    return NULL;
}
void monitor_destroy(monitor *m) {
    (void)m;
}
void monitor_enter(monitor *m) {
    (void)m;
}
void monitor_leave(monitor *m) {
    (void)m;
}
void monitor_wake_all(monitor *m) {
    (void)m;
}

// Nobody could ever wake it.
void monitor_wait(monitor *m) {
    (void)m;
    abort();
}

double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
