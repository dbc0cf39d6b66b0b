#include "world/import/shape.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/commit.h"
#include "cli/places.h"
#include "cli/shape_effects.h"

#include <string.h>

typedef struct where {
    const char *lists[VAST_OUTLINE_STROKE + 1]; // For each kind of outline.
    double width_m;
} where;

typedef ARRAY(double) numbers;

static bool read_numbers(const char *text, numbers *out, vast_error *error) {
    char *copy = memory_granted(strdup(text));
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        const char *item = strsep(&rest, ",");
        double value;
        ok = number_parse(item, &value) || read_signed_length(item, &value, error) ||
             fail(error, "its value %zu, \"%.40s\", is not a finite number or a length", out->count + 1, item);
        PUSH(*out, value);
    }
    free(copy);
    return ok;
}

static bool take_points(const numbers *values, shape_outline *outline, vast_error *error) {
    bool is_disc = outline->kind == VAST_OUTLINE_DISC;
    if (is_disc ? values->count != 3 : values->count % 2)
        return fail_usage(error, is_disc ? "it takes X,Y,RADIUS" : "it takes an X and a Y for each point");
    for (size_t i = 0; i + 1 < values->count; i += 2)
        PUSH(outline->points, (outline_point){values->items[i], values->items[i + 1]});
    if (is_disc)
        outline->radius_m = values->items[2];
    return true;
}

static bool read_outline(const where *given, const shape_effects *effects, shape_outline *outline, vast_error *error) {
    size_t kinds = 0;
    for (uint32_t i = 0; i < COUNT_OF(given->lists); i++)
        if (given->lists[i])
            outline->kind = i, kinds++;
    if (kinds != 1)
        return fail_usage(error, "say where it is, with one of --disc, --polygon, --path and --stroke");
    const char *name = shape_outline_name(outline->kind);
    bool is_line = outline->kind == VAST_OUTLINE_PATH || outline->kind == VAST_OUTLINE_STROKE;
    if (is_line && given->width_m == 0)
        return fail_usage(error, "--%s needs --width", name);
    if (!is_line && (given->width_m != 0 || effects->grade))
        return fail_usage(error, "%s is for --path and --stroke", effects->grade ? "--grade" : "--width");
    outline->radius_m = given->width_m / 2;
    numbers values = {0};
    bool ok = read_numbers(given->lists[outline->kind], &values, error) && take_points(&values, outline, error);
    free(values.items);
    return ok || blame(error, "--%s", name);
}

static int run_shape(const invocation *call) {
    const char *name;
    where given = {0};
    shape_options how = {.effects = NO_SHAPE_EFFECTS};
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "the world's folder", true},
        {"--disc", "X,Y,RADIUS", read_text, &given.lists[VAST_OUTLINE_DISC], "where: all within a circle", false},
        {"--polygon", "X,Y,X,Y,...", read_text, &given.lists[VAST_OUTLINE_POLYGON],
         "where: all within three corners or more", false},
        {"--path", "X,Y,X,Y,...", read_text, &given.lists[VAST_OUTLINE_PATH],
         "where: along a smooth curve through these", false},
        {"--stroke", "X,Y,X,Y,...", read_text, &given.lists[VAST_OUTLINE_STROKE],
         "where: along straight lines through these", false},
        {"--width", "D", read_size, &given.width_m, "of a path or a stroke", false},
        SHAPE_EFFECT_OPTIONS(how.effects),
        {"--name", "NAME", read_text, &how.name,
         "replaces any shape of this name (default: a new one, which is printed)", false},
        COORDS_OPTION(&how.coords)};
    arguments_read_once(call, options, COUNT_OF(options));
    world w = {.folder.lock = -1};
    shape_outcome done = {0};
    vast_error error;
    bool ok = read_outline(&given, &how.effects, &how.outline, &error) && world_open(&w, name, false, &error) &&
              shape_add(&w, &how, &done, &error);
    shape_outline_release(&how.outline);
    int status = command_commit(&w, ok, &error);
    if (status)
        return status;
    notice("%s the shape \"%s\"", done.replaced ? "replaced" : "added", done.name);
    if (!how.name)
        puts(done.name);
    return command_outcome(true, &error);
}

const command shape_command = {"shape", run_shape, "Levels, clears, paints or floods a part of a world."};
