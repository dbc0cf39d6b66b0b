// From Assimp's tree of nodes to a list of flat pieces.
#include "model/import.h"
#include "ring/wrap_mesh.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <fnmatch.h>
#include <string.h>

typedef struct pattern {
    const char *text;
    bool matched;
} pattern;

typedef struct reading {
    wrapping *w;
    ARRAY(pattern) patterns;
    size_t triangles;
    bool tangents; // Some mesh has them.
} reading;

static bool is_named(reading *r, const struct aiNode *node) {
    bool named = false;
    for (size_t i = 0; i < r->patterns.count; i++) {
        pattern *p = &r->patterns.items[i];
        if (strcmp(p->text, node->mName.data) == 0 || fnmatch(p->text, node->mName.data, FNM_CASEFOLD) == 0)
            named = p->matched = true;
    }
    return named;
}

static wrap_corner corner_of(const struct aiMesh *mesh, unsigned index, mat4s place, mat3s for_normals,
                             unsigned uv_sets) {
    struct aiVector3D pos = mesh->mVertices[index], normal = mesh->mNormals[index];
    wrap_corner c = {.pos = dvec_widen(glms_mat4_mulv3(place, (vec3s){{pos.x, pos.y, pos.z}}, 1)),
                     .normal =
                         dvec_unit(dvec_widen(glms_mat3_mulv(for_normals, (vec3s){{normal.x, normal.y, normal.z}})))};
    if (!(dvec_length(c.normal) > 0.5))
        c.normal = (vast_dvec3){0, 1, 0};
    for (unsigned set = 0; set < uv_sets && mesh->mTextureCoords[set]; set++)
        c.uvs[set] = (vec2s){{mesh->mTextureCoords[set][index].x, mesh->mTextureCoords[set][index].y}};
    if (mesh->mColors[0])
        memcpy(c.colour, &mesh->mColors[0][index], sizeof c.colour);
    return c;
}

static bool add_mesh(reading *r, const struct aiMesh *mesh, mat4s place, wrap_piece piece, vast_error *error) {
    if (mesh->mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE) || !mesh->mNormals)
        return true;
    r->triangles += mesh->mNumFaces;
    if (r->triangles > WRAP_MOST_TRIANGLES)
        return fail(error, "it has more than %d triangles", WRAP_MOST_TRIANGLES);
    piece.material = mesh->mMaterialIndex;
    r->tangents |= mesh->mTangents != NULL;
    piece.coloured = mesh->mColors[0];
    while (piece.uv_sets < WRAP_UV_SETS && mesh->mTextureCoords[piece.uv_sets])
        piece.uv_sets++;
    mat3s for_normals = glms_mat3_transpose(glms_mat3_inv(glms_mat4_pick3(place)));
    bool mirrored = glms_mat3_det(glms_mat4_pick3(place)) < 0, sane = true;
    for (unsigned i = 0; i < 3 * mesh->mNumFaces; i++) {
        unsigned index = mesh->mFaces[i / 3].mIndices[mirrored ? 2 - i % 3 : i % 3];
        PUSH(piece.corners, corner_of(mesh, index, place, for_normals, piece.uv_sets));
        sane &= dvec_length(piece.corners.items[i].pos) < 1e9;
    }
    PUSH(r->w->pieces, piece);
    return sane || fail(error, "a vertex is NaN, or out of range");
}

// `prop` is the rigid prop that the node is part of, or NULL.
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static bool add_node(reading *r, const struct aiNode *node, mat4s place, const struct aiNode *prop, int depth,
                     vast_error *error) {
    if (depth > MOST_NODE_DEPTH)
        return fail(error, "its nodes are nested more than %d deep", MOST_NODE_DEPTH);
    if (is_named(r, node) && !prop)
        prop = node;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        TRY(add_mesh(r, r->w->source->mMeshes[node->mMeshes[i]], place,
                     (wrap_piece){.owner = prop ? prop : node, .rigid = prop}, error));
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        mat4s own = model_matrix(&node->mChildren[i]->mTransformation);
        TRY(add_node(r, node->mChildren[i], glms_mat4_mul(place, own), prop, depth + 1, error));
    }
    return true;
}

static bool add_all(reading *r, mat4s root, vast_error *error) {
    TRY(add_node(r, r->w->source->mRootNode, root, NULL, 0, error));
    for (size_t i = 0; i < r->patterns.count; i++)
        if (!r->patterns.items[i].matched)
            return fail(error, "no object in it is named \"%s\"", r->patterns.items[i].text);
    // Assimp writes none to either format, and glTF has its readers derive those that are missing from normals and UVs.
    if (r->tangents)
        notice("the model's tangents are left out; let your engine calculate them");
    return r->w->pieces.count || fail(error, "it has no triangles");
}

bool wrapping_read(wrapping *w, const char *file, const char *rigid, vast_error *error) {
    reading r = {.w = w};
    char *names = memory_granted(strdup(rigid ? rigid : "")), *rest = NULL;
    for (char *name = strtok_r(names, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        PUSH(r.patterns, (pattern){name + strspn(name, " "), false});
    paths used = {0};
    model_files files;
    mat4s root;
    bool ok = model_import(file, aiProcess_EmbedTextures, &used, &files, &w->source, &root, error) &&
              (add_all(&r, root, error) || blame(error, "%s", file));
    free(used.items);
    free(r.patterns.items);
    free(names);
    return ok;
}

void wrapping_destroy(wrapping *w) {
    for (size_t i = 0; i < w->pieces.count; i++)
        free(w->pieces.items[i].corners.items);
    free(w->pieces.items);
    free(w->nodes.items);
    aiReleaseImport(w->source);
}
