#include "render/land/plants.h"

#include <string.h>

enum { QUADS_A_DRAW = 16384 };

bool plants_create(plants *p, vast_error *error) {
    *p = (plants){.store.item_size = sizeof(vast_plant)};
    batch_create(&p->meshes);
    batch_create(&p->billboards);
    look_prepare_batch(&p->meshes);
    // Billboards are not instanced, since GPUs are slow at instances of two triangles. The vertex's number finds the
    // plant.
    uint16_t *indices = allocate(QUADS_A_DRAW, 6 * sizeof *indices);
    for (int i = 0; i < 6 * QUADS_A_DRAW; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + (int[]){0, 1, 2, 2, 1, 3}[i % 6]);
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, (GLsizeiptr)(sizeof *indices * 6 * QUADS_A_DRAW), indices, GL_STATIC_DRAW);
    glVertexArrayElementBuffer(p->billboards.layout, buffer);
    free(indices);
    return program_create("land/mesh.glsl", "", &p->mesh_program, error) &&
           program_create("land/portrait.glsl", "", &p->portrait_program, error) &&
           program_create("land/billboard.glsl", "", &p->billboard_program, error) &&
           program_create("land/billboard.glsl", "#define SHADOW", &p->shadow_program, error);
}

void plants_destroy(plants *p) {
    for (size_t i = 0; i < p->looks.count; i++)
        look_destroy(&p->looks.items[i]);
    pool_destroy(&p->store);
    batch_destroy(&p->meshes);
    batch_destroy(&p->billboards);
    free(p->looks.items);
    free(p->sorted.items);
    free(p->ends.items);
}

void plants_add_species(plants *p, const vast_model *m, int billboard_side) {
    RESERVE(p->looks, p->looks.count + 1);
    look_create(&p->looks.items[p->looks.count++], m, &p->meshes, p->portrait_program, billboard_side);
}

// Meshes before billboards, since they are nearer and hide them.
static size_t group_of(const plants *p, const vast_range *range, bool shadow) {
    bool billboard = shadow || range->lod >= p->looks.items[range->species].lod_count;
    return (billboard ? VAST_MAX_LODS - 1 : range->lod) * p->looks.count + range->species;
}

// A counting sort, which keeps each group nearest first.
static void sort_ranges(plants *p, const vast_visible *visible, bool shadow) {
    p->ends.count = VAST_MAX_LODS * p->looks.count;
    RESERVE(p->ends, p->ends.count + 1);
    RESERVE(p->sorted, visible->range_count);
    memset(p->ends.items, 0, (p->ends.count + 1) * sizeof *p->ends.items);
    for (size_t i = 0; i < visible->range_count; i++)
        p->ends.items[group_of(p, &visible->ranges[i], shadow) + 1]++;
    for (size_t i = 0; i < p->ends.count; i++)
        p->ends.items[i + 1] += p->ends.items[i];
    for (size_t i = 0; i < visible->range_count; i++)
        p->sorted.items[p->ends.items[group_of(p, &visible->ranges[i], shadow)]++] = visible->ranges[i];
}

// The patch's matrix, whose unused last row carries the step, and the first plant in two halves that floats hold
// exactly.
static batch_record record_of(const vast_range *range, const vast_origin *origin, size_t *first) {
    batch_record record;
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(range->patch, &info);
    vast_patch_matrix(range->patch, origin, record.values);
    *first = ((const pool_span *)range->user)->first + range->first;
    record.values[3] = (float)info.step_m;
    record.values[7] = (float)(*first & 0xffff);
    record.values[11] = (float)(*first >> 16);
    return record;
}

static void draw_meshes(plants *p, const look *l, const vast_range *ranges, size_t count, const vast_origin *origin,
                        draw_stats *stats) {
    glUseProgram(p->mesh_program);
    glUniform4fv(0, 1, l->shape.raw);
    look_bind_mesh(l, &p->meshes);
    for (const vast_part *part = l->parts.items; part < l->parts.items + l->parts.count; part++) {
        if (part->lod != ranges->lod)
            continue;
        for (size_t i = 0, first; i < count; i++) {
            batch_record record = record_of(&ranges[i], origin, &first);
            batch_add(&p->meshes, (batch_command){part->index_count, ranges[i].count, part->first_index, 0, 0},
                      &record);
        }
        glBindTextureUnit(0, part->texture);
        batch_flush(&p->meshes, GL_UNSIGNED_INT, stats);
    }
}

static void draw_billboards(plants *p, const look *l, const vast_range *ranges, size_t count, const vast_origin *origin,
                            draw_stats *stats) {
    glUniform4fv(0, 1, l->shape.raw);
    glBindTextures(0, 2, l->billboard);
    for (size_t i = 0, first; i < count; i++) {
        batch_record record = record_of(&ranges[i], origin, &first);
        for (uint32_t done = 0; done < ranges[i].count; done += QUADS_A_DRAW) {
            uint32_t left = ranges[i].count - done;
            batch_add(&p->billboards,
                      (batch_command){6 * (left < QUADS_A_DRAW ? left : QUADS_A_DRAW), 1, 0,
                                      (int32_t)(4 * (first + done)), 0},
                      &record);
        }
    }
    batch_flush(&p->billboards, GL_UNSIGNED_SHORT, stats);
}

void plants_draw(plants *p, const vast_visible *visible, const vast_origin *origin, bool shadow, draw_stats *stats) {
    sort_ranges(p, visible, shadow);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, p->store.buffer);
    for (size_t group = 0, start = 0; group < p->ends.count; start = p->ends.items[group++]) {
        size_t count = p->ends.items[group] - start;
        if (!count)
            continue;
        const vast_range *ranges = p->sorted.items + start;
        const look *l = &p->looks.items[ranges->species];
        if (shadow || ranges->lod >= l->lod_count) {
            glUseProgram(shadow ? p->shadow_program : p->billboard_program);
            draw_billboards(p, l, ranges, count, origin, stats);
        } else
            draw_meshes(p, l, ranges, count, origin, stats);
    }
    if (!shadow)
        stats->plants += visible->plant_count;
}
