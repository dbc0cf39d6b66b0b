#include "world/cells/cells.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { SPECIES_GUESSES = 1024 };

static path cell_file(const vast_cell_key *key) {
    return path_format("cells/%" PRId64 "_%" PRId64 "/plants.csv", key->x, key->z);
}

bool cell_of_file(const char *name, vast_cell_key *key) {
    char *end;
    *key = (vast_cell_key){.grid = VAST_GRID_PLANTS, .x = strtoll(name, &end, 10)};
    if (*end == '_')
        key->z = strtoll(end + 1, NULL, 10);
    path expected = cell_file(key);
    return strcmp(expected.text + strlen("cells/"), name) == 0;
}

int cell_compare(const void *a, const void *b) {
    const vast_cell_key *first = a, *second = b;
    if (first->z != second->z)
        return first->z < second->z ? -1 : 1;
    return (first->x > second->x) - (first->x < second->x);
}

static bool list_file(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status, (void)error;
    cell_keys *keys = user;
    vast_cell_key key;
    if (cell_of_file(name, &key))
        PUSH(*keys, key);
    return true;
}

bool cells_list(const world *w, cell_keys *keys, vast_error *error) {
    path cells = path_format("%s/cells", w->folder.root.text);
    TRY(folder_walk(cells.text, list_file, keys, error));
    if (keys->count)
        qsort(keys->items, keys->count, sizeof *keys->items, cell_compare);
    return true;
}

typedef struct scan {
    const world *w;
    const vast_cell_key *key;
    cell_visitor *visit;
    table_fault *fault;
    void *user;
    size_t count;
    uint16_t guesses[SPECIES_GUESSES]; // By the low bits of its key, the species that was last found.
} scan;

static bool scan_row(void *user, table_row *row, vast_error *error) {
    scan *s = user;
    map_plant plant;
    TRY(plant_line_read(row, &plant, error));
    uint64_t key = 0;
    bool whole = key_parse(row->fields[PLANT_SPECIES], &key, error);
    size_t species = s->guesses[key % SPECIES_GUESSES];
    if (!whole || species >= s->w->species.count || s->w->species.items[species].key != key)
        TRY(world_species_keyed(s->w, row->fields[PLANT_SPECIES], &species, error) || blame(error, "the species' key"));
    plant.species = s->guesses[key % SPECIES_GUESSES] = (uint16_t)species;
    vast_cell_key home = plant_cell(s->w, &plant);
    if (cell_compare(&home, s->key) != 0) {
        path belongs = cell_file(&home);
        return fail(error, "the plant lies outside this cell; move its line to %s", belongs.text);
    }
    if (++s->count == MOST_CELL_PLANTS + 1)
        return fail(error, "a cell holds at most %d plants", MOST_CELL_PLANTS);
    s->visit(s->user, row->line, &plant);
    return true;
}

static void scan_fault(void *user, const vast_error *error) {
    const scan *s = user;
    s->fault(s->user, error);
}

bool cell_scan(const world *w, const vast_cell_key *key, cell_visitor *visit, table_fault *fault, void *user,
               vast_error *error) {
    path name = cell_file(key), file = path_format("%s/%s", w->folder.root.text, name.text);
    scan s = {.w = w, .key = key, .visit = visit, .fault = fault, .user = user};
    return access(file.text, F_OK) != 0 || table_scan(file.text, plant_line_columns, PLANT_LINE_COLUMNS, scan_row,
                                                      fault ? scan_fault : NULL, &s, error);
}

static void keep_plant(void *user, size_t line, const map_plant *plant) {
    (void)line;
    map_plants *plants = user;
    PUSH(*plants, *plant);
}

// They are nearly always in order already.
static void sort_by_id(map_plant *plants, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (plants[i - 1].id > plants[i].id) {
            qsort(plants, count, sizeof *plants, plant_compare_ids);
            return;
        }
}

bool cell_read(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error) {
    size_t first = plants->count;
    TRY(cell_scan(w, key, keep_plant, NULL, plants, error));
    if (plants->count > first)
        sort_by_id(plants->items + first, plants->count - first);
    for (size_t i = first + 1; i < plants->count; i++)
        if (plants->items[i - 1].id == plants->items[i].id) {
            path name = cell_file(key);
            key_text id = key_format(plants->items[i].id);
            return fail(error, "%s/%s: the id %s is repeated; give one of its lines another", w->folder.root.text,
                        name.text, id.text);
        }
    return true;
}

bool cell_write(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error) {
    path name = cell_file(key), staged = folder_staged(&w->folder, name.text);
    if (plants->count > MOST_CELL_PLANTS)
        return fail(error, "%s would have %zu plants, and the limit is %d", name.text, plants->count, MOST_CELL_PLANTS);
    FILE *file = file_create(staged.text, error);
    if (!file)
        return false;
    sort_by_id(plants->items, plants->count);
    bool with_origin = false;
    for (size_t i = 0; i < plants->count; i++)
        with_origin |= plants->items[i].origin.table != 0;
    fputs(with_origin ? PLANT_ORIGIN_HEADER : PLANT_LINE_HEADER, file);
    for (size_t i = 0; i < plants->count; i++)
        plant_line_write(file, &plants->items[i], w->species.items[plants->items[i].species].key, with_origin);
    return file_finish(file, staged.text, error);
}
