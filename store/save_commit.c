// Writing to a save's file. No step overwrites a row that the head on the disk still names.
//
// This relies on a disk writing one sector whole or not at all, as PostgreSQL does for its control file.
#include "save_file.h"

#include <string.h>

// The file is compacted once it is twice as long as its rows need, and this much more.
enum { SLACK_BYTES = 1 << 14 };

// Writes rows after those that `head` names, a window at a time, and makes `head` name them too.
typedef struct row_writer {
    vasti_file *file;
    vasti_save_head head;
    unsigned char *window;
    size_t held;
} row_writer;

static vast_result flush(row_writer *w, vast_error *error) {
    VASTI_TRY(vasti_file_write(w->file, w->head.end, w->window, w->held, error));
    w->head.end += w->held;
    w->held = 0;
    return VAST_OK;
}

static vast_result put(row_writer *w, const void *bytes, size_t size, vast_error *error) {
    for (size_t done = 0; done < size;) {
        size_t piece = size - done < VASTI_WINDOW - w->held ? size - done : VASTI_WINDOW - w->held;
        memcpy(w->window + w->held, (const char *)bytes + done, piece);
        done += piece, w->held += piece;
        if (w->held == VASTI_WINDOW)
            VASTI_TRY(flush(w, error));
    }
    return VAST_OK;
}

static vast_result put_rows(row_writer *w, const vasti_save_row *rows, size_t count, vast_error *error) {
    for (size_t i = 0; i < count; i++) {
        const vasti_row *row = &rows[i].row;
        const vasti_row_head head = {row->key, row->seal, rows[i].stamp, row->size};
        w->head.sum = vast_hash(w->head.sum, &head, sizeof head);
        VASTI_TRY(put(w, &head, sizeof head, error));
        VASTI_TRY(put(w, row->packed, row->size, error));
    }
    return VAST_OK;
}

static vast_result write_sector(vasti_save_file *save, const unsigned char *sector, vast_error *error) {
    VASTI_TRY(vasti_file_write(&save->file, 0, sector, VASTI_SECTOR, error));
    return vasti_file_sync(&save->file, error);
}

// A head whose write failed may be on the disk all the same. The last good one goes back before its rows are reused.
static vast_result withdraw_failed_head(vasti_save_file *save, vast_error *error) {
    if (memcmp(save->sector, save->failed_sector, VASTI_SECTOR) != 0)
        VASTI_TRY(write_sector(save, save->sector, error));
    memcpy(save->failed_sector, save->sector, VASTI_SECTOR);
    return VAST_OK;
}

static vast_result write_all(vasti_save_file *save, row_writer *w, const vasti_save_row *changes, size_t count,
                             vast_error *error) {
    // A head that names no rows yet is to name them all.
    if (w->head.start == w->head.end)
        VASTI_TRY(put_rows(w, save->rows.items, save->rows.count, error));
    VASTI_TRY(put_rows(w, changes, count, error));
    VASTI_TRY(flush(w, error));
    VASTI_TRY(vasti_file_sync(&save->file, error));
    vasti_save_sector(&w->head, save->failed_sector);
    VASTI_TRY(write_sector(save, save->failed_sector, error));
    memcpy(save->sector, save->failed_sector, VASTI_SECTOR);
    save->head = w->head;
    save->first_version = false;
    return VAST_OK;
}

// Writes the changes after the rows that `head` names, and then the head.
static vast_result append(vasti_save_file *save, vasti_save_head head, const vasti_save_row *changes, size_t count,
                          vast_error *error) {
    VASTI_TRY(withdraw_failed_head(save, error));
    row_writer w = {&save->file, head, .window = save->window};
    vast_result result = write_all(save, &w, changes, count, error);
    if (result != VAST_OK && withdraw_failed_head(save, NULL) == VAST_OK)
        vasti_file_shorten(&save->file, save->head.end);
    return result;
}

static vasti_save_head empty_head(const vasti_save_file *save, uint64_t at) {
    return (vasti_save_head){save->head.world_id, at, at, 0};
}

// Moves the rows to the start, by way of the end if they are in their own way. A failure only leaves the file long.
static void compact(vasti_save_file *save) {
    if (save->head.start < VASTI_SECTOR + save->row_bytes &&
        append(save, empty_head(save, save->head.end), NULL, 0, NULL) != VAST_OK)
        return;
    if (append(save, empty_head(save, VASTI_SECTOR), NULL, 0, NULL) == VAST_OK)
        vasti_file_shorten(&save->file, save->head.end);
}

static vast_result replaced(vast_error *error) {
    return vasti_fail(error, VAST_ERR_IO,
                      "the save was replaced or removed while it was open; open it again to go on with what is there");
}

static vast_result check_is_ours(const vasti_save_file *save, const vasti_file *file, vast_error *error) {
    unsigned char sector[VASTI_SECTOR];
    uint64_t size;
    VASTI_TRY(vasti_file_size(file, &size, error));
    if (size < save->head.end)
        return replaced(error);
    VASTI_TRY(vasti_file_read(file, 0, sector, sizeof sector, error));
    return memcmp(sector, save->sector, sizeof sector) == 0 || memcmp(sector, save->failed_sector, sizeof sector) == 0
               ? VAST_OK
               : replaced(error);
}

// A sync client may have put a copy in its place, which serves as well. Any other file holds somebody's game.
static vast_result follow_name(vasti_save_file *save, vast_error *error) {
    if (!vasti_file_has_moved(&save->file))
        return check_is_ours(save, &save->file, error);
    vasti_file named = {0};
    vast_result result = vasti_file_open(&named, save->file.path, true, error);
    if (result == VAST_ERR_IO)
        result = replaced(error);
    if (result == VAST_OK)
        result = vasti_file_lock(&named, error);
    if (result == VAST_OK)
        result = check_is_ours(save, &named, error);
    vasti_file_close(result == VAST_OK ? &save->file : &named);
    if (result == VAST_OK)
        save->file = named;
    return result;
}

vast_result vasti_save_file_commit(vasti_save_file *save, vasti_save_row *changes, size_t count, vast_error *error) {
    VASTI_TRY(vasti_save_file_reserve(save, count, error));
    VASTI_TRY(follow_name(save, error));
    if (!count)
        return withdraw_failed_head(save, error);
    VASTI_TRY(append(save, save->first_version ? empty_head(save, save->head.end) : save->head, changes, count, error));
    for (size_t i = 0; i < count; i++)
        vasti_save_file_put(save, &changes[i]);
    if (save->head.end > 2 * save->row_bytes + SLACK_BYTES)
        compact(save);
    // It may have been replaced during the write.
    return follow_name(save, error);
}
