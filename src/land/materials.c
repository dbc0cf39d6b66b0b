// A point stands for a small range of altitudes and of slopes round its own: a unit square, of which each material's
// limits cut out a rectangle. A material's weight is the part of the square where it is on top. So two that meet at one
// limit are half and half there, and nothing shows through between them.
#include "land/materials.h"
#include "base/cpu.h"
#include "base/desc.h"
#include "foliage/density_image.h"
#include "space/vector.h"

#define USUAL_FADE_M 2
#define SLOPE_BLEND_RADIANS 0.14
#define NARROWEST_BLEND 1e-9

// ---- Reading

static vast_result check_material(const vast_ground_material *m, size_t index, vast_error *error) {
    if (!(m->min_slope >= 0 && isfinite(m->min_slope) && (m->max_slope == 0 || m->max_slope > m->min_slope)))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "material %zu has slopes from %g to %g; they must rise, and not be negative", index,
                          m->min_slope, m->max_slope);
    if (!(m->min_altitude_m < m->max_altitude_m) && (m->min_altitude_m != 0 || m->max_altitude_m != 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "material %zu has altitudes from %g to %g m; they must rise", index,
                          m->min_altitude_m, m->max_altitude_m);
    if (!(m->fade_m >= 0 && isfinite(m->fade_m)))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the fade of material %zu must be finite and not negative", index);
    if (!(m->bare_share >= 0 && m->bare_share <= 1))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the bare share of material %zu must be from 0 to 1, not %g", index,
                          m->bare_share);
    return VAST_OK;
}

// No blend is wider than its band, so that a material is whole in the middle of that.
static vasti_material_limit limit_of(double at, double blend, double band) {
    return (vasti_material_limit){at, isfinite(at) ? 1 / vasti_max(vasti_min(blend, band), NARROWEST_BLEND) : 1};
}

// The blend ends short of level ground.
static vasti_material_limit slope_limit(double slope, double band) {
    return limit_of(slope, vasti_min(SLOPE_BLEND_RADIANS * (1 + slope * slope), slope), band);
}

static vasti_material material_of(const vast_ground_material *m) {
    const bool is_banded = m->min_altitude_m < m->max_altitude_m;
    const double low_m = is_banded ? m->min_altitude_m : -HUGE_VAL, high_m = is_banded ? m->max_altitude_m : HUGE_VAL,
                 fade_m = vasti_or(m->fade_m, USUAL_FADE_M), gentlest = vasti_or(m->min_slope, -HUGE_VAL),
                 steepest = vasti_or(m->max_slope, HUGE_VAL);
    return (vasti_material){
        .lows = {limit_of(low_m, fade_m, high_m - low_m), slope_limit(gentlest, steepest - gentlest)},
        .highs = {limit_of(high_m, fade_m, high_m - low_m), slope_limit(steepest, steepest - gentlest)},
        .bare_share = m->bare_share};
}

vast_result vasti_materials_read(vasti_materials *materials, const vast_ground_desc *ground,
                                 const vast_scatter_cell *images, vast_error *error) {
    materials->unpainted = 0;
    materials->go_by_slope = false;
    materials->lap_m = (double)images->wrap_u * images->size_m;
    for (size_t i = 0; i < ground->material_count; i++) {
        const vast_ground_material *m = &ground->materials[i];
        VASTI_TRY(check_material(m, i, error));
        for (size_t j = 0; j < i; j++)
            if (ground->materials[j].key == m->key)
                return vasti_fail(error, VAST_ERR_ARGUMENT,
                                  "materials %zu and %zu have one key, so a save could not tell them apart", j, i);
        if (m->image > images->image_count)
            return vasti_fail(error, VAST_ERR_NOT_FOUND, "material %zu names image %llu, but there are %zu", i,
                              (unsigned long long)m->image, images->image_count);
        materials->items[i] = material_of(m);
        if (m->image) {
            materials->items[i].image = &images->images[m->image - 1];
            VASTI_TRY(vasti_density_image_check(materials->items[i].image, error));
        }
        materials->unpainted |= (uint64_t)!m->only_painted << i;
        materials->go_by_slope |= !m->only_painted && (m->min_slope > 0 || m->max_slope > 0);
    }
    return VAST_OK;
}

// ---- Blending

// Where a limit cuts the range that a value stands for, which runs from 0 to 1.
static double cut_at(vasti_material_limit limit, double value) {
    return 0.5 + (limit.at - value) * limit.sharpness;
}

uint64_t vasti_materials_within(const vasti_materials *materials, uint64_t set, const vasti_ground_range *range,
                                bool *is_even) {
    uint64_t shown = 0;
    *is_even = true;
    while (set) {
        const uint64_t bit = UINT64_C(1) << vasti_highest_bit(set);
        const vasti_material *m = &materials->items[vasti_highest_bit(set)];
        bool reaches = true, covers = !m->image;
        for (int by = 0; by < VASTI_MEASURES; by++) {
            reaches &= cut_at(m->lows[by], range->highs[by]) < 1 && cut_at(m->highs[by], range->lows[by]) > 0;
            covers &= cut_at(m->lows[by], range->lows[by]) <= 0 && cut_at(m->highs[by], range->highs[by]) >= 1;
        }
        if (covers)
            return shown | bit;
        *is_even &= !reaches;
        shown |= reaches ? bit : 0;
        set ^= bit;
    }
    return shown;
}

void vasti_blend_add(vasti_blend *blend, uint32_t material, double weight) {
    for (uint32_t i = 0; i < blend->count; i++)
        if (blend->materials[i] == material) {
            blend->weights[i] += weight;
            return;
        }
    blend->materials[blend->count] = (uint8_t)material;
    blend->weights[blend->count++] = weight;
}

typedef struct blending {
    const vasti_materials *materials;
    const vasti_ground_point *point;
    vasti_blend *blend;
} blending;

static double image_share(const blending *b, const vast_density_image *image) {
    const double lap_m = b->materials->lap_m, x_m = b->point->x_m;
    return vasti_density_image_share(image, lap_m > 0 ? x_m - floor(x_m / lap_m) * lap_m : x_m, b->point->z_m);
}

static void cover_part(const blending *b, uint64_t set, vasti_ground_range part, double weight);

// Cuts a part of the square down to what lies within `own`, and leaves the rest of it to the materials under that.
static void cut_down(const blending *b, uint64_t under, vasti_ground_range *part, const vasti_ground_range *own,
                     double weight) {
    for (int by = 0; by < VASTI_MEASURES; by++) {
        if (own->lows[by] > part->lows[by]) {
            vasti_ground_range rest = *part;
            rest.highs[by] = part->lows[by] = own->lows[by];
            cover_part(b, under, rest, weight);
        }
        if (own->highs[by] < part->highs[by]) {
            vasti_ground_range rest = *part;
            rest.lows[by] = part->highs[by] = own->highs[by];
            cover_part(b, under, rest, weight);
        }
    }
}

static double area_of(const vasti_ground_range *part) {
    return (part->highs[0] - part->lows[0]) * (part->highs[1] - part->lows[1]);
}

static void cover_part(const blending *b, uint64_t set, vasti_ground_range part, double weight) {
    const double values[VASTI_MEASURES] = {b->point->height_m, b->point->slope};
    while (set) {
        const unsigned top = vasti_highest_bit(set);
        const vasti_material *m = &b->materials->items[top];
        set ^= UINT64_C(1) << top;
        vasti_ground_range own;
        bool reaches = true;
        for (int by = 0; by < VASTI_MEASURES; by++) {
            own.lows[by] = vasti_max(part.lows[by], cut_at(m->lows[by], values[by]));
            own.highs[by] = vasti_min(part.highs[by], cut_at(m->highs[by], values[by]));
            reaches &= own.lows[by] < own.highs[by];
        }
        const double share = !reaches ? 0 : m->image ? image_share(b, m->image) : 1;
        if (share <= 0)
            continue;
        cut_down(b, set, &part, &own, weight);
        vasti_blend_add(b->blend, top, weight * share * area_of(&part));
        if (share >= 1)
            return;
        weight *= 1 - share;
    }
    vasti_blend_add(b->blend, VAST_NO_MATERIAL, weight * area_of(&part));
}

void vasti_materials_blend(const vasti_materials *materials, uint64_t set, const vasti_ground_point *point,
                           double weight, vasti_blend *blend) {
    if (weight > 0)
        cover_part(&(blending){materials, point, blend}, set, (vasti_ground_range){{0, 0}, {1, 1}}, weight);
}

vast_material_mix vasti_blend_mix(const vasti_blend *blend) {
    enum { PLACES = 4, NONE = VAST_NO_MATERIAL };
    vast_material_mix mix = {{NONE, NONE, NONE, NONE}, {UINT8_MAX, 0, 0, 0}};
    if (blend->count == 1) {
        mix.materials[0] = blend->materials[0];
        return mix;
    }
    double weights[PLACES] = {0};
    for (uint32_t i = 0; i < blend->count; i++) {
        int place = PLACES;
        for (; place > 0 && blend->weights[i] > weights[place - 1]; place--)
            if (place < PLACES) {
                weights[place] = weights[place - 1];
                mix.materials[place] = mix.materials[place - 1];
            }
        if (place < PLACES) {
            weights[place] = blend->weights[i];
            mix.materials[place] = blend->materials[i];
        }
    }
    // The rest are rounded down, so that the first stays the strongest.
    const double scale = UINT8_MAX / vasti_max(weights[0] + weights[1] + weights[2] + weights[3], NARROWEST_BLEND);
    for (int place = 1; place < PLACES; place++) {
        mix.weights[place] = (uint8_t)(weights[place] * scale);
        mix.weights[0] = (uint8_t)(mix.weights[0] - mix.weights[place]);
        mix.materials[place] = mix.weights[place] ? mix.materials[place] : NONE;
    }
    return mix;
}
