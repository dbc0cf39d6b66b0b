#include "world/remove/remove.h"
#include "base/name_search.h"
#include "world/manifest/density_images.h"
#include "world/manifest/known_species.h"
#include "world/manifest/materials.h"
#include "world/remove/placed.h"
#include "world/shapes/shape_files.h"
#include "world/terrain/stack.h"
#include "world/text.h"

#include <math.h>
#include <string.h>

// What still uses a thing, as a list for a message.
typedef struct users {
    path text;
    size_t count;
} users;

enum { MOST_USERS_NAMED = 5 };

static void add_user(users *u, const char *what) {
    if (u->count++ < MOST_USERS_NAMED)
        u->text = path_format("%s%s%s", u->text.text, u->count > 1 ? ", " : "", what);
}

static bool add_shapes(users *u, const world *w, shape_use use, size_t index, vast_error *error) {
    messages names = {0};
    bool ok = shapes_using(w, use, index, &names, error);
    for (size_t i = 0; i < names.count; i++) {
        add_user(u, path_format("the shape \"%.40s\"", names.items[i]).text);
        free(names.items[i]);
    }
    free(names.items);
    return ok;
}

static void add_rule(users *u, const world *w, const vast_scatter_rule *rule) {
    add_user(u, path_format("the rule %s (%g %.30s a hectare)", key_format(rule->key).text, rule->per_hectare,
                            w->species.items[rule->species].name)
                    .text);
}

static path list_of(const users *u) {
    return u->count > MOST_USERS_NAMED ? path_format("%s and %zu more", u->text.text, u->count - MOST_USERS_NAMED)
                                       : u->text;
}

static bool is_unused(const users *u, const char *kind, const char *name, vast_error *error) {
    return !u->count || fail(error, "the %s \"%.40s\" is still used by %s, so it stays", kind, name, list_of(u).text);
}

static void take_out(void *items, size_t *count, size_t size, size_t index) {
    char *item = (char *)items + index * size;
    memmove(item, item + size, (--*count - index) * size);
}
#define TAKE_OUT(array, index) take_out((array).items, &(array).count, sizeof *(array).items, index)

bool remove_species(world *w, const char *name, path *done, vast_error *error) {
    size_t index, placed;
    TRY(world_species_known(w, name, &index, error) && placed_count_of(w, index, &placed, error));
    const world_species *species = &w->species.items[index];
    users u = {0};
    if (placed)
        add_user(&u, path_format("%zu placed plant%s (see `remove WORLD plants`)", placed, placed > 1 ? "s" : "").text);
    for (size_t i = 0; i < w->rules.count; i++)
        if (w->rules.items[i].species == index)
            add_rule(&u, w, &w->rules.items[i]);
    TRY(add_shapes(&u, w, USE_OF_SPECIES, index, error) && is_unused(&u, "species", species->name, error));
    file_range files = listing_find(&w->folder.listing, path_format("models/%s/", key_format(species->key).text).text);
    for (size_t i = files.first; i < files.first + files.count; i++)
        TRY(folder_stage_removal(&w->folder, w->folder.listing.items[i].name, error));
    *done = path_format("the species \"%s\"%s", species->name, files.count ? ", and its model" : "");
    TAKE_OUT(w->species, index);
    w->known_species -= index < w->known_species;
    for (size_t i = 0; i < w->rules.count; i++)
        w->rules.items[i].species -= w->rules.items[i].species > index;
    return true;
}

static bool refuse_rule(const world *w, const char *name, vast_error *error) {
    name_search search = {.given = name};
    key_text *keys = allocate(w->rules.count + 1, sizeof *keys);
    users all = {0};
    for (size_t i = 0; i < w->rules.count; i++) {
        keys[i] = key_format(w->rules.items[i].key);
        name_search_offer(&search, keys[i].text);
        name_search_offer(&search, w->species.items[w->rules.items[i].species].name);
        add_rule(&all, w, &w->rules.items[i]);
    }
    if (search.nearest || !all.count)
        error_set(error, "no rule has the key or the species \"%s\"%s", name, name_search_hint(&search).text);
    else
        error_set(error, "no rule has the key or the species \"%s\"; there is %s", name, list_of(&all).text);
    free(keys);
    return false;
}

static bool find_rule(const world *w, const char *name, size_t *index, vast_error *error) {
    char spelt[WORLD_NAME_SIZE];
    uint64_t key;
    TRY(text_name(name, spelt, sizeof spelt, error));
    bool is_key = key_parse(spelt, &key, error);
    for (*index = 0; is_key && *index < w->rules.count; ++*index)
        if (w->rules.items[*index].key == key)
            return true;
    users alike = {0};
    for (size_t i = 0; i < w->rules.count; i++)
        if (strcmp(w->species.items[w->rules.items[i].species].name, spelt) == 0) {
            *index = i;
            add_rule(&alike, w, &w->rules.items[i]);
        }
    if (alike.count > 1)
        return fail(error, "\"%s\" has %zu rules, so name one by its key: %s", spelt, alike.count,
                    list_of(&alike).text);
    return alike.count || refuse_rule(w, spelt, error);
}

// `number` counts from 1, and zero is none.
static bool drop_image(world *w, uint64_t number, vast_error *error) {
    return !number || image_drop_if_unused(w, w->images.items[number - 1].file, error);
}

bool remove_rule(world *w, const char *name, path *done, vast_error *error) {
    size_t index;
    TRY(find_rule(w, name, &index, error));
    const vast_scatter_rule rule = w->rules.items[index];
    users gone = {0};
    add_rule(&gone, w, &rule);
    *done = gone.text;
    TAKE_OUT(w->rules, index);
    return drop_image(w, rule.image, error);
}

bool remove_shape(world *w, const char *name, path *done, vast_error *error) {
    TRY(shapes_remove(w, name, error));
    *done = path_format("the shape \"%.255s\"", name);
    return true;
}

bool remove_material(world *w, const char *name, path *done, vast_error *error) {
    size_t index;
    TRY(world_material_named(w, name, &index, error));
    const world_material material = w->materials.items[index];
    users u = {0};
    for (size_t i = 0; i < w->rules.count; i++)
        if (w->rules.items[i].materials >> index & 1)
            add_rule(&u, w, &w->rules.items[i]);
    TRY(add_shapes(&u, w, USE_OF_MATERIAL, index, error) && is_unused(&u, "material", material.name, error));
    *done = path_format("the material \"%s\"", material.name);
    world_material_remove(w, index);
    return drop_image(w, material.ground.image, error) &&
           (!*material.texture || image_drop_if_unused(w, material.texture, error));
}

// An import keeps a file under its own name, with .tif for its ending.
static bool find_terrain(const world *w, const char *name, size_t *index, vast_error *error) {
    const char *base = path_name(name), *ending = strrchr(base, '.');
    const path spellings[] = {path_format("%.255s", base), path_format("%.255s.tif", base),
                              path_format("%.*s.tif", (int)fmin(ending ? (double)(ending - base) : 255, 255), base)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (*index = 0; *index < w->rasters.count; ++*index)
            if (strcmp(w->rasters.items[*index].file, spellings[i].text) == 0)
                return true;
    name_search search = {.given = spellings[2].text};
    for (size_t i = 0; i < w->rasters.count; i++)
        name_search_offer(&search, w->rasters.items[i].file);
    return fail(error, "the world has no terrain file \"%.255s\"%s", base, name_search_hint(&search).text);
}

bool remove_terrain(world *w, const char *name, path *done, vast_error *error) {
    size_t index;
    TRY(find_terrain(w, name, &index, error));
    *done = path_format("terrain/%s", w->rasters.items[index].file);
    return terrain_remove(w, index, error);
}
