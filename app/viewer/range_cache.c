#include "viewer/range_cache.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_BYTES = 8 << 10,
    GAP_BLOCKS = 2,           // Fetching so many that nobody has asked for costs less than another request.
    MOST_RUN_BYTES = 2 << 20, // In one request, or read ahead of one record.
    MOST_REQUESTS = 32,       // Under way at once.
    QUIET_FAILURES = 2,
    USUAL_MOST_BYTES = 32 << 20
};
#define FIRST_RETRY_S 0.25
#define LONGEST_RETRY_S 4.0
// What was read this lately stays, or a record that is larger than the cache could never be read whole.
#define IN_USE_S 10.0

typedef enum block_state { BLOCK_WANTED, BLOCK_ASKED, BLOCK_HERE, BLOCK_FAILED } block_state;

typedef struct block {
    uint64_t index;
    block_state state;
    unsigned failures; // In a row.
    double retry_at_s;
    double used_at_s;
    bool stays;
    unsigned char *bytes;
} block;

typedef struct request {
    uint64_t first, count; // Of blocks.
} request;

struct range_cache {
    range_cache_desc desc;
    ARRAY(block) blocks; // By index.
    request requests[MOST_REQUESTS];
    size_t request_count;
    bool knows_size;
    unsigned char *whole; // From a host that has no ranges.
    range_figures figures;
    vast_error failure; // The last.
    double now_s;
    uint64_t run_start, run_end; // The last reads that followed one another.
};

range_cache *range_cache_create(const range_cache_desc *desc) {
    range_cache *c = allocate(1, sizeof *c);
    c->desc = *desc;
    if (!c->desc.most_bytes)
        c->desc.most_bytes = USUAL_MOST_BYTES;
    return c;
}

static void drop_blocks(range_cache *c) {
    for (; c->blocks.count; c->blocks.count--)
        free(c->blocks.items[c->blocks.count - 1].bytes);
}

void range_cache_destroy(range_cache *c) {
    if (!c)
        return;
    drop_blocks(c);
    free(c->blocks.items);
    free(c->whole);
    free(c);
}

// The place of the first block at or after this index.
static size_t place_of(const range_cache *c, uint64_t index) {
    size_t low = 0;
    for (size_t high = c->blocks.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (c->blocks.items[middle].index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Finds a block, or adds it as wanted. It lasts until the next is added.
static block *want(range_cache *c, uint64_t index) {
    size_t place = place_of(c, index);
    if (place == c->blocks.count || c->blocks.items[place].index != index) {
        RESERVE(c->blocks, c->blocks.count + 1);
        memmove(&c->blocks.items[place + 1], &c->blocks.items[place], (c->blocks.count++ - place) * sizeof(block));
        c->blocks.items[place] = (block){.index = index};
    }
    block *b = &c->blocks.items[place];
    b->used_at_s = c->now_s;
    return b;
}

// ---- Reading

static void want_bytes(range_cache *c, uint64_t from, uint64_t to) {
    for (uint64_t index = from / BLOCK_BYTES; index * BLOCK_BYTES < to && index * BLOCK_BYTES < c->figures.pack_bytes;)
        want(c, index++);
}

static vast_result miss(range_cache *c, block *b, vast_error *error) {
    if (b->state == BLOCK_FAILED && c->now_s < b->retry_at_s) {
        *error = c->failure;
        return error->code;
    }
    if (b->state == BLOCK_FAILED)
        b->state = BLOCK_WANTED;
    error_set(error, "that part of the pack has not come yet");
    return error->code = VAST_ERR_NOT_READY;
}

// A long record is a chain of pages, each of which names the next, so only a guess can save a round trip for each
// block.
static void read_ahead(range_cache *c) {
    uint64_t ahead = 2 * (c->run_end - c->run_start);
    want_bytes(c, c->run_end, c->run_end + (ahead < MOST_RUN_BYTES ? ahead : MOST_RUN_BYTES));
}

static vast_result read_bytes(void *user, uint64_t offset, void *bytes, size_t size, vast_error *error) {
    range_cache *c = user;
    if (c->whole) {
        memcpy(bytes, c->whole + offset, size);
        return VAST_OK;
    }
    if (offset != c->run_end)
        c->run_start = offset;
    c->run_end = offset + size;
    for (uint64_t at = offset; at < c->run_end;) {
        block *b = want(c, at / BLOCK_BYTES);
        if (b->state != BLOCK_HERE) {
            vast_result result = miss(c, b, error);
            read_ahead(c);
            return result;
        }
        size_t within = at % BLOCK_BYTES, left = (size_t)(c->run_end - at),
               part = left < BLOCK_BYTES - within ? left : BLOCK_BYTES - within;
        memcpy((char *)bytes + (at - offset), b->bytes + within, part);
        at += part;
    }
    return VAST_OK;
}

bool range_cache_open(range_cache *c, vast_pack **pack, vast_error *error) {
    if (!c->knows_size) {
        miss(c, want(c, 0), error);
        return false;
    }
    const vast_pack_reader reader = {
        .struct_size = sizeof reader, .size = c->figures.pack_bytes, .user = c, .read = read_bytes};
    return vast_pack_open_reader(&counted_host, &reader, pack, error) == VAST_OK;
}

// ---- Fetching

static bool is_due(const range_cache *c, const block *b) {
    return b->state == BLOCK_WANTED && b->retry_at_s <= c->now_s;
}

static size_t size_of(const range_cache *c, request r) {
    uint64_t size = r.count * BLOCK_BYTES, left = c->figures.pack_bytes - r.first * BLOCK_BYTES;
    return (size_t)(c->knows_size && left < size ? left : size);
}

// From the block at this place to the last of those that are due close after it.
static request run_from(const range_cache *c, size_t place) {
    const block *first = &c->blocks.items[place], *last = first, *end = c->blocks.items + c->blocks.count;
    while (last + 1 < end && is_due(c, last + 1) && last[1].index - last->index <= GAP_BLOCKS + 1 &&
           last[1].index - first->index < MOST_RUN_BYTES / BLOCK_BYTES)
        last++;
    return (request){first->index, last->index - first->index + 1};
}

static void start_fetches(range_cache *c) {
    for (size_t place = 0; place < c->blocks.count && c->request_count < MOST_REQUESTS; place++) {
        if (!is_due(c, &c->blocks.items[place]))
            continue;
        request r = c->requests[c->request_count++] = run_from(c, place);
        for (uint64_t i = 0; i < r.count; i++)
            want(c, r.first + i)->state = BLOCK_ASKED;
        c->figures.requests++;
        c->desc.fetch(c->desc.user, r.first * BLOCK_BYTES, size_of(c, r));
    }
}

static void evict(range_cache *c) {
    while (c->blocks.count > c->desc.most_bytes / BLOCK_BYTES) {
        block *oldest = NULL, *end = c->blocks.items + c->blocks.count;
        for (block *b = c->blocks.items; b < end; b++)
            if (!b->stays && b->state != BLOCK_ASKED && b->used_at_s + IN_USE_S < c->now_s &&
                (!oldest || b->used_at_s < oldest->used_at_s))
                oldest = b;
        if (!oldest)
            return;
        free(oldest->bytes);
        memmove(oldest, oldest + 1, (size_t)(end - oldest - 1) * sizeof *oldest);
        c->blocks.count--;
    }
}

void range_cache_update(range_cache *c, double now_s) {
    c->now_s = now_s;
    start_fetches(c);
    evict(c);
}

static bool take_request(range_cache *c, uint64_t offset, request *out) {
    for (size_t i = 0; i < c->request_count; i++)
        if (c->requests[i].first * BLOCK_BYTES == offset) {
            *out = c->requests[i];
            c->requests[i] = c->requests[--c->request_count];
            return !c->whole;
        }
    return false;
}

static void fail_request(range_cache *c, request r, const char *message) {
    error_set(&c->failure, "%s", message);
    c->failure.code = VAST_ERR_IO;
    for (uint64_t i = 0; i < r.count; i++) {
        block *b = want(c, r.first + i);
        b->retry_at_s = c->now_s + fmin(FIRST_RETRY_S * exp2(b->failures), LONGEST_RETRY_S);
        b->state = ++b->failures > QUIET_FAILURES ? BLOCK_FAILED : BLOCK_WANTED;
    }
}

void range_cache_failed(range_cache *c, uint64_t offset, const char *message) {
    request r;
    if (take_request(c, offset, &r))
        fail_request(c, r, message);
}

static void keep_whole(range_cache *c, const void *bytes, size_t size) {
    c->whole = allocate(size, 1);
    if (size)
        memcpy(c->whole, bytes, size);
    drop_blocks(c);
}

static void keep_blocks(range_cache *c, request r, const unsigned char *bytes) {
    for (uint64_t i = 0; i < r.count; i++) {
        block *b = want(c, r.first + i);
        b->state = BLOCK_HERE;
        // The first to come hold the index and the models, which a picture that is made anew reads again.
        b->stays = c->figures.fetched_bytes <= c->desc.most_bytes / 2;
        b->bytes = memcpy(allocate(BLOCK_BYTES, 1), bytes + i * BLOCK_BYTES, size_of(c, (request){b->index, 1}));
    }
}

void range_cache_arrived(range_cache *c, uint64_t offset, const void *bytes, size_t size, uint64_t pack_size) {
    request r;
    c->figures.fetched_bytes += size;
    if (!take_request(c, offset, &r))
        return;
    bool is_whole = size == pack_size;
    if (c->knows_size && pack_size != c->figures.pack_bytes) {
        fail_request(c, r, "the pack has changed on its host since it was opened");
    } else if (!is_whole && (size != size_of(c, r) || size > pack_size)) {
        fail_request(c, r, "the host did not send the range that was asked for");
    } else {
        c->knows_size = true;
        c->figures.pack_bytes = pack_size;
        if (is_whole)
            keep_whole(c, bytes, size);
        else
            keep_blocks(c, r, bytes);
    }
}

range_figures range_cache_figures(const range_cache *c) {
    range_figures figures = c->figures;
    figures.held_bytes = c->whole ? figures.pack_bytes : 0;
    for (const block *b = c->blocks.items; b < c->blocks.items + c->blocks.count; b++) {
        figures.held_bytes += b->bytes ? BLOCK_BYTES : 0;
        figures.waiting += b->state == BLOCK_WANTED || b->state == BLOCK_ASKED;
    }
    return figures;
}
