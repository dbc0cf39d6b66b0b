// A house, from its file to a walker and a picture.
#include "app/support/figures.h"
#include "app/support/worlds.h"
#include "base/land_reader.h"
#include "support/house.h"

#include <stb_image.h>

// The house is placed here, on the map.
#define EAST_M 1000
#define NORTH_M 2000

typedef struct house_part {
    const char *name;
    const house_box *boxes;
    size_t count, cuts;
} house_part;

// What is drawn has a curtain in its doorway, which the collision meshes lack.
static const house_box curtain = {{-HOUSE_HALF_DOOR, 0.25f, 2.85f}, {HOUSE_HALF_DOOR, 2.5f, 2.9f}};
static const house_part parts[] = {{"House", house_boxes, HOUSE_BOXES, 4},
                                   {"Curtain", &curtain, 1, 1},
                                   {"UCX_House_01", house_boxes, 3, 1},
                                   {"UBX_House_02", house_boxes + 3, HOUSE_BOXES - 3, 1}};
enum { DRAWN_PARTS = 2, DRAWN_TRIANGLES = 12 * (16 * HOUSE_BOXES + 1) };

static void write_obj(size_t part_count) {
    FILE *out = fopen("house.obj", "w");
    for (const house_part *part = parts; part < parts + part_count; part++) {
        size_t count;
        vast_vec3 *corners = house_triangles(part->boxes, part->count, part->cuts, &count);
        fprintf(out, "o %s\n", part->name);
        for (size_t i = 0; i < count; i++)
            fprintf(out, "v %g %g %g\n%s", corners[i].x, corners[i].y, corners[i].z, i % 3 == 2 ? "f -3 -2 -1\n" : "");
        free(corners);
    }
    assert_int_equal(fclose(out), 0);
}

// It is magenta, and its collision meshes are clear, as artists often leave them.
static void write_gltf(void) {
    json_t *root = json_loads("{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0,1,2,3]}],\"nodes\":[],"
                              "\"meshes\":[],\"accessors\":[],\"materials\":["
                              "{\"pbrMetallicRoughness\":{\"baseColorFactor\":[0.8,0.02,0.8,1]}},"
                              "{\"alphaMode\":\"BLEND\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[0,1,0,0]}}]}",
                              0, NULL);
    FILE *out = fopen("house.bin", "wb");
    int size = 0;
    for (int i = 0; i < (int)COUNT(parts); i++) {
        size_t count;
        vast_vec3 *corners = house_triangles(parts[i].boxes, parts[i].count, parts[i].cuts, &count);
        assert_int_equal(fwrite(corners, sizeof *corners, count, out), count);
        json_array_append_new(json_object_get(root, "nodes"),
                              json_pack("{s:s, s:i}", "name", parts[i].name, "mesh", i));
        json_array_append_new(
            json_object_get(root, "meshes"),
            json_pack("{s:[{s:{s:i}, s:i}]}", "primitives", "attributes", "POSITION", i, "material", i >= DRAWN_PARTS));
        json_array_append_new(json_object_get(root, "accessors"),
                              json_pack("{s:i, s:i, s:i, s:i, s:s}", "bufferView", 0, "byteOffset", size,
                                        "componentType", 5126, "count", (int)count, "type", "VEC3"));
        size += (int)(count * sizeof *corners);
        free(corners);
    }
    assert_int_equal(fclose(out), 0);
    json_object_set_new(root, "bufferViews", json_pack("[{s:i, s:i}]", "buffer", 0, "byteLength", size));
    json_object_set_new(root, "buffers", json_pack("[{s:s, s:i}]", "uri", "house.bin", "byteLength", size));
    assert_int_equal(json_dump_file(root, "house.gltf", 0), 0);
    json_decref(root);
}

static void start_world(const char *import) {
    enter_scratch_folder();
    write_obj(strstr(import, "--name") ? DRAWN_PARTS : COUNT(parts));
    write_gltf();
    write_text("houses.csv", "x,y,species\n1000,2000,house\n");
    vast_quietly(import);
    vast_quietly("import plants houses.csv w");
}

typedef struct visit {
    vast_pack *pack;
    land_reader ground;
    vast_pos house;
} visit;

static visit start_visit(void) {
    visit v;
    vast_quietly("bake w -o w.vast");
    assert_ok(vast_pack_open(NULL, "w.vast", &v.pack, NULL));
    const vast_pack_info *info = vast_pack_describe(v.pack);
    v.house = moved((vast_pos){0}, EAST_M - info->map_x, 0, info->map_y - NORTH_M);
    return v;
}

static void load(visit *v) {
    assert_true(land_reader_open(&v->ground, v->pack, &(vast_error){0}));
    const vast_observer here = {sizeof here, v->house, .physics_radius_m = 30};
    assert_ok(vast_land_fill(v->ground.land, v->ground.loader, &here, 1, NULL));
}

static void end_visit(visit *v) {
    land_reader_close(&v->ground);
    vast_pack_close(v->pack);
}

// From outside the door.
static vast_dvec3 walk_north(const visit *v) {
    const vast_walker_desc desc = {sizeof desc, NULL, vast_land_collide, .user = v->ground.land};
    const vast_walker_input ahead = {.forward = 1, .speed_m_s = 3};
    vast_walker walker = {.pos = moved(v->house, 0, 0, 4.2)};
    for (int tick = 0; tick < 120; tick++)
        assert_ok(vast_walker_step(&walker, &desc, &ahead, 1.0 / 30, NULL, NULL));
    return vast_pos_diff(&walker.pos, &v->house);
}

TEST(a_house_is_no_tree_and_the_walker_goes_through_its_door) {
    const char *const imports[] = {"import model house.gltf w --prop", "import model house.obj w --prop"};
    for (size_t i = 0; i < COUNT(imports); i++) {
        start_world(imports[i]);
        visit v = start_visit();
        load(&v);
        const vast_species *species = vast_pack_describe(v.pack)->species;
        assert_true(species->is_prop && species->sway_m == 0);
        assert_near(distance_between(walk_north(&v), (vast_dvec3){0, HOUSE_FLOOR, HOUSE_WALL - HOUSE_Z + 0.3}), 0,
                    0.01);
        vast_land_hit roof;
        const vast_ray down = {sizeof down, moved(v.house, 0, 10, 0), {0, -1, 0}, .length_m = 20};
        assert_ok(vast_land_ray(v.ground.land, &down, &roof, NULL));
        assert_near(roof.distance_m, 10 - HOUSE_ROOF, 1e-3);
        assert_int_equal(vast_land_fell(v.ground.land, &roof.plant, NULL, NULL), VAST_ERR_ARGUMENT);
        const vast_model *m;
        assert_ok(vast_pack_model(v.pack, 0, VAST_AXES_Y_UP, &m, NULL));
        assert_int_equal(model_triangles(m, 0), DRAWN_TRIANGLES);
        assert_true(!m->billboard_lod && !m->billboard->colours.width && !model_triangles(m, VAST_LOD_SHADOW));
        end_visit(&v);
    }
}

TEST(with_no_collision_mesh_it_collides_as_it_is_drawn_at_the_size_that_was_asked_for) {
    start_world("import model house.obj w --prop --name house --height 4.5");
    visit v = start_visit();
    load(&v);
    assert_near(walk_north(&v).z, curtain.high.z * 1.2 + 0.3, 0.01);
    end_visit(&v);
}

TEST(no_scattered_trunk_stands_under_its_eaves) {
    start_world("import model house.gltf w --prop");
    vast_quietly("scatter w --species spruce --per-hectare 1000 --scale 0.3,0.3");
    visit v = start_visit();
    load(&v);
    size_t counts[2];
    for (int wide = 0; wide < 2; wide++) {
        const vast_volume plot = {v.house,
                                  .half_m = {HOUSE_X + HOUSE_EAVES + 5 * wide, 9, HOUSE_Z + HOUSE_EAVES + 5 * wide}};
        assert_ok(vast_foliage_obstacles(vast_land_foliage(v.ground.land), &plot, VAST_QUERY_SOLID, NULL, 0,
                                         &counts[wide], NULL));
    }
    assert_true(counts[0] == 1 && counts[1] > 6);
    end_visit(&v);
}

static double distance_to_boxes(vast_vec3 p) {
    double least = INFINITY;
    for (size_t i = 0; i <= HOUSE_BOXES; i++) {
        const house_box *b = i < HOUSE_BOXES ? &house_boxes[i] : &curtain;
        least = fmin(least,
                     fabsf(fmaxf(fmaxf(fmaxf(b->low.x - p.x, p.x - b->high.x), fmaxf(b->low.y - p.y, p.y - b->high.y)),
                                 fmaxf(b->low.z - p.z, p.z - b->high.z))));
    }
    return least;
}

TEST(its_lods_save_triangles_and_stay_on_its_walls) {
    start_world("import model house.gltf w --prop");
    visit v = start_visit();
    const vast_model *m;
    assert_ok(vast_pack_model(v.pack, 0, VAST_AXES_Y_UP, &m, NULL));
    assert_true(model_triangles(m, model_lod_count(m) - 1) < DRAWN_TRIANGLES / 8);
    for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++)
        for (const uint32_t *t = m->indices + part->first_index; t < m->indices + part->first_index + part->index_count;
             t += 3) {
            const vec3s sum =
                glms_vec3_add(glms_vec3_add(vec3_from(m->vertices[t[0]].pos), vec3_from(m->vertices[t[1]].pos)),
                              vec3_from(m->vertices[t[2]].pos));
            assert_true(distance_to_boxes(vec3_to(glms_vec3_divs(sum, 3))) <= m->lod_error_m[part->lod] + 1e-5);
        }
    vast_pack_close(v.pack);
}

TEST(a_bake_that_keeps_the_model_keeps_its_triangles) {
    start_world("import model house.gltf w --prop");
    vast_quietly("import model house.obj w --prop --name barn");
    vast_quietly("bake w -o w.vast");
    vast_quietly("import model house.gltf w --height 5");
    vast_quietly("bake w -o w.vast");
    vast_quietly("bake w -o whole.vast");
    size_t sizes[2];
    char *kept = read_text_file("w.vast", &sizes[0]), *whole = read_text_file("whole.vast", &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(kept, whole, sizes[0]);
    free(kept);
    free(whole);
    visit v = start_visit();
    assert_int_equal(vast_pack_describe(v.pack)->prop_mesh_count, 2);
    vast_pack_close(v.pack);
}

TEST(a_prop_that_sways_or_has_no_model_is_a_fault) {
    start_world("import model house.obj w --prop");
    edit_text("w/world.json", "\"prop\": true", "\"prop\": true, \"sway_m\": 1");
    vast_refuses(1, "a prop does not sway", "bake w -o w.vast");
    edit_text("w/world.json", "\"model\": \"house.obj\",", "");
    vast_refuses(1, "a prop needs a model", "bake w -o w.vast");
}

TEST(the_viewers_axe_fells_a_plant_and_leaves_a_prop) {
    for (int is_prop = 0; is_prop < 2; is_prop++) {
        start_world(is_prop ? "import model house.obj w --prop" : "import model house.obj w");
        vast_quietly("scatter w --species house --per-hectare 300 --scale 0.3,0.4");
        const outcome run = vast("sim w --walk 1020,2000 --coords map --fell 0.25 --seconds 6 --fps 8 --json");
        assert_true(is_prop ? figure(run, "felled") + figure(run, "planted") == 0 : figure(run, "felled") > 0);
    }
}

// A hash of which pixels are the house's, and how many those are.
static uint64_t house_pixels(const char *options, size_t *count) {
    vast("shot w --size 160x90 --quality low --no-hud -o a.png %s", options);
    int width, height, channels;
    uint8_t *pixels = stbi_load("a.png", &width, &height, &channels, 3);
    uint64_t hash = *count = 0;
    for (int i = 0; i < width * height; i++)
        if (pixels[3 * i] > pixels[3 * i + 1] + 30 && pixels[3 * i + 2] > pixels[3 * i + 1] + 30) {
            hash = vast_hash(hash, &i, sizeof i);
            ++*count;
        }
    stbi_image_free(pixels);
    return hash;
}

static bool moves_in_the_wind(const char *import) {
    start_world(import);
    size_t count;
    const uint64_t at_first = house_pixels("--from 1050,1920,60 --towards 1000,2000,20", &count);
    assert_true(count > 2000);
    return house_pixels("--from 1050,1920,60 --towards 1000,2000,20 --time 1.7", &count) != at_first;
}

TEST(the_wind_does_not_move_it) {
    assert_true(moves_in_the_wind("import model house.gltf w --height 37.5"));
    assert_false(moves_in_the_wind("import model house.gltf w --prop --height 37.5"));
}

RUN_TESTS(CASE(a_house_is_no_tree_and_the_walker_goes_through_its_door),
          CASE(with_no_collision_mesh_it_collides_as_it_is_drawn_at_the_size_that_was_asked_for),
          CASE(no_scattered_trunk_stands_under_its_eaves), CASE(its_lods_save_triangles_and_stay_on_its_walls),
          CASE(a_bake_that_keeps_the_model_keeps_its_triangles), CASE(a_prop_that_sways_or_has_no_model_is_a_fault),
          CASE(the_viewers_axe_fells_a_plant_and_leaves_a_prop), CASE(the_wind_does_not_move_it))
