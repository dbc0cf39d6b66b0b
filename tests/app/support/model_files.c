#include "app/support/model_files.h"
#include "world/model_file/species_model.h"
#include "world/wrap/wrap.h"

#include <stb_image_write.h>

static const double RADIUS_M = 500;

static json_t *root;
static bytes binary;
static model loaded;

static json_t *parse(const char *text) {
    path copy = path_format("%s", text);
    for (char *quote = copy.text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_error_t cause;
    json_t *value = json_loads(copy.text, 0, &cause);
    if (!value)
        fail_msg("%s: %s", cause.text, copy.text);
    return value;
}

static int append(const char *list, path entry) {
    json_array_append_new(json_object_get(root, list), parse(entry.text));
    return (int)json_array_size(json_object_get(root, list)) - 1;
}

size_t card_size(void) {
    return binary.count;
}

int card_add_view(const void *data, size_t size, const char *more) {
    size_t start = binary.count;
    for (size_t i = 0; i < size || i % 4; i++)
        PUSH(binary, i < size ? ((const char *)data)[i] : 0);
    return append("bufferViews", path_format("{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}", start, size, more));
}

int card_add_accessor(int type, const char *shape, size_t count, const void *data, size_t size, const char *more) {
    path view = data ? path_format(",'bufferView':%d", card_add_view(data, size, "")) : (path){0};
    return append("accessors",
                  path_format("{'componentType':%d,'type':'%s','count':%zu%s%s}", type, shape, count, view.text, more));
}

void card_start(void) {
    enter_scratch_folder();
    stbi_write_png("quarters.png", 2, 2, 4,
                   (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0}, 0);
    json_decref(root);
    binary.count = 0;
    root = parse("{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}]," CARD_MESH(
        "'POSITION':0,'TEXCOORD_0':1",
        "") "}],'materials':[{'alphaMode':'MASK'," CARD_TEXTURED("") "}],"
                                                                     "'textures':[{'source':0}],'images':[{'uri':'"
                                                                     "quarters.png'}],'accessors':[],'bufferViews':[]"
                                                                     "}");
    card_add_accessor(GLTF_FLOAT, "VEC3", 4, (float[]){0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0}, 48, "");
    card_add_accessor(GLTF_FLOAT, "VEC2", 4, (float[]){0, 1, 1, 1, 1, 0, 0, 0}, 32, "");
    card_add_accessor(GLTF_UNSIGNED_SHORT, "SCALAR", 6, (uint16_t[]){0, 1, 2, 0, 2, 3}, 12, "");
}

void card_write(const char *members, ...) {
    path text;
    va_list arguments;
    va_start(arguments, members);
    vsnprintf(text.text, sizeof text.text, members, arguments);
    va_end(arguments);
    // The second buffer stands for what meshopt unpacks, and has no bytes.
    path buffers = path_format("{'buffers':[{'uri':'card.bin','byteLength':%zu},{'byteLength':9999}]}", binary.count),
         changes = path_format("{%s}", text.text);
    json_t *whole = json_copy(root);
    json_object_update_new(whole, parse(buffers.text));
    json_object_update_new(whole, parse(changes.text));
    assert_int_equal(json_dump_file(whole, "card.gltf", 0), 0);
    json_decref(whole);
    assert_true(file_write("card.bin", binary.items, binary.count, &(vast_error){0}));
}

void card_write_fbx(const char *texture, const char *in_geometry, const char *in_texture, const char *objects,
                    const char *connections) {
    path map = texture
                   ? path_format("Texture: 4, 'Texture::map', '' {\nRelativeFilename: '%s'\n%s}\n", texture, in_texture)
                   : (path){0};
    path text = path_format(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\nP: 'UnitScaleFactor', 'double', 'Number', '',100\n}\n}\n"
        "Objects: {\nGeometry: 1, 'Geometry::', 'Mesh' {\nVertices: *12 {\na: 0,0,0,2,0,0,2,2,0,0,2,0\n}\n"
        "PolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\n"
        "LayerElementUV: 0 {\nName: 'first'\nMappingInformationType: 'ByPolygonVertex'\n"
        "ReferenceInformationType: 'Direct'\nUV: *8 {\na: 0,0,1,0,1,1,0,1\n}\n}\n"
        "LayerElementMaterial: 0 {\nMappingInformationType: 'AllSame'\nReferenceInformationType: 'IndexToDirect'\n"
        "Materials: *1 {\na: 0\n}\n}\n"
        "Layer: 0 {\nLayerElement: {\nType: 'LayerElementUV'\nTypedIndex: 0\n}\n"
        "LayerElement: {\nType: 'LayerElementMaterial'\nTypedIndex: 0\n}\n}\n%s}\n"
        "Model: 2, 'Model::card', 'Mesh' {\nVersion: 232\n}\n"
        "Material: 3, 'Material::leaf', '' {\nShadingModel: 'lambert'\n}\n%s%s}\n"
        "Connections: {\nC: 'OO',2,0\nC: 'OO',1,2\nC: 'OO',3,2\n%s%s}\n",
        in_geometry, map.text, objects, texture ? "C: 'OP',4,3, 'DiffuseColor'\n" : "", connections);
    for (char *quote = text.text; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_text("card.fbx", text.text);
}

const model *model_by_route(const char *file, int route) {
    const char *const rings[] = {NULL, "ring.glb", "ring.obj"}, *ring = rings[route];
    vast_error error;
    asset a = {0};
    model_destroy(&loaded);
    loaded = (model){0};
    bool ok = (!ring || wrap_model(file, &(wrap_options){RADIUS_M, 0.005}, ring, &(wrap_report){0}, &error)) &&
              asset_read(&a, ring ? ring : file, NULL, &error) && model_from_asset(&loaded, &a, &error);
    asset_destroy(&a);
    if (!ok)
        fail_msg("%s", error.message);
    for (size_t i = 0; ring && i < loaded.vertices.count; i++) {
        vast_vec3 *pos = &loaded.vertices.items[i].pos;
        double x = pos->x, y = pos->y;
        *pos = (vast_vec3){RADIUS_M * atan2(x, -y), RADIUS_M - hypot(x, y), pos->z};
    }
    return &loaded;
}

static size_t texel_at(double along, uint32_t wrap, uint32_t size) {
    double share = wrap == VAST_WRAP_CLAMP    ? fmax(along, 0)
                   : wrap == VAST_WRAP_MIRROR ? fabs(remainder(along, 2))
                                              : along - floor(along);
    return (size_t)fmin(share * size, size - 1);
}

static char colour_name(const double *colour) {
    static const char names[] = "?rg?b??w";
    int bright = 0, dark = 0;
    for (int i = 0; i < 3; i++)
        bright |= (colour[i] > 0.7) << i, dark |= (colour[i] < 0.1) << i;
    return names[(bright | dark) == 7 ? bright : 0];
}

static char colour_in(const model *m, size_t part, const uint32_t *corners, double x, double y) {
    const vast_model_vertex *v[] = {&m->vertices.items[corners[0]], &m->vertices.items[corners[1]],
                                    &m->vertices.items[corners[2]]};
    double weights[3], sum = 0, u = 0, down = 0, colour[4] = {0};
    for (int i = 0; i < 3; i++) {
        vast_vec3 a = v[(i + 1) % 3]->pos, b = v[(i + 2) % 3]->pos;
        sum += weights[i] = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
    }
    // A triangle that faces away is not seen.
    if (sum <= 0 || fmin(weights[0], fmin(weights[1], weights[2])) < 0)
        return '.';
    for (int i = 0; i < 3; i++) {
        u += weights[i] / sum * v[i]->u, down += weights[i] / sum * v[i]->v;
        for (int channel = 0; channel < 4; channel++)
            colour[channel] += weights[i] / sum * v[i]->colour[channel] / 255;
    }
    if (m->parts.items[part].texture) {
        const vast_model_texture *t = &m->textures.items[m->parts.items[part].texture - 1];
        const vast_model_material *how = &m->materials.items[part];
        size_t texel = texel_at(down, how->wrap_v, t->height) * t->width + texel_at(u, how->wrap_u, t->width);
        for (int channel = 0; channel < 4; channel++)
            colour[channel] *= t->pixels[4 * texel + channel] / 255.0;
    }
    return colour[3] < 0.5 ? '.' : colour_name(colour);
}

char colour_seen(const model *m, double x, double y) {
    char seen = '.';
    for (size_t i = 0; i < m->parts.count; i++)
        for (size_t j = 0; seen == '.' && !m->parts.items[i].lod && j < m->parts.items[i].index_count; j += 3)
            seen = colour_in(m, i, m->indices.items + m->parts.items[i].first_index + j, x, y);
    return seen;
}

void check_card(const char *file, const char *quarters, int line) {
    for (int route = 0; route < ROUTES; route++) {
        const model *m = model_by_route(file, route);
        const char seen[] = {colour_seen(m, 0.51, 1.5), colour_seen(m, 1.51, 1.5), colour_seen(m, 0.51, 0.5),
                             colour_seen(m, 1.51, 0.5), 0};
        if (strcmp(seen, quarters) != 0)
            fail_msg("line %d: %s shows %s by route %d, and not %s", line, file, seen, route, quarters);
    }
}

double model_area(const model *m) {
    double area = 0;
    for (const uint32_t *t = m->indices.items; t < m->indices.items + m->indices.count; t += 3) {
        vec3s a = vec3_from(m->vertices.items[t[0]].pos), b = vec3_from(m->vertices.items[t[1]].pos),
              c = vec3_from(m->vertices.items[t[2]].pos);
        area += glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a))) / 2;
    }
    return area;
}
