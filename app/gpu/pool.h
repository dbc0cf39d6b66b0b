// One GPU buffer that many cells share, so that one call can draw them all. It grows when it must.
#ifndef APP_POOL_H
#define APP_POOL_H

#include "base/memory.h"
#include "gpu/gl.h"

typedef struct pool_span {
    size_t first, count;
} pool_span;

// Zero it, and set the size of an item.
typedef struct pool {
    size_t item_size, capacity;
    GLuint buffer;
    ARRAY(pool_span) gaps; // In order, and never touching.
    uint64_t uploaded;     // Items, ever.
} pool;

pool_span pool_upload(pool *p, const void *items, size_t count);
void pool_release(pool *p, pool_span span);
void pool_destroy(pool *p);

#endif
