// From a world folder to a pack.
#ifndef APP_WORLD_BAKE_BAKE_H
#define APP_WORLD_BAKE_BAKE_H

#include "world/manifest/world.h"

#include <vast/store.h>

typedef struct bake_options {
    unsigned threads; // Default: one for each processor.
    bool full;        // Take nothing from the pack that is there.
    bool quiet;       // Do not say what is about to be baked.
    bool cache;       // Nobody copies this file, so it may be patched where it lies, with a journal beside it.
} bake_options;

typedef struct bake_count {
    size_t baked, kept;
} bake_count;

typedef struct bake_report {
    bake_count terrain, models, materials, shapes, cells; // Shapes are counted by their files.
    bake_count tiles;                                     // Of the terrain.
    uint64_t resampled;                                   // Samples that were drawn from its files.
    bool written, patched;
} bake_report;

// Redoes what differs from the pack that is at `file`, which is at every moment the old pack or the new one.
bool bake(const world *w, const char *file, const bake_options *options, bake_report *report, vast_error *error);

#endif
