// A plant whose id is there already is replaced, so importing a file twice is importing it once.
#include "base/number.h"
#include "platform/threads.h"
#include "world/cells/sorter.h"
#include "world/import/plant_table.h"
#include "world/terrain/heightfield.h"

#include <math.h>
#include <string.h>

// An elevation this far from every height of the terrain is more likely a mistake than a choice.
#define ADRIFT_M 50

typedef struct addition {
    world *w;
    vast_layout layout;
    double lowest_m, highest_m; // Of the terrain.
    cell_sorter sorter;
    ARRAY(uint64_t) named; // The ids that the table gave. Those plants may have come from any cell.
    cell_keys cells;
    size_t count, strays, adrift;
    double west, east, south, north;

    monitor *lock; // Over the rest, while the cells are merged.
    size_t replaced, failed_cell;
    vast_error failure;
} addition;

static bool add_plant(void *user, const map_plant *plant, bool named, vast_error *error) {
    addition *a = user;
    a->count++;
    if (named)
        PUSH(a->named, plant->id);
    a->west = fmin(a->west, plant->x), a->east = fmax(a->east, plant->x);
    a->south = fmin(a->south, plant->y), a->north = fmax(a->north, plant->y);
    if (a->layout.columns) {
        a->strays += !heightfield_covers(&a->layout, plant->x - a->w->map_x, a->w->map_y - plant->y);
        a->adrift +=
            !plant->grounded && (plant->height < a->lowest_m - ADRIFT_M || plant->height > a->highest_m + ADRIFT_M);
    }
    return cell_sorter_add(&a->sorter, plant, error);
}

static int compare_wholly(const void *a, const void *b) {
    int order = plant_compare_ids(a, b);
    return order ? order : plant_compare_values(a, b);
}

// Stems that share a place get a chain of hashes, whatever the order of their rows.
static void separate_ids(map_plants *plants) {
    for (bool shared = plants->count > 1; shared;) {
        map_plant *p = plants->items;
        qsort(p, plants->count, sizeof *p, compare_wholly);
        shared = false;
        for (size_t i = 1, first = 0; i < plants->count; i++)
            if (p[i].id == p[first].id)
                p[i].id = plant_next_id(p[i - 1].id), shared = true;
            else
                first = i;
    }
}

// What the bake would refuse, as far as it can be told without the ground at each plant.
static bool check_relief(const addition *a, const map_plants *plants, vast_error *error) {
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < plants->count; i++) {
        const map_plant *plant = &plants->items[i];
        lowest = fmin(lowest, plant->height + (plant->grounded ? a->highest_m : 0));
        highest = fmax(highest, plant->height + (plant->grounded ? a->lowest_m : 0));
    }
    return !(highest - lowest >= MOST_RELIEF_M) ||
           fail(error, "the plants near %.10g, %.10g would stand from %g to %g m, and a cell spans under %d m",
                plants->items->x, plants->items->y, lowest, highest, MOST_RELIEF_M);
}

static bool join_plants(const addition *a, const vast_cell_key *key, map_plants *old, map_plants *added,
                        size_t *replaced, vast_error *error) {
    TRY(cell_read(a->w, key, old, error) && cell_sorter_read(&a->sorter, key, added, error));
    separate_ids(added);
    size_t count = added->count, same = 0;
    for (size_t i = 0, next = 0; i < old->count; i++) {
        const map_plant *plant = &old->items[i];
        while (next < count && added->items[next].id < plant->id)
            next++;
        bool here = next < count && added->items[next].id == plant->id;
        same += here && plant_compare_values(plant, &added->items[next]) == 0;
        if (here ||
            (a->named.count && bsearch(&plant->id, a->named.items, a->named.count, sizeof plant->id, compare_words)))
            ++*replaced;
        else
            PUSH(*added, *plant);
    }
    return (same == count && same == *replaced) ||
           (check_relief(a, added, error) && cell_write(a->w, key, added, error));
}

static void merge_cell(void *context, size_t index) {
    addition *a = context;
    monitor_enter(a->lock);
    bool moot = a->failed_cell < index;
    monitor_leave(a->lock);
    map_plants old = {0}, added = {0};
    size_t replaced = 0;
    vast_error error;
    bool ok = moot || join_plants(a, &a->cells.items[index], &old, &added, &replaced, &error);
    free(old.items);
    free(added.items);
    monitor_enter(a->lock);
    a->replaced += replaced;
    if (!ok && index < a->failed_cell)
        a->failed_cell = index, a->failure = error;
    monitor_leave(a->lock);
}

// A row that was copied in a spreadsheet has the id of the first, and nothing tells which of them a save means.
static bool sort_named(addition *a, vast_error *error) {
    if (a->named.count)
        qsort(a->named.items, a->named.count, sizeof *a->named.items, compare_words);
    for (size_t i = 1; i < a->named.count; i++)
        if (a->named.items[i] == a->named.items[i - 1]) {
            key_text id = key_format(a->named.items[i]);
            return fail(error, "two rows have the id %s; leave it blank for a new plant", id.text);
        }
    return true;
}

static bool add_old_cells(addition *a, vast_error *error) {
    TRY(cells_list(a->w, &a->cells, error));
    size_t kept = 1;
    for (size_t i = 1; i < a->cells.count; i++)
        if (cell_compare(&a->cells.items[i], &a->cells.items[kept - 1]) != 0)
            a->cells.items[kept++] = a->cells.items[i];
    a->cells.count = kept;
    return true;
}

static bool merge_cells(addition *a, vast_error *error) {
    team *workers = team_create(processor_count(), error);
    TRY(workers);
    a->lock = monitor_create();
    a->failed_cell = SIZE_MAX;
    team_run(workers, a->cells.count, merge_cell, a);
    team_destroy(workers);
    monitor_destroy(a->lock);
    if (a->failed_cell != SIZE_MAX)
        *error = a->failure;
    return a->failed_cell == SIZE_MAX;
}

// As a GIS saves a layer in degrees: with the headers X and Y, and no word of its CRS.
static bool may_be_degrees(const addition *a, const plant_options *options) {
    return !options->crs && !options->axes && !a->w->terrain_crs && fmax(-a->west, a->east) <= 180 &&
           fmax(-a->south, a->north) <= 90;
}

static void report(const addition *a, const plant_options *options, size_t cells) {
    notice("%zu plant%s in %zu cell%s", a->count, a->count > 1 ? "s" : "", cells, cells > 1 ? "s" : "");
    if (a->replaced)
        notice("%zu of them were there already", a->replaced);
    if (a->strays)
        notice("%zu plants lie off the terrain, and are kept at the height of its edge%s", a->strays,
               a->strays == a->count ? "; are they in another CRS (see --crs)?" : "");
    if (a->adrift)
        notice("%zu plants have an elevation far from the terrain's %g to %g m; for heights above the ground, give "
               "--columns above_ground=NAME",
               a->adrift, a->lowest_m, a->highest_m);
    double spread = fmax(a->east - a->west, a->north - a->south);
    if (spread > 0 && spread < 0.5 && may_be_degrees(a, options))
        notice("all the plants lie within %.2g m; if x and y are in degrees, give --crs EPSG:4326", spread);
}

static bool add_plants(addition *a, const char *file, const plant_options *options, vast_error *error) {
    world *w = a->w;
    TRY(heightfield_layout(w, &a->layout, error));
    for (size_t i = 0; i < w->rasters.count; i++) {
        a->lowest_m = i ? fmin(a->lowest_m, w->rasters.items[i].min_m) : w->rasters.items[i].min_m;
        a->highest_m = i ? fmax(a->highest_m, w->rasters.items[i].max_m) : w->rasters.items[i].max_m;
    }
    TRY(cell_sorter_open(&a->sorter, w, error) && import_table(w, file, options, add_plant, a, error));
    if (a->strays == a->count && w->crs && may_be_degrees(a, options))
        return fail(error,
                    "%s: no plant is on the terrain; if x and y are degrees, give --crs EPSG:4326, and if they are "
                    "right, --axes map",
                    file);
    if (!sort_named(a, error) || !cell_sorter_finish(&a->sorter, &a->cells, error))
        return blame(error, "%s", file);
    size_t cells = a->cells.count;
    TRY((!a->named.count || add_old_cells(a, error)) && merge_cells(a, error));
    report(a, options, cells);
    return true;
}

bool import_plants(world *w, const char *file, const plant_options *options, vast_error *error) {
    addition a = {.w = w, .west = INFINITY, .east = -INFINITY, .south = INFINITY, .north = -INFINITY};
    bool ok = add_plants(&a, file, options, error);
    cell_sorter_close(&a.sorter);
    free(a.named.items);
    free(a.cells.items);
    return ok;
}
