#include "support/test.h"

enum { HEADER = 128 };

static void *allocate(void *user, size_t size, size_t alignment) {
    test_heap *heap = user;
    assert_in_range(alignment, 1, _Alignof(max_align_t));
    void *block = ++heap->calls == heap->refuse_call ? NULL : malloc(HEADER + size);
    if (!block)
        return NULL;
    memcpy(block, &size, sizeof size);
    heap->live_bytes += size;
    return memset((char *)block + HEADER, 0xa5, size);
}

static void release(void *user, void *memory, size_t size, size_t alignment) {
    (void)alignment;
    char *block = (char *)memory - HEADER;
    assert_memory_equal(block, &size, sizeof size);
    ((test_heap *)user)->live_bytes -= size;
    free(block);
}

vast_host test_host(test_heap *heap) {
    return (vast_host){.struct_size = sizeof(vast_host), .user = heap, .allocate = allocate, .release = release};
}

void sweep_allocations(vast_result (*work)(const vast_host *host)) {
    for (size_t refused = 1;; refused++) {
        test_heap heap = {.refuse_call = refused};
        vast_host host = test_host(&heap);
        vast_result result = work(&host);
        assert_int_equal(heap.live_bytes, 0);
        assert_int_equal(result, heap.calls < refused ? VAST_OK : VAST_ERR_MEMORY);
        if (heap.calls < refused) {
            assert_true(refused > 1);
            return;
        }
    }
}
