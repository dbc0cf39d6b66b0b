// An entry of "rules" in world.json.
#include "world/manifest/density_images.h"
#include "world/manifest/fields.h"
#include "world/manifest/manifest.h"
#include "world/manifest/materials.h"

#include <math.h>

// How a number of the file stands to that of the rule.
typedef enum measure { AS_IT_IS, ANGLE, SLOPE } measure;

static const struct {
    const char *name;
    size_t offset;
    measure measure;
} numbers[] = {{"per_hectare", offsetof(vast_scatter_rule, per_hectare), AS_IT_IS},
               {"spacing_m", offsetof(vast_scatter_rule, spacing_m), AS_IT_IS},
               {"min_scale", offsetof(vast_scatter_rule, min_scale), AS_IT_IS},
               {"max_scale", offsetof(vast_scatter_rule, max_scale), AS_IT_IS},
               {"min_tilt_deg", offsetof(vast_scatter_rule, min_tilt), ANGLE},
               {"max_tilt_deg", offsetof(vast_scatter_rule, max_tilt), ANGLE},
               {"max_slope_deg", offsetof(vast_scatter_rule, max_slope), SLOPE},
               {"min_altitude_m", offsetof(vast_scatter_rule, min_altitude_m), AS_IT_IS},
               {"max_altitude_m", offsetof(vast_scatter_rule, max_altitude_m), AS_IT_IS},
               {"fade_m", offsetof(vast_scatter_rule, fade_m), AS_IT_IS},
               {"min_depth_m", offsetof(vast_scatter_rule, min_depth_m), AS_IT_IS},
               {"max_depth_m", offsetof(vast_scatter_rule, max_depth_m), AS_IT_IS},
               {"clump_m", offsetof(vast_scatter_rule, clump_m), AS_IT_IS},
               {"bare_share", offsetof(vast_scatter_rule, bare_share), AS_IT_IS}};

static double *number_of(vast_scatter_rule *rule, size_t index) {
    return (double *)((char *)rule + numbers[index].offset);
}

static bool from_degrees(vast_scatter_rule *rule, size_t index, vast_error *error) {
    double *number = number_of(rule, index);
    if (numbers[index].measure == SLOPE && !(*number >= 0 && *number < 90))
        return fail(error, "%s must be from 0 to under 90", numbers[index].name);
    *number = numbers[index].measure == SLOPE ? tan(*number * DEGREE) : *number * DEGREE;
    return true;
}

// Degrees are rounded, so that they come back as they were typed. A slope stays under the vertical.
static double as_in_file(vast_scatter_rule rule, size_t index) {
    const double steps = 1e9, number = *number_of(&rule, index);
    if (numbers[index].measure == SLOPE)
        return fmin(round(atan(number) / DEGREE * steps), 90 * steps - 1) / steps;
    return numbers[index].measure == ANGLE ? round(number / DEGREE * steps) / steps : number;
}

static bool read_materials(const world *w, json_t *list, vast_scatter_rule *rule, vast_error *error) {
    if (!json_array_size(list))
        return fail(error, "it is empty; for a rule that grows on any ground, leave it out");
    for (size_t i = 0, material; i < json_array_size(list); i++) {
        uint64_t key;
        TRY(field_read(json_array_get(list, i), (field){"key", FIELD_KEY, &key, true}, error) &&
            world_material_keyed(w, key, &material, error));
        rule->materials |= UINT64_C(1) << material;
    }
    return true;
}

// In the order of their keys, so that the text stays the same when materials change places.
static json_t *materials_to_json(const world *w, uint64_t set) {
    json_t *list = json_array();
    while (set) {
        size_t least = SIZE_MAX;
        for (size_t i = 0; i < w->materials.count; i++)
            if (set >> i & 1 &&
                (least == SIZE_MAX || w->materials.items[i].ground.key < w->materials.items[least].ground.key))
                least = i;
        if (least == SIZE_MAX)
            break;
        json_array_append_new(list, key_json(w->materials.items[least].ground.key));
        set ^= UINT64_C(1) << least;
    }
    return list;
}

static bool read_fields(const world *w, json_t *entry, vast_scatter_rule *rule, json_t **image, vast_error *error) {
    enum { NAMED = 5 };
    const char *species_key = "";
    uint64_t version = 0;
    json_t *materials = NULL;
    field fields[NAMED + COUNT_OF(numbers)] = {{"version", FIELD_WHOLE, &version, true},
                                               {"key", FIELD_KEY, &rule->key, true},
                                               {"species", FIELD_TEXT, &species_key, true},
                                               {"materials", FIELD_LIST, &materials, false},
                                               {"image", FIELD_OBJECT, image, false}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        fields[NAMED + i] = (field){numbers[i].name, FIELD_NUMBER, number_of(rule, i), false};
    TRY(field_read(json_object_get(entry, "version"), fields[0], error));
    if (version > VAST_SCATTER_VERSION)
        return fail(error, "it has version %llu, and this vast grows rules up to %d; use a newer vast",
                    (unsigned long long)version, VAST_SCATTER_VERSION);
    size_t species;
    TRY(fields_read(entry, fields, COUNT_OF(fields), error) && world_species_keyed(w, species_key, &species, error));
    rule->version = (uint32_t)version;
    rule->species = (uint32_t)species;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        TRY(numbers[i].measure == AS_IT_IS || from_degrees(rule, i, error));
    return !materials || read_materials(w, materials, rule, error) || blame(error, "\"materials\"");
}

bool rule_from_json(world *w, json_t *entry, vast_error *error) {
    vast_scatter_rule rule = {.struct_size = sizeof rule};
    json_t *image = NULL;
    TRY(read_fields(w, entry, &rule, &image, error));
    key_text key = key_format(rule.key);
    for (size_t i = 0; i < w->rules.count; i++)
        if (w->rules.items[i].key == rule.key)
            return fail(error, "another rule has the key %s, so their plants would share ids and places", key.text);
    TRY(manifest_check_rules(w, &rule, 1, error));
    TRY(!image || image_from_json(w, image, &rule.image, error));
    PUSH(w->rules, rule);
    return true;
}

json_t *rule_to_json(const world *w, const vast_scatter_rule *rule) {
    json_t *entry = json_pack("{s:o, s:i, s:o}", "key", key_json(rule->key), "version", (int)rule->version, "species",
                              key_json(w->species.items[rule->species].key));

    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (as_in_file(*rule, i) != 0)
            json_object_set_new(entry, numbers[i].name, json_real(as_in_file(*rule, i)));
    if (rule->materials)
        json_object_set_new(entry, "materials", materials_to_json(w, rule->materials));
    if (rule->image)
        json_object_set_new(entry, "image", image_to_json(w, rule->image));
    return entry;
}
