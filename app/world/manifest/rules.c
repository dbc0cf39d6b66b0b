// An entry of "rules" in world.json.
#include "world/manifest/fields.h"
#include "world/manifest/manifest.h"

#include <math.h>

static const struct {
    const char *name;
    size_t offset;
    double unit;
} numbers[] = {{"per_hectare", offsetof(vast_scatter_rule, per_hectare), 1},
               {"spacing_m", offsetof(vast_scatter_rule, spacing_m), 1},
               {"min_scale", offsetof(vast_scatter_rule, min_scale), 1},
               {"max_scale", offsetof(vast_scatter_rule, max_scale), 1},
               {"min_tilt_deg", offsetof(vast_scatter_rule, min_tilt), DEGREE},
               {"max_tilt_deg", offsetof(vast_scatter_rule, max_tilt), DEGREE},
               {"max_slope", offsetof(vast_scatter_rule, max_slope), 1},
               {"min_altitude_m", offsetof(vast_scatter_rule, min_altitude_m), 1},
               {"max_altitude_m", offsetof(vast_scatter_rule, max_altitude_m), 1},
               {"fade_m", offsetof(vast_scatter_rule, fade_m), 1},
               {"clump_m", offsetof(vast_scatter_rule, clump_m), 1},
               {"bare_share", offsetof(vast_scatter_rule, bare_share), 1}};

static double *number_of(vast_scatter_rule *rule, size_t index) {
    return (double *)((char *)rule + numbers[index].offset);
}

static bool read_image(world *w, json_t *entry, vast_error *error) {
    world_image image;
    const char *file;
    TRY(field_unpack(entry, error, "{s:s, s:F, s:F, s:F, s:F}", "file", &file, "west", &image.west, "south",
                     &image.south, "east", &image.east, "north", &image.north));
    TRY(field_file_name(image.file, file, error));
    if (!(image.west < image.east && image.south < image.north))
        return fail(error, "west must be less than east, and south less than north");
    PUSH(w->images, image);
    return true;
}

bool rule_from_json(world *w, json_t *entry, vast_error *error) {
    vast_scatter_rule rule = {.struct_size = sizeof rule};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const json_t *number = json_object_get(entry, numbers[i].name);
        if (number && !json_is_number(number))
            return fail(error, "%s must be a number", numbers[i].name);
        *number_of(&rule, i) = json_number_value(number) * numbers[i].unit;
        json_object_del(entry, numbers[i].name);
    }
    const char *key, *species_key;
    json_int_t version;
    json_t *image = NULL;
    size_t species;
    TRY(field_unpack(entry, error, "{s:s, s:I, s:s, s?o}", "key", &key, "version", &version, "species", &species_key,
                     "image", &image));
    TRY(key_parse(key, &rule.key, error) && world_species_keyed(w, species_key, &species, error));
    if (version < 0 || version > VAST_SCATTER_VERSION)
        return fail(error, "it has version %lld, and this vast grows rules up to %d; use a newer vast", version,
                    VAST_SCATTER_VERSION);
    for (size_t i = 0; i < w->rules.count; i++)
        if (w->rules.items[i].key == rule.key)
            return fail(error, "another rule has the key %s, so their plants would share ids and places", key);
    rule.version = (uint32_t)version;
    rule.species = (uint32_t)species;
    TRY(manifest_check_rules(w, &rule, 1, error));
    if (image && !read_image(w, image, error))
        return blame(error, "\"image\"");
    rule.image = image ? w->images.count : 0;
    PUSH(w->rules, rule);
    return true;
}

json_t *rule_to_json(const world *w, const vast_scatter_rule *rule) {
    json_t *entry = json_pack("{s:o, s:i, s:o}", "key", key_json(rule->key), "version", (int)rule->version, "species",
                              key_json(w->species.items[rule->species].key));
    vast_scatter_rule copy = *rule;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (*number_of(&copy, i) != 0)
            json_object_set_new(entry, numbers[i].name, json_real(*number_of(&copy, i) / numbers[i].unit));
    if (rule->image) {
        const world_image *image = &w->images.items[rule->image - 1];
        json_object_set_new(entry, "image",
                            json_pack("{s:s, s:f, s:f, s:f, s:f}", "file", image->file, "west", image->west, "south",
                                      image->south, "east", image->east, "north", image->north));
    }
    return entry;
}
