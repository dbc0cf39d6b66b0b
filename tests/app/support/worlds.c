#include "app/support/worlds.h"
#include "base/files.h"
#include "cli/commands.h"
#include "world/bake/terrain_tiles.h"

#include <fcntl.h>
#include <unistd.h>

#define SEED                                                                                                           \
    "{\"version\": 1, \"id\": \"00000000000000aa\", \"surface\": \"flat\", \"cell_m\": 256, \"map\": {\"x\": 0, "      \
    "\"y\": 0}}"

enum { MOST_WORDS = 32 };

int vast_here(const char *line) {
    path copy = path_format("%s", line);
    char *rest = copy.text, *words[MOST_WORDS + 1] = {0};
    for (size_t count = 0; rest && count < MOST_WORDS; count++)
        words[count] = strsep(&rest, " ");
    return commands_dispatch(words);
}

void vast_quietly(const char *line) {
    int kept = dup(STDERR_FILENO), log = open("here.err", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    dup2(log, STDERR_FILENO);
    int status = vast_here(line);
    dup2(kept, STDERR_FILENO);
    close(kept);
    close(log);
    if (status)
        fail_msg("vast %s\nended with %d:\n%s", line, status, read_text_file("here.err", NULL));
}

void make_small_world(void) {
    enter_scratch_folder();
    write_text("slope.asc", "ncols 3\nnrows 3\nxllcenter 0\nyllcenter 0\ncellsize 1000\n"
                            "300 310 320\n200 210 220\n100 110 120\n");
    write_text("tree.obj", "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 6 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n");
    write_text("plants.csv", "x,y,species\n10,20,oak\n30,40,birch\n300,50,oak\n600,60,oak\n1100,1100,birch\n");
    write_file("w/world.json", SEED, strlen(SEED));
    vast_quietly("import terrain slope.asc w");
    vast_quietly("import model tree.obj w --name oak");
    vast_quietly("import model tree.obj w --name birch --height 9");
    vast_quietly("import plants plants.csv w");
}

void write_file(const char *file, const void *data, size_t size) {
    assert_true(file_write(file, data, size, &(vast_error){0}));
}

void write_noise(const char *file, size_t size) {
    uint64_t *words = allocate(size / sizeof *words + 1, sizeof *words);
    for (size_t i = 0; i <= size / sizeof *words; i++)
        words[i] = random_bits();
    write_file(file, words, size);
    free(words);
}

void edit_text(const char *file, const char *from, const char *to) {
    char *text = read_text_file(file, NULL), *found = strstr(text, from), *edited;
    assert_contains(text, from);
    assert_true(asprintf(&edited, "%.*s%s%s", (int)(found - text), text, to, found + strlen(from)) >= 0);
    write_text(file, edited);
    free(edited);
    free(text);
}

static bool copy_one(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status, (void)error;
    const char *const *ends = user;
    path from = path_format("%s/%s", ends[0], name), to = path_format("%s/%s", ends[1], name);
    size_t size;
    char *content = read_text_file(from.text, &size);
    write_file(to.text, content, size);
    free(content);
    return true;
}

void copy_folder(const char *from, const char *to) {
    folder_remove(to);
    assert_true(folder_walk(from, copy_one, (const char *[]){from, to}, &(vast_error){0}));
}

static uint64_t hash_tiles(uint64_t hash, const vast_land_source *source, const vast_pack_info *info) {
    const vast_ground_desc *ground = info->ground;
    terrain_tiles tiles = {0};
    float heights[VAST_TILE_SAMPLES];
    assert_true(!source->heights ||
                terrain_tiles_list(&tiles, info->layout, ground->insets, ground->inset_count, &(vast_error){0}));
    for (size_t i = 0; i < tiles.count; i++) {
        const vast_cell_key key = terrain_tiles_at(&tiles, i);
        assert_ok(source->heights(source->user, &key, heights, NULL));
        hash = vast_hash(hash, heights, sizeof heights);
    }
    free(tiles.fine.items);
    const double figures[] = {(double)info->void_count, info->peak_x_m, info->peak_z_m};
    return vast_hash(vast_hash(hash, figures, sizeof figures), ground->insets,
                     ground->inset_count * sizeof *ground->insets);
}

static uint64_t hash_entry(uint64_t hash, vast_pack *pack, const vast_land_source *source, const vast_cell_key *key) {
    const vast_cell_key ballast = vast_cell_key_named("ballast");
    vast_placed placed = {0};
    vast_cell_files cell = {0};
    const vast_model *model;
    if (key->grid == VAST_GRID_MODEL) {
        assert_ok(vast_pack_model(pack, key->x, VAST_AXES_Y_UP, &model, NULL));
        return vast_hash(hash, model->vertices, model->vertex_count * sizeof *model->vertices);
    }
    if (key->grid == VAST_GRID_MATERIAL) {
        const vast_material_look *look;
        assert_ok(vast_pack_material(pack, key->x, &look, NULL));
        hash = vast_hash(hash, look->colour, sizeof look->colour);
        return vast_hash(hash, look->texture.pixels, (size_t)look->texture.width * look->texture.height * 4);
    }
    assert_ok(source->placed(source->user, key, &placed, NULL));
    if (memcmp(key, &ballast, sizeof ballast) != 0)
        assert_ok(vast_pack_files(pack, key, &cell, NULL));
    for (size_t i = 0; i < cell.count; i++)
        hash = vast_hash(vast_hash(hash, cell.files[i].name, strlen(cell.files[i].name)), cell.files[i].bytes,
                         cell.files[i].size);
    return vast_hash(hash, placed.plants, placed.count * sizeof *placed.plants);
}

uint64_t pack_hash(const char *file) {
    vast_pack *pack;
    vast_error error;
    if (vast_pack_open(NULL, file, &pack, &error) != VAST_OK)
        fail_msg("%s: %s", file, error.message);
    const vast_pack_info *info = vast_pack_describe(pack);
    vast_land_source source = {.struct_size = sizeof source};
    vast_pack_source(pack, &source);
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(pack, &count);
    const double figures[] = {(double)info->placed_count, info->start_x_m, info->start_z_m, info->max_height_m};
    uint64_t hash = vast_hash(vast_hash(info->stamp, figures, sizeof figures), entries, count * sizeof *entries);
    hash = vast_hash(hash, info->species, info->species_count * sizeof *info->species);
    hash = vast_hash(hash, info->rules, info->rule_count * sizeof *info->rules);
    hash = hash_tiles(hash, &source, info);
    for (size_t i = 0; i < count; i++)
        hash = hash_entry(hash, pack, &source, &entries[i].key);
    vast_pack_close(pack);
    return hash;
}
