#include "world/table/header.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

void table_record_add(table_record *record, const char *field, size_t size) {
    while (size && isspace((unsigned char)*field))
        field++, size--;
    while (size && isspace((unsigned char)field[size - 1]))
        size--;
    PUSH(record->starts, record->text.count);
    RESERVE(record->text, record->text.count + size + 1);
    if (size)
        memcpy(record->text.items + record->text.count, field, size);
    record->text.count += size;
    record->text.items[record->text.count++] = 0;
}

const char *table_record_field(const table_record *record, size_t place) {
    return place < record->starts.count ? record->text.items + record->starts.items[place] : "";
}

void table_record_free(table_record *record) {
    free(record->text.items);
    free(record->starts.items);
}

// Lower is better, and SIZE_MAX is no fit. A header that ends in a unit fits as well as a bare one, unless it was
// asked for by another name, or the bare one was asked for by its only name.
static size_t fit(const table_header *h, size_t column, const char *name) {
    const char *names = h->columns[column].names;
    size_t rank = table_header_rank(name, names);
    if (!rank || h->filled >> column & 1)
        return SIZE_MAX;
    if (table_header_unit(name, names) == 0)
        return 2 * rank;
    bool taken = false;
    for (size_t other = 0; other < h->column_count; other++)
        taken |=
            table_header_is(name, h->columns[other].names) && table_header_unit(name, h->columns[other].names) == 0;
    return 2 * rank + (taken || !strchr(names, ','));
}

// Of equal fits, the first that names its unit.
static size_t best_place(const table_header *h, size_t column, const table_record *record) {
    size_t best = SIZE_MAX, best_score = SIZE_MAX;
    for (size_t place = 0; place < record->starts.count; place++) {
        const char *name = table_record_field(record, place);
        size_t score = fit(h, column, name);
        if (score != SIZE_MAX)
            score = 2 * score + (table_header_unit(name, h->columns[column].names) == 0);
        if (score < best_score)
            best = place, best_score = score;
    }
    return best;
}

static void find_twins_and_unread(table_header *h, const table_row *row) {
    size_t size;
    FILE *unread = memory_granted(open_memstream(&h->unread.items, &size));
    for (size_t place = 0; place < h->names.starts.count; place++) {
        const char *name = table_record_field(&h->names, place);
        bool read = !*name;
        for (size_t column = 0; column < h->column_count; column++) {
            if (h->places[column] == SIZE_MAX || fit(h, column, name) != fit(h, column, row->headers[column]))
                continue;
            read = true;
            if (place != h->places[column])
                PUSH(h->twins, (table_twin){column, place});
        }
        if (!read)
            fprintf(unread, "%s%s", ftell(unread) ? ", " : "", name);
    }
    fclose(unread);
}

bool table_header_take(table_header *h, table_record *record, table_row *row) {
    size_t found = 0, missing = SIZE_MAX;
    for (size_t column = h->column_count; column-- > 0;) {
        h->places[column] = best_place(h, column, record);
        found += h->places[column] != SIZE_MAX;
        if (h->places[column] == SIZE_MAX && h->columns[column].required && !(h->filled >> column & 1))
            missing = column;
    }
    if (missing != SIZE_MAX) {
        if (found >= h->most_found && (found || h->filled))
            h->most_found = found + 1, h->missing = missing;
        return false;
    }
    h->names = *record;
    *record = (table_record){0};
    row->columns = h->columns;
    for (size_t column = 0; column < h->column_count; column++)
        row->headers[column] = h->places[column] == SIZE_MAX ? NULL : table_record_field(&h->names, h->places[column]);
    find_twins_and_unread(h, row);
    row->unread = h->unread.items;
    return true;
}

bool table_header_fail(const table_header *h, const char *file, vast_error *error) {
    const table_column *missing = &h->columns[h->missing];
    // A world's own files have one name for each column, and no option names another.
    bool free_form = strcmp(missing->names, missing->label) != 0;
    path hint = path_format("; name one with --columns %s=NAME", missing->label);
    return fail(error, "%s has no header with a column for %s%s", file, missing->label, free_form ? hint.text : "");
}

static void set_field(const table_header *h, const table_record *record, size_t column, size_t place, table_row *row) {
    uint32_t bit = UINT32_C(1) << column;
    row->fields[column] = table_record_field(record, place);
    row->exact = h->exact && place != SIZE_MAX && h->exact[place] ? row->exact | bit : row->exact & ~bit;
}

// What the last digit of a number is worth.
static double last_digit(const char *field) {
    const char *end = field + strcspn(field, "eE"), *digit = end;
    while (digit > field && isdigit((unsigned char)digit[-1]))
        digit--;
    bool decimals = digit > field && strchr(".,", digit[-1]);
    return pow(10, (*end ? strtod(end + 1, NULL) : 0) - (decimals ? (double)(end - digit) : 0));
}

// Where the units differ, one number was made from the other, and rounded.
static bool numbers_agree(table_row first, table_row second, size_t column) {
    double a, b, first_unit = table_unit(&first, column), second_unit = table_unit(&second, column);
    vast_error ignored;
    TRY(table_number(&first, column, &a, &ignored) && table_number(&second, column, &b, &ignored));
    if (first_unit == second_unit)
        return a == b;
    double unit = second_unit > 0 ? second_unit : 1;
    double slack = (last_digit(first.fields[column]) * first_unit + last_digit(second.fields[column]) * unit) / 2;
    return fabs(a * first_unit - b * unit) <= slack + 1e-7 * fabs(a * first_unit) || (second_unit == 0 && a == b);
}

static bool settle_twin(const table_header *h, const table_record *record, table_twin twin, table_row *row,
                        vast_error *error) {
    size_t column = twin.column;
    table_row other = *row;
    other.headers[column] = table_record_field(&h->names, twin.place);
    set_field(h, record, column, twin.place, &other);
    const char *first = row->fields[column], *second = other.fields[column];
    bool same_unit = table_unit(row, column) == table_unit(&other, column);
    if (table_is_blank(second))
        return true;
    if (table_is_blank(first) && same_unit) {
        set_field(h, record, column, twin.place, row);
        return true;
    }
    if ((same_unit && strcmp(first, second) == 0) || numbers_agree(*row, other, column))
        return true;
    path hint = path_format("choose one with --columns %s=NAME", h->columns[column].label);
    return fail(error,
                "two columns, \"%.40s\" and \"%.40s\", give %s, but one has \"%.30s\" and the other \"%.30s\"; %s",
                row->headers[column], other.headers[column], h->columns[column].label, first, second,
                same_unit ? "rename or delete one" : hint.text);
}

bool table_header_fill(const table_header *h, const table_record *record, table_row *row, vast_error *error) {
    for (size_t column = 0; column < h->column_count; column++)
        set_field(h, record, column, h->places[column], row);
    for (size_t i = 0; i < h->twins.count; i++)
        TRY(settle_twin(h, record, h->twins.items[i], row, error));
    return true;
}

// A catalogue has more of them than a notice holds.
void table_header_report_unread(const table_header *h) {
    if (*h->unread.items)
        fprintf(stderr, "vast: these columns are not read (see --columns): %s\n", h->unread.items);
}

void table_header_free(table_header *h) {
    table_record_free(&h->names);
    free(h->twins.items);
    free(h->unread.items);
}
