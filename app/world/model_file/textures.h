// A model's textures, each made once from an asset's images: colours whose alpha cuts at a half, and normal maps.
#ifndef APP_WORLD_MODEL_FILE_TEXTURES_H
#define APP_WORLD_MODEL_FILE_TEXTURES_H

#include "model/model.h"
#include "world/model_file/asset.h"

typedef struct model_textures {
    model *m;
    asset *a;
    json_t *made; // From what a texture was made of, in words, to its number.
    size_t texels;
} model_textures;

model_textures textures_start(model *m, asset *a);
void textures_end(model_textures *t);
// Each gives a number, as in a vast_model_part.
bool textures_add_colour(model_textures *t, const asset_material *material, float cutoff, uint32_t *out,
                         vast_error *error);
// One that is a hole all over.
uint32_t textures_add_clear(model_textures *t);
// Gives zero for a bump map of heights. It fails only the first time that it is given an image that cannot be read.
bool textures_add_normals(model_textures *t, const asset_map *map, bool may_be_heights, uint32_t *out,
                          vast_error *error);

#endif
