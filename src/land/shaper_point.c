// The shaped ground at one point. It works out only the corners of the squares that hold the point, where a plant in
// every few squares would waste most of a fine tile.
#include "land/shaper.h"

// A little over the diagonal of a square.
#define DIAGONAL 1.4143
// A shape that is farther from a point than this many samples of a level does nothing to its square at that level.
#define SWAY_SAMPLES (DIAGONAL + VASTI_CLAIM_SAMPLES)

static const vast_land *land_of(const vasti_shaper *shaper) {
    return shaper->sculptor.deriver.tiles.land;
}

// That of level −1 is a little more than level 0 needs, where nothing is claimed.
static double widest_sway_m(const vast_land *land) {
    return SWAY_SAMPLES / 2 * land->layout.spacing_m;
}

vast_result vasti_shaper_look(vasti_shaper *shaper, vasti_site corner, double size_m, vast_error *error) {
    const vast_land *land = land_of(shaper);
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
typedef struct probe {
    vasti_shaper *shaper;
    const vasti_lattice *lattice;
    const vasti_on_tile *on;
    double u, v;            // In the tile's samples.
    vast_land_point viewed; // From the corner of the view.
    unsigned block;
    vast_error *error;
} probe;

static vast_result bring_into_view(probe *p) {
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
    const double half_m = land_of(shaper)->layout.cell_m / 2;
    p->viewed = (vast_land_point){half_m, half_m};
    return vasti_shaper_look(shaper, vasti_site_moved(p->lattice, *corner, p->on->x_m - half_m, p->on->z_m - half_m),
                             2 * half_m, p->error);
}

static vasti_site site_of(const probe *p) {
    return (vasti_site){p->on->corner.tile_x, p->on->corner.tile_z, p->u, p->v};
}

static bool is_in_box(const probe *p, const vasti_seen_shape *seen, double shrink_m) {
    const vasti_rect box = {seen->box.min_x + shrink_m, seen->box.min_z + shrink_m, seen->box.max_x - shrink_m,
                            seen->box.max_z - shrink_m};
    return vasti_rect_holds(&box, p->viewed.x_m, p->viewed.z_m);
}

// Brings the list up to date with the shapes that come within `margin_m` of the point, which is at most the view's
// margin. It has a place for each shape of the block, and keeps the distances that it has found. Returns whether any
// shape is that near.
static bool list_near(const probe *p, double margin_m) {
    const vasti_shape_view *view = &p->shaper->round_points;
    const uint32_t *indices = view->by_block.items + view->block_starts[p->block];
    const double widest_m = widest_sway_m(land_of(p->shaper));
    bool any = false;
    for (size_t i = 0; i < p->shaper->near.count; i++) {
        const vasti_seen_shape *seen = &view->shapes.items[indices[i]];
        const vasti_land_shape *shape = seen->shape;
        vasti_near_shape *near = &p->shaper->near.items[i];
        if (margin_m == 0 && seen->deep >> p->block & 1 && shape->look_m == 0) {
            *near = (vasti_near_shape){shape, -HUGE_VAL, HUGE_VAL};
        } else if (margin_m == 0 || near->distance_m == HUGE_VAL) {
            *near = (vasti_near_shape){shape, HUGE_VAL, HUGE_VAL};
            if ((margin_m == 0 && !(seen->touched >> p->block & 1)) || !is_in_box(p, seen, widest_m - margin_m))
                continue;
            // Inside a polygon it must be exact as far as any margin.
            const double limit_m = shape->reach_m + (shape->outline.is_filled ? widest_m : margin_m);
            near->distance_m = vasti_land_shape_point(shape, p->lattice, site_of(p), limit_m).distance_m;
            near->gap_m = vasti_land_shape_fine_gap(shape, near->distance_m);
        }
        any |= near->distance_m <= shape->reach_m + margin_m;
    }
    return any;
}

// For a corner that is at most `away_m` from the point.
static vast_result sculpt_corner(const probe *p, vasti_site site, double away_m, float bare, float *shaped) {
    vasti_shaper *shaper = p->shaper;
    double height_m = bare;
    for (const vasti_near_shape *near = shaper->near.items; near < shaper->near.items + shaper->near.count; near++) {
        const vasti_land_shape *shape = near->shape;
        if (near->distance_m + away_m <= shape->whole_m && shape->look_m == 0) {
            height_m = vasti_sculpt_by(shape, shape->desc.strength, height_m, vasti_sculpt_level(shape, height_m));
        } else if (near->distance_m - away_m <= shape->faded_m) {
            const vasti_shape_point at = vasti_land_shape_point(shape, p->lattice, site, shape->faded_m);
            VASTI_TRY(vasti_sculpt(&shaper->sculptor, shape, &at, &height_m, p->error));
        }
    }
    *shaped = (float)height_m;
    return VAST_OK;
}

static double spacing_at(const probe *p, int32_t level) {
    return p->lattice->spacing_m * vasti_fine_step(level);
}

// The finest level at which a shape may claim a corner.
static int32_t finest_claim(const probe *p) {
    int32_t level = 0;
    for (const vasti_near_shape *near = p->shaper->near.items; near < p->shaper->near.items + p->shaper->near.count;
         near++)
        while (level > near->shape->height_level && near->gap_m <= SWAY_SAMPLES * spacing_at(p, level - 1))
            level--;
    return level;
}

// With no inset or detail, and where the corners are known to be claimed.
static vast_result straight_down(const probe *p, int32_t level, vast_ground *out) {
    const vasti_window square = vasti_window_round(p->on->corner, p->u, p->v, 0),
                       window = vasti_window_round(p->on->corner, p->u, p->v, level);
    const vasti_site first = vasti_window_site(&window, 0, 0);
    const int unused = p->u - first.u > p->v - first.v ? 2 : 1;
    float stored[4], shaped[4] = {0};
    vasti_window_copy(&square, p->on->heights, stored);
    for (int i = 0; i < 4; i++) {
        if (i == unused)
            continue;
        const vasti_site site = vasti_window_site(&window, i % 2, i / 2);
        const double bare = vasti_square_height(stored, site.u - square.first_i, site.v - square.first_j);
        VASTI_TRY(sculpt_corner(p, site, DIAGONAL * spacing_at(p, level), (float)bare, &shaped[i]));
    }
    *out = vasti_window_ground(&window, shaped, p->lattice->spacing_m, p->u, p->v);
    return VAST_OK;
}

static bool is_claimed(const probe *p, vasti_site site, int32_t level) {
    const double sway_m = SWAY_SAMPLES * spacing_at(p, level);
    for (size_t i = 0; i < p->shaper->near.count; i++) {
        const vasti_near_shape *near = &p->shaper->near.items[i];
        if (near->gap_m <= sway_m && vasti_shape_claims(near->shape, p->lattice, site, level))
            return true;
    }
    return false;
}

static vast_result level_by_level(const probe *p, int32_t finest, vast_ground *out) {
    vasti_window window = vasti_window_round(p->on->corner, p->u, p->v, 0);
    float bare[2][4], shaped[2][4];
    bool claimed[4];
    vasti_window_copy(&window, p->on->heights, bare[0]);
    for (int i = 0; i < 4; i++)
        VASTI_TRY(sculpt_corner(p, vasti_window_site(&window, i % 2, i / 2), DIAGONAL * spacing_at(p, 0), bare[0][i],
                                &shaped[0][i]));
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
                VASTI_TRY(sculpt_corner(p, site, DIAGONAL * spacing_at(p, -depth), bare[now][i], &shaped[now][i]));
        }
    }
    *out = vasti_window_ground(&window, shaped[-finest % 2], p->lattice->spacing_m, p->u, p->v);
    return VAST_OK;
}

// Past the rim of level 0 there are no finer tiles.
static vast_result past_the_rim(vasti_shaper *shaper, const vasti_on_tile *on, vast_ground *out, vast_error *error) {
    const vast_land *land = land_of(shaper);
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

static vast_result reshape(probe *p, vasti_footing *out) {
    vasti_shaper *shaper = p->shaper;
    VASTI_TRY(bring_into_view(p));
    if (!shaper->round_points.effects)
        return VAST_OK;
    p->block = vasti_shape_view_block(&shaper->round_points, p->viewed.x_m, p->viewed.z_m);
    shaper->near.count = shaper->round_points.block_starts[p->block + 1] - shaper->round_points.block_starts[p->block];
    if (!list_near(p, 0))
        return VAST_OK;
    int32_t sure_level = 0, data_level; // At the first, some shape claims all four corners.
    for (const vasti_near_shape *near = shaper->near.items; near < shaper->near.items + shaper->near.count; near++) {
        const vasti_land_shape *shape = near->shape;
        out->is_reshaped |= near->distance_m <= shape->desc.radius_m + shape->desc.falloff_m;
        sure_level = near->gap_m <= 0 && shape->height_level < sure_level ? shape->height_level : sure_level;
    }
    VASTI_TRY(vasti_derive_level(&shaper->sculptor.deriver, p->on, &data_level, p->error));
    list_near(p, SWAY_SAMPLES * spacing_at(p, sure_level ? sure_level : -1));
    const int32_t level = finest_claim(p);
    if (level == sure_level && !data_level)
        return straight_down(p, level, &out->ground);
    list_near(p, widest_sway_m(land_of(shaper)));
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
    probe p = {.shaper = shaper,
               .lattice = &land_of(shaper)->shapes->lattice,
               .on = on,
               .u = on->x_m / on->spacing_m,
               .v = on->z_m / on->spacing_m,
               .error = error};
    VASTI_TRY(reshape(&p, out));
    out->judged = out->is_reshaped ? out->ground : out->judged;
    return VAST_OK;
}
