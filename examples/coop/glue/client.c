#include "glue/glue.h"

#include <string.h>

static vast_loader *loader;
static vast_replicas *replicas;

void client_open(client *c) {
    must(vast_land_create(country_land(), &c->land, &error));
    must(vast_loader_create(c->land, &COUNTRY_HILLS, &loader, &error));
    // From here on, a felling on this land is a prediction: it is taken back unless the server makes it too.
    must(vast_edit_receiver_create(c->land, NULL, &c->edits, &error));
    must(vast_replicas_create(NULL, &replicas, &error));
}

// A packet that is refused changes nothing, so it is as good as lost.
void client_receive(client *c, const net_event *packet) {
    if (packet->channel == CHANNEL_EDITS)
        vast_edit_receiver_read(c->edits, packet->bytes, packet->size, NULL);
    if (packet->channel == CHANNEL_THINGS)
        vast_replicas_receive(replicas, packet->bytes, packet->size, now_s(), NULL);
}

void client_update(client *c, double elapsed_s) {
    must(vast_edit_receiver_update(c->edits, elapsed_s, &c->receipt, &error));
    must(vast_replicas_update(replicas, now_s(), &c->seen, &error));
    memset(c->things, 0, sizeof c->things);
    for (size_t i = 0; i < c->seen.count; i++)
        c->things[c->seen.entities[i].id % MAX_THINGS] = &c->seen.entities[i];
}

void client_load(client *c, const vast_pos *around) {
    const vast_observer observer = {.struct_size = sizeof observer, .pos = *around, .physics_radius_m = SIGHT_M};
    must(vast_land_fill(c->land, loader, &observer, 1, &error));
}

void client_close(client *c) {
    vast_replicas_destroy(replicas);
    vast_edit_receiver_destroy(c->edits);
    vast_loader_destroy(loader);
    vast_land_destroy(c->land);
}
