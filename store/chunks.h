// A record is a run of chunks: a 64-bit length, the bytes, and padding to a multiple of 8. Structs with no pointers are
// stored as they are, `struct_size` and all, so a pack grows exactly as the API does.
#ifndef VASTI_CHUNKS_H
#define VASTI_CHUNKS_H

#include "base/memory.h"

// The fewest bytes that a chunk takes unless it is empty, which bounds any count that a record claims.
enum { VASTI_LEAST_CHUNK = 16 };

typedef VASTI_ARRAY(unsigned char) vasti_bytes;

typedef struct vasti_writer {
    const vast_host *host;
    vasti_bytes *out;
    vast_error *error;
    size_t start; // Of the record, in `out`.
} vasti_writer;

// What it takes points into the record.
typedef struct vasti_reader {
    const unsigned char *at;
    size_t left;
    vast_error *error;
} vasti_reader;

vast_result vasti_put(const vasti_writer *w, const void *items, size_t count, size_t item_size);
// A chunk of zeros, to be filled from `at` in the writer's bytes.
vast_result vasti_put_room(const vasti_writer *w, uint64_t count, size_t item_size, size_t *at);
// Adds a zero byte.
vast_result vasti_put_bytes(const vasti_writer *w, const void *bytes, size_t size);
// NULL is empty.
vast_result vasti_put_text(const vasti_writer *w, const char *text);

vast_result vasti_take(vasti_reader *r, size_t item_size, const void **items, size_t *count);
vast_result vasti_take_bytes(vasti_reader *r, const void **bytes, size_t *size);
vast_result vasti_take_text(vasti_reader *r, const char **text);
vast_result vasti_take_struct(vasti_reader *r, void *ours, size_t size);
#define vasti_malformed(r) vasti_fail((r)->error, VAST_ERR_CORRUPT, "the file is damaged: a record is malformed")

#endif
