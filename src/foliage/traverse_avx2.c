// The traversal, eight at a time. Each kernel is the twin of one in traverse_scalar.c, and nothing is fused. Bits and
// squares past a count mean nothing.
#include "foliage/plant.h"
#include "foliage/traverse.h"

#ifdef VASTI_AVX2
#include <immintrin.h>

#define WIDE __attribute__((target("avx2,bmi,popcnt")))
#define TRAVERSE WIDE __attribute__((always_inline)) static inline

typedef uint32_t words __attribute__((vector_size(32)));
typedef struct points {
    __m256 x, y, z;
} points;

TRAVERSE __m256 all(float value) {
    return _mm256_set1_ps(value);
}
TRAVERSE __m256 magnitude(__m256 value) {
    return _mm256_andnot_ps(all(-0.f), value);
}
TRAVERSE __m256 to_float(words value) {
    return _mm256_cvtepi32_ps((__m256i)value);
}
TRAVERSE uint64_t mask_of(__m256 flags) {
    return (uint64_t)_mm256_movemask_ps(flags);
}
TRAVERSE __m256 at_least(__m256 a, __m256 b) {
    return _mm256_cmp_ps(a, b, _CMP_GE_OQ);
}

TRAVERSE unsigned trailing_zeros(uint64_t bits) {
    return (unsigned)_tzcnt_u64(bits);
}

TRAVERSE __m256 plane_distance(const vast_plane *plane, points p) {
    return plane->x * p.x + plane->y * p.y + plane->z * p.z + plane->d;
}

// Joins a mask for each `eight` of `count`. A full batch is the usual one, and is unrolled.
#define RETURN_MASKS(count, flags)                                                                                     \
    uint64_t bits = 0;                                                                                                 \
    if ((count) > VASTI_BATCH - 8) {                                                                                   \
        _Pragma("GCC unroll 8") for (size_t eight = 0; eight < VASTI_BATCH / 8; eight++) bits |= mask_of(flags)        \
                                                                                                 << 8 * eight;         \
        return bits;                                                                                                   \
    }                                                                                                                  \
    for (size_t eight = ((count) + 7) / 8; eight-- > 0;)                                                               \
        bits = bits << 8 | mask_of(flags);                                                                             \
    return bits

TRAVERSE __m256 load_row(const char *row, size_t eight) {
    return _mm256_loadu_ps((const void *)(row + eight * sizeof(vasti_boxes)));
}

TRAVERSE uint64_t test_corners(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float least,
                               bool along) {
    const char *start = (const char *)boxes, *x = start + offsetof(vasti_boxes, sides[0][0]),
               *y = start + offsetof(vasti_boxes, sides[0][1]), *z = start + offsetof(vasti_boxes, sides[0][2]);
    x += (plane->x >= 0) == along ? sizeof *boxes->sides : 0;
    y += (plane->y >= 0) == along ? sizeof *boxes->sides : 0;
    z += (plane->z >= 0) == along ? sizeof *boxes->sides : 0;
    const points n = {all(plane->x), all(plane->y), all(plane->z)};
    RETURN_MASKS(count,
                 at_least(n.x * load_row(x, eight) + n.y * load_row(y, eight) + n.z * load_row(z, eight), all(least)));
}

TRAVERSE uint64_t touching(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack) {
    return test_corners(boxes, count, plane, -slack - plane->d, true);
}

TRAVERSE uint64_t inside(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack) {
    return test_corners(boxes, count, plane, slack - plane->d, false);
}

TRAVERSE __m256 gap(const vasti_boxes *eight, int axis, __m256 eye) {
    return eye - _mm256_min_ps(_mm256_max_ps(eye, _mm256_loadu_ps(eight->sides[0][axis])),
                               _mm256_loadu_ps(eight->sides[1][axis]));
}

TRAVERSE void measure(const vasti_boxes *boxes, size_t count, const vast_vec3 *eye, float *squares) {
    const points from = {all(eye->x), all(eye->y), all(eye->z)};
    for (size_t i = 0; i < count; i += 8, boxes++) {
        __m256 x = gap(boxes, 0, from.x), y = gap(boxes, 1, from.y), z = gap(boxes, 2, from.z);
        _mm256_storeu_ps(squares + i, x * x + y * y + z * z);
    }
}

TRAVERSE uint64_t within(const float *squares, size_t count, float square) {
    RETURN_MASKS(count, at_least(all(square), _mm256_loadu_ps(squares + 8 * eight)));
}

// It reads and writes whole sixteens.
TRAVERSE void count_smaller(const int32_t *keys, size_t count, int32_t *counts) {
    for (size_t start = 0; start < count; start += 16) {
        const __m256i *own = (const void *)(keys + start), first = _mm256_loadu_si256(own),
                      second = _mm256_loadu_si256(own + 1);
        words firsts = {0}, seconds = {0};
        for (size_t other = 0; other < count; other++) {
            firsts -= (words)_mm256_cmpgt_epi32(first, _mm256_set1_epi32(keys[other]));
            seconds -= (words)_mm256_cmpgt_epi32(second, _mm256_set1_epi32(keys[other]));
        }
        _mm256_storeu_si256((void *)(counts + start), (__m256i)firsts);
        _mm256_storeu_si256((void *)(counts + start + 8), (__m256i)seconds);
    }
}

TRAVERSE uint32_t *list_all(uint32_t first, uint32_t end, uint32_t *list) {
    words indices = (words){0, 1, 2, 3, 4, 5, 6, 7} + first;
    for (uint32_t *at = list; at < list + (end - first); at += VASTI_SCRIBBLE) {
#pragma GCC unroll 4
        for (int i = 0; i < VASTI_SCRIBBLE; i += 8, indices += 8)
            _mm256_storeu_si256((void *)(at + i), (__m256i)indices);
    }
    return list + (end - first);
}

TRAVERSE __m256 load_pair(const vast_plant *plant) {
    return _mm256_loadu2_m128((const void *)(plant + 4), (const void *)plant);
}

typedef struct eight_plants {
    points steps;
    words turn;
    __m256 scale;
} eight_plants;

TRAVERSE eight_plants load_plants(const vast_plant *plants) {
    __m256 r0 = load_pair(plants), r1 = load_pair(plants + 1), r2 = load_pair(plants + 2), r3 = load_pair(plants + 3);
    __m256 low01 = _mm256_unpacklo_ps(r0, r1), low23 = _mm256_unpacklo_ps(r2, r3), high01 = _mm256_unpackhi_ps(r0, r1),
           high23 = _mm256_unpackhi_ps(r2, r3);
    words a = (words)_mm256_shuffle_ps(low01, low23, 0x44), b = (words)_mm256_shuffle_ps(low01, low23, 0xee),
          last = (words)_mm256_shuffle_ps(high01, high23, 0xee);
    return (eight_plants){{to_float((a & 0xffff) | (b >> 6 & 0x1f0000)), to_float(a >> 16 | (b & 0x3f0000)),
                           to_float((b & 0xffff) | (b >> 11 & 0x1f0000))},
                          (words)_mm256_shuffle_ps(high01, high23, 0x44),
                          (__m256)(((last & 0xffff) << 11) + VASTI_SCALE_BIAS)};
}

// The twin of vasti_plant_sphere. Returns the radius.
TRAVERSE __m256 eight_spheres(const vasti_plant_test *test, const vast_plant *plants, points *centre) {
    eight_plants own = load_plants(plants);
    points p = {own.steps.x * test->step_m, own.steps.y * test->step_m, own.steps.z * test->step_m};
    words turn = own.turn;
    __m256 x = (to_float(turn & 2047) - 1024.f) * (1.f / 1023),
           y = (to_float(turn >> 11 & 2047) - 1024.f) * (1.f / 1023), z = (to_float(turn >> 22) - 512.f) * (1.f / 511);
    __m256 lift = 2.f / (x * x + y * y + z * z + 1.f), w = lift - 1.f;
    __m256 scale = own.scale;
    vast_vec3 c = test->model.centre;
    points q = {x * lift, y * lift, z * lift};
    points t = {2.f * (q.y * c.z - q.z * c.y), 2.f * (q.z * c.x - q.x * c.z), 2.f * (q.x * c.y - q.y * c.x)};
    *centre = (points){p.x + scale * (c.x + w * t.x + (q.y * t.z - q.z * t.y)),
                       p.y + scale * (c.y + w * t.y + (q.z * t.x - q.x * t.z)),
                       p.z + scale * (c.z + w * t.z + (q.x * t.y - q.y * t.x))};
    return scale * test->model.radius;
}

// For each mask of eight bits, the places of those that are set, a byte each.
#define BIT_PLACE(mask, bit)                                                                                           \
    ((uint64_t)((mask) >> (bit)&1u) * (bit) << 8 * __builtin_popcount((mask) & ((1u << (bit)) - 1)))
#define PLACES_1(m)                                                                                                    \
    (BIT_PLACE(m, 1) | BIT_PLACE(m, 2) | BIT_PLACE(m, 3) | BIT_PLACE(m, 4) | BIT_PLACE(m, 5) | BIT_PLACE(m, 6) |       \
     BIT_PLACE(m, 7))
#define PLACES_4(m) PLACES_1(m), PLACES_1((m) + 1), PLACES_1((m) + 2), PLACES_1((m) + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4((m) + 4), PLACES_4((m) + 8), PLACES_4((m) + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16((m) + 16), PLACES_16((m) + 32), PLACES_16((m) + 48)
static const uint64_t places[256] = {PLACES_64(0u), PLACES_64(64u), PLACES_64(128u), PLACES_64(192u)};

// Appends those of eight indices whose bit is set. Every lane of `first` holds the first.
TRAVERSE uint32_t *append(uint32_t *list, words first, unsigned bits) {
    words spread = (words)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&places[bits]));
    _mm256_storeu_si256((void *)list, (__m256i)(spread + first));
    return list + __builtin_popcount(bits);
}

WIDE __attribute__((noinline)) static unsigned eight_seen(const vasti_plant_test *test, const vast_plant *plants) {
    const float *m = test->matrix;
    points c;
    __m256 radius = eight_spheres(test, plants, &c) * test->units_per_m;
    c = (points){m[0] * c.x + m[4] * c.y + m[8] * c.z + m[12], m[1] * c.x + m[5] * c.y + m[9] * c.z + m[13],
                 m[2] * c.x + m[6] * c.y + m[10] * c.z + m[14]};
    __m256 x = c.x - test->view_eye.x, y = c.y - test->view_eye.y, z = c.z - test->view_eye.z,
           reach = test->reach + radius;
    __m256 seen = at_least(reach * reach, x * x + y * y + z * z);
    for (size_t p = 0; p < test->pass->plane_count; p++)
        seen = _mm256_and_ps(seen, at_least(plane_distance(&test->pass->view_planes[p], c), -radius));
    return (unsigned)mask_of(seen);
}

// How far inside the patch's cut and the draw distance eight spheres reach, if each is centred on its species' lean.
TRAVERSE __m256 depth_in_cut(const vasti_plant_test *test, const eight_plants *own) {
    const vast_vec3 lean = test->lean.centre;
    points c = {own->steps.x * test->step_m + own->scale * lean.x, own->steps.y * test->step_m + own->scale * lean.y,
                own->steps.z * test->step_m + own->scale * lean.z};
    __m256 depth = all(test->reach_m);
    if (test->reach_m < INFINITY) {
        __m256 x = c.x - test->eye.x, y = c.y - test->eye.y, z = c.z - test->eye.z;
        depth -= _mm256_sqrt_ps(x * x + y * y + z * z);
    }
    for (size_t p = 0; p < test->cut->plane_count; p++)
        depth = _mm256_min_ps(depth, plane_distance(&test->cut->planes[p], c));
    return depth + own->scale * test->model.radius;
}

// However it is turned, a plant's sphere has its centre within the species' lean. That places it well enough, against
// the few planes that cut the patch, unless it is within that doubt of one. Only then is it decoded in full.
TRAVERSE uint32_t *list_cut(const vasti_plant_test *test, bool one_plane, uint32_t first, uint32_t end,
                            uint32_t *list) {
    const vast_plane n = one_plane ? test->cut->planes[0] : (vast_plane){0},
                     by_step = {n.x * test->step_m, n.y * test->step_m, n.z * test->step_m, n.d};
    const vast_sphere lean = test->lean;
    const float by_scale = n.x * lean.centre.x + n.y * lean.centre.y + n.z * lean.centre.z + test->model.radius,
                slack = test->slack;
    const vast_plant *plants = test->plants + first, *last = test->plants + end;
    words indices = (words)_mm256_set1_epi32((int)first);
    unsigned bits = 0;
    while (plants < last) {
        // The loop that does nearly all the work makes no call, so that its constants stay in registers.
        for (; plants < last; plants += 8, indices += 8) {
            __builtin_prefetch(plants + 32);
            __builtin_prefetch(plants + 36);
            eight_plants own = load_plants(plants);
            __m256 depth = plane_distance(&by_step, own.steps) + own.scale * by_scale;
            if (!one_plane)
                depth = depth_in_cut(test, &own);
            if (mask_of(at_least(magnitude(depth), own.scale * lean.radius + slack)) != 255)
                break;
            bits = (unsigned)mask_of(at_least(depth, all(0)));
            list = append(list, indices, bits);
        }
        if (plants < last) {
            bits = eight_seen(test, plants);
            list = append(list, indices, bits);
            plants += 8;
            indices += 8;
        }
    }
    // Takes back those past the end.
    return list - __builtin_popcount(bits >> (8 - (plants - last)));
}

WIDE static uint32_t *list_seen(const vasti_plant_test *test, uint32_t first, uint32_t end, uint32_t *list) {
    return test->cut->plane_count == 1 && test->reach_m == INFINITY ? list_cut(test, true, first, end, list)
                                                                    : list_cut(test, false, first, end, list);
}

#include "foliage/traverse_list.h"

WIDE static vast_result find_wide(vast_eye *eye, vast_error *error) {
    return find_patches(eye, error);
}

WIDE static vast_result traverse_wide(const vast_eye *eye, vasti_lane *lane, size_t first, size_t end) {
    return traverse_patches(eye, lane, first, end);
}

vasti_culler vasti_wide_culler(void) {
    return (vasti_culler){find_wide, traverse_wide};
}
#endif
