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

static double tile_width_m(const grass_renderer *m, uint32_t level) {
    return m->desc.layout.spacing_m * VAST_TILE_QUADS * (double)(1u << level);
}

static double circumference_m(const grass_renderer *m) {
    return 2 * M_PI * m->desc.layout.ring_radius_m;
}

// Whole turns of a ring that take `x_m` nearest to `near_m`.
static double turns_to(const grass_renderer *m, double x_m, double near_m) {
    return circumference_m(m) > 0 ? round((near_m - x_m) / circumference_m(m)) * circumference_m(m) : 0;
}

// On the tile that is drawn there. `last` is the one that served the point before.
static bool find_spot(const grass_renderer *m, double x, double z, const vast_tile_draw **last, spot *out) {
    x += turns_to(m, x, circumference_m(m) / 2);
    for (size_t i = !*last; i <= m->tiles.count; i++) {
        const vast_tile_draw *tile = i ? &m->tiles.items[i - 1] : *last;
        double width_m = tile_width_m(m, tile->key.level), step_m = width_m / VAST_TILE_QUADS,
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
    grass_renderer *m = user;
    if (--m->tiles_allowed < 0)
        return VAST_ERR_LIMIT;
    vast_result result = m->tiles.count ? VAST_OK : vast_terrain_eye_select(m->terrain, &m->around, &m->tiles, error);
    const double corner_x = (double)tile->key.x * tile->size_m, corner_z = (double)tile->key.z * tile->size_m;
    const vast_tile_draw *last = NULL;
    spot at;
    if (result != VAST_OK || !find_spot(m, corner_x, corner_z, &last, &at))
        return result != VAST_OK ? result : VAST_ERR_NOT_FOUND;
    uint64_t luck = vast_hash(0, &tile->key, sizeof tile->key);
    for (vast_blade *b = blades; b < blades + count; b++) {
        const double sown_x = corner_x + b->pos.x;
        double x = sown_x, z = corner_z + b->pos.z;
        bool grows = find_spot(m, x, z, &last, &at) &&
                     grass_mix_choose(&m->mix, &at, (uint64_t)random_range(&luck, 0, 0x1p53), &x, &z, &b->tag) &&
                     (x == sown_x || find_spot(m, x, z, &last, &at));
        vast_dvec3 root = {x - corner_x, grows ? at.height_m : NAN, z - corner_z};
        double ring_m = m->desc.layout.ring_radius_m;
        b->pos = vec3_to(dvec_narrow(grows && ring_m > 0 ? vast_ring_bend(ring_m, &root, NULL) : root));
    }
    result = vast_surface_place(&m->desc.surface, &tile->pos, &tile->pos, &tile->rotation);
    return check(result, error) ? VAST_OK : result;
}

static void upload(void *user, size_t first, const vast_blade *blades, size_t count) {
    const grass_renderer *m = user;
    glNamedBufferSubData(m->store, (GLintptr)(first * sizeof *blades), (GLsizeiptr)(count * sizeof *blades), blades);
}

// Blades are not instanced, since GPUs are slow at such small instances. The vertex's number finds the blade.
static void create_indices(grass_renderer *m, size_t blades) {
    size_t each = 3 * (2 * (size_t)m->desc.detail.segments - 1);
    uint32_t *indices = allocate(blades, each * sizeof *indices);
    for (size_t i = 0; i < blades * each; i++)
        indices[i] = (uint32_t)(i / each * NUMBERS_A_BLADE + i % each / 3 + i % 3);
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, (GLsizeiptr)(blades * each * sizeof *indices), indices, GL_STATIC_DRAW);
    glVertexArrayElementBuffer(m->blades.layout, buffer);
    free(indices);
}

bool grass_renderer_create(grass_renderer *m, const grass_renderer_desc *desc, shader_variant kind, vast_error *error) {
    *m = (grass_renderer){.desc = *desc};
    grass_mix_create(&m->mix, desc->lowest_m, desc->highest_m, desc->detail.per_m2);
    TRY(check(vast_pos_add(&m->corner, &(vast_dvec3){desc->layout.corner_x_m, 0, desc->layout.corner_z_m}, &m->corner),
              error));
    vast_grass_desc wish = {.struct_size = sizeof wish,
                            .host = &counted_host,
                            .origin = m->corner,
                            .reach_m = desc->detail.reach_m,
                            .levels = desc->detail.levels,
                            .per_m2 = desc->detail.per_m2,
                            .blade_m = 1.5,
                            .user = m,
                            .settle = settle,
                            .upload = upload};
    TRY_VAST(vast_grass_create(&wish, &m->grass, error));
    size_t tiles, capacity = vast_grass_capacity(m->grass, &tiles);
    RESERVE(m->ranges, tiles);
    glCreateBuffers(1, &m->store);
    glNamedBufferStorage(m->store, (GLsizeiptr)(capacity * sizeof(vast_blade)), NULL, GL_DYNAMIC_STORAGE_BIT);
    draw_batch_create(&m->blades);
    create_indices(m, capacity / tiles);
    char defines[32];
    snprintf(defines, sizeof defines, "#define SEGMENTS %u", desc->detail.segments);
    return pass_program("blade", kind, defines, &m->program, error);
}

void grass_renderer_destroy(grass_renderer *m) {
    vast_grass_destroy(m->grass);
    draw_batch_destroy(&m->blades);
    free(m->ranges.items);
}

void grass_renderer_note_tile(grass_renderer *m, const vast_land_cell *tile) {
    double width_m = tile_width_m(m, tile->key.level);
    vast_dvec3 offset = {(double)tile->key.x * width_m, 0, (double)tile->key.z * width_m};
    vast_pos corner;
    vast_dvec3 eye = vast_pos_diff(&m->eye, &m->corner);
    offset.x += turns_to(m, offset.x + width_m / 2, eye.x);
    double gap_m = fmax(fabs(offset.x + width_m / 2 - eye.x), fabs(offset.z + width_m / 2 - eye.z)) - width_m / 2;
    m->is_whole &= gap_m > m->desc.detail.reach_m;
    if (vast_pos_add(&m->corner, &offset, &corner) == VAST_OK)
        vast_grass_forget(m->grass, &corner, width_m);
}

// Tiles come due a row at a time, but at the rim of their level, where the blades have yet to grow. So a frame makes
// only a little more than its step calls for on average.
static bool grow(grass_renderer *m, const vast_pos *eye, vast_error *error) {
    vast_dvec3 step = vast_pos_diff(eye, &m->eye), turns = {turns_to(m, step.x, 0), 0, 0};
    double finest_reach_m = ldexp(m->desc.detail.reach_m, 1 - (int)m->desc.detail.levels);
    m->tiles_allowed = m->is_whole ? 1 + TILES_A_REACH * hypot(step.x + turns.x, step.z) / finest_reach_m : INFINITY;
    m->is_whole = true;
    TRY(check(vast_pos_add(eye, &turns, &m->eye), error));
    return vast_grass_update(m->grass, &m->eye, error) == VAST_OK || m->tiles_allowed < 0;
}

bool grass_renderer_choose(grass_renderer *m, vast_terrain_eye *terrain, const vast_pos *eye, const vast_camera *camera,
                           uint64_t *blades, vast_error *error) {
    m->terrain = terrain;
    m->around = *camera;
    m->around.plane_count = 0;
    m->tiles = (vast_tile_draws){0};
    TRY(grow(m, eye, error));
    TRY_VAST(vast_grass_cull(m->grass, camera, m->ranges.items, m->ranges.capacity, &m->ranges.count, error));
    for (const vast_grass_range *r = m->ranges.items; r < m->ranges.items + m->ranges.count; r++) {
        draw_record record;
        vast_origin_matrix(camera->origin, &r->tile->pos, &r->tile->rotation, record.values);
        draw_batch_add(&m->blades,
                       (draw_command){r->count * 3 * (2 * m->desc.detail.segments - 1), 1, 0,
                                      (int32_t)(r->first * NUMBERS_A_BLADE), 0},
                       &record);
        *blades += r->count;
    }
    return true;
}

void grass_renderer_draw(grass_renderer *m, draw_stats *stats) {
    glUseProgram(m->program);
    glUniform2f(0, (float)ldexp(m->desc.detail.reach_m, -(int)m->desc.detail.levels), m->desc.detail.width_m);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, m->store);
    draw_batch_flush(&m->blades, GL_UNSIGNED_INT, stats);
}
