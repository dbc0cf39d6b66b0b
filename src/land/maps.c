// A tile's maps of materials, grass and water. Most of a tile has one material and no shape, and is filled unasked.
#include "base/desc.h"
#include "land/sample.h"
#include "shapes/view.h"

enum { QUADS = VAST_TILE_QUADS, BLOCK_QUADS = QUADS / VASTI_VIEW_SIDE, MOST_SIDE = 1025, FEW_POINTS_A_SIDE = 4 };

typedef struct mapper {
    const vast_land *land;
    vast_tile_maps maps;
    vasti_ground_tile tile;
    vasti_shape_view view;
    double quads_a_step;
} mapper;

// Of the tile, in its quads.
typedef struct square {
    int column, row, quads;
} square;

// The first point of the maps that is at or past a line of vertices. The last quad has the last point too.
static size_t first_point(const mapper *m, int line) {
    return line == QUADS ? m->maps.side : ((size_t)line * (m->maps.side - 1) + QUADS - 1) / QUADS;
}

static double place_of(const mapper *m, size_t point) {
    return point + 1 == m->maps.side ? QUADS : (double)point * m->quads_a_step;
}

static bool has_shapes(const mapper *m, square s) {
    const int block = s.row / BLOCK_QUADS * VASTI_VIEW_SIDE + s.column / BLOCK_QUADS;
    return m->view.block_starts[block] != m->view.block_starts[block + 1];
}

static void map_point(const mapper *m, size_t i, size_t j, uint64_t set) {
    const double column = place_of(m, i), row = place_of(m, j);
    const size_t at = j * m->maps.side + i;
    vasti_cover cover;
    vasti_cover_start(&cover, m->land);
    if (m->view.effects)
        vasti_shape_view_visit(&m->view, column * m->tile.spacing_m, row * m->tile.spacing_m, m->view.effects,
                               vasti_cover_visit, &cover);
    if (m->maps.water_m)
        m->maps.water_m[at] = (float)cover.water_m;
    if (!m->maps.mixes && !m->maps.grass_shares)
        return;
    const vasti_ground_point point = vasti_ground_tile_point(&m->tile, column, row);
    vasti_cover_finish(&cover, m->land, set, &point);
    if (m->maps.mixes)
        m->maps.mixes[at] = vasti_blend_mix(&cover.blend);
    if (m->maps.grass_shares)
        m->maps.grass_shares[at] = (float)vasti_cover_grass(&cover, m->land, point.height_m);
}

static void fill(const mapper *m, size_t from, size_t start, size_t end) {
    const vast_tile_maps maps = m->maps;
    for (size_t at = start; maps.mixes && at < end; at++)
        maps.mixes[at] = maps.mixes[from];
    for (size_t at = start; maps.grass_shares && at < end; at++)
        maps.grass_shares[at] = maps.grass_shares[from];
    for (size_t at = start; maps.water_m && at < end; at++)
        maps.water_m[at] = maps.water_m[from];
}

// Leaves in `set` the materials that may show in the square, and tells if its maps are the same all over, shapes aside.
static bool narrow(const mapper *m, square s, uint64_t *set) {
    const bool heeds_sea = m->maps.grass_shares && m->land->ground.has_sea;
    if (!*set && !heeds_sea)
        return true;
    const vasti_ground_range range =
        vasti_ground_tile_range(&m->tile, (vasti_vertex_range){s.column, s.row, s.column + s.quads, s.row + s.quads});
    const double sea_m = m->land->ground.sea_m;
    bool is_even;
    *set = vasti_materials_within(&m->land->materials, *set, &range, &is_even);
    return is_even && !(heeds_sea && range.lows[VASTI_BY_ALTITUDE] < sea_m && sea_m <= range.highs[VASTI_BY_ALTITUDE]);
}

static void map_square(const mapper *m, square s, uint64_t set) {
    const size_t side = m->maps.side, left = first_point(m, s.column), right = first_point(m, s.column + s.quads),
                 top = first_point(m, s.row), bottom = first_point(m, s.row + s.quads);
    if (left == right || top == bottom)
        return;
    const bool is_even = narrow(m, s, &set);
    if (is_even && !(s.quads > BLOCK_QUADS ? m->view.effects : has_shapes(m, s))) {
        map_point(m, left, top, set);
        for (size_t j = top; j < bottom; j++)
            fill(m, top * side + left, j * side + left, j * side + right);
    } else if (s.quads == QUADS || (!is_even && s.quads > 1 && right - left > FEW_POINTS_A_SIDE + 1)) {
        const int quads = s.quads == QUADS ? BLOCK_QUADS : s.quads / 2;
        for (int row = s.row; row < s.row + s.quads; row += quads)
            for (int column = s.column; column < s.column + s.quads; column += quads)
                map_square(m, (square){column, row, quads}, set);
    } else {
        for (size_t j = top; j < bottom; j++)
            for (size_t i = left; i < right; i++)
                map_point(m, i, j, set);
    }
}

vast_result vast_land_maps(const vast_land *land, const vast_land_cell *tile, const vast_tile_maps *maps,
                           vast_error *error) {
    mapper m = {.land = land};
    VASTI_READ(vast_tile_maps, &m.maps, maps, error);
    m.maps.side = m.maps.side ? m.maps.side : QUADS + 1;
    if (!tile->heights)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "only a terrain tile has maps");
    if (m.maps.side < 2 || m.maps.side > MOST_SIDE)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a tile's maps have from 2 to 1,025 points a side, not %zu",
                          m.maps.side);
    m.tile = vasti_ground_tile_of(land, &tile->key, tile->heights);
    m.quads_a_step = QUADS / (double)(m.maps.side - 1);
    const uint32_t effects =
        m.maps.grass_shares ? VASTI_COVER_EFFECTS
                            : (m.maps.mixes ? VAST_EFFECT_MATERIAL : 0u) | (m.maps.water_m ? VAST_EFFECT_WATER : 0u);
    const vast_result result = vasti_shape_view_open(&m.view, land->shapes, m.tile.corner, QUADS * m.tile.spacing_m,
                                                     m.quads_a_step * m.tile.spacing_m, effects, error);
    if (result == VAST_OK)
        map_square(&m, (square){0, 0, QUADS}, m.maps.mixes || m.maps.grass_shares ? land->materials.unpainted : 0);
    vasti_shape_view_release(&m.view);
    return result;
}
