// A dispatcher for each world that holds only the world's contacts. Bullet's own also holds 20 KB of tables.
#ifndef VASTI_BULLET_DISPATCHER_H
#define VASTI_BULLET_DISPATCHER_H

#include <BulletCollision/BroadphaseCollision/btBroadphaseInterface.h>
#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>

namespace vasti_bullet {

// Blocks of one size, which are kept once they are freed. Bullet's pools cannot grow, and then allocate on every use.
class block_pool {
  public:
    explicit block_pool(size_t block_size) : size(block_size) {}
    ~block_pool();
    void *take();
    void give(void *block);

    const size_t size;

  private:
    void *first_free = nullptr;
};

// What the dispatchers of all worlds share.
class dispatch_rules final : public btDefaultCollisionConfiguration, public btCollisionDispatcher {
  public:
    dispatch_rules();
    btCollisionAlgorithmCreateFunc &maker_for(int type_a, int type_b, ebtDispatcherQueryType query) const;

    block_pool algorithms, manifolds;
};

class dispatcher final : public btDispatcher {
  public:
    dispatcher(dispatch_rules &shared, btBroadphaseInterface &own) : rules(shared), broadphase(own) {}
    void shift(const btVector3 &offset_m);

    btCollisionAlgorithm *findAlgorithm(const btCollisionObjectWrapper *a, const btCollisionObjectWrapper *b,
                                        btPersistentManifold *manifold, ebtDispatcherQueryType query) override;
    void dispatchAllCollisionPairs(btOverlappingPairCache *pairs, const btDispatcherInfo &info,
                                   btDispatcher *) override;
    btPersistentManifold *getNewManifold(const btCollisionObject *a, const btCollisionObject *b) override;
    void releaseManifold(btPersistentManifold *manifold) override;
    void *allocateCollisionAlgorithm(int size) override;

    void freeCollisionAlgorithm(void *memory) override {
        rules.algorithms.give(memory);
    }
    void clearManifold(btPersistentManifold *manifold) override {
        manifold->clearManifold();
    }
    bool needsCollision(const btCollisionObject *a, const btCollisionObject *b) override {
        return rules.needsCollision(a, b);
    }
    bool needsResponse(const btCollisionObject *a, const btCollisionObject *b) override {
        return rules.needsResponse(a, b);
    }
    int getNumManifolds() const override {
        return manifolds.size();
    }
    btPersistentManifold *getManifoldByIndexInternal(int index) override {
        return manifolds[index];
    }
    btPersistentManifold **getInternalManifoldPointer() override {
        return manifolds.size() ? &manifolds[0] : nullptr;
    }
    btPoolAllocator *getInternalManifoldPool() override {
        return rules.getInternalManifoldPool();
    }
    const btPoolAllocator *getInternalManifoldPool() const override {
        return rules.getInternalManifoldPool();
    }

  private:
    dispatch_rules &rules;
    btBroadphaseInterface &broadphase;
    btAlignedObjectArray<btPersistentManifold *> manifolds;
};

} // namespace vasti_bullet
#endif
