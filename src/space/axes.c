#include "base/error.h"
#include "space/fixed.h"
#include "space/vector.h"

#include <string.h>
#include <vast/space/axes.h>

// New axis i is old axis `source[i]`, times `sign[i]`. The fourth is a matrix's w.
typedef struct swizzle {
    int source[4], sign[4];
    int handedness; // −1 for a mirror.
} swizzle;

static const swizzle from_y_up[] = {[VAST_AXES_Y_UP] = {{0, 1, 2, 3}, {1, 1, 1, 1}, 1},
                                    [VAST_AXES_Y_UP_LEFT] = {{0, 1, 2, 3}, {1, 1, -1, 1}, -1},
                                    [VAST_AXES_Z_UP] = {{0, 2, 1, 3}, {1, -1, 1, 1}, 1},
                                    [VAST_AXES_Z_UP_LEFT] = {{2, 0, 1, 3}, {-1, 1, 1, 1}, -1}};

static vast_result find_swizzle(uint32_t from, uint32_t to, swizzle *out) {
    if (from > VAST_AXES_Z_UP_LEFT || to > VAST_AXES_Z_UP_LEFT)
        return VAST_ERR_ARGUMENT;
    const swizzle *old = &from_y_up[from];
    *out = from_y_up[to];
    out->handedness *= old->handedness;
    for (int i = 0; i < 3; i++) {
        int found = 0;
        while (old->source[found] != out->source[i])
            found++;
        out->source[i] = found;
        out->sign[i] *= old->sign[found];
    }
    return VAST_OK;
}

vast_result vast_axes_vectors(uint32_t from, uint32_t to, float *vectors, size_t count, size_t stride) {
    swizzle s;
    VASTI_TRY(find_swizzle(from, to, &s));
    for (size_t item = 0; item < count; item++) {
        float old[3], *own = (void *)((char *)vectors + item * (stride ? stride : sizeof old));
        memcpy(old, own, sizeof old);
        for (int i = 0; i < 3; i++)
            own[i] = (float)s.sign[i] * old[s.source[i]];
    }
    return VAST_OK;
}

vast_result vast_axes_matrices(uint32_t from, uint32_t to, float *matrices, size_t count, size_t stride) {
    swizzle s;
    VASTI_TRY(find_swizzle(from, to, &s));
    for (size_t item = 0; item < count; item++) {
        float old[16], *own = (void *)((char *)matrices + item * (stride ? stride : sizeof old));
        memcpy(old, own, sizeof old);
        for (int column = 0; column < 4; column++)
            for (int row = 0; row < 4; row++)
                *own++ = (float)(s.sign[column] * s.sign[row]) * old[4 * s.source[column] + s.source[row]];
    }
    return VAST_OK;
}

vast_result vast_axes_pos(uint32_t from, uint32_t to, vast_pos *pos) {
    swizzle s;
    VASTI_TRY(find_swizzle(from, to, &s));
    const vast_fixed old[3] = {pos->x, pos->y, pos->z};
    vast_fixed own[3];
    for (int i = 0; i < 3; i++)
        own[i] = s.sign[i] < 0 ? vasti_fixed_negate(old[s.source[i]]) : old[s.source[i]];
    *pos = (vast_pos){own[0], own[1], own[2]};
    return VAST_OK;
}

static vast_dvec3 swizzled(const swizzle *s, vast_dvec3 vector) {
    const double old[3] = {vector.x, vector.y, vector.z};
    return (vast_dvec3){s->sign[0] * old[s->source[0]], s->sign[1] * old[s->source[1]], s->sign[2] * old[s->source[2]]};
}

// A mirror reverses the sense of a turn.
static vast_dvec3 swizzled_turn(const swizzle *s, vast_dvec3 axis) {
    return vasti_scale(swizzled(s, axis), s->handedness);
}

vast_result vast_axes_dvec3(uint32_t from, uint32_t to, vast_dvec3 *vector) {
    swizzle s;
    VASTI_TRY(find_swizzle(from, to, &s));
    *vector = swizzled(&s, *vector);
    return VAST_OK;
}

vast_result vast_axes_rotation(uint32_t from, uint32_t to, vast_dquat *rotation) {
    swizzle s;
    VASTI_TRY(find_swizzle(from, to, &s));
    vast_dvec3 axis = swizzled_turn(&s, (vast_dvec3){rotation->x, rotation->y, rotation->z});
    *rotation = (vast_dquat){axis.x, axis.y, axis.z, rotation->w};
    return VAST_OK;
}

vast_result vast_axes_shift(uint32_t from, uint32_t to, vast_shift *shift) {
    swizzle s;
    VASTI_TRY(find_swizzle(from, to, &s));
    shift->offset = swizzled(&s, shift->offset);
    shift->velocity = swizzled(&s, shift->velocity);
    shift->spin = swizzled_turn(&s, shift->spin);
    return vast_axes_rotation(from, to, &shift->rotation);
}
