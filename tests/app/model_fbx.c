// What is read from an FBX beside Assimp, in ASCII and in both widths of binary: wrap modes and blend shapes.
#include "app/support/model_files.h"
#include "app/support/worlds.h"
#include "world/model_file/fbx_notes.h"

static bytes binary;
static size_t offset_size;

static void put(const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        PUSH(binary, ((const char *)data)[i]);
}

static void put_integer(int64_t number, size_t size) {
    put(&number, size);
}

// Binary has "name", 0, 1, "Class" for "Class::name".
static const char *put_string(const char *text) {
    const char *end = strchr(text, '"'), *colons = memmem(text, (size_t)(end - text), "::", 2);
    put("S", 1);
    put_integer(end - text, 4);
    if (colons) {
        put(colons + 2, (size_t)(end - colons - 2));
        put("\0\1", 2);
    }
    put(text, (size_t)((colons ? colons : end) - text));
    return end + 1;
}

static const char *put_array(const char *text, bool whole) {
    char *at;
    long count = strtol(text, &at, 10);
    put(whole ? "i" : "d", 1);
    put((uint32_t[]){count, 0, count * (whole ? 4 : 8)}, 12);
    for (at = strchr(at, ':'); count--;) {
        double number = strtod(at + 1, &at);
        put(whole ? (void *)&(int32_t){(int32_t)number} : &number, whole ? 4 : 8);
    }
    return strchr(at, '}') + 1;
}

// `kind` is 'I', 'L' or 'D'.
static const char *put_number(const char *text, char kind) {
    char *end;
    double number = strtod(text, &end);
    put(&kind, 1);
    if (kind == 'D')
        put(&number, 8);
    else
        put_integer((int64_t)number, kind == 'L' ? 8 : 4);
    return end;
}

// Turns records of ASCII, one to a line, into binary.
static const char *put_records(const char *text) {
    while (*text && *text != '}') {
        size_t start = binary.count, length = strcspn(text, ":"), count = 0;
        path name = path_format(" %.*s ", (int)length, text),
             line = path_format("%.*s", (int)strcspn(text, "\n"), text);
        put((char[24]){0}, 3 * offset_size);
        put_integer((int64_t)length, 1);
        put(text, length);
        size_t values = binary.count;
        char kind =
            strstr(" C Geometry Model Material Texture Deformer ", name.text) ? 'L'
            : strstr(line.text, "\"Number\"") || strstr(" DeformPercent ModelUVScaling ModelUVTranslation ", name.text)
                ? 'D'
                : 'I';
        for (text += length + 1; text += strspn(text, " ,"), *text != '\n' && *text != '{'; count++)
            text = *text == '"'   ? put_string(text + 1)
                   : *text == '*' ? put_array(text + 1, strstr(" PolygonVertexIndex Materials Indexes ", name.text))
                                  : put_number(text, kind);
        size_t size = binary.count - values;
        text = (*text == '{' ? put_records(text + 2) + 1 : text) + 1;
        const uint64_t header[] = {binary.count, count, size};
        for (size_t i = 0; i < COUNT(header); i++)
            memcpy(binary.items + start + i * offset_size, &header[i], offset_size);
    }
    put((char[25]){0}, 3 * offset_size + 1);
    return text;
}

static const char *const forms[] = {"card.fbx", "narrow.fbx", "wide.fbx"};

static void write_binary_forms(void) {
    char *text = read_text_file(forms[0], NULL);
    for (size_t i = 1; i < COUNT(forms); i++) {
        binary.count = 0, offset_size = 4 * i;
        put("Kaydara FBX Binary  \0\x1a", 23);
        put_integer(i == 1 ? 7400 : 7500, 4);
        put_records(strchr(text, '\n') + 1);
        assert_true(file_write(forms[i], binary.items, binary.count, &(vast_error){0}));
    }
    free(text);
}

#define WRAPS(u, v) "Properties70: {\nP: 'WrapModeU', 'enum', '', ''," #u "\nP: 'WrapModeV', 'enum', '', ''," #v "\n}\n"

static void assert_wraps(asset_map_kind kind, uint32_t u, uint32_t v) {
    write_binary_forms();
    for (size_t i = 0; i < COUNT(forms); i++) {
        asset a;
        assert_true(asset_read(&a, forms[i], NULL, &(vast_error){0}));
        const asset_map *map = &a.materials.items[a.meshes.items[0].material].maps[kind];
        assert_string_equal(a.images.items[map->image - 1].name, "quarters.png");
        assert_true(map->wrap_u == u && map->wrap_v == v);
        asset_destroy(&a);
    }
}

TEST(each_texture_has_its_own_wrap_modes_though_they_share_a_name_and_a_file) {
    card_start();
    card_write_fbx("quarters.png", "", WRAPS(1, 0),
                   "Texture: 5, 'Texture::map', '' {\nRelativeFilename: 'quarters.png'\n" WRAPS(0, 1) "}\n",
                   "C: 'OP',5,3, 'EmissiveColor'\n");
    assert_wraps(ASSET_COLOUR_MAP, VAST_WRAP_CLAMP, VAST_WRAP_REPEAT);
    assert_wraps(ASSET_EMISSIVE_MAP, VAST_WRAP_REPEAT, VAST_WRAP_CLAMP);
}

TEST(a_template_gives_the_wrap_modes_that_a_texture_leaves_out) {
    card_start();
    card_write_fbx("quarters.png", "", "Properties70: {\nP: 'WrapModeU', 'enum', '', '',0\n}\n", "", "");
    edit_text(
        "card.fbx", "Objects:",
        "Definitions: {\nObjectType: \"Texture\" {\nPropertyTemplate: \"FbxFileTexture\" {\nProperties70: {\n"
        "P: \"WrapModeU\", \"enum\", \"\", \"\",1\nP: \"WrapModeV\", \"enum\", \"\", \"\",1\n}\n}\n}\n}\nObjects:");
    assert_wraps(ASSET_COLOUR_MAP, VAST_WRAP_REPEAT, VAST_WRAP_CLAMP);
}

TEST(a_clamped_texture_is_clamped_by_import_and_wrap) {
    card_start();
    card_write_fbx("quarters.png", "", "ModelUVTranslation: -0.5,0\n" WRAPS(1, 1), "", "");
    assert_card("card.fbx", "rrbb");
}

// It moves two corners of the card. Every shape and channel has the same name.
#define SHAPE(id, corners, move)                                                                                       \
    "Geometry: " #id ", 'Geometry::key', 'Shape' {\nIndexes: *2 {\na: " corners "\n}\nVertices: *6 {\na: " move        \
    "," move "\n}\nNormals: *6 {\na: 0,0,0,0,0,0\n}\n}\n"
#define CHANNEL(id, inside) "Deformer: " #id ", 'SubDeformer::key', 'BlendShapeChannel' {\n" inside "}\n"
#define BLEND "Deformer: 10, 'Deformer::', 'BlendShape' {\nVersion: 100\n}\n"
#define BLEND_LINKS "C: 'OO',10,1\nC: 'OO',11,10\nC: 'OO',21,11\n"

static void assert_far_corner(float x, float y) {
    write_binary_forms();
    for (size_t i = 0; i < COUNT(forms); i++)
        for (int route = 0; route < ROUTES; route++) {
            const model *m = model_by_route(forms[i], route);
            vec3s box[2];
            model_box(m->vertices.items, m->vertices.count, box);
            assert_near(box[1].x, x, 2e-3);
            assert_near(box[1].y, y, 2e-3);
        }
}

TEST(each_blend_shape_has_its_channels_weight) {
    card_start();
    card_write_fbx(NULL, "", "",
                   BLEND SHAPE(21, "2,3", "0,4,0") SHAPE(22, "1,2", "2,0,0") SHAPE(23, "1,2", "9,9,0")
                       CHANNEL(11, "DeformPercent: 25\n") CHANNEL(
                           12, "DeformPercent: 0\nProperties70: {\nP: 'DeformPercent', 'Number', '', 'A',75\n}\n")
                           CHANNEL(13, "DeformPercent: 0\n"),
                   BLEND_LINKS "C: 'OO',13,10\nC: 'OO',12,10\nC: 'OO',22,12\nC: 'OO',23,13\n");
    assert_far_corner(3.5f, 3);
}

static void write_in_betweens(void) {
    card_write_fbx("quarters.png", "", WRAPS(1, 1),
                   BLEND SHAPE(21, "2,3", "0,4,0") SHAPE(22, "1,2", "2,0,0")
                       CHANNEL(11, "DeformPercent: 40\nFullWeights: *2 {\na: 20,100\n}\n"),
                   BLEND_LINKS "C: 'OO',22,11\n");
}

TEST(a_channel_passes_through_its_in_betweens_also_on_a_mesh_of_two_materials) {
    card_start();
    write_in_betweens();
    assert_far_corner(2.5f, 5);
    edit_text("card.fbx", "*4 {\na: 0,1,2,-4", "*6 {\na: 0,1,-3,0,2,-4");
    edit_text("card.fbx", "*8 {\na: 0,0,", "*12 {\na: 0,0,0,0,0,0,");
    edit_text("card.fbx", "AllSame", "ByPolygon");
    edit_text("card.fbx", "*1 {\na: 0", "*2 {\na: 0,1");
    assert_far_corner(2.5f, 5);
    edit_text("card.fbx", "DeformPercent: 40", "DeformPercent: 10");
    assert_far_corner(2, 4);
}

TEST(a_blend_shape_comes_before_the_skin) {
    card_start();
    // The bone doubles the card's height.
    card_write_fbx(NULL, "", "",
                   BLEND SHAPE(21, "2,3", "0,2,0") CHANNEL(
                       11, "DeformPercent: 50\n") "Model: 5, 'Model::bone', 'LimbNode' {\nVersion: 232\n}\nDeformer: "
                                                  "6, 'Deformer::', 'Skin' {\nVersion: 101\n}\n"
                                                  "Deformer: 7, 'SubDeformer::', 'Cluster' {\nIndexes: *2 {\na: "
                                                  "2,3\n}\nWeights: *2 {\na: 1,1\n}\n"
                                                  "Transform: *16 {\na: 1,0,0,0,0,2,0,0,0,0,1,0,0,0,0,1\n}\n"
                                                  "TransformLink: *16 {\na: 1,0,0,0,0,0.5,0,0,0,0,1,0,0,0,0,1\n}\n}\n",
                   BLEND_LINKS "C: 'OO',5,0\nC: 'OO',6,1\nC: 'OO',7,6\nC: 'OO',5,7\n");
    assert_far_corner(2, 6);
}

static void take_notes(const char *content, size_t size, size_t changed, char to) {
    asset a = {0};
    fbx_notes notes = {0};
    char *copy = memcpy(asset_keep(&a, allocate(size, 1)), content, size);
    copy[changed] = to;
    fbx_take_notes(&a, copy, size, &notes);
    assert_true(isfinite(fbx_shape_weight(&notes, "#2", 1)));
    fbx_notes_destroy(&notes);
    asset_destroy(&a);
}

TEST(no_cut_or_changed_byte_leads_outside_the_file) {
    card_start();
    write_in_betweens();
    write_binary_forms();
    for (size_t i = 0; i < COUNT(forms); i++) {
        size_t size;
        char *content = read_text_file(forms[i], &size);
        for (size_t at = 0; at < size; at++) {
            take_notes(content, at + 1, at, content[at]);
            for (size_t j = 0; j < 5; j++)
                take_notes(content, size, at, "\xff\"{}"[j]);
        }
        free(content);
    }
}

RUN_TESTS(CASE(each_texture_has_its_own_wrap_modes_though_they_share_a_name_and_a_file),
          CASE(a_template_gives_the_wrap_modes_that_a_texture_leaves_out),
          CASE(a_clamped_texture_is_clamped_by_import_and_wrap), CASE(each_blend_shape_has_its_channels_weight),
          CASE(a_channel_passes_through_its_in_betweens_also_on_a_mesh_of_two_materials),
          CASE(a_blend_shape_comes_before_the_skin), CASE(no_cut_or_changed_byte_leads_outside_the_file))
