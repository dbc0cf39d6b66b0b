#include "records.h"

#include <stdbool.h>
#include <string.h>

// A game may well join the name to a folder of its own, so it must not lead out of one, on any system.
static bool stays_inside(const char *name) {
    for (const char *part = name;; part += strcspn(part, "/") + 1) {
        size_t length = strcspn(part, "/");
        if (strspn(part, ".") >= length || strcspn(part, "\\:") < length)
            return false;
        if (!part[length])
            return true;
    }
}

vast_result vasti_files_encode(const vasti_writer *w, const vast_cell_files *cell) {
    VASTI_TRY(vasti_put_text(w, cell->cell_name));
    for (size_t i = 0; i < cell->count; i++) {
        const vast_file *file = &cell->files[i];
        if (!file->name || !stays_inside(file->name))
            return vasti_fail(w->error, VAST_ERR_ARGUMENT,
                              "\"%s\" cannot name a cell's file: it must stay in its folder, and have no \\ or :",
                              file->name ? file->name : "");
        VASTI_TRY(vasti_put_text(w, file->name));
        VASTI_TRY(vasti_put_bytes(w, file->bytes, file->size));
    }
    return VAST_OK;
}

vast_result vasti_files_decode(const vast_host *host, vasti_files_record *record, vast_error *error) {
    vasti_reader r = {record->bytes.items, record->bytes.count, error};
    VASTI_TRY(vasti_take_text(&r, &record->cell.cell_name));
    for (record->files.count = 0; r.left; record->files.count++) {
        VASTI_TRY(VASTI_RESERVE(host, record->files, record->files.count + 1, error));
        vast_file *file = &record->files.items[record->files.count];
        VASTI_TRY(vasti_take_text(&r, &file->name));
        VASTI_TRY(vasti_take_bytes(&r, &file->bytes, &file->size));
        if (!stays_inside(file->name))
            return vasti_malformed(&r);
    }
    record->cell.files = record->files.items;
    record->cell.count = record->files.count;
    return VAST_OK;
}

void vasti_files_release(const vast_host *host, vasti_files_record *record) {
    VASTI_RELEASE_ARRAY(host, record->bytes);
    VASTI_RELEASE_ARRAY(host, record->files);
}
