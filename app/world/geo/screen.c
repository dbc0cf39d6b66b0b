#include "world/geo/screen.h"

#include <string.h>

enum { MOST_TEXT_BYTES = 1 << 20, MOST_TAGS = 1 << 16 };
enum { TIFF_CLASSIC = 42, TIFF_BIG = 43, TIFF_ASCII = 2, TAG_GEO_TEXT = 34737 };

bool geo_screen_text(const char *crs, size_t size, vast_error *error) {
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
static bool screen_span(FILE *file, uint64_t size, vast_error *error) {
    if (size > MOST_TEXT_BYTES)
        return fail(error, "its CRS is longer than %d bytes", MOST_TEXT_BYTES);
    char *text = allocate(size + 1, 1);
    bool ok = geo_screen_text(text, fread(text, 1, size, file), error);
    free(text);
    return ok;
}

bool geo_screen_prj(const char *name, vast_error *error) {
    FILE *file = fopen(name, "rb");
    if (!file)
        return fail_on_file(error, name);
    struct stat status = {0};
    fstat(fileno(file), &status);
    bool ok = screen_span(file, (uint64_t)status.st_size, error);
    fclose(file);
    return ok || blame(error, "%s", name);
}

// Zeros past the end of the file.
static uint64_t read_number(FILE *file, int size, bool big_endian) {
    unsigned char digits[8] = {0};
    uint64_t value = 0;
    if (fread(digits, 1, (size_t)size, file) == (size_t)size)
        for (int i = 0; i < size; i++)
            value = value << 8 | digits[big_endian ? i : size - 1 - i];
    return value;
}

static bool seek(FILE *file, uint64_t offset) {
    return offset <= INT64_MAX && fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

bool geo_screen_tiff(FILE *file, vast_error *error) {
    bool big_endian = (read_number(file, 2, false) & 0xff) == 'M';
    uint64_t version = read_number(file, 2, big_endian);
    if (version != TIFF_CLASSIC && version != TIFF_BIG)
        return true;
    int word = version == TIFF_BIG ? 8 : 4, count_size = version == TIFF_BIG ? 8 : 2;
    seek(file, (uint64_t)word);
    uint64_t directory = read_number(file, word, big_endian),
             count = seek(file, directory) ? read_number(file, count_size, big_endian) : 0;
    for (uint64_t i = 0; i < count && i < MOST_TAGS && !feof(file); i++) {
        seek(file, directory + (uint64_t)count_size + i * (4 + 2 * (uint64_t)word));
        if (read_number(file, 2, big_endian) != TAG_GEO_TEXT)
            continue;
        if (read_number(file, 2, big_endian) != TIFF_ASCII)
            return fail(error, "its CRS is not stored as text");
        uint64_t size = read_number(file, word, big_endian), offset = read_number(file, word, big_endian);
        TRY(size <= (uint64_t)word || !seek(file, offset) || screen_span(file, size, error));
        clearerr(file);
    }
    return true;
}
