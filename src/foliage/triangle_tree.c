// Lauterbach et al., "Fast BVH Construction on GPUs", 2009: triangles are sorted along a Morton curve, and a node
// splits at the highest bit in which its keys differ. So no mesh makes the build slow, or the tree deeper than a key is
// long.
#include "foliage/triangle_tree.h"
#include "base/cpu.h"
#include "base/sort.h"

#include <string.h>

enum { LEAF_TRIANGLES = 4, AXIS_BITS = 13, DEEPEST = 3 * AXIS_BITS + VASTI_TREE_INDEX_BITS };

static vasti_box triangle_bounds(const vasti_mesh *mesh, size_t first, size_t count) {
    vasti_box box = VASTI_NO_BOX;
    for (size_t i = 3 * first; i < 3 * (first + count); i++) {
        vast_dvec3 corner = vasti_widen(mesh->vertices.items[mesh->indices.items[i]]);
        box = vasti_box_union(box, (vasti_box){corner, corner});
    }
    return box;
}

// `place` is from 0 to 1 on each axis.
static uint64_t morton_code(vast_dvec3 place) {
    const vast_dvec3 steps = vasti_scale(place, (1 << AXIS_BITS) - 1);
    const uint64_t x = (uint64_t)steps.x, y = (uint64_t)steps.y, z = (uint64_t)steps.z;
    uint64_t code = 0;
    for (int bit = AXIS_BITS - 1; bit >= 0; bit--)
        code = code << 3 | (x >> bit & 1) << 2 | (z >> bit & 1) << 1 | (y >> bit & 1);
    return code;
}

static bool is_before(const uint64_t *a, const uint64_t *b) {
    return *a < *b;
}
VASTI_DEFINE_SORT(sort_keys, uint64_t, is_before)

static vast_result sort_triangles(vasti_mesh *mesh, uint64_t *keys, const vast_host *host, vast_error *error) {
    const size_t count = mesh->indices.count / 3;
    const vasti_box all = triangle_bounds(mesh, 0, count);
    const vast_dvec3 size = vasti_sub(all.high, all.low);
    const double per_m = 1 / vasti_max(size.x, vasti_max(size.y, size.z));
    for (size_t i = 0; i < count; i++) {
        vast_dvec3 place = vasti_scale(vasti_sub(vasti_box_centre(triangle_bounds(mesh, i, 1)), all.low), per_m);
        keys[i] = morton_code(place) << VASTI_TREE_INDEX_BITS | i;
    }
    sort_keys(keys, count);
    uint32_t *given = vasti_allocate(host, 3 * count, sizeof *given, error);
    if (!given)
        return VAST_ERR_MEMORY;
    memcpy(given, mesh->indices.items, 3 * count * sizeof *given);
    for (size_t i = 0; i < count; i++)
        memcpy(mesh->indices.items + 3 * i, given + 3 * (keys[i] % VASTI_MOST_TREE_TRIANGLES), 3 * sizeof *given);
    vasti_release(host, given, 3 * count, sizeof *given);
    return VAST_OK;
}

// How many of the keys go to the first child.
static uint32_t find_split(const uint64_t *keys, uint32_t count) {
    const unsigned bit = vasti_highest_bit(keys[0] ^ keys[count - 1]);
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (keys[middle] >> bit & 1)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static vast_result split_nodes(vasti_triangle_tree *tree, const uint64_t *keys, const vast_host *host,
                               vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(host, tree->nodes, 1, error));
    tree->nodes.items[tree->nodes.count++] = (vasti_tree_node){.count = (uint32_t)(tree->mesh.indices.count / 3)};
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const vasti_tree_node node = tree->nodes.items[i];
        if (node.count <= LEAF_TRIANGLES)
            continue;
        VASTI_TRY(VASTI_RESERVE(host, tree->nodes, tree->nodes.count + 2, error));
        uint32_t split = find_split(keys + node.first, node.count);
        tree->nodes.items[i] = (vasti_tree_node){.first = (uint32_t)tree->nodes.count};
        tree->nodes.items[tree->nodes.count++] = (vasti_tree_node){.first = node.first, .count = split};
        tree->nodes.items[tree->nodes.count++] =
            (vasti_tree_node){.first = node.first + split, .count = node.count - split};
    }
    return VAST_OK;
}

static vasti_box box_of(const vasti_tree_node *node) {
    return (vasti_box){vasti_widen(node->low), vasti_widen(node->high)};
}

// Children come after their parents.
static void bound_nodes(vasti_triangle_tree *tree) {
    vasti_tree_node *nodes = tree->nodes.items;
    for (size_t i = tree->nodes.count; i-- > 0;) {
        vasti_box box = nodes[i].count
                            ? triangle_bounds(&tree->mesh, nodes[i].first, nodes[i].count)
                            : vasti_box_union(box_of(&nodes[nodes[i].first]), box_of(&nodes[nodes[i].first + 1]));
        nodes[i].low = vasti_narrow(box.low);
        nodes[i].high = vasti_narrow(box.high);
    }
}

vast_result vasti_triangle_tree_build(vasti_triangle_tree *tree, const vast_host *host, vast_error *error) {
    const size_t count = tree->mesh.indices.count / 3;
    if (!count)
        return VAST_OK;
    uint64_t *keys = vasti_allocate(host, count, sizeof *keys, error);
    vast_result result = keys ? sort_triangles(&tree->mesh, keys, host, error) : VAST_ERR_MEMORY;
    if (result == VAST_OK)
        result = split_nodes(tree, keys, host, error);
    if (result == VAST_OK)
        bound_nodes(tree);
    vasti_release(host, keys, count, sizeof *keys);
    return result;
}

static double square_distance(const vasti_tree_node *node, vast_dvec3 point) {
    vast_dvec3 way = vasti_sub(vasti_box_centre(box_of(node)), point);
    return vasti_dot(way, way);
}

bool vasti_triangle_tree_search(const vasti_triangle_tree *tree, vasti_tree_search *search) {
    const vasti_tree_node *nodes = tree->nodes.items;
    vasti_moving_box slide =
        vasti_moving_box_of(search->from, vasti_pad(search->half, VASTI_TOUCHING_M), search->direction);
    uint32_t waiting[DEEPEST + 2] = {0};
    for (size_t count = tree->nodes.count > 0; count > 0;) {
        const vasti_tree_node *node = &nodes[waiting[--count]];
        if (!vasti_moving_box_meets(&slide, search->length, box_of(node)))
            continue;
        if (!node->count) {
            const bool second_is_nearer = square_distance(&nodes[node->first + 1], search->from) <
                                          square_distance(&nodes[node->first], search->from);
            waiting[count++] = node->first + !second_is_nearer;
            waiting[count++] = node->first + second_is_nearer;
            continue;
        }
        for (uint32_t i = 0; i < node->count; i++) {
            const vasti_triangle t = vasti_mesh_triangle(&tree->mesh, node->first + i);
            if (!search->visit(search, &t))
                return false;
        }
        vasti_moving_box_resize(&slide, vasti_pad(search->half, VASTI_TOUCHING_M));
    }
    return true;
}
