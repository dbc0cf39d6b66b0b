// Scatter, version 1. Saves name its plants, so its output never changes: a new algorithm takes a new version.
//
// A cell's candidates are the first two dimensions of Sobol's sequence under a hashed Owen scramble (Burley, "Practical
// hash-based Owen scrambling", 2020). Every prefix is spread evenly over the cell right up to its edges, so a density
// is a prefix, thinning is a shorter prefix, and borders look like anywhere else.
#include "foliage/scatter.h"
#include "base/desc.h"
#include "base/hash.h"
#include "base/trig.h"
#include "foliage/plant.h"
#include "space/grid.h"

typedef struct grower {
    vast_rule rule;
    vast_scatter_cell cell;
    int clump_level; // Stands are 2^clump_level cells wide.
} grower;

vast_result vasti_rule_read(vast_rule *ours, const vast_rule *theirs, size_t index, double cell_m, vast_error *error) {
    VASTI_READ_AT(vast_rule, ours, theirs, index, error);
    if (ours->version > VAST_SCATTER_VERSION)
        return vasti_fail(error, VAST_ERR_VERSION, "a rule uses scatter version %u; this vast knows up to %d",
                          ours->version, VAST_SCATTER_VERSION);
    if (!(cell_m >= 0.01 && cell_m <= 1e6))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a scatter cell is from 0.01 to 1e6 m wide, not %g", cell_m);
    const double amounts[] = {ours->per_hectare,
                              ours->max_slope,
                              ours->fade_m,
                              ours->clump_m,
                              ours->bare_share,
                              1 - ours->bare_share,
                              ours->max_altitude_m - ours->min_altitude_m};
    for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
        if (amounts[i] != 0 && !vasti_positive(amounts[i]))
            return vasti_fail(error, VAST_ERR_ARGUMENT,
                              "a rule's density, slope, fade and clump must be finite and not negative, its bare share "
                              "at most 1, and its altitudes in order");
    ours->min_scale = vasti_or(ours->min_scale, 1);
    ours->max_scale = vasti_or(ours->max_scale, ours->min_scale);
    if (!(VASTI_MIN_SCALE <= ours->min_scale && ours->min_scale <= ours->max_scale &&
          ours->max_scale <= VASTI_MAX_SCALE))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a rule's scales must be in order, from 1/256 to 255");
    if (vasti_rule_candidates(ours, cell_m) > VAST_MAX_PATCH_PLANTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "%g plants a hectare is past the limit of %d in a cell",
                          ours->per_hectare, VAST_MAX_PATCH_PLANTS);
    return VAST_OK;
}

static vast_result grower_read(grower *g, const vast_rule *rule, const vast_scatter_cell *cell, vast_error *error) {
    VASTI_READ(vast_scatter_cell, &g->cell, cell, error);
    VASTI_TRY(vasti_rule_read(&g->rule, rule, 0, g->cell.size_m, error));
    frexp(vasti_clamp(g->rule.clump_m / g->cell.size_m, 0x1p-16, 0x1p24) * 0.75, &g->clump_level);
    return VAST_OK;
}

static double unit_of(uint64_t bits, unsigned width) {
    return (double)(bits & ((UINT64_C(1) << width) - 1)) / (double)(UINT64_C(1) << width);
}
static double ramp(double value) {
    return vasti_clamp(value, 0, 1);
}

// The lattice point before a place, where points are 2^level cells apart, and the eased share of the way to the next.
static uint64_t lattice(int64_t cell, double within, int level, double *blend) {
    uint64_t base = level < 0 ? (uint64_t)cell << -level : (uint64_t)vasti_index_up(cell, (unsigned)level);
    if (level > 0)
        within += (double)((uint64_t)cell - (base << level));
    double along = ldexp(within, -level), whole = floor(along), t = along - whole;
    *blend = t * t * (3 - 2 * t);
    return base + (uint64_t)(int64_t)whole;
}

// Three octaves of value noise, from 0 to 1. It is made from cell indices, so it is as smooth at any distance.
static double clump_noise(const grower *g, double u_m, double v_m) {
    double sum = 0;
    for (int octave = 0; octave < 3; octave++) {
        double s, t, rows[2];
        uint64_t u = lattice(g->cell.u, u_m / g->cell.size_m, g->clump_level - octave, &s);
        uint64_t v = lattice(g->cell.v, v_m / g->cell.size_m, g->clump_level - octave, &t);
        for (uint64_t j = 0; j < 2; j++) {
            uint64_t row = vasti_combine(vasti_combine(~g->rule.key, (uint64_t)octave), v + j);
            rows[j] = unit_of(vasti_combine(row, u), 24) * (1 - s) + unit_of(vasti_combine(row, u + 1), 24) * s;
        }
        sum = sum * 2 + rows[0] * (1 - t) + rows[1] * t;
    }
    return sum / 7;
}

static double clump_share(const grower *g, double u_m, double v_m) {
    if (g->rule.clump_m == 0 || g->rule.bare_share == 0)
        return 1;
    // The noise spends nearly all its time between 0.2 and 0.8.
    return ramp((clump_noise(g, u_m, v_m) - (0.25 + 0.5 * g->rule.bare_share)) * 12 + 0.5);
}

static vast_result ground_share(const grower *g, double u_m, double v_m, vast_ground *ground, double *share,
                                vast_error *error) {
    const vast_rule *rule = &g->rule;
    *ground = (vast_ground){0, 0};
    if (g->cell.ground)
        VASTI_TRY(g->cell.ground(g->cell.user, u_m, v_m, ground, error));
    *share = isfinite(ground->height_m) ? 1 : 0;
    if (rule->max_slope > 0)
        *share *= ramp((1 - ground->slope / rule->max_slope) * 5);
    if (rule->min_altitude_m != 0 || rule->max_altitude_m != 0) {
        double inside_m = vasti_min(ground->height_m - rule->min_altitude_m, rule->max_altitude_m - ground->height_m);
        *share *= rule->fade_m > 0 ? ramp(inside_m / rule->fade_m) : inside_m >= 0;
    }
    return VAST_OK;
}

// `digits` has the most significant in bit 0. Each step lets a digit flip only those after it.
static double scrambled(uint32_t digits, uint64_t seed) {
    uint32_t x = digits + (uint32_t)seed;
    x ^= x * 0x9e3779bau;
    x *= (uint32_t)(seed >> 32) | 1;
    x ^= x * 0x7f4a7c16u;
    x += (uint32_t)(seed >> 20);
    x ^= x * 0x2545f492u;
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    x = (x & 0x00ff00ff) << 8 | (x >> 8 & 0x00ff00ff);
    return unit_of((x << 16 | x >> 16) >> 8, 24);
}

// The index times Pascal's triangle, modulo 2.
static uint32_t second_dimension(uint32_t index) {
    index ^= index >> 1 & 0x55555555;
    index ^= index >> 2 & 0x33333333;
    index ^= index >> 4 & 0x0f0f0f0f;
    index ^= index >> 8 & 0x00ff00ff;
    return index ^ index >> 16;
}

static vast_placement dress(const grower *g, uint64_t id, uint64_t luck, vast_vec3 across_up_along) {
    vasti_angle half = vasti_sincos_turns(unit_of(luck, 16) / 2);
    vast_placement plant = {
        .id = id,
        .pos = across_up_along,
        .rotation = {0, (float)half.sine, 0, (float)half.cosine},
        .scale = (float)(g->rule.min_scale + (g->rule.max_scale - g->rule.min_scale) * unit_of(luck >> 16, 16)),
        .species = g->rule.species,
        .user = luck >> 32 & 0xffff};
    if (g->cell.z_up) {
        plant.pos = (vast_vec3){plant.pos.x, plant.pos.z, plant.pos.y};
        plant.rotation = (vast_quat){0, 0, plant.rotation.y, plant.rotation.w};
    }
    return plant;
}

vast_result vast_scatter(const vast_rule *rule, const vast_scatter_cell *cell, vast_placement *plants, size_t capacity,
                         size_t *count, vast_error *error) {
    grower g;
    VASTI_TRY(grower_read(&g, rule, cell, error));
    uint64_t rule_seed = vasti_mix(g.rule.key),
             seed = vasti_combine(vasti_combine(rule_seed, (uint64_t)g.cell.u), (uint64_t)g.cell.v);
    uint64_t u_seed = vasti_combine(~seed, 0), v_seed = vasti_combine(~seed, 1);
    double candidates = vasti_rule_candidates(&g.rule, g.cell.size_m);
    size_t grown = 0;
    for (uint32_t index = 0; index < candidates; index++) {
        uint64_t luck = vasti_combine(seed, index);
        double u_m = scrambled(index, u_seed) * g.cell.size_m,
               v_m = scrambled(second_dimension(index), v_seed) * g.cell.size_m;
        // The fraction makes a density come out right on average, however low it is.
        double rank = index + unit_of(luck >> 48, 16), allowed = candidates * clump_share(&g, u_m, v_m), share;
        if (rank >= allowed)
            continue;
        vast_ground ground;
        VASTI_TRY(ground_share(&g, u_m, v_m, &ground, &share, error));
        if (rank >= allowed * share)
            continue;
        if (grown < capacity)
            plants[grown] =
                dress(&g, vasti_combine(rule_seed, index), luck, vasti_narrow((vast_dvec3){u_m, ground.height_m, v_m}));
        grown++;
    }
    *count = grown;
    return VAST_OK;
}

vast_result vast_scatter_cover(const vast_rule *rule, const vast_scatter_cell *cell, double u_m, double v_m,
                               double step_m, size_t side, float *shares, vast_error *error) {
    grower g;
    VASTI_TRY(grower_read(&g, rule, cell, error));
    if (!(fabs(u_m) + fabs(v_m) + fabs(step_m) * (double)side < 1e10))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the points must be finite, and within 1e10 m of the cell");
    for (size_t j = 0; j < side; j++)
        for (size_t i = 0; i < side; i++) {
            double u = u_m + (double)i * step_m, v = v_m + (double)j * step_m, share;
            vast_ground ground;
            VASTI_TRY(ground_share(&g, u, v, &ground, &share, error));
            *shares++ = share > 0 ? (float)(share * clump_share(&g, u, v)) : 0;
        }
    return VAST_OK;
}
