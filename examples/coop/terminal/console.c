#include "terminal/console.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

vast_error error;

static volatile sig_atomic_t has_signal;
static struct timespec started;
static bool has_ended;

void quit(const char *message) {
    fprintf(stderr, "coop: %s\n", message);
    exit(1);
}

void must(vast_result result) {
    if (result != VAST_OK)
        quit(error.code == result ? error.message : vast_result_text(result));
}

static void note_signal(int number) {
    (void)number;
    has_signal = 1;
}

void console_open(void) {
    const struct sigaction stop = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGHUP, &stop, NULL);
    // A server goes on in the background of a shell, and when nobody reads what it prints.
    signal(SIGTTIN, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    clock_gettime(CLOCK_REALTIME, &started);
}

bool is_told_to_stop(void) {
    return has_signal;
}

double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

uint64_t started_ns(void) {
    return (uint64_t)started.tv_sec * 1000000000 + (uint64_t)started.tv_nsec;
}

int console_byte(void) {
    unsigned char byte;
    if (has_ended || poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) <= 0)
        return NO_BYTE;
    has_ended = read(STDIN_FILENO, &byte, 1) != 1;
    return has_ended ? NO_BYTE : byte;
}

const char *console_line(void) {
    static char line[128];
    static size_t length;
    int byte;
    while (length < sizeof line - 1 && (byte = console_byte()) != '\n') {
        if (byte == NO_BYTE && has_ended && length > 0)
            break;
        if (byte == NO_BYTE)
            return NULL;
        if (byte != '\r')
            line[length++] = (char)byte;
    }
    line[length] = 0;
    length = 0;
    return line;
}

bool console_has_ended(void) {
    return has_ended;
}

const char *after_verb(const char *line, const char *verb) {
    const size_t length = strlen(verb);
    if (strncmp(line, verb, length) != 0 || (line[length] && line[length] != ' '))
        return NULL;
    return line + length + (line[length] == ' ');
}

bool parse_numbers(const char *text, double *numbers, size_t count, double low, double high) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !(numbers[i] >= low && numbers[i] <= high))
            return false;
        text = end;
    }
    return !*text;
}
