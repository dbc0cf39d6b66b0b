#include "world/manifest/world.h"
#include "base/number.h"
#include "world/folder/attributes.h"
#include "world/manifest/manifest.h"
#include "world/text.h"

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
    *w = (world){.cell_m = USUAL_CELL_M};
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
    TRY(open_world(w, name, create, NULL, error));
    w->known_species = w->species.count;
    return true;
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
    free(w->materials.items);
    free(w->rules.items);
    free(w->images.items);
    free(w->tables.items);
}

bool world_commit(world *w, vast_error *error) {
    path manifest = folder_staged(&w->folder, "world.json");
    return manifest_write(w, manifest.text, error) && attributes_stage(&w->folder, error) &&
           folder_commit(&w->folder, error);
}

static bool key_is_taken(const world *w, uint64_t key) {
    bool taken = false;
    for (size_t i = 0; i < w->species.count; i++)
        taken |= w->species.items[i].key == key;
    for (size_t i = 0; i < w->rules.count; i++)
        taken |= w->rules.items[i].key == key;
    for (size_t i = 0; i < w->tables.count; i++)
        taken |= w->tables.items[i].key == key;
    return taken;
}

// Hashed, so that the same commands make the same world, also on two branches.
static uint64_t new_key(const world *w, const void *from, size_t size) {
    uint64_t seed = 0;
    while (key_is_taken(w, vast_hash(seed, from, size)))
        seed++;
    return vast_hash(seed, from, size);
}

// As 1234567890123456 and 123456789012e345 do.
static bool reads_as_number(const char *text) {
    static const char digits[] = "0123456789";
    const char *rest = text + strspn(text, digits);
    return !*rest || (rest > text && *rest == 'e' && rest[1] && !rest[1 + strspn(rest + 1, digits)]);
}

// One that needs no 0x in plants.csv.
static uint64_t new_plain_key(const world *w, const void *from, size_t size) {
    uint64_t key = new_key(w, from, size);
    for (key_text text = key_format(key); reads_as_number(text.text); text = key_format(key))
        key = new_key(w, &key, sizeof key);
    return key;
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
    added.key = new_plain_key(w, added.name, strlen(added.name));
    PUSH(w->species, added);
    return true;
}

// A spreadsheet keeps from 3 to 15 digits of a number, as in 1.23E+15 and 1234567890123450.
static bool rounds_to(uint64_t key, const char *text) {
    enum { MOST_KEPT = 15 };
    key_text whole = key_format(key);
    number_text plain = {0};
    for (size_t i = 0; text[i] && i + 1 < sizeof plain.text; i++)
        plain.text[i] = text[i] == ',' ? '.' : text[i];
    double exact, rounded;
    if (!reads_as_number(whole.text) || !number_parse(whole.text, &exact) || !number_parse(plain.text, &rounded))
        return false;
    double digits = fmin((double)strcspn(plain.text, "eE") - (strchr(plain.text, '.') != NULL), MOST_KEPT);
    return fabs(exact - rounded) <= exact * pow(10, 1 - fmax(digits, 3));
}

bool world_species_keyed(const world *w, const char *key, size_t *index, vast_error *error) {
    uint64_t bits;
    bool whole = key_parse(key, &bits, error);
    for (*index = 0; whole && *index < w->species.count; ++*index)
        if (w->species.items[*index].key == bits)
            return true;
    size_t alike = 0;
    for (size_t i = 0; i < w->species.count; i++)
        if (rounds_to(w->species.items[i].key, key))
            *index = i, alike++;
    return alike == 1 || (whole && fail(error, "no species has the key %s", key));
}

bool world_add_table(world *w, const char *name, uint64_t digest, vast_error *error) {
    if (w->tables.count == MOST_TABLES)
        return fail(error, "a world has plants from at most %d tables; join some", MOST_TABLES);
    world_table added = {.key = new_plain_key(w, &digest, sizeof digest)};
    snprintf(added.name, sizeof added.name, "%s", name);
    PUSH(w->tables, added);
    return true;
}

void world_anchor(world *w, double x, double y) {
    world_anchor_near(w, w->rules.count ? 0 : x, w->rules.count ? 0 : y);
}

void world_anchor_near(world *w, double x, double y) {
    if (w->has_map)
        return;
    w->has_map = true;
    if (w->ring_radius_m > 0)
        return;
    w->map_x = round(x / w->cell_m) * w->cell_m;
    w->map_y = round(y / w->cell_m) * w->cell_m;
}

double world_round_m(const world *w) {
    return 2 * M_PI * w->ring_radius_m;
}

key_text key_format(uint64_t key) {
    key_text made = {0};
    for (int i = 0; i < KEY_DIGITS; i++)
        made.text[i] = "0123456789abcdef"[key >> 4 * (KEY_DIGITS - 1 - i) & 15];
    return made;
}

key_text key_field(uint64_t key) {
    key_text plain = key_format(key), marked = {"0x"};
    memcpy(marked.text + 2, plain.text, KEY_DIGITS);
    return reads_as_number(plain.text) ? marked : plain;
}

bool key_parse(const char *text, uint64_t *out, vast_error *error) {
    const char *digits = text + (strncasecmp(text, "0x", 2) == 0 ? 2 : 0);
    if (strlen(digits) != KEY_DIGITS || strspn(digits, "0123456789abcdefABCDEF") != KEY_DIGITS)
        return fail(error, "\"%s\" is not 16 hexadecimal digits%s", text,
                    strstr(text, "E+") ? "; a spreadsheet has rounded it" : "");
    *out = 0;
    for (; *digits; digits++)
        *out = *out << 4 | (uint64_t)((*digits & 15) + (*digits > '9' ? 9 : 0));
    return true;
}
