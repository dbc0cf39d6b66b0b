// Which of a land's cells an observer needs: tiles down the quadtree, and cells of plants, by their distance in 3D.
#ifndef VASTI_DESCENT_H
#define VASTI_DESCENT_H

#include "land/land.h"
#include "stream/survey.h"

// Without terrain, placed plants may have their elevations on Earth.
#define VASTI_HIGHEST_ELEVATION_M 10000

// A land's streamer has a layer for each level of its tiles, one for its plants, and one for each level below zero.
// This fills in all but the plants'. The layers point into `ranges`.
void vasti_descent_tile_layers(const vast_land *land, double horizon_m, vast_stream_layer *layers,
                               vast_cell_range *ranges);
vasti_streamer_owner vasti_descent_owner(vast_land *land, void (*release_held)(void *land, void *held));

// Whether a tile of level 0 or below has children that can be loaded.
bool vasti_descent_goes_below(const vast_land *land, const vast_cell_key *key);

// How far above the highest sample of a tile the plants on it are taken to reach.
double vasti_descent_headroom(const vast_land *land);

// For a tile that has just been put into the land's terrain.
void vasti_descent_add_tile(vast_land *land, vasti_tracked *tracked, const vasti_cell *tile);
// For one that is leaving it.
void vasti_descent_remove_tile(vast_land *land, const vast_cell_key *key);

#endif
