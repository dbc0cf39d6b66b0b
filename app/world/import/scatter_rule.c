#include "world/import/scatter_rule.h"
#include "world/geo/crs.h"
#include "world/manifest/density_images.h"
#include "world/manifest/fields.h"
#include "world/manifest/manifest.h"
#include "world/terrain/heightfield.h"

#include <math.h>
#include <string.h>

#define USUAL_BARE_SHARE 0.3

static bool find_area(const world *w, const double given[4], const vast_layout *layout, double area[4],
                      vast_error *error) {
    if (!isnan(given[0]))
        return geo_convert_area(w->terrain_crs, w->crs, given, area, error);
    // So that an image of the terrain's size has a pixel on each sample.
    area[0] = w->map_x + layout->corner_x_m - layout->spacing_m / 2;
    area[3] = w->map_y - layout->corner_z_m + layout->spacing_m / 2;
    area[2] = area[0] + (double)layout->columns * layout->spacing_m;
    area[1] = area[3] - (double)layout->rows * layout->spacing_m;
    return layout->columns || fail(error, "the world has no terrain for the image to cover; give --image-area");
}

static void report(const world *w, const vast_scatter_rule *rule, const vast_layout *layout) {
    const world_species *species = &w->species.items[rule->species];
    size_t rules = 0;
    for (size_t i = 0; i < w->rules.count; i++)
        rules += w->rules.items[i].species == rule->species;
    if (rules > 1)
        notice("%s now has %zu rules, which add up; to change one, edit world.json", species->name, rules);
    if (!*species->model)
        notice("%s has no model, so it grows as a built-in tree", species->name);
    if (layout->columns)
        notice("up to %.0f plants, none of them stored", floor(heightfield_hectares(layout) * rule->per_hectare));
}

uint64_t scatter_rule_key(json_t *entry, uint64_t seed) {
    json_t *rest = json_copy(entry);
    json_object_del(rest, "key");
    char *text = memory_granted(json_dumps(rest, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(12)));
    uint64_t key = vast_hash(seed, text, strlen(text));
    free(text);
    json_decref(rest);
    return key;
}

static bool is_taken(const world *w, uint64_t key) {
    for (size_t i = 0; i < w->rules.count; i++)
        if (w->rules.items[i].key == key)
            return true;
    return false;
}

static bool add_rule(world *w, vast_scatter_rule rule, vast_error *error) {
    rule.struct_size = sizeof rule;
    rule.version = 1;
    json_t *entry = rule_to_json(w, &rule);
    uint64_t seed = 0;
    do
        rule.key = scatter_rule_key(entry, seed++);
    while (is_taken(w, rule.key));
    json_decref(entry);
    PUSH(w->rules, rule);
    return manifest_check(w, error);
}

bool scatter_add(world *w, const scatter_options *options, vast_error *error) {
    vast_scatter_rule rule = options->rule;
    if (!options->image && !isnan(options->area[0]))
        return fail_usage(error, "--image-area needs --density-image");
    if (rule.bare_share != 0 && rule.clump_m == 0)
        return fail_usage(error, "--bare needs --clump");
    if (rule.fade_m != 0 && options->altitude_m[0] == options->altitude_m[1])
        return fail_usage(error, "--fade needs --altitude");
    size_t species;
    vast_layout layout;
    TRY(world_species_named(w, options->species, &species, error) && heightfield_layout(w, &layout, error));
    if (options->image) {
        double area[4];
        TRY(find_area(w, options->area, &layout, area, error));
        world_anchor(w, area[0], area[1]);
        TRY(image_add(w, options->image, area, &rule.image, error));
    }
    rule.species = (uint32_t)species;
    rule.min_scale = options->scale[0], rule.max_scale = options->scale[1];
    rule.min_tilt = options->tilt_deg[0] * DEGREE, rule.max_tilt = options->tilt_deg[1] * DEGREE;
    rule.min_altitude_m = options->altitude_m[0], rule.max_altitude_m = options->altitude_m[1];
    if (rule.clump_m != 0 && rule.bare_share == 0)
        rule.bare_share = USUAL_BARE_SHARE;
    TRY(add_rule(w, rule, error));
    report(w, &rule, &layout);
    return true;
}
