#include "space/events.h"

#include <string.h>

vast_result vasti_events_add(vasti_events *events, const vast_host *host, vasti_subscriber added, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(host, events->subscribers, events->subscribers.count + 1, error));
    vasti_subscriber *all = events->subscribers.items;
    size_t place = events->subscribers.count++;
    for (; place > 0 && all[place - 1].order > added.order; place--)
        all[place] = all[place - 1];
    added.id = ++events->last_id;
    all[place] = added;
    if (place < events->next)
        events->next++;
    return VAST_OK;
}

bool vasti_events_remove(vasti_events *events, uint64_t id) {
    vasti_subscriber *all = events->subscribers.items;
    for (size_t place = 0; place < events->subscribers.count; place++) {
        if (all[place].id != id)
            continue;
        memmove(all + place, all + place + 1, (--events->subscribers.count - place) * sizeof *all);
        if (place < events->next)
            events->next--;
        return true;
    }
    return false;
}

void vasti_events_raise(vasti_events *events, const vast_shift *shift) {
    // Whoever subscribes from now on has seen only the new origin.
    uint64_t newest = events->last_id;
    events->raising = true;
    while (events->next < events->subscribers.count) {
        vasti_subscriber called = events->subscribers.items[events->next++];
        if (called.id <= newest)
            called.callback(called.user, shift);
    }
    events->next = 0;
    events->raising = false;
}
