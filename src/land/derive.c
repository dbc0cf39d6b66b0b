#include "land/derive.h"
#include "base/hash.h"

#include <string.h>

// Detail, version 1. Saves stand on its ground, so its output never changes: a new algorithm takes a new version.
//
// It is midpoint displacement (Fournier, Fussell and Carpenter, 1982). A sample moves by up to a share of the edge that
// it halves: more on a slope, and 2^0.1 times more at each finer level, so that heights grow with the 0.9th power of
// length, as on real ground.
#define ROUGHNESS 0.06
#define ROUGHNESS_AT_M 100
#define ROUGHER_A_LEVEL 1.0718
#define LEVEL_GROUND_SHARE 0.2
#define SLOPE_SHARE 2.0

enum { QUADS = VAST_TILE_QUADS, QUAD_BITS = 5 };
_Static_assert(QUADS == (int)VASTI_TILE_QUADS && QUADS == 1 << QUAD_BITS,
               "src/shapes and this file know the size of a tile");

void vasti_deriver_release(vasti_deriver *deriver) {
    VASTI_RELEASE_ARRAY(&deriver->tiles.land->host, deriver->insets);
    vasti_source_tiles_release(&deriver->tiles);
}

vasti_window vasti_window_above(const vasti_window *window) {
    const int32_t first_i = (int32_t)vasti_index_up(window->first_i, 1),
                  first_j = (int32_t)vasti_index_up(window->first_j, 1);
    return (vasti_window){.tile_x = window->tile_x,
                          .tile_z = window->tile_z,
                          .level = window->level + 1,
                          .first_i = first_i,
                          .first_j = first_j,
                          .columns = (int32_t)vasti_index_up(window->first_i + window->columns, 1) - first_i + 1,
                          .rows = (int32_t)vasti_index_up(window->first_j + window->rows, 1) - first_j + 1};
}

vasti_window vasti_window_round(vasti_site corner, double u, double v, int32_t level) {
    const double scale = 1 << -level, last = QUADS * scale - 1;
    return (vasti_window){corner.tile_x,
                          corner.tile_z,
                          level,
                          (int32_t)vasti_clamp(u * scale, 0, last),
                          (int32_t)vasti_clamp(v * scale, 0, last),
                          2,
                          2};
}

vast_ground vasti_window_ground(const vasti_window *window, const float *heights, double spacing_m, double u,
                                double v) {
    const double scale = 1 << -window->level, across = vasti_clamp(u * scale - window->first_i, 0, 1),
                 along = vasti_clamp(v * scale - window->first_j, 0, 1), low = heights[0], high = heights[3],
                 rise_x = across > along ? heights[1] - low : high - heights[2],
                 rise_z = across > along ? high - heights[1] : heights[2] - low;
    return (vast_ground){low + across * rise_x + along * rise_z,
                         sqrt(rise_x * rise_x + rise_z * rise_z) * scale / spacing_m};
}

void vasti_window_copy(const vasti_window *window, const float *tile, float *heights) {
    for (int32_t j = window->first_j; j < window->first_j + window->rows; j++)
        for (int32_t i = window->first_i; i < window->first_i + window->columns; i++)
            *heights++ = tile[(j + 1) * VAST_TILE_SIDE + i + 1];
}

// The ends of the edge that a sample halves, which are one if the level above has that sample too. Each square is cut
// from its lowest corner to its highest.
typedef struct edge {
    float from, to;
} edge;

static edge edge_of(const vasti_window *above, const float *heights, int32_t i, int32_t j) {
    const uint32_t column = (uint32_t)(i - 2 * above->first_i), row = (uint32_t)(j - 2 * above->first_j),
                   columns = (uint32_t)above->columns;
    return (edge){heights[row / 2 * columns + column / 2], heights[(row + 1) / 2 * columns + (column + 1) / 2]};
}

void vasti_window_halve(const vasti_window *above, const float *above_heights, const vasti_window *window,
                        float *heights) {
    for (int32_t j = window->first_j; j < window->first_j + window->rows; j++)
        for (int32_t i = window->first_i; i < window->first_i + window->columns; i++) {
            const edge e = edge_of(above, above_heights, i, j);
            *heights++ = (float)(((double)e.from + e.to) / 2);
        }
}

// ---- Detail

static void roughen(const vast_land *land, const vasti_window *above, const float *above_heights,
                    const vasti_window *window, float *heights, bool *is_own) {
    const int bits = QUAD_BITS - window->level;
    const double edge_m = land->layout.spacing_m * vasti_fine_step(above->level);
    const uint64_t seed = vasti_combine(vasti_mix(land->ground.detail_seed), (uint64_t)bits),
                   lap = land->tiles.period << bits;
    double share = land->ground.detail * ROUGHNESS;
    for (int finer = 1; edge_m * (1 << finer) <= ROUGHNESS_AT_M; finer++)
        share *= ROUGHER_A_LEVEL;
    for (int32_t j = window->first_j; j < window->first_j + window->rows; j++) {
        const uint64_t row = vasti_combine(seed, ((uint64_t)window->tile_z << bits) + (uint64_t)j);
        for (int32_t i = window->first_i; i < window->first_i + window->columns; i++, heights++, is_own++) {
            if (!((i | j) & 1))
                continue;
            const int64_t column = vasti_index_wrap((int64_t)(((uint64_t)window->tile_x << bits) + (uint64_t)i), lap);
            const uint64_t luck = vasti_combine(row, (uint64_t)column);
            const edge e = edge_of(above, above_heights, i, j);
            const double most_m = share * (LEVEL_GROUND_SHARE * edge_m +
                                           SLOPE_SHARE * vasti_min(fabs((double)e.to - e.from), edge_m / 2));
            // The difference of two even chances, so that small moves are likelier.
            *heights = (float)(*heights + most_m * ((double)(luck >> 48) - (double)(luck >> 32 & 0xffff)) * 0x1p-16);
            *is_own = true;
        }
    }
}

// ---- Insets

// Within so many tiles of the one that they were listed for, the list has every inset.
static int64_t listed_tiles(const vast_land *land) {
    return (int64_t)(land->layout.cell_m / land->tiles.grid.cell_m.x) + 1;
}

static vast_result list_insets(vasti_deriver *deriver, int64_t tile_x, int64_t tile_z, vast_error *error) {
    const vast_land *land = deriver->tiles.land;
    const double near = (double)listed_tiles(land) * QUADS, lap = (double)land->tiles.period * QUADS;
    if (deriver->has_listed && fabs(vasti_samples_between(deriver->tile_x, tile_x, 0)) <= near &&
        fabs(vasti_samples_between(deriver->tile_z, tile_z, 0)) <= near)
        return VAST_OK;
    deriver->has_listed = false;
    deriver->insets.count = 0;
    const double u = (double)tile_x * QUADS, v = (double)tile_z * QUADS, low = -near - 1, high = near + QUADS + 1;
    for (size_t i = 0; i < land->ground.inset_count; i++) {
        const vasti_rect *box = &land->insets[i].box;
        const double first_lap = lap > 0 ? ceil((u + low - box->max_x) / lap) : 0;
        for (int laps = 0; laps == 0 || lap > 0; laps++) {
            const double back = u - (first_lap + laps) * lap;
            const vasti_rect here = {box->min_x - back, box->min_z - v, box->max_x - back, box->max_z - v};
            if (here.min_x > high || here.max_x < low || here.min_z > high || here.max_z < low)
                break;
            VASTI_TRY(VASTI_RESERVE(&land->host, deriver->insets, deriver->insets.count + 1, error));
            deriver->insets.items[deriver->insets.count++] = (vasti_inset){here, land->insets[i].level};
        }
    }
    deriver->tile_x = tile_x;
    deriver->tile_z = tile_z;
    deriver->has_listed = true;
    return VAST_OK;
}

// The window's first sample, as the list of insets measures.
static vasti_site listed_site(const vasti_deriver *deriver, const vasti_window *window) {
    const vasti_site first = vasti_window_site(window, 0, 0);
    return (vasti_site){.u = vasti_samples_between(deriver->tile_x, first.tile_x, first.u),
                        .v = vasti_samples_between(deriver->tile_z, first.tile_z, first.v)};
}

// A window is part of one tile, with the samples round it. Its second sample is always on that tile itself.
static vast_result take_stored(vasti_deriver *deriver, const vasti_inset *inset, const vasti_window *window,
                               float *heights, bool *is_own, vast_error *error) {
    const vasti_site first = listed_site(deriver, window);
    const double scale = 1 << -window->level;
    const int32_t low_i = (int32_t)vasti_clamp(ceil((inset->box.min_x - first.u) * scale), 0, window->columns),
                  high_i = (int32_t)vasti_clamp(floor((inset->box.max_x - first.u) * scale), -1, window->columns - 1),
                  low_j = (int32_t)vasti_clamp(ceil((inset->box.min_z - first.v) * scale), 0, window->rows),
                  high_j = (int32_t)vasti_clamp(floor((inset->box.max_z - first.v) * scale), -1, window->rows - 1);
    if (low_i > high_i || low_j > high_j)
        return VAST_OK;
    const int32_t across = (window->first_i + 1) / QUADS, along = (window->first_j + 1) / QUADS;
    const vast_cell_key key = {VAST_GRID_TERRAIN, (uint32_t)window->level,
                               .x = window->tile_x * (1 << -window->level) + across,
                               .z = window->tile_z * (1 << -window->level) + along};
    const float *stored;
    VASTI_TRY(vasti_source_tiles_fetch(&deriver->tiles, key, &stored, error));
    for (int32_t row = low_j; row <= high_j; row++)
        for (int32_t column = low_i; column <= high_i; column++) {
            const int32_t i = window->first_i + column - across * QUADS, j = window->first_j + row - along * QUADS;
            if ((i | j) & 1) {
                heights[row * window->columns + column] = stored[(j + 1) * VAST_TILE_SIDE + i + 1];
                is_own[row * window->columns + column] = true;
            }
        }
    return VAST_OK;
}

vast_result vasti_derive(vasti_deriver *deriver, const vasti_window *above, const float *above_heights,
                         const vasti_window *window, float *heights, bool *is_own, vast_error *error) {
    const vast_land *land = deriver->tiles.land;
    vasti_window_halve(above, above_heights, window, heights);
    memset(is_own, 0, (size_t)window->columns * (size_t)window->rows * sizeof *is_own);
    if (window->level >= land->detail_level)
        roughen(land, above, above_heights, window, heights, is_own);
    if (!land->ground.inset_count)
        return VAST_OK;
    VASTI_TRY(list_insets(deriver, window->tile_x, window->tile_z, error));
    for (size_t i = 0; i < deriver->insets.count; i++)
        if (window->level >= deriver->insets.items[i].level)
            VASTI_TRY(take_stored(deriver, &deriver->insets.items[i], window, heights, is_own, error));
    return VAST_OK;
}

vast_result vasti_derive_level(vasti_deriver *deriver, const vasti_on_tile *on, int32_t *level, vast_error *error) {
    const vast_land *land = deriver->tiles.land;
    *level = on->level ? 0 : land->detail_level;
    if (on->level || !land->ground.inset_count)
        return VAST_OK;
    VASTI_TRY(list_insets(deriver, on->corner.tile_x, on->corner.tile_z, error));
    const double u = vasti_samples_between(deriver->tile_x, on->corner.tile_x, on->x_m / on->spacing_m),
                 v = vasti_samples_between(deriver->tile_z, on->corner.tile_z, on->z_m / on->spacing_m);
    for (size_t i = 0; i < deriver->insets.count; i++) {
        const vasti_inset *inset = &deriver->insets.items[i];
        const vasti_rect *box = &inset->box;
        const double gap =
            vasti_max(vasti_max(box->min_x - u, u - box->max_x), vasti_max(box->min_z - v, v - box->max_z));
        while (*level > inset->level && gap <= vasti_fine_step(*level - 1))
            --*level;
    }
    return VAST_OK;
}

vast_result vasti_derive_ground(vasti_deriver *deriver, const vasti_on_tile *on, vast_ground *out, vast_error *error) {
    int32_t finest;
    VASTI_TRY(vasti_derive_level(deriver, on, &finest, error));
    if (!finest) {
        *out = vast_tile_ground(on->heights, on->spacing_m, on->x_m, on->z_m);
        return VAST_OK;
    }
    const double u = on->x_m / on->spacing_m, v = on->z_m / on->spacing_m;
    vasti_window window = vasti_window_round(on->corner, u, v, 0);
    float heights[2][4] = {{0}};
    bool is_own[4];
    vasti_window_copy(&window, on->heights, heights[0]);
    for (int depth = 1; depth <= -finest; depth++) {
        const vasti_window above = window;
        window = vasti_window_round(on->corner, u, v, -depth);
        VASTI_TRY(vasti_derive(deriver, &above, heights[(depth - 1) % 2], &window, heights[depth % 2], is_own, error));
    }
    *out = vasti_window_ground(&window, heights[-finest % 2], on->spacing_m, u, v);
    return VAST_OK;
}
