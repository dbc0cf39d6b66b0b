// world.json, to and from a `world`.
#ifndef APP_WORLD_MANIFEST_MANIFEST_H
#define APP_WORLD_MANIFEST_MANIFEST_H

#include "world/manifest/world.h"

#include <jansson.h>

enum { MOST_MANIFEST_BYTES = 16 << 20, MOST_RULES = 1024 };

#define MANIFEST_LAYOUT (JSON_INDENT(2) | JSON_REAL_PRECISION(15))

// With `found`, a bad entry of a list is reported and left out.
bool manifest_read(world *w, const char *file, faults *found, vast_error *error);
// The same from text that a zero byte follows. `file` is for messages.
bool manifest_parse(world *w, const char *text, size_t size, const char *file, faults *found, vast_error *error);
// Only as far as JSON. NULL on failure.
json_t *manifest_json(const char *text, size_t size, const char *file, faults *found, vast_error *error);
// Give it back with `free`. NULL if a name is not UTF-8.
char *manifest_format(const world *w);
bool manifest_write(const world *w, const char *file, vast_error *error);
// Whether the library accepts the world's cells and rules, or these rules in their place.
bool manifest_check(const world *w, vast_error *error);
bool manifest_check_rules(const world *w, const vast_scatter_rule *rules, size_t count, vast_error *error);

#endif
