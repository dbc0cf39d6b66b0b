#include "world/pack_check/pack_check.h"
#include "base/lfs.h"
#include "base/number.h"
#include "platform/progress.h"
#include "world/pack_check/shaped_cells.h"

#include <inttypes.h>

// Past this, a terrain is more likely missing than damaged here and there.
enum { MOST_BAD_TILES = 1000, MOST_BAD_CELLS = 100 };

typedef struct pack_check {
    vast_pack *pack;
    const char *name;
    faults *found;
    land_reader ground; // With no loader, cells are only read.
    ARRAY(uint64_t) ids;
    float low_m, high_m; // Of the terrain.
    size_t bad_tiles, bad_cells;
} pack_check;

static void note_heights(pack_check *c, const float *heights) {
    for (size_t i = 0; c->ground.loader && i < VAST_TILE_SAMPLES; i++) {
        c->low_m = heights[i] < c->low_m ? heights[i] : c->low_m;
        c->high_m = heights[i] > c->high_m ? heights[i] : c->high_m;
    }
}

// False once there are too many faults to go on.
static bool check_range(pack_check *c, uint32_t level, const vast_cell_range *range, int64_t period) {
    float heights[VAST_TILE_SAMPLES];
    vast_error error;
    for (int64_t z = range->min[2]; z <= range->max[2]; z++)
        for (int64_t x = range->min[0]; x <= range->max[0]; x++) {
            const vast_cell_key key = {VAST_GRID_TERRAIN, level, period ? (x % period + period) % period : x, 0, z};
            if (c->ground.source.heights(c->ground.source.user, &key, heights, &error) == VAST_OK) {
                note_heights(c, heights);
                continue;
            }
            faults_error(c->found, "%s: terrain tile %" PRId64 ", %" PRId64 " of level %d: %s%s", c->name, key.x, key.z,
                         (int)level, error.message, ++c->bad_tiles == MOST_BAD_TILES ? "; the rest were not read" : "");
            if (c->bad_tiles == MOST_BAD_TILES)
                return false;
        }
    return true;
}

static void check_tiles(pack_check *c) {
    const vast_pack_info *info = vast_pack_describe(c->pack);
    vast_cell_range range;
    int64_t period = 0; // Of level 0, round a ring.
    bool going = c->ground.source.heights;
    for (uint32_t level = 0; going && vast_layout_tiles(info->layout, level, &range, NULL) == VAST_OK; level++) {
        if (!level && info->layout->ring_radius_m != 0)
            period = range.max[0] - range.min[0] + 1;
        going = check_range(c, level, &range, 0);
    }
    for (size_t i = 0; i < info->ground->inset_count; i++)
        for (int32_t level = -1;
             going && vast_layout_inset_tiles(info->layout, &info->ground->insets[i], level, &range, NULL) == VAST_OK;
             level--)
            going = check_range(c, (uint32_t)level, &range, period << -level);
}

static bool check_ids(pack_check *c, const vast_placed *placed, vast_error *error) {
    RESERVE(c->ids, placed->count);
    for (size_t i = 0; i < placed->count; i++)
        c->ids.items[i] = placed->plants[i].id;
    qsort(c->ids.items, placed->count, sizeof *c->ids.items, compare_words);
    for (size_t i = 1; i < placed->count; i++)
        if (c->ids.items[i] == c->ids.items[i - 1])
            return fail(error, "the id %016" PRIx64 " is repeated", c->ids.items[i]);
    return true;
}

static bool check_plants(pack_check *c, const vast_pack_entry *entry, vast_error *error) {
    vast_placed placed = {0};
    TRY_VAST(c->ground.source.placed(c->ground.source.user, &entry->key, &placed, error));
    if (placed.count != entry->plant_count)
        return fail(error, "it has %zu plants, and the pack lists %u", placed.count, entry->plant_count);
    if (!c->ground.loader || !placed.count)
        return true;
    TRY(check_ids(c, &placed, error));
    if (!load_cell_to_check(&c->ground, &entry->key, error))
        faults_error(c->found, "%s: %s", c->name, error->message);
    return true;
}

static bool check_files(pack_check *c, const vast_cell_key *key, vast_error *error) {
    vast_cell_files files = {0};
    TRY_VAST(vast_pack_files(c->pack, key, &files, error));
    for (size_t i = 0; c->ground.loader && i < files.count; i++)
        TRY(lfs_refuse_pointer_bytes(files.files[i].name, files.files[i].bytes, files.files[i].size, error));
    return true;
}

static bool note_bad_cell(void *user, const vast_cell_key *key, vast_error *error) {
    pack_check *c = user;
    const vast_pack_entry *entry = vast_pack_find(c->pack, key);
    // One with placed plants has been reported already.
    if (!entry || !entry->plant_count)
        faults_error(c->found, "%s: %s%s", c->name, error->message,
                     ++c->bad_cells == MOST_BAD_CELLS ? "; no more were looked for" : "");
    return c->bad_cells < MOST_BAD_CELLS;
}

static void check_shaped(pack_check *c) {
    const vast_pack_info *info = vast_pack_describe(c->pack);
    shaped_search search = {.ground = &c->ground,
                            .layout = info->layout,
                            .shapes = info->ground->shapes,
                            .shape_count = info->ground->shape_count,
                            .cell_plants = rules_cell_plants(info->rules, info->rule_count, info->layout->cell_m),
                            .area = {-INFINITY, -INFINITY, INFINITY, INFINITY},
                            .fault = note_bad_cell,
                            .user = c};
    shaped_cells_load(&search, &(vast_error){0});
    if (search.loads >= MOST_SHAPED_LOADS && !c->found->errors.count)
        faults_warn(c->found, "%s: " SHAPED_LOADS_WARNING, c->name, MOST_SHAPED_LOADS);
}

// A fault of a rule shows in any cell, and one of the ground only where that is steep. A tile that cannot be read has
// been reported already.
static void check_scattered(pack_check *c) {
    const vast_layout *layout = vast_pack_describe(c->pack)->layout;
    const vast_cell_key any = {.grid = VAST_GRID_PLANTS};
    vast_cell_range tiles;
    vast_error error;
    if (c->high_m - c->low_m >= SAFE_RELIEF_M && vast_layout_tiles(layout, 0, &tiles, NULL) == VAST_OK)
        steep_cells_load(&c->ground, layout, &tiles, note_bad_cell, c, &error);
    if (!c->found->errors.count)
        check_shaped(c);
    if (!c->found->errors.count && !load_cell_to_check(&c->ground, &any, &error))
        note_bad_cell(c, &any, &error);
}

static void check_entries(pack_check *c) {
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(c->pack, &count);
    progress shown = progress_start("checking the pack", count);
    vast_error error;
    for (size_t i = 0; i < count; i++) {
        const vast_cell_key *key = &entries[i].key;
        const char *kind = key->grid == VAST_GRID_NAMED ? "named cell" : "cell";
        if (key->grid == VAST_GRID_PLANTS && !check_plants(c, &entries[i], &error))
            faults_error(c->found, "%s: the plants of cell %" PRId64 "_%" PRId64 ": %s", c->name, key->x, key->z,
                         error.message);
        if (!check_files(c, key, &error))
            faults_error(c->found, "%s: the files of %s %" PRId64 "_%" PRId64 ": %s", c->name, kind, key->x, key->z,
                         error.message);
        progress_show(&shown, i + 1);
    }
    progress_end(&shown);
}

static void read_all(pack_check *c) {
    vast_error error;
    const vast_model *read;
    check_tiles(c);
    for (size_t i = 0; i < vast_pack_describe(c->pack)->species_count; i++)
        if (vast_pack_model(c->pack, i, VAST_AXES_Y_UP, &read, &error) != VAST_OK)
            faults_error(c->found, "%s: the model of species %zu: %s", c->name, i + 1, error.message);
    const vast_pack_info *info = vast_pack_describe(c->pack);
    const vast_material_look *look;
    for (size_t i = 0; i < info->ground->material_count; i++)
        if (vast_pack_material(c->pack, i, &look, &error) != VAST_OK)
            faults_error(c->found, "%s: the material \"%s\": %s", c->name, info->material_names[i], error.message);
    check_entries(c);
    free(c->ids.items);
}

void check_pack(vast_pack *pack, const char *name, faults *found) {
    pack_check c = {.pack = pack, .name = name, .found = found, .low_m = INFINITY, .high_m = -INFINITY};
    vast_error error;
    if (!land_reader_open(&c.ground, pack, &error))
        faults_error(found, "%s: its layout, species, rules or ground: %s", name, error.message);
    read_all(&c);
    if (c.ground.loader && vast_pack_describe(pack)->rule_count)
        check_scattered(&c);
    land_reader_close(&c.ground);
}

bool pack_is_whole(vast_pack *pack) {
    faults found = {0};
    pack_check c = {.pack = pack, .name = "", .found = &found, .ground.source.struct_size = sizeof c.ground.source};
    vast_pack_source(pack, &c.ground.source);
    read_all(&c);
    bool whole = !found.errors.count;
    faults_release(&found);
    return whole;
}
