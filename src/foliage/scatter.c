// What a rule grows by itself. Saves name its plants, so its output never changes: a new algorithm takes a new version.
#include "foliage/scatter.h"
#include "base/desc.h"
#include "base/hash.h"
#include "base/trig.h"
#include "foliage/density_image.h"
#include "foliage/plant.h"
#include "space/grid.h"

vast_result vasti_rule_read(vast_scatter_rule *ours, const vast_scatter_rule *theirs, size_t index, double cell_m,
                            vast_error *error) {
    VASTI_READ_AT(vast_scatter_rule, ours, theirs, index, error);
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
    ours->max_tilt = vasti_or(ours->max_tilt, ours->min_tilt);
    if (!(0 <= ours->min_tilt && ours->min_tilt <= ours->max_tilt && ours->max_tilt <= VASTI_TAU / 2))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a rule's tilts must be in order, from none to upside down");
    if (!(ours->spacing_m >= 0 && ours->spacing_m <= cell_m / 2))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a rule's spacing must be from 0 to %g m, which is half a cell",
                          cell_m / 2);
    if (!(ours->min_depth_m < ours->max_depth_m && ours->max_depth_m >= 0) &&
        (ours->min_depth_m != 0 || ours->max_depth_m != 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a rule's depths must rise, and the greatest not be negative");
    if (vasti_rule_candidates(ours, cell_m) > VAST_MAX_PATCH_PLANTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "%g plants a hectare is past the limit of %d in a cell",
                          ours->per_hectare, VAST_MAX_PATCH_PLANTS);
    return VAST_OK;
}

static vast_result find_image(vasti_grower *g, vast_error *error) {
    g->image = NULL;
    if (!g->rule.image)
        return VAST_OK;
    if (g->rule.image > g->cell.image_count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "a rule names density image %llu, but there are %zu",
                          (unsigned long long)g->rule.image, g->cell.image_count);
    g->image = &g->cell.images[g->rule.image - 1];
    return vasti_density_image_check(g->image, error);
}

vast_result vasti_grower_start(vasti_grower *g, const vast_scatter_rule *rule, const vast_scatter_cell *cell,
                               vast_error *error) {
    if (cell->wrap_u && (cell->wrap_u > UINT64_C(1) << 32 || (uint64_t)cell->u >= cell->wrap_u))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a ring has at most 2^32 cells, and u counts them from 0");
    *g = (vasti_grower){.rule = *rule,
                        .cell = *cell,
                        .sequence = vasti_sequence_of(rule->key, cell->u, cell->v),
                        .is_spaced = rule->spacing_m > 0,
                        .is_mapped = rule->image || (rule->clump_m != 0 && rule->bare_share != 0),
                        .spacing.limit = UINT32_MAX,
                        .candidates = vasti_rule_candidates(rule, cell->size_m)};
    if (g->is_spaced)
        g->spacing = vasti_spacing_of(rule->key, cell->wrap_u, rule->spacing_m / cell->size_m);
    frexp(vasti_clamp(rule->clump_m / cell->size_m, 0x1p-16, 0x1p24) * 0.75, &g->clump_level);
    return find_image(g, error);
}

static vast_result grower_read(vasti_grower *g, const vast_scatter_rule *rule, const vast_scatter_cell *cell,
                               vast_error *error) {
    vast_scatter_cell own_cell;
    vast_scatter_rule own_rule;
    VASTI_READ(vast_scatter_cell, &own_cell, cell, error);
    VASTI_TRY(vasti_rule_read(&own_rule, rule, 0, own_cell.size_m, error));
    return vasti_grower_start(g, &own_rule, &own_cell, error);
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

// A place on a ring, as a share of the way round.
static double round_ring(const vasti_grower *g, double u_m) {
    double turns = ((double)g->cell.u + u_m / g->cell.size_m) / (double)g->cell.wrap_u;
    return turns - floor(turns);
}

// The lattice points on each side of a place along u. Round a ring they are spread to make a whole number.
static void lattice_across(const vasti_grower *g, double u_m, int level, uint64_t points[2], double *blend) {
    if (!g->cell.wrap_u) {
        points[0] = lattice(g->cell.u, u_m / g->cell.size_m, level, blend);
        points[1] = points[0] + 1;
        return;
    }
    double count = vasti_max(floor(ldexp((double)g->cell.wrap_u, -level) + 0.5), 1);
    points[0] = lattice(0, round_ring(g, u_m) * count, 0, blend) % (uint64_t)count;
    points[1] = (points[0] + 1) % (uint64_t)count;
}

// Three octaves of value noise, from 0 to 1. It is made from cell indices, so it is as smooth at any distance.
static double clump_noise(const vasti_grower *g, double u_m, double v_m) {
    double sum = 0;
    for (int octave = 0; octave < 3; octave++) {
        double s, t, rows[2];
        uint64_t u[2];
        lattice_across(g, u_m, g->clump_level - octave, u, &s);
        uint64_t v = lattice(g->cell.v, v_m / g->cell.size_m, g->clump_level - octave, &t);
        for (uint64_t j = 0; j < 2; j++) {
            uint64_t row = vasti_combine(vasti_combine(~g->rule.key, (uint64_t)octave), v + j);
            rows[j] = unit_of(vasti_combine(row, u[0]), 24) * (1 - s) + unit_of(vasti_combine(row, u[1]), 24) * s;
        }
        sum = sum * 2 + rows[0] * (1 - t) + rows[1] * t;
    }
    return sum / 7;
}

static double clump_share(const vasti_grower *g, double u_m, double v_m) {
    if (g->rule.clump_m == 0 || g->rule.bare_share == 0)
        return 1;
    // The noise spends nearly all its time between 0.2 and 0.8.
    return ramp((clump_noise(g, u_m, v_m) - (0.25 + 0.5 * g->rule.bare_share)) * 12 + 0.5);
}

static double image_share(const vasti_grower *g, double u_m, double v_m) {
    if (!g->image)
        return 1;
    double size_m = g->cell.size_m,
           u = g->cell.wrap_u ? round_ring(g, u_m) * (double)g->cell.wrap_u * size_m : (double)g->cell.u * size_m + u_m;
    return vasti_density_image_share(g->image, u, (double)g->cell.v * size_m + v_m);
}

double vasti_grower_map_share(const vasti_grower *g, double u_m, double v_m) {
    double share = image_share(g, u_m, v_m);
    return share > 0 ? share * clump_share(g, u_m, v_m) : 0;
}

vast_result vasti_cell_ground(const vast_scatter_cell *cell, double u_m, double v_m, vast_ground *out,
                              vast_error *error) {
    *out = (vast_ground){0, 0};
    return cell->ground ? cell->ground(cell->user, u_m, v_m, out, error) : VAST_OK;
}

double vasti_rule_ground_share(const vast_scatter_rule *rule, vast_ground ground) {
    double share = isfinite(ground.height_m) ? 1 : 0;
    if (rule->max_slope > 0)
        share *= ramp((1 - ground.slope / rule->max_slope) * 5);
    if (rule->min_altitude_m != 0 || rule->max_altitude_m != 0) {
        double inside_m = vasti_min(ground.height_m - rule->min_altitude_m, rule->max_altitude_m - ground.height_m);
        share *= rule->fade_m > 0 ? ramp(inside_m / rule->fade_m) : inside_m >= 0;
    }
    return share;
}

// Leans a plant that has its heading, about a level axis.
static vast_quat tilted(const vasti_grower *g, vast_quat heading, uint64_t luck) {
    double tilt = g->rule.min_tilt + (g->rule.max_tilt - g->rule.min_tilt) * unit_of(luck, 16);
    vasti_angle half = vasti_sincos_turns(tilt / (2 * VASTI_TAU)), axis = vasti_sincos_turns(unit_of(luck >> 16, 16));
    double second = half.sine * axis.sine;
    vast_dquat lean = {half.sine * axis.cosine, g->cell.z_up ? second : 0, g->cell.z_up ? 0 : second, half.cosine};
    vast_dquat q = vasti_quat_multiply(lean, (vast_dquat){heading.x, heading.y, heading.z, heading.w});
    return (vast_quat){(float)q.x, (float)q.y, (float)q.z, (float)q.w};
}

vast_placement vasti_grower_dress(const vasti_grower *g, const vasti_seedling *seedling, double height_m) {
    const uint64_t luck = seedling->luck;
    vasti_angle half = vasti_sincos_turns(unit_of(luck, 16) / 2);
    vast_placement plant = {
        .id = vasti_combine(vasti_mix(g->rule.version < 2 ? g->rule.key : g->sequence.seed), seedling->index),
        .pos = vasti_narrow((vast_dvec3){seedling->u_m, height_m, seedling->v_m}),
        .rotation = {0, (float)half.sine, 0, (float)half.cosine},
        .scale = (float)(g->rule.min_scale + (g->rule.max_scale - g->rule.min_scale) * unit_of(luck >> 16, 16)),
        .species = g->rule.species,
        .tag = luck >> 32 & 0xffff};
    if (g->cell.z_up) {
        plant.pos = (vast_vec3){plant.pos.x, plant.pos.z, plant.pos.y};
        plant.rotation = (vast_quat){0, 0, plant.rotation.y, plant.rotation.w};
    }
    if (g->rule.max_tilt > 0)
        plant.rotation = tilted(g, plant.rotation, vasti_mix(luck));
    return plant;
}

vast_result vast_scatter_grow(const vast_scatter_rule *rule, const vast_scatter_cell *cell, vast_placement *plants,
                              size_t capacity, size_t *count, vast_error *error) {
    vasti_grower g;
    VASTI_TRY(grower_read(&g, rule, cell, error));
    size_t grown = 0;
    for (vasti_seedling seedling; vasti_grower_next(&g, &seedling);) {
        if (seedling.rank >= seedling.allowed)
            continue;
        vast_ground ground;
        VASTI_TRY(vasti_cell_ground(&g.cell, seedling.u_m, seedling.v_m, &ground, error));
        if (seedling.rank >= seedling.allowed * vasti_rule_ground_share(&g.rule, ground))
            continue;
        if (grown < capacity)
            plants[grown] = vasti_grower_dress(&g, &seedling, ground.height_m);
        grown++;
    }
    *count = grown;
    return VAST_OK;
}

vast_result vast_scatter_cover(const vast_scatter_rule *rule, const vast_scatter_cell *cell, double u_m, double v_m,
                               double step_m, size_t side, float *shares, vast_error *error) {
    vasti_grower g;
    VASTI_TRY(grower_read(&g, rule, cell, error));
    if (!(fabs(u_m) + fabs(v_m) + fabs(step_m) * (double)side < 1e10))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the points must be finite, and within 1e10 m of the cell");
    for (size_t j = 0; j < side; j++)
        for (size_t i = 0; i < side; i++) {
            double u = u_m + (double)i * step_m, v = v_m + (double)j * step_m;
            vast_ground ground;
            VASTI_TRY(vasti_cell_ground(&g.cell, u, v, &ground, error));
            const double share = vasti_rule_ground_share(&g.rule, ground);
            *shares++ = share > 0 ? (float)(share * vasti_grower_map_share(&g, u, v)) : 0;
        }
    return VAST_OK;
}
