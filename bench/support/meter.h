// Times every call that the program makes into libvast on one thread, with whatever that calls back.
#ifndef BENCH_METER_H
#define BENCH_METER_H

// For the calling thread. Only one may ever do so.
void meter_start(void);
// Seconds in the library since the start.
double meter_stop(void);

#endif
