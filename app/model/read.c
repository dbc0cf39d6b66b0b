#include "model/skins.h"

#include <assimp/cimport.h>
#include <ctype.h>
#include <string.h>

// What a name says that a mesh is for, besides a LOD's number.
enum { LAST_NUMBER = 99, BILLBOARD, SHADOW, COLLISION, UNNAMED };
// With more meshes than this in a LOD, those of one material are joined, since each part is a draw.
enum { MOST_SEPARATE_PARTS = 8, MOST_PIECES = 1 << 18 };

// A mesh where a node puts it.
typedef struct piece {
    const struct aiMesh *mesh;
    mat4s to_model;
    int role;
    size_t order;
} piece;

typedef struct reading {
    model *m;
    const struct aiScene *scene;
    model_files files;
    model_skins skins;
    ARRAY(piece) pieces;
    bool roles[UNNAMED + 1]; // That some piece has.
} reading;

// The text after `word`, where that starts a word of the name: in "Oak_lod1" or "OakLOD1", but not in "Explode".
static const char *after_word(const char *name, const char *word) {
    for (const char *at = name; (at = strcasestr(at, word)); at++) {
        const char *rest = at + strlen(word);
        bool starts = at == name || !isalpha((unsigned char)at[-1]) || isupper((unsigned char)*at);
        if (starts && !islower((unsigned char)*rest))
            return rest;
    }
    return NULL;
}

static int role_named(const char *name, int otherwise) {
    static const char *const collision_words[] = {"UCX",      "UBX",       "UCP",     "USP",
                                                  "collider", "collision", "colonly", "convcolonly"};
    for (size_t i = 0; i < COUNT_OF(collision_words); i++)
        if (after_word(name, collision_words[i]))
            return COLLISION;
    if (after_word(name, "shadow") || after_word(name, "shadowcaster"))
        return SHADOW;
    const char *number = after_word(name, "lod");
    if (number && isdigit((unsigned char)*(number += strspn(number, "_- "))))
        return (int)fmin((double)strtol(number, NULL, 10), LAST_NUMBER);
    return after_word(name, "billboard") ? BILLBOARD : otherwise;
}

static bool gather(reading *r, const struct aiNode *node, mat4s to_model, int role, int depth, vast_error *error) {
    if (depth > MOST_NODE_DEPTH || node->mNumMeshes > MOST_PIECES - r->pieces.count)
        return fail(error, "it has more than %d meshes, or nodes more than %d deep", MOST_PIECES, MOST_NODE_DEPTH);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = r->scene->mMeshes[node->mMeshes[i]];
        piece found = {mesh, to_model, role == UNNAMED ? role_named(mesh->mName.data, role) : role, r->pieces.count};
        if (!(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) || !mesh->mNormals)
            continue;
        r->roles[found.role] = true;
        PUSH(r->pieces, found);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiNode *child = node->mChildren[i];
        TRY(gather(r, child, glms_mat4_mul(to_model, model_matrix(&child->mTransformation)),
                   role_named(child->mName.data, role), depth + 1, error));
    }
    return true;
}

static bool add_vertices(reading *r, const piece *p, const skin *look, vast_error *error) {
    const struct aiMesh *mesh = p->mesh;
    mat3s to_normal = glms_mat3_transpose(glms_mat3_inv(glms_mat4_pick3(p->to_model)));
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D given = mesh->mVertices[i], facing = mesh->mNormals[i],
                          uv = look->texture ? mesh->mTextureCoords[look->uv_set][i] : (struct aiVector3D){0};
        struct aiColor4D tint = mesh->mColors[0] ? mesh->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        vec3s pos = glms_mat4_mulv3(p->to_model, (vec3s){{given.x, given.y, given.z}}, 1),
              normal = glms_mat3_mulv(to_normal, (vec3s){{facing.x, facing.y, facing.z}});
        float u = look->uv_map[0][0] * uv.x + look->uv_map[0][1] * uv.y + look->uv_map[0][2],
              v = look->uv_map[1][0] * uv.x + look->uv_map[1][1] * uv.y + look->uv_map[1][2],
              length = glms_vec3_norm(normal);
        if (!(fabsf(pos.x) + fabsf(pos.y) + fabsf(pos.z) < 1e9f) || !isfinite(u + v))
            return fail(error, "a vertex is NaN, or out of range");
        model_vertex(r->m, pos, isnormal(length) ? glms_vec3_divs(normal, length) : (vec3s){{0, 1, 0}}, u, v,
                     glms_vec3_mul(look->colour, (vec3s){{tint.r, tint.g, tint.b}}));
    }
    return true;
}

static bool add_piece(reading *r, const piece *p, const skin *look, vast_error *error) {
    const struct aiMesh *mesh = p->mesh;
    uint32_t first = (uint32_t)r->m->vertices.count;
    if (mesh->mNumVertices > MOST_MODEL_VERTICES - first ||
        mesh->mNumFaces > MOST_MODEL_TRIANGLES - r->m->indices.count / 3)
        return fail(error, "it has more than the limit of %d vertices or %d triangles", MOST_MODEL_VERTICES,
                    MOST_MODEL_TRIANGLES);
    TRY(add_vertices(r, p, look, error));
    // A mirror turns triangles inside out.
    int second = glms_mat4_det(p->to_model) < 0 ? 2 : 1;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++)
        if (face->mNumIndices == 3)
            model_triangle(r->m, first + face->mIndices[0], first + face->mIndices[second],
                           first + face->mIndices[3 - second]);
    return true;
}

// A mesh that names no LOD is in each numbered one.
static bool plays(const piece *p, int role) {
    return p->role == role || (p->role == UNNAMED && role <= LAST_NUMBER);
}

static bool add_lod(reading *r, int role, uint32_t lod, vast_error *error) {
    const piece *pieces = r->pieces.items, *end = pieces + r->pieces.count, *last = NULL;
    size_t count = 0;
    for (const piece *p = pieces; p < end; p++)
        count += plays(p, role);
    for (const piece *p = pieces; p < end; p++) {
        skin look;
        if (!plays(p, role))
            continue;
        TRY(skin_of_mesh(&r->skins, p->mesh, &look, error));
        if (!last || count <= MOST_SEPARATE_PARTS || last->mesh->mMaterialIndex != p->mesh->mMaterialIndex ||
            r->m->parts.items[r->m->parts.count - 1].texture != look.texture)
            model_begin_part(r->m, lod, look.texture);
        TRY(add_piece(r, p, &look, error));
        last = p;
    }
    return true;
}

static int compare_pieces(const void *a, const void *b) {
    const piece *first = a, *second = b;
    if (first->mesh->mMaterialIndex != second->mesh->mMaterialIndex)
        return first->mesh->mMaterialIndex < second->mesh->mMaterialIndex ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

static bool add_lods(reading *r, vast_error *error) {
    int numbered = 0, lowest = 0;
    for (int role = LAST_NUMBER; role >= 0; role--)
        if (r->roles[role])
            numbered++, lowest = role;
    // Beside "Oak_LOD1", a plain "Oak" is LOD 0. And where nothing else is left to see, the names meant something else.
    bool only_helpers = !numbered && !r->roles[UNNAMED];
    for (piece *p = r->pieces.items; p < r->pieces.items + r->pieces.count; p++)
        if (only_helpers || (p->role == UNNAMED && (lowest > 0 || !numbered)))
            p->role = 0, r->roles[0] = true;
    if (only_helpers)
        r->roles[BILLBOARD] = r->roles[SHADOW] = false;
    qsort(r->pieces.items, r->pieces.count, sizeof *r->pieces.items, compare_pieces);
    r->m->names_billboard = r->roles[BILLBOARD];
    uint32_t lod = 0;
    for (int role = 0; role <= BILLBOARD; role++) {
        if (r->roles[role] && lod == VAST_MAX_LODS)
            return fail(error, "it names more than the limit of %d LODs", VAST_MAX_LODS);
        TRY(!r->roles[role] || add_lod(r, role, lod++, error));
    }
    return !r->roles[SHADOW] || add_lod(r, SHADOW, VAST_LOD_SHADOW, error);
}

static bool read_scene(reading *r, mat4s root_to_model, vast_error *error) {
    bool gltf = model_is_gltf(r->files.used->items[0].text);
    r->skins = (model_skins){.m = r->m, .scene = r->scene, .files = &r->files, .gltf = gltf};
    const struct aiNode *root = r->scene->mRootNode;
    // In glTF the root may be one of the file's own nodes. Elsewhere it is named for the file.
    TRY(gather(r, root, root_to_model, gltf ? role_named(root->mName.data, UNNAMED) : UNNAMED, 0, error));
    return r->pieces.count ? add_lods(r, error) : fail(error, "it has no triangles");
}

bool model_read(model *m, const char *file, paths *used, vast_error *error) {
    reading r = {.m = m};
    mat4s root_to_model;
    TRY(model_import(file, 0, used, &r.files, &r.scene, &root_to_model, error));
    bool ok = read_scene(&r, root_to_model, error);
    aiReleaseImport(r.scene);
    free(r.skins.recipes.items);
    free(r.pieces.items);
    return ok || blame(error, "%s", file);
}
