#include "world/manifest/fields.h"

#include <math.h>
#include <string.h>

#define LONGEST_M 1e9

static bool read_number(const json_t *value, field into, vast_error *error) {
    double number = json_number_value(value);
    if (!json_is_number(value))
        return fail(error, "it must be a number");
    if (into.kind == FIELD_METRES && fabs(number) > LONGEST_M)
        return fail(error, "it must be within %g m", LONGEST_M);
    if (into.kind == FIELD_WHOLE && !(number >= 0 && number <= 0x1p53 && number == floor(number)))
        return fail(error, "it must be a whole number, and not negative");
    if (into.kind == FIELD_METRES)
        *(float *)into.out = (float)number;
    else if (into.kind == FIELD_WHOLE)
        *(uint64_t *)into.out = (uint64_t)number;
    else
        *(double *)into.out = number;
    return true;
}

static bool leads_down(const char *text) {
    for (;; text++) {
        size_t length = strcspn(text, "/");
        if (length <= 2 && strspn(text, ".") == length)
            return false;
        text += length;
        if (!*text)
            return true;
    }
}

static bool read_text(const char *text, field into, vast_error *error) {
    if (!text)
        return fail(error, "it must be text, between quotes");
    if (into.kind == FIELD_KEY)
        return key_parse(text, into.out, error);
    if (into.kind == FIELD_TEXT) {
        *(const char **)into.out = text;
        return true;
    }
    if (into.kind == FIELD_PATH && *text && (!leads_down(text) || (strchr(text, '/') && strchr(text, '\\'))))
        return fail(error, "\"%s\" must be a file's name, with no folder but those below its own, as in a/b.glb", text);
    if (into.kind == FIELD_FILE && (strchr(text, '/') || strcmp(text, "..") == 0))
        return fail(error, "\"%s\" must be a file's name, with no folder", text);
    return snprintf(into.out, WORLD_NAME_SIZE, "%s", text) < WORLD_NAME_SIZE ||
           fail(error, "it is longer than %d bytes", WORLD_NAME_SIZE - 1);
}

static bool read_value(json_t *value, field into, vast_error *error) {
    switch (into.kind) {
    case FIELD_NUMBER:
    case FIELD_METRES:
    case FIELD_WHOLE:
        return read_number(value, into, error);
    case FIELD_FLAG:
        *(bool *)into.out = json_is_true(value);
        return json_is_boolean(value) || fail(error, "it must be true or false");
    case FIELD_LIST:
        *(json_t **)into.out = value;
        return json_is_array(value) || fail(error, "it must be a list");
    case FIELD_OBJECT:
        *(json_t **)into.out = value;
        return json_is_object(value) || fail(error, "it must be an object");
    default:
        return read_text(json_string_value(value), into, error);
    }
}

bool field_read(json_t *value, field into, vast_error *error) {
    if (!value)
        return !into.required || fail(error, "it needs a \"%s\"", into.key);
    return read_value(value, into, error) || blame(error, "\"%s\"", into.key);
}

bool fields_read(json_t *object, const field *fields, size_t count, vast_error *error) {
    if (!json_is_object(object))
        return fail(error, "it must be an object");
    for (void *item = json_object_iter(object); item; item = json_object_iter_next(object, item)) {
        size_t i = 0;
        while (i < count && strcmp(fields[i].key, json_object_iter_key(item)) != 0)
            i++;
        if (i == count)
            return fail(error, "there is no such key as \"%s\"", json_object_iter_key(item));
    }
    for (size_t i = 0; i < count; i++)
        TRY(field_read(json_object_get(object, fields[i].key), fields[i], error));
    return true;
}

json_t *key_json(uint64_t key) {
    key_text made = key_format(key);
    return json_string(made.text);
}
