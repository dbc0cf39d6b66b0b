#include "world/bake/baking.h"

bool baking_finish_piece(baking *b, const piece *done, vast_error *error) {
    const cell_folder *source = &done->source;
    if (done->kept)
        return !b->old || vast_pack_writer_copy(b->writer, b->old, &source->key, error) == VAST_OK;
    // Its stamp would vouch for bytes that it was not made from.
    for (size_t i = 0; i < source->files.count; i++) {
        const listed_file *file = &b->w->folder.listing.items[source->files.first + i];
        if (!listed_file_is_current(b->w->folder.root.text, file))
            return fail(error, "%s changed while it was being baked; try again", file->name);
    }
    const vast_pack_entry *entry = vast_pack_writer_find(b->writer, &source->key);
    uint64_t stamp = plan_stamp(b->plan, done, entry ? entry->species_end : 0);
    return vast_pack_writer_stamp(b->writer, &source->key, stamp, error) == VAST_OK;
}
