#include "world/bake/digests.h"
#include "base/lfs.h"
#include "base/number.h"
#include "platform/progress.h"
#include "world/cells/cells.h"
#include "world/shapes/shape_files.h"
#include "world/stars/star_table.h"
#include "world/text.h"

#include <string.h>

// A smaller world is read in less time than it takes to remember.
enum { LEAST_REMEMBERED_BYTES = 4 << 20, BLOCK_BYTES = 1 << 16, FILES_AT_ONCE = 256 };

// Raise this when the same file would have another digest, or be refused.
enum { DIGEST_REVISION = 1 };

// The cache's file is a sorted array of these. The first holds zero, and a hash of the rest.
typedef struct memo {
    uint64_t state, digest;
} memo;

typedef struct reading {
    const world_folder *folder;
    uint64_t *digests;
    size_t files[FILES_AT_ONCE];
    bool failed[FILES_AT_ONCE];
    size_t count;
} reading;

// Whether it is text that bakes the same with either line ending. The user's own files go into the pack as they are.
static bool has_free_line_endings(const char *name) {
    if (strncmp(name, "models/", strlen("models/")) == 0)
        return path_ends_in(name, ".obj") || path_ends_in(name, ".mtl") || path_ends_in(name, ".gltf") ||
               path_ends_in(name, ".dae");
    return strcmp(name, "world.json") == 0 || strcmp(name, STAR_PATH) == 0 || is_shape_file(name) ||
           (strncmp(name, "cells/", strlen("cells/")) == 0 &&
            cell_of_file(name + strlen("cells/"), &(vast_cell_key){0}));
}

static bool digest_file(const world_folder *folder, size_t index, uint64_t *digest, vast_error *error) {
    const char *listed = folder->listing.items[index].name;
    path name = path_format("%s/%s", folder->root.text, listed);
    FILE *file = fopen(name.text, "rb");
    if (!file)
        return fail_on_file(error, name.text);
    // The byte after a block shows whether a CR at its end is half of a CRLF.
    char block[BLOCK_BYTES + 1];
    size_t size = fread(block, 1, sizeof block, file);
    bool is_text = has_free_line_endings(listed), ok = lfs_refuse_pointer_bytes(name.text, block, size, error);
    for (*digest = 0; ok && size; size += fread(block + size, 1, sizeof block - size, file)) {
        size = is_text ? text_drop_returns(block, size) : size;
        if (size < sizeof block && !feof(file) && !ferror(file))
            continue;
        size_t whole = size < BLOCK_BYTES ? size : BLOCK_BYTES;
        *digest = vast_hash(*digest, block, whole);
        size -= whole;
        memmove(block, block + whole, size);
    }
    return file_finish(file, name.text, ok ? error : &(vast_error){0}) && ok;
}

static void digest_job(void *context, size_t index) {
    reading *r = context;
    r->failed[index] = !digest_file(r->folder, r->files[index], &r->digests[r->files[index]], &(vast_error){0});
}

static bool read_waiting(reading *r, thread_pool *workers, vast_error *error) {
    thread_pool_run(workers, r->count, digest_job, r);
    for (size_t i = 0; i < r->count; i++)
        if (r->failed[i])
            TRY(digest_file(r->folder, r->files[i], &r->digests[r->files[i]], error));
    r->count = 0;
    return true;
}

// How many memos follow the first. One that is missing or damaged has none.
static size_t recall(const world_folder *folder, bytes *stored) {
    path name = path_format("%s/.cache/digests", folder->root.text);
    struct stat status;
    if (stat(name.text, &status) || (uint64_t)status.st_size > (2 * folder->listing.count + 1) * sizeof(memo) ||
        !file_read(name.text, stored, &(vast_error){0}) || stored->count < sizeof(memo))
        return 0;
    const memo *memos = (const memo *)stored->items;
    return memos->digest == vast_hash(DIGEST_REVISION, memos + 1, stored->count - sizeof(memo))
               ? stored->count / sizeof(memo) - 1
               : 0;
}

// A world that cannot be written to is only slower.
static void remember(const world_folder *folder, const uint64_t *digests) {
    const listing *list = &folder->listing;
    memo *memos = allocate(list->count + 1, sizeof *memos);
    size_t count = 0;
    uint64_t size = 0;
    for (size_t i = 0; i < list->count; i++) {
        size += list->items[i].size;
        if (list->items[i].settled)
            memos[++count] = (memo){list->items[i].state, digests[i]};
    }
    qsort(memos + 1, count, sizeof *memos, compare_words);
    memos->digest = vast_hash(DIGEST_REVISION, memos + 1, count * sizeof *memos);
    path name;
    vast_error ignored;
    if (size >= LEAST_REMEMBERED_BYTES && folder_cached(folder, "digests", &name, &ignored)) {
        // It may be a hard link, in a copy of another world.
        remove(name.text);
        file_write(name.text, memos, (count + 1) * sizeof *memos, &ignored);
    }
    free(memos);
}

bool digests_find(const world_folder *folder, thread_pool *workers, uint64_t *digests, vast_error *error) {
    const listing *list = &folder->listing;
    reading r = {.folder = folder, .digests = digests};
    bytes stored = {0};
    size_t known = recall(folder, &stored);
    progress shown = progress_start("reading files", list->count);
    bool ok = true, news = false;
    for (size_t i = 0; ok && i < list->count; i++) {
        const memo wanted = {list->items[i].state, 0};
        const memo *found =
            known ? bsearch(&wanted, (memo *)stored.items + 1, known, sizeof wanted, compare_words) : NULL;
        if (found)
            digests[i] = found->digest;
        else
            r.files[r.count++] = i;
        news |= !found;
        if (r.count == FILES_AT_ONCE || i + 1 == list->count) {
            ok = read_waiting(&r, workers, error);
            progress_show(&shown, i + 1);
        }
    }
    progress_end(&shown);
    free(stored.items);
    if (ok && news)
        remember(folder, digests);
    return ok;
}
