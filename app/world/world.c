#include "world/world.h"
#include "base/text.h"
#include "world/manifest/manifest.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

static bool refuse_visible(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status;
    return name[0] == '.' ||
           fail(error, "%s has files but no world.json; name a new or empty folder", (const char *)user);
}

static bool open_world(world *w, const char *name, bool create, faults *found, vast_error *error) {
    *w = (world){.cell_m = 256};
    TRY(folder_open(&w->folder, name, create, found, error));
    path manifest = path_format("%s/world.json", name), shown = path_format("%s", name);
    if (listing_find(&w->folder.listing, "world.json").count)
        return manifest_read(w, manifest.text, found, error);
    if (!create)
        return fail(error, "%s is not a world: it has no world.json", name);
    TRY(folder_walk(name, refuse_visible, shown.text, error));
    return getrandom(&w->id, sizeof w->id, 0) == sizeof w->id || fail_on_file(error, "the system's random numbers");
}

bool world_open(world *w, const char *name, bool create, vast_error *error) {
    return open_world(w, name, create, NULL, error);
}

bool world_open_to_check(world *w, const char *name, faults *found, vast_error *error) {
    return open_world(w, name, false, found, error);
}

void world_close(world *w) {
    folder_close(&w->folder);
    free(w->crs);
    free(w->terrain_crs);
    free(w->rasters.items);
    free(w->species.items);
    free(w->rules.items);
    free(w->images.items);
}

// It names the merge driver, and keeps git on Windows from changing line endings.
static bool stage_git_attributes(const world *w, vast_error *error) {
    static const char text[] = "# To merge by id, run once in each clone:\n"
                               "#     git config merge.vast.driver \"vast merge %O %A %B\"\n"
                               "/cells/*/plants.csv text eol=lf merge=vast\n"
                               "/world.json text eol=lf merge=vast\n"
                               "/images/** binary\n"
                               "/models/** -text\n"
                               "/terrain/** binary\n";
    path present = path_format("%s/.gitattributes", w->folder.root.text),
         staged = folder_staged(&w->folder, ".gitattributes");
    return access(present.text, F_OK) == 0 || file_write(staged.text, text, sizeof text - 1, error);
}

bool world_commit(world *w, vast_error *error) {
    path manifest = folder_staged(&w->folder, "world.json");
    return manifest_write(w, manifest.text, error) && stage_git_attributes(w, error) &&
           folder_commit(&w->folder, error);
}

static bool key_is_taken(const world *w, uint64_t key) {
    bool taken = false;
    for (size_t i = 0; i < w->species.count; i++)
        taken |= w->species.items[i].key == key;
    for (size_t i = 0; i < w->rules.count; i++)
        taken |= w->rules.items[i].key == key;
    return taken;
}

// Hashed, so that the same commands make the same world, also on two branches.
static uint64_t new_key(const world *w, const void *from, size_t size) {
    uint64_t seed = 0;
    while (key_is_taken(w, vast_hash(seed, from, size)))
        seed++;
    return vast_hash(seed, from, size);
}

bool world_species_named(world *w, const char *name, size_t *index, vast_error *error) {
    world_species added = {0};
    TRY(text_name(name, added.name, sizeof added.name, error));
    for (*index = 0; *index < w->species.count; ++*index)
        if (strcmp(w->species.items[*index].name, added.name) == 0)
            return true;
    if (!*added.name)
        return fail(error, "a species needs a name");
    if (w->species.count == VAST_MAX_SPECIES)
        return fail(error, "a world has at most %d species", VAST_MAX_SPECIES);
    added.key = new_key(w, added.name, strlen(added.name));
    PUSH(w->species, added);
    return true;
}

bool world_species_keyed(const world *w, const char *key, size_t *index, vast_error *error) {
    uint64_t bits;
    TRY(key_parse(key, &bits, error));
    for (*index = 0; *index < w->species.count; ++*index)
        if (w->species.items[*index].key == bits)
            return true;
    return fail(error, "no species has the key %s", key);
}

bool world_add_rule(world *w, vast_scatter_rule rule, vast_error *error) {
    key_text from = key_format(w->species.items[rule.species].key);
    rule.struct_size = sizeof rule;
    rule.key = new_key(w, from.text, strlen(from.text));
    rule.version = VAST_SCATTER_VERSION;
    PUSH(w->rules, rule);
    return manifest_check(w, error);
}

void world_anchor(world *w, double x, double y) {
    if (w->has_map)
        return;
    w->has_map = true;
    w->map_x = round(x / w->cell_m) * w->cell_m;
    w->map_y = round(y / w->cell_m) * w->cell_m;
}

key_text key_format(uint64_t key) {
    key_text made;
    snprintf(made.text, sizeof made.text, "%016" PRIx64, key);
    return made;
}

bool key_parse(const char *text, uint64_t *out, vast_error *error) {
    if (strlen(text) != 16 || strspn(text, "0123456789abcdefABCDEF") != 16)
        return fail(error, "\"%s\" is not 16 hexadecimal digits", text);
    *out = strtoull(text, NULL, 16);
    return true;
}
