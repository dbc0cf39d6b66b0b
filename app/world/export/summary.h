// What `vast info` says, as JSON. docs/export.md gives the keys.
#ifndef APP_WORLD_EXPORT_SUMMARY_H
#define APP_WORLD_EXPORT_SUMMARY_H

#include "world/export/export.h"
#include "world/manifest/world.h"

#include <jansson.h>

// Each adds its keys to `all`.
bool summarise_world(exporting *e, json_t *all, vast_error *error);
bool summarise_save(vast_save *save, json_t *all, vast_error *error);

// ---- Its parts

// `w` is NULL for a pack, whose shapes have no names. `species` is the list of those.
bool summarise_shapes(exporting *e, const world *w, const json_t *species, json_t *all, vast_error *error);
// Text from a file, which may not be UTF-8.
json_t *summary_text(const char *text);

#endif
