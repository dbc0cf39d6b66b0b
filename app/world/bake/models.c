#include "model/billboard.h"
#include "model/lod_error.h"
#include "model/trees.h"
#include "platform/progress.h"
#include "world/bake/baking.h"
#include "world/bake/shared_models.h"
#include "world/bake/species_fit.h"
#include "world/model_file/species_model.h"

#include <string.h>

enum { MODELS_AT_ONCE = 16 };

typedef struct model_job {
    size_t index;
    model made; // Of a built-in tree, only its vertices are its own.
    bool ok;
    vast_error error;
} model_job;

typedef struct model_jobs {
    baking *b;
    uint64_t *shared_from;
    const char *tree_names[TREE_KINDS]; // Of a species that needs each.
    model trees[TREE_KINDS];
    model_job jobs[MODELS_AT_ONCE];
} model_jobs;

static void measure_errors(model *m) {
    const vast_model view = model_view(m, 0, "");
    float measured_m[VAST_MAX_LODS];
    model_measure_errors(&view, measured_m);
    for (size_t lod = 0; lod < VAST_MAX_LODS; lod++)
        m->lod_error_m[lod] = fmaxf(m->lod_error_m[lod], measured_m[lod]);
}

bool species_make(const world *w, const world_species *species, model *m, vast_species *out, vast_error *error) {
    key_text home = key_format(species->key);
    path folder = path_format("%s/models/%s", w->folder.root.text, home.text);
    m->is_prop = species->is_prop;
    TRY(model_read_kept(m, folder.text, species->model, error));
    model_add_lods(m);
    // A model that names its LODs gets no more, and so has not been painted yet.
    if (!m->billboard.struct_size) {
        vast_model view = model_view(m, 0, "");
        m->billboard = billboard_paint(&view, m->names_billboard);
    }
    measure_errors(m);
    *out = species_fit(species, m);
    return true;
}

static const piece *piece_of(const baking *b, size_t species) {
    return &b->plan->pieces.items[b->plan->first_model + species];
}

static void grow_job(void *context, size_t kind) {
    model_jobs *all = context;
    if (!all->tree_names[kind])
        return;
    tree_grow(&all->trees[kind], all->tree_names[kind]);
    model_add_lods(&all->trees[kind]);
    model_add_billboard(&all->trees[kind]);
    measure_errors(&all->trees[kind]);
}

static void grow_trees(model_jobs *all) {
    const world *w = all->b->w;
    for (size_t i = 0; i < w->species.count; i++)
        if (!*w->species.items[i].model && !piece_of(all->b, i)->kept)
            all->tree_names[tree_kind(w->species.items[i].name)] = w->species.items[i].name;
    thread_pool_run(all->b->workers, TREE_KINDS, grow_job, all);
}

static void make_job(void *context, size_t index) {
    model_jobs *all = context;
    model_job *job = &all->jobs[index];
    const world_species *species = &all->b->w->species.items[job->index];
    vast_species *out = &all->b->species[job->index];
    if (piece_of(all->b, job->index)->kept)
        return;
    if (*species->model) {
        job->ok = species_make(all->b->w, species, &job->made, out, &job->error);
        return;
    }
    job->made = all->trees[tree_kind(species->name)];
    size_t size = job->made.vertices.count * sizeof *job->made.vertices.items;
    job->made.vertices.items = memcpy(allocate(size, 1), job->made.vertices.items, size);
    *out = species_fit(species, &job->made);
}

static bool write_model(const model_jobs *all, const model_job *job, vast_error *error) {
    baking *b = all->b;
    const world_species *species = &b->w->species.items[job->index];
    if (!job->ok)
        return fail(error, "%s", job->error.message);
    if (!piece_of(b, job->index)->kept) {
        vast_model view = model_view(&job->made, species->key, species->name);
        view.shared_from = all->shared_from[job->index];
        TRY_VAST(vast_pack_writer_model(b->writer, job->index, &view, error));
        if (species->is_prop)
            prop_meshes_add(&b->prop_meshes, &job->made, job->index);
    }
    return baking_finish_piece(b, piece_of(b, job->index), error);
}

static bool bake_some(model_jobs *all, size_t first, size_t count, vast_error *error) {
    for (size_t i = 0; i < count; i++)
        all->jobs[i] = (model_job){.index = first + i, .ok = true};
    thread_pool_run(all->b->workers, count, make_job, all);
    bool ok = true;
    for (model_job *job = all->jobs; job < all->jobs + count; job++) {
        ok = ok && write_model(all, job, error);
        if (*all->b->w->species.items[job->index].model)
            model_destroy(&job->made);
        else
            free(job->made.vertices.items);
    }
    return ok;
}

bool bake_models(baking *b, vast_error *error) {
    size_t count = b->w->species.count;
    model_jobs all = {.b = b, .shared_from = shared_models_find(b->w)};
    progress shown = progress_start("baking models", count);
    grow_trees(&all);
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += MODELS_AT_ONCE) {
        progress_show(&shown, first);
        ok = bake_some(&all, first, count - first < MODELS_AT_ONCE ? count - first : MODELS_AT_ONCE, error);
    }
    progress_end(&shown);
    prop_meshes_sort(&b->prop_meshes);
    b->info.prop_meshes = b->prop_meshes.items;
    b->info.prop_mesh_count = b->prop_meshes.count;
    for (size_t kind = 0; kind < TREE_KINDS; kind++)
        model_destroy(&all.trees[kind]);
    free(all.shared_from);
    return ok;
}
