// Setting up culls, sharing them out, and joining what they list.
#include "base/desc.h"
#include "foliage/traverse.h"
#include "space/fixed.h"

#include <string.h>

vast_result vast_eye_create(const vast_host *host, vast_eye **out, vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_eye *eye = vasti_allocate(&own, 1, sizeof *eye, error);
    if (!eye)
        return VAST_ERR_MEMORY;
    eye->host = own;
    *out = eye;
    return VAST_OK;
}

void vast_eye_destroy(vast_eye *eye) {
    if (!eye)
        return;
    vast_host host = eye->host;
    for (size_t lane = 0; lane < eye->lanes.capacity; lane++)
        for (size_t i = 0; i < VASTI_LISTS; i++) {
            VASTI_RELEASE_ARRAY(&host, eye->lanes.items[lane].lists[i].ranges);
            VASTI_RELEASE_ARRAY(&host, eye->lanes.items[lane].lists[i].indices);
        }
    VASTI_RELEASE_ARRAY(&host, eye->lanes);
    VASTI_RELEASE_ARRAY(&host, eye->patches);
    VASTI_RELEASE_ARRAY(&host, eye->cuts);
    VASTI_RELEASE_ARRAY(&host, eye->order);
    vasti_release(&host, eye, 1, sizeof *eye);
}

// Hysteresis as backlash: the camera drags the point that distances are measured from. It needs no state for each
// subcell, so it outlives edits and unloading, and the point is exact, so it outlives shifts.
static vast_result drag_lod_anchor(vast_eye *eye, double lead_m, vast_error *error) {
    vasti_camera *camera = &eye->passes[0];
    if (eye->has_lod_anchor && eye->lod_anchor_frame.bits == camera->origin.frame.bits) {
        vast_dvec3 lod_anchor = vast_pos_diff(&eye->lod_anchor, &camera->origin.pos),
                   lead = vasti_sub(lod_anchor, camera->pos);
        double length = vasti_length(lead);
        camera->pos = length <= lead_m ? lod_anchor : vasti_add(camera->pos, vasti_scale(lead, lead_m / length));
        camera->view_pos =
            vasti_narrow(vasti_scale(vasti_unrotate(camera->origin.rotation, camera->pos), camera->origin.units_per_m));
    }
    if (vast_pos_add(&camera->origin.pos, &camera->pos, &eye->next_lod_anchor) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the camera is " VASTI_RANGE_TEXT);
    return VAST_OK;
}

static void lay_out_planes(vasti_frustum *frustum, const vasti_camera *pass) {
    size_t i = 0;
    for (; i < pass->plane_count; i++) {
        vasti_normals_set(&frustum->normals, i, pass->normals[i]);
        frustum->d[i] = (float)pass->distances_m[i];
    }
    frustum->plane_count = i;
    for (; i == 0 || i % 8; i++)
        frustum->d[i] = INFINITY;
}

static vast_result set_up(const vast_foliage *foliage, const vast_cull_desc *cull, size_t lane_count,
                          vast_error *error) {
    vast_eye *eye = cull->eye;
    VASTI_TRY(vasti_camera_read(&eye->passes[0], cull->camera, error));
    for (size_t i = 0; i < cull->cascade_count; i++) {
        VASTI_CHECK_RESERVED(vast_cascade, &cull->cascades[i], error);
        vast_camera light = {.struct_size = sizeof light,
                             .origin = &eye->passes[0].origin,
                             .planes = cull->cascades[i].planes,
                             .plane_count = cull->cascades[i].plane_count};
        VASTI_TRY(vasti_camera_read(&eye->passes[1 + i], &light, error));
    }
    eye->wants_lod_anchor = cull->hysteresis_m > 0;
    if (eye->wants_lod_anchor)
        VASTI_TRY(drag_lod_anchor(eye, cull->hysteresis_m, error));
    eye->foliage = foliage;
    eye->occlusion = cull->occlusion;
    eye->flags = cull->flags;
    eye->pass_count = 1 + cull->cascade_count;
    for (size_t i = 0; i < eye->pass_count; i++)
        lay_out_planes(&eye->frustums[i], &eye->passes[i]);
    eye->lane_count = lane_count;
    return VASTI_RESERVE(&eye->host, eye->lanes, lane_count, error);
}

static void run_jobs(const vast_host *host, size_t count, void (*job)(void *context, size_t index), void *context) {
    if (host->parallel_for && count > 1)
        host->parallel_for(host->user, count, job, context);
    else
        for (size_t i = 0; i < count; i++)
            job(context, i);
}

static void traverse_lane(void *context, size_t index) {
    vast_eye *eye = context;
    vasti_lane *lane = &eye->lanes.items[index];
    for (size_t i = 0; i < VASTI_LISTS; i++)
        lane->lists[i].ranges.count = lane->lists[i].plant_count = 0;
    size_t count = eye->patches.count;
    lane->result = VASTI_PICK(eye->foliage->simd, vasti_traverse)(eye, lane, count * index / eye->lane_count,
                                                                  count * (index + 1) / eye->lane_count);
}

static vast_result append_list(const vast_eye *eye, vasti_list *to, const vasti_list *from, vast_error *error) {
    if (!from->ranges.count)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(&eye->host, to->ranges, to->ranges.count + from->ranges.count, error));
    vast_range *ranges =
        memcpy(to->ranges.items + to->ranges.count, from->ranges.items, from->ranges.count * sizeof *ranges);
    if (eye->flags & VAST_CULL_SINGLE_PLANTS) {
        if (to->plant_count + from->plant_count > UINT32_MAX)
            return vasti_fail(error, VAST_ERR_LIMIT, VASTI_LONG_LIST_TEXT);
        VASTI_TRY(VASTI_RESERVE(&eye->host, to->indices, to->plant_count + from->plant_count, error));
        memcpy(to->indices.items + to->plant_count, from->indices.items, from->plant_count * sizeof *to->indices.items);
        for (size_t i = 0; i < from->ranges.count; i++)
            ranges[i].first += (uint32_t)to->plant_count;
    }
    to->ranges.count += from->ranges.count;
    to->plant_count += from->plant_count;
    return VAST_OK;
}

static vast_result outcome_of(const vasti_lane *lane, vast_error *error) {
    if (lane->result != VAST_OK && error && error != &lane->error)
        *error = lane->error;
    return lane->result;
}

// Lanes are stretches of one order, joined in that order, so their number changes nothing.
static vast_result run_cull(vast_eye *eye, vast_error *error) {
    VASTI_TRY(VASTI_PICK(eye->foliage->simd, vasti_find_patches)(eye, error));
    run_jobs(&eye->foliage->host, eye->lane_count, traverse_lane, eye);
    vasti_lane *lanes = eye->lanes.items;
    for (size_t lane = 0; lane < eye->lane_count; lane++) {
        VASTI_TRY(outcome_of(&lanes[lane], error));
        for (size_t i = 0; lane > 0 && i < VASTI_LISTS; i++)
            VASTI_TRY(append_list(eye, &lanes[0].lists[i], &lanes[lane].lists[i], error));
    }
    return VAST_OK;
}

static vast_visible visible_of(const vast_eye *eye, size_t index) {
    const vasti_list *list = &eye->lanes.items[0].lists[index];
    return (vast_visible){list->ranges.items, list->ranges.count,
                          eye->flags & VAST_CULL_SINGLE_PLANTS ? list->indices.items : NULL,
                          .plant_count = list->plant_count};
}

static vast_result cull_alone(const vast_foliage *foliage, const vast_cull_desc *cull, vast_visible *visible,
                              vast_error *error) {
    VASTI_TRY(set_up(foliage, cull, 1, error));
    VASTI_TRY(run_cull(cull->eye, error));
    *visible = visible_of(cull->eye, 0);
    return VAST_OK;
}

vast_result vast_foliage_cull(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera,
                              vast_visible *visible, vast_error *error) {
    return cull_alone(foliage, &(vast_cull_desc){.eye = eye, .camera = camera}, visible, error);
}

vast_result vast_foliage_cull_plants(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera,
                                     vast_visible *visible, vast_error *error) {
    return cull_alone(foliage, &(vast_cull_desc){.eye = eye, .camera = camera, .flags = VAST_CULL_SINGLE_PLANTS},
                      visible, error);
}

// For culls that have been read once already.
static vast_eye *eye_of(const vast_cull_desc *culls, size_t index) {
    vast_cull_desc cull;
    (void)vasti_desc_read(&cull, sizeof cull, culls, index, "vast_cull_desc", NULL);
    return cull.eye;
}

static vast_result read_cull(vast_cull_desc *cull, const vast_cull_desc *culls, size_t index, vast_error *error) {
    VASTI_READ_AT(vast_cull_desc, cull, culls, index, error);
    if (!cull->eye || cull->eye->busy)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "cull %zu needs an eye of its own", index);
    if (cull->cascade_count > VAST_MAX_CASCADES || cull->jobs > VAST_MAX_CULL_JOBS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a cull has at most %d cascades and %d jobs", VAST_MAX_CASCADES,
                          VAST_MAX_CULL_JOBS);
    if (!(cull->hysteresis_m >= 0 && isfinite(cull->hysteresis_m)) ||
        cull->flags & ~(uint32_t)(VAST_CULL_SINGLE_PLANTS | VAST_CULL_LIST_OCCLUDED))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "cull %zu has an unknown flag, or a hysteresis that is negative or not finite", index);
    return VAST_OK;
}

// Marks the eyes of the first `ready` as busy.
static vast_result set_up_all(const vast_foliage *foliage, const vast_cull_desc *culls, size_t count, size_t *ready,
                              vast_error *error) {
    for (*ready = 0; *ready < count; ++*ready) {
        vast_cull_desc cull;
        VASTI_TRY(read_cull(&cull, culls, *ready, error));
        // A host's parallel_for need not nest.
        VASTI_TRY(set_up(foliage, &cull, count == 1 && cull.jobs ? cull.jobs : 1, error));
        cull.eye->busy = true;
    }
    return VAST_OK;
}

static void cull_job(void *context, size_t index) {
    vast_eye *eye = eye_of(*(const vast_cull_desc **)context, index);
    eye->lanes.items[0].result = run_cull(eye, &eye->lanes.items[0].error);
}

static void hand_over(vast_eye *eye, vast_passes *passes) {
    eye->has_lod_anchor = eye->wants_lod_anchor;
    eye->lod_anchor = eye->next_lod_anchor;
    eye->lod_anchor_frame = eye->passes[0].origin.frame;
    *passes = (vast_passes){.camera = visible_of(eye, 0), .occluded = visible_of(eye, VASTI_OCCLUDED)};
    for (size_t i = 0; i < VAST_MAX_CASCADES; i++)
        passes->cascades[i] = visible_of(eye, 1 + i);
}

vast_result vast_foliage_cull_passes(const vast_foliage *foliage, const vast_cull_desc *culls, size_t count,
                                     vast_passes *passes, vast_error *error) {
    size_t ready;
    vast_result result = set_up_all(foliage, culls, count, &ready, error);
    for (size_t i = 0; i < ready; i++)
        eye_of(culls, i)->busy = false;
    VASTI_TRY(result);
    run_jobs(&foliage->host, count, cull_job, &culls);
    for (size_t i = 0; i < count; i++)
        VASTI_TRY(outcome_of(&eye_of(culls, i)->lanes.items[0], error));
    for (size_t i = 0; i < count; i++)
        hand_over(eye_of(culls, i), &passes[i]);
    return VAST_OK;
}
