// The parts of world.json. A key that is not known is an error: it is most likely a typing mistake, and the next save
// would drop it.
#ifndef APP_MANIFEST_FIELDS_H
#define APP_MANIFEST_FIELDS_H

#include "world/world.h"

#include <jansson.h>

// As `json_unpack`, strictly.
bool field_unpack(json_t *object, vast_error *error, const char *format, ...);
// Each fills WORLD_NAME_SIZE bytes.
bool field_name(char *to, const char *name, vast_error *error);
bool field_file_name(char *to, const char *name, vast_error *error);
json_t *key_json(uint64_t key);

// Each reader adds to the world.
bool species_from_json(world *w, json_t *entry, vast_error *error);
json_t *species_to_json(const world_species *species);
bool rule_from_json(world *w, json_t *entry, vast_error *error);
json_t *rule_to_json(const world *w, const vast_scatter_rule *rule);

#endif
