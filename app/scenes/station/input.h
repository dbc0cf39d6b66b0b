// What the keyboard, the mouse and a gamepad ask for in the station.
#ifndef APP_SCENES_STATION_INPUT_H
#define APP_SCENES_STATION_INPUT_H

#include "platform/controls.h"
#include "scenes/station/station.h"

// For one tick.
station_input station_input_move(const controls *c, const station_plan *plan);
// Adds a frame's presses, which count on the autopilot too.
void station_input_add_presses(station_input *o, const controls *c);

#endif
