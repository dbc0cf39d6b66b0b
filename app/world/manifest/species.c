// An entry of "species" in world.json.
#include "world/manifest/fields.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define LONGEST_M 1e9

static const char *const shape_names[] = {
    [VAST_SHAPE_CAPSULE] = "capsule", [VAST_SHAPE_BOX] = "box", [VAST_SHAPE_NONE] = "none"};

// Leaves `out` alone if there is no value.
static bool read_metres(const json_t *value, const char *name, float *out, vast_error *error) {
    if (value && (!json_is_number(value) || fabs(json_number_value(value)) > LONGEST_M))
        return fail(error, "%s takes numbers, up to %g", name, LONGEST_M);
    if (value)
        *out = (float)json_number_value(value);
    return true;
}

static bool read_point(const json_t *value, const char *name, vast_vec3 *out, vast_error *error) {
    if (value && json_array_size(value) != 3)
        return fail(error, "%s must be a list of x, y and z", name);
    return read_metres(json_array_get(value, 0), name, &out->x, error) &&
           read_metres(json_array_get(value, 1), name, &out->y, error) &&
           read_metres(json_array_get(value, 2), name, &out->z, error);
}

static bool read_shape(json_t *entry, vast_shape *shape, vast_error *error) {
    const char *kind;
    json_t *radius = NULL, *a = NULL, *b = NULL;
    TRY(field_unpack(entry, error, "{s:s, s?o, s?o, s?o}", "shape", &kind, "radius_m", &radius, "a", &a, "b", &b));
    for (uint32_t i = VAST_SHAPE_CAPSULE; i < COUNT_OF(shape_names); i++)
        if (strcmp(kind, shape_names[i]) == 0)
            shape->kind = i;
    if (!shape->kind)
        return fail(error, "the shape is \"capsule\", \"box\" or \"none\", not \"%s\"", kind);
    return read_metres(radius, "radius_m", &shape->radius_m, error) && read_point(a, "a", &shape->a, error) &&
           read_point(b, "b", &shape->b, error);
}

static bool read_distances(const json_t *list, float *lod_m, vast_error *error) {
    if (list && (!json_is_array(list) || json_array_size(list) > VAST_MAX_LODS))
        return fail(error, "lod_m must be a list of at most %d distances", VAST_MAX_LODS);
    for (size_t i = 0; i < json_array_size(list); i++) {
        TRY(read_metres(json_array_get(list, i), "lod_m", &lod_m[i], error));
        if (!(lod_m[i] > (i ? lod_m[i - 1] : 0)))
            return fail(error, "each distance of lod_m must be more than the one before, and than zero");
    }
    return true;
}

static bool read_settings(world_species *species, json_t *entry, vast_error *error) {
    const char *key, *name, *model = "";
    json_t *lods = NULL, *fade = NULL, *sway = NULL, *collider = NULL;
    TRY(field_unpack(entry, error, "{s:s, s:s, s?s, s?F, s?o, s?o, s?o, s?o}", "key", &key, "name", &name, "model",
                     &model, "height_m", &species->height_m, "lod_m", &lods, "fade_m", &fade, "sway_m", &sway,
                     "collider", &collider));
    TRY(field_name(species->name, name, error) && field_file_name(species->model, model, error));
    TRY(read_distances(lods, species->lod_m, error) && read_metres(fade, "fade_m", &species->fade_m, error) &&
        read_metres(sway, "sway_m", &species->sway_m, error));
    if (collider && !read_shape(collider, &species->shape, error))
        return blame(error, "\"collider\"");
    if (species->height_m < 0 || species->height_m > LONGEST_M || species->fade_m < 0 || species->sway_m < 0 ||
        species->shape.radius_m < 0)
        return fail(error, "height_m, fade_m, sway_m and radius_m are from 0 to %g", LONGEST_M);
    return true;
}

bool species_from_json(world *w, json_t *entry, vast_error *error) {
    const char *key = json_string_value(json_object_get(entry, "key"));
    world_species species = {0};
    size_t other;
    if (!key)
        return fail(error, "it needs a \"key\"");
    TRY(key_parse(key, &species.key, error));
    if (world_species_keyed(w, key, &other, error))
        return fail(error, "entry %zu has the same key", other + 1);
    // One with other faults is still a species, so that a check does not go on to blame each of its plants.
    bool ok = read_settings(&species, entry, error);
    PUSH(w->species, ok ? species : (world_species){.key = species.key});
    return ok;
}

// With the fewest digits that give the same float, so that 0.3 stays 0.3.
static json_t *metres_json(float value) {
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((float)strtod(text, NULL) == value)
            break;
    }
    return json_real(strtod(text, NULL));
}

static json_t *point_json(vast_vec3 point) {
    return json_pack("[o, o, o]", metres_json(point.x), metres_json(point.y), metres_json(point.z));
}

static json_t *shape_json(const vast_shape *shape) {
    if (shape->kind == VAST_SHAPE_NONE)
        return json_pack("{s:s}", "shape", shape_names[shape->kind]);
    return json_pack("{s:s, s:o, s:o, s:o}", "shape", shape_names[shape->kind], "radius_m",
                     metres_json(shape->radius_m), "a", point_json(shape->a), "b", point_json(shape->b));
}

json_t *species_to_json(const world_species *species) {
    json_t *lods = species->lod_m[0] != 0 ? json_array() : NULL;
    for (size_t i = 0; i < VAST_MAX_LODS && species->lod_m[i] != 0; i++)
        json_array_append_new(lods, metres_json(species->lod_m[i]));
    return json_pack("{s:o, s:s, s:s*, s:o*, s:o*, s:o*, s:o*, s:o*}", "key", key_json(species->key), "name",
                     species->name, "model", *species->model ? species->model : NULL, "height_m",
                     species->height_m > 0 ? json_real(species->height_m) : NULL, "lod_m", lods, "fade_m",
                     species->fade_m != 0 ? metres_json(species->fade_m) : NULL, "sway_m",
                     species->sway_m != 0 ? metres_json(species->sway_m) : NULL, "collider",
                     species->shape.kind ? shape_json(&species->shape) : NULL);
}
