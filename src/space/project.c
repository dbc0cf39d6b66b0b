// Exact positions to pixels, in bulk.
//
// The floats count in units of 2^32 m. Every difference of valid positions is then from 2^-64 to 2^63, so its square
// fits, and one scale serves from a nanometre to the whole range with no test and no normalising.
#include "base/cpu.h"
#include "base/error.h"
#include "space/convert.h"
#include "space/lens.h"
#include "space/vector.h"

#include <float.h>

#define UNIT_M 0x1p32f
// Nearer the camera's plane than this share of its distance, a point counts as behind. That bounds its pixel.
#define LEAST_DEPTH 0x1p-20f

// Few enough to stay in the first cache between the two passes.
enum { CHUNK = 256 };

typedef struct kernel {
    vast_vec3 right, down, ahead;
    float focal_px, middle_x, middle_y, min_px, max_px;
    float depth_share, flat_depth; // What divides is depth · depth_share + flat_depth.
    float least_depth;
} kernel;

static kernel kernel_of(const vasti_lens *lens) {
    const vast_lens *l = &lens->given;
    bool flat = l->height_m > 0;
    return (kernel){vasti_narrow(vasti_rotate(l->rotation, (vast_dvec3){1, 0, 0})),
                    vasti_narrow(vasti_rotate(l->rotation, (vast_dvec3){0, -1, 0})),
                    vasti_narrow(vasti_rotate(l->rotation, (vast_dvec3){0, 0, -1})),
                    (float)lens->focal_px,
                    (float)(l->width_px / 2),
                    (float)(l->height_px / 2),
                    (float)l->min_px,
                    (float)l->max_px,
                    flat ? 0 : 1,
                    flat ? 1 / UNIT_M : 0,
                    flat ? 0 : LEAST_DEPTH};
}

static float dot(vast_vec3 a, vast_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Defines the result. The wide kernel is tested against it bit for bit.
static vast_projected project_one(const kernel *k, vast_vec3 p, float radius_m) {
    float distance = sqrtf(dot(p, p)), depth = dot(p, k->ahead);
    if (!(depth > distance * k->least_depth))
        return (vast_projected){k->middle_x, k->middle_y, distance * UNIT_M, -1};
    float px = k->focal_px / (depth * k->depth_share + k->flat_depth);
    px = vasti_minf(px, FLT_MAX);
    float size_px = vasti_minf(vasti_maxf(radius_m * (2 / UNIT_M) * px, k->min_px), k->max_px);
    return (vast_projected){dot(p, k->right) * px + k->middle_x, dot(p, k->down) * px + k->middle_y, distance * UNIT_M,
                            size_px};
}

#ifdef VASTI_AVX2
#include <immintrin.h>

typedef struct eight {
    __m256 x, y, z;
} eight;

VASTI_AVX2 static inline eight load_eight(const float *p) {
    __m256 a = _mm256_loadu2_m128(p + 12, p), b = _mm256_loadu2_m128(p + 16, p + 4),
           c = _mm256_loadu2_m128(p + 20, p + 8);
    __m256 xy = _mm256_shuffle_ps(b, c, _MM_SHUFFLE(2, 1, 3, 2)), yz = _mm256_shuffle_ps(a, b, _MM_SHUFFLE(1, 0, 2, 1));
    return (eight){_mm256_shuffle_ps(a, xy, _MM_SHUFFLE(2, 0, 3, 0)),
                   _mm256_shuffle_ps(yz, xy, _MM_SHUFFLE(3, 1, 2, 0)),
                   _mm256_shuffle_ps(yz, c, _MM_SHUFFLE(3, 0, 3, 1))};
}

VASTI_AVX2 static inline void store_eight(float *out, __m256 x, __m256 y, __m256 distance, __m256 size) {
    __m256 a = _mm256_unpacklo_ps(x, y), b = _mm256_unpacklo_ps(distance, size);
    __m256 c = _mm256_unpackhi_ps(x, y), d = _mm256_unpackhi_ps(distance, size);
    _mm256_storeu2_m128(out + 16, out, _mm256_shuffle_ps(a, b, _MM_SHUFFLE(1, 0, 1, 0)));
    _mm256_storeu2_m128(out + 20, out + 4, _mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 2, 3, 2)));
    _mm256_storeu2_m128(out + 24, out + 8, _mm256_shuffle_ps(c, d, _MM_SHUFFLE(1, 0, 1, 0)));
    _mm256_storeu2_m128(out + 28, out + 12, _mm256_shuffle_ps(c, d, _MM_SHUFFLE(3, 2, 3, 2)));
}

VASTI_AVX2 static inline __m256 dot_eight(eight p, vast_vec3 axis) {
    return p.x * axis.x + p.y * axis.y + p.z * axis.z;
}

VASTI_AVX2 static void project_avx2(kernel k, const vast_vec3 *points, const float *radii_m, size_t count,
                                    vast_projected *out) {
    for (size_t i = 0; i < count; i += 8) {
        eight p = load_eight((const float *)(points + i));
        __m256 distance = _mm256_sqrt_ps(p.x * p.x + p.y * p.y + p.z * p.z), depth = dot_eight(p, k.ahead);
        __m256 seen = _mm256_cmp_ps(depth, distance * k.least_depth, _CMP_GT_OQ);
        __m256 px = k.focal_px / (depth * k.depth_share + k.flat_depth);
        px = _mm256_and_ps(_mm256_min_ps(px, _mm256_set1_ps(FLT_MAX)), seen);
        __m256 size = (radii_m ? _mm256_loadu_ps(radii_m + i) : _mm256_setzero_ps()) * (2 / UNIT_M) * px;
        size = _mm256_min_ps(_mm256_max_ps(size, _mm256_set1_ps(k.min_px)), _mm256_set1_ps(k.max_px));
        store_eight((float *)(out + i), dot_eight(p, k.right) * px + k.middle_x, dot_eight(p, k.down) * px + k.middle_y,
                    distance * UNIT_M, _mm256_blendv_ps(_mm256_set1_ps(-1), size, seen));
    }
}
#endif

vast_result vast_lens_project(const vast_lens *lens, const vast_pos *pos, const float *radii_m, size_t count,
                              vast_projected *out, vast_error *error) {
    vasti_lens own;
    VASTI_TRY(vasti_lens_read(&own, lens, error));
    const kernel k = kernel_of(&own);
    const bool wide = !own.no_simd && vasti_avx2_pays(count);
    for (size_t first = 0; first < count; first += CHUNK) {
        vast_vec3 points[CHUNK];
        size_t size = count - first < CHUNK ? count - first : CHUNK, done = 0;
        vasti_to_local(&own.given.pos, 1 / UNIT_M, pos + first, size, points, wide);
#ifdef VASTI_AVX2
        if (wide) {
            done = size - size % 8;
            project_avx2(k, points, radii_m ? radii_m + first : NULL, done, out + first);
        }
#endif
        for (; done < size; done++)
            out[first + done] = project_one(&k, points[done], radii_m ? radii_m[first + done] : 0);
    }
    return VAST_OK;
}
