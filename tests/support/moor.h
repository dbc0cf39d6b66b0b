// A land for colliders, 26,000 ly out: rough hills with 4 m samples, placed trees and a house, and a source that counts
// its tiles and can be late. Each level of its heights differs from the next by decimetres.
#ifndef TEST_MOOR_H
#define TEST_MOOR_H

#include "support/test.h"

enum { MOOR_TREE, MOOR_HOUSE, MOOR_MOST_PLACED = 8 };
#define MOOR_TRUNK_M 0.4
#define MOOR_TREE_M 6.0

typedef struct moor_desc {
    const vast_host *host;
    double ring_radius_m;
    double base_m, relief_m; // With no relief it is level.
    double spire_m;          // The ground is this much higher from 20 to 28 m along both X and Z.
    double per_hectare;
    uint64_t samples; // A side. Default: endless.
    uint64_t max_loads;
    const vast_terrain_inset *inset;
    // Each is in flat metres, with its y above the ground.
    const vast_placement *placed;
    size_t placed_count;
} moor_desc;

typedef struct moor {
    moor_desc desc;
    vast_layout layout; // Resolved.
    vast_land *land;
    vast_loader *loader;
    double late_past_x_m; // The source is not ready for a tile that starts past this. It starts infinite.
    size_t fine_reads;    // Of tiles from level 0 down.
    vast_placement given[MOOR_MOST_PLACED];
} moor;

// It must not move. Destroy it whatever this returns.
vast_result moor_create(moor *m, moor_desc desc);
void moor_destroy(moor *m);
// From the land's flat metres to the frame, and back.
vast_pos moor_place(const moor *m, double x, double y, double z);
vast_dvec3 moor_flat(const moor *m, const vast_pos *pos);
// The finest ground, whatever is loaded. It does not count as a read.
double moor_ground(moor *m, double x, double z);
// So far above that.
vast_pos moor_above(moor *m, double x, double height_m, double z);
// Loads what a server needs within a radius, and nothing else.
vast_result moor_load(moor *m, double x, double z, double radius_m);
// Raises a disc, as shape 1.
void moor_raise(moor *m, double x, double z, double radius_m, double raise_m);

#endif
