// A host that serves one file to a range cache, and delays, fails and counts.
#ifndef TEST_MOCK_HOST_H
#define TEST_MOCK_HOST_H

#include "base/memory.h"
#include "support/test.h"
#include "viewer/range_cache.h"

typedef struct mock_fetch {
    uint64_t offset;
    size_t size;
} mock_fetch;

typedef struct mock_host {
    range_cache *cache;
    unsigned char *bytes;
    size_t size;
    double now_s;
    ARRAY(mock_fetch) asked;
    size_t round_trips;

    const char *outage;   // While it is set, every fetch fails with this message.
    double failing_share; // Of the others.
    double late_share;    // Of fetches, which are left for a later round.
    bool has_no_ranges;
} mock_host;

// Zero `most_bytes` is the cache's default.
void mock_host_start(mock_host *h, const char *file, size_t most_bytes);
void mock_host_stop(mock_host *h);
// Ends a frame: lets time pass, and has the cache start its fetches.
void mock_host_listen(mock_host *h, double elapsed_s);
// Answers those fetches, in any order.
void mock_host_answer(mock_host *h);
// For a `world_reader` whose `user` is the host.
bool mock_host_open(void *user, const char *name, vast_pack **pack, vast_error *error);

#endif
