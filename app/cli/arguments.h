// A command's words and options. An argument such as -71.3 is a word, which getopt would not allow.
#ifndef APP_CLI_ARGUMENTS_H
#define APP_CLI_ARGUMENTS_H

#include "base/error.h"

#include <jansson.h>

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

// Each reads `text` into what `out` points at.
typedef bool option_reader(const char *text, void *out, vast_error *error);
option_reader read_text;          // const char *
option_reader read_number;        // double
option_reader read_positive;      // double
option_reader read_signed_length; // double metres, from a sum with units
option_reader read_length;        // the same, and not negative
option_reader read_size;          // the same, and not zero
option_reader read_unit;          // the same, or a unit's name for one of it
option_reader read_lengths;       // double[2] metres
option_reader read_pos;           // vast_pos
option_reader read_whole;         // uint64_t
option_reader read_thread_count;  // unsigned
option_reader read_extra_threads; // unsigned, which may be zero
option_reader read_png_name;      // const char *
// Values with commas between them, each read into a double.
bool read_list(const char *text, option_reader *read, double *out, size_t count, vast_error *error);

// A name with no dash is a word, and words come in order. An option with no `value` is a flag that sets a bool.
typedef struct option {
    const char *name, *value;
    option_reader *read;
    void *out;
    const char *help;
    bool required;
} option;

#define JSON_OPTION(flag)                                                                                              \
    { "--json", NULL, NULL, flag, "print one JSON object", false }

typedef struct invocation {
    const char *command, *summary;
    char **arguments; // After the command's name, ending in NULL.
} invocation;

// Ends the program on bad usage, on a position out of range, and after --help.
void arguments_read(const invocation *call, const option *options, size_t count);
// The same, where an option that is given twice would look like a list: it is refused.
void arguments_read_once(const invocation *call, const option *options, size_t count);
// The exit status for a command's outcome, whose error it prints.
int command_outcome(bool ok, const vast_error *error);
// Prints a flat or nested object as JSON, or as lines for people, and frees it.
void print_object(json_t *object, bool as_json);

#endif
