// Turning a shape's points into segments. A path is a centripetal Catmull-Rom spline, which has no loop or cusp between
// two points (Yuksel, Schaefer and Keyser, "Parameterization and applications of Catmull-Rom curves", 2011).
#include "base/error.h"
#include "shapes/outline.h"

// How far a path's segments may stray from its curve.
#define STRAY_M 0.04
enum { MOST_PIECES = 64 };

// It only counts while it has no segments.
typedef struct pen {
    vasti_segment *segments;
    uint32_t count;
    vast_land_point at;
    double length_m;
} pen;

// To about a nanometre, on a grid where the difference of any two points is exact.
static vast_land_point snapped(vast_land_point p) {
    return (vast_land_point){floor(p.x_m * 0x1p30 + 0.5) * 0x1p-30, floor(p.z_m * 0x1p30 + 0.5) * 0x1p-30};
}

static bool is_same(vast_land_point a, vast_land_point b) {
    return a.x_m == b.x_m && a.z_m == b.z_m;
}

static double gap_m(vast_land_point a, vast_land_point b) {
    return sqrt((b.x_m - a.x_m) * (b.x_m - a.x_m) + (b.z_m - a.z_m) * (b.z_m - a.z_m));
}

static vasti_segment segment_between(vast_land_point a, vast_land_point b, double start_m) {
    double dx = b.x_m - a.x_m, dz = b.z_m - a.z_m, square = dx * dx + dz * dz;
    return (vasti_segment){a.x_m, a.z_m, dx, dz, square > 0 ? 1 / square : 0, start_m};
}

static void add_segment(pen *p, vast_land_point to) {
    if (p->segments)
        p->segments[p->count] = segment_between(p->at, to, p->length_m);
    p->count++;
    p->length_m += gap_m(p->at, to);
    p->at = to;
}

static void line_to(pen *p, vast_land_point to) {
    to = snapped(to);
    if (!is_same(p->at, to))
        add_segment(p, to);
}

// The Bézier control point after `from`, on the way to `to`. At an end of the path `before` is `from`.
static vast_land_point control_point(vast_land_point before, vast_land_point from, vast_land_point to) {
    double behind = sqrt(gap_m(before, from)), ahead = sqrt(gap_m(from, to));
    double onward = behind > 0 ? behind / (3 * (behind + ahead)) : 1.0 / 3,
           backward = behind > 0 ? ahead * ahead / (3 * behind * (behind + ahead)) : 0;
    return (vast_land_point){from.x_m + onward * (to.x_m - from.x_m) + backward * (from.x_m - before.x_m),
                             from.z_m + onward * (to.z_m - from.z_m) + backward * (from.z_m - before.z_m)};
}

static void curve_to(pen *p, vast_land_point before, vast_land_point to, vast_land_point after) {
    const vast_land_point from = p->at, a = control_point(before, from, to), b = control_point(after, to, from);
    const double dx = to.x_m - from.x_m, dz = to.z_m - from.z_m,
                 a_aside = dx * (a.z_m - from.z_m) - dz * (a.x_m - from.x_m),
                 b_aside = dx * (b.z_m - from.z_m) - dz * (b.x_m - from.x_m),
                 bend_m = 6 * vasti_max(fabs(b_aside - 2 * a_aside), fabs(a_aside - 2 * b_aside)) / gap_m(from, to);
    // Equal pieces stray by at most an eighth of the second derivative, over their count squared.
    int pieces = (int)vasti_clamp(ceil(sqrt(bend_m / (8 * STRAY_M))), 1, MOST_PIECES);
    for (int i = 1; i < pieces; i++) {
        double t = (double)i / pieces, s = 1 - t;
        const double w[4] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
        line_to(p, (vast_land_point){w[0] * from.x_m + w[1] * a.x_m + w[2] * b.x_m + w[3] * to.x_m,
                                     w[0] * from.z_m + w[1] * a.z_m + w[2] * b.z_m + w[3] * to.z_m});
    }
    line_to(p, to);
}

// The next point after `index` that is somewhere else, or the count.
static size_t next_apart(const vast_land_shape *shape, size_t index) {
    const vast_land_point here = snapped(shape->points[index]);
    while (++index < shape->point_count && is_same(here, snapped(shape->points[index])))
        continue;
    return index;
}

// One that ends where it began is smooth there too.
static void draw_path(pen *p, const vast_land_shape *shape) {
    const vast_land_point *points = shape->points, first = p->at;
    const size_t count = shape->point_count, second = next_apart(shape, 0);
    size_t last = count - 1;
    while (last && is_same(snapped(points[last]), first))
        last--;
    const bool is_loop = last + 1 < count && last > second;
    vast_land_point before = is_loop ? snapped(points[last]) : first;
    for (size_t to = second, after; to < count; to = after) {
        const vast_land_point from = p->at;
        after = next_apart(shape, to);
        curve_to(p, before, snapped(points[to]), snapped(points[after < count ? after : is_loop ? second : to]));
        before = from;
    }
}

static size_t ring_end(const vast_land_shape *shape, size_t ring) {
    return ring < shape->hole_count ? shape->hole_starts[ring] : shape->point_count;
}

// Each ring's length starts again from zero, which is how its first edge is known.
static void draw_polygon(pen *p, const vast_land_shape *shape) {
    for (size_t ring = 0, first = 0; ring <= shape->hole_count; first = ring_end(shape, ring++)) {
        p->at = snapped(shape->points[first]);
        p->length_m = 0;
        for (size_t i = first + 1; i < ring_end(shape, ring); i++)
            line_to(p, shape->points[i]);
        line_to(p, shape->points[first]);
    }
}

static pen draw(const vast_land_shape *shape, vasti_segment *segments) {
    pen p = {.segments = segments, .at = shape->point_count ? snapped(shape->points[0]) : (vast_land_point){0, 0}};
    if (shape->outline == VAST_OUTLINE_POLYGON)
        draw_polygon(&p, shape);
    else if (shape->outline == VAST_OUTLINE_PATH)
        draw_path(&p, shape);
    else
        for (size_t i = 1; i < shape->point_count; i++)
            line_to(&p, shape->points[i]);
    if (!p.count)
        add_segment(&p, p.at);
    return p;
}

static uint32_t leaves_for(uint32_t segments) {
    uint32_t leaves = 1;
    while (leaves * VASTI_LEAF_SEGMENTS < segments)
        leaves *= 2;
    return leaves;
}

size_t vasti_outline_bytes(const vast_land_shape *shape) {
    uint32_t count = draw(shape, NULL).count;
    return count * sizeof(vasti_segment) + sizeof(vasti_rect) * 2 * leaves_for(count);
}

static vasti_rect rect_union(vasti_rect a, vasti_rect b) {
    return (vasti_rect){vasti_min(a.min_x, b.min_x), vasti_min(a.min_z, b.min_z), vasti_max(a.max_x, b.max_x),
                        vasti_max(a.max_z, b.max_z)};
}

static vasti_rect rect_of(const vasti_segment *s) {
    return rect_union((vasti_rect){s->x, s->z, s->x, s->z},
                      (vasti_rect){s->x + s->dx, s->z + s->dz, s->x + s->dx, s->z + s->dz});
}

void vasti_outline_build(vasti_outline *outline, const vast_land_shape *shape, void *memory) {
    const pen p = draw(shape, memory);
    const size_t leaves = leaves_for(p.count);
    vasti_rect *boxes = (vasti_rect *)(p.segments + p.count);
    for (size_t i = leaves; i < 2 * leaves; i++)
        boxes[i] = (vasti_rect){HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < p.count; i++) {
        vasti_rect *box = &boxes[leaves + i / VASTI_LEAF_SEGMENTS];
        *box = rect_union(*box, rect_of(&p.segments[i]));
    }
    for (size_t i = leaves; --i > 0;)
        boxes[i] = rect_union(boxes[2 * i], boxes[2 * i + 1]);
    *outline = (vasti_outline){.bounds = boxes[1],
                               .segments = p.segments,
                               .boxes = boxes,
                               .count = p.count,
                               .leaves = (uint32_t)leaves,
                               .length_m = p.length_m,
                               .is_filled = shape->outline == VAST_OUTLINE_POLYGON};
}

vasti_stadium vasti_stretch_bounds(const vasti_outline *outline, vasti_stretch stretch) {
    const vasti_segment *const first = outline->segments + stretch.first, *const last =
                                                                              outline->segments + stretch.end - 1;
    const vasti_rect *box = &outline->bounds;
    const vast_land_point middle = {(box->min_x + box->max_x) / 2, (box->min_z + box->max_z) / 2};
    const vasti_segment axis = outline->is_filled
                                   ? segment_between(middle, middle, 0)
                                   : segment_between((vast_land_point){first->x, first->z},
                                                     (vast_land_point){last->x + last->dx, last->z + last->dz}, 0);
    double share, square = 0;
    for (const vasti_segment *s = first; s <= last; s++)
        square = vasti_max(square, vasti_segment_square_gap(&axis, s->x, s->z, &share));
    return (vasti_stadium){axis, sqrt(square)};
}

// ---- Polygons that make no sense

static bool rects_meet(const vasti_rect *a, const vasti_rect *b) {
    return a->min_x <= b->max_x && b->min_x <= a->max_x && a->min_z <= b->max_z && b->min_z <= a->max_z;
}

static int side_of(const vasti_segment *s, double x, double z) {
    double left = s->dx * (z - s->z), right = s->dz * (x - s->x);
    return (left > right) - (left < right);
}

// Negative if the ends of `b` lie on both sides of the line of `a`, and zero if one is on it.
static int straddle(const vasti_segment *a, const vasti_segment *b) {
    return side_of(a, b->x, b->z) * side_of(a, b->x + b->dx, b->z + b->dz);
}

// The edges of one ring, from `first` up to `end`.
typedef struct ring_edges {
    uint32_t first, end;
} ring_edges;

// A ring may not even touch itself. It may touch another, as a hole in a map's polygon can.
static bool edges_clash(const vasti_outline *outline, ring_edges ring, uint32_t edge, uint32_t later) {
    const vasti_segment *a = &outline->segments[edge], *b = &outline->segments[later];
    const vasti_rect box_a = rect_of(a), box_b = rect_of(b);
    if (later == edge + 1 ? later < ring.end : edge == ring.first && later + 1 == ring.end)
        return false;
    int most = later < ring.end ? 0 : -1;
    return rects_meet(&box_a, &box_b) && straddle(a, b) <= most && straddle(b, a) <= most;
}

// The first later edge that clashes with this one, or zero.
static uint32_t find_clash(const vasti_outline *outline, ring_edges ring, uint32_t edge) {
    const vasti_rect own = rect_of(&outline->segments[edge]);
    uint32_t stack[VASTI_OUTLINE_DEPTH + 1] = {1};
    for (size_t count = 1; count;) {
        uint32_t box = stack[--count];
        if (!rects_meet(&own, &outline->boxes[box]))
            continue;
        if (box < outline->leaves) {
            stack[count++] = 2 * box + 1;
            stack[count++] = 2 * box;
            continue;
        }
        for (uint32_t i = 0, later = (box - outline->leaves) * VASTI_LEAF_SEGMENTS; i < VASTI_LEAF_SEGMENTS;
             i++, later++)
            if (later > edge && later < outline->count && edges_clash(outline, ring, edge, later))
                return later;
    }
    return 0;
}

// Counts from 1.
static size_t point_that_starts(const vast_land_shape *shape, const vasti_segment *edge) {
    size_t index = 0;
    while (!is_same(snapped(shape->points[index]), (vast_land_point){edge->x, edge->z}))
        index++;
    return index + 1;
}

// No edges cross, so one point of each hole tells.
static vast_result check_holes(const vasti_outline *outline, const vast_land_shape *shape, vast_error *error) {
    const vasti_segment *const edges = outline->segments, *const end = edges + outline->count, *shell_end = edges + 1;
    while (shell_end < end && shell_end->start_m > 0)
        shell_end++;
    for (const vasti_segment *hole = shell_end; hole < end; hole++) {
        bool inside = hole->start_m > 0;
        for (const vasti_segment *s = edges; hole->start_m == 0 && s < shell_end; s++)
            inside ^= vasti_segment_crosses(s, hole->x + hole->dx * 0.382, hole->z + hole->dz * 0.382);
        if (!inside)
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the hole that starts at point %zu is outside its polygon",
                              point_that_starts(shape, hole));
    }
    return VAST_OK;
}

vast_result vasti_outline_check_polygon(const vasti_outline *outline, const vast_land_shape *shape, vast_error *error) {
    const vasti_segment *edges = outline->segments;
    size_t rings = 0;
    for (ring_edges ring = {0, 0}; ring.end < outline->count; ring.first = ring.end) {
        while (++ring.end < outline->count && edges[ring.end].start_m > 0)
            continue;
        const vasti_segment *first = &edges[ring.first];
        bool has_area = false;
        for (uint32_t edge = ring.first; edge < ring.end; edge++)
            has_area |= side_of(first, edges[edge].x, edges[edge].z) != 0;
        rings += has_area;
        for (uint32_t edge = ring.first, other; has_area && edge < ring.end; edge++)
            if ((other = find_clash(outline, ring, edge)) != 0)
                return vasti_fail(error, VAST_ERR_ARGUMENT,
                                  "the polygon crosses itself: the edge from point %zu meets the edge from point %zu",
                                  point_that_starts(shape, &edges[edge]), point_that_starts(shape, &edges[other]));
    }
    if (rings <= shape->hole_count)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the points of the polygon%s lie on one line, so it has no area",
                          shape->hole_count ? ", or of a hole," : "");
    return check_holes(outline, shape, error);
}
