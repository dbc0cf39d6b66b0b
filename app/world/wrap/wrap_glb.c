// Writes a ring as GLB. Assimp's exporter loses tangents, cut-outs and most of a material's extensions.
#include "world/wrap/wrap_glb.h"

#include <stddef.h>
#include <string.h>

enum { UNSIGNED_INT = 5125, FLOAT = 5126, ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };

json_int_t glb_add(glb *g, const char *list, json_t *entry) {
    if (!json_object_get(g->root, list))
        json_object_set_new(g->root, list, json_array());
    json_t *entries = memory_granted(json_object_get(g->root, list));
    json_array_append_new(entries, memory_granted(entry));
    return (json_int_t)json_array_size(entries) - 1;
}

json_int_t glb_add_view(glb *g, const void *data, size_t size) {
    size_t start = g->binary.count;
    RESERVE(g->binary, start + size + 3);
    memcpy(g->binary.items + start, data, size);
    for (g->binary.count += size; g->binary.count % 4;)
        g->binary.items[g->binary.count++] = 0;
    return glb_add(
        g, "bufferViews",
        json_pack("{s:i, s:I, s:I}", "buffer", 0, "byteOffset", (json_int_t)start, "byteLength", (json_int_t)size));
}

// Of floats, or of indices if each element is one number.
static json_int_t add_accessor(glb *g, const void *data, size_t count, size_t width) {
    json_int_t view = glb_add_view(g, data, 4 * count * width);
    json_object_set_new(json_array_get(json_object_get(g->root, "bufferViews"), (size_t)view), "target",
                        json_integer(width == 1 ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER));
    const char *type = (const char *[]){"SCALAR", "VEC2", "VEC3", "VEC4"}[width - 1];
    return glb_add(g, "accessors",
                   json_pack("{s:I, s:i, s:I, s:s}", "bufferView", view, "componentType",
                             width == 1 ? UNSIGNED_INT : FLOAT, "count", (json_int_t)count, "type", type));
}

// From the floats at `offset` in each vertex. Gives its accessor.
static json_t *add_attribute(glb *g, json_t *attributes, const char *name, const asset_mesh *mesh, size_t offset,
                             size_t width) {
    float *values = allocate(mesh->vertices.count * width, sizeof *values);
    for (size_t i = 0; i < mesh->vertices.count; i++)
        memcpy(values + i * width, (const char *)&mesh->vertices.items[i] + offset, width * sizeof *values);
    json_int_t accessor = add_accessor(g, values, mesh->vertices.count, width);
    free(values);
    json_object_set_new(attributes, name, json_integer(accessor));
    return json_array_get(json_object_get(g->root, "accessors"), (size_t)accessor);
}

static json_t *add_attributes(glb *g, const asset_mesh *mesh) {
    json_t *all = json_object(), *positions = add_attribute(g, all, "POSITION", mesh, offsetof(asset_vertex, pos), 3);
    vec3s low = mesh->vertices.items->pos, high = low;
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        low = glms_vec3_minv(low, mesh->vertices.items[i].pos);
        high = glms_vec3_maxv(high, mesh->vertices.items[i].pos);
    }
    json_object_set_new(positions, "min", json_pack("[fff]", low.x, low.y, low.z));
    json_object_set_new(positions, "max", json_pack("[fff]", high.x, high.y, high.z));
    add_attribute(g, all, "NORMAL", mesh, offsetof(asset_vertex, normal), 3);
    if (mesh->has.tangents)
        add_attribute(g, all, "TANGENT", mesh, offsetof(asset_vertex, tangent), 4);
    for (unsigned set = 0; set < mesh->has.uv_sets; set++) {
        path name = path_format("TEXCOORD_%u", set);
        add_attribute(g, all, name.text, mesh, offsetof(asset_vertex, uvs) + set * sizeof(vec2s), 2);
    }
    // glTF paints with COLOR_0, and leaves names that start with an underscore to the game.
    if (mesh->has.colours)
        add_attribute(g, all, mesh->has.colours == COLOURS_PAINT ? "COLOR_0" : "_COLOR_MASK", mesh,
                      offsetof(asset_vertex, colour), 4);
    return all;
}

// Gives its index, or −1 if the node has no triangles.
static json_int_t add_mesh(glb *g, const wrapping *w, const wrap_node *node) {
    json_t *primitives = json_array();
    for (size_t i = node->first; i < node->first + node->count; i++) {
        asset_mesh mesh = wrap_piece_welded(&w->pieces.items[i]);
        if (mesh.indices.count) {
            json_t *primitive = json_pack("{s:o}", "attributes", add_attributes(g, &mesh));
            json_object_set_new(primitive, "indices",
                                json_integer(add_accessor(g, mesh.indices.items, mesh.indices.count, 1)));
            if (mesh.material < json_array_size(json_object_get(g->root, "materials")))
                json_object_set_new(primitive, "material", json_integer((json_int_t)mesh.material));
            json_array_append_new(primitives, primitive);
        }
        mesh_destroy(&mesh);
    }
    path name = wrap_name(node->name, 0);
    json_int_t index = json_array_size(primitives)
                           ? glb_add(g, "meshes", json_pack("{s:s, s:O}", "name", name.text, "primitives", primitives))
                           : -1;
    json_decref(primitives);
    return index;
}

// A prop's copies are neighbours, and share one mesh.
static void add_nodes(glb *g, const wrapping *w) {
    json_t *children = json_array();
    glb_add(g, "nodes", json_pack("{s:s, s:o}", "name", "ring", "children", children));
    json_int_t mesh = -1;
    for (const wrap_node *node = w->nodes.items; node < w->nodes.items + w->nodes.count; node++) {
        if (node->copy <= 1)
            mesh = add_mesh(g, w, node);
        path name = wrap_name(node->name, node->copy);
        json_t *entry = json_pack("{s:s, s:o*}", "name", name.text, "mesh", mesh < 0 ? NULL : json_integer(mesh));
        if (w->pieces.items[node->first].rigid) {
            vast_dquat turn = node->rotation;
            json_object_set_new(entry, "translation", json_pack("[fff]", node->pos.x, node->pos.y, node->pos.z));
            json_object_set_new(entry, "rotation", json_pack("[ffff]", turn.x, turn.y, turn.z, turn.w));
        }
        json_array_append_new(children, json_integer(glb_add(g, "nodes", entry)));
    }
}

static void put_word(FILE *out, size_t word) {
    for (int i = 0; i < 4; i++)
        fputc((int)(word >> 8 * i & UINT8_MAX), out);
}

static bool save(const glb *g, const char *text, const char *file, vast_error *error) {
    enum { HEADERS = 12 + 8 + 8 };
    size_t padded = (strlen(text) + 3) / 4 * 4, size = HEADERS + padded + g->binary.count;
    if (size > INT32_MAX)
        return fail(error,
                    "the ring would be a GLB of over 2 GiB; write an OBJ, whose pictures are files of their own");
    FILE *out = file_create(file, error);
    TRY(out);
    fputs("glTF", out);
    put_word(out, 2);
    put_word(out, size);
    put_word(out, padded);
    fprintf(out, "JSON%-*s", (int)padded, text);
    put_word(out, g->binary.count);
    fwrite("BIN", 1, 4, out);
    if (g->binary.count)
        fwrite(g->binary.items, 1, g->binary.count, out);
    return file_finish(out, file, error);
}

bool wrap_write_glb(wrapping *w, const char *file, vast_error *error) {
    // A licence often asks that the credit be kept.
    json_t *credit = json_object_get(json_object_get(w->source.gltf, "asset"), "copyright");
    glb g = {.root =
                 memory_granted(json_pack("{s:{s:s, s:s, s:O*}, s:i, s:[{s:[i]}]}", "asset", "version", "2.0",
                                          "generator", "vast", "copyright", credit, "scene", 0, "scenes", "nodes", 0))};
    glb_add_materials(&g, &w->source);
    add_nodes(&g, w);
    glb_add(&g, "buffers", json_pack("{s:I}", "byteLength", (json_int_t)g.binary.count));
    char *text = memory_granted(json_dumps(g.root, JSON_COMPACT));
    bool ok = save(&g, text, file, error);
    free(text);
    free(g.binary.items);
    json_decref(g.root);
    return ok;
}
