#include "world/bake/terrain_patch.h"
#include "base/number.h"
#include "base/scratch.h"

#include <string.h>

static bool meets_any(const sample_boxes *boxes, const double box[4]) {
    for (size_t i = 0; i < boxes->count; i++)
        if (boxes_meet(boxes->items[i].at, box))
            return true;
    return false;
}

static void add_tiles_in(cell_keys *keys, const terrain_tiles *tiles, const double box[4]) {
    for (uint32_t level = 0; level < tiles->levels; level++) {
        const vast_cell_range *range = &tiles->ranges[level];
        double step = ldexp(1, (int)level);
        int64_t first[2], last[2];
        for (size_t i = 0; i < 2; i++) {
            double least = (double)range->min[2 * i], most = (double)range->max[2 * i];
            first[i] = (int64_t)clamp(ceil((box[i] / step - 1) / VAST_TILE_QUADS) - 1, least, most + 1);
            last[i] = (int64_t)clamp(floor((box[2 + i] / step + 1) / VAST_TILE_QUADS), least - 1, most);
        }
        for (int64_t z = first[1]; z <= last[1]; z++)
            for (int64_t x = first[0]; x <= last[0]; x++)
                PUSH(*keys, (vast_cell_key){VAST_GRID_TERRAIN, level, x, 0, z});
    }
}

static void list_tiles(terrain_patch *patch, const terrain_tiles *tiles, const terrain_tiles *before,
                       const terrain_change *change) {
    for (size_t i = 0; i < change->boxes.count; i++)
        add_tiles_in(&patch->keys, tiles, change->boxes.items[i].at);
    for (size_t i = 0; i < tiles->fine.count; i++) {
        const vast_cell_key *key = &tiles->fine.items[i];
        double box[4];
        tile_box(key, box);
        if (!terrain_tiles_have(before, key) || meets_any(&change->boxes, box))
            PUSH(patch->keys, *key);
    }
    tile_keys_sort(&patch->keys);
    for (size_t i = 0; i < before->fine.count; i++)
        if (!terrain_tiles_have(tiles, &before->fine.items[i]))
            PUSH(patch->gone, before->fine.items[i]);
}

// Gives whether any sample differs. `near` is for its own use.
static bool renew_tile(const heightfield *field, const terrain_change *change, const vast_cell_key *key,
                       sample_boxes *near, float *heights) {
    double box[4], step = ldexp(1, (int32_t)key->level);
    tile_box(key, box);
    near->count = 0;
    for (size_t i = 0; i < change->boxes.count; i++)
        if (boxes_meet(change->boxes.items[i].at, box))
            PUSH(*near, change->boxes.items[i]);
    bool differs = false;
    for (int j = 0; j < VAST_TILE_SIDE; j++)
        for (int i = 0; i < VAST_TILE_SIDE; i++, heights++) {
            double column = box[0] + i * step, row = box[1] + j * step;
            if (!meets_any(near, (double[]){column, row, column, row}))
                continue;
            float height = inset_surface_at(field->surface, (int32_t)key->level, key->x * VAST_TILE_QUADS + i - 1,
                                            key->z * VAST_TILE_QUADS + j - 1);
            differs |= height != *heights || signbit(height) != signbit(*heights);
            *heights = height;
        }
    return differs;
}

static bool make_tiles(terrain_patch *patch, const heightfield *field, const terrain_tiles *before,
                       const terrain_change *change, vast_pack *old, vast_error *error) {
    vast_land_source source = {.struct_size = sizeof source};
    TRY(check(vast_pack_source(old, &source), error));
    patch->bytes = (patch->keys.count + 1) * VAST_TILE_SAMPLES * sizeof *patch->heights;
    patch->heights = scratch_map(field->base->source.scratch, patch->bytes, error);
    sample_boxes near = {0};
    size_t kept = 0;
    bool ok = patch->heights;
    for (size_t i = 0; ok && i < patch->keys.count; i++) {
        const vast_cell_key key = patch->keys.items[i];
        float *heights = patch->heights + kept * VAST_TILE_SAMPLES;
        bool is_new = !terrain_tiles_have(before, &key);
        if (is_new)
            heightfield_cut_tile(field, &key, heights);
        else
            ok = source.heights(source.user, &key, heights, error) == VAST_OK;
        if (ok && (is_new || renew_tile(field, change, &key, &near, heights)))
            patch->keys.items[kept++] = key;
    }
    patch->keys.count = kept;
    free(near.items);
    return ok && heightfield_is_sound(field, error);
}

bool terrain_patch_make(terrain_patch *patch, const heightfield *field, const terrain_tiles *tiles,
                        const terrain_change *change, vast_pack *old, vast_error *error) {
    const vast_ground_desc *ground = vast_pack_describe(old)->ground;
    terrain_tiles before;
    bool ok = terrain_tiles_list(&before, &field->layout, ground->insets, ground->inset_count, error);
    if (ok)
        list_tiles(patch, tiles, &before, change);
    else
        error->code = VAST_ERR_CORRUPT;
    ok = ok && make_tiles(patch, field, &before, change, old, error);
    free(before.fine.items);
    return ok;
}

const float *terrain_patch_find(const terrain_patch *patch, const vast_cell_key *tile) {
    const vast_cell_key *found =
        patch->keys.count ? bsearch(tile, patch->keys.items, patch->keys.count, sizeof *tile, tile_compare) : NULL;
    return found ? patch->heights + (size_t)(found - patch->keys.items) * VAST_TILE_SAMPLES : NULL;
}

void terrain_patch_release(terrain_patch *patch) {
    scratch_unmap(patch->heights, patch->bytes);
    free(patch->keys.items);
    free(patch->gone.items);
    *patch = (terrain_patch){0};
}
