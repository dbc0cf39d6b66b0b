#include "terrain/horizon.h"

// Samples are counted in 32 bits.
enum { QUADS = VAST_TILE_QUADS, FARTHEST_TILES = 1 << VAST_MAX_TERRAIN_LEVELS };
// The horizon is worked out as from this much higher, for what rounding does to the ground that is drawn.
#define EYE_MARGIN_M 0.002

uint32_t vasti_horizon_level(const vast_terrain *terrain, vasti_leaves leaves, double reach_m) {
    int32_t level = 0;
    for (size_t i = 0; vasti_terrain_has_fine_tiles(terrain) && i < leaves.count; i++)
        level = vasti_level(&leaves.items[i].tile->key) < level ? vasti_level(&leaves.items[i].tile->key) : level;
    while (level < 0 && ((int32_t)terrain->levels - level > VAST_MAX_TERRAIN_LEVELS ||
                         vasti_tile_spacing(terrain, (uint32_t)level) * VASTI_HORIZON_REACH < reach_m))
        level++;
    return (uint32_t)level;
}

bool vasti_sample_counter_start(vasti_sample_counter *counter, const vast_terrain *terrain, uint32_t level,
                                const vasti_leaf *leaf, vast_dvec3 point) {
    const vast_cell_key *key = &leaf->tile->key;
    const vast_dvec3 offset = vasti_sub(point, leaf->corner);
    const unsigned up = terrain->levels - 1 - key->level, down = terrain->levels - 1 - level;
    const uint64_t within_top = (UINT64_C(1) << up) - 1;
    const double spacing_m = vasti_tile_spacing(terrain, level),
                 samples = QUADS * vasti_level_scale(key->level - level);
    *counter = (vasti_sample_counter){
        level,
        {(uint64_t)vasti_index_up(key->x, up) << down, (uint64_t)vasti_index_up(key->z, up) << down},
        {(double)((uint64_t)key->x & within_top) * samples + offset.x / spacing_m, offset.y,
         (double)((uint64_t)key->z & within_top) * samples + offset.z / spacing_m}};
    return vasti_max(fabs(counter->point.x), fabs(counter->point.z)) < (double)QUADS * FARTHEST_TILES;
}

bool vasti_leaf_grid(const vasti_sample_counter *counter, const vasti_leaf *leaf, vasti_height_grid *grid) {
    const vasti_tile *tile = leaf->tile;
    const uint32_t level = tile->key.level - counter->level;
    if (vasti_level_is_fine(level))
        return false;
    const uint64_t farthest = FARTHEST_TILES, x = ((uint64_t)tile->key.x << level) - counter->zero[0] + farthest,
                   z = ((uint64_t)tile->key.z << level) - counter->zero[1] + farthest;
    if (x > 2 * farthest || z > 2 * farthest)
        return false;
    *grid = (vasti_height_grid){
        .heights = tile->heights + VAST_TILE_SIDE + 1,
        .row_stride = VAST_TILE_SIDE,
        .squares = QUADS,
        .corner = {((int32_t)x - (int32_t)farthest) * QUADS, ((int32_t)z - (int32_t)farthest) * QUADS},
        .level = level,
        .highest_m = tile->highest_m,
        .morphs = leaf->morphed,
        .slides = leaf->sliding};
    return true;
}

size_t vasti_terrain_aim_horizon(const vast_terrain *terrain, uint32_t level, const vasti_camera *camera,
                                 vast_dvec3 eye, vasti_horizon *horizon) {
    horizon->unit_m = vasti_tile_spacing(terrain, level);
    vast_dvec3 normals[VAST_MAX_PLANES];
    size_t count = 0;
    for (size_t i = 0; i < camera->plane_count; i++) {
        const vast_dvec3 n = camera->normals[i];
        if (fabs(vasti_dot(n, eye) + camera->distances_m[i]) <= VASTI_SLACK * (1 + vasti_length(eye)))
            normals[count++] = n;
    }
    vasti_horizon_aim(horizon, normals, count);
    return count;
}

// The most that a point can be drawn at.
static double ceiling_at(const vasti_leaf *leaf, int i, int j) {
    const float *heights = leaf->tile->heights, own = vasti_tile_height(heights, i, j);
    if (!leaf->morphed)
        return own;
    return vasti_maxf(
        own, (vasti_tile_height(heights, i - i % 2, j - j % 2) + vasti_tile_height(heights, i + i % 2, j + j % 2)) / 2);
}

// The same over the part of a square from `low` to `high`, which run from 0 to 1.
static double ceiling_over(const vasti_leaf *leaf, int i, int j, const double low[2], const double high[2]) {
    double most = -HUGE_VAL;
    if (leaf->sliding && (i % (QUADS - 1) == 0 || j % (QUADS - 1) == 0)) {
        for (int point = 0; point < 9; point++)
            most = vasti_max(most, vasti_tile_height(leaf->tile->heights, (i & ~1) + point % 3, (j & ~1) + point / 3));
        return most;
    }
    const double first = ceiling_at(leaf, i, j), along_x = ceiling_at(leaf, i + 1, j),
                 along_z = ceiling_at(leaf, i, j + 1), last = ceiling_at(leaf, i + 1, j + 1),
                 enters = vasti_max(low[0], low[1]), leaves = vasti_min(high[0], high[1]);
    for (int corner = 0; corner < 4; corner++) {
        double u = corner % 2 ? high[0] : low[0], v = corner / 2 ? high[1] : low[1];
        most = vasti_max(most, u > v ? first + u * (along_x - first) + v * (last - along_x)
                                     : first + v * (along_z - first) + u * (last - along_z));
    }
    // The cut may be a ridge.
    return enters > leaves ? most : vasti_max(most, first + (last - first) * (last > first ? leaves : enters));
}

static bool reaches_into(const vast_terrain *terrain, const vasti_leaf *leaf, const vasti_sight *sight) {
    const vast_dvec3 low = vasti_sub(sight->near_low, leaf->corner), high = vasti_sub(sight->near_high, leaf->corner);
    const double width_m = vasti_tile_width(terrain, leaf->tile->key.level), per_m = QUADS / width_m;
    if (high.x < 0 || high.z < 0 || low.x > width_m || low.z > width_m || low.y > leaf->tile->max_m + EYE_MARGIN_M)
        return false;
    const double from[2] = {vasti_max(low.x * per_m, 0), vasti_max(low.z * per_m, 0)},
                 to[2] = {high.x * per_m, high.z * per_m};
    for (int j = (int)from[1]; j < QUADS && j <= to[1]; j++)
        for (int i = (int)from[0]; i < QUADS && i <= to[0]; i++)
            if (ceiling_over(leaf, i, j, (double[]){vasti_max(from[0] - i, 0), vasti_max(from[1] - j, 0)},
                             (double[]){vasti_min(to[0] - i, 1), vasti_min(to[1] - j, 1)}) >= low.y - EYE_MARGIN_M)
                return true;
    return false;
}

// In samples along either axis, up to `reach`. Past a missing top tile, the ground may be seen from below.
static double distance_to_a_hole(const vast_terrain *terrain, const vasti_sample_counter *counter, double reach) {
    const uint32_t top = terrain->levels - 1, up = top - counter->level;
    const double width = (double)((uint64_t)QUADS << up), x = counter->point.x, z = counter->point.z;
    const int64_t own_x = vasti_index_up((int64_t)counter->zero[0], up),
                  own_z = vasti_index_up((int64_t)counter->zero[1], up);
    for (int out = 1; (out - 1) * width < reach; out++)
        for (int j = -out; j <= out; j++)
            for (int i = -out; i <= out; i += j == -out || j == out ? 1 : 2 * out) {
                double distance = vasti_max(fabs((i + 0.5) * width - x), fabs((j + 0.5) * width - z)) - width / 2;
                if (distance < reach && !vasti_terrain_tile(terrain, top, own_x + i, own_z + j))
                    reach = distance;
            }
    return reach;
}

static bool is_below(const vast_terrain *terrain, const vasti_leaf *leaf, vast_dvec3 point) {
    const vast_dvec3 offset = vasti_sub(point, leaf->corner);
    return vasti_min(offset.x, offset.z) >= 0 &&
           vasti_max(offset.x, offset.z) <= vasti_tile_width(terrain, leaf->tile->key.level);
}

// With planes round all that is above or below the near plane's box.
static vasti_camera looking_down(const vasti_camera *camera, const vasti_sight *sight) {
    return (vasti_camera){
        .origin = camera->origin,
        .plane_count = 4,
        .normals = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}},
        .distances_m = {-sight->near_low.x, sight->near_high.x, -sight->near_low.z, sight->near_high.z},
        .pos = camera->pos,
        .detail = camera->detail};
}

vast_result vasti_terrain_raise_horizon(vast_terrain_eye *eye, const vasti_camera *camera, const vasti_sight *sight,
                                        vasti_horizon *horizon, bool *is_raised, vast_error *error) {
    const vast_terrain *terrain = eye->terrain;
    *is_raised = false;
    VASTI_TRY(vasti_choice_update(&eye->choice, terrain, camera, &eye->host, error));
    VASTI_TRY(VASTI_RESERVE(&eye->host, eye->grids, terrain->tiles.count, error));
    const vasti_camera column = looking_down(camera, sight);
    vasti_leaves leaves = vasti_choice_near_planes(&eye->choice, terrain, &column);
    const vasti_leaf *below = NULL;
    for (size_t i = 0; i < leaves.count; i++) {
        if (reaches_into(terrain, &leaves.items[i], sight))
            return VAST_OK;
        below = is_below(terrain, &leaves.items[i], sight->eye) ? &leaves.items[i] : below;
    }
    if (!below)
        return VAST_OK;
    const vasti_leaf home = *below;
    leaves = vasti_choice_near_planes(&eye->choice, terrain, camera);
    const double farthest_m = leaves.count ? leaves.items[leaves.count - 1].distance_m : 0;
    const uint32_t level = vasti_horizon_level(terrain, leaves, vasti_min(sight->reach_m, farthest_m));
    vasti_sample_counter counter;
    if (!vasti_sample_counter_start(&counter, terrain, level, &home, sight->eye))
        return VAST_OK;
    size_t count = 0;
    for (size_t i = 0; i < leaves.count; i++)
        count += vasti_leaf_grid(&counter, &leaves.items[i], &eye->grids.items[count]);
    counter.point.y += EYE_MARGIN_M + VASTI_SLACK * (fabs(counter.point.y) + vasti_length(sight->eye));
    double reach = vasti_min(sight->reach_m / vasti_tile_spacing(terrain, level), VASTI_HORIZON_REACH);
    vasti_terrain_aim_horizon(terrain, level, camera, sight->eye, horizon);
    vasti_horizon_raise(horizon, eye->grids.items, count, counter.point, distance_to_a_hole(terrain, &counter, reach));
    *is_raised = true;
    return VAST_OK;
}
