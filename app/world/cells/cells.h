// The placed plants of a world: cells/<x>_<z>/plants.csv.
#ifndef APP_CELLS_H
#define APP_CELLS_H

#include "world/table/table.h"
#include "world/world.h"

enum { MOST_CELL_PLANTS = 1 << 22 };
// The most that a patch can span in height: 64 subcells of 32 m.
enum { MOST_RELIEF_M = 2048 };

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

// Reads all but the species and the id, and takes a height above the ground before an elevation.
bool plant_from_row(table_row *row, map_plant *plant, vast_error *error);
bool plant_check(const map_plant *plant, vast_error *error);
int plant_compare_ids(const void *a, const void *b);
// Orders them by all but their ids. Zero: the same.
int plant_compare_values(const map_plant *a, const map_plant *b);
// Sets its yaw, pitch and roll from a unit quaternion in the land's axes.
void plant_turn(map_plant *plant, vast_dquat rotation);
vast_cell_key plant_cell(const world *w, const map_plant *plant);
// As the library takes it, from the corner of its cell.
vast_placement plant_placement(const world *w, const map_plant *plant);

// ---- One line of a cell's file, apart from any world

#define PLANT_LINE_HEADER "id,species,x,y,elevation,above_ground,yaw,pitch,roll,scale\n"
extern const table_column plant_line_columns[PLANT_COLUMNS];
// The species comes as its key, and the plant's own is left at zero.
bool plant_line_read(table_row *row, map_plant *plant, uint64_t *species_key, vast_error *error);
void plant_line_write(FILE *out, const map_plant *plant, uint64_t species_key);
// Writes the rest of a line, from the comma before x. `ground_m` is NaN, or gives a grounded plant its elevation too.
void plant_numbers_write(FILE *out, const map_plant *plant, double ground_m);

// ---- Cells. Any number of threads may read, or write different cells.

typedef ARRAY(vast_cell_key) cell_keys;
// Whether a name within cells/ is the plants of a cell, and of which.
bool cell_of_file(const char *name, vast_cell_key *key);
// From north to south, and then from west to east.
int cell_compare(const void *a, const void *b);
// Appends the cells that have a file of plants, and sorts them.
bool cells_list(const world *w, cell_keys *keys, vast_error *error);
// Appends a cell's plants, in the order of their ids. A cell with no file has none.
bool cell_read(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error);
// Gives each good line to `visit` and each bad one to `fault`, and does not look for repeated ids.
typedef void cell_visitor(void *user, size_t line, const map_plant *plant);
bool cell_scan(const world *w, const vast_cell_key *key, cell_visitor *visit, table_fault *fault, void *user,
               vast_error *error);
// Stages a cell's file, in the order of the ids.
bool cell_write(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error);

#endif
