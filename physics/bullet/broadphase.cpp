// Keeps each object's list of pairs, and shifts the tree of boxes.
#include "broadphase.h"

namespace vasti_bullet {
namespace {

// Rounding keeps the order of numbers, so each box still holds those below it.
void shift_tree(btDbvtNode *node, const vast_dvec3 &offset_m) {
    for (; node; node = node->childs[1]) {
        node->volume = btDbvtVolume::FromMM(moved(node->volume.Mins(), offset_m), moved(node->volume.Maxs(), offset_m));
        if (node->isleaf()) {
            auto &proxy = *static_cast<btBroadphaseProxy *>(node->data);
            proxy.m_aabbMin = moved(proxy.m_aabbMin, offset_m);
            proxy.m_aabbMax = moved(proxy.m_aabbMax, offset_m);
            return;
        }
        shift_tree(node->childs[0], offset_m);
    }
}

} // namespace

int pair_cache::take_id() {
    int id = free_id == NONE ? firsts.size() : free_id;
    if (free_id == NONE)
        firsts.expand();
    else
        free_id = firsts[id];
    firsts[id] = NONE;
    return id;
}

void pair_cache::give_id(int id) {
    firsts[id] = free_id;
    free_id = id;
}

void pair_cache::attach(int index, const btBroadphaseProxy *owner, btBroadphaseProxy *other) {
    int &first = firsts[owner->getUid()];
    links[index] = {other, NONE, first};
    if (first != NONE)
        links[first].previous = index;
    first = index;
}

void pair_cache::detach(int index) {
    const link &gone = links[index];
    const btBroadphaseProxy *owner = links[index ^ 1].other;
    (gone.previous == NONE ? firsts[owner->getUid()] : links[gone.previous].next) = gone.next;
    if (gone.next != NONE)
        links[gone.next].previous = gone.previous;
}

btBroadphasePair *pair_cache::addOverlappingPair(btBroadphaseProxy *a, btBroadphaseProxy *b) {
    int before = getNumOverlappingPairs();
    btBroadphasePair *pair = btHashedOverlappingPairCache::addOverlappingPair(a, b);
    if (getNumOverlappingPairs() == before)
        return pair;
    int index = free_link == NONE ? links.size() : free_link;
    if (free_link == NONE) {
        links.expand();
        links.expand();
    } else {
        free_link = links[index].next;
    }
    attach(index, a, b);
    attach(index + 1, b, a);
    pair->m_internalTmpValue = index; // Bullet keeps this field with the pair, and does not use it.
    return pair;
}

void *pair_cache::removeOverlappingPair(btBroadphaseProxy *a, btBroadphaseProxy *b, btDispatcher *dispatcher) {
    const btBroadphasePair *pair = findPair(a, b);
    if (!pair)
        return nullptr;
    int index = pair->m_internalTmpValue;
    detach(index);
    detach(index + 1);
    links[index].next = free_link;
    free_link = index;
    return btHashedOverlappingPairCache::removeOverlappingPair(a, b, dispatcher);
}

void pair_cache::cleanProxyFromPairs(btBroadphaseProxy *proxy, btDispatcher *dispatcher) {
    for (int i = firsts[proxy->getUid()]; i != NONE; i = links[i].next)
        cleanOverlappingPair(*findPair(proxy, links[i].other), dispatcher);
}

void pair_cache::removeOverlappingPairsContainingProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher) {
    for (const int &first = firsts[proxy->getUid()]; first != NONE;)
        removeOverlappingPair(proxy, links[first].other, dispatcher);
}

broadphase::broadphase(pair_cache &pairs, btDbvt::sStkNN *stack) : btDbvtBroadphase(&pairs) {
    for (btDbvt &tree : m_sets)
        tree.m_stkStack.initializeFromBuffer(stack, btDbvt::DOUBLE_STACKSIZE, btDbvt::DOUBLE_STACKSIZE);
}

// Boxes that were moved one by one would meet those not yet moved, and wake sleepers that nothing touches.
void broadphase::shift(const vast_dvec3 &offset_m) {
    for (btDbvt &tree : m_sets)
        shift_tree(tree.m_root, offset_m);
}

btBroadphaseProxy *broadphase::createProxy(const btVector3 &low, const btVector3 &high, int shape_type, void *object,
                                           int group, int mask, btDispatcher *dispatcher) {
    // Bullet counts this up by one for the new id.
    m_gid = static_cast<pair_cache *>(m_paircache)->take_id() - 1;
    return btDbvtBroadphase::createProxy(low, high, shape_type, object, group, mask, dispatcher);
}

void broadphase::destroyProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher) {
    int id = proxy->getUid();
    btDbvtBroadphase::destroyProxy(proxy, dispatcher);
    static_cast<pair_cache *>(m_paircache)->give_id(id);
}

} // namespace vasti_bullet
