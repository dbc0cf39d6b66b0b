// A model's materials, as colours and textures whose alpha cuts at a half.
#ifndef APP_MODEL_SKINS_H
#define APP_MODEL_SKINS_H

#include "model/import.h"

typedef struct skin {
    vec3s colour;       // Linear.
    uint32_t texture;   // As in a vast_model_part.
    unsigned uv_set;    // Which of a mesh's the texture uses.
    float uv_map[2][3]; // From Assimp's u, v and 1, to vast's u and v.
} skin;

// What a texture is made from.
typedef struct skin_recipe {
    struct aiString colour, opacity;
    float cutoff; // The alpha below which a texel is cut out.
} skin_recipe;

typedef struct model_skins {
    model *m;
    const struct aiScene *scene;
    model_files *files;
    bool gltf;
    ARRAY(skin_recipe) recipes; // One for each of the model's textures.
    size_t texels;
} model_skins;

// Adds the mesh's texture to the model, if that does not have it yet.
bool skin_of_mesh(model_skins *skins, const struct aiMesh *mesh, skin *out, vast_error *error);

#endif
