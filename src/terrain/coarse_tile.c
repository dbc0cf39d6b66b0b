// A tile with fewer points, lowered until it lies nowhere above the drawn one, and kept for as long as it is asked for.
#include "terrain/occluders.h"

#include <string.h>

enum { QUADS = VAST_TILE_QUADS, PLACES_TRIED = 8 };

// The drawn surface at a point given in half squares. Beside a stitched edge, the least that it could be.
static float drawn_height(const float *heights, uint32_t stitch, int half_i, int half_j) {
    int i = half_i / 2, j = half_j / 2;
    bool beside_x =
             (half_i < 2 && stitch & VAST_STITCH_LOW_X) || (half_i > 2 * QUADS - 2 && stitch & VAST_STITCH_HIGH_X),
         beside_z =
             (half_j < 2 && stitch & VAST_STITCH_LOW_Z) || (half_j > 2 * QUADS - 2 && stitch & VAST_STITCH_HIGH_Z);
    // Each square is cut from its lowest corner to its highest, so a half point is the middle of an edge.
    float least = (vasti_tile_height(heights, i, j) + vasti_tile_height(heights, i + half_i % 2, j + half_j % 2)) / 2;
    for (int z = j - 1; (beside_x || beside_z) && z <= j + 1 + half_j % 2; z++)
        for (int x = i - 1; x <= i + 1 + half_i % 2; x++)
            least = vasti_minf(least, vasti_tile_height(heights, x, z));
    return least;
}

// The most that a coarse triangle rises above the drawn surface. Their edges cross only at half points.
static float overshoot(const float *heights, uint32_t stitch, const int i[3], const int j[3]) {
    int area = (i[1] - i[0]) * (j[2] - j[0]) - (i[2] - i[0]) * (j[1] - j[0]), low[2] = {QUADS, QUADS}, high[2] = {0, 0};
    float corners[3], most = 0;
    for (int c = 0; c < 3; c++) {
        corners[c] = vasti_tile_height(heights, i[c], j[c]);
        for (int axis = 0, at = i[c]; axis < 2; axis++, at = j[c]) {
            low[axis] = at < low[axis] ? at : low[axis];
            high[axis] = at > high[axis] ? at : high[axis];
        }
    }
    // Away from a stitch the fine triangles nest within the coarse ones, and whole points are enough.
    uint32_t edges = (low[0] == 0 ? VAST_STITCH_LOW_X : 0) | (high[0] == QUADS ? VAST_STITCH_HIGH_X : 0) |
                     (low[1] == 0 ? VAST_STITCH_LOW_Z : 0) | (high[1] == QUADS ? VAST_STITCH_HIGH_Z : 0);
    int stride = stitch & edges ? 1 : 2;
    // The weights of the second and third corners, in whole numbers up to `whole`, so that no edge is missed.
    int way = area < 0 ? -1 : 1, whole = 2 * area * way;
    float per_u = (corners[1] - corners[0]) / (float)whole, per_v = (corners[2] - corners[0]) / (float)whole;
    for (int z = 2 * low[1]; z <= 2 * high[1]; z += stride)
        for (int x = 2 * low[0]; x <= 2 * high[0]; x += stride) {
            int u = way * ((x - 2 * i[0]) * (j[2] - j[0]) - (i[2] - i[0]) * (z - 2 * j[0])),
                v = way * ((i[1] - i[0]) * (z - 2 * j[0]) - (x - 2 * i[0]) * (j[1] - j[0]));
            if (u < 0 || v < 0 || u + v > whole)
                continue;
            float drawn = stride == 1 ? drawn_height(heights, stitch, x, z) : vasti_tile_height(heights, x / 2, z / 2);
            most = vasti_maxf(most, corners[0] + (float)u * per_u + (float)v * per_v - drawn);
        }
    return most;
}

// The same for a triangle that is two squares wide, which has no other samples than the middles of its edges.
static float overshoot_at_middles(const float *heights, const int i[3], const int j[3]) {
    float most = 0;
    for (int a = 0, b = 2; a < 3; b = a++)
        most = vasti_maxf(most, (vasti_tile_height(heights, i[a], j[a]) + vasti_tile_height(heights, i[b], j[b])) / 2 -
                                    vasti_tile_height(heights, (i[a] + i[b]) / 2, (j[a] + j[b]) / 2));
    return most;
}

// Lowers each point by the overshoot of its triangles. One that none uses is left at infinity.
static void sink(vasti_coarse_tile *own, const vasti_tile *tile, uint32_t stitch, int step) {
    int side = QUADS / step + 1;
    own->serial = tile->serial;
    own->step = step;
    own->stitch = stitch;
    const int squares = (side - 1) * (side - 1);
    own->starts[0] = 0;
    for (int square = 0; square < squares; square++)
        own->starts[square + 1] =
            (uint16_t)(own->starts[square] + vasti_square_indices(side - 1, stitch, square % (side - 1),
                                                                  square / (side - 1), 1,
                                                                  own->indices + own->starts[square]));
    for (int point = 0; point < side * side; point++)
        own->heights[point] = INFINITY;
    for (const uint16_t *points = own->indices; points < own->indices + own->starts[squares]; points += 3) {
        int i[3], j[3];
        for (int c = 0; c < 3; c++) {
            i[c] = points[c] % side * step;
            j[c] = points[c] / side * step;
        }
        float drop =
            step == 2 && !stitch ? overshoot_at_middles(tile->heights, i, j) : overshoot(tile->heights, stitch, i, j);
        for (int c = 0; c < 3; c++)
            own->heights[points[c]] =
                vasti_minf(own->heights[points[c]], vasti_tile_height(tile->heights, i[c], j[c]) - drop);
    }
    memset(own->tops_m, 0, sizeof own->tops_m);
    for (int square = 0; square < squares; square++) {
        float top_m = -INFINITY;
        for (size_t i = own->starts[square]; i < own->starts[square + 1]; i++)
            top_m = vasti_maxf(top_m, own->heights[own->indices[i]]);
        own->tops_m[square / (side - 1)][square % (side - 1)] = top_m;
    }
}

// One whose tile has been removed, among the next few, so that they do not pile up on a journey. Otherwise the end.
static size_t free_place(vasti_coarse_tiles *all, const vast_terrain *terrain) {
    for (int tries = 0; tries < PLACES_TRIED && all->tiles.count; tries++) {
        size_t place = all->next_to_reuse++ % all->tiles.count;
        const vast_cell_key *key = &all->tiles.items[place].key;
        if (!vasti_terrain_tile(terrain, key->level, key->x, key->z)) {
            vasti_cell_map_remove(&all->by_key, key);
            return place;
        }
    }
    return all->tiles.count++;
}

vast_result vasti_coarse_tile_find(vasti_coarse_tiles *all, const vast_terrain *terrain, const vasti_leaf *leaf,
                                   int step, size_t *index, vast_error *error) {
    const vasti_tile *tile = leaf->tile;
    size_t place = vasti_cell_map_get(&all->by_key, &tile->key);
    if (!place) {
        VASTI_TRY(VASTI_RESERVE(&terrain->host, all->tiles, all->tiles.count + 1, error));
        VASTI_TRY(vasti_cell_map_reserve(&all->by_key, &terrain->host, all->tiles.count + 1, error));
        place = free_place(all, terrain) + 1;
        all->tiles.items[place - 1].key = tile->key;
        all->tiles.items[place - 1].serial = 0;
        vasti_cell_map_put(&all->by_key, &tile->key, place);
    }
    vasti_coarse_tile *own = &all->tiles.items[ *index = place - 1];
    if (own->serial != tile->serial || own->step != step || own->stitch != leaf->stitch)
        sink(own, tile, leaf->stitch, step);
    return VAST_OK;
}
