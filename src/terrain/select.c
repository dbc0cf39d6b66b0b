// A restricted quadtree (Von Herzen and Barr, 1987), built from the top down.
//
// The usual way forces a coarse neighbour to split, which needs tiles that may not have loaded. Here a tile waits for
// its neighbours instead, so the surface is whole with any set of tiles.
//
// A tile's slack is how far the camera has come past the place where it splits. Its children start as its own surface,
// and morph to theirs over the first stretch of that. A tile waits until it and its neighbours have finished morphing,
// so its slack is also at most what their parents have beyond that stretch. Each term changes no faster than the camera
// moves, and so the surface never jumps.
#include "base/sort.h"
#include "space/box_distance.h"
#include "space/fixed.h"
#include "terrain/eye.h"

#include <string.h>

enum { WHOLLY_MORPHED = UINT16_MAX, MOST_TO_INSERT = 16 };

typedef struct walk {
    const vasti_tile *tiles;
    const vasti_camera *camera;
    vasti_choice *choice;
    double split_m, morph_m; // For a tile of level 0.
} walk;

// The stretch, in widths of the tile that splits. Those of all levels below a tile add up to twice its own, and must
// fit into `split_widths - 1` for the finest level to be whole at the camera. Some room is left for steep ground.
static double morph_widths(double split_widths) {
    return vasti_clamp(0.3 * (split_widths - 1), split_widths / 30, split_widths / 10);
}

static uint16_t morph_at(double slack_m, double morph_m) {
    return slack_m >= morph_m ? 0 : slack_m > 0 ? (uint16_t)((1 - slack_m / morph_m) * WHOLLY_MORPHED) : WHOLLY_MORPHED;
}

static bool has_all_children(const vasti_tile *tile) {
    const uint32_t *children = &tile->links[VASTI_LINK_CHILDREN];
    return children[0] && children[1] && children[2] && children[3];
}

// Queues a tile that splits and returns NULL, or returns its leaf, which is not morphed yet.
static inline vasti_leaf *reach(const walk *w, vasti_branch branch, double split_m, double most_slack_m) {
    vasti_choice *choice = w->choice;
    const vasti_tile *tile = &w->tiles[branch.tile];
    vast_dvec3 corner = vasti_pos_diff(&tile->corner, &w->camera->origin.pos);
    double distance_m = vasti_box_distance(w->camera->pos, vasti_add(corner, tile->centre), tile->half),
           slack_m = vasti_min(split_m - distance_m, most_slack_m);
    if (slack_m > 0 && has_all_children(tile)) {
        choice->slack_m.items[branch.tile] = slack_m;
        choice->branches.items[choice->branches.count++] = branch;
        return NULL;
    }
    choice->slack_m.items[branch.tile] = 0;
    vasti_leaf *leaf = &choice->unsorted.items[choice->unsorted.count++];
    *leaf = (vasti_leaf){.tile = tile, .corner = corner, .distance_m = (float)distance_m};
    return leaf;
}

static void reach_children(const walk *w, vasti_branch branch) {
    const vasti_tile *parent = &w->tiles[branch.tile];
    const double *slacks_m = w->choice->slack_m.items;
    double scale = 1u << parent->key.level, morph_m = w->morph_m * scale, own_m = slacks_m[branch.tile];
    uint16_t morph = morph_at(own_m, morph_m), edge_morphs[4];
    double edges_m[4];
    uint32_t stitch = 0, sliding = 0;
    for (int edge = 0; edge < 4; edge++) {
        edges_m[edge] = branch.open_edges >> edge & 1
                            ? own_m
                            : vasti_min(own_m, slacks_m[parent->links[VASTI_LINK_BESIDE + edge] - 1]);
        edge_morphs[edge] = morph_at(edges_m[edge], morph_m);
        stitch |= (uint32_t)(edges_m[edge] == 0) << edge;
        sliding |= (uint32_t)(edge_morphs[edge] != 0) << edge;
    }
    for (int child = 0; child < 4; child++) {
        // The two edges that it shares with its parent.
        int x_edge = child % 2, z_edge = 2 + child / 2;
        uint32_t outer = 1u << x_edge | 1u << z_edge;
        vasti_leaf *leaf =
            reach(w, (vasti_branch){parent->links[VASTI_LINK_CHILDREN + child] - 1, branch.open_edges & outer},
                  w->split_m * scale / 2, vasti_min(edges_m[x_edge], edges_m[z_edge]) - morph_m);
        if (!leaf)
            continue;
        leaf->morph = leaf->edge_morphs[x_edge ^ 1] = leaf->edge_morphs[z_edge ^ 1] = morph;
        leaf->edge_morphs[x_edge] = edge_morphs[x_edge];
        leaf->edge_morphs[z_edge] = edge_morphs[z_edge];
        leaf->stitch = (uint8_t)(stitch & outer);
        leaf->sliding = (uint8_t)(morph ? VAST_STITCHES - 1 : sliding & outer);
        leaf->morphed = morph != 0;
    }
}

static void choose(const vast_terrain *terrain, const vasti_camera *camera, vasti_choice *choice) {
    double widths = vasti_split_widths(terrain->split * camera->detail), width_m = vasti_tile_width(terrain, 0);
    const walk w = {terrain->tiles.items, camera, choice, widths * width_m, morph_widths(widths) * width_m};
    choice->branches.count = choice->unsorted.count = 0;
    for (size_t i = 0; i < choice->tops.count; i++) {
        vasti_branch top = {choice->tops.items[i], 0};
        for (int edge = 0; edge < 4; edge++)
            top.open_edges |= (uint32_t)!w.tiles[top.tile].links[VASTI_LINK_BESIDE + edge] << edge;
        reach(&w, top, w.split_m * (1u << (terrain->levels - 1)), HUGE_VAL);
    }
    // Breadth first, so a whole level has been reached before any of its tiles asks about its neighbours.
    for (size_t next = 0; next < choice->branches.count; next++)
        reach_children(&w, choice->branches.items[next]);
}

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
    size_t count = choice->leaves.count = choice->unsorted.count;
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
        choice->leaves.items[i] = leaves[(uint32_t)order[i]];
}

// Makes room for any choice among the terrain's tiles, and finds those of the top level.
static vast_result catch_up(vasti_choice *choice, const vast_terrain *terrain, const vast_host *host,
                            vast_error *error) {
    size_t count = terrain->tiles.count;
    VASTI_TRY(VASTI_RESERVE(host, choice->leaves, count, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->unsorted, count, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->tops, count, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->buckets, 2 * count + 1, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->branches, count, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->slack_m, count, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->order, count, error));
    choice->tops.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (terrain->tiles.items[i].key.level == terrain->levels - 1)
            choice->tops.items[choice->tops.count++] = i;
    choice->revision = terrain->revision;
    return VAST_OK;
}

static bool is_same_place(const vasti_choice *choice, const vasti_camera *camera) {
    return choice->detail == camera->detail && vasti_is_zero(vasti_sub(choice->pos, camera->pos)) &&
           memcmp(&choice->origin, &camera->origin.pos, sizeof choice->origin) == 0;
}

vast_result vasti_terrain_leaves(vast_terrain_eye *eye, const vasti_camera *camera, vasti_leaves *out,
                                 vast_error *error) {
    vasti_choice *choice = &eye->choice;
    bool changed = choice->revision != eye->terrain->revision;
    if (changed)
        VASTI_TRY(catch_up(choice, eye->terrain, &eye->host, error));
    if (changed || !is_same_place(choice, camera)) {
        choose(eye->terrain, camera, choice);
        sort_leaves(choice);
        choice->origin = camera->origin.pos;
        choice->pos = camera->pos;
        choice->detail = camera->detail;
    }
    *out = (vasti_leaves){choice->leaves.items, choice->leaves.count};
    return VAST_OK;
}

void vasti_choice_release(vasti_choice *choice, const vast_host *host) {
    VASTI_RELEASE_ARRAY(host, choice->leaves);
    VASTI_RELEASE_ARRAY(host, choice->unsorted);
    VASTI_RELEASE_ARRAY(host, choice->tops);
    VASTI_RELEASE_ARRAY(host, choice->buckets);
    VASTI_RELEASE_ARRAY(host, choice->branches);
    VASTI_RELEASE_ARRAY(host, choice->slack_m);
    VASTI_RELEASE_ARRAY(host, choice->order);
}
