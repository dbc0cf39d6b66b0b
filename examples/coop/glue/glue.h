// All that joins the game to a land, Bullet, a save and the wire. README.md says what counts as glue.
#ifndef COOP_GLUE_H
#define COOP_GLUE_H

#include "game/game.h"
#include "net/net.h"
#include "terminal/console.h"

// ---- The server

void server_open(game *g, const char *save_path);
// Takes the tick that the clock is at.
void server_tick(game *g);
// Sends a player the edits that its `receipt` lacks, and the things that are near it.
void server_send(const game *g, size_t who, size_t link, const vast_edit_receipt *receipt);
void server_forget(size_t who);
bool server_save(const game *g);
void server_close(game *g);

// ---- The client

// A client's copy of the world.
typedef struct client {
    vast_land *land;
    vast_edit_receiver *edits;
    vast_edit_receipt receipt;                  // To send with its controls.
    vast_replicas_snapshot seen;                // It lasts until the next packet.
    const vast_wire_entity *things[MAX_THINGS]; // The same by id, with NULL for those that are out of sight.
} client;

void client_open(client *c);
void client_receive(client *c, const net_event *packet);
// Makes the edits that have come, and places the things that are seen.
void client_update(client *c, double elapsed_s);
void client_load(client *c, const vast_pos *around);
void client_close(client *c);

#endif
