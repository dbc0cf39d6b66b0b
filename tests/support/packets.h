// Groups of entities, and their packets, for the tests of the wire.
#ifndef PACKETS_H
#define PACKETS_H

#include "support/test.h"

typedef struct packet {
    size_t size;
    uint8_t bytes[4096];
} packet;

// The whole group, which must fit.
packet packet_of(vast_wire_group group);
// Gives it a true checksum again.
void reseal(packet *p);

// A tumbling body within `reach_m` of `centre` and 10 m/s of `velocity`.
vast_wire_entity random_body(uint64_t id, vast_pos centre, double reach_m, vast_dvec3 velocity);
// The same for a walker, with any up and any floor.
vast_wire_entity random_walker(uint64_t id, vast_pos centre, double reach_m, vast_dvec3 velocity);

double angle_between(vast_dquat a, vast_dquat b);
double gap_between(const vast_pos *a, const vast_pos *b);

#endif
