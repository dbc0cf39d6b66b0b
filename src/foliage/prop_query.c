// A query is taken into the model's space, so that all the props of a species share one tree.
#include "foliage/prop_query.h"
#include "foliage/prop.h"
#include "space/fixed.h"

// A ray's search of the tree starts this far outside the box round it.
#define APPROACH_M 1

static const vasti_triangle_tree *tree_of(const vasti_found *found) {
    return &found->patch->foliage->kinds[found->species].prop->solid;
}

vasti_placing vasti_prop_placing(const vasti_found *found) {
    vasti_placing placing = vasti_plant_placing(found->patch, found->index);
    placing.rotation = vasti_quat_unit(placing.rotation);
    placing.scale = vasti_plant_scale(&found->patch->plants[found->index]);
    return placing;
}

static vast_dvec3 way_in_model(const vasti_placing *placing, vast_dvec3 way) {
    return vasti_scale(vasti_unrotate(placing->rotation, way), 1 / placing->scale);
}

static vast_dvec3 point_in_model(const vasti_placing *placing, vast_dvec3 point) {
    return way_in_model(placing, vasti_sub(point, placing->pos));
}

static bool is_apart(vasti_tree_search *search, const vasti_triangle *t) {
    return !vasti_triangle_touches(t, search->user);
}

bool vasti_prop_touches(const vasti_found *found, const vasti_solid *region) {
    const vasti_placing placing = vasti_prop_placing(found);
    vasti_solid own = {point_in_model(&placing, region->centre),
                       vasti_quat_multiply(vasti_quat_inverse(placing.rotation), region->rotation),
                       vasti_scale(region->half, 1 / placing.scale), region->radius / placing.scale};
    vasti_tree_search search = {own.centre, vasti_pad(vasti_turned_half(own.rotation, own.half), own.radius),
                                .visit = is_apart, .user = &own};
    return !vasti_triangle_tree_search(tree_of(found), &search);
}

static bool shrink_to_fit(vasti_tree_search *search, const vasti_triangle *t) {
    vast_dvec3 nearest;
    const double distance = vasti_length(vasti_triangle_gap(t, search->from, (vast_dvec3){0}, &nearest));
    search->half = vasti_pad((vast_dvec3){0}, vasti_min(search->half.x, distance));
    return true;
}

double vasti_prop_distance_m(const vasti_found *found, vast_dvec3 point, double reach_m) {
    const vasti_placing placing = vasti_prop_placing(found);
    vasti_tree_search search = {point_in_model(&placing, point), vasti_pad((vast_dvec3){0}, reach_m / placing.scale),
                                .visit = shrink_to_fit};
    vasti_triangle_tree_search(tree_of(found), &search);
    return search.half.x < reach_m / placing.scale ? search.half.x * placing.scale : reach_m;
}

typedef struct casting {
    vasti_cast sweep;
    vast_dvec3 normal;
    bool has_hit;
} casting;

static bool cast_at(vasti_tree_search *search, const vasti_triangle *t) {
    casting *c = search->user;
    c->has_hit |= vasti_triangle_cast(t, &c->sweep, &search->length, &c->normal);
    c->sweep.length = search->length;
    return true;
}

bool vasti_prop_cast(const vasti_found *found, const vasti_cast *sweep, double *distance, vast_dvec3 *normal) {
    // A triangle has no thickness to absorb the rounding of a step from far away.
    vasti_solid round_it = found->solid;
    round_it.radius = APPROACH_M;
    double approach;
    if (!vasti_solid_cast(&round_it, sweep, &approach, &(vast_dvec3){0}))
        return false;
    const vasti_placing placing = vasti_prop_placing(found);
    casting c = {.sweep = {point_in_model(&placing, vasti_along(sweep->from, sweep->direction, approach)),
                           vasti_unrotate(placing.rotation, sweep->direction), way_in_model(&placing, sweep->half_line),
                           sweep->radius / placing.scale, (sweep->length - approach) / placing.scale}};
    vasti_tree_search search = {c.sweep.from,      vasti_pad(vasti_abs(c.sweep.half_line), c.sweep.radius),
                                c.sweep.direction, c.sweep.length,
                                cast_at,           &c};
    vasti_triangle_tree_search(tree_of(found), &search);
    if (c.has_hit) {
        *distance = approach + search.length * placing.scale;
        *normal = vasti_rotate(placing.rotation, c.normal);
    }
    return c.has_hit;
}

typedef struct handing {
    vasti_placing to_frame; // From the model, once that is measured from the search's centre.
    vasti_triangle_visitor *visit;
    void *user;
} handing;

static bool hand_over(vasti_tree_search *search, const vasti_triangle *t) {
    const handing *h = search->user;
    vasti_triangle placed;
    for (int i = 0; i < 3; i++)
        placed.corners[i] =
            vasti_rotate(h->to_frame.rotation, vasti_scale(vasti_sub(t->corners[i], search->from), h->to_frame.scale));
    h->visit(h->user, &placed);
    return true;
}

void vasti_prop_triangles_near(const vasti_found *found, const vast_pos *centre, vast_dvec3 half_axis, double radius_m,
                               vasti_triangle_visitor *visit, void *user) {
    const vast_patch *patch = found->patch;
    const vasti_placing placing = vasti_prop_placing(found);
    handing h = {
        {.rotation = vasti_quat_multiply(patch->rotation, placing.rotation), .scale = placing.scale}, visit, user};
    vasti_tree_search search = {
        point_in_model(&placing, vasti_unrotate(patch->rotation, vasti_pos_diff(centre, &patch->corner))),
        vasti_pad(vasti_abs(way_in_model(&h.to_frame, half_axis)), radius_m / placing.scale), .visit = hand_over,
        .user = &h};
    vasti_triangle_tree_search(tree_of(found), &search);
}

vast_result vast_obstacle_triangles(const vast_foliage *foliage, const vast_obstacle *obstacle,
                                    vast_placed_triangles *out) {
    if (obstacle->kind != VAST_SHAPE_TRIANGLES || obstacle->species >= foliage->kind_count ||
        foliage->kinds[obstacle->species].shape.kind != VAST_SHAPE_TRIANGLES)
        return VAST_ERR_NOT_FOUND;
    // The patch may be gone by now, and the obstacle's box says all that is needed.
    const vasti_kind *kind = &foliage->kinds[obstacle->species];
    const vasti_mesh *mesh = &kind->prop->solid.mesh;
    const vasti_box bounds = {vasti_widen(kind->shape.a), vasti_widen(kind->shape.b)};
    const vast_volume *box = &obstacle->volume;
    // A plant's scale is a float.
    const double scale = (float)(vasti_length(box->half_m) / vasti_length(vasti_box_half(bounds)));
    const vast_dvec3 to_root = vasti_rotate(box->rotation, vasti_scale(vasti_box_centre(bounds), -scale));
    vast_placed_triangles made = {mesh->vertices.items, mesh->vertices.count,      mesh->indices.items,
                                  mesh->indices.count,  .rotation = box->rotation, .scale = scale};
    VASTI_TRY(vast_pos_add(&box->pos, &to_root, &made.pos));
    *out = made;
    return VAST_OK;
}
