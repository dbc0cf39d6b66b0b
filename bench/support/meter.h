// The CPU time of every call that the program makes into libvast on one thread, with whatever that calls back.
#ifndef BENCH_METER_H
#define BENCH_METER_H

typedef struct meter_entry {
    const char *name;
    double spent_s;
} meter_entry;

// One for each of the library's functions, then NULL.
extern meter_entry *const meter_entries[];

// For the calling thread. Only one may ever do so.
void meter_start(void);
// Seconds in the library since the start.
double meter_stop(void);

// Adds the time between these two to an entry. The meter must have been started once, and they do not nest.
void meter_enter(meter_entry *entry);
void meter_leave(void);
double thread_cpu_seconds(void);

#endif
