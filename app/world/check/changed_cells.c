// The heights that world.json gives each terrain file clear nearly every cell. Only for the rest is terrain read, and
// then only the files under them.
#include "base/number.h"
#include "platform/threads.h"
#include "world/check/changed_shapes.h"
#include "world/manifest/density_images.h"
#include "world/pack_check/shaped_cells.h"
#include "world/terrain/footprint.h"
#include "world/terrain/heightfield.h"

#include <string.h>

typedef struct span {
    double low, high;
} span;
#define NO_SPAN ((span){INFINITY, -INFINITY})

static span joined(span a, span b) {
    return (span){fmin(a.low, b.low), fmax(a.high, b.high)};
}

typedef struct planted_cell {
    vast_cell_key key;
    const world *source;      // The staged files, or the folder's.
    span elevations, offsets; // The second is of the plants that stand on the ground.
    size_t count;
    bool read;
} planted_cell;

typedef struct cell_audit {
    const world_change *change;
    const world *w;
    raster_extent *extents; // Of each terrain file.
    double area[4];         // Of the map, where the ground or what grows on it is new.
    bool new_terrain;       // Or new rules on it. Otherwise only shapes have changed the area.
    shape_audit shapes;
    ARRAY(planted_cell) cells;

    // What the cells in doubt are loaded from.
    double needed[4]; // Round them, on the map.
    world nearby;     // With only the terrain files under them.
    heightfield field;
    land_reader ground;
    vast_density_image *images;
    map_plants plants;
    ARRAY(vast_placement) placements;
} cell_audit;

static void cell_box(const world *w, const vast_cell_key *key, double box[4]) {
    box[0] = w->map_x + (double)key->x * w->cell_m, box[2] = box[0] + w->cell_m;
    box[3] = w->map_y - (double)key->z * w->cell_m, box[1] = box[3] - w->cell_m;
}

static void add_box(double to[4], const double box[4], double margin_m) {
    map_box_add(to, box[0] - margin_m, box[1] - margin_m);
    map_box_add(to, box[2] + margin_m, box[3] + margin_m);
}

static double margin_m(const world *w) {
    return w->cell_m + 2 * w->spacing_m;
}

static bool is_on_terrain(const cell_audit *s, const double box[4]) {
    for (size_t i = 0; i < s->w->rasters.count; i++)
        if (boxes_meet(box, s->extents[i].area))
            return true;
    return false;
}

static span ground_of(const world *w) {
    span ground = w->rasters.count ? NO_SPAN : (span){0, 0};
    for (size_t i = 0; i < w->rasters.count; i++)
        ground = joined(ground, (span){w->rasters.items[i].min_m, w->rasters.items[i].max_m});
    return ground;
}

// Turns a box of the map into one of the land, or back.
static void turn_box(const world *w, const double box[4], bool to_land, double out[4]) {
    double shift_m = to_land ? -w->map_x : w->map_x;
    out[0] = box[0] + shift_m, out[2] = box[2] + shift_m;
    out[1] = w->map_y - box[3], out[3] = w->map_y - box[1];
}

// The most that rules grow in a cell of a box of the map, where shapes may thicken them.
static double most_scattered(const cell_audit *s, const double box[4]) {
    double on_land[4];
    turn_box(s->w, box, true, on_land);
    const shape_reach reach = shape_audit_reach(&s->shapes, on_land);
    return reach.plant_share * rules_cell_plants(s->w->rules.items, s->w->rules.count, s->w->cell_m);
}

static bool is_safe(const cell_audit *s, const planted_cell *cell, span ground) {
    double box[4];
    cell_box(s->w, &cell->key, box);
    double most_plants = (double)cell->count + most_scattered(s, box);
    span all = joined(cell->elevations, (span){ground.low + cell->offsets.low, ground.high + cell->offsets.high});
    all = s->w->rules.count ? joined(all, ground) : all;
    return all.high - all.low < SAFE_RELIEF_M && most_plants <= VAST_MAX_PATCH_PLANTS;
}

// ---- Which cells are in doubt

static bool find_area(cell_audit *s, vast_error *error) {
    const world *w = s->w;
    for (size_t i = 0; i < w->rasters.count; i++) {
        TRY(footprint_extent(w, i, &s->extents[i], error));
        if (s->change->new_rules || change_has(s->change, path_format("terrain/%s", w->rasters.items[i].file).text))
            add_box(s->area, s->extents[i].area, margin_m(w));
    }
    s->new_terrain = !isinf(s->area[0]);
    const shape_reach shaped =
        s->change->new_rules
            ? shape_audit_reach(&s->shapes, (double[]){-MAP_REACH_M, -MAP_REACH_M, MAP_REACH_M, MAP_REACH_M})
            : s->shapes.changed;
    double box[4];
    turn_box(w, shaped.box, false, box);
    // On a ring, any x may be any other.
    if (s->shapes.layout.ring_radius_m != 0)
        box[0] = -MAP_REACH_M, box[2] = MAP_REACH_M;
    if (!shape_reach_is_empty(&shaped))
        add_box(s->area, box, margin_m(w));
    return true;
}

static bool plants_key(const listed_file *file, vast_cell_key *key) {
    return strncmp(file->name, "cells/", strlen("cells/")) == 0 && cell_of_file(file->name + strlen("cells/"), key);
}

static bool list_planted(cell_audit *s, vast_error *error) {
    const world *staged = &s->change->staged, *w = s->w;
    vast_cell_key key;
    for (size_t i = 0; i < staged->folder.listing.count; i++)
        if (plants_key(&staged->folder.listing.items[i], &key))
            PUSH(s->cells, (planted_cell){.key = key, .source = staged});
    size_t total = s->cells.count + w->species.count;
    for (size_t i = 0; i < w->folder.listing.count; i++) {
        const listed_file *file = &w->folder.listing.items[i];
        if (!plants_key(file, &key) || change_has(s->change, file->name))
            continue;
        total++;
        double box[4];
        cell_box(w, &key, box);
        // Off the terrain, the ground follows its nearest edge, however far that is.
        if (s->change->new_rules || boxes_meet(box, s->area) || (s->new_terrain && !is_on_terrain(s, box)))
            PUSH(s->cells, (planted_cell){.key = key, .source = w});
    }
    return total < VAST_MAX_PACK_ENTRIES ||
           fail(error, "a world has fewer than %d cells with folders", VAST_MAX_PACK_ENTRIES);
}

static void add_plant(void *user, size_t line, const map_plant *plant) {
    (void)line;
    planted_cell *cell = user;
    cell->count++;
    span *to = plant->grounded ? &cell->offsets : &cell->elevations;
    *to = joined(*to, (span){plant->height, plant->height});
}

static bool read_cell(planted_cell *cell, vast_error *error) {
    cell->elevations = cell->offsets = NO_SPAN;
    cell->count = 0;
    return cell->read = cell_scan(cell->source, &cell->key, add_plant, NULL, cell, error);
}

static void read_job(void *context, size_t index) {
    read_cell((planted_cell *)context + index, &(vast_error){0});
}

static bool keep_doubtful(cell_audit *s, vast_error *error) {
    thread_pool *workers = thread_pool_create(processor_count(), error);
    TRY(workers);
    thread_pool_run(workers, s->cells.count, read_job, s->cells.items);
    thread_pool_destroy(workers);
    size_t kept = 0;
    span ground = ground_of(s->w);
    for (size_t i = 0; i < s->cells.count; i++) {
        planted_cell *cell = &s->cells.items[i];
        TRY(cell->read || read_cell(cell, error));
        if (!is_safe(s, cell, ground))
            s->cells.items[kept++] = *cell;
    }
    s->cells.count = kept;
    return true;
}

static void choose_terrain(cell_audit *s) {
    const world *w = s->w;
    double *needed = s->needed, box[4];
    bool all = w->rasters.count == 1;
    if (w->rules.count)
        memcpy(needed, s->area, sizeof s->needed);
    for (size_t i = 0; i < s->cells.count; i++) {
        cell_box(w, &s->cells.items[i].key, box);
        add_box(needed, box, margin_m(w));
        all |= !is_on_terrain(s, box);
    }
    s->nearby = *w;
    s->nearby.rasters.items = allocate(w->rasters.count, sizeof *w->rasters.items);
    s->nearby.rasters.count = 0;
    for (size_t i = 0; i < w->rasters.count; i++)
        if (all || boxes_meet(needed, s->extents[i].area))
            s->nearby.rasters.items[s->nearby.rasters.count++] = w->rasters.items[i];
}

// ---- Loading them

static vast_result give_heights(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    const cell_audit *s = user;
    heightfield_cut_tile(&s->field, key, heights);
    return heightfield_is_sound(&s->field, error) ? VAST_OK : error->code;
}

static vast_result give_placed(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    cell_audit *s = user;
    path name = path_format("cells/%lld_%lld/plants.csv", (long long)key->x, (long long)key->z);
    s->plants.count = s->placements.count = 0;
    if (!cell_read(change_has(s->change, name.text) ? &s->change->staged : s->w, key, &s->plants, error))
        return error->code;
    for (int grounded = 1; grounded >= 0; grounded--) {
        placed->grounded_count = s->placements.count;
        for (size_t i = 0; i < s->plants.count; i++)
            if (s->plants.items[i].grounded == grounded)
                PUSH(s->placements, plant_placement(s->w, &s->plants.items[i]));
    }
    placed->plants = s->placements.items;
    placed->count = s->placements.count;
    return VAST_OK;
}

static bool open_ground(cell_audit *s, vast_error *error) {
    const world *w = s->w;
    // For a shape or a few plants, only the ground under them is resampled.
    TRY(s->new_terrain ? heightfield_create(&s->field, &s->nearby, s->change->scratch.text, error)
                       : heightfield_open(&s->field, &s->nearby, s->change->scratch.text, NULL, error));
    for (size_t i = 0; i < w->images.count; i++) {
        bool staged = change_has(s->change, path_format("images/%s", w->images.items[i].file).text);
        TRY(image_read_shared(w, staged ? &s->change->staged : w, i, s->images, error));
    }
    vast_ground_desc shaped = {.struct_size = sizeof shaped};
    double on_land[4];
    turn_box(w, s->needed, true, on_land);
    TRY(shape_audit_ground(&s->shapes, on_land, &shaped, error));
    // Whether a cell loads does not depend on what its plants look like.
    vast_species *species = allocate(w->species.count, sizeof *species);
    for (size_t i = 0; i < w->species.count; i++)
        species[i] = (vast_species){.struct_size = sizeof *species, .radius_m = 1};
    vast_land_desc desc = {.struct_size = sizeof desc,
                           .layout = &s->field.layout,
                           .species = species,
                           .species_count = w->species.count,
                           .rules = w->rules.items,
                           .rule_count = w->rules.count,
                           .images = s->images,
                           .image_count = w->images.count,
                           .plant_radius_m = w->cell_m,
                           .ground = &shaped};
    land_reader *reader = &s->ground;
    reader->source = (vast_land_source){.struct_size = sizeof reader->source,
                                        .user = s,
                                        .heights = s->field.base ? give_heights : NULL,
                                        .placed = give_placed};
    bool ok = vast_land_create(&desc, &reader->land, error) == VAST_OK &&
              vast_loader_create(reader->land, &reader->source, &reader->loader, error) == VAST_OK;
    free(species);
    return ok;
}

// Of the samples round a cell, if it lies within them.
static span ground_under(const cell_audit *s, const vast_cell_key *key) {
    const vast_layout *layout = &s->field.layout;
    double west = floor(((double)key->x * layout->cell_m - layout->corner_x_m) / layout->spacing_m),
           north = floor(((double)key->z * layout->cell_m - layout->corner_z_m) / layout->spacing_m);
    int64_t side = (int64_t)ceil(layout->cell_m / layout->spacing_m) + 2;
    if (west < 0 || north < 0 || west + (double)side > (double)layout->columns ||
        north + (double)side > (double)layout->rows)
        return ground_of(&s->nearby);
    span ground = NO_SPAN;
    for (int64_t j = 0; j < side; j++)
        for (int64_t i = 0; i < side; i++) {
            double height = heightfield_at(&s->field, (int64_t)west + i, (int64_t)north + j);
            ground = joined(ground, (span){height, height});
        }
    return ground;
}

// A cell outside the area may lack the files beside it.
static bool is_outside_area(void *user, const vast_cell_key *key, vast_error *error) {
    (void)error;
    const cell_audit *s = user;
    double box[4];
    cell_box(s->w, key, box);
    return !boxes_meet(box, s->area);
}

// A world's first terrain must put a sample on the grid, which one that is mostly voids may not.
static bool may_miss_the_grid(const cell_audit *s) {
    return s->w->rasters.count == 1 && listing_find(&s->change->staged.folder.listing, "terrain/").count &&
           2 * s->w->rasters.items[0].voids > s->extents[0].columns * s->extents[0].rows;
}

static bool blame_shape(void *user, const vast_cell_key *key, vast_error *error) {
    const cell_audit *s = user;
    shape_audit_blame(&s->shapes, key, error);
    return false;
}

static bool shapes_raise_doubt(const cell_audit *s) {
    return s->shapes.files.count && !isinf(s->area[0]) && most_scattered(s, s->area) > VAST_MAX_PATCH_PLANTS;
}

static bool load_shaped(cell_audit *s, vast_error *error) {
    shaped_search search = {.ground = &s->ground,
                            .layout = &s->field.layout,
                            .shapes = s->shapes.shapes.items,
                            .shape_count = s->shapes.shapes.count,
                            .cell_plants = rules_cell_plants(s->w->rules.items, s->w->rules.count, s->w->cell_m),
                            .fault = blame_shape,
                            .user = s};
    turn_box(s->w, s->area, true, search.area);
    TRY(shaped_cells_load(&search, error));
    if (search.loads >= MOST_SHAPED_LOADS)
        notice(SHAPED_LOADS_WARNING, MOST_SHAPED_LOADS);
    return true;
}

static bool load_doubtful(cell_audit *s, vast_error *error) {
    span ground = ground_of(&s->nearby);
    bool scattered = s->w->rules.count && s->new_terrain && ground.high - ground.low >= SAFE_RELIEF_M,
         shaped = shapes_raise_doubt(s), planted = false;
    for (size_t i = 0; i < s->cells.count; i++)
        planted |= !is_safe(s, &s->cells.items[i], ground);
    if (!scattered && !shaped && !planted && !may_miss_the_grid(s))
        return true;
    TRY(open_ground(s, error));
    for (size_t i = 0; i < s->cells.count; i++) {
        const planted_cell *cell = &s->cells.items[i];
        TRY(is_safe(s, cell, ground_under(s, &cell->key)) || load_cell_to_check(&s->ground, &cell->key, error) ||
            blame_shape(s, &cell->key, error));
    }
    TRY(heightfield_is_sound(&s->field, error));
    TRY(!shaped || load_shaped(s, error));
    vast_cell_range tiles;
    return !scattered || (vast_layout_tiles(&s->field.layout, 0, &tiles, error) == VAST_OK &&
                          steep_cells_load(&s->ground, &s->field.layout, &tiles, is_outside_area, s, error));
}

bool check_changed_cells(const world_change *c, vast_error *error) {
    const world *w = &c->after;
    cell_audit s = {.change = c,
                    .w = w,
                    .extents = allocate(w->rasters.count, sizeof *s.extents),
                    .area = EMPTY_BOX,
                    .needed = EMPTY_BOX,
                    .images = allocate(w->images.count, sizeof *s.images)};
    bool ok = shape_audit_start(&s.shapes, c, error);
    bool touched = c->new_rules || !shape_reach_is_empty(&s.shapes.changed) ||
                   listing_find(&c->staged.folder.listing, "terrain/").count ||
                   listing_find(&c->staged.folder.listing, "cells/").count;
    ok = ok && (!touched || (find_area(&s, error) && list_planted(&s, error) && keep_doubtful(&s, error)));
    if (ok && touched) {
        choose_terrain(&s);
        ok = load_doubtful(&s, error);
    }
    land_reader_close(&s.ground);
    shape_audit_release(&s.shapes);
    heightfield_destroy(&s.field);
    images_free(w, s.images);
    free(s.nearby.rasters.items);
    free(s.placements.items);
    free(s.plants.items);
    free(s.cells.items);
    free(s.extents);
    return ok;
}
