// The ground with its insets blended in: one surface, which every level samples.
#ifndef APP_WORLD_TERRAIN_INSET_SURFACE_H
#define APP_WORLD_TERRAIN_INSET_SURFACE_H

#include "world/terrain/base_grid.h"

// It resamples the files as they are needed, so it is for one thread.
typedef struct inset_surface inset_surface;

// The base must outlive it, and takes its faults.
inset_surface *inset_surface_create(base_grid *base);
// Accepts NULL.
void inset_surface_destroy(inset_surface *s);
// At a column and row of any level.
float inset_surface_at(inset_surface *s, int level, int64_t column, int64_t row);
// Whether it may differ from the base within a box of the base's columns and rows.
bool inset_surface_changes(const inset_surface *s, const double box[4]);
// How many samples of insets it has resampled.
uint64_t inset_surface_drawn(const inset_surface *s);

#endif
