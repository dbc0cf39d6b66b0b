// The options of a command that takes places or areas.
#ifndef APP_CLI_PLACES_H
#define APP_CLI_PLACES_H

#include "cli/arguments.h"
#include "world/geo/coords.h"

option_reader read_coords;  // coords_kind
option_reader read_corners; // double[4], for `coords_area_to_map`, which checks their order

#define COORDS_OPTION(kind)                                                                                            \
    {                                                                                                                  \
        "--coords", "map|land", read_coords, kind,                                                                     \
            "places are the map's east and north, or the land's X and Z (default: as in the terrain's file)", false    \
    }

#define SAVE_OPTION(file)                                                                                              \
    { "--save", "F", read_text, file, "as the player with this save has it; the save is only read", false }

#endif
