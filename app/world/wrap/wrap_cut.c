// Every cut depends on the two ends of an edge alone, so both faces of the edge make it, and no crack opens.
#include "world/wrap/wrap_mesh.h"

#include <vast/space/ring.h>

static bool comes_first(vast_dvec3 a, vast_dvec3 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

static wrap_corner between(const wrap_corner *a, const wrap_corner *b, double share) {
    wrap_corner c = {.pos = dvec_mix(a->pos, b->pos, share),
                     .normal = dvec_mix(a->normal, b->normal, share),
                     .tangent = glms_vec3_lerp(a->tangent, b->tangent, (float)share),
                     .handedness = a->handedness};
    for (int i = 0; i < ASSET_UV_SETS; i++)
        c.uvs[i] = glms_vec2_lerp(a->uvs[i], b->uvs[i], (float)share);
    for (int i = 0; i < 4; i++)
        c.colour[i] = glm_lerp(a->colour[i], b->colour[i], (float)share);
    return c;
}

static wrap_corner middle_of(const wrap_corner *a, const wrap_corner *b) {
    return comes_first(a->pos, b->pos) ? between(a, b, 0.5) : between(b, a, 0.5);
}

static vast_dvec3 bent(const wrap_cutter *cutter, vast_dvec3 pos) {
    vast_ring_wrap(cutter->radius_m, &pos, NULL, NULL);
    return pos;
}

static double error_of(const wrap_cutter *cutter, vast_dvec3 a, vast_dvec3 b) {
    vast_dvec3 straight = dvec_scale(dvec_add(bent(cutter, a), bent(cutter, b)), 0.5);
    return vast_dvec3_length(dvec_sub(straight, bent(cutter, dvec_scale(dvec_add(a, b), 0.5))));
}

// Slabs leave long edges that climb as they go round, and those bend into spirals.
// NOLINTNEXTLINE(misc-no-recursion): halving an edge quarters its error.
static bool refine(wrap_cutter *cutter, const wrap_corner *t, wrap_triangles *out) {
    int worst = -1;
    double worst_error = cutter->edge_error_m;
    for (int i = 0; i < 3; i++) {
        double error = error_of(cutter, t[i].pos, t[(i + 1) % 3].pos);
        if (error > worst_error)
            worst = i, worst_error = error;
    }
    if (worst >= 0) {
        const wrap_corner *a = &t[worst], *b = &t[(worst + 1) % 3], *c = &t[(worst + 2) % 3], middle = middle_of(a, b);
        return refine(cutter, (wrap_corner[]){*a, middle, *c}, out) &&
               refine(cutter, (wrap_corner[]){middle, *b, *c}, out);
    }
    TRY(cutter->room);
    cutter->room--;
    for (int i = 0; i < 3; i++)
        PUSH(*out, t[i]);
    return true;
}

// The part of a triangle between two planes, as a fan.
static bool cut_slab(wrap_cutter *cutter, const wrap_corner *t, double low, double high, wrap_triangles *out) {
    wrap_corner outline[9];
    size_t count = 0;
    for (int i = 0; i < 3; i++) {
        const wrap_corner *from = &t[i], *to = &t[(i + 1) % 3];
        bool rising = from->pos.x < to->pos.x;
        const wrap_corner *left = rising ? from : to, *right = rising ? to : from;
        if (from->pos.x >= low && from->pos.x <= high)
            outline[count++] = *from;
        for (int plane = 0; plane < 2; plane++) {
            double x = plane == rising ? high : low;
            if (left->pos.x < x && x < right->pos.x) {
                outline[count] = between(left, right, (x - left->pos.x) / (right->pos.x - left->pos.x));
                outline[count++].pos.x = x;
            }
        }
    }
    for (size_t i = 2; i < count; i++)
        TRY(refine(cutter, (wrap_corner[]){outline[0], outline[i - 1], outline[i]}, out));
    return true;
}

static bool cut_triangle(wrap_cutter *cutter, wrap_corner *t, wrap_triangles *out) {
    const double hair = 1e-4; // Of a slab. A corner so near a plane is moved onto it, and leaves no sliver.
    double first = HUGE_VAL, last = -HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        double slabs = t[i].pos.x / cutter->slab_m;
        if (fabs(slabs - round(slabs)) < fmin(hair, cutter->edge_error_m / 100 / cutter->slab_m))
            t[i].pos.x = (slabs = round(slabs)) * cutter->slab_m;
        first = fmin(first, floor(slabs));
        last = fmax(last, ceil(slabs));
    }
    if (last - first <= 1)
        return refine(cutter, t, out);
    TRY(last - first <= (double)cutter->room);
    for (size_t i = 0; i < (size_t)(last - first); i++) {
        double slab = first + (double)i;
        TRY(cut_slab(cutter, t, slab * cutter->slab_m, (slab + 1) * cutter->slab_m, out));
    }
    return true;
}

bool wrap_cut(wrap_cutter *cutter, wrap_triangles *triangles) {
    wrap_triangles out = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < triangles->count; i += 3)
        ok = cut_triangle(cutter, triangles->items + i, &out);
    free(triangles->items);
    *triangles = out;
    return ok;
}
