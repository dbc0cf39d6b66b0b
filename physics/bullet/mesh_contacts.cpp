// Bullet's own way has two faults. It takes each triangle alone, so a body stubs on the edge of the next one, and its
// cure for that needs a global callback and knows one mesh at a time. And it finds one point for each triangle in a
// step, so a crate that slides rattles. Here a shape's corners are tested against faces, and a contact at an edge
// counts only if the surface really falls away from it on every side.
#include "mesh_contacts.h"
#include "queries.h"
#include "shapes.h"

#include <BulletCollision/BroadphaseCollision/btDispatcher.h>
#include <BulletCollision/CollisionDispatch/btManifoldResult.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>

namespace vasti_bullet {
namespace {

constexpr btScalar ON_SURFACE_M = 0.002f;
// A normal within 3° of a face's is that face's.
constexpr btScalar FACE_COSINE = 0.99875f;
// A surface that rises less steeply than this is within the error of Bullet's normals.
constexpr btScalar LEAST_RISE = 0.015f;
// A corner that is farther behind a prop's face may be on the prop's other side.
constexpr btScalar SHALLOW_M = 0.01f;

// Its corners are from the point of interest, which keeps their digits.
struct face {
    btVector3 corners[3], normal;

    face(const btVector3 *given, const btVector3 &zero) : corners{given[0] - zero, given[1] - zero, given[2] - zero} {
        normal = (given[1] - given[0]).cross(given[2] - given[0]);
        btScalar length = normal.length();
        normal *= length > 0 ? 1 / length : 0;
    }
    btScalar height_of(const btVector3 &point) const {
        return normal.dot(point - corners[0]);
    }
    bool is_under(const btVector3 &point, btScalar slack_m) const {
        for (int i = 0; i < 3; i++) {
            btVector3 edge = corners[(i + 1) % 3] - corners[i];
            btScalar inside = normal.cross(edge).dot(point - corners[i]);
            if (inside < 0 && inside * inside > slack_m * slack_m * edge.length2())
                return false;
        }
        return !normal.isZero();
    }
};

// What the triangles round a point say of a normal there. Both are in the world's coordinates.
struct surroundings : btBroadphaseAabbCallback {
    btVector3 point, normal, face_normal{0, 0, 0};
    btScalar face_cosine = FACE_COSINE;
    bool rises = false;

    void look_at(const btCollisionObject &object) {
        const btTransform &pose = object.getWorldTransform();
        btVector3 at = pose.invXform(point), local = normal * pose.getBasis();
        btVector3 zero(0, 0, 0), slack(ON_SURFACE_M, ON_SURFACE_M, ON_SURFACE_M);
        for_each_triangle(*object.getCollisionShape(), at - slack, at + slack, [&](const btVector3 *corners, int, int) {
            face near(corners, at);
            if (btFabs(near.height_of(zero)) > ON_SURFACE_M || !near.is_under(zero, ON_SURFACE_M))
                return;
            if (near.normal.dot(local) > face_cosine) {
                face_cosine = near.normal.dot(local);
                face_normal = pose.getBasis() * near.normal;
            }
            for (const btVector3 &corner : near.corners)
                rises |= corner.dot(local) > LEAST_RISE * corner.length() + ON_SURFACE_M;
        });
    }
    bool process(const btBroadphaseProxy *proxy) override {
        const collider *piece = collider::upcast(static_cast<const btCollisionObject *>(proxy->m_clientObject));
        if (piece && piece->is_ground)
            look_at(*piece);
        return true;
    }
};

// In the collider's axes, from the convex shape's zero.
struct contact {
    btVector3 point, normal; // On the triangle, and out of it.
    btScalar distance_m;
    btScalar rank; // The least comes first.
    int part, index;
};

// One step's search.
class search {
  public:
    search(const btCollisionObjectWrapper &convex, const collider &given, btScalar within_m, btBroadphaseInterface &all)
        : shape(*static_cast<const btConvexShape *>(convex.getCollisionShape())), mesh(given), broadphase(all),
          pose(given.getWorldTransform().inverseTimes(convex.getWorldTransform())),
          centre(convex.getWorldTransform().getOrigin()), reach_m(within_m) {
        btVector3 low, high, slack(reach_m, reach_m, reach_m);
        shape.getAabb(pose, low, high);
        low -= slack;
        high += slack;
        for_each_triangle(*mesh.getCollisionShape(), low, high, [&](const btVector3 *corners, int in_part, int at) {
            part = in_part;
            index = at;
            if (TestTriangleAgainstAabb2(corners, low, high))
                meet(face(corners, pose.getOrigin()));
        });
    }

    // A manifold holds four points: these are the deepest, and three that are spread wide.
    void report(btManifoldResult &result) {
        int kept = btMin(count, MANIFOLD_CACHE_SIZE);
        for (int i = 0; i < kept; i++) {
            int best = i;
            for (int j = i + 1; j < count; j++)
                if (worth(found[j], i) > worth(found[best], i))
                    best = j;
            btSwap(found[i], found[best]);
        }
        const btMatrix3x3 &axes = mesh.getWorldTransform().getBasis();
        // Of two that are close the manifold keeps the later, so the deepest goes last.
        for (int i = kept; i--;) {
            if (result.getBody0Internal() == &mesh)
                result.setShapeIdentifiersA(found[i].part, found[i].index);
            else
                result.setShapeIdentifiersB(found[i].part, found[i].index);
            result.addContactPoint(axes * found[i].normal, centre + axes * found[i].point, found[i].distance_m);
        }
    }

  private:
    static constexpr int MOST = 32;
    const btConvexShape &shape;
    const collider &mesh;
    btBroadphaseInterface &broadphase;
    btTransform pose; // In the collider's coordinates.
    btVector3 centre; // In the world's.
    btScalar reach_m;
    contact found[MOST];
    int count = 0, part = 0, index = 0;

    btScalar worth(const contact &next, int chosen) const {
        if (chosen == 0)
            return -next.rank;
        if (chosen == 1)
            return next.point.distance2(found[0].point);
        btScalar area = 0;
        for (int i = 0; i < chosen; i++)
            area += (found[i].point - next.point).cross(found[(i + 1) % chosen].point - next.point).length();
        return area;
    }

    void add(const btVector3 &point, const btVector3 &normal, btScalar distance_m, btScalar rank) {
        contact *slot = found + count;
        if (count < MOST) {
            count++;
        } else {
            slot = found;
            for (contact &other : found)
                slot = other.rank > slot->rank ? &other : slot;
            if (slot->rank <= rank)
                return;
        }
        *slot = {point, normal, distance_m, rank, part, index};
    }

    btVector3 farthest(const btVector3 &direction) const {
        return pose.getBasis() * shape.localGetSupportingVertex(direction * pose.getBasis());
    }

    void add_corner(const face &under, const btVector3 &corner, btScalar radius_m, btScalar least_m) {
        btScalar height_m = under.height_of(corner), distance_m = height_m - radius_m;
        // A corner stays where it is on the shape from step to step, so it goes before a point that is as deep.
        if (distance_m >= least_m && distance_m <= reach_m && under.is_under(corner, 0))
            add(corner - under.normal * height_m, under.normal, distance_m, distance_m - ON_SURFACE_M);
    }

    void add_corners(const face &under, btScalar least_m) {
        if (shape.isPolyhedral()) {
            const auto &hull = static_cast<const btPolyhedralConvexShape &>(shape);
            btScalar radius_m = shape.getShapeType() == BOX_SHAPE_PROXYTYPE ? 0 : shape.getMargin();
            for (int i = hull.getNumVertices(); i--;) {
                btVector3 corner;
                hull.getVertex(i, corner);
                add_corner(under, pose.getBasis() * corner, radius_m, least_m);
            }
        } else if (shape.getShapeType() == CAPSULE_SHAPE_PROXYTYPE) {
            const auto &capsule = static_cast<const btCapsuleShape &>(shape);
            btVector3 end = pose.getBasis().getColumn(capsule.getUpAxis()) * capsule.getHalfHeight();
            add_corner(under, end, capsule.getRadius(), least_m);
            add_corner(under, -end, capsule.getRadius(), least_m);
        } else {
            add_corner(under, farthest(-under.normal), 0, least_m);
        }
    }

    void meet(const face &under) {
        if (under.normal.isZero())
            return;
        btVector3 lowest = farthest(-under.normal);
        btScalar lowest_m = under.height_of(lowest);
        if (lowest_m > reach_m || under.height_of(farthest(under.normal)) < 0)
            return;
        // Nothing lies under the ground, so what is through it comes back up, however deep it is.
        bool is_through = mesh.is_ground || lowest_m > -SHALLOW_M;
        int before = count;
        if (is_through)
            add_corners(under, -BT_LARGE_FLOAT);
        if (count > before && under.is_under(lowest, 0))
            return;

        btTriangleShape triangle(under.corners[0], under.corners[1], under.corners[2]);
        triangle.setMargin(0);
        gap near;
        if (!find_gap(shape, btTransform(pose.getBasis()), triangle, btTransform::getIdentity(), reach_m, near) ||
            near.normal.dot(under.normal) <= 0)
            return;
        btVector3 normal = near.normal;
        if (!is_outward(near.point, normal))
            return;
        // A round shape touches where the normal leads, or it would be made to roll.
        btScalar from_core_m = near.distance_m + shape.getMargin();
        add(near.point + (near.normal - normal) * from_core_m, normal, near.distance_m, near.distance_m);
        if (!is_through && near.normal.dot(under.normal) > FACE_COSINE)
            add_corners(under, near.distance_m - SHALLOW_M);
    }

    // Whether the surface has such a normal at a point. One that is near a face's is made equal to it.
    bool is_outward(const btVector3 &point, btVector3 &normal) const {
        const btMatrix3x3 &axes = mesh.getWorldTransform().getBasis();
        surroundings round;
        round.point = centre + axes * point;
        round.normal = axes * normal;
        btVector3 slack(ON_SURFACE_M, ON_SURFACE_M, ON_SURFACE_M);
        if (mesh.is_ground)
            broadphase.aabbTest(round.point - slack, round.point + slack, round);
        else
            round.look_at(mesh);
        if (round.face_normal.isZero())
            return !round.rises;
        normal = round.face_normal * axes;
        return true;
    }
};

class mesh_contacts final : public btCollisionAlgorithm {
  public:
    mesh_contacts(btDispatcher &dispatcher, btBroadphaseInterface &all, const btCollisionObject *convex,
                  const collider *given)
        : broadphase(all), mesh(*given), manifold(dispatcher.getNewManifold(convex, given)) {
        m_dispatcher = &dispatcher;
    }
    ~mesh_contacts() override {
        m_dispatcher->releaseManifold(manifold);
    }
    void processCollision(const btCollisionObjectWrapper *a, const btCollisionObjectWrapper *b,
                          const btDispatcherInfo &, btManifoldResult *result) override {
        result->setPersistentManifold(manifold);
        const btCollisionObjectWrapper &convex = a->getCollisionObject() == &mesh ? *b : *a;
        search(convex, mesh, manifold->getContactBreakingThreshold(), broadphase).report(*result);
        result->refreshContactPoints();
    }
    btScalar calculateTimeOfImpact(btCollisionObject *, btCollisionObject *, const btDispatcherInfo &,
                                   btManifoldResult *) override {
        return 1;
    }
    void getAllContactManifolds(btManifoldArray &manifolds) override {
        manifolds.push_back(manifold);
    }

  private:
    btBroadphaseInterface &broadphase;
    const collider &mesh;
    btPersistentManifold *manifold;
};

} // namespace

btCollisionAlgorithm *make_mesh_contacts(btDispatcher &dispatcher, btBroadphaseInterface &broadphase,
                                         const btCollisionObjectWrapper &a, const btCollisionObjectWrapper &b) {
    bool is_swapped = a.getCollisionShape()->isConcave();
    const btCollisionObjectWrapper &convex = is_swapped ? b : a, &concave = is_swapped ? a : b;
    const collider *mesh = collider::upcast(concave.getCollisionObject());
    if (!mesh || !concave.getCollisionShape()->isConcave() || !convex.getCollisionShape()->isConvex())
        return nullptr;
    void *memory = dispatcher.allocateCollisionAlgorithm(sizeof(mesh_contacts));
    return new (memory) mesh_contacts(dispatcher, broadphase, convex.getCollisionObject(), mesh);
}

} // namespace vasti_bullet
