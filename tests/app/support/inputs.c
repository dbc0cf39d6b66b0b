#include "app/support/inputs.h"
#include "base/land_reader.h"
#include "world/bake/open_target.h"
#include "world/geo/crs.h"

static vast_error last;

static const char *finish(world *w, bool ok) {
    ok = ok && world_commit(w, &last);
    world_close(w);
    return ok ? "" : last.message;
}

const char *add_terrain(const char *name, const char *file, terrain_options options) {
    world w;
    return finish(&w, world_open(&w, name, true, &last) && import_terrain(&w, file, &options, &last));
}

const char *add_plants(const char *name, const char *file, plant_options options) {
    world w;
    return finish(&w, world_open(&w, name, true, &last) && import_plants(&w, file, &options, &last));
}

static void require(bool ok) {
    if (!ok)
        fail_msg("%s", last.message);
}

map_plants plants_of(const char *name) {
    world w;
    cell_keys cells = {0};
    map_plants plants = {0};
    require(world_open(&w, name, false, &last) && cells_list(&w, &cells, &last));
    for (size_t i = 0; i < cells.count; i++)
        require(cell_read(&w, &cells.items[i], &plants, &last));
    free(cells.items);
    world_close(&w);
    return plants;
}

void heights_of(const char *name, const double (*places)[2], size_t count, double *heights) {
    path file;
    vast_pack *pack;
    land_reader ground;
    geo_route route;
    require(open_target(name, &file, &pack, &last) && land_reader_open(&ground, pack, &last));
    const vast_pack_info *info = vast_pack_describe(pack);
    require(geo_route_open(&route, info->terrain_crs, info->crs, &last));
    for (size_t i = 0; i < count; i++) {
        double x = places[i][0], y = places[i][1];
        require(geo_route_apply(&route, &x, &y, &last) &&
                land_reader_height(&ground, x - info->map_x, info->map_y - y, &heights[i], &last));
    }
    geo_route_close(&route);
    land_reader_close(&ground);
    vast_pack_close(pack);
}

double height_of(const char *name, double x, double y) {
    double height;
    heights_of(name, (const double[][2]){{x, y}}, 1, &height);
    return height;
}

void write_raster(sample_raster r) {
    geo_start();
    int bands = r.bands ? r.bands : 1;
    GDALDatasetH made = GDALCreate(GDALGetDriverByName("MEM"), "", r.width, r.height, bands, r.type, NULL);
    double *samples = calloc((size_t)r.width * r.height, sizeof *samples);
    for (int j = 0; j < r.height; j++)
        for (int i = 0; i < r.width; i++) {
            double x = i, y = j;
            if (r.place[1] != 0)
                GDALApplyGeoTransform(r.place, i + 0.5, j + 0.5, &x, &y);
            samples[j * r.width + i] = r.sample(x, y);
        }
    for (int band = 1; band <= bands; band++)
        assert_int_equal(GDALRasterIO(GDALGetRasterBand(made, band), GF_Write, 0, 0, r.width, r.height, samples,
                                      r.width, r.height, GDT_Float64, 0, 0),
                         CE_None);
    if (r.place[1] != 0)
        GDALSetGeoTransform(made, r.place);
    if (r.crs) {
        OGRSpatialReferenceH reference = OSRNewSpatialReference(NULL);
        assert_int_equal(OSRSetFromUserInput(reference, r.crs), OGRERR_NONE);
        GDALSetSpatialRef(made, reference);
        OSRRelease(reference);
    }
    if (r.unit)
        GDALSetRasterUnitType(GDALGetRasterBand(made, 1), r.unit);
    if (r.nodata)
        GDALSetRasterNoDataValue(GDALGetRasterBand(made, 1), *r.nodata);
    GDALDatasetH copy = GDALCreateCopy(GDALGetDriverByName(r.driver ? r.driver : "GTiff"), r.file, made, false,
                                       (char *[]){(char *)r.option, NULL}, NULL, NULL);
    assert_non_null(copy);
    GDALClose(copy);
    GDALClose(made);
    free(samples);
}

void write_printed(const char *file, const char *format, ...) {
    FILE *out = file_create(file, &last);
    require(out);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(out), 0);
}
