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

VASTI_AVX2 void vasti_classify_avx2(const vasti_box_test *test, const vasti_boxes *boxes, vasti_batch *batch) {
    uint64_t touched_bits = 0, inside_bits = 0;
    for (size_t i = 0; i < batch->count; i += 8, boxes++) {
        points c = load_points(boxes->centre), h = load_points(boxes->half);
        __m256 touched = all(-1), inside = touched;
        for (const vast_plane *plane = test->planes; plane < test->planes + test->plane_count; plane++) {
            __m256 distance = plane_distance(plane, c), extent = magnitude(all(plane->x)) * h.x +
                                                                 magnitude(all(plane->y)) * h.y +
                                                                 magnitude(all(plane->z)) * h.z + test->slack;
            touched = _mm256_and_ps(touched, at_least(distance + extent, all(0)));
            inside = _mm256_and_ps(inside, at_least(distance, extent));
        }
        touched_bits |= mask_of(touched) << i;
        inside_bits |= mask_of(inside) << i;
        __m256 x = gap(c.x, h.x, test->eye.x), y = gap(c.y, h.y, test->eye.y), z = gap(c.z, h.z, test->eye.z);
        _mm256_storeu_ps(&batch->squares[i], x * x + y * y + z * z);
    }
    batch->touched = touched_bits & vasti_low_bits(batch->count);
    batch->inside = inside_bits & vasti_low_bits(batch->count);
}

VASTI_AVX2 uint64_t vasti_within_avx2(const vasti_batch *batch, float square) {
    uint64_t within = 0;
    for (size_t i = 0; i < batch->count; i += 8)
        within |= mask_of(at_least(all(square), _mm256_loadu_ps(&batch->squares[i]))) << i;
    return within;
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

// The twin of vasti_plant_sphere. Returns the radius.
VASTI_AVX2 static inline __m256 eight_spheres(const vasti_plant_test *test, const vast_plant *plants, points *centre) {
    __m256 r0 = load_pair(plants), r1 = load_pair(plants + 1), r2 = load_pair(plants + 2), r3 = load_pair(plants + 3);
    __m256 low01 = _mm256_unpacklo_ps(r0, r1), low23 = _mm256_unpacklo_ps(r2, r3), high01 = _mm256_unpackhi_ps(r0, r1),
           high23 = _mm256_unpackhi_ps(r2, r3);
    words a = (words)_mm256_shuffle_ps(low01, low23, 0x44), b = (words)_mm256_shuffle_ps(low01, low23, 0xee);
    words turn = (words)_mm256_shuffle_ps(high01, high23, 0x44), last = (words)_mm256_shuffle_ps(high01, high23, 0xee);

    points p = {to_float((a & 0xffff) | (b >> 6 & 0x1f0000)) * test->step_m,
                to_float(a >> 16 | (b & 0x3f0000)) * test->step_m,
                to_float((b & 0xffff) | (b >> 11 & 0x1f0000)) * test->step_m};
    __m256 x = (to_float(turn & 2047) - 1024.f) * (1.f / 1023),
           y = (to_float(turn >> 11 & 2047) - 1024.f) * (1.f / 1023), z = (to_float(turn >> 22) - 512.f) * (1.f / 511);
    __m256 lift = 2.f / (x * x + y * y + z * z + 1.f), w = lift - 1.f;
    __m256 scale = (__m256)(((last & 0xffff) << 11) + VASTI_SCALE_BIAS);
    vast_vec3 c = test->model.centre;
    points q = {x * lift, y * lift, z * lift};
    points t = {2.f * (q.y * c.z - q.z * c.y), 2.f * (q.z * c.x - q.x * c.z), 2.f * (q.x * c.y - q.y * c.x)};
    *centre = (points){p.x + scale * (c.x + w * t.x + (q.y * t.z - q.z * t.y)),
                       p.y + scale * (c.y + w * t.y + (q.z * t.x - q.x * t.z)),
                       p.z + scale * (c.z + w * t.z + (q.x * t.y - q.y * t.x))};
    return scale * test->model.radius;
}

// Appends those of four indices whose bit is set.
VASTI_AVX2 static inline uint32_t *append_four(uint32_t *list, uint32_t first, unsigned bits) {
    // For each mask, the places of its set bits, a byte each.
    static const uint32_t places[16] = {0,    0,      0x01,   0x0100,   0x02,   0x0200,   0x0201,   0x020100,
                                        0x03, 0x0300, 0x0301, 0x030100, 0x0302, 0x030200, 0x030201, 0x03020100};
    _mm_storeu_si128((void *)list, _mm_add_epi32(_mm_cvtepu8_epi32(_mm_cvtsi32_si128((int)places[bits])),
                                                 _mm_set1_epi32((int)first)));
    return list + __builtin_popcount(bits);
}

VASTI_AVX2 uint32_t *vasti_list_seen_avx2(const vasti_plant_test *test, uint32_t first, uint32_t end, uint32_t *list) {
    const float *m = test->matrix;
    for (uint32_t i = first; i < end; i += 8) {
        points c;
        __m256 radius = eight_spheres(test, test->plants + i, &c) * test->units_per_m;
        c = (points){m[0] * c.x + m[4] * c.y + m[8] * c.z + m[12], m[1] * c.x + m[5] * c.y + m[9] * c.z + m[13],
                     m[2] * c.x + m[6] * c.y + m[10] * c.z + m[14]};
        __m256 x = c.x - test->eye.x, y = c.y - test->eye.y, z = c.z - test->eye.z, reach = test->reach + radius;
        __m256 seen = at_least(reach * reach, x * x + y * y + z * z);
        for (size_t p = 0; p < test->plane_count; p++)
            seen = _mm256_and_ps(seen, at_least(plane_distance(&test->planes[p], c), -radius));
        unsigned bits = (unsigned)(mask_of(seen) & vasti_low_bits(end - i));
        list = append_four(append_four(list, i, bits & 15), i + 4, bits >> 4);
    }
    return list;
}
#endif
