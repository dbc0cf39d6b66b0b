#include "world/import/image_area.h"
#include "world/manifest/world_coords.h"
#include "world/terrain/heightfield.h"

#include <math.h>

// So that an image of the terrain's size has a pixel on each sample.
static bool cover_terrain(const world *w, double area[4], vast_error *error) {
    vast_layout layout;
    TRY(heightfield_layout(w, &layout, error));
    area[0] = w->map_x + layout.corner_x_m - layout.spacing_m / 2;
    area[3] = w->map_y - layout.corner_z_m + layout.spacing_m / 2;
    area[2] = area[0] + (double)layout.columns * layout.spacing_m;
    area[1] = area[3] - (double)layout.rows * layout.spacing_m;
    return layout.columns || fail(error, "the world has no terrain for the image to cover; give --image-area");
}

bool image_area_find(world *w, coords_kind kind, const double given[4], double area[4], vast_error *error) {
    if (isnan(given[0]))
        return cover_terrain(w, area, error);
    coords places = world_coords(w, kind);
    bool ok = coords_area_to_map(&places, given, area, error);
    coords_close(&places);
    if (ok)
        world_anchor(w, area[0], area[1]);
    return ok;
}
