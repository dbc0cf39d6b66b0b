// The nodes and meshes of an OBJ or an FBX.
#include "world/model_file/assimp.h"

#include <assimp/cimport.h>
#include <assimp/version.h>
#include <string.h>

typedef struct scene_reading {
    assimp_reading *from;
    json_t *numbers; // Of each node's name, its place in `to_model`. Bones find their nodes by name.
    ARRAY(mat4s) to_model;
    size_t meshes;              // Met so far, with triangles or without.
    size_t object, object_node; // An OBJ's last `o`, and its node, from 1.
} scene_reading;

static mat4s matrix_of(const struct aiMatrix4x4 *rows) {
    mat4s columns;
    memcpy(columns.raw, rows, sizeof columns.raw);
    return glms_mat4_transpose(columns);
}

static vec3s vector_of(struct aiVector3D v) {
    return (vec3s){{v.x, v.y, v.z}};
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

static bool place_nodes(scene_reading *r, const struct aiNode *node, mat4s to_model, int depth, vast_error *error) {
    if (depth > MOST_NODE_DEPTH)
        return fail(error, "its nodes are nested more than %d deep", MOST_NODE_DEPTH);
    json_object_set_new_nocheck(r->numbers, node->mName.data, json_integer((json_int_t)r->to_model.count));
    PUSH(r->to_model, to_model);
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiNode *child = node->mChildren[i];
        TRY(place_nodes(r, child, glms_mat4_mul(to_model, matrix_of(&child->mTransformation)), depth + 1, error));
    }
    return true;
}

// A bone's offset should lead from the mesh to the bone. In Assimp 5.3 and 5.4 it ends in the transform of the mesh's
// parent, where the mesh's own place in the file belongs. This is what to multiply it by.
static mat4s offset_repair(const struct aiNode *node) {
    mat4s in_file = glms_mat4_identity();
    if (aiGetVersionMajor() != 5 || aiGetVersionMinor() < 3)
        return in_file;
    for (const struct aiNode *above = node; above->mParent; above = above->mParent)
        in_file = glms_mat4_mul(matrix_of(&above->mTransformation), in_file);
    // Assimp adds nodes of its own for a node's pivots.
    path pivots = path_format("%s_$AssimpFbx$", node->mName.data);
    const struct aiNode *parent = node->mParent;
    while (parent && strncmp(parent->mName.data, pivots.text, strlen(pivots.text)) == 0)
        parent = parent->mParent;
    return parent && parent->mParent ? glms_mat4_mul(glms_mat4_inv(matrix_of(&parent->mTransformation)), in_file)
                                     : in_file;
}

static void apply_skin(const scene_reading *r, const struct aiNode *node, const struct aiMesh *from, mat4s to_model,
                       asset_mesh *mesh) {
    mat4s *sums = allocate(from->mNumVertices, sizeof *sums), repair = offset_repair(node);
    for (unsigned i = 0; i < from->mNumBones; i++) {
        const struct aiBone *bone = from->mBones[i];
        const json_t *number = json_object_get(r->numbers, bone->mName.data);
        if (!number)
            continue;
        mat4s joint = glms_mat4_mul(r->to_model.items[json_integer_value(number)],
                                    glms_mat4_mul(matrix_of(&bone->mOffsetMatrix), repair));
        for (unsigned j = 0; j < bone->mNumWeights; j++)
            if (bone->mWeights[j].mVertexId < from->mNumVertices)
                matrix_add_weighted(&sums[bone->mWeights[j].mVertexId], &joint, bone->mWeights[j].mWeight);
    }
    mesh_skin(mesh, sums, to_model);
    free(sums);
}

// Each of Assimp's shapes is the whole mesh, with that shape at its full weight.
static void apply_morphs(const fbx_notes *notes, const struct aiMesh *from, asset_mesh *mesh) {
    for (unsigned i = 0, repeats = 0; i < from->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = from->mAnimMeshes[i];
        repeats = i && strcmp(shape->mName.data, from->mAnimMeshes[i - 1]->mName.data) == 0 ? repeats + 1 : 0;
        float weight = fbx_shape_weight(notes, shape->mName.data, repeats);
        if (weight == 0 || !shape->mVertices || shape->mNumVertices != from->mNumVertices)
            continue;
        for (unsigned j = 0; j < from->mNumVertices; j++) {
            asset_vertex *v = &mesh->vertices.items[j];
            v->pos = glms_vec3_muladds(glms_vec3_sub(vector_of(shape->mVertices[j]), vector_of(from->mVertices[j])),
                                       weight, v->pos);
            if (from->mNormals && shape->mNormals)
                v->normal = glms_vec3_muladds(
                    glms_vec3_sub(vector_of(shape->mNormals[j]), vector_of(from->mNormals[j])), weight, v->normal);
        }
    }
}

static asset_vertex vertex_of(const struct aiMesh *from, unsigned index, asset_attributes has) {
    asset_vertex v = {.pos = vector_of(from->mVertices[index])};
    if (from->mNormals)
        v.normal = vector_of(from->mNormals[index]);
    if (has.tangents) {
        v.tangent = vector_of(from->mTangents[index]);
        v.handedness =
            glms_vec3_dot(glms_vec3_cross(v.normal, v.tangent), vector_of(from->mBitangents[index])) < 0 ? -1 : 1;
    }
    for (unsigned set = 0; set < has.uv_sets; set++)
        v.uvs[set] = (vec2s){{from->mTextureCoords[set][index].x, 1 - from->mTextureCoords[set][index].y}};
    if (has.colours)
        memcpy(v.colour, &from->mColors[0][index], sizeof v.colour);
    return v;
}

static asset_attributes attributes_of(const assimp_reading *r, const struct aiMesh *from) {
    asset_attributes has = {.tangents = from->mNormals && from->mTangents && from->mBitangents};
    while (has.uv_sets < ASSET_UV_SETS && from->mTextureCoords[has.uv_sets])
        has.uv_sets++;
    // Nothing in FBX multiplies a texture by vertex colours, and game trees keep their wind there.
    bool textured = has.uv_sets && r->a->materials.items[from->mMaterialIndex].maps[ASSET_COLOUR_MAP].image;
    has.colours = !from->mColors[0] ? COLOURS_NONE : r->fbx && textured ? COLOURS_MASK : COLOURS_PAINT;
    return has;
}

static bool read_mesh(scene_reading *r, const struct aiNode *node, const struct aiMesh *from, mat4s to_model,
                      asset_mesh *mesh, vast_error *error) {
    size_t triangles = 0;
    for (unsigned i = 0; i < from->mNumFaces; i++)
        triangles += from->mFaces[i].mNumIndices > 2 ? from->mFaces[i].mNumIndices - 2 : 0;
    TRY(model_within_limits(++r->meshes, 0, 0, error) && asset_has_room(r->from->a, 1, 0, triangles, error));
    if (!triangles)
        return true;
    RESERVE(mesh->vertices, from->mNumVertices);
    for (unsigned i = 0; i < from->mNumVertices; i++)
        PUSH(mesh->vertices, vertex_of(from, i, mesh->has));
    apply_morphs(&r->from->fbx_notes, from, mesh);
    for (unsigned i = 0; i < from->mNumFaces; i++)
        TRY(mesh_add_polygon(mesh, from->mFaces[i].mIndices, from->mFaces[i].mNumIndices, error));
    if (from->mNumBones)
        apply_skin(r, node, from, to_model, mesh);
    mesh_weld(mesh);
    return from->mNormals || mesh_add_flat_normals(mesh, error);
}

// Assimp makes a node for each group of an OBJ, side by side. Those of one object go under a node for it.
static void add_group(scene_reading *r, const obj_group *group) {
    const obj_notes *notes = &r->from->notes;
    asset *a = r->from->a;
    if (*group->object && group->object_number != r->object) {
        PUSH(a->nodes, (asset_node){.name = group->object});
        r->object = group->object_number, r->object_node = a->nodes.count;
    }
    bool alone =
        (group == notes->groups.items || group[-1].object_number != group->object_number) &&
        (group + 1 == notes->groups.items + notes->groups.count || group[1].object_number != group->object_number);
    PUSH(a->nodes, (asset_node){group->name, *group->object ? r->object_node : 0, alone || !*group->name});
}

// `parent` is as in an asset_node. `number` counts the nodes, as `place_nodes` did.
static bool add_node(scene_reading *r, const struct aiNode *node, size_t parent, size_t *number, vast_error *error) {
    asset *a = r->from->a;
    mat4s to_model = r->to_model.items[(*number)++];
    size_t group = obj_note_index(node->mName.data);
    bool is_group = group < r->from->notes.groups.count;
    if (is_group)
        add_group(r, &r->from->notes.groups.items[group]);
    else // The root is named for the file.
        PUSH(a->nodes, (asset_node){node->mParent ? asset_keep_text(a, node->mName.data) : "", parent, false});
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *from = r->from->scene->mMeshes[node->mMeshes[i]];
        asset_mesh mesh = {.name = is_group ? "" : asset_keep_text(a, from->mName.data),
                           .material = from->mMaterialIndex,
                           .has = attributes_of(r->from, from)};
        bool ok = read_mesh(r, node, from, to_model, &mesh, error) &&
                  asset_add_mesh(a, &mesh, from->mNumBones ? glms_mat4_identity() : to_model, error);
        mesh_destroy(&mesh);
        TRY(ok);
    }
    size_t self = a->nodes.count;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        TRY(add_node(r, node->mChildren[i], self, number, error));
    return true;
}

// Assimp makes up a grey one for a mesh that has none.
static bool is_made_up(const asset_material *material) {
    return strcmp(material->name, AI_DEFAULT_MATERIAL_NAME) == 0 && glms_vec3_eq_all(material->colour);
}

// Exporters leave a grey where a texture replaces it. It is kept only for a mesh that cannot show the texture. Nor must
// a made-up grey darken the colours of vertices.
static void whiten_painted_materials(asset *a) {
    for (const asset_mesh *mesh = a->meshes.items; mesh < a->meshes.items + a->meshes.count; mesh++) {
        asset_material *material = &a->materials.items[mesh->material];
        if ((mesh->has.uv_sets && material->maps[ASSET_COLOUR_MAP].image) ||
            (mesh->has.colours == COLOURS_PAINT && is_made_up(material)))
            material->colour = glms_vec3_one();
    }
}

bool asset_read_with_assimp(asset *a, const char *file, vast_error *error) {
    assimp_reading from = {.a = a, .fbx = path_ends_in(file, ".fbx")};
    scene_reading r = {.from = &from, .numbers = memory_granted(json_object())};
    bool ok = assimp_import(&from, file, error);
    if (ok) {
        assimp_read_materials(&from);
        const struct aiNode *root = from.scene->mRootNode;
        ok = place_nodes(&r, root, from.fbx ? fbx_to_model(from.scene) : glms_mat4_identity(), 0, error) &&
             add_node(&r, root, 0, &(size_t){0}, error);
        whiten_painted_materials(a);
    }
    aiReleaseImport(from.scene);
    json_decref(r.numbers);
    free(r.to_model.items);
    free(from.notes.groups.items);
    free(from.notes.maps.items);
    fbx_notes_destroy(&from.fbx_notes);
    return ok;
}
