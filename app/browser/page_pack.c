// The ranges of a pack that the engine wants, and the script's answers. Offsets are doubles, as the script's are.
#include "base/memory.h"
#include "browser/page.h"

typedef struct byte_range {
    uint64_t offset;
    size_t size;
} byte_range;

static range_cache *cache;
static ARRAY(byte_range) wanted;

static void want(void *user, uint64_t offset, size_t size) {
    (void)user;
    PUSH(wanted, (byte_range){offset, size});
}

range_cache *page_pack(void) {
    return cache;
}

void page_pack_open(void) {
    cache = range_cache_create(&(range_cache_desc){.fetch = want});
}

void page_pack_close(void) {
    range_cache_destroy(cache);
    cache = NULL;
    wanted.count = 0;
}

// After each step the script starts to fetch these, and then has them forgotten.
FOR_SCRIPT size_t page_range_count(void) {
    return wanted.count;
}
FOR_SCRIPT double page_range_offset(size_t index) {
    return (double)wanted.items[index].offset;
}
FOR_SCRIPT size_t page_range_size(size_t index) {
    return wanted.items[index].size;
}
FOR_SCRIPT void page_forget_ranges(void) {
    wanted.count = 0;
}

FOR_SCRIPT void page_range_arrived(double offset, const void *data, size_t size, double pack_size) {
    range_cache_arrived(cache, (uint64_t)offset, data, size, (uint64_t)pack_size);
}

FOR_SCRIPT void page_range_failed(double offset, const char *message) {
    range_cache_failed(cache, (uint64_t)offset, message);
}
