#include "coop/support/relay.h"
#include "terminal/console.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_ROUTES = 8, MOST_HELD = 1024, MOST_BYTES = 1500, TOO_LONG = 5000 };

// One direction of one client's route.
typedef struct way {
    int in, out;
    uint16_t port;
    size_t taken, newest_sent;
} way;

typedef struct datagram {
    way *way;
    double due_s;
    size_t number, size;
    uint8_t bytes[MOST_BYTES];
} datagram;

relay_counts relayed;

static struct { way up, down; } routes[MOST_ROUTES];
static datagram held[MOST_HELD];
static size_t route_count, held_count;
static uint16_t server;
static bool forges;

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static int open_socket(uint16_t *port) {
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    const int opened = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(opened, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(opened, (struct sockaddr *)&address, &size), 0);
    *port = ntohs(address.sin_port);
    return opened;
}

uint16_t relay_open(void) {
    uint16_t port;
    assert_true(route_count < MOST_ROUTES);
    const int back = open_socket(&port), front = open_socket(&port);
    routes[route_count].up = (way){.in = front, .out = back, .port = server};
    routes[route_count++].down = (way){.in = back, .out = front};
    return port;
}

void relay_to(uint16_t server_port) {
    server = server_port;
    for (size_t i = 0; i < route_count; i++)
        routes[i].up.port = server;
}

void relay_forge(bool is_on) {
    forges = is_on;
}

static bool chance(double share) {
    return random_between(0, 1) < share;
}

static void put(const way *w, const void *bytes, size_t size) {
    const struct sockaddr_in to = loopback(w->port);
    if (w->port)
        sendto(w->out, bytes, size, 0, (const struct sockaddr *)&to, sizeof to);
}

static void forge(const datagram *d) {
    uint8_t bytes[TOO_LONG] = {0};
    size_t size = d->size;
    memcpy(bytes, d->bytes, size);
    switch (relayed.forged++ % 4) {
    case 0:
        size = random_bits() % size;
        break;
    case 1:
        bytes[random_bits() % size] ^= (uint8_t)(1 << random_bits() % 8);
        break;
    case 2:
        size = TOO_LONG;
        break;
    default:
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)random_bits();
    }
    put(d->way, bytes, size);
}

static void deliver(const datagram *d) {
    relayed.overtaken += d->number < d->way->newest_sent;
    if (d->number > d->way->newest_sent)
        d->way->newest_sent = d->number;
    put(d->way, d->bytes, d->size);
}

// Sets `sender` to the port that the last came from.
static void take(way *w, uint16_t *sender) {
    datagram d = {.way = w};
    struct sockaddr_in from = {0};
    socklen_t from_size = sizeof from;
    for (ssize_t size; (size = recvfrom(w->in, d.bytes, MOST_BYTES, 0, (struct sockaddr *)&from, &from_size)) > 0;) {
        *sender = ntohs(from.sin_port);
        d.size = (size_t)size;
        d.number = w->taken++;
        relayed.taken++;
        if (forges)
            forge(&d);
        const int copies = chance(0.2) ? 0 : chance(0.1) ? 2 : 1;
        relayed.dropped += copies == 0;
        relayed.repeated += copies == 2;
        for (int i = 0; i < copies; i++) {
            d.due_s = now_s() + random_between(0.01, 0.12);
            if (chance(0.2) && held_count < MOST_HELD)
                held[held_count++] = d;
            else
                deliver(&d);
        }
    }
}

void relay_pump(void) {
    for (size_t i = 0; i < route_count; i++) {
        uint16_t unused;
        take(&routes[i].up, &routes[i].down.port);
        take(&routes[i].down, &unused);
    }
    for (size_t i = held_count; i-- > 0;)
        if (held[i].due_s <= now_s()) {
            deliver(&held[i]);
            held[i] = held[--held_count];
        }
}

void relay_close(void) {
    for (size_t i = 0; i < route_count; i++) {
        close(routes[i].up.in);
        close(routes[i].down.in);
    }
    route_count = held_count = 0;
}
