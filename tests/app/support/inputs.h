// Makes small input files and worlds within the test's own process, which is much quicker than running the program.
#ifndef TEST_INPUTS_H
#define TEST_INPUTS_H

#include "app/support/program.h"
#include "world/cells/cells.h"
#include "world/geo/geo.h"
#include "world/import/model.h"
#include "world/import/plants.h"
#include "world/import/terrain.h"

// Each gives "" on success, and otherwise the message, which lasts until the next.
const char *add_terrain(const char *name, const char *file, terrain_options options);
const char *add_plants(const char *name, const char *file, plant_options options);
#define assert_done(message) assert_string_equal(message, "")

// Every placed plant, from north to south by cell and then by id. Free its items.
map_plants plants_of(const char *name);
// The ground of a world's bake, at x and y as in the terrain's file.
void heights_of(const char *name, const double (*places)[2], size_t count, double *heights);
double height_of(const char *name, double x, double y);

typedef struct sample_raster {
    const char *file, *driver; // Default GTiff.
    GDALDataType type;
    int width, height, bands; // Default 1 band. All get the same samples.
    double place[6];          // All zeros: no georeference.
    const char *crs, *unit, *option;
    const double *nodata;
    double (*sample)(double x, double y); // At a sample's middle, or at its column and row if there is no place.
} sample_raster;
void write_raster(sample_raster raster);

// A file of text, made as by printf.
FORMAT(2) void write_printed(const char *file, const char *format, ...);

#endif
