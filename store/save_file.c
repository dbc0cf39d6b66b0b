// Opening a save of any version, and keeping its rows in memory.
#include "save_file.h"
#include "blobs.h"

#include <string.h>

// Places in the first sector. The first two are those of SQLite's user_version and application_id.
enum { VERSION_AT = 60, ID_AT = 68, HEAD_AT = 256, CHECK_AT = VASTI_SECTOR - 8 };
enum { MOST_PEEKS = 64 };

// ---- The rows in memory

vast_result vasti_save_row_copy(const vast_host *host, const vasti_row *row, uint64_t stamp, vasti_save_row *out,
                                vast_error *error) {
    void *packed = vasti_allocate(host, row->size, 1, error);
    if (!packed)
        return VAST_ERR_MEMORY;
    *out = (vasti_save_row){{row->key, row->seal, memcpy(packed, row->packed, row->size), row->size}, stamp};
    return VAST_OK;
}

void vasti_save_row_release(const vast_host *host, vasti_save_row *row) {
    vasti_release(host, (void *)row->row.packed, row->row.size, 1);
    *row = (vasti_save_row){0};
}

const vasti_save_row *vasti_save_file_find(const vasti_save_file *save, const vast_cell_key *key) {
    size_t place = vasti_cell_map_get(&save->by_key, key);
    return place ? &save->rows.items[place - 1] : NULL;
}

vast_result vasti_save_file_reserve(vasti_save_file *save, size_t count, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&save->host, save->rows, save->rows.count + count, error));
    return vasti_cell_map_reserve(&save->by_key, &save->host, save->rows.count + count, error);
}

static void empty_row(vasti_save_file *save, vasti_save_row *row) {
    save->row_bytes -= sizeof(vasti_row_head) + row->row.size;
    vasti_save_row_release(&save->host, row);
}

static void drop_row(vasti_save_file *save, size_t index) {
    vasti_save_row *gone = &save->rows.items[index], *last = &save->rows.items[--save->rows.count];
    vasti_cell_map_put(&save->by_key, &last->row.key, index + 1);
    vasti_cell_map_remove(&save->by_key, &gone->row.key);
    empty_row(save, gone);
    *gone = *last;
}

void vasti_save_file_put(vasti_save_file *save, vasti_save_row *change) {
    size_t place = vasti_cell_map_get(&save->by_key, &change->row.key);
    if (!change->row.size) {
        if (place)
            drop_row(save, place - 1);
        return;
    }
    if (place)
        empty_row(save, &save->rows.items[place - 1]);
    else
        vasti_cell_map_put(&save->by_key, &change->row.key, place = ++save->rows.count);
    save->rows.items[place - 1] = *change;
    save->row_bytes += sizeof(vasti_row_head) + change->row.size;
    *change = (vasti_save_row){0};
}

static void drop_all(vasti_save_file *save) {
    while (save->rows.count)
        drop_row(save, save->rows.count - 1);
}

void vasti_save_file_close(vasti_save_file *save) {
    vasti_file_close(&save->file);
    drop_all(save);
    VASTI_RELEASE_ARRAY(&save->host, save->rows);
    vasti_cell_map_release(&save->by_key, &save->host);
}

// ---- The first sector

static void put_big_endian(unsigned char *at, uint32_t word) {
    for (int i = 0; i < 4; i++)
        at[i] = (unsigned char)(word >> (24 - 8 * i));
}

static uint32_t get_big_endian(const unsigned char *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

// It is an empty SQLite database of one page, so every release finds the version in one place, and names a newer one.
void vasti_save_sector(const vasti_save_head *head, unsigned char *sector) {
    // The page's size, the formats and the shares of a page for a row; the count of pages; and a leaf with no rows.
    static const unsigned char database[VASTI_SECTOR] = {'S', 'Q', 'L', 'i', 't', 'e', ' ',      'f',        'o',
                                                         'r', 'm', 'a', 't', ' ', '3', 0,        2,          0,
                                                         1,   1,   0,   64,  32,  32,  [31] = 1, [100] = 13, [105] = 2};
    memcpy(sector, database, VASTI_SECTOR);
    put_big_endian(sector + VERSION_AT, VAST_SAVE_VERSION);
    put_big_endian(sector + ID_AT, VASTI_SAVE_ID);
    memcpy(sector + HEAD_AT, head, sizeof *head);
    uint64_t check = vast_hash(0, sector, CHECK_AT);
    memcpy(sector + CHECK_AT, &check, sizeof check);
}

static vast_result read_sector(const vasti_file *file, unsigned char *sector, vast_error *error) {
    uint64_t size;
    VASTI_TRY(vasti_file_size(file, &size, error));
    if (size == 0)
        return vasti_fail(error, VAST_ERR_CORRUPT,
                          "the save is cut off to nothing; put a backup in its place, or remove it to start anew");
    if (size < VASTI_SECTOR)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the file is cut off, or is not a vast save");
    VASTI_TRY(vasti_file_read(file, 0, sector, VASTI_SECTOR, error));
    uint32_t version = get_big_endian(sector + VERSION_AT);
    if (get_big_endian(sector + ID_AT) != VASTI_SAVE_ID || version == 0)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the file is not a vast save");
    if (version > VAST_SAVE_VERSION)
        return vasti_fail(error, VAST_ERR_VERSION,
                          "the save has format version %u, and this vast reads up to %d; use a newer vast", version,
                          VAST_SAVE_VERSION);
    return VAST_OK;
}

// ---- Version 1, which is a pack's container, with a head row that holds the sum of the other rows' seals

enum { GRID_FIRST_HEAD = 100, LARGEST_FIRST_HEAD = 8192 };

typedef struct first_head {
    uint64_t struct_size, world_id, seal_sum;
} first_head;

static vast_result read_first_head(vasti_blobs *blobs, first_head *head, vast_error *error) {
    vasti_bytes bytes = {0};
    vast_result result =
        vasti_blobs_get(blobs, &(vast_cell_key){.grid = GRID_FIRST_HEAD}, LARGEST_FIRST_HEAD, &bytes, error);
    if (result == VAST_OK)
        result = vasti_take_struct(&(vasti_reader){bytes.items, bytes.count, error}, head, sizeof *head);
    VASTI_RELEASE_ARRAY(&blobs->host, bytes);
    return result;
}

static vast_result scan_first_rows(vasti_blobs *blobs, vasti_row_visitor *visit, void *user, vast_error *error) {
    VASTI_TRY(vasti_blobs_scan(blobs, VAST_GRID_PLANTS, visit, user, error));
    return vasti_blobs_scan(blobs, VASTI_GRID_ITEM, visit, user, error);
}

static vast_result add_seal(void *sum, const vasti_row *row, vast_error *error) {
    (void)error;
    *(uint64_t *)sum += row->seal;
    return VAST_OK;
}

static vast_result check_first_rows(vasti_blobs *blobs, vast_error *error) {
    first_head head;
    uint64_t sum = 0;
    VASTI_TRY(read_first_head(blobs, &head, error));
    VASTI_TRY(scan_first_rows(blobs, add_seal, &sum, error));
    return sum == head.seal_sum ? VAST_OK : vasti_damaged("save", "a part of it is missing", error);
}

static const vasti_format first_format = {
    .noun = "save", .id = VASTI_SAVE_ID, .version = 1, .check_rows = check_first_rows};

static vast_result adopt_row(void *user, const vasti_row *row, vast_error *error) {
    vasti_save_file *save = user;
    vasti_save_row copy;
    VASTI_TRY(vasti_save_file_reserve(save, 1, error));
    VASTI_TRY(vasti_save_row_copy(&save->host, row, 0, &copy, error));
    vasti_save_file_put(save, &copy);
    return VAST_OK;
}

static vast_result read_database(vasti_save_file *save, vasti_blobs *blobs, vast_error *error) {
    first_head head;
    VASTI_TRY(vasti_blobs_open(blobs, save->file.name, error));
    VASTI_TRY(check_first_rows(blobs, error));
    VASTI_TRY(read_first_head(blobs, &head, error));
    save->head = (vasti_save_head){.world_id = head.world_id};
    return scan_first_rows(blobs, adopt_row, save, error);
}

static vast_result read_first_version(vasti_save_file *save, vast_error *error) {
    vasti_blobs blobs = {.host = save->host, .database.format = &first_format};
    vast_result result = read_database(save, &blobs, error);
    vasti_blobs_close(&blobs);
    return result;
}

// ---- Later versions

// Reads the rows' bytes in order, a window at a time.
typedef struct row_reader {
    const vasti_file *file;
    uint64_t at, end;
    unsigned char *window;
    size_t used, held;
} row_reader;

static vast_result take(row_reader *r, void *out, size_t size, vast_error *error) {
    for (size_t done = 0; done < size;) {
        if (r->used == r->held) {
            r->used = 0;
            r->held = r->end - r->at < VASTI_WINDOW ? (size_t)(r->end - r->at) : VASTI_WINDOW;
            if (!r->held)
                return vasti_damaged("save", "a row runs past its end", error);
            VASTI_TRY(vasti_file_read(r->file, r->at, r->window, r->held, error));
        }
        size_t piece = size - done < r->held - r->used ? size - done : r->held - r->used;
        memcpy((char *)out + done, r->window + r->used, piece);
        done += piece, r->used += piece, r->at += piece;
    }
    return VAST_OK;
}

static vast_result read_row(vasti_save_file *save, row_reader *r, uint64_t *sum, vast_error *error) {
    vasti_row_head head;
    VASTI_TRY(take(r, &head, sizeof head, error));
    if (head.size > r->end - r->at || head.size > UINT64_C(2) * VAST_MAX_RECORD_BYTES)
        return vasti_damaged("save", "a row runs past its end", error);
    *sum = vast_hash(*sum, &head, sizeof head);
    VASTI_TRY(vasti_save_file_reserve(save, 1, error));
    void *packed = vasti_allocate(&save->host, (size_t)head.size, 1, error);
    if (!packed)
        return VAST_ERR_MEMORY;
    vasti_save_row row = {{head.key, head.seal, packed, (size_t)head.size}, head.stamp};
    vast_result result = take(r, packed, row.row.size, error);
    if (result == VAST_OK && row.row.size && vasti_row_seal(&row.row) != head.seal)
        result = vasti_damaged("save", "a checksum is wrong", error);
    if (result == VAST_OK)
        vasti_save_file_put(save, &row);
    vasti_save_row_release(&save->host, &row);
    return result;
}

static vast_result read_rows(vasti_save_file *save, vast_error *error) {
    unsigned char expected[VASTI_SECTOR];
    uint64_t size, sum = 0;
    memcpy(&save->head, save->sector + HEAD_AT, sizeof save->head);
    vasti_save_sector(&save->head, expected);
    if (memcmp(expected, save->sector, VASTI_SECTOR) != 0 || save->head.start < VASTI_SECTOR ||
        save->head.start > save->head.end)
        return vasti_damaged("save", "its head is wrong", error);
    VASTI_TRY(vasti_file_size(&save->file, &size, error));
    if (size < save->head.end)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the save is cut off");
    row_reader r = {&save->file, save->head.start, save->head.end, .window = save->window};
    while (r.at < r.end)
        VASTI_TRY(read_row(save, &r, &sum, error));
    return sum == save->head.sum ? VAST_OK : vasti_damaged("save", "a checksum is wrong", error);
}

// ---- Opening

static vast_result read_all(vasti_save_file *save, vast_error *error) {
    drop_all(save);
    VASTI_TRY(read_sector(&save->file, save->sector, error));
    save->first_version = get_big_endian(save->sector + VERSION_AT) == 1;
    return save->first_version ? read_first_version(save, error) : read_rows(save, error);
}

static bool sector_changed(const vasti_save_file *save) {
    unsigned char now[VASTI_SECTOR];
    return vasti_file_read(&save->file, 0, now, sizeof now, NULL) == VAST_OK &&
           memcmp(now, save->sector, sizeof now) != 0;
}

vast_result vasti_save_file_peek(vasti_save_file *save, const char *path, vast_error *error) {
    VASTI_TRY(vasti_file_open(&save->file, path, false, error));
    // What looks like damage may be a game that has moved its rows meanwhile, and its head then says so.
    for (int tries = 0; tries < MOST_PEEKS; tries++) {
        vast_error cause;
        vast_result result = read_all(save, &cause);
        if ((result == VAST_ERR_CORRUPT || result == VAST_ERR_VERSION) && sector_changed(save))
            continue;
        vasti_file_close(&save->file);
        return result == VAST_OK ? VAST_OK : vasti_fail(error, result, "%s", cause.message);
    }
    return vasti_fail(error, VAST_ERR_IO, "the save changes too fast to be read");
}

vast_result vasti_save_file_open(vasti_save_file *save, const char *path, uint64_t world_id, vast_error *error) {
    vasti_save_sector(&(vasti_save_head){world_id, VASTI_SECTOR, VASTI_SECTOR, 0}, save->sector);
    VASTI_TRY(vasti_file_create(path, save->sector, VASTI_SECTOR, error));
    VASTI_TRY(vasti_file_open(&save->file, path, true, error));
    // SQLite undoes a write of version 1 that was cut short only while nobody holds the lock.
    VASTI_TRY(read_sector(&save->file, save->sector, error));
    if (get_big_endian(save->sector + VERSION_AT) == 1)
        VASTI_TRY(vasti_blobs_recover(&save->host, &first_format, save->file.name, error));
    VASTI_TRY(vasti_file_lock(&save->file, error));
    VASTI_TRY(read_all(save, error));
    memcpy(save->failed_sector, save->sector, VASTI_SECTOR);
    if (!save->first_version)
        return VAST_OK;
    // The first commit leaves the database's pages alone until its head is on the disk.
    return vasti_file_size(&save->file, &save->head.end, error);
}
