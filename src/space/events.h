// A view's subscribers, which may come and go while they are being called.
#ifndef VASTI_EVENTS_H
#define VASTI_EVENTS_H

#include "base/memory.h"

#include <stdbool.h>
#include <vast/space/origin.h>

typedef struct vasti_subscriber {
    uint64_t id;
    int32_t order;
    void (*callback)(void *user, const vast_shift *shift);
    void *user;
} vasti_subscriber;

typedef struct vasti_events {
    VASTI_ARRAY(vasti_subscriber) subscribers; // In the order of calling.
    uint64_t last_id;
    size_t next; // Who is called next, while raising.
    bool raising;
} vasti_events;

// Gives the subscriber the id `last_id`.
vast_result vasti_events_add(vasti_events *events, const vast_host *host, vasti_subscriber added, vast_error *error);
bool vasti_events_remove(vasti_events *events, uint64_t id);
void vasti_events_raise(vasti_events *events, const vast_shift *shift);

#endif
