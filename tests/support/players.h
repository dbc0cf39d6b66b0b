// A server and its clients on one small world, and the bad network between them.
#ifndef TEST_PLAYERS_H
#define TEST_PLAYERS_H

#include "support/test.h"

#define TICK_S (1.0 / 30)
enum { OAK, BIRCH, HUT, STATUE_ID = 5000, HUT_ID = 6000 };

// Hills with cells of 32 m, which load within 40 m. Cell 0, 0 has a placed statue, and a hut at its edge.
typedef struct world_desc {
    const vast_host *host;
    double ring_radius_m;
    double per_hectare; // Default 200.
    double cell_m;
    bool has_statue_moved; // To cell -1, -1.
    bool is_reordered;     // The keys of the oak and the birch change places.
} world_desc;

// It must not move.
typedef struct world {
    world_desc desc;
    vast_layout layout;
    vast_land *land;
    vast_loader *loader;
    vast_placement placed[2];
} world;

void world_begin(world *w, world_desc desc);
void world_end(world *w);
vast_pos world_place(const world *w, double x, double y, double z);
vast_cell_key world_cell(const world *w, double x, double z);
// Loads round a flat point, here and now.
void world_fill(world *w, double x, double z);
// The id of one of the trees that a fresh load of a cell gives. `choice` may be any number.
vast_plant_id world_tree(world *w, vast_cell_key cell, uint64_t choice);
// Whether a fresh load of its cell has it.
bool world_grows(world *w, const vast_plant_id *id);
// Whether the land's own patch has it.
bool world_shows(const world *w, const vast_plant_id *id);
// Plants a birch on the ground.
vast_result world_plant(world *w, uint64_t id, double x, double z, vast_land_change *change);

// Each has the same plants in the same places, in a fresh load of every cell that either has edited or `copy` has
// loaded, and the same shapes. So have the patches that `copy` holds.
void assert_same_forest(world *truth, world *copy);

typedef struct weather {
    double lost, repeated;
    unsigned least_delay, most_delay; // In ticks.
} weather;

typedef struct channel {
    struct datagram *first;
    size_t bytes, count; // All that was ever sent.
} channel;

void channel_send(channel *c, const weather *sky, const void *bytes, size_t size);
// Ages what is on its way, and gives each datagram that has arrived.
void channel_tick(channel *c, void (*arrive)(void *user, const void *bytes, size_t size), void *user);
void channel_clear(channel *c);

// A player, with a renderer that keeps its own copy of each patch from what it is told, and loads that take their time.
typedef struct client {
    world world;
    vast_edit_receiver *receiver;
    vast_loading *loading;
    vast_observer player;
    weather sky;
    bool may_be_saved;
    size_t packet_bytes;   // Default 1,200.
    double load_chance;    // That the loads which wait are done in a tick. Default 1.
    size_t loads, uploads; // Of cells of plants, and of single edits.
    channel down, up;
    void (*job)(void *context);
    void *context;
    // The server's side.
    vast_edit_sender *sender;
    vast_edit_receipt heard;
} client;

// After `world_begin` of its world. With `has_no_hook`, the renderer hears only of cells that come and go.
void client_begin(client *c, bool has_no_hook);
void client_end(client *c);
// Gives it a new sender, and leaves what is on its way.
void client_connect(client *c, world *server, uint64_t session);
void client_disconnect(client *c);
// Tells the renderer of an edit that the client made itself.
void client_upload(void *user, const vast_land_change *change);
// One tick of both ends. It checks that the renderer has each patch as it is.
void client_tick(client *c);
// Ticks until it has joined, and nothing has been sent or loaded for longer than a prediction lasts.
void client_settle(client *c);

#endif
