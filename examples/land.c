// A land from a pack, with a save: fell a tree, start again, and it is still gone.
// It makes two files in the current folder, and removes them.
#include <stdio.h>
#include <stdlib.h>
#include <vast/store.h>

#define PACK_FILE "land_example.vast"
#define SAVE_FILE "land_example.vsave"

static vast_error error;

static void must(vast_result result) {
    if (result == VAST_OK)
        return;
    fprintf(stderr, "%s\n", error.code ? error.message : vast_result_text(result));
    exit(1);
}

// Level ground with pines scattered on it, without end. A real pack comes from `vast bake`.
static void write_pack(void) {
    vast_layout layout = {.struct_size = sizeof layout};
    vast_species pine = {.struct_size = sizeof pine, .radius_m = 9, .shape = {VAST_SHAPE_CAPSULE, 0.3f, .b.y = 8}};
    vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 1, .per_hectare = 400};
    vast_pack_info info = {sizeof info,        .world_id = 42, .layout = &layout, .species = &pine,
                           .species_count = 1, .rules = &rule, .rule_count = 1};
    vast_pack_writer *writer;
    must(vast_pack_writer_create(NULL, PACK_FILE, &writer, &error));
    must(vast_pack_writer_commit(writer, &info, &error));
    vast_pack_writer_destroy(writer);
}

// One run of the game. Returns how far the player was from the tree that it felled.
static double play(void) {
    vast_pack *pack;
    vast_land *land;
    vast_loader *loader;
    vast_save *save;
    vast_land_desc desc = {.struct_size = sizeof desc};
    vast_land_source source = {.struct_size = sizeof source};
    must(vast_pack_open(NULL, PACK_FILE, &pack, &error));
    must(vast_pack_land(pack, &desc));
    must(vast_pack_source(pack, &source));
    must(vast_land_create(&desc, &land, &error));
    must(vast_loader_create(land, &source, &loader, &error));
    must(vast_save_open(NULL, SAVE_FILE, vast_pack_describe(pack)->world_id, &save, &error));
    must(vast_save_restore(save, land, &error));

    // Nothing is drawn, so it needs only the ground and the plants within the axe's reach.
    vast_observer player = {.struct_size = sizeof player, .physics_radius_m = 100};
    must(vast_pos_from_metres(&(vast_dvec3){0, 1, 0}, &player.pos));
    must(vast_land_fill(land, loader, &player, 1, &error));
    vast_ray axe = {
        .struct_size = sizeof axe, .from = player.pos, .direction = {1, 0, 0}, .length_m = 99, .radius_m = 1};
    vast_land_hit hit;
    must(vast_land_ray(land, &axe, &hit, &error));
    must(vast_land_fell(land, &hit.plant, NULL, &error));
    must(vast_save_commit(save, land, NULL, 0, &error));
    printf("Felled the first tree to the east, %.1f m away.\n", hit.distance_m);

    vast_save_close(save);
    vast_loader_destroy(loader);
    vast_land_destroy(land);
    vast_pack_close(pack);
    return hit.distance_m;
}

static void remove_files(void) {
    remove(PACK_FILE);
    remove(SAVE_FILE);
}

int main(void) {
    remove_files();
    write_pack();
    double first_m = play(), second_m = play();
    remove_files();
    return second_m > first_m ? 0 : 1;
}
