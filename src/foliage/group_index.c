// The groups of one cube are in a chain. Cubes whose numbers have the same low 64 bits share it, which does no harm.
#include "foliage/group_index.h"
#include "space/camera.h"

#include <string.h>

// So many groups are tried in the time that one cube is looked up.
enum { GROUPS_A_LOOKUP = 2 };

static uint64_t cube_number(const vast_foliage *foliage, vast_fixed along) {
    return along.lo >> foliage->group_bits | (uint64_t)along.hi << (64 - foliage->group_bits);
}

static vast_cell_key key_of(const vast_foliage *foliage, const vast_pos *pos) {
    return (vast_cell_key){.x = (int64_t)cube_number(foliage, pos->x),
                           .y = (int64_t)cube_number(foliage, pos->y),
                           .z = (int64_t)cube_number(foliage, pos->z)};
}

static double cube_m(const vast_foliage *foliage) {
    return (double)(UINT64_C(1) << foliage->group_bits) * 0x1p-32;
}

static vasti_members *first_in(const vast_foliage *foliage, const vast_cell_key *cube) {
    const size_t found = vasti_cell_map_get(&foliage->group_by_cube, cube);
    return found ? foliage->groups.items[found - 1].members : NULL;
}

size_t vasti_group_with_room(const vast_foliage *foliage, const vast_pos *cube) {
    const vast_cell_key key = key_of(foliage, cube);
    size_t first = foliage->groups.count;
    for (const vasti_members *m = first_in(foliage, &key); m; m = m->next_in_cube) {
        const vasti_group *group = &foliage->groups.items[m->group];
        if (m->group < first && group->count < VASTI_BATCH && memcmp(&group->corner, cube, sizeof *cube) == 0)
            first = m->group;
    }
    return first;
}

void vasti_group_index_add(vast_foliage *foliage, size_t group) {
    const vast_cell_key key = key_of(foliage, &foliage->groups.items[group].corner);
    foliage->groups.items[group].members->next_in_cube = first_in(foliage, &key);
    vasti_cell_map_put(&foliage->group_by_cube, &key, group + 1);
}

void vasti_group_index_remove(vast_foliage *foliage, size_t group) {
    vasti_group *gone = &foliage->groups.items[group];
    const vasti_group *last = &foliage->groups.items[foliage->groups.count - 1];
    const vast_cell_key key = key_of(foliage, &gone->corner), moved = key_of(foliage, &last->corner);
    vasti_members *first = foliage->groups.items[vasti_cell_map_get(&foliage->group_by_cube, &key) - 1].members;
    vasti_members **link = &first;
    while (*link != gone->members)
        link = &(*link)->next_in_cube;
    *link = gone->members->next_in_cube;
    if (first)
        vasti_cell_map_put(&foliage->group_by_cube, &key, first->group + 1);
    else
        vasti_cell_map_remove(&foliage->group_by_cube, &key);
    if (vasti_cell_map_get(&foliage->group_by_cube, &moved) == foliage->groups.count)
        vasti_cell_map_put(&foliage->group_by_cube, &moved, group + 1);
    *gone = *last;
    gone->members->group = group;
    foliage->groups.count--;
}

void vasti_group_index_widen(vast_foliage *foliage, const vasti_group *group) {
    const vast_dvec3 half = vasti_pad(vasti_widen(group->half), 2 * VASTI_SLACK * group->size_m);
    foliage->group_span = vasti_box_union(foliage->group_span, vasti_box_around(vasti_widen(group->centre), half));
}

static bool list_group(size_t group, size_t *groups, size_t *count) {
    if (*count == VASTI_MOST_GROUPS_LISTED)
        return false;
    size_t at = (*count)++;
    for (; at > 0 && groups[at - 1] > group; at--)
        groups[at] = groups[at - 1];
    groups[at] = group;
    return true;
}

bool vasti_groups_near(const vast_foliage *foliage, const vast_pos *from, vasti_box box,
                       size_t groups[VASTI_MOST_GROUPS_LISTED], size_t *count) {
    const uint64_t within = (UINT64_C(1) << foliage->group_bits) - 1;
    const vast_dvec3 at = {(double)(from->x.lo & within) * 0x1p-32, (double)(from->y.lo & within) * 0x1p-32,
                           (double)(from->z.lo & within) * 0x1p-32};
    // The corners of the cubes that matter lie between these, which count cubes from that of `from`.
    const double per_m = 1 / cube_m(foliage);
    const vast_dvec3 low = vasti_scale(vasti_sub(vasti_add(at, box.low), foliage->group_span.high), per_m),
                     high = vasti_scale(vasti_sub(vasti_add(at, box.high), foliage->group_span.low), per_m);
    const double first[3] = {ceil(low.x), ceil(low.y), ceil(low.z)},
                 sides[3] = {floor(high.x) - first[0] + 1, floor(high.y) - first[1] + 1, floor(high.z) - first[2] + 1},
                 cubes = sides[0] * sides[1] * sides[2];
    if (!(cubes * GROUPS_A_LOOKUP < (double)foliage->groups.count &&
          fabs(first[0]) + fabs(first[1]) + fabs(first[2]) + sides[0] + sides[1] + sides[2] < INT32_MAX))
        return false;
    const vast_cell_key home = key_of(foliage, from);
    const uint64_t x = (uint64_t)home.x + (uint64_t)(int64_t)first[0],
                   y = (uint64_t)home.y + (uint64_t)(int64_t)first[1],
                   z = (uint64_t)home.z + (uint64_t)(int64_t)first[2];
    const size_t across = (size_t)sides[0], up = (size_t)sides[1];
    *count = 0;
    for (size_t i = 0; i < (size_t)cubes; i++) {
        const vast_cell_key cube = {
            .x = (int64_t)(x + i % across), .y = (int64_t)(y + i / across % up), .z = (int64_t)(z + i / across / up)};
        for (const vasti_members *m = first_in(foliage, &cube); m; m = m->next_in_cube)
            if (!list_group(m->group, groups, count))
                return false;
    }
    return true;
}
