#include "world/import/scatter_rule.h"
#include "world/import/image_area.h"
#include "world/import/scatter_room.h"
#include "world/manifest/density_images.h"
#include "world/manifest/fields.h"
#include "world/manifest/manifest.h"
#include "world/manifest/materials.h"
#include "world/terrain/heightfield.h"

#include <math.h>
#include <string.h>

#define USUAL_BARE_SHARE 0.3

static void report(const world *w, const vast_scatter_rule *rule, const vast_layout *layout) {
    const world_species *species = &w->species.items[rule->species];
    size_t rules = 0;
    for (size_t i = 0; i < w->rules.count; i++)
        rules += w->rules.items[i].species == rule->species;
    if (rules > 1)
        notice("%s now has %zu rules, which add up; to change one, edit world.json", species->name, rules);
    if (!*species->model)
        notice("%s has no model, so it grows as a built-in tree", species->name);
    const double per_hectare = scatter_room_report(w, rule);
    if (layout->columns)
        notice("up to %.0f plants, none of them stored", floor(heightfield_hectares(layout) * per_hectare));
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
    rule.version = VAST_SCATTER_VERSION;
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
    for (size_t i = 0, material; i < options->material_count; i++) {
        TRY(world_material_named(w, options->materials[i], &material, error));
        rule.materials |= UINT64_C(1) << material;
    }
    if (options->image) {
        double area[4];
        TRY(image_area_find(w, options->coords, options->area, area, error));
        TRY(image_add(w, options->image, area, &rule.image, error));
    }
    rule.species = (uint32_t)species;
    rule.min_scale = options->scale[0], rule.max_scale = options->scale[1];
    rule.min_tilt = options->tilt_deg[0] * DEGREE, rule.max_tilt = options->tilt_deg[1] * DEGREE;
    rule.min_altitude_m = options->altitude_m[0], rule.max_altitude_m = options->altitude_m[1];
    rule.min_depth_m = options->depth_m[0], rule.max_depth_m = options->depth_m[1];
    if (rule.clump_m != 0 && rule.bare_share == 0)
        rule.bare_share = USUAL_BARE_SHARE;
    TRY(add_rule(w, rule, error));
    report(w, &w->rules.items[w->rules.count - 1], &layout);
    return true;
}
