// Two branches that each add a species both append to one list, which git takes for a conflict. Here objects merge by
// their keys, and the entries of a list by their "key" or "file".
#include "world/manifest/manifest.h"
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

static json_t *merge_list(merging *m, json_t *base, json_t *ours, json_t *theirs) {
    json_t *sides[] = {by_name(base), by_name(ours), by_name(theirs)}, *list = NULL;
    if (sides[0] && sides[1] && sides[2]) {
        json_t *merged = merge_object(m, sides[0], sides[1], sides[2]), *entry;
        const char *key;
        list = json_array();
        json_object_foreach(merged, key, entry) json_array_append(list, entry);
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
    if (json_is_object(ours) && json_is_object(theirs))
        return merge_object(m, base, ours, theirs);
    json_t *list = json_is_array(ours) && json_is_array(theirs) ? merge_list(m, base, ours, theirs) : NULL;
    if (list)
        return list;
    m->conflicts++;
    return json_incref(m->theirs_wins ? theirs : ours);
}

static char *merged_text(merging *m, json_t *const *sides) {
    json_t *merged = merge_value(m, sides[0], sides[1], sides[2]);
    char *text = memory_granted(json_dumps(merged, MANIFEST_LAYOUT));
    json_decref(merged);
    return text;
}

// Puts markers round the lines between those that the two start and end with. Both end in a line of one brace.
static void write_both(FILE *out, const char *ours, const char *theirs) {
    size_t start = 0, our_end = strlen(ours), their_end = strlen(theirs);
    for (size_t i = 0; ours[i] && ours[i] == theirs[i]; i++)
        if (ours[i] == '\n')
            start = i + 1;
    for (size_t a = our_end, b = their_end; a >= start && b >= start && a && b && ours[a - 1] == theirs[b - 1];
         a--, b--)
        if (ours[a - 1] == '\n')
            our_end = a, their_end = b;
    fprintf(out, "%.*s" MERGE_OURS "%.*s" MERGE_THEIRS "%.*s" MERGE_END "%s\n", (int)start, ours,
            (int)(our_end - start), ours + start, (int)(their_end - start), theirs + start, ours + our_end);
}

static bool load(const char *file, json_t **out, vast_error *error) {
    bytes text = {0};
    *out = file_read(file, &text, error) ? manifest_json(text.items, text.count, file, NULL, error) : NULL;
    free(text.items);
    return *out;
}

bool merge_manifest(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error) {
    json_t *sides[3] = {0};
    bool ok = (merge_file_is_empty(files->base) || load(files->base, &sides[0], error)) &&
              load(files->ours, &sides[1], error) && load(files->theirs, &sides[2], error);
    if (ok) {
        merging for_us = {0}, for_them = {.theirs_wins = true};
        char *ours = merged_text(&for_us, sides), *theirs = merged_text(&for_them, sides);
        *conflicts = for_us.conflicts;
        if (*conflicts)
            write_both(out, ours, theirs);
        else
            fprintf(out, "%s\n", ours);
        free(ours);
        free(theirs);
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        json_decref(sides[i]);
    return ok;
}
