// Probes and casts against each convex piece of a body's shape.
#include "queries.h"
#include "shapes.h"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

namespace vasti_bullet {
namespace {

constexpr double TOUCHING_M = 1e-4;
constexpr int MOST_ADVANCES = 32;

// A convex piece of a body: its whole shape, a child of it, or a triangle. The pose is from the body's centre.
struct piece {
    const btConvexShape &shape;
    const btTransform &pose;
};

template <typename Visit>
void for_each_piece(const btCollisionShape &shape, const btTransform &pose, const btVector3 &low, const btVector3 &high,
                    Visit &visit) {
    btVector3 own_low, own_high;
    shape.getAabb(pose, own_low, own_high);
    if (!TestAabbAgainstAabb2(low, high, own_low, own_high))
        return;
    if (shape.isCompound()) {
        const auto &compound = static_cast<const btCompoundShape &>(shape);
        for (int i = 0; i < compound.getNumChildShapes(); i++)
            for_each_piece(*compound.getChildShape(i), pose * compound.getChildTransform(i), low, high, visit);
    } else if (shape.isConcave()) {
        btTransformAabb(low, high, 0, pose.inverse(), own_low, own_high);
        for_each_triangle(shape, own_low, own_high, [&](const btVector3 *corners, int, int) {
            visit(piece{btTriangleShape(corners[0], corners[1], corners[2]), pose});
        });
    } else if (shape.isConvex()) {
        visit(piece{static_cast<const btConvexShape &>(shape), pose});
    }
}

// Visits at least the pieces that come within a radius of a line, whose ends are from the body's centre.
template <typename Visit>
void for_each_piece_near(const btRigidBody &body, const vast_dvec3 &a, const vast_dvec3 &b, double radius_m,
                         Visit visit) {
    if (!body.hasContactResponse())
        return;
    btVector3 low = narrow(a), high = low, slack = btVector3(1, 1, 1) * btScalar(radius_m + TOUCHING_M);
    low.setMin(narrow(b));
    high.setMax(narrow(b));
    for_each_piece(*body.getCollisionShape(), btTransform(body.getWorldTransform().getBasis()), low - slack,
                   high + slack, visit);
}

void probe_any_convex(const piece &part, const vast_dvec3 &centre, vast_probe *probe) {
    btVector3 half_axis = narrow(probe->half_axis);
    btScalar half_m = half_axis.length();
    btTransform pose(btQuaternion::getIdentity(), narrow(centre));
    if (half_m > 0)
        pose.setRotation(shortestArcQuat(btVector3(0, 0, 1), half_axis / half_m));
    gap near;
    if (find_gap(btCapsuleShapeZ(btScalar(probe->radius_m), 2 * half_m), pose, part.shape, part.pose, 0, near)) {
        vast_dvec3 normal = widen(near.normal);
        vast_probe_add(probe, &normal, -near.distance_m);
    }
}

// The library's own shapes are in doubles, and give a box its sharp edges.
void probe_piece(const piece &part, const vast_dvec3 &centre, vast_probe *probe) {
    auto from_probe = [&](const btVector3 &point) { return along(widen(part.pose * point), centre, -1); };
    btVector3 end(0, 0, 0);
    vast_dvec3 middle = from_probe(end);
    switch (part.shape.getShapeType()) {
    case BOX_SHAPE_PROXYTYPE: {
        vast_dquat rotation = widen(part.pose.getRotation());
        vast_dvec3 half = widen(static_cast<const btBoxShape &>(part.shape).getHalfExtentsWithMargin());
        vast_probe_box(probe, &middle, &rotation, &half);
        break;
    }
    case SPHERE_SHAPE_PROXYTYPE:
        vast_probe_capsule(probe, &middle, &middle, static_cast<const btSphereShape &>(part.shape).getRadius());
        break;
    case CAPSULE_SHAPE_PROXYTYPE: {
        const auto &capsule = static_cast<const btCapsuleShape &>(part.shape);
        end[capsule.getUpAxis()] = capsule.getHalfHeight();
        vast_dvec3 a = from_probe(-end), b = from_probe(end);
        vast_probe_capsule(probe, &a, &b, capsule.getRadius());
        break;
    }
    case TRIANGLE_SHAPE_PROXYTYPE: {
        const btVector3 *own = static_cast<const btTriangleShape &>(part.shape).m_vertices1;
        vast_dvec3 corners[3] = {from_probe(own[0]), from_probe(own[1]), from_probe(own[2])};
        vast_probe_triangle(probe, corners);
        break;
    }
    default:
        probe_any_convex(part, centre, probe);
    }
}

// Conservative advancement (Mirtich, 1996): a ball can go as far as the plane that parts it from a convex piece.
// Bullet's own casts stop up to a centimetre short. Lowers `share` if it meets the piece before that.
bool cast_at_piece(const piece &part, const vast_dvec3 &from, const vast_dvec3 &way, double radius_m, double *share,
                   vast_dvec3 *normal) {
    double reach_m = reach_of(part.shape) + radius_m, at = 0;
    for (int i = 0; i < MOST_ADVANCES && at <= *share; i++) {
        vast_dvec3 centre = along(from, way, at);
        // A probe that is sure to reach the piece measures the gap.
        vast_probe probe = {};
        probe.radius_m = narrow(centre).distance(part.pose.getOrigin()) + reach_m;
        probe_piece(part, centre, &probe);
        if (!probe.count)
            return false;
        const vast_dvec3 &out = probe.contacts[0].normal;
        double gap_m = probe.radius_m - probe.contacts[0].depth_m - radius_m;
        double closing_m = -(out.x * way.x + out.y * way.y + out.z * way.z);
        if (gap_m > 0 && closing_m <= 0)
            return false;
        if (gap_m > TOUCHING_M) {
            at += (gap_m - TOUCHING_M / 2) / closing_m;
            continue;
        }
        at += gap_m > 0 ? gap_m / closing_m : 0;
        if (at > *share)
            return false;
        *share = at;
        *normal = out;
        return true;
    }
    return false;
}

} // namespace

bool find_gap(const btConvexShape &a, const btTransform &pose_a, const btConvexShape &b, const btTransform &pose_b,
              btScalar reach_m, gap &out) {
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver depths;
    btGjkPairDetector::ClosestPointInput input;
    input.m_transformA = pose_a;
    input.m_transformB = pose_b;
    btScalar most_m = a.getMargin() + b.getMargin() + reach_m;
    input.m_maximumDistanceSquared = most_m * most_m;
    btPointCollector nearest;
    btGjkPairDetector(&a, &b, &simplex, &depths).getClosestPoints(input, nearest, nullptr);
    if (!nearest.m_hasResult || nearest.m_distance > reach_m)
        return false;
    out = {nearest.m_pointInWorld, nearest.m_normalOnBInWorld, nearest.m_distance};
    return true;
}

void probe_body(void *, void *native, const vast_dvec3 *centre_m, vast_probe *probe) noexcept {
    const auto &body = *static_cast<const btRigidBody *>(native);
    vast_dvec3 centre = along(*centre_m, widen(body.getCenterOfMassPosition()), -1);
    for_each_piece_near(body, along(centre, probe->half_axis, -1), along(centre, probe->half_axis, 1), probe->radius_m,
                        [&](const piece &part) { probe_piece(part, centre, probe); });
}

int cast_body(void *, void *native, const vast_dvec3 *from_m, const vast_dvec3 *to_m, double radius_m, double *share,
              vast_dvec3 *normal) noexcept {
    const auto &body = *static_cast<const btRigidBody *>(native);
    vast_dvec3 from = along(*from_m, widen(body.getCenterOfMassPosition()), -1), way = along(*to_m, *from_m, -1);
    double first = 1;
    bool has_met = false;
    for_each_piece_near(body, from, along(from, way, 1), radius_m, [&](const piece &part) {
        has_met |= cast_at_piece(part, from, way, radius_m, &first, normal);
    });
    if (has_met)
        *share = first;
    return has_met;
}

} // namespace vasti_bullet
