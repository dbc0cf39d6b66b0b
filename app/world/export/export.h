// What a world or a pack gives back: its plants as a table, its collision as a mesh, a map and a summary.
#ifndef APP_WORLD_EXPORT_EXPORT_H
#define APP_WORLD_EXPORT_EXPORT_H

#include "base/files.h"
#include "base/land_reader.h"
#include "world/geo/coords.h"

// In the land's flat metres, where +Z is south. On a ring it may lie across the seam, and goes round at most once.
typedef struct land_area {
    double west, east, north, south;
} land_area;

// NaN and NULL stand for an option that was not given.
typedef struct export_options {
    coords_kind coords;
    double area[4];   // West, south, east and north, in those.
    const char *save; // The file of a player's save.
    const char *crs;  // Of a table.
    bool scattered;   // Whether a table lists what the rules grow.
    uint64_t pixels;  // Along a map's longer side.
} export_options;

typedef struct exporting {
    const char *target, *file;
    const export_options *options;
    vast_pack *pack;
    const vast_pack_info *info;
    vast_save *save; // May be NULL.

    coords places;
    land_reader ground;
    land_reader unruled; // The same land with no rules, once `standing_read` has needed it.
    double round_m;      // Of a ring, or zero.
    land_area area;      // What was asked for, or else the terrain, or else the cells of placed plants.
    bool cropped;
} exporting;

// Opens a folder or a pack to be asked about. Call `exporting_close` whatever this returns.
bool exporting_open(exporting *e, const char *target, const export_options *options, vast_error *error);
void exporting_close(exporting *e);

typedef bool exporter(exporting *e, vast_error *error);
exporter export_plants, export_collision, export_map;

// The file appears whole or not at all.
bool export_to(const char *file, exporter *write, const char *target, const export_options *options, vast_error *error);

// The land that has samples. Its sides are infinite where it has no end.
land_area terrain_area(const vast_layout *layout);
bool area_holds(const land_area *area, double x_m, double z_m);
// On a ring, the x of the same place that is nearest to the area's middle. Otherwise `x_m`.
double export_unwrap(const exporting *e, double x_m);
// On a ring, the key that the land has for a tile or a cell whose x may lie on any turn. Otherwise `key`.
vast_cell_key export_wrap(const exporting *e, vast_cell_key key);
// Whether a cell of plants reaches into the area, or to within `margin_m` of it.
bool export_wants_cell(const exporting *e, const vast_cell_key *key, double margin_m);

#endif
