// The tags of a TIFF's first image, for the little that must be known before GDAL opens it, or that GDAL passes over.
#ifndef APP_WORLD_GEO_TIFF_H
#define APP_WORLD_GEO_TIFF_H

#include "base/files.h"

typedef struct tiff_tag {
    FILE *file; // At the tag's first value.
    bool big_endian;
    uint64_t type, count;
} tiff_tag;

// Visits each tag of this number whose values are too many to be in the tag itself. Another kind of file has none.
typedef bool tiff_visitor(void *user, const tiff_tag *tag, vast_error *error);
bool tiff_visit_tags(FILE *file, uint64_t number, tiff_visitor *visit, void *user, vast_error *error);

// The EPSG code in a GeoTIFF's VerticalUnitsGeoKey. Zero if there is none.
int tiff_vertical_unit(FILE *file);

#endif
