// The answers to `look` and `trees`, which are alike on the server and on a client.
#ifndef COOP_REPORT_H
#define COOP_REPORT_H

#include "game/game.h"

// It does not end the line.
void report_thing(const vast_wire_entity *thing, const char *owner);
void report_felled(const vast_land *land);
// `area` is "X Z RADIUS". Returns false if it is not.
bool report_trees(const vast_land *land, const char *area);

#endif
