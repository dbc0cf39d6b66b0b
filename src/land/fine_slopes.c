#include "land/fine_slopes.h"

enum { QUADS = VAST_TILE_QUADS, SIDE = VAST_TILE_SIDE };

// More than a float's rounding adds up to, over every level.
#define ROUNDING 2e-6

// At a place in the source tile's samples, up to one outside it.
static bool lies_on(const float *stored, double u, double v, double height_m) {
    const int i = (int)(u + 1) - 1, j = (int)(v + 1) - 1;
    const float *corner = &stored[(j + 1) * SIDE + i + 1],
                corners[4] = {corner[0], corner[1], corner[SIDE], corner[SIDE + 1]};
    return fabs(vasti_square_height(corners, u - i, v - j) - height_m) <=
           ROUNDING * (fabs(height_m) + fabsf(corners[0]) + fabsf(corners[3]));
}

vast_result vasti_loader_fine_slopes(vast_loader *loader, const vast_land_cell *tile, vasti_vertex_range vertices,
                                     float *slopes, vast_error *error) {
    const vasti_site corner = vasti_site_of_tile(&tile->key);
    const vasti_ground_tile own = {.heights = tile->heights, .spacing_m = tile->spacing_m};
    vasti_ground_tile stored = {.spacing_m = loader->land->layout.spacing_m};
    VASTI_TRY(vasti_source_tiles_fetch(&loader->shaper.sculptor.deriver.tiles,
                                       (vast_cell_key){VAST_GRID_TERRAIN, .x = corner.tile_x, .z = corner.tile_z},
                                       &stored.heights, error));
    const double step = vasti_level_scale(tile->key.level);
    bool repeats[VAST_TILE_SAMPLES] = {0};
    for (int j = vertices.first_row - 1; j <= vertices.last_row + 1; j++)
        for (int i = vertices.first_column - 1; i <= vertices.last_column + 1; i++)
            repeats[(j + 1) * SIDE + i + 1] = lies_on(stored.heights, corner.u + i * step, corner.v + j * step,
                                                      vasti_tile_height(tile->heights, i, j));
    for (int j = vertices.first_row; j <= vertices.last_row; j++)
        for (int i = vertices.first_column; i <= vertices.last_column; i++) {
            const bool *at = &repeats[(j + 1) * SIDE + i + 1];
            const vasti_ground_point point =
                at[0] && at[-1] && at[1] && at[-SIDE] && at[SIDE]
                    ? vasti_ground_tile_point(&stored, corner.u + i * step, corner.v + j * step)
                    : vasti_ground_tile_point(&own, i, j);
            slopes[j * (QUADS + 1) + i] = (float)point.slope;
        }
    return VAST_OK;
}
