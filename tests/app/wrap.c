// The ring that `vast wrap` writes is read back through Assimp, and unbent with the C library's trigonometry.
#include "app/support/model_files.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stb_image_write.h>
#include <sys/stat.h>
#include <unistd.h>

static const double R = 12;

// A floor whose U is its X, a ramp, and a crate 0.5 m across. The floor's far end is a hair out of true.
static const char *const MODULE = "mtllib flat.mtl\n"
                                  "o floor\nusemtl deck\n"
                                  "v 0 0 -1\nv 0 0 1\nv 9 0.0002 1\nv 9 0 -1.0003\n"
                                  "vt 0 0\nvt 0 1\nvt 9 1\nvt 9 0\nf 1/1 2/2 3/3 4/4\n"
                                  "o ramp\nusemtl paint\nv 1 0 -1\nv 1 0 1\nv 3 6 1\nv 3 6 -1\nf 5 6 7 8\n"
                                  "o crate_a\nusemtl wood\nv 5 0 0\nv 5.5 0 0\nv 5.5 2 0\nv 5 2 0\nf 9 10 11 12\n";

static void write_module(void) {
    enter_scratch_folder();
    write_text("flat.obj", MODULE);
    write_text(
        "flat.mtl",
        "newmtl deck\nKd 1 1 1\nmap_Kd deck.png\nmap_Ks deck.png\nnewmtl paint\nKd 1 0.25 0\nnewmtl wood\nKd 0 0 1\n");
    assert_true(stbi_write_png("deck.png", 1, 1, 3, "\1\2\3", 0));
}

static const struct aiScene *read_ring(const char *file) {
    const struct aiScene *scene = aiImportFile(file, aiProcess_PreTransformVertices | aiProcess_ValidateDataStructure);
    assert_non_null(scene);
    return scene;
}

static const struct aiMesh *mesh_of(const struct aiScene *scene, const char *material) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        struct aiString name;
        aiGetMaterialString(scene->mMaterials[scene->mMeshes[i]->mMaterialIndex], AI_MATKEY_NAME, &name);
        if (strcmp(name.data, material) == 0)
            return scene->mMeshes[i];
    }
    fail_msg("no mesh is of %s", material);
}

static vast_dvec3 wide(struct aiVector3D v) {
    return (vast_dvec3){v.x, v.y, v.z};
}

static vast_dvec3 point_in(const struct aiMesh *mesh, unsigned face) {
    double a = random_between(0, 1), b = random_between(0, 1 - a), weights[] = {a, b, 1 - a - b};
    vast_dvec3 sum = {0};
    for (int i = 0; i < 3; i++) {
        struct aiVector3D v = mesh->mVertices[mesh->mFaces[face].mIndices[i]];
        sum = (vast_dvec3){sum.x + weights[i] * v.x, sum.y + weights[i] * v.y, sum.z + weights[i] * v.z};
    }
    return sum;
}

// The ramp is y = 3 (x − 1), which bends into a spiral.
static vast_dvec3 ramp_normal(vast_dvec3 p) {
    double from_axis = hypot(p.x, p.y), round = -3 * R / from_axis, length = hypot(round, 1);
    return (vast_dvec3){(-p.y * round - p.x) / from_axis / length, (p.x * round - p.y) / from_axis / length, 0};
}

static double off_ramp(vast_dvec3 p) {
    return (R - hypot(p.x, p.y) - 3 * (R * atan2(p.x, -p.y) - 1)) / hypot(3 * R / hypot(p.x, p.y), 1);
}

TEST(faces_keep_within_the_error_with_their_normals_uvs_and_materials) {
    write_module();
    assert_int_equal(mkdir("out", 0700), 0);
    for (int round = 0; round < 2; round++) {
        const char *file = round ? "out/ring.obj" : "out/ring.glb";
        double error = round ? 0.001 : 0.02;
        vast("wrap flat.obj --radius 12 --error %g -o %s", error, file);
        const struct aiScene *scene = read_ring(file);
        const struct aiMesh *floor = mesh_of(scene, "deck"), *ramp = mesh_of(scene, "paint");
        for (unsigned i = 0; i < 20 * floor->mNumFaces; i++) {
            vast_dvec3 p = point_in(floor, i / 20);
            assert_near(hypot(p.x, p.y), R, error + 0.0002);
        }
        assert_true(floor->mNumFaces < 6 * 9 / sqrt(8 * R * error));
        for (unsigned i = 0; i < 20 * ramp->mNumFaces; i++)
            assert_near(off_ramp(point_in(ramp, i / 20)), 0, error);
        for (unsigned i = 0; i < floor->mNumVertices; i++)
            assert_near(floor->mTextureCoords[0][i].x, R * atan2(floor->mVertices[i].x, -floor->mVertices[i].y), 1e-4);
        for (unsigned i = 0; i < ramp->mNumVertices; i++)
            assert_near(distance_between(wide(ramp->mNormals[i]), ramp_normal(wide(ramp->mVertices[i]))), 0, 1e-4);

        struct aiColor4D colour;
        struct aiString texture;
        aiGetMaterialColor(scene->mMaterials[ramp->mMaterialIndex], AI_MATKEY_COLOR_DIFFUSE, &colour);
        assert_near(colour.g, 0.25, 1e-6);
        assert_ok(
            aiGetMaterialString(scene->mMaterials[floor->mMaterialIndex], AI_MATKEY_TEXTURE_DIFFUSE(0), &texture));
        assert_string_equal(texture.data, round ? "ring_1.png" : "*0");
        assert_true(round ? run_command("cmp deck.png out/ring_1.png").status == 0 : scene->mNumTextures == 1);
        assert_int_not_equal(access("out/ring_2.png", F_OK), 0);
        aiReleaseImport(scene);
    }
}

static bool same_place(const struct aiMesh *mesh, unsigned corner, unsigned other) {
    return distance_between(wide(mesh->mVertices[mesh->mFaces[corner / 3].mIndices[corner % 3]]),
                            wide(mesh->mVertices[mesh->mFaces[other / 3].mIndices[other % 3]])) == 0;
}

static unsigned next_corner(unsigned corner) {
    return corner - corner % 3 + (corner + 1) % 3;
}

// Every edge but those of the two rims has a twin, to the bit.
static void assert_welded(const struct aiMesh *mesh) {
    for (unsigned a = 0; a < 3 * mesh->mNumFaces; a++) {
        unsigned twins = 0;
        for (unsigned b = 0; b < 3 * mesh->mNumFaces; b++)
            twins += same_place(mesh, a, next_corner(b)) && same_place(mesh, next_corner(a), b);
        const unsigned *corners = mesh->mFaces[a / 3].mIndices;
        bool on_rim = fabsf(mesh->mVertices[corners[a % 3]].z + mesh->mVertices[corners[(a + 1) % 3]].z) > 1.999f;
        assert_int_equal(twins, !on_rim);
    }
}

TEST(copies_close_the_ring_with_no_seam_and_props_stand_rigid) {
    write_module();
    outcome made = vast("wrap flat.obj --radius 12 --repeat 8 --rigid 'crate*' --error 2cm -o ring.glb --json");
    assert_near(figure(made, "stretch"), 3 * M_PI / 9, 1e-9);
    assert_near(figure(made, "rigid_props"), 8, 0);
    assert_contains(made.err, "stretched by 4.7%");
    const struct aiScene *scene = read_ring("ring.glb");
    assert_welded(mesh_of(scene, "deck"));
    const struct aiMesh *crates = mesh_of(scene, "wood");
    assert_int_equal(crates->mNumFaces, 16);
    for (unsigned i = 0; i < crates->mNumVertices; i++) {
        vast_dvec3 p = wide(crates->mVertices[i]);
        double first = 5.25 / 9 * M_PI / 4, angle = first + round((atan2(p.x, -p.y) - first) / (M_PI / 4)) * M_PI / 4;
        assert_near(fabs(p.x * cos(angle) + p.y * sin(angle)), 0.25, 1e-5);
        assert_near(fabs(p.x * sin(angle) - p.y * cos(angle) - (R - 1)), 1, 1e-5);
    }
    aiReleaseImport(scene);
}

TEST(a_plain_ring_has_its_sides_and_is_closed) {
    enter_scratch_folder();
    assert_near(figure(vast("wrap --radius 12 --width 2 -o ring.obj --json"), "triangles"), 256, 0);
    vast("wrap --radius 1km --width 2 --sides 7 -o ring.glb");
    const struct aiScene *scene = read_ring("ring.glb");
    const struct aiMesh *floor = mesh_of(scene, "floor");
    assert_int_equal(floor->mNumFaces, 14);
    assert_near(hypot(floor->mVertices[3].x, floor->mVertices[3].y), 1000, 1e-3);
    assert_welded(floor);
    aiReleaseImport(scene);
}

TEST(what_cannot_be_wrapped_is_refused_and_writes_nothing) {
    write_module();
    vast_refuses(1, "taller than the radius", "wrap flat.obj --radius 5 -o ring.glb");
    vast_refuses(1, "radius must be positive", "wrap flat.obj --radius 0 -o ring.glb");
    vast_refuses(1, "must be positive", "wrap --radius -1 --width 2 -o ring.glb");
    vast_refuses(1, "no object in it is named \"chair\"",
                 "wrap flat.obj --radius 12 --rigid crate_a,chair -o ring.glb");
    vast_refuses(1, "triangles", "wrap flat.obj --radius 1000km --repeat 1000000 -o ring.glb");
    vast_refuses(2, ".glb or .obj", "wrap flat.obj --radius 12 -o ring.fbx");
    vast_refuses(1, "missing.obj", "wrap missing.obj --radius 12 -o ring.glb");
    vast_refuses(2, "--width", "wrap --radius 12 -o ring.glb");
    assert_int_not_equal(access("ring.glb", F_OK), 0);
}

// The text of a GLB, for `json_decref`.
static json_t *text_of_glb(const char *file) {
    size_t size;
    char *content = read_text_file(file, &size);
    json_t *root = json_loadb(content + 20, size - 20, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, NULL);
    free(content);
    assert_non_null(root);
    return root;
}

static void assert_names(const char *file, const char *names) {
    vast("wrap %s --radius 50 -o ring.obj", file);
    vast("wrap %s --radius 50 -o ring.glb", file);
    path found = {0};
    json_t *root = text_of_glb("ring.glb"), *nodes = json_object_get(root, "nodes");
    for (size_t i = 1; i < json_array_size(nodes); i++)
        found =
            path_format("%so %s\n", found.text, json_string_value(json_object_get(json_array_get(nodes, i), "name")));
    json_decref(root);
    assert_string_equal(found.text, names);
    assert_string_equal(run_command("grep '^[og] ' ring.obj").out, names);
}

TEST(objects_keep_their_names) {
    card_start();
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\ng loose\nf 1 2 3\no main deck\nf 1 2 3\no main hatch\ng default\n"
                        "f 1 2 3\no caf\xe9\nf 1 2 3\no stairs\ng steps\nf 1 2 3\ng rail\nf 1 2 3\n");
    assert_names("a.obj", "o loose\no main deck\no main hatch\no caf_\no steps\no rail\n");
    assert_near(figure(vast("wrap a.obj --radius 50 --rigid 'stairs,main d*' -o ring.glb --json"), "rigid_props"), 2,
                0);
    card_write("'nodes':[{'name':'Tür\\nv 1','children':[1,2]},{'mesh':0},{'name':'pane','mesh':0}]");
    assert_names("card.gltf", "o Tür_v 1\no pane\n");
    card_write_fbx(NULL, "", "", "", "");
    assert_names("card.fbx", "o card\n");
}

TEST(a_gltfs_materials_and_credit_reach_the_glb_whole) {
    card_start();
    card_write("'asset':{'version':'2.0','copyright':'A. Maker'},'textures':[{'source':0,'sampler':0}],"
               "'samplers':[{'name':'sharp','magFilter':9728}],'materials':[{'doubleSided':true,'occlusionTexture':"
               "{'index':0},'extensions':{'KHR_materials_clearcoat':{'clearcoatFactor':0.25}}}]");
    vast("wrap card.gltf --radius 50 -o ring.glb");
    json_t *source = json_load_file("card.gltf", 0, NULL), *ring = text_of_glb("ring.glb");
    const char *const lists[] = {"materials", "textures", "samplers"};
    for (size_t i = 0; i < COUNT(lists); i++)
        assert_true(json_equal(json_object_get(source, lists[i]), json_object_get(ring, lists[i])));
    assert_string_equal(json_string_value(json_array_get(json_object_get(ring, "extensionsUsed"), 0)),
                        "KHR_materials_clearcoat");
    assert_string_equal(json_string_value(json_object_get(json_object_get(ring, "asset"), "copyright")), "A. Maker");
    json_decref(source);
    json_decref(ring);
}

TEST(tangents_are_bent_with_the_surface) {
    card_start();
    card_add_accessor(GLTF_FLOAT, "VEC3", 4, (float[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 48, "");
    card_add_accessor(GLTF_FLOAT, "VEC4", 4, (float[]){1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1}, 64, "");
    card_write(CARD_MESH("'POSITION':0,'TEXCOORD_0':1,'NORMAL':3,'TANGENT':4", "") "}]");
    vast("wrap card.gltf --radius 3 -o ring.glb");
    const struct aiScene *scene = read_ring("ring.glb");
    const struct aiMesh *mesh = scene->mMeshes[0];
    assert_non_null(mesh->mTangents);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        double angle = atan2(mesh->mVertices[i].x, -mesh->mVertices[i].y);
        assert_near(distance_between(wide(mesh->mTangents[i]), (vast_dvec3){cos(angle), sin(angle), 0}), 0, 1e-5);
        assert_near(distance_between(wide(mesh->mBitangents[i]), (vast_dvec3){sin(angle), -cos(angle), 0}), 0, 1e-5);
    }
    aiReleaseImport(scene);
}

RUN_TESTS(CASE(faces_keep_within_the_error_with_their_normals_uvs_and_materials),
          CASE(copies_close_the_ring_with_no_seam_and_props_stand_rigid),
          CASE(a_plain_ring_has_its_sides_and_is_closed), CASE(what_cannot_be_wrapped_is_refused_and_writes_nothing),
          CASE(objects_keep_their_names), CASE(a_gltfs_materials_and_credit_reach_the_glb_whole),
          CASE(tangents_are_bent_with_the_surface))
