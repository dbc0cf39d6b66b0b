#include "scenes/land/landscape.h"
#include "world/trees.h"

void landscape_close(landscape *l) {
    vast_pack_close(l->pack);
    free(l->species.items);
}

bool landscape_load_species(landscape *l, outdoors *looks, vast_error *error) {
    RESERVE(l->species, l->species.count);
    for (size_t i = 0; i < l->species.count; i++) {
        if (l->pack) {
            const vast_model *stored;
            l->species.items[i] = vast_pack_describe(l->pack)->species[i];
            if (!looks)
                continue;
            if (vast_pack_model(l->pack, i, &stored, error) != VAST_OK)
                return blame(error, "%s", l->file.text);
            outdoors_add_species(looks, stored, &l->species.items[i]);
        } else {
            model grown = {0};
            tree_grow(&grown, forest_trees[i]);
            model_add_lods(&grown);
            vast_model view = model_view(&grown, i, forest_trees[i]);
            l->species.items[i] = model_species(&view);
            if (looks)
                outdoors_add_species(looks, &view, &l->species.items[i]);
            model_destroy(&grown);
        }
    }
    return true;
}

bool landscape_source(const landscape *l, vast_source *source, vast_pack **pack, vast_error *error) {
    *source = (vast_source){.struct_size = sizeof *source, .user = (void *)l, .heights = forest_heights};
    *pack = NULL;
    if (!l->pack)
        return true;
    TRY_VAST(vast_pack_open(&counted_host, l->file.text, pack, error));
    vast_pack_source(*pack, source);
    return true;
}
