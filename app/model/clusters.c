// Cuts by the surface area heuristic, in bins: Wald, "On fast construction of SAH-based bounding volume hierarchies",
// 2007. That parts a trunk from its crown, which a cut into halves would not.
#include "model/clusters.h"

#include <string.h>

enum { BINS = 16 };
// Neither side of a cut gets under this share of the triangles, which bounds how deep the cutting goes.
#define LEAST_SHARE 0.04f

typedef struct triangle {
    uint32_t corners[3];
    vec3s box[2];
} triangle;

typedef struct bunch {
    vec3s box[2];
    size_t count;
} bunch;

typedef struct cut {
    int axis, last_bin;
    float cost;
} cut;

static bunch empty_bunch(void) {
    bunch b = {0};
    glms_aabb_invalidate(b.box);
    return b;
}

static void bunch_add(bunch *b, const vec3s *box, size_t count) {
    b->box[0] = glms_vec3_minv(b->box[0], box[0]);
    b->box[1] = glms_vec3_maxv(b->box[1], box[1]);
    b->count += count;
}

static float cost_of(const bunch *b) {
    vec3s size = glms_vec3_sub(b->box[1], b->box[0]);
    return (size.x * size.y + size.y * size.z + size.z * size.x) * (float)b->count;
}

static int bin_of(const triangle *t, const bunch *all, int axis) {
    float low = all->box[0].raw[axis], middle = (t->box[0].raw[axis] + t->box[1].raw[axis]) / 2,
          bin = (middle - low) / (all->box[1].raw[axis] - low) * BINS;
    return bin > 0 ? (int)fminf(bin, BINS - 1) : 0;
}

static void try_cuts(const triangle *triangles, const bunch *all, int axis, cut *best) {
    bunch bins[BINS];
    for (int bin = 0; bin < BINS; bin++)
        bins[bin] = empty_bunch();
    for (const triangle *t = triangles; t < triangles + all->count; t++)
        bunch_add(&bins[bin_of(t, all, axis)], t->box, 1);
    for (int last_bin = 0; last_bin < BINS - 1; last_bin++) {
        bunch sides[2] = {empty_bunch(), empty_bunch()};
        for (int bin = 0; bin < BINS; bin++)
            bunch_add(&sides[bin > last_bin], bins[bin].box, bins[bin].count);
        float least = LEAST_SHARE * (float)all->count, cost = cost_of(&sides[0]) + cost_of(&sides[1]);
        if ((float)sides[0].count > least && (float)sides[1].count > least && cost < best->cost)
            *best = (cut){axis, last_bin, cost};
    }
}

// Returns how many are on the first side. Where no cut in space will do, that is half of them as they stand.
static size_t part_in_two(triangle *triangles, const bunch *all, triangle *spare) {
    cut best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        try_cuts(triangles, all, axis, &best);
    if (isinf(best.cost))
        return all->count / 2;
    size_t kept = 0, moved = 0;
    for (size_t i = 0; i < all->count; i++)
        *(bin_of(&triangles[i], all, best.axis) > best.last_bin ? &spare[moved++] : &triangles[kept++]) = triangles[i];
    memcpy(triangles + kept, spare, moved * sizeof *spare);
    return kept;
}

static void split(triangle *triangles, size_t count, size_t first_index, size_t most, triangle *spare,
                  cluster_list *out) {
    bunch all = empty_bunch();
    for (size_t i = 0; i < count; i++)
        bunch_add(&all, triangles[i].box, 1);
    if (count <= most) {
        PUSH(*out, (cluster){(uint32_t)first_index, (uint32_t)(3 * count), {all.box[0], all.box[1]}});
        return;
    }
    size_t first_side = part_in_two(triangles, &all, spare);
    split(triangles, first_side, first_index, most, spare, out);
    split(triangles + first_side, count - first_side, first_index + 3 * first_side, most, spare, out);
}

void clusters_split(const vast_model_vertex *vertices, uint32_t *indices, const vast_model_part *part,
                    size_t most_triangles, cluster_list *out) {
    size_t count = part->index_count / 3;
    if (!count)
        return;
    uint32_t *own = indices + part->first_index;
    triangle *triangles = allocate(2 * count, sizeof *triangles);
    for (size_t i = 0; i < count; i++) {
        glms_aabb_invalidate(triangles[i].box);
        for (size_t corner = 0; corner < 3; corner++) {
            triangles[i].corners[corner] = own[3 * i + corner];
            box_add(triangles[i].box, vec3_from(vertices[own[3 * i + corner]].pos));
        }
    }
    split(triangles, count, part->first_index, most_triangles, triangles + count, out);
    for (size_t i = 0; i < count; i++)
        memcpy(own + 3 * i, triangles[i].corners, sizeof triangles[i].corners);
    free(triangles);
}
