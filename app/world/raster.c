#include "world/raster.h"
#include "world/import.h"

#include <string.h>

static bool check_size(const char *name, long width, long height, vast_error *error) {
    if (width >= 2 && height >= 2 && width <= MOST_TERRAIN_SIDE && height <= MOST_TERRAIN_SIDE)
        return true;
    return fail(error, "%s has %ld by %ld samples; each side must have from 2 to %d", name, width, height,
                MOST_TERRAIN_SIDE);
}

static bool open_bare(raster *r, const char *raw, vast_error *error) {
    static const struct {
        const char *name;
        GDALDataType type;
    } types[] = {{":u8", GDT_Byte},     {":u16le", GDT_UInt16},  {":u16be", GDT_UInt16}, {":i16le", GDT_Int16},
                 {":i16be", GDT_Int16}, {":f32le", GDT_Float32}, {":f32be", GDT_Float32}};
    char *end;
    long width = strtol(raw, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(end, types[i].name) == 0)
            r->type = types[i].type;
    if (r->type == GDT_Unknown)
        return fail(error,
                    "--raw takes WxH:TYPE, where TYPE is u8, u16le, u16be, i16le, i16be, f32le or f32be, not \"%s\"",
                    raw);
    TRY(check_size(r->name, width, height, error));
    r->width = (int)width;
    r->height = (int)height;
    r->big_endian = strstr(end, "be");
    path real;
    struct stat status;
    TRY(file_find(r->name, &real, error));
    r->bare = fopen(real.text, "rb");
    if (!r->bare || fstat(fileno(r->bare), &status))
        return fail_on_file(error, r->name);
    long long needed = (long long)width * height * GDALGetDataTypeSizeBytes(r->type);
    if (status.st_size != needed)
        return fail(error, "%s has %lld bytes, but %s needs %lld", r->name, (long long)status.st_size, raw, needed);
    r->row = allocate((size_t)width, sizeof(float));
    return true;
}

bool raster_open(raster *r, const char *name, const char *raw, vast_error *error) {
    *r = (raster){.name = name};
    geo_start();
    if (raw)
        return open_bare(r, raw, error);
    TRY(geo_open_raster(name, &r->dataset, error));
    r->width = GDALGetRasterXSize(r->dataset);
    r->height = GDALGetRasterYSize(r->dataset);
    if (!GDALGetRasterCount(r->dataset))
        return fail(error, "%s has no band of heights", name);
    r->type = GDALGetRasterDataType(GDALGetRasterBand(r->dataset, 1));
    return check_size(name, r->width, r->height, error);
}

void raster_close(raster *r) {
    if (r->dataset)
        GDALClose(r->dataset);
    if (r->bare)
        fclose(r->bare);
    free(r->row);
}

bool raster_row(raster *r, int index, double *samples, vast_error *error) {
    if (r->dataset) {
        CPLErr result = GDALRasterIO(GDALGetRasterBand(r->dataset, 1), GF_Read, 0, index, r->width, 1, samples,
                                     r->width, 1, GDT_Float64, 0, 0);
        return result == CE_None ||
               fail(error, "%s is damaged or cut off at row %d: %s", r->name, index + 1, CPLGetLastErrorMsg());
    }
    int size = GDALGetDataTypeSizeBytes(r->type);
    if (fseeko(r->bare, (off_t)index * r->width * size, SEEK_SET) ||
        fread(r->row, (size_t)size, (size_t)r->width, r->bare) != (size_t)r->width)
        return fail_on_file(error, r->name);
    if (r->big_endian == CPL_IS_LSB)
        GDALSwapWords(r->row, size, r->width, size);
    GDALCopyWords(r->row, r->type, size, samples, GDT_Float64, sizeof *samples, r->width);
    return true;
}
