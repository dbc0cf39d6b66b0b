#include "support/flat.h"

#include <cglm/cglm.h>
#include <immintrin.h>

// For each mask of eight bits, the places of those that are set.
static uint32_t places[256][8];

static float *column(size_t count) {
    size_t padded = (count + 7) / 8 * 8;
    float *values = memory_granted(aligned_alloc(32, padded * sizeof *values));
    for (size_t i = count; i < padded; i++)
        values[i] = NAN;
    return values;
}

void flat_create(flat *f, const stand *s) {
    size_t count = s->plant_count, first = 0;
    *f = (flat){count,
                allocate(count, sizeof *f->spheres),
                column(count),
                column(count),
                column(count),
                column(count),
                allocate(count, sizeof *f->boxes),
                allocate(count + 16, sizeof *f->list)};
    for (size_t i = 0; i < s->patches.count; i++) {
        vast_patch_info info = {.struct_size = sizeof info};
        vast_patch_describe(s->patches.items[i], &info);
        vast_patch_spheres(s->patches.items[i], &s->origin, f->spheres + first);
        first += info.plant_count;
    }
    for (size_t i = 0; i < count; i++) {
        vec3 centre = {f->x[i] = f->spheres[i].centre.x, f->y[i] = f->spheres[i].centre.y,
                       f->z[i] = f->spheres[i].centre.z};
        f->radius[i] = f->spheres[i].radius;
        glm_vec3_subs(centre, f->radius[i], f->boxes[i][0]);
        glm_vec3_adds(centre, f->radius[i], f->boxes[i][1]);
    }
    for (uint32_t mask = 0; mask < 256; mask++)
        for (uint32_t bit = 0, set = 0; bit < 8; bit++)
            if (mask >> bit & 1)
                places[mask][set++] = bit;
}

void flat_destroy(flat *f) {
    void *arrays[] = {f->spheres, f->x, f->y, f->z, f->radius, f->boxes, f->list};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

__attribute__((always_inline)) static inline size_t cull(const flat *shared, const vast_plane *planes, bool fused) {
    const flat f = *shared;
    __m256 wide[6][4];
    for (size_t p = 0; p < 6; p++)
        for (size_t i = 0; i < 4; i++)
            wide[p][i] = _mm256_set1_ps((float[]){planes[p].x, planes[p].y, planes[p].z, planes[p].d}[i]);
    uint32_t *list = f.list;
    for (size_t i = 0; i < f.count; i += 8) {
        __m256 x = _mm256_load_ps(f.x + i), y = _mm256_load_ps(f.y + i), z = _mm256_load_ps(f.z + i), least = x;
        for (size_t p = 0; p < 6; p++) {
            const __m256 *n = wide[p];
            __m256 distance = fused ? _mm256_fmadd_ps(n[0], x, _mm256_fmadd_ps(n[1], y, _mm256_fmadd_ps(n[2], z, n[3])))
                                    : _mm256_add_ps(n[0] * x + n[1] * y + n[2] * z, n[3]);
            least = p ? _mm256_min_ps(least, distance) : distance;
        }
        unsigned mask = (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(least, -_mm256_load_ps(f.radius + i), _CMP_GE_OQ));
        if (!mask)
            continue;
        _mm256_storeu_si256((void *)list,
                            _mm256_add_epi32(_mm256_loadu_si256((void *)places[mask]), _mm256_set1_epi32((int)i)));
        list += __builtin_popcount(mask);
    }
    return (size_t)(list - f.list);
}

size_t flat_cull(flat *f, const vast_plane *planes) {
    return cull(f, planes, false);
}

size_t flat_cull_fused(flat *f, const vast_plane *planes) {
    return cull(f, planes, true);
}

size_t flat_cull_cglm(flat *f, const vast_plane *planes) {
    vec4 own[6];
    memcpy(own, planes, sizeof own);
    size_t seen = 0;
    for (uint32_t i = 0; i < f->count; i++)
        if (glm_aabb_frustum(f->boxes[i], own))
            f->list[seen++] = i;
    return seen;
}
