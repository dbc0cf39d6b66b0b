// Asking an outline how far away it is.
#include "shapes/outline.h"

enum { LONGEST_STRETCH = 24 };

// The segments of one leaf of the tree, from `first` up to `end`.
typedef struct leaf {
    const vasti_segment *first, *end;
} leaf;

static leaf leaf_of(const vasti_outline *outline, uint32_t box) {
    uint32_t first = (box - outline->leaves) * VASTI_LEAF_SEGMENTS, end = first + VASTI_LEAF_SEGMENTS;
    return (leaf){outline->segments + first, outline->segments + (end < outline->count ? end : outline->count)};
}

// The box after all that `box` holds, or zero at the end of the tree.
static uint32_t skip(uint32_t box) {
    while (box % 2)
        box /= 2;
    return box ? box + 1 : 0;
}

static inline double nearest_in_leaf(leaf segments, double x, double z, double best) {
    double share;
    for (const vasti_segment *s = segments.first; s < segments.end; s++)
        best = vasti_min(best, vasti_segment_square_gap(s, x, z, &share));
    return best;
}

// The nearer box of each pair goes first, so that the other can mostly be left out.
static double nearest_square(const vasti_outline *outline, double x, double z, double best) {
    uint32_t farther[VASTI_OUTLINE_DEPTH], box = 1;
    double gaps[VASTI_OUTLINE_DEPTH];
    for (size_t count = 0;; box = farther[--count]) {
        while (box && box < outline->leaves) {
            const vasti_rect *pair = &outline->boxes[(size_t)box * 2];
            const double first = vasti_rect_square_gap(pair, x, z), second = vasti_rect_square_gap(pair + 1, x, z);
            box = 2 * box + (second < first);
            farther[count] = box ^ 1;
            gaps[count] = vasti_max(first, second);
            count += gaps[count] <= best;
            box = vasti_min(first, second) <= best ? box : 0;
        }
        best = box ? nearest_in_leaf(leaf_of(outline, box), x, z, best) : best;
        while (count && gaps[count - 1] > best)
            count--;
        if (!count)
            return best;
    }
}

static bool is_inside(const vasti_outline *outline, double x, double z) {
    bool inside = false;
    for (uint32_t box = 1; box;) {
        const vasti_rect *rect = &outline->boxes[box];
        bool is_met = rect->min_z <= z && z <= rect->max_z && x <= rect->max_x;
        if (is_met && box >= outline->leaves) {
            leaf edges = leaf_of(outline, box);
            for (const vasti_segment *s = edges.first; s < edges.end; s++)
                inside ^= vasti_segment_crosses(s, x, z);
        }
        box = is_met && box < outline->leaves ? 2 * box : skip(box);
    }
    return inside;
}

double vasti_outline_distance(const vasti_outline *outline, double x, double z, double limit_m) {
    // A little over, so that a point at the very limit is found.
    double most = limit_m * limit_m * (1 + 0x1p-40) + 0x1p-100;
    if (vasti_rect_square_gap(&outline->bounds, x, z) > most)
        return HUGE_VAL;
    double square =
        outline->leaves == 1 ? nearest_in_leaf(leaf_of(outline, 1), x, z, most) : nearest_square(outline, x, z, most);
    double distance_m = square < most ? sqrt(square) : HUGE_VAL;
    return outline->is_filled && is_inside(outline, x, z) ? -distance_m : distance_m;
}

// From the first leaf that comes within the limit to the last.
static vasti_stretch leaves_near(const vasti_outline *outline, double x, double z, double limit_m) {
    vasti_stretch near = {0, 0};
    for (uint32_t box = 1; box;) {
        bool is_met = vasti_rect_square_gap(&outline->boxes[box], x, z) <= limit_m * limit_m;
        if (is_met && box >= outline->leaves) {
            const leaf met = leaf_of(outline, box);
            near.first = near.end ? near.first : (uint32_t)(met.first - outline->segments);
            near.end = (uint32_t)(met.end - outline->segments);
        }
        box = is_met && box < outline->leaves ? 2 * box : skip(box);
    }
    return near;
}

vasti_stretch vasti_outline_narrow(const vasti_outline *outline, vasti_stretch wider, double x, double z,
                                   double limit_m) {
    vasti_stretch near = {UINT32_MAX, 0};
    double share;
    for (uint32_t i = wider.first; i < wider.end; i++) {
        const uint32_t mask = 0u - (vasti_segment_square_gap(&outline->segments[i], x, z, &share) <= limit_m * limit_m);
        near.first = (i | ~mask) < near.first ? i : near.first;
        near.end = ((i + 1) & mask) | (near.end & ~mask);
    }
    return near;
}

vasti_stretch vasti_outline_stretch(const vasti_outline *outline, double x, double z, double limit_m) {
    vasti_stretch near = {0, outline->count};
    if (!outline->is_filled && outline->leaves > 1)
        near = leaves_near(outline, x, z, limit_m);
    if (near.end - near.first > LONGEST_STRETCH)
        return (vasti_stretch){0, 0};
    return outline->is_filled ? near : vasti_outline_narrow(outline, near, x, z, limit_m);
}

static void visit_near(leaf segments, double x, double z, double limit_m, vasti_segment_visitor *visit, void *user) {
    for (const vasti_segment *s = segments.first; s < segments.end; s++) {
        double share, square = vasti_segment_square_gap(s, x, z, &share);
        if (square <= limit_m * limit_m)
            visit(user, sqrt(square), s->start_m + share * sqrt(s->dx * s->dx + s->dz * s->dz));
    }
}

void vasti_outline_visit(const vasti_outline *outline, vasti_stretch among, double x, double z, double limit_m,
                         vasti_segment_visitor *visit, void *user) {
    if (among.end)
        visit_near((leaf){outline->segments + among.first, outline->segments + among.end}, x, z, limit_m, visit, user);
    for (uint32_t box = !among.end; box;) {
        bool is_met = vasti_rect_square_gap(&outline->boxes[box], x, z) <= limit_m * limit_m;
        if (is_met && box >= outline->leaves)
            visit_near(leaf_of(outline, box), x, z, limit_m, visit, user);
        box = is_met && box < outline->leaves ? 2 * box : skip(box);
    }
}

vast_land_point vasti_outline_point(const vasti_outline *outline, double along_m) {
    const vasti_segment *s = outline->segments;
    for (size_t count = outline->count; count > 1; count -= count / 2)
        s += s[count / 2].start_m <= along_m ? count / 2 : 0;
    double share = vasti_clamp((along_m - s->start_m) * sqrt(s->inverse_square), 0, 1);
    return (vast_land_point){s->x + share * s->dx, s->z + share * s->dz};
}
