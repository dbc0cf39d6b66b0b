#include "scenes/tunnel/beams.h"
#include "base/number.h"
#include "scenes/tunnel/ies.h"

#include <string.h>

// In the scene's units of light.
static const double outputs[] = {[LAMP_HEAD] = 640, [LAMP_TAIL] = 50};
// It stays within a half float.
#define BRIGHTEST 6e4

// Angles are in degrees, to the right and up.
typedef double beam_shape(double right, double up);

static double lobe(double right, double up, double width, double height) {
    return exp(-right * right / (width * width) - up * up / (height * height));
}

// It ends sharply at a line just under the horizon, which rises on the kerb's side.
static double dipped_beam(double right, double up) {
    double cut_off = -0.4 + 0.27 * clamp(right, 0, 9);
    return (lobe(right - 1, up + 1.5, 9, 2.5) + 0.3 * lobe(right, up + 2.5, 24, 5) +
            0.012 * lobe(right, up + 8, 35, 12)) *
           (0.01 + smoothstep(cut_off + 0.4, cut_off - 0.4, up));
}

static double main_beam(double right, double up) {
    return lobe(right, up, 5, 2.5) + 0.12 * lobe(right, up, 16, 7);
}

static double fog_beam(double right, double up) {
    return lobe(right, up + 4, 40, 3.5);
}

static double tail_beam(double right, double up) {
    return lobe(right, up + 12, 30, 28);
}

static beam_shape *built_in(const char *name) {
    static const struct {
        const char *name;
        beam_shape *shape;
    } all[] = {{"dipped", dipped_beam}, {"main", main_beam}, {"fog", fog_beam}, {"tail", tail_beam}};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (strcmp(name, all[i].name) == 0)
            return all[i].shape;
    return NULL;
}

// The inverse of the shader's `to_map`.
static double from_map(double texel) {
    double place = 2 * texel / BEAM_MAP_SIDE - 1;
    return place * fabs(place);
}

// Returns all the light that goes forwards.
static double sample_profile(beam_map *map, bike_lamp lamp, beam_shape *shape, const ies_profile *file) {
    double total = 0;
    for (int row = 0; row < BEAM_MAP_SIDE; row++)
        for (int column = 0; column < BEAM_MAP_SIDE; column++) {
            vast_dvec3 way = {from_map(column + 0.5), from_map(row + 0.5), 0};
            way.z = sqrt(fmax(1 - way.x * way.x - way.y * way.y, 0));
            double strength = way.z == 0 ? 0
                              : shape    ? shape(atan2(way.x, way.z) * 180 / M_PI, asin(way.y) * 180 / M_PI)
                                         : ies_candelas(file, way);
            map->texels[row * BEAM_MAP_SIDE + column][lamp] = (float)strength;
            total += strength * (from_map(column + 1) - from_map(column)) * (from_map(row + 1) - from_map(row));
        }
    return total;
}

bool beam_map_fill(beam_map *map, bike_lamp lamp, const char *profile, vast_error *error) {
    beam_shape *shape = built_in(profile ? profile : lamp == LAMP_HEAD ? "dipped" : "tail");
    ies_profile file = {0};
    if (!shape)
        TRY(ies_read(profile, &file, error));
    double total = sample_profile(map, lamp, shape, &file);
    ies_destroy(&file);
    if (total < 1e-30)
        return fail(error, "%s sends no light the way that it is aimed", profile);
    for (size_t i = 0; i < COUNT_OF(map->texels); i++)
        map->texels[i][lamp] = (float)fmin(map->texels[i][lamp] * outputs[lamp] / total, BRIGHTEST);
    return true;
}
