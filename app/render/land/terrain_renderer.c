#include "render/land/terrain_renderer.h"
#include "base/vector.h"
#include "model/model.h"

#include <string.h>

enum {
    QUADS = VAST_TILE_QUADS,
    ROW = QUADS + 1,
    BLOCKS_A_SIDE = 4,
    BLOCK_QUADS = QUADS / BLOCKS_A_SIDE,
    BLOCK_INDICES = VAST_TILE_INDICES / VAST_TILE_BLOCKS,
    INDICES_A_HANDOVER = 1 << 16
};

typedef struct ground_vertex {
    vast_morph_vertex shape;
    canopy own, parents;
    water_vertex water;
} ground_vertex;

static const gpu_layout vertex_layout = {sizeof(ground_vertex),
                                         0,
                                         {{0, 2, offsetof(ground_vertex, shape.height_m), GPU_FLOAT},
                                          {1, 4, offsetof(ground_vertex, shape.tilt), GPU_INT16},
                                          {2, 4, offsetof(ground_vertex, own), GPU_UINT8},
                                          {3, 4, offsetof(ground_vertex, parents), GPU_UINT8},
                                          {4, 2, offsetof(ground_vertex, water), GPU_FLOAT}}};

void terrain_renderer_create(terrain_renderer *g, shader_variant kind, int map_side, double split) {
    *g = (terrain_renderer){.kind = kind,
                            .store = {GPU_VERTICES, .item_size = sizeof(ground_vertex)},
                            .program = pass_program("ground", kind, ""),
                            .shadow_program = pass_program("ground", kind, CASTING)};
    material_maps_create(&g->maps, map_side);
    g->split = (float)split;
    uint16_t indices[VAST_TILE_INDICES];
    g->indices = gpu_buffer_create(GPU_INDICES_16, indices, vast_tile_indices(0, indices) * sizeof *indices);
}

void terrain_renderer_destroy(terrain_renderer *g) {
    gpu_program_destroy(g->program);
    gpu_program_destroy(g->shadow_program);
    gpu_buffer_destroy(g->indices);
    buffer_pool_destroy(&g->store);
    draw_batch_destroy(&g->tiles);
    material_maps_destroy(&g->maps);
    for (size_t i = 0; i < COUNT_OF(g->choices); i++)
        free(g->choices[i].runs.items);
}

bool terrain_renderer_note_canopy(const vast_land *land, const vast_land_cell *tile, const vast_scatter_rule *rules,
                                  size_t rule_count, const plant_renderer *species, tile_notes *notes,
                                  vast_error *error) {
    vec4s crowns[VAST_TILE_VERTICES] = {0};
    float shares[VAST_TILE_VERTICES];
    for (size_t rule = 0; rule < rule_count; rule++) {
        const species_mesh *mesh = plant_renderer_mesh_of(species, rules[rule].species);
        double scale = rules[rule].min_scale > 0
                           ? (rules[rule].min_scale + fmax(rules[rule].min_scale, rules[rule].max_scale)) / 2
                           : 1;
        float layers = (float)(rules[rule].per_hectare / 1e4 * mesh->crown_m2 * scale * scale);
        TRY_VAST(vast_land_cover(land, tile, rule, shares, error));
        for (size_t i = 0; i < VAST_TILE_VERTICES; i++)
            crowns[i] = glms_vec4_muladds(glms_vec4(mesh->colour, 1), layers * shares[i], crowns[i]);
    }
    for (size_t i = 0; i < VAST_TILE_VERTICES; i++) {
        // Seen at a slant, crowns hide more than they do from above. The colour is multiplied by that share.
        float hidden = 1 - expf(-3 * crowns[i].w), scale = 255 * hidden / (crowns[i].w + 1e-6f);
        notes->canopies[i] =
            (canopy){{(uint8_t)(crowns[i].x * scale), (uint8_t)(crowns[i].y * scale), (uint8_t)(crowns[i].z * scale)},
                     (uint8_t)(255 * hidden)};
    }
    return true;
}

uint16_t terrain_renderer_blocks_of(const vast_land_cell *tile, const vast_layout *layout) {
    uint16_t blocks = 0;
    for (int block = 0; block < VAST_TILE_BLOCKS; block++) {
        int level = (int32_t)tile->key.level, first_z = block / BLOCKS_A_SIDE * BLOCK_QUADS;
        double first_row = ldexp((double)tile->key.z * QUADS + first_z, level),
               last_row = first_row + ldexp(BLOCK_QUADS, level);
        if (!(layout->ring_radius_m > 0 && (last_row <= 0 || first_row >= (double)layout->rows)))
            blocks |= (uint16_t)(1 << block);
    }
    return blocks;
}

// What a vertex morphs to, given the parent's canopy at the tile's corner.
static canopy parents_canopy(const canopy *corner, int x, int z) {
    const canopy *before = &corner[z / 2 * ROW + x / 2],
                 *after = x % QUADS && z % QUADS ? &corner[(z + 1) / 2 * ROW + (x + 1) / 2] : before;
    canopy middle = {.share = (uint8_t)((before->share + after->share) / 2)};
    for (int i = 0; i < 3; i++)
        middle.colour[i] = (uint8_t)((before->colour[i] + after->colour[i]) / 2);
    return middle;
}

// NULL for a top tile.
static const gpu_cell *parent_of(const vast_land *land, const vast_cell_key *key) {
    const vast_cell_key above = {key->grid, key->level + 1, (key->x - (key->x & 1)) / 2, 0,
                                 (key->z - (key->z & 1)) / 2};
    void *parent;
    return vast_streamer_find(vast_land_streamer(land), &above, &parent) == VAST_OK ? parent : NULL;
}

static bool upload(terrain_renderer *g, const vast_land *land, const vast_tile_draw *tile, const gpu_cell *parent,
                   vast_error *error) {
    gpu_cell *cell = tile->user;
    vast_morph_vertex shapes[VAST_TILE_VERTICES];
    ground_vertex vertices[VAST_TILE_VERTICES];
    TRY_VAST(vast_terrain_vertices(vast_land_terrain(land), &tile->key, shapes, error));
    const canopy *corner =
        parent ? &parent->notes->canopies[((tile->key.z & 1) * ROW + (tile->key.x & 1)) * QUADS / 2] : NULL;
    for (int i = 0; i < VAST_TILE_VERTICES; i++) {
        const canopy own = cell->notes->canopies[i];
        vertices[i] = (ground_vertex){shapes[i], own, corner ? parents_canopy(corner, i % ROW, i / ROW) : own,
                                      tile_water_vertex(cell->notes->water, i, shapes[i].height_m)};
    }
    if (cell->home)
        buffer_pool_release(cell->home, cell->span);
    cell->home = &g->store;
    cell->span = buffer_pool_upload(cell->home, vertices, VAST_TILE_VERTICES);
    cell->parents_serial = parent ? parent->serial : 0;
    cell->pages = (map_pages){0};
    return true;
}

void terrain_renderer_add(terrain_renderer *g, gpu_cell *tile) {
    tile->serial = ++g->newest_serial;
}

// Not until a tile is drawn is its parent sure to have loaded, and a change to the land may replace that later.
bool terrain_renderer_upload(terrain_renderer *g, const vast_land *land, const vast_tile_draw *tile,
                             vast_error *error) {
    gpu_cell *cell = tile->user;
    if (cell->checked == g->newest_serial)
        return true;
    const gpu_cell *parent = parent_of(land, &tile->key);
    if (!cell->home || (parent && parent->serial != cell->parents_serial))
        TRY(upload(g, land, tile, parent, error));
    cell->checked = g->newest_serial;
    return true;
}

gpu_stream terrain_renderer_vertices(const terrain_renderer *g) {
    return (gpu_stream){&vertex_layout, g->store.buffer, 0};
}

static uint32_t blocks_to_draw(const terrain_renderer *g, const vast_tile_draw *tile) {
    const tile_notes *notes = ((const gpu_cell *)tile->user)->notes;
    return tile->blocks & notes->blocks & ~(notes->water && !g->shows_deep_ground ? notes->water->deep_blocks : 0u);
}

// False if the maps had too little room, and now have more.
static bool place_maps(terrain_renderer *g, const vast_land *land, const vast_tile_draws *draws) {
    material_maps_begin(&g->maps);
    for (const vast_tile_draw *tile = draws->items; tile < draws->items + draws->count; tile++) {
        gpu_cell *cell = tile->user;
        if (!blocks_to_draw(g, tile) || material_maps_keep(&g->maps, &cell->pages))
            continue;
        const gpu_cell *parent = parent_of(land, &tile->key);
        cell->pages =
            material_maps_write(&g->maps, &tile->key, cell->notes->materials, parent ? parent->notes->materials : NULL);
    }
    return material_maps_end(&g->maps);
}

// Neighbouring blocks go in one draw.
static void add_runs(const terrain_renderer *g, ground_choice *choice, const gpu_cell *cell, uint32_t blocks,
                     const vast_tile_params *params) {
    ground_run run = {.command = {.instances = 1, .base_vertex = (int32_t)cell->span.first}};
    const bool is_soil = !g->kind.materials || (!cell->pages.count && cell->pages.material == MATERIAL_SOIL);
    run.marks = STENCIL_GROUND | (is_soil ? 0 : STENCIL_MATERIALS);
    memcpy(run.record.values, params, sizeof *params);
    material_maps_address(&g->maps, &cell->pages, run.record.values + sizeof *params / sizeof(float));
    for (uint32_t block = 0, first = 0; block <= VAST_TILE_BLOCKS; block++) {
        if (blocks >> block & 1)
            continue;
        run.command.first_index = first * BLOCK_INDICES;
        run.command.index_count = (block - first) * BLOCK_INDICES;
        if (first < block)
            PUSH(choice->runs, run);
        first = block + 1;
    }
}

bool terrain_renderer_choose(terrain_renderer *g, int which, const vast_land *land, const vast_origin *origin,
                             const vast_tile_draws *draws, vast_error *error) {
    ground_choice *choice = &g->choices[which];
    choice->runs.count = 0;
    if (!draws->count)
        return true;
    const vast_tile_draw *nearest = draws->items;
    vast_origin_matrix(origin, &nearest->corner, &nearest->rotation, choice->view_from_land.raw[0]);
    for (const vast_tile_draw *tile = nearest; tile < nearest + draws->count; tile++)
        TRY(!blocks_to_draw(g, tile) || terrain_renderer_upload(g, land, tile, error));
    for (bool placed = which != GROUND_SEEN || !g->kind.materials; !placed;)
        placed = place_maps(g, land, draws);
    for (const vast_tile_draw *tile = nearest; tile < nearest + draws->count; tile++) {
        const uint32_t blocks = blocks_to_draw(g, tile);
        if (!blocks)
            continue;
        const vast_tile_params params = vast_terrain_params(vast_land_terrain(land), nearest, tile);
        add_runs(g, choice, tile->user, blocks, &params);
    }
    return true;
}

void terrain_renderer_draw(terrain_renderer *g, int which, draw_stats *stats) {
    const ground_choice *choice = &g->choices[which];
    bool seen = which == GROUND_SEEN;
    gpu_draw draw = {seen ? g->program : g->shadow_program,
                     {.culls_backs = seen},
                     terrain_renderer_vertices(g),
                     .indices = g->indices};
    GPU_SET_ARRAY(draw.program, "view_from_land", choice->view_from_land.raw);
    GPU_SET_FLOATS(draw.program, "split_and_map_side", g->split, (float)g->maps.side);
    for (size_t i = 0, indices = 0; i < choice->runs.count; i++) {
        const ground_run *run = &choice->runs.items[i];
        draw_batch_add(&g->tiles, run->command, &run->record);
        indices += run->command.index_count;
        const bool is_last = i + 1 == choice->runs.count,
                   hands_over = is_last || (indices > INDICES_A_HANDOVER && pass_suits_software(g->kind));
        if (!hands_over && (!seen || run[1].marks == run->marks))
            continue;
        draw.state.marks = seen ? run->marks : 0;
        draw_batch_flush(&g->tiles, &draw, stats);
        if (hands_over) {
            pass_hand_over(g->kind);
            indices = 0;
        }
    }
}
