// Whatever way a file states its triangles, `import model` and `wrap` give the same ones.
#include "app/support/model_files.h"
#include "app/support/worlds.h"
#include "world/model_file/species_model.h"

#include <meshoptimizer.h>

static void assert_box(const char *file, vec3s low, vec3s high, double area) {
    for (int route = 0; route < ROUTES; route++) {
        const model *m = model_by_route(file, route);
        vec3s box[2];
        model_box(m->vertices.items, m->vertices.count, box);
        assert_near(glms_vec3_distance(box[0], low) + glms_vec3_distance(box[1], high), 0, 2e-3);
        assert_near(model_area(m), area, 0.01);
    }
}

static void assert_refused(const char *file, const char *cause) {
    vast_error error;
    asset a;
    assert_false(asset_read(&a, file, NULL, &error));
    asset_destroy(&a);
    assert_contains(error.message, cause);
}

// One face, from corner `first`, facing +Z. Gives its area by the shoelace formula.
static double write_face(const double (*corners)[2], size_t count, size_t first) {
    FILE *out = fopen("face.obj", "w");
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "v %.9g %.9g 0\n", corners[i][0], corners[i][1]);
        area += (corners[i][0] * corners[(i + 1) % count][1] - corners[i][1] * corners[(i + 1) % count][0]) / 2;
    }
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s %zu", i ? "" : "f", (first + i) % count + 1);
    fclose(out);
    return area;
}

TEST(a_concave_face_keeps_its_area_and_its_side_from_whichever_corner_it_starts) {
    enter_scratch_folder();
    static const struct {
        size_t count;
        double corners[12][2];
    } faces[] = {{4, {{0, 0}, {2, 1}, {0, 2}, {1, 1}}},
                 {6, {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}},
                 {8, {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}}},
                 {12, {{1, 0}, {2, 0}, {2, 1}, {3, 1}, {3, 2}, {2, 2}, {2, 3}, {1, 3}, {1, 2}, {0, 2}, {0, 1}, {1, 1}}},
                 // A wall with a window, which it reaches by a bridge.
                 {10, {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}}};
    for (size_t i = 0; i < COUNT(faces); i++)
        for (size_t first = 0; first < faces[i].count; first++) {
            double area = write_face(faces[i].corners, faces[i].count, first);
            for (int route = 0; route < ROUTES; route++)
                assert_near(model_area(model_by_route("face.obj", route)), area, 0.01);
            const model *m = model_by_route("face.obj", IMPORTED);
            assert_true(colour_seen(m, 1.2, 0.9) != '.' && m->vertices.items->normal.z == 1);
        }
}

TEST(a_face_with_very_many_dents_is_cut_up_exactly) {
    enter_scratch_folder();
    enum { CORNERS = 20000 };
    static double corners[CORNERS + 2][2];
    for (int i = 0; i < CORNERS; i++) {
        double reach = random_between(95, 100), angle = 2 * M_PI * i / CORNERS;
        corners[i][0] = reach * cos(angle), corners[i][1] = reach * sin(angle);
    }
    double gear = write_face(corners, CORNERS, 0);
    assert_near(model_area(model_by_route("face.obj", IMPORTED)), gear, 1e-5 * gear);
    for (int i = 0; i < CORNERS; i++)
        corners[i][0] = (const double[]){50, 50, 1, 1}[i % 4], corners[i][1] = (i + 1) >> 1;
    memcpy(corners[CORNERS], (double[]){0, CORNERS / 2.0, 0, 0}, 4 * sizeof(double));
    double comb = write_face(corners, CORNERS + 2, 0);
    assert_near(model_area(model_by_route("face.obj", IMPORTED)), comb, 1e-5 * comb);
}

TEST(an_objs_numbers_and_lines_may_be_written_in_any_usual_way) {
    enter_scratch_folder();
    write_text("a.obj", "\xef\xbb\xbfv -.5 0 0\r\n  v\t.5 .0 0\r\nv .5 \\\r\n 2 0\r\nf 1 2 3");
    assert_box("a.obj", (vec3s){{-0.5f, 0, 0}}, (vec3s){{0.5f, 2, 0}}, 1);
}

#define MORPHED CARD_MESH("'POSITION':0", ",'targets':[{'POSITION':3},{'POSITION':4}]") ",'weights':[1,0.5]}]"

TEST(default_morph_weights_are_applied_and_a_nodes_own_come_first) {
    card_start();
    card_add_accessor(GLTF_FLOAT, "VEC3", 4, (float[]){0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 3, 0}, 48, "");
    // Exporters store a target that moves few vertices sparsely.
    int places = card_add_view((uint8_t[]){1, 2}, 2, ""), values = card_add_view((float[]){2, 0, 0, 2, 0, 0}, 24, "");
    path sparse =
        path_format(",'sparse':{'count':2,'indices':{'bufferView':%d,'componentType':5121},'values':{'bufferView':%d}}",
                    places, values);
    card_add_accessor(GLTF_FLOAT, "VEC3", 4, NULL, 0, sparse.text);
    card_write(MORPHED);
    assert_box("card.gltf", (vec3s){{0, 0, 0}}, (vec3s){{3, 5, 0}}, 15);
    card_write(MORPHED ",'nodes':[{'mesh':0,'weights':[0,1]}]");
    assert_box("card.gltf", (vec3s){{0, 0, 0}}, (vec3s){{4, 2, 0}}, 8);
}

TEST(a_gltf_skin_poses_its_mesh_and_overrules_the_meshs_node) {
    card_start();
    card_add_accessor(GLTF_UNSIGNED_BYTE, "VEC4", 4, (uint8_t[]){0, 0, 0, 0, 0, 9, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, 16,
                      "");
    card_add_accessor(GLTF_UNSIGNED_BYTE, "VEC4", 4,
                      (uint8_t[]){255, 0, 0, 0, 255, 0, 0, 0, 51, 204, 0, 0, 51, 204, 0, 0}, 16, ",'normalized':true");
    // The second joint was bound 2 m up, and is now 7 m up. The top follows it by a fifth.
    mat4s binds[] = {glms_mat4_identity(), glms_translate_make((vec3s){{0, -2, 0}})};
    card_add_accessor(GLTF_FLOAT, "MAT4", 2, binds, sizeof binds, "");
    card_write(CARD_MESH("'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':4",
                         "") "}],'scenes':[{'nodes':[0,1]}],"
                             "'nodes':[{'mesh':0,'skin':0,'scale':[9,9,9]},{'translation':[1,0,0],'children':[2]},{'"
                             "translation':[0,7,0]}],"
                             "'skins':[{'joints':[1,2],'inverseBindMatrices':5}]");
    assert_box("card.gltf", (vec3s){{1, 0, 0}}, (vec3s){{3, 3, 0}}, 6);
}

// A matrix that moves along X and Y.
#define FBX_MOVE(name, x, y) name ": *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0," #x "," #y ",0,1\n}\n"
#define FBX_NODE(number, name, kind, place)                                                                            \
    "Model: " #number ", 'Model::" name "', '" kind "' {\nVersion: 232\nProperties70: {\n"                             \
    "P: 'Lcl Translation', 'Lcl Translation', '', 'A'," place "\n}\n}\n"

TEST(an_fbx_skin_poses_its_mesh) {
    card_start();
    // The card was bound at x = 5, and the bone at y = 2. The bone is now at y = 3, and has the card's top.
    card_write_fbx(NULL, "", "",
                   FBX_NODE(5, "bone", "LimbNode", "0,3,0") FBX_NODE(8, "rig", "Null", "1,0,0") FBX_NODE(
                       9, "skinned", "Mesh", "4,0,0") "Deformer: 6, 'Deformer::', 'Skin' {\nVersion: 101\n}\n"
                                                      "Deformer: 7, 'SubDeformer::', 'Cluster' {\nIndexes: *2 {\na: "
                                                      "2,3\n}\nWeights: *2 {\na: 1,1\n}\n" FBX_MOVE("Transform", 5, -2)
                                                          FBX_MOVE("TransformLink", 0, 2) "}\n",
                   "C: 'OO',5,0\nC: 'OO',8,0\nC: 'OO',9,8\nC: 'OO',1,9\nC: 'OO',6,1\nC: 'OO',7,6\nC: 'OO',5,7\n");
    edit_text("card.fbx", "C: \"OO\",1,2\n", "");
    assert_box("card.fbx", (vec3s){{5, 0, 0}}, (vec3s){{7, 3, 0}}, 6);
}

TEST(quantised_positions_and_coordinates_are_read) {
    card_start();
    int view =
        card_add_view((int16_t[]){-100, 0, 0, 7, 100, 0, 0, 7, 100, 200, 0, 7, -100, 200, 0, 7}, 32, ",'byteStride':8");
    card_add_accessor(GLTF_SHORT, "VEC3", 4, NULL, 0, path_format(",'bufferView':%d", view).text);
    card_add_accessor(GLTF_UNSIGNED_SHORT, "VEC2", 4, (uint16_t[]){0, 65535, 65535, 65535, 65535, 0, 0, 0}, 16,
                      ",'normalized':true");
    card_write(CARD_MESH("'POSITION':3,'TEXCOORD_0':4",
                         "") "}],'extensionsRequired':['KHR_mesh_quantization'],"
                             "'nodes':[{'mesh':0,'translation':[1,0,0],'scale':[0.01,0.01,0.01]}]");
    assert_card("card.gltf", "rgb.");
    assert_box("card.gltf", (vec3s){{0, 0, 0}}, (vec3s){{2, 2, 0}}, 4);
}

// An accessor of bytes that meshoptimizer packed.
static void add_packed(const uint8_t *packed, size_t size, int type, const char *shape, size_t count, size_t stride,
                       const char *how) {
    path view = path_format(",'buffer':1,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,"
                            "'byteLength':%zu,'count':%zu,'byteStride':%zu,%s}}",
                            card_size(), size, count, stride, how);
    path place = path_format(",'bufferView':%d", card_add_view(packed, size, view.text));
    card_add_accessor(type, shape, count, NULL, 0, place.text);
}

static void write_meshopt_card(void) {
    card_start();
    uint8_t packed[1024], filtered[48];
    meshopt_encodeVertexVersion(0);
    meshopt_encodeFilterExp(filtered, 4, 12, 16, (float[]){0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0}
#if MESHOPTIMIZER_VERSION >= 200
                            ,
                            meshopt_EncodeExpSeparate
#endif
    );
    add_packed(packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 4, 12), GLTF_FLOAT, "VEC3", 4, 12,
               "'mode':'ATTRIBUTES','filter':'EXPONENTIAL'");
    add_packed(packed, meshopt_encodeIndexBuffer(packed, sizeof packed, (unsigned[]){0, 1, 2, 0, 2, 3}, 6),
               GLTF_UNSIGNED_SHORT, "SCALAR", 6, 2, "'mode':'TRIANGLES'");
    card_write("'meshes':[{'primitives':[{'attributes':{'POSITION':3,'TEXCOORD_0':1},'indices':4,'material':0}]}],"
               "'extensionsRequired':['EXT_meshopt_compression']");
}

TEST(meshopt_compression_is_unpacked) {
    write_meshopt_card();
    assert_card("card.gltf", "rgb.");
    edit_text("card.gltf", "\"byteStride\": 12", "\"byteStride\": 10");
    assert_refused("card.gltf", "meshopt compression is damaged");
}

TEST(draco_compression_is_unpacked) {
    card_start();
    const float corners[][5] = {{0, 0, 0, 0, 1}, {2, 0, 0, 1, 1}, {2, 2, 0, 1, 0},
                                {0, 0, 0, 0, 1}, {2, 2, 0, 1, 0}, {0, 2, 0, 0, 0}};
    size_t size;
    void *packed = draco_pack_triangles(corners, COUNT(corners), &size);
    int whole = card_add_view(packed, size, ""), cut = card_add_view(packed, size / 2, "");
    free(packed);
    card_add_accessor(GLTF_FLOAT, "VEC3", 4, NULL, 0, "");
    card_add_accessor(GLTF_FLOAT, "VEC2", 4, NULL, 0, "");
#define DRACO_MESH                                                                                                     \
    CARD_MESH(                                                                                                         \
        "'POSITION':3,'TEXCOORD_0':4",                                                                                 \
        ",'extensions':{'KHR_draco_mesh_compression':{'bufferView':%d,'attributes':{'POSITION':0,'TEXCOORD_0':1}}}")   \
    "}]"
    card_write(DRACO_MESH, whole);
    assert_card("card.gltf", "rgb.");
    card_write(DRACO_MESH, cut);
    assert_refused("card.gltf", "Draco compression is damaged");
}

#define INSTANCED(attributes)                                                                                          \
    "'nodes':[{'name':'post','mesh':0,'translation':[0,1,0],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"    \
    "{" attributes "}}}}]"

TEST(each_instance_is_placed_and_can_stand_as_a_prop) {
    card_start();
    card_add_accessor(GLTF_FLOAT, "VEC3", 2, (float[]){0, 0, 0, 10, 0, 0}, 24, "");
    card_add_accessor(GLTF_SHORT, "VEC4", 2, (int16_t[]){0, 0, 0, 32767, 0, 23170, 0, 23170}, 16, ",'normalized':true");
    card_add_accessor(GLTF_FLOAT, "VEC3", 2, (float[]){1, 1, 1, 3, 0.5f, 1}, 24, "");
    card_write(INSTANCED("'TRANSLATION':3,'ROTATION':4,'SCALE':5"));
    assert_box("card.gltf", (vec3s){{0, 1, -6}}, (vec3s){{10, 3, 0}}, 4 + 6);
    assert_near(figure(vast("wrap card.gltf --radius 50 --rigid post -o ring.glb --json"), "rigid_props"), 2, 0);
}

TEST(strips_and_fans_face_the_right_way) {
    card_start();
    card_add_accessor(GLTF_UNSIGNED_BYTE, "SCALAR", 4, (uint8_t[]){0, 1, 3, 2}, 4, "");
    card_write("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'indices':3,'mode':5}]}]");
    assert_card("card.gltf", "wwww");
    card_write(
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':6},{'attributes':{'POSITION':0},'mode':1}]}]");
    assert_card("card.gltf", "wwww");
}

TEST(a_parent_that_is_not_in_the_scene_moves_nothing) {
    card_start();
    card_write("'scenes':[{'nodes':[1]}],'nodes':[{'children':[1],'scale':[9,9,9]},{'mesh':0}]");
    assert_box("card.gltf", (vec3s){{0, 0, 0}}, (vec3s){{2, 2, 0}}, 4);
}

TEST(what_is_past_a_limit_is_refused_before_it_is_made) {
    card_start();
    card_add_accessor(GLTF_FLOAT, "VEC3", 2000000000, NULL, 0, "");
    card_add_accessor(GLTF_FLOAT, "VEC3", 4000000, NULL, 0, "");
    card_write(CARD_MESH("'POSITION':3", "") "}]");
    assert_refused("card.gltf", "limit of 4194304 vertices");
    card_write(INSTANCED("'TRANSLATION':4"));
    assert_refused("card.gltf", "limit of 262144 meshes");
}

TEST(a_damaged_file_gives_a_message_or_a_model_and_never_a_crash) {
    write_meshopt_card();
    vast("wrap card.gltf --radius 50 -o whole.glb");
    const char *const files[][2] = {{"whole.glb", "whole.glb"}, {"card.gltf", "card.gltf"}, {"card.bin", "card.gltf"}};
    for (size_t i = 0; i < COUNT(files); i++) {
        size_t size;
        char *content = read_text_file(files[i][0], &size);
        for (size_t at = 0; at < size; at++) {
            vast_error error = {0};
            asset a;
            model m = {0};
            content[at] ^= 1 + at % 7;
            assert_true(file_write(files[i][0], content, size, &error));
            content[at] ^= 1 + at % 7;
            bool ok = asset_read(&a, files[i][1], NULL, &error) && model_from_asset(&m, &a, &error);
            assert_true(ok ? m.indices.count > 0 : *error.message);
            asset_destroy(&a);
            model_destroy(&m);
            assert_true(file_write(files[i][0], content, at, &error));
            if (at + 4 <= size) // The last bytes may be padding.
                assert_refused(files[i][1], "");
        }
        assert_true(file_write(files[i][0], content, size, &(vast_error){0}));
        free(content);
    }
}

TEST(a_damaged_gltf_is_named_once_by_each_command) {
    card_start();
    card_add_accessor(GLTF_UNSIGNED_SHORT, "SCALAR", 6, (uint16_t[]){0, 1, 2, 0, 2, 9}, 12, "");
    card_write("'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':3}]}]");
    const char *const commands[] = {"import model card.gltf w", "wrap card.gltf --radius 50 -o ring.glb"};
    for (size_t i = 0; i < COUNT(commands); i++) {
        const char *said = strstr(vast("%s", commands[i]).err, "is damaged");
        assert_true(said && !strstr(said + 1, "is damaged"));
    }
}

RUN_TESTS(CASE(a_concave_face_keeps_its_area_and_its_side_from_whichever_corner_it_starts),
          CASE(a_face_with_very_many_dents_is_cut_up_exactly),
          CASE(an_objs_numbers_and_lines_may_be_written_in_any_usual_way),
          CASE(default_morph_weights_are_applied_and_a_nodes_own_come_first),
          CASE(a_gltf_skin_poses_its_mesh_and_overrules_the_meshs_node), CASE(an_fbx_skin_poses_its_mesh),
          CASE(quantised_positions_and_coordinates_are_read), CASE(meshopt_compression_is_unpacked),
          CASE(draco_compression_is_unpacked), CASE(each_instance_is_placed_and_can_stand_as_a_prop),
          CASE(strips_and_fans_face_the_right_way), CASE(a_parent_that_is_not_in_the_scene_moves_nothing),
          CASE(what_is_past_a_limit_is_refused_before_it_is_made), CASE(a_damaged_gltf_is_named_once_by_each_command),
          CASE(a_damaged_file_gives_a_message_or_a_model_and_never_a_crash))
