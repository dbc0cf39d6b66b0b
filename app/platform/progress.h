// How far a long job has come, on standard error: in place on a terminal, and otherwise a line now and then.
// A job that is soon over shows nothing.
#ifndef APP_PLATFORM_PROGRESS_H
#define APP_PLATFORM_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    const char *job;
    uint64_t total;
    double due_s;
    bool terminal, shown;
} progress;

progress progress_start(const char *job, uint64_t total);
void progress_show(progress *p, uint64_t done);
void progress_end(progress *p);

#endif
