// Plants are matched by id. A plant's species, place, rotation, scale and origin each merge on their own.
#include "base/number.h"
#include "world/cells/cells.h"
#include "world/identity/matching.h"
#include "world/merge/merge.h"

#include <string.h>

enum { BASE, OURS, THEIRS, SIDES };

typedef struct line {
    map_plant plant;
    uint64_t species_key;
    const struct line *rival; // The other branch's new plant that may be this one, with another id.
} line;

typedef ARRAY(line) lines;

static bool keep_line(void *user, table_row *row, vast_error *error) {
    lines *all = user;
    line read = {0};
    TRY(plant_line_read(row, &read.plant, error));
    TRY(key_parse(row->fields[PLANT_SPECIES], &read.species_key, error) || blame(error, "the species' key"));
    if (all->count == MOST_CELL_PLANTS)
        return fail(error, "a cell holds at most %d plants", MOST_CELL_PLANTS);
    PUSH(*all, read);
    return true;
}

static bool read_lines(const char *file, lines *all, vast_error *error) {
    TRY(merge_file_is_empty(file) || table_read(file, plant_line_columns, PLANT_LINE_COLUMNS, keep_line, all, error));
    if (all->count)
        qsort(all->items, all->count, sizeof *all->items, plant_compare_ids);
    for (size_t i = 1; i < all->count; i++)
        if (all->items[i - 1].plant.id == all->items[i].plant.id) {
            key_text id = key_format(all->items[i].plant.id);
            return fail(error, "%s: the id %s is repeated", file, id.text);
        }
    return true;
}

// NULL is a plant that is not there.
static bool same(const line *a, const line *b) {
    return a && b ? a->species_key == b->species_key && plant_compare_values(&a->plant, &b->plant) == 0 : a == b;
}

typedef enum aspect { SPECIES, PLACE, ROTATION, SCALE, ASPECTS } aspect;

static line with_aspect(line to, const line *from, aspect taken) {
    map_plant *plant = &to.plant;
    const map_plant *source = &from->plant;
    if (taken == SPECIES)
        to.species_key = from->species_key;
    else if (taken == PLACE)
        plant->x = source->x, plant->y = source->y, plant->height = source->height, plant->grounded = source->grounded;
    else if (taken == ROTATION)
        plant->yaw = source->yaw, plant->pitch = source->pitch, plant->roll = source->roll;
    else
        plant->scale = source->scale;
    return to;
}

static bool agree_on(const line *a, const line *b, aspect asked) {
    line mixed = with_aspect(*a, b, asked);
    return same(a, &mixed);
}

// Gives `mine` the aspects that only `other` changed.
static line take_changes(const line *base, const line *mine, const line *other) {
    line merged = *mine;
    for (aspect each = 0; each < ASPECTS; each++)
        if (agree_on(base, mine, each))
            merged = with_aspect(merged, other, each);
    return merged;
}

static int compare_origins(const line *a, const line *b) {
    const plant_origin *first = &a->plant.origin, *second = &b->plant.origin;
    int order = compare_words(&first->table, &second->table);
    order = order ? order : compare_words(&first->row_id, &second->row_id);
    return order ? order : compare_words(&first->row_hash, &second->row_hash);
}

// An origin is never a conflict, since nobody could choose between two hashes. Where both sides changed it, the greater
// is taken, so that a table comes before none and the direction of the merge does not matter.
static plant_origin merge_origin(const line *base, const line *ours, const line *theirs) {
    if (base && compare_origins(base, ours) == 0)
        return theirs->plant.origin;
    if (base && compare_origins(base, theirs) == 0)
        return ours->plant.origin;
    return (compare_origins(ours, theirs) > 0 ? ours : theirs)->plant.origin;
}

typedef struct output {
    FILE *file;
    bool with_origin;
} output;

static void write_line(output out, const line *l) {
    if (l)
        plant_line_write(out.file, &l->plant, l->species_key, out.with_origin);
}

static void write_conflict(output out, const line *ours, const line *theirs) {
    fputs(MERGE_OURS, out.file);
    write_line(out, ours);
    fputs(MERGE_THEIRS, out.file);
    write_line(out, theirs);
    fputs(MERGE_END, out.file);
}

// False for a conflict.
static bool merge_line(output out, const line *base, const line *ours, const line *theirs) {
    line for_us, for_them;
    if (ours && theirs) {
        for_us = base ? take_changes(base, ours, theirs) : *ours;
        for_them = base ? take_changes(base, theirs, ours) : *theirs;
        if (same(&for_us, &for_them))
            for_us.plant.origin = for_them.plant.origin = merge_origin(base, ours, theirs);
        ours = &for_us, theirs = &for_them;
    }
    if (same(ours, theirs) || same(base, theirs) || same(base, ours)) {
        write_line(out, same(base, ours) ? theirs : ours);
        return true;
    }
    write_conflict(out, ours, theirs);
    return false;
}

typedef ARRAY(line *) line_list;

static int compare_kinds(const line *a, const line *b) {
    int order = compare_words(&a->species_key, &b->species_key);
    return order ? order : compare_words(&a->plant.origin.row_id, &b->plant.origin.row_id);
}

static int by_kind_and_x(const void *first, const void *second) {
    const line *a = *(line *const *)first, *b = *(line *const *)second;
    int order = compare_kinds(a, b);
    order = order ? order : (a->plant.x > b->plant.x) - (a->plant.x < b->plant.x);
    return order ? order : plant_compare_ids(a, b);
}

static bool has_id_of(const lines *side, const line *l) {
    return side->count && bsearch(l, side->items, side->count, sizeof *l, plant_compare_ids);
}

// The plants that only this side has, in the order of `by_kind_and_x`.
static line_list additions(const lines *side, const lines *base, const lines *other) {
    line_list added = {0};
    for (size_t i = 0; i < side->count; i++)
        if (!has_id_of(base, &side->items[i]) && !has_id_of(other, &side->items[i]))
            PUSH(added, &side->items[i]);
    if (added.count)
        qsort(added.items, added.count, sizeof(line *), by_kind_and_x);
    return added;
}

// An id is a hash of a plant's first place, so two versions of one survey give a corrected tree two ids.
static void find_rivals(lines *sides) {
    enum { MOST_LOOKS = 256 }; // So that a great many plants in one line do not take for ever.
    line_list ours = additions(&sides[OURS], &sides[BASE], &sides[THEIRS]),
              theirs = additions(&sides[THEIRS], &sides[BASE], &sides[OURS]);
    for (size_t i = 0, first = 0; i < ours.count; i++) {
        line *mine = ours.items[i], west = *mine, *const bound = &west;
        double reach_m = mine->plant.origin.row_id ? MOVE_M : SAME_PLACE_M;
        west.plant.x -= reach_m;
        while (first < theirs.count && by_kind_and_x(&theirs.items[first], &bound) < 0)
            first++;
        for (size_t at = first; at < theirs.count && at < first + MOST_LOOKS && !mine->rival; at++) {
            line *other = theirs.items[at];
            if (!other->rival && compare_kinds(mine, other) == 0 &&
                hypot(other->plant.x - mine->plant.x, other->plant.y - mine->plant.y) <= reach_m)
                mine->rival = other, other->rival = mine;
        }
    }
    free(ours.items);
    free(theirs.items);
}

static size_t merge_lines(output out, const lines *sides) {
    size_t next[SIDES] = {0}, conflicts = 0;
    for (;;) {
        const line *heads[SIDES], *least = NULL;
        for (int side = 0; side < SIDES; side++) {
            heads[side] = next[side] < sides[side].count ? &sides[side].items[next[side]] : NULL;
            if (heads[side] && (!least || heads[side]->plant.id < least->plant.id))
                least = heads[side];
        }
        if (!least)
            return conflicts;
        for (int side = 0; side < SIDES; side++)
            if (heads[side] && heads[side]->plant.id == least->plant.id)
                next[side]++;
            else
                heads[side] = NULL;
        if (!least->rival) {
            conflicts += !merge_line(out, heads[BASE], heads[OURS], heads[THEIRS]);
        } else if (heads[OURS]) {
            write_conflict(out, least, least->rival);
            conflicts++;
        }
    }
}

static bool has_origins(const lines *side) {
    for (size_t i = 0; i < side->count; i++)
        if (side->items[i].plant.origin.table)
            return true;
    return false;
}

bool merge_plants(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error) {
    lines sides[SIDES] = {0};
    bool ok = read_lines(files->base, &sides[BASE], error) && read_lines(files->ours, &sides[OURS], error) &&
              read_lines(files->theirs, &sides[THEIRS], error);
    if (ok) {
        bool with_origin = has_origins(&sides[OURS]) || has_origins(&sides[THEIRS]);
        find_rivals(sides);
        fputs(with_origin ? PLANT_ORIGIN_HEADER : PLANT_LINE_HEADER, out);
        *conflicts = merge_lines((output){out, with_origin}, sides);
    }
    for (int side = 0; side < SIDES; side++)
        free(sides[side].items);
    return ok;
}
