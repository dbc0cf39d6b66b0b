#include "base/progress.h"
#include "model/trees.h"
#include "world/bake/baking.h"

#include <string.h>

enum { MODELS_AT_ONCE = 16 };

typedef struct model_job {
    size_t index;
    model made;
    bool ok;
    vast_error error;
} model_job;

typedef struct model_jobs {
    baking *b;
    model_job jobs[MODELS_AT_ONCE];
} model_jobs;

// Its model, or a built-in tree, at its height, with LODs and a shadow impostor.
static bool model_of_species(const world *w, const world_species *species, model *m, vast_error *error) {
    if (*species->model) {
        key_text home = key_format(species->key);
        path file = path_format("%s/models/%s/%s", w->folder.root.text, home.text, species->model);
        paths used = {0};
        bool ok = model_read(m, file.text, &used, error);
        free(used.items);
        TRY(ok);
    } else
        tree_grow(m, species->name);
    model_add_lods(m);
    // A built-in tree grows with its LODs.
    if (!*species->model)
        model_add_billboard(m);
    if (species->height_m > 0 && model_height(m) > 0)
        model_scale_to(m, species->height_m);
    return true;
}

bool species_make(const world *w, const world_species *species, model *m, vast_species *out, vast_error *error) {
    TRY(model_of_species(w, species, m, error));
    vast_model view = model_view(m, species->key, species->name);
    *out = model_species(&view);
    if (species->lod_m[0] != 0)
        memcpy(out->lod_m, species->lod_m, sizeof out->lod_m);
    if (species->fade_m != 0)
        out->fade_m = species->fade_m;
    if (species->sway_m != 0)
        out->sway_m = species->sway_m;
    if (species->shape.kind)
        out->shape = species->shape;
    return true;
}

static const piece *piece_of(const baking *b, size_t species) {
    return &b->plan->pieces.items[b->plan->first_model + species];
}

static void make_job(void *context, size_t index) {
    model_jobs *all = context;
    model_job *job = &all->jobs[index];
    const world *w = all->b->w;
    job->ok = piece_of(all->b, job->index)->kept ||
              species_make(w, &w->species.items[job->index], &job->made, &all->b->species[job->index], &job->error);
}

static bool write_model(baking *b, const model_job *job, vast_error *error) {
    const world_species *species = &b->w->species.items[job->index];
    if (!job->ok)
        return fail(error, "%s", job->error.message);
    if (!piece_of(b, job->index)->kept) {
        vast_model view = model_view(&job->made, species->key, species->name);
        TRY_VAST(vast_pack_writer_model(b->writer, job->index, &view, error));
    }
    return baking_finish_piece(b, piece_of(b, job->index), error);
}

static bool bake_some(baking *b, size_t first, size_t count, vast_error *error) {
    model_jobs all = {.b = b};
    for (size_t i = 0; i < count; i++)
        all.jobs[i].index = first + i;
    team_run(b->workers, count, make_job, &all);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok = ok && write_model(b, &all.jobs[i], error);
        model_destroy(&all.jobs[i].made);
    }
    return ok;
}

bool bake_models(baking *b, vast_error *error) {
    size_t count = b->w->species.count;
    progress shown = progress_start("baking models", count);
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += MODELS_AT_ONCE) {
        progress_show(&shown, first);
        ok = bake_some(b, first, count - first < MODELS_AT_ONCE ? count - first : MODELS_AT_ONCE, error);
    }
    progress_end(&shown);
    return ok;
}
