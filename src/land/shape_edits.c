#include "land/shape_edits.h"
#include "land/changes.h"
#include "land/edit_inbox.h"
#include "land/edit_journal.h"
#include "land/relief.h"
#include "land/words.h"

#include <string.h>

static void release_bytes(const vast_host *host, vasti_shape_bytes *own) {
    vasti_release(host, own->bytes, own->size, 1);
    *own = (vasti_shape_bytes){0};
}

static bool are_equal(vasti_shape_bytes a, vasti_shape_bytes b) {
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

void vasti_shape_edits_release(vasti_shape_edits *edits, const vast_host *host) {
    for (size_t i = 0; i < edits->all.count; i++) {
        release_bytes(host, &edits->all.items[i].stored);
        release_bytes(host, &edits->all.items[i].worlds);
    }
    VASTI_RELEASE_ARRAY(host, edits->all);
    vasti_cell_map_release(&edits->by_key, host);
}

const vasti_shape_edit *vasti_shape_edit_find(const vast_land *land, const vast_cell_key *key) {
    const vasti_shape_edits *edits = &land->changes->shape_edits;
    const size_t place = vasti_cell_map_get(&edits->by_key, key);
    return place ? &edits->all.items[place - 1] : NULL;
}

void vasti_shape_edits_prune(vast_land *land) {
    vasti_shape_edits *edits = &land->changes->shape_edits;
    for (size_t i = edits->all.count; i-- > 0;) {
        vasti_shape_edit *edit = &edits->all.items[i];
        if (edit->stored.size || edit->revision > land->log->saved_revision)
            continue;
        const vast_cell_key gone = vasti_shape_edit_key(edit->key);
        release_bytes(&land->host, &edit->worlds);
        *edit = edits->all.items[--edits->all.count];
        const vast_cell_key moved = vasti_shape_edit_key(edit->key);
        vasti_cell_map_put(&edits->by_key, &moved, i + 1);
        vasti_cell_map_remove(&edits->by_key, &gone);
    }
}

// ---- Reading the land's shapes

const vast_land_shape *vast_land_find_shape(const vast_land *land, uint64_t key) {
    const vasti_change *waiting = vasti_land_waiting(land, VASTI_CHANGE_SHAPE, key);
    const vasti_land_shape *shape = waiting ? waiting->shape : vasti_shape_set_find(land->shapes, key);
    return shape ? &shape->desc : NULL;
}

const vast_land_shape *vast_land_next_shape(const vast_land *land, size_t *cursor) {
    const size_t applied = land->shapes->all.count;
    while (*cursor < applied) {
        const vasti_land_shape *shape = land->shapes->all.items[(*cursor)++];
        if (!vasti_land_waiting(land, VASTI_CHANGE_SHAPE, shape->desc.key))
            return &shape->desc;
    }
    while (*cursor - applied < land->changes->waiting.count) {
        const vasti_land_shape *shape = land->changes->waiting.items[(*cursor)++ - applied].shape;
        if (shape)
            return &shape->desc;
    }
    return NULL;
}

// ---- Editing

// Finds a key's record, or adds one that stores nothing. With none, the land's shape is still the world's.
static vast_result begin_edit(vast_land *land, uint64_t key, vasti_shape_edit **out, vast_error *error) {
    vasti_shape_edits *edits = &land->changes->shape_edits;
    const vast_cell_key lookup = vasti_shape_edit_key(key);
    size_t place = vasti_cell_map_get(&edits->by_key, &lookup);
    if (!place) {
        vasti_shape_edit made = {.key = key};
        const vast_land_shape *worlds = vast_land_find_shape(land, key);
        VASTI_TRY(VASTI_RESERVE(&land->host, edits->all, edits->all.count + 1, error));
        VASTI_TRY(vasti_cell_map_reserve(&edits->by_key, &land->host, edits->all.count + 1, error));
        if (worlds)
            VASTI_TRY(vasti_shape_encode(land, worlds, &made.worlds, error));
        place = ++edits->all.count;
        edits->all.items[place - 1] = made;
        vasti_cell_map_put(&edits->by_key, &lookup, place);
    }
    *out = &edits->all.items[place - 1];
    return VAST_OK;
}

// Gives the land a shape or none, and the record its bytes. It takes both, even if it fails.
static vast_result end_edit(vast_land *land, vasti_shape_edit *edit, vasti_land_shape *shape, vasti_shape_bytes stored,
                            bool is_new, vast_error *error) {
    vast_result result = VAST_OK;
    const bool is_same = are_equal(stored, edit->stored);
    if (is_same)
        vasti_land_shape_destroy(&land->host, shape);
    else if ((result = vasti_land_change(land, &(vasti_change){VASTI_CHANGE_SHAPE, edit->key, .shape = shape},
                                         error)) == VAST_OK)
        edit->revision = is_new ? ++land->log->revision : edit->revision;
    release_bytes(&land->host, result == VAST_OK ? &edit->stored : &stored);
    VASTI_TRY(result);
    edit->stored = stored;
    edit->hash = stored.size ? vast_hash(0, stored.bytes, stored.size) : 0;
    edit->unmatched = false;
    if (!is_same)
        vasti_journal_note_shape(land, edit->key, edit->hash);
    return VAST_OK;
}

// Takes the shape, even if it fails.
static vast_result edit_shape(vast_land *land, uint64_t key, vasti_land_shape *shape, vast_error *error) {
    vasti_shape_edit *edit;
    vasti_shape_bytes stored = {0};
    vast_result result = begin_edit(land, key, &edit, error);
    if (result == VAST_OK && (shape || edit->worlds.size))
        result = vasti_shape_encode(land, shape ? &shape->desc : NULL, &stored, error);
    if (result != VAST_OK) {
        vasti_land_shape_destroy(&land->host, shape);
        return result;
    }
    if (are_equal(stored, edit->worlds))
        release_bytes(&land->host, &stored);
    vasti_inbox_predict_shape(land, key);
    return end_edit(land, edit, shape, stored, true, error);
}

vast_result vast_land_set_shape(vast_land *land, const vast_land_shape *shape, vast_error *error) {
    vasti_land_shape *own;
    VASTI_TRY(vasti_land_shape_read(land, shape, 0, &own, error));
    return edit_shape(land, own->desc.key, own, error);
}

vast_result vast_land_remove_shape(vast_land *land, uint64_t key, vast_error *error) {
    const vast_cell_key lookup = vasti_shape_edit_key(key);
    const vasti_shape_edit *edit = vasti_shape_edit_find(land, &lookup);
    if (!vast_land_find_shape(land, key) && !(edit && edit->unmatched))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the land has no shape with the key %llu",
                          (unsigned long long)key);
    return edit_shape(land, key, NULL, error);
}

static vast_result take_bytes(vast_land *land, uint64_t key, const void *bytes, size_t size, bool is_new,
                              vast_error *error) {
    vasti_shape_edit *edit;
    vasti_land_shape *shape = NULL;
    bool is_whole = true, is_removal = false;
    if (size)
        VASTI_TRY(vasti_shape_bytes_check(bytes, size, &is_removal, error));
    VASTI_TRY(begin_edit(land, key, &edit, error));
    if (size || edit->worlds.size)
        VASTI_TRY(vasti_shape_decode(land, key, size ? bytes : edit->worlds.bytes, size ? size : edit->worlds.size,
                                     &shape, &is_whole, error));
    const vasti_shape_bytes stored = {size ? vasti_allocate(&land->host, size, 1, error) : NULL, size};
    if (size && !stored.bytes) {
        vasti_land_shape_destroy(&land->host, shape);
        return VAST_ERR_MEMORY;
    }
    if (size)
        memcpy(stored.bytes, bytes, size);
    VASTI_TRY(end_edit(land, edit, shape, stored, is_new, error));
    edit->revision = is_new ? edit->revision : 0;
    edit->unmatched = !is_whole || (is_removal && !edit->worlds.size);
    return VAST_OK;
}

vast_result vasti_shape_edit_decode(vast_land *land, uint64_t key, const void *bytes, size_t size, vast_error *error) {
    VASTI_TRY(take_bytes(land, key, bytes, size, false, error));
    vasti_inbox_lose_track(land);
    return VAST_OK;
}

vast_result vasti_shape_edit_receive(vast_land *land, uint64_t key, const void *bytes, size_t size, vast_error *error) {
    const vast_cell_key lookup = vasti_shape_edit_key(key);
    return size || vasti_shape_edit_find(land, &lookup) ? take_bytes(land, key, bytes, size, true, error) : VAST_OK;
}
