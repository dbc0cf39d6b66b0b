#include "world/folder/faults.h"

#include <stdarg.h>
#include <stdio.h>

static void add(messages *list, const char *format, va_list arguments) {
    char *message;
    if (vasprintf(&message, format, arguments) < 0)
        message = NULL;
    PUSH(*list, memory_granted(message));
}

bool faults_add(faults *found, const vast_error *error) {
    if (found)
        faults_error(found, "%s", error->message);
    return found;
}

void faults_error(faults *found, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(&found->errors, format, arguments);
    va_end(arguments);
}

void faults_warn(faults *found, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(&found->warnings, format, arguments);
    va_end(arguments);
}

static void take(messages *list, messages *from) {
    for (size_t i = 0; i < from->count; i++)
        PUSH(*list, from->items[i]);
    free(from->items);
    *from = (messages){0};
}

void faults_take(faults *found, faults *from) {
    take(&found->errors, &from->errors);
    take(&found->warnings, &from->warnings);
}

void faults_release(faults *found) {
    take(&found->errors, &found->warnings);
    for (size_t i = 0; i < found->errors.count; i++)
        free(found->errors.items[i]);
    free(found->errors.items);
    *found = (faults){0};
}
