#include "world/geo/tiff.h"

enum { MOST_TAGS = 1 << 16 };
enum { TIFF_CLASSIC = 42, TIFF_BIG = 43, TIFF_SHORT = 3, TAG_GEO_KEYS = 34735, KEY_VERTICAL_UNITS = 4099 };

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

bool tiff_visit_tags(FILE *file, uint64_t number, tiff_visitor *visit, void *user, vast_error *error) {
    rewind(file);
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
        if (read_number(file, 2, big_endian) != number)
            continue;
        tiff_tag tag = {.file = file, .big_endian = big_endian, .type = read_number(file, 2, big_endian)};
        tag.count = read_number(file, word, big_endian);
        uint64_t offset = read_number(file, word, big_endian);
        TRY(tag.count <= (uint64_t)word || !seek(file, offset) || visit(user, &tag, error));
        clearerr(file);
    }
    return true;
}

// Four numbers head the keys, and four make each: its id, the tag that holds its value or 0, a count, and the value.
static bool find_vertical_unit(void *user, const tiff_tag *tag, vast_error *error) {
    (void)error;
    for (uint64_t i = 0; tag->type == TIFF_SHORT && i < tag->count / 4 && i < MOST_TAGS && !feof(tag->file); i++) {
        uint64_t key[4];
        for (size_t j = 0; j < COUNT_OF(key); j++)
            key[j] = read_number(tag->file, 2, tag->big_endian);
        if (i > 0 && key[0] == KEY_VERTICAL_UNITS && key[1] == 0)
            *(int *)user = (int)key[3];
    }
    // A TIFF has one such tag, so the search ends here.
    return false;
}

int tiff_vertical_unit(FILE *file) {
    int code = 0;
    tiff_visit_tags(file, TAG_GEO_KEYS, find_vertical_unit, &code, NULL);
    return code;
}
