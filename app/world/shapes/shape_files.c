#include "world/shapes/shape_files.h"
#include "base/lfs.h"
#include "base/name_search.h"
#include "base/number.h"
#include "world/folder/conflicts.h"
#include "world/text.h"

#include <ctype.h>
#include <string.h>

#define FOLDER "shapes/"
#define ENDING ".jsonl"

enum { LONGEST_STEM = 64, MOST_BAD_LINES = 100 };

// Windows has no file of such a name, whatever follows the dot.
static bool names_a_device(const char *stem) {
    static const char *const devices[] = {"con", "prn", "aux", "nul"};
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (strcmp(stem, devices[i]) == 0)
            return true;
    return strlen(stem) == 4 && isdigit((unsigned char)stem[3]) &&
           (strncmp(stem, "com", 3) == 0 || strncmp(stem, "lpt", 3) == 0);
}

// A name that some file system would refuse, or take for another, is told apart by its hash.
path shape_file_name(const char *name) {
    char stem[LONGEST_STEM + 1] = {0};
    size_t length = 0;
    for (const unsigned char *c = (const unsigned char *)name; *c && length < LONGEST_STEM; c++) {
        if (*c < 128 && (isalnum(*c) || *c == '_'))
            stem[length++] = (char)tolower(*c);
        else if (length && stem[length - 1] != '-')
            stem[length++] = '-';
    }
    if (strcmp(stem, name) == 0 && !names_a_device(stem))
        return path_format(FOLDER "%s" ENDING, stem);
    return path_format(FOLDER "%s+%.12s" ENDING, stem, key_format(vast_hash(0, name, strlen(name))).text);
}

file_range shape_files(const world *w) {
    return listing_find(&w->folder.listing, FOLDER);
}

bool is_shape_file(const char *file) {
    return strncmp(file, FOLDER, strlen(FOLDER)) == 0 && path_ends_in(file, ENDING) && !strstr(file, "/.");
}

// ---- Reading one

typedef struct reading {
    const world *w;
    const char *file;
    shape_group *group;
    faults *found;
    shape_outline outline;
    size_t bad_lines;
} reading;

// Two branches may give two files one order, so their names settle which is first. All are below zero, so that a
// shape that a game adds with no order of its own lies over them.
static int64_t order_of(const shape_head *head, size_t index) {
    _Static_assert(MOST_FILE_SHAPES < 1 << 24 && MOST_SHAPE_ORDER < 1 << 22, "each has its own bits");
    uint64_t tie = vast_hash(0, head->name, strlen(head->name)) & UINT16_MAX;
    return INT64_MIN / 2 + (int64_t)(head->order << 40 | tie << 24 | index);
}

static bool read_head(reading *r, const char *line, size_t size, vast_error *error) {
    TRY(shape_head_parse(r->w, line, size, &r->group->head, error));
    path home = shape_file_name(r->group->head.name);
    return strcmp(home.text, r->file) == 0 ||
           fail(error, "its name is \"%s\", which belongs in %s; rename one or the other", r->group->head.name,
                home.text);
}

static bool read_shape(reading *r, const char *line, size_t size, size_t number, vast_error *error) {
    shape_group *group = r->group;
    vast_land_shape shape;
    TRY(shape_line_parse(r->w, &group->head, line, size, &r->outline, &shape, error) &&
        vast_land_shape_check(NULL, &shape, error) == VAST_OK);
    shape.order = order_of(&group->head, group->shapes.count);
    for (size_t i = 0; i < shape.point_count; i++)
        PUSH(group->points, shape.points[i]);
    for (size_t i = 0; i < shape.hole_count; i++)
        PUSH(group->hole_starts, shape.hole_starts[i]);
    PUSH(group->shapes, shape);
    PUSH(group->lines, number);
    return true;
}

static bool note_bad_line(reading *r, size_t number, vast_error *error) {
    error_prefix(error, "%s, line %zu", r->file, number);
    return ++r->bad_lines < MOST_BAD_LINES && faults_add(r->found, error);
}

static bool read_lines(reading *r, const char *text, const char *end, vast_error *error) {
    bool has_head = false;
    for (size_t number = 1, size; text < end; text += size + 1, number++) {
        const char *line_end = memchr(text, '\n', (size_t)(end - text));
        size = (size_t)((line_end ? line_end : end) - text);
        if (strspn(text, " \t\r") >= size)
            continue;
        if (r->group->shapes.count == MOST_FILE_SHAPES)
            return fail(error, "%s has more than the limit of %d shapes", r->file, MOST_FILE_SHAPES);
        if (has_head)
            TRY(read_shape(r, text, size, number, error) || note_bad_line(r, number, error));
        else
            TRY(read_head(r, text, size, error) || blame(error, "%s, line %zu", r->file, number));
        has_head = true;
    }
    return has_head || fail(error, "%s is empty; remove it", r->file);
}

typedef struct keyed_line {
    uint64_t key;
    size_t line;
} keyed_line;

static bool find_repeats(reading *r, vast_error *error) {
    size_t count = r->group->shapes.count;
    keyed_line *sorted = allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (keyed_line){r->group->shapes.items[i].key, r->group->lines.items[i]};
    qsort(sorted, count, sizeof *sorted, compare_words);
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++) {
        if (sorted[i].key != sorted[i - 1].key)
            continue;
        bool later = sorted[i].line > sorted[i - 1].line;
        error_set(error, "it repeats the shape of line %zu; remove one, or give each an \"id\" of its own",
                  sorted[i - later].line);
        ok = note_bad_line(r, sorted[i - !later].line, error);
    }
    free(sorted);
    return ok;
}

// Their arrays have stopped moving.
static void point_at_arrays(shape_group *group) {
    size_t points = 0, holes = 0;
    for (size_t i = 0; i < group->shapes.count; i++) {
        vast_land_shape *shape = &group->shapes.items[i];
        shape->points = group->points.items + points;
        shape->hole_starts = shape->hole_count ? group->hole_starts.items + holes : NULL;
        points += shape->point_count;
        holes += shape->hole_count;
    }
}

bool shape_head_read(const world *w, const char *file, shape_head *head) {
    char line[4096];
    FILE *in = fopen(path_format("%s/%s", w->folder.root.text, file).text, "rb");
    bool ok = in && fgets(line, sizeof line, in);
    if (in)
        fclose(in);
    const char *start = ok ? line + text_bom_size(line, strlen(line)) : NULL;
    return ok && shape_head_parse(w, start, strlen(start), head, &(vast_error){0});
}

bool shape_group_read(const world *w, const char *file, shape_group *group, faults *found, vast_error *error) {
    *group = (shape_group){0};
    path whole = path_format("%s/%s", w->folder.root.text, file);
    struct stat status;
    if (stat(whole.text, &status) == 0 && status.st_size > MOST_SHAPE_FILE_BYTES)
        return fail(error, "%s is larger than the limit of %d MiB", file, MOST_SHAPE_FILE_BYTES >> 20);
    reading r = {.w = w, .file = file, .group = group, .found = found};
    bytes text = {0};
    bool ok = file_read(whole.text, &text, error) && lfs_refuse_pointer_bytes(file, text.items, text.count, error) &&
              conflicts_find(text.items, text.count, file, found, error) &&
              read_lines(&r, text.items + text_bom_size(text.items, text.count), text.items + text.count, error) &&
              find_repeats(&r, error);
    point_at_arrays(group);
    shape_outline_release(&r.outline);
    free(text.items);
    return ok;
}

void shape_group_release(shape_group *group) {
    free(group->shapes.items);
    free(group->lines.items);
    free(group->points.items);
    free(group->hole_starts.items);
}

// ---- All of them

bool shapes_each(const world *w, shape_group_visitor *visit, void *user, vast_error *error) {
    file_range files = shape_files(w);
    bool ok = true;
    for (size_t i = files.first; ok && i < files.first + files.count; i++) {
        const char *file = w->folder.listing.items[i].name;
        shape_group group = {0};
        ok = !is_shape_file(file) || (shape_group_read(w, file, &group, NULL, error) && visit(user, &group, error));
        shape_group_release(&group);
    }
    return ok;
}

typedef struct use_search {
    shape_use use;
    size_t index;
    messages *names;
} use_search;

static bool is_use(const use_search *search, const vast_land_shape *shape) {
    return search->use == USE_OF_SPECIES ? shape->only_species == search->index + 1
                                         : shape->effects & VAST_EFFECT_MATERIAL && shape->material == search->index;
}

static bool note_use(void *user, const shape_group *group, vast_error *error) {
    (void)error;
    const use_search *search = user;
    bool uses = is_use(search, &group->head.effects);
    for (size_t i = 0; !uses && i < group->shapes.count; i++)
        uses = is_use(search, &group->shapes.items[i]);
    if (uses)
        PUSH(*search->names, memory_granted(strdup(group->head.name)));
    return true;
}

bool shapes_using(const world *w, shape_use use, size_t index, messages *names, vast_error *error) {
    return shapes_each(w, note_use, &(use_search){use, index, names}, error);
}

bool shapes_remove(world *w, const char *name, vast_error *error) {
    char spelt[WORLD_NAME_SIZE];
    TRY(text_name(name, spelt, sizeof spelt, error));
    path file = shape_file_name(spelt);
    if (listing_has(&w->folder.listing, file.text))
        return folder_stage_removal(&w->folder, file.text, error);
    file_range files = shape_files(w);
    shape_head *heads = allocate(files.count, sizeof *heads);
    name_search search = {.given = spelt};
    for (size_t i = 0; i < files.count; i++)
        if (shape_head_read(w, w->folder.listing.items[files.first + i].name, &heads[i]))
            name_search_offer(&search, heads[i].name);
    error_set(error, "the world has no shape \"%s\"%s", spelt, name_search_hint(&search).text);
    free(heads);
    return false;
}
