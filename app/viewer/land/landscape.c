#include "viewer/land/landscape.h"
#include "model/prop_mesh.h"
#include "model/trees.h"

static const char *const forest_trees[TREE_COUNT] = {"spruce", "fir", "larch", "birch", "maple", "oak"};

void landscape_close(landscape *l) {
    vast_pack_close(l->pack);
    free(l->species.items);
    free(l->own);
}

static bool read_species(landscape *l, size_t i, land_renderer *renderer, vast_error *error) {
    const vast_model *stored;
    l->species.items[i] = vast_pack_describe(l->pack)->species[i];
    if (!renderer)
        return true;
    if (vast_pack_model(l->pack, i, VAST_AXES_Y_UP, &stored, error) != VAST_OK)
        return blame(error, "%s", l->name);
    land_renderer_add_species(renderer, stored, &l->species.items[i]);
    return true;
}

static void make_species(landscape *l, size_t i, land_renderer *renderer, prop_meshes *meshes) {
    model made = {0};
    const char *name = i < TREE_COUNT ? forest_trees[i] : l->make_model(i, &made);
    if (i < TREE_COUNT) {
        tree_grow(&made, name);
        model_add_lods(&made);
    }
    vast_model view = model_view(&made, i, name);
    l->species.items[i] = made.is_prop ? model_prop_species(&view) : model_species(&view);
    if (made.is_prop)
        prop_meshes_add(meshes, &made, i);
    if (renderer)
        land_renderer_add_species(renderer, &view, &l->species.items[i]);
    model_destroy(&made);
}

static bool load_species(landscape *l, land_renderer *renderer, prop_meshes *meshes, vast_error *error) {
    RESERVE(l->species, l->species.count);
    for (size_t i = 0; i < l->species.count; i++)
        if (l->pack)
            TRY(read_species(l, i, renderer, error));
        else
            make_species(l, i, renderer, meshes);
    return true;
}

static bool load_materials(const landscape *l, land_renderer *renderer, vast_error *error) {
    for (size_t i = 0; renderer && i < l->ground.material_count; i++) {
        const vast_material_look made = l->pack ? (vast_material_look){0} : l->make_look(i), *look = &made;
        if (l->pack && vast_pack_material(l->pack, i, &look, error) != VAST_OK)
            return blame(error, "%s", l->name);
        land_renderer_add_material(renderer, look);
        free((void *)made.texture.pixels);
    }
    return true;
}

static bool create_land(landscape *l, quality level, const vast_pos *zero, const prop_meshes *meshes, vast_land **land,
                        vast_error *error) {
    land_reach reach = land_renderer_reach_at(level);
    // Plants load a little beyond where they are drawn, to be there in time.
    vast_land_desc desc = {.struct_size = sizeof desc,
                           .host = &counted_host,
                           .origin = *zero,
                           .layout = l->layout,
                           .species_count = l->species.count,
                           .rules = l->rules,
                           .rule_count = l->rule_count,
                           .plant_radius_m = reach.plants_m + 200,
                           .split = reach.split,
                           .max_loads = 128,
                           .ground = &l->ground,
                           .prop_mesh_count = meshes->count,
                           .prop_meshes = meshes->items};
    if (l->pack)
        vast_pack_land(l->pack, &desc);
    desc.species = l->species.items;
    return vast_land_create(&desc, land, error) == VAST_OK;
}

bool landscape_create_land(landscape *l, const scene_options *options, const vast_pos *zero, vast_land **land,
                           land_renderer **renderer, vast_error *error) {
    l->resolved.struct_size = sizeof l->resolved;
    l->ground.struct_size = sizeof l->ground;
    TRY_VAST(vast_layout_resolve(l->layout, &l->resolved, error));
    land_renderer_desc wish = {options->quality, l->climate, *zero,       &l->resolved, l->rules,
                               l->rule_count,    l->ends,    l->gpu_cull, &l->ground};
    if (options->picture)
        *renderer = land_renderer_create(&wish);
    prop_meshes meshes = {0};
    bool ok = load_species(l, *renderer, &meshes, error) && load_materials(l, *renderer, error) &&
              create_land(l, options->quality, zero, &meshes, land, error);
    prop_meshes_destroy(&meshes);
    return ok;
}

static vast_result make_heights(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)error;
    const landscape *l = user;
    double spacing = ldexp(l->resolved.spacing_m, (int)key->level);
    for (int j = -1; j <= VAST_TILE_QUADS + 1; j++)
        for (int i = -1; i <= VAST_TILE_QUADS + 1; i++)
            *heights++ =
                (float)l->height_at(l, ((double)key->x * VAST_TILE_QUADS + i) * spacing + l->resolved.corner_x_m,
                                    ((double)key->z * VAST_TILE_QUADS + j) * spacing + l->resolved.corner_z_m);
    return VAST_OK;
}

static vast_result list_placed(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)error;
    const landscape *l = user;
    l->placed_in(l, key, placed);
    return VAST_OK;
}

vast_land_source landscape_source(const landscape *l, vast_pack *own) {
    vast_land_source source = {sizeof source, (void *)l, make_heights, l->placed_in ? list_placed : NULL};
    if (l->pack)
        vast_pack_source(own ? own : l->pack, &source);
    return source;
}
