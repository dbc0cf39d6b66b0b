#include "render/land/plant_cull.h"
#include "gpu/tally.h"

// As in shaders/plant_cull.glsl and shaders/instance.glsl.
enum { STORAGE_RECORDS = 1, STORAGE_KEPT, STORAGE_STARTS, STORAGE_BOXES, STORAGE_COMMANDS, STORAGE_TALLY };
enum { PLANTS_A_WORK_GROUP = 64 };
// Shaders are told counts as floats.
enum { MOST_EXACT = 1 << 24 };

// A plant that was kept: the number of its record, and its own in that run.
typedef struct kept_plant {
    float record, index;
} kept_plant;

// Where each slice but the last ends. Within one, nothing hides anything; and each costs a pyramid.
static const float slice_ends_m[] = {16, 28, 44, 68, 110, 220};

void plant_cull_create(plant_cull *c, shader_variant kind) {
    *c = (plant_cull){.programs = {pass_compute_program("plant_cull", kind, ""),
                                   pass_compute_program("plant_cull", kind, "#define BILLBOARDS")},
                      .records = gpu_buffer_create(GPU_TABLE, NULL, 0),
                      .starts = gpu_buffer_create(GPU_TABLE, NULL, 0),
                      .commands = gpu_buffer_create(GPU_TABLE, NULL, 0),
                      .kept = gpu_buffer_create(GPU_VERTICES, NULL, 0)};
    depth_pyramid_create(&c->pyramid);
}

void plant_cull_destroy(plant_cull *c) {
    gpu_program_destroy(c->programs[0]);
    gpu_program_destroy(c->programs[1]);
    depth_pyramid_destroy(&c->pyramid);
    gpu_buffer_destroy(c->records);
    gpu_buffer_destroy(c->starts);
    gpu_buffer_destroy(c->commands);
    gpu_buffer_destroy(c->kept);
    gpu_buffer_destroy(c->quad_indices);
    free(c->groups.items);
    free(c->record_list.items);
    free(c->start_list.items);
    free(c->command_list.items);
}

static size_t slice_at(const plant_cull *c, float distance_m) {
    size_t slice = 0;
    while (slice + 1 < c->slice_count && distance_m >= slice_ends_m[slice])
        slice++;
    return slice;
}

// A shader adds to each: a mesh's instances, or a billboard's indices.
static void add_commands(plant_cull *c, const culled_group *g) {
    for (size_t slice = g->first_slice; slice <= g->last_slice; slice++)
        for (size_t i = 0; i < g->clusters.count; i++) {
            if (g->group.as_billboard) {
                PUSH(c->command_list, (draw_command){.instances = 1});
                continue;
            }
            const cluster *piece = &g->group.mesh->clusters.list.items[g->clusters.first + i];
            PUSH(c->command_list, (draw_command){piece->index_count, 0, piece->first_index, 0,
                                                 (uint32_t)(g->first_kept + i * g->group.plant_count)});
        }
}

static void add_runs(plant_cull *c, const plant_run *runs, size_t count) {
    for (uint32_t i = 0, start = 0; i < count; start += runs[i++].count) {
        PUSH(c->record_list, runs[i].record);
        PUSH(c->start_list, start);
    }
}

// Billboards are not instanced here either, so the largest group needs indices for all of its quads.
static void make_room(plant_cull *c, size_t kept, size_t most_kept, size_t quads) {
    if (kept * sizeof(kept_plant) > c->kept->size) {
        gpu_buffer_destroy(c->kept);
        c->kept =
            gpu_buffer_create(GPU_VERTICES, NULL, (2 * kept < most_kept ? 2 * kept : most_kept) * sizeof(kept_plant));
    }
    if (quads <= c->quads)
        return;
    c->quads = quads + quads / 2;
    uint32_t *indices = allocate(c->quads, 6 * sizeof *indices);
    for (size_t i = 0; i < 6 * c->quads; i++)
        indices[i] = quad_index(i);
    gpu_buffer_destroy(c->quad_indices);
    c->quad_indices = gpu_buffer_create(GPU_INDICES_32, indices, 6 * c->quads * sizeof *indices);
    free(indices);
}

bool plant_cull_begin(plant_cull *c, const plant_sight *sight, const plant_group *groups, size_t count,
                      const plant_run *runs) {
    const size_t most_bytes = gpu_most_storage_bytes(), most_kept = most_bytes / sizeof(kept_plant) < MOST_EXACT
                                                                        ? most_bytes / sizeof(kept_plant)
                                                                        : MOST_EXACT;
    size_t kept = 0, quads = 0;
    c->sight = sight;
    c->slice_count = sight->is_occluded ? COUNT_OF(slice_ends_m) + 1 : 1;
    c->groups.count = c->record_list.count = c->start_list.count = c->command_list.count = 0;
    for (const plant_group *group = groups; group < groups + count; group++) {
        culled_group g = {*group,
                          group->as_billboard ? (buffer_span){0, 1} : group->mesh->clusters.of_lod[group->lod],
                          slice_at(c, group->nearest_m),
                          slice_at(c, group->farthest_m),
                          c->command_list.count,
                          kept};
        if (!g.clusters.count)
            continue;
        if (group->plant_count > (size_t)GPU_MOST_GROUPS * PLANTS_A_WORK_GROUP || g.clusters.count > GPU_MOST_GROUPS ||
            group->plant_count > (most_kept - kept) / g.clusters.count)
            return false;
        kept += group->plant_count * g.clusters.count;
        quads = group->as_billboard && group->plant_count > quads ? group->plant_count : quads;
        g.group.first_run = c->record_list.count;
        add_runs(c, runs + group->first_run, group->run_count);
        add_commands(c, &g);
        PUSH(c->groups, g);
    }
    if (!c->groups.count || c->record_list.count > most_bytes / sizeof(draw_record) ||
        c->command_list.count > most_kept / 3)
        return false;
    make_room(c, kept, most_kept, quads);
    gpu_buffer_replace(c->records, c->record_list.items, c->record_list.count * sizeof(draw_record));
    gpu_buffer_replace(c->starts, c->start_list.items, c->start_list.count * sizeof(uint32_t));
    gpu_buffer_replace(c->commands, c->command_list.items, c->command_list.count * sizeof(draw_command));
    gpu_bind_storage(STORAGE_RECORDS, c->records);
    gpu_bind_storage(STORAGE_KEPT, c->kept);
    gpu_bind_storage(STORAGE_STARTS, c->starts);
    gpu_bind_storage(STORAGE_COMMANDS, c->commands);
    gpu_tally_bind(STORAGE_TALLY);
    return true;
}

bool plant_cull_holds(const culled_group *g, size_t slice) {
    return slice >= g->first_slice && slice <= g->last_slice;
}

static size_t first_command(const culled_group *g, size_t slice) {
    return g->first_command + (slice - g->first_slice) * g->clusters.count;
}

// A group's first and last slices take whatever lies beyond them, so its distances need only be rough.
static void cull_group(const plant_cull *c, const culled_group *g, size_t slice) {
    const plant_group *group = &g->group;
    gpu_program *program = c->programs[group->as_billboard];
    species_mesh_describe(group->mesh, program);
    // After that, since a prop's roof takes the pyramid's texture unit.
    depth_pyramid_use(c->sight->is_occluded ? &c->pyramid : NULL, program);
    GPU_SET_FLOATS(program, "slice_m", slice > g->first_slice ? slice_ends_m[slice - 1] : -1,
                   slice < g->last_slice ? slice_ends_m[slice] : FLT_MAX);
    GPU_SET_FLOATS(program, "runs_and_plants", (float)group->first_run, (float)group->run_count,
                   (float)group->plant_count);
    GPU_SET_FLOATS(program, "firsts", (float)g->clusters.first, (float)first_command(g, slice), (float)g->first_kept);
    gpu_bind_storage(STORAGE_BOXES, group->mesh->clusters.boxes);
    gpu_dispatch(program, (group->plant_count + PLANTS_A_WORK_GROUP - 1) / PLANTS_A_WORK_GROUP, g->clusters.count);
}

static void describe_sight(const plant_cull *c, gpu_program *program) {
    const plant_sight *sight = c->sight;
    vast_plane planes[VAST_MAX_PLANES] = {0};
    for (size_t i = 0; i < sight->plane_count; i++) {
        vast_plane p = sight->planes[i];
        planes[i] = (vast_plane){p.x, p.y, p.z, p.d + sight->margin_m * sqrtf(p.x * p.x + p.y * p.y + p.z * p.z)};
    }
    GPU_SET_ARRAY(program, "planes", planes);
    GPU_SET_FLOATS(program, "plane_count", (float)sight->plane_count);
    GPU_SET_FLOATS(program, "counts_plants", sight->is_occluded);
}

void plant_cull_slice(plant_cull *c, size_t slice) {
    const culled_group *g = c->groups.items, *end = g + c->groups.count;
    while (g < end && !plant_cull_holds(g, slice))
        g++;
    if (g == end)
        return;
    // The draws before may still be reading what they kept.
    gpu_barrier();
    if (c->sight->is_occluded)
        depth_pyramid_fill(&c->pyramid);
    describe_sight(c, c->programs[0]);
    describe_sight(c, c->programs[1]);
    for (; g < end; g++)
        if (plant_cull_holds(g, slice))
            cull_group(c, g, slice);
    gpu_barrier();
}

void plant_cull_draw_part(const plant_cull *c, const culled_group *g, size_t slice, size_t part, gpu_draw draw,
                          draw_stats *stats) {
    static const gpu_layout layout = {sizeof(kept_plant), 1, {{8, 2, 0, GPU_FLOAT}}};
    buffer_span clusters = g->group.mesh->clusters.of_part[part];
    draw.instances = (gpu_stream){&layout, c->kept, 0};
    gpu_draw_commands(&draw, c->commands, first_command(g, slice) + clusters.first, clusters.count, stats);
}

void plant_cull_draw_billboards(const plant_cull *c, const culled_group *g, size_t slice, gpu_draw draw,
                                draw_stats *stats) {
    draw.indices = c->quad_indices;
    GPU_SET_FLOATS(draw.program, "first_kept", (float)g->first_kept);
    gpu_draw_commands(&draw, c->commands, first_command(g, slice), 1, stats);
}
