#include "app/support/inputs.h"
#include "world/model_file/species_model.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <stb_image_write.h>

static vast_error error;
static model loaded;

// NULL if it is refused. It lasts until the next.
static const model *try_model(const char *file) {
    model_destroy(&loaded);
    loaded = (model){0};
    asset a;
    bool ok = asset_read(&a, file, NULL, &error) && model_from_asset(&loaded, &a, &error);
    asset_destroy(&a);
    return ok ? &loaded : NULL;
}

static vast_model view_of(const char *file) {
    if (!try_model(file))
        fail_msg("%s", error.message);
    return model_view(&loaded, 0, "");
}

// One triangle, whose texture coordinates are its x and y. The three texts go in the file's root.
static void write_gltf(const char *nodes, const char *material, const char *more) {
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1};
    assert_true(file_write("a.bin", numbers, sizeof numbers, &error));
    stbi_write_png("a leaf.png", 4, 1, 4, (uint8_t[]){9, 9, 9, 0, 9, 9, 9, 60, 9, 9, 9, 200, 9, 9, 9, 255}, 0);
    path text =
        path_format("{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[%s],'materials':[%s],%s"
                    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
                    "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
                    "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC2'}],"
                    "'bufferViews':[{'buffer':0,'byteLength':60}],'buffers':[{'uri':'a.bin','byteLength':60}],"
                    "'textures':[{'source':0}],'images':[{'uri':'a%%20leaf.png'}]}",
                    nodes, material, more);
    for (char *quote = text.text; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_text("a.gltf", text.text);
}

#define TEXTURED "'pbrMetallicRoughness':{'baseColorTexture':{'index':0"

TEST(node_transforms_are_applied_and_a_mirror_keeps_faces_outward) {
    enter_scratch_folder();
    write_gltf("{'scale':[2,2,2],'children':[1]},{'mesh':0,'translation':[0,-0.05,0],'scale':[-1,1,1]}", "{}", "");
    vast_model m = view_of("a.gltf");
    vec3s box[2], corners[3];
    model_box(m.vertices, m.vertex_count, box);
    assert_near(box[0].y, -0.1, 1e-6);
    assert_near(box[0].x, -2, 1e-6);
    for (int i = 0; i < 3; i++)
        corners[i] = vec3_from(m.vertices[m.indices[i]].pos);
    assert_true(glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0])).z > 0);
    assert_near(m.vertices->normal.z, 1, 1e-6);
}

TEST(leaves_are_cut_out_where_their_material_says) {
    enter_scratch_folder();
    const char *const cases[][2] = {{"", "1111"},
                                    {"'alphaMode':'BLEND',", "0011"},
                                    {"'alphaMode':'MASK',", "0011"},
                                    {"'alphaMode':'MASK','alphaCutoff':0.1,", "0111"},
                                    {"'alphaMode':'MASK','alphaCutoff':0.9,", "0001"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        path material = path_format("{%s" TEXTURED "}}}", cases[i][0]);
        write_gltf("{'mesh':0}", material.text, "");
        vast_model m = view_of("a.gltf");
        assert_int_equal(m.texture_count, 1);
        for (int texel = 0; texel < 4; texel++)
            assert_int_equal(m.textures->pixels[4 * texel + 3] >= 128, cases[i][1][texel] == '1');
    }
}

TEST(texture_coordinates_follow_gltfs_transform) {
    enter_scratch_folder();
    for (int moved = 0; moved <= 1; moved++) {
        write_gltf("{'mesh':0}",
                   moved
                       ? "{" TEXTURED
                         ",'extensions':{'KHR_texture_transform':{'offset':[0.25,0.5],'rotation':0.3,'scale':[2,3]}}}}}"
                       : "{" TEXTURED "}}}",
                   "'extensionsUsed':['KHR_texture_transform'],");
        vast_model m = view_of("a.gltf");
        for (const vast_model_vertex *v = m.vertices; v < m.vertices + 3; v++) {
            double x = v->pos.x, y = v->pos.y;
            assert_near(v->u, moved ? 0.25 + 2 * x * cos(0.3) + 3 * y * sin(0.3) : x, 1e-5);
            assert_near(v->v, moved ? 0.5 - 2 * x * sin(0.3) + 3 * y * cos(0.3) : y, 1e-5);
        }
    }
}

TEST(gltf_that_cannot_be_read_is_refused_with_the_cause) {
    enter_scratch_folder();
    const char *const cases[][3] = {{"{'mesh':0}", "'extensionsRequired':['KHR_texture_basisu'],", "PNG"},
                                    {"{'children':[1,1]},{'mesh':0}", "", "not a tree"},
                                    {"{'children':[1]},{'children':[0]}", "", "not a tree"},
                                    {"{'mesh':0,'scale':[1e30,1,1]}", "", "out of range"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_gltf(cases[i][0], "{}", cases[i][1]);
        assert_null(try_model("a.gltf"));
        assert_contains(error.message, cases[i][2]);
    }
}

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 1 2 0\nvt 0 0\nvt 1 0\nvt 0 1\n"

static void assert_parts(const char *objects, const char *lods) {
    write_printed("a.obj", CORNERS "%s", objects);
    vast_model m = view_of("a.obj");
    char found[16] = "";
    for (size_t i = 0; i < m.part_count; i++)
        found[i] = m.parts[i].lod == VAST_LOD_SHADOW ? 's' : (char)('0' + m.parts[i].lod);
    assert_string_equal(found, lods);
}

#define OBJECT(name) "o " name "\nf 1 2 3\n"

TEST(names_give_lods_and_a_shadow_and_parts_are_not_lods) {
    enter_scratch_folder();
    assert_parts(OBJECT("trunk") OBJECT("leaves") OBJECT("explode1"), "000");
    assert_parts(OBJECT("Oak") OBJECT("Oak_lod2") OBJECT("OakLOD_5") OBJECT("Oak_Billboard"), "0123");
    assert_parts(OBJECT("trunk") OBJECT("leaves_LOD0") OBJECT("leaves_LOD1"), "0011");
    assert_parts(OBJECT("Oak_ShadowImpostor") OBJECT("Oak") OBJECT("UCX_Oak_01"), "0s");
    assert_parts(OBJECT("Shadow Pine"), "0");
    assert_parts(OBJECT("trunk_LOD0") OBJECT("trunk_LOD1") OBJECT("leaves_LOD1") OBJECT("leaves_LOD0") "f 2 4 3\n",
                 "0011");
    vast("import model a.obj w");
    outcome info = vast("info w --json");
    assert_int_equal(json_array_size(json_object_get(json_array_get(json_object_get(info.json, "species"), 0), "lods")),
                     2);
    assert_near(figure(info, "species.0.lods.0.triangles"), 3, 0);
    assert_near(figure(info, "species.0.lods.1.parts"), 2, 0);
    write_gltf("{'children':[1,2]},{'name':'LOD0','mesh':0},{'name':'LOD1','children':[3]},{'mesh':0}", "{}", "");
    vast_model m = view_of("a.gltf");
    assert_int_equal(model_lod_count(&m), 2);
}

static void write_leafy_obj(void) {
    write_printed("in/a.obj", "mtllib a.mtl\n" CORNERS "usemtl leaf\nf 1/1 2/2 3/3\n");
    write_printed("in/a.mtl", "newmtl leaf\nKd 0 0 0\nmap_Kd C:\\Users\\art\\Leaf.PNG\nmap_d masks\\cut.png\n");
    assert_true(folder_create("in/Textures", &error) && folder_create("in/masks", &error));
    stbi_write_png("in/Textures/leaf.png", 2, 1, 3, (uint8_t[]){10, 200, 30, 10, 200, 30}, 0);
    stbi_write_png("in/masks/cut.png", 2, 1, 1, (uint8_t[]){255, 0}, 0);
}

TEST(an_obj_from_windows_finds_its_texture_and_mask_and_takes_them_along) {
    enter_scratch_folder();
    write_leafy_obj();
    vast_model m = view_of("in/a.obj");
    assert_memory_equal(m.textures->pixels, ((uint8_t[]){10, 200, 30, 255, 10, 200, 30, 0}), 8);
    assert_true(m.vertices->colour[1] == 255 && m.vertices->u == 0 && m.vertices->v == 1);
    vast("import model in/a.obj w --height 7");
    remove("in/Textures/leaf.png");
    vast_refuses(1, "Leaf.PNG", "import model in/a.obj w");
    folder_remove("in");
    outcome info = vast("info w --json");
    assert_near(figure(info, "species.0.textures"), 1, 0);
    assert_near(figure(info, "species.0.height_m"), 7, 1e-5);
}

TEST(a_colon_in_a_name_is_not_taken_for_a_drive) {
    enter_scratch_folder();
    write_text("a:b.obj", CORNERS "f 1 2 3\n");
    assert_near(view_of("a:b.obj").height_m, 2, 0);
}

TEST(fbx_comes_in_metres_with_y_up) {
    enter_scratch_folder();
    write_text("a.fbx",
               "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
               "GlobalSettings: {\nProperties70: {\n"
               "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\nP: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
               "P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\nP: \"UnitScaleFactor\", \"double\", \"Number\", "
               "\"\",2.54\n}\n}\n"
               "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,10,20,0,0,0,100\n}\n"
               "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\nModel: 2, \"Model::tree\", \"Mesh\" {\nVersion: 232\n}\n}\n"
               "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n");
    vast_model m = view_of("a.fbx");
    vec3s box[2];
    model_box(m.vertices, m.vertex_count, box);
    assert_near(box[1].x, 0.254, 1e-6);
    assert_near(box[1].y, 2.54, 1e-6);
    assert_near(box[0].z, -0.508, 1e-6);
}

TEST(a_glb_keeps_its_texture) {
    enter_scratch_folder();
    write_gltf("{'mesh':0}", "{'alphaMode':'MASK'," TEXTURED "}}}", "");
    const struct aiScene *scene = aiImportFile("a.gltf", 0);
    assert_int_equal(aiExportScene(scene, "glb2", "b.glb", 0), aiReturn_SUCCESS);
    aiReleaseImport(scene);
    vast_model m = view_of("b.glb");
    assert_int_equal(model_triangles(&m, 0), 1);
    assert_true(m.texture_count == 1 && texture_has_holes(m.textures));
}

// Binary FBX is a tree of records: where each ends, its values' count and size, its name, its values, its children.
static bytes fbx;

static void put(const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        PUSH(fbx, ((const char *)data)[i]);
}

#define VALUES(text) text, sizeof(text) - 1

static size_t open_record(const char *name, uint32_t count, const void *values, size_t size) {
    size_t start = fbx.count;
    put((uint32_t[]){start + 13 + strlen(name) + size, count, size}, 12);
    put(&(uint8_t){strlen(name)}, 1);
    put(name, strlen(name));
    put(values, size);
    return start;
}

static void close_record(size_t start) {
    put((char[13]){0}, 13);
    memcpy(fbx.items + start, &(uint32_t){fbx.count}, 4);
}

static void put_array(const char *name, char type, uint32_t count, const void *items, uint32_t size) {
    char values[128] = {type};
    memcpy(values + 1, (uint32_t[]){count, 0, size}, 12);
    memcpy(values + 13, items, size);
    open_record(name, 1, values, 13 + size);
}

#define ID(byte) "L" byte "\0\0\0\0\0\0\0"

TEST(binary_fbx_is_in_centimetres_unless_it_says) {
    enter_scratch_folder();
    put(VALUES("Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0"));
    size_t header = open_record("FBXHeaderExtension", 0, "", 0);
    open_record("FBXVersion", 1, VALUES("I\xe8\x1c\0\0"));
    close_record(header);
    size_t objects = open_record("Objects", 0, "", 0),
           mesh = open_record("Geometry", 3, VALUES(ID("\1") "S\12\0\0\0\0\1GeometryS\4\0\0\0Mesh"));
    put_array("Vertices", 'd', 9, (double[]){0, 0, 0, 10, 0, 0, 0, 250, 0}, 72);
    put_array("PolygonVertexIndex", 'i', 3, (int32_t[]){0, 1, -3}, 12);
    close_record(mesh);
    size_t node = open_record("Model", 3, VALUES(ID("\2") "S\10\0\0\0a\0\1ModelS\4\0\0\0Mesh"));
    open_record("Version", 1, VALUES("I\xe8\0\0\0"));
    close_record(node);
    close_record(objects);
    size_t links = open_record("Connections", 0, "", 0);
    open_record("C", 3, VALUES("S\2\0\0\0OO" ID("\2") ID("\0")));
    open_record("C", 3, VALUES("S\2\0\0\0OO" ID("\1") ID("\2")));
    close_record(links);
    put((char[13]){0}, 13);
    assert_true(file_write("a.fbx", fbx.items, fbx.count, &error));
    assert_near(view_of("a.fbx").height_m, 2.5, 1e-6);
    copy_start("a.fbx", "cut.fbx", fbx.count / 2);
    assert_null(try_model("cut.fbx"));
}

RUN_TESTS(CASE(node_transforms_are_applied_and_a_mirror_keeps_faces_outward),
          CASE(leaves_are_cut_out_where_their_material_says), CASE(texture_coordinates_follow_gltfs_transform),
          CASE(gltf_that_cannot_be_read_is_refused_with_the_cause),
          CASE(names_give_lods_and_a_shadow_and_parts_are_not_lods),
          CASE(an_obj_from_windows_finds_its_texture_and_mask_and_takes_them_along),
          CASE(a_colon_in_a_name_is_not_taken_for_a_drive), CASE(fbx_comes_in_metres_with_y_up),
          CASE(a_glb_keeps_its_texture), CASE(binary_fbx_is_in_centimetres_unless_it_says))
