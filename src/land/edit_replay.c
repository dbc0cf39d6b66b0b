// Making a cell's edits again as it loads, on the loader's thread, in time linear in its plants and its edits.
#include "foliage/patch.h"
#include "land/loader.h"

// The species of a plant that was felled, until those are dropped.
#define FELLED_SPECIES UINT32_MAX
// What `standing` holds for an id that no plant has. For the others it holds the plant's index plus FIRST_PLANT.
enum { NO_PLANT = 1, CLEARED_PLANT = 2, FIRST_PLANT = 3 };
// A patch's corner is a position, and this is far inside their range.
#define FARTHEST_M 1e18
#define NEAR_GROUND_M 2048

typedef struct replay {
    vast_loader *loader;
    const vasti_cell *cell;
    vasti_cell_map standing; // Each id that an edit names.
    vasti_box bounds;        // Of the plants' positions.
} replay;

static void index_plants(replay *r) {
    const vasti_edit_list *list = &r->cell->edits;
    for (size_t i = 0; i < list->edits.count; i++) {
        const vast_cell_key key = vasti_number_key(list->edits.items[i].plant.id);
        vasti_cell_map_put(&r->standing, &key, NO_PLANT);
    }
    for (size_t i = 0; i < r->loader->plants.count; i++) {
        const vast_cell_key key = vasti_number_key(r->loader->plants.items[i].id);
        if (vasti_cell_map_get(&r->standing, &key) == NO_PLANT)
            vasti_cell_map_put(&r->standing, &key, i + FIRST_PLANT);
    }
}

// The world still has a felled plant that only a shape keeps from growing.
static void match_cleared(replay *r, vasti_edit_list *list) {
    const vasti_stand *stand = &r->loader->stand;
    for (size_t i = 0; i < stand->cleared.count; i++) {
        const vast_cell_key key = vasti_number_key(stand->cleared.items[i]);
        if (vasti_cell_map_get(&r->standing, &key) == NO_PLANT)
            vasti_cell_map_put(&r->standing, &key, CLEARED_PLANT);
    }
    for (vasti_edit *edit = list->edits.items; stand->cleared.count && edit < list->edits.items + list->edits.count;
         edit++) {
        const vast_cell_key key = vasti_number_key(edit->plant.id);
        if (edit->kind == VASTI_FELLED && edit->cell_m == r->loader->land->layout.cell_m &&
            vasti_cell_map_get(&r->standing, &key) == CLEARED_PLANT)
            edit->unmatched = false;
    }
}

static bool fell(replay *r, uint64_t id) {
    const vast_cell_key key = vasti_number_key(id);
    size_t place = vasti_cell_map_get(&r->standing, &key);
    if (place == NO_PLANT)
        return false;
    r->loader->plants.items[place - FIRST_PLANT].species = FELLED_SPECIES;
    vasti_cell_map_put(&r->standing, &key, NO_PLANT);
    return true;
}

// Raises the plant as far as the ground has risen. An edit that lacked the ground under its plant now gets it.
static vast_result follow_ground(const replay *r, vasti_edit *edit, vast_placement *plant, vast_error *error) {
    vast_ground ground;
    VASTI_TRY(vasti_loader_ground(r->loader, plant->pos.x, plant->pos.z, &ground, error));
    float under_m = (float)ground.height_m;
    if (edit->kind == VASTI_PLANTED) {
        plant->pos.y += under_m - edit->ground_m;
        return VAST_OK;
    }
    if (edit->kind == VASTI_PLANTED_BY_SPOT_HEIGHT)
        plant->pos.y += vasti_cell_spot_height(r->loader->land, r->cell, plant->pos) - edit->ground_m;
    edit->plant.pos.y = plant->pos.y;
    edit->ground_m = under_m;
    edit->kind = VASTI_PLANTED;
    return VAST_OK;
}

bool vasti_planting_makes_sense(const vast_land *land, const vast_placement *plant) {
    double half_m = land->layout.cell_m / 2;
    return vasti_placement_check(land->foliage, plant, NULL, 0, NULL) == VAST_OK && fabsf(plant->pos.y) < FARTHEST_M &&
           fabs(plant->pos.x - half_m) < half_m + 1 && fabs(plant->pos.z - half_m) < half_m + 1;
}

// One that is far from its own ground may not make the patch coarser for the rest.
static bool fits_the_patch(const replay *r, const vasti_edit *edit, const vast_placement *plant) {
    const vasti_box bounds = vasti_box_with_plant(r->bounds, plant);
    const bool is_near_ground = fabsf(edit->plant.pos.y - edit->ground_m) < NEAR_GROUND_M;
    return vasti_fits_a_patch(bounds, vasti_cell_subcell_m(r->cell, is_near_ground ? bounds : r->bounds));
}

static vast_result plant_again(replay *r, vasti_edit *edit, vast_error *error) {
    vast_loader *loader = r->loader;
    const vast_land *land = loader->land;
    const vast_cell_key key = vasti_number_key(edit->plant.id);
    vast_placement plant = edit->plant;
    plant.species = vasti_land_species_keyed(land, edit->species_key);
    if (vasti_cell_map_get(&r->standing, &key) != NO_PLANT || !vasti_planting_makes_sense(land, &plant) ||
        loader->plants.count >= VAST_MAX_PATCH_PLANTS)
        return VAST_OK;
    VASTI_TRY(follow_ground(r, edit, &plant, error));
    if (!vasti_planting_makes_sense(land, &plant))
        return VAST_OK;
    vasti_land_bend(land, r->cell, &plant);
    if (!fits_the_patch(r, edit, &plant))
        return VAST_OK;
    r->bounds = vasti_box_with_plant(r->bounds, &plant);
    vasti_cell_map_put(&r->standing, &key, loader->plants.count + FIRST_PLANT);
    loader->plants.items[loader->plants.count++] = plant;
    edit->unmatched = false;
    return VAST_OK;
}

static vast_result replay_all(replay *r, vasti_edit_list *list, vast_error *error) {
    vast_loader *loader = r->loader;
    const vast_land *land = loader->land;
    VASTI_TRY(vasti_cell_map_reserve(&r->standing, &land->host, list->edits.count, error));
    VASTI_TRY(VASTI_RESERVE(&land->host, loader->plants, loader->plants.count + list->edits.count, error));
    index_plants(r);
    for (size_t i = 0; i < loader->plants.count; i++)
        r->bounds = vasti_box_with_plant(r->bounds, &loader->plants.items[i]);
    for (vasti_edit *edit = list->edits.items; edit < list->edits.items + list->edits.count; edit++) {
        edit->unmatched = true;
        if (edit->cell_m != land->layout.cell_m)
            continue;
        if (edit->kind == VASTI_FELLED)
            edit->unmatched = !fell(r, edit->plant.id);
        else
            VASTI_TRY(plant_again(r, edit, error));
    }
    match_cleared(r, list);
    size_t kept = 0;
    for (size_t i = 0; i < loader->plants.count; i++)
        if (loader->plants.items[i].species != FELLED_SPECIES)
            loader->plants.items[kept++] = loader->plants.items[i];
    loader->plants.count = kept;
    list->hash = vasti_edits_hash(list);
    return VAST_OK;
}

vast_result vasti_loader_replay(vast_loader *loader, vasti_cell *cell, vast_error *error) {
    VASTI_TRY(vasti_edit_log_copy(loader->land->log, &cell->shown.key, &cell->edits, error));
    cell->copied_hash = cell->edits.hash;
    if (!cell->edits.edits.count)
        return VAST_OK;
    replay r = {.loader = loader, .cell = cell, .bounds = VASTI_NO_BOX};
    vast_result result = replay_all(&r, &cell->edits, error);
    vasti_cell_map_release(&r.standing, &loader->land->host);
    return result;
}
