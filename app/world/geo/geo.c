#include "world/geo/geo.h"
#include "world/geo/validate_crs.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_frmts.h>
#include <math.h>
#include <ogr_srs_api.h>
#include <string.h>

enum { LEAST_CACHE_BYTES = 64 << 20, MOST_BLOCK_ROW_BYTES = 512 << 20 };

void geo_start(void) {
    if (GDALGetDriverCount())
        return;
    CPLSetErrorHandler(CPLQuietErrorHandler);
    OSRSetPROJEnableNetwork(0);
    GDALSetCacheMax64(LEAST_CACHE_BYTES);
    // Otherwise GDAL writes .aux.xml files beside what it reads.
    CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
    // Otherwise a grid of whole numbers has no room for "nan".
    CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");
    // Otherwise the vertical CRS of a GeoTIFF 1.0 is left out.
    CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
    GDALRegister_GTiff();
    GDALRegister_SRTMHGT();
    GDALRegister_AAIGrid();
    GDALRegister_PNG();
    GDALRegister_MEM();
}

bool geo_find_sidecar(const char *file, bool *found, vast_error *error) {
    struct stat status;
    *found = lstat(file, &status) == 0;
    return !*found || S_ISREG(status.st_mode) ||
           fail(error, "%s is not a plain file, and might lead out of its folder; put a copy there", file);
}

// GDAL is told that the folder holds only these, so it follows no overview, mask or metadata file.
static bool list_sidecars(const char *file, char ***names, vast_error *error) {
    static const char *const endings[] = {"prj", "PRJ", "tfw", "TFW", "tifw", "pgw", "PGW", "pngw", "wld"};
    *names = CSLAddString(NULL, path_name(file));
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        path sidecar = path_format("%s", CPLResetExtension(file, endings[i]));
        bool found;
        TRY(geo_find_sidecar(sidecar.text, &found, error));
        if (!found)
            continue;
        TRY(strcasecmp(endings[i], "prj") != 0 || geo_validate_prj(sidecar.text, error));
        *names = CSLAddString(*names, path_name(sidecar.text));
    }
    return true;
}

static bool fail_to_open(const char *name, vast_error *error) {
    if (CPLGetLastErrorType() >= CE_Failure)
        return fail(error, "%s is damaged or cut off: %s", name, CPLGetLastErrorMsg());
    if (strcasecmp(CPLGetExtension(name), "asc") == 0)
        return fail(
            error, "%s does not start with a whole Esri ASCII header; save it as ASCII, with no byte order mark", name);
    if (strcasecmp(CPLGetExtension(name), "hgt") == 0)
        return fail(error, "%s is cut off, or has lost the name that says where it lies, such as N44W072.hgt", name);
    return fail(error,
                "%s is cut off, or is not GeoTIFF, HGT, Esri ASCII or PNG; unpack it, or convert it with "
                "gdal_translate, or for bare samples give --raw WxH:TYPE",
                name);
}

static bool check_raster(const char *name, GDALDatasetH raster, vast_error *error) {
    if (!GDALGetRasterCount(raster))
        return fail(error, "%s has no band of heights", name);
    // GDAL would open it, be it a path or an address, as soon as anything asked for a mask.
    if (GDALGetMetadataItem(raster, "OVERVIEW_FILE", "OVERVIEWS"))
        return fail(error, "%s names another file for its overviews, which may lie outside its folder", name);
    // Rows are read in turn, so a whole row of blocks must stay in the cache.
    GDALRasterBandH band = GDALGetRasterBand(raster, 1);
    int width, height;
    GDALGetBlockSize(band, &width, &height);
    double size = ceil((double)GDALGetRasterXSize(raster) / width) * width * height * GDALGetRasterCount(raster) *
                  GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band));
    if (size > MOST_BLOCK_ROW_BYTES)
        return fail(error,
                    "%s is stored in pieces of %.0f MiB, and the limit is %d; convert it with gdal_translate -b 1",
                    name, size / (1 << 20), MOST_BLOCK_ROW_BYTES >> 20);
    GDALSetCacheMax64((GIntBig)fmax((double)GDALGetCacheMax64(), size + LEAST_CACHE_BYTES));
    return true;
}

bool geo_open_raster(const char *name, GDALDatasetH *out, vast_error *error) {
    static const char *const drivers[] = {"GTiff", "SRTMHGT", "AAIGrid", "PNG", NULL};
    path real;
    geo_start();
    // GDAL takes a name such as /vsicurl/... for an address, so it only gets the names of files that exist.
    TRY(file_find(name, &real, error));
    FILE *file = fopen(real.text, "rb");
    if (!file)
        return fail_on_file(error, name);
    bool ok = geo_validate_tiff(file, error) || blame(error, "%s", name);
    fclose(file);
    char **sidecars = NULL;
    ok = ok && list_sidecars(real.text, &sidecars, error);
    CPLErrorReset();
    *out = ok ? GDALOpenEx(real.text, GDAL_OF_RASTER, drivers, NULL, (const char *const *)sidecars) : NULL;
    CSLDestroy(sidecars);
    return ok && (*out ? check_raster(name, *out, error) : fail_to_open(name, error));
}
