#include "base/number.h"
#include "world/import/star_table.h"
#include "world/table/table.h"

#include <string.h>
#include <unistd.h>

static int compare_stars(const void *first, const void *second) {
    const star_row *a = first, *b = second;
    const double gaps[] = {a->parsecs.x - b->parsecs.x, a->parsecs.y - b->parsecs.y, a->parsecs.z - b->parsecs.z};
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        if (gaps[i] != 0)
            return gaps[i] < 0 ? -1 : 1;
    return strcmp(a->name, b->name);
}

// The order is total, so the file does not depend on the order of the rows that went into it.
static int compare_wholly(const void *first, const void *second) {
    int order = compare_stars(first, second);
    return order ? order : memcmp(first, second, sizeof(star_row));
}

static bool write_stars(const world *w, const star_rows *stars, vast_error *error) {
    path name = folder_staged(&w->folder, STAR_PATH);
    FILE *out = file_create(name.text, error);
    TRY(out);
    fputs("name,x_pc,y_pc,z_pc,vmag,b_v\n", out);
    for (const star_row *s = stars->items; s < stars->items + stars->count; s++) {
        const double numbers[] = {s->parsecs.x, s->parsecs.y, s->parsecs.z, s->magnitude, s->colour};
        table_write_text(out, s->name);
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            fprintf(out, ",%s", isnan(numbers[i]) ? "" : number_format(numbers[i]).text);
        fputc('\n', out);
    }
    return file_finish(out, name.text, error);
}

static bool merge(world *w, const char *file, const star_options *options, star_rows *all, star_rows *old,
                  vast_error *error) {
    size_t skipped, unused;
    TRY(star_table_read(file, NULL, 0, options, all, &skipped, error));
    size_t added = all->count;
    if (!added)
        return fail(error, skipped ? "no star in %s has a distance" : "%s has a header but no stars", file);
    path kept = path_format("%s/%s", w->folder.root.text, STAR_PATH);
    TRY(access(kept.text, F_OK) != 0 || star_table_read(kept.text, NULL, 0, &(star_options){0}, old, &unused, error));
    qsort(all->items, added, sizeof *all->items, compare_stars);
    for (size_t i = 0; i < old->count; i++)
        if (!bsearch(&old->items[i], all->items, added, sizeof *all->items, compare_stars))
            PUSH(*all, old->items[i]);
    if (all->count > MOST_STARS)
        return fail(error, "a world may have %d stars, and these would make %zu", MOST_STARS, all->count);
    qsort(all->items, all->count, sizeof *all->items, compare_wholly);
    TRY(write_stars(w, all, error));
    notice("%zu star%s", added, added > 1 ? "s" : "");
    if (skipped)
        notice("%zu %s no distance, and %s skipped", skipped, skipped == 1 ? "row has" : "rows have",
               skipped == 1 ? "was" : "were");
    if (old->count + added > all->count)
        notice("%zu stars were there already", old->count + added - all->count);
    return true;
}

bool import_stars(world *w, const char *file, const star_options *options, vast_error *error) {
    star_rows all = {0}, old = {0};
    bool ok = merge(w, file, options, &all, &old, error);
    free(all.items);
    free(old.items);
    return ok;
}
