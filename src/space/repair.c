// Applies a shift to the host's arrays.
#include "base/error.h"
#include "space/array.h"
#include "space/slide.h"

static bool only_slides(const vast_shift *shift) {
    return shift->scale == 1 && vasti_quat_is_identity(shift->rotation);
}

static bool moves_nothing(const vast_shift *shift) {
    return only_slides(shift) && vasti_is_zero(shift->offset);
}

static vast_dvec3 turn_and_scale(const vast_shift *shift, vast_dvec3 v) {
    return vasti_scale(vasti_rotate(shift->rotation, v), shift->scale);
}

// Checks both arguments, and copies them so that writing to the array cannot change them.
static vast_result begin(vast_shift *own, const vast_shift *shift, vasti_items *items, const vast_array *array,
                         vasti_item item) {
    if (!vasti_positive(shift->scale) || !vasti_quat_finite(shift->rotation) || !vasti_finite(shift->offset) ||
        !vasti_finite(shift->velocity) || !vasti_finite(shift->spin))
        return VAST_ERR_ARGUMENT;
    *own = *shift;
    own->rotation = vasti_quat_unit(shift->rotation);
    return vasti_items_read(items, array, item);
}

static vast_result map_vectors(const vast_shift *s, vasti_items a) {
    if (moves_nothing(s))
        return VAST_OK;
    if (!only_slides(s))
        for (size_t i = 0; i < a.count; i++)
            vasti_vector_put(a, i, vasti_add(turn_and_scale(s, vasti_vector_get(a, i)), s->offset));
    else if (a.layout == 0 && a.stride == sizeof(vast_vec3) && a.count)
        vasti_slide(a.first, a.count, s->offset);
    else
        for (size_t i = 0; i < a.count; i++)
            vasti_vector_put(a, i, vasti_add(vasti_vector_get(a, i), s->offset));
    return VAST_OK;
}

vast_result vast_shift_points(const vast_shift *shift, const vast_array *points) {
    vast_shift s;
    vasti_items a;
    VASTI_TRY(begin(&s, shift, &a, points, VASTI_VECTOR));
    return map_vectors(&s, a);
}

vast_result vast_shift_directions(const vast_shift *shift, const vast_array *directions) {
    vast_shift s;
    vasti_items a;
    VASTI_TRY(begin(&s, shift, &a, directions, VASTI_VECTOR));
    return map_vectors(&(vast_shift){.rotation = s.rotation, .scale = 1}, a);
}

vast_result vast_shift_spins(const vast_shift *shift, const vast_array *spins) {
    vast_shift s;
    vasti_items a;
    VASTI_TRY(begin(&s, shift, &a, spins, VASTI_VECTOR));
    return map_vectors(&(vast_shift){.rotation = s.rotation, .scale = 1, .offset = s.spin}, a);
}

vast_result vast_shift_velocities(const vast_shift *shift, const vast_array *velocities, const vast_array *points) {
    vast_shift s;
    vasti_items a, places;
    VASTI_TRY(begin(&s, shift, &a, velocities, VASTI_VECTOR));
    if (vasti_is_zero(s.spin))
        return map_vectors(&(vast_shift){.rotation = s.rotation, .scale = s.scale, .offset = s.velocity}, a);
    if (!points || points->count != velocities->count)
        return VAST_ERR_ARGUMENT;
    VASTI_TRY(vasti_items_read(&places, points, VASTI_VECTOR));
    for (size_t i = 0; i < a.count; i++) {
        vast_dvec3 swept = vasti_cross(s.spin, vasti_sub(vasti_vector_get(places, i), s.offset));
        vasti_vector_put(a, i, vasti_add(turn_and_scale(&s, vasti_vector_get(a, i)), vasti_add(s.velocity, swept)));
    }
    return VAST_OK;
}

vast_result vast_shift_rotations(const vast_shift *shift, const vast_array *rotations) {
    vast_shift s;
    vasti_items a;
    VASTI_TRY(begin(&s, shift, &a, rotations, VASTI_QUATERNION));
    if (vasti_quat_is_identity(s.rotation))
        return VAST_OK;
    size_t x = a.layout & VAST_ARRAY_W_FIRST ? 1 : 0, w = x ? 0 : 3;
    for (size_t i = 0; i < a.count; i++) {
        vast_dquat q = {vasti_number_get(a, i, x), vasti_number_get(a, i, x + 1), vasti_number_get(a, i, x + 2),
                        vasti_number_get(a, i, w)};
        q = vasti_quat_multiply(s.rotation, vasti_quat_unit(q));
        vasti_number_put(a, i, x, q.x);
        vasti_number_put(a, i, x + 1, q.y);
        vasti_number_put(a, i, x + 2, q.z);
        vasti_number_put(a, i, w, q.w);
    }
    return VAST_OK;
}

vast_result vast_shift_matrices(const vast_shift *shift, const vast_array *matrices) {
    vast_shift s;
    vasti_items a;
    VASTI_TRY(begin(&s, shift, &a, matrices, VASTI_MATRIX));
    if (moves_nothing(&s))
        return VAST_OK;
    bool slides = only_slides(&s);
    for (size_t i = 0; i < a.count; i++)
        for (size_t column = 0; column < 4; column++) {
            double w =
                a.layout & VAST_ARRAY_3X4 ? column == 3 : vasti_number_get(a, i, vasti_matrix_place(a, 3, column));
            if (slides && w == 0)
                continue;
            vast_dvec3 turned = turn_and_scale(&s, vasti_column_get(a, i, column));
            vasti_column_put(a, i, column, vasti_add(turned, vasti_scale(s.offset, w)));
        }
    return VAST_OK;
}

vast_result vast_shift_projections(const vast_shift *shift, const vast_array *matrices) {
    vast_shift s;
    vasti_items a;
    VASTI_TRY(begin(&s, shift, &a, matrices, VASTI_MATRIX));
    if (moves_nothing(&s))
        return VAST_OK;
    // Each row is a plane, and moves as one.
    size_t rows = a.layout & VAST_ARRAY_3X4 ? 3 : 4;
    for (size_t i = 0; i < a.count; i++)
        for (size_t row = 0; row < rows; row++) {
            double plane[4];
            for (size_t column = 0; column < 4; column++)
                plane[column] = vasti_number_get(a, i, vasti_matrix_place(a, row, column));
            vast_dvec3 n =
                vasti_scale(vasti_rotate(s.rotation, (vast_dvec3){plane[0], plane[1], plane[2]}), 1 / s.scale);
            const double moved[4] = {n.x, n.y, n.z, plane[3] - vasti_dot(n, s.offset)};
            for (size_t column = 0; column < 4; column++)
                vasti_number_put(a, i, vasti_matrix_place(a, row, column), moved[column]);
        }
    return VAST_OK;
}

vast_dvec3 vast_shift_travel(const vast_shift *shift, const vast_dvec3 *before, const vast_dvec3 *after) {
    return vasti_sub(*after, vast_shift_point(shift, before));
}

vast_result vast_shift_reanchor(const vast_array *parent, const vast_dvec3 *to, vast_shift *children) {
    vasti_items a;
    VASTI_TRY(vasti_items_read(&a, parent, VASTI_MATRIX));
    if (a.count != 1)
        return VAST_ERR_ARGUMENT;
    // The children must make up for where the parent lands once rounded, and not for where it was sent.
    double spare[3];
    vasti_items rounding = {(unsigned char *)spare, 1, sizeof spare, a.layout & VAST_ARRAY_DOUBLE};
    vasti_vector_put(rounding, 0, *to);
    vast_dvec3 landed = vasti_vector_get(rounding, 0);
    vast_dvec3 x = vasti_column_get(a, 0, 0), y = vasti_column_get(a, 0, 1), z = vasti_column_get(a, 0, 2);
    vast_dvec3 back = vasti_sub(vasti_column_get(a, 0, 3), landed);
    // Cramer's rule.
    vast_dvec3 offset = {vasti_dot(back, vasti_cross(y, z)), vasti_dot(back, vasti_cross(z, x)),
                         vasti_dot(back, vasti_cross(x, y))};
    offset = vasti_scale(offset, 1 / vasti_dot(x, vasti_cross(y, z)));
    if (!vasti_finite(offset))
        return VAST_ERR_ARGUMENT;
    vasti_column_put(a, 0, 3, landed);
    *children = (vast_shift){.rotation.w = 1, .offset = offset, .scale = 1, .epochs = 1};
    return VAST_OK;
}
