// Regions and rays. To the boxes of groups, patches, subcells and plants, both are a box that slides.
#include "foliage/search.h"
#include "base/desc.h"
#include "foliage/group_index.h"
#include "foliage/prop.h"
#include "foliage/prop_query.h"
#include "foliage/solid_index.h"
#include "space/box_distance.h"
#include "space/camera.h"
#include "space/fixed.h"

#define LARGEST_M 1e15

typedef struct search {
    const vast_volume *region; // Or where a ray's capsule starts.
    vast_dvec3 direction;
    double length_m; // Zero for a region. For a ray it shrinks to the nearest hit.
    uint32_t which;
    vasti_take *take;
    void *user;
    vasti_solid local; // The region and the direction, from the corner in hand and in its axes.
    vast_dvec3 local_direction;
    vasti_moving_box slide;
} search;

static void localise(search *s, const vast_pos *corner, vast_dquat rotation, double size_m) {
    const vast_volume *region = s->region;
    s->local = (vasti_solid){vasti_unrotate(rotation, vasti_pos_diff(&region->pos, corner)),
                             vasti_quat_multiply(vasti_quat_inverse(rotation), region->rotation), region->half_m,
                             region->radius_m};
    vast_dvec3 from = s->local.centre, along = s->local_direction = vasti_unrotate(rotation, s->direction),
               half = vasti_pad(vasti_turned_half(s->local.rotation, region->half_m),
                                region->radius_m + VASTI_SLACK * size_m);
    s->slide = vasti_moving_box_of(from, half, along);
}

static inline bool meets(const search *s, vasti_box box) {
    return vasti_moving_box_meets(&s->slide, s->length_m, box);
}

static vast_result search_plant(search *s, const vast_patch *patch, size_t slot, uint32_t index) {
    const vasti_kind *kind = vasti_slot_kind(patch, slot);
    vast_shape shape = *vasti_plant_shape(patch, index, kind);
    vasti_placing placing = vasti_plant_placing(patch, index);
    if (s->which == VASTI_QUERY_PROPS || !vasti_shape_solid(&shape)) {
        if (s->which == VAST_QUERY_SOLID)
            return VAST_OK;
        shape = s->which == VASTI_QUERY_PROPS ? vasti_prop_box(kind->prop) : vasti_sphere_shape(&kind->sphere);
        placing.scale = vasti_plant_scale(&patch->plants[index]);
    }
    if (s->region && !meets(s, vasti_shape_bounds(&shape, &placing)))
        return VAST_OK;
    vasti_found found = {patch, index, vasti_slot_species(patch, slot), shape.kind,
                         vasti_shape_place(&shape, &placing)};
    bool is_ray = vasti_dot(s->direction, s->direction) > 0;
    if (s->region && !is_ray &&
        (!vasti_solids_touch(&s->local, &found.solid) ||
         (shape.kind == VAST_SHAPE_TRIANGLES && !vasti_prop_touches(&found, &s->local))))
        return VAST_OK;
    return s->take(s->user, &found);
}

static vast_result search_indexed(void *s, const vast_patch *patch, uint32_t index) {
    return search_plant(s, patch, vasti_slot_of(patch, index), index);
}

// The box round all of the slide, if it is small enough that the index serves better than the subcells.
static bool suits_index(const search *s, const vast_patch *patch, vasti_box *box) {
    double subcell_m = (double)patch->step_m * VASTI_SUBCELL_STEPS;
    if (!patch->solids.keys || !s->region || s->which != VAST_QUERY_SOLID || s->length_m > subcell_m)
        return false;
    vast_dvec3 half = {s->slide.half[0], s->slide.half[1], s->slide.half[2]}, from = s->local.centre;
    *box = vasti_box_union(vasti_box_around(from, half),
                           vasti_box_around(vasti_along(from, s->local_direction, s->length_m), half));
    return vasti_max(half.x, half.z) <= subcell_m;
}

static vast_result search_props(search *s, const vast_patch *patch) {
    for (size_t slot = 0; slot < patch->species_count; slot++)
        for (size_t subcell = 0; vasti_slot_kind(patch, slot)->prop && subcell < patch->subcell_count; subcell++) {
            vasti_run run = vasti_run_of(patch, slot, subcell);
            if (run.first == run.end || !meets(s, vasti_boxes_get(patch->boxes, subcell)))
                continue;
            for (uint32_t i = run.first; i < run.end; i++)
                VASTI_TRY(search_plant(s, patch, slot, i));
        }
    return VAST_OK;
}

static vast_result search_patch(search *s, const vast_patch *patch) {
    if (s->region)
        localise(s, &patch->corner, patch->rotation, patch->size_m);
    if (s->which == VASTI_QUERY_PROPS)
        return search_props(s, patch);
    vasti_box box;
    if (suits_index(s, patch, &box))
        return vasti_solid_index_visit(patch, box, search_indexed, s);
    for (size_t subcell = 0; subcell < patch->subcell_count; subcell++) {
        if (s->region && !meets(s, vasti_boxes_get(patch->boxes, subcell)))
            continue;
        for (size_t slot = 0; slot < patch->species_count; slot++) {
            vasti_run run = vasti_run_of(patch, slot, subcell);
            if (run.first == run.end || (s->which == VAST_QUERY_SOLID && !vasti_slot_may_be_solid(patch, slot)))
                continue;
            for (uint32_t i = run.first; i < run.end; i++)
                VASTI_TRY(search_plant(s, patch, slot, i));
        }
    }
    return VAST_OK;
}

// Round the whole slide, from the region's centre.
static vasti_box swept_box(const search *s) {
    const double reach_m = vasti_length(s->region->half_m) + s->region->radius_m;
    const vast_dvec3 half = {reach_m, reach_m, reach_m};
    return vasti_box_union(vasti_box_around((vast_dvec3){0}, half),
                           vasti_box_around(vasti_scale(s->direction, s->length_m), half));
}

static vast_result search_groups(search *s, const vast_foliage *foliage) {
    enum { FEW_GROUPS = 4 };
    size_t near[VASTI_MOST_GROUPS_LISTED], count = 0;
    const bool is_listed = foliage->groups.count > FEW_GROUPS && isfinite(s->length_m) &&
                           vasti_groups_near(foliage, &s->region->pos, swept_box(s), near, &count);
    for (size_t i = 0; i < (is_listed ? count : foliage->groups.count); i++) {
        const vasti_group *group = &foliage->groups.items[is_listed ? near[i] : i];
        localise(s, &group->corner, (vast_dquat){0, 0, 0, 1}, group->size_m);
        if (!meets(s, vasti_box_around(vasti_widen(group->centre), vasti_widen(group->half))))
            continue;
        const vasti_moving_box in_group = s->slide;
        for (size_t member = 0; member < group->count; member++)
            if (meets(s, vasti_boxes_get(group->members->boxes, member))) {
                VASTI_TRY(search_patch(s, group->members->patches[member]));
                s->slide = in_group;
            }
    }
    return VAST_OK;
}

vast_result vasti_search(const vast_foliage *foliage, const vast_volume *region, uint32_t which, vasti_take *take,
                         void *user) {
    return search_groups(&(search){.region = region, .which = which, .take = take, .user = user}, foliage);
}

vast_obstacle vasti_obstacle_of(const vasti_found *found) {
    const vast_patch *patch = found->patch;
    const vasti_solid *solid = &found->solid;
    vast_obstacle obstacle = {
        patch,
        patch->user,
        patch->ids[found->index],
        found->species,
        found->kind,
        .volume = {patch->corner, vasti_quat_multiply(patch->rotation, solid->rotation), solid->half, solid->radius}};
    vast_dvec3 offset = vasti_rotate(patch->rotation, solid->centre);
    // This fails only at the very edge of the range of positions, and then leaves the patch's corner.
    (void)vast_pos_add(&patch->corner, &offset, &obstacle.volume.pos);
    return obstacle;
}

static vast_result read_region(vast_volume *ours, const vast_volume *theirs, uint64_t which, vast_error *error) {
    *ours = *theirs;
    vast_dvec3 half = ours->half_m;
    if (!vasti_pos_valid(&ours->pos))
        return vasti_fail(error, VAST_ERR_RANGE, "the query is " VASTI_RANGE_TEXT);
    if (!(half.x >= 0 && half.y >= 0 && half.z >= 0 && ours->radius_m >= 0 &&
          half.x + half.y + half.z + ours->radius_m < LARGEST_M && vasti_quat_finite(ours->rotation)))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a query needs a finite rotation, and sizes from 0 to 1e15 m");
    if (which > VAST_QUERY_ALL)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "`which` is not a VAST_QUERY_*");
    ours->rotation = vasti_quat_unit(ours->rotation);
    return VAST_OK;
}

typedef struct listing {
    vast_obstacle *obstacles;
    size_t capacity, count;
} listing;

static vast_result list_obstacle(void *user, const vasti_found *found) {
    listing *list = user;
    if (list->count < list->capacity)
        list->obstacles[list->count] = vasti_obstacle_of(found);
    list->count++;
    return VAST_OK;
}

vast_result vast_foliage_obstacles(const vast_foliage *foliage, const vast_volume *region, uint32_t which,
                                   vast_obstacle *obstacles, size_t capacity, size_t *count, vast_error *error) {
    vast_volume own;
    listing list = {obstacles, capacity, 0};
    VASTI_TRY(read_region(&own, region, which, error));
    VASTI_TRY(vasti_search(foliage, &own, which, list_obstacle, &list));
    *count = list.count;
    return VAST_OK;
}

vast_result vast_patch_obstacles(const vast_patch *patch, const vast_volume *region, uint32_t which,
                                 vast_obstacle *obstacles, size_t capacity, size_t *count, vast_error *error) {
    vast_volume own = {0};
    listing list = {obstacles, capacity, 0};
    VASTI_TRY(read_region(&own, region ? region : &own, which, error));
    search s = {.region = region ? &own : NULL, .which = which, .take = list_obstacle, .user = &list};
    VASTI_TRY(search_patch(&s, patch));
    *count = list.count;
    return VAST_OK;
}

typedef struct nearing {
    search search;
    vasti_found nearest;
    double distance_m;
} nearing;

static vast_result keep_nearer(void *user, const vasti_found *found) {
    nearing *n = user;
    const vasti_solid *solid = &found->solid;
    vast_dvec3 point = vasti_unrotate(solid->rotation, vasti_sub(n->search.local.centre, solid->centre));
    double distance_m = vasti_max(vasti_box_distance(point, (vast_dvec3){0}, solid->half) - solid->radius, 0);
    if (found->kind == VAST_SHAPE_TRIANGLES && distance_m < n->distance_m)
        distance_m = vasti_prop_distance_m(found, n->search.local.centre, n->distance_m);
    if (distance_m < n->distance_m) {
        n->nearest = *found;
        n->distance_m = distance_m;
    }
    return VAST_OK;
}

vast_result vast_foliage_nearest(const vast_foliage *foliage, const vast_pos *pos, double reach_m, uint32_t which,
                                 vast_obstacle *out, double *distance_m, vast_error *error) {
    vast_volume ball = {.pos = *pos, .radius_m = reach_m};
    VASTI_TRY(read_region(&ball, &ball, which, error));
    nearing n = {.search = {.region = &ball, .which = which, .take = keep_nearer, .user = &n}, .distance_m = HUGE_VAL};
    VASTI_TRY(search_groups(&n.search, foliage));
    if (!n.nearest.patch)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "no plant is within %g m", reach_m);
    *out = vasti_obstacle_of(&n.nearest);
    if (distance_m)
        *distance_m = n.distance_m;
    return VAST_OK;
}

typedef struct casting {
    search search;
    vasti_found nearest;
    vast_dvec3 normal;
} casting;

static vast_result cast_at(void *user, const vasti_found *found) {
    casting *c = user;
    search *s = &c->search;
    vasti_cast sweep = {s->local.centre, s->local_direction, vasti_rotate(s->local.rotation, s->local.half),
                        s->local.radius, s->length_m};
    if (found->kind == VAST_SHAPE_TRIANGLES ? vasti_prop_cast(found, &sweep, &s->length_m, &c->normal)
                                            : vasti_solid_cast(&found->solid, &sweep, &s->length_m, &c->normal))
        c->nearest = *found;
    return VAST_OK;
}

vast_result vast_foliage_ray(const vast_foliage *foliage, const vast_ray *ray, vast_ray_hit *hit, vast_error *error) {
    vast_ray own;
    VASTI_READ(vast_ray, &own, ray, error);
    vast_dvec3 direction = vasti_direction_or(own.direction, (vast_dvec3){0});
    if (vasti_is_zero(direction) || !(own.length_m >= 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a ray needs a finite direction, and a length that is not negative");
    vasti_solid capsule = vasti_capsule((vast_dvec3){0, 0, 0}, own.half_line_m, own.radius_m);
    vast_volume start = {own.from, capsule.rotation, capsule.half, capsule.radius};
    VASTI_TRY(read_region(&start, &start, own.which, error));
    casting c = {.search = {.region = &start,
                            .direction = direction,
                            .length_m = own.length_m,
                            .which = (uint32_t)own.which,
                            .take = cast_at,
                            .user = &c}};
    VASTI_TRY(search_groups(&c.search, foliage));
    if (!c.nearest.patch)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "no plant is in the ray's way");
    *hit = (vast_ray_hit){vasti_obstacle_of(&c.nearest), c.search.length_m,
                          vasti_rotate(c.nearest.patch->rotation, c.normal)};
    return VAST_OK;
}
