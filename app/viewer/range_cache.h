// A pack that is fetched in ranges, as from an HTTP host, and the ranges that have come. It is for one thread, so a
// scene that reads it must have no others.
#ifndef APP_VIEWER_RANGE_CACHE_H
#define APP_VIEWER_RANGE_CACHE_H

#include "base/error.h"

#include <vast/store.h>

typedef struct range_cache range_cache;

typedef struct range_cache_desc {
    void *user;
    // Starts a fetch, which must be answered once, after this returns. The first may reach past the pack's end.
    void (*fetch)(void *user, uint64_t offset, size_t size);
    // It keeps more than this only while the last ten seconds have read more. Default: 32 MiB.
    size_t most_bytes;
} range_cache_desc;

typedef struct range_figures {
    uint64_t pack_bytes; // Zero until the first answer.
    uint64_t fetched_bytes, held_bytes;
    uint64_t requests;
    uint64_t waiting; // Blocks that a read has missed, and that have neither come nor been given up.
} range_figures;

range_cache *range_cache_create(const range_cache_desc *desc);
// Close its packs first, and answer no fetch afterwards. Accepts NULL.
void range_cache_destroy(range_cache *c);

// Opens the pack. This, and any call that reads it, fails with VAST_ERR_NOT_READY until enough has come, and with
// VAST_ERR_IO and the fetch's message after a range has failed three times. Reading it again later asks again.
bool range_cache_open(range_cache *c, vast_pack **pack, vast_error *error);
// Once a frame, after its reads: starts to fetch what they missed. `now_s` is on any steady clock.
void range_cache_update(range_cache *c, double now_s);

// Answers the fetch from `offset`, and copies the bytes. A host that has no ranges sends the whole pack, which is kept.
void range_cache_arrived(range_cache *c, uint64_t offset, const void *bytes, size_t size, uint64_t pack_size);
void range_cache_failed(range_cache *c, uint64_t offset, const char *message);

range_figures range_cache_figures(const range_cache *c);

#endif
