#include "world/model_file/assimp.h"

#include <assimp/material.h>
#include <string.h>

static const char *last_name(const char *name) {
    const char *backslash = strrchr(name = path_name(name), '\\');
    return backslash ? backslash + 1 : name;
}

static const struct aiTexture *embedded_texture(const struct aiScene *scene, const char *name) {
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
                           : strcmp(last_name(name), last_name(scene->mTextures[i]->mFilename.data)) == 0)
            return scene->mTextures[i];
    return NULL;
}

// `numbers` has the number of each name that was met before.
static size_t image_named(assimp_reading *r, json_t *numbers, const char *name) {
    if (!json_object_get(numbers, name)) {
        const struct aiTexture *held = embedded_texture(r->scene, name);
        asset_image image = {.name = asset_keep_text(r->a, name), .embedded = held};
        // With no height, it is an image file of `mWidth` bytes.
        if (held && !held->mHeight)
            image.content = (byte_span){memcpy(asset_keep(r->a, allocate(held->mWidth, 1)), held->pcData, held->mWidth),
                                        held->mWidth};
        PUSH(r->a->images, image);
        json_object_set_new_nocheck(numbers, name, json_integer((json_int_t)r->a->images.count));
    }
    return (size_t)json_integer_value(json_object_get(numbers, name));
}

static asset_map read_map(assimp_reading *r, json_t *numbers, const struct aiMaterial *from, enum aiTextureType type) {
    struct aiString name;
    asset_map map = {.strength = 1};
    if (aiGetMaterialTexture(from, type, 0, &name, NULL, &map.uv_set, NULL, NULL, NULL, NULL) != aiReturn_SUCCESS)
        return map;
    const char *file = name.data;
    size_t note = obj_note_index(name.data);
    if (note < r->notes.maps.count) {
        map = r->notes.maps.items[note].how;
        file = r->notes.maps.items[note].file;
    } else {
        struct aiUVTransform t = {.mScaling = {1, 1}};
        aiGetMaterialFloatArray(from, AI_MATKEY_UVTRANSFORM(type, 0), (float *)&t,
                                &(unsigned){sizeof t / sizeof(float)});
        map_set_upward_transform(&map, (vec2s){{t.mScaling.x, t.mScaling.y}},
                                 (vec2s){{t.mTranslation.x, t.mTranslation.y}});
    }
    if (note < r->fbx_notes.textures.count) {
        const fbx_texture *texture = &r->fbx_notes.textures.items[note];
        file = texture->file, map.wrap_u = texture->wrap_u, map.wrap_v = texture->wrap_v;
    }
    map.image = *file ? image_named(r, numbers, file) : 0;
    return map;
}

static vec3s colour_of(const struct aiMaterial *from, const char *key, unsigned type, unsigned index, float otherwise) {
    struct aiColor4D colour = {otherwise, otherwise, otherwise, 1};
    aiGetMaterialColor(from, key, type, index, &colour);
    return isfinite(colour.r + colour.g + colour.b) ? (vec3s){{colour.r, colour.g, colour.b}}
                                                    : glms_vec3_fill(otherwise);
}

static float number_of(const struct aiMaterial *from, const char *key, unsigned type, unsigned index) {
    float number = 0;
    aiGetMaterialFloatArray(from, key, type, index, &number, NULL);
    return isfinite(number) ? number : 0;
}

static asset_material read_material(assimp_reading *r, json_t *numbers, const struct aiMaterial *from) {
    // The first that a material has, of each kind.
    static const struct {
        asset_map_kind kind;
        enum aiTextureType type;
    } sources[] = {{ASSET_COLOUR_MAP, aiTextureType_DIFFUSE},
                   {ASSET_COLOUR_MAP, aiTextureType_BASE_COLOR},
                   {ASSET_OPACITY_MAP, aiTextureType_OPACITY},
                   {ASSET_NORMAL_MAP, aiTextureType_NORMALS},
                   {ASSET_BUMP_MAP, aiTextureType_NORMAL_CAMERA},
                   {ASSET_BUMP_MAP, aiTextureType_HEIGHT},
                   {ASSET_EMISSIVE_MAP, aiTextureType_EMISSIVE},
                   {ASSET_EMISSIVE_MAP, aiTextureType_EMISSION_COLOR},
                   {ASSET_OCCLUSION_MAP, aiTextureType_AMBIENT_OCCLUSION},
                   {ASSET_AMBIENT_MAP, aiTextureType_AMBIENT},
                   {ASSET_SPECULAR_MAP, aiTextureType_SPECULAR},
                   {ASSET_SHININESS_MAP, aiTextureType_SHININESS},
                   {ASSET_ROUGHNESS_MAP, aiTextureType_DIFFUSE_ROUGHNESS},
                   {ASSET_METALLIC_MAP, aiTextureType_METALNESS}};
    struct aiString name = {0};
    aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    asset_material m = {.name = asset_keep_text(r->a, name.data),
                        .colour = colour_of(from, AI_MATKEY_COLOR_DIFFUSE, 1),
                        .emissive = colour_of(from, AI_MATKEY_COLOR_EMISSIVE, 0),
                        .ambient = colour_of(from, AI_MATKEY_COLOR_AMBIENT, 0),
                        .specular = colour_of(from, AI_MATKEY_COLOR_SPECULAR, 0),
                        .shininess = number_of(from, AI_MATKEY_SHININESS),
                        .refraction = number_of(from, AI_MATKEY_REFRACTI),
                        .cutoff = 0.5f};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (!m.maps[sources[i].kind].image)
            m.maps[sources[i].kind] = read_map(r, numbers, from, sources[i].type);
    // Exporters leave a value where a map replaces it, and many write an opacity of zero for what is solid.
    float opacity = number_of(from, AI_MATKEY_OPACITY);
    m.blended = opacity > 0 && opacity < 1 && !m.maps[ASSET_OPACITY_MAP].image;
    m.alpha = m.blended ? opacity : 1;
    return m;
}

void assimp_read_materials(assimp_reading *r) {
    json_t *numbers = memory_granted(json_object());
    for (unsigned i = 0; i < r->scene->mNumMaterials; i++)
        PUSH(r->a->materials, read_material(r, numbers, r->scene->mMaterials[i]));
    json_decref(numbers);
}
