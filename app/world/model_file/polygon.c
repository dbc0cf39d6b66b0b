// Triangles from a face, by clipping its ears (Meisters, "Polygons have ears", 1975). Assimp's own fills a notch whose
// corner lies exactly on a diagonal, as those of a floor plan do.
#include "base/vector.h"
#include "world/model_file/formats.h"

// A face may take this many tests for each corner. A gear or a comb with 10,000 teeth takes under a tenth of them.
enum { MOST_TESTS = 20000 };

typedef struct corner {
    double x, y;
    unsigned vertex;
    struct corner *before, *after; // NULL once it is clipped.
} corner;

// It runs anticlockwise.
typedef struct outline {
    ARRAY(const corner *) dents; // The corners that are not convex, in order of x. Only they can lie in an ear.
    size_t tests;
} outline;

static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool same_place(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

static int by_x(const void *first, const void *second) {
    double a = (*(const corner *const *)first)->x, b = (*(const corner *const *)second)->x;
    return (a > b) - (a < b);
}

// Drops the axis that the face is most nearly square to, which keeps corners that are in line exactly so.
static void flatten(const asset_mesh *mesh, const unsigned *vertices, size_t count, corner *corners) {
    const asset_vertex *all = mesh->vertices.items;
    vast_dvec3 first = dvec_widen(all[vertices[0]].pos), sum = {0};
    for (size_t i = 2; i < count; i++)
        sum = dvec_add(sum, vast_dvec3_cross(dvec_sub(dvec_widen(all[vertices[i - 1]].pos), first),
                                             dvec_sub(dvec_widen(all[vertices[i]].pos), first)));
    const double normal[] = {sum.x, sum.y, sum.z};
    int up = 0;
    for (int axis = 1; axis < 3; axis++)
        up = fabs(normal[axis]) > fabs(normal[up]) ? axis : up;
    for (size_t i = 0; i < count; i++) {
        const float *pos = all[vertices[i]].pos.raw;
        corners[i] = (corner){pos[(up + 1) % 3], normal[up] < 0 ? -pos[(up + 2) % 3] : pos[(up + 2) % 3], vertices[i],
                              &corners[(i + count - 1) % count], &corners[(i + 1) % count]};
    }
}

static size_t first_dent_from(const outline *o, double x) {
    size_t low = 0;
    for (size_t high = o->dents.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (o->dents.items[middle]->x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// A dent on the ear's edge spoils it too. One at the ear's own corner is the other side of a bridge to a hole.
static bool is_ear(outline *o, const corner *b) {
    const corner *a = b->before, *c = b->after;
    o->tests++;
    if (!(turn(a, b, c) > 0))
        return same_place(a, b) || same_place(b, c) || same_place(a, c);
    double right = fmax(a->x, fmax(b->x, c->x));
    for (size_t i = first_dent_from(o, fmin(a->x, fmin(b->x, c->x)));
         i < o->dents.count && o->dents.items[i]->x <= right; i++, o->tests++) {
        const corner *p = o->dents.items[i];
        if (p->after && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !same_place(p, a) &&
            !same_place(p, b) && !same_place(p, c))
            return false;
    }
    return true;
}

static void add_triangle(asset_mesh *mesh, unsigned a, unsigned b, unsigned c) {
    PUSH(mesh->indices, a);
    PUSH(mesh->indices, b);
    PUSH(mesh->indices, c);
}

// A face that crosses itself or has no area may have no ear. Then a convex corner goes, and failing that any.
static bool clip_ears(asset_mesh *mesh, outline *o, corner *at, size_t count) {
    for (size_t left = count, misses = 0; left > 3;) {
        TRY(o->tests <= MOST_TESTS * count);
        corner *before = at->before, *after = at->after;
        if (is_ear(o, at) || (misses >= left && turn(before, at, after) > 0) || misses >= 2 * left) {
            add_triangle(mesh, before->vertex, at->vertex, after->vertex);
            before->after = after;
            after->before = before;
            at->before = at->after = NULL;
            // Stepping past the next corner keeps the ears small, and so quick to test.
            at = after->after;
            left--, misses = 0;
        } else
            at = after, misses++;
    }
    add_triangle(mesh, at->before->vertex, at->vertex, at->after->vertex);
    return true;
}

bool mesh_add_polygon(asset_mesh *mesh, const unsigned *corners, size_t count, vast_error *error) {
    if (count == 3)
        add_triangle(mesh, corners[0], corners[1], corners[2]);
    if (count <= 3)
        return true;
    corner *flat = allocate(count, sizeof *flat);
    flatten(mesh, corners, count, flat);
    outline o = {0};
    for (const corner *c = flat; c < flat + count; c++)
        if (turn(c->before, c, c->after) <= 0)
            PUSH(o.dents, c);
    if (o.dents.count)
        qsort(o.dents.items, o.dents.count, sizeof *o.dents.items, by_x);
    bool ok = clip_ears(mesh, &o, &flat[1], count);
    free(o.dents.items);
    free(flat);
    return ok || fail(error, "a face of %zu corners is too tangled to cut up; export the model as triangles", count);
}
