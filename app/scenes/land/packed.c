// A world folder or a pack, and a tour round its starting place.
#include "base/number.h"
#include "scenes/land/landscape.h"
#include "world/bake.h"
#include "world/probe.h"

enum { TOUR_SAMPLES = 256 };

// The tour starts south-west of the centre, with the sun to its left.
static waypoint on_circle(const landscape *l, double angle) {
    angle -= 0.5;
    double pitch = atan2(l->centre.y - l->altitude_m, l->radius_m);
    return (waypoint){{l->centre.x + l->radius_m * sin(angle), l->altitude_m, l->centre.z + l->radius_m * cos(angle)},
                      angle,
                      clamp(pitch, -0.3, -0.1)};
}

static waypoint tour(const landscape *l, double time_s) {
    return on_circle(l, time_s * l->speed_m_s / l->radius_m);
}

static bool plan_tour(landscape *l, probe *ground, vast_error *error) {
    const vast_pack_info *info = vast_pack_describe(l->pack);
    double width_m = (double)(l->layout->columns < l->layout->rows ? l->layout->columns : l->layout->rows) *
                     l->layout->spacing_m,
           tallest_m = 2;
    for (size_t i = 0; i < info->species_count; i++)
        tallest_m = fmax(tallest_m, (double)info->species[i].centre.y + info->species[i].radius_m);
    l->radius_m = l->layout->columns
                      ? clamp(width_m * (info->placed_count ? 1 : 0.4), 4 * tallest_m, info->placed_count ? 450 : 5000)
                      : 8 * tallest_m;
    l->speed_m_s = clamp(l->radius_m / 25, 5, 60);
    l->centre = (vast_dvec3){info->start_x_m, 0, info->start_z_m};
    TRY(probe_height(ground, l->centre.x, l->centre.z, &l->centre.y, error));
    l->altitude_m = -INFINITY;
    for (int i = 0; i < TOUR_SAMPLES; i++) {
        vast_dvec3 place = on_circle(l, 2 * M_PI * i / TOUR_SAMPLES).place;
        TRY(probe_height(ground, place.x, place.z, &place.y, error));
        l->altitude_m = fmax(l->altitude_m, place.y + 1.5 * tallest_m + fmin(l->radius_m / 6, 60));
    }
    return true;
}

bool packed_open(landscape *l, const char *target, uint64_t seed, vast_error *error) {
    *l = (landscape){.climate = {-INFINITY, INFINITY, INFINITY}, .course = tour, .seed = seed};
    TRY(open_target(target, &l->file, &l->pack, error));
    const vast_pack_info *info = vast_pack_describe(l->pack);
    l->layout = info->layout;
    l->rules = info->rules;
    l->rule_count = info->rule_count;
    l->species.count = info->species_count;
    probe ground;
    bool ok = probe_open(&ground, l->pack, error) && plan_tour(l, &ground, error);
    probe_close(&ground);
    return ok || blame(error, "%s", l->file.text);
}
