// A model is kept as the files that it came in, so a later bake can take more from them.
#include "world/import/model.h"
#include "world/model_file/species_model.h"

#include <string.h>

#define LOWEST_PLANT_M 0.03
#define TALLEST_PLANT_M 130
#define LARGEST_PROP_M 250

// The files keep their places among each other.
static bool stage_files(const world *w, const model_files *files, uint64_t key, vast_error *error) {
    key_text home = key_format(key);
    bytes content = {0};
    bool ok = true;
    for (size_t i = 0, shared = model_files_shared_length(files); ok && i < files->used.count; i++) {
        const char *from = files->used.items[i];
        path name = path_format("models/%s/%s", home.text, from + shared), to = folder_staged(&w->folder, name.text);
        // From the slash before the name. A bake would not read what lies in a hidden folder.
        ok = (strstr(from + shared - 1, "/.") == NULL || (i == 0 && !strchr(from + shared, '/')) ||
              fail(error, "%s is in a hidden folder; move it out", from)) &&
             file_read(from, &content, error) && file_write(to.text, content.items, content.count, error);
    }
    free(content.items);
    return ok;
}

// They are not removed, since one may be the user's own, such as a licence.
static void name_leftovers(const world *w, const model_files *files, uint64_t key) {
    key_text home = key_format(key);
    path folder = path_format("models/%s/", home.text);
    file_range old = listing_find(&w->folder.listing, folder.text);
    size_t shared = model_files_shared_length(files);
    for (size_t i = old.first; i < old.first + old.count; i++) {
        const char *name = w->folder.listing.items[i].name;
        bool needed = false;
        for (size_t j = 0; j < files->used.count; j++)
            needed |= strcmp(name + strlen(folder.text), files->used.items[j] + shared) == 0;
        if (!needed)
            notice("the model does not use %s, which you can delete", name);
    }
}

static void report_prop(const model *m, const world_species *species, const char *lods) {
    vec3s box[2];
    model_box(m->vertices.items, m->vertices.count, box);
    const float scale = species->height_m > 0 ? (float)(species->height_m / model_height(m)) : 1;
    const vec3s size = glms_vec3_scale(glms_vec3_sub(box[1], box[0]), scale);
    const path solid = species->shape.kind ? path_format("its \"collider\" in world.json")
                       : m->solid.count    ? path_format("its collision meshes, of %zu triangle%s", m->solid.count / 3,
                                                      m->solid.count > 3 ? "s" : "")
                                           : path_format("it is drawn");
    notice("%s: a prop of %.3g by %.3g m, and %.3g m high; triangles in its LODs: %s; it collides as %s", species->name,
           size.x, size.z, size.y, lods, solid.text);
    if (!(species->height_m > 0) && (glms_vec3_max(size) > LARGEST_PROP_M || glms_vec3_max(size) < LOWEST_PLANT_M))
        notice("that is an odd size for a prop; if the file is not in metres, give --height");
    const float away_m = glms_vec3_norm(glms_vec3_minv(glms_vec3_maxv(box[0], glms_vec3_zero()), box[1])) * scale;
    if (away_m > glms_vec3_max(size))
        notice("it lies %.3g m from its origin, and will stand that far from where it is placed", away_m);
}

static void report(const model *m, const world_species *species) {
    vast_model view = model_view(m, species->key, species->name);
    path lods = path_format("%zu", model_triangles(&view, 0));
    for (uint32_t lod = 1; lod < model_lod_count(&view); lod++)
        lods = path_format("%s, %zu", lods.text, model_triangles(&view, lod));
    double height_m = species->height_m > 0 ? species->height_m : view.height_m;
    if (m->is_prop) {
        report_prop(m, species, lods.text);
        return;
    }
    notice("%s: %g m high; triangles in its LODs: %s; in its shadow: %zu", species->name, height_m, lods.text,
           model_triangles(&view, VAST_LOD_SHADOW));
    if (!(species->height_m > 0) && (height_m > TALLEST_PLANT_M || height_m < LOWEST_PLANT_M))
        notice("that is an odd height for a plant; if the file is not in metres, give --height");
}

static bool add_model(world *w, const char *file, const model_options *options, model *m, asset *a, vast_error *error) {
    const char *base = path_name(file), *ending = strrchr(base, '.');
    path name = options->name ? path_format("%s", options->name)
                              : path_format("%.*s", ending ? (int)(ending - base) : (int)strlen(base), base);
    size_t index;
    TRY(world_species_named(w, name.text, &index, error));
    world_species *species = &w->species.items[index];
    m->is_prop = species->is_prop |= options->is_prop;
    species->sway_m = m->is_prop ? 0 : species->sway_m;
    TRY(asset_read(a, file, options->root, error) && (model_from_asset(m, a, error) || blame(error, "%s", file)));
    vec3s box[2];
    model_box(m->vertices.items, m->vertices.count, box);
    bool scaled = !isnan(options->height_m);
    if (scaled && !(model_height(m) > 0))
        return fail(error, "%s is flat, so --height cannot scale it", file);
    if (!(glms_aabb_size(box) > 0))
        return fail(error, "%s has no size", file);
    if (scaled && !(options->height_m >= 0.001 && options->height_m <= 10000))
        return fail(error, "--height is from 1 mm to 10 km");
    if (*species->model)
        notice("this replaces %s as the model of %s", species->model, species->name);
    const char *kept = a->files.used.items[0] + model_files_shared_length(&a->files);
    if (strlen(kept) >= sizeof species->model || (strchr(kept, '/') && strchr(kept, '\\')))
        return fail(error, "%s: its name has a backslash or is too long; rename it, or move it nearer its textures",
                    file);
    strcpy(species->model, kept);
    species->height_m = scaled ? options->height_m : 0;
    model_add_lods(m);
    report(m, species);
    name_leftovers(w, &a->files, species->key);
    return stage_files(w, &a->files, species->key, error);
}

bool import_model(world *w, const char *file, const model_options *options, vast_error *error) {
    model m = {0};
    asset a;
    bool ok = add_model(w, file, options, &m, &a, error);
    model_destroy(&m);
    asset_destroy(&a);
    return ok;
}
