// What a shape must be, whatever land it is for.
#include "shapes/shape_check.h"
#include "base/desc.h"
#include "base/memory.h"
#include "shapes/shape.h"
#include "space/fixed.h"

#define USUAL_SMOOTH_M 16
#define LEAST_SMOOTH_M 0.1

enum { EVERY_EFFECT = 2 * VAST_EFFECT_WATER - 1 };

static vast_result check_number(const char *name, double value, double least, double most, vast_error *error) {
    if (isnan(value))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the shape's %s is NaN", name);
    if (value < least || value > most)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the shape's %s is from %.10g to %.10g, not %.10g", name, least,
                          most, value);
    return VAST_OK;
}

// The numbers of effects that it lacks become zero, so that two shapes that do the same are the same.
static vast_result read_numbers(vast_land_shape *s, vast_error *error) {
    const double most = VAST_MAX_SHAPE_M;
    VASTI_TRY(check_number("radius", s->radius_m, 0, most, error));
    s->strength = vasti_or(s->strength, 1);
    s->smooth_m =
        vasti_or(s->smooth_m, vasti_clamp(s->effects & VAST_EFFECT_GRADE ? 8 * s->radius_m : 0, USUAL_SMOOTH_M, most));
    const struct {
        const char *name;
        double *value, least, most;
        uint32_t effects;
    } numbers[] = {{"falloff", &s->falloff_m, 0, most, EVERY_EFFECT},
                   {"strength", &s->strength, 0, 1, EVERY_EFFECT},
                   {"level", &s->level_m, -most, most, VAST_EFFECT_LEVEL},
                   {"rise", &s->raise_m, -most, most, VAST_EFFECT_RAISE},
                   {"smoothing length", &s->smooth_m, LEAST_SMOOTH_M, most, VAST_EFFECT_SMOOTH | VAST_EFFECT_GRADE},
                   {"share of plants", &s->plant_share, 0, VAST_MAX_PLANT_SHARE, VAST_EFFECT_PLANTS},
                   {"share of grass", &s->grass_share, 0, VAST_MAX_PLANT_SHARE, VAST_EFFECT_GRASS},
                   {"water level", &s->water_m, -most, most, VAST_EFFECT_WATER}};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (s->effects & numbers[i].effects)
            VASTI_TRY(check_number(numbers[i].name, *numbers[i].value, numbers[i].least, numbers[i].most, error));
        else
            *numbers[i].value = 0;
    s->only_species = s->effects & VAST_EFFECT_PLANTS ? s->only_species : 0;
    s->material = s->effects & VAST_EFFECT_MATERIAL ? s->material : 0;
    if (s->radius_m + s->falloff_m == 0 && s->outline != VAST_OUTLINE_POLYGON)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the shape has no %s, and no falloff",
                          s->outline == VAST_OUTLINE_DISC ? "radius" : "width");
    return VAST_OK;
}

static vast_result check_effects(const vast_land_shape *s, vast_error *error) {
    uint32_t targets = s->effects & (VAST_EFFECT_LEVEL | VAST_EFFECT_SMOOTH | VAST_EFFECT_GRADE);
    if (s->outline > VAST_OUTLINE_STROKE || s->effects > EVERY_EFFECT)
        return vasti_fail(error, VAST_ERR_VERSION,
                          "the shape has an outline or an effect that this vast does not know");
    if (!s->effects)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the shape has no effect");
    if (targets & (targets - 1))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a shape can level, smooth or grade, but only one of them");
    if (s->effects & VAST_EFFECT_GRADE && s->outline != VAST_OUTLINE_PATH && s->outline != VAST_OUTLINE_STROKE)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "only a path or a stroke can be graded");
    return VAST_OK;
}

static vast_result check_holes(const vast_land_shape *s, vast_error *error) {
    if (s->hole_count && (s->outline != VAST_OUTLINE_POLYGON || !s->hole_starts))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "only a polygon has holes, and it needs their starts");
    for (size_t i = 0, start = 0; i < s->hole_count; start = s->hole_starts[i++])
        if (s->hole_starts[i] < start + 3 || s->hole_starts[i] > s->point_count - 3)
            return vasti_fail(error, VAST_ERR_ARGUMENT, "a polygon and each of its holes need three points or more");
    return VAST_OK;
}

static vast_result check_points(const vast_land_shape *s, vast_error *error) {
    static const char *const needs[] = {"a disc has one point at most", "a polygon needs three points or more",
                                        "a path needs two points or more", "a stroke needs a point"};
    static const size_t least[] = {0, 3, 2, 1};
    if (s->point_count > VAST_MAX_SHAPE_POINTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a shape has at most %d points, not %zu", VAST_MAX_SHAPE_POINTS,
                          s->point_count);
    if (s->point_count < least[s->outline] || (s->outline == VAST_OUTLINE_DISC && s->point_count > 1))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "%s, and this has %zu", needs[s->outline], s->point_count);
    if (s->point_count && !s->points)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the shape has a point_count, and no points");
    for (size_t i = 0; i < s->point_count; i++) {
        const vast_land_point *p = &s->points[i];
        if (isnan(p->x_m) || isnan(p->z_m))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "point %zu of the shape is NaN", i + 1);
        if (fabs(p->x_m) > VAST_MAX_SHAPE_M || fabs(p->z_m) > VAST_MAX_SHAPE_M)
            return vasti_fail(error, VAST_ERR_LIMIT, "point %zu of the shape is more than %d km from its anchor", i + 1,
                              VAST_MAX_SHAPE_M / 1000);
    }
    return check_holes(s, error);
}

vast_result vasti_land_shape_desc_read(vast_land_shape *ours, const vast_land_shape *theirs, size_t index,
                                       vast_error *error) {
    VASTI_READ_AT(vast_land_shape, ours, theirs, index, error);
    ours->struct_size = sizeof *ours;
    ours->anchor.y = (vast_fixed){0, 0};
    if (!vasti_pos_valid(&ours->anchor))
        return vasti_fail(error, VAST_ERR_RANGE, "the shape's anchor is " VASTI_RANGE_TEXT);
    VASTI_TRY(check_effects(ours, error));
    VASTI_TRY(read_numbers(ours, error));
    return check_points(ours, error);
}

vast_result vast_land_shape_check(const vast_host *host, const vast_land_shape *shape, vast_error *error) {
    vast_host own_host;
    vast_land_shape own;
    VASTI_TRY(vasti_host_read(&own_host, host, error));
    VASTI_TRY(vasti_land_shape_desc_read(&own, shape, 0, error));
    if (own.outline != VAST_OUTLINE_POLYGON)
        return VAST_OK;
    size_t bytes = vasti_outline_bytes(&own);
    void *memory = vasti_allocate(&own_host, bytes, 1, error);
    if (!memory)
        return VAST_ERR_MEMORY;
    vasti_outline outline;
    vasti_outline_build(&outline, &own, memory);
    vast_result result = vasti_outline_check_polygon(&outline, &own, error);
    vasti_release(&own_host, memory, bytes, 1);
    return result;
}
