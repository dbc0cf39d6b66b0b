#include "render/land/terrain_renderer.h"
#include "base/vector.h"
#include "model/model.h"

enum { ROW = VAST_TILE_QUADS + 1, BLOCK_QUADS = VAST_TILE_QUADS / BLOCKS_A_SIDE, INDICES_A_HANDOVER = 1 << 16 };

static int block_of(const uint16_t *triangle) {
    int x = triangle[0] % ROW + triangle[1] % ROW + triangle[2] % ROW,
        z = triangle[0] / ROW + triangle[1] / ROW + triangle[2] / ROW;
    return z / (3 * BLOCK_QUADS) * BLOCKS_A_SIDE + x / (3 * BLOCK_QUADS);
}

// Writes a stitch's triangles block by block, from `next` on.
static uint32_t sort_into_blocks(uint32_t stitch, uint16_t *indices, uint32_t next, uint32_t *starts) {
    uint16_t plain[VAST_TILE_INDICES];
    size_t count = vast_tile_indices(stitch, plain);
    for (int block = 0; block < BLOCKS; block++) {
        starts[block] = next;
        for (size_t i = 0; i < count; i++)
            if (block_of(&plain[i - i % 3]) == block)
                indices[next++] = plain[i];
    }
    return starts[BLOCKS] = next;
}

void terrain_renderer_create(terrain_renderer *g, shader_variant kind) {
    *g = (terrain_renderer){.kind = kind,
                            .store = {GPU_VERTICES, .item_size = sizeof(ground_vertex)},
                            .program = pass_program("ground", kind, ""),
                            .shadow_program = pass_program("ground", kind, CASTING)};
    uint16_t *indices = allocate((size_t)VAST_STITCHES * VAST_TILE_INDICES, sizeof *indices);
    uint32_t count = 0;
    for (uint32_t stitch = 0; stitch < VAST_STITCHES; stitch++)
        count = sort_into_blocks(stitch, indices, count, g->block_starts[stitch]);
    g->indices = gpu_buffer_create(GPU_INDICES_16, indices, count * sizeof *indices);
    free(indices);
}

void terrain_renderer_destroy(terrain_renderer *g) {
    gpu_program_destroy(g->program);
    gpu_program_destroy(g->shadow_program);
    gpu_buffer_destroy(g->indices);
    buffer_pool_destroy(&g->store);
    draw_batch_destroy(&g->tiles);
    for (size_t i = 0; i < COUNT_OF(g->choices); i++)
        free(g->choices[i].runs.items);
}

bool terrain_renderer_vertices(const vast_land *land, const vast_land_cell *tile, const vast_scatter_rule *rules,
                               size_t rule_count, const plant_renderer *species, ground_vertex *vertices,
                               vast_error *error) {
    vast_tile_vertex plain[VAST_TILE_VERTICES];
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
    vast_tile_vertices(tile->heights, tile->spacing_m, plain);
    for (size_t i = 0; i < VAST_TILE_VERTICES; i++) {
        // Seen at a slant, crowns hide more than they do from above. The colour is multiplied by that share.
        float hidden = 1 - expf(-3 * crowns[i].w), scale = 255 * hidden / (crowns[i].w + 1e-6f);
        vertices[i] =
            (ground_vertex){plain[i].pos.y,
                            {(int16_t)(plain[i].normal.x * INT16_MAX), (int16_t)(plain[i].normal.z * INT16_MAX)},
                            {(uint8_t)(crowns[i].x * scale), (uint8_t)(crowns[i].y * scale),
                             (uint8_t)(crowns[i].z * scale), (uint8_t)(255 * hidden)}};
    }
    return true;
}

void terrain_renderer_take_notes(const vast_land_cell *tile, const vast_layout *layout, const ground_vertex *vertices,
                                 tile_notes *notes) {
    notes->heights = tile->heights;
    for (int i = 0; i < VAST_TILE_VERTICES; i++)
        notes->canopy[i] = vertices[i].canopy[3];
    for (int block = 0; block < BLOCKS; block++) {
        vec3s box[2];
        float top_m = -INFINITY;
        glms_aabb_invalidate(box);
        for (int i = 0; i < (BLOCK_QUADS + 1) * (BLOCK_QUADS + 1); i++) {
            int x = block % BLOCKS_A_SIDE * BLOCK_QUADS + i % (BLOCK_QUADS + 1),
                z = block / BLOCKS_A_SIDE * BLOCK_QUADS + i / (BLOCK_QUADS + 1);
            vast_dvec3 flat = {x * tile->spacing_m, vertices[z * ROW + x].height, z * tile->spacing_m};
            box_add(box, dvec_narrow(vast_ring_bend(layout->ring_radius_m, &flat, NULL)));
            top_m = fmaxf(top_m, (float)flat.y);
        }
        double first_row = ldexp((double)tile->key.z * VAST_TILE_QUADS, (int)tile->key.level);
        bool beyond = layout->ring_radius_m > 0 && (first_row + box[1].z / layout->spacing_m <= 0 ||
                                                    first_row + box[0].z / layout->spacing_m >= (double)layout->rows);
        notes->tops_m[block] = beyond ? -INFINITY : top_m;
        notes->boxes[block][0] = vec3_to(box[0]);
        notes->boxes[block][1] = vec3_to(box[1]);
    }
}

// Neighbouring blocks go in one draw.
static void add_tile(const terrain_renderer *g, ground_choice *choice, const vast_tile_draw *tile,
                     const ground_filter *filter, const draw_record *record) {
    const gpu_cell *cell = tile->user;
    const uint32_t *starts = g->block_starts[tile->stitch];
    mat4s matrix;
    vast_origin_matrix(filter->within->camera.origin, &tile->corner, &tile->rotation, matrix.raw[0]);
    for (int block = 0, first = 0; block <= BLOCKS; block++) {
        const vast_vec3 *box = cell->notes->boxes[block % BLOCKS];
        if (block < BLOCKS && cell->notes->tops_m[block] > filter->lowest_m &&
            (filter->eye ? vast_land_eye_sees(filter->eye, matrix.raw[0], &box[0], &box[1])
                         : vast_camera_sees(&filter->within->camera, matrix.raw[0], &box[0], &box[1])))
            continue;
        if (first < block)
            PUSH(
                choice->runs,
                (ground_run){{starts[block] - starts[first], 1, starts[first], (int32_t)cell->span.first, 0}, *record});
        first = block + 1;
    }
}

// The difference is small, even where the products wrap.
static float samples_between(int64_t from, uint32_t from_level, int64_t to, uint32_t to_level) {
    return (float)(int64_t)((((uint64_t)to << to_level) - ((uint64_t)from << from_level)) * VAST_TILE_QUADS);
}

// Vertices are counted in whole samples from the nearest tile. Two tiles then work out the very same floats for a
// vertex that they share, which a matrix for each would not.
void terrain_renderer_choose(terrain_renderer *g, int which, const vast_tile_draws *draws,
                             const ground_filter *filter) {
    ground_choice *choice = &g->choices[which];
    choice->runs.count = 0;
    if (!draws->count)
        return;
    const vast_tile_draw *first = draws->items;
    vast_origin_matrix(filter->within->camera.origin, &first->corner, &first->rotation, choice->view_from_land.raw[0]);
    for (const vast_tile_draw *tile = first; tile < first + draws->count; tile++) {
        draw_record record = {{samples_between(first->key.x, first->key.level, tile->key.x, tile->key.level),
                               samples_between(first->key.z, first->key.level, tile->key.z, tile->key.level),
                               (float)(1u << tile->key.level)}};
        add_tile(g, choice, tile, filter, &record);
    }
}

void terrain_renderer_draw(terrain_renderer *g, int which, const vast_layout *layout, draw_stats *stats) {
    const ground_choice *choice = &g->choices[which];
    static const gpu_layout vertex_layout = {sizeof(ground_vertex),
                                             0,
                                             {{0, 1, offsetof(ground_vertex, height), GPU_FLOAT},
                                              {1, 2, offsetof(ground_vertex, normal), GPU_INT16},
                                              {2, 4, offsetof(ground_vertex, canopy), GPU_UINT8}}};
    bool seen = which == GROUND_SEEN;
    const gpu_draw draw = {seen ? g->program : g->shadow_program,
                           {.culls_backs = seen, .marks = seen ? STENCIL_GROUND : 0},
                           {&vertex_layout, g->store.buffer, 0},
                           .indices = g->indices};
    GPU_SET_ARRAY(draw.program, "view_from_land", choice->view_from_land.raw);
    GPU_SET_FLOATS(draw.program, "spacing_m", (float)layout->spacing_m);
    GPU_SET_FLOATS(draw.program, "samples_round", (float)round(2 * M_PI * layout->ring_radius_m / layout->spacing_m));
    for (size_t i = 0, indices = 0; i < choice->runs.count; i++) {
        const ground_run *run = &choice->runs.items[i];
        draw_batch_add(&g->tiles, run->command, &run->record);
        indices += run->command.index_count;
        if (i + 1 < choice->runs.count && !(indices > INDICES_A_HANDOVER && pass_suits_software(g->kind)))
            continue;
        draw_batch_flush(&g->tiles, &draw, stats);
        pass_hand_over(g->kind);
        indices = 0;
    }
}
