// The nodes of a glTF's scene, and the meshes and instances that they show.
#include "world/model_file/gltf.h"

#include <string.h>

typedef struct node_place {
    size_t parent; // Counts from 1.
    bool listed;   // In the scene, as one of its roots.
    bool placed;
    mat4s to_model;
} node_place;

typedef struct scene_reading {
    gltf *g;
    const json_t *nodes;
    node_place *places;
    size_t primitives; // Met so far, with triangles or without.
} scene_reading;

// Translation, rotation and scale.
static const struct {
    const char *key, *instance_key;
    size_t first, width;
} parts[] = {{"translation", "TRANSLATION", 0, 3}, {"rotation", "ROTATION", 3, 4}, {"scale", "SCALE", 7, 3}};
#define UNMOVED 0, 0, 0, 0, 0, 0, 1, 1, 1, 1

static mat4s matrix_of_parts(const float *n) {
    mat4s turned = glms_mat4_mul(glms_translate_make((vec3s){{n[0], n[1], n[2]}}),
                                 glms_quat_mat4(glms_quat_normalize(glms_quat_init(n[3], n[4], n[5], n[6]))));
    return glms_scale(turned, (vec3s){{n[7], n[8], n[9]}});
}

static mat4s matrix_of_node(const json_t *node) {
    float numbers[] = {UNMOVED};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        gltf_floats(json_object_get(node, parts[i].key), numbers + parts[i].first, parts[i].width);
    mat4s matrix = matrix_of_parts(numbers);
    gltf_floats(json_object_get(node, "matrix"), (float *)matrix.raw, 16);
    return matrix;
}

static bool find_parents(scene_reading *r, vast_error *error) {
    size_t count = json_array_size(r->nodes);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        const json_t *children = json_object_get(json_array_get(r->nodes, i), "children");
        for (size_t j = 0; ok && j < json_array_size(children); j++) {
            size_t child = gltf_whole(json_array_get(children, j), 0);
            ok = child < count && !r->places[child].parent;
            if (ok)
                r->places[child].parent = i + 1;
        }
    }
    for (size_t i = 0; ok && i < count; i++)
        for (size_t above = r->places[i].parent, depth = 1; ok && above; above = r->places[above - 1].parent)
            ok = ++depth < MOST_NODE_DEPTH;
    return ok || fail(error, "its nodes are not a tree under %d deep", MOST_NODE_DEPTH);
}

// A scene's roots should have no parent, but Unity's exporter gives them one that is not in the scene. It is ignored.
static bool find_roots(scene_reading *r, vast_error *error) {
    json_t *scene = json_array_get(json_object_get(r->g->root, "scenes"), 0);
    const json_t *chosen = json_object_get(r->g->root, "scene");
    TRY(!chosen || !scene || gltf_entry(r->g, "scenes", chosen, &scene, error));
    const json_t *roots = json_object_get(scene, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        TRY(gltf_entry(r->g, "nodes", json_array_get(roots, i), &(json_t *){NULL}, error));
        r->places[gltf_whole(json_array_get(roots, i), 0)].listed = true;
    }
    for (node_place *place = r->places; place < r->places + json_array_size(r->nodes); place++) {
        size_t above = place->listed ? place->parent : 0;
        while (above && !r->places[above - 1].listed)
            above = r->places[above - 1].parent;
        place->listed = scene ? place->listed && !above : !place->parent;
        place->parent = place->listed ? 0 : place->parent;
    }
    return true;
}

static mat4s node_to_model(scene_reading *r, size_t node) {
    node_place *place = &r->places[node];
    if (!place->placed) {
        mat4s own = matrix_of_node(json_array_get(r->nodes, node));
        place->to_model = place->parent ? glms_mat4_mul(node_to_model(r, place->parent - 1), own) : own;
        place->placed = true;
    }
    return place->to_model;
}

// Free the pose's joints, even if this fails.
static bool read_skin(scene_reading *r, const json_t *index, gltf_pose *pose, vast_error *error) {
    json_t *skin;
    TRY(gltf_entry(r->g, "skins", index, &skin, error));
    const json_t *nodes = json_object_get(skin, "joints"), *binds = json_object_get(skin, "inverseBindMatrices");
    gltf_numbers inverses = {.count = json_array_size(nodes)};
    TRY(!binds || gltf_accessor(r->g, binds, 16, 16, &inverses, error));
    pose->joint_count = json_array_size(nodes) < inverses.count ? json_array_size(nodes) : inverses.count;
    TRY(gltf_spend(r->g, pose->joint_count, sizeof(mat4s), error));
    mat4s *joints = allocate(pose->joint_count, sizeof *joints), inverse = glms_mat4_identity();
    pose->joints = joints;
    for (size_t i = 0; i < pose->joint_count; i++) {
        TRY(gltf_entry(r->g, "nodes", json_array_get(nodes, i), &(json_t *){NULL}, error));
        if (binds)
            memcpy(inverse.raw, inverses.values + 16 * i, sizeof inverse.raw);
        joints[i] = glms_mat4_mul(node_to_model(r, gltf_whole(json_array_get(nodes, i), 0)), inverse);
    }
    return true;
}

// Each instance is a node of its own, beside the last and with its name, so that each can stand as a rigid prop.
static bool add_instances(gltf *g, const json_t *attributes, const asset_mesh *meshes, size_t count, mat4s to_model,
                          vast_error *error) {
    gltf_numbers given[COUNT_OF(parts)] = {0};
    size_t instances = 0, vertices = 0, triangles = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const json_t *index = json_object_get(attributes, parts[i].instance_key);
        TRY(!index || gltf_accessor(g, index, parts[i].width, parts[i].width, &given[i], error));
        instances = given[i].count > instances ? given[i].count : instances;
    }
    for (size_t i = 0; i < count; i++)
        vertices += meshes[i].vertices.count, triangles += meshes[i].indices.count / 3;
    instances = instances ? instances : 1;
    TRY(asset_has_room(g->a, instances * count, instances * vertices, instances * triangles, error));
    for (size_t instance = 0; triangles && instance < instances; instance++) {
        float numbers[] = {UNMOVED};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if (instance < given[i].count)
                memcpy(numbers + parts[i].first, given[i].values + instance * parts[i].width,
                       parts[i].width * sizeof(float));
        if (instance)
            PUSH(g->a->nodes, g->a->nodes.items[g->a->nodes.count - 1]);
        for (size_t i = 0; i < count; i++)
            TRY(asset_add_mesh(g->a, &meshes[i], glms_mat4_mul(to_model, matrix_of_parts(numbers)), error));
    }
    return true;
}

static const char *name_of(const json_t *entry) {
    const char *name = json_string_value(json_object_get(entry, "name"));
    return name ? name : "";
}

static bool add_mesh(scene_reading *r, const json_t *node, mat4s to_model, vast_error *error) {
    json_t *mesh;
    TRY(gltf_entry(r->g, "meshes", json_object_get(node, "mesh"), &mesh, error));
    const json_t *primitives = json_object_get(mesh, "primitives"), *skin = json_object_get(node, "skin"),
                 *weights = json_object_get(node, "weights");
    r->primitives += json_array_size(primitives);
    TRY(model_within_limits(r->primitives, 0, 0, error));
    gltf_pose pose = {.weights = weights ? weights : json_object_get(mesh, "weights"), .to_model = to_model};
    ARRAY(asset_mesh) meshes = {0};
    bool ok = !skin || read_skin(r, skin, &pose, error);
    for (size_t i = 0, vertices = 0, triangles = 0; ok && i < json_array_size(primitives); i++) {
        PUSH(meshes, (asset_mesh){.name = name_of(mesh)});
        ok = gltf_read_primitive(r->g, json_array_get(primitives, i), &pose, &meshes.items[i], error);
        vertices += meshes.items[i].vertices.count, triangles += meshes.items[i].indices.count / 3;
        ok = ok && asset_has_room(r->g->a, 0, vertices, triangles, error);
    }
    ok = ok && add_instances(r->g, json_object_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes"),
                             meshes.items, meshes.count, skin ? glms_mat4_identity() : to_model, error);
    for (size_t i = 0; i < meshes.count; i++)
        mesh_destroy(&meshes.items[i]);
    free(meshes.items);
    free((void *)pose.joints);
    return ok;
}

// `parent` is as in an asset_node.
static bool add_node(scene_reading *r, size_t index, size_t parent, vast_error *error) {
    const json_t *node = json_array_get(r->nodes, index), *children = json_object_get(node, "children");
    PUSH(r->g->a->nodes, (asset_node){name_of(node), parent, !*name_of(node)});
    TRY(!json_object_get(node, "mesh") || add_mesh(r, node, node_to_model(r, index), error));
    for (size_t i = 0, self = r->g->a->nodes.count; i < json_array_size(children); i++)
        TRY(add_node(r, gltf_whole(json_array_get(children, i), 0), self, error));
    return true;
}

static bool add_scene(scene_reading *r, vast_error *error) {
    TRY(find_parents(r, error) && find_roots(r, error));
    for (size_t i = 0; i < json_array_size(r->nodes); i++)
        TRY(!r->places[i].listed || add_node(r, i, 0, error));
    return true;
}

bool asset_read_gltf(asset *a, byte_span content, vast_error *error) {
    gltf g;
    bool ok = gltf_open(&g, a, content, error) && gltf_read_materials(&g, error);
    scene_reading r = {.g = &g, .nodes = json_object_get(g.root, "nodes")};
    r.places = allocate(json_array_size(r.nodes), sizeof *r.places);
    ok = ok && add_scene(&r, error);
    a->damaged = g.damaged;
    free(r.places);
    gltf_close(&g);
    return ok;
}
