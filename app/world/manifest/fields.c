#include "world/manifest/fields.h"

#include <stdarg.h>
#include <string.h>

bool field_unpack(json_t *object, vast_error *error, const char *format, ...) {
    json_error_t cause;
    va_list arguments;
    va_start(arguments, format);
    int failed = json_vunpack_ex(object, &cause, JSON_STRICT, format, arguments);
    va_end(arguments);
    return !failed || fail(error, "%s", cause.text);
}

bool field_name(char *to, const char *name, vast_error *error) {
    return snprintf(to, WORLD_NAME_SIZE, "%s", name) < WORLD_NAME_SIZE ||
           fail(error, "a name is longer than %d bytes", WORLD_NAME_SIZE - 1);
}

bool field_file_name(char *to, const char *name, vast_error *error) {
    if (strchr(name, '/') || strcmp(name, "..") == 0)
        return fail(error, "\"%s\" must be a file's name, with no folder", name);
    return field_name(to, name, error);
}

json_t *key_json(uint64_t key) {
    key_text made = key_format(key);
    return json_string(made.text);
}
