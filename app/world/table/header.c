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

// The text after `key`, where that starts the line's mapping or follows a comma in it. NULL if it does neither.
static const char *yaml_value(const char *line, const char *end, const char *key, size_t *size) {
    for (const char *at = line; at; at = memchr(at + 1, ',', (size_t)(end - at - 1))) {
        at += strspn(at, "#-{, ");
        if (at + strlen(key) >= end)
            return NULL;
        if (strncmp(at, key, strlen(key)) != 0)
            continue;
        at += strlen(key) + strspn(at + strlen(key), " '\"");
        *size = strcspn(at, ",}'\"\r\n");
        return at;
    }
    return NULL;
}

void table_header_read_ecsv(table_header *h, const char *line, size_t size) {
    size_t length;
    const char *name = yaml_value(line, line + size, "name:", &length);
    if (name && h->declared.starts.count % 2)
        table_record_add(&h->declared, "", 0);
    if (name)
        table_record_add(&h->declared, name, length);
    const char *unit = yaml_value(line, line + size, "unit:", &length);
    if (unit && h->declared.starts.count % 2)
        table_record_add(&h->declared, unit, length);
}

static const char *declared_unit(const table_header *h, const char *name) {
    for (size_t i = 0; name && i < h->declared.starts.count; i += 2)
        if (strcmp(table_record_field(&h->declared, i), name) == 0 && *table_record_field(&h->declared, i + 1))
            return table_record_field(&h->declared, i + 1);
    return NULL;
}

static void set_units(const table_header *h, table_row *row) {
    for (size_t column = 0; column < h->column_count; column++)
        row->units[column] = declared_unit(h, row->headers[column]);
}

void table_header_read_units(table_header *h, const table_record *record, table_row *row) {
    h->declared.text.count = h->declared.starts.count = 0;
    for (size_t place = 0; place < h->names.starts.count; place++) {
        const char *name = table_record_field(&h->names, place), *unit = table_record_field(record, place);
        table_record_add(&h->declared, name, strlen(name));
        table_record_add(&h->declared, unit, strlen(unit));
    }
    set_units(h, row);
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
    set_units(h, row);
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

typedef struct measure {
    double value, last_digit;
    double unit; // Zero where the header names none.
    bool sexagesimal;
} measure;

static bool read_measure(table_row row, size_t column, measure *out) {
    const char *field = row.fields[column];
    out->unit = table_header_unit(row.headers[column], row.columns[column].names);
    out->sexagesimal = table_sexagesimal(field, &out->value);
    out->last_digit = out->sexagesimal ? 1.0 / 60 : last_digit(field);
    return out->sexagesimal || table_number(&row, column, &out->value, &(vast_error){0});
}

static bool agree_in(measure a, double a_unit, measure b, double b_unit) {
    return fabs(a.value * a_unit - b.value * b_unit) <=
           (a.last_digit * a_unit + b.last_digit * b_unit) / 2 + 1e-7 * fabs(a.value * a_unit);
}

// Where their forms differ, one number was made from the other, and rounded. One with no unit may be in the other's, in
// metres or degrees, or in hours.
static bool numbers_agree(const table_row *first, const table_row *second, size_t column) {
    enum { DEGREES_AN_HOUR = 15 };
    measure a, b;
    TRY(read_measure(*first, column, &a) && read_measure(*second, column, &b));
    if (a.unit == b.unit && a.sexagesimal == b.sexagesimal)
        return a.value == b.value;
    double unit = a.unit > 0 ? a.unit : 1;
    if (b.unit > 0)
        return agree_in(a, unit, b, b.unit);
    return agree_in(a, unit, b, unit) || agree_in(a, unit, b, 1) ||
           (a.sexagesimal ? agree_in(a, DEGREES_AN_HOUR, b, 1) : agree_in(a, unit, b, DEGREES_AN_HOUR));
}

static bool settle_twin(const table_header *h, const table_record *record, table_twin twin, table_row *row,
                        vast_error *error) {
    size_t column = twin.column;
    table_row other = *row;
    other.headers[column] = table_record_field(&h->names, twin.place);
    other.units[column] = NULL;
    set_field(h, record, column, twin.place, &other);
    const char *first = row->fields[column], *second = other.fields[column];
    const char *names = h->columns[column].names;
    bool same_unit = table_header_unit(row->headers[column], names) == table_header_unit(other.headers[column], names);
    if (table_is_blank(second))
        return true;
    if (table_is_blank(first) && same_unit) {
        set_field(h, record, column, twin.place, row);
        return true;
    }
    if ((same_unit && strcmp(first, second) == 0) || numbers_agree(row, &other, column))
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
    table_record_free(&h->declared);
    free(h->twins.items);
    free(h->unread.items);
}
