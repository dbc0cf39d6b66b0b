// A world folder and its world.json. docs/world.md gives the format.
#ifndef APP_WORLD_MANIFEST_WORLD_H
#define APP_WORLD_MANIFEST_WORLD_H

#include "world/folder/folder.h"
#include "world/manifest/terrain_files.h"

#include <vast/land.h>

// In radians.
#define DEGREE (M_PI / 180)

// How far a map reaches, and its heights.
#define MAP_REACH_M 1e12
#define MAP_HEIGHT_M 1e6

enum { WORLD_VERSION = 2, MOST_TABLES = 16384, USUAL_CELL_M = 256 };

typedef struct world_species {
    uint64_t key;
    char name[WORLD_NAME_SIZE];
    char model[WORLD_NAME_SIZE]; // A file in models/<key>/. Empty: a built-in tree.
    double height_m;             // Zero: as the model is.
    bool is_prop;
    // These replace what is worked out from the model, where they are not zero.
    float lod_m[VAST_MAX_LODS], fade_m, sway_m;
    vast_shape shape;
} world_species;

// A density image, and where it lies on the map.
typedef struct world_image {
    char file[WORLD_NAME_SIZE]; // In images/.
    double west, south, east, north;
} world_image;

typedef struct world_material {
    char name[WORLD_NAME_SIZE];
    char texture[WORLD_NAME_SIZE]; // A file in images/. Empty: it is a colour alone.
    double repeat_m;               // Zero: the usual.
    bool has_colour;               // Otherwise it is the texture's, or what its name suggests.
    uint8_t colour[3];
    vast_ground_material ground;
} world_material;

// A table that plants were imported from.
typedef struct world_table {
    uint64_t key;
    char name[WORLD_NAME_SIZE]; // Of its file, with no folder. Two tables may share one.
} world_table;

typedef struct world {
    world_folder folder;
    uint64_t id;
    double ring_radius_m,
        ring_length_m; // Zero: it is flat. On a ring, the land's z runs from minus the length to zero.
    double cell_m;
    bool has_map; // The first terrain or plants fix the map's origin for good.
    double map_x, map_y;
    char *crs;         // WKT, in metres. NULL: unknown.
    char *terrain_crs; // Of the first terrain, where that is not the map's.
    double spacing_m;
    bool
        has_grid; // The file that fixed the grid was removed, and the samples still pass through this point of the map.
    double grid[2];
    uint64_t terrain_version;
    bool has_sea;
    double sea_m, detail;
    uint64_t detail_seed, detail_version; // With no version, world.json says nothing of detail.
    ARRAY(world_raster) rasters;
    ARRAY(world_species) species;
    size_t known_species; // Those that it had when it was opened, which come first.
    ARRAY(world_material) materials;
    ARRAY(vast_scatter_rule) rules;
    ARRAY(world_image) images;
    ARRAY(world_table) tables;
} world;

// With `create`, a missing or empty folder is a new world. Call `world_close` whatever this returns.
bool world_open(world *w, const char *name, bool create, vast_error *error);
// Opens as much of it as is sound, and reports the rest. False if its world.json is of no use.
bool world_open_to_check(world *w, const char *name, faults *found, vast_error *error);
void world_close(world *w);
// Stages world.json, and commits it with whatever else was staged.
bool world_commit(world *w, vast_error *error);

// Finds a species by its name as `text_name` spells it, or adds it with no model.
bool world_species_named(world *w, const char *name, size_t *index, vast_error *error);
// Finds one by its key in hexadecimal, or as a spreadsheet rounded it.
bool world_species_keyed(const world *w, const char *key, size_t *index, vast_error *error);
// Its key is made from `digest`, which stands for its rows, so two branches give one table one key.
bool world_add_table(world *w, const char *name, uint64_t digest, vast_error *error);
// Fixes the map's origin at the corner of a cell near this point, or on a ring at the map's zero, unless it has one.
void world_anchor_near(world *w, double x, double y);
// The same, but a world that has rules keeps its zero, since what they grow is measured from there.
void world_anchor(world *w, double x, double y);
// Once round a ring. Zero for a world that is flat.
double world_round_m(const world *w);

// Keys and ids are written as 16 hexadecimal digits.
enum { KEY_DIGITS = 16 };
typedef struct key_text {
    char text[sizeof "0x" + KEY_DIGITS];
} key_text;
key_text key_format(uint64_t key);
// For a field of a table. One that a spreadsheet would take for a number, and round, gets 0x before it.
key_text key_field(uint64_t key);
// Takes either form.
bool key_parse(const char *text, uint64_t *out, vast_error *error);

#endif
