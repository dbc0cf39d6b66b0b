// Bullet's broadphase, with a list of pairs for each object. Bullet's own searches all the pairs of a world for each
// object that leaves it, so two crowds would take quadratic time to merge.
#ifndef VASTI_BULLET_BROADPHASE_H
#define VASTI_BULLET_BROADPHASE_H

#include "numbers.h"

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

namespace vasti_bullet {

class pair_cache final : public btHashedOverlappingPairCache {
  public:
    // Ids are small, and are used again.
    int take_id();
    void give_id(int id);

    btBroadphasePair *addOverlappingPair(btBroadphaseProxy *a, btBroadphaseProxy *b) override;
    void *removeOverlappingPair(btBroadphaseProxy *a, btBroadphaseProxy *b, btDispatcher *dispatcher) override;
    void cleanProxyFromPairs(btBroadphaseProxy *proxy, btDispatcher *dispatcher) override;
    void removeOverlappingPairsContainingProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher) override;

  private:
    static constexpr int NONE = -1;
    // A pair has two, side by side: one in the list of each of its objects.
    struct link {
        btBroadphaseProxy *other;
        int previous, next;
    };
    btAlignedObjectArray<link> links;
    btAlignedObjectArray<int> firsts; // By id. For one that is free, the next that is.
    int free_link = NONE, free_id = NONE;

    void attach(int index, const btBroadphaseProxy *owner, btBroadphaseProxy *other);
    void detach(int index);
};

class broadphase final : public btDbvtBroadphase {
  public:
    // The stack, of DOUBLE_STACKSIZE, may serve any number of them on one thread.
    broadphase(pair_cache &pairs, btDbvt::sStkNN *stack);
    // Moves every box, and keeps every pair.
    void shift(const vast_dvec3 &offset_m);

    btBroadphaseProxy *createProxy(const btVector3 &low, const btVector3 &high, int shape_type, void *object, int group,
                                   int mask, btDispatcher *dispatcher) override;
    void destroyProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher) override;
};

} // namespace vasti_bullet
#endif
