#include "model/screen.h"
#include "model/model.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

#define BY_GLTFPACK "gltfpack -noq"
#define BY_BLENDER "Blender, by importing and exporting it"

enum { GLTF_FLOAT = 5126 };

static bool check_extension(const char *name, bool required, vast_error *error) {
    static const char *const misread[][2] = {
        {"KHR_mesh_quantization", BY_GLTFPACK},
        {"EXT_meshopt_compression", BY_GLTFPACK},
        {"KHR_meshopt_compression", BY_GLTFPACK},
        {"EXT_mesh_gpu_instancing", "Blender, exporting one plant with GPU instances off"}};
    static const char *const harmless[] = {"KHR_materials_", "KHR_lights_", "KHR_texture_transform",
                                           "KHR_draco_mesh_compression"};
    for (size_t i = 0; i < COUNT_OF(misread); i++)
        if (strcmp(name, misread[i][0]) == 0)
            return fail(error, "it uses %s, which Assimp misreads; convert it with %s", name, misread[i][1]);
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        required &= strncmp(name, harmless[i], strlen(harmless[i])) != 0;
    return !required ||
           fail(error, "it needs %.60s, which Assimp lacks; convert it with " BY_BLENDER ", with PNG or JPEG textures",
                name);
}

static bool check_extensions(const json_t *list, bool required, vast_error *error) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        TRY(!name || check_extension(name, required, error));
    }
    return true;
}

static const json_t *entry_at(const json_t *list, const json_t *index) {
    return json_is_integer(index) ? json_array_get(list, (size_t)json_integer_value(index)) : NULL;
}

// Assimp copies whole numbers into floats as they are.
static bool check_attributes(const json_t *accessors, json_t *attributes, vast_error *error) {
    const char *name;
    const json_t *index;
    json_object_foreach(attributes, name, index) {
        const json_t *accessor = entry_at(accessors, index);
        bool needs_floats =
            strcmp(name, "POSITION") == 0 || strcmp(name, "NORMAL") == 0 || strncmp(name, "TEXCOORD", 8) == 0;
        if (accessor && needs_floats && json_integer_value(json_object_get(accessor, "componentType")) != GLTF_FLOAT)
            return fail(error, "its %.20s is quantised, which Assimp misreads; convert it with " BY_GLTFPACK, name);
    }
    return true;
}

static bool check_meshes(const json_t *root, vast_error *error) {
    const json_t *accessors = json_object_get(root, "accessors"), *meshes = json_object_get(root, "meshes");
    for (size_t i = 0; i < json_array_size(accessors); i++)
        if (json_number_value(json_object_get(json_array_get(accessors, i), "count")) > 3.0 * MOST_MODEL_TRIANGLES)
            return fail(error, "it has more than the limit of %d triangles", MOST_MODEL_TRIANGLES);
    double vertices = 0;
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t j = 0; j < json_array_size(primitives); j++) {
            json_t *attributes = json_object_get(json_array_get(primitives, j), "attributes");
            TRY(check_attributes(accessors, attributes, error));
            const json_t *positions = entry_at(accessors, json_object_get(attributes, "POSITION"));
            vertices += fabs(json_number_value(json_object_get(positions, "count")));
        }
    }
    return vertices <= MOST_MODEL_VERTICES ||
           fail(error, "it has more than the limit of %d vertices", MOST_MODEL_VERTICES);
}

// Assimp recurses down the nodes, and copies one for each of its parents.
static bool check_nodes(const json_t *nodes, vast_error *error) {
    size_t count = json_array_size(nodes), *parents = allocate(count, sizeof *parents); // From 1.
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        for (size_t j = 0; j < json_array_size(children); j++) {
            size_t child = (size_t)json_integer_value(json_array_get(children, j));
            ok = ok && child < count && !parents[child];
            if (ok)
                parents[child] = i + 1;
        }
    }
    for (size_t i = 0; ok && i < count; i++)
        for (size_t above = parents[i], depth = 1; ok && above; above = parents[above - 1])
            ok = ++depth < MOST_NODE_DEPTH;
    free(parents);
    return ok || fail(error, "its nodes are not a tree under %d deep", MOST_NODE_DEPTH);
}

bool model_screen_gltf(const char *content, size_t size, vast_error *error) {
    enum { GLB_HEADER = 20 };
    size_t start = size > GLB_HEADER && memcmp(content, "glTF", 4) == 0 ? GLB_HEADER : 0;
    if (size > 3 && memcmp(content, "\xef\xbb\xbf", 3) == 0)
        return fail(error, "it starts with a byte order mark, which glTF forbids; save it as UTF-8 without one");
    json_error_t cause;
    // With a key given twice, Assimp would take the first and jansson the last.
    json_t *root = json_loadb(content + start, size - start, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &cause);
    if (!root)
        return fail(error, "it is damaged, cut off or not glTF: line %d: %s", cause.line, cause.text);
    const char *version = json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    bool ok = ((version && *version == '2') || fail(error, "it is not glTF 2; convert it with gltf-pipeline")) &&
              check_extensions(json_object_get(root, "extensionsUsed"), false, error) &&
              check_extensions(json_object_get(root, "extensionsRequired"), true, error) && check_meshes(root, error) &&
              check_nodes(json_object_get(root, "nodes"), error);
    json_decref(root);
    return ok;
}

// Assimp does not count ".5" as a number, and so drops the vertex or reads it as another kind.
bool model_screen_obj(const char *content, vast_error *error) {
    for (size_t line = 1; *content; line++) {
        size_t size = strcspn(content, "\n");
        for (size_t i = 1; *content == 'v' && i < size && content[i] != '#'; i++)
            if (content[i] == '.' && isblank((unsigned char)content[i - 1]))
                return fail(error,
                            "line %zu has a number that starts with a point, which Assimp misreads; write 0.5 for .5, "
                            "or convert it with " BY_BLENDER,
                            line);
        content += size + (content[size] == '\n');
    }
    return true;
}
