// The features of a GeoJSON, GeoPackage or Shapefile, through GDAL, which reads no other file for them than a
// Shapefile's parts.
#ifndef APP_WORLD_GEO_LAYER_H
#define APP_WORLD_GEO_LAYER_H

#include "world/geo/geo.h"

typedef struct geo_layer {
    GDALDatasetH dataset;
    OGRLayerH features;
    char *crs;           // Its horizontal part, as WKT. NULL where it is unknown.
    const char *id_name; // What the file calls its features' numbers. NULL if they only count the features.
} geo_layer;

// Whether a file starts as one of these does.
bool geo_is_layer(const char *file);
// `layer` may be NULL where the file has only one. With `raw_text`, a Shapefile's text is left in its code page.
// Close it even if this fails.
bool geo_layer_open(geo_layer *out, const char *file, const char *layer, bool raw_text, vast_error *error);
void geo_layer_close(geo_layer *layer);

#endif
