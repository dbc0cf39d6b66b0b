#include "world/import/shape_staging.h"
#include "base/number.h"
#include "world/manifest/known_species.h"
#include "world/manifest/materials.h"
#include "world/shapes/shape_index.h"
#include "world/terrain/heightfield.h"

#include <string.h>

static bool go_together(const shape_effects *given, vast_error *error) {
    if (given->clear && !isnan(given->density))
        return fail_usage(error, "--clear is --density 0; give one of them");
    if (given->species && !given->clear && isnan(given->density))
        return fail_usage(error, "--species needs --clear or --density");
    return isnan(given->level_m) || (!given->grade && isnan(given->smooth_m)) ||
           fail_usage(error, "--level leaves nothing to %s", given->grade ? "--grade" : "--smooth");
}

bool shape_effects_apply(const world *w, const shape_effects *given, vast_land_shape *shape, vast_error *error) {
    TRY(go_together(given, error));
    *shape = (vast_land_shape){.effects = (given->grade ? VAST_EFFECT_GRADE : 0) |
                                          (given->material ? VAST_EFFECT_MATERIAL : 0),
                               .falloff_m = given->falloff_m,
                               .strength = given->strength};
    const struct {
        double value, *out;
        uint32_t effect;
    } numbers[] = {{given->clear ? 0 : given->density, &shape->plant_share, VAST_EFFECT_PLANTS},
                   {given->grass_share, &shape->grass_share, VAST_EFFECT_GRASS},
                   {given->level_m, &shape->level_m, VAST_EFFECT_LEVEL},
                   {given->raise_m, &shape->raise_m, VAST_EFFECT_RAISE},
                   {given->smooth_m, &shape->smooth_m, given->grade ? VAST_EFFECT_GRADE : VAST_EFFECT_SMOOTH},
                   {given->water_m, &shape->water_m, VAST_EFFECT_WATER}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!isnan(numbers[i].value))
            *numbers[i].out = numbers[i].value, shape->effects |= numbers[i].effect;
    if (!shape->effects)
        return fail_usage(error, "say what it does: --clear, --density, --grass, --level, --raise, --smooth, --grade, "
                                 "--material or --water");
    const double highest_m = fmax(shape->level_m + shape->raise_m, shape->water_m);
    if (w->ring_radius_m > 0 && highest_m >= w->ring_radius_m)
        return fail(error, "%g m is past the axis of a ring whose radius is %g m", highest_m, w->ring_radius_m);
    size_t species = 0, material = 0;
    TRY((!given->species || world_species_known(w, given->species, &species, error)) &&
        (!given->material || world_material_named(w, given->material, &material, error)));
    shape->only_species = given->species ? (uint32_t)species + 1 : 0;
    shape->material = (uint32_t)material;
    // On an outline that is sound, so that no feature is blamed for a number.
    vast_land_shape trial = *shape;
    trial.struct_size = sizeof trial;
    trial.outline = VAST_OUTLINE_STROKE;
    trial.points = &(vast_land_point){0};
    trial.point_count = 1;
    trial.radius_m = 1;
    return vast_land_shape_check(NULL, &trial, error) == VAST_OK;
}

// That of the file that it replaces, or else after all the others.
static bool find_order(shape_staging *s, const char *file, vast_error *error) {
    file_range files = shape_files(s->w);
    shape_summary *summaries = shape_index_read(s->w);
    uint64_t last = 0;
    bool kept = false;
    for (size_t i = 0; i < files.count; i++) {
        last = summaries[i].order > last ? summaries[i].order : last;
        if (strcmp(s->w->folder.listing.items[files.first + i].name, file) == 0)
            s->replaces = true, kept = summaries[i].state, s->head.order = summaries[i].order;
    }
    free(summaries);
    s->head.order = kept ? s->head.order : last + 1;
    return s->head.order <= MOST_SHAPE_ORDER ||
           fail(error, "a shape has the highest \"order\" that there is, %d; lower it", MOST_SHAPE_ORDER);
}

bool shape_staging_start(shape_staging *s, vast_error *error) {
    if (!*s->head.name)
        return fail(error, "a shape's name cannot be blank");
    path file = shape_file_name(s->head.name);
    s->file = folder_staged(&s->w->folder, file.text);
    TRY(find_order(s, file.text, error) && heightfield_layout(s->w, &s->layout, error));
    s->out = file_create(s->file.text, error);
    TRY(s->out);
    shape_head_write(s->out, s->w, &s->head);
    return true;
}

static bool same_place(outline_point a, outline_point b) {
    return a.x == b.x && a.y == b.y;
}

// A GIS ends each ring of a polygon with its first point.
static void drop_repeats(shape_outline *outline) {
    outline_point *points = outline->points.items;
    size_t kept = 0, holes = outline->hole_starts.count;
    for (size_t ring = 0, next = 0; ring <= holes; ring++) {
        size_t first = kept, end = ring < holes ? outline->hole_starts.items[ring] : outline->points.count;
        for (; next < end; next++)
            if (kept == first || !same_place(points[next], points[kept - 1]))
                points[kept++] = points[next];
        kept -=
            outline->kind == VAST_OUTLINE_POLYGON && kept > first + 1 && same_place(points[first], points[kept - 1]);
        if (ring < holes)
            outline->hole_starts.items[ring] = (uint32_t)kept;
    }
    outline->points.count = kept;
}

static bool check_place(const shape_staging *s, const vast_land_shape *shape, outline_point start, vast_error *error) {
    if (shape_is_on_terrain(shape, &s->layout))
        return true;
    double box[4], x_m = start.x - s->w->map_x, z_m = s->w->map_y - start.y;
    terrain_bounds(&s->layout, box);
    error_set(error, "it lies off the terrain, and starts %.3f km from its edge",
              hypot(x_m - clamp(x_m, box[0], box[2]), z_m - clamp(z_m, box[1], box[3])) / 1000);
    error->code = VAST_ERR_NOT_FOUND;
    return false;
}

bool shape_staging_check(shape_staging *s, shape_outline *outline, vast_error *error) {
    vast_land_shape shape = s->head.effects;
    drop_repeats(outline);
    // With no CRS there is no reason to move the zero, and two branches then agree on it.
    if (!s->w->crs)
        world_anchor(s->w, 0, 0);
    else if (outline->points.count && fabs(outline->points.items->x) + fabs(outline->points.items->y) <= MAP_REACH_M)
        world_anchor(s->w, outline->points.items->x, outline->points.items->y);
    return shape_place(s->w, outline, &shape, error) && vast_land_shape_check(NULL, &shape, error) == VAST_OK &&
           check_place(s, &shape, *outline->points.items, error);
}

bool shape_staging_finish(shape_staging *s, bool ok, vast_error *error) {
    return (!s->out || file_finish(s->out, s->file.text, ok ? error : &(vast_error){0})) && ok;
}
