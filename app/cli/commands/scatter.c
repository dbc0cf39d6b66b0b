#include "cli/commands.h"
#include "cli/commit.h"
#include "world/folder/images.h"
#include "world/terrain/heightfield.h"

#include <math.h>
#include <string.h>

#define USUAL_BARE_SHARE 0.3

typedef struct scatter_options {
    const char *species, *image;
    vast_scatter_rule rule;
    double scale[2], tilt_deg[2], altitude_m[2];
    double area[4]; // West, south, east, north. NaN: the terrain's.
} scatter_options;

static bool read_numbers(const char *text, double *out, size_t count, vast_error *error) {
    path copy = path_format("%s", text);
    char *rest = copy.text;
    size_t read = 0;
    while (rest && read < count)
        TRY(read_number(strsep(&rest, ","), &out[read++], error));
    return (read == count && !rest) || fail(error, "it takes %zu numbers with commas between them", count);
}

static bool read_range(const char *text, void *out, vast_error *error) {
    double *range = out;
    return read_numbers(text, range, 2, error) &&
           ((range[0] >= 0 && range[0] <= range[1]) || fail(error, "MIN must be from 0 to MAX"));
}

static bool read_altitudes(const char *text, void *out, vast_error *error) {
    double *range = out;
    return read_lengths(text, range, error) && (range[0] < range[1] || fail(error, "MIN must be less than MAX"));
}

static bool read_area(const char *text, void *out, vast_error *error) {
    double *area = out;
    return read_numbers(text, area, 4, error) && ((area[0] < area[2] && area[1] < area[3]) ||
                                                  fail(error, "west must be less than east, and south than north"));
}

static bool read_slope(const char *text, void *out, vast_error *error) {
    double degrees;
    TRY(read_positive(text, &degrees, error));
    *(double *)out = tan(degrees * DEGREE);
    return degrees < 90 || fail(error, "it must be less than 90 degrees");
}

static bool add_image(world *w, scatter_options *how, const vast_layout *layout, vast_error *error) {
    if (isnan(how->area[0]) && !layout->columns)
        return fail(error, "the world has no terrain for the image to cover; give --image-area");
    if (isnan(how->area[0])) {
        // So that an image of the terrain's size has a pixel on each sample.
        how->area[0] = w->map_x + layout->corner_x_m - layout->spacing_m / 2;
        how->area[3] = w->map_y - layout->corner_z_m + layout->spacing_m / 2;
        how->area[2] = how->area[0] + (double)layout->columns * layout->spacing_m;
        how->area[1] = how->area[3] - (double)layout->rows * layout->spacing_m;
    }
    world_anchor(w, how->area[0], how->area[1]);
    return image_add(w, how->image, how->area, &how->rule.image, error);
}

static bool scatter(world *w, scatter_options *how, vast_error *error) {
    vast_scatter_rule *rule = &how->rule;
    size_t species;
    vast_layout layout;
    if (!how->image && !isnan(how->area[0]))
        return fail(error, "--image-area needs --density-image");
    if (rule->bare_share != 0 && rule->clump_m == 0)
        return fail(error, "--bare needs --clump");
    if (rule->clump_m != 0 && rule->bare_share == 0)
        rule->bare_share = USUAL_BARE_SHARE;
    TRY(world_species_named(w, how->species, &species, error) && heightfield_layout(w, &layout, error));
    TRY(!how->image || add_image(w, how, &layout, error));
    rule->species = (uint32_t)species;
    rule->min_scale = how->scale[0], rule->max_scale = how->scale[1];
    rule->min_tilt = how->tilt_deg[0] * DEGREE, rule->max_tilt = how->tilt_deg[1] * DEGREE;
    rule->min_altitude_m = how->altitude_m[0], rule->max_altitude_m = how->altitude_m[1];
    TRY(world_add_rule(w, *rule, error));
    if (!*w->species.items[species].model)
        notice("%s has no model, so it grows as a built-in tree", how->species);
    if (layout.columns)
        notice("up to %.0f plants, none of them stored", (double)(layout.columns - 1) * (double)(layout.rows - 1) *
                                                             layout.spacing_m * layout.spacing_m / 1e4 *
                                                             rule->per_hectare);
    return true;
}

static int run_scatter(const invocation *call) {
    const char *name;
    scatter_options how = {.scale = {0.7, 1.25}, .area = {NAN}};
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "the world's folder", true},
        {"--species", "NAME", read_text, &how.species, "what grows", true},
        {"--per-hectare", "N", read_positive, &how.rule.per_hectare, "how densely", true},
        {"--spacing", "D", read_size, &how.rule.spacing_m, "the least distance between two of them", false},
        {"--scale", "MIN,MAX", read_range, how.scale, "their sizes (default: 0.7,1.25)", false},
        {"--tilt", "MIN,MAX", read_range, how.tilt_deg, "degrees from upright", false},
        {"--max-slope", "DEGREES", read_slope, &how.rule.max_slope, "the steepest ground that they grow on", false},
        {"--altitude", "MIN,MAX", read_altitudes, how.altitude_m, "the heights that they grow between", false},
        {"--fade", "D", read_length, &how.rule.fade_m, "how far inside those heights they thin out", false},
        {"--clump", "D", read_size, &how.rule.clump_m, "the size of stands and clearings", false},
        {"--bare", "SHARE", read_positive, &how.rule.bare_share, "how much of the ground is clearing (default: 0.3)",
         false},
        {"--density-image", "F.png", read_text, &how.image, "white is the full density, black none; north is up",
         false},
        {"--image-area", "W,S,E,N", read_area, how.area, "what it covers of the map (default: the terrain)", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return command_commit(&w, world_open(&w, name, false, &error) && scatter(&w, &how, &error), &error);
}

const command scatter_command = {"scatter", run_scatter, "Adds a rule that grows a species all over a world."};
