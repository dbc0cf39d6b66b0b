#include "cli/places.h"

bool read_coords(const char *text, void *out, vast_error *error) {
    return coords_kind_parse(text, out, error);
}

bool read_corners(const char *text, void *out, vast_error *error) {
    return read_list(text, read_signed_length, out, 4, error);
}
