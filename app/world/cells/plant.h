// One placed plant: as a row of a table, as a line of a cell, and as the library takes it.
#ifndef APP_WORLD_CELLS_PLANT_H
#define APP_WORLD_CELLS_PLANT_H

#include "world/manifest/world.h"
#include "world/table/table.h"

// What a plant was last imported from. All zero for one that remembers no table.
typedef struct plant_origin {
    uint64_t table;    // Its key.
    uint64_t row_id;   // A hash of the table's own id for the row. Zero: it gave none.
    uint64_t row_hash; // Of the values that the row gave, which finds the plant after any edit in the world.
} plant_origin;

typedef struct map_plant {
    uint64_t id;
    double x, y, height;            // Easting and northing.
    double yaw, pitch, roll, scale; // Degrees, as for an aircraft. NaN: not given.
    plant_origin origin;
    uint32_t species;
    bool grounded; // The height is above the ground, and not an elevation.
    bool named;    // In a row of a table: the id is the one that the row gave.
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
// Orders them by all but their ids and origins. Zero: the same.
int plant_compare_values(const map_plant *a, const map_plant *b);
// Of its height, angles and scale; and of those with its species and place. Neither starts with a digit in hexadecimal.
uint64_t plant_hash_look(const map_plant *plant);
uint64_t plant_hash(const world *w, const map_plant *plant);
// The id of a new plant, from its species and place.
uint64_t plant_first_id(const world *w, const map_plant *plant);
// An id that is made from another, and from a table's own id if that is not zero.
uint64_t plant_derive_id(uint64_t id, uint64_t row_id);
// For `plant_origin.row_id`.
uint64_t plant_hash_row_id(const void *id, size_t size);
// Sets its yaw, pitch and roll from a unit quaternion in the land's axes.
void plant_turn(map_plant *plant, vast_dquat rotation);
vast_cell_key plant_cell(const world *w, const map_plant *plant);
// As the library takes it, from the corner of its cell.
vast_placement plant_placement(const world *w, const map_plant *plant);

// ---- One line of a cell's file, apart from any world

// An export has these columns, and so has a cell none of whose plants has an origin.
#define PLANT_HEADER "id,species,x,y,elevation,above_ground,yaw,pitch,roll,scale"
// An export in the land's metres has these. One with scattered plants adds a column that tells them from the others.
#define PLANT_LAND_HEADER "id,species,x,z,elevation,above_ground,yaw,pitch,roll,scale"
#define PLANT_PLACED_BY "placed_by"
#define PLANT_PLACED_BY_RULE "rule"
#define PLANT_LINE_HEADER PLANT_HEADER "\n"
#define PLANT_ORIGIN_HEADER PLANT_HEADER ",table,row_id,row_hash\n"
enum { PLANT_TABLE = PLANT_COLUMNS, PLANT_ROW_ID, PLANT_ROW_HASH, PLANT_LINE_COLUMNS };
extern const table_column plant_line_columns[PLANT_LINE_COLUMNS];
// Reads all but the species.
bool plant_line_read(table_row *row, map_plant *plant, vast_error *error);
// `with_origin` is whether the file has PLANT_ORIGIN_HEADER.
void plant_line_write(FILE *out, const map_plant *plant, uint64_t species_key, bool with_origin);
// Writes from the comma before x to the scale. `ground_m` is NaN, or gives a grounded plant its elevation too.
void plant_numbers_write(FILE *out, const map_plant *plant, double ground_m);

#endif
