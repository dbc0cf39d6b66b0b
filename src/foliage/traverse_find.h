// The first half of the traversal: from groups to the patches that some pass may see, nearest first.
// The file that includes this defines TRAVERSE, the attributes of a function, and the kernels.
#include "base/sort.h"
#include "space/fixed.h"

#include <string.h>

// The eye, from the corner of some boxes.
typedef struct viewpoint {
    vast_dvec3 offset; // Of that corner, from the origin.
    vast_vec3 eye;
    float slack;
    float nearest, farthest; // Squares of distances that the boxes lie between.
} viewpoint;

TRAVERSE double sum_of(vast_dvec3 a) {
    return fabs(a.x) + fabs(a.y) + fabs(a.z);
}

TRAVERSE void stand_at(viewpoint *s, vast_dvec3 offset, vast_dvec3 eye, vast_vec3 centre, vast_vec3 half,
                       float size_m) {
    s->offset = offset;
    s->eye = vasti_narrow(eye);
    s->slack = (float)(VASTI_SLACK * (sum_of(offset) + sum_of(eye) + size_m));
    float x = fabsf(s->eye.x - centre.x), y = fabsf(s->eye.y - centre.y), z = fabsf(s->eye.z - centre.z);
    vast_vec3 far = {x + half.x, y + half.y, z + half.z},
              gap = {x - vasti_minf(x, half.x), y - vasti_minf(y, half.y), z - vasti_minf(z, half.z)};
    s->nearest = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
    s->farthest = far.x * far.x + far.y * far.y + far.z * far.z;
}

// Which of a group's members one pass may see, and for each of those a bit in `cutting` for each plane that may cut it.
TRAVERSE uint64_t members_seen(const vasti_camera *pass, const vasti_group *group, const viewpoint *s, uint64_t seen,
                               uint16_t cutting[VASTI_BATCH]) {
    vast_plane planes[VAST_MAX_PLANES];
    uint32_t crossing = 0;
    for (size_t i = 0; i < pass->plane_count; i++) {
        vast_dvec3 normal = pass->normals[i];
        double d = pass->distances_m[i] + vasti_dot(normal, s->offset), distance = vasti_dot(normal, group->centre) + d,
               extent = vasti_dot(vasti_abs(normal), group->half) + s->slack;
        if (distance < -extent)
            return 0;
        planes[i] = (vast_plane){(float)normal.x, (float)normal.y, (float)normal.z, (float)d};
        crossing |= (uint32_t)(distance < extent) << i;
    }
    for (uint32_t left = crossing; left && seen; left &= left - 1)
        seen &= touching(group->members->boxes, group->count, &planes[vasti_lowest_bit(left)], s->slack);
    memset(cutting, 0, VASTI_BATCH * sizeof *cutting);
    for (; crossing && seen; crossing &= crossing - 1) {
        unsigned i = vasti_lowest_bit(crossing);
        for (uint64_t cut = seen & ~inside(group->members->boxes, group->count, &planes[i], s->slack); cut;
             cut &= cut - 1)
            cutting[vasti_lowest_bit(cut)] |= (uint16_t)(1u << i);
    }
    return seen;
}

TRAVERSE void add_members(vast_eye *eye, const vasti_group *group, const viewpoint *s, float reach_m) {
    float squares[VASTI_BATCH];
    uint16_t cutting[VASTI_PASSES][VASTI_BATCH];
    uint64_t seen[VASTI_PASSES], any = 0;
    for (size_t pass = 0; pass < eye->pass_count; pass++)
        any |= seen[pass] = members_seen(&eye->passes[pass], group, s, vasti_low_bits(group->count), cutting[pass]);
    if (!any)
        return;
    measure(group->members->boxes, group->count, &s->eye, squares);
    size_t count = eye->patches.count;
    for (any &= within(squares, group->count, reach_m * reach_m); any; any &= any - 1, count++) {
        unsigned member = vasti_lowest_bit(any), passes = 0;
        vasti_near_patch *near = &eye->patches.items[count];
        near->patch = group->members->patches[member];
        near->offset = vasti_add(s->offset, near->patch->offset);
        for (size_t pass = 0; pass < eye->pass_count; pass++)
            if (seen[pass] >> member & 1) {
                passes |= 1u << pass;
                near->planes[pass] = cutting[pass][member];
            }
        near->passes = (uint16_t)passes;
        uint32_t bits;
        memcpy(&bits, &squares[member], sizeof bits);
        eye->order.items[count] = (uint64_t)bits << 32 | count;
    }
    eye->patches.count = count;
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
    eye->patches.count = 0;
    for (size_t i = 0; i < eye->foliage->groups.count; i++) {
        const vasti_group *group = &eye->foliage->groups.items[i];
        vast_dvec3 offset = vasti_pos_diff(&group->corner, &camera->origin.pos);
        viewpoint s;
        stand_at(&s, offset, vasti_sub(camera->pos, offset), vasti_narrow(group->centre), vasti_narrow(group->half),
                 (float)(sum_of(group->centre) + sum_of(group->half)));
        float reach_m = (float)(eye->foliage->farthest_m * camera->detail) + s.slack;
        if (s.nearest > reach_m * reach_m)
            continue;
        VASTI_TRY(VASTI_RESERVE(&eye->host, eye->patches, eye->patches.count + VASTI_BATCH, error));
        VASTI_TRY(VASTI_RESERVE(&eye->host, eye->order, eye->patches.count + VASTI_BATCH, error));
        add_members(eye, group, &s, reach_m);
    }
    if (eye->patches.count <= VASTI_BATCH)
        sort_few(eye->order.items, eye->patches.count);
    else
        sort_many(eye->order.items, eye->patches.count);
    return VAST_OK;
}
