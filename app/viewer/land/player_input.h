// What the player's hands mean on any land, flat or in a ring.
#ifndef APP_VIEWER_LAND_PLAYER_INPUT_H
#define APP_VIEWER_LAND_PLAYER_INPUT_H

#include "platform/controls.h"
#include "viewer/touch/touch_scheme.h"

#include <vast/motion.h>

#define EYE_HEIGHT_M 1.7
// The walker swims rather than go deeper.
#define WADE_M 1.3

// In one tick, to the left and upwards, in radians.
control_point player_turn(const controls *input);
// From −1 to 1 each way, in a camera's axes.
vast_dvec3 player_wish(const controls *input);
vast_walker_input player_legs(const controls *input);
// From flying to walking, or back.
bool player_changes_gait(const controls *input);
bool player_throws(const controls *input);
// The stick, the gestures and the first buttons: two on foot, and three in flight.
touch_scheme player_touch_scheme(bool on_foot);

#endif
