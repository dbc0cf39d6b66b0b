// The parts of world.json. A key that is not known is an error: it is most likely a typing mistake, and the next save
// would drop it.
#ifndef APP_WORLD_MANIFEST_FIELDS_H
#define APP_WORLD_MANIFEST_FIELDS_H

#include "world/manifest/world.h"

#include <jansson.h>

typedef enum field_kind {
    FIELD_NUMBER, // double
    FIELD_METRES, // float
    FIELD_WHOLE,  // uint64_t
    FIELD_FLAG,   // bool
    FIELD_KEY,    // uint64_t, from 16 hexadecimal digits
    FIELD_TEXT,   // const char *, which lasts as long as the object
    FIELD_FILE,   // char[WORLD_NAME_SIZE]: a name with no folder
    FIELD_PATH,   // char[WORLD_NAME_SIZE]: a name that may lead down into folders, and never up
    FIELD_LIST,   // json_t *
    FIELD_OBJECT  // json_t *
} field_kind;

typedef struct field {
    const char *key;
    field_kind kind;
    void *out; // Left alone if the key is missing.
    bool required;
} field;

// Reads all of an object.
bool fields_read(json_t *object, const field *fields, size_t count, vast_error *error);
// Reads one value, which is NULL if it is missing.
bool field_read(json_t *value, field into, vast_error *error);
json_t *key_json(uint64_t key);

// Each reader adds to the world.
bool species_from_json(world *w, json_t *entry, vast_error *error);
json_t *species_to_json(const world_species *species);
bool material_from_json(world *w, json_t *entry, vast_error *error);
json_t *material_to_json(const world *w, const world_material *material);
bool rule_from_json(world *w, json_t *entry, vast_error *error);
json_t *rule_to_json(const world *w, const vast_scatter_rule *rule);
bool table_from_json(world *w, json_t *entry, vast_error *error);
json_t *table_to_json(const world_table *table);

#endif
