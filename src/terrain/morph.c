// Vertices that morph between a tile's own surface and its parent's. shaders/vast/terrain.glsl is the GPU's half.
//
// An inner vertex rises or falls onto the parent's triangle. On an edge that would leave T-junctions, and changing to a
// stitched index list at the end would flip triangles, which shows. So there, every other vertex slides into the one
// before it, and ends as the stitch.
#include "terrain/terrain.h"

enum { QUADS = VAST_TILE_QUADS, HALF = QUADS / 2, UNIT_TILT = INT16_MAX };

static vast_dvec3 unit(vast_dvec3 a) {
    return vasti_scale(a, 1 / vasti_length(a));
}

static void put_tilt(int16_t tilt[2], vast_dvec3 normal) {
    // Made positive, so that cutting off the fraction rounds to the nearest.
    tilt[0] = (int16_t)((int32_t)(normal.x * UNIT_TILT + (UNIT_TILT + 0.5)) - UNIT_TILT);
    tilt[1] = (int16_t)((int32_t)(normal.z * UNIT_TILT + (UNIT_TILT + 0.5)) - UNIT_TILT);
}

static void put_own_form(const vasti_tile *tile, double spacing_m, vast_morph_vertex *vertex) {
    for (int j = 0; j <= QUADS; j++)
        for (int i = 0; i <= QUADS; i++, vertex++) {
            vertex->height_m = vertex->parent_height_m = vasti_tile_height(tile->heights, i, j);
            put_tilt(vertex->tilt, vasti_tile_normal(tile->heights, spacing_m, i, j));
            vertex->parent_tilt[0] = vertex->tilt[0];
            vertex->parent_tilt[1] = vertex->tilt[1];
        }
}

// The parent's normals along the tile's edges depend on samples that only the parent has.
static void put_parent_form(const vast_terrain *terrain, const vasti_tile *tile, const vasti_tile *parent,
                            vast_morph_vertex *vertex) {
    double spacing_m = vasti_tile_spacing(terrain, tile->key.level);
    int first_i = (int)(tile->key.x - 2 * parent->key.x) * HALF,
        first_j = (int)(tile->key.z - 2 * parent->key.z) * HALF;
    vast_dvec3 normals[HALF + 1][HALF + 1];
    for (int j = 0; j <= HALF; j++)
        for (int i = 0; i <= HALF; i++)
            normals[j][i] = vasti_tile_normal(parent->heights, 2 * spacing_m, first_i + i, first_j + j);
    for (int j = 0; j <= QUADS; j++)
        for (int i = 0; i <= QUADS; i++, vertex++) {
            vast_dvec3 normal = normals[j / 2][i / 2];
            double height_m = vasti_tile_height(tile->heights, i & ~1, j & ~1);
            if (i % QUADS && j % QUADS && (i % 2 || j % 2)) {
                // Each square is cut from its lowest corner to its highest, so this is the middle of an edge.
                normal = unit(vasti_add(normal, normals[(j + 1) / 2][(i + 1) / 2]));
                height_m = (height_m + vasti_tile_height(tile->heights, i + i % 2, j + j % 2)) / 2;
                height_m += vasti_surface_rise(&terrain->tiling.surface, 2 * spacing_m,
                                               (vast_dvec3){i % 2 * spacing_m, height_m, j % 2 * spacing_m});
            }
            vertex->parent_height_m = (float)height_m;
            put_tilt(vertex->parent_tilt, normal);
        }
}

vast_result vast_terrain_vertices(const vast_terrain *terrain, const vast_cell_key *key, vast_morph_vertex *vertices,
                                  vast_error *error) {
    const vasti_tile *tile =
        vasti_terrain_has_level(terrain, key->level) ? vasti_terrain_tile(terrain, key->level, key->x, key->z) : NULL;
    if (!tile)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "tile %lld, %lld of level %d has not been added",
                          (long long)key->x, (long long)key->z, vasti_level(key));
    const vasti_tile *parent = vasti_tile_linked(terrain, tile, VASTI_LINK_PARENT);
    if (!parent && key->level + 1 != terrain->levels)
        return vasti_fail(error, VAST_ERR_NOT_READY,
                          "the tile's parent has not been added; ask for its vertices when it is first drawn");
    put_own_form(tile, vasti_tile_spacing(terrain, key->level), vertices);
    if (parent)
        put_parent_form(terrain, tile, parent, vertices);
    return VAST_OK;
}

// In tiles of the finest level. The difference is small, even where the products wrap.
static int64_t tiles_between(int64_t from, uint32_t from_level, int64_t to, uint32_t to_level) {
    return (int64_t)(((uint64_t)to << (to_level + VAST_MAX_FINE_LEVELS)) -
                     ((uint64_t)from << (from_level + VAST_MAX_FINE_LEVELS)));
}

static float unit_morph(uint16_t morph) {
    return (float)morph / UINT16_MAX;
}

vast_tile_params vast_terrain_params(const vast_terrain *terrain, const vast_tile_draw *anchor,
                                     const vast_tile_draw *draw) {
    const vast_cell_key *from = &anchor->key, *to = &draw->key;
    const uint16_t *edges = draw->edge_morphs;
    const float samples = (float)QUADS / (1 << VAST_MAX_FINE_LEVELS);
    uint64_t period = vasti_tiling_period(&terrain->tiling, 0) << VAST_MAX_FINE_LEVELS;
    int64_t half = (int64_t)(period / 2),
            short_way = vasti_index_wrap(tiles_between(from->x, from->level, to->x, to->level) + half, period) - half;
    return (vast_tile_params){
        .x = (float)short_way * samples,
        .z = (float)tiles_between(from->z, from->level, to->z, to->level) * samples,
        .step = (float)vasti_level_scale(to->level),
        .morph = unit_morph(draw->morph),
        .edge_morphs = {unit_morph(edges[0]), unit_morph(edges[1]), unit_morph(edges[2]), unit_morph(edges[3])},
        .spacing_m = (float)vasti_tile_spacing(terrain, 0),
        .ring_radius_m = (float)terrain->tiling.surface.ring_radius_m,
        .samples_round = (float)period * samples};
}

static float blend(float own, float parent, float morph) {
    return morph < 1 ? own + morph * (parent - own) : parent;
}

static float edge_morph(const float morphs[2], int place) {
    return place % QUADS ? 0 : morphs[place / QUADS];
}

void vast_terrain_morph(const vast_terrain *terrain, const vast_tile_draw *anchor, const vast_tile_draw *draw,
                        const vast_morph_vertex *vertices, vast_tile_vertex *out) {
    const vast_tile_params tile = vast_terrain_params(terrain, anchor, draw);
    double spacing_m = vasti_tile_spacing(terrain, 0);
    for (int j = 0; j <= QUADS; j++)
        for (int i = 0; i <= QUADS; i++, vertices++) {
            float x_edge = edge_morph(tile.edge_morphs, i), z_edge = edge_morph(tile.edge_morphs + 2, j),
                  morph = vasti_maxf(tile.morph, vasti_maxf(x_edge, z_edge)),
                  tilt_x = blend(vertices->tilt[0], vertices->parent_tilt[0], morph) / UNIT_TILT,
                  tilt_z = blend(vertices->tilt[1], vertices->parent_tilt[1], morph) / UNIT_TILT;
            double x = tile.x + (i - i % 2 * (double)z_edge) * tile.step,
                   z = tile.z + (j - j % 2 * (double)x_edge) * tile.step;
            // Two tiles that meet at the seam must go the same way round.
            x -= x < tile.samples_round / 2 ? 0 : tile.samples_round;
            vast_dvec3 flat = {x * spacing_m, blend(vertices->height_m, vertices->parent_height_m, morph),
                               z * spacing_m},
                       normal = {tilt_x, sqrt(vasti_max(1 - tilt_x * tilt_x - tilt_z * tilt_z, 0)), tilt_z};
            vast_dquat turn;
            vast_dvec3 pos = vasti_tiling_bend(&terrain->tiling, &anchor->key, flat, &turn);
            *out++ = (vast_tile_vertex){vasti_narrow(pos), vasti_narrow(vasti_rotate(turn, normal))};
        }
}
