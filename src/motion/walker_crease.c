// Slopes that are each too steep to stand on may hold a walker between them, as the sides of a ditch do.
//
// A capsule that is clear of some planes is clear of any positive blend of them. The blend whose normal is nearest to
// up is the floor that they make together: it runs along the crease where two meet, and is level in a pit of three.
#include "motion/walker.h"

// Normals that are nearer than this to depending on each other give no blend.
static const double DEGENERATE = 1e-9;

typedef struct finding {
    const vasti_walk *walk;
    vast_contact best;
    bool has_floor; // One that can be stood on by itself.
    double lift;    // Along up, to rest on `best`.
} finding;

static void consider(finding *f, const vast_contact *const *sides, const double *weights, size_t count) {
    vast_dvec3 support = {0};
    double depth = 0;
    size_t heaviest = 0;
    for (size_t i = 0; i < count; i++) {
        if (weights[i] <= 0)
            return;
        support = vasti_along(support, sides[i]->normal, weights[i]);
        depth += weights[i] * sides[i]->depth_m;
        heaviest = weights[i] > weights[heaviest] ? i : heaviest;
    }
    // The blend is a projection of up, so its length is also how much of up its direction has.
    double rise = vasti_length(support), lift = depth / (rise * rise);
    if (rise < f->walk->level || lift <= f->lift)
        return;
    // Between sides that are nearly upright, a small overlap asks for a great lift. A walker with a floor of its own
    // can walk free instead, and one with none rises by degrees.
    double deepest = f->walk->desc.radius_m;
    if (depth > rise * deepest && f->has_floor)
        return;
    f->lift = lift;
    f->best = *sides[heaviest];
    f->best.normal = vasti_scale(support, 1 / rise);
    f->best.depth_m = vasti_min(depth / rise, deepest);
}

static void blend_two(finding *f, const vast_contact *a, const vast_contact *b) {
    vast_dvec3 up = f->walk->now.look.up;
    double cosine = vasti_dot(a->normal, b->normal), spread = 1 - cosine * cosine;
    double rise_a = vasti_dot(a->normal, up), rise_b = vasti_dot(b->normal, up);
    if (spread > DEGENERATE)
        consider(f, (const vast_contact *[]){a, b},
                 (double[]){(rise_a - cosine * rise_b) / spread, (rise_b - cosine * rise_a) / spread}, 2);
}

// Cramer's rule.
static void blend_three(finding *f, const vast_contact *const *sides) {
    double volume = vasti_dot(sides[0]->normal, vasti_cross(sides[1]->normal, sides[2]->normal)), weights[3];
    if (fabs(volume) <= DEGENERATE)
        return;
    for (size_t i = 0; i < 3; i++)
        weights[i] =
            vasti_dot(f->walk->now.look.up, vasti_cross(sides[(i + 1) % 3]->normal, sides[(i + 2) % 3]->normal)) /
            volume;
    consider(f, sides, weights, 3);
}

bool vasti_is_behind_another(const vasti_walk *walk, const vast_probe *probe, const vast_contact *contact) {
    double radius = walk->desc.radius_m;
    for (const vast_contact *other = probe->contacts; other < probe->contacts + probe->count; other++)
        if (other->depth_m > contact->depth_m && vasti_dot(other->normal, contact->normal) > 0 &&
            (radius - contact->depth_m) * vasti_dot(other->normal, contact->normal) >
                radius - other->depth_m - VASTI_FLUSH_M)
            return true;
    return false;
}

bool vasti_find_crease(const vasti_walk *walk, const vast_probe *probe, vast_contact *crease) {
    const vast_contact *steep[VAST_MAX_CONTACTS];
    size_t count = 0;
    finding f = {.walk = walk, .lift = -HUGE_VAL};
    for (const vast_contact *c = probe->contacts; c < probe->contacts + probe->count; c++) {
        bool level = vasti_dot(c->normal, walk->now.look.up) >= walk->level;
        f.has_floor |= level;
        if (!level && !vasti_is_behind_another(walk, probe, c))
            steep[count++] = c;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            blend_two(&f, steep[i], steep[j]);
            for (size_t k = 0; k < j; k++)
                blend_three(&f, (const vast_contact *[]){steep[i], steep[j], steep[k]});
        }
    *crease = f.best;
    return f.lift > -HUGE_VAL;
}
