// A model looks the same whether it is imported or wrapped, and whichever format the ring is written in.
#include "app/support/model_files.h"

#include <stb_image_write.h>
#include <unistd.h>
#include <webp/encode.h>

#define MASKED(more) "'materials':[{'alphaMode':'MASK'," more "}]"
#define MOVED(how) CARD_TEXTURED(",'extensions':{'KHR_texture_transform':{" how "}}")

static void write_obj_card(const char *material) {
    write_text("card.obj", "mtllib card.mtl\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                           "usemtl leaf\nf 1/1 2/2 3/3 4/4\n");
    write_printed("card.mtl", "newmtl leaf\nKd 1 1 1\n%s\n", material);
}

TEST(a_samplers_wrap_modes_are_kept) {
    card_start();
    const char *const cases[][2] = {{"'name':'repeats'", "rgb."},
                                    {"'wrapS':33071,'wrapT':33071", "...."},
                                    {"'wrapS':33648,'wrapT':33648", ".bgr"},
                                    {"'wrapS':33648", "gr.b"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        card_write(MASKED(MOVED("'offset':[1,1]")) ",'textures':[{'source':0,'sampler':0}],'samplers':[{%s}]",
                   cases[i][0]);
        assert_card("card.gltf", cases[i][1]);
    }
    write_obj_card("map_Kd -clamp on -o 1 0 0 quarters.png");
    assert_card("card.obj", "gg..");
}

TEST(texture_transforms_and_uv_sets_are_followed) {
    card_start();
    card_add_accessor(GLTF_FLOAT, "VEC2", 4, (float[]){1, 1, 0, 1, 0, 0, 1, 0}, 32, "");
    const char *const cases[][2] = {{MOVED("'offset':[0.5,0]"), "gr.b"},
                                    {MOVED("'scale':[0.5,1]"), "rrbb"},
                                    {MOVED("'rotation':1.5707963"), "br.g"},
                                    {CARD_TEXTURED(",'texCoord':1"), "gr.b"},
                                    {MOVED("'texCoord':1,'offset':[0,0.5]"), ".bgr"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        card_write(CARD_MESH("'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':3", "") "}]," MASKED("%s"), cases[i][0]);
        assert_card("card.gltf", cases[i][1]);
    }
}

TEST(an_fbx_texture_has_its_transform_and_its_uv_set) {
    card_start();
    card_write_fbx("quarters.png", "", "ModelUVTranslation: 0.5,0\nModelUVScaling: 1,0.5\n", "", "");
    assert_card("card.fbx", ".b.b");
    card_write_fbx("quarters.png",
                   "LayerElementUV: 1 {\nName: 'second'\nMappingInformationType: 'ByPolygonVertex'\n"
                   "ReferenceInformationType: 'Direct'\nUV: *8 {\na: 1,0,0,0,0,1,1,1\n}\n}\n"
                   "Layer: 1 {\nLayerElement: {\nType: 'LayerElementUV'\nTypedIndex: 1\n}\n}\n",
                   "Properties70: {\nP: 'UVSet', 'KString', '', '', 'second'\n}\n", "", "");
    assert_card("card.fbx", "gr.b");
}

TEST(an_mtl_map_has_its_scale_and_offset_however_many_numbers_they_have) {
    card_start();
    assert_int_equal(link("quarters.png", "2 a.png"), 0);
    const char *const cases[][2] = {{"map_Kd -s 0.5 1 1 quarters.png", "rrbb"},
                                    {"map_Kd -s 1 .5 quarters.png", "b.b."},
                                    {"map_Kd -o 0.5 quarters.png", "gr.b"},
                                    {"\tmap_Kd -bm 1 -o 0 0.5 0 -blendu on -s 1 0.5 1 2 a.png \r", "rgrg"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_obj_card(cases[i][0]);
        assert_card("card.obj", cases[i][1]);
    }
}

TEST(an_mtl_maps_options_may_follow_its_name_which_may_be_in_quotes) {
    card_start();
    assert_int_equal(link("quarters.png", "a -s 2 b.png"), 0);
    const char *const cases[][2] = {{"map_Kd quarters.png -s 0.5 1 1", "rrbb"},
                                    {"map_Kd -o 1 0 quarters.png\t -bm 0.5 -clamp on", "gg.."},
                                    {"map_Kd a -s 2 b.png", "rgb."},
                                    {"map_Kd \"a -s 2 b.png\" -o 0.5", "gr.b"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_obj_card(cases[i][0]);
        assert_card("card.obj", cases[i][1]);
    }
}

TEST(cut_outs_survive_and_what_is_solid_stays_so) {
    card_start();
    stbi_write_png("mask.png", 2, 1, 1, (uint8_t[]){0, 255}, 0);
    stbi_write_png("red.png", 1, 1, 3, (uint8_t[]){255, 0, 0}, 0);
    stbi_write_tga("leaf.tga", 1, 2, 4, (uint8_t[]){0, 255, 0, 255, 0, 255, 0, 0});
    const char *const cases[][2] = {{"map_Kd quarters.png", "rgb."},
                                    {"d 0\nmap_Kd quarters.png\nmap_d quarters.png", "rgb."},
                                    {"map_Kd quarters.png\nmap_d mask.png", ".g.w"},
                                    {"map_d mask.png", ".w.w"},
                                    {"map_Kd red.png\nmap_d mask.png", ".r.r"},
                                    {"map_Kd leaf.tga", "gg.."}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_obj_card(cases[i][0]);
        assert_card("card.obj", cases[i][1]);
    }
    card_write_fbx("quarters.png", "", "", "", "");
    assert_card("card.fbx", "rgb.");
    card_write("'materials':[{" CARD_TEXTURED("") "}]");
    assert_card("card.gltf", "rgbw");
}

TEST(the_base_colour_multiplies_the_texture_and_its_alpha) {
    card_start();
    stbi_write_png("quarters.png", 2, 2, 4,
                   (uint8_t[]){255, 255, 255, 255, 255, 255, 255, 180, 255, 255, 255, 100, 255, 255, 255, 30}, 0);
    const char *const cases[][3] = {
        {"'alphaMode':'MASK'", "1", "gg.."},    {"'alphaMode':'MASK'", "0.6", "g..."},
        {"'alphaMode':'BLEND'", "0.6", "g..."}, {"'alphaMode':'MASK','alphaCutoff':0.1", "0.6", "ggg."},
        {"'alphaMode':'MASK'", "0.4", "...."},  {"'alphaMode':'OPAQUE'", "0", "gggg"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        card_write(
            "'materials':[{%s,'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'baseColorFactor':[0,1,0,%s]}}]",
            cases[i][0], cases[i][1]);
        assert_card("card.gltf", cases[i][2]);
    }
}

#define GLASS "{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[0,0,1,0.2]}}"

TEST(what_alpha_hides_is_left_out_unless_it_is_all_there_is) {
    card_start();
    card_add_accessor(GLTF_UNSIGNED_BYTE, "SCALAR", 3, (uint8_t[]){0, 1, 2}, 3, "");
    card_write("'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':2,'material':0},"
               "{'attributes':{'POSITION':0},'indices':3}]}],'materials':[" GLASS "]");
    assert_card("card.gltf", ".www");
    card_write("'materials':[" GLASS "]");
    assert_card("card.gltf", "bbbb");
    card_add_accessor(GLTF_FLOAT, "VEC4", 4, (float[]){1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0}, 64, "");
    card_write(CARD_MESH("'POSITION':0,'COLOR_0':4", "") "}],'materials':[{'alphaMode':'MASK'}]");
    // An OBJ has no alpha for its vertices.
    for (int route = IMPORTED; route <= WRAPPED_AS_GLB; route++) {
        const model *m = model_by_route("card.gltf", route);
        assert_true(colour_seen(m, 1, 0.9) == 'r' && colour_seen(m, 1, 1.1) == '.');
    }
}

TEST(vertex_colours_paint_an_fbx_only_where_it_has_no_texture) {
    card_start();
    const char *colours =
        "LayerElementColor: 0 {\nMappingInformationType: 'ByPolygonVertex'\n"
        "ReferenceInformationType: 'Direct'\nColors: *16 {\na: 0,0,1,0,0,0,1,0,0,0,1,1,0,0,1,1\n}\n}\n"
        "Layer: 1 {\nLayerElement: {\nType: 'LayerElementColor'\nTypedIndex: 0\n}\n}\n";
    card_write_fbx("quarters.png", colours, "", "", "");
    assert_card("card.fbx", "rgb.");
    assert_int_equal(run_command("grep -q _COLOR_MASK ring.glb").status, 0);
    card_write_fbx(NULL, colours, "", "", "");
    assert_card("card.fbx", "bbbb");
}

TEST(vertex_colours_with_no_material_are_not_darkened) {
    card_start();
    write_text("scan.obj", "v 0 0 0 1 0 1\nv 2 0 0 1 0 1\nv 2 2 0 1 0 1\nf 1 2 3\n");
    for (int route = 0; route < ROUTES; route++)
        assert_memory_equal(model_by_route("scan.obj", route)->vertices.items->colour, ((uint8_t[]){255, 0, 255}), 3);
}

TEST(an_opacity_map_with_coordinates_of_its_own_is_named_unless_the_ring_keeps_them) {
    card_start();
    stbi_write_png("mask.png", 2, 1, 1, (uint8_t[]){0, 255}, 0);
    write_obj_card("map_Kd -s 2 2 1 quarters.png\nmap_d mask.png");
    assert_contains(vast("import model card.obj w").err, "opacity map of \"leaf\"");
    assert_contains(vast("wrap card.obj --radius 50 -o ring.glb").err, "opacity map of \"leaf\"");
    assert_null(strstr(vast("wrap card.obj --radius 50 -o ring.obj").err, "opacity map"));
    write_obj_card("map_Kd -s 2 2 1 quarters.png\nmap_d -s 2 2 1 mask.png");
    assert_null(strstr(vast("import model card.obj w").err, "opacity map"));
}

TEST(webp_textures_are_read) {
    card_start();
    uint8_t *webp;
    size_t size = WebPEncodeLosslessRGBA((uint8_t[]){0, 255, 0, 255, 0, 0, 0, 0}, 2, 1, 8, &webp);
    assert_true(file_write("a.webp", webp, size, &(vast_error){0}) &&
                file_write("cut.webp", webp, size - 4, &(vast_error){0}));
    card_write(
        "'extensionsRequired':['EXT_texture_webp'],'textures':[{'extensions':{'EXT_texture_webp':{'source':0}}}],"
        "'images':[{'bufferView':%d,'mimeType':'image/webp'}]",
        card_add_view(webp, size, ""));
    WebPFree(webp);
    assert_card("card.gltf", "g.g.");
    write_obj_card("map_Kd a.webp");
    assert_card("card.obj", "g.g.");
    write_obj_card("map_Kd cut.webp");
    vast_refuses(1, "cut.webp", "import model card.obj w");
}

// Of the first part, or NULL.
static const uint8_t *normal_texel(const model *m) {
    uint32_t number = m->materials.items->normal_map;
    return number ? m->textures.items[number - 1].pixels : NULL;
}

static void assert_normal(const char *file, int red, int green, int blue) {
    for (int route = 0; route < ROUTES; route++) {
        const uint8_t *texel = normal_texel(model_by_route(file, route));
        assert_non_null(texel);
        assert_true(abs(texel[0] - red) + abs(texel[1] - green) + abs(texel[2] - blue) <= 2);
    }
}

TEST(normal_maps_are_kept_with_their_strength_and_heights_are_not_taken_for_them) {
    card_start();
    stbi_write_png("normals.png", 1, 1, 3, (uint8_t[]){204, 128, 230}, 0); // 0.6, 0, 0.8
    stbi_write_png("heights.png", 1, 1, 1, (uint8_t[]){200}, 0);
    card_write("'materials':[{'normalTexture':{'index':0,'scale':-0.5}}],'images':[{'uri':'normals.png'}]");
    assert_normal("card.gltf", 83, 127, 247);
    card_write_fbx("quarters.png", "", "", "Texture: 5, 'Texture::bumps', '' {\nRelativeFilename: 'normals.png'\n}\n",
                   "C: 'OP',5,3, 'NormalMap'\n");
    assert_normal("card.fbx", 204, 128, 230);
    write_obj_card("map_Kd -s 2 2 1 quarters.png\nmap_Bump -s 2 2 1 normals.png");
    assert_normal("card.obj", 204, 128, 230);
    write_obj_card("map_Kd quarters.png\nbump heights.png");
    for (int route = 0; route < ROUTES; route++)
        assert_null(normal_texel(model_by_route("card.obj", route)));
}

TEST(every_lod_has_the_wrap_modes_and_normal_map_and_the_shadow_has_the_wrap_modes) {
    card_start();
    enum { SIDE = 20 };
    FILE *out = fopen("sheet.obj", "w");
    fputs("mtllib card.mtl\nusemtl leaf\n", out);
    for (int i = 0; i < SIDE * SIDE; i++)
        fprintf(out, "v %d %d %g\nvt %d %d\n", i % SIDE, i / SIDE, sin(i % SIDE * 0.2), i % SIDE, i / SIDE);
    for (int i = 1; i < SIDE * (SIDE - 1); i++)
        if (i % SIDE)
            fprintf(out, "f %d/%d %d/%d %d/%d %d/%d\n", i, i, i + 1, i + 1, i + SIDE + 1, i + SIDE + 1, i + SIDE,
                    i + SIDE);
    fclose(out);
    stbi_write_png("normals.png", 1, 1, 3, (uint8_t[]){204, 128, 230}, 0);
    write_obj_card("map_Kd -clamp on quarters.png\nnorm -clamp on normals.png");
    vast("import model sheet.obj w");
    remove("normals.png");
    vast("bake w -o w.vast");
    vast_pack *pack;
    const vast_model *m;
    assert_ok(vast_pack_open(NULL, "w.vast", &pack, NULL));
    assert_ok(vast_pack_model(pack, 0, VAST_AXES_Y_UP, &m, NULL));
    assert_true(m->billboard_lod > 1 && model_triangles(m, VAST_LOD_SHADOW));
    for (size_t i = 0; i < m->part_count; i++)
        if (m->parts[i].lod != m->billboard_lod) {
            assert_true(m->materials[i].wrap_u == VAST_WRAP_CLAMP && m->materials[i].wrap_v == VAST_WRAP_CLAMP);
            assert_int_equal(m->materials[i].normal_map, m->parts[i].lod == VAST_LOD_SHADOW ? 0 : 2);
        }
    vast_pack_close(pack);
}

TEST(a_world_without_copies_of_what_the_first_release_overlooked_still_bakes) {
    card_start();
    assert_int_equal(link("quarters.png", "normals.png"), 0);
    write_obj_card("map_Kd -s 2 2 quarters.png\nnorm -s 2 2 1 normals.png");
    vast("import model card.obj w");
    assert_int_equal(run_command("find w/models -name *.png -delete").status, 0);
    assert_contains(vast("bake w -o w.vast").err, "lacks its texture quarters.png");
    remove("normals.png");
    assert_contains(vast("import model card.obj w").err, "normal map of \"leaf\" is left out");
}

static void assert_bakes_with_its_texture(const char *world) {
    assert_near(figure(vast("info %s --json", world), "species.0.textures"), 1, 0);
    vast("check %s", world);
}

TEST(a_root_lets_textures_lie_beside_the_models_folder_and_the_world_takes_them_along) {
    card_start();
    assert_true(folder_create("pack/Meshes", &(vast_error){0}) && folder_create("pack/Art/Maps", &(vast_error){0}));
    assert_int_equal(rename("quarters.png", "pack/Art/Maps/leaf.png"), 0);
    const char *const names[] = {"..\\Art\\Maps\\leaf.png", "D:\\work\\maps\\Leaf.png"};
    for (size_t i = 0; i < COUNT(names); i++) {
        card_write_fbx(names[i], "", "", "", "");
        assert_int_equal(rename("card.fbx", "pack/Meshes/card.fbx"), 0);
        vast_refuses(1, "--root", "import model pack/Meshes/card.fbx w");
        vast_refuses(1, "--root", "import model pack/Meshes/card.fbx w --root pack/Meshes");
        vast("import model pack/Meshes/card.fbx w%zu --root %s", i, i ? "pack/Art" : "pack");
    }
    assert_contains(vast("wrap pack/Meshes/card.fbx --radius 50 -o bare.glb").err, "--root");
    vast("wrap pack/Meshes/card.fbx --radius 50 --root pack -o ring.glb");
    vast_refuses(1, "nowhere", "import model pack/Meshes/card.fbx w --root nowhere");
    folder_remove("pack");
    assert_bakes_with_its_texture("w0");
    assert_bakes_with_its_texture("w1");
    assert_true(texture_has_holes(model_by_route("ring.glb", IMPORTED)->textures.items));
}

TEST(a_root_opens_nothing_hidden_and_nothing_above_it) {
    card_start();
    assert_true(folder_create("pack/in", &(vast_error){0}) && folder_create("pack/.private", &(vast_error){0}));
    assert_int_equal(link("quarters.png", "pack/.private/key.png") | symlink("../quarters.png", "pack/link.png"), 0);
    const char *const names[] = {"../../quarters.png", "../.private/key.png", "key.png", "../link.png", "link.png"};
    for (size_t i = 0; i < COUNT(names); i++) {
        card_write_fbx(names[i], "", "", "", "");
        assert_int_equal(rename("card.fbx", "pack/in/card.fbx"), 0);
        vast_refuses(1, names[i], "import model pack/in/card.fbx w --root pack");
    }
}

TEST(materials_that_are_an_lfs_pointer_are_refused) {
    card_start();
    write_obj_card("");
    write_text("card.mtl", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
    vast_refuses(1, "Git LFS pointer", "import model card.obj w");
}

RUN_TESTS(CASE(a_samplers_wrap_modes_are_kept), CASE(texture_transforms_and_uv_sets_are_followed),
          CASE(an_fbx_texture_has_its_transform_and_its_uv_set),
          CASE(an_mtl_map_has_its_scale_and_offset_however_many_numbers_they_have),
          CASE(an_mtl_maps_options_may_follow_its_name_which_may_be_in_quotes),
          CASE(cut_outs_survive_and_what_is_solid_stays_so), CASE(the_base_colour_multiplies_the_texture_and_its_alpha),
          CASE(what_alpha_hides_is_left_out_unless_it_is_all_there_is),
          CASE(vertex_colours_paint_an_fbx_only_where_it_has_no_texture),
          CASE(vertex_colours_with_no_material_are_not_darkened),
          CASE(an_opacity_map_with_coordinates_of_its_own_is_named_unless_the_ring_keeps_them),
          CASE(webp_textures_are_read),
          CASE(normal_maps_are_kept_with_their_strength_and_heights_are_not_taken_for_them),
          CASE(every_lod_has_the_wrap_modes_and_normal_map_and_the_shadow_has_the_wrap_modes),
          CASE(a_world_without_copies_of_what_the_first_release_overlooked_still_bakes),
          CASE(a_root_lets_textures_lie_beside_the_models_folder_and_the_world_takes_them_along),
          CASE(a_root_opens_nothing_hidden_and_nothing_above_it), CASE(materials_that_are_an_lfs_pointer_are_refused))
