// Which of a land's cells an observer needs: tiles down the quadtree, and cells of plants, by their distance in 3D.
#ifndef VASTI_DESCENT_H
#define VASTI_DESCENT_H

#include "land/land.h"
#include "stream/survey.h"

// For a streamer with a layer for each level of the land's tiles, and then one for its plants.
vasti_streamer_owner vasti_descent_owner(vast_land *land, void (*release_held)(void *land, void *held));

// How far above the highest sample of a tile the plants on it are taken to reach.
double vasti_descent_headroom(const vast_land *land);

// For a tile that has just been put into the land's terrain.
void vasti_descent_add_tile(vast_land *land, vasti_tracked *tracked, const vasti_cell *tile);
// For one that is leaving it.
void vasti_descent_remove_tile(vast_land *land, const vast_cell_key *key);

#endif
