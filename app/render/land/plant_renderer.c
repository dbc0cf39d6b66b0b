#include "render/land/plant_renderer.h"
#include "render/land/gpu_cell.h"

#define CULLED "#define CULLED\n"
#define PROP "#define PROP\n"
#define NORMAL_MAP "#define NORMAL_MAP"
// How much farther a plant may stand than the nearest point of its subcell, which chose its LOD.
#define SUBCELL_SPAN_M 45

// Its vertices' numbers fit in 16 bits, and leave the largest unused.
enum { QUADS_A_DRAW = 16383 };

// Billboards are not instanced, since GPUs are slow at instances of two triangles. The vertex's number finds the
// plant. The second half of the list runs backwards.
static gpu_buffer *create_quad_indices(void) {
    uint16_t *indices = allocate(QUADS_A_DRAW, 12 * sizeof *indices);
    for (size_t i = 0; i < 6 * QUADS_A_DRAW; i++)
        indices[i] = indices[12 * QUADS_A_DRAW - 1 - i] = (uint16_t)quad_index(i);
    gpu_buffer *buffer = gpu_buffer_create(GPU_INDICES_16, indices, sizeof *indices * 12 * QUADS_A_DRAW);
    free(indices);
    return buffer;
}

void plant_renderer_create(plant_renderer *p, shader_variant kind, bool gpu_culls) {
    *p = (plant_renderer){.kind = kind,
                          .store = {GPU_TABLE, .item_size = sizeof(vast_plant)},
                          .loose_store = gpu_buffer_create(GPU_TABLE, NULL, sizeof(vast_plant)),
                          .quad_indices = create_quad_indices(),
                          .programs = {{pass_program("mesh", kind, ""), pass_program("mesh", kind, CASTING)},
                                       {pass_program("billboard", kind, ""), pass_program("billboard", kind, CASTING)},
                                       .normal_mapped = pass_program("mesh", kind, NORMAL_MAP)},
                          .gpu_culls = gpu_culls};
    if (!gpu_culls)
        return;
    p->culled_programs =
        (plant_programs){{pass_program("mesh", kind, CULLED), pass_program("mesh", kind, CULLED CASTING)},
                         {pass_program("billboard", kind, CULLED)},
                         .normal_mapped = pass_program("mesh", kind, CULLED NORMAL_MAP)};
    plant_cull_create(&p->cull, kind);
}

static void destroy_programs(plant_programs *programs) {
    for (int i = 0; i < 2; i++) {
        gpu_program_destroy(programs->mesh[i]);
        gpu_program_destroy(programs->billboard[i]);
        gpu_program_destroy(programs->prop[i]);
    }
    gpu_program_destroy(programs->normal_mapped);
}

void plant_renderer_destroy(plant_renderer *p) {
    for (size_t i = 0; i < p->species_meshes.count; i++)
        species_mesh_destroy(&p->species_meshes.items[i]);
    destroy_programs(&p->programs);
    destroy_programs(&p->culled_programs);
    plant_cull_destroy(&p->cull);
    buffer_pool_destroy(&p->store);
    gpu_buffer_destroy(p->loose_store);
    gpu_buffer_destroy(p->quad_indices);
    draw_batch_destroy(&p->draws);
    free(p->species_meshes.items);
    free(p->drawn_as.items);
    free(p->groups.items);
    free(p->runs.items);
}

const species_mesh *plant_renderer_mesh_of(const plant_renderer *p, size_t species) {
    return &p->species_meshes.items[species];
}

static void create_prop_programs(plant_renderer *p) {
    p->programs.prop[0] = pass_program("mesh", p->kind, PROP);
    p->programs.prop[1] = pass_program("mesh", p->kind, PROP NORMAL_MAP);
    if (!p->gpu_culls)
        return;
    p->culled_programs.prop[0] = pass_program("mesh", p->kind, CULLED PROP);
    p->culled_programs.prop[1] = pass_program("mesh", p->kind, CULLED PROP NORMAL_MAP);
}

species_mesh plant_renderer_make_mesh(plant_renderer *p, const vast_model *m, bool is_prop) {
    if (is_prop && !p->programs.prop[0])
        create_prop_programs(p);
    if (is_prop)
        return species_mesh_create_prop(m, p->gpu_culls);
    if (m->shared_from && m->shared_from <= p->species_meshes.count &&
        !plant_renderer_mesh_of(p, (size_t)m->shared_from - 1)->is_prop)
        return species_mesh_borrow(plant_renderer_mesh_of(p, (size_t)m->shared_from - 1), m);
    // A billboard takes 4 MiB, so those of a world with very many models get smaller.
    int halvings = (p->models_uploaded >= 32) + (p->models_uploaded >= 160);
    p->models_uploaded++;
    return species_mesh_create(m, halvings, p->kind.coarse ? GPU_NEAREST : GPU_LINEAR_IN_ONE_LEVEL, p->gpu_culls);
}

static bool species_mesh_the_same(const species_mesh *a, const species_mesh *b) {
    return a->vertices == b->vertices && a->scale == b->scale && a->reach_m == b->reach_m;
}

void plant_renderer_add_species(plant_renderer *p, const species_mesh *mesh) {
    uint32_t index = 0;
    while (index < p->species_meshes.count && !species_mesh_the_same(&p->species_meshes.items[index], mesh))
        index++;
    PUSH(p->species_meshes, *mesh);
    PUSH(p->drawn_as, index);
}

static bool casts(plants_style style) {
    return style >= PLANTS_CAST_MESHES;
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
static plant_run run_of(const vast_range *range) {
    const gpu_cell *cell = range->user;
    plant_run run = {cell->record, range->count};
    size_t first = cell->span.first + range->first;
    run.record.values[7] = (float)(first & 0xffff);
    run.record.values[11] = (float)(first >> 16);
    run.record.values[15] = range->fade;
    return run;
}

// Each patch's ranges may be taken last first. A plant in a cross-fade is listed twice, and casts once.
static void add_runs(plant_renderer *p, const vast_visible *plants, plants_style style, bool backwards,
                     plant_group *g) {
    for (size_t start = 0, end = 0; start < plants->range_count; start = end) {
        while (end < plants->range_count && plants->ranges[end].patch == plants->ranges[start].patch)
            end++;
        for (size_t i = start; i < end; i++) {
            const vast_range *range = &plants->ranges[backwards ? start + end - 1 - i : i];
            if (casts(style) && range->fade < 0)
                continue;
            PUSH(p->runs, run_of(range));
            g->run_count++;
            g->plant_count += range->count;
        }
    }
}

// Meshes come before the last LODs, since they are nearer and hide them.
static void list_groups(plant_renderer *p, const vast_land_pass *listed, plants_style style, bool backwards) {
    p->groups.count = p->runs.count = 0;
    for (int far_ones = 0; far_ones < 2; far_ones++)
        for (const vast_plant_group *from = listed->groups; from < listed->groups + listed->group_count; from++) {
            const species_mesh *mesh = plant_renderer_mesh_of(p, from->species);
            bool is_far = casts(style) ? style == PLANTS_CAST_BILLBOARDS : from->lod >= mesh->far_lod;
            if (is_far != far_ones)
                continue;
            // A coarser LOD of a prop would shade the walls that are seen.
            bool has_caster = !mesh->is_prop || mesh->shadow_lod == VAST_LOD_SHADOW;
            uint32_t near_lod = casts(style) && has_caster ? mesh->shadow_lod : from->lod;
            plant_group g = {.mesh = mesh,
                             .lod = is_far ? mesh->far_lod : near_lod,
                             .as_billboard = is_far && mesh->billboard[0],
                             .nearest_m = from->lod ? mesh->lod_m[from->lod - 1] - mesh->fade_m : 0,
                             .farthest_m = mesh->lod_m[from->lod] + SUBCELL_SPAN_M,
                             .first_run = p->runs.count};
            add_runs(p, &from->plants, style, backwards, &g);
            if (g.run_count)
                PUSH(p->groups, g);
        }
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
    vec3s stain = plants_stain(style, lod, lod && lod == mesh->far_lod && !mesh->is_prop);
    species_mesh_describe(mesh, program);
    GPU_SET_FLOATS(program, "stain", stain.r, stain.g, stain.b, style == PLANTS_SEEN ? 0 : 0.85f);
}

// Sets its uniforms and textures.
static gpu_draw prepare_part(const plant_programs *programs, const species_mesh *mesh, const species_mesh_part *part,
                             plants_style style) {
    static const gpu_wrap wraps[] = {
        [VAST_WRAP_REPEAT] = GPU_REPEAT, [VAST_WRAP_CLAMP] = GPU_CLAMP, [VAST_WRAP_MIRROR] = GPU_MIRROR};
    gpu_program *program = part->textures[1] && !casts(style) ? programs->normal_mapped : programs->mesh[casts(style)];
    if (mesh->is_prop && !casts(style))
        program = programs->prop[part->textures[1] != NULL];
    describe_species(program, mesh, style, part->lod);
    GPU_SET_FLOATS(program, "leafiness_and_variation", part->leafiness, part->material.colour_variation);
    for (unsigned i = 0; i < 2; i++) {
        gpu_texture_set_wrap(part->textures[i], wraps[part->material.wrap_u], wraps[part->material.wrap_v]);
        gpu_bind_texture(i, part->textures[i]);
    }
    return (gpu_draw){program, {.culls_backs = part->closed}, species_mesh_stream(mesh), .indices = mesh->indices};
}

static gpu_draw prepare_billboard(const plant_programs *programs, const species_mesh *mesh, plants_style style) {
    gpu_program *program = programs->billboard[casts(style)];
    describe_species(program, mesh, style, mesh->far_lod);
    GPU_SET_FLOATS(program, "leafiness_and_variation", mesh->leafiness, mesh->colour_variation);
    gpu_bind_texture(0, mesh->billboard[0]);
    gpu_bind_texture(1, mesh->billboard[1]);
    return (gpu_draw){.program = program};
}

static void draw_meshes(plant_renderer *p, const species_mesh *mesh, uint32_t lod, const plant_run *runs, size_t count,
                        plants_style style, draw_stats *stats) {
    for (const species_mesh_part *part = mesh->parts.items; part < mesh->parts.items + mesh->parts.count; part++) {
        if (part->lod != lod)
            continue;
        for (const plant_run *run = runs; run < runs + count; run++)
            draw_batch_add(&p->draws, (draw_command){part->index_count, run->count, part->first_index, 0, 0},
                           &run->record);
        gpu_draw draw = prepare_part(&p->programs, mesh, part, style);
        draw_batch_flush(&p->draws, &draw, stats);
    }
}

static void draw_billboards(plant_renderer *p, const species_mesh *mesh, const plant_run *runs, size_t count,
                            bool backwards, plants_style style, draw_stats *stats) {
    for (const plant_run *run = runs; run < runs + count; run++)
        for (uint32_t done = 0; done < run->count; done += QUADS_A_DRAW) {
            uint32_t left = run->count - done, indices = 6 * (left < QUADS_A_DRAW ? left : QUADS_A_DRAW);
            draw_record record = run->record;
            record.values[7] += (float)(done & 0xffff);
            record.values[11] += (float)(done >> 16);
            draw_batch_add(&p->draws, (draw_command){indices, 1, backwards ? 12 * QUADS_A_DRAW - indices : 0, 0, 0},
                           &record);
        }
    gpu_draw draw = prepare_billboard(&p->programs, mesh, style);
    draw.indices = p->quad_indices;
    draw_batch_flush(&p->draws, &draw, stats);
}

static void draw_all(plant_renderer *p, bool backwards, plants_style style, draw_stats *stats) {
    for (const plant_group *g = p->groups.items; g < p->groups.items + p->groups.count; g++) {
        if (g->as_billboard)
            draw_billboards(p, g->mesh, p->runs.items + g->first_run, g->run_count, backwards, style, stats);
        else
            draw_meshes(p, g->mesh, g->lod, p->runs.items + g->first_run, g->run_count, style, stats);
        pass_hand_over(p->kind);
    }
    // A plant in a cross-fade comes twice.
    for (size_t i = 0; style <= PLANTS_BY_LOD && i < p->runs.count; i++)
        stats->plants += p->runs.items[i].record.values[15] < 0 ? 0 : p->runs.items[i].count;
}

static void draw_kept(plant_renderer *p, const culled_group *g, size_t slice, plants_style style, draw_stats *stats) {
    const species_mesh *mesh = g->group.mesh;
    const plant_programs *programs = &p->culled_programs;
    if (g->group.as_billboard) {
        plant_cull_draw_billboards(&p->cull, g, slice, prepare_billboard(programs, mesh, style), stats);
        return;
    }
    for (size_t i = 0; i < mesh->parts.count; i++)
        if (mesh->parts.items[i].lod == g->group.lod)
            plant_cull_draw_part(&p->cull, g, slice, i, prepare_part(programs, mesh, &mesh->parts.items[i], style),
                                 stats);
}

static void draw_culled(plant_renderer *p, plants_style style, draw_stats *stats) {
    const plant_cull *cull = &p->cull;
    for (size_t slice = 0; slice < cull->slice_count; slice++) {
        plant_cull_slice(&p->cull, slice);
        for (const culled_group *g = cull->groups.items; g < cull->groups.items + cull->groups.count; g++)
            if (plant_cull_holds(g, slice))
                draw_kept(p, g, slice, style, stats);
    }
}

void plant_renderer_draw(plant_renderer *p, const vast_land_pass *listed, const plant_sight *sight, plants_style style,
                         draw_stats *stats) {
    if (!listed->group_count)
        return;
    // A patch's subcells run along +X, in rows along +Z. Taken from the near end, most of a forest fails the depth
    // test.
    bool backwards = 2 * sight->ahead.z + sight->ahead.x < 0;
    list_groups(p, listed, style, backwards);
    gpu_bind_table(p->store.buffer);
    // The debug view shows what the CPU kept, and a billboard that casts costs less than its test.
    bool is_culled = p->gpu_culls && (style == PLANTS_SEEN || style == PLANTS_CAST_MESHES);
    if (is_culled && plant_cull_begin(&p->cull, sight, p->groups.items, p->groups.count, p->runs.items))
        draw_culled(p, style, stats);
    else
        draw_all(p, backwards, style, stats);
}

void plant_renderer_draw_loose(plant_renderer *p, const loose_plant *plant, const vast_origin *origin,
                               plants_style style, draw_stats *stats) {
    // At its patch's corner, unturned and at scale 1, in the bits of docs/foliage.md.
    vast_plant bits = {{0, 0, 1024 | 1024 << 11 | 512u << 22, 0x8000 | plant->user << 16}};
    gpu_buffer_replace(p->loose_store, &bits, sizeof bits);
    gpu_bind_table(p->loose_store);
    plant_run run = {.count = 1};
    vast_origin_matrix(origin, &plant->pos, &plant->rotation, run.record.values);
    for (int i = 0; i < 12; i++)
        run.record.values[i] *= plant->scale;
    const species_mesh *mesh = plant_renderer_mesh_of(p, plant->species);
    draw_meshes(p, mesh, casts(style) ? mesh->shadow_lod : 0, &run, 1, style, stats);
}
