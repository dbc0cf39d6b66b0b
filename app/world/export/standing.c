// A cell does not say where each of its plants came from. The player's are those that a land with no rules has beyond
// the pack's, and the scattered ones are those that the whole land has beyond both.
#include "world/export/standing.h"
#include "base/number.h"

// The cells, with x not wrapped, in which rules can grow.
static bool find_ruled_cells(const exporting *e, double margin_m, vast_cell_range *cells, double *hectares) {
    land_area on = terrain_area(e->info->layout);
    if (e->round_m > 0)
        on.west = -INFINITY, on.east = INFINITY;
    // Rules grow as far as half a spacing from the samples.
    double rim_m = e->info->layout->spacing_m, cell_m = e->info->layout->cell_m,
           west = fmax(on.west - rim_m, e->area.west - margin_m), east = fmin(on.east + rim_m, e->area.east + margin_m),
           north = fmax(on.north - rim_m, e->area.north - margin_m),
           south = fmin(on.south + rim_m, e->area.south + margin_m);
    *cells = (vast_cell_range){.min = {llround(floor(west / cell_m)), 0, llround(floor(north / cell_m))},
                               .max = {llround(floor(east / cell_m)), 0, llround(floor(south / cell_m))}};
    *hectares = (east - west) * (south - north) / 1e4;
    return e->info->rule_count && west <= east && north <= south;
}

standing_load standing_estimate(const exporting *e, double margin_m) {
    vast_cell_range cells;
    double hectares, per_hectare = 0;
    if (!find_ruled_cells(e, margin_m, &cells, &hectares))
        return (standing_load){0, 0};
    for (size_t i = 0; i < e->info->rule_count; i++)
        per_hectare += e->info->rules[i].per_hectare;
    return (standing_load){hectares * per_hectare,
                           (double)(cells.max[0] - cells.min[0] + 1) * (double)(cells.max[2] - cells.min[2] + 1)};
}

static void sort_without_repeats(cell_keys *keys) {
    if (keys->count)
        qsort(keys->items, keys->count, sizeof *keys->items, cell_compare);
    size_t kept = 0;
    for (size_t i = 0; i < keys->count; i++)
        if (!kept || cell_compare(&keys->items[kept - 1], &keys->items[i]) != 0)
            keys->items[kept++] = keys->items[i];
    keys->count = kept;
}

cell_keys standing_cells(const exporting *e, bool scattered, double margin_m) {
    cell_keys keys = {0};
    size_t count, cursor = 0;
    const vast_pack_entry *entries = vast_pack_entries(e->pack, &count);
    for (const vast_pack_entry *cell = entries; count && cell < entries + count; cell++)
        if (cell->plant_count && cell->key.grid == VAST_GRID_PLANTS &&
            (!e->cropped || export_wants_cell(e, &cell->key, margin_m)))
            PUSH(keys, cell->key);
    for (vast_cell_key key; vast_land_edits_list(e->ground.land, &cursor, &key, &(uint64_t){0}) == VAST_OK;)
        if (key.grid == VAST_GRID_PLANTS && (!e->cropped || export_wants_cell(e, &key, margin_m)))
            PUSH(keys, key);
    vast_cell_range cells;
    if (scattered && find_ruled_cells(e, margin_m, &cells, &(double){0}))
        for (vast_cell_key key = {.grid = VAST_GRID_PLANTS, .z = cells.min[2]}; key.z <= cells.max[2]; key.z++)
            for (key.x = cells.min[0]; key.x <= cells.max[0]; key.x++)
                PUSH(keys, export_wrap(e, key));
    sort_without_repeats(&keys);
    return keys;
}

bool standing_has(const standing_plant *plants, size_t count, uint64_t id) {
    return count && bsearch(&id, plants, count, sizeof *plants, compare_words);
}

static void sort_from(standing_plants *plants, size_t first) {
    if (plants->count > first)
        qsort(plants->items + first, plants->count - first, sizeof *plants->items, compare_words);
}

static bool read_placed(exporting *e, const vast_cell_key *key, standing_plants *out, vast_error *error) {
    vast_placed placed = {0};
    double cell_m = e->info->layout->cell_m;
    TRY_VAST(e->ground.source.placed(e->ground.source.user, key, &placed, error));
    for (size_t i = 0; i < placed.count; i++) {
        const vast_placement *p = &placed.plants[i];
        if (p->species >= e->info->species_count)
            return fail(error, "%s is damaged: a plant has no species", e->target);
        PUSH(*out, (standing_plant){.id = p->id,
                                    .place = {export_unwrap(e, (double)key->x * cell_m + p->pos.x), p->pos.y,
                                              (double)key->z * cell_m + p->pos.z},
                                    .rotation = {p->rotation.x, p->rotation.y, p->rotation.z, p->rotation.w},
                                    .scale = p->scale != 0 ? p->scale : 1,
                                    .species = p->species,
                                    .grounded = i < placed.grounded_count});
    }
    sort_from(out, 0);
    return true;
}

static vast_patch_info describe(const vast_patch *patch) {
    vast_patch_info info = {.struct_size = sizeof info};
    if (patch)
        vast_patch_describe(patch, &info);
    return info;
}

// Keeps those that the patch has too, and their order.
static void drop_felled(const vast_patch *patch, standing_plants *plants) {
    vast_patch_info info = describe(patch);
    bool *stands = allocate(plants->count + 1, sizeof *stands);
    for (size_t i = 0; i < info.plant_count && plants->count; i++) {
        const standing_plant *found =
            bsearch(&info.ids[i], plants->items, plants->count, sizeof *plants->items, compare_words);
        if (found)
            stands[found - plants->items] = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < plants->count; i++)
        if (stands[i])
            plants->items[kept++] = plants->items[i];
    plants->count = kept;
    free(stands);
}

// Adds the patch's plants that `out` lacks. It has `designed` of the designer's, and then the player's.
static bool add_others(const exporting *e, const vast_patch *patch, placer by, size_t designed, standing_plants *out,
                       vast_error *error) {
    vast_patch_info info = describe(patch);
    const size_t known = out->count;
    for (size_t i = 0; i < info.plant_count; i++) {
        if (standing_has(out->items, designed, info.ids[i]) ||
            (known > designed && standing_has(out->items + designed, known - designed, info.ids[i])))
            continue;
        vast_placement plant;
        vast_pos pos, flat;
        vast_dquat rotation, upright;
        TRY(check(vast_patch_get(patch, i, &plant), error) &&
            check(vast_patch_pose(patch, i, &pos, &rotation), error) &&
            check(vast_surface_flatten(vast_land_surface(e->ground.land), &pos, &flat, &upright), error));
        vast_dvec3 place = vast_pos_to_metres(&flat);
        PUSH(*out, (standing_plant){.id = plant.id,
                                    .place = {export_unwrap(e, place.x), place.y, place.z},
                                    .rotation = vast_dquat_multiply(vast_dquat_inverse(upright), rotation),
                                    .scale = plant.scale,
                                    .species = plant.species,
                                    .placer = by});
    }
    sort_from(out, known);
    return true;
}

bool standing_read(exporting *e, const vast_cell_key *key, bool scattered, standing_plants *out, vast_error *error) {
    vast_land_cell *cell;
    out->count = 0;
    TRY(read_placed(e, key, out, error));
    size_t designed = out->count;
    if (e->save) {
        const land_reader_options bare = {.save = e->save, .no_rules = true};
        TRY(e->unruled.land || land_reader_open_with(&e->unruled, e->pack, bare, error));
        TRY_VAST(vast_loader_load(e->unruled.loader, key, &cell, error));
        drop_felled(cell->patch, out);
        designed = out->count;
        bool ok = add_others(e, cell->patch, PLACED_BY_PLAYER, designed, out, error);
        vast_land_discard(e->unruled.land, cell);
        TRY(ok);
    }
    if (!scattered || !e->info->rule_count)
        return true;
    TRY_VAST(vast_loader_load(e->ground.loader, key, &cell, error));
    bool ok = add_others(e, cell->patch, PLACED_BY_RULE, designed, out, error);
    vast_land_discard(e->ground.land, cell);
    return ok;
}
