#include "render/land/ground.h"
#include "render/land/cell.h"

bool ground_create(ground *g, vast_error *error) {
    *g = (ground){.store.item_size = sizeof(ground_vertex)};
    batch_create(&g->tiles);
    batch_attribute(&g->tiles, 0, 1, GL_FLOAT, offsetof(ground_vertex, height));
    batch_attribute(&g->tiles, 1, 2, GL_SHORT, offsetof(ground_vertex, normal));
    batch_attribute(&g->tiles, 2, 4, GL_UNSIGNED_BYTE, offsetof(ground_vertex, canopy));
    uint16_t(*indices)[VAST_TILE_INDICES] = allocate(VAST_STITCHES, sizeof *indices);
    for (uint32_t stitch = 0; stitch < VAST_STITCHES; stitch++)
        g->index_counts[stitch] = (uint32_t)vast_tile_indices(stitch, indices[stitch]);
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, VAST_STITCHES * sizeof *indices, indices, GL_STATIC_DRAW);
    glVertexArrayElementBuffer(g->tiles.layout, buffer);
    free(indices);
    return program_create("land/ground.glsl", "", &g->program, error) &&
           program_create("land/ground.glsl", "#define SHADOW", &g->shadow_program, error);
}

void ground_destroy(ground *g) {
    pool_destroy(&g->store);
    batch_destroy(&g->tiles);
}

bool ground_vertices(const vast_land *land, const vast_land_cell *tile, const vast_rule *rules, size_t rule_count,
                     const look *looks, ground_vertex *vertices, vast_error *error) {
    vast_tile_vertex plain[VAST_TILE_VERTICES];
    vec4s crowns[VAST_TILE_VERTICES] = {0};
    float shares[VAST_TILE_VERTICES];
    for (size_t rule = 0; rule < rule_count; rule++) {
        const look *l = &looks[rules[rule].species];
        double scale = rules[rule].min_scale > 0
                           ? (rules[rule].min_scale + fmax(rules[rule].min_scale, rules[rule].max_scale)) / 2
                           : 1;
        float layers = (float)(rules[rule].per_hectare / 1e4 * l->crown_m2 * scale * scale);
        TRY_VAST(vast_land_cover(land, tile, rule, shares, error));
        for (size_t i = 0; i < VAST_TILE_VERTICES; i++)
            crowns[i] = glms_vec4_muladds(glms_vec4(l->colour, 1), layers * shares[i], crowns[i]);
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

// Vertices are counted in whole samples from the nearest tile. Two tiles then work out the very same floats for a
// vertex that they share, which a matrix for each would not.
void ground_draw(ground *g, const vast_tile_draws *draws, double spacing_m, const vast_origin *origin, bool shadow,
                 draw_stats *stats) {
    if (!draws->count)
        return;
    float matrix[16];
    vast_origin_matrix(origin, &draws->items[0].corner, NULL, matrix);
    glUseProgram(shadow ? g->shadow_program : g->program);
    glUniformMatrix4fv(0, 1, GL_FALSE, matrix);
    glUniform1f(1, (float)spacing_m);
    glVertexArrayVertexBuffer(g->tiles.layout, 0, g->store.buffer, 0, sizeof(ground_vertex));
    for (const vast_tile_draw *tile = draws->items; tile < draws->items + draws->count; tile++) {
        vast_dvec3 offset = vast_pos_diff(&tile->corner, &draws->items[0].corner);
        batch_record record = {
            {(float)round(offset.x / spacing_m), (float)round(offset.z / spacing_m), (float)(1u << tile->key.level)}};
        batch_add(&g->tiles,
                  (batch_command){g->index_counts[tile->stitch], 1, tile->stitch * VAST_TILE_INDICES,
                                  (int32_t)((const outdoors_cell *)tile->user)->span.first, 0},
                  &record);
    }
    if (!shadow)
        glEnable(GL_CULL_FACE);
    batch_flush(&g->tiles, GL_UNSIGNED_SHORT, stats);
    glDisable(GL_CULL_FACE);
}
