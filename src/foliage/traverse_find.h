// The first stage of the traversal: from groups to the patches that some pass may see, nearest first.
#include "base/sort.h"
#include "space/fixed.h"

#include <string.h>

// The eye, from the corner of a group.
typedef struct viewpoint {
    vast_dvec3 offset; // Of that corner, from the origin.
    vast_vec3 eye;
    float camera_size_m, slack, reach_m;
} viewpoint;

TRAVERSE float sum_of(vast_vec3 a) {
    return fabsf(a.x) + fabsf(a.y) + fabsf(a.z);
}

// For boxes of some size, whose corner is at `offset`. The eye is no farther from there than both are from the origin.
TRAVERSE float slack_of(const viewpoint *s, vast_vec3 offset, float size_m) {
    return (float)VASTI_SLACK * (2 * sum_of(offset) + s->camera_size_m + size_m);
}

TRAVERSE bool is_within_reach(const vasti_group *group, const viewpoint *s) {
    float x = fabsf(s->eye.x - group->centre.x), y = fabsf(s->eye.y - group->centre.y),
          z = fabsf(s->eye.z - group->centre.z);
    x -= vasti_minf(x, group->half.x);
    y -= vasti_minf(y, group->half.y);
    z -= vasti_minf(z, group->half.z);
    return x * x + y * y + z * z <= s->reach_m * s->reach_m;
}

// Those of a batch of boxes that are not wholly outside any plane of a cut.
TRAVERSE uint64_t touching(const vasti_boxes *boxes, size_t count, const vasti_cut *cut, float slack) {
    uint64_t bits = vasti_low_bits(count);
    for (uint32_t planes = cut->planes; planes; planes &= planes - 1) {
        unsigned i = vasti_lowest_bit(planes);
        bits &= test_corners(boxes, count, cut, i, -slack - cut->d[i], true);
    }
    return bits;
}

TRAVERSE uint64_t members_seen(const vasti_frustum *frustum, const vasti_group *group, const viewpoint *s) {
    vasti_cut cut;
    vast_vec3 offset = vasti_narrow(s->offset);
    if (!cut_box(&cut, frustum, &offset, &group->centre, &group->half, s->slack))
        return 0;
    return touching(group->members->boxes, group->count, &cut, s->slack);
}

TRAVERSE vast_result add_members(vast_eye *eye, size_t pass_count, const vasti_group *group, const viewpoint *s,
                                 vast_error *error) {
    uint64_t seen[VASTI_PASSES], any = 0;
    for (size_t pass = 0; pass < pass_count; pass++)
        any |= seen[pass] = members_seen(&eye->frustums[pass], group, s);
    const vasti_members *members = group->members;
    float nearest_m[VASTI_BATCH], farthest_m[VASTI_BATCH];
    any = measure_both_ends(members->boxes, any, &s->eye, s->reach_m, nearest_m, farthest_m);
    if (!any)
        return VAST_OK;
    size_t count = eye->patches.count, cut_count = eye->cuts.count;
    VASTI_TRY(VASTI_RESERVE(&eye->host, eye->patches, count + VASTI_BATCH, error));
    VASTI_TRY(VASTI_RESERVE(&eye->host, eye->order, count + VASTI_BATCH, error));
    VASTI_TRY(VASTI_RESERVE(&eye->host, eye->cuts, cut_count + pass_count * VASTI_BATCH, error));
    vasti_near_patch *near = eye->patches.items + count;
    vasti_cut *cut = eye->cuts.items + cut_count;
    uint64_t *order = eye->order.items;
    for (; any; any &= any - 1, count++, near++) {
        unsigned member = vasti_lowest_bit(any);
        const vast_patch *patch = near->patch = members->patches[member];
        vast_vec3 offset = vasti_narrow(near->offset = vasti_add(s->offset, patch->offset));
        float slack = near->slack = slack_of(s, offset, patch->size_m);
        near->nearest_m = nearest_m[member] - s->slack - slack;
        near->farthest_m = farthest_m[member] + s->slack;
        near->first_cut = cut_count;
        uint32_t passes = 0, bits;
        for (size_t pass = 0; pass < pass_count; pass++)
            if (pass_count == 1 || seen[pass] >> member & 1) {
                passes |= 1u << pass;
                cut_box(cut++, &eye->frustums[pass], &offset, &patch->turned_centre, &patch->turned_half, slack);
                cut_count++;
            }
        near->passes = passes;
        memcpy(&bits, &nearest_m[member], sizeof bits);
        order[count] = (uint64_t)bits << 32 | count;
    }
    eye->patches.count = count;
    eye->cuts.count = cut_count;
    return VAST_OK;
}

static bool before(const uint64_t *a, const uint64_t *b) {
    return *a < *b;
}

VASTI_DEFINE_SORT(sort_many, uint64_t, before)

// A camera seldom sees more than a batch of patches, and counting the nearer ones has no branch to mispredict.
TRAVERSE void sort_few(uint64_t *order, size_t count) {
    int32_t keys[VASTI_BATCH] = {0}, ranks[VASTI_BATCH];
    for (size_t i = 0; i < count; i++)
        keys[i] = ((int32_t)(order[i] >> 32) & -VASTI_BATCH) | (int32_t)i;
    count_smaller(keys, count, ranks);
    for (size_t i = 0; i < count; i++)
        order[ranks[i]] = i;
}

TRAVERSE_ENTRY(vasti_find_patches)(vast_eye *eye, vast_error *error) {
    const vasti_camera *camera = &eye->passes[0];
    const float farthest_m = (float)(eye->foliage->farthest_m * camera->detail);
    viewpoint s = {.camera_size_m = sum_of(vasti_narrow(camera->pos))};
    eye->patches.count = eye->cuts.count = 0;
    for (size_t i = 0; i < eye->foliage->groups.count; i++) {
        const vasti_group *group = &eye->foliage->groups.items[i];
        s.offset = vasti_pos_diff(&group->corner, &camera->origin.pos);
        s.eye = vasti_narrow(vasti_sub(camera->pos, s.offset));
        s.slack = slack_of(&s, vasti_narrow(s.offset), group->size_m);
        s.reach_m = farthest_m + s.slack;
        if (is_within_reach(group, &s))
            VASTI_TRY(eye->pass_count == 1 ? add_members(eye, 1, group, &s, error)
                                           : add_members(eye, eye->pass_count, group, &s, error));
    }
    if (eye->patches.count <= VASTI_BATCH)
        sort_few(eye->order.items, eye->patches.count);
    else
        sort_many(eye->order.items, eye->patches.count);
    return VAST_OK;
}
