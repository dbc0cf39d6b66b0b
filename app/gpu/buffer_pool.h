// One GPU buffer that many cells share, so that one call can draw them all. It grows when it must.
#ifndef APP_GPU_BUFFER_POOL_H
#define APP_GPU_BUFFER_POOL_H

#include "base/memory.h"
#include "gpu/buffer.h"

typedef struct buffer_span {
    size_t first, count;
} buffer_span;

// Zero it, and set its kind and the size of an item.
typedef struct buffer_pool {
    gpu_buffer_kind kind;
    size_t item_size, capacity;
    gpu_buffer *buffer;      // NULL until the first upload.
    ARRAY(buffer_span) gaps; // In order, and never touching.
    uint64_t uploaded;       // Items, ever.
} buffer_pool;

buffer_span buffer_pool_upload(buffer_pool *p, const void *items, size_t count);
void buffer_pool_release(buffer_pool *p, buffer_span span);
void buffer_pool_destroy(buffer_pool *p);

#endif
