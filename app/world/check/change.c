#include "world/check/change.h"
#include "world/bake/baking.h"
#include "world/manifest/manifest.h"
#include "world/stars/star_table.h"

#include <string.h>

bool change_has(const world_change *c, const char *name) {
    return listing_has(&c->staged.folder.listing, name);
}

// Whether a rule goes by materials that lie elsewhere than they did.
static bool moves_materials(const world *before, const world *after) {
    bool matters = false, moved = before->materials.count != after->materials.count;
    for (size_t i = 0; i < after->rules.count; i++)
        matters |= after->rules.items[i].materials != 0;
    for (size_t i = 0; !moved && i < after->materials.count; i++)
        moved = memcmp((const char *)&before->materials.items[i].ground,
                       (const char *)&after->materials.items[i].ground, sizeof(vast_ground_material)) != 0;
    return matters && moved;
}

static bool read_back(const world *w, world_change *c, vast_error *error) {
    path file = path_format("%s/world.json", c->scratch.text), old = path_format("%s/world.json", w->folder.root.text);
    bytes text = {0};
    world before = {.folder.lock = -1};
    bool ok = manifest_write(w, file.text, error) && file_read(file.text, &text, error) &&
              manifest_parse(&c->after, text.items, text.count, "world.json", NULL, error) &&
              (!listing_has(&w->folder.listing, "world.json") || manifest_read(&before, old.text, NULL, error));
    size_t size = c->after.rules.count * sizeof *before.rules.items;
    c->new_rules = ok && size &&
                   (before.rules.count != c->after.rules.count ||
                    memcmp(before.rules.items, c->after.rules.items, size) != 0 || moves_materials(&before, &c->after));
    world_close(&before);
    free(text.items);
    return ok;
}

// The pack takes the model, and a land takes the species.
static bool check_model(const world_change *c, const world_species *species, vast_error *error) {
    model m = {0};
    vast_species made;
    vast_pack_writer *writer = NULL;
    vast_land *land = NULL;
    path pack = path_format("%s/%s.vast", c->scratch.text, key_format(species->key).text);
    vast_layout layout = {.struct_size = sizeof layout, .cell_m = c->after.cell_m};
    vast_land_desc desc = {.struct_size = sizeof desc,
                           .layout = &layout,
                           .species = &made,
                           .species_count = 1,
                           .plant_radius_m = layout.cell_m};
    prop_meshes meshes = {0};
    bool ok = species_make(&c->staged, species, &m, &made, error);
    if (ok && m.is_prop)
        prop_meshes_add(&meshes, &m, 0);
    desc.prop_meshes = meshes.items;
    desc.prop_mesh_count = meshes.count;
    ok = ok && vast_land_create(&desc, &land, error) == VAST_OK &&
         vast_pack_writer_create(NULL, pack.text, &writer, error) == VAST_OK;
    if (ok) {
        vast_model view = model_view(&m, species->key, species->name);
        ok = vast_pack_writer_model(writer, 0, &view, error) == VAST_OK;
    }
    vast_pack_writer_destroy(writer);
    vast_land_destroy(land);
    prop_meshes_destroy(&meshes);
    model_destroy(&m);
    return ok || blame(error, "the model of %s could not be baked", species->name);
}

static bool check_models(const world_change *c, vast_error *error) {
    for (size_t i = 0; i < c->after.species.count; i++) {
        const world_species *each = &c->after.species.items[i];
        if (*each->model && change_has(c, path_format("models/%s/%s", key_format(each->key).text, each->model).text))
            TRY(check_model(c, each, error));
    }
    return true;
}

static bool check_stars(const world_change *c, vast_error *error) {
    star_rows stars = {0};
    bool ok = !change_has(c, STAR_PATH) || star_table_read(folder_staged(&c->after.folder, STAR_PATH).text, NULL, 0,
                                                           &(star_options){0}, &stars, &(size_t){0}, error);
    free(stars.items);
    return ok;
}

bool check_change(const world *w, vast_error *error) {
    world_change *c = allocate(1, sizeof *c);
    c->scratch = folder_staged(&w->folder, ".check");
    bool ok = folder_create(c->scratch.text, error) && read_back(w, c, error);
    c->after.folder = w->folder;
    c->staged = c->after;
    c->staged.folder = (world_folder){.root = path_folder(c->scratch.text)};
    ok = ok && listing_make(&c->staged.folder.listing, c->staged.folder.root.text, NULL, error) &&
         check_models(c, error) && check_stars(c, error) && check_changed_cells(c, error);
    folder_remove(c->scratch.text);
    listing_release(&c->staged.folder.listing);
    c->after.folder = (world_folder){.lock = -1};
    world_close(&c->after);
    free(c);
    return ok;
}
