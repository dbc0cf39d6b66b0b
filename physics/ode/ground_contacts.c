// Contacts with the ground, which is solid underneath and has no seams.
//
// The triangles of all the pieces near a geom are taken together. A corner or a round end that is under a triangle is
// pushed out along its normal. An edge or a vertex of the ground pushes only where it is a crest: where every triangle
// that meets there lies behind the contact's plane.
#include "ground.h"
#include "motion/turn.h"
#include "space/segment_distance.h"

enum { MOST_POINTS = 24, MOST_MESH_POINTS = 16 };

// Points this near are one. It hides the rounding between two pieces' floats.
#define SLACK_M 1e-3
// How far a triangle may rise in front of a crest's plane, as a slope. A box that lies on one side of a ridge is at the
// very limit, and needs room to settle.
#define ROUND_RISE 1e-4
#define BOX_RISE 0.02
// The cosine between the normals of triangles that lie in one plane.
#define SAME_DIRECTION (1 - 1e-8)

typedef struct point {
    vast_dvec3 pos, normal;
    double depth;
    const vasti_ground_facet *facet;
} point;

// One geom on the ground. Positions are from the geom's.
typedef struct patch {
    const vasti_ground_facet *facets, *end;
    double deepest;      // What is farther under the ground did not get there by falling, and may be in a tunnel.
    vasti_bounds bounds; // Every triangle that reaches these is among the facets.
    point points[MOST_POINTS];
    size_t count;
} patch;

// Keeps the deepest, and each just once.
static void keep(patch *p, point fresh) {
    point *slot = p->points;
    for (point *old = p->points; old < p->points + p->count; old++) {
        const vast_dvec3 apart = vasti_sub(old->pos, fresh.pos);
        if (vasti_dot(apart, apart) < SLACK_M * SLACK_M && vasti_dot(old->normal, fresh.normal) > SAME_DIRECTION)
            return;
        slot = old->depth < slot->depth ? old : slot;
    }
    if (p->count < MOST_POINTS)
        p->points[p->count++] = fresh;
    else if (slot->depth < fresh.depth)
        *slot = fresh;
}

// Straight over it or under it.
static bool is_over(const vasti_ground_facet *facet, vast_dvec3 pos) {
    for (size_t i = 0; i < 3; i++)
        if (vasti_dot(facet->inward[i], vasti_sub(pos, facet->corners[i])) < -SLACK_M)
            return false;
    return true;
}

static double depth_under(const vasti_ground_facet *facet, vast_dvec3 pos) {
    return vasti_dot(facet->normal, vasti_sub(facet->corners[0], pos));
}

static bool is_crest(const patch *p, const point *at, double most_rise) {
    const vasti_bounds here = vasti_bounds_between(at->pos, at->pos);
    if (!vasti_bounds_overlap(&here, &p->bounds))
        return false;
    size_t others = 0;
    bool is_bent = false;
    for (const vasti_ground_facet *facet = p->facets; facet < p->end; facet++) {
        if (fabs(depth_under(facet, at->pos)) > SLACK_M || !is_over(facet, at->pos))
            continue;
        for (size_t i = 0; i < 3; i++) {
            const vast_dvec3 out = vasti_sub(facet->corners[i], at->pos);
            const double rise = vasti_dot(at->normal, out);
            if (rise > SLACK_M / 10 && rise > most_rise * vasti_length(out))
                return false;
        }
        others += facet != at->facet;
        is_bent |= vasti_dot(facet->normal, at->facet->normal) < SAME_DIRECTION;
    }
    // With no other triangle, it is the rim of a hole. A valley, from below, would look like a crest.
    return !others || (is_bent && vasti_dot(at->normal, at->facet->normal) > 0);
}

// Any deeper, and the way out through the triangle's face is the shorter.
static double deepest_crest(double depth_under_face) {
    return 1.5 * depth_under_face + SLACK_M;
}

static void offer_face(patch *p, const vasti_ground_facet *facet, vast_dvec3 pos) {
    const double depth = depth_under(facet, pos);
    if (depth >= 0 && depth <= p->deepest)
        keep(p, (point){pos, facet->normal, depth, facet});
}

static void corner_on_face(patch *p, const vasti_ground_facet *facet, vast_dvec3 corner) {
    if (depth_under(facet, corner) >= 0 && is_over(facet, corner))
        offer_face(p, facet, corner);
}

// For a ball or a rim, whose lowest point is `low` from its centre. On a ridge that point is beside each triangle, and
// one that has sunk past the crest must still be found.
static void round_on_face(patch *p, const vasti_ground_facet *facet, vast_dvec3 centre, vast_dvec3 low) {
    const vast_dvec3 lowest = vasti_add(centre, low);
    if (is_over(facet, lowest) || vasti_is_over_triangle(facet->corners, facet->normal, lowest) ||
        (depth_under(facet, lowest) > vasti_length(low) / 2 && is_over(facet, centre)))
        offer_face(p, facet, lowest);
}

// ---- Balls and capsules

// For all within `radius` of a point, or of the line between `centre` ± `half` but for its ends.
static void round_on_edges(patch *p, const vasti_ground_facet *facet, vast_dvec3 centre, vast_dvec3 half,
                           double radius) {
    for (size_t i = 0; i < 3; i++) {
        double along;
        const vast_dvec3 gap = vasti_segment_gap(half, vasti_sub(facet->corners[i], centre),
                                                 vasti_sub(facet->corners[(i + 1) % 3], centre), &along);
        if (fabs(along) == 1)
            continue;
        const double distance = vasti_length(gap);
        point at = {vasti_sub(vasti_along(centre, half, along), gap), vasti_direction_or(gap, facet->normal),
                    radius - distance, facet};
        if (at.depth >= 0 && is_crest(p, &at, ROUND_RISE))
            keep(p, at);
        // The line itself may be under the edge.
        at = (point){at.pos, vasti_scale(at.normal, -1), radius + distance, facet};
        if (vasti_dot(gap, facet->normal) < 0 && is_crest(p, &at, ROUND_RISE))
            keep(p, at);
    }
}

static void touch_round(patch *p, vast_dvec3 half, double radius) {
    const vast_dvec3 none = {0};
    for (const vasti_ground_facet *facet = p->facets; facet < p->end; facet++) {
        if (depth_under(facet, none) + fabs(vasti_dot(facet->normal, half)) + radius < 0)
            continue;
        for (int end = vasti_is_zero(half) ? 1 : -1; end <= 1; end += 2) {
            round_on_face(p, facet, vasti_scale(half, end), vasti_scale(facet->normal, -radius));
            round_on_edges(p, facet, vasti_scale(half, end), none, radius);
        }
        if (!vasti_is_zero(half))
            round_on_edges(p, facet, none, half, radius);
    }
}

// ---- Boxes

typedef struct box {
    vast_dvec3 axes[3];
    double half[3];
    vast_dvec3 corners[8];
    double deepest; // For a crest of the triangle in hand.
} box;

static bool box_holds(const box *b, vast_dvec3 pos) {
    for (size_t i = 0; i < 3; i++)
        if (fabs(vasti_dot(b->axes[i], pos)) > b->half[i] + SLACK_M)
            return false;
    return true;
}

static void offer_crest(patch *p, const box *b, point at) {
    if (at.depth >= 0 && at.depth <= b->deepest && box_holds(b, at.pos) && is_crest(p, &at, BOX_RISE))
        keep(p, at);
}

static void box_on_vertex(patch *p, const box *b, const vasti_ground_facet *facet, vast_dvec3 vertex) {
    for (size_t i = 0; i < 3; i++) {
        const double along = vasti_dot(b->axes[i], vertex);
        offer_crest(p, b,
                    (point){vertex, vasti_scale(b->axes[i], along > 0 ? -1 : 1), b->half[i] - fabs(along), facet});
    }
}

// Where a ground's edge crosses each of the box's.
static void box_on_edge(patch *p, const box *b, const vasti_ground_facet *facet, vast_dvec3 from, vast_dvec3 to) {
    const vast_dvec3 edge = vasti_sub(to, from);
    for (size_t axis = 0; axis < 3; axis++) {
        const vast_dvec3 across = vasti_flatten(edge, b->axes[axis]);
        const double square = vasti_dot(across, across);
        if (square < SLACK_M * SLACK_M)
            continue;
        const vast_dvec3 normal = vasti_scale(vasti_cross(across, b->axes[axis]), 1 / sqrt(square));
        for (size_t corner = 0; corner < 8; corner++) {
            if (corner >> axis & 1)
                continue;
            const vast_dvec3 to_corner = vasti_sub(b->corners[corner], from);
            const double share = vasti_dot(to_corner, across) / square, over = vasti_dot(to_corner, normal);
            if (share >= 0 && share <= 1)
                offer_crest(
                    p, b,
                    (point){vasti_along(from, edge, share), vasti_scale(normal, over > 0 ? -1 : 1), fabs(over), facet});
        }
    }
}

static void touch_box(patch *p, vast_dquat rotation, const dReal *lengths) {
    box b = {0};
    for (size_t i = 0; i < 3; i++) {
        b.axes[i] = vasti_rotate(rotation, (vast_dvec3){i == 0, i == 1, i == 2});
        b.half[i] = lengths[i] / 2;
        for (size_t corner = 0; corner < 8; corner++)
            b.corners[corner] = vasti_along(b.corners[corner], b.axes[i], corner >> i & 1 ? b.half[i] : -b.half[i]);
    }
    for (const vasti_ground_facet *facet = p->facets; facet < p->end; facet++) {
        double depth = depth_under(facet, (vast_dvec3){0});
        for (size_t i = 0; i < 3; i++)
            depth += b.half[i] * fabs(vasti_dot(b.axes[i], facet->normal));
        if (depth < 0)
            continue;
        b.deepest = deepest_crest(depth);
        for (size_t corner = 0; corner < 8; corner++)
            corner_on_face(p, facet, b.corners[corner]);
        for (size_t i = 0; i < 3; i++) {
            box_on_vertex(p, &b, facet, facet->corners[i]);
            box_on_edge(p, &b, facet, facet->corners[i], facet->corners[(i + 1) % 3]);
        }
    }
}

// ---- Cylinders

typedef struct cylinder {
    vast_dvec3 axis;
    double radius, half;
    double deepest; // As a box's.
} cylinder;

static void offer_to_cylinder(patch *p, const cylinder *c, point at) {
    const double most_rise = fabs(vasti_dot(at.normal, c->axis)) > 0.7 ? BOX_RISE : ROUND_RISE;
    if (at.depth <= c->deepest && fabs(vasti_dot(at.pos, c->axis)) <= c->half + SLACK_M &&
        vasti_length(vasti_flatten(at.pos, c->axis)) <= c->radius + SLACK_M && is_crest(p, &at, most_rise))
        keep(p, at);
}

// Where a ground's edge enters the cylinder, it crosses the tangent of the nearest rim.
static void rim_on_edge(patch *p, const cylinder *c, const vasti_ground_facet *facet, vast_dvec3 from, vast_dvec3 edge,
                        double share) {
    if (!(share >= 0 && share <= 1))
        return;
    const vast_dvec3 pos = vasti_along(from, edge, share), out = vasti_square_to(c->axis, pos);
    const vast_dvec3 rim =
        vasti_along(vasti_scale(out, c->radius), c->axis, copysign(c->half, vasti_dot(pos, c->axis)));
    const vast_dvec3 normal = vasti_direction_or(vasti_cross(edge, vasti_cross(c->axis, out)), facet->normal);
    const double over = vasti_dot(vasti_sub(rim, pos), normal);
    offer_to_cylinder(p, c, (point){pos, vasti_scale(normal, over > 0 ? -1 : 1), fabs(over), facet});
}

static void cylinder_on_edge(patch *p, const cylinder *c, const vasti_ground_facet *facet, vast_dvec3 from,
                             vast_dvec3 to) {
    const vast_dvec3 edge = vasti_sub(to, from), start = vasti_flatten(from, c->axis),
                     way = vasti_flatten(edge, c->axis);
    const double height = vasti_dot(from, c->axis), climb = vasti_dot(edge, c->axis);
    const double square = vasti_dot(way, way), ahead = -vasti_dot(start, way);
    const double spread = ahead * ahead - square * (vasti_dot(start, start) - c->radius * c->radius);
    for (int side = -1; side <= 1; side += 2) {
        if (climb != 0)
            rim_on_edge(p, c, facet, from, edge, (side * c->half - height) / climb);
        if (spread > 0 && square > 0)
            rim_on_edge(p, c, facet, from, edge, (ahead + side * sqrt(spread)) / square);
    }
    if (fabs(height) <= c->half)
        offer_to_cylinder(p, c,
                          (point){from, vasti_scale(c->axis, height > 0 ? -1 : 1), c->half - fabs(height), facet});
}

static void touch_cylinder(patch *p, cylinder c) {
    for (const vasti_ground_facet *facet = p->facets; facet < p->end; facet++) {
        const vast_dvec3 low = vasti_scale(vasti_square_to(c.axis, facet->normal), -c.radius);
        const double depth = depth_under(facet, low) + c.half * fabs(vasti_dot(c.axis, facet->normal));
        if (depth < 0)
            continue;
        c.deepest = deepest_crest(depth);
        for (int end = -1; end <= 1; end += 2) {
            const vast_dvec3 centre = vasti_scale(c.axis, end * c.half);
            round_on_face(p, facet, centre, low);
            // Three more points of the rim, to stand on.
            vast_dvec3 out = low;
            for (int quarter = 1; quarter < 4; quarter++) {
                out = vasti_cross(c.axis, out);
                corner_on_face(p, facet, vasti_add(centre, out));
            }
        }
        if (fabs(vasti_dot(c.axis, facet->normal)) < 0.7)
            round_on_edges(p, facet, (vast_dvec3){0}, vasti_scale(c.axis, c.half), c.radius);
        for (size_t i = 0; i < 3; i++)
            cylinder_on_edge(p, &c, facet, facet->corners[i], facet->corners[(i + 1) % 3]);
    }
}

// ---- Any geom

// ODE's own contacts, turned to their triangles' normals, so that no edge between two is felt.
static void touch_mesh(vasti_ode_solver *solver, dGeomID geom, dGeomID piece) {
    dContactGeom points[MOST_MESH_POINTS];
    for (int i = 0, count = dCollide(geom, piece, MOST_MESH_POINTS, points, sizeof *points); i < count; i++) {
        if (points[i].side2 >= 0) {
            dVector3 a, b, c;
            dGeomTriMeshGetTriangle(piece, points[i].side2, &a, &b, &c);
            const vast_dvec3 first = vasti_from_ode(a);
            const vast_dvec3 normal = vasti_direction_or(
                vasti_cross(vasti_sub(vasti_from_ode(b), first), vasti_sub(vasti_from_ode(c), first)),
                vasti_from_ode(points[i].normal));
            vasti_to_ode(normal, points[i].normal);
        }
        vasti_ode_join(solver, points[i]);
    }
}

static void touch_facets(vasti_ode_solver *solver, dGeomID geom, const vasti_bounds *bounds) {
    const double *at = bounds->at;
    patch p;
    p.facets = solver->ground->facets.items;
    p.end = p.facets + solver->ground->facets.count;
    p.deepest = vasti_length((vast_dvec3){at[1] - at[0], at[3] - at[2], at[5] - at[4]});
    p.count = 0;
    for (int i = 0; i < VASTI_BOUNDS; i++)
        p.bounds.at[i] = at[i] - dGeomGetPosition(geom)[i / 2];
    dVector3 size;
    if (dGeomGetClass(geom) == dBoxClass) {
        dGeomBoxGetLengths(geom, size);
        touch_box(&p, vasti_geom_rotation(geom), size);
    } else if (dGeomGetClass(geom) == dCapsuleClass) {
        dGeomCapsuleGetParams(geom, &size[0], &size[1]);
        touch_round(&p, vasti_rotate(vasti_geom_rotation(geom), (vast_dvec3){0, 0, size[1] / 2}), size[0]);
    } else if (dGeomGetClass(geom) == dCylinderClass) {
        dGeomCylinderGetParams(geom, &size[0], &size[1]);
        touch_cylinder(&p, (cylinder){.axis = vasti_rotate(vasti_geom_rotation(geom), (vast_dvec3){0, 0, 1}),
                                      .radius = size[0],
                                      .half = size[1] / 2});
    } else {
        touch_round(&p, (vast_dvec3){0}, dGeomSphereGetRadius(geom));
    }
    for (const point *kept = p.points; kept < p.points + p.count; kept++) {
        dContactGeom contact = {
            .depth = kept->depth, .g1 = geom, .g2 = kept->facet->piece, .side1 = -1, .side2 = kept->facet->triangle};
        vasti_to_ode(vasti_add(kept->pos, vasti_from_ode(dGeomGetPosition(geom))), contact.pos);
        vasti_to_ode(kept->normal, contact.normal);
        vasti_ode_join(solver, contact);
    }
}

vast_result vasti_ground_touch(vasti_ode_solver *solver, dGeomID geom, const vasti_bounds *bounds,
                               const vasti_geom_pair *pairs, size_t count, vast_error *error) {
    const int kind = dGeomGetClass(geom);
    const bool is_simple = kind == dBoxClass || kind == dCapsuleClass || kind == dSphereClass || kind == dCylinderClass;
    solver->ground->facets.count = 0;
    for (size_t i = 0; i < count; i++) {
        dGeomID piece = solver->geoms.items[pairs[i].second].geom;
        if (!vasti_is_ground(solver->ground, piece))
            continue;
        if (is_simple)
            VASTI_TRY(vasti_ground_gather(solver->ground, &solver->host, piece, bounds,
                                          vasti_from_ode(dGeomGetPosition(geom)), error));
        else
            touch_mesh(solver, geom, piece);
    }
    if (solver->ground->facets.count)
        touch_facets(solver, geom, bounds);
    return VAST_OK;
}
