#include "world/terrain/raster.h"
#include "base/number.h"
#include "world/manifest/world.h"

#include <cpl_conv.h>
#include <ctype.h>
#include <math.h>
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
    long width = strtol(raw, &end, 10), height = tolower((unsigned char)*end) == 'x' ? strtol(end + 1, &end, 10) : 0;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcasecmp(end, types[i].name) == 0)
            r->type = types[i].type;
    if (r->type == GDT_Unknown)
        return fail_usage(
            error, "--raw takes WxH:TYPE, where TYPE is u8, u16le, u16be, i16le, i16be, f32le or f32be, not \"%s\"",
            raw);
    TRY(check_size(r->name, width, height, error));
    r->width = (int)width;
    r->height = (int)height;
    r->big_endian = strcasestr(end, "be");
    path real;
    struct stat status;
    TRY(file_find(r->name, &real, error));
    r->bare = fopen(real.text, "rb");
    if (!r->bare || fstat(fileno(r->bare), &status))
        return fail_on_file(error, r->name);
    long long needed = (long long)width * height * GDALGetDataTypeSizeBytes(r->type);
    if (status.st_size != needed)
        return fail(error, "%s has %lld bytes, but %s needs %lld", r->name, (long long)status.st_size, raw, needed);
    r->bits = GDALGetDataTypeSizeBits(r->type);
    return true;
}

// Bare samples do not say their shape: 2 MiB may be 1024 by 1024 of 16 bits, or 1024 by 512 of 32.
static bool ask_for_shape(const char *name, vast_error *error) {
    path real;
    struct stat status = {0};
    TRY(file_find(name, &real, error));
    stat(real.text, &status);
    bool wide = strcasecmp(CPLGetExtension(name), "r32") == 0;
    for (int size = wide ? 4 : 2; size <= 4; size *= 2) {
        long long side = llround(sqrt((double)status.st_size / size));
        if (side * side * size == status.st_size)
            return fail(
                error,
                "%s does not say its shape, so give it with --raw; if it is square, that may be --raw %lldx%lld:%s",
                name, side, side, size == 4 ? "f32le" : "u16le");
    }
    return fail(error, "%s does not say the shape of its %lld bytes, so give it with --raw WxH:TYPE", name,
                (long long)status.st_size);
}

// In Esri ASCII, GDAL reads any word as zero, which would be a pit, and passes over samples that are left at the end.
static bool check_words(const raster *r, vast_error *error) {
    FILE *file = fopen(r->name, "rb");
    if (!file)
        return fail_on_file(error, r->name);
    char word[64];
    long long count = 0, needed = (long long)r->width * r->height;
    bool ok = true;
    while (ok && fscanf(file, "%63s", word) == 1) {
        char *comma = strchr(word, ',');
        if (comma)
            *comma = '.';
        if (number_parse(word, &(double){0}) || strcasecmp(word, "nan") == 0)
            count++;
        else if (count > 0 || !isalpha((unsigned char)*word) || fscanf(file, "%63s", word) != 1)
            ok = fail(error, "%s, row %lld: \"%s\" is not a number", r->name, count / r->width + 1, word);
    }
    fclose(file);
    return ok && (count == needed ||
                  fail(error, "%s has %lld samples, and its header says %lld; is it cut off?", r->name, count, needed));
}

// Where the raster is named by a link, its sidecars may be beside the link or beside the file.
bool raster_find_sidecar(const raster *r, const char *const endings[2], bool added, path *out, vast_error *error) {
    path real;
    TRY(file_find(r->name, &real, error));
    for (int i = 0; i < 4; i++) {
        const char *name = i < 2 ? r->name : real.text, *ending = endings[i % 2];
        bool found;
        *out = added ? path_format("%s.%s", name, ending) : path_format("%s", CPLResetExtension(name, ending));
        TRY(geo_find_sidecar(out->text, &found, error));
        if (found)
            return true;
    }
    *out->text = '\0';
    return true;
}

// GDAL itself takes alpha for a mask only if it is of whole numbers, and is the last of two or four bands.
static GDALRasterBandH find_alpha(GDALDatasetH dataset) {
    for (int index = GDALGetRasterCount(dataset); index > 1; index--)
        if (GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, index)) == GCI_AlphaBand)
            return GDALGetRasterBand(dataset, index);
    return NULL;
}

static bool find_masks(raster *r, GDALRasterBandH alpha, vast_error *error) {
    GDALRasterBandH band = GDALGetRasterBand(r->dataset, 1);
    if (alpha)
        r->masks[r->mask_count++] = alpha;
    if ((GDALGetMaskFlags(band) & (GMF_PER_DATASET | GMF_ALPHA)) == GMF_PER_DATASET)
        r->masks[r->mask_count++] = GDALGetMaskBand(band);
    // It is opened here, and not by GDAL, so that it is held to the same rules as any raster.
    path file;
    TRY(raster_find_sidecar(r, (const char *[]){"msk", "MSK"}, true, &file, error));
    if (!*file.text)
        return true;
    TRY(geo_open_raster(file.text, &r->mask_file, error));
    int width = GDALGetRasterXSize(r->mask_file), height = GDALGetRasterYSize(r->mask_file);
    if (width != r->width || height != r->height)
        return fail(error, "%s has %d by %d samples, and its raster %d by %d; remove it if it is left from another",
                    file.text, width, height, r->width, r->height);
    r->masks[r->mask_count++] = GDALGetRasterBand(r->mask_file, 1);
    return true;
}

static bool open_dataset(raster *r, vast_error *error) {
    static const char *const bare_endings[] = {"raw", "r16", "r32"};
    for (size_t i = 0; i < COUNT_OF(bare_endings); i++)
        if (strcasecmp(CPLGetExtension(r->name), bare_endings[i]) == 0)
            return ask_for_shape(r->name, error);
    TRY(geo_open_raster(r->name, &r->dataset, error));
    r->width = GDALGetRasterXSize(r->dataset);
    r->height = GDALGetRasterYSize(r->dataset);
    TRY(check_size(r->name, r->width, r->height, error));
    GDALRasterBandH band = GDALGetRasterBand(r->dataset, 1);
    r->type = GDALGetRasterDataType(band);
    if (GDALDataTypeIsComplex(r->type))
        return fail(error, "%s holds complex numbers, and not heights", r->name);
    r->palette = GDALGetRasterColorInterpretation(band) == GCI_PaletteIndex ? GDALGetRasterColorTable(band) : NULL;
    const char *bits = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    r->bits = r->palette ? 8 : bits ? (int)strtol(bits, NULL, 10) : GDALGetDataTypeSizeBits(r->type);
    GDALRasterBandH alpha = find_alpha(r->dataset);
    TRY(find_masks(r, alpha, error));
    r->colour = GDALGetRasterCount(r->dataset) >= 3 &&
                (r->type == GDT_Byte || GDALGetRasterColorInterpretation(band) == GCI_RedBand);
    if (GDALGetRasterCount(r->dataset) > 1 + (alpha != NULL) && !r->colour)
        notice("%s has %d bands; taking the first", r->name, GDALGetRasterCount(r->dataset));
    return strcmp(GDALGetDriverShortName(GDALGetDatasetDriver(r->dataset)), "AAIGrid") != 0 || check_words(r, error);
}

bool raster_open(raster *r, const char *name, const char *raw, vast_error *error) {
    *r = (raster){.name = name};
    geo_start();
    TRY(raw ? open_bare(r, raw, error) : open_dataset(r, error));
    r->spare = allocate((size_t)r->width, sizeof *r->spare);
    return true;
}

void raster_close(raster *r) {
    if (r->dataset)
        GDALClose(r->dataset);
    if (r->mask_file)
        GDALClose(r->mask_file);
    if (r->bare)
        fclose(r->bare);
    free(r->spare);
}

static bool read_band(const raster *r, GDALRasterBandH band, int index, double *samples, vast_error *error) {
    return GDALRasterIO(band, GF_Read, 0, index, r->width, 1, samples, r->width, 1, GDT_Float64, 0, 0) == CE_None ||
           fail(error, "%s%s is damaged or cut off at row %d: %s", r->name,
                r->mask_file && GDALGetBandDataset(band) == r->mask_file ? ".msk" : "", index + 1,
                CPLGetLastErrorMsg());
}

static bool fail_on_colour(const raster *r, vast_error *error) {
    return fail(error, "%s is in colour, so it is a picture or packs its heights; export them as 16-bit grey", r->name);
}

static bool look_up_palette(const raster *r, double *samples, vast_error *error) {
    for (int i = 0; i < r->width; i++) {
        if (isnan(samples[i]))
            continue;
        const GDALColorEntry *entry = GDALGetColorEntry(r->palette, (int)clamp(samples[i], 0, UINT16_MAX));
        if (!entry || (entry->c4 && (entry->c1 != entry->c2 || entry->c1 != entry->c3)))
            return fail_on_colour(r, error);
        samples[i] = entry->c4 ? (double)entry->c1 : NAN;
    }
    return true;
}

// Masks come first, since a void may be of any colour.
static bool dataset_row(raster *r, int index, double *samples, vast_error *error) {
    TRY(read_band(r, GDALGetRasterBand(r->dataset, 1), index, samples, error));
    for (size_t mask = 0; mask < r->mask_count; mask++) {
        TRY(read_band(r, r->masks[mask], index, r->spare, error));
        for (int i = 0; i < r->width; i++)
            if (r->spare[i] == 0)
                samples[i] = NAN;
    }
    for (int other = 2; r->colour && other <= 3; other++) {
        TRY(read_band(r, GDALGetRasterBand(r->dataset, other), index, r->spare, error));
        for (int i = 0; i < r->width; i++)
            if (!isnan(samples[i]) && samples[i] != r->spare[i])
                return fail_on_colour(r, error);
    }
    return !r->palette || look_up_palette(r, samples, error);
}

bool raster_row(raster *r, int index, double *samples, vast_error *error) {
    if (r->dataset)
        return dataset_row(r, index, samples, error);
    int size = GDALGetDataTypeSizeBytes(r->type);
    if (fseeko(r->bare, (off_t)index * r->width * size, SEEK_SET) ||
        fread(r->spare, (size_t)size, (size_t)r->width, r->bare) != (size_t)r->width)
        return fail_on_file(error, r->name);
    if (r->big_endian == CPL_IS_LSB)
        GDALSwapWords(r->spare, size, r->width, size);
    GDALCopyWords(r->spare, r->type, size, samples, GDT_Float64, sizeof *samples, r->width);
    return true;
}
