// Any bytes are refused, or are the edits of a cell, which then loads or gives an error, and encodes to what decodes.
#include "base/memory.h"

#include <vast/land/edits.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const vast_cell_key key = {VAST_GRID_PLANTS, 0, 0, 0, -1};
    const vast_species tree = {.struct_size = sizeof tree, .radius_m = 1};
    const vast_scatter_rule rule = {.struct_size = sizeof rule, .per_hectare = 1};
    const vast_land_desc desc = {
        .struct_size = sizeof desc, .species = &tree, .species_count = 1, .rules = &rule, .rule_count = 1};
    vast_land *land;
    vast_loader *loader;
    if (vast_land_create(&desc, &land, NULL) != VAST_OK ||
        vast_loader_create(land, &(vast_land_source){.struct_size = sizeof(vast_land_source)}, &loader, NULL) !=
            VAST_OK)
        abort();
    if (vast_land_edits_decode(land, &key, data, size, NULL) == VAST_OK) {
        vast_land_edits_check(land, loader, NULL);
        size_t needed = vast_land_edits_encode(land, &key, NULL, 0);
        void *again = allocate(needed, 1);
        vast_land_edits_encode(land, &key, again, needed);
        if (needed && vast_land_edits_decode(land, &key, again, needed, NULL) != VAST_OK)
            abort();
        free(again);
    }
    vast_loader_destroy(loader);
    vast_land_destroy(land);
    return 0;
}
