// Species that are the same built-in tree.
#include "app/support/worlds.h"

#include <sys/stat.h>

// Every third is a fir, from the second on, and the rest are oaks. Gives the size of the pack.
static long bake_species(const char *world, int count) {
    char line[100];
    FILE *table = fopen("trees.csv", "w");
    fputs("x,y,species\n", table);
    for (int i = 0; i < count; i++)
        fprintf(table, "%d,%d,%03d %s\n", i % 20 * 10, i / 20 * 10, i, i % 3 == 1 ? "fir" : "kind");
    assert_int_equal(fclose(table), 0);
    snprintf(line, sizeof line, "import plants trees.csv %s", world);
    vast_quietly(line);
    snprintf(line, sizeof line, "bake %s -o a.vast", world);
    vast_quietly(line);
    struct stat status;
    assert_int_equal(stat("a.vast", &status), 0);
    return status.st_size;
}

TEST(five_hundred_species_take_little_more_room_than_two_and_each_has_its_model) {
    enter_scratch_folder();
    long two = bake_species("two", 2);
    assert_in_range(bake_species("many", 500), two, two + 500 * 400);
    vast_pack *pack;
    const vast_model *model;
    size_t vertex_counts[2];
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    for (size_t i = 0; i < 500; i++) {
        assert_ok(vast_pack_model(pack, i, VAST_AXES_Y_UP, &model, NULL));
        assert_int_equal(model->key, vast_pack_describe(pack)->species_keys[i]);
        assert_int_equal(strtol(model->name, NULL, 10), i);
        assert_int_equal(model->shared_from, i < 2 ? 0 : i % 3 == 1 ? 2 : 1);
        if (i < 2)
            vertex_counts[i] = model->vertex_count;
        assert_int_equal(model->vertex_count, vertex_counts[i % 3 == 1]);
    }
    assert_int_not_equal(vertex_counts[0], vertex_counts[1]);
    vast_pack_close(pack);
}

static void assert_rebakes_as_a_full_bake_would(size_t species, uint64_t shared_from, double height_m) {
    vast_quietly("bake w -o a.vast");
    (void)remove("full.vast");
    vast_quietly("bake w -o full.vast");
    assert_int_equal(run_command("cmp a.vast full.vast").status, 0);
    vast_pack *pack;
    const vast_model *model;
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    assert_ok(vast_pack_model(pack, species, VAST_AXES_Y_UP, &model, NULL));
    assert_int_equal(model->shared_from, shared_from);
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < model->vertex_count; i++)
        low = fmin(low, model->vertices[i].pos.y), high = fmax(high, model->vertices[i].pos.y);
    assert_near(high - low, height_m, 1e-4);
    assert_near(vast_pack_describe(pack)->species[species].centre.y, (low + high) / 2, 1e-4);
    vast_pack_close(pack);
}

TEST(an_incremental_bake_follows_changes_to_the_species_that_others_share) {
    enter_scratch_folder();
    bake_species("w", 4);
    edit_text("w/world.json", "\"003 kind\"", "\"003 kind\", \"height_m\": 7");
    assert_rebakes_as_a_full_bake_would(3, 1, 7);
    edit_text("w/world.json", "\"000 kind\"", "\"000 kind\", \"height_m\": 40");
    assert_rebakes_as_a_full_bake_would(3, 1, 7);
    edit_text("w/world.json", "000 kind", "000 fir");
    assert_rebakes_as_a_full_bake_would(3, 3, 7);
    write_text("card.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    vast("import model card.obj w --name '002 kind'");
    assert_rebakes_as_a_full_bake_would(3, 0, 7);
}

RUN_TESTS(CASE(five_hundred_species_take_little_more_room_than_two_and_each_has_its_model),
          CASE(an_incremental_bake_follows_changes_to_the_species_that_others_share))
