// The viewer flies and walks as if every land were flat: its places are the land's zero plus flat metres. On a ring
// they are bent only to be drawn, or to ask the land.
#ifndef APP_VIEWER_LAND_LAND_PLACES_H
#define APP_VIEWER_LAND_LAND_PLACES_H

#include <vast/land/ground.h>

// Where such a place is in the frame. `turn`, which may be NULL, takes its axes to the frame's.
vast_pos land_place_bend(const vast_land *land, const vast_pos *place, vast_dquat *turn);
// The way back. On a ring it gives the place that is within half a turn of `near`.
vast_pos land_place_unbend(const vast_land *land, const vast_pos *pos, const vast_pos *near, vast_dquat *turn);
// Brings it within a ring's walls, and below its axis.
vast_pos land_place_confine(const vast_land *land, const vast_layout *resolved, const vast_pos *place);
// What turns the flat axes to the frame's at a position of the frame.
vast_dquat land_turn_at(const vast_land *land, const vast_pos *pos);

// The loaded ground under a place. Heights are −INFINITY where nothing is loaded, and the water's where it is dry.
typedef struct underfoot {
    double ground_m, water_m;
} underfoot;
underfoot land_place_underfoot(const vast_land *land, const vast_pos *place);

#endif
