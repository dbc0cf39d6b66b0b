// The game's own packets. They hold bytes and text alone, so they have no byte order and cannot carry a NaN.
#ifndef COOP_MESSAGES_H
#define COOP_MESSAGES_H

#include "game/game.h"
#include "net/net.h"

enum { TEXT_SIZE = 128 };

// A client sends this many times a second.
typedef struct controls_packet {
    uint8_t heading[2], pace; // The heading is in 65,536ths of a turn, low byte first.
    vast_edit_receipt receipt;
} controls_packet;

// A server sends this several times a second.
typedef struct roster_packet {
    uint8_t you, logs[4];
    uint8_t is_here[MAX_PLAYERS];
    char names[MAX_PLAYERS][NAME_SIZE];
} roster_packet;

void send_text(size_t link, const char *verb, const char *rest);
void send_controls(size_t link, const controls *wish, const vast_edit_receipt *receipt);
void send_roster(size_t link, const game *g, size_t who);

// Each returns false, and writes nothing, unless the packet is of its kind and is sound.
bool read_text(const net_event *packet, char text[TEXT_SIZE]);
bool read_controls(const net_event *packet, controls *wish, vast_edit_receipt *receipt);
bool read_roster(const net_event *packet, roster_packet *roster);
unsigned roster_logs(const roster_packet *roster);

// A tree's id as text is its cell's x and z, and its bits in hex: "473,-2,9f3c".
void format_tree(const vast_plant_id *tree, char text[TEXT_SIZE]);
bool parse_tree(const char *text, vast_plant_id *tree);

#endif
