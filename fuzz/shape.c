// Any bytes are refused, or are a saved shape. Then the cells at its anchor load, and it encodes to the same bytes.
#include "base/memory.h"

#include <string.h>
#include <vast/land.h>

static void load_under(vast_land *land, const vast_pos *pos) {
    vast_loader *loader;
    if (vast_loader_create(land, NULL, &loader, NULL) != VAST_OK)
        abort();
    vast_cell_key key;
    vast_land_cell *cell;
    for (uint32_t grid = VAST_GRID_TERRAIN; grid <= VAST_GRID_PLANTS; grid++)
        if (vast_land_locate(land, grid, 0, pos, &key, NULL, NULL) == VAST_OK &&
            vast_loader_load(loader, &key, &cell, NULL) == VAST_OK)
            vast_land_discard(land, cell);
    vast_loader_destroy(loader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const vast_cell_key key = {VAST_GRID_SHAPES, 0, 9, 0, 0};
    const vast_species tree = {.struct_size = sizeof tree, .radius_m = 1};
    const vast_scatter_rule rule = {.struct_size = sizeof rule, .per_hectare = 1};
    const vast_ground_material gravel = {.struct_size = sizeof gravel};
    const vast_ground_desc ground = {.struct_size = sizeof ground, .materials = &gravel, .material_count = 1};
    const vast_land_desc desc = {.struct_size = sizeof desc,
                                 .species = &tree,
                                 .species_count = 1,
                                 .rules = &rule,
                                 .rule_count = 1,
                                 .ground = &ground};
    vast_land *land;
    if (vast_land_create(&desc, &land, NULL) != VAST_OK)
        abort();
    if (size && vast_land_edits_decode(land, &key, data, size, NULL) == VAST_OK) {
        const vast_land_shape *shape = vast_land_find_shape(land, (uint64_t)key.x);
        if (shape)
            load_under(land, &shape->anchor);
        void *again = allocate(size, 1);
        if (vast_land_edits_encode(land, &key, again, size) != size || memcmp(again, data, size) != 0)
            abort();
        free(again);
    }
    vast_land_destroy(land);
    return 0;
}
