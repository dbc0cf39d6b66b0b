#include "world/table/table.h"
#include "base/text.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

enum { HEADER_LINES = 50, MOST_UNREAD_BYTES = 200 };

typedef struct reader {
    const char *name;
    FILE *file;
    char *buffer; // The bytes from `next` to `end` were read and not yet parsed.
    size_t capacity, next, end;
    struct csv_parser parser;
    size_t line, open_bytes; // The second is of a row that has not ended.

    const table_column *columns;
    size_t column_count;
    table_visitor *visit;
    table_fault *fault;
    void *user;
    vast_error *error;
    bytes text, header_text; // The fields of a row, each ending in a zero.
    ARRAY(size_t) starts;
    size_t places[TABLE_MOST_COLUMNS], header_width, header_line;
    size_t most_found, missing; // The second is a required column that the best row so far lacks.
    char unread[MOST_UNREAD_BYTES];
    table_row row;
    bool failed;
} reader;

static const char *field_at(const reader *r, size_t place) {
    return place < r->starts.count ? r->text.items + r->starts.items[place] : "";
}

static void list_unread(reader *r) {
    for (size_t place = 0; place < r->starts.count; place++) {
        bool read = !*field_at(r, place);
        for (size_t column = 0; column < r->column_count; column++)
            read |= r->places[column] == place;
        size_t used = strlen(r->unread);
        if (!read)
            snprintf(r->unread + used, sizeof r->unread - used, "%s%s", used ? ", " : "", field_at(r, place));
    }
}

// Takes this row as the header if it has every required column.
static bool try_header(reader *r) {
    size_t found = 0, missing = SIZE_MAX, twice = SIZE_MAX;
    for (size_t column = r->column_count; column-- > 0;) {
        size_t best = SIZE_MAX;
        bool repeated = false;
        r->places[column] = SIZE_MAX;
        for (size_t place = 0; place < r->starts.count; place++) {
            size_t rank = table_header_rank(field_at(r, place), r->columns[column].names);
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
    list_unread(r);
    r->header_width = r->starts.count;
    r->header_line = r->line;
    r->header_text = r->text;
    r->text = (bytes){0};
    return true;
}

// As in files that were joined end to end.
static bool repeats_header(const reader *r) {
    return r->text.count == r->header_text.count && memcmp(r->text.items, r->header_text.items, r->text.count) == 0;
}

// Whether every byte of the row is one of these, or none is.
static bool row_has_only(const reader *r, const char *letters, bool among) {
    for (size_t i = 0; i < r->text.count; i++)
        if (r->text.items[i] && (strchr(letters, r->text.items[i]) != NULL) != among)
            return false;
    return true;
}

static bool take_row(reader *r, bool ended) {
    // Catalogues rule off their header with dashes.
    if (repeats_header(r) || row_has_only(r, "-", true))
        return true;
    const char *label = r->text.items;
    while (!*label)
        label++;
    if (isalpha((unsigned char)*label) && table_header_is(label, "total,totals,grand total,subtotal,sum")) {
        notice("%s, line %zu, is a total, and is left out", r->name, r->row.line);
        return true;
    }
    // A spreadsheet may drop a row's empty last fields, but then it does end the line.
    if (!ended && r->starts.count < r->header_width)
        return fail(r->error, "it has %zu fields, and the header %zu; is the file cut off?", r->starts.count,
                    r->header_width);
    for (size_t place = r->header_width; place < r->starts.count; place++)
        if (*field_at(r, place))
            return fail(r->error, "it has %zu fields, and the header %zu; is a '%c' inside a value that has no quotes?",
                        r->starts.count, r->header_width, r->row.separator);
    for (size_t column = 0; column < r->column_count; column++)
        r->row.fields[column] = field_at(r, r->places[column]);
    if (r->visit(r->user, &r->row, r->error))
        return true;
    if (r->row.line == r->header_line + 1 && row_has_only(r, "0123456789", false))
        error_set(r->error,
                  "it has no numbers; if it gives units, put each in its header, as in \"x (ft)\", and delete it");
    return false;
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

// Deals with the error that is set.
static void reject_row(reader *r) {
    error_prefix(r->error, "%s, line %zu", r->name, r->row.line);
    if (r->fault)
        r->fault(r->user, r->error);
    else
        r->failed = true;
}

static void on_row(int ending, void *user) {
    reader *r = user;
    bool blank = r->text.count == r->starts.count;
    if (!blank && !r->failed && !(r->header_width ? take_row(r, ending >= 0) : try_header(r)))
        reject_row(r);
    r->text.count = r->starts.count = r->open_bytes = 0;
}

static void restart_parser(reader *r) {
    csv_free(&r->parser);
    csv_init(&r->parser, 0);
    csv_set_delim(&r->parser, (unsigned char)r->row.separator);
    r->text.count = r->starts.count = r->open_bytes = 0;
}

// Above the header, a line is a title, and may hold anything.
static void reject_quotes(reader *r) {
    if (r->header_width) {
        error_set(r->error, "a quote is out of place, or is never closed");
        reject_row(r);
    }
    restart_parser(r);
}

static bool refill(reader *r) {
    memmove(r->buffer, r->buffer + r->next, r->end - r->next);
    r->end -= r->next;
    r->next = 0;
    if (r->end == r->capacity)
        return fail(r->error, "%s, line %zu, is longer than %d bytes", r->name, r->line + 1, TABLE_MOST_ROW_BYTES);
    r->end += fread(r->buffer + r->end, 1, r->capacity - r->end, r->file);
    r->buffer[r->end] = 0;
    if (ferror(r->file))
        return fail_on_file(r->error, r->name);
    return strlen(r->buffer) == r->end ||
           fail(r->error, "%s is not a table as text; save it as \"CSV UTF-8\"", r->name);
}

// The size of the line at `next`, with its ending. Zero at the end of the file, or on failure.
static size_t find_line(reader *r) {
    for (;;) {
        const char *text = r->buffer + r->next;
        size_t size = strcspn(text, "\r\n");
        size += text[size] == '\r';
        size += text[size] == '\n';
        if (r->next + size < r->end || feof(r->file))
            return size;
        if (!refill(r)) {
            r->failed = true;
            return 0;
        }
    }
}

static bool is_conflict_marker(const reader *r, const char *text) {
    enum { LENGTH = 7 };
    const char mark[] = {*text, 0};
    return strchr(r->header_width ? "<=>|" : "<", *text) && strspn(text, mark) == LENGTH &&
           isspace((unsigned char)text[LENGTH]);
}

// Where no field starts with a quote, one is just a letter, as in 12" for inches.
static bool quotes_a_field(const char *text, size_t size, char separator) {
    for (const char *quote = text; (quote = memchr(quote, '"', size - (size_t)(quote - text))); quote++) {
        const char *start = quote;
        while (start > text && start[-1] != separator && isblank((unsigned char)start[-1]))
            start--;
        if (start == text || start[-1] == separator)
            return true;
    }
    return false;
}

static void parse_line(reader *r, const char *text, size_t size) {
    static const char order_mark[] = "\xef\xbb\xbf";
    r->line++;
    if (!r->open_bytes) {
        r->row.line = r->line;
        for (; strncmp(text, order_mark, strlen(order_mark)) == 0; size -= strlen(order_mark))
            text += strlen(order_mark);
        // The parser would report no end to a line of spaces.
        if (strspn(text, " \t\r\n") >= size)
            return;
        if (is_conflict_marker(r, text)) {
            error_set(r->error, "it is a conflict marker from git; keep one side of the conflict");
            reject_row(r);
            return;
        }
        csv_set_opts(&r->parser, quotes_a_field(text, size, r->row.separator) ? CSV_STRICT | CSV_STRICT_FINI : 0);
    }
    r->open_bytes += size;
    if (csv_parse(&r->parser, text, size, on_field, on_row, r) != size || r->open_bytes > TABLE_MOST_ROW_BYTES)
        reject_quotes(r);
}

// Stops early if no header turns up with this separator.
static void parse(reader *r, char separator) {
    rewind(r->file);
    r->next = r->end = r->line = 0;
    r->buffer[0] = 0;
    r->row.separator = separator;
    restart_parser(r);
    for (size_t size; !r->failed && (size = find_line(r)); r->next += size) {
        if (!r->header_width && r->line == HEADER_LINES)
            return;
        parse_line(r, r->buffer + r->next, size);
    }
    if (!r->failed && csv_fini(&r->parser, on_field, on_row, r))
        reject_quotes(r);
}

// Counting is far quicker than parsing, so a table past the limit is refused before any work is done on it.
static bool check_length(reader *r, off_t size) {
    enum { SHORTEST_ROW_BYTES = 4, MOST_GIB = 64 };
    if (size > (off_t)MOST_GIB << 30)
        return fail(r->error, "%s is larger than the limit of %d GiB; split it", r->name, MOST_GIB);
    size_t lines = 0;
    for (size_t got;
         size / SHORTEST_ROW_BYTES > TABLE_MOST_ROWS && (got = fread(r->buffer, 1, r->capacity, r->file));) {
        for (size_t i = 0; i < got; i++)
            lines += r->buffer[i] == '\n';
        if (lines > TABLE_MOST_ROWS + HEADER_LINES)
            return fail(r->error, "%s has more than the limit of %d rows; split it", r->name, TABLE_MOST_ROWS);
    }
    return true;
}

static bool read_rows(reader *r, off_t size) {
    r->row.columns = r->columns;
    r->row.unread = r->unread;
    r->capacity = (size < TABLE_MOST_ROW_BYTES ? (size_t)size : TABLE_MOST_ROW_BYTES) + 1;
    r->buffer = allocate(r->capacity + 1, 1);
    TRY(check_length(r, size));
    for (const char *separator = ",;\t|"; *separator && !r->header_width && !r->failed; separator++)
        parse(r, *separator);
    TRY(!r->failed);
    const char *label = r->columns[r->missing].label;
    // A world's own files have one name for each column, and no option names another.
    bool free_form = strcmp(r->columns[r->missing].names, label) != 0;
    path hint = path_format("; name one with --columns %s=NAME", label);
    return r->header_width ||
           fail(r->error, "%s has no header with a column for %s%s", r->name, label, free_form ? hint.text : "");
}

// Takes the reader's file.
static bool read_and_close(reader *r, off_t size) {
    bool ok = r->file ? read_rows(r, size) : fail_on_file(r->error, r->name);
    if (r->file)
        fclose(r->file);
    csv_free(&r->parser);
    free(r->buffer);
    free(r->text.items);
    free(r->header_text.items);
    free(r->starts.items);
    return ok;
}

bool table_scan(const char *file, const table_column *columns, size_t count, table_visitor *visit, table_fault *fault,
                void *user, vast_error *error) {
    reader r = {.name = file,
                .columns = columns,
                .column_count = count,
                .visit = visit,
                .fault = fault,
                .user = user,
                .error = error};
    struct stat status = {0};
    r.file = text_open(file, error);
    TRY(r.file);
    fstat(fileno(r.file), &status);
    return read_and_close(&r, status.st_size);
}

bool table_read_bytes(const char *name, const void *data, size_t size, const table_column *columns, size_t count,
                      table_visitor *visit, void *user, vast_error *error) {
    reader r = {.name = name, .columns = columns, .column_count = count, .visit = visit, .user = user, .error = error};
    if (!size)
        return fail(error, "%s is empty", name);
    r.file = fmemopen((void *)data, size, "rb");
    return read_and_close(&r, (off_t)size);
}

bool table_read(const char *file, const table_column *columns, size_t count, table_visitor *visit, void *user,
                vast_error *error) {
    return table_scan(file, columns, count, visit, NULL, user, error);
}
