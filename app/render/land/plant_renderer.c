#include "render/land/plant_renderer.h"
#include "render/land/gpu_cell.h"

#include <string.h>

// Its vertices' numbers fit in 16 bits, and leave the largest unused.
enum { QUADS_A_DRAW = 16383 };

// Billboards are not instanced, since GPUs are slow at instances of two triangles. The vertex's number finds the
// plant. The second half of the list runs backwards.
static gpu_buffer *create_quad_indices(void) {
    uint16_t *indices = allocate(QUADS_A_DRAW, 12 * sizeof *indices);
    for (int i = 0; i < 6 * QUADS_A_DRAW; i++)
        indices[i] = indices[12 * QUADS_A_DRAW - 1 - i] = (uint16_t)(i / 6 * 4 + (int[]){0, 1, 2, 2, 1, 3}[i % 6]);
    gpu_buffer *buffer = gpu_buffer_create(GPU_INDICES_16, indices, sizeof *indices * 12 * QUADS_A_DRAW);
    free(indices);
    return buffer;
}

void plant_renderer_create(plant_renderer *p, shader_variant kind) {
    *p = (plant_renderer){
        .kind = kind,
        .store = {GPU_TABLE, .item_size = sizeof(vast_plant)},
        .loose_store = gpu_buffer_create(GPU_TABLE, NULL, sizeof(vast_plant)),
        .quad_indices = create_quad_indices(),
        .mesh_programs = {pass_program("mesh", kind, ""), pass_program("mesh", kind, CASTING)},
        .billboard_programs = {pass_program("billboard", kind, ""), pass_program("billboard", kind, CASTING)},
        .normal_mapped_program = pass_program("mesh", kind, "#define NORMAL_MAP")};
}

void plant_renderer_destroy(plant_renderer *p) {
    for (size_t i = 0; i < p->species_meshes.count; i++)
        species_mesh_destroy(&p->species_meshes.items[i]);
    for (int i = 0; i < 2; i++) {
        gpu_program_destroy(p->mesh_programs[i]);
        gpu_program_destroy(p->billboard_programs[i]);
    }
    gpu_program_destroy(p->normal_mapped_program);
    buffer_pool_destroy(&p->store);
    gpu_buffer_destroy(p->loose_store);
    gpu_buffer_destroy(p->quad_indices);
    draw_batch_destroy(&p->draws);
    free(p->species_meshes.items);
    free(p->mesh_indices.items);
    free(p->sorted.items);
    free(p->ends.items);
}

const species_mesh *plant_renderer_mesh_of(const plant_renderer *p, size_t species) {
    return &p->species_meshes.items[p->mesh_indices.items[species]];
}

species_mesh plant_renderer_make_mesh(plant_renderer *p, const vast_model *m) {
    if (m->shared_from && m->shared_from <= p->mesh_indices.count)
        return species_mesh_borrow(plant_renderer_mesh_of(p, (size_t)m->shared_from - 1), m);
    // A billboard takes 4 MiB, so those of a world with very many models get smaller.
    int halvings = (p->models_uploaded >= 32) + (p->models_uploaded >= 160);
    p->models_uploaded++;
    return species_mesh_create(m, halvings, p->kind.coarse ? GPU_NEAREST : GPU_LINEAR_IN_ONE_LEVEL);
}

static bool species_mesh_the_same(const species_mesh *a, const species_mesh *b) {
    return a->vertices == b->vertices && a->scale == b->scale && a->reach_m == b->reach_m;
}

void plant_renderer_add_species(plant_renderer *p, const species_mesh *mesh) {
    size_t index = 0;
    while (index < p->species_meshes.count && !species_mesh_the_same(&p->species_meshes.items[index], mesh))
        index++;
    if (index == p->species_meshes.count)
        PUSH(p->species_meshes, *mesh);
    PUSH(p->mesh_indices, index);
}

enum { BILLBOARD = VAST_MAX_LODS - 1 };

static bool casts(plants_style style) {
    return style >= PLANTS_CAST_MESHES;
}

// Meshes come before billboards, since they are nearer and hide them. A plant in a cross-fade is listed twice, and
// casts once: the other goes in the last group, which is not drawn.
static size_t group_of(const plant_renderer *p, const vast_range *range, plants_style style) {
    if (casts(style) && range->fade < 0)
        return p->ends.count - 1;
    size_t lod = range->lod < plant_renderer_mesh_of(p, range->species)->far_lod ? range->lod : BILLBOARD;
    lod = style == PLANTS_CAST_MESHES ? 0 : style == PLANTS_CAST_BILLBOARDS ? BILLBOARD : lod;
    return lod * p->species_meshes.count + p->mesh_indices.items[range->species];
}

// A counting sort, which keeps each group's patches nearest first.
static void sort_ranges(plant_renderer *p, const vast_visible *visible, plants_style style, bool backwards) {
    p->ends.count = VAST_MAX_LODS * p->species_meshes.count + 1;
    RESERVE(p->ends, p->ends.count + 1);
    RESERVE(p->sorted, visible->range_count);
    memset(p->ends.items, 0, (p->ends.count + 1) * sizeof *p->ends.items);
    for (size_t i = 0; i < visible->range_count; i++)
        p->ends.items[group_of(p, &visible->ranges[i], style) + 1]++;
    for (size_t i = 0; i < p->ends.count; i++)
        p->ends.items[i + 1] += p->ends.items[i];
    for (size_t start = 0, end = 0; start < visible->range_count; start = end) {
        while (end < visible->range_count && visible->ranges[end].patch == visible->ranges[start].patch)
            end++;
        for (size_t i = start; i < end; i++) {
            const vast_range *range = &visible->ranges[backwards ? start + end - 1 - i : i];
            p->sorted.items[p->ends.items[group_of(p, range, style)]++] = *range;
        }
    }
}

static void place_list(const plant_renderer *p, const vast_visible *visible, const vast_origin *origin) {
    for (size_t i = 0; i < visible->range_count; i++) {
        gpu_cell *cell = visible->ranges[i].user;
        if (cell->placed == p->frame)
            continue;
        vast_patch_info info = {.struct_size = sizeof info};
        vast_patch_describe(visible->ranges[i].patch, &info);
        vast_patch_matrix(visible->ranges[i].patch, origin, cell->record.values);
        cell->record.values[3] = (float)info.step_m;
        cell->placed = p->frame;
    }
}

void plant_renderer_place(plant_renderer *p, const vast_land_draws *lists, const vast_origin *origin) {
    p->frame++;
    place_list(p, &lists->camera.plants, origin);
    place_list(p, &lists->occluded.plants, origin);
    for (size_t i = 0; i < COUNT_OF(lists->cascades); i++)
        place_list(p, &lists->cascades[i].plants, origin);
}

// The patch's matrix, whose unused last row carries the step, the first plant in two halves that floats hold
// exactly, and the fade.
static draw_record record_of(const vast_range *range, size_t skipped) {
    const gpu_cell *cell = range->user;
    draw_record record = cell->record;
    size_t first = cell->span.first + range->first + skipped;
    record.values[7] = (float)(first & 0xffff);
    record.values[11] = (float)(first >> 16);
    record.values[15] = range->fade;
    return record;
}

vec3s plants_stain(plants_style style, uint32_t lod, bool billboard) {
    if (style == PLANTS_SHADOW_ONLY)
        return (vec3s){{0.3f, 0.4f, 0.95f}};
    if (style == PLANTS_OCCLUDED)
        return (vec3s){{0.9f, 0.15f, 0.15f}};
    if (billboard)
        return (vec3s){{0.25f, 0.7f, 0.3f}};
    return (vec3s){{0.95f, fmaxf(0.95f - 0.2f * (float)lod, 0.4f), lod ? 0.1f : 0.9f}};
}

static void describe_species(gpu_program *program, const species_mesh *mesh, plants_style style, uint32_t lod) {
    vec3s stain = plants_stain(style, lod, lod && lod == mesh->far_lod);
    GPU_SET_FLOATS(program, "shape", mesh->shape.x, mesh->shape.y, mesh->shape.z, mesh->scale);
    GPU_SET_FLOATS(program, "reach_m", mesh->reach_m);
    GPU_SET_FLOATS(program, "stain", stain.r, stain.g, stain.b, style == PLANTS_SEEN ? 0 : 0.85f);
}

static void flush_part(plant_renderer *p, const species_mesh *mesh, const species_mesh_part *part, plants_style style,
                       draw_stats *stats) {
    static const gpu_wrap wraps[] = {
        [VAST_WRAP_REPEAT] = GPU_REPEAT, [VAST_WRAP_CLAMP] = GPU_CLAMP, [VAST_WRAP_MIRROR] = GPU_MIRROR};
    gpu_program *program =
        part->textures[1] && !casts(style) ? p->normal_mapped_program : p->mesh_programs[casts(style)];
    describe_species(program, mesh, style, part->lod);
    GPU_SET_FLOATS(program, "leafiness_and_variation", part->leafiness, part->material.colour_variation);
    for (unsigned i = 0; i < 2; i++) {
        gpu_texture_set_wrap(part->textures[i], wraps[part->material.wrap_u], wraps[part->material.wrap_v]);
        gpu_bind_texture(i, part->textures[i]);
    }
    draw_batch_flush(
        &p->draws,
        &(gpu_draw){program, {.culls_backs = part->closed}, species_mesh_stream(mesh), .indices = mesh->indices},
        stats);
}

static void draw_meshes(plant_renderer *p, const species_mesh *mesh, uint32_t lod, const vast_range *ranges,
                        size_t count, plants_style style, draw_stats *stats) {
    for (const species_mesh_part *part = mesh->parts.items; part < mesh->parts.items + mesh->parts.count; part++) {
        if (part->lod != lod)
            continue;
        for (size_t i = 0; i < count; i++) {
            draw_record record = record_of(&ranges[i], 0);
            draw_batch_add(&p->draws, (draw_command){part->index_count, ranges[i].count, part->first_index, 0, 0},
                           &record);
        }
        flush_part(p, mesh, part, style, stats);
    }
}

static void draw_billboards(plant_renderer *p, const species_mesh *mesh, const vast_range *ranges, size_t count,
                            bool backwards, plants_style style, draw_stats *stats) {
    gpu_program *program = p->billboard_programs[casts(style)];
    describe_species(program, mesh, style, mesh->far_lod);
    GPU_SET_FLOATS(program, "leafiness_and_variation", mesh->leafiness, mesh->colour_variation);
    GPU_SET_ARRAY(program, "cylinder", mesh->cylinder.raw);
    GPU_SET_ARRAY(program, "views", mesh->views.raw);
    gpu_bind_texture(0, mesh->billboard[0]);
    gpu_bind_texture(1, mesh->billboard[1]);
    for (size_t i = 0; i < count; i++)
        for (uint32_t done = 0; done < ranges[i].count; done += QUADS_A_DRAW) {
            uint32_t left = ranges[i].count - done, indices = 6 * (left < QUADS_A_DRAW ? left : QUADS_A_DRAW);
            draw_record record = record_of(&ranges[i], done);
            draw_batch_add(&p->draws, (draw_command){indices, 1, backwards ? 12 * QUADS_A_DRAW - indices : 0, 0, 0},
                           &record);
        }
    draw_batch_flush(&p->draws, &(gpu_draw){program, .indices = p->quad_indices}, stats);
}

void plant_renderer_draw(plant_renderer *p, const vast_visible *visible, vec3s ahead, plants_style style,
                         draw_stats *stats) {
    if (!visible->range_count)
        return;
    // A patch's subcells run along +X, in rows along +Z. Taken from the near end, most of a forest fails the depth
    // test.
    bool backwards = 2 * ahead.z + ahead.x < 0;
    sort_ranges(p, visible, style, backwards);
    gpu_bind_table(p->store.buffer);
    for (size_t group = 0, start = 0; group + 1 < p->ends.count; start = p->ends.items[group++]) {
        size_t count = p->ends.items[group] - start;
        if (!count)
            continue;
        const species_mesh *mesh = &p->species_meshes.items[group % p->species_meshes.count];
        const vast_range *ranges = p->sorted.items + start;
        if (group / p->species_meshes.count != BILLBOARD)
            draw_meshes(p, mesh, casts(style) ? mesh->shadow_lod : ranges->lod, ranges, count, style, stats);
        else if (mesh->billboard[0])
            draw_billboards(p, mesh, ranges, count, backwards, style, stats);
        else
            draw_meshes(p, mesh, mesh->far_lod, ranges, count, style, stats);
        pass_hand_over(p->kind);
    }
}

void plant_renderer_draw_loose(plant_renderer *p, const loose_plant *plant, const vast_origin *origin,
                               plants_style style, draw_stats *stats) {
    // At its patch's corner, unturned and at scale 1, in the bits of docs/foliage.md.
    vast_plant bits = {{0, 0, 1024 | 1024 << 11 | 512u << 22, 0x8000 | plant->user << 16}};
    gpu_buffer_replace(p->loose_store, &bits, sizeof bits);
    gpu_bind_table(p->loose_store);
    draw_record record;
    vast_origin_matrix(origin, &plant->pos, &plant->rotation, record.values);
    for (int i = 0; i < 12; i++)
        record.values[i] *= plant->scale;
    const species_mesh *mesh = plant_renderer_mesh_of(p, plant->species);
    for (const species_mesh_part *part = mesh->parts.items; part < mesh->parts.items + mesh->parts.count; part++) {
        if (part->lod != (casts(style) ? mesh->shadow_lod : 0))
            continue;
        draw_batch_add(&p->draws, (draw_command){part->index_count, 1, part->first_index, 0, 0}, &record);
        flush_part(p, mesh, part, style, stats);
    }
}
