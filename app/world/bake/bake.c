// A new pack is written beside the old one, from which it copies what has not changed, and is renamed over it. That
// gives the very bytes of a full bake. Where the copying would be most of the work, a copy of the old file is patched
// instead, or a cache's own file.
#include "world/bake/bake.h"
#include "world/bake/baking.h"
#include "world/bake/output.h"
#include "world/bake/terrain.h"
#include "world/manifest/density_images.h"
#include "world/pack_check/pack_check.h"

#include <string.h>

enum { LEAST_PATCHED_BYTES = 8 << 20 };
#define MOST_PATCHED_SHARE 0.25

// All of one bake, which may take more than one attempt.
typedef struct bake_job {
    const world *w;
    vast_host host;
    plan plan;
    terrain_bake terrain;
    pack_output output;
    vast_pack *old;
    bool large, in_place; // Whether the old pack is worth patching, and may be patched where it lies.
} bake_job;

static bool write_pieces(baking *b, vast_error *error) {
    const world *w = b->w;
    uint64_t *keys = allocate(w->species.count, sizeof *keys);
    vast_density_image *images = allocate(w->images.count, sizeof *images);
    for (size_t i = 0; i < w->species.count; i++)
        keys[i] = w->species.items[i].key;
    b->info.species_keys = keys;
    b->info.images = images;
    bool ok = true;
    for (size_t i = 0; ok && i < w->images.count; i++)
        ok = image_read_shared(w, w, i, images, error);
    ok = ok && bake_terrain(b, error) && bake_models(b, error) && bake_materials(b, error) && bake_shapes(b, error) &&
         bake_cells(b, error) && vast_pack_writer_commit(b->writer, &b->info, error) == VAST_OK;
    images_free(w, images);
    free(keys);
    return ok;
}

// It starts with what the old pack says of its species, which stands for those that are kept.
static void baking_start(baking *b, bake_job *job) {
    const world *w = job->w;
    *b = (baking){.w = w,
                  .plan = &job->plan,
                  .workers = job->host.user,
                  .terrain = &job->terrain,
                  .ground.struct_size = sizeof b->ground,
                  .species = allocate(w->species.count, sizeof(vast_species))};
    b->info = (vast_pack_info){.struct_size = sizeof b->info,
                               .world_id = w->id,
                               .layout = &b->layout,
                               .species = b->species,
                               .species_count = w->species.count,
                               .rules = w->rules.items,
                               .rule_count = w->rules.count,
                               .image_count = w->images.count,
                               .crs = w->crs,
                               .terrain_crs = w->terrain_crs,
                               .map_x = w->map_x,
                               .map_y = w->map_y,
                               .stamp = job->plan.stamp,
                               .unique_placed_ids = true,
                               .ground = &b->ground};
    if (!job->old)
        return;
    const vast_pack_info *old = vast_pack_describe(job->old);
    for (size_t i = 0; i < w->species.count && i < old->species_count; i++)
        b->species[i] = old->species[i];
    for (size_t i = 0; i < old->prop_mesh_count; i++)
        if (old->prop_meshes[i].species < w->species.count &&
            job->plan.pieces.items[job->plan.first_model + old->prop_meshes[i].species].kept)
            prop_meshes_add_copy(&b->prop_meshes, &old->prop_meshes[i]);
}

static void baking_end(baking *b) {
    vast_pack_writer_destroy(b->writer);
    free(b->species);
    prop_meshes_destroy(&b->prop_meshes);
}

static void close_old(bake_job *job) {
    vast_pack_close(job->old);
    job->old = NULL;
}

// A pack that cannot be read is simply replaced. A small one is read through first, since that takes no time.
static void open_old(bake_job *job) {
    struct stat status;
    if (stat(job->output.file.text, &status) || vast_pack_open(NULL, job->output.file.text, &job->old, NULL) != VAST_OK)
        return;
    job->large = status.st_size >= LEAST_PATCHED_BYTES;
    job->in_place &= status.st_nlink == 1;
    if (!job->large && !pack_is_whole(job->old))
        close_old(job);
}

static bool rewrite(bake_job *job, vast_error *error) {
    baking b;
    baking_start(&b, job);
    b.old = job->old;
    bool ok = output_restart(&job->output, error) &&
              vast_pack_writer_create(&job->host, job->output.partial.text, &b.writer, error) == VAST_OK &&
              write_pieces(&b, error);
    baking_end(&b);
    return ok && output_replace(&job->output, error);
}

// Sets `begun` unless the pack is in use or cannot be written to.
static bool patch(bake_job *job, bool *begun, vast_error *error) {
    baking b;
    baking_start(&b, job);
    close_old(job);
    const path *file = job->in_place ? &job->output.file : &job->output.partial;
    bool ok = *begun = (job->in_place || output_copy(&job->output, error)) &&
                       vast_pack_writer_patch(&job->host, file->text, &b.writer, error) == VAST_OK;
    for (size_t i = 0; ok && i < job->plan.gone.count; i++)
        ok = vast_pack_writer_remove(b.writer, &job->plan.gone.items[i], error) == VAST_OK;
    ok = ok && write_pieces(&b, error);
    baking_end(&b);
    return ok && (job->in_place || output_replace(&job->output, error));
}

static void count_pieces(const bake_job *job, bake_report *report) {
    const plan *p = &job->plan;
    terrain_bake_count(&job->terrain, p, report);
    report->terrain = report->models = report->materials = report->shapes = report->cells = (bake_count){0};
    for (size_t i = 0; i < p->pieces.count; i++) {
        bake_count *count = i < p->first_model      ? &report->terrain
                            : i < p->first_material ? &report->models
                            : i < p->first_shapes   ? &report->materials
                            : i < p->first_cell     ? &report->shapes
                                                    : &report->cells;
        count->kept += p->pieces.items[i].kept;
        count->baked += !p->pieces.items[i].kept;
    }
}

static path list_pieces(path list, bake_count count, const char *kind) {
    size_t total = count.baked + count.kept;
    path share = count.kept ? path_format("%zu of %zu", count.baked, total) : path_format("%zu", total);
    return count.baked
               ? path_format("%s%s%s %s%s", list.text, *list.text ? ", " : "", share.text, kind, total > 1 ? "s" : "")
               : list;
}

static void announce(const bake_report *report) {
    path list = report->tiles.kept ? list_pieces(path_format("%s", ""), report->tiles, "terrain tile")
                                   : path_format("%s", report->terrain.baked ? "the terrain" : "");
    list = list_pieces(list_pieces(list, report->models, "model"), report->materials, "material");
    list = list_pieces(list_pieces(list, report->shapes, "shape file"), report->cells, "cell");
    notice("baking %s", *list.text ? list.text : "the world's description");
}

static bool compare(bake_job *job, vast_error *error) {
    plan_compare(&job->plan, job->old);
    return terrain_bake_prepare(&job->terrain, &job->plan, job->old, error);
}

static bool update(bake_job *job, bake_report *report, vast_error *error) {
    if (job->old && job->large && job->plan.changed_share <= MOST_PATCHED_SHARE) {
        bool ok = patch(job, &report->patched, error);
        if (report->patched)
            return ok;
        open_old(job);
        TRY(compare(job, error));
    }
    return rewrite(job, error);
}

static bool run(bake_job *job, const bake_options *options, bake_report *report, vast_error *error) {
    open_old(job);
    if (options->full)
        close_old(job);
    TRY(compare(job, error));
    count_pieces(job, report);
    if (job->old && vast_pack_describe(job->old)->stamp == job->plan.stamp)
        return true;
    if (!options->quiet)
        announce(report);
    bool reused = job->old;
    report->written = update(job, report, error);
    if (!report->written && reused && (error->code == VAST_ERR_CORRUPT || error->code == VAST_ERR_NOT_FOUND)) {
        notice("%s, so all of it is baked again", error->message);
        close_old(job);
        report->patched = false;
        report->written = compare(job, error) && rewrite(job, error);
    }
    count_pieces(job, report);
    return report->written || (error->code == VAST_ERR_IO && blame(error, "%s", job->output.file.text));
}

bool bake(const world *w, const char *file, const bake_options *options, bake_report *report, vast_error *error) {
    thread_pool *workers = thread_pool_create(options->threads ? options->threads : processor_count(), error);
    TRY(workers);
    bake_job job = {.w = w,
                    .host = {.struct_size = sizeof job.host, .user = workers, .parallel_for = thread_pool_run},
                    .in_place = options->cache};
    job.terrain = (terrain_bake){.w = w, .workers = workers, .scratch = job.output.folder.text};
    *report = (bake_report){0};
    bool ok = output_open(&job.output, file, &w->folder, error) && plan_make(&job.plan, w, workers, error) &&
              run(&job, options, report, error);
    close_old(&job);
    terrain_bake_release(&job.terrain);
    output_close(&job.output);
    plan_release(&job.plan);
    thread_pool_destroy(workers);
    return ok;
}
