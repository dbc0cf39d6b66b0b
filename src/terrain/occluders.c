// One welded, coarse surface that lies nowhere above the drawn ground. From above the ground, whatever it hides the
// ground hides too. On foot most of it is behind the rest, so its own horizon says which squares are worth drawing.
#include "space/fixed.h"
#include "terrain/horizon.h"

#include <string.h>

enum { QUADS = VAST_TILE_QUADS, PLANES_OF_A_PYRAMID = 3 };

// A square is left out only if it is under the horizon by this slope for each sample of the step. A pixel that the
// skyline crosses must still be filled from behind, and at a step of 2 this is a quarter of a pixel of the usual
// buffer.
#define SKYLINE_MARGIN 0.001f

typedef struct meshing {
    vast_terrain_eye *eye;
    const vasti_camera *camera;
    vasti_leaves leaves;
    int step, squares;
    const vasti_horizon *horizon; // NULL if nothing is to be left out.
} meshing;

static const vasti_coarse_tile *coarse_of(const meshing *m, size_t leaf) {
    const vasti_occluders *own = &m->eye->occluders;
    return &own->coarse.tiles.items[own->coarse_indices.items[leaf]];
}

// The camera's position is only known to be the eye's if its planes meet there.
static vast_result raise_horizon(meshing *m, vast_error *error) {
    vast_terrain_eye *eye = m->eye;
    vasti_occluders *own = &eye->occluders;
    const vast_terrain *terrain = eye->terrain;
    vasti_sample_counter counter;
    if (!m->leaves.count || m->squares < VASTI_BLOCKS_A_SIDE || !vasti_surface_is_plane(&terrain->tiling.surface))
        return VAST_OK;
    if (!own->horizon && !(own->horizon = vasti_horizon_create(&eye->host, error)))
        return VAST_ERR_MEMORY;
    VASTI_TRY(VASTI_RESERVE(&eye->host, eye->grids, m->leaves.count, error));
    const double farthest_m = m->leaves.items[m->leaves.count - 1].distance_m;
    const uint32_t level = vasti_horizon_level(terrain, m->leaves, farthest_m);
    if (vasti_terrain_aim_horizon(terrain, level, m->camera, m->camera->pos, own->horizon) < PLANES_OF_A_PYRAMID ||
        !vasti_sample_counter_start(&counter, terrain, level, &m->leaves.items[0], m->camera->pos))
        return VAST_OK;
    size_t count = 0;
    for (size_t i = 0; i < m->leaves.count; i++) {
        vasti_height_grid *grid = &eye->grids.items[count];
        if (!vasti_leaf_grid(&counter, &m->leaves.items[i], grid))
            continue;
        grid->heights = coarse_of(m, i)->heights;
        grid->row_stride = m->squares + 1;
        grid->squares = m->squares;
        grid->level += vasti_lowest_bit((uint64_t)m->step);
        grid->morphs = false;
        grid->slides = m->leaves.items[i].stitch;
        count++;
    }
    vasti_horizon_raise(own->horizon, eye->grids.items, count, counter.point,
                        vasti_min(farthest_m / own->horizon->unit_m, VASTI_HORIZON_REACH));
    own->horizon->margin = SKYLINE_MARGIN * (float)m->step;
    m->horizon = own->horizon;
    return VAST_OK;
}

// Clears the bit in each row of each square that is hidden. False if all are.
static bool find_open_squares(const meshing *m, size_t index, uint32_t *rows) {
    const vasti_leaf *leaf = &m->leaves.items[index];
    const vast_vec3 corner = vasti_narrow(vasti_sub(leaf->corner, m->camera->pos));
    const float width_m = (float)vasti_tile_width(m->eye->terrain, leaf->tile->key.level),
                square_m = width_m / (float)m->squares, zeros[8] = {0};
    uint32_t faces, any = 0;
    if (vasti_horizon_hides(m->horizon, corner,
                            (vast_vec3){corner.x + width_m, corner.y + leaf->tile->max_m, corner.z + width_m}, &faces))
        return false;
    const vasti_box_shift to_tile = {{corner.x, corner.y, corner.z}, {corner.x, corner.y, corner.z}};
    uint32_t hidden_blocks = 0;
    for (int first = 0; first < VAST_TILE_BLOCKS; first += 8) {
        const vasti_eight_boxes blocks = vasti_tile_eight_blocks(leaf->tile, first);
        hidden_blocks |= vasti_horizon_hides_eight(m->horizon, faces, &blocks, &to_tile, 255) << first;
    }
    for (const int side = m->squares / VASTI_BLOCKS_A_SIDE; hidden_blocks; hidden_blocks &= hidden_blocks - 1) {
        const int block = (int)vasti_lowest_bit(hidden_blocks);
        for (int j = 0; j < side; j++)
            rows[block / VASTI_BLOCKS_A_SIDE * side + j] &= ~(((1u << side) - 1) << block % VASTI_BLOCKS_A_SIDE * side);
    }
    float xs[VASTI_COARSE_SQUARES + 1];
    for (int i = 0; i <= VASTI_COARSE_SQUARES; i++)
        xs[i] = corner.x + (float)i * square_m;
    for (int j = 0; j < m->squares; j++) {
        const float z = corner.z + (float)j * square_m;
        const vasti_box_shift shift = {{0, 0, z}, {0, corner.y, z + square_m}};
        for (int i = 0; rows[j] >> i; i += 8) {
            const vasti_eight_boxes boxes = {{xs + i, zeros, zeros},
                                             {xs + i + 1, coarse_of(m, index)->tops_m[j] + i, zeros}};
            rows[j] &= ~(vasti_horizon_hides_eight(m->horizon, faces, &boxes, &shift, rows[j] >> i & 255) << i);
        }
        any |= rows[j];
    }
    return any;
}

// A point on a tile's edge is shared with its neighbours, at the lowest of their heights. Returns its index.
static uint32_t add_point(vast_terrain_eye *eye, const vasti_leaf *leaf, int i, int j, float height) {
    vasti_occluders *own = &eye->occluders;
    if (i % QUADS == 0 || j % QUADS == 0) {
        const vast_cell_key *key = &leaf->tile->key;
        const uint64_t x = (uint64_t)key->x * QUADS + (uint64_t)i, z = (uint64_t)key->z * QUADS + (uint64_t)j,
                       seam = vasti_tiling_period(&eye->terrain->tiling, key->level) * QUADS;
        const unsigned to_finest = key->level + VAST_MAX_FINE_LEVELS;
        const vast_cell_key sample = {.x = x == seam ? 0 : (int64_t)(x << to_finest), .z = (int64_t)(z << to_finest)};
        size_t known = vasti_cell_map_get(&own->edge_points, &sample);
        if (known) {
            float *shared = &own->points.items[known - 1].height;
            *shared = vasti_minf(*shared, height);
            return (uint32_t)known - 1;
        }
        vasti_cell_map_put(&own->edge_points, &sample, own->points.count + 1);
    }
    own->points.items[own->points.count] = (vasti_occluder_point){leaf, (uint16_t)i, (uint16_t)j, height};
    return (uint32_t)own->points.count++;
}

static vast_result add_tile(const meshing *m, size_t index, vast_error *error) {
    uint32_t rows[VASTI_COARSE_SQUARES];
    for (int j = 0; j < VASTI_COARSE_SQUARES; j++)
        rows[j] = (1u << m->squares) - 1;
    if (m->horizon && !find_open_squares(m, index, rows))
        return VAST_OK;
    const vast_host *host = &m->eye->host;
    const vast_terrain *terrain = m->eye->terrain;
    vasti_occluders *own = &m->eye->occluders;
    const vasti_leaf *leaf = &m->leaves.items[index];
    const vasti_coarse_tile *coarse = coarse_of(m, index);
    const int side = m->squares + 1;
    VASTI_TRY(VASTI_RESERVE(host, own->points, own->points.count + (size_t)(side * side), error));
    VASTI_TRY(VASTI_RESERVE(host, own->indices, own->indices.count + VAST_TILE_INDICES / 4, error));
    VASTI_TRY(vasti_cell_map_reserve(&own->edge_points, host, own->edge_points.count + 4 * (size_t)side, error));
    const float sag_m = (float)vasti_surface_sag(&terrain->tiling.surface,
                                                 vasti_tile_width(terrain, leaf->tile->key.level) / m->squares);
    uint32_t numbers[VASTI_COARSE_POINTS], *out = own->indices.items + own->indices.count;
    memset(numbers, 0xff, sizeof numbers);
    for (int j = 0; j < m->squares; j++)
        for (uint32_t left = rows[j]; left; left &= left - 1) {
            const uint16_t *start = &coarse->starts[j * m->squares + (int)vasti_lowest_bit(left)];
            for (const uint16_t *at = coarse->indices + start[0], *end = coarse->indices + start[1]; at < end; at++) {
                if (numbers[*at] == UINT32_MAX)
                    numbers[*at] = add_point(m->eye, leaf, *at % side * m->step, *at / side * m->step,
                                             coarse->heights[*at] - sag_m);
                *out++ = numbers[*at];
            }
        }
    own->indices.count = (size_t)(out - own->indices.items);
    return VAST_OK;
}

static void place_points(vast_terrain_eye *eye, const vast_origin *origin) {
    const vast_terrain *terrain = eye->terrain;
    vasti_occluders *own = &eye->occluders;
    const bool turned = !vasti_quat_is_identity(origin->rotation),
               is_plane = vasti_surface_is_plane(&terrain->tiling.surface);
    for (size_t i = 0; i < own->points.count; i++) {
        const vasti_occluder_point *point = &own->points.items[i];
        const vasti_tile *tile = point->leaf->tile;
        const double spacing_m = vasti_tile_spacing(terrain, tile->key.level);
        const vast_dvec3 flat = {point->i * spacing_m, point->height, point->j * spacing_m},
                         offset =
                             vasti_add(point->leaf->corner, is_plane ? flat : vasti_tile_point(terrain, tile, flat));
        own->vertices.items[i] =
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

// Finds the leaves within reach, and their coarse meshes.
static vast_result find_tiles(meshing *m, double reach_m, vast_error *error) {
    vast_terrain_eye *eye = m->eye;
    vasti_occluders *own = &eye->occluders;
    VASTI_TRY(vasti_choice_update(&eye->choice, eye->terrain, m->camera, &eye->host, error));
    m->leaves = vasti_choice_near_planes(&eye->choice, eye->terrain, m->camera);
    if (is_underground(eye->terrain, m->camera))
        m->leaves.count = 0;
    while (m->leaves.count && m->leaves.items[m->leaves.count - 1].distance_m > reach_m)
        m->leaves.count--;
    VASTI_TRY(VASTI_RESERVE(&eye->host, own->coarse_indices, m->leaves.count, error));
    for (size_t i = 0; i < m->leaves.count; i++)
        VASTI_TRY(vasti_coarse_tile_find(&own->coarse, eye->terrain, &m->leaves.items[i], m->step,
                                         &own->coarse_indices.items[i], error));
    return VAST_OK;
}

vast_result vast_terrain_eye_occluders(vast_terrain_eye *eye, const vast_camera *camera, double reach_m, uint32_t step,
                                       vast_terrain_mesh *mesh, vast_error *error) {
    vasti_camera read;
    VASTI_TRY(vasti_camera_read(&read, camera, error));
    if (!(reach_m >= 0) || step < 2 || step > QUADS / 2 || (step & (step - 1)))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "occluders need a reach that is not negative, and a step of 2, 4, 8 or 16");
    meshing m = {.eye = eye, .camera = &read, .step = (int)step, .squares = QUADS / (int)step};
    VASTI_TRY(find_tiles(&m, reach_m, error));
    VASTI_TRY(raise_horizon(&m, error));
    vasti_occluders *own = &eye->occluders;
    own->points.count = own->indices.count = 0;
    if (own->edge_points.count)
        memset(own->edge_points.slots, 0, own->edge_points.capacity * sizeof *own->edge_points.slots);
    own->edge_points.count = 0;
    for (size_t i = 0; i < m.leaves.count; i++)
        VASTI_TRY(add_tile(&m, i, error));
    VASTI_TRY(VASTI_RESERVE(&eye->host, own->vertices, own->points.count, error));
    place_points(eye, &read.origin);
    *mesh = (vast_terrain_mesh){own->vertices.items, own->points.count, own->indices.items, own->indices.count};
    return VAST_OK;
}

void vasti_occluders_release(vasti_occluders *occluders, const vast_host *host) {
    VASTI_RELEASE_ARRAY(host, occluders->coarse.tiles);
    vasti_cell_map_release(&occluders->coarse.by_key, host);
    VASTI_RELEASE_ARRAY(host, occluders->coarse_indices);
    vasti_release(host, occluders->horizon, 1, sizeof *occluders->horizon);
    VASTI_RELEASE_ARRAY(host, occluders->points);
    vasti_cell_map_release(&occluders->edge_points, host);
    VASTI_RELEASE_ARRAY(host, occluders->vertices);
    VASTI_RELEASE_ARRAY(host, occluders->indices);
}
