#include "model/import.h"
#include "model/screen.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <pthread.h>
#include <string.h>

mat4s model_matrix(const struct aiMatrix4x4 *rows) {
    mat4s columns;
    memcpy(columns.raw, rows, sizeof columns.raw);
    return glms_mat4_transpose(columns);
}

static double setting(const struct aiScene *scene, const char *key, double otherwise) {
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++) {
        const struct aiMetadataEntry *value = &all->mValues[i];
        if (strcmp(all->mKeys[i].data, key) == 0)
            return value->mType == AI_INT32    ? *(const int32_t *)value->mData
                   : value->mType == AI_FLOAT  ? *(const float *)value->mData
                   : value->mType == AI_DOUBLE ? *(const double *)value->mData
                                               : otherwise;
    }
    return otherwise;
}

// FBX states its unit, in centimetres, and its axes. Its root has no transform of its own, and whether Assimp puts
// these there depends on its version.
static mat4s fbx_to_model(const struct aiScene *scene) {
    static const char *const axes[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    mat4s turn = glms_mat4_zero();
    turn.m33 = 1;
    for (int row = 0; row < 3; row++) {
        double axis = setting(scene, axes[row][0], row);
        turn.raw[axis == 1 ? 1 : axis == 2 ? 2 : 0][row] = setting(scene, axes[row][1], 1) < 0 ? -1 : 1;
    }
    return glms_scale_uni(glms_mat4_det(turn) != 0 ? turn : glms_mat4_identity(),
                          (float)(setting(scene, "UnitScaleFactor", 1) / 100));
}

bool model_is_gltf(const char *file) {
    return path_ends_in(file, ".glb") || path_ends_in(file, ".gltf");
}

static bool screen(const char *file, vast_error *error) {
    bytes content = {0};
    bool ok = file_read(file, &content, error) &&
              (model_is_gltf(file) ? model_screen_gltf(content.items, content.count, error)
                                   : model_screen_obj(content.items, error));
    free(content.items);
    return ok;
}

static const struct aiScene *run_assimp(const char *file, unsigned more_steps, model_files *files, vast_error *error) {
    // Its C API keeps the error in a global.
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct aiFileIO io = model_files_io(files);
    pthread_mutex_lock(&lock);
    const struct aiScene *scene =
        aiImportFileEx(file,
                       more_steps | aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                           aiProcess_GenNormals | aiProcess_JoinIdenticalVertices,
                       &io);
    if (!scene)
        error_set(error, "it is damaged, cut off or incomplete: %s",
                  *files->refusal.message ? files->refusal.message : aiGetErrorString());
    pthread_mutex_unlock(&lock);
    return scene;
}

bool model_import(const char *file, unsigned more_steps, paths *used, model_files *files, const struct aiScene **scene,
                  mat4s *root_to_model, vast_error *error) {
    path real;
    *scene = NULL;
    TRY(file_find(file, &real, error));
    *files = (model_files){.folder = path_folder(real.text), .used = used};
    bool gltf = model_is_gltf(real.text), fbx = path_ends_in(real.text, ".fbx");
    if (!gltf && !fbx && !path_ends_in(real.text, ".obj"))
        return fail(error, "%s: a model's name ends in .glb, .gltf, .obj or .fbx", file);
    path found;
    if (model_files_find(files, real.text, &found, error) && (fbx || screen(real.text, error)))
        *scene = run_assimp(real.text, more_steps, files, error);
    if (!*scene)
        return blame(error, "%s", file);
    // Assimp goes on without an OBJ's materials.
    if (!gltf && !fbx && *files->refusal.message && used->count == 1)
        notice("%s is read without its materials: %s", path_name(file), files->refusal.message);
    *root_to_model = fbx ? fbx_to_model(*scene) : model_matrix(&(*scene)->mRootNode->mTransformation);
    return true;
}
