#include "cli/commands.h"
#include "cli/commit.h"
#include "cli/places.h"
#include "world/import/scatter_rule.h"

#include <math.h>

static bool read_range(const char *text, void *out, vast_error *error) {
    double *range = out;
    return read_list(text, read_number, range, 2, error) &&
           ((range[0] >= 0 && range[0] <= range[1]) || fail(error, "MIN must be from 0 to MAX"));
}

static bool read_rising_lengths(const char *text, void *out, vast_error *error) {
    double *range = out;
    return read_lengths(text, range, error) && (range[0] < range[1] || fail(error, "MIN must be less than MAX"));
}

static bool read_depths(const char *text, void *out, vast_error *error) {
    const double *range = out;
    return read_rising_lengths(text, out, error) && (range[1] >= 0 || fail(error, "MAX must not be negative"));
}

static bool read_material(const char *text, void *out, vast_error *error) {
    scatter_options *how = out;
    if (how->material_count == COUNT_OF(how->materials))
        return fail(error, "a world has at most %d materials", VAST_MAX_MATERIALS);
    how->materials[how->material_count++] = text;
    return true;
}

static bool read_slope(const char *text, void *out, vast_error *error) {
    double degrees;
    TRY(read_positive(text, &degrees, error));
    *(double *)out = tan(degrees * DEGREE);
    return degrees < 90 || fail(error, "it must be less than 90 degrees");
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
        {"--altitude", "MIN,MAX", read_rising_lengths, how.altitude_m, "the heights that they grow between", false},
        {"--fade", "D", read_length, &how.rule.fade_m, "how far inside those heights they thin out", false},
        {"--material", "NAME", read_material, &how, "the ground that they grow on; give it again for more", false},
        {"--depth", "MIN,MAX", read_depths, how.depth_m,
         "they grow under water this deep; a MIN below 0 takes in dry ground (default: only dry ground)", false},
        {"--clump", "D", read_size, &how.rule.clump_m, "the size of stands and clearings", false},
        {"--bare", "SHARE", read_positive, &how.rule.bare_share, "how much of the ground is clearing (default: 0.3)",
         false},
        {"--density-image", "F.png", read_text, &how.image, "white is the full density, black none; north is up",
         false},
        {"--image-area", "W,S,E,N", read_corners, how.area, "what it covers (default: the terrain)", false},
        COORDS_OPTION(&how.coords),
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return command_commit(&w, world_open(&w, name, false, &error) && scatter_add(&w, &how, &error), &error);
}

const command scatter_command = {"scatter", run_scatter, "Adds a rule that grows a species all over a world."};
