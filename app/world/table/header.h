// Finds the wanted columns among a file's headers, and then their fields in each row.
#ifndef APP_WORLD_TABLE_HEADER_H
#define APP_WORLD_TABLE_HEADER_H

#include "world/table/table.h"

// The headers of a table, or the fields of one row.
typedef struct table_record {
    bytes text; // Each ends in a zero.
    ARRAY(size_t) starts;
} table_record;

// Leaves out the spaces at its ends.
void table_record_add(table_record *record, const char *field, size_t size);
// Empty past the last.
const char *table_record_field(const table_record *record, size_t place);
void table_record_free(table_record *record);

// A second place whose header fits a column as well as the first does.
typedef struct table_twin {
    size_t column, place;
} table_twin;

typedef struct table_header {
    const table_column *columns;
    size_t column_count;
    uint32_t filled;   // A bit for each column that the reader fills from elsewhere.
    const bool *exact; // For each place, whether the file stores a number there and not text. May be NULL.
    table_record names;
    table_record declared; // Pairs of a header and its unit.
    size_t places[TABLE_MOST_COLUMNS];
    ARRAY(table_twin) twins;
    bytes unread;
    size_t most_found, missing; // The second is a required column that the best record so far lacks.
} table_header;

// If the record has every required column, this takes its memory, and sets the row's headers.
bool table_header_take(table_header *header, table_record *record, table_row *row);
// Takes note of a unit that a line of an ECSV file's comments gives, as YAML in a block or in braces.
void table_header_read_ecsv(table_header *header, const char *line, size_t size);
// Takes note of a row of units.
void table_header_read_units(table_header *header, const table_record *record, table_row *row);
// Says that no record was taken, and is false.
bool table_header_fail(const table_header *header, const char *file, vast_error *error);
// Sets the row's fields. It fails if two places that fit one column disagree.
bool table_header_fill(const table_header *header, const table_record *record, table_row *row, vast_error *error);
void table_header_report_unread(const table_header *header);
void table_header_free(table_header *header);

// `table_import` for a file that GDAL reads.
bool table_import_features(const char *file, const table_options *options, const table_column *columns, size_t count,
                           table_visitor *visit, void *user, vast_error *error);

#endif
