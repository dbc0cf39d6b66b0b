// Each frame the tiles that are drawn round the eye are compared with the last frame's. That finds every change to the
// ground under the grass, whether a tile has loaded, has unloaded, or has given way to another level.
#include "land/ground_grass.h"
#include "base/desc.h"
#include "base/hash.h"
#include "foliage/grass.h"
#include "land/prop_grass.h"
#include "space/box_distance.h"
#include "space/fixed.h"
#include "terrain/terrain.h"

#include <string.h>

static double circumference_m(const vast_land *land) {
    return (double)vasti_tiling_period(&land->tiles, 0) * land->tiles.grid.cell_m.x;
}

// The whole laps of a ring that are nearest to `x_m`.
static double laps_in(const vast_land *land, double x_m) {
    double round_m = circumference_m(land);
    return round_m > 0 ? floor(x_m / round_m + 0.5) * round_m : 0;
}

// ---- Standing blades

static bool holds(const vasti_near_tile *tile, double x_m, double z_m) {
    double x = x_m - tile->x_m, z = z_m - tile->z_m;
    return x >= 0 && z >= 0 && x <= tile->width_m && z <= tile->width_m;
}

// Those that may show under a square of grass that touches the tile.
static uint64_t materials_under(const vast_land *land, const vasti_near_tile *tile, double size_m) {
    if (!land->materials.unpainted)
        return 0;
    const double spacing_m = tile->ground.spacing_m, last = VAST_TILE_QUADS;
    const vasti_vertex_range vertices = {(int)vasti_clamp(-tile->x_m / spacing_m, 0, last),
                                         (int)vasti_clamp(-tile->z_m / spacing_m, 0, last),
                                         (int)vasti_clamp((size_m - tile->x_m) / spacing_m + 1, 0, last),
                                         (int)vasti_clamp((size_m - tile->z_m) / spacing_m + 1, 0, last)};
    const vasti_ground_range range = vasti_ground_tile_range(&tile->ground, vertices);
    bool is_even;
    return vasti_materials_within(&land->materials, land->materials.unpainted, &range, &is_even);
}

// Measures the near tiles from a flat corner, and puts first those that touch the square from there.
static void measure_from(vasti_ground_grass *g, const vast_pos *corner, double size_m) {
    vasti_near_tile *tiles = g->tiles.items;
    for (size_t i = 0, touching = 0; i < g->tiles.count; i++) {
        vasti_near_tile tile = tiles[i];
        vast_dvec3 offset = vast_pos_diff(&tile.corner, corner);
        tile.x_m = offset.x - laps_in(g->land, offset.x + (tile.width_m - size_m) / 2);
        tile.z_m = offset.z;
        bool touches = vasti_max(tile.x_m, tile.z_m) <= size_m && vasti_min(tile.x_m, tile.z_m) >= -tile.width_m;
        tile.materials = touches ? materials_under(g->land, &tile, size_m) : 0;
        size_t place = touches ? touching++ : i;
        tiles[i] = tiles[place];
        tiles[place] = tile;
    }
}

// At a measured point. NULL where no ground is drawn.
static const vasti_near_tile *tile_at(const vasti_ground_grass *g, vast_vec3 root) {
    for (const vasti_near_tile *tile = g->tiles.items; tile < g->tiles.items + g->tiles.count; tile++)
        if (holds(tile, root.x, root.z))
            return tile;
    return NULL;
}

// From 0 up to 1. A blade grows where the share of the grass is more than this.
static double hardiness_of(const vasti_ground_grass *g, vast_vec3 sown) {
    uint32_t x, z;
    memcpy(&x, &sown.x, sizeof x);
    memcpy(&z, &sown.z, sizeof z);
    return (double)(vasti_combine(g->seed, (uint64_t)x << 32 | z) >> 40) * 0x1p-24;
}

// A root that the host has moved may be outside the square that the shapes and materials were narrowed to.
static void find_cover(const vasti_ground_grass *g, const vasti_near_tile *tile, vast_vec3 root, vasti_cover *cover) {
    const vast_land *land = g->land;
    const double x_m = root.x - tile->x_m, z_m = root.z - tile->z_m, size_m = g->shapes.size_m;
    const bool is_inside = vasti_rect_holds(&(vasti_rect){0, 0, size_m, size_m}, root.x, root.z);
    vasti_cover_start(cover, land);
    if (is_inside)
        vasti_shape_view_visit(&g->shapes, root.x, root.z, VASTI_COVER_EFFECTS, vasti_cover_visit, cover);
    else
        vasti_shape_set_visit(land->shapes, vasti_site_moved(&land->shapes->lattice, tile->ground.corner, x_m, z_m),
                              VASTI_COVER_EFFECTS, vasti_cover_visit, cover);
    const uint64_t materials = is_inside ? tile->materials : land->materials.unpainted;
    const vasti_ground_point point =
        materials ? vasti_ground_tile_point(&tile->ground, x_m / tile->ground.spacing_m, z_m / tile->ground.spacing_m)
                  : (vasti_ground_point){0};
    vasti_cover_finish(cover, land, materials, &point);
}

// The height of a measured root that was sown at `sown`, or NaN where no ground is drawn or the blade does not grow.
static double height_at(const vasti_ground_grass *g, vast_vec3 root, vast_vec3 sown, vast_blade_ground *under) {
    const vasti_near_tile *tile = tile_at(g, root);
    if (!tile)
        return NAN;
    const vast_land *land = g->land;
    const double spacing_m = tile->ground.spacing_m, x = root.x - tile->x_m, z = root.z - tile->z_m;
    const vast_ground ground = vast_tile_ground(tile->ground.heights, spacing_m, x, z);
    uint32_t material = VAST_NO_MATERIAL;
    if (land->ground.material_count || land->ground.has_sea || land->shapes->all.count) {
        vasti_cover cover;
        find_cover(g, tile, root, &cover);
        if (hardiness_of(g, sown) >= vasti_cover_grass(&cover, land, ground.height_m))
            return NAN;
        material = under ? vasti_blend_mix(&cover.blend).materials[0] : material;
    }
    if (under)
        *under = (vast_blade_ground){tile->user, (float)(x / spacing_m), (float)(z / spacing_m), (float)ground.slope,
                                     material};
    return ground.height_m;
}

// The host sees only the blades that grow. Returns how many those are; they come first, in their order.
static size_t stand(vasti_ground_grass *g, vast_blade *blades, size_t count) {
    size_t stood = 0;
    for (size_t i = 0; i < count; i++) {
        vast_blade blade = blades[i];
        blade.pos.y = (float)height_at(g, blade.pos, blade.pos, g->choose ? &g->grounds.items[stood] : NULL);
        blades[i].pos.y = NAN;
        if (!isnan(blade.pos.y))
            blades[stood++] = blade;
    }
    return stood;
}

static void let_host_choose(vasti_ground_grass *g, const vast_grass_tile *tile, vast_blade *blades, size_t count) {
    for (size_t i = 0; i < count; i++)
        g->sown.items[i] = blades[i].pos;
    g->choose(g->user, tile, blades, g->grounds.items, count);
    for (size_t i = 0; i < count; i++) {
        vast_vec3 *root = &blades[i].pos;
        if (!isnan(root->y) && (root->x != g->sown.items[i].x || root->z != g->sown.items[i].z))
            root->y = (float)height_at(g, *root, g->sown.items[i], NULL);
    }
}

static vast_result look_at(vasti_ground_grass *g, const vast_grass_tile *tile, vast_error *error) {
    measure_from(g, &tile->pos, tile->size_m);
    g->seed = vasti_combine(vasti_combine(tile->key.level, (uint64_t)tile->key.x), (uint64_t)tile->key.z);
    if (!g->tiles.count)
        return VAST_OK;
    const vasti_near_tile *first = g->tiles.items;
    return vasti_shape_view_open(
        &g->shapes, g->land->shapes,
        vasti_site_moved(&g->land->shapes->lattice, first->ground.corner, -first->x_m, -first->z_m), tile->size_m, 0,
        VASTI_COVER_EFFECTS, error);
}

static vast_result settle(void *user, vast_grass_tile *tile, vast_blade *blades, size_t count, vast_error *error) {
    vasti_ground_grass *g = user;
    if (!g->is_growing)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a land eye's grass is updated by that eye alone");
    const vast_result looked = look_at(g, tile, error);
    count = looked == VAST_OK ? stand(g, blades, count) : 0;
    if (g->choose && count)
        let_host_choose(g, tile, blades, count);
    vasti_shape_view_close(&g->shapes);
    VASTI_TRY(looked);
    for (size_t i = 0, bent = vasti_surface_is_plane(&g->land->surface) ? 0 : count; i < bent; i++) {
        vast_dvec3 root = vasti_widen(blades[i].pos);
        if (vasti_finite(root))
            blades[i].pos = vasti_narrow(vasti_tiling_bend(&g->land->tiles, &tile->key, root, NULL));
    }
    if (vast_surface_place(vast_land_surface(g->land), &tile->pos, &tile->pos, &tile->rotation) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the grass is " VASTI_RANGE_TEXT);
    vasti_props_clear_grass(g->land, tile, blades, count);
    return VAST_OK;
}

static void upload(void *user, size_t first, const vast_blade *blades, size_t count) {
    const vasti_ground_grass *g = user;
    g->upload(g->user, first, blades, count);
}

vast_result vasti_ground_grass_init(vasti_ground_grass *g, const vast_land *land, const vast_land_eye_desc *desc,
                                    vast_error *error) {
    *g = (vasti_ground_grass){.land = land, .choose = desc->choose_grass};
    if (!desc->grass)
        return VAST_OK;
    vast_grass_desc grass;
    VASTI_READ(vast_grass_desc, &grass, desc->grass, error);
    if (!grass.upload || grass.settle)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a land eye's grass needs an upload callback, and takes choose_grass in place of settle");
    g->user = grass.user;
    g->upload = grass.upload;
    grass.host = grass.host ? grass.host : &land->host;
    grass.origin.y = (vast_fixed){0};
    grass.user = g;
    grass.settle = settle;
    grass.upload = upload;
    VASTI_TRY(vast_grass_create(&grass, &g->grass, error));
    size_t tiles, blades = vast_grass_capacity(g->grass, &tiles), each = g->choose ? blades / tiles : 0;
    VASTI_TRY(VASTI_RESERVE(&land->host, g->ranges, tiles, error));
    VASTI_TRY(VASTI_RESERVE(&land->host, g->grounds, each, error));
    return VASTI_RESERVE(&land->host, g->sown, each, error);
}

void vasti_ground_grass_release(vasti_ground_grass *g, const vast_host *host) {
    vast_grass_destroy(g->grass);
    VASTI_RELEASE_ARRAY(host, g->ranges);
    VASTI_RELEASE_ARRAY(host, g->tiles);
    VASTI_RELEASE_ARRAY(host, g->earlier_tiles);
    VASTI_RELEASE_ARRAY(host, g->grounds);
    VASTI_RELEASE_ARRAY(host, g->sown);
    vasti_shape_view_free(&g->shapes, host);
}

// ---- Following the ground

static void outdate(vasti_ground_grass *g, const vasti_near_tile *tile) {
    double laps_m = laps_in(g->land, vast_fixed_diff(g->eye.x, tile->corner.x) - tile->width_m / 2);
    // Grass may reach more than half way round a small ring.
    for (int lap = circumference_m(g->land) > 0 ? -1 : 1; lap <= 1; lap++) {
        vast_pos corner;
        if (vast_pos_add(&tile->corner, &(vast_dvec3){laps_m + lap * circumference_m(g->land), 0, 0}, &corner) ==
            VAST_OK)
            vasti_grass_outdate(g->grass, &corner, tile->width_m);
    }
}

static void outdate_square(void *g, const vast_pos *corner, double width_m) {
    outdate(g, &(vasti_near_tile){.corner = *corner, .width_m = width_m});
}

static void note_props(vasti_ground_grass *g) {
    if (!vasti_props_changes(g->land, &g->prop_changes_seen, outdate_square, g))
        for (size_t i = 0; i < g->tiles.count; i++)
            outdate(g, &g->tiles.items[i]);
}

// If so, it is taken off the list of the earlier ones.
static bool was_near(vasti_ground_grass *g, uint64_t serial) {
    for (size_t i = 0; i < g->earlier_tiles.count; i++)
        if (g->earlier_tiles.items[i].serial == serial) {
            g->earlier_tiles.items[i] = g->earlier_tiles.items[--g->earlier_tiles.count];
            return true;
        }
    return false;
}

// Under a brush, the grass nearest to the eye would otherwise take every frame's turn from the grass that has changed.
static void outdate_difference(vasti_ground_grass *g, const vasti_near_tile *tile, const vasti_cell *cell) {
    const vasti_rect *box = &cell->changed;
    const vast_dvec3 low_m = {vasti_max(box->min_x, 0), 0, vasti_max(box->min_z, 0)};
    const double width_m =
        vasti_max(vasti_min(box->max_x, tile->width_m) - low_m.x, vasti_min(box->max_z, tile->width_m) - low_m.z);
    vast_pos corner;
    if (!was_near(g, cell->replaces))
        outdate(g, tile);
    else if (width_m >= 0 && vast_pos_add(&tile->corner, &low_m, &corner) == VAST_OK)
        outdate_square(g, &corner, width_m);
}

static vast_result note_tiles(vasti_ground_grass *g, const vast_tile_draws *drawn, vast_error *error) {
    const vast_land *land = g->land;
    VASTI_TRY(VASTI_RESERVE(&land->host, g->tiles, drawn->count + 1, error));
    VASTI_TRY(VASTI_RESERVE(&land->host, g->earlier_tiles, g->tiles.capacity, error));
    g->earlier_tiles.count = g->tiles.count;
    memcpy(g->earlier_tiles.items, g->tiles.items, g->tiles.count * sizeof *g->tiles.items);
    g->tiles.count = drawn->count;
    for (size_t i = 0; i < drawn->count; i++) {
        const vast_cell_key *key = &drawn->items[i].key;
        const vasti_tile *tile = vasti_terrain_tile(land->terrain, key->level, key->x, key->z);
        vasti_near_tile *near = &g->tiles.items[i];
        *near = (vasti_near_tile){.serial = tile->serial,
                                  .width_m = vasti_tile_width(land->terrain, key->level),
                                  .ground = vasti_ground_tile_of(land, key, tile->heights),
                                  .user = tile->user};
        vast_grid_corner(&land->tiles.grid, key, &near->corner);
        if (!was_near(g, near->serial))
            outdate_difference(g, near, vasti_land_loaded(land, key));
    }
    for (size_t i = 0; i < g->earlier_tiles.count; i++)
        outdate(g, &g->earlier_tiles.items[i]);
    return VAST_OK;
}

// A cube round the camera that holds every tile of grass that can be due. It has the frame's axes, so that an origin
// that turns changes nothing.
static vast_result select_near(const vasti_ground_grass *g, vast_terrain_eye *terrain_eye, const vast_camera *camera,
                               vast_tile_draws *drawn, vast_error *error) {
    double reach_m = vast_grass_describe(g->grass)->reach_m * (1 + 1.5 / VASTI_GRASS_TILES_OUT);
    vast_plane sides[6];
    for (int i = 0; i < 6; i++) {
        vast_dvec3 axis = vasti_scale((vast_dvec3){i / 2 == 0, i / 2 == 1, i / 2 == 2}, i % 2 ? -1 : 1),
                   normal = vasti_unrotate(camera->origin->rotation, axis);
        sides[i] = vasti_unit_plane(normal, reach_m * camera->origin->units_per_m -
                                                vasti_dot(normal, vasti_widen(camera->pos)));
    }
    vast_camera around = *camera;
    around.planes = sides;
    around.plane_count = 6;
    return vast_terrain_eye_select(terrain_eye, &around, drawn, error);
}

static vast_result follow_eye(vasti_ground_grass *g, const vast_camera *camera, vast_error *error) {
    vast_dvec3 in_view = vasti_widen(camera->pos);
    vast_pos pos, flat;
    if (vast_origin_from_view(camera->origin, &in_view, &pos) != VAST_OK ||
        vast_surface_flatten(vast_land_surface(g->land), &pos, &flat, NULL) != VAST_OK ||
        vast_pos_add(&flat, &(vast_dvec3){laps_in(g->land, vast_fixed_diff(g->eye.x, flat.x)), 0, 0}, &g->eye) !=
            VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the camera, measured from the land, is " VASTI_RANGE_TEXT);
    return VAST_OK;
}

// How far the camera is from any ground, at the least.
static double clearance_m(const vast_terrain *terrain, const vast_tile_draws *drawn, const vast_camera *camera) {
    const vast_origin *origin = camera->origin;
    const vast_dvec3 pos = vasti_view_to_frame(origin, vasti_widen(camera->pos));
    double least_m = INFINITY;
    for (size_t i = 0; i < drawn->count && drawn->items[i].distance_m < least_m; i++) {
        const vast_cell_key *key = &drawn->items[i].key;
        const vasti_tile *tile = vasti_terrain_tile(terrain, key->level, key->x, key->z);
        const vast_dvec3 on_tile =
            vasti_unrotate(tile->rotation, vasti_sub(pos, vasti_pos_diff(&tile->corner, &origin->pos)));
        for (int block = 0; block < VAST_TILE_BLOCKS; block++) {
            const vast_dvec3 low = {tile->block_min[0][block], tile->block_min[1][block], tile->block_min[2][block]},
                             high = {tile->block_max[0][block], tile->block_max[1][block], tile->block_max[2][block]};
            least_m = vasti_min(least_m, vasti_box_distance(on_tile, vasti_scale(vasti_add(low, high), 0.5),
                                                            vasti_scale(vasti_sub(high, low), 0.5)));
        }
    }
    return least_m;
}

vast_result vasti_ground_grass_cull(vasti_ground_grass *g, vast_terrain_eye *terrain_eye, const vast_camera *camera,
                                    uint32_t most, vast_land_draws *draws, vast_error *error) {
    vast_tile_draws drawn;
    VASTI_TRY(select_near(g, terrain_eye, camera, &drawn, error));
    VASTI_TRY(follow_eye(g, camera, error));
    VASTI_TRY(note_tiles(g, &drawn, error));
    note_props(g);
    g->is_growing = true;
    vast_result grown = vasti_grass_grow(g->grass, &g->eye, clearance_m(g->land->terrain, &drawn, camera), most,
                                         &draws->grass_tiles_missing, error);
    g->is_growing = false;
    VASTI_TRY(grown);
    draws->grass = g->ranges.items;
    return vast_grass_cull(g->grass, camera, g->ranges.items, g->ranges.capacity, &draws->grass_count, error);
}
