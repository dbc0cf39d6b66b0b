// The rows are sorted into their cells, matched with the plants that are there, and then written.
#include "base/number.h"
#include "world/import/plant_cells.h"
#include "world/import/plant_table.h"
#include "world/terrain/footprint.h"
#include "world/terrain/heightfield.h"
#include "world/text.h"

#include <math.h>
#include <string.h>

// An elevation this far from every height of the terrain is more likely a mistake than a choice.
#define ADRIFT_M 50

typedef struct addition {
    world *w;
    const plant_options *options;
    vast_layout layout;
    double lowest_m, highest_m; // Of the terrain.
    cell_sorter sorter;
    ARRAY(uint64_t) named; // The plants' ids that the table gave.
    cell_keys cells;
    bool ruled[VAST_MAX_SPECIES]; // Whether a rule grows the species.
    size_t count, strays, adrift, named_and_ruled;
    double west, east, south, north;
    uint64_t digest; // Of the rows, in any order.
    char name[WORLD_NAME_SIZE];

    candidates matched;
    revision revision;
    change_counts changes;
} addition;

// As a GIS saves a layer in degrees: with the headers X and Y, and no word of its CRS.
static bool may_be_degrees(const addition *a) {
    return !a->options->crs && !a->options->axes && a->options->coords == COORDS_TERRAIN && !a->w->terrain_crs &&
           fmax(-a->west, a->east) <= 180 && fmax(-a->south, a->north) <= 90;
}

// So far off, it is a typing mistake, another CRS, or a place that stands for "unknown".
static bool check_stray(const addition *a, const map_plant *plant, vast_error *error) {
    const vast_layout *layout = &a->layout;
    double width_m = (double)(layout->columns - 1) * layout->spacing_m,
           length_m = (double)(layout->rows - 1) * layout->spacing_m;
    double x_m = plant->x - a->w->map_x - layout->corner_x_m, z_m = a->w->map_y - plant->y - layout->corner_z_m;
    double off_m = hypot(x_m - clamp(x_m, 0, width_m), z_m - clamp(z_m, 0, length_m));
    if (off_m <= fmax(width_m, length_m))
        return true;
    const char *advice = a->count > a->strays             ? "mend or delete the row"
                         : a->w->crs && may_be_degrees(a) ? "if x and y are degrees, give --crs EPSG:4326"
                                                          : "are x and y swapped, or in another CRS (see --crs)?";
    return fail(error, "the plant lies %.0f m off the terrain, which is %.0f m wide; %s", off_m,
                fmax(width_m, length_m), advice);
}

static bool add_plant(void *user, const map_plant *plant, vast_error *error) {
    addition *a = user;
    a->count++;
    a->digest += plant->origin.row_hash + plant->origin.row_id;
    if (plant->named)
        PUSH(a->named, plant->id);
    a->named_and_ruled += plant->named && a->ruled[plant->species];
    a->west = fmin(a->west, plant->x), a->east = fmax(a->east, plant->x);
    a->south = fmin(a->south, plant->y), a->north = fmax(a->north, plant->y);
    if (a->layout.columns) {
        bool stray = !heightfield_covers(&a->layout, plant->x - a->w->map_x, a->w->map_y - plant->y);
        a->strays += stray;
        TRY(!stray || check_stray(a, plant, error));
        a->adrift +=
            !plant->grounded && (plant->height < a->lowest_m - ADRIFT_M || plant->height > a->highest_m + ADRIFT_M);
    }
    return cell_sorter_add(&a->sorter, plant, error);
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

static bool read_rows(addition *a, const char *file, vast_error *error) {
    world *w = a->w;
    TRY(footprints_remember(w, error) && heightfield_layout(w, &a->layout, error));
    for (size_t i = 0; i < w->rasters.count; i++) {
        a->lowest_m = i ? fmin(a->lowest_m, w->rasters.items[i].min_m) : w->rasters.items[i].min_m;
        a->highest_m = i ? fmax(a->highest_m, w->rasters.items[i].max_m) : w->rasters.items[i].max_m;
    }
    for (size_t i = 0; i < w->rules.count; i++)
        a->ruled[w->rules.items[i].species] = true;
    TRY(cell_sorter_open(&a->sorter, w, error) && import_table(w, file, a->options, add_plant, a, error));
    if (a->strays == a->count && w->crs && may_be_degrees(a))
        return fail(error,
                    "%s: no plant is on the terrain; if x and y are degrees, give --crs EPSG:4326, and if they are "
                    "right, --axes map",
                    file);
    return (sort_named(a, error) && cell_sorter_finish(&a->sorter, &a->cells, error)) || blame(error, "%s", file);
}

static bool stays_with_its_table(const candidate *plant) {
    return plant->bond == BOND_PLANT_ID || plant->bond == BOND_SHARED;
}

// Forgets each table that is left with no plants.
static void prune_tables(addition *a, uint64_t home, bool home_has_rows) {
    world *w = a->w;
    const candidates *c = &a->matched;
    size_t *sizes = allocate(w->tables.count + 1, sizeof *sizes), kept = 0;
    for (size_t t = 1; t < c->table_count; t++)
        sizes[t] = c->table_sizes[t] * !revision_replaces(&a->revision, w->tables.items[t - 1].key);
    for (size_t i = 0; i < c->plants.count; i++) {
        const candidate *plant = &c->plants.items[i];
        if (!plant->bond || !plant->table)
            continue;
        if (revision_replaces(&a->revision, w->tables.items[plant->table - 1].key))
            sizes[plant->table] += stays_with_its_table(plant);
        else
            sizes[plant->table] -= !stays_with_its_table(plant);
    }
    for (size_t i = 0; i < w->tables.count; i++)
        if (sizes[i + 1] || (home_has_rows && w->tables.items[i].key == home))
            w->tables.items[kept++] = w->tables.items[i];
    w->tables.count = kept;
    free(sizes);
}

static bool stage(addition *a, vast_error *error) {
    world *w = a->w;
    size_t home = a->revision.home, own_rows = a->count;
    for (size_t i = 0; i < a->matched.rows.count; i++)
        own_rows -= stays_with_its_table(&a->matched.rows.items[i]);
    if (!home && own_rows) {
        TRY(world_add_table(w, a->name, a->digest, error));
        home = w->tables.count;
    }
    const cell_changes changes = {.rows = &a->sorter,
                                  .matched = &a->matched,
                                  .revision = &a->revision,
                                  .table = home ? w->tables.items[home - 1].key : 0,
                                  .named = a->named.items,
                                  .named_count = a->named.count};
    TRY(plant_cells_stage(&changes, &a->changes, error));
    // A mere copy under another name changes nothing.
    if (home && (a->changes.added || a->changes.changed || a->revision.removed))
        memcpy(w->tables.items[home - 1].name, a->name, sizeof a->name);
    prune_tables(a, changes.table, own_rows);
    return true;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void report_changes(const addition *a) {
    const change_counts *n = &a->changes;
    const revision *r = &a->revision;
    notice("%zu plant%s in %zu cell%s", a->count, plural(a->count), a->cells.count, plural(a->cells.count));
    if (n->added < a->count || r->removed)
        notice("%zu of them were there already; %zu changed, %zu added, %zu removed", a->count - n->added, n->changed,
               n->added, r->removed);
    if (hypot(r->offset.x, r->offset.y) > SAME_PLACE_M)
        notice("the table has shifted by %.2f m east and %.2f m north", r->offset.x, r->offset.y);
    if (r->renumbered)
        notice("its ids have been renumbered, so its rows were matched by their places");
    if (r->doubtful)
        notice("%zu of them were about as near to one plant as to another, and took the nearest that was free; a "
               "column of ids would settle it",
               r->doubtful);
    if (n->edits_kept)
        notice("edits made in the world are kept in %zu plant%s, whose rows have not changed", n->edits_kept,
               plural(n->edits_kept));
    if (n->edits_lost)
        notice("new rows overrule edits made in the world to %zu plant%s", n->edits_lost, plural(n->edits_lost));
    if (r->twins)
        notice("%zu of them share a place with a plant of their species that was there", r->twins);
    if (r->tableless)
        notice("the world keeps %zu other plant%s from no known table", r->tableless, plural(r->tableless));
}

static void report_oddities(const addition *a) {
    if (a->strays)
        notice("%zu %s off the terrain, and %s kept at the height of its edge%s", a->strays,
               a->strays == 1 ? "plant lies" : "plants lie", a->strays == 1 ? "is" : "are",
               a->strays == a->count ? "; are they in another CRS (see --crs)?" : "");
    if (a->adrift)
        notice("%zu %s an elevation far from the terrain's %g to %g m; for heights above the ground, give "
               "--columns above_ground=NAME",
               a->adrift, a->adrift == 1 ? "plant has" : "plants have", a->lowest_m, a->highest_m);
    // An export of scattered plants, from which the column that says so was deleted.
    if (a->named_and_ruled && a->changes.added > a->count - a->named.count)
        notice("some new plants came with ids, and rules grow their species too; if they are from `export "
               "--scattered`, they now stand twice, until `vast remove WORLD plants %s`",
               a->name);
    double spread = fmax(a->east - a->west, a->north - a->south);
    if (spread > 0 && spread < 0.5 && may_be_degrees(a))
        notice("all the plants lie within %.2g m; if x and y are in degrees, give --crs EPSG:4326", spread);
}

static bool add_plants(addition *a, const char *file, vast_error *error) {
    const plant_options *options = a->options;
    if (options->add && options->replace)
        return fail_usage(error, "a table is more plants or a new version: give --add or --replace, and not both");
    table_intent intent = options->add ? TABLE_ADDS : options->replace ? TABLE_REPLACES : TABLE_UNSTATED;
    text_file_name(path_name(file), a->name, sizeof a->name);
    TRY(read_rows(a, file, error) && candidates_gather(&a->matched, &a->sorter, &a->cells, error));
    TRY(revision_decide(&a->revision, &a->matched, a->w, a->name, intent, error) || blame(error, "%s", file));
    TRY(stage(a, error));
    report_changes(a);
    report_oddities(a);
    return true;
}

bool import_plants(world *w, const char *file, const plant_options *options, vast_error *error) {
    addition a = {
        .w = w, .options = options, .west = INFINITY, .east = -INFINITY, .south = INFINITY, .north = -INFINITY};
    bool ok = add_plants(&a, file, error);
    cell_sorter_close(&a.sorter);
    candidates_release(&a.matched);
    free(a.revision.replaced.items);
    free(a.named.items);
    free(a.cells.items);
    return ok;
}
