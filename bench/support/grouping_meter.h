// The CPU time of grouping inside a `vast_physics`: every call into its islands, and applying their events.
#ifndef BENCH_GROUPING_METER_H
#define BENCH_GROUPING_METER_H

#include <stddef.h>

typedef struct grouping {
    double report_s, update_s, apply_s, other_s;
    size_t reports, events;
    size_t unapplied; // Updates whose end the meter missed. Its times are wrong unless this is zero.
} grouping;

void grouping_start(void);
grouping grouping_stop(void);

#endif
