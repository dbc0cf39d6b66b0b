// Samples that are finer than the layout's, before any shape: from an inset, or halfway between two of the level above
// and roughened by the detail.
#ifndef VASTI_DERIVE_H
#define VASTI_DERIVE_H

#include "land/source_tiles.h"

// Some samples of one level, counted from the corner of a tile of level 0. Their arrays go row by row.
typedef struct vasti_window {
    int64_t tile_x, tile_z;
    int32_t level;
    int32_t first_i, first_j, columns, rows;
} vasti_window;

// One loader's.
typedef struct vasti_deriver {
    vasti_source_tiles tiles;
    VASTI_ARRAY(vasti_inset) insets; // Those near the tile below, in samples from its corner.
    int64_t tile_x, tile_z;
    bool has_listed;
} vasti_deriver;

void vasti_deriver_release(vasti_deriver *deriver);

static inline vasti_site vasti_window_site(const vasti_window *window, int32_t column, int32_t row) {
    const double step = vasti_fine_step(window->level);
    return (vasti_site){window->tile_x, window->tile_z, (window->first_i + column) * step,
                        (window->first_j + row) * step};
}

// The samples of the level above that these are derived from.
vasti_window vasti_window_above(const vasti_window *window);
// The four round a point, which is in samples of level 0 from the corner of the tile, and lies on it.
vasti_window vasti_window_round(vasti_site corner, double u, double v, int32_t level);
// The height of a square's two triangles, at shares of the way across and along it.
static inline double vasti_square_height(const float *corners, double across, double along) {
    const double low = corners[0], high = corners[3], middle = across > along ? corners[1] : corners[2];
    return low + vasti_max(across, along) * (middle - low) + vasti_min(across, along) * (high - middle);
}
// The surface through those four.
vast_ground vasti_window_ground(const vasti_window *window, const float *heights, double spacing_m, double u, double v);
// Copies a window of level 0 from its tile.
void vasti_window_copy(const vasti_window *window, const float *tile, float *heights);
// Puts each sample on the triangles of the level above.
void vasti_window_halve(const vasti_window *above, const float *above_heights, const vasti_window *window,
                        float *heights);

// Does that, and then takes insets and detail in. `is_own` gets whether each sample has a height of its own from those.
vast_result vasti_derive(vasti_deriver *deriver, const vasti_window *above, const float *above_heights,
                         const vasti_window *window, float *heights, bool *is_own, vast_error *error);
// The finest level at which an inset or the detail gives a corner of a point's square a height of its own, or zero.
vast_result vasti_derive_level(vasti_deriver *deriver, const vasti_on_tile *on, int32_t *level, vast_error *error);
// The finest ground at a point, with no shapes.
vast_result vasti_derive_ground(vasti_deriver *deriver, const vasti_on_tile *on, vast_ground *out, vast_error *error);

#endif
