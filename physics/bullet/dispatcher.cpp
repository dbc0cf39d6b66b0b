// Picks the collision algorithm for each pair, and keeps a world's contacts.
#include "dispatcher.h"
#include "mesh_contacts.h"

#include <BulletCollision/BroadphaseCollision/btOverlappingPairCache.h>
#include <BulletCollision/CollisionShapes/btCollisionShape.h>
#include <LinearMath/btPoolAllocator.h>
#include <assert.h>

namespace vasti_bullet {
namespace {

btDefaultCollisionConstructionInfo with_least_pools() {
    btDefaultCollisionConstructionInfo info;
    info.m_defaultMaxPersistentManifoldPoolSize = info.m_defaultMaxCollisionAlgorithmPoolSize = 1;
    return info;
}

btCollisionObjectWrapper whole(const btBroadphaseProxy *proxy) {
    const auto *object = static_cast<const btCollisionObject *>(proxy->m_clientObject);
    return {nullptr, object->getCollisionShape(), object, object->getWorldTransform(), -1, -1};
}

} // namespace

block_pool::~block_pool() {
    while (first_free)
        btAlignedFree(take());
}

void *block_pool::take() {
    void *block = first_free;
    if (!block)
        return btAlignedAlloc(size, 16);
    first_free = *static_cast<void **>(block);
    return block;
}

void block_pool::give(void *block) {
    *static_cast<void **>(block) = first_free;
    first_free = block;
}

dispatch_rules::dispatch_rules()
    : btDefaultCollisionConfiguration(with_least_pools()), btCollisionDispatcher(this),
      algorithms(size_t(m_collisionAlgorithmPool->getElementSize())), manifolds(sizeof(btPersistentManifold)) {}

btCollisionAlgorithmCreateFunc &dispatch_rules::maker_for(int type_a, int type_b, ebtDispatcherQueryType query) const {
    const auto &table =
        query == BT_CONTACT_POINT_ALGORITHMS ? m_doubleDispatchContactPoints : m_doubleDispatchClosestPoints;
    return *table[type_a][type_b];
}

// Sleepers' contacts are not worked out again before the step that wakes them solves them.
void dispatcher::shift(const btVector3 &offset_m) {
    for (int i = 0; i < manifolds.size(); i++)
        for (int j = 0; j < manifolds[i]->getNumContacts(); j++) {
            manifolds[i]->getContactPoint(j).m_positionWorldOnA += offset_m;
            manifolds[i]->getContactPoint(j).m_positionWorldOnB += offset_m;
        }
}

btCollisionAlgorithm *dispatcher::findAlgorithm(const btCollisionObjectWrapper *a, const btCollisionObjectWrapper *b,
                                                btPersistentManifold *manifold, ebtDispatcherQueryType query) {
    if (query == BT_CONTACT_POINT_ALGORITHMS)
        if (btCollisionAlgorithm *ours = make_mesh_contacts(*this, broadphase, *a, *b))
            return ours;
    btCollisionAlgorithmConstructionInfo info;
    info.m_dispatcher1 = this;
    info.m_manifold = manifold;
    return rules.maker_for(a->getCollisionShape()->getShapeType(), b->getCollisionShape()->getShapeType(), query)
        .CreateCollisionAlgorithm(info, a, b);
}

void dispatcher::dispatchAllCollisionPairs(btOverlappingPairCache *pairs, const btDispatcherInfo &info,
                                           btDispatcher *) {
    for (int i = 0; i < pairs->getNumOverlappingPairs(); i++) {
        btBroadphasePair &pair = pairs->getOverlappingPairArrayPtr()[i];
        const btCollisionObjectWrapper a = whole(pair.m_pProxy0), b = whole(pair.m_pProxy1);
        if (!needsCollision(a.getCollisionObject(), b.getCollisionObject()))
            continue;
        if (!pair.m_algorithm)
            pair.m_algorithm = findAlgorithm(&a, &b, nullptr, BT_CONTACT_POINT_ALGORITHMS);
        btManifoldResult result(&a, &b);
        pair.m_algorithm->processCollision(&a, &b, info, &result);
    }
}

btPersistentManifold *dispatcher::getNewManifold(const btCollisionObject *a, const btCollisionObject *b) {
    btScalar breaking_m = btMin(a->getCollisionShape()->getContactBreakingThreshold(gContactBreakingThreshold),
                                b->getCollisionShape()->getContactBreakingThreshold(gContactBreakingThreshold));
    btScalar processing_m = btMin(a->getContactProcessingThreshold(), b->getContactProcessingThreshold());
    auto *manifold = new (rules.manifolds.take()) btPersistentManifold(a, b, 0, breaking_m, processing_m);
    manifold->m_index1a = manifolds.size();
    manifolds.push_back(manifold);
    return manifold;
}

void dispatcher::releaseManifold(btPersistentManifold *manifold) {
    manifold->clearManifold();
    btPersistentManifold *last = manifolds[manifolds.size() - 1];
    last->m_index1a = manifold->m_index1a;
    manifolds[last->m_index1a] = last;
    manifolds.pop_back();
    rules.manifolds.give(manifold);
}

void *dispatcher::allocateCollisionAlgorithm([[maybe_unused]] int size) {
    assert(size_t(size) <= rules.algorithms.size);
    return rules.algorithms.take();
}

} // namespace vasti_bullet
