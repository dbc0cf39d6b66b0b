#include "glue/glue.h"

#include <string.h>
#include <vast/bullet.h>
#include <vast/store.h>

static vast_save *save;
static vast_edit_sender *senders[MAX_PLAYERS];

void server_open(game *g, const char *save_path) {
    must(vast_land_create(country_land(), &g->land, &error));
    must(vast_loader_create(g->land, &COUNTRY_HILLS, &g->loader, &error));
    must(vast_save_open(NULL, save_path, COUNTRY_ID, &save, &error));
    must(vast_save_restore(save, g->land, &error));
    vast_file item;
    if (vast_save_get(save, "game", &item, NULL) == VAST_OK) {
        must(item.size == sizeof g->saved ? VAST_OK : VAST_ERR_VERSION);
        memcpy(&g->saved, item.bytes, item.size);
    }
    // With a loader, each step brings the ground and the trunks to every body, wherever it is.
    vast_physics_desc desc = {.struct_size = sizeof desc, .land = g->land, .loader = g->loader};
    desc.time = vast_clock_time(&g->saved.clock);
    must(vast_bullet_physics_create(&desc, NULL, &g->physics, &error));
    for (size_t who = 0; who < g->saved.player_count; who++)
        car_add(g, who);
}

void server_tick(game *g) {
    must(vast_physics_step(g->physics, vast_clock_time(&g->saved.clock), &error));
    for (size_t who = 0; who < g->saved.player_count; who++)
        must(vast_physics_get(g->physics, g->bodies[CARS + who], &g->saved.things[CARS + who].body, &error));
    game_tick(g);
}

void server_send(const game *g, size_t who, size_t link, const vast_edit_receipt *receipt) {
    uint8_t packet[NET_MAX_BYTES];
    size_t size;
    if (!senders[who])
        must(vast_edit_sender_create(g->land, started_ns(), &senders[who], &error));
    // A damaged receipt is the client's fault, and only leaves it without a packet.
    vast_edit_sender_write(senders[who], receipt, 1.0 / SEND_RATE, packet, sizeof packet, &size, NULL);
    if (size)
        net_send(link, CHANNEL_EDITS, packet, size);

    // Among thousands of things, ask `vast_islands_near` instead of looking at each.
    vast_wire_entity near[MAX_THINGS];
    vast_wire_group group = {.struct_size = sizeof group, .entities = near, .time = vast_clock_time(&g->saved.clock)};
    for (size_t i = 0; i < MAX_THINGS; i++)
        if (g->bodies[i].generation && metres_between(thing_pos(&g->saved.things[i]), game_pos(g, who)) < SIGHT_M)
            near[group.count++] = g->saved.things[i];
    for (size_t next = 0; next < group.count;) {
        must(vast_wire_write(&group, &next, packet, sizeof packet, &size, &error));
        net_send(link, CHANNEL_THINGS, packet, size);
    }
}

void server_forget(size_t who) {
    vast_edit_sender_destroy(senders[who]);
    senders[who] = NULL;
}

// One commit, so that the felled tree and its logs are both saved, or neither is.
bool server_save(const game *g) {
    return vast_save_commit(save, g->land, &(vast_file){"game", &g->saved, sizeof g->saved}, 1, &error) == VAST_OK;
}

// Every player has been forgotten.
void server_close(game *g) {
    vast_physics_destroy(g->physics);
    vast_save_close(save);
    vast_loader_destroy(g->loader);
    vast_land_destroy(g->land);
}
