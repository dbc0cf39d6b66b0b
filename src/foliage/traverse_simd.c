// The traversal with vectors. Each kernel is the twin of one in traverse_scalar.c. Bits and squares past a count mean
// nothing.
#include "foliage/plant_lanes.h"
#include "foliage/traverse.h"

#include <float.h>

#ifdef VASTI_LANES
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IS_SANITIZED
#endif
#endif
// All inlined, the traversal takes a minute to compile for a sanitizer, and with no optimiser its stack is huge.
#if defined(IS_SANITIZED) || (defined(__GNUC__) && !defined(__OPTIMIZE__))
#define TRAVERSE VASTI_KERNEL static inline
#else
#define TRAVERSE VASTI_VECTOR
#endif
#define TRAVERSE_ENTRY(name) VASTI_KERNEL vast_result VASTI_TWIN(name)

enum { LANES = VASTI_LANES, ALL_LANES = (1 << LANES) - 1 };

#define trailing_zeros vasti_trailing_zeros
#define count_subcells vasti_popcount

TRAVERSE vf32x3 all_at(vast_vec3 point) {
    return vf32x3_all(point.x, point.y, point.z);
}

// The same, straight from memory.
TRAVERSE vf32x3 load_all_at(const vast_vec3 *point) {
    return (vf32x3){vf32_load_all(&point->x), vf32_load_all(&point->y), vf32_load_all(&point->z)};
}

TRAVERSE vf32 plane_distance(vast_plane plane, vf32x3 p) {
    return vf32_plus(vf32x3_dot(vf32x3_all(plane.x, plane.y, plane.z), p), plane.d);
}

// Returns a bit for each of `count` items, from `mask(i)`, which tests a vector of them from the i'th. A full batch is
// the usual one, and is unrolled.
#define RETURN_BITS(count, mask)                                                                                       \
    uint64_t bits = 0;                                                                                                 \
    if ((count) > VASTI_BATCH - 8) {                                                                                   \
        VASTI_UNROLL for (size_t i = 0; i < VASTI_BATCH; i += 4 * LANES) bits |=                                       \
            (uint64_t)vu32_bits4(mask(i), mask(i + LANES), mask(i + 2 * LANES), mask(i + 3 * LANES)) << i;             \
        return bits;                                                                                                   \
    }                                                                                                                  \
    for (size_t i = 0; i < (count); i += LANES)                                                                        \
        bits |= (uint64_t)vu32_bits(mask(i)) << i;                                                                     \
    return bits

TRAVERSE bool cut_box(vasti_cut *cut, const vasti_frustum *frustum, const vast_vec3 *offset, const vast_vec3 *centre,
                      const vast_vec3 *half, float slack) {
    const float(*axes)[VAST_MAX_PLANES] = frustum->normals.axes;
    uint32_t outside = 0, planes = 0;
    VASTI_UNROLL for (size_t i = 0; i < VAST_MAX_PLANES; i += LANES) {
        if (i > 0 && i >= frustum->plane_count)
            break;
        vf32x3 n = {vf32_load(axes[0] + i), vf32_load(axes[1] + i), vf32_load(axes[2] + i)};
        vf32 d = vf32_add(vf32x3_dot(n, all_at(*offset)), vf32_load(frustum->d + i)),
             height = vf32_add(vf32x3_dot(n, load_all_at(centre)), d),
             extent =
                 vf32_plus(vf32x3_dot((vf32x3){vf32_abs(n.x), vf32_abs(n.y), vf32_abs(n.z)}, load_all_at(half)), slack);
        vf32_store(cut->d + i, d);
        outside |= vu32_bits(vf32_less(vf32_add(height, extent), vf32_all(0)));
        planes |= vu32_bits(vf32_less(height, extent)) << i;
    }
    cut->normals = &frustum->normals;
    cut->planes = planes;
    return !outside;
}

// Where the first eight boxes have the side that lies farthest along a normal, or against it.
TRAVERSE const char *side_facing(const vasti_boxes *boxes, const vasti_cut *cut, unsigned plane, size_t axis,
                                 bool along) {
    size_t side = cut->normals->sides[axis][plane];
    return (const char *)boxes + (along ? side : (2 * axis + 3) * sizeof(float[8]) - side);
}

// That side of the boxes from the i'th.
TRAVERSE vf32 load_side(const char *side, size_t i) {
    return vf32_load(side + i / 8 * sizeof(vasti_boxes) + i % 8 * sizeof(float));
}

TRAVERSE uint64_t test_corners(const vasti_boxes *boxes, size_t count, const vasti_cut *cut, unsigned plane,
                               float least, bool along) {
    const char *x = side_facing(boxes, cut, plane, 0, along), *y = side_facing(boxes, cut, plane, 1, along),
               *z = side_facing(boxes, cut, plane, 2, along);
    const vast_plane n = vasti_cut_plane(cut, plane);
    const vf32x3 normal = vf32x3_all(n.x, n.y, n.z);
    const vf32 lowest = vf32_all(least);
#define ABOVE(i) vf32_at_most(lowest, vf32x3_dot(normal, (vf32x3){load_side(x, i), load_side(y, i), load_side(z, i)}))
    RETURN_BITS(count, ABOVE);
}

TRAVERSE vf32 gap(const vasti_boxes *eight, size_t i, int axis, vf32 eye) {
    return vf32_sub(
        eye, vf32_min(vf32_max(eye, vf32_load(&eight->sides[0][axis][i])), vf32_load(&eight->sides[1][axis][i])));
}

TRAVERSE void measure_eight(const vasti_boxes *eight, vf32x3 from, float *squares) {
    VASTI_UNROLL for (size_t i = 0; i < 8; i += LANES) {
        vf32x3 gaps = {gap(eight, i, 0, from.x), gap(eight, i, 1, from.y), gap(eight, i, 2, from.z)};
        vf32_store(squares + i, vf32x3_dot(gaps, gaps));
    }
}

TRAVERSE void measure(const vasti_boxes *boxes, size_t count, const vast_vec3 *eye, float *squares) {
    const vf32x3 from = all_at(*eye);
    if (count > VASTI_BATCH - 8) {
        VASTI_UNROLL for (size_t i = 0; i < VASTI_BATCH / 8; i++) measure_eight(&boxes[i], from, squares + 8 * i);
        return;
    }
    for (const float *end = squares + count; squares < end; squares += 8)
        measure_eight(boxes++, from, squares);
}

TRAVERSE vf32 span(const vasti_boxes *eight, size_t i, int axis, vf32 eye) {
    return vf32_max(vf32_sub(eye, vf32_load(&eight->sides[0][axis][i])),
                    vf32_sub(vf32_load(&eight->sides[1][axis][i]), eye));
}

TRAVERSE uint64_t measure_both_ends(const vasti_boxes *boxes, uint64_t wanted, const vast_vec3 *eye, float reach_m,
                                    float *nearest_m, float *farthest_m) {
    const vf32x3 from = all_at(*eye);
    uint64_t near = 0;
    for (uint64_t left = wanted; left;) {
        size_t first = vasti_lowest_bit(left) / LANES * LANES, i = first % 8;
        const vasti_boxes *eight = &boxes[first / 8];
        vf32x3 a = {gap(eight, i, 0, from.x), gap(eight, i, 1, from.y), gap(eight, i, 2, from.z)},
               b = {span(eight, i, 0, from.x), span(eight, i, 1, from.y), span(eight, i, 2, from.z)};
        vf32 nearest = vf32_sqrt(vf32_min(vf32x3_dot(a, a), vf32_all(FLT_MAX)));
        vf32_store(nearest_m + first, nearest);
        vf32_store(farthest_m + first, vf32_sqrt(vf32x3_dot(b, b)));
        near |= (uint64_t)vu32_bits(vf32_at_most(nearest, vf32_all(reach_m))) << first;
        left &= ~((uint64_t)ALL_LANES << first);
    }
    return near & wanted;
}

TRAVERSE uint64_t within(const float *squares, size_t count, float square) {
    const vf32 most = vf32_all(square);
#define NEAR(i) vf32_at_most(vf32_load(squares + (i)), most)
    RETURN_BITS(count, NEAR);
}

TRAVERSE unsigned lods_ended(const float *lod_m, float detail, float distance_m) {
    unsigned ended = 0;
    VASTI_UNROLL for (int i = 0; i < VAST_MAX_LODS; i += LANES) ended |=
        vu32_bits(vf32_less(vf32_times(vf32_load(lod_m + i), detail), vf32_all(distance_m))) << i;
    return vasti_lowest_bit(~(uint64_t)ended);
}

// It reads and writes up to a whole batch.
TRAVERSE void count_smaller(const int32_t *keys, size_t count, int32_t *counts) {
    for (size_t start = 0; start < count; start += 4 * LANES) {
        vu32 own[4], smaller[4];
        VASTI_UNROLL for (size_t i = 0; i < 4; i++) {
            own[i] = vu32_load(keys + start + i * LANES);
            smaller[i] = vu32_all(0);
        }
        for (size_t other = 0; other < count; other++)
            VASTI_UNROLL for (size_t i = 0; i < 4; i++) smaller[i] =
                vu32_sub(smaller[i], vu32_less_signed(vu32_all((uint32_t)keys[other]), own[i]));
        VASTI_UNROLL for (size_t i = 0; i < 4; i++) vu32_store(counts + start + i * LANES, smaller[i]);
    }
}

TRAVERSE uint32_t *list_all(uint32_t first, uint32_t end, uint32_t *list) {
    vu32 indices = vu32_add(vu32_set_lanes(ALL_LANES), vu32_all(first));
    for (uint32_t *at = list; at < list + (end - first); at += VASTI_SCRIBBLE)
        VASTI_UNROLL for (int i = 0; i < VASTI_SCRIBBLE; i += LANES) {
            vu32_store(at + i, indices);
            indices = vu32_add(indices, vu32_all(LANES));
        }
    return list + (end - first);
}

// The twin of vasti_plant_sphere. Returns the radius.
TRAVERSE vf32 plant_spheres(const vasti_plant_test *test, const vast_plant *plants, vf32x3 *centre) {
    plant_lanes own = load_plants(plants);
    vf32 w;
    vf32x3 q = plant_rotations(own.turn, &w);
    vf32x3 c = all_at(test->model.centre), t = vf32x3_scale(vf32x3_cross(q, c), vf32_all(2)),
           turned = vf32x3_add(vf32x3_add(c, vf32x3_scale(t, w)), vf32x3_cross(q, t));
    *centre = vf32x3_add(vf32x3_scale(own.steps, vf32_all(test->step_m)), vf32x3_scale(turned, own.scale));
    return vf32_times(own.scale, test->model.radius);
}

// Appends the indices of those lanes whose bit is set. Every lane of `first` holds the first.
TRAVERSE uint32_t *append(uint32_t *list, vu32 first, unsigned bits) {
    vu32_store(list, vu32_add(vu32_set_lanes(bits), first));
    return list + vasti_count_lanes(bits);
}

TRAVERSE vf32 matrix_row(const float *row, vf32x3 p) {
    return plane_distance((vast_plane){row[0], row[4], row[8], row[12]}, p);
}

VASTI_KERNEL VASTI_NOINLINE static unsigned lanes_seen(const vasti_plant_test *test, const vast_plant *plants) {
    vf32x3 c;
    vf32 radius = vf32_times(plant_spheres(test, plants, &c), test->units_per_m);
    c = (vf32x3){matrix_row(test->matrix, c), matrix_row(test->matrix + 1, c), matrix_row(test->matrix + 2, c)};
    vf32x3 apart = vf32x3_sub(c, all_at(test->view_eye));
    vf32 reach = vf32_plus(radius, test->reach), least = vf32_sub(vf32_all(0), radius);
    vu32 seen = vf32_at_most(vf32x3_dot(apart, apart), vf32_mul(reach, reach));
    for (size_t p = 0; p < test->pass->plane_count; p++)
        seen = vu32_and(seen, vf32_at_most(least, plane_distance(test->pass->view_planes[p], c)));
    return vu32_bits(seen);
}

// How far inside the patch's cut and the draw distance the spheres reach, if each is centred on its species' lean.
TRAVERSE vf32 depth_in_cut(const vasti_plant_test *test, const vasti_cut *cut, const plant_lanes *own) {
    vf32x3 c = vf32x3_add(vf32x3_scale(own->steps, vf32_all(test->step_m)),
                          vf32x3_scale(all_at(test->lean.centre), own->scale));
    vf32 depth = vf32_all(test->reach_m);
    if (test->reach_m < INFINITY) {
        vf32x3 apart = vf32x3_sub(c, all_at(test->eye));
        depth = vf32_sub(depth, vf32_sqrt(vf32x3_dot(apart, apart)));
    }
    for (uint32_t planes = cut->planes; planes; planes &= planes - 1)
        depth = vf32_min(depth, plane_distance(vasti_cut_plane(cut, vasti_lowest_bit(planes)), c));
    return vf32_add(depth, vf32_times(own->scale, test->model.radius));
}

// However it is turned, a plant's sphere has its centre within the species' lean. That places it well enough, against
// the few planes that cut the patch, unless it is within that doubt of one. Only then is it decoded in full.
TRAVERSE uint32_t *list_cut(const vasti_plant_test *test, const vasti_cut *cut, bool one_plane, uint32_t first,
                            uint32_t end, uint32_t *list) {
    const vast_plane n = one_plane ? vasti_cut_plane(cut, vasti_lowest_bit(cut->planes)) : (vast_plane){0},
                     by_step = {n.x * test->step_m, n.y * test->step_m, n.z * test->step_m, n.d};
    const vast_sphere lean = test->lean;
    const float by_scale = n.x * lean.centre.x + n.y * lean.centre.y + n.z * lean.centre.z + test->model.radius,
                slack = test->slack;
    const vast_plant *plants = test->plants + first, *last = test->plants + end;
    vu32 indices = vu32_all(first);
    unsigned bits = 0;
    while (plants < last) {
        // The loop that does nearly all the work makes no call, so that its constants stay in registers.
        for (; plants < last; plants += LANES, indices = vu32_add(indices, vu32_all(LANES))) {
            for (int line = 0; line < LANES; line += 4)
                vasti_prefetch(plants + 32 + line);
            plant_lanes own = load_plants(plants);
            vf32 depth = one_plane ? vf32_add(plane_distance(by_step, own.steps), vf32_times(own.scale, by_scale))
                                   : depth_in_cut(test, cut, &own);
            if (vu32_bits(vf32_at_most(vf32_plus(vf32_times(own.scale, lean.radius), slack), vf32_abs(depth))) !=
                ALL_LANES)
                break;
            bits = vu32_bits(vf32_at_most(vf32_all(0), depth));
            list = append(list, indices, bits);
        }
        if (plants < last) {
            bits = lanes_seen(test, plants);
            list = append(list, indices, bits);
            plants += LANES;
            indices = vu32_add(indices, vu32_all(LANES));
        }
    }
    // Takes back those past the end.
    return list - vasti_count_lanes(bits >> (LANES - (plants - last)));
}

VASTI_KERNEL static uint32_t *list_seen(const vasti_plant_test *test, const vasti_cut *cut, uint32_t first,
                                        uint32_t end, uint32_t *list) {
    uint32_t planes = cut->planes;
    return planes && !(planes & (planes - 1)) && test->reach_m == INFINITY
               ? list_cut(test, cut, true, first, end, list)
               : list_cut(test, cut, false, first, end, list);
}

#include "foliage/traverse_list.h"
#endif
