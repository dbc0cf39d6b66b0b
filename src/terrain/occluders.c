// One welded, coarse surface that lies nowhere above the drawn ground. From above the ground, whatever it hides the
// ground hides too.
#include "space/fixed.h"
#include "terrain/eye.h"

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

// Lowers each point by the overshoot of its triangles. One that none uses is left at infinity.
static void sink(vasti_coarse_tile *own, const vasti_tile *tile, uint32_t stitch, int step) {
    int side = QUADS / step + 1;
    own->serial = tile->serial;
    own->step = step;
    own->stitch = stitch;
    own->index_count = vasti_square_indices(side - 1, stitch, own->indices);
    for (int point = 0; point < side * side; point++)
        own->heights[point] = INFINITY;
    for (const uint16_t *points = own->indices; points < own->indices + own->index_count; points += 3) {
        int i[3], j[3];
        for (int c = 0; c < 3; c++) {
            i[c] = points[c] % side * step;
            j[c] = points[c] / side * step;
        }
        float drop = overshoot(tile->heights, stitch, i, j);
        for (int c = 0; c < 3; c++)
            own->heights[points[c]] =
                vasti_minf(own->heights[points[c]], vasti_tile_height(tile->heights, i[c], j[c]) - drop);
    }
}

// A point on a tile's edge is shared with its neighbours, at the lowest of their heights. Returns its index.
static uint32_t add_point(vast_terrain_eye *eye, const vasti_tile *tile, int i, int j, float height) {
    if (i % QUADS == 0 || j % QUADS == 0) {
        uint64_t x = ((uint64_t)tile->key.x * QUADS + (uint64_t)i) << tile->key.level,
                 z = ((uint64_t)tile->key.z * QUADS + (uint64_t)j) << tile->key.level;
        vast_cell_key sample = {
            .x = vasti_index_wrap((int64_t)x, vasti_tiling_period(&eye->terrain->tiling, 0) * QUADS), .z = (int64_t)z};
        size_t known = vasti_cell_map_get(&eye->edge_points, &sample);
        if (known) {
            float *shared = &eye->points.items[known - 1].height;
            *shared = vasti_minf(*shared, height);
            return (uint32_t)known - 1;
        }
        vasti_cell_map_put(&eye->edge_points, &sample, eye->points.count + 1);
    }
    eye->points.items[eye->points.count] = (vasti_point){tile, (uint16_t)i, (uint16_t)j, height};
    return (uint32_t)eye->points.count++;
}

// One whose tile has been removed, among the next few, so that they do not pile up on a journey. Otherwise the end.
static size_t free_place(vast_terrain_eye *eye) {
    for (int tries = 0; tries < PLACES_TRIED && eye->occluders.count; tries++) {
        size_t place = eye->next_to_reuse++ % eye->occluders.count;
        const vast_cell_key *key = &eye->occluders.items[place].key;
        if (!vasti_terrain_tile(eye->terrain, key->level, key->x, key->z)) {
            vasti_cell_map_remove(&eye->occluder_by_key, key);
            return place;
        }
    }
    return eye->occluders.count++;
}

static vast_result find_occluder(vast_terrain_eye *eye, const vast_cell_key *key, vasti_coarse_tile **out,
                                 vast_error *error) {
    size_t place = vasti_cell_map_get(&eye->occluder_by_key, key);
    if (!place) {
        VASTI_TRY(VASTI_RESERVE(&eye->host, eye->occluders, eye->occluders.count + 1, error));
        VASTI_TRY(vasti_cell_map_reserve(&eye->occluder_by_key, &eye->host, eye->occluders.count + 1, error));
        place = free_place(eye) + 1;
        eye->occluders.items[place - 1].key = *key;
        eye->occluders.items[place - 1].serial = 0;
        vasti_cell_map_put(&eye->occluder_by_key, key, place);
    }
    *out = &eye->occluders.items[place - 1];
    return VAST_OK;
}

static vast_result add_tile(vast_terrain_eye *eye, const vast_tile_draw *draw, int step, vast_error *error) {
    const vast_host *host = &eye->host;
    const vast_terrain *terrain = eye->terrain;
    const vasti_tile *tile = vasti_terrain_tile(terrain, draw->key.level, draw->key.x, draw->key.z);
    vasti_coarse_tile *own;
    VASTI_TRY(find_occluder(eye, &draw->key, &own, error));
    if (own->serial != tile->serial || own->step != step || own->stitch != draw->stitch)
        sink(own, tile, draw->stitch, step);
    int side = QUADS / step + 1;
    VASTI_TRY(VASTI_RESERVE(host, eye->points, eye->points.count + (size_t)(side * side), error));
    VASTI_TRY(VASTI_RESERVE(host, eye->indices, eye->indices.count + own->index_count, error));
    VASTI_TRY(vasti_cell_map_reserve(&eye->edge_points, host, eye->edge_points.count + 4 * (size_t)side, error));
    double step_m = vasti_tile_width(terrain, tile->key.level) / (side - 1);
    float sag_m = (float)vasti_surface_sag(&terrain->tiling.surface, step_m);
    uint32_t numbers[VASTI_OCCLUDER_POINTS];
    for (int j = 0, point = 0; j <= QUADS; j += step)
        for (int i = 0; i <= QUADS; i += step, point++)
            numbers[point] =
                own->heights[point] < INFINITY ? add_point(eye, tile, i, j, own->heights[point] - sag_m) : 0;
    for (size_t i = 0; i < own->index_count; i++)
        eye->indices.items[eye->indices.count++] = numbers[own->indices[i]];
    return VAST_OK;
}

static void place_points(vast_terrain_eye *eye, const vast_origin *origin) {
    const vast_terrain *terrain = eye->terrain;
    bool turned = !vasti_quat_is_identity(origin->rotation);
    const vasti_tile *tile = NULL;
    vast_dvec3 corner = {0, 0, 0};
    double spacing_m = 0;
    for (size_t i = 0; i < eye->points.count; i++) {
        const vasti_point *point = &eye->points.items[i];
        if (!tile || point->tile != tile) {
            tile = point->tile;
            corner = vasti_pos_diff(&tile->corner, &origin->pos);
            spacing_m = vasti_tile_spacing(terrain, tile->key.level);
        }
        vast_dvec3 flat = {point->i * spacing_m, point->height, point->j * spacing_m},
                   offset = vasti_add(corner, vasti_tile_point(terrain, tile, flat));
        eye->vertices.items[i] =
            vasti_narrow(vasti_scale(turned ? vasti_unrotate(origin->rotation, offset) : offset, origin->units_per_m));
    }
}

static bool is_underground(const vast_terrain *terrain, const vasti_camera *camera) {
    vast_pos pos;
    const vasti_tile *tile;
    vast_dvec3 at;
    return vast_pos_add(&camera->origin.pos, &camera->pos, &pos) == VAST_OK &&
           vasti_terrain_under(terrain, &pos, &tile, &at) == VAST_OK &&
           at.y < vast_tile_ground(tile->heights, vasti_tile_spacing(terrain, tile->key.level), at.x, at.z).height_m;
}

vast_result vast_terrain_eye_occluders(vast_terrain_eye *eye, const vast_camera *camera, double reach_m, uint32_t step,
                                       vast_terrain_mesh *mesh, vast_error *error) {
    vasti_camera own;
    VASTI_TRY(vasti_camera_read(&own, camera, error));
    if (!(reach_m >= 0) || step < 2 || step > QUADS / 2 || (step & (step - 1)))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "occluders need a reach that is not negative, and a step of 2, 4, 8 or 16");
    VASTI_TRY(vasti_terrain_draws(eye, &own, NULL, &eye->occluding, error));
    eye->points.count = eye->indices.count = 0;
    vasti_cell_map *edges = &eye->edge_points;
    if (edges->count)
        memset(edges->slots, 0, edges->capacity * sizeof *edges->slots);
    edges->count = 0;
    size_t count = is_underground(eye->terrain, &own) ? 0 : eye->occluding.count;
    for (size_t i = 0; i < count && eye->occluding.items[i].distance_m <= reach_m; i++)
        VASTI_TRY(add_tile(eye, &eye->occluding.items[i], (int)step, error));
    VASTI_TRY(VASTI_RESERVE(&eye->host, eye->vertices, eye->points.count, error));
    place_points(eye, &own.origin);
    *mesh = (vast_terrain_mesh){eye->vertices.items, eye->points.count, eye->indices.items, eye->indices.count};
    return VAST_OK;
}
