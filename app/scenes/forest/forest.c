#include "scenes/forest/forest.h"
#include "base/number.h"
#include "scenes/forest/village.h"

static const vast_layout layout = {.struct_size = sizeof layout, .cell_m = 256, .spacing_m = 8, .levels = 8};

// Saves of the forest name its trees, so these keep their keys and their version.
// clang-format off
static const vast_scatter_rule rules[] = {
    {.struct_size = sizeof(vast_scatter_rule), .key = 1, .version = 1, .species = SPRUCE,
     .per_hectare = 190, .min_scale = 0.55, .max_scale = 1.25, .max_slope = 1.0,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 760, .fade_m = 4, .clump_m = 1024, .bare_share = 0.30},
    {.struct_size = sizeof(vast_scatter_rule), .key = 2, .version = 1, .species = FIR,
     .per_hectare = 60, .min_scale = 0.45, .max_scale = 1.2, .max_slope = 1.05,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 900, .fade_m = 120, .clump_m = 512, .bare_share = 0.42},
    {.struct_size = sizeof(vast_scatter_rule), .key = 3, .version = 1, .species = LARCH,
     .per_hectare = 90, .min_scale = 0.6, .max_scale = 1.2, .max_slope = 1.0,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 960, .fade_m = 90, .clump_m = 512, .bare_share = 0.56},
    {.struct_size = sizeof(vast_scatter_rule), .key = 4, .version = 1, .species = BIRCH,
     .per_hectare = 90, .min_scale = 0.6, .max_scale = 1.2, .max_slope = 0.75,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 420, .fade_m = 3, .clump_m = 256, .bare_share = 0.60},
    {.struct_size = sizeof(vast_scatter_rule), .key = 5, .version = 1, .species = MAPLE,
     .per_hectare = 55, .min_scale = 0.65, .max_scale = 1.25, .max_slope = 0.65,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 260, .fade_m = 3, .clump_m = 256, .bare_share = 0.68},
    {.struct_size = sizeof(vast_scatter_rule), .key = 6, .version = 1, .species = OAK,
     .per_hectare = 36, .min_scale = 0.6, .max_scale = 1.2, .max_slope = 0.6,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 200, .fade_m = 3, .clump_m = 256, .bare_share = 0.55},
    {.struct_size = sizeof(vast_scatter_rule), .key = 7, .version = 1, .species = SPRUCE,
     .per_hectare = 9, .min_scale = 0.25, .max_scale = 0.9, .max_slope = 1.1,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 900, .fade_m = 3, .clump_m = 128, .bare_share = 0.45},
};
// clang-format on

static double wave(uint64_t seed, double x, double z, double length_m) {
    return noise_at(seed, x / length_m, z / length_m, 0).value;
}

static double valley_x(uint64_t seed, double z) {
    return 1500 * wave(seed + 1, 3000, z, 8000) + 200 * wave(seed + 2, 900, z, 2300);
}

// Ridged noise. Where the larger octaves are already steep the smaller ones are damped, which looks like erosion.
static double mountains(uint64_t seed, double x, double z) {
    double sum = 0, weight = 0.56, slope_x = 0, slope_z = 0, crest = 1;
    x /= 7000;
    z /= 7000;
    for (uint64_t octave = 0; octave < 9; octave++) {
        noise n = noise_at(seed + 10 + octave, x, z, 0);
        double fold = sqrt(n.value * n.value + 0.0004), ridge = fmax(1 - fold * 0.85, 0);
        slope_x += n.dx * n.value / fold * weight;
        slope_z += n.dy * n.value / fold * weight;
        sum += weight * ridge * ridge * crest / (1 + 0.12 * (slope_x * slope_x + slope_z * slope_z));
        crest = clamp(0.25 + sum * 1.5, 0, 1);
        weight *= 0.47;
        double turned = 1.66 * x - 1.24 * z + 0.37;
        z = 1.24 * x + 1.66 * z + 0.71;
        x = turned;
    }
    return sum;
}

static double forest_height(const landscape *l, double x, double z) {
    uint64_t seed = l->seed * 32;
    double aside = fabs(x - valley_x(seed, z)),
           shore = aside + 210 * wave(seed + 3, x, z, 900) + 55 * wave(seed + 4, x, z, 240);
    double floor_m =
        -7 + 17 * wave(seed + 5, 500, z, 2100) + 13 * wave(seed + 6, x, z, 330) + 2.2 * wave(seed + 7, x, z, 70);
    double warped_x = x + 380 * wave(seed + 8, x, z, 2600), warped_z = z + 380 * wave(seed + 9, x, z, 2600);
    double rise = smoothstep(-200, 3900, aside) * smoothstep(100, 900, shore);
    // Spurs and gullies, drawn out down the valley's sides.
    double spurs = 150 * (0.3 - fabs(wave(seed + 21, warped_x * 0.4, warped_z, 950))) +
                   55 * (0.3 - fabs(wave(seed + 22, warped_x * 0.5, warped_z, 330)));
    return floor_m + spurs * smoothstep(500, 2200, aside) + 60 * smoothstep(60, 800, shore) +
           2900 * rise * mountains(seed, warped_x, warped_z);
}

static waypoint up_the_valley(const landscape *l, double time_s) {
    uint64_t seed = l->seed * 32;
    double z = -time_s * l->speed_m_s, x = valley_x(seed, z), ahead_m = 1200;
    return (waypoint){
        {x, 105 + 12 * wave(seed + 20, 700, z, 1500), z}, atan2(x - valley_x(seed, z - ahead_m), ahead_m), -0.03};
}

bool forest_open(landscape *l, const scene_options *options, vast_error *error) {
    (void)error;
    *l = (landscape){.layout = &layout,
                     .rules = rules,
                     .rule_count = COUNT_OF(rules),
                     .species.count = TREE_COUNT,
                     .ground = {.has_sea = true},
                     .climate = {1050, 1300},
                     .speed_m_s = 45,
                     .height_at = forest_height,
                     .course = up_the_valley,
                     .seed = options->seed};
    l->start = up_the_valley(l, 0).place;
    village_found(l);
    return true;
}
