#include "render/land/grass_renderer.h"
#include "base/number.h"
#include "base/vector.h"
#include "model/model.h"
#include "render/land/gpu_cell.h"

#include <stdio.h>

// As in shaders/blade.glsl.
enum { NUMBERS_A_BLADE = 8 };

// How many tiles of all levels come due as the eye moves by the reach of the finest.
#define TILES_A_REACH 64

static double tile_width_m(const grass_renderer *g, uint32_t level) {
    return g->desc.layout.spacing_m * VAST_TILE_QUADS * (double)(1u << level);
}

static double circumference_m(const grass_renderer *g) {
    return 2 * M_PI * g->desc.layout.ring_radius_m;
}

// Whole turns of a ring that take `x_m` nearest to `near_m`.
static double turns_to(const grass_renderer *g, double x_m, double near_m) {
    return circumference_m(g) > 0 ? round((near_m - x_m) / circumference_m(g)) * circumference_m(g) : 0;
}

// On the tile that is drawn there. `last` is the one that served the point before.
static bool find_spot(const grass_renderer *g, double x, double z, const vast_tile_draw **last, spot *out) {
    x += turns_to(g, x, circumference_m(g) / 2);
    for (size_t i = !*last; i <= g->tiles.count; i++) {
        const vast_tile_draw *tile = i ? &g->tiles.items[i - 1] : *last;
        double width_m = tile_width_m(g, tile->key.level), step_m = width_m / VAST_TILE_QUADS,
               u = x - (double)tile->key.x * width_m, v = z - (double)tile->key.z * width_m;
        if (!(u >= 0 && v >= 0 && u < width_m && v < width_m))
            continue;
        const tile_notes *cell = ((const gpu_cell *)tile->user)->notes;
        vast_ground ground = vast_tile_ground(cell->heights, step_m, u, v);
        int column = (int)(u / step_m), row = (int)(v / step_m);
        const uint8_t *near = &cell->canopy[row * (VAST_TILE_QUADS + 1) + column], *far = near + VAST_TILE_QUADS + 1;
        double across = u / step_m - column,
               canopy = mix(mix(near[0], near[1], across), mix(far[0], far[1], across), v / step_m - row);
        *out = (spot){ground.height_m, ground.slope, smoothstep(0.2, 0.7, canopy / 255)};
        *last = tile;
        return true;
    }
    return false;
}

static vast_result settle(void *user, vast_grass_tile *tile, vast_blade *blades, size_t count, vast_error *error) {
    grass_renderer *g = user;
    if (--g->tiles_allowed < 0)
        return VAST_ERR_LIMIT;
    vast_result result = g->tiles.count ? VAST_OK : vast_terrain_eye_select(g->terrain, &g->around, &g->tiles, error);
    const double corner_x = (double)tile->key.x * tile->size_m, corner_z = (double)tile->key.z * tile->size_m;
    const vast_tile_draw *last = NULL;
    spot at;
    if (result != VAST_OK || !find_spot(g, corner_x, corner_z, &last, &at))
        return result != VAST_OK ? result : VAST_ERR_NOT_FOUND;
    uint64_t luck = vast_hash(0, &tile->key, sizeof tile->key);
    for (vast_blade *b = blades; b < blades + count; b++) {
        const double sown_x = corner_x + b->pos.x;
        double x = sown_x, z = corner_z + b->pos.z;
        bool grows = find_spot(g, x, z, &last, &at) &&
                     grass_mix_choose(&g->mix, &at, (uint64_t)random_range(&luck, 0, 0x1p53), &x, &z, &b->tag) &&
                     (x == sown_x || find_spot(g, x, z, &last, &at));
        vast_dvec3 root = {x - corner_x, grows ? at.height_m : NAN, z - corner_z};
        double ring_m = g->desc.layout.ring_radius_m;
        b->pos = vec3_to(dvec_narrow(grows && ring_m > 0 ? vast_ring_bend(ring_m, &root, NULL) : root));
    }
    result = vast_surface_place(&g->desc.surface, &tile->pos, &tile->pos, &tile->rotation);
    return check(result, error) ? VAST_OK : result;
}

static void upload(void *user, size_t first, const vast_blade *blades, size_t count) {
    const grass_renderer *g = user;
    gpu_buffer_write(g->store, first * sizeof *blades, blades, count * sizeof *blades);
}

// Blades are not instanced, since GPUs are slow at such small instances. The vertex's number finds the blade.
static void create_indices(grass_renderer *g, size_t blades) {
    size_t each = 3 * (2 * (size_t)g->desc.detail.segments - 1);
    uint32_t *indices = allocate(blades, each * sizeof *indices);
    for (size_t i = 0; i < blades * each; i++)
        indices[i] = (uint32_t)(i / each * NUMBERS_A_BLADE + i % each / 3 + i % 3);
    g->indices = gpu_buffer_create(GPU_INDICES_32, indices, blades * each * sizeof *indices);
    free(indices);
}

bool grass_renderer_create(grass_renderer *g, const grass_renderer_desc *desc, shader_variant kind, vast_error *error) {
    *g = (grass_renderer){.desc = *desc};
    grass_mix_create(&g->mix, desc->lowest_m, desc->highest_m, desc->detail.per_m2);
    TRY(check(vast_pos_add(&g->corner, &(vast_dvec3){desc->layout.corner_x_m, 0, desc->layout.corner_z_m}, &g->corner),
              error));
    vast_grass_desc wish = {.struct_size = sizeof wish,
                            .host = &counted_host,
                            .origin = g->corner,
                            .reach_m = desc->detail.reach_m,
                            .levels = desc->detail.levels,
                            .per_m2 = desc->detail.per_m2,
                            .blade_m = 1.5,
                            .user = g,
                            .settle = settle,
                            .upload = upload};
    TRY_VAST(vast_grass_create(&wish, &g->grass, error));
    size_t tiles, capacity = vast_grass_capacity(g->grass, &tiles);
    RESERVE(g->ranges, tiles);
    g->store = gpu_buffer_create(GPU_TABLE, NULL, capacity * sizeof(vast_blade));
    create_indices(g, capacity / tiles);
    char defines[32];
    snprintf(defines, sizeof defines, "#define SEGMENTS %u", desc->detail.segments);
    g->program = pass_program("blade", kind, defines);
    return true;
}

void grass_renderer_destroy(grass_renderer *g) {
    vast_grass_destroy(g->grass);
    draw_batch_destroy(&g->blades);
    gpu_buffer_destroy(g->store);
    gpu_buffer_destroy(g->indices);
    gpu_program_destroy(g->program);
    free(g->ranges.items);
}

void grass_renderer_note_tile(grass_renderer *g, const vast_land_cell *tile) {
    double width_m = tile_width_m(g, tile->key.level);
    vast_dvec3 offset = {(double)tile->key.x * width_m, 0, (double)tile->key.z * width_m};
    vast_pos corner;
    vast_dvec3 eye = vast_pos_diff(&g->eye, &g->corner);
    offset.x += turns_to(g, offset.x + width_m / 2, eye.x);
    double gap_m = fmax(fabs(offset.x + width_m / 2 - eye.x), fabs(offset.z + width_m / 2 - eye.z)) - width_m / 2;
    g->is_whole &= gap_m > g->desc.detail.reach_m;
    if (vast_pos_add(&g->corner, &offset, &corner) == VAST_OK)
        vast_grass_forget(g->grass, &corner, width_m);
}

// Tiles come due a row at a time, but at the rim of their level, where the blades have yet to grow. So a frame makes
// only a little more than its step calls for on average.
static bool grow(grass_renderer *g, const vast_pos *eye, vast_error *error) {
    vast_dvec3 step = vast_pos_diff(eye, &g->eye), turns = {turns_to(g, step.x, 0), 0, 0};
    double finest_reach_m = ldexp(g->desc.detail.reach_m, 1 - (int)g->desc.detail.levels);
    g->tiles_allowed = g->is_whole ? 1 + TILES_A_REACH * hypot(step.x + turns.x, step.z) / finest_reach_m : INFINITY;
    g->is_whole = true;
    TRY(check(vast_pos_add(eye, &turns, &g->eye), error));
    return vast_grass_update(g->grass, &g->eye, error) == VAST_OK || g->tiles_allowed < 0;
}

bool grass_renderer_choose(grass_renderer *g, vast_terrain_eye *terrain, const vast_pos *eye, const vast_camera *camera,
                           uint64_t *blades, vast_error *error) {
    g->terrain = terrain;
    g->around = *camera;
    g->around.plane_count = 0;
    g->tiles = (vast_tile_draws){0};
    TRY(grow(g, eye, error));
    TRY_VAST(vast_grass_cull(g->grass, camera, g->ranges.items, g->ranges.capacity, &g->ranges.count, error));
    for (const vast_grass_range *r = g->ranges.items; r < g->ranges.items + g->ranges.count; r++) {
        draw_record record;
        vast_origin_matrix(camera->origin, &r->tile->pos, &r->tile->rotation, record.values);
        record.values[3] = (float)r->first;
        draw_batch_add(&g->blades, (draw_command){r->count * 3 * (2 * g->desc.detail.segments - 1), 1, 0, 0, 0},
                       &record);
        *blades += r->count;
    }
    return true;
}

void grass_renderer_draw(grass_renderer *g, draw_stats *stats) {
    GPU_SET_FLOATS(g->program, "sizes_m", (float)ldexp(g->desc.detail.reach_m, -(int)g->desc.detail.levels),
                   g->desc.detail.width_m);
    gpu_bind_table(g->store);
    draw_batch_flush(&g->blades, &(gpu_draw){g->program, .indices = g->indices}, stats);
}
