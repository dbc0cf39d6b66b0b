// Threads, a lock to wait on, and the wall clock.
#ifndef APP_PLATFORM_THREADS_H
#define APP_PLATFORM_THREADS_H

#include "base/error.h"

typedef struct SDL_Thread thread;
// A mutex with one condition.
typedef struct monitor monitor;

// It runs at a low priority, so that frames come first. NULL on failure.
thread *thread_start(int (*run)(void *user), void *user, vast_error *error);
void thread_join(thread *t);
unsigned processor_count(void);

// Threads that wait to share out a loop.
typedef struct thread_pool thread_pool;
// The caller of the loop counts as one of them. NULL on failure.
thread_pool *thread_pool_create(unsigned size, vast_error *error);
void thread_pool_destroy(thread_pool *pool);
// A `parallel_for` for a vast_host whose `user` is the pool. One loop at a time.
void thread_pool_run(void *user, size_t count, void (*job)(void *context, size_t index), void *context);

monitor *monitor_create(void);
void monitor_destroy(monitor *m);
void monitor_enter(monitor *m);
void monitor_leave(monitor *m);
void monitor_wait(monitor *m);
void monitor_wake_all(monitor *m);

double wall_seconds(void);
void sleep_seconds(double seconds);

#endif
