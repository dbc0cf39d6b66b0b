// The land from above, in a terminal that takes ANSI's codes, with north up.
#ifndef COOP_MAP_H
#define COOP_MAP_H

#include "net/messages.h"

// Takes over the terminal until the program exits.
void map_open(void);
// The next key, with the arrows as w, a, s and d, or NO_BYTE.
int map_key(void);
// With no `centre` it shows only the `status`.
void map_draw(const vast_land *land, const vast_wire_entity *const *things, const roster_packet *roster,
              const vast_pos *centre, const char *status);

#endif
