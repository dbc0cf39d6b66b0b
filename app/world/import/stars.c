#include "world/import/stars.h"
#include "world/stars/star_match.h"

#include <unistd.h>

typedef struct star_import {
    star_rows fresh, all; // The second starts as the world's own.
    star_match *matches;
    size_t skipped, repeated, alike, replaced;
} star_import;

static void sort_stars(star_rows *stars) {
    qsort(stars->items, stars->count, sizeof *stars->items, star_compare);
}

static bool write_stars(const world *w, const star_rows *stars, vast_error *error) {
    path name = folder_staged(&w->folder, STAR_PATH);
    FILE *out = file_create(name.text, error);
    TRY(out);
    fputs(STAR_HEADER, out);
    for (size_t i = 0; i < stars->count; i++)
        star_line_write(out, &stars->items[i]);
    return file_finish(out, name.text, error);
}

// Gaia's number tells a star that is listed twice, as where two downloads overlap. Any other two rows that are alike
// may be the stars of a close pair.
static void drop_repeats(star_import *in) {
    sort_stars(&in->fresh);
    size_t kept = 1;
    for (size_t i = 1; i < in->fresh.count; i++) {
        const star_row *star = &in->fresh.items[i];
        bool alike = star_compare(&in->fresh.items[kept - 1], star) == 0;
        if (alike && star_has_gaia_number(star))
            continue;
        in->alike += alike;
        in->fresh.items[kept++] = *star;
    }
    in->repeated = in->fresh.count - kept;
    in->fresh.count = kept;
}

static path describe(const star_row *star) {
    return *star->name ? path_format("\"%s\"", star->name)
                       : path_format("one at %.4g, %.4g, %.4g pc", star->parsecs.x, star->parsecs.y, star->parsecs.z);
}

static bool refuse_doubts(const star_import *in, const char *file, vast_error *error) {
    size_t count = 0, example = 0;
    for (size_t i = 0; i < in->fresh.count; i++)
        if (in->matches[i].likeness == STAR_PERHAPS_SAME &&
            (!count++ || !*in->all.items[in->matches[example].old].name))
            example = i;
    return !count || fail(error,
                          "%s: the world may have %zu of its stars already, such as %s as %s; give --replace if they "
                          "are the same stars, or --add if they are others",
                          file, count, describe(&in->fresh.items[example]).text,
                          describe(&in->all.items[in->matches[example].old]).text);
}

static void report(const star_import *in) {
    notice("%zu star%s", in->fresh.count, in->fresh.count > 1 ? "s" : "");
    if (in->skipped)
        notice("%zu %s no distance or no direction, and %s skipped", in->skipped,
               in->skipped == 1 ? "row has" : "rows have", in->skipped == 1 ? "was" : "were");
    if (in->repeated)
        notice("%zu %s another, and %s skipped", in->repeated, in->repeated == 1 ? "row repeats" : "rows repeat",
               in->repeated == 1 ? "was" : "were");
    if (in->alike)
        notice("%zu of them %s the place, name and light of another", in->alike, in->alike == 1 ? "has" : "have");
    if (in->replaced)
        notice("%zu %s there already", in->replaced, in->replaced == 1 ? "star was" : "stars were");
}

static bool add_stars(world *w, const char *file, const star_options *options, star_import *in, vast_error *error) {
    if (options->add && options->replace)
        return fail_usage(error, "give --add or --replace, and not both");
    TRY(star_table_import(file, options, &in->fresh, &in->skipped, error));
    if (!in->fresh.count)
        return fail(
            error, in->skipped ? "no star in %s has a distance and a direction" : "%s has a header but no stars", file);
    drop_repeats(in);
    path kept = path_format("%s/%s", w->folder.root.text, STAR_PATH);
    TRY(access(kept.text, F_OK) != 0 ||
        star_table_read(kept.text, NULL, 0, &(star_options){0}, &in->all, &(size_t){0}, error));
    in->matches = stars_match(&in->fresh, &in->all);
    TRY(options->add || options->replace || refuse_doubts(in, file, error));
    for (size_t i = 0; i < in->fresh.count; i++) {
        star_match match = in->matches[i];
        bool same = match.likeness == STAR_SAME || (match.likeness == STAR_PERHAPS_SAME && options->replace);
        if (same)
            in->all.items[match.old] = star_updated(&in->all.items[match.old], &in->fresh.items[i]);
        else
            PUSH(in->all, in->fresh.items[i]);
        in->replaced += same;
    }
    if (in->all.count > MOST_STARS)
        return fail(error, "a world may have %d stars, and these would make %zu", MOST_STARS, in->all.count);
    sort_stars(&in->all);
    TRY(write_stars(w, &in->all, error));
    report(in);
    return true;
}

bool import_stars(world *w, const char *file, const star_options *options, vast_error *error) {
    star_import in = {0};
    bool ok = add_stars(w, file, options, &in, error);
    free(in.fresh.items);
    free(in.all.items);
    free(in.matches);
    return ok;
}
