#include "gpu/buffer_pool.h"

#include <string.h>

static void remove_gap(buffer_pool *p, size_t index) {
    p->gaps.count--;
    memmove(&p->gaps.items[index], &p->gaps.items[index + 1], (p->gaps.count - index) * sizeof(buffer_span));
}

void buffer_pool_release(buffer_pool *p, buffer_span span) {
    size_t index = 0;
    RESERVE(p->gaps, p->gaps.count + 1);
    buffer_span *gaps = p->gaps.items;
    while (index < p->gaps.count && gaps[index].first + gaps[index].count < span.first)
        index++;
    while (index < p->gaps.count && gaps[index].first <= span.first + span.count) {
        span = (buffer_span){gaps[index].first < span.first ? gaps[index].first : span.first,
                             gaps[index].count + span.count};
        remove_gap(p, index);
    }
    memmove(&gaps[index + 1], &gaps[index], (p->gaps.count++ - index) * sizeof *gaps);
    gaps[index] = span;
}

static void grow(buffer_pool *p, size_t count) {
    size_t added = count + p->capacity / 2 + (1 << 20) / p->item_size;
    if (!p->buffer)
        p->buffer = gpu_buffer_create(p->kind, NULL, 0);
    gpu_buffer_grow(p->buffer, (p->capacity + added) * p->item_size);
    buffer_pool_release(p, (buffer_span){p->capacity, added});
    p->capacity += added;
}

buffer_span buffer_pool_upload(buffer_pool *p, const void *items, size_t count) {
    size_t index = 0;
    while (index < p->gaps.count && p->gaps.items[index].count < count)
        index++;
    if (index == p->gaps.count) {
        grow(p, count);
        index = p->gaps.count - 1;
    }
    buffer_span *gap = &p->gaps.items[index], span = {gap->first, count};
    *gap = (buffer_span){gap->first + count, gap->count - count};
    if (!gap->count)
        remove_gap(p, index);
    gpu_buffer_write(p->buffer, span.first * p->item_size, items, count * p->item_size);
    p->uploaded += count;
    return span;
}

void buffer_pool_destroy(buffer_pool *p) {
    gpu_buffer_destroy(p->buffer);
    free(p->gaps.items);
}
