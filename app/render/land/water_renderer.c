// Most blocks of a tile need only a strip of a few triangles. Those where a lake ends above the ground, or two meet,
// use the tile's own grid.
#include "render/land/water_renderer.h"

#include <string.h>

// As in shaders/water.glsl.
#define OVERHEAD_M 2600

// Water seeks what it mirrors for one pixel in so many, each way.
enum { PIXELS_A_SEARCH = 4 };
// As in shaders/water.glsl: a strip has two vertices for each of a block's columns.
enum { BLOCK_QUADS = VAST_TILE_QUADS / 4, STRIP_VERTICES = 2 * (BLOCK_QUADS + 1) };
enum { GRID_INDICES = VAST_TILE_INDICES / VAST_TILE_BLOCKS, MOST_STRIP_INDICES = 6 * BLOCK_QUADS };

// Round a ring, a strip bends where the ground does.
static uint32_t strip_indices(const water_renderer *w) {
    return w->is_ring ? MOST_STRIP_INDICES : 6;
}

static gpu_buffer *create_indices(const water_renderer *w) {
    uint16_t indices[VAST_TILE_INDICES + VAST_TILE_BLOCKS * MOST_STRIP_INDICES];
    size_t count = vast_tile_indices(0, indices);
    const int step = w->is_ring ? 2 : 2 * BLOCK_QUADS, corners[] = {0, 1, step + 1, 0, step + 1, step};
    for (int block = 0; block < VAST_TILE_BLOCKS; block++)
        for (int first = 0; first < 2 * BLOCK_QUADS; first += step)
            for (size_t i = 0; i < COUNT_OF(corners); i++)
                indices[count++] = (uint16_t)(block * STRIP_VERTICES + first + corners[i]);
    return gpu_buffer_create(GPU_INDICES_16, indices, count * sizeof *indices);
}

void water_renderer_create(water_renderer *w, shader_variant kind) {
    *w = (water_renderer){.is_ring = kind.ring,
                          .search_program = pass_program("water", kind, "#define SEARCH"),
                          .program = pass_program("water", kind, ""),
                          .from_below_program = pass_program("under_water", kind, ""),
                          .mask_program = kind.ring ? pass_program("water", kind, "#define MASK") : NULL,
                          .overhead_program = kind.ring ? pass_program("water", kind, "#define OVERHEAD") : NULL};
    w->indices = create_indices(w);
}

void water_renderer_destroy(water_renderer *w) {
    free(w->choice.runs.items);
    draw_batch_destroy(&w->blocks);
    gpu_buffer_destroy(w->indices);
    render_target_destroy(&w->mirrored);
    render_target_destroy(&w->found);
    gpu_program_destroy(w->search_program);
    gpu_program_destroy(w->program);
    gpu_program_destroy(w->from_below_program);
    gpu_program_destroy(w->mask_program);
    gpu_program_destroy(w->overhead_program);
}

void water_renderer_add(water_renderer *w, const tile_water *water) {
    if (water)
        w->deepest_m = fmaxf(w->deepest_m, water->deepest_m);
}

// Neighbouring blocks that are drawn alike go in one draw.
static void add_runs(water_renderer *w, const gpu_cell *cell, uint32_t blocks, const vast_tile_params *params) {
    const tile_water *water = cell->notes->water;
    ground_run run = {.command = {.instances = 1, .base_vertex = (int32_t)cell->span.first}}, *last = NULL;
    float *level_and_kind = run.record.values + sizeof *params / sizeof(float);
    memcpy(run.record.values, params, sizeof *params);
    for (uint32_t block = 0; block < VAST_TILE_BLOCKS; block++) {
        if (!(blocks >> block & 1))
            continue;
        const bool is_strip = water->level_blocks >> block & 1;
        const float level_m = is_strip ? water->block_levels_m[block] : 0;
        const uint32_t count = is_strip ? strip_indices(w) : GRID_INDICES,
                       first = (is_strip ? VAST_TILE_INDICES : 0) + block * count;
        if (last && last->command.first_index + last->command.index_count == first && level_and_kind[0] == level_m &&
            (level_and_kind[1] > 0) == is_strip) {
            last->command.index_count += count;
            continue;
        }
        level_and_kind[0] = level_m;
        level_and_kind[1] = is_strip;
        run.command.first_index = first;
        run.command.index_count = count;
        PUSH(w->choice.runs, run);
        last = &w->choice.runs.items[w->choice.runs.count - 1];
    }
}

// The farthest come first, since water leaves no depth.
bool water_renderer_choose(water_renderer *w, terrain_renderer *ground, const vast_land *land,
                           const vast_origin *origin, const vast_tile_draws *draws, vast_error *error) {
    const vast_tile_draw *nearest = draws->items;
    w->choice.runs.count = w->overhead_runs = 0;
    if (draws->count)
        vast_origin_matrix(origin, &nearest->corner, &nearest->rotation, w->choice.view_from_land.raw[0]);
    for (size_t i = draws->count; i-- > 0;) {
        const vast_tile_draw *tile = &draws->items[i];
        const gpu_cell *cell = tile->user;
        const uint32_t blocks =
            cell->notes->water ? tile->blocks & cell->notes->blocks & cell->notes->water->wet_blocks : 0;
        if (!blocks)
            continue;
        TRY(terrain_renderer_upload(ground, land, tile, error));
        const vast_tile_params params = vast_terrain_params(vast_land_terrain(land), nearest, tile);
        add_runs(w, cell, blocks, &params);
        if (w->is_ring && tile->distance_m > OVERHEAD_M)
            w->overhead_runs = w->choice.runs.count;
    }
    return true;
}

static void draw_runs(water_renderer *w, const terrain_renderer *ground, size_t first, size_t end, gpu_program *program,
                      draw_stats *stats) {
    if (first == end)
        return;
    const bool marks = program == w->mask_program;
    const gpu_state state = {.keeps_depth = true,
                             .culls_backs = true,
                             .channels = marks ? GPU_NO_COLOUR : GPU_RGB_AND_ALPHA,
                             .marks = marks ? STENCIL_WATER : 0};
    GPU_SET_ARRAY(program, "view_from_land", w->choice.view_from_land.raw);
    for (size_t i = first; i < end; i++)
        draw_batch_add(&w->blocks, w->choice.runs.items[i].command, &w->choice.runs.items[i].record);
    draw_batch_flush(&w->blocks, &(gpu_draw){program, state, terrain_renderer_vertices(ground), .indices = w->indices},
                     stats);
}

// Deep water has no bed, and the wall that would show there is not worth painting. It is left a lake's colour, for
// other lakes to mirror.
void water_renderer_mark(water_renderer *w, const terrain_renderer *ground, const hdr_target *hdr, draw_stats *stats) {
    gpu_framebuffer_use(hdr->framebuffer);
    gpu_clear_colour(0.06f, 0.15f, 0.29f, 1);
    draw_runs(w, ground, 0, w->choice.runs.count, w->mask_program, stats);
}

static void copy_picture(water_renderer *w, const hdr_target *hdr) {
    render_target_resize_for_light(&w->mirrored, hdr->width, hdr->height);
    render_target_fill(&w->mirrored, hdr->framebuffer);
    gpu_framebuffer_use(hdr->framebuffer);
    gpu_bind_texture(0, w->mirrored.texture);
}

static int searches_in(int pixels) {
    return (pixels + PIXELS_A_SEARCH - 1) / PIXELS_A_SEARCH;
}

void water_renderer_draw(water_renderer *w, const terrain_renderer *ground, const hdr_target *hdr, draw_stats *stats) {
    if (!w->choice.runs.count)
        return;
    render_target_resize(&w->found, searches_in(hdr->width), searches_in(hdr->height));
    render_target_use(&w->found);
    gpu_clear_colour(0, 0, 0, 0);
    draw_runs(w, ground, w->overhead_runs, w->choice.runs.count, w->search_program, stats);
    copy_picture(w, hdr);
    gpu_bind_texture(1, w->found.texture);
    draw_runs(w, ground, 0, w->overhead_runs, w->overhead_program, stats);
    draw_runs(w, ground, w->overhead_runs, w->choice.runs.count, w->program, stats);
}

void water_renderer_draw_from_below(water_renderer *w, const hdr_target *hdr, draw_stats *stats) {
    copy_picture(w, hdr);
    gpu_draw_screen(w->from_below_program, (gpu_state){GPU_ANY_DEPTH, .keeps_depth = true}, stats);
}
