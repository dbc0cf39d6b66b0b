#include "render/land/grass_renderer.h"
#include "base/number.h"
#include "render/land/gpu_cell.h"

#include <stdio.h>

// As in shaders/blade.glsl.
enum { NUMBERS_A_BLADE = 8 };

static double shade_at(const vast_blade_ground *ground) {
    int column = (int)fminf(ground->column, VAST_TILE_QUADS - 1), row = (int)fminf(ground->row, VAST_TILE_QUADS - 1);
    const tile_notes *notes = ((const gpu_cell *)ground->tile_user)->notes;
    const canopy *near = &notes->canopies[row * (VAST_TILE_QUADS + 1) + column], *far = near + VAST_TILE_QUADS + 1;
    double across = ground->column - (float)column,
           share = mix(mix(near[0].share, near[1].share, across), mix(far[0].share, far[1].share, across),
                       ground->row - (float)row);
    return smoothstep(0.2, 0.7, share / 255);
}

static void choose(void *user, const vast_grass_tile *tile, vast_blade *blades, const vast_blade_ground *grounds,
                   size_t count) {
    const grass_renderer *g = user;
    const double corner_x = (double)tile->key.x * tile->size_m, corner_z = (double)tile->key.z * tile->size_m;
    uint64_t luck = vast_hash(0, &tile->key, sizeof tile->key);
    for (size_t i = 0; i < count; i++) {
        vast_vec3 *root = &blades[i].pos;
        const vast_blade_ground *ground = &grounds[i];
        const tile_water *water = ((const gpu_cell *)ground->tile_user)->notes->water;
        const spot at = {root->y, root->y - tile_water_level(water, ground->column, ground->row), ground->slope,
                         shade_at(ground), ground->material};
        double x = corner_x + root->x, z = corner_z + root->z;
        bool grows = grass_mix_choose(&g->mix, &at, (uint64_t)random_range(&luck, 0, 0x1p53), &x, &z, &blades[i].tag);
        *root = (vast_vec3){(float)(x - corner_x), grows ? root->y : NAN, (float)(z - corner_z)};
    }
}

static void upload(void *user, size_t first, const vast_blade *blades, size_t count) {
    const grass_renderer *g = user;
    gpu_buffer_write(g->store, first * sizeof *blades, blades, count * sizeof *blades);
}

void grass_renderer_create(grass_renderer *g, grass_detail detail, float highest_m, shader_variant kind) {
    *g = (grass_renderer){.detail = detail};
    grass_mix_create(&g->mix, highest_m, detail.per_m2);
    char defines[32];
    snprintf(defines, sizeof defines, "#define SEGMENTS %u", detail.segments);
    g->program = pass_program("blade", kind, defines);
}

void grass_renderer_destroy(grass_renderer *g) {
    draw_batch_destroy(&g->blades);
    gpu_buffer_destroy(g->store);
    gpu_buffer_destroy(g->indices);
    gpu_program_destroy(g->program);
}

static uint32_t indices_a_blade(const grass_renderer *g) {
    return 3 * (2 * g->detail.segments - 1);
}

// Blades are not instanced, since GPUs are slow at such small instances. The vertex's number finds the blade.
static void create_indices(grass_renderer *g, size_t blades) {
    size_t each = indices_a_blade(g);
    uint32_t *indices = allocate(blades, each * sizeof *indices);
    for (size_t i = 0; i < blades * each; i++)
        indices[i] = (uint32_t)(i / each * NUMBERS_A_BLADE + i % each / 3 + i % 3);
    g->indices = gpu_buffer_create(GPU_INDICES_32, indices, blades * each * sizeof *indices);
    free(indices);
}

bool grass_renderer_make_eye(grass_renderer *g, const vast_land *land, const vast_layout *layout,
                             vast_land_eye_desc desc, vast_land_eye **out, vast_error *error) {
    vast_grass_desc grass = {.struct_size = sizeof grass,
                             .reach_m = g->detail.reach_m,
                             .levels = g->detail.levels,
                             .per_m2 = g->detail.per_m2,
                             .blade_m = 1.5,
                             .user = g,
                             .upload = upload};
    TRY(check(vast_pos_from_metres(&(vast_dvec3){layout->corner_x_m, 0, layout->corner_z_m}, &grass.origin), error));
    desc.grass = &grass;
    desc.choose_grass = choose;
    TRY_VAST(vast_land_eye_create(land, &desc, out, error));
    size_t tiles, capacity = vast_grass_capacity(vast_land_eye_grass(*out), &tiles);
    g->store = gpu_buffer_create(GPU_TABLE, NULL, capacity * sizeof(vast_blade));
    create_indices(g, capacity / tiles);
    return true;
}

uint64_t grass_renderer_draw(grass_renderer *g, const vast_land_draws *draws, const vast_origin *origin,
                             draw_stats *stats) {
    uint64_t blades = 0;
    for (size_t i = 0; i < draws->grass_count; i++) {
        const vast_grass_range *r = &draws->grass[i];
        draw_record record;
        vast_origin_matrix(origin, &r->tile->pos, &r->tile->rotation, record.values);
        record.values[3] = (float)r->first;
        draw_batch_add(&g->blades, (draw_command){r->count * indices_a_blade(g), 1, 0, 0, 0}, &record);
        blades += r->count;
    }
    GPU_SET_FLOATS(g->program, "sizes_m", (float)ldexp(g->detail.reach_m, -(int)g->detail.levels), g->detail.width_m);
    gpu_bind_table(g->store);
    draw_batch_flush(&g->blades, &(gpu_draw){g->program, .indices = g->indices}, stats);
    return blades;
}
