// A glTF primitive as triangles, with its morph targets and its skin applied.
#include "world/model_file/gltf.h"

#include <meshoptimizer.h>
#include <stddef.h>
#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

typedef struct primitive_reading {
    gltf *g;
    const json_t *primitive;
    json_t *attributes; // Those that have a value for each vertex.
    asset_mesh *mesh;
    size_t given;      // How many vertices its accessors have. Primitives may share them, and each use a few.
    uint32_t *origins; // Which of those each vertex of the mesh is.
} primitive_reading;

static bool read_triangles(primitive_reading *r, size_t mode, vast_error *error) {
    const json_t *index = json_object_get(r->primitive, "indices");
    gltf_numbers order = {.count = r->given};
    TRY(!index || gltf_accessor(r->g, index, 1, 1, &order, error));
    size_t triangles = mode == TRIANGLES ? order.count / 3 : order.count > 2 ? order.count - 2 : 0;
    TRY(asset_has_room(r->g->a, 1, 0, triangles, error) && gltf_spend(r->g, triangles, 3 * sizeof(uint32_t), error));
    for (size_t i = 0; i < triangles; i++) {
        const size_t list[] = {3 * i, 3 * i + 1, 3 * i + 2}, strip[] = {i, i + 1 + i % 2, i + 2 - i % 2},
                     fan[] = {i + 1, i + 2, 0};
        const size_t *corners = mode == TRIANGLES ? list : mode == TRIANGLE_STRIP ? strip : fan;
        size_t before = r->mesh->indices.count;
        for (int corner = 0; corner < 3; corner++) {
            double vertex = index ? order.values[corners[corner]] : (double)corners[corner];
            if (vertex >= 0 && vertex < (double)r->given)
                PUSH(r->mesh->indices, (uint32_t)vertex);
        }
        if (r->mesh->indices.count != before + 3) {
            r->mesh->indices.count = before;
            r->g->damaged = true;
        }
    }
    return true;
}

// Numbers the vertices that the triangles use, at a cost that does not depend on how many others there are.
static void start_vertices(primitive_reading *r) {
    asset_mesh *mesh = r->mesh;
    size_t count = mesh->indices.count;
    uint32_t *numbers = allocate(count, sizeof *numbers);
    size_t used = meshopt_generateVertexRemap(numbers, NULL, count, mesh->indices.items, count, sizeof(uint32_t));
    r->origins = allocate(used, sizeof *r->origins);
    meshopt_remapVertexBuffer(r->origins, mesh->indices.items, count, sizeof(uint32_t), numbers);
    memcpy(mesh->indices.items, numbers, count * sizeof *numbers);
    free(numbers);
    mesh->vertices.items = allocate(used, sizeof(asset_vertex));
    mesh->vertices.count = mesh->vertices.capacity = used;
}

static bool read_for_each_vertex(const primitive_reading *r, const json_t *index, size_t least_width, size_t most_width,
                                 gltf_numbers *out, vast_error *error) {
    TRY(gltf_accessor(r->g, index, least_width, most_width, out, error));
    return out->count >= r->given || fail(error, "it is damaged: a mesh has more positions than other attributes");
}

// Adds an accessor, times a weight, to the floats at `offset` in each vertex. `index` may be NULL.
static bool add_attribute(const primitive_reading *r, const json_t *index, float weight, size_t offset,
                          size_t least_width, size_t most_width, vast_error *error) {
    gltf_numbers numbers;
    if (!index)
        return true;
    TRY(read_for_each_vertex(r, index, least_width, most_width, &numbers, error) &&
        gltf_spend(r->g, r->mesh->vertices.count, numbers.width * sizeof(float), error));
    for (size_t i = 0; i < r->mesh->vertices.count; i++) {
        float *to = (float *)((char *)&r->mesh->vertices.items[i] + offset);
        for (size_t j = 0; j < numbers.width; j++)
            to[j] += weight * numbers.values[r->origins[i] * numbers.width + j];
    }
    return true;
}

static const json_t *numbered(const json_t *attributes, const char *name, unsigned number) {
    char key[32];
    snprintf(key, sizeof key, "%s_%u", name, number);
    return json_object_get(attributes, key);
}

// `attributes` are the primitive's own, or a morph target's. A tangent's fourth number is its handedness.
static bool add_attributes(const primitive_reading *r, const json_t *attributes, float weight, vast_error *error) {
    static const struct {
        const char *name;
        size_t offset, most_width;
    } fields[] = {{"POSITION", offsetof(asset_vertex, pos), 3},
                  {"NORMAL", offsetof(asset_vertex, normal), 3},
                  {"TANGENT", offsetof(asset_vertex, tangent), 4},
                  {"COLOR_0", offsetof(asset_vertex, colour), 4}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        TRY(add_attribute(r, json_object_get(attributes, fields[i].name), weight, fields[i].offset, 3,
                          fields[i].most_width, error));
    for (unsigned set = 0; set < r->mesh->has.uv_sets; set++)
        TRY(add_attribute(r, numbered(attributes, "TEXCOORD", set), weight,
                          offsetof(asset_vertex, uvs) + set * sizeof(vec2s), 2, 2, error));
    return true;
}

static bool read_vertices(const primitive_reading *r, const json_t *weights, vast_error *error) {
    const json_t *targets = json_object_get(r->primitive, "targets"), *colour = numbered(r->attributes, "COLOR", 0);
    asset_attributes *has = &r->mesh->has;
    has->tangents = json_object_get(r->attributes, "TANGENT") && json_object_get(r->attributes, "NORMAL");
    has->colours = colour ? COLOURS_PAINT : COLOURS_NONE;
    for (unsigned set = 0; set < ASSET_UV_SETS; set++)
        has->uv_sets = numbered(r->attributes, "TEXCOORD", set) ? set + 1 : has->uv_sets;
    gltf_numbers colours = {0};
    TRY(!colour || read_for_each_vertex(r, colour, 3, 4, &colours, error));
    for (size_t i = 0; colours.width == 3 && i < r->mesh->vertices.count; i++)
        r->mesh->vertices.items[i].colour[3] = 1;
    TRY(add_attributes(r, r->attributes, 1, error) && gltf_spend(r->g, json_array_size(targets), sizeof(float), error));
    for (size_t i = 0; i < json_array_size(targets); i++) {
        float weight = gltf_float(json_array_get(weights, i), 0);
        TRY(weight == 0 || add_attributes(r, json_array_get(targets, i), weight, error));
    }
    return true;
}

static bool sum_joints(const primitive_reading *r, const gltf_pose *pose, mat4s *sums, vast_error *error) {
    for (unsigned set = 0; numbered(r->attributes, "JOINTS", set); set++) {
        gltf_numbers joints, weights;
        TRY(read_for_each_vertex(r, numbered(r->attributes, "JOINTS", set), 4, 4, &joints, error) &&
            read_for_each_vertex(r, numbered(r->attributes, "WEIGHTS", set), 4, 4, &weights, error) &&
            gltf_spend(r->g, r->mesh->vertices.count, sizeof *sums, error));
        for (size_t i = 0; i < 4 * r->mesh->vertices.count; i++) {
            size_t at = 4 * (size_t)r->origins[i / 4] + i % 4;
            if (weights.values[at] == 0)
                continue;
            if (!(joints.values[at] >= 0 && (double)joints.values[at] < (double)pose->joint_count))
                return fail(error, "it is damaged: a vertex uses a joint that is not there");
            matrix_add_weighted(&sums[i / 4], &pose->joints[(size_t)joints.values[at]], weights.values[at]);
        }
    }
    return true;
}

static bool apply_skin(const primitive_reading *r, const gltf_pose *pose, vast_error *error) {
    mat4s *sums = allocate(r->mesh->vertices.count, sizeof *sums);
    bool ok = sum_joints(r, pose, sums, error);
    if (ok)
        mesh_skin(r->mesh, sums, pose->to_model);
    free(sums);
    return ok;
}

// Leaves out those with too few values. Free what it gives with `json_decref`.
static json_t *whole_attributes(gltf *g, const json_t *primitive, size_t given) {
    json_t *whole = memory_granted(json_object()), *index;
    const json_t *accessors = json_object_get(g->root, "accessors");
    const char *name;
    json_object_foreach(json_object_get(primitive, "attributes"), name, index) {
        const json_t *accessor = json_array_get(accessors, gltf_whole(index, 0));
        if (gltf_extension(primitive, "KHR_draco_mesh_compression") ||
            gltf_whole(json_object_get(accessor, "count"), given) >= given)
            json_object_set(whole, name, index);
        else
            g->damaged = true;
    }
    return whole;
}

bool gltf_read_primitive(gltf *g, const json_t *primitive, const gltf_pose *pose, asset_mesh *out, vast_error *error) {
    primitive_reading r = {g, primitive, .mesh = out};
    const json_t *position = json_object_get(json_object_get(primitive, "attributes"), "POSITION"),
                 *material = json_object_get(primitive, "material");
    size_t mode = gltf_whole(json_object_get(primitive, "mode"), TRIANGLES);
    if (!position || mode < TRIANGLES || mode > TRIANGLE_FAN)
        return true;
    TRY(!material || gltf_entry(g, "materials", material, &(json_t *){NULL}, error));
    out->material = gltf_whole(material, g->a->materials.count - 1);
    gltf_numbers positions;
    TRY(gltf_unpack_draco(g, primitive, error) && gltf_accessor(g, position, 3, 3, &positions, error));
    r.given = positions.count;
    TRY(read_triangles(&r, gltf_extension(primitive, "KHR_draco_mesh_compression") ? TRIANGLES : mode, error));
    if (!out->indices.count)
        return true;
    start_vertices(&r);
    r.attributes = whole_attributes(g, primitive, r.given);
    bool has_normals = json_object_get(r.attributes, "NORMAL");
    bool ok = read_vertices(&r, pose->weights, error) && (!pose->joints || apply_skin(&r, pose, error));
    free(r.origins);
    json_decref(r.attributes);
    TRY(ok);
    mesh_weld(out);
    return has_normals || mesh_add_flat_normals(out, error);
}
