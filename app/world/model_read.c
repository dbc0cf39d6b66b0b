#include "world/model_files.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <limits.h>
#include <stb_image.h>
#include <string.h>

enum { MOST_VERTICES = 1 << 22 };

typedef struct reading {
    model *m;
    const struct aiScene *scene;
    model_files files;
    ARRAY(struct aiString) texture_names;
} reading;

static bool decode_texture(reading *r, const void *data, size_t size, const char *name, vast_error *error) {
    int width, height, channels;
    if (size > INT_MAX || !stbi_info_from_memory(data, (int)size, &width, &height, &channels))
        return fail(error, "texture %s is not PNG, JPEG, TGA or BMP", name);
    if (width > VAST_MAX_TEXTURE_SIDE || height > VAST_MAX_TEXTURE_SIDE)
        return fail(error, "texture %s is %d by %d; the limit is %d", name, width, height, VAST_MAX_TEXTURE_SIDE);
    const uint8_t *pixels = stbi_load_from_memory(data, (int)size, &width, &height, &channels, 4);
    if (!pixels)
        return fail(error, "texture %s is damaged: %s", name, stbi_failure_reason());
    PUSH(r->m->textures, (vast_texture){(uint32_t)width, (uint32_t)height, pixels});
    return true;
}

static bool load_texture(reading *r, const char *name, vast_error *error) {
    for (unsigned i = 0; i < r->scene->mNumTextures; i++) {
        const struct aiTexture *held = r->scene->mTextures[i];
        bool named = name[0] == '*' ? strtoul(name + 1, NULL, 10) == i : strcmp(name, held->mFilename.data) == 0;
        // With no height, it is an image file of `mWidth` bytes.
        if (named)
            return decode_texture(r, held->pcData, held->mHeight ? 0 : held->mWidth, name, error);
    }
    path real;
    if (!model_files_find(&r->files, name, &real))
        return fail(error, "a texture: %s", r->files.refusal.message);
    bytes content = {0};
    bool ok = file_read(real.text, &content, error) && decode_texture(r, content.items, content.count, name, error);
    free(content.items);
    return ok;
}

static bool find_texture(reading *r, const struct aiMaterial *material, uint32_t *texture, vast_error *error) {
    struct aiString name;
    *texture = 0;
    if (aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &name, NULL, NULL, NULL, NULL, NULL, NULL) !=
        aiReturn_SUCCESS)
        return true;
    for (*texture = 1; *texture <= r->texture_names.count; ++*texture)
        if (strcmp(r->texture_names.items[*texture - 1].data, name.data) == 0)
            return true;
    PUSH(r->texture_names, name);
    return load_texture(r, name.data, error);
}

static bool add_mesh(reading *r, const struct aiMesh *mesh, vast_error *error) {
    const struct aiMaterial *material = r->scene->mMaterials[mesh->mMaterialIndex];
    struct aiColor4D base = {1, 1, 1, 1};
    uint32_t texture = 0, first = (uint32_t)r->m->vertices.count;
    if (mesh->mNumVertices > MOST_VERTICES - first)
        return fail(error, "it has more than %d vertices", MOST_VERTICES);
    if (mesh->mTextureCoords[0])
        TRY(find_texture(r, material, &texture, error));
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &base);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D pos = mesh->mVertices[i], normal = mesh->mNormals[i],
                          uv = texture ? mesh->mTextureCoords[0][i] : (struct aiVector3D){0};
        struct aiColor4D tint = mesh->mColors[0] ? mesh->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        if (!(fabsf(pos.x) + fabsf(pos.y) + fabsf(pos.z) < 1e9f) || !isfinite(uv.x + uv.y))
            return fail(error, "a vertex is NaN, or out of range");
        if (!isfinite(normal.x + normal.y + normal.z))
            normal = (struct aiVector3D){0, 1, 0};
        model_vertex(r->m, (vec3s){{pos.x, pos.y, pos.z}}, (vec3s){{normal.x, normal.y, normal.z}}, uv.x, uv.y,
                     (vec3s){{base.r * tint.r, base.g * tint.g, base.b * tint.b}});
    }
    model_begin_part(r->m, 0, texture);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned *corners = mesh->mFaces[i].mIndices;
        if (mesh->mFaces[i].mNumIndices == 3)
            model_triangle(r->m, first + corners[0], first + corners[1], first + corners[2]);
    }
    return true;
}

static bool read_scene(reading *r, const char *real, vast_error *error) {
    const char *ending = strrchr(path_name(real), '.');
    if (!ending || (strcasecmp(ending, ".glb") != 0 && strcasecmp(ending, ".gltf") != 0 &&
                    strcasecmp(ending, ".obj") != 0 && strcasecmp(ending, ".fbx") != 0))
        return fail(error, "a model's name ends in .glb, .gltf, .obj or .fbx");
    TRY(model_files_screen(real, error));
    struct aiFileIO io = model_files_io(&r->files);
    r->scene = aiImportFileEx(real,
                              aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                                  aiProcess_PreTransformVertices | aiProcess_GenNormals |
                                  aiProcess_JoinIdenticalVertices | aiProcess_FlipUVs,
                              &io);
    if (!r->scene)
        return fail(error, "it is damaged, cut off or incomplete: %s %s", aiGetErrorString(), r->files.refusal.message);
    for (unsigned i = 0; i < r->scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = r->scene->mMeshes[i];
        if (mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE && mesh->mNormals)
            TRY(add_mesh(r, mesh, error));
    }
    return r->m->indices.count || fail(error, "it has no triangles");
}

bool model_read(model *m, const char *file, paths *used, vast_error *error) {
    path real;
    TRY(file_find(file, &real, error));
    reading r = {.m = m, .files = {.folder = path_folder(real.text), .used = used}};
    bool ok = model_files_find(&r.files, real.text, &real) && read_scene(&r, real.text, error);
    aiReleaseImport(r.scene);
    free(r.texture_names.items);
    return ok || blame(error, "%s", file);
}
