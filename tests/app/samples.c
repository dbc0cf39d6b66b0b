// Files that earlier releases wrote open whole, and those of later ones are refused.
#include "app/support/game.h"
#include "app/support/worlds.h"
#include "support/damage.h"
#include "world/manifest/world.h"
#include "world/stars/star_table.h"

#include <sqlite3.h>
#include <vast/space/body.h>

#define SAMPLES VAST_SOURCE_DIR "/tests/samples/"

// The plants of the home cell before the save, and the one that it felled.
enum { WILD_COUNT = 19, SAPLING = 0x5a9 };
#define WILD_ID_SUM 0x69ff83bbc058f886u
#define FELLED 0xf134da24555bee34u

// The plants of the cell with the hut, which version 2 has.
enum { FARM_COUNT = 61, GRASS = 0, SCREE = 1, LOAM = 2, HUT = 2 };
#define FARM_ID_SUM 0xa4b0195d26946497u

enum { USER_VERSION_LOW_BYTE = 63 }; // In the header of an SQLite file.

static void take_sample(int version) {
    path folder = path_format(SAMPLES "%d", version);
    enter_scratch_folder();
    copy_folder(folder.text, "s");
}

static void assert_file(vast_pack *pack, vast_cell_key cell, const char *name, const char *text) {
    vast_file file;
    assert_ok(vast_pack_file(pack, &cell, name, &file, NULL));
    assert_string_equal(file.bytes, text);
}

static void assert_species(vast_pack *pack) {
    const vast_species *oak = vast_pack_describe(pack)->species;
    const vast_model *birch;
    assert_true(oak->lod_m[0] == 300 && oak->fade_m == 4 && oak->sway_m == 0.25f);
    assert_true(oak->shape.kind == VAST_SHAPE_CAPSULE && oak->shape.radius_m == 0.5f && oak->shape.b.y == 3);
    assert_ok(vast_pack_model(pack, 1, VAST_AXES_Y_UP, &birch, NULL));
    assert_string_equal(birch->name, "берёза");
    assert_near(birch->height_m, 9, 1e-5);
    assert_int_equal(birch->parts[0].index_count, 12);
    assert_memory_equal(birch->textures[0].pixels, ((uint8_t[]){40, 120, 30, 255}), 4);
}

static void assert_home_plants(vast_placed placed) {
    assert_true(placed.count == 2 && placed.grounded_count == 1);
    assert_memory_equal(&placed.plants[0].pos, (&(vast_vec3){10.125f, 0, 256 - 20.5f}), sizeof(vast_vec3));
    assert_true(placed.plants[1].pos.y == 110.25f && placed.plants[1].scale == 1.5f && placed.plants[1].species == 1);
    assert_near(placed.plants[1].rotation.y, -sqrt(0.5), 0.01);
}

static void assert_placed(vast_pack *pack, int version) {
    vast_land_source source = {.struct_size = sizeof source};
    vast_placed placed = {0};
    vast_pack_source(pack, &source);
    assert_ok(source.placed(source.user, &home_cell, &placed, NULL));
    assert_true(vast_pack_describe(pack)->placed_count == (version == 1 ? 3 : 4));
    assert_home_plants(placed);
}

static void assert_stars(vast_pack *pack) {
    const vast_cell_key cell = vast_cell_key_named(STAR_CELL);
    vast_file file;
    star_rows stars = {0};
    assert_ok(vast_pack_file(pack, &cell, STAR_FILE, &file, NULL));
    assert_true(star_table_read("", file.bytes, file.size, &(star_options){0}, &stars, &(size_t){0}, &(vast_error){0}));
    assert_int_equal(stars.count, 1);
    assert_memory_equal(stars.items, (&(star_row){{1.5, -2, 3.25}, 4.5, 0.65, "Mira"}), sizeof *stars.items);
    free(stars.items);
}

static void assert_edited(const game *g) {
    id_list plants = game_standing(g);
    uint64_t sum = 0;
    for (size_t i = 0; i < plants.count; i++)
        sum += plants.items[i];
    assert_int_equal(plants.count, WILD_COUNT);
    assert_int_equal(sum, WILD_ID_SUM - FELLED + SAPLING);
    assert_int_equal(vast_land_edits_unmatched(g->land, NULL, 0), 0);
    vast_placement sapling = {0};
    for (size_t i = 0; sapling.id != SAPLING; i++)
        assert_ok(vast_patch_get(g->patch, i, &sapling));
    assert_near(distance_between((vast_dvec3){sapling.pos.x, sapling.pos.y, sapling.pos.z}, (vast_dvec3){99, 110, 157}),
                0, 0.002);
    assert_true(sapling.species == 1 && sapling.scale == 2);
}

static void assert_opens_whole(int version) {
    take_sample(version);
    vast_quietly("check s/world");
    vast_quietly("check s/pack.vast");
    vast_quietly("check s/save.vsave");
    vast_quietly("bake s/world -o new.vast");
    const char *const packs[] = {"s/pack.vast", "new.vast"};
    for (size_t i = 0; i < COUNT(packs); i++) {
        game g = game_start(packs[i], "s/save.vsave");
        vast_ground ground;
        vast_pos place = moved((vast_pos){0}, 1500, 0, -250);
        assert_ok(vast_loader_ground(g.loader, &place, &ground, NULL));
        assert_near(ground.height_m, 140, 1e-4);
        assert_file(g.pack, home_cell, "quest.txt", "find the key\n");
        assert_file(g.pack, vast_cell_key_named("cave"), "rooms.txt", "three rooms\n");
        assert_species(g.pack);
        assert_placed(g.pack, version);
        assert_stars(g.pack);
        assert_contains(vast_pack_describe(g.pack)->crs, "Transverse Mercator");
        assert_edited(&g);
        vast_file item;
        assert_ok(vast_save_get(g.save, "player", &item, NULL));
        assert_string_equal(item.bytes, "at the cave");
        game_stop(&g);
    }
}

TEST(the_folder_the_pack_and_the_save_of_version_1_open_whole) {
    assert_opens_whole(1);
}

TEST(the_folder_the_pack_and_the_save_of_version_2_open_whole) {
    assert_opens_whole(2);
    vast_pack *pack;
    const vast_model *birch;
    assert_ok(vast_pack_open(NULL, "s/pack.vast", &pack, NULL));
    assert_ok(vast_pack_model(pack, 1, VAST_AXES_Y_UP, &birch, NULL));
    assert_true(birch->lod_error_m[1] > 0 && birch->lod_error_m[1] < birch->height_m);
    vast_pack_close(pack);
}

static vast_ground_sample ground_at(const game *g, double x, double y) {
    const vast_pos place = moved((vast_pos){0}, x, 0, -y);
    vast_ground_sample sample;
    assert_ok(vast_loader_sample(g->loader, &place, &sample, NULL));
    return sample;
}

static void assert_ground(const game *g) {
    const vast_pack_info *info = vast_pack_describe(g->pack);
    const vast_ground_material *scree = &info->ground->materials[SCREE];
    const vast_material_look *loam;
    assert_true(info->ground->has_sea && info->ground->sea_m == 50 && info->ground->shape_count == 4);
    assert_near(scree->min_slope, tan(30 * DEGREE), 1e-12);
    assert_true(scree->max_altitude_m == 400 && info->ground->materials[LOAM].bare_share == 0.5);
    assert_string_equal(info->material_names[LOAM], "loam");
    assert_ok(vast_pack_material(g->pack, LOAM, &loam, NULL));
    assert_true(loam->repeat_m == 2);
    assert_memory_equal(loam->texture.pixels, ((uint8_t[]){40, 120, 30, 255}), 4);
    // A knoll of 8 m that only the inset has; a pond; a field, and a hole in it; a lane that is level across.
    assert_near(ground_at(g, 1500, 1500).height_m, 273, 1e-3);
    assert_near(ground_at(g, 300, 1500).depth_m, 3, 1e-3);
    assert_int_equal(ground_at(g, 600, 1200).mix.materials[0], LOAM);
    assert_int_equal(ground_at(g, 730, 1210).mix.materials[0], GRASS);
    assert_near(ground_at(g, 640, 1083).height_m, ground_at(g, 640, 1077).height_m, 0.01);
}

// A rule of version 2 grows birches on the loam, round a prop.
static void assert_farm(const game *g) {
    const vast_pack_info *info = vast_pack_describe(g->pack);
    assert_true(info->rules[1].version == 2 && info->rules[1].materials == 1 << LOAM &&
                info->rules[1].max_depth_m == 1);
    assert_true(info->species[HUT].is_prop && info->prop_mesh_count == 1 && info->prop_meshes->solid_index_count == 36);
    vast_land_cell *cell;
    vast_patch_info plants = {.struct_size = sizeof plants};
    assert_ok(vast_loader_load(g->loader, &(vast_cell_key){VAST_GRID_PLANTS, 0, 2, 0, -5}, &cell, NULL));
    vast_patch_describe(cell->patch, &plants);
    uint64_t sum = 0;
    for (size_t i = 0; i < plants.plant_count; i++)
        sum += plants.ids[i];
    assert_int_equal(plants.plant_count, FARM_COUNT);
    assert_int_equal(sum, FARM_ID_SUM);
    vast_land_discard(g->land, cell);
}

// The save has levelled and painted a plot, and taken away the world's mound.
TEST(the_shaped_ground_of_version_2_is_read_whole_with_and_without_its_save) {
    take_sample(2);
    vast_quietly("bake s/world -o new.vast");
    const char *const packs[] = {"s/pack.vast", "new.vast"};
    for (size_t i = 0; i < 2 * COUNT(packs); i++) {
        bool saved = i % 2;
        game g = game_start(packs[i / 2], saved ? "s/save.vsave" : "new.vsave");
        assert_ground(&g);
        assert_farm(&g);
        assert_int_equal(ground_at(&g, 700, 1700).height_m == 270, saved);
        assert_int_equal(ground_at(&g, 700, 1700).mix.materials[0], saved ? LOAM : GRASS);
        double mound_m = ground_at(&g, 920, 1700).height_m;
        assert_near(mound_m - (ground_at(&g, 920, 1680).height_m + ground_at(&g, 920, 1720).height_m) / 2,
                    saved ? 0 : 2, 0.05);
        game_stop(&g);
    }
}

// The folder keeps hashes of a table's own ids, so the way that they are hashed is part of its format.
TEST(a_plant_of_version_2_is_found_by_the_id_that_its_table_gave_it) {
    take_sample(2);
    write_text("survey.csv", "id,x,y,species,elevation,above_ground,yaw,pitch,roll,scale\n"
                             "T1,200,200,oak,,0,,,,\nT2,30,40,берёза,110.25,,90,5,-5,1.5\nT3,1100,1100,oak,,0,,,,\n");
    assert_contains(vast("import plants survey.csv s/world").err, "1 changed, 0 added, 0 removed");
    char *plants = read_text_file("s/world/cells/0_-1/plants.csv", NULL);
    assert_contains(plants, "d5d9166ca4f4d238,5d13e88c24ad5712,200,200,");
    free(plants);
}

// To the precision of the list, and of a plant in a patch.
static void assert_grown(const vast_patch *patch, char *line) {
    uint64_t id = strtoull(line, &line, 16);
    vast_placement p = {0};
    for (size_t i = 0; p.id != id; i++)
        assert_ok(vast_patch_get(patch, i, &p));
    const float values[] = {p.pos.x, p.pos.y, p.pos.z, p.rotation.x, p.rotation.y, p.rotation.z, p.rotation.w, p.scale};
    for (size_t i = 0; i < COUNT(values); i++)
        assert_near(values[i], strtod(line + 1, &line), 0.002);
}

TEST(a_rule_of_version_1_grows_the_plants_that_it_always_did) {
    take_sample(1);
    vast_quietly("bake s/world -o new.vast");
    game g = game_start("new.vast", "new.vsave");
    char *list = read_text_file("s/grown.csv", NULL);
    size_t count = 0;
    for (char *end = strchr(list, '\n'); end[1]; end = strchr(end + 1, '\n'), count++)
        assert_grown(g.patch, end + 1);
    assert_int_equal(game_standing(&g).count, count + 2);
    free(list);
    game_stop(&g);
}

static void assert_edit_bytes(void) {
    size_t size;
    char *edits = read_text_file("s/edits.bin", &size);
    game g = game_start("s/pack.vast", "new.vsave");
    game_walk_to(&g, 1900, -1900);
    assert_ok(vast_land_edits_decode(g.land, &home_cell, edits, size, NULL));
    game_walk_to(&g, 128, -128);
    assert_edited(&g);
    game_stop(&g);
    free(edits);
}

// A game may keep these in storage of its own, or send them to a player who has another release.
TEST(the_bytes_of_cells_edits_and_bodies_of_version_1_are_read_whole) {
    take_sample(1);
    size_t size;
    float heights[VAST_TILE_SAMPLES];
    char *tile = read_text_file("s/cell.tile", &size);
    assert_ok(vast_tile_decode(tile, size, heights, NULL));
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            assert_near(heights[(row + 1) * VAST_TILE_SIDE + column + 1], 300 - 100 * row + 10 * column, 0);

    vast_placement plants[2];
    vast_placed placed;
    char *cell = read_text_file("s/cell.placed", &size);
    assert_int_equal(size / sizeof *plants, COUNT(plants));
    assert_ok(vast_placed_decode(cell, size, plants, &placed, NULL));
    assert_home_plants(placed);

    assert_edit_bytes();

    vast_body body;
    vast_fixed time;
    char *packet = read_text_file("s/body.bin", &size);
    assert_ok(vast_body_read(NULL, packet, size, &body, &time, NULL));
    const vast_body sent = {{0}, parse_pos("26000ly+1mm,-2,3"), {0.5, -0.5, 0.5, 0.5}, {1, 2, 3}, {0, 0.25, 0}};
    assert_memory_equal(&body, &sent, sizeof body);
    assert_near(vast_fixed_to_double(time), 90, 0);
    free(tile);
    free(cell);
    free(packet);
}

TEST(the_bytes_of_edits_of_version_2_are_read_whole) {
    take_sample(2);
    assert_edit_bytes();

    size_t size;
    char *bytes = read_text_file("s/shape.bin", &size);
    game g = game_start("s/pack.vast", "new.vsave");
    assert_ok(vast_land_edits_decode(g.land, &(vast_cell_key){VAST_GRID_SHAPES, .x = 9}, bytes, size, NULL));
    const vast_land_shape *road = vast_land_find_shape(g.land, 9);
    const vast_pos anchor = moved((vast_pos){0}, 40, 0, -250);
    assert_true(road->order == 3 && road->outline == VAST_OUTLINE_PATH && road->point_count == 3);
    assert_true(road->effects == (VAST_EFFECT_GRADE | VAST_EFFECT_PLANTS) && road->points[2].z_m == -20);
    assert_true(road->radius_m == 4 && road->falloff_m == 6 && road->smooth_m == 32 && road->plant_share == 0);
    assert_memory_equal(&road->anchor, &anchor, sizeof anchor);
    game_stop(&g);
    free(bytes);
}

// So a new version cannot be brought in without its sample.
TEST(the_newest_sample_is_of_todays_versions_and_any_newer_is_refused) {
    _Static_assert(WORLD_VERSION == 2 && VAST_PACK_VERSION == 2 && VAST_SAVE_VERSION == 2 && VAST_CELL_VERSION == 2 &&
                       VAST_SCATTER_VERSION == 2,
                   "add a sample, and a test of it");
    take_sample(2);
    change_database("s/pack.vast", "PRAGMA user_version = 3");
    size_t size;
    char *save = read_text_file("s/save.vsave", &size);
    save[USER_VERSION_LOW_BYTE] = 3;
    write_file("s/save.vsave", save, size);
    free(save);
    vast_refuses(1, "use a newer vast", "info s/pack.vast");
    vast_refuses(1, "use a newer vast", "check s/save.vsave");
    edit_text("s/world/world.json", "      \"version\": 1", "      \"version\": 3");
    vast_refuses(1, "use a newer vast", "info s/world");
    edit_text("s/world/world.json", "\"version\": 2", "\"version\": 3, \"moons\": 3");
    uint64_t before = folder_hash("s/world");
    vast_refuses(1, "format version 3", "scatter s/world --species oak --per-hectare 1");
    assert_int_equal(folder_hash("s/world"), before);
}

RUN_TESTS(CASE(the_folder_the_pack_and_the_save_of_version_1_open_whole),
          CASE(the_folder_the_pack_and_the_save_of_version_2_open_whole),
          CASE(the_shaped_ground_of_version_2_is_read_whole_with_and_without_its_save),
          CASE(a_plant_of_version_2_is_found_by_the_id_that_its_table_gave_it),
          CASE(a_rule_of_version_1_grows_the_plants_that_it_always_did),
          CASE(the_bytes_of_cells_edits_and_bodies_of_version_1_are_read_whole),
          CASE(the_bytes_of_edits_of_version_2_are_read_whole),
          CASE(the_newest_sample_is_of_todays_versions_and_any_newer_is_refused))
