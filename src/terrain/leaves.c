// The leaves of a choice that are near a camera's planes, nearest first.
#include "base/simd.h"
#include "base/sort.h"
#include "space/fixed.h"
#include "terrain/choice.h"

#include <string.h>

enum { MOST_TO_INSERT = 16, CACHE_LINE_BYTES = 64 };

// The bits of floats that are not negative are in the floats' order.
static uint32_t distance_bits(const vasti_leaf *leaf) {
    uint32_t bits;
    memcpy(&bits, &leaf->distance_m, sizeof bits);
    return bits;
}

static bool is_less(const uint64_t *a, const uint64_t *b) {
    return *a < *b;
}

VASTI_DEFINE_SORT(sort_numbers, uint64_t, is_less)

static void finish_sorting(uint64_t *numbers, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t number = numbers[i];
        size_t at = i;
        for (; at > 0 && numbers[at - 1] > number; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = number;
    }
}

// A bucket sort. Each level has about as many leaves as the last at twice the distance, so their bits are spread
// evenly.
static void sort_leaves(vasti_choice *choice) {
    const vasti_leaf *leaves = choice->unsorted.items;
    uint64_t *order = choice->order.items;
    uint32_t *ends = choice->buckets.items, least = UINT32_MAX, most = 0, shift = 0, fullest = 0;
    size_t count = choice->listed.count = choice->unsorted.count;
    if (!count)
        return;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = distance_bits(&leaves[i]);
        least = bits && bits < least ? bits : least;
        most = bits > most ? bits : most;
    }
    least = least < most ? least : most;
    while ((most - least) >> shift > 2 * count)
        shift++;
    size_t bucket_count = ((most - least) >> shift) + 1;
    memset(ends, 0, bucket_count * sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = distance_bits(&leaves[i]);
        ends[bits ? (bits - least) >> shift : 0]++;
    }
    for (uint32_t bucket = 0, start = 0; bucket < bucket_count; bucket++) {
        uint32_t size = ends[bucket];
        fullest = size > fullest ? size : fullest;
        ends[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = distance_bits(&leaves[i]);
        order[ends[bits ? (bits - least) >> shift : 0]++] = (uint64_t)bits << 32 | i;
    }
    if (fullest > MOST_TO_INSERT)
        for (uint32_t bucket = 0, start = 0; bucket < bucket_count; start = ends[bucket++])
            sort_numbers(order + start, ends[bucket] - start);
    else
        finish_sorting(order, count);
    for (size_t i = 0; i < count; i++)
        choice->listed.items[i] = leaves[(uint32_t)order[i]];
}

// A listed tile is about to be read from end to end, and has seldom been since the last frame.
static void prefetch_tile(const vasti_tile *tile) {
#ifdef VASTI_LANES
    for (size_t at = 0; at < sizeof *tile; at += CACHE_LINE_BYTES)
        vasti_prefetch((const char *)tile + at);
#else
    (void)tile;
#endif
}

static void add_leaves(vasti_choice *choice, const vast_terrain *terrain, const vasti_visit *visit, uint32_t members) {
    const uint16_t morph = visit->morph;
    for (; members; members &= members - 1) {
        int member = vasti_first_member(members), x_edge = vasti_outer_x_edge(member),
            z_edge = vasti_outer_z_edge(member);
        uint16_t x_morph = visit->edge_morphs[x_edge], z_morph = visit->edge_morphs[z_edge];
        vasti_leaf *leaf = &choice->unsorted.items[choice->unsorted.count++];
        leaf->tile = &terrain->tiles.items[choice->families.items[visit->family].tiles[member]];
        prefetch_tile(leaf->tile);
        leaf->distance_m = visit->distances_m[member];
        leaf->morph = leaf->edge_morphs[x_edge ^ 1] = leaf->edge_morphs[z_edge ^ 1] = morph;
        leaf->edge_morphs[x_edge] = x_morph;
        leaf->edge_morphs[z_edge] = z_morph;
        leaf->stitch = (uint8_t)(visit->stitch & (1 << x_edge | 1 << z_edge));
        leaf->sliding =
            (uint8_t)((morph != 0) * (VAST_STITCHES - 1) | (x_morph != 0) << x_edge | (z_morph != 0) << z_edge);
        leaf->morphed = morph != 0;
    }
}

// A plane with each of its numbers four times over, and the sizes of its normal's parts.
typedef struct wide_plane {
    float normal[3][4], size[3][4], distance_m[4];
} wide_plane;

static uint32_t members_near(const wide_plane *planes, size_t count, const vasti_family *family, vast_vec3 corner) {
    const float offset[3] = {corner.x, corner.y, corner.z};
    float centre[3][4], slack_m[4] = {0}, inside_m[4] = {0};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 4; i++) {
            centre[axis][i] = offset[axis] + family->centre[axis][i];
            slack_m[i] += fabsf(offset[axis]) + fabsf(family->centre[axis][i]) + family->half[axis][i];
        }
    for (const wide_plane *p = planes; p < planes + count; p++)
        for (int i = 0; i < 4; i++)
            inside_m[i] =
                vasti_minf(inside_m[i], p->normal[0][i] * centre[0][i] + p->normal[1][i] * centre[1][i] +
                                            p->normal[2][i] * centre[2][i] + p->distance_m[i] +
                                            (p->size[0][i] * family->half[0][i] + p->size[1][i] * family->half[1][i] +
                                             p->size[2][i] * family->half[2][i]));
    uint32_t members = 0;
    for (int i = 0; i < 4; i++)
        members |= (uint32_t) !(inside_m[i] < -2 * (float)VASTI_SLACK * slack_m[i]) << i;
    return members;
}

static void list_leaves(vasti_choice *choice, const vast_terrain *terrain) {
    wide_plane planes[VAST_MAX_PLANES];
    for (size_t plane = 0; plane < choice->plane_count; plane++) {
        const float normal[] = {choice->planes[plane].x, choice->planes[plane].y, choice->planes[plane].z};
        for (int i = 0; i < 4; i++) {
            for (int axis = 0; axis < 3; axis++) {
                planes[plane].normal[axis][i] = normal[axis];
                planes[plane].size[axis][i] = fabsf(normal[axis]);
            }
            planes[plane].distance_m[i] = choice->planes[plane].d;
        }
    }
    choice->unsorted.count = 0;
    for (size_t i = 0; i < choice->visits.count; i++) {
        const vasti_visit *visit = &choice->visits.items[i];
        const vasti_family *family = &choice->families.items[visit->family];
        add_leaves(choice, terrain, visit,
                   visit->leaves & members_near(planes, choice->plane_count, family, visit->corner));
    }
    sort_leaves(choice);
    for (size_t i = 0; i < choice->listed.count; i++)
        choice->listed.items[i].corner = vasti_pos_diff(&choice->listed.items[i].tile->corner, &choice->origin);
}

vasti_leaves vasti_choice_near_planes(vasti_choice *choice, const vast_terrain *terrain, const vasti_camera *camera) {
    bool is_listed = choice->is_listed && choice->plane_count == camera->plane_count;
    for (size_t i = 0; i < camera->plane_count; i++) {
        const vast_vec3 normal = vasti_narrow(camera->normals[i]);
        const vast_plane plane = {normal.x, normal.y, normal.z, (float)camera->distances_m[i]},
                         last = choice->planes[i];
        is_listed &= plane.x == last.x && plane.y == last.y && plane.z == last.z && plane.d == last.d;
        choice->planes[i] = plane;
    }
    choice->plane_count = camera->plane_count;
    if (!is_listed)
        list_leaves(choice, terrain);
    choice->is_listed = true;
    return (vasti_leaves){choice->listed.items, choice->listed.count};
}
