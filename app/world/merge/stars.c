// Stars have no ids, so a branch's changes are the lines that it removed and those that it added.
#include "world/merge/merge.h"
#include "world/stars/star_match.h"

enum { BASE, OURS, THEIRS, SIDES };

static bool read_sorted(const char *file, star_rows *stars, vast_error *error) {
    TRY(merge_file_is_empty(file) || star_table_read(file, NULL, 0, &(star_options){0}, stars, &(size_t){0}, error));
    if (stars->count)
        qsort(stars->items, stars->count, sizeof *stars->items, star_compare);
    return true;
}

// Puts what both branches have in `sorted[BASE]`, and what only one of them added in the other two.
static void sort_out(const star_rows *sides, star_rows *sorted) {
    for (size_t next[SIDES] = {0};;) {
        const star_row *heads[SIDES], *least = NULL;
        for (int side = 0; side < SIDES; side++) {
            heads[side] = next[side] < sides[side].count ? &sides[side].items[next[side]] : NULL;
            if (heads[side] && (!least || star_compare(heads[side], least) < 0))
                least = heads[side];
        }
        if (!least)
            return;
        bool has[SIDES];
        for (int side = 0; side < SIDES; side++)
            next[side] += has[side] = heads[side] && star_compare(heads[side], least) == 0;
        int to = has[OURS] && has[THEIRS] ? BASE : has[OURS] ? OURS : THEIRS;
        if (to == BASE || !has[BASE])
            PUSH(sorted[to], *least);
    }
}

// Conflicts come last. They are stars that both branches added or changed, and that may be one star.
static size_t write_merged(FILE *out, star_rows *sorted) {
    star_match *matches = stars_match(&sorted[OURS], &sorted[THEIRS]);
    bool *disputed = allocate(sorted[THEIRS].count, sizeof *disputed);
    star_rows *all = &sorted[BASE];
    for (size_t i = 0; i < sorted[OURS].count; i++)
        if (matches[i].likeness)
            disputed[matches[i].old] = true;
        else
            PUSH(*all, sorted[OURS].items[i]);
    for (size_t i = 0; i < sorted[THEIRS].count; i++)
        if (!disputed[i])
            PUSH(*all, sorted[THEIRS].items[i]);
    if (all->count)
        qsort(all->items, all->count, sizeof *all->items, star_compare);
    fputs(STAR_HEADER, out);
    for (size_t i = 0; i < all->count; i++)
        star_line_write(out, &all->items[i]);
    size_t conflicts = 0;
    for (size_t i = 0; i < sorted[OURS].count; i++) {
        if (!matches[i].likeness)
            continue;
        fputs(MERGE_OURS, out);
        star_line_write(out, &sorted[OURS].items[i]);
        fputs(MERGE_THEIRS, out);
        star_line_write(out, &sorted[THEIRS].items[matches[i].old]);
        fputs(MERGE_END, out);
        conflicts++;
    }
    free(disputed);
    free(matches);
    return conflicts;
}

bool merge_stars(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error) {
    star_rows sides[SIDES] = {0}, sorted[SIDES] = {0};
    bool ok = read_sorted(files->base, &sides[BASE], error) && read_sorted(files->ours, &sides[OURS], error) &&
              read_sorted(files->theirs, &sides[THEIRS], error);
    if (ok) {
        sort_out(sides, sorted);
        *conflicts = write_merged(out, sorted);
        ok = sorted[BASE].count <= MOST_STARS || fail(error, "a world may have %d stars", MOST_STARS);
    }
    for (int side = 0; side < SIDES; side++) {
        free(sides[side].items);
        free(sorted[side].items);
    }
    return ok;
}
