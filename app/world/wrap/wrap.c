#include "world/wrap/wrap.h"
#include "world/wrap/wrap_mesh.h"

#include <vast/space/ring.h>

static const double WELD_M = 0.001, FINEST_ERROR_M = 1e-5;
// Inside a triangle the error is at most 4/3 of the worst on its edges.
static const double EDGE_SHARE = 0.74;

typedef struct bounds {
    vast_dvec3 low, high;
} bounds;

// How flat X becomes a place on the ring. Modules are cut once, from zero to `length_m`.
typedef struct module {
    double radius_m, start_m, stretch, length_m;
    size_t copies;
    bool closes;
} module;

static bounds bounds_of(const wrap_piece *pieces, size_t count, bool with_rigid) {
    bounds b = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    for (const wrap_piece *piece = pieces; piece < pieces + count; piece++)
        for (size_t i = 0; i < piece->corners.count && (with_rigid || !piece->rigid); i++) {
            vast_dvec3 p = piece->corners.items[i].pos;
            b.low = (vast_dvec3){fmin(b.low.x, p.x), fmin(b.low.y, p.y), fmin(b.low.z, p.z)};
            b.high = (vast_dvec3){fmax(b.high.x, p.x), fmax(b.high.y, p.y), fmax(b.high.z, p.z)};
        }
    return b;
}

static bool measure(const wrapping *w, const wrap_options *how, module *m, vast_error *error) {
    bounds all = bounds_of(w->pieces.items, w->pieces.count, true),
           bent = bounds_of(w->pieces.items, w->pieces.count, false);
    if (all.high.y > how->radius_m)
        return fail(error, "the model is taller than the radius: it reaches %g m, and the axis is %g m up", all.high.y,
                    how->radius_m);
    if (bent.low.x > bent.high.x)
        bent = all;
    double lap = 2 * M_PI * how->radius_m, extent = bent.high.x - bent.low.x;
    double length = how->repeat && how->length_m > 0 ? how->length_m : extent;
    if (how->repeat && length < 2 * WELD_M)
        return fail(error, "the model has no length along X to repeat; give --length");
    if (!how->repeat && length > lap + WELD_M)
        return fail(error, "the model is %g m long, and the ring only %g m round; --repeat 1 fits it", length, lap);
    double stretch = how->repeat ? lap / (double)how->repeat / length : 1;
    // What overhangs a stated length does so at both ends alike.
    *m = (module){how->radius_m,    bent.low.x + (extent - length) / 2, stretch,
                  length * stretch, how->repeat ? how->repeat : 1,      how->repeat || length > lap - WELD_M};
    return true;
}

// ---- The seam

static int by_height(const void *first, const void *second) {
    const vast_dvec3 *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->z > b->z) - (a->z < b->z);
}

static int by_nearby_height(const void *key, const void *item) {
    double rise = ((const vast_dvec3 *)key)->y - ((const vast_dvec3 *)item)->y;
    return fabs(rise) <= WELD_M ? 0 : rise > 0 ? 1 : -1;
}

// Gives a point at the module's end the place of the nearest at its start, if that is near enough.
static void weld(vast_dvec3 *point, const vast_dvec3 *starts, size_t count) {
    const vast_dvec3 own = *point, *near = count ? bsearch(&own, starts, count, sizeof own, by_nearby_height) : NULL;
    while (near && near > starts && by_nearby_height(&own, near - 1) == 0)
        near--;
    for (double best = WELD_M; near && best > 0 && near < starts + count && by_nearby_height(&own, near) == 0; near++) {
        double distance = hypot(near->y - own.y, near->z - own.z);
        if (distance < best)
            best = distance, *point = (vast_dvec3){own.x, near->y, near->z};
    }
}

static void lay_flat(wrapping *w, const module *m) {
    ARRAY(vast_dvec3) starts = {0};
    ARRAY(vast_dvec3 *) ends = {0};
    for (wrap_piece *piece = w->pieces.items; piece < w->pieces.items + w->pieces.count; piece++)
        for (wrap_corner *c = piece->corners.items; !piece->rigid && c < piece->corners.items + piece->corners.count;
             c++) {
            c->pos.x = (c->pos.x - m->start_m) * m->stretch;
            c->normal.x /= m->stretch;
            c->tangent.x *= (float)m->stretch;
            if (m->closes && fabs(c->pos.x) < WELD_M * m->stretch / 2) {
                c->pos.x = 0;
                PUSH(starts, c->pos);
            } else if (m->closes && fabs(c->pos.x - m->length_m) < WELD_M * m->stretch / 2) {
                c->pos.x = m->length_m;
                PUSH(ends, &c->pos);
            }
        }
    if (starts.count)
        qsort(starts.items, starts.count, sizeof *starts.items, by_height);
    for (size_t i = 0; i < ends.count; i++)
        weld(ends.items[i], starts.items, starts.count);
    free(starts.items);
    free(ends.items);
}

// ---- Bending

// The end of one copy and the start of the next give the same bits.
static double round_ring(const module *m, size_t copy, double x) {
    if (m->closes && fabs(x - m->length_m) <= m->length_m * 1e-12) {
        copy = (copy + 1) % m->copies;
        x = 0;
    }
    return m->start_m * m->stretch + (double)copy * m->length_m + x;
}

static wrap_corner bend(const module *m, size_t copy, wrap_corner c) {
    // What is higher is squeezed more along X, and normals lean against that.
    double squeeze = fmax(1 - c.pos.y / m->radius_m, 1e-9);
    vast_dquat turn = {0, 0, 0, 1};
    c.pos.x = round_ring(m, copy, c.pos.x);
    vast_ring_wrap(m->radius_m, &c.pos, &turn, NULL);
    c.normal = vast_dquat_rotate(turn, vast_dvec3_unit((vast_dvec3){c.normal.x / squeeze, c.normal.y, c.normal.z}));
    c.tangent = dvec_narrow(
        vast_dquat_rotate(turn, vast_dvec3_unit((vast_dvec3){c.tangent.x * squeeze, c.tangent.y, c.tangent.z})));
    return c;
}

static void bend_piece(wrap_piece *piece, const module *m) {
    wrap_triangles ring = {0};
    RESERVE(ring, piece->corners.count * m->copies);
    for (size_t copy = 0; copy < m->copies; copy++)
        for (size_t i = 0; i < piece->corners.count; i++)
            PUSH(ring, bend(m, copy, piece->corners.items[i]));
    free(piece->corners.items);
    piece->corners = ring;
}

// A prop stands on the middle of its base. Its copies share its meshes.
static void stand_prop(wrapping *w, wrap_node node, const module *m) {
    wrap_piece *pieces = w->pieces.items + node.first;
    bounds b = bounds_of(pieces, node.count, true);
    vast_dvec3 base = {(b.low.x + b.high.x) / 2, b.low.y, (b.low.z + b.high.z) / 2};
    for (wrap_piece *piece = pieces; piece < pieces + node.count; piece++)
        for (size_t i = 0; i < piece->corners.count; i++)
            piece->corners.items[i].pos = dvec_sub(piece->corners.items[i].pos, base);
    for (size_t copy = 0; copy < m->copies; copy++) {
        wrap_node placed = node;
        placed.pos = (vast_dvec3){round_ring(m, copy, (base.x - m->start_m) * m->stretch), base.y, base.z};
        vast_ring_wrap(m->radius_m, &placed.pos, &placed.rotation, NULL);
        placed.copy = m->copies > 1 ? copy + 1 : 0;
        PUSH(w->nodes, placed);
    }
}

static bool cut_all(wrapping *w, const module *m, double error_m, vast_error *error) {
    double outermost = m->radius_m - fmin(bounds_of(w->pieces.items, w->pieces.count, false).low.y, 0);
    // A chord of angle a lies r a² / 8 from its arc.
    double longest = m->radius_m * fmin(sqrt(8 * EDGE_SHARE * error_m / outermost), M_PI / 4);
    wrap_cutter cutter = {m->radius_m, EDGE_SHARE * error_m,
                          m->length_m > 0 ? m->length_m / ceil(m->length_m / longest) : 1,
                          WRAP_MOST_TRIANGLES / m->copies};
    for (wrap_piece *piece = w->pieces.items; piece < w->pieces.items + w->pieces.count; piece++) {
        bool fits = piece->rigid ? piece->corners.count / 3 <= cutter.room : wrap_cut(&cutter, &piece->corners);
        if (!fits)
            return fail(error, "the ring would have over %d triangles; allow a larger --error, or repeat less",
                        WRAP_MOST_TRIANGLES);
        cutter.room -= piece->rigid ? piece->corners.count / 3 : 0;
    }
    return true;
}

static bool wrap_pieces(wrapping *w, const wrap_options *how, wrap_report *report, vast_error *error) {
    module m;
    TRY(measure(w, how, &m, error));
    lay_flat(w, &m);
    TRY(cut_all(w, &m, how->error_m, error));
    *report = (wrap_report){.stretch = m.stretch, .degrees = (double)m.copies * m.length_m / m.radius_m * 180 / M_PI};
    for (size_t first = 0, end = 0; first < w->pieces.count; first = end) {
        const wrap_piece *leader = &w->pieces.items[first];
        for (; end < w->pieces.count && w->pieces.items[end].owner == leader->owner; end++) {
            report->triangles += w->pieces.items[end].corners.count / 3 * m.copies;
            if (!leader->rigid)
                bend_piece(&w->pieces.items[end], &m);
        }
        wrap_node node = {.name = leader->name, .first = first, .count = end - first, .rotation.w = 1};
        report->rigid_props += leader->rigid ? m.copies : 0;
        if (leader->rigid)
            stand_prop(w, node, &m);
        else
            PUSH(w->nodes, node);
    }
    return true;
}

bool wrap_model(const char *from, const wrap_options *how, const char *to, wrap_report *report, vast_error *error) {
    TRY_VAST(vast_ring_wrap(how->radius_m, &(vast_dvec3){0}, NULL, error));
    if (how->error_m < FINEST_ERROR_M)
        return fail(error, "the error must be at least %g mm", FINEST_ERROR_M * 1000);
    TRY(wrapping_can_write(to, error));
    wrapping w = {0};
    bool ok = wrapping_read(&w, from, how->root, how->rigid, error) &&
              (wrap_pieces(&w, how, report, error) || blame(error, "%s", from)) && wrapping_write(&w, to, error);
    wrapping_destroy(&w);
    return ok;
}

bool wrap_plain(double radius_m, double width_m, uint64_t sides, const char *to, wrap_report *report,
                vast_error *error) {
    if (sides < 3 || sides > VAST_MAX_RING_SIDES)
        return fail(error, "a ring has from 3 to %d sides", VAST_MAX_RING_SIDES);
    vast_ring_vertex *vertices = allocate(2 * (sides + 1), sizeof *vertices);
    uint32_t *indices = allocate(6 * sides, sizeof *indices);
    bool ok = wrapping_can_write(to, error) &&
              vast_ring_mesh(radius_m, width_m, (uint32_t)sides, vertices, indices, error) == VAST_OK;
    wrap_piece floor = {.has.uv_sets = 1};
    for (size_t i = 0; ok && i < 6 * sides; i++) {
        const vast_ring_vertex *v = &vertices[indices[i]];
        PUSH(floor.corners, (wrap_corner){.pos = {v->pos.x, v->pos.y, v->pos.z},
                                          .normal = {v->normal.x, v->normal.y, v->normal.z},
                                          .uvs[0] = {{v->u, 1 - v->v}}});
    }
    wrapping w = {0};
    PUSH(w.pieces, floor);
    PUSH(w.nodes, (wrap_node){.name = "floor", .count = 1, .rotation.w = 1});
    PUSH(w.source.materials, (asset_material){.name = "floor", .colour = {{1, 1, 1}}, .alpha = 1});
    ok = ok && wrapping_write(&w, to, error);
    *report = (wrap_report){.triangles = 2 * sides, .stretch = 1, .degrees = 360};
    wrapping_destroy(&w);
    free(vertices);
    free(indices);
    return ok;
}
