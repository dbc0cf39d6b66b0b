#include "world/remove/placed.h"
#include "base/name_search.h"
#include "base/number.h"
#include "world/cells/cells.h"
#include "world/remove/remove.h"
#include "world/text.h"

#include <inttypes.h>
#include <string.h>

bool species_find(const world *w, const char *name, size_t *index) {
    for (*index = 0; *index < w->species.count; ++*index)
        if (strcmp(w->species.items[*index].name, name) == 0)
            return true;
    return false;
}

typedef struct tally {
    size_t species, count;
} tally;

static void count_plant(void *user, size_t line, const map_plant *plant) {
    (void)line;
    tally *t = user;
    t->count += plant->species == t->species;
}

bool placed_count_of(const world *w, size_t species, size_t *count, vast_error *error) {
    cell_keys cells = {0};
    tally t = {.species = species};
    bool ok = cells_list(w, &cells, error);
    for (size_t i = 0; ok && i < cells.count; i++)
        ok = cell_scan(w, &cells.items[i], count_plant, NULL, &t, error);
    free(cells.items);
    *count = t.count;
    return ok;
}

typedef struct table_use {
    uint64_t key;
    bool kept, lost; // Whether any of its plants stays, and whether any goes.
} table_use;

typedef struct weeding {
    world *w;
    bool by_table;
    uint64_t table;
    size_t species;
    size_t removed;
    table_use *uses; // In order of their keys.
    map_plants plants;
} weeding;

// The table with exactly this name or key, or with `loosely` the one that has this name before its ending.
static bool find_table(weeding *job, const char *name, bool loosely, vast_error *error) {
    const world *w = job->w;
    uint64_t key = 0;
    bool is_key = key_parse(name, &key, error);
    size_t count = 0, length = strlen(name);
    path keys = {0};
    for (size_t i = 0; i < w->tables.count; i++) {
        const world_table *t = &w->tables.items[i];
        if (loosely ? strncmp(t->name, name, length) == 0 && strrchr(t->name, '.') == t->name + length
                    : strcmp(t->name, name) == 0 || (is_key && t->key == key)) {
            job->table = t->key;
            if (count++ < 8)
                keys = path_format("%s%s%s", keys.text, count > 1 ? ", " : "", key_format(t->key).text);
        }
    }
    job->by_table = count;
    return count <= 1 || fail(error, "%zu tables are called \"%s\"; name one by its key: %s", count, name, keys.text);
}

static bool choose(weeding *job, const char *name, vast_error *error) {
    const world *w = job->w;
    TRY(find_table(job, name, false, error));
    if (species_find(w, name, &job->species))
        return !job->by_table ||
               fail(error,
                    "\"%s\" is a table and a species; name the table by its key, %s, and the species by its own, %s",
                    name, key_format(job->table).text, key_format(w->species.items[job->species].key).text);
    if (job->by_table || world_species_keyed(w, name, &job->species, error))
        return true;
    TRY(find_table(job, name, true, error));
    name_search search = {.given = name};
    for (size_t i = 0; i < w->tables.count; i++)
        name_search_offer(&search, w->tables.items[i].name);
    for (size_t i = 0; i < w->species.count; i++)
        name_search_offer(&search, w->species.items[i].name);
    return job->by_table ||
           fail(error, "the world has no table or species \"%s\"%s", name, name_search_hint(&search).text);
}

static table_use *use_of(const weeding *job, uint64_t key) {
    return bsearch(&key, job->uses, job->w->tables.count, sizeof *job->uses, compare_words);
}

static bool weed_cell(weeding *job, const vast_cell_key *key, vast_error *error) {
    map_plants *plants = &job->plants;
    plants->count = 0;
    TRY(cell_read(job->w, key, plants, error));
    size_t kept = 0, count = plants->count;
    for (size_t i = 0; i < count; i++) {
        const map_plant plant = plants->items[i];
        bool goes = job->by_table ? plant.origin.table == job->table : plant.species == job->species;
        table_use *use = use_of(job, plant.origin.table);
        if (use)
            *(goes ? &use->lost : &use->kept) = true;
        if (!goes)
            plants->items[kept++] = plant;
    }
    plants->count = kept;
    job->removed += count - kept;
    if (kept == count)
        return true;
    path name = path_format("cells/%" PRId64 "_%" PRId64 "/plants.csv", key->x, key->z);
    return kept ? cell_write(job->w, key, plants, error) : folder_stage_removal(&job->w->folder, name.text, error);
}

static void forget_emptied_tables(const weeding *job) {
    world *w = job->w;
    size_t kept = 0;
    for (size_t i = 0; i < w->tables.count; i++) {
        const table_use *use = use_of(job, w->tables.items[i].key);
        if (use->kept || !(use->lost || (job->by_table && use->key == job->table)))
            w->tables.items[kept++] = w->tables.items[i];
    }
    w->tables.count = kept;
}

static bool weed(weeding *job, vast_error *error) {
    const world *w = job->w;
    job->uses = allocate(w->tables.count + 1, sizeof *job->uses);
    for (size_t i = 0; i < w->tables.count; i++)
        job->uses[i].key = w->tables.items[i].key;
    qsort(job->uses, w->tables.count, sizeof *job->uses, compare_words);
    cell_keys cells = {0};
    bool ok = cells_list(w, &cells, error);
    for (size_t i = 0; ok && i < cells.count; i++)
        ok = weed_cell(job, &cells.items[i], error);
    if (ok)
        forget_emptied_tables(job);
    free(cells.items);
    free(job->plants.items);
    free(job->uses);
    return ok;
}

bool remove_plants(world *w, const char *name, path *done, vast_error *error) {
    char spelt[WORLD_NAME_SIZE];
    weeding job = {.w = w};
    TRY(text_name(name, spelt, sizeof spelt, error) && choose(&job, spelt, error) && weed(&job, error));
    if (!job.by_table && !job.removed) {
        bool ruled = false;
        for (size_t i = 0; i < w->rules.count; i++)
            ruled |= w->rules.items[i].species == job.species;
        return fail(error, "the world has no placed plants of \"%s\"%s", spelt,
                    ruled ? "; for its scattered ones, remove its rule" : "");
    }
    *done = path_format("%zu placed plant%s of the %s \"%s\"", job.removed, job.removed == 1 ? "" : "s",
                        job.by_table ? "table" : "species", spelt);
    return true;
}
