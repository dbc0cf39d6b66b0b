#include "net/net.h"
#include "terminal/console.h"

#include <enet/enet.h>

static const double REDIAL_S = 0.25;
// Past its deadline, `net_next` gives no more than this many events, so that a flood cannot stop the game.
enum { MOST_LATE_EVENTS = 1024 };

static ENetHost *host;
static ENetAddress server; // Its port is zero on a server.
static double timeout_s = NET_TIMEOUT_S;
static ENetPacket *last_packet;
static bool is_open[NET_MAX_LINKS];
static double deadline_s[NET_MAX_LINKS]; // When a link closes, or a client dials again.

static void create_host(const ENetAddress *address, size_t links) {
    if (enet_initialize() != 0 || !(host = enet_host_create(address, links, CHANNEL_COUNT, 0, 0)))
        quit(address ? "cannot listen there: is the port in use?" : "cannot open a socket");
    host->checksum = enet_crc32;
    host->maximumPacketSize = NET_MAX_BYTES;
    host->maximumWaitingData = 64 * NET_MAX_BYTES;
}

uint16_t net_listen(const char *address, uint16_t port, double silence_s) {
    ENetAddress own = {.port = port};
    timeout_s = silence_s;
    if (enet_address_set_host_ip(&own, address) != 0)
        quit("the address to bind to must be one of IPv4, such as 0.0.0.0");
    create_host(&own, NET_MAX_LINKS);
    return host->address.port;
}

void net_dial(const char *address, uint16_t port) {
    create_host(NULL, 1);
    server.port = port;
    if (enet_address_set_host(&server, address) != 0)
        quit("the server's address is not known");
}

static bool close_link(size_t link, net_event *event) {
    const bool was_open = is_open[link];
    enet_peer_disconnect_now(&host->peers[link], 0);
    is_open[link] = false;
    deadline_s[link] = now_s() + REDIAL_S;
    *event = (net_event){.kind = NET_CLOSED, .link = link};
    return was_open;
}

static bool take(const ENetEvent *from, net_event *event) {
    const size_t link = (size_t)(from->peer - host->peers);
    if (from->type == ENET_EVENT_TYPE_DISCONNECT)
        return close_link(link, event);
    deadline_s[link] = now_s() + timeout_s;
    if (from->type == ENET_EVENT_TYPE_RECEIVE) {
        last_packet = from->packet;
        *event = (net_event){NET_PACKET, link, from->channelID, last_packet->data, last_packet->dataLength};
        return true;
    }
    // ENet would give up after a run of lost pings, and drop packets of its own accord when the round trip varies.
    enet_peer_timeout(from->peer, 0, 60000, 60000);
    enet_peer_throttle_configure(from->peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    is_open[link] = true;
    *event = (net_event){.kind = NET_OPENED, .link = link};
    return true;
}

bool net_next(net_event *event, double until_s) {
    static int late_events;
    enet_packet_destroy(last_packet);
    last_packet = NULL;
    for (;;) {
        const double wait_s = until_s - now_s();
        ENetEvent from;
        if (wait_s <= 0 && late_events++ == MOST_LATE_EVENTS)
            break;
        // It gives −1 for a datagram that is too long, and for a network that is down.
        const int got = enet_host_service(host, &from, wait_s > 0 ? (enet_uint32)(wait_s * 1000) + 1 : 0);
        if (got > 0 && take(&from, event))
            return true;
        if (got == 0)
            break;
    }
    late_events = 0;
    // Only now that all has been read, so that a pause of our own is not taken for the other end's silence.
    for (size_t link = 0; link < host->peerCount; link++)
        if (is_open[link] && now_s() > deadline_s[link])
            return close_link(link, event);
    if (server.port && !is_open[0] && now_s() > deadline_s[0]) {
        enet_peer_reset(host->peers);
        enet_host_connect(host, &server, CHANNEL_COUNT, 0);
        deadline_s[0] = now_s() + timeout_s;
    }
    return false;
}

void net_send(size_t link, uint8_t channel, const void *bytes, size_t size) {
    static const enet_uint32 flags[CHANNEL_COUNT] = {[CHANNEL_TEXT] = ENET_PACKET_FLAG_RELIABLE,
                                                     [CHANNEL_THINGS] = ENET_PACKET_FLAG_UNSEQUENCED,
                                                     [CHANNEL_EDITS] = ENET_PACKET_FLAG_UNSEQUENCED};
    ENetPacket *packet = enet_packet_create(bytes, size, flags[channel]);
    if (packet && enet_peer_send(&host->peers[link], channel, packet) != 0)
        enet_packet_destroy(packet);
}

void net_close(void) {
    for (size_t link = 0; link < host->peerCount; link++)
        enet_peer_disconnect_now(&host->peers[link], 0);
    enet_packet_destroy(last_packet);
    enet_host_destroy(host);
    enet_deinitialize();
}
