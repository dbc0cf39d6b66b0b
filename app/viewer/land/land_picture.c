#include "viewer/land/land_picture.h"

void land_picture_destroy(land_renderer **renderer, streaming **stream) {
    streaming_destroy(*stream);
    land_renderer_destroy(*renderer);
    *stream = NULL;
    *renderer = NULL;
}

// The viewer saves each edit as it is made, so none of them is unsaved.
static bool copy_edits(const vast_land *from, vast_land *to, vast_error *error) {
    ARRAY(uint8_t) encoded = {0};
    vast_cell_key key;
    uint64_t hash;
    bool ok = true;
    for (size_t cursor = 0; ok && vast_land_edits_list(from, &cursor, &key, &hash) == VAST_OK;) {
        size_t size = vast_land_edits_encode(from, &key, NULL, 0);
        RESERVE(encoded, size);
        vast_land_edits_encode(from, &key, encoded.items, size);
        ok = vast_land_edits_decode(to, &key, encoded.items, size, error) == VAST_OK;
    }
    free(encoded.items);
    if (vast_land_edits_ever_saved(from))
        vast_land_edits_saved(to, vast_land_edits_revision(to));
    return ok;
}

bool land_picture_create(landscape *l, const scene_options *options, const vast_pos *zero, vast_land **land,
                         land_renderer **renderer, streaming **stream, vast_error *error) {
    if (*renderer)
        return true;
    vast_land *made = NULL;
    bool ok = landscape_create_land(l, options, zero, &made, renderer, error) && copy_edits(*land, made, error) &&
              streaming_create(made, l, *renderer, options->threads, stream, error);
    if (!ok)
        land_picture_destroy(renderer, stream);
    vast_land_destroy(ok ? *land : made);
    *land = ok ? made : *land;
    return ok;
}
