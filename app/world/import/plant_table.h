// Someone's table of plants: its columns, axes, units and CRS, turned into plants on the world's map.
#ifndef APP_WORLD_IMPORT_PLANT_TABLE_H
#define APP_WORLD_IMPORT_PLANT_TABLE_H

#include "world/cells/cells.h"
#include "world/import/plants.h"

// The plant has all its origin but the table. Unless it is `named`, its id is `plant_first_id`.
typedef bool plant_visitor(void *user, const map_plant *plant, vast_error *error);
// Adds the table's species to the world, and fixes the world's map if nothing has yet.
bool import_table(world *w, const char *file, const plant_options *options, plant_visitor *visit, void *user,
                  vast_error *error);

#endif
