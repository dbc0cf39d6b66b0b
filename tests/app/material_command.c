// `vast material`, and what a pack then holds.
#include "app/support/worlds.h"
#include "base/files.h"

#include <stb_image_write.h>
#include <unistd.h>

static vast_pack *pack;

static const vast_pack_info *baked(void) {
    vast_pack_close(pack);
    vast_quietly("bake w -o w.vast");
    assert_ok(vast_pack_open(NULL, "w.vast", &pack, NULL));
    return vast_pack_describe(pack);
}

static const vast_material_look *look_of(size_t material) {
    const vast_material_look *look;
    assert_ok(vast_pack_material(pack, material, &look, NULL));
    return look;
}

static size_t image_count(void) {
    size_t count = 0;
    for (const char *c = run_command("find w -path w/images/*").out; *c; c++)
        count += *c == '\n';
    return count;
}

static const uint8_t chequer[] = {200, 0, 40, 0, 100, 40, 0, 100, 40, 200, 0, 40};

TEST(the_first_with_no_limits_covers_the_rest_and_a_later_one_is_only_painted) {
    make_small_world();
    assert_contains(vast("material w rock --slope 30,90").err, "lies on slopes from 30 to 90 degrees");
    assert_contains(vast("material w mud --painted").err, "only where a shape paints it\n");
    vast_quietly("shape w --disc 500,500,9 --material rock");
    baked();
    assert_contains(vast("material w meadow").err, "covers all the ground");
    assert_contains(vast("material w road").err, "since \"meadow\" covers the rest");
    assert_contains(vast("material w sand --altitude -20,3ft --slope 0,10 --grass 0.25").err,
                    "between -20 and 0.9144 m");
    const vast_pack_info *info = baked();
    const vast_ground_material *all = info->ground->materials;
    static const char *const names[] = {"meadow", "rock", "mud", "road", "sand"};
    assert_int_equal(info->ground->material_count, COUNT(names));
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_string_equal(info->material_names[i], names[i]);
        assert_int_equal(all[i].only_painted, i == 2 || i == 3);
    }
    assert_int_equal(info->ground->shapes->material, 1);
    assert_near(all[1].min_slope, 1 / sqrt(3), 1e-12);
    assert_true(all[1].max_slope == 0 && all[4].min_altitude_m == -20 && all[4].bare_share == 0.75);
}

TEST(the_same_name_changes_only_what_is_given) {
    make_small_world();
    vast_quietly("material w scree --slope 20,45 --altitude 100,200 --colour #102030 --repeat 7");
    uint64_t key = baked()->ground->materials->key;
    assert_contains(vast("material w scree --altitude none").err,
                    "changed \"scree\", which lies on slopes from 20 to 45 degrees\n");
    const vast_ground_material *scree = baked()->ground->materials;
    assert_true(scree->key == key && scree->max_altitude_m == 0 && look_of(0)->repeat_m == 7);
    assert_memory_equal(look_of(0)->colour, ((uint8_t[]){16, 32, 48, 255}), 4);
    uint64_t before = folder_hash("w");
    vast_quietly("material w scree");
    assert_int_equal(folder_hash("w"), before);
}

TEST(a_name_suggests_a_colour_and_whether_grass_grows) {
    make_small_world();
    static const char *const names[] = {"grass", "'Wet Sand'", "snow", "'forest road'", "zorbium", "quux"};
    for (size_t i = 0; i < COUNT(names); i++)
        vast("material w %s", names[i]);
    const vast_ground_material *all = baked()->ground->materials;
    uint8_t colours[COUNT(names)][4];
    for (size_t i = 0; i < COUNT(names); i++) {
        memcpy(colours[i], look_of(i)->colour, 4);
        assert_true(look_of(i)->texture.width == 0 && all[i].bare_share == (i > 0));
    }
    assert_true(colours[0][1] > colours[0][0] && colours[0][1] > colours[0][2]);
    assert_true(colours[1][0] > 180 && colours[1][0] > colours[1][2] + 40 && colours[2][2] > 230);
    assert_int_not_equal(memcmp(colours[4], colours[5], 3), 0);
}

TEST(a_texture_is_copied_in_baked_alone_and_removed_when_nothing_has_it) {
    make_small_world();
    assert_true(stbi_write_png("a.png", 2, 2, 3, chequer, 0) &&
                stbi_write_jpg("b.jpeg", 1, 1, 1, (uint8_t[]){90}, 100));
    vast_quietly("material w soil --texture a.png");
    vast_quietly("material w rock --texture a.png --slope 30,90");
    vast_quietly("shape w --disc 500,500,9 --material rock");
    assert_int_equal(remove("a.png"), 0);
    baked();
    const vast_material_look *look = look_of(0);
    assert_true(look->texture.width == 2 && look->texture.height == 2 && look->repeat_m == 4 && image_count() == 1);
    assert_memory_equal(look->texture.pixels, ((uint8_t[]){200, 0, 40, 255, 0, 100, 40, 255}), 8);
    // Half of the light of 200, and of 100.
    assert_memory_equal(look->colour, ((uint8_t[]){146, 71, 40, 255}), 4);

    vast_quietly("material w rock --texture b.jpeg");
    outcome again = vast("bake w -o w.vast --json");
    assert_true(figure(again, "materials.baked") == 1 && figure(again, "materials.kept") == 1);
    assert_true(figure(again, "shapes.baked") + figure(again, "terrain.baked") + figure(again, "models.baked") == 0);
    vast_quietly("material w soil --colour 505050");
    baked();
    assert_near(look_of(1)->texture.pixels[2], 90, 1);
    look = look_of(0);
    for (int channel = 0; channel < 3; channel++)
        assert_near(look->colour[channel], 0x50, 1);
    assert_true(look->texture.pixels[0] > 100 && look->texture.pixels[4] == 0 && image_count() == 2);
    vast_quietly("material w soil --texture none");
    assert_int_equal(image_count(), 1);
    vast_quietly("check w");
    run_command("find w/images -type f -delete");
    vast_refuses(1, ".jpg: world.json names it", "check w");
}

TEST(an_image_says_where_it_lies) {
    make_small_world();
    assert_true(stbi_write_png("mask.png", 2, 1, 1, (uint8_t[]){0, 255}, 0));
    assert_contains(vast("material w moss --image mask.png --image-area -100,0,300,50").err,
                    "where its image is white");
    const vast_pack_info *info = baked();
    assert_true(info->image_count == 1 && info->ground->materials->image == 1);
    assert_true(info->images->u_m + info->map_x == -100 && info->images->width_m == 400 &&
                info->images->pixels[1] == 255);
    vast_quietly("material w moss --painted");
    assert_true(baked()->image_count == 0 && access("w/images", F_OK) != 0);
}

TEST(a_bad_material_is_refused_with_its_cause_and_changes_nothing) {
    make_small_world();
    assert_true(stbi_write_png("a.png", 2, 2, 3, chequer, 0));
    copy_start("a.png", "cut.png", 45);
    uint64_t before = folder_hash("w");
    vast_refuses(1, "cut.png: it is damaged or cut off", "material w a --texture cut.png");
    vast_refuses(1, "not a JPEG or a PNG", "material w a --texture tree.obj");
    vast_refuses(1, "gone.jpg", "material w a --texture gone.jpg");
    vast_refuses(1, "\"red\" is not a colour", "material w a --colour red");
    vast_refuses(2, "0 to 90", "material w a --slope 30,120");
    vast_refuses(2, "less than MAX", "material w a --altitude 5,-5");
    vast_refuses(2, "takes no limits", "material w a --painted --slope 1,2");
    vast_refuses(1, "repeat_m", "material w a --texture a.png --repeat 1ly");
    assert_int_equal(folder_hash("w"), before);
    for (int i = 0; i < VAST_MAX_MATERIALS; i++)
        vast_quietly(path_format("material w m%d", i).text);
    vast_refuses(1, "at most 64 materials", "material w more");
    assert_int_equal(baked()->ground->material_count, VAST_MAX_MATERIALS);
    vast_pack_close(pack);
    pack = NULL;
    edit_text("w/world.json", "\"m1\"", "\"m0\"");
    vast_refuses(1, "entry 2 of \"materials\": another material is \"m0\" too", "check w");
}

RUN_TESTS(CASE(the_first_with_no_limits_covers_the_rest_and_a_later_one_is_only_painted),
          CASE(the_same_name_changes_only_what_is_given), CASE(a_name_suggests_a_colour_and_whether_grass_grows),
          CASE(a_texture_is_copied_in_baked_alone_and_removed_when_nothing_has_it), CASE(an_image_says_where_it_lies),
          CASE(a_bad_material_is_refused_with_its_cause_and_changes_nothing))
