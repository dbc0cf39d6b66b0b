// Git merges a file of shapes by itself unless two branches add or remove lines at one place. Here a shape is known by
// its "id", or else by all of its line, so the place does not matter.
#include "world/folder/conflicts.h"
#include "world/merge/merge.h"
#include "world/text.h"

#include <jansson.h>
#include <string.h>

enum { BASE, OURS, THEIRS, SIDES };

#define HEAD "head"

// The head is known as HEAD, a shape with an id by "#" and that, and any other by its text.
static bool add_line(json_t *lines, const char *text, size_t size, vast_error *error) {
    json_error_t cause;
    json_t *parsed = json_loadb(text, size, JSON_DECODE_INT_AS_REAL, &cause), *line = json_stringn(text, size);
    double id = json_number_value(json_object_get(parsed, "id"));
    char numbered[32];
    snprintf(numbered, sizeof numbered, "#%.17g", id);
    const char *name = !json_object_size(lines) ? HEAD : id != 0 ? numbered : json_string_value(line);
    bool ok = json_is_object(parsed) ? !json_object_get(lines, name) || fail(error, "it repeats a shape")
                                     : fail(error, "it is not a JSON object");
    if (ok)
        json_object_set(lines, name, line);
    json_decref(parsed);
    json_decref(line);
    return ok;
}

static bool load(const char *file, json_t *lines, vast_error *error) {
    bytes text = {0};
    bool ok = file_find(file, &(path){0}, error) && file_read(file, &text, error) &&
              conflicts_find(text.items, text.count, file, NULL, error);
    size_t end = ok ? text_drop_returns(text.items, text.count) : 0;
    for (size_t at = text_bom_size(text.items, end), number = 1, size; ok && at < end; at += size + 1, number++) {
        const char *line = text.items + at, *line_end = memchr(line, '\n', end - at);
        size = line_end ? (size_t)(line_end - line) : end - at;
        ok = strspn(line, " \t") >= size || add_line(lines, line, size, error) ||
             blame(error, "%s, line %zu", file, number);
    }
    free(text.items);
    return ok;
}

// For each line that a side keeps, a hash of the new ones with no id that follow it.
static json_t *find_additions(json_t *base, json_t *side) {
    json_t *additions = json_object(), *line;
    const char *name, *kept = HEAD;
    json_object_foreach(side, name, line) {
        if (json_object_get(base, name))
            kept = name;
        else if (*name != '#')
            json_object_set_new(
                additions, kept,
                json_integer((json_int_t)vast_hash((uint64_t)json_integer_value(json_object_get(additions, kept)), name,
                                                   strlen(name))));
    }
    return additions;
}

// To change a shape that has no id is to remove one line and add another in its place.
static bool changes_agree(json_t *const *sides, vast_error *error) {
    json_t *additions[] = {find_additions(sides[BASE], sides[OURS]), find_additions(sides[BASE], sides[THEIRS])}, *line;
    const char *name, *kept[] = {HEAD, HEAD};
    bool agree = true;
    json_object_foreach(sides[BASE], name, line) {
        bool ours = json_object_get(sides[OURS], name), theirs = json_object_get(sides[THEIRS], name);
        kept[0] = ours ? name : kept[0];
        kept[1] = theirs ? name : kept[1];
        agree &= ours || theirs || *name == '#' ||
                 json_integer_value(json_object_get(additions[0], kept[0])) ==
                     json_integer_value(json_object_get(additions[1], kept[1]));
    }
    json_decref(additions[0]);
    json_decref(additions[1]);
    return agree || fail(error, "both branches changed one shape");
}

static bool same(const json_t *a, const json_t *b) {
    return a == b || json_equal(a, b);
}

// Two branches that add the same file after different numbers of others give it different orders. NULL unless so.
static json_t *later_twin(json_t *ours, json_t *theirs) {
    json_t *heads[] = {json_loads(json_string_value(ours), 0, NULL), json_loads(json_string_value(theirs), 0, NULL)};
    bool ours_later =
        json_number_value(json_object_get(heads[0], "order")) > json_number_value(json_object_get(heads[1], "order"));
    json_object_del(heads[0], "order");
    json_object_del(heads[1], "order");
    bool twins = json_equal(heads[0], heads[1]);
    json_decref(heads[0]);
    json_decref(heads[1]);
    return !twins ? NULL : ours_later ? ours : theirs;
}

static void write_line(FILE *out, const char *before, const json_t *line) {
    if (line)
        fprintf(out, "%s%s\n", before, json_string_value(line));
}

static void merge_line(json_t *const *sides, const char *name, FILE *out, size_t *conflicts) {
    json_t *base = json_object_get(sides[BASE], name), *ours = json_object_get(sides[OURS], name),
           *theirs = json_object_get(sides[THEIRS], name);
    bool is_head = strcmp(name, HEAD) == 0;
    const char *before = is_head ? "" : "\n";
    json_t *twin = is_head && !base ? later_twin(ours, theirs) : NULL;
    if (twin || same(ours, theirs) || same(base, theirs) || same(base, ours)) {
        write_line(out, before, twin ? twin : same(base, ours) ? theirs : ours);
        return;
    }
    fprintf(out, "%s" MERGE_OURS, before);
    write_line(out, "", ours);
    fputs(MERGE_THEIRS, out);
    write_line(out, "", theirs);
    fputs(MERGE_END, out);
    ++*conflicts;
}

bool merge_shapes(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error) {
    json_t *sides[SIDES] = {json_object(), json_object(), json_object()}, *line;
    bool ok =
        (merge_file_is_empty(files->base) || load(files->base, sides[BASE], error)) &&
        load(files->ours, sides[OURS], error) && load(files->theirs, sides[THEIRS], error) &&
        ((json_object_size(sides[OURS]) && json_object_size(sides[THEIRS])) || fail(error, "one side is blank")) &&
        changes_agree(sides, error);
    const char *name;
    for (int side = OURS; ok && side <= THEIRS; side++)
        json_object_foreach(sides[side], name, line) {
            if (side == OURS || !json_object_get(sides[OURS], name))
                merge_line(sides, name, out, conflicts);
        }
    for (size_t i = 0; i < SIDES; i++)
        json_decref(sides[i]);
    return ok;
}
