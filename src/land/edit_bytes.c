// Which cells have edits to store, and those edits to and from bytes. docs/land.md gives the layout.
#include "foliage/foliage.h"
#include "land/changes.h"
#include "land/edit_inbox.h"
#include "land/edit_journal.h"
#include "land/words.h"

enum { FIRST_EDIT = VASTI_HEAD + 8, EDITS_VERSION = 2 };
// Where each field starts among an edit's words. Version 1 ends before the ground.
enum { ID = 0, SPECIES_KEY = 2, KIND = 4, TAG = 5, POSE = 6, GROUND = 14, CELL_WIDTH = 15, EDIT_WORDS = 17 };

static size_t size_of(size_t count, size_t words) {
    return FIRST_EDIT + count * words * sizeof(uint32_t);
}

// A cursor counts the cells, and then the shapes. NULL past the last.
static const vasti_shape_edit *shape_at(const vast_land *land, size_t *cursor) {
    const vasti_shape_edits *shapes = &land->changes->shape_edits;
    const size_t cells = land->log->cells.count;
    *cursor = *cursor > cells ? *cursor : cells;
    return *cursor - cells < shapes->all.count ? &shapes->all.items[(*cursor)++ - cells] : NULL;
}

vast_result vast_land_edits_list(const vast_land *land, size_t *cursor, vast_cell_key *key, uint64_t *hash) {
    for (size_t i = *cursor; i < land->log->cells.count; i++)
        if (land->log->cells.items[i].list.edits.count) {
            *key = land->log->cells.items[i].key;
            *hash = land->log->cells.items[i].list.hash;
            *cursor = i + 1;
            return VAST_OK;
        }
    for (const vasti_shape_edit *shape; (shape = shape_at(land, cursor));)
        if (shape->stored.size) {
            *key = vasti_shape_edit_key(shape->key);
            *hash = shape->hash;
            return VAST_OK;
        }
    return VAST_ERR_NOT_FOUND;
}

vast_result vast_land_edits_unsaved(const vast_land *land, size_t *cursor, vast_cell_key *key) {
    for (size_t i = *cursor; i < land->log->cells.count; i++)
        if (land->log->cells.items[i].revision > land->log->saved_revision) {
            *key = land->log->cells.items[i].key;
            *cursor = i + 1;
            return VAST_OK;
        }
    for (const vasti_shape_edit *shape; (shape = shape_at(land, cursor));)
        if (shape->revision > land->log->saved_revision) {
            *key = vasti_shape_edit_key(shape->key);
            return VAST_OK;
        }
    return VAST_ERR_NOT_FOUND;
}

uint64_t vast_land_edits_revision(const vast_land *land) {
    return land->log->revision;
}

void vast_land_edits_saved(vast_land *land, uint64_t revision) {
    land->log->ever_saved = true;
    if (revision > land->log->saved_revision && revision <= land->log->revision)
        land->log->saved_revision = revision;
    vasti_shape_edits_prune(land);
}

uint32_t vast_land_edits_ever_saved(const vast_land *land) {
    return land->log->ever_saved && !land->log->is_unsavable;
}

static void split(uint64_t value, uint32_t *words) {
    words[0] = (uint32_t)value;
    words[1] = (uint32_t)(value >> 32);
}

static uint64_t joined(const uint32_t *words) {
    return words[0] | (uint64_t)words[1] << 32;
}

static void edit_to_words(const vasti_edit *edit, uint32_t *words) {
    uint64_t width;
    memcpy(&width, &edit->cell_m, sizeof width);
    split(edit->plant.id, words + ID);
    split(edit->species_key, words + SPECIES_KEY);
    words[KIND] = edit->kind;
    words[TAG] = edit->plant.tag;
    memcpy(words + POSE, (const char *)&edit->plant + offsetof(vast_placement, pos), (GROUND - POSE) * sizeof *words);
    memcpy(words + GROUND, &edit->ground_m, sizeof *words);
    split(width, words + CELL_WIDTH);
}

static vasti_edit edit_from_words(const uint32_t *words) {
    vasti_edit edit = {.plant = {.id = joined(words + ID), .tag = words[TAG]},
                       .species_key = joined(words + SPECIES_KEY),
                       .kind = (uint8_t)words[KIND]};
    uint64_t width = joined(words + CELL_WIDTH);
    memcpy((char *)&edit.plant + offsetof(vast_placement, pos), words + POSE, (GROUND - POSE) * sizeof *words);
    memcpy(&edit.ground_m, words + GROUND, sizeof *words);
    memcpy(&edit.cell_m, &width, sizeof width);
    return edit;
}

size_t vast_land_edits_encode(const vast_land *land, const vast_cell_key *key, void *bytes, size_t capacity) {
    const vasti_shape_edit *shape = vasti_shape_edit_find(land, key);
    if (shape && shape->stored.size && capacity >= shape->stored.size)
        memcpy(bytes, shape->stored.bytes, shape->stored.size);
    if (shape)
        return shape->stored.size;
    const vasti_edited *edited = vasti_edit_log_find(land->log, key);
    size_t count = edited ? edited->list.edits.count : 0, size = count ? size_of(count, EDIT_WORDS) : 0;
    if (!count || capacity < size)
        return size;
    unsigned char *out = bytes;
    vasti_put_head(out, "VEDT", EDITS_VERSION);
    vasti_put_word(out + VASTI_HEAD, 1, (uint32_t)count);
    vasti_put_word(out + VASTI_HEAD + 4, 1, 0);
    for (size_t i = 0; i < count; i++) {
        uint32_t words[EDIT_WORDS];
        edit_to_words(&edited->list.edits.items[i], words);
        for (size_t w = 0; w < EDIT_WORDS; w++)
            vasti_put_word(out + FIRST_EDIT + 4 * w * count + i, count, words[w]);
    }
    return size;
}

static vast_result read_head(const unsigned char *in, size_t size, size_t *count, size_t *stored_words,
                             vast_error *error) {
    VASTI_TRY(vasti_check_head(in, size, "VEDT", EDITS_VERSION, "list of edits", error));
    *count = vasti_get_word(in + VASTI_HEAD, 1);
    *stored_words = vasti_get_word(in + 4, 1) == 1 ? GROUND : EDIT_WORDS;
    if (*count > VAST_MAX_PATCH_PLANTS || size_of(*count, *stored_words) != size ||
        vasti_get_word(in + VASTI_HEAD + 4, 1))
        return vasti_fail(error, VAST_ERR_CORRUPT, "a cell lists %zu edits, but has %zu bytes", *count, size);
    return VAST_OK;
}

static uint32_t word_of(const unsigned char *in, size_t count, size_t edit, size_t word) {
    return vasti_get_word(in + FIRST_EDIT + 4 * word * count + edit, count);
}

vast_result vasti_edit_bytes_count(const unsigned char *bytes, size_t size, uint64_t *fellings, uint64_t *plantings,
                                   vast_error *error) {
    size_t count, stored_words;
    VASTI_TRY(read_head(bytes, size, &count, &stored_words, error));
    for (size_t i = 0; i < count; i++)
        ++*(word_of(bytes, count, i, KIND) == VASTI_FELLED ? fellings : plantings);
    return VAST_OK;
}

// What they say is checked when they are made again, and one that makes no sense is then unmatched.
static vast_result read_edits(const vast_land *land, const unsigned char *in, size_t size, vasti_edit_list *list,
                              vast_error *error) {
    size_t count, stored_words;
    VASTI_TRY(read_head(in, size, &count, &stored_words, error));
    VASTI_TRY(VASTI_RESERVE(&land->host, list->edits, count, error));
    for (size_t i = 0; i < count; i++) {
        uint32_t words[EDIT_WORDS] = {0};
        for (size_t w = 0; w < stored_words; w++)
            words[w] = word_of(in, count, i, w);
        if (words[KIND] >= VASTI_EDIT_KINDS)
            return vasti_fail(error, VAST_ERR_CORRUPT, "edit %zu of a cell is of no known kind", i);
        list->edits.items[list->edits.count++] = edit_from_words(words);
        // Version 1 does not say how wide its cells were, so from now on it is held to these.
        if (stored_words < EDIT_WORDS)
            list->edits.items[i].cell_m = land->layout.cell_m;
    }
    list->hash = vasti_edits_hash(list);
    return VAST_OK;
}

vast_result vast_land_edits_decode(vast_land *land, const vast_cell_key *key, const void *bytes, size_t size,
                                   vast_error *error) {
    if (key->grid == VAST_GRID_SHAPES && !key->level && !key->y && !key->z)
        return vasti_shape_edit_decode(land, (uint64_t)key->x, bytes, size, error);
    if (key->grid != VAST_GRID_PLANTS || key->level || key->y || vasti_land_loaded(land, key))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "edits are for a shape, or a cell of plants that is not loaded");
    vasti_edit_list list = {0};
    vast_result result = read_edits(land, bytes, size, &list, error);
    if (result == VAST_OK)
        result = vasti_edit_log_replace(land->log, key, &list, error);
    if (result == VAST_OK) {
        vasti_journal_note_cell(land, key, &list);
        vasti_inbox_lose_track(land);
    }
    // Its props may clear the cells round it.
    if (result == VAST_OK && land->foliage->has_props)
        vasti_land_redo_plants_round(land, key);
    VASTI_RELEASE_ARRAY(&land->host, list.edits);
    return result;
}
