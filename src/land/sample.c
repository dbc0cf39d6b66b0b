#include "land/sample.h"
#include "base/error.h"
#include "land/fine_slopes.h"
#include "space/fixed.h"

enum { QUADS = VAST_TILE_QUADS, SIDE = VAST_TILE_SIDE, ROW = QUADS + 1 };

// ---- Cover

void vasti_cover_visit(void *user, const vast_land_shape *shape, double weight) {
    vasti_cover *cover = user;
    if (shape->effects & VAST_EFFECT_WATER)
        cover->water_m = shape->water_m;
    if (shape->effects & VAST_EFFECT_GRASS)
        cover->grass_share *= 1 + (shape->grass_share - 1) * weight;
    if (shape->effects & VAST_EFFECT_MATERIAL) {
        vasti_blend *blend = &cover->blend;
        blend->count = weight < 1 ? blend->count : 0;
        for (uint32_t i = 0; i < blend->count; i++)
            blend->weights[i] *= 1 - weight;
        cover->unpainted *= 1 - weight;
        vasti_blend_add(blend, shape->material, weight);
    }
}

double vasti_cover_grass(const vasti_cover *cover, const vast_land *land, double height_m) {
    if (cover->water_m > height_m)
        return 0;
    double share = 0;
    for (uint32_t i = 0; i < cover->blend.count; i++) {
        const uint32_t material = cover->blend.materials[i];
        share += cover->blend.weights[i] *
                 (material == VAST_NO_MATERIAL ? 1 : 1 - land->materials.items[material].bare_share);
    }
    return vasti_clamp(share * cover->grass_share, 0, 1);
}

// ---- Tiles

static vasti_ground_tile tile_with(const vast_land *land, const vast_cell_key *key, const float *heights,
                                   const float *slopes) {
    const vast_layout *layout = &land->layout;
    const double spacing_m = layout->spacing_m * vasti_level_scale(key->level);
    return (vasti_ground_tile){.heights = heights,
                               .spacing_m = spacing_m,
                               .x_m = layout->corner_x_m + (double)key->x * QUADS * spacing_m,
                               .z_m = layout->corner_z_m + (double)key->z * QUADS * spacing_m,
                               .corner = vasti_site_of_tile(key),
                               .has_slopes = vasti_tile_has_slopes(land, key),
                               .slopes = slopes};
}

vasti_ground_tile vasti_ground_tile_of(const vast_land *land, const vast_cell_key *key, const float *heights) {
    return tile_with(land, key, heights, heights + VAST_TILE_SAMPLES);
}

// From one neighbour of a vertex to the other, `step` apart in the array.
static double rise_at(const float *vertex, int step) {
    return (double)vertex[step] - vertex[-step];
}

static double blended_rise(const float *corner, int step, double u, double v) {
    const double near = rise_at(corner, step) * (1 - u) + rise_at(corner + 1, step) * u,
                 far = rise_at(corner + SIDE, step) * (1 - u) + rise_at(corner + SIDE + 1, step) * u;
    return near * (1 - v) + far * v;
}

static double slope_in(const vasti_ground_tile *tile, int i, int j, double u, double v) {
    if (tile->has_slopes) {
        const float *corner = &tile->slopes[j * ROW + i];
        return (corner[0] * (1 - u) + corner[1] * u) * (1 - v) + (corner[ROW] * (1 - u) + corner[ROW + 1] * u) * v;
    }
    const float *corner = &tile->heights[(j + 1) * SIDE + i + 1];
    const double rise_x = blended_rise(corner, 1, u, v), rise_z = blended_rise(corner, SIDE, u, v);
    return sqrt(rise_x * rise_x + rise_z * rise_z) / (2 * tile->spacing_m);
}

static int quad_of(double place) {
    return (int)vasti_clamp(place, 0, QUADS - 1);
}

vasti_ground_point vasti_ground_tile_point(const vasti_ground_tile *tile, double column, double row) {
    const int i = quad_of(column), j = quad_of(row);
    const float *corner = &tile->heights[(j + 1) * SIDE + i + 1];
    const double u = column - i, v = row - j, most = vasti_max(u, v), least = vasti_min(u, v);
    // Weighted so that a point on an edge has the same bits from either side.
    const double height_m =
        corner[0] * (1 - most) + corner[u > v ? 1 : SIDE] * (most - least) + corner[SIDE + 1] * least;
    return (vasti_ground_point){tile->x_m + column * tile->spacing_m, tile->z_m + row * tile->spacing_m, height_m,
                                slope_in(tile, i, j, u, v)};
}

vasti_ground_range vasti_ground_tile_range(const vasti_ground_tile *tile, vasti_vertex_range vertices) {
    // The height is in y, and the rise along each axis in x and z.
    vast_dvec3 low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    for (int j = vertices.first_row; j <= vertices.last_row; j++)
        for (int i = vertices.first_column; i <= vertices.last_column; i++) {
            const float *vertex = &tile->heights[(j + 1) * SIDE + i + 1];
            const vast_dvec3 at = tile->has_slopes
                                      ? (vast_dvec3){tile->slopes[j * ROW + i] * 2 * tile->spacing_m, *vertex, 0}
                                      : (vast_dvec3){rise_at(vertex, 1), *vertex, rise_at(vertex, SIDE)};
            low = (vast_dvec3){vasti_min(at.x, low.x), vasti_min(at.y, low.y), vasti_min(at.z, low.z)};
            high = (vast_dvec3){vasti_max(at.x, high.x), vasti_max(at.y, high.y), vasti_max(at.z, high.z)};
        }
    const vast_dvec3 gentlest = {vasti_clamp(0, low.x, high.x), 0, vasti_clamp(0, low.z, high.z)},
                     steepest = {vasti_max(-low.x, high.x), 0, vasti_max(-low.z, high.z)};
    return (vasti_ground_range){{low.y, vasti_length(gentlest) / (2 * tile->spacing_m)},
                                {high.y, vasti_length(steepest) / (2 * tile->spacing_m)}};
}

// ---- Samples

// The cover has seen its shapes.
static vast_ground_sample sample_of(const vast_land *land, const vasti_ground_tile *tile, vast_dvec3 offset_m,
                                    vasti_cover *cover) {
    const vast_ground ground = vast_tile_ground(tile->heights, tile->spacing_m, offset_m.x, offset_m.z);
    const vasti_ground_point point = vasti_ground_tile_point(tile, vasti_clamp(offset_m.x / tile->spacing_m, 0, QUADS),
                                                             vasti_clamp(offset_m.z / tile->spacing_m, 0, QUADS));
    vasti_cover_finish(cover, land, land->materials.unpainted, &point);
    const bool is_wet = cover->water_m > ground.height_m;
    return (vast_ground_sample){.height_m = ground.height_m,
                                .slope = ground.slope,
                                .water_m = is_wet ? cover->water_m : NAN,
                                .depth_m = is_wet ? cover->water_m - ground.height_m : 0,
                                .grass_share = vasti_cover_grass(cover, land, ground.height_m),
                                .mix = vasti_blend_mix(&cover->blend)};
}

vast_result vast_land_sample(const vast_land *land, const vast_pos *pos, vast_ground_sample *out) {
    const vasti_tile *under;
    vast_dvec3 offset_m;
    VASTI_TRY(vasti_terrain_under(land->terrain, pos, &under, &offset_m));
    const vasti_ground_tile tile = vasti_ground_tile_of(land, &under->key, under->heights);
    vasti_cover cover;
    vasti_cover_start(&cover, land);
    vasti_shape_set_visit(land->shapes, vasti_site_moved(&land->shapes->lattice, tile.corner, offset_m.x, offset_m.z),
                          VASTI_COVER_EFFECTS, vasti_cover_visit, &cover);
    *out = sample_of(land, &tile, offset_m, &cover);
    return VAST_OK;
}

vast_result vast_loader_sample(vast_loader *loader, const vast_pos *pos, vast_ground_sample *out, vast_error *error) {
    const vast_land *land = loader->land;
    vast_pos flat;
    if (vast_surface_flatten(&land->surface, pos, &flat, NULL) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the position is " VASTI_RANGE_TEXT);
    vast_land_cell finest;
    vast_dvec3 offset_m;
    VASTI_TRY(vasti_loader_measure_from(loader, &flat, error));
    VASTI_TRY(vasti_loader_finest_tile(loader, &finest, &offset_m, error));
    VASTI_TRY(vasti_shape_view_open(&loader->cover, land->shapes, vasti_loader_site(loader), 0, 0, VASTI_COVER_EFFECTS,
                                    error));
    float slopes[VAST_TILE_VERTICES];
    const int i = quad_of(offset_m.x / finest.spacing_m), j = quad_of(offset_m.z / finest.spacing_m);
    if (vasti_tile_has_slopes(land, &finest.key))
        VASTI_TRY(vasti_loader_fine_slopes(loader, &finest, (vasti_vertex_range){i, j, i + 1, j + 1}, slopes, error));
    const vasti_ground_tile tile = tile_with(land, &finest.key, finest.heights, slopes);
    vasti_cover cover;
    vasti_cover_start(&cover, land);
    vasti_shape_view_visit(&loader->cover, 0, 0, VASTI_COVER_EFFECTS, vasti_cover_visit, &cover);
    *out = sample_of(land, &tile, offset_m, &cover);
    return VAST_OK;
}
