// Contacts between a convex shape and a collider's triangles, with no bump at the edges between them.
#ifndef VASTI_BULLET_MESH_CONTACTS_H
#define VASTI_BULLET_MESH_CONTACTS_H

#include <BulletCollision/BroadphaseCollision/btBroadphaseInterface.h>
#include <BulletCollision/BroadphaseCollision/btCollisionAlgorithm.h>

namespace vasti_bullet {

// In the dispatcher's memory, or NULL if the two are not such a pair.
btCollisionAlgorithm *make_mesh_contacts(btDispatcher &dispatcher, btBroadphaseInterface &broadphase,
                                         const btCollisionObjectWrapper &a, const btCollisionObjectWrapper &b);

} // namespace vasti_bullet
#endif
