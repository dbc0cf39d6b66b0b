// A stand of plants on flat ground, and a camera that turns on the spot in it: docs/benchmarks.md's standard scene.
#ifndef BENCH_STAND_H
#define BENCH_STAND_H

#include "platform/threads.h"
#include "support/bench.h"

enum { HEADINGS = 64, CELL_M = 256, DRAW_M = 1600 };

typedef struct stand {
    vast_host host;    // Counts into `bytes`, and runs jobs on `pool`.
    thread_pool *pool; // NULL: on the calling thread.
    size_t bytes, plant_count;
    vast_foliage *foliage;
    vast_eye *eye;
    ARRAY(vast_patch *) patches;
    vast_origin origin;
    vast_vec3 eye_pos;
    vast_plane planes[HEADINGS][6];
} stand;

// With no plants yet. Every species is a sphere of radius 2 m with 4 LODs.
void stand_create(stand *s, size_t species_count, double eye_x_m, double eye_z_m);
// Their positions are from the cell's corner.
void stand_add_cell(stand *s, int x, int z, const vast_placement *plants, size_t count);
// A square with about this many plants at random, one for each 16 m². A larger one has the same in its middle.
void stand_create_standard(stand *s, double plant_count, size_t species_count);
void stand_destroy(stand *s);
vast_camera stand_camera(const stand *s, size_t heading);

#endif
