#include "world/manifest/materials.h"
#include "base/name_search.h"
#include "world/manifest/density_images.h"
#include "world/manifest/fields.h"
#include "world/text.h"

#include <math.h>
#include <string.h>

bool world_material_named(const world *w, const char *name, size_t *index, vast_error *error) {
    char spelt[WORLD_NAME_SIZE];
    TRY(text_name(name, spelt, sizeof spelt, error));
    name_search search = {.given = spelt};
    for (*index = 0; *index < w->materials.count; ++*index) {
        if (strcmp(w->materials.items[*index].name, spelt) == 0)
            return true;
        name_search_offer(&search, w->materials.items[*index].name);
    }
    return fail(error, "the world has no material \"%s\"%s", spelt, name_search_hint(&search).text);
}

bool world_material_keyed(const world *w, uint64_t key, size_t *index, vast_error *error) {
    for (*index = 0; *index < w->materials.count; ++*index)
        if (w->materials.items[*index].ground.key == key)
            return true;
    return fail(error, "no material has the key %s", key_format(key).text);
}

void material_set_slopes(vast_ground_material *ground, const double degrees[2]) {
    ground->min_slope = tan(degrees[0] * DEGREE);
    ground->max_slope = degrees[1] < 90 ? tan(degrees[1] * DEGREE) : 0;
}

static bool has_limits(const world_material *material) {
    const vast_ground_material *ground = &material->ground;
    return ground->min_slope != 0 || ground->max_slope != 0 || ground->min_altitude_m != 0 ||
           ground->max_altitude_m != 0 || ground->image;
}

bool material_covers_all(const world_material *material) {
    return !material->ground.only_painted && !has_limits(material);
}

static void swap_with_next(world *w, size_t index) {
    world_material *pair = &w->materials.items[index], first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
    for (size_t i = 0; i < w->rules.count; i++) {
        uint64_t *bits = &w->rules.items[i].materials;
        if ((*bits >> index ^ *bits >> (index + 1)) & 1)
            *bits ^= (uint64_t)3 << index;
    }
}

bool world_material_put(world *w, const world_material *material, size_t *index, vast_error *error) {
    if (!world_material_keyed(w, material->ground.key, index, error)) {
        if (w->materials.count == VAST_MAX_MATERIALS)
            return fail(error, "a world has at most %d materials", VAST_MAX_MATERIALS);
        PUSH(w->materials, *material);
    }
    w->materials.items[*index] = *material;
    if (*index && material_covers_all(material) && material_covers_all(w->materials.items))
        w->materials.items[*index].ground.only_painted = true;
    while (*index && material_covers_all(&w->materials.items[*index]))
        swap_with_next(w, --*index);
    return true;
}

void world_material_remove(world *w, size_t index) {
    for (; index + 1 < w->materials.count; index++)
        swap_with_next(w, index);
    w->materials.count--;
}

bool colour_parse(const char *text, uint8_t colour[3], vast_error *error) {
    const char *digits = text + (*text == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        return fail(error, "\"%s\" is not a colour, such as #c2b280", text);
    unsigned long bits = strtoul(digits, NULL, 16);
    for (int i = 0; i < 3; i++)
        colour[i] = (uint8_t)(bits >> (16 - 8 * i));
    return true;
}

// ---- An entry of "materials" in world.json

static bool set_limits(vast_ground_material *ground, const double slope_deg[2], const double altitude_m[2],
                       vast_error *error) {
    if (!(slope_deg[0] >= 0 && slope_deg[0] < slope_deg[1] && slope_deg[1] <= 90))
        return fail(error, "min_slope_deg and max_slope_deg must rise, within 0 to 90");
    material_set_slopes(ground, slope_deg);
    if (isnan(altitude_m[0]) && isnan(altitude_m[1]))
        return true;
    ground->min_altitude_m = isnan(altitude_m[0]) ? -MAP_HEIGHT_M : altitude_m[0];
    ground->max_altitude_m = isnan(altitude_m[1]) ? MAP_HEIGHT_M : altitude_m[1];
    return (-MAP_HEIGHT_M <= ground->min_altitude_m && ground->min_altitude_m < ground->max_altitude_m &&
            ground->max_altitude_m <= MAP_HEIGHT_M) ||
           fail(error, "min_altitude_m and max_altitude_m must rise, within %g m of zero", MAP_HEIGHT_M);
}

static bool read_fields(json_t *entry, world_material *material, json_t **image, vast_error *error) {
    vast_ground_material *ground = &material->ground;
    const char *name = "", *colour = NULL;
    double slope_deg[] = {0, 90}, altitude_m[] = {NAN, NAN}, grass_share = NAN;
    bool painted = false;
    const field fields[] = {{"key", FIELD_KEY, &ground->key, true},
                            {"name", FIELD_TEXT, &name, true},
                            {"texture", FIELD_FILE, material->texture, false},
                            {"repeat_m", FIELD_NUMBER, &material->repeat_m, false},
                            {"colour", FIELD_TEXT, &colour, false},
                            {"grass_share", FIELD_NUMBER, &grass_share, false},
                            {"painted", FIELD_FLAG, &painted, false},
                            {"min_slope_deg", FIELD_NUMBER, &slope_deg[0], false},
                            {"max_slope_deg", FIELD_NUMBER, &slope_deg[1], false},
                            {"min_altitude_m", FIELD_NUMBER, &altitude_m[0], false},
                            {"max_altitude_m", FIELD_NUMBER, &altitude_m[1], false},
                            {"fade_m", FIELD_NUMBER, &ground->fade_m, false},
                            {"image", FIELD_OBJECT, image, false}};
    TRY(fields_read(entry, fields, COUNT_OF(fields), error) &&
        text_name(name, material->name, sizeof material->name, error) &&
        (*material->name || fail(error, "its name is empty")) &&
        (!colour || colour_parse(colour, material->colour, error)) && set_limits(ground, slope_deg, altitude_m, error));
    material->has_colour = colour;
    ground->only_painted = painted;
    ground->bare_share = 1 - (isnan(grass_share) ? material_guess_from(material->name).grass_share : grass_share);
    if (grass_share < 0 || grass_share > 1)
        return fail(error, "grass_share is from 0 to 1");
    return (fmin(material->repeat_m, ground->fade_m) >= 0 &&
            fmax(material->repeat_m, ground->fade_m) <= MAP_HEIGHT_M) ||
           fail(error, "repeat_m and fade_m are from 0 to %g", MAP_HEIGHT_M);
}

bool material_from_json(world *w, json_t *entry, vast_error *error) {
    world_material material = {.ground.struct_size = sizeof material.ground};
    json_t *image = NULL;
    size_t index;
    bool ok = read_fields(entry, &material, &image, error) &&
              (!image || image_from_json(w, image, &material.ground.image, error));
    for (size_t i = 0; i < w->materials.count; i++) {
        const world_material *other = &w->materials.items[i];
        if (other->ground.key == material.ground.key)
            return ok && fail(error, "the material \"%s\" has the same key", other->name);
        ok = ok &&
             (strcmp(other->name, material.name) != 0 || fail(error, "another material is \"%s\" too", other->name));
    }
    // One with a fault is still a material, so that a check does not go on to blame each shape that paints it.
    if (!ok)
        material = (world_material){.ground = {sizeof material.ground, material.ground.key, .only_painted = true}};
    return world_material_put(w, &material, &index, &(vast_error){0}) && ok;
}

static json_t *unless_zero(double value) {
    return value != 0 ? json_real(value) : NULL;
}

// Rounded, so that they come back as they were typed.
static double degrees_of(double slope) {
    return round(atan(slope) / DEGREE * 1e9) / 1e9;
}

json_t *material_to_json(const world *w, const world_material *material) {
    const vast_ground_material *ground = &material->ground;
    const uint8_t *colour = material->colour;
    bool by_altitude = ground->min_altitude_m != 0 || ground->max_altitude_m != 0;
    const struct {
        const char *key;
        json_t *value;
    } values[] = {
        {"key", key_json(ground->key)},
        {"name", json_string(material->name)},
        {"texture", *material->texture ? json_string(material->texture) : NULL},
        {"repeat_m", unless_zero(material->repeat_m)},
        {"colour", material->has_colour ? json_sprintf("#%02x%02x%02x", colour[0], colour[1], colour[2]) : NULL},
        {"grass_share", json_real(round((1 - ground->bare_share) * 1e12) / 1e12)},
        {"painted", ground->only_painted ? json_true() : NULL},
        {"min_slope_deg", unless_zero(degrees_of(ground->min_slope))},
        {"max_slope_deg", unless_zero(degrees_of(ground->max_slope))},
        {"min_altitude_m", by_altitude ? json_real(ground->min_altitude_m) : NULL},
        {"max_altitude_m", by_altitude ? json_real(ground->max_altitude_m) : NULL},
        {"fade_m", unless_zero(ground->fade_m)},
        {"image", ground->image ? image_to_json(w, ground->image) : NULL}};
    json_t *entry = json_object();
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (values[i].value)
            json_object_set_new(entry, values[i].key, values[i].value);
    return entry;
}
