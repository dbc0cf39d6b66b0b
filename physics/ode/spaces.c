// Lists the geoms of any kind of ODE space.
#include "bubble.h"

typedef struct listing {
    dGeomID finder;
    vasti_geom_visitor *visit;
    void *user;
    int count;
} listing;

static void visit_other(void *user, dGeomID a, dGeomID b) {
    listing *list = user;
    list->count++;
    list->visit(list->user, a == list->finder ? b : a);
}

size_t vasti_space_visit(dSpaceID space, vast_dvec3 centre, vast_dvec3 half, vasti_geom_visitor *visit, void *user) {
    int count = dSpaceGetNumGeoms(space);
    if (dSpaceGetClass(space) != dQuadTreeSpaceClass) {
        for (int i = 0; i < count; i++)
            visit(user, dSpaceGetGeom(space, i));
        return 0;
    }
    // ODE aborts if a quadtree is asked for a geom by its number. It tells only which ones a box may touch.
    listing list = {dCreateBox(NULL, 2 * half.x, 2 * half.y, 2 * half.z), visit, user, 0};
    dGeomSetPosition(list.finder, centre.x, centre.y, centre.z);
    dSpaceCollide2(list.finder, (dGeomID)space, &list, visit_other);
    dGeomDestroy(list.finder);
    return (size_t)(count - list.count);
}
