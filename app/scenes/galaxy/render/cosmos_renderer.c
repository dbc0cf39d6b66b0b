#include "scenes/galaxy/render/cosmos_renderer.h"
#include "base/number.h"
#include "scenes/galaxy/render/globe_renderer.h"
#include "scenes/galaxy/render/haze.h"
#include "scenes/galaxy/render/ship_renderer.h"
#include "scenes/galaxy/render/star_sprites.h"

enum { ORBIT_PIECES = 96, TRAIL_PIECES = 12, BEYOND = 4000 };
#define BEYOND_LY 1e9
#define PATH_DEPTH 1e-20f
#define BACKDROP_GAIN 0.48
#define PLANET_FLUX 160.0
#define SHIP_FLUX 45.0
#define SHIP_COLOUR VEC3(0.35f, 0.9f, 1)

struct cosmos_renderer {
    haze haze;
    star_sprites stars;
    glow paths;
    globe_renderer globes;
    ship_renderer ships;
    vast_pos beyond[BEYOND];
};

// Other galaxies, too far to have a shape.
static void scatter_beyond(cosmos_renderer *r, uint64_t luck) {
    for (size_t i = 0; i < BEYOND; i++) {
        double y = random_range(&luck, -1, 1), angle = random_range(&luck, 0, 2 * M_PI), flat = sqrt(1 - y * y);
        r->beyond[i] = spiral_pos(dvec_scale((vast_dvec3){flat * cos(angle), y, flat * sin(angle)}, BEYOND_LY));
    }
}

cosmos_renderer *cosmos_renderer_create(quality level, uint64_t seed) {
    cosmos_renderer *r = allocate(1, sizeof *r);
    scatter_beyond(r, seed);
    star_sprites_create(&r->stars);
    glow_create(&r->paths);
    r->paths.state.depth_test = GPU_NEARER_OR_LEVEL;
    globe_renderer_create(&r->globes);
    ship_renderer_create(&r->ships, level);
    haze_create(&r->haze, level, seed);
    return r;
}

void cosmos_renderer_destroy(cosmos_renderer *r) {
    if (!r)
        return;
    haze_destroy(&r->haze);
    globe_renderer_destroy(&r->globes);
    star_sprites_destroy(&r->stars);
    glow_destroy(&r->paths);
    ship_renderer_destroy(&r->ships);
    free(r);
}

// Paths are drawn as directions from the camera, so their distance cannot overflow.
static glow_point path_point(vast_dvec3 offset_m, vec3s colour, double strength) {
    vec3s light = glms_vec3_scale(colour, (float)strength);
    return (glow_point){dvec_narrow(vast_dvec3_unit(offset_m)), -1.5f, {light.r, light.g, light.b, 0}};
}

// The point that is an angle of eccentric anomaly from `start` is middle + start · cos + quarter · sin.
typedef struct ellipse {
    vast_dvec3 middle, start, quarter;
} ellipse;

// From its parent, starting at the globe.
static bool ellipse_of(const globe *g, vast_fixed time, ellipse *out, vast_error *error) {
    vast_pos pos;
    vast_dvec3 velocity;
    TRY_VAST(vast_orbit_at(&g->orbit, time, &pos, &velocity, error));
    // In the time that the mean anomaly takes for a radian.
    vast_dvec3 r = vast_pos_to_metres(&pos),
               v = dvec_scale(velocity, vast_fixed_to_double(vast_orbit_period(&g->orbit)) / (2 * M_PI));
    double a = g->facts.axis_m, distance = vast_dvec3_length(r);
    vast_dvec3 eccentricity =
        vast_dvec3_along(dvec_scale(vast_dvec3_cross(v, vast_dvec3_cross(r, v)), 1 / (a * a * a)), r, -1 / distance);
    *out = (ellipse){dvec_scale(eccentricity, -a), vast_dvec3_along(r, eccentricity, a), dvec_scale(v, distance / a)};
    return true;
}

// It is brightest just behind the globe. It fades out as the camera comes so close that its corners would show.
static bool add_orbit(cosmos_renderer *r, const sky_view *s, const sight *seen, vast_error *error) {
    const globe *g = seen->globe;
    double strength = seen->presence * smoothstep(0.03, 0.3, s->camera.focus_m / g->facts.axis_m);
    if (strength == 0)
        return true;
    vast_dvec3 parent_m;
    vast_dquat axes;
    TRY(sky_view_locate(s, seen->system->globes[g->facts.parent].frame, &parent_m, &axes, error));
    ellipse path;
    TRY(ellipse_of(g, s->camera.time, &path, error));
    glow_point last = {0};
    for (int i = 0; i <= ORBIT_PIECES; i++) {
        double behind = (double)i / ORBIT_PIECES, angle = -2 * M_PI * behind;
        vast_dvec3 pos =
            vast_dvec3_along(vast_dvec3_along(path.middle, path.start, cos(angle)), path.quarter, sin(angle));
        glow_point next = path_point(dvec_add(parent_m, vast_dquat_rotate(axes, pos)), VEC3(0.3f, 0.55f, 1),
                                     strength * (0.13 + 0.5 * pow(1 - behind, 3)));
        if (i)
            glow_line(&r->paths, last, next);
        last = next;
    }
    return true;
}

// The line of a jump, which is seen from among the stars.
static bool add_trail(cosmos_renderer *r, const sky_view *s, const ship *own, vast_error *error) {
    vast_dvec3 from_m, ship_m;
    vast_dquat unused;
    TRY(sky_view_locate(s, own->left->frame, &from_m, &unused, error) &&
        sky_view_locate(s, own->frame, &ship_m, &unused, error));
    double focus_ly = s->camera.focus_m / LIGHT_YEAR_M;
    double strength = 0.5 * ship_thrust(own) * smoothstep(3, 30, focus_ly) * smoothstep(3000, 600, focus_ly);
    for (int i = 0; i < TRAIL_PIECES && strength > 0; i++) {
        double a = (double)i / TRAIL_PIECES, b = (i + 1.0) / TRAIL_PIECES;
        glow_line(&r->paths, path_point(dvec_mix(from_m, ship_m, a), SHIP_COLOUR, strength * a * a),
                  path_point(dvec_mix(from_m, ship_m, b), SHIP_COLOUR, strength * b * b));
    }
    return true;
}

static bool draw_paths(cosmos_renderer *r, const sky_view *s, const hdr_target *hdr, draw_stats *stats,
                       vast_error *error) {
    for (size_t i = 0; i < s->sights.count; i++) {
        const sight *seen = &s->sights.items[i];
        TRY(!seen->globe || seen->globe == seen->system->globes || add_orbit(r, s, seen, error));
    }
    for (const ship *own = s->cosmos->ships; own < s->cosmos->ships + SHIPS; own++)
        TRY(!own->goal || add_trail(r, s, own, error));
    lens l = hdr_target_lens(hdr, glms_vec3_zero(), glms_quat_identity(), (float)s->camera.fov, PATH_DEPTH);
    glow_draw(&r->paths, &l, stats);
    return true;
}

// A floor under the size of a planet or a ship: a point of light, which hands over as the shape grows.
static void add_marker(cosmos_renderer *r, const sky_view *s, const sight *seen) {
    double flux = seen->presence * smoothstep(0.012, 0.002, seen->at.size_px / s->lens.height_px);
    if (seen->at.size_px < 0 || flux == 0 || seen->globe == seen->system->globes)
        return;
    vec3s colour = SHIP_COLOUR;
    if (seen->globe) {
        colour = glms_vec3_add(seen->globe->facts.look.light, seen->globe->facts.look.air);
        colour = glms_vec3_divs(colour, glms_vec3_max(colour));
    }
    flux *= seen->globe ? PLANET_FLUX : SHIP_FLUX;
    star_sprites_add(&r->stars, (spark){seen->at.x_px, seen->at.y_px, (float)flux, colour});
}

static bool add_beyond(cosmos_renderer *r, const sky_view *s, vast_error *error) {
    float shown = 1 - s->within;
    vast_projected at[BEYOND];
    TRY_VAST(vast_lens_project(&s->galaxy_lens, r->beyond, NULL, BEYOND, at, error));
    for (size_t i = 0; i < BEYOND; i++) {
        float flux = 0.25f * shown * BEYOND / (float)(i + 4);
        if (flux > UNSEEN_FLUX && at[i].size_px >= 0)
            star_sprites_add(&r->stars, (spark){at[i].x_px, at[i].y_px, flux - UNSEEN_FLUX,
                                                star_colour(3800 + 600 * (float)(i % 9))});
    }
    return true;
}

static bool draw_far(cosmos_renderer *r, const sky_view *s, const hdr_target *hdr, bool paths, draw_stats *stats,
                     vast_error *error) {
    // Among planets the sky is only a backdrop.
    double gain = mix(BACKDROP_GAIN, 1, smoothstep(0, 1, sqrt(s->camera.focus_m / LIGHT_YEAR_M)));
    haze_draw(&r->haze, hdr, &s->galaxy_lens, (float)gain, stats);
    for (size_t i = 0; i < s->stars.count; i++) {
        const seen_star *seen = &s->stars.items[i];
        star_sprites_add(&r->stars, (spark){seen->at.x_px, seen->at.y_px, seen->flux, star_colour(seen->kelvin)});
    }
    TRY(add_beyond(r, s, error));
    star_sprites_draw(&r->stars, hdr, stats);
    TRY(!paths || draw_paths(r, s, hdr, stats, error));
    for (size_t i = 0; i < s->sights.count; i++) {
        const sight *seen = &s->sights.items[i];
        add_marker(r, s, seen);
        star_sprites_draw(&r->stars, hdr, stats);
        if (seen->globe)
            globe_renderer_draw(&r->globes, s, seen, stats);
    }
    return true;
}

bool cosmos_renderer_draw(cosmos_renderer *r, const sky_view *s, const hdr_target *hdr, float near_units, bool paths,
                          draw_stats *stats, vast_error *error) {
    lens l = hdr_target_lens(hdr, dvec_narrow(s->camera.pos), dquat_narrow(s->camera.rotation), (float)s->camera.fov,
                             near_units);
    gpu_bind_texture(UNIT_CLOUDS, r->haze.clouds);
    for (size_t i = 0; i < s->sights.count; i++)
        TRY(!s->sights.items[i].ship || ship_renderer_draw(&r->ships, s, &s->sights.items[i], &l, stats, error));
    // The sky is at depth zero and comes after the meshes, so that none of it is shaded behind them.
    bool drawn = draw_far(r, s, hdr, paths, stats, error);
    glow_draw(&r->ships.flames, &l, stats);
    return drawn;
}
