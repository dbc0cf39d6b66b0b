// Bullet's own way has two faults. It takes each triangle alone, so a body stubs on the edge of the next one, and its
// cure for that needs a global callback and knows one mesh at a time. And it finds one point for each triangle in a
// step, so a crate that slides rattles. Here a shape's corners are tested against faces, and a contact at an edge
// counts only if the surface really falls away from it on every side.
#include "mesh_contacts.h"
#include "queries.h"
#include "shapes.h"

#include <BulletCollision/BroadphaseCollision/btDispatcher.h>
#include <BulletCollision/CollisionDispatch/btManifoldResult.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <initializer_list>

namespace vasti_bullet {
namespace {

constexpr btScalar ON_SURFACE_M = 0.002f;
// A normal within 3° of a face's is that face's.
constexpr btScalar FACE_COSINE = 0.99875f;
// A surface that rises less steeply than this is within the error of Bullet's normals.
constexpr btScalar LEAST_RISE = 0.015f;
// A surface that falls less steeply than this goes on level.
constexpr btScalar LEAST_FALL = 0.001f;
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
    // Square to an edge, and as long as it is.
    btVector3 inward(int edge) const {
        return normal.cross(corners[(edge + 1) % 3] - corners[edge]);
    }
    bool is_under(const btVector3 &point, btScalar slack_m) const {
        for (int i = 0; i < 3; i++) {
            btScalar inside = inward(i).dot(point - corners[i]);
            if (inside < 0 && inside * inside > slack_m * slack_m * inward(i).length2())
                return false;
        }
        return !normal.isZero();
    }
};

// A box's side or a capsule's line.
struct outline {
    btVector3 points[8];
    int count = 0;
    btScalar radius_m = 0;

    // Keeps what lies over a face (Sutherland and Hodgman).
    void clip_to(const face &under) {
        for (int edge = 0; edge < 3; edge++) {
            const outline whole = *this;
            const btVector3 inward = under.inward(edge);
            count = 0;
            for (int i = 0; i < whole.count && count < 7; i++) {
                const btVector3 &a = whole.points[i], &b = whole.points[(i + 1) % whole.count];
                btScalar inside_a = inward.dot(a - under.corners[edge]), inside_b = inward.dot(b - under.corners[edge]);
                if (inside_a >= 0)
                    points[count++] = a;
                if ((inside_a >= 0) != (inside_b >= 0))
                    points[count++] = a.lerp(b, inside_a / (inside_a - inside_b));
            }
        }
    }
};

// What the triangles round a point say of a normal there. Both are in the world's coordinates.
struct surroundings : btBroadphaseAabbCallback {
    btVector3 point, normal, face_normal{0, 0, 0};
    btScalar face_cosine = FACE_COSINE;
    bool rises = false;
    int level_ways = 0; // A bit for each of four directions in which the surface goes on, and does not fall.

    bool is_level() const {
        return level_ways == 0b1111;
    }
    void look_at(const btCollisionObject &object) {
        const btTransform &pose = object.getWorldTransform();
        btVector3 at = pose.invXform(point), local = normal * pose.getBasis();
        btVector3 ways[4];
        btPlaneSpace1(local, ways[0], ways[1]);
        ways[2] = -ways[0];
        ways[3] = -ways[1];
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
            for (int i = 0; i < 4; i++)
                if (near.normal.dot(ways[i]) < LEAST_FALL && near.is_under(ways[i] * SHALLOW_M, ON_SURFACE_M))
                    level_ways |= 1 << i;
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
    bool is_crossing; // It is where a side crosses an edge, and so moves over the shape as that slides.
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

    void report(btManifoldResult &result) {
        keep_best();
        const btMatrix3x3 &axes = mesh.getWorldTransform().getBasis();
        // Of two that are close the manifold keeps the later, so the deepest goes last.
        for (int i = count; i--;) {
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

    // Of two that are much alike, a corner or the outer one wins, so that each step keeps the last one's impulses.
    btScalar worth(const contact &next, int chosen) const {
        if (chosen == 0)
            return LEAST_FALL * next.point.length() - next.distance_m - (next.is_crossing ? ON_SURFACE_M : 0);
        btScalar spread = chosen == 1 ? next.point.distance(found[0].point) : 0;
        for (int i = 0; i < chosen; i++)
            spread += (found[i].point - next.point).cross(found[(i + 1) % chosen].point - next.point).length();
        return next.is_crossing ? spread * 0.99f : spread;
    }

    // A manifold holds four points: these are the deepest, and three that are spread wide.
    void keep_best() {
        int kept = 0;
        while (kept < btMin(count, MANIFOLD_CACHE_SIZE)) {
            int best = kept;
            for (int i = kept + 1; i < count; i++)
                if (worth(found[i], kept) > worth(found[best], kept))
                    best = i;
            // Where the surface goes on level the corners hold the shape, and more points only unsettle the solver.
            if (found[best].is_crossing && look_round(found[best].point, found[best].normal).is_level())
                found[best] = found[--count];
            else
                btSwap(found[kept++], found[best]);
        }
        count = kept;
    }

    void add(const btVector3 &point, const btVector3 &normal, btScalar distance_m, bool is_crossing) {
        if (count == MOST)
            keep_best();
        found[count++] = {point, normal, distance_m, is_crossing, part, index};
    }

    btVector3 farthest(const btVector3 &direction) const {
        return pose.getBasis() * shape.localGetSupportingVertex(direction * pose.getBasis());
    }

    void add_corner(const face &under, const btVector3 &corner, btScalar radius_m, btScalar least_m) {
        btScalar height_m = under.height_of(corner), distance_m = height_m - radius_m;
        if (distance_m >= least_m && distance_m <= reach_m && under.is_under(corner, 0))
            add(corner - under.normal * height_m, under.normal, distance_m, false);
    }

    // The side that is turned to a surface. Empty for any other shape.
    outline outline_on(const btVector3 &normal) const {
        const btMatrix3x3 &axes = pose.getBasis();
        outline side;
        if (shape.getShapeType() == BOX_SHAPE_PROXYTYPE) {
            btVector3 half = static_cast<const btBoxShape &>(shape).getHalfExtentsWithMargin(), up = normal * axes;
            int i = up.closestAxis(), j = (i + 1) % 3, k = (i + 2) % 3;
            btVector3 middle = axes.getColumn(i) * (up[i] > 0 ? -half[i] : half[i]);
            btVector3 u = axes.getColumn(j) * half[j], v = axes.getColumn(k) * half[k];
            for (const btVector3 &corner : {u + v, u - v, -u - v, v - u})
                side.points[side.count++] = middle + corner;
        } else if (shape.getShapeType() == CAPSULE_SHAPE_PROXYTYPE) {
            const auto &capsule = static_cast<const btCapsuleShape &>(shape);
            side.points[0] = axes.getColumn(capsule.getUpAxis()) * capsule.getHalfHeight();
            side.points[1] = -side.points[0];
            side.count = 2;
            side.radius_m = capsule.getRadius();
        }
        return side;
    }

    void add_corners(const face &under, btScalar least_m) {
        const outline side = outline_on(under.normal);
        for (int i = 0; i < side.count; i++)
            add_corner(under, side.points[i], side.radius_m, least_m);
        if (side.count)
            return;
        if (!shape.isPolyhedral())
            return add_corner(under, farthest(-under.normal), 0, least_m);
        const auto &hull = static_cast<const btPolyhedralConvexShape &>(shape);
        for (int i = hull.getNumVertices(); i--;) {
            btVector3 corner;
            hull.getVertex(i, corner);
            add_corner(under, pose.getBasis() * corner, shape.getMargin(), least_m);
        }
    }

    // Adds where the shape's side crosses the face's edges, as when it hangs over one. False if it has no such side.
    bool add_overlap(const face &under, const btVector3 &normal, btScalar least_m) {
        outline side = outline_on(normal);
        if (!side.count)
            return false;
        for (int i = 0; i < side.count; i++)
            side.points[i] -= normal * side.radius_m;
        side.clip_to(under);
        for (int i = 0; i < side.count; i++) {
            btScalar distance_m = under.height_of(side.points[i]) * normal.dot(under.normal);
            if (distance_m >= least_m && distance_m <= reach_m)
                add(side.points[i] - normal * distance_m, normal, distance_m, true);
        }
        return true;
    }

    void meet(const face &under) {
        if (under.normal.isZero())
            return;
        btVector3 lowest = farthest(-under.normal);
        btScalar lowest_m = under.height_of(lowest);
        if (lowest_m > reach_m || under.height_of(farthest(under.normal)) < 0)
            return;
        // Nothing lies under the ground, so a corner that is through it comes back up, however deep it is.
        bool is_shallow = lowest_m > -SHALLOW_M, has_corners = is_shallow || mesh.is_ground;
        if (has_corners)
            add_corners(under, -BT_LARGE_FLOAT);
        if (is_shallow && add_overlap(under, under.normal, -BT_LARGE_FLOAT))
            return;
        if (has_corners && under.is_under(lowest, 0) && !shape.isPolyhedral())
            return;

        btTriangleShape triangle(under.corners[0], under.corners[1], under.corners[2]);
        triangle.setMargin(0);
        gap near;
        if (!find_gap(shape, btTransform(pose.getBasis()), triangle, btTransform::getIdentity(), reach_m, near) ||
            near.normal.dot(under.normal) <= 0)
            return;
        const surroundings round = look_round(near.point, near.normal);
        if (round.rises && round.face_normal.isZero())
            return;
        btVector3 normal =
            round.face_normal.isZero() ? near.normal : round.face_normal * mesh.getWorldTransform().getBasis();
        // A round shape touches where the normal leads, or it would be made to roll.
        btVector3 to_core = near.normal * (near.distance_m + shape.getMargin());
        btScalar height_m = to_core.dot(normal);
        add(near.point + to_core - normal * height_m, normal, height_m - shape.getMargin(), false);
        add_overlap(under, normal, near.distance_m - SHALLOW_M);
        if (!has_corners && near.normal.dot(under.normal) > FACE_COSINE)
            add_corners(under, near.distance_m - SHALLOW_M);
    }

    surroundings look_round(const btVector3 &point, const btVector3 &normal) const {
        const btMatrix3x3 &axes = mesh.getWorldTransform().getBasis();
        surroundings round;
        round.point = centre + axes * point;
        round.normal = axes * normal;
        btVector3 slack(ON_SURFACE_M, ON_SURFACE_M, ON_SURFACE_M);
        if (mesh.is_ground)
            broadphase.aabbTest(round.point - slack, round.point + slack, round);
        else
            round.look_at(mesh);
        return round;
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
        // All that a ball or a capsule touches is found anew. A point that it has rolled past would still press on it.
        int type = convex.getCollisionShape()->getShapeType();
        bool forgets = type == SPHERE_SHAPE_PROXYTYPE || type == CAPSULE_SHAPE_PROXYTYPE;
        for (int i = 0; forgets && i < manifold->getNumContacts(); i++)
            manifold->getContactPoint(i).setDistance(BT_LARGE_FLOAT);
        search(convex, mesh, manifold->getContactBreakingThreshold(), broadphase).report(*result);
        for (int i = manifold->getNumContacts(); i--;)
            if (manifold->getContactPoint(i).getDistance() == BT_LARGE_FLOAT)
                manifold->removeContactPoint(i);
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
