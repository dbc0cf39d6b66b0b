// A CSV file as spreadsheets save it: commas, semicolons or tabs, a title above the header, empty rows.
#ifndef APP_TABLE_H
#define APP_TABLE_H

#include "base/files.h"

enum { TABLE_MOST_COLUMNS = 16 };

// Headers match whatever their case, spaces, underscores and hyphens, and with or without "(m)".
typedef struct table_column {
    const char *label;
    const char *names; // With commas between them, best first.
    bool required;
} table_column;

typedef struct table_row {
    const table_column *columns;
    const char *headers[TABLE_MOST_COLUMNS]; // NULL for a column that the file lacks.
    const char *fields[TABLE_MOST_COLUMNS];  // Empty if it is lacking or blank.
    char separator, decimal_mark;            // The second is zero until a number has shown it.
} table_row;

// Its errors get the file and line put before them.
typedef bool table_visitor(void *user, table_row *row, vast_error *error);
bool table_read(const char *file, const table_column *columns, size_t count, table_visitor *visit, void *user,
                vast_error *error);
// NaN for a blank, unless the column is required.
bool table_number(table_row *row, size_t column, double *out, vast_error *error);
// Whether a header is one of `names`.
bool table_header_is(const char *header, const char *names);

#endif
