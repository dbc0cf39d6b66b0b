#include "world/bake/species_fit.h"
#include "model/trees.h"
#include "world/model_file/species_model.h"

#include <string.h>

vast_species species_fit(const world_species *species, model *m) {
    if (species->height_m > 0 && model_height(m) > 0)
        model_scale_to(m, species->height_m);
    vast_model view = model_view(m, species->key, species->name);
    vast_species out = m->is_prop ? model_prop_species(&view) : model_species(&view);
    if (species->lod_m[0] != 0)
        memcpy(out.lod_m, species->lod_m, sizeof out.lod_m);
    if (species->fade_m != 0)
        out.fade_m = species->fade_m;
    if (species->sway_m != 0)
        out.sway_m = species->sway_m;
    if (species->shape.kind)
        out.shape = species->shape;
    return out;
}

bool species_measure(const world *w, const world_species *species, vast_species *out, vast_error *error) {
    model m = {.is_prop = species->is_prop};
    key_text home = key_format(species->key);
    path folder = path_format("%s/models/%s", w->folder.root.text, home.text);
    if (!*species->model)
        tree_grow(&m, species->name);
    const bool ok = !*species->model || model_read_kept(&m, folder.text, species->model, error);
    if (ok)
        *out = species_fit(species, &m);
    model_destroy(&m);
    return ok;
}
