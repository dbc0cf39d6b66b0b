#include "support/bullet.h"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <algorithm>
#include <numeric>
#include <vector>

struct bullet_tree {
    std::vector<btDbvtNode> nodes;
};

namespace {

btVector3 centre_of(const vast_sphere &sphere) {
    return {sphere.centre.x, sphere.centre.y, sphere.centre.z};
}

// Splits at the median of the longest axis.
btDbvtNode *build(btDbvtNode *&next, const vast_sphere *spheres, int *first, int *end) {
    btDbvtNode *node = next++;
    node->volume = btDbvtVolume::FromCR(centre_of(spheres[*first]), spheres[*first].radius);
    if (end - first == 1) {
        node->childs[1] = nullptr;
        node->dataAsInt = *first;
        return node;
    }
    for (const int *i = first + 1; i < end; i++)
        Merge(node->volume, btDbvtVolume::FromCR(centre_of(spheres[*i]), spheres[*i].radius), node->volume);
    int axis = node->volume.Lengths().maxAxis(), *middle = first + (end - first) / 2;
    std::nth_element(first, middle, end,
                     [=](int a, int b) { return centre_of(spheres[a])[axis] < centre_of(spheres[b])[axis]; });
    node->childs[0] = build(next, spheres, first, middle);
    node->childs[1] = build(next, spheres, middle, end);
    return node;
}

struct collector final : btDbvt::ICollide {
    uint32_t *list = nullptr;
    using btDbvt::ICollide::Process;
    void Process(const btDbvtNode *leaf) override {
        *list++ = static_cast<uint32_t>(leaf->dataAsInt);
    }
};

} // namespace

bullet_tree *bullet_tree_create(const vast_sphere *spheres, size_t count) {
    auto *tree = new bullet_tree{std::vector<btDbvtNode>(2 * count - 1)};
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    btDbvtNode *next = tree->nodes.data();
    build(next, spheres, order.data(), order.data() + count);
    return tree;
}

void bullet_tree_destroy(bullet_tree *tree) {
    delete tree;
}

size_t bullet_tree_cull(const bullet_tree *tree, const vast_plane *planes, uint32_t *list) {
    btVector3 normals[6];
    btScalar offsets[6];
    for (int i = 0; i < 6; i++) {
        normals[i] = btVector3(planes[i].x, planes[i].y, planes[i].z);
        offsets[i] = planes[i].d;
    }
    collector seen;
    seen.list = list;
    btDbvt::collideKDOP(tree->nodes.data(), normals, offsets, 6, seen);
    return static_cast<size_t>(seen.list - list);
}
