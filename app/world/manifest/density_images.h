// The density images of scatter rules and materials, in images/.
#ifndef APP_WORLD_MANIFEST_DENSITY_IMAGES_H
#define APP_WORLD_MANIFEST_DENSITY_IMAGES_H

#include "world/manifest/world.h"

#include <jansson.h>

enum { MOST_IMAGE_SIDE = 8192 };

// Stages a copy of a PNG that covers `area` of the map: west, south, east, north. Gives a rule's number for it.
bool image_add(world *w, const char *file, const double area[4], uint64_t *number, vast_error *error);
// Stages the removal of a file in images/, unless a rule or a material has it. The name may be empty.
bool image_drop_if_unused(const world *w, const char *file, vast_error *error);
// Give the pixels back with `free`.
bool image_read(const world *w, const world_image *image, vast_density_image *out, vast_error *error);
// Reads image `index` of the world into `all`, which has those before it. Two of one file share their pixels. The file
// is in the folder of `source`.
bool image_read_shared(const world *w, const world *source, size_t index, vast_density_image *all, vast_error *error);
// Frees such an array and its pixels, however few were read. Accepts NULL.
void images_free(const world *w, vast_density_image *all);
// The first of the world's images that has the file of this one.
size_t image_first_of_file(const world *w, size_t index);

// Sets all but its pixels, columns and rows.
void image_place(const world *w, const world_image *image, vast_density_image *out);

// The "image" of an entry of world.json. Reading one adds it to the world, and gives its number.
bool image_from_json(world *w, json_t *entry, uint64_t *number, vast_error *error);
json_t *image_to_json(const world *w, uint64_t number);

#endif
