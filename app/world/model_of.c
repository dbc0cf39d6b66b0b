#include "world/model_of.h"
#include "world/trees.h"

bool model_of_species(const world *w, const world_species *species, model *m, vast_error *error) {
    if (*species->model) {
        key_text home = key_format(species->key);
        path file = path_format("%s/models/%s/%s", w->folder.root.text, home.text, species->model);
        paths used = {0};
        bool ok = model_read(m, file.text, &used, error);
        free(used.items);
        TRY(ok);
    } else
        tree_grow(m, species->name);
    model_add_lods(m);
    if (species->height_m > 0 && model_height(m) > 0)
        model_scale_to(m, species->height_m);
    return true;
}
