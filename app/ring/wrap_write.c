// Lays the ring out as a scene for Assimp to export. The materials and textures are the source's own.
#include "base/files.h"
#include "ring/wrap_mesh.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <string.h>

// Every block of the scene, to be freed together.
typedef ARRAY(void *) blocks;

static void *take(blocks *held, size_t count, size_t size) {
    PUSH(*held, allocate(count, size));
    return held->items[held->count - 1];
}

bool wrapping_can_write(const char *file, vast_error *error) {
    return path_ends_in(file, ".glb") || path_ends_in(file, ".obj") ||
           fail_usage(error, "%s: the name must end in .glb or .obj", file);
}

static struct aiVector3D vector_of(vast_dvec3 v) {
    return (struct aiVector3D){(float)v.x, (float)v.y, (float)v.z};
}

static struct aiMesh *mesh_of(blocks *held, const wrap_piece *piece) {
    unsigned count = (unsigned)piece->corners.count, *indices = take(held, count, sizeof *indices);
    struct aiMesh *mesh = take(held, 1, sizeof *mesh);
    *mesh = (struct aiMesh){.mPrimitiveTypes = aiPrimitiveType_TRIANGLE,
                            .mNumVertices = count,
                            .mNumFaces = count / 3,
                            .mVertices = take(held, count, sizeof(struct aiVector3D)),
                            .mNormals = take(held, count, sizeof(struct aiVector3D)),
                            .mColors[0] = piece->coloured ? take(held, count, sizeof(struct aiColor4D)) : NULL,
                            .mFaces = take(held, count / 3, sizeof(struct aiFace)),
                            .mMaterialIndex = piece->material};
    for (unsigned set = 0; set < piece->uv_sets; set++) {
        mesh->mNumUVComponents[set] = 2;
        mesh->mTextureCoords[set] = take(held, count, sizeof(struct aiVector3D));
    }
    for (unsigned i = 0; i < count; i++) {
        const wrap_corner *c = &piece->corners.items[i];
        indices[i] = i;
        mesh->mFaces[i / 3] = (struct aiFace){3, indices + i - i % 3};
        mesh->mVertices[i] = vector_of(c->pos);
        mesh->mNormals[i] = vector_of(c->normal);
        for (unsigned set = 0; set < piece->uv_sets; set++)
            mesh->mTextureCoords[set][i] = (struct aiVector3D){c->uvs[set].x, c->uvs[set].y, 0};
        if (piece->coloured)
            memcpy(&mesh->mColors[0][i], c->colour, sizeof c->colour);
    }
    return mesh;
}

static struct aiNode *node_of(blocks *held, const wrap_node *from, struct aiNode *parent) {
    struct aiNode *node = take(held, 1, sizeof *node);
    *node = (struct aiNode){.mName = from->name, .mParent = parent, .mNumMeshes = (unsigned)from->count};
    mat4s place =
        glms_mat4_mul(glms_translate_make(dvec_narrow(from->pos)), glms_quat_mat4(dquat_narrow(from->rotation)));
    mat4s rows = glms_mat4_transpose(place);
    memcpy(&node->mTransformation, &rows, sizeof rows);
    node->mMeshes = from->count ? take(held, from->count, sizeof(unsigned)) : NULL;
    for (size_t i = 0; i < from->count; i++)
        node->mMeshes[i] = (unsigned)(from->first + i);
    return node;
}

// A material's text is its length in four bytes, then its letters and a zero.
static void set_text(blocks *held, struct aiMaterialProperty *property, const char *text) {
    uint32_t length = (uint32_t)strlen(text);
    property->mType = aiPTI_String;
    property->mDataLength = (unsigned)sizeof length + length + 1;
    property->mData = take(held, property->mDataLength, 1);
    memcpy(property->mData, &length, sizeof length);
    memcpy(property->mData + sizeof length, text, length + 1);
}

static void add_plain_material(blocks *held, struct aiScene *scene) {
    struct aiMaterialProperty **name = take(held, 1, sizeof *name);
    *name = take(held, 1, sizeof **name);
    (*name)->mKey = (struct aiString){9, "?mat.name"};
    set_text(held, *name, "floor");
    scene->mNumMaterials = 1;
    scene->mMaterials = take(held, 1, sizeof *scene->mMaterials);
    scene->mMaterials[0] = take(held, 1, sizeof(struct aiMaterial));
    *scene->mMaterials[0] = (struct aiMaterial){name, 1, 1};
}

// Assimp embeds a file anew for each use that a material makes of it.
static int first_copy(const struct aiScene *scene, unsigned index) {
    const struct aiTexture *wanted = scene->mTextures[index];
    for (unsigned i = 0; i < index; i++) {
        const struct aiTexture *other = scene->mTextures[i];
        if (!other->mHeight && other->mWidth == wanted->mWidth &&
            memcmp(other->pcData, wanted->pcData, wanted->mWidth) == 0)
            return (int)i;
    }
    return (int)index;
}

// The number of the texture that a property names, or -1 if it names none or one that is not in the scene.
static int texture_in(const struct aiScene *scene, const struct aiMaterialProperty *property) {
    if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) != 0 || property->mType != aiPTI_String)
        return -1;
    const char *name = property->mData + sizeof(uint32_t);
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i : strcmp(name, scene->mTextures[i]->mFilename.data) == 0)
            return scene->mTextures[i]->mHeight ? -1 : first_copy(scene, i);
    notice("the texture %s is not beside the model; the ring refers to it by that name", name);
    return -1;
}

// Makes a property name one of the scene's textures. An OBJ holds no pictures, so its are written beside it.
static bool refer_to_texture(blocks *held, const struct aiScene *scene, int index, const char *file,
                             struct aiMaterialProperty **property, vast_error *error) {
    const struct aiTexture *texture = scene->mTextures[index];
    bool beside = path_ends_in(file, ".obj");
    int letters = (int)strspn(texture->achFormatHint, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    path picture = beside ? path_format("%.*s_%d.%.*s", (int)(strrchr(file, '.') - file), file, index + 1, letters,
                                        texture->achFormatHint)
                          : path_format("*%d", index);
    *property = memcpy(take(held, 1, sizeof **property), *property, sizeof **property);
    set_text(held, *property, path_name(picture.text));
    return !beside || file_write(picture.text, texture->pcData, texture->mWidth, error);
}

static bool add_materials(blocks *held, struct aiScene *scene, const struct aiScene *source, const char *file,
                          vast_error *error) {
    bool beside = path_ends_in(file, ".obj");
    scene->mNumTextures = beside ? 0 : source->mNumTextures;
    scene->mTextures = beside ? NULL : source->mTextures;
    scene->mNumMaterials = source->mNumMaterials;
    scene->mMaterials = take(held, source->mNumMaterials, sizeof *scene->mMaterials);
    for (unsigned i = 0; i < source->mNumMaterials; i++) {
        const struct aiMaterial *from = source->mMaterials[i];
        struct aiMaterialProperty **properties = take(held, from->mNumProperties, sizeof *properties);
        scene->mMaterials[i] = take(held, 1, sizeof *from);
        *scene->mMaterials[i] = (struct aiMaterial){properties, from->mNumProperties, from->mNumProperties};
        for (unsigned p = 0; p < from->mNumProperties; p++) {
            int texture = texture_in(source, properties[p] = from->mProperties[p]);
            if (texture >= 0)
                TRY(refer_to_texture(held, source, texture, file, &properties[p], error));
        }
    }
    return true;
}

static bool export_scene(const wrapping *w, const char *file, vast_error *error) {
    blocks held = {0};
    struct aiNode *root = node_of(&held, &(wrap_node){{4, "ring"}, .rotation.w = 1}, NULL);
    root->mNumChildren = (unsigned)w->nodes.count;
    root->mChildren = take(&held, w->nodes.count, sizeof *root->mChildren);
    for (size_t i = 0; i < w->nodes.count; i++)
        root->mChildren[i] = node_of(&held, &w->nodes.items[i], root);
    struct aiScene scene = {.mRootNode = root,
                            .mNumMeshes = (unsigned)w->pieces.count,
                            .mMeshes = take(&held, w->pieces.count, sizeof *scene.mMeshes)};
    for (size_t i = 0; i < w->pieces.count; i++)
        scene.mMeshes[i] = mesh_of(&held, &w->pieces.items[i]);
    if (!w->source)
        add_plain_material(&held, &scene);
    bool ok = !w->source || add_materials(&held, &scene, w->source, file, error);
    if (ok && aiExportScene(&scene, path_ends_in(file, ".obj") ? "obj" : "glb2", file,
                            aiProcess_JoinIdenticalVertices) != aiReturn_SUCCESS)
        ok = fail(error, "Assimp could not write %s", path_name(file));
    for (size_t i = 0; i < held.count; i++)
        free(held.items[i]);
    free(held.items);
    return ok;
}

typedef struct delivery {
    path from, to; // Folders.
} delivery;

static bool deliver(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status;
    const delivery *d = user;
    path from = path_format("%s/%s", d->from.text, name), to = path_format("%s/%s", d->to.text, name);
    return rename(from.text, to.text) == 0 || fail_on_file(error, to.text);
}

// An OBJ is several files that name each other, so they are made in a folder beside their place, and moved together.
bool wrapping_write(const wrapping *w, const char *file, vast_error *error) {
    delivery d = {path_format("%s.XXXXXX", file), path_folder(file)};
    if (!mkdtemp(d.from.text))
        return fail_on_file(error, file);
    path made = path_format("%s/%s", d.from.text, path_name(file));
    bool ok = export_scene(w, made.text, error) && folder_walk(d.from.text, deliver, &d, error);
    folder_remove(d.from.text);
    return ok;
}
