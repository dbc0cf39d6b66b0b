#include "space/surface.h"
#include "base/desc.h"
#include "base/trig.h"
#include "space/fixed.h"
#include "space/vector.h"

static vast_result read_surface(vast_surface *ours, const vast_surface *theirs, const vast_pos *point) {
    VASTI_READ(vast_surface, ours, theirs, NULL);
    if (!(ours->ring_radius_m >= 0 && ours->ring_radius_m <= VASTI_LARGEST_RING_M))
        return VAST_ERR_ARGUMENT;
    return vasti_pos_valid(&ours->origin) && vasti_pos_valid(point) ? VAST_OK : VAST_ERR_RANGE;
}

vast_result vast_surface_place(const vast_surface *surface, const vast_pos *flat, vast_pos *pos, vast_dquat *rotation) {
    vast_surface own;
    VASTI_TRY(read_surface(&own, surface, flat));
    vast_pos offset = *flat;
    vast_dquat turn = {0, 0, 0, 1};
    if (own.ring_radius_m > 0) {
        vast_dvec3 across = {vast_fixed_to_double(flat->x), vast_fixed_to_double(flat->y), 0};
        across = vast_ring_bend(own.ring_radius_m, &across, &turn);
        across.y -= own.ring_radius_m;
        VASTI_TRY(vast_pos_add(&(vast_pos){.z = flat->z}, &across, &offset));
    }
    VASTI_TRY(vast_pos_sum(&own.origin, &offset, pos));
    if (rotation)
        *rotation = turn;
    return VAST_OK;
}

vast_result vast_surface_flatten(const vast_surface *surface, const vast_pos *pos, vast_pos *flat,
                                 vast_dquat *rotation) {
    vast_surface own;
    VASTI_TRY(read_surface(&own, surface, pos));
    vast_pos offset = vasti_pos_sub(pos, &own.origin);
    vast_dquat turn = {0, 0, 0, 1};
    if (!vasti_pos_valid(&offset))
        return VAST_ERR_RANGE;
    if (own.ring_radius_m > 0) {
        double x = vast_fixed_to_double(offset.x), y = vast_fixed_to_double(offset.y), angle = vasti_atan2(x, -y);
        vast_dvec3 across = {(angle < 0 ? angle + VASTI_TAU : angle) * own.ring_radius_m,
                             own.ring_radius_m - sqrt(x * x + y * y), 0};
        vast_ring_bend(own.ring_radius_m, &across, &turn);
        VASTI_TRY(vast_pos_add(&(vast_pos){.z = offset.z}, &across, &offset));
    }
    *flat = offset;
    if (rotation)
        *rotation = turn;
    return VAST_OK;
}
