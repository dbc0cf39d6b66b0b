// An entry of "species" in world.json.
#include "world/manifest/fields.h"
#include "world/text.h"

#include <float.h>
#include <string.h>

static const char *const shape_names[] = {
    [VAST_SHAPE_CAPSULE] = "capsule", [VAST_SHAPE_BOX] = "box", [VAST_SHAPE_NONE] = "none"};

static bool read_point(const json_t *list, const char *name, vast_vec3 *out, vast_error *error) {
    float *const parts[] = {&out->x, &out->y, &out->z};
    if (list && json_array_size(list) != COUNT_OF(parts))
        return fail(error, "\"%s\" must be a list of x, y and z", name);
    for (size_t i = 0; i < json_array_size(list) && i < COUNT_OF(parts); i++)
        TRY(field_read(json_array_get(list, i), (field){name, FIELD_METRES, parts[i], true}, error));
    return true;
}

static bool read_shape(json_t *entry, vast_shape *shape, vast_error *error) {
    const char *kind = "";
    json_t *a = NULL, *b = NULL;
    const field fields[] = {{"shape", FIELD_TEXT, &kind, true},
                            {"radius_m", FIELD_METRES, &shape->radius_m, false},
                            {"a", FIELD_LIST, &a, false},
                            {"b", FIELD_LIST, &b, false}};
    TRY(fields_read(entry, fields, COUNT_OF(fields), error));
    for (uint32_t i = VAST_SHAPE_CAPSULE; i < COUNT_OF(shape_names); i++)
        if (strcmp(kind, shape_names[i]) == 0)
            shape->kind = i;
    if (!shape->kind)
        return fail(error, "the shape is \"capsule\", \"box\" or \"none\", not \"%s\"", kind);
    return read_point(a, "a", &shape->a, error) && read_point(b, "b", &shape->b, error);
}

static bool read_distances(const json_t *list, float *lod_m, vast_error *error) {
    if (json_array_size(list) > VAST_MAX_LODS)
        return fail(error, "lod_m must be a list of at most %d distances", VAST_MAX_LODS);
    for (size_t i = 0; i < json_array_size(list); i++) {
        TRY(field_read(json_array_get(list, i), (field){"lod_m", FIELD_METRES, &lod_m[i], true}, error));
        if (!(lod_m[i] > (i ? lod_m[i - 1] : 0)))
            return fail(error, "each distance of lod_m must be more than the one before, and than zero");
    }
    return true;
}

static bool read_settings(world_species *species, json_t *entry, vast_error *error) {
    const char *name = "";
    json_t *lods = NULL, *collider = NULL;
    const field fields[] = {{"key", FIELD_KEY, &species->key, true},
                            {"name", FIELD_TEXT, &name, true},
                            {"model", FIELD_PATH, species->model, false},
                            {"prop", FIELD_FLAG, &species->is_prop, false},
                            {"height_m", FIELD_NUMBER, &species->height_m, false},
                            {"lod_m", FIELD_LIST, &lods, false},
                            {"fade_m", FIELD_METRES, &species->fade_m, false},
                            {"sway_m", FIELD_METRES, &species->sway_m, false},
                            {"collider", FIELD_OBJECT, &collider, false}};
    TRY(fields_read(entry, fields, COUNT_OF(fields), error) && read_distances(lods, species->lod_m, error));
    TRY(text_name(name, species->name, sizeof species->name, error) &&
        (*species->name || fail(error, "its name is empty")));
    TRY(!collider || read_shape(collider, &species->shape, error) || blame(error, "\"collider\""));
    if (species->is_prop && (!*species->model || species->sway_m != 0))
        return fail(error, *species->model ? "a prop does not sway, so it has no sway_m" : "a prop needs a model");
    if (species->height_m < 0 || species->height_m > MAP_HEIGHT_M)
        return fail(error, "height_m is from 0 to %g", MAP_HEIGHT_M);
    return (species->fade_m >= 0 && species->sway_m >= 0 && species->shape.radius_m >= 0) ||
           fail(error, "fade_m, sway_m and radius_m cannot be negative");
}

bool species_from_json(world *w, json_t *entry, vast_error *error) {
    world_species species = {0};
    TRY(field_read(json_object_get(entry, "key"), (field){"key", FIELD_KEY, &species.key, true}, error));
    for (size_t i = 0; i < w->species.count; i++)
        if (w->species.items[i].key == species.key)
            return fail(error, "entry %zu has the same key", i + 1);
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
    return json_pack("{s:o, s:s, s:s*, s:o*, s:o*, s:o*, s:o*, s:o*, s:o*}", "key", key_json(species->key), "name",
                     species->name, "model", *species->model ? species->model : NULL, "prop",
                     species->is_prop ? json_true() : NULL, "height_m",
                     species->height_m > 0 ? json_real(species->height_m) : NULL, "lod_m", lods, "fade_m",
                     species->fade_m != 0 ? metres_json(species->fade_m) : NULL, "sway_m",
                     species->sway_m != 0 ? metres_json(species->sway_m) : NULL, "collider",
                     species->shape.kind ? shape_json(&species->shape) : NULL);
}
