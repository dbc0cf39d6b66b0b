#include "net/messages.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void send_text(size_t link, const char *verb, const char *rest) {
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "%s%s%s", verb, *rest ? " " : "", rest);
    net_send(link, CHANNEL_TEXT, text, strlen(text));
}

bool read_text(const net_event *packet, char text[TEXT_SIZE]) {
    if (packet->channel != CHANNEL_TEXT || packet->size == 0 || packet->size >= TEXT_SIZE)
        return false;
    for (size_t i = 0; i < packet->size; i++)
        if (packet->bytes[i] < ' ' || packet->bytes[i] > '~')
            return false;
    memcpy(text, packet->bytes, packet->size);
    text[packet->size] = 0;
    return true;
}

void send_controls(size_t link, const controls *wish, const vast_edit_receipt *receipt) {
    const uint16_t heading = (uint16_t)lround(remainder(wish->heading, 2 * PI) / PI * 32768);
    const controls_packet packet = {{(uint8_t)heading, (uint8_t)(heading >> 8)}, (uint8_t)wish->pace, *receipt};
    net_send(link, CHANNEL_CONTROLS, &packet, sizeof packet);
}

bool read_controls(const net_event *packet, controls *wish, vast_edit_receipt *receipt) {
    controls_packet read;
    if (packet->channel != CHANNEL_CONTROLS || packet->size != sizeof read)
        return false;
    memcpy(&read, packet->bytes, sizeof read);
    if (read.pace > PACE_FAST)
        return false;
    *wish = (controls){(read.heading[0] | read.heading[1] << 8) * PI / 32768, read.pace};
    *receipt = read.receipt;
    return true;
}

void send_roster(size_t link, const game *g, size_t who) {
    roster_packet roster = {.you = (uint8_t)who};
    for (size_t i = 0; i < sizeof roster.logs; i++)
        roster.logs[i] = (uint8_t)(g->saved.players[who].logs >> 8 * i);
    for (size_t i = 0; i < MAX_PLAYERS; i++) {
        roster.is_here[i] = g->is_here[i];
        memcpy(roster.names[i], g->saved.players[i].name, NAME_SIZE);
    }
    net_send(link, CHANNEL_ROSTER, &roster, sizeof roster);
}

bool read_roster(const net_event *packet, roster_packet *roster) {
    roster_packet read;
    if (packet->channel != CHANNEL_ROSTER || packet->size != sizeof read)
        return false;
    memcpy(&read, packet->bytes, sizeof read);
    for (size_t i = 0; i < MAX_PLAYERS; i++)
        if (read.names[i][NAME_SIZE - 1] || (read.names[i][0] && !is_name(read.names[i])))
            return false;
    if (read.you >= MAX_PLAYERS)
        return false;
    *roster = read;
    return true;
}

unsigned roster_logs(const roster_packet *roster) {
    unsigned logs = 0;
    for (size_t i = 0; i < sizeof roster->logs; i++)
        logs |= (unsigned)roster->logs[i] << 8 * i;
    return logs;
}

void format_tree(const vast_plant_id *tree, char text[TEXT_SIZE]) {
    snprintf(text, TEXT_SIZE, "%" PRId64 ",%" PRId64 ",%" PRIx64, tree->cell.x, tree->cell.z, tree->bits);
}

bool parse_tree(const char *text, vast_plant_id *tree) {
    char *end, again[TEXT_SIZE];
    vast_plant_id read = {.cell = {.grid = VAST_GRID_PLANTS, .x = strtoll(text, &end, 10)}};
    read.cell.z = strtoll(end + (*end == ','), &end, 10);
    read.bits = strtoull(end + (*end == ','), &end, 16);
    format_tree(&read, again);
    if (strcmp(again, text) != 0)
        return false;
    *tree = read;
    return true;
}
