// The set of loaded tiles.
#include "terrain/terrain.h"
#include "base/desc.h"
#include "base/hash.h"
#include "space/fixed.h"
#include "space/vector.h"

// Children and neighbours of any tile within this have indices that fit.
#define LAST_INDEX (INT64_C(1) << 61)

vast_result vast_terrain_create(const vast_terrain_desc *desc, vast_terrain **out, vast_error *error) {
    vast_terrain_desc own;
    VASTI_READ(vast_terrain_desc, &own, desc, error);
    double width = own.spacing_m * VAST_TILE_QUADS;
    vast_terrain made = {.levels = own.levels ? (uint32_t)own.levels : 1, .split = vasti_or(own.split, 1.5)};
    VASTI_TRY(vasti_host_read(&made.host, own.host, error));
    if (!vasti_positive(own.spacing_m) || !vasti_positive(made.split))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a terrain's spacing_m and split must be positive and finite");
    if (own.levels > VAST_MAX_TERRAIN_LEVELS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a terrain has at most %d levels", VAST_MAX_TERRAIN_LEVELS);
    if (!vasti_pos_valid(&own.origin))
        return vasti_fail(error, VAST_ERR_RANGE, "the terrain is " VASTI_RANGE_TEXT);
    VASTI_TRY(vasti_tiling_make(&made.tiling, &(vast_surface){sizeof(vast_surface), own.origin, own.ring_radius_m},
                                &(vast_grid){.cell_m = {width, 0, width}}, made.levels, error));
    vast_terrain *terrain = vasti_allocate(&made.host, 1, sizeof *terrain, error);
    if (!terrain)
        return VAST_ERR_MEMORY;
    *terrain = made;
    *out = terrain;
    return VAST_OK;
}

void vast_terrain_destroy(vast_terrain *terrain) {
    if (!terrain)
        return;
    vast_host host = terrain->host;
    VASTI_RELEASE_ARRAY(&host, terrain->tiles);
    vasti_cell_map_release(&terrain->by_key, &host);
    vasti_cell_map_release(&terrain->fine_under, &host);
    vasti_release(&host, terrain, 1, sizeof *terrain);
}

static vast_cell_key lookup_key(const vast_cell_key *key) {
    return (vast_cell_key){.level = key->level, .x = key->x, .z = key->z};
}

static void bound_block(const vast_terrain *terrain, vasti_tile *tile, int block) {
    int first_i = block % VASTI_BLOCKS_A_SIDE * VASTI_BLOCK_QUADS,
        first_j = block / VASTI_BLOCKS_A_SIDE * VASTI_BLOCK_QUADS;
    float lowest_m = INFINITY, highest_m = -INFINITY;
    for (int j = first_j; j <= first_j + VASTI_BLOCK_QUADS; j++)
        for (int i = first_i; i <= first_i + VASTI_BLOCK_QUADS; i++) {
            lowest_m = vasti_minf(lowest_m, vasti_tile_height(tile->heights, i, j));
            highest_m = vasti_maxf(highest_m, vasti_tile_height(tile->heights, i, j));
        }
    double spacing_m = vasti_tile_spacing(terrain, tile->key.level), side_m = VASTI_BLOCK_QUADS * spacing_m;
    // A morphed vertex lies on the parent's triangles, which are twice as wide.
    highest_m = (float)(highest_m + vasti_surface_sag(&terrain->tiling.surface, 2 * spacing_m));
    tile->highest_m[block] = highest_m;
    vast_dvec3 low = {first_i * spacing_m, lowest_m, first_j * spacing_m};
    vasti_bounds box = vasti_tiling_bounds(&terrain->tiling, &tile->key, (vast_dquat){0, 0, 0, 1}, low,
                                           (vast_dvec3){low.x + side_m, highest_m, low.z + side_m});
    const double centre[] = {box.centre.x, box.centre.y, box.centre.z}, half[] = {box.half.x, box.half.y, box.half.z};
    for (int axis = 0; axis < 3; axis++) {
        tile->block_min[axis][block] = (float)(centre[axis] - half[axis]);
        tile->block_max[axis][block] = (float)(centre[axis] + half[axis]);
    }
}

static void bound_tile(const vast_terrain *terrain, vasti_tile *tile) {
    double width = vasti_tile_width(terrain, tile->key.level);
    vasti_bounds box = vasti_tiling_bounds(&terrain->tiling, &tile->key, tile->rotation,
                                           (vast_dvec3){0, tile->min_m, 0}, (vast_dvec3){width, tile->max_m, width});
    tile->centre = box.centre;
    tile->half = box.half;
    for (int block = 0; block < VAST_TILE_BLOCKS; block++)
        bound_block(terrain, tile, block);
}

static uint32_t look_up_link(const vast_terrain *terrain, const vasti_tile *tile, int link) {
    static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    vast_cell_key key = lookup_key(&tile->key);
    int child = link - VASTI_LINK_CHILDREN;
    if (link == VASTI_LINK_PARENT)
        key = vasti_parent_key(&key);
    else if (child < 0)
        vasti_tiling_neighbour(&terrain->tiling, &key, steps[link][0], steps[link][1], &key, NULL);
    else if (vasti_level(&key) > 0 || vasti_terrain_has_fine_tiles(terrain))
        key = (vast_cell_key){.level = key.level - 1, .x = 2 * key.x + child % 2, .z = 2 * key.z + child / 2};
    else
        return 0;
    return (uint32_t)vasti_cell_map_get(&terrain->by_key, &key);
}

// Links the last tile to those that touch it, and them to it.
static void link_last_tile(vast_terrain *terrain) {
    vasti_tile *tile = &terrain->tiles.items[terrain->tiles.count - 1];
    for (int link = 0; link < VASTI_LINKS; link++) {
        tile->links[link] = look_up_link(terrain, tile, link);
        if (!tile->links[link])
            continue;
        vasti_tile *other = &terrain->tiles.items[tile->links[link] - 1];
        int first = link == VASTI_LINK_PARENT    ? VASTI_LINK_CHILDREN
                    : link < VASTI_LINK_CHILDREN ? VASTI_LINK_BESIDE
                                                 : VASTI_LINK_PARENT;
        for (int back = first; back < first + 4 && back < VASTI_LINKS; back++)
            if (!other->links[back])
                other->links[back] = look_up_link(terrain, other, back);
    }
}

// Points every link to `tile` at another place.
static void redirect_links(vast_terrain *terrain, const vasti_tile *tile, uint32_t to) {
    uint32_t from = (uint32_t)(tile - terrain->tiles.items) + 1;
    for (int link = 0; link < VASTI_LINKS; link++)
        for (int back = 0; tile->links[link] && back < VASTI_LINKS; back++) {
            uint32_t *other = &terrain->tiles.items[tile->links[link] - 1].links[back];
            *other = *other == from ? to : *other;
        }
}

// `change` is 1, or -1 as an unsigned number.
static void count_fine_tile(vast_terrain *terrain, vast_cell_key key, size_t change) {
    while (key.level + 1 != terrain->levels) {
        key = vasti_parent_key(&key);
        const size_t count = vasti_cell_map_get(&terrain->fine_under, &key) + change;
        if (count)
            vasti_cell_map_put(&terrain->fine_under, &key, count);
        else
            vasti_cell_map_remove(&terrain->fine_under, &key);
    }
}

static uint16_t counter_of(const vast_cell_key *key) {
    const int32_t level = vasti_level(key);
    const unsigned up = level < 0 ? (unsigned)-level : 0;
    const uint64_t hash = vasti_combine(key->level + up, (uint64_t)vasti_index_up(key->x, up));
    return (uint16_t)(vasti_combine(hash, (uint64_t)vasti_index_up(key->z, up)) % VASTI_CHANGE_COUNTERS);
}

void vasti_tile_watch_add(vasti_tile_watch *watch, const vast_terrain *terrain, const vast_cell_key *key) {
    if (watch->count > VASTI_WATCHED_COUNTERS)
        return;
    const uint16_t counter = counter_of(key);
    for (int i = 0; i < watch->count; i++)
        if (watch->counters[i] == counter)
            return;
    if (watch->count == VASTI_WATCHED_COUNTERS) {
        watch->sum = (uint32_t)terrain->revision;
    } else {
        watch->counters[watch->count] = counter;
        watch->sum += terrain->changes[counter];
    }
    watch->count++;
}

vast_result vast_terrain_add(vast_terrain *terrain, const vast_cell_key *key, const float *heights, void *user,
                             vast_error *error) {
    if (!vasti_terrain_has_level(terrain, key->level) || vasti_terrain_tile(terrain, key->level, key->x, key->z))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "the tile is already there, or above the top level or below the finest");
    if (!vasti_tiling_names(&terrain->tiling, key))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a ring's tiles are counted from 0, once round");
    vasti_tile tile = {.key = *key, .heights = heights, .user = user, .min_m = heights[0], .max_m = heights[0]};
    if (key->x < -LAST_INDEX || key->x > LAST_INDEX || key->z < -LAST_INDEX || key->z > LAST_INDEX ||
        vasti_tiling_pose(&terrain->tiling, key, &tile.corner, &tile.rotation) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the tile is " VASTI_RANGE_TEXT);
    for (int i = 0; i < VAST_TILE_SAMPLES; i++) {
        if (!isfinite(heights[i]))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "height %d of the tile is NaN or infinite", i);
        tile.min_m = vasti_minf(tile.min_m, heights[i]);
        tile.max_m = vasti_maxf(tile.max_m, heights[i]);
    }
    bound_tile(terrain, &tile);
    size_t count = terrain->tiles.count + 1;
    VASTI_TRY(VASTI_RESERVE(&terrain->host, terrain->tiles, count, error));
    VASTI_TRY(vasti_cell_map_reserve(&terrain->by_key, &terrain->host, count, error));
    const vast_cell_key lookup = lookup_key(key);
    if (vasti_level_is_fine(key->level)) {
        VASTI_TRY(vasti_cell_map_reserve(&terrain->fine_under, &terrain->host,
                                         terrain->fine_under.count + (terrain->levels - key->level), error));
        count_fine_tile(terrain, lookup, 1);
    }
    tile.serial = ++terrain->revision;
    terrain->changes[counter_of(key)]++;
    terrain->lowest_m = vasti_minf(terrain->lowest_m, tile.min_m);
    terrain->highest_m = vasti_maxf(terrain->highest_m, tile.max_m);
    terrain->tiles.items[terrain->tiles.count++] = tile;
    vasti_cell_map_put(&terrain->by_key, &lookup, count);
    link_last_tile(terrain);
    return VAST_OK;
}

vast_result vast_terrain_remove(vast_terrain *terrain, const vast_cell_key *key) {
    vasti_tile *tile =
        vasti_terrain_has_level(terrain, key->level) ? vasti_terrain_tile(terrain, key->level, key->x, key->z) : NULL;
    if (!tile)
        return VAST_ERR_NOT_FOUND;
    const vasti_tile *last = &terrain->tiles.items[--terrain->tiles.count];
    vast_cell_key gone = lookup_key(&tile->key), moved = lookup_key(&last->key);
    uint32_t place = (uint32_t)(tile - terrain->tiles.items) + 1;
    redirect_links(terrain, tile, 0);
    redirect_links(terrain, last, place);
    *tile = *last;
    terrain->revision++;
    terrain->changes[counter_of(&gone)]++;
    vasti_cell_map_put(&terrain->by_key, &moved, place);
    vasti_cell_map_remove(&terrain->by_key, &gone);
    if (vasti_level_is_fine(gone.level))
        count_fine_tile(terrain, gone, SIZE_MAX);
    return VAST_OK;
}
