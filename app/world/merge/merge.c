#include "world/merge/merge.h"
#include "base/atomic_file.h"
#include "world/stars/star_table.h"
#include "world/text.h"

#include <string.h>

bool merge_file_is_empty(const char *file) {
    struct stat status;
    return stat(file, &status) == 0 && status.st_size == 0;
}

static void write_lines(FILE *out, const char *text, size_t size) {
    fwrite(text, 1, size, out);
    if (size && text[size - 1] != '\n')
        fputc('\n', out);
}

static bool starts_line(const char *text, size_t at) {
    return !at || text[at - 1] == '\n';
}

void merge_write_both(FILE *out, const char *ours, size_t our_size, const char *theirs, size_t their_size) {
    size_t start = 0, end = 0, shorter = our_size < their_size ? our_size : their_size;
    for (size_t i = 0; i < shorter && ours[i] == theirs[i]; i++)
        if (ours[i] == '\n')
            start = i + 1;
    for (size_t i = 1; i <= shorter - start && ours[our_size - i] == theirs[their_size - i]; i++)
        if (starts_line(ours, our_size - i) && starts_line(theirs, their_size - i))
            end = i;
    write_lines(out, ours, start);
    fputs(MERGE_OURS, out);
    write_lines(out, ours + start, our_size - end - start);
    fputs(MERGE_THEIRS, out);
    write_lines(out, theirs + start, their_size - end - start);
    fputs(MERGE_END, out);
    write_lines(out, ours + our_size - end, end);
}

// Git hands over files with names of its own.
static merger *merger_for(const char *file) {
    char start[256] = {0};
    FILE *in = fopen(file, "rb");
    size_t size = in ? fread(start, 1, sizeof start - 1, in) : 0;
    if (in)
        fclose(in);
    const char *first = start;
    while (first < start + size && (*first <= ' ' || *first > '~'))
        first++;
    return strncmp(first, "{\"name\"", strlen("{\"name\"")) == 0       ? merge_shapes
           : *first == '{'                                             ? merge_manifest
           : strncmp(first, STAR_HEADER, strlen(STAR_HEADER) - 1) == 0 ? merge_stars
                                                                       : merge_plants;
}

// Git takes whatever is left in our file for the conflict, so with no markers the other branch's work would be lost at
// the next `git add`.
static bool leave_both(const merge_files *files, vast_error *error) {
    bytes ours = {0}, theirs = {0};
    atomic_file f;
    bool ok = file_read(files->ours, &ours, error) && file_read(files->theirs, &theirs, error) &&
              atomic_file_open(&f, files->ours, error);
    if (ok) {
        merge_write_both(f.out, ours.items, text_drop_returns(ours.items, ours.count), theirs.items,
                         text_drop_returns(theirs.items, theirs.count));
        ok = atomic_file_finish(&f, true, error);
    }
    free(ours.items);
    free(theirs.items);
    return ok;
}

static bool find_side(const char *file, vast_error *error) {
    struct stat status;
    if (stat(file, &status))
        return fail_on_file(error, file);
    return S_ISREG(status.st_mode) || fail(error, "%s is not a file", file);
}

bool merge(const merge_files *files, size_t *conflicts, vast_error *error) {
    atomic_file f;
    vast_error cause;
    *conflicts = 0;
    TRY(find_side(files->ours, error) && find_side(files->theirs, error) && atomic_file_open(&f, files->ours, error));
    if (atomic_file_finish(&f, merger_for(files->ours)(files, f.out, conflicts, &cause), &cause) ||
        files_match(files->ours, files->theirs))
        return true;
    TRY(leave_both(files, error));
    return fail(error, "both sides are left between markers, since they cannot be merged: %s", cause.message);
}
