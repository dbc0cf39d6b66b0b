// Makes Bullet's shapes, bodies and colliders from the library's.
#include "shapes.h"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/CollisionShapes/btScaledBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/CollisionShapes/btTriangleIndexVertexArray.h>

namespace vasti_bullet {
namespace {

// Bullet multiplies the frictions of two things, and this gives 0.8.
constexpr btScalar FRICTION = 0.8944272f;
// Bullet's own 0.8 m/s would freeze a rolling ball.
constexpr btScalar SLEEP_BELOW_SPEED = 0.03f;
// A box's margin lies inside it, and rounds its edges. This share of its least half keeps them nearly sharp.
constexpr btScalar BOX_MARGIN_SHARE = 0.02f;

btConvexShape *make_convex(const vast_engine_shape &shape) {
    btVector3 half = narrow(shape.half_m);
    auto radius = btScalar(shape.radius_m);
    if (shape.kind == VAST_SHAPE_CAPSULE) {
        if (half.z() > 0)
            return new btCapsuleShapeZ(radius, 2 * half.z());
        return new btSphereShape(radius);
    }
    if (radius == 0) {
        auto *box = new btBoxShape(half);
        box->setSafeMargin(half, BOX_MARGIN_SHARE);
        return box;
    }
    // Two btBoxShapes meet as if they were sharp, whatever their margins.
    auto *rounded = new btConvexHullShape;
    rounded->setMargin(radius);
    for (int i = 0; i < 8; i++)
        rounded->addPoint(half * btVector3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
    return rounded;
}

// For one kilogram. Bullet would take a capsule for the box round it.
btVector3 inertia_of(const vast_engine_shape &shape) {
    double r = shape.radius_m;
    if (shape.kind == VAST_SHAPE_BOX) {
        btVector3 half = moved(narrow(shape.half_m), {r, r, r}), square = half * half;
        return btVector3(square.y() + square.z(), square.x() + square.z(), square.x() + square.y()) / 3;
    }
    double h = shape.half_m.z, tube = h / (h + r * 2 / 3), ends = 1 - tube;
    double across = tube * (r * r / 4 + h * h / 3) + ends * (0.4 * r * r + h * h + 0.75 * h * r);
    return narrow(vast_dvec3{across, across, (tube * 0.5 + ends * 0.4) * r * r});
}

template <typename Item> const Item *copy_into(btAlignedObjectArray<Item> &array, const Item *items, size_t count) {
    array.resizeNoInitialize(int(count));
    return static_cast<const Item *>(memcpy(&array[0], items, count * sizeof *items));
}

// A shape's triangles: a prop's own arrays, or a copy of any others.
struct triangles {
    btAlignedObjectArray<vast_vec3> vertices;
    btAlignedObjectArray<uint32_t> indices;
    btTriangleIndexVertexArray array;

    explicit triangles(vast_engine_shape shape) {
        if (!shape.is_shared) {
            shape.vertices = copy_into(vertices, shape.vertices, shape.vertex_count);
            shape.indices = copy_into(indices, shape.indices, shape.index_count);
        }
        btIndexedMesh part;
        part.m_numTriangles = int(shape.index_count / 3);
        part.m_triangleIndexBase = reinterpret_cast<const unsigned char *>(shape.indices);
        part.m_triangleIndexStride = 3 * sizeof *shape.indices;
        part.m_numVertices = int(shape.vertex_count);
        part.m_vertexBase = reinterpret_cast<const unsigned char *>(shape.vertices);
        part.m_vertexStride = sizeof *shape.vertices;
        part.m_vertexType = PHY_FLOAT;
        array.addIndexedMesh(part);
        if (!shape.is_shared)
            array.setScaling(narrow(vast_dvec3{shape.scale, shape.scale, shape.scale}));
    }
};

} // namespace

class mesh final : triangles, public btBvhTriangleMeshShape {
  public:
    explicit mesh(const vast_engine_shape &shape)
        : triangles(shape), btBvhTriangleMeshShape(&array, shape.index_count / 3 < MOST_QUANTIZED), source(shape) {}

    bool is_of(const vast_engine_shape &shape) const {
        return source.vertices == shape.vertices && source.indices == shape.indices &&
               source.index_count == shape.index_count;
    }

  private:
    static constexpr size_t MOST_QUANTIZED = size_t(1) << (31 - MAX_NUM_PARTS_IN_BITS);
    vast_engine_shape source;
};

prop_meshes::~prop_meshes() {
    for (int i = 0; i < meshes.size(); i++)
        delete meshes[i];
}

mesh &prop_meshes::of(const vast_engine_shape &shape) {
    for (int i = 0; i < meshes.size(); i++)
        if (meshes[i]->is_of(shape))
            return *meshes[i];
    return *meshes.expand(new mesh(shape));
}

btRigidBody *make_body(const vast_engine_shape &shape, double mass_kg) {
    auto mass = btScalar(mass_kg);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, make_convex(shape), inertia_of(shape) * mass);
    info.m_friction = FRICTION;
    info.m_linearSleepingThreshold = info.m_angularSleepingThreshold = SLEEP_BELOW_SPEED;
    // The user may give it another shape, and this one is still to be freed.
    struct made_body final : btRigidBody {
        btCollisionShape *first_shape;
        explicit made_body(const btRigidBodyConstructionInfo &from)
            : btRigidBody(from), first_shape(m_collisionShape) {}
        ~made_body() override {
            delete first_shape;
        }
    };
    return new made_body(info);
}

double reach_of(const btCollisionShape &shape) {
    switch (shape.getShapeType()) {
    case SPHERE_SHAPE_PROXYTYPE:
        return static_cast<const btSphereShape &>(shape).getRadius();
    case CAPSULE_SHAPE_PROXYTYPE: {
        const auto &capsule = static_cast<const btCapsuleShape &>(shape);
        return capsule.getHalfHeight() + capsule.getRadius();
    }
    case BOX_SHAPE_PROXYTYPE:
        return static_cast<const btBoxShape &>(shape).getHalfExtentsWithMargin().length();
    default:
        btVector3 low, high;
        shape.getAabb(btTransform::getIdentity(), low, high);
        high.setMax(-low);
        return high.length();
    }
}

collider::collider(const vast_engine_shape &shape, const vast_dvec3 &pos_m, const vast_dquat &rotation,
                   prop_meshes &props)
    : btRigidBody(0, nullptr, nullptr),
      is_ground(shape.kind == VAST_SHAPE_HEIGHTS || (shape.kind == VAST_SHAPE_TRIANGLES && !shape.is_shared)),
      centre_m(pos_m) {
    m_worldTransform.setRotation(narrow(rotation));
    if (shape.kind == VAST_SHAPE_HEIGHTS) {
        int side = int(shape.squares) + 1;
        const float *copy = copy_into(heights, shape.heights, size_t(side) * size_t(side));
        btScalar low = copy[0], high = copy[0];
        for (int i = 1; i < heights.size(); i++) {
            btSetMin(low, btScalar(copy[i]));
            btSetMax(high, btScalar(copy[i]));
        }
        const bool flip_quad_edges = true;
        setCollisionShape(new btHeightfieldTerrainShape(side, side, copy, low, high, 1, flip_quad_edges));
        m_collisionShape->setLocalScaling(narrow(vast_dvec3{shape.spacing_m, 1, shape.spacing_m}));
        // Bullet measures a heightfield from the middle of its box.
        const btMatrix3x3 &axes = m_worldTransform.getBasis();
        centre_m = along(centre_m, widen(axes.getColumn(0) + axes.getColumn(2)), (side - 1) * shape.spacing_m / 2);
        centre_m = along(centre_m, widen(axes.getColumn(1)), (low + high) / 2);
    } else if (is_ground) {
        setCollisionShape(new mesh(shape));
    } else if (shape.kind == VAST_SHAPE_TRIANGLES) {
        btVector3 scale = narrow(vast_dvec3{shape.scale, shape.scale, shape.scale});
        setCollisionShape(new btScaledBvhTriangleMeshShape(&props.of(shape), scale));
    } else {
        setCollisionShape(make_convex(shape));
    }
    m_internalType |= CO_USER_TYPE;
    m_friction = FRICTION;
    m_restitution = 1; // Bullet multiplies these too, so each body's own decides.
    m_activationState1 = ISLAND_SLEEPING;
    shift({});
}

collider::~collider() {
    delete m_collisionShape;
}

void collider::shift(const vast_dvec3 &offset_m) {
    centre_m = along(centre_m, offset_m, 1);
    m_worldTransform.setOrigin(narrow(centre_m));
    m_interpolationWorldTransform = m_worldTransform;
}

} // namespace vasti_bullet
