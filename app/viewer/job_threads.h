// Background threads that run jobs as they come.
#ifndef APP_VIEWER_JOB_THREADS_H
#define APP_VIEWER_JOB_THREADS_H

#include "base/error.h"

typedef struct job_threads job_threads;

// Call `job_threads_destroy` whatever this returns.
bool job_threads_create(unsigned count, job_threads **out, vast_error *error);
// Jobs that have not begun are dropped. Accepts NULL.
void job_threads_destroy(job_threads *t);
void job_threads_start(job_threads *t, void (*run)(void *context), void *context);
// Returns when every job has ended.
void job_threads_wait(job_threads *t);

#endif
