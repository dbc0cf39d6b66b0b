// Links over ENet, which carry packets on channels. A server has many, and a client has link 0.
#ifndef COOP_NET_H
#define COOP_NET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NET_MAX_BYTES = 1200, NET_MAX_LINKS = 64, NET_TIMEOUT_S = 2, SEND_RATE = 30 };

enum {
    CHANNEL_TEXT,     // A client's commands, and why a server turns it away. They arrive once, and in order.
    CHANNEL_CONTROLS, // These two may be lost, and are dropped if a later one has come.
    CHANNEL_ROSTER,
    CHANNEL_THINGS, // These two may be lost, and come in any order.
    CHANNEL_EDITS,
    CHANNEL_COUNT
};

typedef struct net_event {
    enum { NET_OPENED, NET_CLOSED, NET_PACKET } kind;
    size_t link;
    uint8_t channel;
    const uint8_t *bytes; // They last until the next event.
    size_t size;
} net_event;

// With a `port` of zero the system picks one. Returns the port. A link that is silent for `silence_s` closes.
uint16_t net_listen(const char *address, uint16_t port, double silence_s);
// It dials again whenever the link closes, or is silent for NET_TIMEOUT_S.
void net_dial(const char *address, uint16_t port);
// Sends what is queued, and waits for an event until `until_s` of `now_s`.
bool net_next(net_event *event, double until_s);
void net_send(size_t link, uint8_t channel, const void *bytes, size_t size);
// Hangs up on every link.
void net_close(void);

#endif
