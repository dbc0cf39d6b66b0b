// A cell's edits to and from bytes, in the order that they were made. docs/land.md gives the layout.
#include "land/land.h"
#include "land/words.h"

enum { FIRST_EDIT = VASTI_HEAD + 8, EDIT_WORDS = 14, FLOAT_WORDS = 8, FIRST_FLOAT = 6 };

static size_t size_of(size_t count) {
    return FIRST_EDIT + count * EDIT_WORDS * sizeof(uint32_t);
}

vast_result vast_land_edits_unsaved(const vast_land *land, size_t *cursor, vast_cell_key *key) {
    for (size_t i = *cursor; i < land->edited.count; i++)
        if (land->edited.items[i].revision > land->saved_revision) {
            *key = land->edited.items[i].key;
            *cursor = i + 1;
            return VAST_OK;
        }
    return VAST_ERR_NOT_FOUND;
}

uint64_t vast_land_edits_revision(const vast_land *land) {
    return land->revision;
}

void vast_land_edits_saved(vast_land *land, uint64_t revision) {
    if (revision > land->saved_revision && revision <= land->revision)
        land->saved_revision = revision;
}

size_t vast_land_edits_encode(const vast_land *land, const vast_cell_key *key, void *bytes, size_t capacity) {
    const vasti_edited *edited = vasti_land_edited(land, key);
    size_t count = edited ? edited->edits.count : 0;
    if (!count || capacity < size_of(count))
        return count ? size_of(count) : 0;
    unsigned char *out = bytes;
    vasti_put_head(out, "VEDT");
    vasti_put_word(out + VASTI_HEAD, 1, (uint32_t)count);
    vasti_put_word(out + VASTI_HEAD + 4, 1, 0);
    for (size_t i = 0; i < count; i++) {
        const vasti_edit *edit = &edited->edits.items[i];
        uint32_t words[EDIT_WORDS] = {(uint32_t)edit->plant.id,
                                      (uint32_t)(edit->plant.id >> 32),
                                      (uint32_t)edit->species_key,
                                      (uint32_t)(edit->species_key >> 32),
                                      edit->felled,
                                      edit->plant.tag};
        memcpy(words + FIRST_FLOAT, (const char *)&edit->plant + offsetof(vast_placement, pos), 4 * FLOAT_WORDS);
        for (size_t w = 0; w < EDIT_WORDS; w++)
            vasti_put_word(out + FIRST_EDIT + 4 * w * count + i, count, words[w]);
    }
    return size_of(count);
}

// What they say is checked when they are made again, and one that makes no sense is then unmatched.
vast_result vast_land_edits_decode(vast_land *land, const vast_cell_key *key, const void *bytes, size_t size,
                                   vast_error *error) {
    const unsigned char *in = bytes;
    if (key->grid != VAST_GRID_PLANTS || key->level || key->y ||
        vast_streamer_find(land->streamer, key, NULL) == VAST_OK)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "edits are for a cell of plants that is not loaded");
    VASTI_TRY(vasti_check_head(in, size, "VEDT", "list of edits", error));
    size_t count = vasti_get_word(in + VASTI_HEAD, 1);
    if (count > VAST_MAX_PATCH_PLANTS || size_of(count) != size || vasti_get_word(in + VASTI_HEAD + 4, 1))
        return vasti_fail(error, VAST_ERR_CORRUPT, "a cell lists %zu edits, but has %zu bytes", count, size);
    vasti_edited *edited;
    VASTI_TRY(vasti_land_reserve_edits(land, key, count, &edited, error));
    for (size_t i = 0; i < count; i++) {
        uint32_t words[EDIT_WORDS];
        for (size_t w = 0; w < EDIT_WORDS; w++)
            words[w] = vasti_get_word(in + FIRST_EDIT + 4 * w * count + i, count);
        vasti_edit *edit = &edited->edits.items[i];
        *edit = (vasti_edit){.plant = {.id = words[0] | (uint64_t)words[1] << 32, .tag = words[5]},
                             .species_key = words[2] | (uint64_t)words[3] << 32,
                             .felled = words[4] != 0};
        memcpy((char *)&edit->plant + offsetof(vast_placement, pos), words + FIRST_FLOAT, 4 * FLOAT_WORDS);
    }
    edited->edits.count = count;
    edited->revision = 0;
    edited->checked = false;
    return VAST_OK;
}
