// A ground material's texture as the shaders want it: a square that repeats, with how high each texel lies in its
// alpha.
#ifndef APP_RENDER_LAND_MATERIAL_PICTURE_H
#define APP_RENDER_LAND_MATERIAL_PICTURE_H

#include <vast/store.h>

// Give the pixels of each result back with `free`.

// The texture at another size, as it repeats.
vast_model_texture material_picture_resize(const vast_model_texture *texture, uint32_t side);
// The same, with a relief that is guessed from its brightness: a half on the whole, and spread alike in any picture.
vast_model_texture material_picture_from(const vast_model_texture *texture, uint32_t side);
// Earth and small stones in grey, for a material that has only a colour.
vast_model_texture material_picture_of_grain(void);
// From 0 to 1.
void material_picture_mean(const vast_model_texture *picture, float colour[3]);

#endif
