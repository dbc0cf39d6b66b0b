// Fields, and how they combine.
#include "motion/gravity.h"

#include "base/desc.h"
#include "base/memory.h"

static const vast_dvec3 ZERO;

static bool is_spin(const vast_gravity_field *field) {
    return field->kind == VAST_GRAVITY_SPIN_SIMPLE || field->kind == VAST_GRAVITY_SPIN_TRUE;
}

static vast_result read_field(vast_gravity_field *out, const vast_gravity_field *fields, size_t index,
                              vast_error *error) {
    vast_gravity_field f;
    VASTI_READ_AT(vast_gravity_field, &f, fields, index, error);
    if (f.kind > VAST_GRAVITY_NONE)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a field's kind is not a VAST_GRAVITY_* value");
    if (!vasti_finite(f.axis) || !isfinite(f.strength_m_s2 + f.spin_rad_s + f.spin_up_rad_s2))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a field's axis, strength and spin must be finite");
    const double lengths[] = {f.surface_m,    f.reach_m,      f.half_length_m, f.half_box_m.x,
                              f.half_box_m.y, f.half_box_m.z, f.blend_m};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (lengths[i] != 0 && !vasti_positive(lengths[i]))
            return vasti_fail(error, VAST_ERR_ARGUMENT,
                              "a field's radius, extent and blend must be positive and finite; one is %g", lengths[i]);
    f.axis = vasti_direction_or(f.axis, is_spin(&f) ? (vast_dvec3){0, 0, 1} : (vast_dvec3){0, -1, 0});
    *out = f;
    return VAST_OK;
}

vast_result vast_gravity_create(const vast_host *host, const vast_gravity_field *fields, size_t count,
                                vast_gravity **out, vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_gravity *gravity = vasti_allocate(&own, 1, sizeof *gravity, error);
    if (!gravity)
        return VAST_ERR_MEMORY;
    *gravity = (vast_gravity){own, count, vasti_allocate(&own, count, sizeof(vast_gravity_field), error)};
    vast_result result = gravity->fields ? VAST_OK : VAST_ERR_MEMORY;
    for (size_t i = 0; i < count && result == VAST_OK; i++)
        result = read_field(&gravity->fields[i], fields, i, error);
    if (result == VAST_OK)
        *out = gravity;
    else
        vast_gravity_destroy(gravity);
    return result;
}

void vast_gravity_destroy(vast_gravity *gravity) {
    if (!gravity)
        return;
    vast_host host = gravity->host;
    vasti_release(&host, gravity->fields, gravity->count, sizeof(vast_gravity_field));
    vasti_release(&host, gravity, 1, sizeof *gravity);
}

vast_result vast_gravity_set(vast_gravity *gravity, size_t index, const vast_gravity_field *field, vast_error *error) {
    if (index >= gravity->count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "there is no field %zu among %zu", index, gravity->count);
    return read_field(&gravity->fields[index], field, 0, error);
}

const vast_gravity *vasti_gravity_or_default(const vast_gravity *gravity) {
    static const vast_gravity_field down = {.axis = {0, -1, 0}, .strength_m_s2 = VAST_STANDARD_GRAVITY};
    static const vast_gravity earth = {.count = 1, .fields = (vast_gravity_field *)&down};
    return gravity ? gravity : &earth;
}

bool vasti_field_is_endless(const vast_gravity_field *f) {
    return f->reach_m + f->half_length_m + f->half_box_m.x + f->half_box_m.y + f->half_box_m.z == 0;
}

static double beyond(double distance, double limit) {
    return limit > 0 ? vasti_max(fabs(distance) - limit, 0) : 0;
}

// 1 inside the extent, and 0 past its blend.
static double weight(const vast_gravity_field *f, vast_dvec3 r) {
    if (vasti_field_is_endless(f))
        return 1;
    double radial = beyond(vasti_length(is_spin(f) ? vasti_flatten(r, f->axis) : r), f->reach_m);
    double axial = beyond(vasti_dot(r, f->axis), f->half_length_m);
    vast_dvec3 box = {beyond(r.x, f->half_box_m.x), beyond(r.y, f->half_box_m.y), beyond(r.z, f->half_box_m.z)};
    double outside = sqrt(vasti_max(radial * radial + axial * axial, vasti_dot(box, box)));
    if (outside >= f->blend_m)
        return outside == 0;
    double share = 1 - outside / f->blend_m;
    return share * share * (3 - 2 * share);
}

// Outside the surface an inverse square; inside it, as in a uniform ball, a fall to nothing at the centre.
static double planet_share(double distance, double surface) {
    if (surface == 0)
        return 1;
    return distance < surface ? distance / surface : (surface / distance) * (surface / distance);
}

static vast_gravity_pull pull_of(const vast_gravity_field *f, vast_dvec3 r, double time) {
    vast_gravity_pull pull = {0};
    if (f->kind == VAST_GRAVITY_UNIFORM) {
        pull.acceleration = vasti_scale(f->axis, f->strength_m_s2);
    } else if (f->kind == VAST_GRAVITY_POINT) {
        double strength = f->strength_m_s2 * planet_share(vasti_length(r), f->surface_m);
        pull.acceleration = vasti_scale(vasti_direction_or(r, ZERO), -strength);
    } else if (f->kind == VAST_GRAVITY_SPIN_SIMPLE) {
        // Positions come in steps of 0.23 nm, so a point on a slanting axis lies that far off it.
        vast_dvec3 out = vasti_flatten(r, f->axis);
        if (vasti_length(out) > 1e-9)
            pull.acceleration = vasti_scale(vasti_direction_or(out, ZERO), f->strength_m_s2);
    } else if (f->kind == VAST_GRAVITY_SPIN_TRUE) {
        double rate = f->spin_rad_s + f->spin_up_rad_s2 * time;
        vast_dvec3 outward = vasti_scale(vasti_flatten(r, f->axis), rate * rate);
        pull.acceleration = vasti_along(outward, vasti_cross(r, f->axis), f->spin_up_rad_s2);
        pull.spin = vasti_scale(f->axis, rate);
    }
    return pull;
}

static vast_dvec3 from_centre(const vast_gravity_field *field, const vast_pos *base, vast_dvec3 offset) {
    return vasti_add(vast_pos_diff(base, &field->centre), offset);
}

// The fields of the highest priority that is at most `ceiling`, of those that reach a place.
typedef struct layer {
    size_t count;
    const vast_gravity_field *last;
    double cover;
    vast_gravity_pull pull;
} layer;

static layer top_layer(const vast_gravity *gravity, const vast_pos *base, vast_dvec3 offset, double time,
                       int64_t ceiling) {
    layer top = {0};
    for (const vast_gravity_field *f = gravity->fields; f < gravity->fields + gravity->count; f++) {
        if (f->priority > ceiling || (top.last && f->priority < top.last->priority))
            continue;
        vast_dvec3 r = from_centre(f, base, offset);
        double share = weight(f, r);
        if (share == 0)
            continue;
        if (top.last && f->priority > top.last->priority)
            top = (layer){0};
        vast_gravity_pull pull = pull_of(f, r, time);
        top.pull.acceleration = vasti_along(top.pull.acceleration, pull.acceleration, share);
        top.pull.spin = vasti_along(top.pull.spin, pull.spin, share);
        top.cover = vasti_max(top.cover, share);
        top.last = f;
        top.count++;
    }
    return top;
}

vast_gravity_pull vasti_gravity_at(const vast_gravity *gravity, const vast_pos *base, vast_dvec3 offset, double time) {
    vast_gravity_pull sum = {0};
    int64_t ceiling = INT64_MAX;
    for (double showing = 1; showing > 0;) {
        layer top = top_layer(gravity, base, offset, time, ceiling);
        sum.acceleration = vasti_along(sum.acceleration, top.pull.acceleration, showing);
        sum.spin = vasti_along(sum.spin, top.pull.spin, showing);
        if (!top.last || top.last->priority == INT64_MIN)
            break;
        showing *= 1 - top.cover;
        ceiling = top.last->priority - 1;
    }
    sum.up = vasti_direction_or(vasti_scale(sum.acceleration, -1), ZERO);
    return sum;
}

const vast_gravity_field *vasti_gravity_sole(const vast_gravity *gravity, const vast_pos *base, vast_dvec3 offset) {
    layer top = top_layer(gravity, base, offset, 0, INT64_MAX);
    return top.count == 1 && top.cover == 1 ? top.last : NULL;
}

vast_gravity_pull vast_gravity_at(const vast_gravity *gravity, const vast_pos *pos) {
    return vasti_gravity_at(vasti_gravity_or_default(gravity), pos, ZERO, 0);
}

vast_result vast_gravity_field_nearest(const vast_gravity_field *field, const vast_pos *pos, vast_pos *out,
                                       vast_error *error) {
    vast_gravity_field own;
    VASTI_TRY(read_field(&own, field, 0, error));
    vast_dvec3 along = vasti_scale(own.axis, vasti_dot(vast_pos_diff(pos, &own.centre), own.axis));
    if (vast_pos_add(&own.centre, &along, out) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the nearest point on the axis is out of range");
    return VAST_OK;
}
