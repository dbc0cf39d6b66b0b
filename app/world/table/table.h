// A CSV file as spreadsheets save it: commas, semicolons or tabs, a title above the header, empty rows.
// An import may also be of a GIS layer, whose features are the rows.
// It is read a piece at a time, so its size costs no memory.
#ifndef APP_WORLD_TABLE_TABLE_H
#define APP_WORLD_TABLE_TABLE_H

#include "base/files.h"

enum { TABLE_MOST_COLUMNS = 24, TABLE_MOST_ROWS = 100000000, TABLE_MOST_ROW_BYTES = 1 << 20 };

// Headers match whatever their case, spaces and punctuation, and with or without a unit such as "(m)" or "_deg".
typedef struct table_column {
    const char *label;
    const char *names; // With commas between them, best first.
    bool required;
} table_column;

typedef struct table_row {
    const table_column *columns;
    const char *headers[TABLE_MOST_COLUMNS]; // NULL for a column that the file lacks.
    const char *fields[TABLE_MOST_COLUMNS];  // Empty if it is lacking or blank.
    const char *units[TABLE_MOST_COLUMNS];   // As an ECSV file or a row below the header gives it. NULL: none.
    const char *unread;                      // The file's other headers, as a list for people. May be empty.
    size_t line;                             // Where the row starts, or the feature's number, from 1.
    const char *noun;                        // What that counts: "line" or "feature".
    char separator, decimal_mark;            // The second is zero until a number has shown it.
    bool grouped;                            // A number has shown that the other mark stands between thousands.
    uint32_t exact; // A bit for each column that the file stores as a number, so that its mark is a point.

    // Of a GIS layer.
    bool has_geometry;
    void *geometry;  // The feature's OGRGeometryH, which may be NULL.
    const char *crs; // The layer's, as WKT. NULL where it is unknown.
    double z;        // Of the feature's point. NaN if it has none, and in a table of text.
} table_row;

// Its errors get the file and line put before them.
typedef bool table_visitor(void *user, table_row *row, vast_error *error);
bool table_read(const char *file, const table_column *columns, size_t count, table_visitor *visit, void *user,
                vast_error *error);
// The same for bytes in memory. `name` is for messages.
bool table_read_bytes(const char *name, const void *data, size_t size, const table_column *columns, size_t count,
                      table_visitor *visit, void *user, vast_error *error);
// As `table_read`, but a bad row goes to `fault`, if there is one, and reading goes on.
typedef void table_fault(void *user, const vast_error *error);
bool table_scan(const char *file, const table_column *columns, size_t count, table_visitor *visit, table_fault *fault,
                void *user, vast_error *error);

// NULL and zero stand for an option that was not given.
typedef struct table_options {
    const char *encoding, *layer; // As --encoding and --layer give them.
    // Where the rows have geometry, each must be a point or empty, and gives the fields of these two columns.
    bool reads_points;
    size_t x_column, y_column;
} table_options;
// As `table_read`, for a file of the user's own: text that may be gzipped, GeoJSON, a GeoPackage or a Shapefile. When
// it succeeds, it lists the columns that it did not read.
bool table_import(const char *file, const table_options *options, const table_column *columns, size_t count,
                  table_visitor *visit, void *user, vast_error *error);

// ---- Headers and fields

// Whether a field is empty, or is a word for a missing number, such as NA, nan or NULL.
bool table_is_blank(const char *field);
// NaN for a blank, unless the column is required.
bool table_number(table_row *row, size_t column, double *out, vast_error *error);
// An angle or a time with its minutes, and perhaps its seconds, as in "-08 12 05.9", "5:55:10" or "5h55m10s".
bool table_sexagesimal(const char *field, double *out);
// Where a header comes among `names`, from 1. Zero: it is none of them.
size_t table_header_rank(const char *header, const char *names);
// Whether a header, which may be NULL, is one of `names`.
bool table_header_is(const char *header, const char *names);
// The unit that a column's header names, or that the file declares for it, in metres or degrees. Zero: none.
double table_unit(const table_row *row, size_t column);
double table_header_unit(const char *header, const char *names);

// Writes a field that a spreadsheet will take for text, and never for a formula.
void table_write_text(FILE *out, const char *text);
// Undoes what that did to a field's start.
const char *table_text(const char *field);

#endif
