// A bad network between clients and a server, all on loopback.
#ifndef TEST_COOP_RELAY_H
#define TEST_COOP_RELAY_H

#include "support/test.h"

// Of every 100 datagrams in either direction it drops 20. It repeats a tenth of the rest, and holds back a fifth for up
// to 120 ms, so that later ones pass them.
typedef struct relay_counts {
    size_t taken, dropped, repeated, overtaken, forged;
} relay_counts;

extern relay_counts relayed;

// Opens a port for one client, and returns it.
uint16_t relay_open(void);
// Zero: there is no server, and all is lost.
void relay_to(uint16_t server_port);
// While this is on, each datagram is also preceded by one that is cut off, damaged, too long or random.
void relay_forge(bool is_on);
// Passes on what has come and what is due. It never waits.
void relay_pump(void);
void relay_close(void);

#endif
