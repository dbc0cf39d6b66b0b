#include "scenes/voyage/drum_land.h"
#include "base/number.h"
#include "base/vector.h"
#include "scenes/voyage/autopilot.h"
#include "scenes/voyage/plan.h"
#include "viewer/land/land_picture.h"
#include "viewer/land/player_input.h"

#define ROUND_M (2 * M_PI * DRUM_RADIUS_M)
// Six top tiles go round.
#define SPACING_M (ROUND_M / (6 * 16 * VAST_TILE_QUADS))
#define LAKE_BED_M (-12)

static const vast_layout layout = {.struct_size = sizeof layout,
                                   .spacing_m = SPACING_M,
                                   .corner_z_m = -DRUM_LENGTH_M,
                                   .columns = 1,
                                   .rows = (uint64_t)(DRUM_LENGTH_M / SPACING_M),
                                   .levels = 5,
                                   .ring_radius_m = DRUM_RADIUS_M};

// clang-format off
// Conifers keep to the hills' own stands, and leave wide meadows that show from the other side.
static const vast_scatter_rule rules[] = {
    {.struct_size = sizeof(vast_scatter_rule), .key = 1, .version = 1, .species = SPRUCE,
     .per_hectare = 150, .min_scale = 0.55, .max_scale = 1.25, .max_slope = 1.0,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 480, .fade_m = 12, .clump_m = 1024, .bare_share = 0.56},
    {.struct_size = sizeof(vast_scatter_rule), .key = 2, .version = 1, .species = FIR,
     .per_hectare = 70, .min_scale = 0.45, .max_scale = 1.2, .max_slope = 1.05,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 560, .fade_m = 60, .clump_m = 512, .bare_share = 0.62},
    {.struct_size = sizeof(vast_scatter_rule), .key = 3, .version = 1, .species = LARCH,
     .per_hectare = 80, .min_scale = 0.6, .max_scale = 1.2, .max_slope = 1.0,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 560, .fade_m = 50, .clump_m = 512, .bare_share = 0.72},
    {.struct_size = sizeof(vast_scatter_rule), .key = 4, .version = 1, .species = BIRCH,
     .per_hectare = 80, .min_scale = 0.6, .max_scale = 1.2, .max_slope = 0.75,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 70, .fade_m = 2, .clump_m = 256, .bare_share = 0.62},
    {.struct_size = sizeof(vast_scatter_rule), .key = 5, .version = 1, .species = MAPLE,
     .per_hectare = 50, .min_scale = 0.65, .max_scale = 1.25, .max_slope = 0.65,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 45, .fade_m = 2, .clump_m = 256, .bare_share = 0.72},
    {.struct_size = sizeof(vast_scatter_rule), .key = 6, .version = 1, .species = OAK,
     .per_hectare = 40, .min_scale = 0.6, .max_scale = 1.2, .max_slope = 0.6,
     .min_altitude_m = LOWEST_TREE_M, .max_altitude_m = 110, .fade_m = 2, .clump_m = 512, .bare_share = 0.58},
};
// clang-format on

// Noise with so many waves round the ring, a power of two.
static double wave(uint64_t seed, double x, double z, uint64_t waves) {
    return noise_at(seed + waves, x / ROUND_M * (double)waves, z / ROUND_M * (double)waves, waves).value;
}

static double countryside(uint64_t seed, double x, double z) {
    double hills = 52 + 120 * wave(seed, x, z, 8) + 70 * wave(seed, x, z, 16) + 30 * wave(seed, x, z, 32) +
                   10 * wave(seed, x, z, 64) + 2 * wave(seed, x, z, 256),
           river = fabs(wave(seed + 1000, x, z, 4) + 0.22 * wave(seed + 1000, x, z, 16) +
                        0.05 * wave(seed + 1000, x, z, 32));
    hills = mix(fmin(hills, LAKE_BED_M), hills, smoothstep(0, 0.13, river));
    // Mountains climb both walls, but for a pass at the portal.
    double ridges = 1 - 0.7 * fabs(wave(seed + 2000, x, z, 16)) - 0.4 * fabs(wave(seed + 2000, x, z, 32)) -
                    0.15 * fabs(wave(seed + 2000, x, z, 128)),
           climb = smoothstep(2200, 0, DRUM_LENGTH_M + z) + smoothstep(1700, 0, -z) * smoothstep(200, 1800, fabs(x));
    return hills + 950 * ridges * climb * climb;
}

// A long lake lies under the course, and ends beside its meadow.
static double height_at(const landscape *l, double x, double z) {
    uint64_t seed = l->seed * 4096;
    x = remainder(x, ROUND_M);
    z = clamp(z, -DRUM_LENGTH_M, 0);
    double along = clamp(z, -2900, -150), from_meadow = hypot(x - MEADOW.x, z - MEADOW.z),
           bays = 110 * wave(seed + 3000, x, z, 32) + 40 * wave(seed + 3000, x, z, 128),
           inland = hypot(x + along * 0.07, z - along) - 225 + bays * smoothstep(60, 400, from_meadow),
           shore = clamp(inland * 0.11, LAKE_BED_M, 40);
    return mix(MEADOW.y, mix(shore, countryside(seed, x, z), smoothstep(30, 800, inland)),
               smoothstep(12, 55, from_meadow));
}

void drum_land_confine(void *unused, vast_probe *probe) {
    (void)unused;
    vast_cylinder lakes_and_walls = {
        .axis = {0, 0, 1}, .radius_m = DRUM_RADIUS_M + WADE_M, .width_m = DRUM_LENGTH_M - 2, .closed = 1};
    vast_pos_add(&lakes_and_walls.centre, &(vast_dvec3){0, 0, -DRUM_LENGTH_M / 2}, &lakes_and_walls.centre);
    vast_cylinder_collide(&lakes_and_walls, probe);
}

bool drum_land_create(drum_land *in, const scene_options *options, vast_error *error) {
    landscape *l = &in->landscape;
    *l = (landscape){.layout = &layout,
                     .ends = {TUBE_Y_M, TUBE_RADIUS_M},
                     .rules = rules,
                     .rule_count = COUNT_OF(rules),
                     .species.count = TREE_COUNT,
                     .ground = {.has_sea = true},
                     .climate = {620, 760},
                     .seed = options->seed,
                     .height_at = height_at};
    TRY(landscape_create_land(l, options, &(vast_pos){0}, &in->land, &in->renderer, error));
    TRY(streaming_create(in->land, l, in->renderer, options->threads, &in->streaming, error));
    in->crates =
        (thrown_crates){.layout = &l->resolved, .spin_rad_s = 2 * M_PI / DRUM_PERIOD_S, .collide = drum_land_confine};
    thrown_crates_attach(&in->crates, in->land, in->streaming);
    return true;
}

void drum_land_destroy(drum_land *in) {
    thrown_crates_destroy(&in->crates);
    free(in->view.structures.items);
    land_picture_destroy(&in->renderer, &in->streaming);
    vast_land_destroy(in->land);
    landscape_close(&in->landscape);
}

bool drum_land_draw(drum_land *in, const vast_origin *origin, const vast_body *eye, vast_fixed time, double elapsed_s,
                    double alpha, const hdr_target *hdr, draw_stats *stats, vast_error *error) {
    land_view *view = &in->view;
    view->origin = origin;
    view->pose = (camera_pose){eye->pos, dquat_narrow(eye->rotation)};
    view->elapsed_s = elapsed_s;
    view->time = time;
    view->hour = AFTERNOON;
    view->structures.count = 0;
    thrown_crates_show(&in->crates, alpha, view);
    return land_renderer_draw(in->renderer, in->land, view, hdr, stats, error);
}
