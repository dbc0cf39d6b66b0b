// A batch of shapes: where each one is, all their points, all their holes, and then what each run of them does.
#include "base/desc.h"
#include "records.h"

#include <stdbool.h>
#include <string.h>

typedef struct shape_place {
    uint64_t key;
    int64_t order;
    vast_fixed x, z;
    uint32_t point_count, hole_count;
} shape_place;

typedef struct shape_run {
    uint64_t struct_size, count;
    uint32_t outline, effects, only_species, material;
    double radius_m, falloff_m, strength, level_m, raise_m, smooth_m, plant_share, grass_share, water_m;
} shape_run;

static shape_run run_of(const vast_land_shape *s) {
    return (shape_run){sizeof(shape_run), 0,           s->outline,     s->effects,     s->only_species,
                       s->material,       s->radius_m, s->falloff_m,   s->strength,    s->level_m,
                       s->raise_m,        s->smooth_m, s->plant_share, s->grass_share, s->water_m};
}

static vast_land_shape shape_of(const shape_run *run, const shape_place *place) {
    return (vast_land_shape){.struct_size = sizeof(vast_land_shape),
                             .key = place->key,
                             .order = place->order,
                             .outline = run->outline,
                             .effects = run->effects,
                             .anchor = {.x = place->x, .z = place->z},
                             .point_count = place->point_count,
                             .hole_count = place->hole_count,
                             .radius_m = run->radius_m,
                             .falloff_m = run->falloff_m,
                             .strength = run->strength,
                             .level_m = run->level_m,
                             .raise_m = run->raise_m,
                             .smooth_m = run->smooth_m,
                             .plant_share = run->plant_share,
                             .grass_share = run->grass_share,
                             .water_m = run->water_m,
                             .only_species = run->only_species,
                             .material = run->material};
}

// ---- Writing

typedef struct batch_size {
    uint64_t points, holes;
} batch_size;

static vast_result measure(const vast_land_shape *shapes, size_t count, batch_size *size, uint32_t *species_end,
                           vast_error *error) {
    for (size_t i = 0; i < count; i++) {
        vast_land_shape shape;
        VASTI_READ_AT(vast_land_shape, &shape, shapes, i, error);
        if (shape.point_count > VAST_MAX_SHAPE_POINTS || shape.hole_count > shape.point_count)
            return vasti_fail(error, VAST_ERR_LIMIT, "shape %zu has more than %d points, or more holes than points", i,
                              VAST_MAX_SHAPE_POINTS);
        if ((shape.point_count && !shape.points) || (shape.hole_count && !shape.hole_starts))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "shape %zu counts points or holes that it does not give", i);
        size->points += shape.point_count;
        size->holes += shape.hole_count;
        if (shape.only_species > *species_end)
            *species_end = shape.only_species;
    }
    return VAST_OK;
}

static vast_result put_runs(const vasti_writer *w, const vast_land_shape *shapes, size_t count) {
    for (size_t first = 0, end; first < count; first = end) {
        vast_land_shape shape;
        VASTI_READ_AT(vast_land_shape, &shape, shapes, first, w->error);
        shape_run run = run_of(&shape);
        for (end = first + 1; end < count; end++) {
            VASTI_READ_AT(vast_land_shape, &shape, shapes, end, w->error);
            const shape_run next = run_of(&shape);
            if (memcmp((const unsigned char *)&next, (const unsigned char *)&run, sizeof run) != 0)
                break;
        }
        run.count = end - first;
        VASTI_TRY(vasti_put(w, &run, 1, sizeof run));
    }
    return VAST_OK;
}

static void append(const vasti_writer *w, size_t *at, const void *items, size_t size) {
    if (size)
        memcpy(w->out->items + *at, items, size);
    *at += size;
}

vast_result vasti_shapes_encode(const vasti_writer *w, const vast_land_shape *shapes, size_t count,
                                uint32_t *species_end) {
    batch_size size = {0};
    size_t places_at, points_at, holes_at;
    *species_end = 0;
    if (count && !shapes)
        return vasti_fail(w->error, VAST_ERR_ARGUMENT, "there are no shapes, but a count of %zu", count);
    VASTI_TRY(measure(shapes, count, &size, species_end, w->error));
    VASTI_TRY(vasti_put_room(w, count, sizeof(shape_place), &places_at));
    VASTI_TRY(vasti_put_room(w, size.points, sizeof(vast_land_point), &points_at));
    VASTI_TRY(vasti_put_room(w, size.holes, sizeof(uint32_t), &holes_at));
    for (size_t i = 0; i < count; i++) {
        vast_land_shape s;
        VASTI_READ_AT(vast_land_shape, &s, shapes, i, w->error);
        const shape_place place = {
            s.key, s.order, s.anchor.x, s.anchor.z, (uint32_t)s.point_count, (uint32_t)s.hole_count};
        append(w, &places_at, &place, sizeof place);
        append(w, &points_at, s.points, s.point_count * sizeof *s.points);
        append(w, &holes_at, s.hole_starts, s.hole_count * sizeof *s.hole_starts);
    }
    return put_runs(w, shapes, count);
}

// ---- Reading

// What is left of a batch's arrays.
typedef struct batch_rest {
    const void *places, *points, *holes;
    size_t place_count, point_count, hole_count;
} batch_rest;

static bool take_shape(batch_rest *rest, const shape_run *run, vast_land_shape *shape) {
    const shape_place *place = rest->places;
    if (place->point_count > rest->point_count || place->hole_count > rest->hole_count)
        return false;
    *shape = shape_of(run, place);
    shape->points = shape->point_count ? rest->points : NULL;
    shape->hole_starts = shape->hole_count ? rest->holes : NULL;
    *rest = (batch_rest){place + 1,
                         (const vast_land_point *)rest->points + shape->point_count,
                         (const uint32_t *)rest->holes + shape->hole_count,
                         rest->place_count - 1,
                         rest->point_count - shape->point_count,
                         rest->hole_count - shape->hole_count};
    return true;
}

vast_result vasti_shapes_decode(const vast_host *host, const vasti_bytes *bytes, vasti_shape_list *list,
                                vast_error *error) {
    vasti_reader r = {bytes->items, bytes->count, error};
    batch_rest rest;
    VASTI_TRY(vasti_take(&r, sizeof(shape_place), &rest.places, &rest.place_count));
    VASTI_TRY(vasti_take(&r, sizeof(vast_land_point), &rest.points, &rest.point_count));
    VASTI_TRY(vasti_take(&r, sizeof(uint32_t), &rest.holes, &rest.hole_count));
    VASTI_TRY(VASTI_RESERVE(host, *list, list->count + rest.place_count, error));
    while (rest.place_count) {
        shape_run run;
        VASTI_TRY(vasti_take_struct(&r, &run, sizeof run));
        if (run.count - 1 >= rest.place_count)
            return vasti_malformed(&r);
        for (; run.count; run.count--)
            if (!take_shape(&rest, &run, &list->items[list->count++]))
                return vasti_malformed(&r);
    }
    return rest.point_count || rest.hole_count ? vasti_malformed(&r) : VAST_OK;
}
