// The pictures of a model's materials, as texels.
#ifndef APP_WORLD_MODEL_FILE_PICTURE_H
#define APP_WORLD_MODEL_FILE_PICTURE_H

#include "base/srgb.h"
#include "world/model_file/asset.h"

enum { MOST_MODEL_TEXELS = 2 * VAST_MAX_TEXTURE_SIDE * VAST_MAX_TEXTURE_SIDE };

typedef struct picture {
    int width, height;
    uint8_t *pixels; // Red, green, blue and alpha, top row first. Give them back with `free`.
} picture;

// "png", "jpeg", "webp" or "ktx2", as media types have them, or "" for any other.
const char *picture_format(byte_span content);
// Decodes PNG, JPEG, WebP, TGA or BMP. `image` counts from 1, and `room` is how many more texels the model may have.
bool picture_of_image(asset *a, size_t image, size_t room, picture *out, vast_error *error);
// A material's colour map, or white if it has only an opacity map, with the opacity map as its alpha.
bool picture_of_material(asset *a, const asset_material *material, size_t room, picture *out, vast_error *error);
// Stretches alpha on each side of the cutoff, so that it falls at a half. A cutoff of zero makes all of it solid.
void picture_move_cutoff(picture *p, float cutoff);
uint8_t picture_least_alpha(const picture *p);
// Whether a bump map holds normals, which are mostly blue, and not heights, which are grey.
bool picture_holds_normals(const picture *p);
// Free its items.
bytes picture_as_png(const picture *p);

static inline size_t picture_texels(const picture *p) {
    return (size_t)p->width * (size_t)p->height;
}

#endif
