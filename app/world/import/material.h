// Adding a ground material to a world, or changing one.
#ifndef APP_WORLD_IMPORT_MATERIAL_H
#define APP_WORLD_IMPORT_MATERIAL_H

#include "world/geo/coords.h"
#include "world/manifest/world.h"

// What is NULL or NaN stays as it was. "none" takes away a texture, a colour or an image, and a range that holds
// everything is no limit.
typedef struct material_options {
    const char *name, *texture, *colour, *image;
    double slope_deg[2], altitude_m[2];
    double fade_m, repeat_m, grass_share;
    double area[4]; // Of the image.
    coords_kind coords;
    bool painted;
} material_options;

#define MATERIAL_DEFAULTS                                                                                              \
    {                                                                                                                  \
        .slope_deg = {NAN}, .altitude_m = {NAN}, .fade_m = NAN, .repeat_m = NAN, .grass_share = NAN, .area = { NAN }   \
    }

// Gives a line that says what it did, and where the material lies.
bool material_set(world *w, const material_options *options, path *account, vast_error *error);

#endif
