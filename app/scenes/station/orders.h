// What the keyboard, the mouse and a gamepad ask for in the station.
#ifndef APP_ORDERS_H
#define APP_ORDERS_H

#include "platform/controls.h"
#include "scenes/station/station.h"

// For one tick.
station_orders orders_to_move(const controls *c, const station_plan *plan);
// Adds a frame's presses, which count on the autopilot too.
void orders_add_presses(station_orders *o, const controls *c);

#endif
