#include "world/shapes/shape_line.h"
#include "base/number.h"
#include "world/manifest/fields.h"
#include "world/manifest/materials.h"
#include "world/text.h"

#include <string.h>

static const char *const outline_names[] = {[VAST_OUTLINE_DISC] = "disc",
                                            [VAST_OUTLINE_POLYGON] = "polygon",
                                            [VAST_OUTLINE_PATH] = "path",
                                            [VAST_OUTLINE_STROKE] = "stroke"};

// A shape has the effect if the number is given. Those of no effect are left out when they are zero.
static const struct {
    const char *name;
    size_t offset;
    uint32_t effect;
} numbers[] = {{"level_m", offsetof(vast_land_shape, level_m), VAST_EFFECT_LEVEL},
               {"smooth_m", offsetof(vast_land_shape, smooth_m), 0},
               {"raise_m", offsetof(vast_land_shape, raise_m), VAST_EFFECT_RAISE},
               {"plant_share", offsetof(vast_land_shape, plant_share), VAST_EFFECT_PLANTS},
               {"grass_share", offsetof(vast_land_shape, grass_share), VAST_EFFECT_GRASS},
               {"water_m", offsetof(vast_land_shape, water_m), VAST_EFFECT_WATER},
               {"falloff_m", offsetof(vast_land_shape, falloff_m), 0},
               {"strength", offsetof(vast_land_shape, strength), 0}};

const char *shape_outline_name(uint32_t kind) {
    return outline_names[kind];
}

void shape_outline_release(shape_outline *outline) {
    free(outline->points.items);
    free(outline->hole_starts.items);
    free(outline->on_land.items);
}

bool shape_place(const world *w, shape_outline *outline, vast_land_shape *shape, vast_error *error) {
    const outline_point *points = outline->points.items;
    size_t count = outline->points.count;
    if (!count)
        return fail(error, "it has no points");
    outline_point anchor = outline->has_anchor ? outline->anchor : *points,
                  from = outline->has_anchor ? (outline_point){0} : anchor;
    if (!(fabs(anchor.x) <= MAP_REACH_M && fabs(anchor.y) <= MAP_REACH_M))
        return fail(error, "it is at %g, %g, and a map reaches %g m", anchor.x, anchor.y, MAP_REACH_M);
    RESERVE(outline->on_land, count);
    for (size_t i = 0; i < count; i++)
        outline->on_land.items[i] = (vast_land_point){points[i].x - from.x, from.y - points[i].y};
    shape->struct_size = sizeof *shape;
    shape->outline = outline->kind;
    shape->radius_m = outline->radius_m;
    shape->points = outline->on_land.items;
    shape->point_count = count;
    shape->hole_starts = outline->hole_starts.items;
    shape->hole_count = outline->hole_starts.count;
    const vast_dvec3 on_land = {anchor.x - w->map_x, 0, w->map_y - anchor.y};
    return check(vast_pos_add(&(vast_pos){0}, &on_land, &shape->anchor), error);
}

uint64_t shape_key(const char *name, uint64_t id, const shape_outline *outline) {
    uint64_t key = vast_hash(id, name, strlen(name));
    if (id)
        return key;
    const double rest[] = {outline->kind, outline->radius_m + 0.0, outline->anchor.x + 0.0, outline->anchor.y + 0.0};
    key = vast_hash(key, rest, sizeof rest);
    // Adding zero makes −0 what the file gives back.
    for (size_t i = 0; i < outline->points.count; i++) {
        const outline_point at = {outline->points.items[i].x + 0.0, outline->points.items[i].y + 0.0};
        key = vast_hash(key, &at, sizeof at);
    }
    return key;
}

// ---- Reading

static void set_effect(vast_land_shape *shape, uint32_t effect, bool has) {
    shape->effects = has ? shape->effects | effect : shape->effects & ~effect;
}

// Reads the line's own keys, and its effects over those that `shape` has.
static bool read_with_effects(const world *w, json_t *line, const field *own, size_t own_count, vast_land_shape *shape,
                              vast_error *error) {
    enum { NAMED = 4, MOST_OWN = 8 };
    const char *species = NULL, *material = NULL;
    bool smooth = shape->effects & VAST_EFFECT_SMOOTH, grade = shape->effects & VAST_EFFECT_GRADE;
    double given[COUNT_OF(numbers)];
    field fields[NAMED + COUNT_OF(numbers) + MOST_OWN] = {{"smooth", FIELD_FLAG, &smooth, false},
                                                          {"grade", FIELD_FLAG, &grade, false},
                                                          {"species", FIELD_TEXT, &species, false},
                                                          {"material", FIELD_TEXT, &material, false}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        given[i] = NAN;
        fields[NAMED + i] = (field){numbers[i].name, FIELD_NUMBER, &given[i], false};
    }
    memcpy(fields + NAMED + COUNT_OF(numbers), own, own_count * sizeof *own);
    TRY(fields_read(line, fields, NAMED + COUNT_OF(numbers) + own_count, error));
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (isnan(given[i]))
            continue;
        if (numbers[i].offset == offsetof(vast_land_shape, strength) && given[i] == 0)
            return fail(error, "\"strength\" must be more than zero");
        *(double *)((char *)shape + numbers[i].offset) = given[i];
        shape->effects |= numbers[i].effect;
    }
    set_effect(shape, VAST_EFFECT_SMOOTH, smooth);
    set_effect(shape, VAST_EFFECT_GRADE, grade);
    size_t index;
    uint64_t key;
    if (species) {
        TRY(world_species_keyed(w, species, &index, error));
        shape->only_species = (uint32_t)index + 1;
    }
    if (material) {
        TRY(key_parse(material, &key, error) && world_material_keyed(w, key, &index, error));
        shape->material = (uint32_t)index;
        shape->effects |= VAST_EFFECT_MATERIAL;
    }
    return true;
}

static json_t *load(const char *line, size_t size, vast_error *error) {
    json_error_t cause;
    json_t *object = json_loadb(line, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &cause);
    if (!object)
        error_set(error, "it is not one line of JSON in UTF-8: %s", cause.text);
    return object;
}

static bool read_head(const world *w, json_t *line, shape_head *head, vast_error *error) {
    const char *name = "";
    const field fields[] = {{"name", FIELD_TEXT, &name, true},
                            {"order", FIELD_WHOLE, &head->order, true},
                            {"source", FIELD_FILE, head->source, false}};
    TRY(read_with_effects(w, line, fields, COUNT_OF(fields), &head->effects, error) &&
        text_name(name, head->name, sizeof head->name, error));
    return (*head->name || fail(error, "its name is empty")) &&
           (head->order <= MOST_SHAPE_ORDER || fail(error, "\"order\" is at most %d", MOST_SHAPE_ORDER));
}

bool shape_head_parse(const world *w, const char *line, size_t size, shape_head *head, vast_error *error) {
    *head = (shape_head){0};
    json_t *object = load(line, size, error);
    bool ok = object && read_head(w, object, head, error);
    json_decref(object);
    return ok;
}

static bool read_point(const json_t *list, size_t at, outline_point *point, vast_error *error) {
    const json_t *x = json_array_get(list, at), *y = json_array_get(list, at + 1);
    *point = (outline_point){json_number_value(x), json_number_value(y)};
    return (json_is_number(x) && json_is_number(y)) ||
           fail(error, "points are a list of numbers: x, y, x, y and so on");
}

static bool read_points(const json_t *list, shape_outline *outline, vast_error *error) {
    outline_point point;
    for (size_t i = 0; !i || i < json_array_size(list); i += 2) {
        TRY(read_point(list, i, &point, error));
        PUSH(outline->points, point);
    }
    return true;
}

static bool read_outline(json_t *const *lists, const json_t *holes, shape_outline *outline, vast_error *error) {
    size_t kinds = 0;
    for (uint32_t i = 0; i < COUNT_OF(outline_names); i++)
        if (lists[i])
            outline->kind = i, kinds++;
    if (kinds != 1)
        return fail(error, "it needs one of \"disc\", \"polygon\", \"path\" and \"stroke\"");
    TRY(read_points(lists[outline->kind], outline, error));
    for (size_t i = 0; i < json_array_size(holes); i++) {
        PUSH(outline->hole_starts, (uint32_t)outline->points.count);
        TRY(read_points(json_array_get(holes, i), outline, error) || blame(error, "hole %zu", i + 1));
    }
    return true;
}

static bool read_shape(const world *w, const shape_head *head, json_t *line, shape_outline *outline,
                       vast_land_shape *shape, vast_error *error) {
    json_t *lists[COUNT_OF(outline_names)] = {0}, *holes = NULL, *anchor = NULL;
    uint64_t id = 0;
    const field fields[] = {{"id", FIELD_WHOLE, &id, false},
                            {"radius_m", FIELD_NUMBER, &outline->radius_m, false},
                            {"anchor", FIELD_LIST, &anchor, false},
                            {"holes", FIELD_LIST, &holes, false},
                            {outline_names[0], FIELD_LIST, &lists[0], false},
                            {outline_names[1], FIELD_LIST, &lists[1], false},
                            {outline_names[2], FIELD_LIST, &lists[2], false},
                            {outline_names[3], FIELD_LIST, &lists[3], false}};
    TRY(read_with_effects(w, line, fields, COUNT_OF(fields), shape, error) &&
        read_outline(lists, holes, outline, error));
    outline->has_anchor = anchor;
    if (anchor && (json_array_size(anchor) != 2 || !read_point(anchor, 0, &outline->anchor, error)))
        return fail(error, "\"anchor\" must be an x and a y");
    shape->key = shape_key(head->name, id, outline);
    return shape_place(w, outline, shape, error);
}

bool shape_line_parse(const world *w, const shape_head *head, const char *line, size_t size, shape_outline *outline,
                      vast_land_shape *shape, vast_error *error) {
    *shape = head->effects;
    outline->radius_m = 0;
    outline->anchor = (outline_point){0};
    outline->points.count = outline->hole_starts.count = 0;
    json_t *object = load(line, size, error);
    bool ok = object && read_shape(w, head, object, outline, shape, error);
    json_decref(object);
    return ok;
}

// ---- Writing

static void write_text(FILE *out, const char *text) {
    json_t *quoted = json_string(text);
    json_dumpf(quoted, out, JSON_ENCODE_ANY);
    json_decref(quoted);
}

void shape_head_write(FILE *out, const world *w, const shape_head *head) {
    const vast_land_shape *shape = &head->effects;
    fputs("{\"name\": ", out);
    write_text(out, head->name);
    fprintf(out, ", \"order\": %llu", (unsigned long long)head->order);
    if (*head->source) {
        fputs(", \"source\": ", out);
        write_text(out, head->source);
    }
    fputs(shape->effects & VAST_EFFECT_SMOOTH ? ", \"smooth\": true" : "", out);
    fputs(shape->effects & VAST_EFFECT_GRADE ? ", \"grade\": true" : "", out);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        double value = *(const double *)((const char *)shape + numbers[i].offset);
        if (numbers[i].effect ? shape->effects & numbers[i].effect : value != 0)
            fprintf(out, ", \"%s\": %s", numbers[i].name, number_format(value).text);
    }
    if (shape->only_species)
        fprintf(out, ", \"species\": \"%s\"", key_format(w->species.items[shape->only_species - 1].key).text);
    if (shape->effects & VAST_EFFECT_MATERIAL)
        fprintf(out, ", \"material\": \"%s\"", key_format(w->materials.items[shape->material].ground.key).text);
    fputs("}\n", out);
}

static void write_points(FILE *out, const outline_point *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%s,%s", i ? ", " : "[", number_format(points[i].x).text, number_format(points[i].y).text);
    fputc(']', out);
}

void shape_line_write(FILE *out, uint64_t id, const shape_outline *outline) {
    size_t holes = outline->hole_starts.count;
    fputs("\n{", out);
    if (id)
        fprintf(out, "\"id\": %llu, ", (unsigned long long)id);
    if (outline->radius_m != 0)
        fprintf(out, "\"radius_m\": %s, ", number_format(outline->radius_m).text);
    if (outline->has_anchor) {
        fputs("\"anchor\": ", out);
        write_points(out, &outline->anchor, 1);
        fputs(", ", out);
    }
    fprintf(out, "\"%s\": ", outline_names[outline->kind]);
    for (size_t ring = 0, first = 0, end; ring <= holes; ring++, first = end) {
        end = ring < holes ? outline->hole_starts.items[ring] : outline->points.count;
        fputs(!ring ? "" : ring == 1 ? ", \"holes\": [" : ", ", out);
        write_points(out, outline->points.items + first, end - first);
    }
    fputs(holes ? "]}\n" : "}\n", out);
}
