// A land whose cells are loaded on two threads, as soon as they are wanted.
#ifndef BENCH_SETTLER_H
#define BENCH_SETTLER_H

#include "platform/threads.h"
#include "support/bench.h"

enum { SETTLER_THREADS = 2 };

typedef struct settler {
    vast_land *land;
    vast_terrain_eye *terrain_eye;
    vast_loader *loaders[SETTLER_THREADS];
    thread_pool *pool;
    ARRAY(vast_stream_task) loads;
    ARRAY(vast_land_cell *) cells;
    double plants_grown;
} settler;

// A tile's draws carry its heights. Call `settler_destroy` whatever this returns.
bool settler_create(settler *s, const vast_land_desc *desc, const vast_land_source *source, vast_error *error);
void settler_destroy(settler *s);
// Returns once all that the observer wants is loaded.
void settler_follow(settler *s, const vast_observer *observer, double elapsed_s);

#endif
