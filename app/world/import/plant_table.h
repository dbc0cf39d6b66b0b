// Someone's table of plants: its columns, axes, units and CRS, turned into plants on the world's map.
#ifndef APP_IMPORT_TABLE_H
#define APP_IMPORT_TABLE_H

#include "world/cells/cells.h"
#include "world/import/plants.h"

// `named` says that the table gave the plant's id.
typedef bool plant_visitor(void *user, const map_plant *plant, bool named, vast_error *error);
// Adds the table's species to the world, and fixes the world's map if nothing has yet.
bool import_table(world *w, const char *file, const plant_options *options, plant_visitor *visit, void *user,
                  vast_error *error);

// An id that is made from another, for a plant that would share it.
uint64_t plant_next_id(uint64_t id);

#endif
