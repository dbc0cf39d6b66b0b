// The bodies and colliders that the engine makes, and their shapes.
#ifndef VASTI_BULLET_SHAPES_H
#define VASTI_BULLET_SHAPES_H

#include "numbers.h"

#include <BulletCollision/CollisionShapes/btConcaveShape.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

namespace vasti_bullet {

// It owns its shape.
btRigidBody *make_body(const vast_engine_shape &shape, double mass_kg);
// From a shape's zero to its farthest point, or more.
double reach_of(const btCollisionShape &shape);

class mesh;

// One tree of triangles for each prop's arrays, which all its instances share.
class prop_meshes {
  public:
    ~prop_meshes();
    mesh &of(const vast_engine_shape &shape);

  private:
    btAlignedObjectArray<mesh *> meshes;
};

// It is a rigid body because the wheels of a btRaycastVehicle meet nothing else.
class collider final : public btRigidBody {
  public:
    collider(const vast_engine_shape &shape, const vast_dvec3 &pos_m, const vast_dquat &rotation, prop_meshes &props);
    ~collider() override;
    void shift(const vast_dvec3 &offset_m);

    // NULL for any other object.
    static const collider *upcast(const btCollisionObject *object) {
        return object->getInternalType() == (CO_RIGID_BODY | CO_USER_TYPE) ? static_cast<const collider *>(object)
                                                                           : nullptr;
    }

    const bool is_ground;

  private:
    vast_dvec3 centre_m; // In doubles, so that shifts never part two pieces of ground.
    btAlignedObjectArray<float> heights;
};

// Calls `visit(corners, part, index)` for at least the triangles that meet a box.
template <typename Visit>
void for_each_triangle(const btCollisionShape &concave, const btVector3 &low, const btVector3 &high, Visit visit) {
    struct callback : btTriangleCallback {
        Visit &visit;
        explicit callback(Visit &given) : visit(given) {}
        void processTriangle(btVector3 *corners, int part, int index) override {
            visit(corners, part, index);
        }
    } each(visit);
    static_cast<const btConcaveShape &>(concave).processAllTriangles(&each, low, high);
}

} // namespace vasti_bullet
#endif
