#include "app/support/mock_host.h"
#include "support/whole_files.h"

static void note_fetch(void *user, uint64_t offset, size_t size) {
    mock_host *h = user;
    assert_true(size > 0 && (!offset || offset + size <= h->size));
    PUSH(h->asked, (mock_fetch){offset, size});
}

void mock_host_start(mock_host *h, const char *file, size_t most_bytes) {
    *h = (mock_host){.cache = range_cache_create(&(range_cache_desc){h, note_fetch, most_bytes}),
                     .size = size_of_file(file)};
    h->bytes = allocate(h->size, 1);
    FILE *in = fopen(file, "rb");
    assert_int_equal(fread(h->bytes, 1, h->size, in), h->size);
    fclose(in);
}

void mock_host_stop(mock_host *h) {
    range_cache_destroy(h->cache);
    free(h->asked.items);
    free(h->bytes);
}

void mock_host_listen(mock_host *h, double elapsed_s) {
    range_cache_update(h->cache, h->now_s += elapsed_s);
}

static void answer(mock_host *h, mock_fetch f) {
    size_t left = h->size - (size_t)f.offset;
    if (h->outage || random_between(0, 1) < h->failing_share)
        range_cache_failed(h->cache, f.offset, h->outage ? h->outage : "the connection dropped");
    else if (h->has_no_ranges)
        range_cache_arrived(h->cache, f.offset, h->bytes, h->size, h->size);
    else
        range_cache_arrived(h->cache, f.offset, h->bytes + f.offset, f.size < left ? f.size : left, h->size);
}

void mock_host_answer(mock_host *h) {
    h->round_trips += h->asked.count > 0;
    for (size_t i = h->asked.count; i-- > 0;) {
        if (random_between(0, 1) < h->late_share)
            continue;
        answer(h, h->asked.items[i]);
        h->asked.items[i] = h->asked.items[--h->asked.count];
    }
}

bool mock_host_open(void *user, const char *name, vast_pack **pack, vast_error *error) {
    (void)name;
    return range_cache_open(((mock_host *)user)->cache, pack, error);
}
