// Places and areas as a user gives them. Every command reads them through this.
#ifndef APP_WORLD_GEO_COORDS_H
#define APP_WORLD_GEO_COORDS_H

#include "world/geo/crs.h"

#include <vast/store.h>

typedef enum coords_kind {
    COORDS_TERRAIN, // As in the terrain's first file. In a world with none, or where that is the map's, the map's.
    COORDS_MAP,     // Easting and northing, in metres.
    COORDS_LAND     // X and Z, in the land's flat metres.
} coords_kind;

// The texts are borrowed, and may be NULL or empty. Set the first five, and leave the rest zero.
typedef struct coords {
    coords_kind kind;
    const char *terrain_crs, *map_crs;
    double map_x, map_y; // Of the land's zero.
    geo_route to_map, from_map;
    bool has_to_map, has_from_map; // A route is slow to find, so each is opened when it is first needed.
} coords;

// NULL `info` is a land with no map, whose zero is the map's. For a folder there is `world_coords`.
coords coords_of_pack(coords_kind kind, const vast_pack_info *info);
void coords_close(coords *c);
// From "terrain", "map" or "land".
bool coords_kind_parse(const char *text, coords_kind *out, vast_error *error);

// Each changes the pair in place.
bool coords_to_map(coords *c, double *x, double *y, vast_error *error);
bool coords_from_map(coords *c, double *x, double *y, vast_error *error);
bool coords_to_land(coords *c, double *x, double *y, vast_error *error);
bool coords_from_land(coords *c, double *x, double *y, vast_error *error);

// The least box of the map, as west, south, east and north, that holds the one given. Z falls to the north, so in the
// land's metres south and north may come in either order.
bool coords_area_to_map(coords *c, const double given[4], double out[4], vast_error *error);

// What X and Y are, for a message: such as "longitude then latitude, as in the terrain's file".
const char *coords_meaning(const coords *c);

#endif
