#include "world/table.h"
#include "base/number.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

enum { HEADER_LINES = 50 };

typedef struct reader {
    const table_column *columns;
    size_t column_count;
    table_visitor *visit;
    void *user;
    vast_error *error;
    bytes text, header_text; // The fields of a row, each ending in a zero.
    ARRAY(size_t) starts;
    size_t places[TABLE_MOST_COLUMNS], header_width;
    size_t line, most_found, missing; // The last is a required column that the best row so far lacks.
    table_row row;
    bool failed;
} reader;

static const char *skip_filler(const char *text) {
    for (;; text++) {
        if (strncasecmp(text, "(m)", 3) == 0 || strncasecmp(text, "[m]", 3) == 0)
            text += 2;
        else if (!*text || !strchr(" \t_-", *text))
            return text;
    }
}

// Counts from 1 along `names`. Zero: none of them.
static size_t rank_of(const char *header, const char *names) {
    for (size_t rank = 1;; rank++) {
        const char *a = skip_filler(header), *b = skip_filler(names);
        while (*a && *b != ',' && tolower((unsigned char)*a) == tolower((unsigned char)*b))
            a = skip_filler(a + 1), b = skip_filler(b + 1);
        if (!*a && (!*b || *b == ',') && *header)
            return rank;
        names = strchr(names, ',');
        if (!names)
            return 0;
        names++;
    }
}

bool table_header_is(const char *header, const char *names) {
    return header && rank_of(header, names);
}

static const char *field_at(const reader *r, size_t place) {
    return place < r->starts.count ? r->text.items + r->starts.items[place] : "";
}

// Takes this row as the header if it has every required column.
static bool try_header(reader *r) {
    size_t found = 0, missing = SIZE_MAX, twice = SIZE_MAX;
    for (size_t column = r->column_count; column-- > 0;) {
        size_t best = SIZE_MAX;
        bool repeated = false;
        r->places[column] = SIZE_MAX;
        for (size_t place = 0; place < r->starts.count; place++) {
            size_t rank = rank_of(field_at(r, place), r->columns[column].names);
            if (!rank || rank > best)
                continue;
            repeated = rank == best;
            best = rank;
            r->places[column] = place;
        }
        if (repeated)
            twice = column;
        found += best != SIZE_MAX;
        if (best == SIZE_MAX && r->columns[column].required)
            missing = column;
    }
    if (missing != SIZE_MAX) {
        if (found > r->most_found)
            r->most_found = found, r->missing = missing;
        return true;
    }
    if (twice != SIZE_MAX)
        return fail(r->error, "two columns are called \"%s\"", field_at(r, r->places[twice]));
    for (size_t column = 0; column < r->column_count; column++)
        r->row.headers[column] = r->places[column] == SIZE_MAX ? NULL : field_at(r, r->places[column]);
    r->header_width = r->starts.count;
    r->header_text = r->text;
    r->text = (bytes){0};
    return true;
}

static bool take_row(reader *r) {
    for (size_t place = r->header_width; place < r->starts.count; place++)
        if (*field_at(r, place))
            return fail(r->error, "it has %zu fields, and the header %zu; is a '%c' inside a value that has no quotes?",
                        r->starts.count, r->header_width, r->row.separator);
    for (size_t column = 0; column < r->column_count; column++)
        r->row.fields[column] = field_at(r, r->places[column]);
    return r->visit(r->user, &r->row, r->error);
}

static void on_field(void *data, size_t size, void *user) {
    reader *r = user;
    const char *text = data;
    while (size && isspace((unsigned char)*text))
        text++, size--;
    while (size && isspace((unsigned char)text[size - 1]))
        size--;
    PUSH(r->starts, r->text.count);
    RESERVE(r->text, r->text.count + size + 1);
    if (size)
        memcpy(r->text.items + r->text.count, text, size);
    r->text.count += size;
    r->text.items[r->text.count++] = 0;
}

static void on_row(int ending, void *user) {
    (void)ending;
    reader *r = user;
    bool blank = r->text.count == r->starts.count;
    if (!blank && !r->failed)
        r->failed = !(r->header_width ? take_row(r) : try_header(r));
    r->text.count = r->starts.count = 0;
}

// Stops early if no header turns up with this separator.
static void parse(reader *r, const char *text, char separator) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&parser, (unsigned char)separator);
    r->row.separator = separator;
    r->text.count = r->starts.count = r->line = 0;
    bool quoted_well = true;
    while (*text && quoted_well && !r->failed && (r->header_width || r->line < HEADER_LINES)) {
        size_t size = strcspn(text, "\r\n");
        size += text[size] == '\r';
        size += text[size] == '\n';
        r->line++;
        quoted_well = csv_parse(&parser, text, size, on_field, on_row, r) == size;
        text += size;
    }
    if (!*text && quoted_well && !r->failed)
        quoted_well = csv_fini(&parser, on_field, on_row, r) == 0;
    if (!quoted_well && r->header_width && !r->failed)
        r->failed = !fail(r->error, "a quote is out of place, or is never closed");
    csv_free(&parser);
}

static bool read_text(reader *r, const char *file, const bytes *content) {
    if (strlen(content->items) != content->count)
        return fail(r->error, "%s is not UTF-8 text; save it as \"CSV UTF-8\"", file);
    const char *text = content->items + (strncmp(content->items, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (const char *separator = ",;\t|"; *separator && !r->header_width && !r->failed; separator++)
        parse(r, text, *separator);
    if (r->failed)
        return blame(r->error, "%s, line %zu", file, r->line);
    const table_column *missing = &r->columns[r->missing];
    return r->header_width ||
           fail(r->error, "%s has no header with a column for %s (%s); name one with --columns %s=NAME", file,
                missing->label, missing->names, missing->label);
}

bool table_read(const char *file, const table_column *columns, size_t count, table_visitor *visit, void *user,
                vast_error *error) {
    reader r = {.columns = columns,
                .column_count = count,
                .visit = visit,
                .user = user,
                .error = error,
                .row.columns = columns};
    bytes content = {0};
    path real;
    bool ok = file_find(file, &real, error) && file_read(real.text, &content, error) && read_text(&r, file, &content);
    free(content.items);
    free(r.text.items);
    free(r.header_text.items);
    free(r.starts.items);
    return ok;
}

bool table_number(table_row *row, size_t column, double *out, vast_error *error) {
    const char *field = row->fields[column], *header = row->headers[column];
    *out = NAN;
    if (!*field)
        return !row->columns[column].required || fail(error, "\"%s\" has no value; is the file cut off?", header);
    char copy[64];
    bool fits = snprintf(copy, sizeof copy, "%s", field) < (int)sizeof copy;
    char *mark = strpbrk(copy, ".,");
    if (mark) {
        // Between commas, a quoted "1,234" is as likely a thousand as a fraction.
        bool grouped =
            *mark == ',' && row->separator == ',' && !row->decimal_mark && strlen(mark) == 4 && mark - copy <= 4;
        if (grouped || (row->decimal_mark && *mark != row->decimal_mark))
            return fail(
                error,
                "\"%s\" is \"%s\", where '%c' may mark thousands or decimals; save numbers with no thousands mark",
                header, field, *mark);
        row->decimal_mark = *mark;
        *mark = '.';
    }
    return (fits && number_parse(copy, out)) ||
           fail(error, "\"%s\" is \"%s\", which is not a plain finite number", header, field);
}
