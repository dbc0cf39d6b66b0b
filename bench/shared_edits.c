// A server and one client, with 10,000 edits in one cell and 1,000 other edited cells, and with ten times as many.
#include "support/bench.h"
#include "support/meter.h"

enum { ROOM = 1200, IN_ONE_CELL = 10000, CELLS = 1000, IN_EACH = 10, ROUNDS = 9, IDLE_TICKS = 20000, FELLINGS = 100 };

typedef struct connection {
    vast_land *server, *client;
    vast_edit_sender *sender;
    vast_edit_receiver *receiver;
    vast_edit_receipt receipt;
    double bytes, sending_s, receiving_s;
    uint64_t ids_used;
} connection;

// The least of each over the rounds.
typedef struct figures {
    double join_s, join_bytes, return_bytes, idle_s, idle_bytes, felling_bytes, send_s, receive_s;
} figures;

static vast_land *make_land(void) {
    vast_land *land;
    must(vast_land_create(&(vast_land_desc){.struct_size = sizeof(vast_land_desc)}, &land, NULL));
    return land;
}

static void fell_in(connection *c, int64_t cell) {
    const vast_plant_id id = {{.grid = VAST_GRID_PLANTS, .x = cell % 100, .z = cell / 100},
                              vast_hash(c->ids_used++, NULL, 0)};
    must(vast_land_remove(c->server, &id, NULL, NULL));
}

static void tick(connection *c) {
    unsigned char packet[ROOM];
    size_t size;
    const double start_s = thread_cpu_seconds();
    must(vast_edit_sender_write(c->sender, &c->receipt, 1.0 / 60, packet, sizeof packet, &size, NULL));
    const double sent_s = thread_cpu_seconds();
    if (size)
        must(vast_edit_receiver_read(c->receiver, packet, size, NULL));
    must(vast_edit_receiver_update(c->receiver, 1.0 / 60, &c->receipt, NULL));
    c->receiving_s += thread_cpu_seconds() - sent_s;
    c->sending_s += sent_s - start_s;
    c->bytes += (double)size;
}

static void reset_meters(connection *c) {
    c->bytes = c->sending_s = c->receiving_s = 0;
}

static void join(connection *c) {
    vast_edit_sender_destroy(c->sender);
    vast_edit_receiver_destroy(c->receiver);
    must(vast_edit_sender_create(c->server, c->ids_used, &c->sender, NULL));
    must(vast_edit_receiver_create(c->client, NULL, &c->receiver, NULL));
    c->receipt = (vast_edit_receipt){{0}};
    reset_meters(c);
    while (!vast_edit_receiver_has_joined(c->receiver))
        tick(c);
}

static void time_idle_ticks(connection *c, figures *f) {
    unsigned char packet[ROOM];
    size_t size;
    const double start_s = thread_cpu_seconds();
    for (int i = 0; i < IDLE_TICKS; i++) {
        must(vast_edit_sender_write(c->sender, &c->receipt, 1.0 / 60, packet, sizeof packet, &size, NULL));
        must(vast_edit_receiver_update(c->receiver, 1.0 / 60, &c->receipt, NULL));
        f->idle_bytes += (double)size;
    }
    f->idle_s = fmin(f->idle_s, (thread_cpu_seconds() - start_s) / IDLE_TICKS);
}

static bool run_round(connection *c, figures *f) {
    c->client = make_land();
    join(c);
    f->join_s = fmin(f->join_s, c->sending_s + c->receiving_s);
    f->join_bytes = fmin(f->join_bytes, c->bytes);
    time_idle_ticks(c, f);
    reset_meters(c);
    for (int i = 0; i < FELLINGS; i++) {
        fell_in(c, 0);
        tick(c);
    }
    f->felling_bytes = c->bytes / FELLINGS;
    f->send_s = fmin(f->send_s, c->sending_s / FELLINGS);
    f->receive_s = fmin(f->receive_s, c->receiving_s / FELLINGS);
    fell_in(c, 1);
    join(c);
    f->return_bytes = fmin(f->return_bytes, c->bytes);
    const bool agree = vast_land_felled(c->client, NULL, NULL, 0) == c->ids_used;
    vast_edit_receiver_destroy(c->receiver);
    c->receiver = NULL;
    vast_land_destroy(c->client);
    return agree;
}

bool bench_shared_edits(vast_error *error) {
    connection both[2] = {{.server = make_land()}, {.server = make_land()}};
    figures f[2];
    for (int64_t i = 0, times = 1; i < 2; i++, times *= 10) {
        f[i] = (figures){.join_s = INFINITY,
                         .join_bytes = INFINITY,
                         .return_bytes = INFINITY,
                         .idle_s = INFINITY,
                         .send_s = INFINITY,
                         .receive_s = INFINITY};
        for (int64_t edit = 0; edit < times * IN_ONE_CELL; edit++)
            fell_in(&both[i], 0);
        for (int64_t edit = 0; edit < times * CELLS * IN_EACH; edit++)
            fell_in(&both[i], 1 + edit / IN_EACH);
    }
    bool ok = true;
    for (int round = 0; ok && round < 2 * ROUNDS; round++)
        ok = run_round(&both[round % 2], &f[round % 2]) || fail(error, "the client lacks some of the server's edits");
    report_at_most("bytes_a_felling", fmax(f[0].felling_bytes, f[1].felling_bytes), 36);
    report_at_most("idle_bytes", f[0].idle_bytes + f[1].idle_bytes, 0);
    report("idle_tick_ns", f[0].idle_s * 1e9);
    report_at_most("idle_10x_over_1x", f[1].idle_s / f[0].idle_s, 1.5);
    report("send_felling_us", f[0].send_s * 1e6);
    report("send_felling_10x_us", f[1].send_s * 1e6);
    report("receive_felling_us", f[0].receive_s * 1e6);
    report("receive_felling_10x_us", f[1].receive_s * 1e6);
    report("join_bytes", f[0].join_bytes);
    report("return_bytes", f[0].return_bytes);
    report("join_ms", f[0].join_s * 1e3);
    report_at_most("join_10x_over_1x", f[1].join_s / f[0].join_s, 20);
    for (int i = 0; i < 2; i++) {
        vast_edit_sender_destroy(both[i].sender);
        vast_land_destroy(both[i].server);
    }
    return ok;
}
