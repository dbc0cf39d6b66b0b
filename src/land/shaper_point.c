// The shaped ground at one point. It works out only the corners of the squares that hold the point, where a plant in
// every few squares would waste most of a fine tile.
#include "land/shaper.h"

// A shape that is farther from a point than this many samples of a level does nothing to its square at that level.
#define SWAY_SAMPLES (VASTI_DIAGONAL + VASTI_CLAIM_SAMPLES)

// That of level −1 is a little more than level 0 needs, where nothing is claimed.
static double widest_sway_m(const vast_land *land) {
    return SWAY_SAMPLES / 2 * land->layout.spacing_m;
}

vast_result vasti_shaper_look(vasti_shaper *shaper, vasti_site corner, double size_m, vast_error *error) {
    const vast_land *land = vasti_shaper_land(shaper);
    shaper->is_looking = false;
    if (!shaper->has_shapes)
        return VAST_OK;
    VASTI_TRY(vasti_shape_view_open_wide(&shaper->round_points, land->shapes, corner, size_m, widest_sway_m(land),
                                         VASTI_HEIGHT_EFFECTS, error));
    VASTI_TRY(VASTI_RESERVE(&land->host, shaper->near, shaper->round_points.shapes.count, error));
    shaper->is_looking = true;
    return VAST_OK;
}

// A point that is being asked about.
typedef struct point_query {
    vasti_shaper *shaper;
    const vasti_lattice *lattice;
    const vasti_on_tile *on;
    double u, v;            // In the tile's samples.
    vast_land_point viewed; // From the corner of the view.
    double widest_m;        // The view's margin.
    vast_error *error;
} point_query;

static vast_result bring_into_view(point_query *p) {
    vasti_shaper *shaper = p->shaper;
    const vasti_shape_view *view = &shaper->round_points;
    const vasti_site *corner = &p->on->corner;
    const double spacing_m = p->lattice->spacing_m;
    p->viewed = (vast_land_point){
        (vasti_samples_between(view->corner.tile_x, corner->tile_x, 0) - view->corner.u) * spacing_m + p->on->x_m,
        (vasti_samples_between(view->corner.tile_z, corner->tile_z, 0) - view->corner.v) * spacing_m + p->on->z_m};
    if (shaper->is_looking &&
        vasti_rect_holds(&(vasti_rect){0, 0, view->size_m, view->size_m}, p->viewed.x_m, p->viewed.z_m))
        return VAST_OK;
    const double half_m = vasti_shaper_land(shaper)->layout.cell_m / 2;
    p->viewed = (vast_land_point){half_m, half_m};
    return vasti_shaper_look(shaper, vasti_site_moved(p->lattice, *corner, p->on->x_m - half_m, p->on->z_m - half_m),
                             2 * half_m, p->error);
}

static vasti_site site_of(const point_query *p) {
    return (vasti_site){p->on->corner.tile_x, p->on->corner.tile_z, p->u, p->v};
}

static double spacing_at(const point_query *p, int32_t level) {
    return p->lattice->spacing_m * vasti_fine_step(level);
}

// Lists the shapes of the point's block, and measures those that may reach it. Returns whether any does. `sure_level`
// gets the finest level at which one claims all four corners of the point's square.
static bool list_near(const point_query *p, int32_t *sure_level, bool *is_reshaped) {
    const vasti_shape_view *view = &p->shaper->round_points;
    const unsigned block = vasti_shape_view_block(view, p->viewed.x_m, p->viewed.z_m);
    const vasti_block_shape *here = view->by_block.items + view->block_starts[block];
    const size_t count = p->shaper->near.count = view->block_starts[block + 1] - view->block_starts[block];
    vasti_near_shape *near = p->shaper->near.items;
    bool any = false;
    for (size_t i = 0; i < count; i++, here++, near++) {
        const vasti_land_shape *shape = here->shape;
        *near = (vasti_near_shape){shape, HUGE_VAL, here->least_m, here->stretch};
        if (here->least_m > shape->reach_m)
            continue;
        if (here->most_m + p->widest_m <= shape->flat_m) {
            near->distance_m = -HUGE_VAL;
            any = *is_reshaped = true;
            continue;
        }
        // Inside a polygon it must be exact as far as any corner can be.
        near->known_m = shape->outline.is_filled && !here->stretch.end ? shape->reach_m + p->widest_m : shape->read_m;
        if (vasti_block_shape_is_past(here, p->viewed.x_m, p->viewed.z_m, shape->read_m))
            continue;
        near->distance_m = vasti_block_shape_distance(here, p->lattice, site_of(p), near->known_m);
        const bool is_in_band = (near->distance_m <= shape->reach_m) & (near->distance_m >= shape->flat_m);
        any |= near->distance_m <= shape->reach_m;
        *is_reshaped |= near->distance_m <= shape->desc.radius_m + shape->desc.falloff_m;
        *sure_level = is_in_band && shape->height_level < *sure_level ? shape->height_level : *sure_level;
    }
    return any;
}

// Measures the others that come within `margin_m`, which is at most the view's margin. Returns the finest level at
// which any may claim a corner.
static int32_t widen(const point_query *p, double margin_m) {
    int32_t level = 0;
    for (vasti_near_shape *near = p->shaper->near.items, *end = near + p->shaper->near.count; near < end; near++) {
        const vasti_land_shape *shape = near->shape;
        if (near->distance_m == -HUGE_VAL && shape->look_m == 0)
            continue;
        if (near->distance_m > near->known_m) {
            near->stretch = (vasti_stretch){0, 0};
            near->distance_m = HUGE_VAL;
            if (near->known_m <= shape->reach_m + margin_m) {
                near->known_m = shape->reach_m + p->widest_m;
                near->distance_m = vasti_land_shape_point(shape, p->lattice, site_of(p), near->known_m).distance_m;
            }
        }
        const double gap_m = vasti_land_shape_fine_gap(shape, near->distance_m);
        if (gap_m <= 0)
            level = shape->height_level < level ? shape->height_level : level;
        while (level > shape->height_level && gap_m <= SWAY_SAMPLES * spacing_at(p, level - 1))
            level--;
    }
    return level;
}

// The segments that the corners of a square read, if they are known to be in the point's stretch.
static vasti_stretch stretch_for_corners(const point_query *p, const vasti_near_shape *near, double away_m) {
    const vasti_land_shape *shape = near->shape;
    const vasti_stretch own = near->stretch;
    if (!own.end || shape->outline.is_filled)
        return own;
    const double read_m =
        (1 + VASTI_VERGE_BLEND) * vasti_min(near->distance_m + away_m, shape->faded_m) + away_m + VASTI_LEAST_BLEND_M;
    if (read_m > shape->read_m)
        return (vasti_stretch){0, 0};
    if (own.end - own.first <= 2)
        return own;
    const vasti_shape_point at = vasti_land_shape_local(shape, p->lattice, site_of(p));
    return vasti_outline_narrow(&shape->outline, own, at.x_m, at.z_m, read_m);
}

// Puts some corners of the point's square at a level through the shapes.
static vast_result sculpt_corners(const point_query *p, int32_t level, const vasti_site *sites, double *heights_m,
                                  int count) {
    const double away_m = VASTI_DIAGONAL * spacing_at(p, level);
    for (const vasti_near_shape *near = p->shaper->near.items, *end = near + p->shaper->near.count; near < end;
         near++) {
        const vasti_land_shape *shape = near->shape;
        if (near->distance_m + away_m <= shape->whole_m && shape->look_m == 0) {
            for (int i = 0; i < count; i++)
                heights_m[i] =
                    vasti_sculpt_by(shape, shape->desc.strength, heights_m[i], vasti_sculpt_level(shape, heights_m[i]));
        } else if (near->distance_m - away_m <= shape->faded_m) {
            const vasti_stretch among = stretch_for_corners(p, near, away_m);
            for (int i = 0; i < count; i++) {
                const vasti_shape_point at =
                    vasti_land_shape_point_among(shape, p->lattice, sites[i], among, shape->faded_m);
                VASTI_TRY(vasti_sculpt(&p->shaper->sculptor, shape, &at, &heights_m[i], p->error));
            }
        }
    }
    return VAST_OK;
}

static vast_result sculpt_corner(const point_query *p, const vasti_window *window, int corner, float bare,
                                 float *shaped) {
    const vasti_site site = vasti_window_site(window, corner % 2, corner / 2);
    double height_m = bare;
    VASTI_TRY(sculpt_corners(p, window->level, &site, &height_m, 1));
    *shaped = (float)height_m;
    return VAST_OK;
}

// With no inset or detail, and where the corners are known to be claimed. Only the point's own triangle is needed.
static vast_result straight_down(const point_query *p, int32_t level, vast_ground *out) {
    const vasti_window square = vasti_window_round(p->on->corner, p->u, p->v, 0),
                       window = vasti_window_round(p->on->corner, p->u, p->v, level);
    const vasti_site first = vasti_window_site(&window, 0, 0);
    const int across = p->u - first.u > p->v - first.v;
    const vasti_site sites[3] = {first, vasti_window_site(&window, across, !across), vasti_window_site(&window, 1, 1)};
    const float *low = &p->on->heights[(square.first_j + 1) * VAST_TILE_SIDE + square.first_i + 1];
    const float stored[4] = {low[0], low[1], low[VAST_TILE_SIDE], low[VAST_TILE_SIDE + 1]};
    double heights_m[3];
    for (int i = 0; i < 3; i++)
        heights_m[i] = (float)vasti_square_height(stored, sites[i].u - square.first_i, sites[i].v - square.first_j);
    VASTI_TRY(sculpt_corners(p, level, sites, heights_m, 3));
    const float shaped[4] = {(float)heights_m[0], (float)heights_m[1], (float)heights_m[1], (float)heights_m[2]};
    *out = vasti_window_ground(&window, shaped, p->lattice->spacing_m, p->u, p->v);
    return VAST_OK;
}

static bool is_claimed(const point_query *p, vasti_site site, int32_t level) {
    const double sway_m = SWAY_SAMPLES * spacing_at(p, level);
    for (const vasti_near_shape *near = p->shaper->near.items, *end = near + p->shaper->near.count; near < end; near++)
        if (vasti_land_shape_fine_gap(near->shape, near->distance_m) <= sway_m &&
            vasti_shape_claims(near->shape, p->lattice, site, level))
            return true;
    return false;
}

static vast_result level_by_level(const point_query *p, int32_t finest, vast_ground *out) {
    vasti_window window = vasti_window_round(p->on->corner, p->u, p->v, 0);
    float bare[2][4], shaped[2][4];
    bool claimed[4];
    vasti_window_copy(&window, p->on->heights, bare[0]);
    for (int i = 0; i < 4; i++)
        VASTI_TRY(sculpt_corner(p, &window, i, bare[0][i], &shaped[0][i]));
    for (int depth = 1; depth <= -finest; depth++) {
        const vasti_window above = window;
        const int now = depth % 2;
        window = vasti_window_round(p->on->corner, p->u, p->v, -depth);
        VASTI_TRY(
            vasti_derive(&p->shaper->sculptor.deriver, &above, bare[!now], &window, bare[now], claimed, p->error));
        vasti_window_halve(&above, shaped[!now], &window, shaped[now]);
        for (int i = 0; i < 4; i++) {
            const vasti_site site = vasti_window_site(&window, i % 2, i / 2);
            if (((window.first_i + i % 2) | (window.first_j + i / 2)) & 1 &&
                (claimed[i] || is_claimed(p, site, -depth)))
                VASTI_TRY(sculpt_corner(p, &window, i, bare[now][i], &shaped[now][i]));
        }
    }
    *out = vasti_window_ground(&window, shaped[-finest % 2], p->lattice->spacing_m, p->u, p->v);
    return VAST_OK;
}

// Past the rim of level 0 there are no finer tiles.
static vast_result past_the_rim(vasti_shaper *shaper, const vasti_on_tile *on, vast_ground *out, vast_error *error) {
    const vast_land *land = vasti_shaper_land(shaper);
    const double u = on->x_m / on->spacing_m, v = on->z_m / on->spacing_m, step = 1u << on->level;
    const vasti_window square = vasti_window_round(on->corner, u, v, 0);
    const vasti_site first = {on->corner.tile_x, on->corner.tile_z, square.first_i * step, square.first_j * step};
    float heights[4];
    vasti_window_copy(&square, on->heights, heights);
    VASTI_TRY(
        vasti_shape_view_list(&shaper->on_tile, land->shapes, first, on->spacing_m, step, VASTI_HEIGHT_EFFECTS, error));
    for (int i = 0; i < 4; i++) {
        const vasti_site site = {first.tile_x, first.tile_z, first.u + (i & 1 ? step : 0),
                                 first.v + (i & 2 ? step : 0)};
        double height_m = heights[i];
        for (size_t n = 0; n < shaper->on_tile.shapes.count; n++) {
            const vasti_land_shape *shape = shaper->on_tile.shapes.items[n].shape;
            const vasti_shape_point at = vasti_land_shape_point(shape, &land->shapes->lattice, site, shape->faded_m);
            VASTI_TRY(vasti_sculpt(&shaper->sculptor, shape, &at, &height_m, error));
        }
        heights[i] = (float)height_m;
    }
    *out = vasti_window_ground(&square, heights, on->spacing_m, u, v);
    return VAST_OK;
}

static vast_result reshape(point_query *p, vasti_footing *out) {
    vasti_shaper *shaper = p->shaper;
    VASTI_TRY(bring_into_view(p));
    if (!shaper->round_points.effects)
        return VAST_OK;
    int32_t sure_level = 0, data_level;
    if (!list_near(p, &sure_level, &out->is_reshaped))
        return VAST_OK;
    VASTI_TRY(vasti_derive_level(&shaper->sculptor.deriver, p->on, &data_level, p->error));
    const int32_t level = widen(p, SWAY_SAMPLES * spacing_at(p, sure_level ? sure_level : -1));
    if (level == sure_level && !data_level)
        return straight_down(p, level, &out->ground);
    widen(p, p->widest_m);
    return level_by_level(p, data_level < level ? data_level : level, &out->ground);
}

vast_result vasti_shaper_point(vasti_shaper *shaper, const vasti_on_tile *on, vasti_footing *out, vast_error *error) {
    VASTI_TRY(vasti_derive_ground(&shaper->sculptor.deriver, on, &out->judged, error));
    out->ground = out->unshaped = out->judged;
    out->is_reshaped = false;
    if (!shaper->has_shapes)
        return VAST_OK;
    if (on->level)
        return past_the_rim(shaper, on, &out->ground, error);
    point_query p = {.shaper = shaper,
                     .lattice = &vasti_shaper_land(shaper)->shapes->lattice,
                     .on = on,
                     .u = on->x_m / on->spacing_m,
                     .v = on->z_m / on->spacing_m,
                     .widest_m = widest_sway_m(vasti_shaper_land(shaper)),
                     .error = error};
    VASTI_TRY(reshape(&p, out));
    out->judged = out->is_reshaped ? out->ground : out->judged;
    return VAST_OK;
}
