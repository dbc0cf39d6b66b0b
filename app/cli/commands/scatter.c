#include "cli/commands.h"
#include "cli/commit.h"
#include "world/heightfield.h"

static bool scatter(world *w, const char *name, double per_hectare, vast_error *error) {
    size_t species;
    vast_layout layout;
    TRY(world_species_named(w, name, &species, error) && world_add_rule(w, species, per_hectare, error) &&
        heightfield_layout(w, &layout, error));
    if (!*w->species.items[species].model)
        notice("%s has no model, so it grows as a built-in tree", name);
    if (layout.columns)
        notice("about %.0f plants, none of them stored", (double)(layout.columns - 1) * (double)(layout.rows - 1) *
                                                             layout.spacing_m * layout.spacing_m / 1e4 * per_hectare);
    return true;
}

static int run_scatter(const invocation *call) {
    const char *name, *species;
    double per_hectare;
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "the world's folder", true},
        {"--species", "NAME", read_text, &species, "what grows", true},
        {"--per-hectare", "N", read_positive, &per_hectare, "how densely", true},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return command_commit(&w, world_open(&w, name, false, &error) && scatter(&w, species, per_hectare, &error), &error);
}

const command scatter_command = {"scatter", run_scatter, "Adds a rule that grows a species all over a world."};
