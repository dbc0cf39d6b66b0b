#include "land/prop_grass.h"
#include "foliage/prop.h"
#include "foliage/prop_query.h"
#include "space/fixed.h"

// Grass still grows under a prop that is higher above it than this, such as a bridge.
#define HEADROOM_M 2

typedef struct mowing {
    const vast_grass_tile *tile;
    vast_dquat rotation; // The tile's, which is unit.
    vast_blade *blades;
    size_t count;
} mowing;

static vast_result mow(void *user, const vasti_found *found) {
    const mowing *m = user;
    const vast_patch *patch = found->patch;
    const vasti_prop_footprint *footprint = &patch->foliage->kinds[found->species].prop->footprint;
    const vasti_placing placing = vasti_prop_placing(found);
    const vast_dquat to_model = vasti_quat_inverse(vasti_quat_multiply(patch->rotation, placing.rotation)),
                     from_tile = vasti_quat_multiply(to_model, m->rotation);
    const vast_dvec3 corner = vasti_rotate(
        to_model, vasti_sub(vasti_pos_diff(&m->tile->pos, &patch->corner), vasti_rotate(patch->rotation, placing.pos)));
    for (vast_blade *blade = m->blades; blade < m->blades + m->count; blade++) {
        const vast_dvec3 root =
            vasti_scale(vasti_add(corner, vasti_rotate(from_tile, vasti_widen(blade->pos))), 1 / placing.scale);
        if (root.y <= footprint->bounds.high.y && root.y >= footprint->bounds.low.y - HEADROOM_M / placing.scale &&
            vasti_prop_footprint_covers(footprint, root))
            blade->pos.y = NAN;
    }
    return VAST_OK;
}

void vasti_props_clear_grass(const vast_land *land, const vast_grass_tile *tile, vast_blade *blades, size_t count) {
    if (!land->foliage->has_props)
        return;
    vasti_box box = VASTI_NO_BOX;
    for (size_t i = 0; i < count; i++) {
        const vast_dvec3 root = vasti_widen(blades[i].pos);
        box = vasti_finite(root) ? vasti_box_union(box, (vasti_box){root, root}) : box;
    }
    mowing m = {tile, vasti_quat_unit(tile->rotation), blades, count};
    const vast_dvec3 centre = vasti_rotate(m.rotation, vasti_box_centre(box));
    vast_volume region = {.rotation = m.rotation, .half_m = vasti_pad(vasti_box_half(box), HEADROOM_M)};
    if (vast_pos_add(&tile->pos, &centre, &region.pos) == VAST_OK)
        vasti_search(land->foliage, &region, VASTI_QUERY_PROPS, mow, &m);
}

bool vasti_props_changes(const vast_land *land, uint64_t *seen, vasti_square_visitor *visit, void *user) {
    const vast_foliage *foliage = land->foliage;
    const bool is_known = foliage->prop_change_count - *seen <= VASTI_DIRTY_REGIONS_KEPT;
    for (uint64_t i = *seen; is_known && i < foliage->prop_change_count; i++) {
        const vasti_dirty_region *region = &foliage->prop_changes[i % VASTI_DIRTY_REGIONS_KEPT];
        vast_pos pos;
        if (vast_pos_add(&region->corner, &region->centre, &pos) != VAST_OK ||
            vast_surface_flatten(&land->surface, &pos, &pos, NULL) != VAST_OK)
            continue;
        const double reach_m =
            vasti_surface_reach(&land->surface, vast_fixed_diff(pos.y, (vast_fixed){0}), region->radius_m + HEADROOM_M)
                .x;
        if (vast_pos_add(&pos, &(vast_dvec3){-reach_m, 0, -reach_m}, &pos) == VAST_OK)
            visit(user, &pos, 2 * reach_m);
    }
    *seen = foliage->prop_change_count;
    return is_known;
}
