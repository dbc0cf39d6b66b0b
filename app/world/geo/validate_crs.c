#include "world/geo/validate_crs.h"
#include "world/geo/tiff.h"

#include <string.h>

enum { MOST_TEXT_BYTES = 1 << 20 };
enum { TIFF_ASCII = 2, TAG_GEO_TEXT = 34737 };

bool geo_validate_text(const char *crs, size_t size, vast_error *error) {
    static const char *const signs[] = {"PARAMETERFILE", "PROJ4_GRIDS", "GEOIDMODEL", "PROJ-based",
                                        "grids=",        "init=",       "file=",      "model="};
    // Readers join lines and pass over spaces.
    char *packed = allocate(size + 1, 1);
    for (size_t i = 0, length = 0; i < size; i++)
        if ((unsigned char)crs[i] > ' ')
            packed[length++] = crs[i];
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        for (const char *found = packed; ok && (found = strcasestr(found, signs[i])); found++) {
            // Web Mercator's way to ask for no grid.
            const char *rest = found + strlen(signs[i]);
            if (strncmp(rest, "@null+", 6) != 0 && strncmp(rest, "@null\"", 6) != 0)
                ok = fail(error, "its CRS names another file (%.40s), which may lie outside its folder", found);
        }
    free(packed);
    return ok;
}

// Text that is cut off is looked at as far as it goes.
static bool validate_span(FILE *file, uint64_t size, vast_error *error) {
    if (size > MOST_TEXT_BYTES)
        return fail(error, "its CRS is longer than %d bytes", MOST_TEXT_BYTES);
    char *text = allocate(size + 1, 1);
    bool ok = geo_validate_text(text, fread(text, 1, size, file), error);
    free(text);
    return ok;
}

bool geo_validate_prj(const char *name, vast_error *error) {
    FILE *file = fopen(name, "rb");
    if (!file)
        return fail_on_file(error, name);
    struct stat status = {0};
    fstat(fileno(file), &status);
    bool ok = validate_span(file, (uint64_t)status.st_size, error);
    fclose(file);
    return ok || blame(error, "%s", name);
}

static bool validate_tag(void *user, const tiff_tag *tag, vast_error *error) {
    (void)user;
    return tag->type == TIFF_ASCII ? validate_span(tag->file, tag->count, error)
                                   : fail(error, "its CRS is not stored as text");
}

bool geo_validate_tiff(FILE *file, vast_error *error) {
    return tiff_visit_tags(file, TAG_GEO_TEXT, validate_tag, NULL, error);
}
