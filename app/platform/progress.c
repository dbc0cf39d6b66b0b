#include "platform/progress.h"
#include "platform/threads.h"

#include <stdio.h>
#include <unistd.h>

static double next_due(bool terminal) {
    return wall_seconds() + (terminal ? 0.2 : 2);
}

progress progress_start(const char *job, uint64_t total) {
    bool terminal = isatty(STDERR_FILENO);
    return (progress){job, total, next_due(terminal), terminal, false};
}

void progress_show(progress *p, uint64_t done) {
    if (!p->total || wall_seconds() < p->due_s)
        return;
    fprintf(stderr, "%svast: %s, %.0f%%%s", p->terminal ? "\r" : "", p->job, 100 * (double)done / (double)p->total,
            p->terminal ? "" : "\n");
    p->due_s = next_due(p->terminal);
    p->shown = true;
}

void progress_end(progress *p) {
    if (p->terminal && p->shown)
        fputs("\r\033[K", stderr);
    p->shown = false;
}
