#include "base/lfs.h"
#include "base/number.h"
#include "world/geo/layer.h"
#include "world/table/header.h"
#include "world/text.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

enum { HEADER_LINES = 50 };

typedef struct reader {
    const char *name;
    FILE *file;
    char *buffer; // The bytes from `next` to `end` were read and not yet parsed.
    size_t capacity, next, end;
    struct csv_parser parser;
    size_t line, open_bytes; // The second is of a row that has not ended.

    table_visitor *visit;
    table_fault *fault;
    void *user;
    vast_error *error;
    table_header header;
    table_record record;
    size_t header_width, header_line;
    size_t comments;        // The lines so far that start with #.
    bool header_is_comment; // It is being looked for among them.
    bool imported;          // The file is the user's own, and not a world's.
    table_row row;
    bool is_ecsv, failed;
} reader;

// As in files that were joined end to end.
static bool repeats_header(const reader *r) {
    return r->record.text.count == r->header.names.text.count &&
           memcmp(r->record.text.items, r->header.names.text.items, r->record.text.count) == 0;
}

// Whether every byte of the row is one of these, or none is.
static bool row_has_only(const reader *r, const char *letters, bool among) {
    for (size_t i = 0; i < r->record.text.count; i++)
        if (r->record.text.items[i] && (strchr(letters, r->record.text.items[i]) != NULL) != among)
            return false;
    return true;
}

// VizieR puts them between the header and a rule of dashes.
static bool is_row_of_units(const reader *r) {
    if (r->row.line != r->header_line + 1)
        return false;
    for (size_t place = 0; place < r->record.starts.count; place++)
        if (number_parse(table_record_field(&r->record, place), &(double){0}))
            return false;
    const char *line = r->buffer + r->next, *below = line + strcspn(line, "\r\n");
    return strncmp(below + strspn(below, "\r\n"), "--", 2) == 0;
}

static bool take_row(reader *r, bool ended) {
    if (r->comments && is_row_of_units(r)) {
        table_header_read_units(&r->header, &r->record, &r->row);
        return true;
    }
    // Catalogues rule off their header with dashes.
    if (repeats_header(r) || row_has_only(r, "-", true))
        return true;
    const char *label = r->record.text.items;
    while (!*label)
        label++;
    if (isalpha((unsigned char)*label) && table_header_is(label, "total,totals,grand total,subtotal,sum")) {
        notice("%s, line %zu, is a total, and is left out", r->name, r->row.line);
        return true;
    }
    // A spreadsheet may drop a row's empty last fields, but then it does end the line.
    if (!ended && r->record.starts.count < r->header_width)
        return fail(r->error, "it has %zu fields, and the header %zu; is the file cut off?", r->record.starts.count,
                    r->header_width);
    for (size_t place = r->header_width; place < r->record.starts.count; place++)
        if (*table_record_field(&r->record, place))
            return fail(r->error, "it has %zu fields, and the header %zu; is a '%c' inside a value that has no quotes?",
                        r->record.starts.count, r->header_width, r->row.separator);
    TRY(table_header_fill(&r->header, &r->record, &r->row, r->error));
    if (r->visit(r->user, &r->row, r->error))
        return true;
    if (r->row.line == r->header_line + 1 && row_has_only(r, "0123456789", false))
        error_set(r->error,
                  "it has no numbers; if it gives units, put each in its header, as in \"x (ft)\", and delete it");
    return false;
}

static void on_field(void *data, size_t size, void *user) {
    table_record_add(&((reader *)user)->record, data, size);
}

// Deals with the error that is set.
static void reject_row(reader *r) {
    error_prefix(r->error, "%s, line %zu", r->name, r->row.line);
    if (r->fault)
        r->fault(r->user, r->error);
    else
        r->failed = true;
}

static void try_header(reader *r) {
    if (!table_header_take(&r->header, &r->record, &r->row))
        return;
    r->header_width = r->header.names.starts.count;
    r->header_line = r->line;
}

static void on_row(int ending, void *user) {
    reader *r = user;
    bool usable = r->record.text.count != r->record.starts.count && !r->failed;
    if (usable && !r->header_width)
        try_header(r);
    else if (usable && !take_row(r, ending >= 0))
        reject_row(r);
    r->record.text.count = r->record.starts.count = r->open_bytes = 0;
}

static void restart_parser(reader *r) {
    csv_free(&r->parser);
    csv_init(&r->parser, 0);
    csv_set_delim(&r->parser, (unsigned char)r->row.separator);
    r->record.text.count = r->record.starts.count = r->open_bytes = 0;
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
        return errno == TEXT_DAMAGED ? fail(r->error, "%s is damaged or cut off", r->name)
                                     : fail_on_file(r->error, r->name);
    return strlen(r->buffer) == r->end ||
           fail(r->error, "%s is not a table as text; %ssave it as \"CSV UTF-8\"%s", r->name,
                r->imported ? "unpack it, or " : "", r->imported ? ", or if it is UTF-16 give --encoding" : "");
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

// Below the header, a row's first field may start with #, as in "#12" or "#N/A".
static bool is_comment(const reader *r, const char *text, size_t size) {
    if (*text != '#' || !r->header_width)
        return *text == '#';
    return r->comments && ((r->is_ecsv && isspace((unsigned char)text[1])) || !memchr(text, r->row.separator, size));
}

static void parse_line(reader *r, const char *text, size_t size) {
    static const char order_mark[] = "\xef\xbb\xbf";
    r->line++;
    if (!r->open_bytes)
        r->row.line = r->line;
    if (!text_is_utf8(text, size)) {
        error_set(r->error, "%s", r->imported ? TEXT_NOT_UTF8 : "it is not UTF-8; save the file as \"CSV UTF-8\"");
        reject_row(r);
        restart_parser(r);
        return;
    }
    if (!r->open_bytes) {
        for (; strncmp(text, order_mark, strlen(order_mark)) == 0; size -= strlen(order_mark))
            text += strlen(order_mark);
        // The parser would report no end to a line of spaces.
        if (strspn(text, " \t\r\n") >= size)
            return;
        if (is_comment(r, text, size)) {
            r->is_ecsv |= strncmp(text, "# %ECSV", strlen("# %ECSV")) == 0;
            r->comments++;
            if (r->is_ecsv && !r->header_width)
                table_header_read_ecsv(&r->header, text, size);
            if (r->header_width || !r->header_is_comment)
                return;
        }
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

static bool fail_on_length(reader *r) {
    return fail(r->error, "%s has more than the limit of %d rows; split it", r->name, TABLE_MOST_ROWS);
}

// Stops early if no header turns up with this separator.
static void parse(reader *r, char separator) {
    rewind(r->file);
    r->next = r->end = r->line = r->comments = 0;
    r->header.declared.text.count = r->header.declared.starts.count = 0;
    r->buffer[0] = 0;
    r->row.separator = separator;
    restart_parser(r);
    for (size_t size; !r->failed && (size = find_line(r)); r->next += size) {
        if (!r->header_width && r->line - r->comments == HEADER_LINES)
            return;
        parse_line(r, r->buffer + r->next, size);
        if (r->line - r->header_line > TABLE_MOST_ROWS + HEADER_LINES)
            r->failed = !fail_on_length(r);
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
            return fail_on_length(r);
    }
    return true;
}

static bool read_rows(reader *r, off_t size) {
    r->row.noun = "line";
    r->row.z = NAN;
    r->capacity = (size < TABLE_MOST_ROW_BYTES ? (size_t)size : TABLE_MOST_ROW_BYTES) + 1;
    r->buffer = allocate(r->capacity + 1, 1);
    TRY(check_length(r, size));
    // A comment may list columns too, so one is the header only where no other line is. Astropy's ECSV may have spaces
    // between its fields.
    for (int pass = 0; pass < 2; pass++)
        for (const char *separator = ",;\t| "; *separator && !r->header_width && !r->failed; separator++) {
            r->header_is_comment = pass == 1;
            if (*separator != ' ' || (r->is_ecsv && pass == 0))
                parse(r, *separator);
        }
    TRY(!r->failed && (r->header_width || table_header_fail(&r->header, r->name, r->error)));
    if (r->imported)
        table_header_report_unread(&r->header);
    return true;
}

// Takes the reader's file.
static bool read_and_close(reader *r, off_t size) {
    bool ok = r->file ? read_rows(r, size) : fail_on_file(r->error, r->name);
    if (r->file)
        fclose(r->file);
    csv_free(&r->parser);
    free(r->buffer);
    table_record_free(&r->record);
    table_header_free(&r->header);
    return ok;
}

static bool read_file(reader *r, const char *encoding) {
    // One that is compressed has no size until it has been read.
    struct stat status = {.st_size = TABLE_MOST_ROW_BYTES};
    r->file = r->imported ? text_import(r->name, encoding, r->error) : text_open(r->name, r->error);
    TRY(r->file);
    fstat(fileno(r->file), &status);
    return read_and_close(r, status.st_size);
}

static reader new_reader(const char *name, const table_column *columns, size_t count, table_visitor *visit, void *user,
                         vast_error *error) {
    return (reader){.name = name,
                    .header = {.columns = columns, .column_count = count},
                    .visit = visit,
                    .user = user,
                    .error = error};
}

bool table_scan(const char *file, const table_column *columns, size_t count, table_visitor *visit, table_fault *fault,
                void *user, vast_error *error) {
    reader r = new_reader(file, columns, count, visit, user, error);
    r.fault = fault;
    return read_file(&r, NULL);
}

bool table_import(const char *file, const table_options *options, const table_column *columns, size_t count,
                  table_visitor *visit, void *user, vast_error *error) {
    if (geo_is_layer(file))
        return table_import_features(file, options, columns, count, visit, user, error);
    if (options->layer)
        return fail_usage(error, "--layer is for a GeoPackage, and %s is not one", file);
    reader r = new_reader(file, columns, count, visit, user, error);
    r.imported = true;
    return read_file(&r, options->encoding);
}

bool table_read_bytes(const char *name, const void *data, size_t size, const table_column *columns, size_t count,
                      table_visitor *visit, void *user, vast_error *error) {
    reader r = new_reader(name, columns, count, visit, user, error);
    if (!size)
        return fail(error, "%s is empty", name);
    TRY(lfs_refuse_pointer_bytes(name, data, size, error));
    r.file = fmemopen((void *)data, size, "rb");
    return read_and_close(&r, (off_t)size);
}

bool table_read(const char *file, const table_column *columns, size_t count, table_visitor *visit, void *user,
                vast_error *error) {
    return table_scan(file, columns, count, visit, NULL, user, error);
}
