// The placed plants of a world: cells/<x>_<z>/plants.csv.
#ifndef APP_CELLS_H
#define APP_CELLS_H

#include "world/table.h"
#include "world/world.h"

typedef struct map_plant {
    uint64_t id;
    double x, y, height;            // Easting and northing.
    double yaw, pitch, roll, scale; // Degrees, as for an aircraft. NaN: not given.
    uint32_t species;
    bool grounded; // The height is above the ground, and not an elevation.
} map_plant;

typedef ARRAY(map_plant) map_plants;

// The columns of every table of plants.
enum {
    PLANT_X,
    PLANT_Y,
    PLANT_ELEVATION,
    PLANT_ABOVE_GROUND,
    PLANT_YAW,
    PLANT_PITCH,
    PLANT_ROLL,
    PLANT_SCALE,
    PLANT_SPECIES,
    PLANT_ID,
    PLANT_COLUMNS
};

// Reads all but the species and the id.
bool plant_from_row(table_row *row, map_plant *plant, vast_error *error);
vast_cell_key plant_cell(const world *w, const map_plant *plant);
// As the library takes it, from the corner of its cell.
vast_placement plant_placement(const world *w, const map_plant *plant);

// Whether a name within cells/ is the plants of a cell, and of which.
bool cell_of_file(const char *name, vast_cell_key *key);
// Appends a cell's plants. A cell with no file has none.
bool cell_read(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error);
// Stages a cell's file, in the order of the ids.
bool cell_write(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error);
int plant_compare_ids(const void *a, const void *b);

#endif
