// Observers have no names, and may be listed in any order. Any pairing of them with the watches gives the same cells,
// but a watch that is near its observer has less to change.
#include "stream/watch.h"
#include "base/hash.h"
#include "space/fixed.h"
#include "stream/survey.h"

#include <string.h>

// Cells compete for memory again when an observer has moved this share of the narrowest cell.
#define FIT_AFTER_SHARE (1.0 / 32)

// Pairing goes by boxes that are 2^bits steps of a position wide. With this many bits, one box holds everything.
enum { ALL_BITS = 128 };

static uint64_t add_coordinate(uint64_t hash, vast_fixed along, int bits) {
    return bits < 64 ? vasti_combine(hash + (uint64_t)along.hi, along.lo >> bits)
                     : vasti_combine(hash, (uint64_t)along.hi >> (bits - 64));
}

static uint64_t bucket_of(const vast_pos *pos, int bits) {
    return bits >= ALL_BITS
               ? 0
               : add_coordinate(add_coordinate(add_coordinate(0, pos->x, bits), pos->y, bits), pos->z, bits);
}

static bool is_free_to_pair(const vasti_watch *watch) {
    return watch->used && !watch->paired;
}

static void pair(vast_streamer *streamer, vasti_listed *listed, uint32_t watch) {
    listed->watch = watch;
    listed->paired = streamer->watches.items[watch].paired = true;
}

// Pairs each observer with the watch that had its place in the list, if that is near. Returns how many it paired.
static size_t pair_by_place(vast_streamer *streamer, int bits) {
    const double near_m = ldexp(1, bits - 32);
    size_t paired = 0;
    for (size_t i = 0; i < streamer->listed.count; i++) {
        vasti_listed *listed = &streamer->listed.items[i];
        if (listed->paired || listed->watch >= streamer->watches.count)
            continue;
        const vasti_watch *watch = &streamer->watches.items[listed->watch];
        vast_dvec3 apart = vasti_pos_diff(&listed->observer.pos, &watch->observer.pos);
        if (is_free_to_pair(watch) && vasti_dot(apart, apart) < near_m * near_m) {
            pair(streamer, listed, listed->watch);
            paired++;
        }
    }
    return paired;
}

// Pairs observers with watches in the same box. Returns how many it paired.
static size_t pair_by_box(vast_streamer *streamer, int bits, size_t free_watches) {
    vasti_watch *watches = streamer->watches.items;
    uint32_t *chains = streamer->chains.items;
    for (size_t i = 0; i < free_watches; i++)
        chains[i] = VASTI_NO_INDEX;
    for (size_t i = streamer->watches.count; i-- > 0;) {
        if (!is_free_to_pair(&watches[i]))
            continue;
        watches[i].bucket = bucket_of(&watches[i].observer.pos, bits);
        watches[i].next = chains[watches[i].bucket % free_watches];
        chains[watches[i].bucket % free_watches] = (uint32_t)i;
    }
    size_t paired = 0;
    for (size_t i = 0; i < streamer->listed.count; i++) {
        vasti_listed *listed = &streamer->listed.items[i];
        if (listed->paired)
            continue;
        uint64_t bucket = bucket_of(&listed->observer.pos, bits);
        uint32_t *holder = &chains[bucket % free_watches];
        while (*holder != VASTI_NO_INDEX && watches[*holder].bucket != bucket)
            holder = &watches[*holder].next;
        if (*holder == VASTI_NO_INDEX)
            continue;
        pair(streamer, listed, *holder);
        *holder = watches[*holder].next;
        paired++;
    }
    return paired;
}

// Those that stand still first, and then in ever larger boxes.
static void pair_all(vast_streamer *streamer) {
    size_t free_watches = 0, paired = 0;
    for (size_t i = 0; i < streamer->watches.count; i++) {
        streamer->watches.items[i].paired = false;
        free_watches += streamer->watches.items[i].used;
    }
    const size_t pairs = free_watches < streamer->listed.count ? free_watches : streamer->listed.count;
    const int cell_bits = ilogb(streamer->narrowest_m) + 32,
              boxes[] = {0, cell_bits - 6, cell_bits - 2, cell_bits + 2, ALL_BITS};
    for (size_t i = 0; paired < pairs; i++) {
        int bits = boxes[i] > 0 ? boxes[i] : 0;
        paired += pair_by_place(streamer, bits);
        if (paired < pairs)
            paired += pair_by_box(streamer, bits, free_watches - paired);
    }
}

static vasti_area *areas_of(const vast_streamer *streamer, size_t watch) {
    return streamer->areas.items + watch * streamer->owner.area_count;
}

static void end_unpaired_watches(vast_streamer *streamer) {
    for (size_t i = 0; i < streamer->watches.count; i++) {
        vasti_watch *watch = &streamer->watches.items[i];
        if (!is_free_to_pair(watch))
            continue;
        for (size_t area = 0; area < streamer->owner.area_count; area++)
            vasti_area_clear(streamer, (uint32_t)(i * streamer->owner.area_count + area));
        streamer->moved_count -= watch->moved;
        *watch = (vasti_watch){0};
    }
}

static void begin_watches(vast_streamer *streamer) {
    size_t unused = 0;
    for (size_t i = 0; i < streamer->listed.count; i++) {
        vasti_listed *listed = &streamer->listed.items[i];
        if (listed->paired)
            continue;
        while (unused < streamer->watches.count && streamer->watches.items[unused].used)
            unused++;
        streamer->watches.count += unused == streamer->watches.count;
        streamer->watches.items[unused] = (vasti_watch){.observer = listed->observer,
                                                        .speed = vasti_length(listed->observer.velocity),
                                                        .used = true,
                                                        .stale = true};
        for (size_t area = 0; area < streamer->owner.area_count; area++)
            areas_of(streamer, unused)[area] = (vasti_area){.slack_m = -1, .first_link = VASTI_NO_INDEX};
        pair(streamer, listed, (uint32_t)unused);
    }
}

static void move_watch(vast_streamer *streamer, uint32_t index, const vast_observer *to) {
    vasti_watch *watch = &streamer->watches.items[index];
    const vast_observer *from = &watch->observer;
    bool same_kind = from->ignored_layers == to->ignored_layers && from->detail == to->detail &&
                     from->physics_radius_m == to->physics_radius_m;
    for (size_t i = 0; i < streamer->owner.area_count; i++) {
        vasti_area *area = &areas_of(streamer, index)[i];
        if (!same_kind || !vasti_area_holds(streamer, area, &to->pos)) {
            area->slack_m = -1;
            watch->stale = true;
        }
    }
    watch->unfitted_m += vasti_length(vasti_pos_diff(&to->pos, &from->pos)) +
                         vasti_length(vasti_sub(to->velocity, from->velocity)) * streamer->desc.lookahead_s / 2;
    if (watch->unfitted_m > FIT_AFTER_SHARE * streamer->narrowest_m) {
        watch->unfitted_m = 0;
        streamer->must_fit = true;
    }
    streamer->moved_count += !watch->moved;
    watch->moved = true;
    watch->observer = *to;
    watch->speed = vasti_length(to->velocity);
}

static vast_result follow(vast_streamer *streamer, const vasti_listed *listed, vast_error *error) {
    vasti_watch *watch = &streamer->watches.items[listed->watch];
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and -0 for 0 is a harmless move.
    if (memcmp(&watch->observer, &listed->observer, sizeof watch->observer) != 0)
        move_watch(streamer, listed->watch, &listed->observer);
    for (size_t i = 0; watch->stale && i < streamer->owner.area_count; i++)
        if (areas_of(streamer, listed->watch)[i].slack_m < 0)
            VASTI_TRY(vasti_area_survey(streamer, (uint32_t)(listed->watch * streamer->owner.area_count + i), error));
    watch->stale = false;
    return VAST_OK;
}

static vast_result list_observers(vast_streamer *streamer, const vast_observer *observers, size_t count,
                                  vast_error *error) {
    if (count > VASTI_NO_INDEX / VAST_MAX_STREAM_LAYERS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a streamer has fewer than 2^26 observers, not %zu", count);
    VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->listed, count, error));
    VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->watches, count, error));
    VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->chains, count, error));
    VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->areas, count * streamer->owner.area_count, error));
    for (size_t i = 0; i < count; i++) {
        VASTI_TRY(vasti_observer_read(streamer, &streamer->listed.items[i].observer, observers, i, error));
        streamer->listed.items[i].paired = false;
    }
    streamer->listed.count = count;
    return VAST_OK;
}

vast_result vasti_watch_observers(vast_streamer *streamer, const vast_observer *observers, size_t count,
                                  vast_error *error) {
    VASTI_TRY(list_observers(streamer, observers, count, error));
    streamer->has_learnt = false;
    pair_all(streamer);
    end_unpaired_watches(streamer);
    begin_watches(streamer);
    for (size_t i = 0; i < count; i++)
        VASTI_TRY(follow(streamer, &streamer->listed.items[i], error));
    return VAST_OK;
}
