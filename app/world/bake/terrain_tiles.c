#include "world/bake/terrain_tiles.h"
#include "world/terrain/insets.h"

int tile_compare(const void *a, const void *b) {
    const vast_cell_key *one = a, *other = b;
    if (one->level != other->level)
        return one->level < other->level ? -1 : 1;
    if (one->z != other->z)
        return one->z < other->z ? -1 : 1;
    return (one->x > other->x) - (one->x < other->x);
}

void tile_keys_sort(cell_keys *keys) {
    if (!keys->count)
        return;
    qsort(keys->items, keys->count, sizeof *keys->items, tile_compare);
    size_t kept = 1;
    for (size_t i = 1; i < keys->count; i++)
        if (tile_compare(&keys->items[i], &keys->items[kept - 1]) != 0)
            keys->items[kept++] = keys->items[i];
    keys->count = kept;
}

static size_t tiles_along(const vast_cell_range *range, int axis) {
    return (size_t)(range->max[axis] - range->min[axis] + 1);
}

static bool add_inset(terrain_tiles *out, const vast_layout *layout, const vast_terrain_inset *inset,
                      vast_error *error) {
    for (int32_t level = -1; level >= inset->level; level--) {
        vast_cell_range range;
        TRY_VAST(vast_layout_inset_tiles(layout, inset, level, &range, error));
        int64_t lap = layout->ring_radius_m > 0 ? (int64_t)tiles_along(&out->ranges[0], 0) << -level : 0;
        if ((double)tiles_along(&range, 0) * (double)tiles_along(&range, 2) > 2.0 * MOST_INSET_TILES)
            return fail(error, "an inset has more than %d tiles", 2 * MOST_INSET_TILES);
        for (int64_t z = range.min[2]; z <= range.max[2]; z++)
            for (int64_t x = range.min[0]; x <= range.max[0]; x++)
                PUSH(out->fine,
                     (vast_cell_key){VAST_GRID_TERRAIN, (uint32_t)level, lap ? (x % lap + lap) % lap : x, 0, z});
    }
    return true;
}

bool terrain_tiles_list(terrain_tiles *out, const vast_layout *layout, const vast_terrain_inset *insets,
                        size_t inset_count, vast_error *error) {
    *out = (terrain_tiles){0};
    for (; vast_layout_tiles(layout, out->levels, &out->ranges[out->levels], NULL) == VAST_OK; out->levels++)
        out->count += tiles_along(&out->ranges[out->levels], 0) * tiles_along(&out->ranges[out->levels], 2);
    for (size_t i = 0; i < inset_count; i++)
        TRY(add_inset(out, layout, &insets[i], error));
    tile_keys_sort(&out->fine);
    out->count += out->fine.count;
    return true;
}

vast_cell_key terrain_tiles_at(const terrain_tiles *tiles, size_t index) {
    for (uint32_t level = 0; level < tiles->levels; level++) {
        const vast_cell_range *range = &tiles->ranges[level];
        size_t across = tiles_along(range, 0), count = across * tiles_along(range, 2);
        if (index < count)
            return (vast_cell_key){VAST_GRID_TERRAIN, level, range->min[0] + (int64_t)(index % across), 0,
                                   range->min[2] + (int64_t)(index / across)};
        index -= count;
    }
    return tiles->fine.items[index];
}

bool terrain_tiles_have(const terrain_tiles *tiles, const vast_cell_key *key) {
    if (key->level >= tiles->levels)
        return tiles->fine.count && bsearch(key, tiles->fine.items, tiles->fine.count, sizeof *key, tile_compare);
    const vast_cell_range *range = &tiles->ranges[key->level];
    return key->x >= range->min[0] && key->x <= range->max[0] && key->z >= range->min[2] && key->z <= range->max[2];
}
