// A restricted quadtree (Von Herzen and Barr, 1987), built from the top down.
//
// The usual way forces a coarse neighbour to split, which needs tiles that may not have loaded. Here a tile waits for
// its neighbours instead, so the surface is whole with any set of tiles.
#include "base/sort.h"
#include "space/fixed.h"
#include "space/grid.h"
#include "terrain/terrain.h"

// The edges of a tile across which the surface is coarser.
static uint32_t coarser_edges(const vast_terrain *terrain, const vast_cell_key *key) {
    static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    uint32_t top = terrain->levels - 1, edges = 0;
    for (int edge = 0; edge < 4; edge++) {
        int64_t x = key->x + steps[edge][0], z = key->z + steps[edge][1];
        if (key->level == top ||
            (vasti_index_up(x, 1) == vasti_index_up(key->x, 1) && vasti_index_up(z, 1) == vasti_index_up(key->z, 1)))
            continue;
        const vasti_tile *beside = vasti_terrain_tile(terrain, key->level, x, z);
        if (beside && beside->reached == terrain->selects)
            continue;
        // With no top tile, nothing is drawn there to meet.
        if (vasti_terrain_tile(terrain, top, vasti_index_up(x, top - key->level), vasti_index_up(z, top - key->level)))
            edges |= 1u << edge;
    }
    return edges;
}

static void reach(vast_terrain *terrain, vasti_tile *tile) {
    tile->reached = terrain->selects;
    terrain->queue.items[terrain->queue.count++] = (size_t)(tile - terrain->tiles.items);
}

static bool try_split(vast_terrain *terrain, const vast_cell_key *key) {
    if (key->level == 0 || coarser_edges(terrain, key))
        return false;
    vasti_tile *children[4];
    for (int i = 0; i < 4; i++) {
        children[i] = vasti_terrain_tile(terrain, key->level - 1, 2 * key->x + i % 2, 2 * key->z + i / 2);
        if (!children[i])
            return false;
    }
    for (int i = 0; i < 4; i++)
        reach(terrain, children[i]);
    return true;
}

static bool nearer(const vast_tile_draw *a, const vast_tile_draw *b) {
    return a->distance_m < b->distance_m;
}

VASTI_DEFINE_SORT(sort_draws, vast_tile_draw, nearer)

vast_result vasti_terrain_choose(vast_terrain *terrain, const vasti_camera *eye, vasti_draws *draws,
                                 vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&terrain->host, terrain->queue, terrain->tiles.count, error));
    VASTI_TRY(VASTI_RESERVE(&terrain->host, *draws, terrain->tiles.count, error));
    terrain->selects++;
    terrain->queue.count = draws->count = 0;
    for (size_t i = 0; i < terrain->tiles.count; i++)
        if (terrain->tiles.items[i].key.level == terrain->levels - 1)
            reach(terrain, &terrain->tiles.items[i]);

    // Breadth first, so a whole level has been reached before any of its tiles asks about its neighbours.
    for (size_t next = 0; next < terrain->queue.count; next++) {
        const vasti_tile *tile = &terrain->tiles.items[terrain->queue.items[next]];
        vast_dvec3 centre = vasti_add(vasti_pos_diff(&tile->corner, &eye->origin.pos), tile->centre);
        double distance = vasti_box_distance(eye->pos, centre, tile->half);
        if (distance < terrain->split * eye->detail * vasti_tile_width(terrain, tile->key.level) &&
            try_split(terrain, &tile->key))
            continue;
        if (vasti_camera_sees(eye, centre, tile->half))
            draws->items[draws->count++] =
                (vast_tile_draw){tile->key,       tile->corner,  tile->user, coarser_edges(terrain, &tile->key),
                                 (float)distance, tile->rotation};
    }
    sort_draws(draws->items, draws->count);
    return VAST_OK;
}

vast_result vast_terrain_select(vast_terrain *terrain, const vast_camera *camera, vast_tile_draws *draws,
                                vast_error *error) {
    vasti_camera eye;
    VASTI_TRY(vasti_camera_read(&eye, camera, error));
    VASTI_TRY(vasti_terrain_choose(terrain, &eye, &terrain->draws, error));
    *draws = (vast_tile_draws){terrain->draws.items, terrain->draws.count};
    return VAST_OK;
}
