#include "model/skins.h"
#include "base/number.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <limits.h>
#include <stb_image.h>
#include <string.h>

enum { MOST_TEXELS = 2 * VAST_MAX_TEXTURE_SIDE * VAST_MAX_TEXTURE_SIDE };

typedef struct image {
    int width, height;
    bool has_alpha;
    uint8_t *pixels;
} image;

static bool decode(const model_skins *s, const void *data, size_t size, const char *name, image *out,
                   vast_error *error) {
    int channels;
    if (size > INT_MAX || !stbi_info_from_memory(data, (int)size, &out->width, &out->height, &channels))
        return fail(error, "texture %s is not PNG, JPEG, TGA or BMP; convert it to one", name);
    if (out->width > VAST_MAX_TEXTURE_SIDE || out->height > VAST_MAX_TEXTURE_SIDE || out->width < 1 ||
        out->height == 0 || out->height < -VAST_MAX_TEXTURE_SIDE)
        return fail(error, "texture %s is %d by %d; the limit is %d", name, out->width, out->height,
                    VAST_MAX_TEXTURE_SIDE);
    if ((size_t)out->width * (size_t)abs(out->height) > MOST_TEXELS - s->texels)
        return fail(error, "its textures have more than the limit of %d texels in all", MOST_TEXELS);
    out->pixels = stbi_load_from_memory(data, (int)size, &out->width, &out->height, &channels, 4);
    if (!out->pixels)
        return fail(error, "texture %s is damaged: %s", name, stbi_failure_reason());
    for (size_t i = 0; i < (size_t)out->width * (size_t)out->height; i++)
        out->has_alpha |= out->pixels[4 * i + 3] < UINT8_MAX;
    return true;
}

static const char *last_name(const char *name) {
    const char *backslash = strrchr(name = path_name(name), '\\');
    return backslash ? backslash + 1 : name;
}

static bool load(model_skins *s, const char *name, image *out, vast_error *error) {
    for (unsigned i = 0; i < s->scene->mNumTextures; i++) {
        const struct aiTexture *held = s->scene->mTextures[i];
        bool named = name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
                                    : !s->gltf && strcmp(last_name(name), last_name(held->mFilename.data)) == 0;
        // With no height, it is an image file of `mWidth` bytes.
        if (named)
            return decode(s, held->pcData, held->mHeight ? 0 : held->mWidth, name, out, error);
    }
    path real;
    if (!model_files_find(s->files, name, &real, error))
        return blame(error, "a texture");
    bytes content = {0};
    bool ok = file_read(real.text, &content, error) && decode(s, content.items, content.count, name, out, error);
    free(content.items);
    return ok;
}

// A mask is its alpha if it has any, and otherwise its grey.
static void apply_mask(image *picture, const image *mask) {
    uint8_t *texel = picture->pixels;
    for (size_t y = 0; y < (size_t)picture->height; y++)
        for (size_t x = 0; x < (size_t)picture->width; x++, texel += 4) {
            size_t row = y * (size_t)mask->height / (size_t)picture->height,
                   column = x * (size_t)mask->width / (size_t)picture->width;
            texel[3] = mask->pixels[4 * (row * (size_t)mask->width + column) + (mask->has_alpha ? 3 : 1)];
        }
}

// Stretches alpha on each side of the cutoff, so that it falls at a half.
static void move_cutoff(image *picture, float cutoff) {
    uint8_t moved[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++) {
        float alpha = (float)i / UINT8_MAX;
        moved[i] = (uint8_t)(cutoff <= 0      ? UINT8_MAX
                             : alpha < cutoff ? lroundf(127 * alpha / cutoff)
                                              : UINT8_MAX - lroundf(127 * (1 - alpha) / fmaxf(1 - cutoff, 1e-6f)));
    }
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++)
        picture->pixels[4 * i + 3] = moved[picture->pixels[4 * i + 3]];
}

static bool add_texture(model_skins *s, const skin_recipe *recipe, vast_error *error) {
    image picture = {0}, mask = {0};
    bool coloured = recipe->colour.length,
         masked = recipe->opacity.length && strcmp(recipe->colour.data, recipe->opacity.data) != 0;
    bool ok = load(s, coloured ? recipe->colour.data : recipe->opacity.data, &picture, error) &&
              (!masked || load(s, recipe->opacity.data, &mask, error));
    if (ok) {
        size_t texels = (size_t)picture.width * (size_t)picture.height;
        if (!coloured)
            memset(picture.pixels, UINT8_MAX, 4 * texels);
        if (masked)
            apply_mask(&picture, &mask);
        move_cutoff(&picture, recipe->cutoff);
        s->texels += texels;
        PUSH(s->recipes, *recipe);
        PUSH(s->m->textures, (vast_model_texture){(uint32_t)picture.width, (uint32_t)picture.height, picture.pixels});
    } else
        free(picture.pixels);
    free(mask.pixels);
    return ok;
}

static bool find_texture(model_skins *s, const skin_recipe *recipe, uint32_t *texture, vast_error *error) {
    for (*texture = 1; *texture <= s->recipes.count; ++*texture) {
        const skin_recipe *made = &s->recipes.items[*texture - 1];
        if (strcmp(made->colour.data, recipe->colour.data) == 0 &&
            strcmp(made->opacity.data, recipe->opacity.data) == 0 && made->cutoff == recipe->cutoff)
            return true;
    }
    return add_texture(s, recipe, error);
}

// In glTF, a material that does not ask for alpha is solid, whatever its picture holds.
static float cutoff_of(const model_skins *s, const struct aiMaterial *material) {
    struct aiString mode = {0};
    float cutoff = 0.5f;
    aiGetMaterialString(material, AI_MATKEY_GLTF_ALPHAMODE, &mode);
    if (strcmp(mode.data, "MASK") == 0)
        aiGetMaterialFloatArray(material, AI_MATKEY_GLTF_ALPHACUTOFF, &cutoff, NULL);
    else if (s->gltf && strcmp(mode.data, "BLEND") != 0)
        cutoff = 0;
    return cutoff > 0 ? fminf(cutoff, 1) : 0;
}

// Assimp's v runs up from the bottom, and its rotation is about the texture's middle. It bends glTF's offset to suit,
// which is undone here.
static void find_uv_map(const model_skins *s, const struct aiMaterial *material, enum aiTextureType type, skin *out) {
    struct aiUVTransform t = {.mScaling = {1, 1}};
    unsigned floats = sizeof t / sizeof(float);
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), (float *)&t, &floats);
    float sx = t.mScaling.x, sy = t.mScaling.y, u = t.mTranslation.x, v = t.mTranslation.y;
    if (!s->gltf) {
        memcpy(out->uv_map, (float[]){sx, 0, u, 0, -sy, 1 - v}, sizeof out->uv_map);
        return;
    }
    float cosine = cosf(-t.mRotation), sine = sinf(-t.mRotation);
    u -= sx / 2 * (1 + sine - cosine);
    v = sy / 2 * (sine + cosine - 1) + 1 - sy - v;
    memcpy(out->uv_map, (float[]){cosine * sx, -sine * sy, sine * sy + u, -sine * sx, -cosine * sy, cosine * sy + v},
           sizeof out->uv_map);
}

static bool name_texture(const struct aiMaterial *material, enum aiTextureType type, struct aiString *name,
                         unsigned *uv_set) {
    return aiGetMaterialTexture(material, type, 0, name, NULL, uv_set, NULL, NULL, NULL, NULL) == aiReturn_SUCCESS &&
           name->length;
}

bool skin_of_mesh(model_skins *s, const struct aiMesh *mesh, skin *out, vast_error *error) {
    const struct aiMaterial *material = s->scene->mMaterials[mesh->mMaterialIndex];
    struct aiColor4D base = {1, 1, 1, 1};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &base);
    *out = (skin){.colour = {{base.r, base.g, base.b}}};
    skin_recipe recipe = {.cutoff = cutoff_of(s, material)};
    enum aiTextureType type = aiTextureType_OPACITY;
    name_texture(material, type, &recipe.opacity, &out->uv_set);
    if (name_texture(material, aiTextureType_DIFFUSE, &recipe.colour, &out->uv_set))
        type = aiTextureType_DIFFUSE;
    else if (name_texture(material, aiTextureType_BASE_COLOR, &recipe.colour, &out->uv_set))
        type = aiTextureType_BASE_COLOR;
    if (out->uv_set >= AI_MAX_NUMBER_OF_TEXTURECOORDS || !mesh->mTextureCoords[out->uv_set])
        out->uv_set = 0;
    if (!mesh->mTextureCoords[0] || !(recipe.colour.length || recipe.opacity.length))
        return true;
    // Only glTF multiplies them. Other exporters leave a grey there that their texture replaces.
    if (!s->gltf && recipe.colour.length)
        out->colour = glms_vec3_one();
    find_uv_map(s, material, type, out);
    return find_texture(s, &recipe, &out->texture, error);
}
