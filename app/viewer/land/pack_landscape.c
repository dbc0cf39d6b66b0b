// A world folder or a pack, and a tour round its starting place.
#include "base/land_reader.h"
#include "base/number.h"
#include "viewer/land/land_places.h"
#include "viewer/land/landscape.h"

// The steepest that the tour climbs, as rise over run.
#define STEEPEST 0.22
#define LOWEST_TREE_LINE_M 600

// The tour starts south-west of the centre, with the sun to its left.
static waypoint on_circle(const landscape *l, double turns) {
    double angle = 2 * M_PI * turns - 0.5, along = (turns - floor(turns)) * TOUR_SAMPLES, t = along - floor(along);
    // A quadratic B-spline, so that the climb changes smoothly.
    const double weights[3] = {(1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2};
    double altitude_m = 0;
    for (int i = 0; i < 3; i++)
        altitude_m += weights[i] * l->altitudes_m[((int)along + i + TOUR_SAMPLES - 1) % TOUR_SAMPLES];
    return (waypoint){{l->centre.x + l->radius_m * sin(angle), altitude_m, l->centre.z + l->radius_m * cos(angle)},
                      angle,
                      clamp(atan2(l->centre.y - altitude_m, l->radius_m) - 0.12, -0.3, 0.04)};
}

static waypoint tour(const landscape *l, double time_s) {
    return on_circle(l, time_s * l->speed_m_s / (2 * M_PI * l->radius_m));
}

// Goes on past what is not here yet, so that all of it is asked for in one round trip.
typedef struct reading {
    land_reader ground;
    size_t asked, missing;
} reading;

static bool note_read(reading *r, bool ok, const vast_error *error) {
    r->asked++;
    r->missing += !ok;
    return ok || error->code == VAST_ERR_NOT_READY;
}

// Of the ground, or of the water over it.
static bool read_height(reading *r, vast_dvec3 place, double *height_m, vast_error *error) {
    vast_pos pos;
    vast_ground_sample sample;
    TRY(check(vast_pos_from_metres(&(vast_dvec3){place.x, 0, place.z}, &pos), error));
    pos = land_place_bend(r->ground.land, &pos, NULL);
    const bool ok = vast_loader_sample(r->ground.loader, &pos, &sample, error) == VAST_OK;
    if (ok)
        *height_m = sample.height_m + sample.depth_m;
    return note_read(r, ok, error);
}

// As low over the ground as a gentle climb allows.
static bool plan_altitudes(landscape *l, reading *r, double clearance_m, vast_error *error) {
    double *altitudes = l->altitudes_m, climb_m = STEEPEST * 2 * M_PI * l->radius_m / TOUR_SAMPLES;
    for (int i = 0; i < TOUR_SAMPLES; i++) {
        TRY(read_height(r, on_circle(l, (double)i / TOUR_SAMPLES).place, &altitudes[i], error));
        altitudes[i] += clearance_m;
    }
    for (int i = 0; i < 2 * TOUR_SAMPLES; i++) {
        int here = i % TOUR_SAMPLES, next = (i + 1) % TOUR_SAMPLES, last = TOUR_SAMPLES - 1;
        altitudes[next] = fmax(altitudes[next], altitudes[here] - climb_m);
        altitudes[last - next] = fmax(altitudes[last - next], altitudes[last - here] - climb_m);
    }
    return true;
}

static bool plan_tour(landscape *l, reading *r, vast_error *error) {
    const vast_pack_info *info = vast_pack_describe(l->pack);
    double width_m = (double)(l->layout->columns < l->layout->rows ? l->layout->columns : l->layout->rows) *
                     l->layout->spacing_m,
           tallest_m = 2;
    for (size_t i = 0; i < info->species_count; i++)
        tallest_m = fmax(tallest_m, (double)info->species[i].centre.y + info->species[i].radius_m);
    l->radius_m = l->layout->columns
                      ? clamp(width_m * (info->placed_count ? 1 : 0.4), 4 * tallest_m, info->placed_count ? 450 : 8000)
                      : 8 * tallest_m;
    l->speed_m_s = clamp(l->radius_m / 25, 5, 60);
    l->start = l->centre = (vast_dvec3){info->start_x_m, 0, info->start_z_m};
    return read_height(r, l->centre, &l->centre.y, error) &&
           plan_altitudes(l, r, 1.5 * tallest_m + fmin(l->radius_m / 6, 110), error);
}

// So that no picture is made, at some cost, only to be given up for want of a model or a texture.
static bool ask_for_looks(const landscape *l, reading *r, vast_error *error) {
    const vast_model *stored;
    for (size_t i = 0; i < l->species.count; i++)
        TRY(note_read(r, vast_pack_model(l->pack, i, VAST_AXES_Y_UP, &stored, error) == VAST_OK, error));
    const vast_material_look *look;
    for (size_t i = 0; i < l->ground.material_count; i++)
        TRY(note_read(r, vast_pack_material(l->pack, i, &look, error) == VAST_OK, error));
    return true;
}

// Where trees stop at a height that could be a tree line, the built-in soil turns to rock above it, and then to snow. A
// world that lays materials by rule says for itself what is there.
static climate climate_of(const vast_pack_info *info) {
    const climate none = {INFINITY, INFINITY};
    double tree_line_m = 0;
    for (size_t i = 0; i < info->ground->material_count; i++)
        if (!info->ground->materials[i].only_painted)
            return none;
    for (const vast_scatter_rule *rule = info->rules; rule && rule < info->rules + info->rule_count; rule++)
        tree_line_m =
            fmax(tree_line_m, rule->min_altitude_m == 0 && rule->max_altitude_m == 0 ? INFINITY : rule->max_altitude_m);
    return tree_line_m < LOWEST_TREE_LINE_M ? none : (climate){(float)(tree_line_m + 250), (float)(tree_line_m + 550)};
}

bool landscape_open_pack(landscape *l, const scene_options *options, vast_error *error) {
    *l = (landscape){.course = tour, .seed = options->seed, .name = options->target};
    TRY(options->worlds.open(options->worlds.user, l->name, &l->pack, error));
    const vast_pack_info *info = vast_pack_describe(l->pack);
    l->layout = info->layout;
    l->ground = *info->ground;
    l->climate = climate_of(info);
    l->rules = info->rules;
    l->rule_count = info->rule_count;
    l->species.count = info->species_count;
    // Only a scene with no threads has a pack that may keep it waiting.
    bool asks_first = options->picture && !options->threads;
    reading r = {0};
    bool ok = land_reader_open(&r.ground, l->pack, error) && plan_tour(l, &r, error) &&
              (!asks_first || ask_for_looks(l, &r, error));
    land_reader_close(&r.ground);
    l->share_read = ok ? 1 - (double)r.missing / (double)r.asked : 0;
    return (ok && !r.missing) || blame(error, "%s", l->name);
}
