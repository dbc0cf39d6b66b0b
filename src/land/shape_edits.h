// How a land's shapes differ from its world's: those that were set or removed while it ran, as the bytes that are
// saved.
#ifndef VASTI_LAND_SHAPE_EDITS_H
#define VASTI_LAND_SHAPE_EDITS_H

#include "land/land.h"

enum { VASTI_MOST_SHAPE_BYTES = 152 + 20 * VAST_MAX_SHAPE_POINTS };

typedef struct vasti_shape_bytes {
    unsigned char *bytes; // NULL for none.
    size_t size;
} vasti_shape_bytes;

typedef struct vasti_shape_edit {
    uint64_t key;
    vasti_shape_bytes stored; // A shape or a removal. None once the land is as the world again.
    vasti_shape_bytes worlds; // The world's own shape with this key.
    uint64_t hash;            // Of what is stored.
    uint64_t revision;        // Of the land's edits, after it was made.
    bool unmatched;           // It is not in the land, or not whole.
} vasti_shape_edit;

typedef struct vasti_shape_edits {
    VASTI_ARRAY(vasti_shape_edit) all;
    vasti_cell_map by_key;
} vasti_shape_edits;

static inline vast_cell_key vasti_shape_edit_key(uint64_t key) {
    return (vast_cell_key){.grid = VAST_GRID_SHAPES, .x = (int64_t)key};
}

void vasti_shape_edits_release(vasti_shape_edits *edits, const vast_host *host);
// NULL if there is none, or the key is no shape's.
const vasti_shape_edit *vasti_shape_edit_find(const vast_land *land, const vast_cell_key *key);
// As `vast_land_edits_decode`.
vast_result vasti_shape_edit_decode(vast_land *land, uint64_t key, const void *bytes, size_t size, vast_error *error);
// Likewise, but it is unsaved.
vast_result vasti_shape_edit_receive(vast_land *land, uint64_t key, const void *bytes, size_t size, vast_error *error);
// Forgets those that store nothing, once that has been saved.
void vasti_shape_edits_prune(vast_land *land);

// ---- In shape_bytes.c

// A NULL shape gives a removal.
vast_result vasti_shape_encode(const vast_land *land, const vast_land_shape *shape, vasti_shape_bytes *out,
                               vast_error *error);
// Gives NULL for a removal, and for a shape that this land cannot have. An effect whose material or species the land
// lacks is left out. `is_whole` says whether nothing was.
vast_result vasti_shape_decode(const vast_land *land, uint64_t key, const unsigned char *bytes, size_t size,
                               vasti_land_shape **out, bool *is_whole, vast_error *error);

#endif
