// Eight at a time. The compiler's vector operators keep each line the twin of its scalar one; nothing is fused.
#include "foliage/kernels.h"
#include "foliage/plant.h"

#ifdef VASTI_AVX2
#include <immintrin.h>

typedef uint32_t words __attribute__((vector_size(32)));
typedef struct points {
    __m256 x, y, z;
} points;

VASTI_AVX2 static inline __m256 all(float value) {
    return _mm256_set1_ps(value);
}
VASTI_AVX2 static inline __m256 magnitude(__m256 value) {
    return _mm256_andnot_ps(all(-0.f), value);
}
VASTI_AVX2 static inline __m256 to_float(words value) {
    return _mm256_cvtepi32_ps((__m256i)value);
}
VASTI_AVX2 static inline uint64_t mask_of(__m256 flags) {
    return (uint64_t)_mm256_movemask_ps(flags);
}
VASTI_AVX2 static inline __m256 at_least(__m256 a, __m256 b) {
    return _mm256_cmp_ps(a, b, _CMP_GE_OQ);
}

VASTI_AVX2 static inline points load_points(const float rows[3][8]) {
    return (points){_mm256_loadu_ps(rows[0]), _mm256_loadu_ps(rows[1]), _mm256_loadu_ps(rows[2])};
}

VASTI_AVX2 static inline __m256 plane_distance(const vast_plane *plane, points p) {
    return plane->x * p.x + plane->y * p.y + plane->z * p.z + plane->d;
}

VASTI_AVX2 static inline __m256 gap(__m256 centre, __m256 half, float eye) {
    return _mm256_max_ps(magnitude(centre - eye) - half, all(0));
}

VASTI_AVX2 static inline uint64_t test_corners(const vasti_boxes *boxes, size_t count, const vast_plane *plane,
                                               float slack, float side) {
    const points n = {all(plane->x), all(plane->y), all(plane->z)},
                 reach = {side * magnitude(n.x), side * magnitude(n.y), side * magnitude(n.z)};
    const __m256 least = all(-side * slack - plane->d);
    uint64_t bits = 0;
    for (size_t eight = (count + 7) / 8; eight-- > 0;) {
        points c = load_points(boxes[eight].centre), h = load_points(boxes[eight].half);
        __m256 along = (n.x * c.x + n.y * c.y + n.z * c.z) + (reach.x * h.x + reach.y * h.y + reach.z * h.z);
        bits = bits << 8 | mask_of(at_least(along, least));
    }
    return bits;
}

VASTI_AVX2 uint64_t vasti_touching_avx2(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack) {
    return test_corners(boxes, count, plane, slack, 1);
}

VASTI_AVX2 uint64_t vasti_inside_avx2(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack) {
    return test_corners(boxes, count, plane, slack, -1);
}

VASTI_AVX2 void vasti_measure_avx2(const vasti_boxes *boxes, size_t count, const vast_vec3 *eye, float *squares) {
    const vast_vec3 from = *eye;
    for (size_t i = 0; i < count; i += 8, boxes++) {
        points c = load_points(boxes->centre), h = load_points(boxes->half);
        __m256 x = gap(c.x, h.x, from.x), y = gap(c.y, h.y, from.y), z = gap(c.z, h.z, from.z);
        _mm256_storeu_ps(squares + i, x * x + y * y + z * z);
    }
}

VASTI_AVX2 uint64_t vasti_within_avx2(const float *squares, size_t count, float square) {
    uint64_t bits = 0;
    for (size_t eight = (count + 7) / 8; eight-- > 0;)
        bits = bits << 8 | mask_of(at_least(all(square), _mm256_loadu_ps(squares + 8 * eight)));
    return bits;
}

VASTI_AVX2 uint32_t *vasti_list_all_avx2(uint32_t first, uint32_t end, uint32_t *list) {
    words indices = (words){0, 1, 2, 3, 4, 5, 6, 7} + first;
    for (uint32_t done = 0; done < end - first; done += 8, indices += 8)
        _mm256_storeu_si256((void *)(list + done), (__m256i)indices);
    return list + (end - first);
}

VASTI_AVX2 static inline __m256 load_pair(const vast_plant *plant) {
    return _mm256_loadu2_m128((const void *)(plant + 4), (const void *)plant);
}

typedef struct eight_plants {
    points pos;
    words turn;
    __m256 scale;
} eight_plants;

VASTI_AVX2 static inline eight_plants load_plants(const vast_plant *plants, float step_m) {
    __m256 r0 = load_pair(plants), r1 = load_pair(plants + 1), r2 = load_pair(plants + 2), r3 = load_pair(plants + 3);
    __m256 low01 = _mm256_unpacklo_ps(r0, r1), low23 = _mm256_unpacklo_ps(r2, r3), high01 = _mm256_unpackhi_ps(r0, r1),
           high23 = _mm256_unpackhi_ps(r2, r3);
    words a = (words)_mm256_shuffle_ps(low01, low23, 0x44), b = (words)_mm256_shuffle_ps(low01, low23, 0xee),
          last = (words)_mm256_shuffle_ps(high01, high23, 0xee);
    return (eight_plants){{to_float((a & 0xffff) | (b >> 6 & 0x1f0000)) * step_m,
                           to_float(a >> 16 | (b & 0x3f0000)) * step_m,
                           to_float((b & 0xffff) | (b >> 11 & 0x1f0000)) * step_m},
                          (words)_mm256_shuffle_ps(high01, high23, 0x44),
                          (__m256)(((last & 0xffff) << 11) + VASTI_SCALE_BIAS)};
}

// The twin of vasti_plant_sphere. Returns the radius.
VASTI_AVX2 static inline __m256 eight_spheres(const vasti_plant_test *test, const vast_plant *plants, points *centre) {
    eight_plants own = load_plants(plants, test->step_m);
    points p = own.pos;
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

// For each mask of eight bits, the places of those that are set, four bits each.
#define BIT_PLACE(mask, bit) (((mask) >> (bit)&1u) * (bit) << 4 * __builtin_popcount((mask) & ((1u << (bit)) - 1)))
#define PLACES_1(m)                                                                                                    \
    (BIT_PLACE(m, 1) | BIT_PLACE(m, 2) | BIT_PLACE(m, 3) | BIT_PLACE(m, 4) | BIT_PLACE(m, 5) | BIT_PLACE(m, 6) |       \
     BIT_PLACE(m, 7))
#define PLACES_4(m) PLACES_1(m), PLACES_1((m) + 1), PLACES_1((m) + 2), PLACES_1((m) + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4((m) + 4), PLACES_4((m) + 8), PLACES_4((m) + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16((m) + 16), PLACES_16((m) + 32), PLACES_16((m) + 48)
static const uint32_t places[256] = {PLACES_64(0u), PLACES_64(64u), PLACES_64(128u), PLACES_64(192u)};

// Appends those of eight indices whose bit is set.
VASTI_AVX2 static inline uint32_t *append(uint32_t *list, uint32_t first, unsigned bits) {
    words spread = (words)_mm256_set1_epi32((int)places[bits]) >> (words){0, 4, 8, 12, 16, 20, 24, 28} & 15;
    _mm256_storeu_si256((void *)list, (__m256i)(spread + first));
    return list + __builtin_popcount(bits);
}

VASTI_AVX2 __attribute__((noinline)) static unsigned eight_seen(const vasti_plant_test *test,
                                                                const vast_plant *plants) {
    const float *m = test->matrix;
    points c;
    __m256 radius = eight_spheres(test, plants, &c) * test->units_per_m;
    c = (points){m[0] * c.x + m[4] * c.y + m[8] * c.z + m[12], m[1] * c.x + m[5] * c.y + m[9] * c.z + m[13],
                 m[2] * c.x + m[6] * c.y + m[10] * c.z + m[14]};
    __m256 x = c.x - test->eye.x, y = c.y - test->eye.y, z = c.z - test->eye.z, reach = test->reach + radius;
    __m256 seen = at_least(reach * reach, x * x + y * y + z * z);
    for (size_t p = 0; p < test->plane_count; p++)
        seen = _mm256_and_ps(seen, at_least(plane_distance(&test->planes[p], c), -radius));
    return (unsigned)mask_of(seen);
}

// However it is turned, a plant's sphere has its centre within the species' lean. That places it well enough, against
// the one or two planes that cut the patch, unless it is within that doubt of one. Only then is it decoded in full.
VASTI_AVX2 uint32_t *vasti_list_seen_avx2(const vasti_plant_test *test, uint32_t first, uint32_t end, uint32_t *list) {
    const vasti_box_test *near = test->near;
    const vast_plant *plants = test->plants;
    const vast_sphere lean = test->lean;
    const float step_m = test->step_m, radius = test->model.radius, reach_m = test->reach_m, slack = near->slack;
    for (uint32_t i = first; i < end; i += 8) {
        __builtin_prefetch(plants + i + 32);
        __builtin_prefetch(plants + i + 36);
        eight_plants own = load_plants(plants + i, step_m);
        points c = {own.pos.x + own.scale * lean.centre.x, own.pos.y + own.scale * lean.centre.y,
                    own.pos.z + own.scale * lean.centre.z};
        __m256 depth = all(reach_m);
        if (reach_m < INFINITY) {
            __m256 x = c.x - near->eye.x, y = c.y - near->eye.y, z = c.z - near->eye.z;
            depth -= _mm256_sqrt_ps(x * x + y * y + z * z);
        }
        for (size_t p = 0; p < near->plane_count; p++)
            depth = _mm256_min_ps(depth, plane_distance(&near->planes[p], c));
        depth += own.scale * radius;
        unsigned bits = (unsigned)mask_of(at_least(depth, all(0)));
        if (__builtin_expect(mask_of(at_least(magnitude(depth), own.scale * lean.radius + slack)) != 255, 0))
            bits = eight_seen(test, plants + i);
        list = append(list, i, end - i < 8 ? bits & ((1u << (end - i)) - 1) : bits);
    }
    return list;
}
#endif
