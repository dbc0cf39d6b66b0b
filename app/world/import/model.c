// A model is kept as the files that it came in, so a later bake can take more from them.
#include "model/model.h"
#include "world/import/model.h"

#include <string.h>

#define LOWEST_PLANT_M 0.03
#define TALLEST_PLANT_M 130

static bool stage_files(const world *w, const char *file, const paths *used, uint64_t key, vast_error *error) {
    path real;
    TRY(file_find(file, &real, error));
    path folder = path_folder(real.text);
    key_text home = key_format(key);
    bytes content = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < used->count; i++) {
        path from = path_format("%s/%s", folder.text, used->items[i].text),
             name = path_format("models/%s/%s", home.text, used->items[i].text),
             to = folder_staged(&w->folder, name.text);
        ok = file_read(from.text, &content, error) && file_write(to.text, content.items, content.count, error);
    }
    free(content.items);
    return ok;
}

// They are not removed, since one may be the user's own, such as a licence.
static void name_leftovers(const world *w, const paths *used, uint64_t key) {
    key_text home = key_format(key);
    path folder = path_format("models/%s/", home.text);
    file_range old = listing_find(&w->folder.listing, folder.text);
    for (size_t i = old.first; i < old.first + old.count; i++) {
        const char *name = w->folder.listing.items[i].name;
        bool needed = false;
        for (size_t j = 0; j < used->count; j++)
            needed |= strcmp(name + strlen(folder.text), used->items[j].text) == 0;
        if (!needed)
            notice("the model does not use %s, which you can delete", name);
    }
}

static void report(const model *m, const world_species *species) {
    vast_model view = model_view(m, species->key, species->name);
    path lods = path_format("%zu", model_triangles(&view, 0));
    for (uint32_t lod = 1; lod < model_lod_count(&view); lod++)
        lods = path_format("%s, %zu", lods.text, model_triangles(&view, lod));
    double height_m = species->height_m > 0 ? species->height_m : view.height_m;
    notice("%s: %g m high; triangles in its LODs: %s; in its shadow: %zu", species->name, height_m, lods.text,
           model_triangles(&view, VAST_LOD_SHADOW));
    if (!(species->height_m > 0) && (height_m > TALLEST_PLANT_M || height_m < LOWEST_PLANT_M))
        notice("that is an odd height for a plant; if the file is not in metres, give --height");
}

static bool add_model(world *w, const char *file, const model_options *options, model *m, paths *used,
                      vast_error *error) {
    TRY(model_read(m, file, used, error));
    vec3s box[2];
    model_box(m->vertices.items, m->vertices.count, box);
    bool scaled = !isnan(options->height_m);
    if (scaled && !(model_height(m) > 0))
        return fail(error, "%s is flat, so --height cannot scale it", file);
    if (!(glms_aabb_size(box) > 0))
        return fail(error, "%s has no size", file);
    if (scaled && !(options->height_m >= 0.001 && options->height_m <= 10000))
        return fail(error, "--height is from 1 mm to 10 km");
    const char *base = path_name(file), *ending = strrchr(base, '.');
    path name = options->name ? path_format("%s", options->name)
                              : path_format("%.*s", ending ? (int)(ending - base) : (int)strlen(base), base);
    size_t index;
    TRY(world_species_named(w, name.text, &index, error));
    world_species *species = &w->species.items[index];
    if (*species->model)
        notice("this replaces %s as the model of %s", species->model, species->name);
    snprintf(species->model, sizeof species->model, "%.255s", used->items[0].text);
    species->height_m = scaled ? options->height_m : 0;
    model_add_lods(m);
    report(m, species);
    name_leftovers(w, used, species->key);
    return stage_files(w, file, used, species->key, error);
}

bool import_model(world *w, const char *file, const model_options *options, vast_error *error) {
    model m = {0};
    paths used = {0};
    bool ok = add_model(w, file, options, &m, &used, error);
    model_destroy(&m);
    free(used.items);
    return ok;
}
