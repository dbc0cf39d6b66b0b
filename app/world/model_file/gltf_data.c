// glTF's container, and the way from its buffers through views to accessors. Every size is checked here.
#include "world/model_file/draco.h"
#include "world/model_file/gltf.h"
#include "world/text.h"

#include <cpl_string.h>
#include <float.h>
#include <meshoptimizer.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };
enum { MOST_UNPACKED_MIB = 2048, GLB_HEADER = 12, CHUNK_HEADER = 8 };

size_t gltf_whole(const json_t *value, size_t otherwise) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return !value ? otherwise : number >= 0 && number < INT32_MAX ? (size_t)number : INT32_MAX;
}

float gltf_float(const json_t *value, float otherwise) {
    return json_is_number(value) ? (float)fmax(-FLT_MAX, fmin(json_number_value(value), FLT_MAX)) : otherwise;
}

void gltf_floats(const json_t *array, float *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = gltf_float(json_array_get(array, i), out[i]);
}

json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

static size_t whole_at(const json_t *object, const char *key) {
    return gltf_whole(json_object_get(object, key), 0);
}

static bool text_is(const json_t *object, const char *key, const char *text) {
    const char *found = json_string_value(json_object_get(object, key));
    return found && strcmp(found, text) == 0;
}

bool gltf_entry(const gltf *g, const char *list, const json_t *index, json_t **out, vast_error *error) {
    *out = json_array_get(json_object_get(g->root, list), gltf_whole(index, SIZE_MAX));
    return json_is_object(*out) || fail(error, "it is damaged: it uses an entry of \"%s\" that is not there", list);
}

bool gltf_spend(gltf *g, size_t count, size_t size, vast_error *error) {
    if (size && count > g->room / size)
        return fail(error, "it unpacks to more than the limit of %d MiB", MOST_UNPACKED_MIB);
    g->room -= count * size;
    return true;
}

// ---- Buffers and views

bool gltf_is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", 5) == 0;
}

bool gltf_uri_content(gltf *g, const char *uri, byte_span *out, vast_error *error) {
    if (!gltf_is_data_uri(uri))
        return asset_read_file(g->a, uri, out, error);
    const char *mark = strstr(uri, ";base64,");
    if (!mark)
        return fail(error, "it is damaged: a data URI is not base64");
    uint8_t *data = asset_keep(g->a, strdup(strchr(mark, ',') + 1));
    *out = (byte_span){data, (size_t)CPLBase64DecodeInPlace(data)};
    return true;
}

static bool slice(byte_span whole, size_t offset, size_t size, byte_span *out, vast_error *error) {
    if (!whole.data || offset > whole.size || size > whole.size - offset)
        return fail(error, "it is damaged or cut off: it has fewer bytes than it says");
    *out = (byte_span){whole.data + offset, size};
    return true;
}

// `range` names a buffer and a part of it, as a view does.
static bool read_range(gltf *g, const json_t *range, byte_span *out, vast_error *error) {
    const json_t *index = json_object_get(range, "buffer");
    json_t *entry;
    TRY(gltf_entry(g, "buffers", index, &entry, error));
    byte_span *buffer = &g->buffers[gltf_whole(index, 0)];
    const char *uri = json_string_value(json_object_get(entry, "uri"));
    if (!buffer->data && uri)
        TRY(gltf_uri_content(g, uri, buffer, error) && gltf_spend(g, buffer->size, 1, error));
    else if (!buffer->data && buffer == g->buffers)
        *buffer = g->binary;
    return slice(*buffer, whole_at(range, "byteOffset"), whole_at(range, "byteLength"), out, error);
}

// meshoptimizer asserts on a size that does not suit the mode or the filter.
static bool decode_meshopt(const json_t *how, byte_span packed, void *out, size_t count, size_t stride) {
    bool of_indices = stride == 2 || stride == 4;
    if (text_is(how, "mode", "TRIANGLES"))
        return of_indices && count % 3 == 0 && !meshopt_decodeIndexBuffer(out, count, stride, packed.data, packed.size);
    if (text_is(how, "mode", "INDICES"))
        return of_indices && !meshopt_decodeIndexSequence(out, count, stride, packed.data, packed.size);
    TRY(text_is(how, "mode", "ATTRIBUTES") && stride && stride <= 256 && stride % 4 == 0 &&
        !meshopt_decodeVertexBuffer(out, count, stride, packed.data, packed.size));
    if (text_is(how, "filter", "OCTAHEDRAL") && stride <= 8)
        meshopt_decodeFilterOct(out, count, stride);
    else if (text_is(how, "filter", "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(out, count, stride);
    else if (text_is(how, "filter", "EXPONENTIAL"))
        meshopt_decodeFilterExp(out, count, stride);
    else
        return text_is(how, "filter", "NONE") || !json_object_get(how, "filter");
    return true;
}

static bool unpack_meshopt(gltf *g, const json_t *how, byte_span *out, vast_error *error) {
    size_t count = whole_at(how, "count"), stride = whole_at(how, "byteStride");
    byte_span packed;
    TRY(read_range(g, how, &packed, error) && gltf_spend(g, count, stride, error));
    uint8_t *plain = asset_keep(g->a, allocate(count * stride, 1));
    if (!decode_meshopt(how, packed, plain, count, stride))
        return fail(error,
                    "its meshopt compression is damaged, or newer than meshoptimizer %d.%d; pack it for "
                    "EXT_meshopt_compression",
                    MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);
    *out = (byte_span){plain, count * stride};
    return true;
}

bool gltf_view(gltf *g, const json_t *index, byte_span *out, vast_error *error) {
    json_t *entry;
    TRY(gltf_entry(g, "bufferViews", index, &entry, error));
    byte_span *view = &g->views[gltf_whole(index, 0)];
    const json_t *packed = gltf_extension(entry, "EXT_meshopt_compression");
    if (!packed)
        packed = gltf_extension(entry, "KHR_meshopt_compression");
    TRY(view->data || (packed ? unpack_meshopt(g, packed, view, error) : read_range(g, entry, view, error)));
    *out = *view;
    return true;
}

// ---- Accessors

static size_t component_size(size_t type) {
    return type == BYTE || type == UNSIGNED_BYTE     ? 1
           : type == SHORT || type == UNSIGNED_SHORT ? 2
           : type == UNSIGNED_INT || type == FLOAT   ? 4
                                                     : 0;
}

static uint32_t little_endian(const uint8_t *at, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint32_t)at[i] << 8 * i;
    return value;
}

static float component_at(const uint8_t *at, size_t type) {
    uint32_t bits = little_endian(at, component_size(type));
    float real;
    memcpy(&real, &bits, sizeof real);
    return type == FLOAT   ? real
           : type == BYTE  ? (float)(int8_t)bits
           : type == SHORT ? (float)(int16_t)bits
                           : (float)bits;
}

// `place` names a view and an offset in it, as an accessor does.
static bool read_components(gltf *g, const json_t *place, size_t type, gltf_numbers to, vast_error *error) {
    const json_t *index = json_object_get(place, "bufferView");
    json_t *entry;
    byte_span view, used;
    TRY(gltf_entry(g, "bufferViews", index, &entry, error) && gltf_view(g, index, &view, error));
    size_t size = component_size(type), stride = whole_at(entry, "byteStride");
    if (!size)
        return fail(error, "it is damaged: an accessor has no known type");
    stride = stride ? stride : size * to.width;
    TRY(slice(view, whole_at(place, "byteOffset"), to.count ? (to.count - 1) * stride + size * to.width : 0, &used,
              error));
    for (size_t i = 0; i < to.count; i++)
        for (size_t j = 0; j < to.width; j++)
            to.values[i * to.width + j] = component_at(used.data + i * stride + j * size, type);
    return true;
}

static bool read_sparse(gltf *g, const json_t *sparse, size_t type, gltf_numbers to, vast_error *error) {
    const json_t *indices = json_object_get(sparse, "indices");
    size_t count = whole_at(sparse, "count");
    if (count > to.count)
        return fail(error, "it is damaged: a sparse accessor has too many values");
    gltf_numbers places = {allocate(count, sizeof(float)), count, 1},
                 values = {allocate(count * to.width, sizeof(float)), count, to.width};
    bool ok = read_components(g, indices, whole_at(indices, "componentType"), places, error) &&
              read_components(g, json_object_get(sparse, "values"), type, values, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = (places.values[i] >= 0 && (double)places.values[i] < (double)to.count) ||
             fail(error, "it is damaged: a sparse accessor has an index out of range");
        if (ok)
            memcpy(to.values + (size_t)places.values[i] * to.width, values.values + i * to.width,
                   to.width * sizeof(float));
    }
    free(places.values);
    free(values.values);
    return ok;
}

static void normalise(const json_t *accessor, gltf_numbers numbers) {
    size_t type = whole_at(accessor, "componentType");
    if (!json_is_true(json_object_get(accessor, "normalized")) || type < BYTE || type > UNSIGNED_SHORT)
        return;
    float most = (const float[]){INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX}[type - BYTE];
    for (size_t i = 0; i < numbers.count * numbers.width; i++)
        numbers.values[i] = fmaxf(numbers.values[i] / most, -1);
}

// Makes room for an accessor's values, as zeros.
static bool start_numbers(gltf *g, const json_t *accessor, size_t count, gltf_numbers *out, vast_error *error) {
    static const struct {
        const char *name;
        size_t width;
    } types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    size_t width = 0;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        width = text_is(accessor, "type", types[i].name) ? types[i].width : width;
    TRY(model_within_limits(0, width > 1 ? count : 0, count / 3, error) &&
        gltf_spend(g, count, width * sizeof(float), error));
    free(out->values);
    *out = (gltf_numbers){allocate(count * width, sizeof(float)), count, width};
    return width || fail(error, "it is damaged: an accessor has no known type");
}

bool gltf_accessor(gltf *g, const json_t *index, size_t least_width, size_t most_width, gltf_numbers *out,
                   vast_error *error) {
    json_t *entry;
    TRY(gltf_entry(g, "accessors", index, &entry, error));
    gltf_numbers *numbers = &g->accessors[gltf_whole(index, 0)];
    if (!numbers->values) {
        size_t type = whole_at(entry, "componentType");
        const json_t *sparse = json_object_get(entry, "sparse");
        TRY(start_numbers(g, entry, whole_at(entry, "count"), numbers, error));
        TRY(!json_object_get(entry, "bufferView") || read_components(g, entry, type, *numbers, error));
        TRY(!sparse || read_sparse(g, sparse, type, *numbers, error));
        normalise(entry, *numbers);
    }
    *out = *numbers;
    return (out->width >= least_width && out->width <= most_width) ||
           fail(error, "it is damaged: an accessor's type does not suit its use");
}

// `id` is that of an attribute in the mesh, or NULL for its triangles.
static bool take_from_draco(gltf *g, const draco_mesh *mesh, const json_t *index, const json_t *id, vast_error *error) {
    json_t *entry;
    TRY(gltf_entry(g, "accessors", index, &entry, error));
    gltf_numbers *numbers = &g->accessors[gltf_whole(index, 0)];
    TRY(start_numbers(g, entry, id ? draco_vertex_count(mesh) : draco_index_count(mesh), numbers, error));
    if (!id)
        draco_indices(mesh, numbers->values);
    else if (!draco_attribute(mesh, (uint32_t)gltf_whole(id, 0), numbers->width, numbers->values))
        return fail(error, "it is damaged: its Draco data lacks an attribute");
    normalise(entry, *numbers);
    return true;
}

bool gltf_unpack_draco(gltf *g, const json_t *primitive, vast_error *error) {
    const json_t *how = gltf_extension(primitive, "KHR_draco_mesh_compression"), *id;
    byte_span packed;
    if (!how)
        return true;
    TRY(gltf_view(g, json_object_get(how, "bufferView"), &packed, error));
    draco_mesh *mesh = draco_unpack(packed.data, packed.size);
    if (!mesh)
        return fail(error, "its Draco compression is damaged");
    bool ok = take_from_draco(g, mesh, json_object_get(primitive, "indices"), NULL, error);
    const char *name;
    json_object_foreach(json_object_get(how, "attributes"), name, id) {
        const json_t *index = json_object_get(json_object_get(primitive, "attributes"), name);
        ok = ok && (!index || take_from_draco(g, mesh, index, id, error));
    }
    draco_destroy(mesh);
    return ok;
}

// ---- The file

static bool split_glb(byte_span file, byte_span *text, byte_span *binary, vast_error *error) {
    byte_span header;
    TRY(slice(file, GLB_HEADER, CHUNK_HEADER, &header, error));
    if (little_endian(file.data + 4, 4) != 2)
        return fail(error, "it is not glTF 2; convert it with gltf-pipeline");
    TRY(slice(file, GLB_HEADER + CHUNK_HEADER, little_endian(header.data, 4), text, error));
    // Some writers pad the text and do not count the padding.
    size_t next = GLB_HEADER + CHUNK_HEADER + (text->size + 3) / 4 * 4;
    return next + CHUNK_HEADER > file.size || memcmp(file.data + next + 4, "BIN", 4) != 0 ||
           slice(file, next + CHUNK_HEADER, little_endian(file.data + next, 4), binary, error);
}

static bool check_required(const json_t *names, vast_error *error) {
    // By how their names start. Those for materials and lights change nothing that vast keeps.
    static const char *const known[] = {"KHR_materials_",          "KHR_lights_",
                                        "KHR_texture_transform",   "EXT_texture_webp",
                                        "KHR_mesh_quantization",   "KHR_draco_mesh_compression",
                                        "EXT_meshopt_compression", "KHR_meshopt_compression",
                                        "EXT_mesh_gpu_instancing"};
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        bool lacking = name;
        for (size_t j = 0; lacking && j < COUNT_OF(known); j++)
            lacking = strncmp(name, known[j], strlen(known[j])) != 0;
        if (lacking)
            return fail(error, "it needs %.60s, which vast lacks; export it without, with PNG, JPEG or WebP textures",
                        name);
    }
    return true;
}

static size_t list_size(const gltf *g, const char *list) {
    return json_array_size(json_object_get(g->root, list));
}

bool gltf_open(gltf *g, asset *a, byte_span content, vast_error *error) {
    *g = (gltf){.a = a, .room = (size_t)MOST_UNPACKED_MIB << 20};
    byte_span text = content;
    if (content.size >= 4 && memcmp(content.data, "glTF", 4) == 0)
        TRY(split_glb(content, &text, &g->binary, error));
    size_t mark = text_bom_size(text.data, text.size);
    json_error_t cause;
    g->root = a->gltf = json_loadb((const char *)text.data + mark, text.size - mark, JSON_DISABLE_EOF_CHECK, &cause);
    if (!g->root)
        return fail(error, "it is damaged, cut off or not glTF: line %d: %s", cause.line, cause.text);
    g->buffers = allocate(list_size(g, "buffers"), sizeof *g->buffers);
    g->views = allocate(list_size(g, "bufferViews"), sizeof *g->views);
    g->accessors = allocate(list_size(g, "accessors"), sizeof *g->accessors);
    const char *version = json_string_value(json_object_get(json_object_get(g->root, "asset"), "version"));
    if (!version || *version != '2')
        return fail(error, "it is not glTF 2; convert it with gltf-pipeline");
    return check_required(json_object_get(g->root, "extensionsRequired"), error);
}

void gltf_close(gltf *g) {
    for (size_t i = 0; i < list_size(g, "accessors"); i++)
        free(g->accessors[i].values);
    free(g->buffers);
    free(g->views);
    free(g->accessors);
}
