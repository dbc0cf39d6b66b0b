// Importing the features of a GeoJSON file, a GeoPackage or a Shapefile as shapes.
#ifndef APP_WORLD_IMPORT_SHAPES_H
#define APP_WORLD_IMPORT_SHAPES_H

#include "world/geo/coords.h"
#include "world/import/shape_staging.h"

typedef struct shape_import_options {
    const char *name; // Default: the file's.
    const char *layer, *crs;
    bool has_coords; // The numbers are `coords`, whatever the file says.
    coords_kind coords;
    double radius_m, width_m; // Of points, and of lines.
    bool skip_bad;
    shape_effects effects;
} shape_import_options;

typedef struct shape_import_outcome {
    char name[WORLD_NAME_SIZE];
    size_t count;
    bool replaced;
} shape_import_outcome;

bool import_shapes(world *w, const char *file, const shape_import_options *options, shape_import_outcome *outcome,
                   vast_error *error);

#endif
