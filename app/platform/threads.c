#include "platform/threads.h"
#include "base/memory.h"

#include <SDL.h>

struct monitor {
    SDL_mutex *mutex;
    SDL_cond *condition;
};

typedef struct start {
    int (*run)(void *user);
    void *user;
} start;

static int run_lowly(void *given) {
    start own = *(start *)given;
    free(given);
    SDL_SetThreadPriority(SDL_THREAD_PRIORITY_LOW);
    return own.run(own.user);
}

thread *thread_start(int (*run)(void *user), void *user, vast_error *error) {
    start *given = allocate(1, sizeof *given);
    *given = (start){run, user};
    thread *started = SDL_CreateThread(run_lowly, "vast", given);
    if (started)
        return started;
    free(given);
    error_set(error, "cannot start a thread: %s", SDL_GetError());
    return NULL;
}

void thread_join(thread *t) {
    SDL_WaitThread(t, NULL);
}
unsigned processor_count(void) {
    return (unsigned)SDL_GetCPUCount();
}

monitor *monitor_create(void) {
    monitor *m = allocate(1, sizeof *m);
    *m = (monitor){memory_granted(SDL_CreateMutex()), memory_granted(SDL_CreateCond())};
    return m;
}

void monitor_destroy(monitor *m) {
    SDL_DestroyCond(m->condition);
    SDL_DestroyMutex(m->mutex);
    free(m);
}

void monitor_enter(monitor *m) {
    SDL_LockMutex(m->mutex);
}
void monitor_leave(monitor *m) {
    SDL_UnlockMutex(m->mutex);
}
void monitor_wait(monitor *m) {
    SDL_CondWait(m->condition, m->mutex);
}
void monitor_wake_all(monitor *m) {
    SDL_CondBroadcast(m->condition);
}

double wall_seconds(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

void sleep_seconds(double seconds) {
    if (seconds > 0)
        SDL_Delay((Uint32)(seconds * 1000));
}
