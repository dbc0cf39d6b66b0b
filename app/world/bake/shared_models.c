#include "world/bake/shared_models.h"
#include "model/trees.h"

uint64_t *shared_models_find(const world *w) {
    uint64_t *shared_from = allocate(w->species.count, sizeof *shared_from), first_of[TREE_KINDS] = {0};
    for (size_t i = 0; i < w->species.count; i++) {
        if (*w->species.items[i].model)
            continue;
        uint64_t *first = &first_of[tree_kind(w->species.items[i].name)];
        shared_from[i] = *first;
        *first = *first ? *first : i + 1;
    }
    return shared_from;
}
