// Two branches that each add a species both append to one list, which git takes for a conflict. Here objects merge by
// their keys, and the entries of a list by their "key" or "file".
#include "world/manifest/manifest.h"
#include "world/import/scatter_rule.h"
#include "world/merge/merge.h"

#include <string.h>

static bool same(const json_t *a, const json_t *b) {
    if (json_is_number(a) && json_is_number(b))
        return json_number_value(a) == json_number_value(b);
    return a == b || json_equal(a, b);
}

// The list as an object, in the same order. NULL if its entries have no names of their own.
static json_t *by_name(json_t *list) {
    json_t *named = json_object();
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *entry = json_array_get(list, i), *key = json_object_get(entry, "key");
        json_object_set(named, json_string_value(key ? key : json_object_get(entry, "file")), entry);
    }
    if (json_object_size(named) == json_array_size(list))
        return named;
    json_decref(named);
    return NULL;
}

static bool is_rule_or_material(const json_t *entry) {
    return json_object_get(entry, "per_hectare") || json_object_get(entry, "grass_share");
}

// A world of version 1 made a rule's key from its species alone.
static bool is_keyed_by_species(const json_t *rule) {
    const char *species = json_string_value(json_object_get(rule, "species")),
               *key = json_string_value(json_object_get(rule, "key"));
    for (uint64_t seed = 0; species && key && seed < MOST_RULES; seed++)
        if (strcmp(key_format(vast_hash(seed, species, strlen(species))).text, key) == 0)
            return true;
    return false;
}

// There, two rules that two branches added may have one key. One of them gets another: the same one, whichever branch
// is ours.
static void part_new_rules(json_t *const *manifests) {
    json_t *sides[3], *ours;
    const char *key;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        sides[i] = by_name(json_object_get(manifests[i], "rules"));
    json_object_foreach(sides[1], key, ours) {
        json_t *theirs = json_object_get(sides[2], key);
        if (!theirs || json_object_get(sides[0], key) || !is_keyed_by_species(ours) || !is_keyed_by_species(theirs))
            continue;
        uint64_t our_key = scatter_rule_key(ours, 0), their_key = scatter_rule_key(theirs, 0);
        if (our_key != their_key)
            json_object_set_new(our_key < their_key ? ours : theirs, "key",
                                json_string(key_format(our_key < their_key ? our_key : their_key).text));
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        json_decref(sides[i]);
}

typedef struct merging {
    bool theirs_wins;
    size_t conflicts;
} merging;

// Each of these gives a new reference, or NULL for a value that is gone.
static json_t *merge_value(merging *m, json_t *base, json_t *ours, json_t *theirs);

static json_t *merge_object(merging *m, json_t *base, json_t *ours, json_t *theirs) {
    json_t *merged = json_object(), *keys = json_copy(ours), *unused;
    json_object_update_missing(keys, theirs);
    const char *key;
    json_object_foreach(keys, key, unused) {
        json_t *value =
            merge_value(m, json_object_get(base, key), json_object_get(ours, key), json_object_get(theirs, key));
        if (value)
            json_object_set_new(merged, key, value);
    }
    json_decref(keys);
    return merged;
}

// Whether the entries that all three sides have are in the same order in two of them.
static bool same_order(json_t *const *sides, json_t *a, json_t *b) {
    void *at[] = {json_object_iter(a), json_object_iter(b)};
    for (;;) {
        const char *keys[2];
        for (int i = 0; i < 2; i++)
            do {
                keys[i] = json_object_iter_key(at[i]);
                at[i] = json_object_iter_next(i ? b : a, at[i]);
            } while (keys[i] && !(json_object_get(sides[0], keys[i]) && json_object_get(sides[1], keys[i]) &&
                                  json_object_get(sides[2], keys[i])));
        if (!keys[0] || !keys[1] || strcmp(keys[0], keys[1]) != 0)
            return !keys[0] && !keys[1];
    }
}

// The order of terrain files says which lies on top, so it is that of the branch that changed it.
static json_t *merge_list(merging *m, json_t *base, json_t *ours, json_t *theirs) {
    json_t *sides[] = {by_name(base), by_name(ours), by_name(theirs)}, *list = NULL;
    bool named = sides[0] && sides[1] && sides[2];
    bool they_moved = named && !same_order(sides, sides[0], sides[2]) && !same_order(sides, sides[1], sides[2]);
    if (named) {
        bool disputed = they_moved && !same_order(sides, sides[0], sides[1]);
        json_t *merged = merge_object(m, sides[0], sides[1], sides[2]), *entry;
        json_t *order = json_copy(sides[they_moved && (!disputed || m->theirs_wins) ? 2 : 1]);
        json_object_update_missing(order, merged);
        const char *key;
        list = json_array();
        json_object_foreach(order, key, entry) json_array_append(list, json_object_get(merged, key));
        m->conflicts += disputed;
        json_decref(order);
        json_decref(merged);
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        json_decref(sides[i]);
    return list;
}

static json_t *merge_value(merging *m, json_t *base, json_t *ours, json_t *theirs) {
    if (same(ours, theirs) || same(base, theirs))
        return json_incref(ours);
    if (same(base, ours))
        return json_incref(theirs);
    // What two new rules or materials each leave out is as much a part of them as what they give.
    if (json_is_object(ours) && json_is_object(theirs) &&
        (base || !is_rule_or_material(ours) || !is_rule_or_material(theirs)))
        return merge_object(m, base, ours, theirs);
    json_t *list = json_is_array(ours) && json_is_array(theirs) ? merge_list(m, base, ours, theirs) : NULL;
    if (list)
        return list;
    m->conflicts++;
    return json_incref(m->theirs_wins ? theirs : ours);
}

// Takes the manifest.
static char *text_of(json_t *manifest) {
    char *text = memory_granted(json_dumps(manifest, MANIFEST_LAYOUT));
    json_decref(manifest);
    return text;
}

static bool is_sound(json_t *manifest, vast_error *error) {
    world w = {.folder.lock = -1};
    char *text = text_of(json_incref(manifest));
    bool sound = manifest_parse(&w, text, strlen(text), "the merged world.json", NULL, error);
    // Commands find a species by its name.
    for (size_t i = 0; sound && i < w.species.count; i++)
        for (size_t j = 0; sound && j < i; j++)
            sound = strcmp(w.species.items[i].name, w.species.items[j].name) != 0 ||
                    fail(error, "two species would be called \"%s\"", w.species.items[i].name);
    world_close(&w);
    free(text);
    return sound;
}

static bool write_merged(json_t *const *sides, FILE *out, size_t *conflicts, vast_error *error) {
    merging for_us = {0}, for_them = {.theirs_wins = true};
    json_t *merged = merge_value(&for_us, sides[0], sides[1], sides[2]);
    *conflicts = for_us.conflicts;
    // Two sound changes may not go together, as where one removes a species that the other's rule grows.
    vast_error ignored;
    bool ok = *conflicts || is_sound(merged, error) || !is_sound(sides[1], &ignored) || !is_sound(sides[2], &ignored);
    char *ours = text_of(merged), *theirs = text_of(merge_value(&for_them, sides[0], sides[1], sides[2]));
    if (*conflicts)
        merge_write_both(out, ours, strlen(ours), theirs, strlen(theirs));
    else
        fprintf(out, "%s\n", ours);
    free(ours);
    free(theirs);
    return ok;
}

static bool load(const char *file, json_t **out, vast_error *error) {
    bytes text = {0};
    *out = file_find(file, &(path){0}, error) && file_read(file, &text, error)
               ? manifest_json(text.items, text.count, file, NULL, error)
               : NULL;
    free(text.items);
    return *out;
}

bool merge_manifest(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error) {
    json_t *sides[3] = {0};
    bool ok = (merge_file_is_empty(files->base) || load(files->base, &sides[0], error)) &&
              load(files->ours, &sides[1], error) && load(files->theirs, &sides[2], error);
    if (ok)
        part_new_rules(sides);
    ok = ok && write_merged(sides, out, conflicts, error);
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        json_decref(sides[i]);
    return ok;
}
