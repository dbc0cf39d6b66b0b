// Coarser LODs and a shadow impostor, for a model that names none.
#include "model/cards.h"

#include <float.h>
#include <meshoptimizer.h>
#include <string.h>

// A share of the triangles to aim for, and the farthest that the surface may move, as a share of the model's size.
typedef struct goal {
    double share;
    float error;
} goal;

// Each is tried in turn, and kept if it saves enough on the last.
static const goal lod_goals[] = {{0.4, 0.04f}, {0.18, 0.07f}, {0.07, 0.1f}};
// A wall that moves shows at once, where a twig does not.
static const goal prop_goals[COUNT_OF(lod_goals)] = {{0.35, 0.002f}, {0.1, 0.006f}, {0.02, 0.02f}};
#define LEAST_SAVING 0.25
#define LEAST_AREA 0.75
// Each is tried until the impostor has few enough of the vertices.
static const goal shadow_goals[] = {{0.25, 0.02f}, {0.25, 0.04f}, {0.2, 0.06f}};
#define SHADOW_VERTEX_SHARE 0.28

static size_t count_vertices(const model *m, const uint32_t *indices, size_t count) {
    bool *seen = allocate(m->vertices.count, sizeof *seen);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += !seen[indices[i]];
        seen[indices[i]] = true;
    }
    free(seen);
    return found;
}

// A vertex that is split cannot move, and flat shading splits them all.
static void weld(const model *m, uint32_t *welded, const index_list *given, bool by_texture) {
    const vast_model_vertex *first = m->vertices.items;
    const struct meshopt_Stream streams[] = {{&first->pos, sizeof first->pos, sizeof *first},
                                             {&first->u, 2 * sizeof first->u, sizeof *first}};
    meshopt_generateShadowIndexBufferMulti(welded, given->items, given->count, m->vertices.count, streams,
                                           1 + by_texture);
}

static int compare_triangles(const void *a, const void *b) {
    const uint32_t *first = a, *second = b;
    for (int i = 0; i < 3; i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

// A leaf with a triangle for each side has no edge for the simplifier to keep, and shrinks away at no cost. This drops
// the second sides, and gives how many indices are left.
static size_t drop_backs(uint32_t *indices, size_t count) {
    for (uint32_t *t = indices; t < indices + count; t += 3)
        while (t[0] > t[1] || t[0] > t[2])
            memcpy(t, (uint32_t[]){t[1], t[2], t[0]}, 3 * sizeof *t);
    qsort(indices, count / 3, 3 * sizeof *indices, compare_triangles);
    size_t kept = 0;
    for (const uint32_t *t = indices; t < indices + count; t += 3)
        if (!bsearch((uint32_t[]){t[0], t[2], t[1]}, indices, kept / 3, 3 * sizeof *t, compare_triangles)) {
            memmove(indices + kept, t, 3 * sizeof *t);
            kept += 3;
        }
    return kept;
}

// For each vertex that welding kept, a ring through those that were welded to it.
static uint32_t *link_twins(const model *m, const index_list *given, const uint32_t *welded) {
    uint32_t *next = allocate(m->vertices.count, sizeof *next);
    for (size_t i = 0; i < given->count; i++)
        next[given->items[i]] = given->items[i];
    for (size_t i = 0; i < given->count; i++) {
        uint32_t twin = given->items[i];
        if (twin != welded[i] && next[twin] == twin) {
            next[twin] = next[welded[i]];
            next[welded[i]] = twin;
        }
    }
    return next;
}

// Each corner takes the twin whose normal suits the triangle best, so hard edges stay hard with no new vertex.
static void add_lit_triangle(model *m, const uint32_t *twins, uint32_t a, uint32_t b, uint32_t c) {
    const vast_model_vertex *v = m->vertices.items;
    vec3s facing = glms_vec3_cross(glms_vec3_sub(vec3_from(v[b].pos), vec3_from(v[a].pos)),
                                   glms_vec3_sub(vec3_from(v[c].pos), vec3_from(v[a].pos)));
    uint32_t corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        for (uint32_t first = corners[i], twin = twins[first]; twin != first; twin = twins[twin])
            if (glms_vec3_dot(vec3_from(v[twin].normal), facing) >
                glms_vec3_dot(vec3_from(v[corners[i]].normal), facing))
                corners[i] = twin;
    model_triangle(m, corners[0], corners[1], corners[2]);
}

static double area_of(const vec3s *points, const uint32_t *indices, size_t count) {
    double twice = 0;
    for (size_t i = 0; i < count; i += 3) {
        vec3s a = points[indices[i]], b = points[indices[i + 1]], c = points[indices[i + 2]];
        twice += glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a)));
    }
    return twice / 2;
}

// The simplifier takes even an unused vertex at the same place for a seam, so it is given the used ones alone.
static size_t simplify(const model *m, uint32_t *out, const uint32_t *indices, size_t count, goal aim) {
    enum { TRIES = 8 };
    uint32_t *numbers = allocate(m->vertices.count, sizeof *numbers), *local = allocate(count, sizeof *local);
    size_t used = meshopt_optimizeVertexFetchRemap(numbers, indices, count, m->vertices.count), kept = 0;
    uint32_t *origins = allocate(used, sizeof *origins);
    vec3s *points = allocate(used, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        local[i] = numbers[indices[i]];
        origins[local[i]] = indices[i];
        points[local[i]] = vec3_from(m->vertices.items[indices[i]].pos);
    }
    float error = aim.error *
                  meshopt_simplifyScale(&m->vertices.items->pos.x, m->vertices.count, sizeof(vast_model_vertex)) /
                  fmaxf(meshopt_simplifyScale(points->raw, used, sizeof *points), FLT_MIN);
    // A prop's parts must go on meeting, and its windows must not close.
    const unsigned options = m->is_prop ? meshopt_SimplifyLockBorder : 0;
    // A trunk is thinner than the error that suits its crown, so the error falls until the part keeps its substance.
    double least_area = LEAST_AREA * area_of(points, local, count);
    for (int i = 0; i == 0 || (i < TRIES && area_of(points, out, kept) < least_area); i++, error *= 0.6f)
        kept = meshopt_simplify(out, local, count, points->raw, used, sizeof *points,
                                (size_t)((double)count * aim.share), fminf(error, 1), options, NULL);
    if (area_of(points, out, kept) < least_area)
        memcpy(out, local, (kept = count) * sizeof *out);
    for (size_t i = 0; i < kept; i++)
        out[i] = origins[out[i]];
    free(numbers);
    free(local);
    free(origins);
    free(points);
    return kept;
}

static void add_simplified(model *m, const index_list *given, bool textured, bool lit, goal aim) {
    uint32_t *welded = allocate(given->count, sizeof *welded), *simple = allocate(given->count, sizeof *simple);
    weld(m, welded, given, textured);
    uint32_t *twins = link_twins(m, given, welded);
    size_t fronts = drop_backs(welded, given->count), count = simplify(m, simple, welded, fronts, aim);
    bool two_sided = 4 * fronts < 3 * given->count;
    for (const uint32_t *t = simple; t < simple + count; t += 3)
        for (int back = 0; back <= two_sided; back++)
            if (lit)
                add_lit_triangle(m, twins, t[0], t[1 + back], t[2 - back]);
            else
                model_triangle(m, t[0], t[1 + back], t[2 - back]);
    free(twins);
    free(welded);
    free(simple);
}

static void add_lod(model *m, uint32_t lod, goal aim) {
    vec3s box[2];
    model_box(m->vertices.items, m->vertices.count, box);
    bool lit = lod != VAST_LOD_SHADOW;
    index_list solid = {0};
    for (size_t i = 0, parts = m->parts.count; i < parts; i++) {
        vast_model_part part = m->parts.items[i];
        if (part.lod != 0)
            continue;
        // A shadow needs a texture only for its holes.
        uint32_t texture =
            part.texture && (lit || texture_has_holes(&m->textures.items[part.texture - 1])) ? part.texture : 0;
        vast_model_material material = lit || texture ? m->materials.items[i] : (vast_model_material){0};
        material.normal_map = lit ? material.normal_map : 0;
        size_t last = m->parts.count - 1;
        if (lit || m->parts.items[last].lod != lod || m->parts.items[last].texture != texture ||
            m->materials.items[last].wrap_u != material.wrap_u || m->materials.items[last].wrap_v != material.wrap_v)
            model_begin_part_with(m, lod, texture, material);
        solid.count = 0;
        for (uint32_t j = 0; m->is_prop && j < part.index_count; j++)
            PUSH(solid, m->indices.items[part.first_index + j]);
        if (!m->is_prop)
            model_thin_cards(m, part, glms_aabb_size(box), aim.share, &solid);
        if (solid.count)
            add_simplified(m, &solid, texture || material.normal_map, lit, aim);
        model_keep_parts(m, m->parts.count - !m->parts.items[m->parts.count - 1].index_count);
    }
    free(solid.items);
}

static void undo_to(model *m, const model *before) {
    m->vertices.count = before->vertices.count;
    m->indices.count = before->indices.count;
    model_keep_parts(m, before->parts.count);
}

static void add_coarser_lods(model *m) {
    vast_model view = model_view(m, 0, "");
    size_t last_triangles = model_triangles(&view, 0);
    uint32_t lod = 1;
    for (size_t i = 0; i < COUNT_OF(lod_goals); i++) {
        model before = *m;
        add_lod(m, lod, m->is_prop ? prop_goals[i] : lod_goals[i]);
        size_t triangles = (m->indices.count - before.indices.count) / 3;
        if (!triangles || (double)triangles > (1 - LEAST_SAVING) * (double)last_triangles) {
            undo_to(m, &before);
            continue;
        }
        // Measuring overlooks what is small, such as a door's handle, which the simplifier may have moved this far.
        if (m->is_prop)
            m->lod_error_m[lod] =
                prop_goals[i].error *
                meshopt_simplifyScale(&m->vertices.items->pos.x, m->vertices.count, sizeof(vast_model_vertex));
        last_triangles = triangles;
        lod++;
    }
}

static void add_shadow(model *m) {
    size_t seen = 0;
    for (const vast_model_part *part = m->parts.items; part < m->parts.items + m->parts.count; part++)
        seen += part->lod ? 0 : count_vertices(m, m->indices.items + part->first_index, part->index_count);
    const model before = *m;
    for (size_t i = 0; i < COUNT_OF(shadow_goals); i++) {
        undo_to(m, &before);
        add_lod(m, VAST_LOD_SHADOW, shadow_goals[i]);
        size_t first = before.indices.count,
               casting = count_vertices(m, m->indices.items + first, m->indices.count - first);
        if ((double)casting <= SHADOW_VERTEX_SHARE * (double)seen)
            return;
    }
}

void model_add_lods(model *m) {
    vast_model view = model_view(m, 0, "");
    bool has_lods = model_lod_count(&view) > 1, has_shadow = model_triangles(&view, VAST_LOD_SHADOW) > 0;
    if (!has_lods)
        add_coarser_lods(m);
    if (m->is_prop) {
        m->billboard.struct_size = sizeof m->billboard;
        return;
    }
    if (!has_shadow)
        add_shadow(m);
    if (!has_lods)
        model_add_billboard(m);
}
