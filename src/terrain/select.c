// A restricted quadtree (Von Herzen and Barr, 1987), built from the top down.
//
// The usual way forces a coarse neighbour to split, which needs tiles that may not have loaded. Here a tile waits for
// its neighbours instead, so the surface is whole with any set of tiles.
#include "base/sort.h"
#include "space/box_distance.h"
#include "space/fixed.h"
#include "space/grid.h"
#include "terrain/eye.h"

#include <string.h>

// The edges of a tile across which the surface is coarser.
static uint32_t coarser_edges(const vast_terrain_eye *eye, const vast_cell_key *key) {
    const vast_terrain *terrain = eye->terrain;
    static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    uint32_t top = terrain->levels - 1, edges = 0;
    for (int edge = 0; edge < 4; edge++) {
        int64_t x = key->x + steps[edge][0], z = key->z + steps[edge][1];
        if (key->level == top ||
            (vasti_index_up(x, 1) == vasti_index_up(key->x, 1) && vasti_index_up(z, 1) == vasti_index_up(key->z, 1)))
            continue;
        const vasti_tile *beside = vasti_terrain_tile(terrain, key->level, x, z);
        if (beside && eye->reached.items[beside - terrain->tiles.items])
            continue;
        // With no top tile, nothing is drawn there to meet.
        if (vasti_terrain_tile(terrain, top, vasti_index_up(x, top - key->level), vasti_index_up(z, top - key->level)))
            edges |= 1u << edge;
    }
    return edges;
}

static void reach(vast_terrain_eye *eye, const vasti_tile *tile) {
    size_t index = (size_t)(tile - eye->terrain->tiles.items);
    eye->reached.items[index] = true;
    eye->queue.items[eye->queue.count++] = index;
}

static bool try_split(vast_terrain_eye *eye, const vast_cell_key *key) {
    if (key->level == 0 || coarser_edges(eye, key))
        return false;
    const vasti_tile *children[4];
    for (int i = 0; i < 4; i++) {
        children[i] = vasti_terrain_tile(eye->terrain, key->level - 1, 2 * key->x + i % 2, 2 * key->z + i / 2);
        if (!children[i])
            return false;
    }
    for (int i = 0; i < 4; i++)
        reach(eye, children[i]);
    return true;
}

static bool nearer(const vast_tile_draw *a, const vast_tile_draw *b) {
    return a->distance_m < b->distance_m;
}

VASTI_DEFINE_SORT(sort_draws, vast_tile_draw, nearer)

vast_result vasti_terrain_choose(vast_terrain_eye *eye, const vasti_camera *camera, vasti_draws *draws,
                                 vast_error *error) {
    const vast_terrain *terrain = eye->terrain;
    VASTI_TRY(VASTI_RESERVE(&eye->host, eye->reached, terrain->tiles.count + 1, error));
    VASTI_TRY(VASTI_RESERVE(&eye->host, eye->queue, terrain->tiles.count, error));
    VASTI_TRY(VASTI_RESERVE(&eye->host, *draws, terrain->tiles.count, error));
    memset(eye->reached.items, 0, terrain->tiles.count * sizeof *eye->reached.items);
    eye->queue.count = draws->count = 0;
    for (size_t i = 0; i < terrain->tiles.count; i++)
        if (terrain->tiles.items[i].key.level == terrain->levels - 1)
            reach(eye, &terrain->tiles.items[i]);

    // Breadth first, so a whole level has been reached before any of its tiles asks about its neighbours.
    for (size_t next = 0; next < eye->queue.count; next++) {
        const vasti_tile *tile = &terrain->tiles.items[eye->queue.items[next]];
        vast_dvec3 centre = vasti_add(vasti_pos_diff(&tile->corner, &camera->origin.pos), tile->centre);
        double distance = vasti_box_distance(camera->pos, centre, tile->half);
        if (distance < terrain->split * camera->detail * vasti_tile_width(terrain, tile->key.level) &&
            try_split(eye, &tile->key))
            continue;
        if (vasti_camera_sees(camera, centre, tile->half))
            draws->items[draws->count++] = (vast_tile_draw){tile->key,       tile->corner,
                                                            tile->user,      coarser_edges(eye, &tile->key),
                                                            (float)distance, .rotation = tile->rotation};
    }
    sort_draws(draws->items, draws->count);
    return VAST_OK;
}

vast_result vast_terrain_eye_select(vast_terrain_eye *eye, const vast_camera *camera, vast_tile_draws *draws,
                                    vast_error *error) {
    vasti_camera own;
    VASTI_TRY(vasti_camera_read(&own, camera, error));
    VASTI_TRY(vasti_terrain_choose(eye, &own, &eye->draws, error));
    *draws = (vast_tile_draws){eye->draws.items, eye->draws.count};
    return VAST_OK;
}
