// What both programs need of the system: errors, time, signals and lines of input.
#ifndef COOP_CONSOLE_H
#define COOP_CONSOLE_H

#include <stdbool.h>
#include <vast/base.h>

extern vast_error error;

_Noreturn void quit(const char *message);
// Quits with the message in `error` if the call failed.
void must(vast_result result);

void console_open(void);
// After SIGINT, SIGTERM or SIGHUP.
bool is_told_to_stop(void);
// A steady clock.
double now_s(void);
// The date at which the program started.
uint64_t started_ns(void);

enum { NO_BYTE = -1 };

// These two never wait. A line lasts until the next, and is NULL if none is whole yet.
int console_byte(void);
const char *console_line(void);
bool console_has_ended(void);

// What follows `verb` and a space in a line, or NULL if that is not its first word.
const char *after_verb(const char *line, const char *verb);
// Reads exactly `count` numbers, each from `low` to `high`.
bool parse_numbers(const char *text, double *numbers, size_t count, double low, double high);

#endif
