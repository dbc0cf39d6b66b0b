#include "land/prop_occluders.h"
#include "base/desc.h"
#include "foliage/prop.h"
#include "foliage/prop_query.h"
#include "space/fixed.h"

#include <string.h>

// A prop whose radius is less than this share of its distance covers too few of the buffer's pixels to pay.
#define LEAST_SIZE 0.06
// The search reaches far enough for the widest species at this scale.
#define LARGEST_SCALE 2

typedef struct candidate {
    const vasti_prop *prop;
    double size;
} candidate;

typedef struct choosing {
    vasti_prop_occluders *list;
    const vasti_eye_camera *aimed;
    const vast_land_camera *camera;
    vast_pos eye;
    candidate chosen[VASTI_MOST_PROP_OCCLUDERS];
    size_t count;
} choosing;

// A coarser LOD, or one that fades, may have a hole where the finest has a wall.
static bool is_drawn_whole(const vasti_kind *kind, const vast_land_camera *camera, double distance_m) {
    return distance_m + camera->hysteresis_m < (kind->lod_m[0] - kind->fade_m[0]) * vasti_or(camera->detail, 1);
}

static void find_matrix(const vasti_found *found, const vast_origin *origin, float *matrix) {
    const vast_patch *patch = found->patch;
    const vasti_placing placing = vasti_prop_placing(found);
    const vast_dvec3 root =
        vasti_add(vasti_pos_diff(&patch->corner, &origin->pos), vasti_rotate(patch->rotation, placing.pos));
    vasti_matrix(vasti_quat_multiply(vasti_quat_inverse(origin->rotation),
                                     vasti_quat_multiply(patch->rotation, placing.rotation)),
                 placing.scale * origin->units_per_m,
                 vasti_scale(vasti_unrotate(origin->rotation, root), origin->units_per_m), matrix);
}

static vast_result consider(void *user, const vasti_found *found) {
    choosing *c = user;
    const vast_patch *patch = found->patch;
    const vasti_kind *kind = &patch->foliage->kinds[found->species];
    const double distance_m = vasti_length(
        vasti_sub(vasti_unrotate(patch->rotation, vasti_pos_diff(&c->eye, &patch->corner)), found->solid.centre));
    const candidate next = {kind->prop, vasti_length(found->solid.half) / vasti_max(distance_m, 1e-3)};
    if (!kind->prop->occluder.indices.count || next.size < LEAST_SIZE || !is_drawn_whole(kind, c->camera, distance_m))
        return VAST_OK;
    size_t place = c->count;
    if (place == VASTI_MOST_PROP_OCCLUDERS) {
        place = 0;
        for (size_t i = 1; i < c->count; i++)
            place = c->chosen[i].size < c->chosen[place].size ? i : place;
        if (c->chosen[place].size >= next.size)
            return VAST_OK;
    }
    float matrix[16];
    const vast_shape box = vasti_prop_box(kind->prop);
    find_matrix(found, &c->aimed->origin, matrix);
    if (!vast_camera_sees(&c->aimed->camera, matrix, &box.a, &box.b))
        return VAST_OK;
    memcpy(c->list->matrices[place], matrix, sizeof matrix);
    c->chosen[place] = next;
    c->count += place == c->count;
    return VAST_OK;
}

vast_result vasti_prop_occluders_add(vasti_prop_occluders *list, const vast_land *land, const vasti_eye_camera *aimed,
                                     vast_land_camera *camera, vast_error *error) {
    choosing c = {.list = list, .aimed = aimed, .camera = camera};
    const vast_dvec3 in_view = vasti_widen(aimed->camera.pos);
    if (!land->foliage->has_props || camera->flags & VAST_CULL_NO_PLANTS ||
        vast_origin_from_view(&aimed->origin, &in_view, &c.eye) != VAST_OK)
        return VAST_OK;
    const vast_volume reach = {c.eye, .rotation.w = 1,
                               .radius_m = LARGEST_SCALE * land->foliage->widest_prop_m / LEAST_SIZE};
    vasti_search(land->foliage, &reach, VASTI_QUERY_PROPS, consider, &c);
    if (!c.count)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(&land->host, list->all, camera->occluder_count + VASTI_MOST_PROP_OCCLUDERS, error));
    for (list->all.count = 0; list->all.count < camera->occluder_count; list->all.count++)
        VASTI_READ_AT(vast_occluder, &list->all.items[list->all.count], camera->occluders, list->all.count, error);
    for (size_t i = 0; i < c.count; i++) {
        const vasti_mesh *mesh = &c.chosen[i].prop->occluder;
        list->all.items[list->all.count++] = (vast_occluder){.struct_size = sizeof(vast_occluder),
                                                             .matrix = list->matrices[i],
                                                             .vertices = mesh->vertices.items,
                                                             .vertex_count = mesh->vertices.count,
                                                             .indices = mesh->indices.items,
                                                             .index_count = mesh->indices.count};
    }
    camera->occluders = list->all.items;
    camera->occluder_count = list->all.count;
    return VAST_OK;
}
