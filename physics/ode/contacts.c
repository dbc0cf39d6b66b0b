// Finds contacts in an order that no shift changes.
//
// QuickStep's answer depends on the order of its joints, and the order in which ODE's spaces report pairs depends on
// where the origin is and on which geom moved last. So the bubble sweeps and prunes for itself.
#include "bubble.h"

#include <stdlib.h>

enum { MOST_CONTACTS = 8, RANKS_A_METRE = 64 };

#define FRICTION 0.8
// Keeps the round numbers that people place things at away from the edge between two ranks.
#define RANK_BIAS 0.381966

typedef struct gathering {
    vast_bubble *bubble;
    vast_result result;
    vast_error *error;
} gathering;

static void gather_geom(void *user, dGeomID geom) {
    const vast_dvec3 everywhere = {1e300, 1e300, 1e300};
    gathering *g = user;
    vast_bubble *bubble = g->bubble;
    if (g->result != VAST_OK)
        return;
    if (dGeomIsSpace(geom)) {
        size_t hidden = vasti_space_visit((dSpaceID)geom, (vast_dvec3){0}, everywhere, gather_geom, g);
        bubble->hidden_shapes += hidden;
        return;
    }
    g->result = VASTI_RESERVE(&bubble->host, bubble->shapes, bubble->shapes.count + 1, g->error);
    if (g->result == VAST_OK)
        bubble->shapes.items[bubble->shapes.count++].geom = geom;
}

vast_result vasti_bubble_gather(vast_bubble *bubble, vast_error *error) {
    gathering g = {bubble, VAST_OK, error};
    bubble->shapes.count = 0;
    bubble->hidden_shapes = 0;
    gather_geom(&g, (dGeomID)bubble->space);
    return g.result;
}

static double rank_of(double coordinate, double reference) {
    return floor((coordinate - reference) * RANKS_A_METRE + RANK_BIAS);
}

static void measure(vasti_ranked_geom *shape, const dReal *reference) {
    dGeomGetAABB(shape->geom, shape->bounds);
    for (int i = 0; i < VASTI_BOUNDS; i++)
        shape->rank[i] = rank_of(shape->bounds[i], reference[i / 2]);
    if (dGeomGetClass(shape->geom) == dPlaneClass) {
        // Planes have no bounds to tell them apart. The sweep needs only the first two ranks.
        dGeomPlaneGetParams(shape->geom, shape->rank + 2);
        shape->rank[5] = rank_of(shape->rank[5], dCalcVectorDot3(shape->rank + 2, reference));
    }
}

static int by_rank(const void *first, const void *second) {
    const vasti_ranked_geom *a = first, *b = second;
    for (int i = 0; i < VASTI_BOUNDS; i++)
        if (a->rank[i] != b->rank[i])
            return a->rank[i] < b->rank[i] ? -1 : 1;
    return dGeomGetClass(a->geom) - dGeomGetClass(b->geom);
}

static bool is_enabled(dGeomID geom) {
    while (geom && dGeomIsEnabled(geom))
        geom = (dGeomID)dGeomGetSpace(geom);
    return !geom;
}

static bool is_dynamic(dBodyID body) {
    return body && !dBodyIsKinematic(body);
}

static bool bounds_overlap(const dReal *a, const dReal *b) {
    for (int i = 0; i < VASTI_BOUNDS; i += 2)
        if (a[i] > b[i + 1] || b[i] > a[i + 1])
            return false;
    return true;
}

static bool may_touch(dGeomID a, dGeomID b) {
    dBodyID first = dGeomGetBody(a), second = dGeomGetBody(b);
    if (first == second || !(is_dynamic(first) || is_dynamic(second)) || !is_enabled(a) || !is_enabled(b))
        return false;
    if (!(dGeomGetCategoryBits(a) & dGeomGetCollideBits(b)) && !(dGeomGetCategoryBits(b) & dGeomGetCollideBits(a)))
        return false;
    return !first || !second || !dAreConnectedExcluding(first, second, dJointTypeContact);
}

void vasti_bubble_join(vast_bubble *bubble, dContactGeom point) {
    dContact contact = {.surface = {.mode = dContactApprox1, .mu = FRICTION}, .geom = point};
    if (!bubble->desc.contact || bubble->desc.contact(bubble->desc.user, &contact))
        dJointAttach(dJointCreateContact(bubble->world, bubble->contacts, &contact), dGeomGetBody(point.g1),
                     point.g2 ? dGeomGetBody(point.g2) : NULL);
}

static void touch(vast_bubble *bubble, dGeomID a, dGeomID b) {
    dContactGeom points[MOST_CONTACTS];
    for (int i = 0, count = dCollide(a, b, MOST_CONTACTS, points, sizeof *points); i < count; i++)
        vasti_bubble_join(bubble, points[i]);
}

void vasti_bubble_find_contacts(vast_bubble *bubble) {
    vasti_ranked_geom *shapes = bubble->shapes.items;
    size_t count = bubble->shapes.count;
    if (count < 2)
        return;
    for (size_t i = 0; i < count; i++)
        measure(&shapes[i], dBodyGetPosition(bubble->bodies.items[0]));
    qsort(shapes, count, sizeof *shapes, by_rank);
    for (const vasti_ranked_geom *a = shapes, *end = shapes + count; a < end; a++)
        for (const vasti_ranked_geom *b = a + 1; b < end && b->rank[0] <= a->rank[1]; b++)
            if (bounds_overlap(a->bounds, b->bounds) && may_touch(a->geom, b->geom))
                touch(bubble, a->geom, b->geom);
}
