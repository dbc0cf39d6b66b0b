// The shapes of a land in the order that they apply. Those in a row that have one name and do the same are one entry.
#include "base/number.h"
#include "world/export/summary.h"
#include "world/manifest/fields.h"
#include "world/shapes/shape_files.h"

#include <string.h>
#include <vast/land/changes.h>

typedef struct shape_name {
    uint64_t key;
    size_t file; // Counts from 1.
} shape_name;

typedef struct shape_names {
    ARRAY(shape_name) by_key;
    json_t *files; // The name of each.
} shape_names;

typedef ARRAY(vast_land_shape) shape_list;

static bool note_names(void *user, const shape_group *group, vast_error *error) {
    (void)error;
    shape_names *names = user;
    json_array_append_new(names->files, summary_text(group->head.name));
    for (size_t i = 0; i < group->shapes.count; i++)
        PUSH(names->by_key, (shape_name){group->shapes.items[i].key, json_array_size(names->files)});
    return true;
}

// NULL if it has none.
static json_t *name_of(const shape_names *names, uint64_t key) {
    const shape_name *found =
        names->by_key.count ? bsearch(&key, names->by_key.items, names->by_key.count, sizeof *found, compare_words)
                            : NULL;
    return found ? json_array_get(names->files, found->file - 1) : NULL;
}

static int compare_orders(const void *a, const void *b) {
    const vast_land_shape *p = a, *q = b;
    return p->order != q->order ? (p->order < q->order ? -1 : 1) : compare_words(&p->key, &q->key);
}

static json_t *effects_json(const vast_pack_info *info, const vast_land_shape *shape, const json_t *species) {
    const struct {
        uint32_t effect;
        const char *key;
        double value;
    } numbers[] = {{VAST_EFFECT_LEVEL, "level_m", shape->level_m},
                   {VAST_EFFECT_RAISE, "raise_m", shape->raise_m},
                   {VAST_EFFECT_PLANTS, "density", shape->plant_share},
                   {VAST_EFFECT_GRASS, "grass", shape->grass_share},
                   {VAST_EFFECT_WATER, "water_m", shape->water_m}};
    json_t *effects = json_object();
    if (shape->effects & (VAST_EFFECT_GRADE | VAST_EFFECT_SMOOTH))
        json_object_set_new(effects, shape->effects & VAST_EFFECT_GRADE ? "grade" : "smooth", json_true());
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (shape->effects & numbers[i].effect)
            json_object_set_new(effects, numbers[i].key, json_real(numbers[i].value));
    if (shape->effects & VAST_EFFECT_PLANTS && shape->only_species)
        json_object_set(effects, "species", json_object_get(json_array_get(species, shape->only_species - 1), "name"));
    if (shape->effects & VAST_EFFECT_MATERIAL && shape->material < info->ground->material_count)
        json_object_set_new(effects, "material", summary_text(info->material_names[shape->material]));
    return effects;
}

// Of a path, its middle point. Of the others, the mean of the points round the outside.
static vast_land_point middle_of(const vast_land_shape *shape) {
    vast_dvec3 anchor = vast_pos_to_metres(&shape->anchor);
    vast_land_point middle = {anchor.x, anchor.z};
    bool is_line = shape->outline == VAST_OUTLINE_PATH || shape->outline == VAST_OUTLINE_STROKE;
    size_t first = is_line ? shape->point_count / 2 : 0, count = is_line             ? shape->point_count > 0
                                                                 : shape->hole_count ? shape->hole_starts[0]
                                                                                     : shape->point_count;
    for (size_t i = first; i < first + count && i < shape->point_count; i++) {
        middle.x_m += shape->points[i].x_m / (double)count;
        middle.z_m += shape->points[i].z_m / (double)count;
    }
    return middle;
}

static const char *outline_name(const vast_land_shape *shape) {
    static const char *const names[] = {"disc", "polygon", "path", "stroke"};
    return shape->outline < COUNT_OF(names) ? names[shape->outline] : "shape";
}

static json_t *begin_entry(exporting *e, const vast_land_shape *shape, json_t *name, json_t *effects) {
    vast_land_point at = middle_of(shape);
    bool placed = coords_from_land(&e->places, &at.x_m, &at.z_m, &(vast_error){0});
    return json_pack("{s:O?, s:o, s:i, s:s, s:o?, s:f, s:O}", "name", name, "key", key_json(shape->key), "count", 0,
                     "outline", outline_name(shape), "at", placed ? json_pack("[ff]", at.x_m, at.z_m) : NULL,
                     "falloff_m", shape->falloff_m, "effects", effects);
}

static json_t *list_shapes(exporting *e, const shape_list *shapes, const shape_names *names, const json_t *species) {
    json_t *list = json_array(), *entry = NULL, *last_name = NULL;
    for (size_t i = 0; i < shapes->count; i++) {
        const vast_land_shape *shape = &shapes->items[i];
        json_t *name = name_of(names, shape->key), *effects = effects_json(e->info, shape, species);
        if (!entry || name != last_name || !json_equal(effects, json_object_get(entry, "effects"))) {
            entry = begin_entry(e, shape, name, effects);
            json_array_append_new(list, entry);
        }
        json_t *count = json_object_get(entry, "count"), *outline = json_object_get(entry, "outline");
        json_integer_set(count, json_integer_value(count) + 1);
        if (outline && strcmp(json_string_value(outline), outline_name(shape)) != 0)
            json_string_set(outline, "shape");
        json_decref(effects);
        last_name = name;
    }
    return list;
}

bool summarise_shapes(exporting *e, const world *w, const json_t *species, json_t *all, vast_error *error) {
    shape_names names = {.files = json_array()};
    shape_list shapes = {0};
    size_t cursor = 0, lakes = 0;
    bool ok = !w || shapes_each(w, note_names, &names, error);
    if (names.by_key.count)
        qsort(names.by_key.items, names.by_key.count, sizeof *names.by_key.items, compare_words);
    for (const vast_land_shape *shape; (shape = vast_land_next_shape(e->ground.land, &cursor));) {
        PUSH(shapes, *shape);
        lakes += (shape->effects & VAST_EFFECT_WATER) != 0;
    }
    if (shapes.count)
        qsort(shapes.items, shapes.count, sizeof *shapes.items, compare_orders);
    const vast_ground_desc *ground = e->info->ground;
    json_object_update_new(all,
                           json_pack("{s:I, s:o, s:{s:o?, s:I}}", "shape_count", (json_int_t)shapes.count, "shapes",
                                     list_shapes(e, &shapes, &names, species), "water", "sea_m",
                                     ground->has_sea ? json_real(ground->sea_m) : NULL, "lakes", (json_int_t)lakes));
    free(shapes.items);
    free(names.by_key.items);
    json_decref(names.files);
    return ok;
}
