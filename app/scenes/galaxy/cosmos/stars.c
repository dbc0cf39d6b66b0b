#include "scenes/galaxy/cosmos/stars.h"
#include "base/error.h"
#include "base/number.h"

#include <ctype.h>
#include <stdio.h>

#define NUMBERS_A_STAR 9
#define SMALLEST_CELL_LY 8.0
#define CLEAR_ROUND_SUN_LY 4.0
#define YOUNG_HEIGHT_LY 170.0
#define GIANT_HEIGHT_LY 500.0

// The share of all stars that each level above the lowest would have, if its cells had room.
static const double level_shares[FIRST_FLAT_LEVEL] = {0, 0.3, 0.2, 0.1, 0.03, 0.004, 0.0005};

double star_cell_ly(uint32_t level) {
    return SMALLEST_CELL_LY * (1 << level);
}

size_t star_cell_room(uint32_t level) {
    return level < FIRST_FLAT_LEVEL ? STARS_A_CELL : STARS_A_FLAT_CELL;
}

vast_cell_key star_cell_at(uint32_t level, vast_dvec3 place) {
    vast_dvec3 cells = dvec_scale(place, 1 / star_cell_ly(level));
    return (vast_cell_key){0, level, (int64_t)floor(cells.x), level < FIRST_FLAT_LEVEL ? (int64_t)floor(cells.y) : 0,
                           (int64_t)floor(cells.z)};
}

static double fullest_density(uint32_t level) {
    double side = star_cell_ly(level);
    return STARS_A_CELL / (side * side * side);
}

// The lowest level takes what the others have no room for, so that all of them add up to the galaxy.
static double level_density(uint32_t level, double density) {
    if (level)
        return fmin(level_shares[level] * density, fullest_density(level));
    double rest = density;
    for (uint32_t above = 1; above < FIRST_FLAT_LEVEL; above++)
        rest -= fmin(level_shares[above] * density, fullest_density(above));
    return rest;
}

// Gives a candidate of a flat level its height, and returns the chance that it is there.
static double settle(uint64_t seed, vast_dvec3 *place, bool giant, uint64_t *luck) {
    if (hypot(place->x, place->z) > SPIRAL_RADIUS_LY)
        return 0;
    spiral_sample here = spiral_at(seed, place->x, place->z);
    double side = random_range(luck, -1, 1);
    place->y = copysign(fmin(-log(fabs(side)) * (giant ? GIANT_HEIGHT_LY : YOUNG_HEIGHT_LY), HIGHEST_STAR_LY), side);
    return giant ? 2.5 * here.old : here.young + 0.12 * here.disc;
}

void star_cell_make(const star_source *source, const vast_cell_key *key, star_list *out) {
    double side = star_cell_ly(key->level);
    uint64_t luck = vast_hash(source->seed, key, sizeof *key);
    out->count = 0;
    for (uint64_t i = 0; i < star_cell_room(key->level); i++) {
        // Each candidate has its own run of numbers, so none depends on which others were kept.
        uint64_t own = luck + NUMBERS_A_STAR * i * 0x9e3779b97f4a7c15u;
        vast_dvec3 place;
        place.x = side * ((double)key->x + random_range(&own, 0, 1));
        place.y = side * ((double)key->y + random_range(&own, 0, 1));
        place.z = side * ((double)key->z + random_range(&own, 0, 1));
        bool giant = random_range(&own, 0, 1) < (key->level < 4 ? 0 : 0.4);
        double chance = key->level < FIRST_FLAT_LEVEL
                            ? level_density(key->level, spiral_density(place)) / fullest_density(key->level)
                            : settle(source->seed, &place, giant, &own);
        if (random_range(&own, 0, 1) >= chance)
            continue;
        double reach_ly = side * STAR_REACH_CELLS * random_range(&own, 0.55, 1), spread = random_range(&own, 0.85, 1.2);
        vast_dvec3 off = dvec_sub(place, SUN_PLACE_LY);
        if (sqrt(off.x * off.x + off.y * off.y + off.z * off.z) < (source->leave_sky ? reach_ly : CLEAR_ROUND_SUN_LY))
            continue;
        double kelvin = spread * (giant ? 3900 : fmin(SUN_KELVIN * pow(reach_ly / SUN_REACH_LY, 0.28), 22000));
        out->stars[out->count++] =
            (star){(uint64_t)random_range(&own, 0, 0x1p53), NULL, (float)reach_ly, (float)kelvin, place};
    }
}

star_name star_name_of(const star *s) {
    static const char *const starts[16] = {"al", "be", "ca", "de", "el", "fo", "ha", "ir",
                                           "ke", "lu", "mi", "no", "or", "sa", "te", "ve"};
    static const char *const middles[8] = {"ra", "li", "the", "no", "si", "da", "ru", "me"};
    static const char *const ends[8] = {"n", "s", "k", "th", "ra", "x", "m", "r"};
    star_name name;
    if (s->name && *s->name) {
        snprintf(name.text, sizeof name.text, "%s", s->name);
        return name;
    }
    snprintf(name.text, sizeof name.text, "%s%s%s %u", starts[s->id & 15], middles[s->id >> 4 & 7],
             ends[s->id >> 7 & 7], (unsigned)(s->id >> 10 & 0xffffff) % 1000);
    name.text[0] = (char)toupper(name.text[0]);
    return name;
}

// Wien's law at three wavelengths, white at 6,200 K.
vec3s star_colour(float kelvin) {
    float warmth = 6200 / kelvin - 1;
    vec3s colour = {{expf(0.75f * warmth), 1, expf(-1.15f * warmth)}};
    return glms_vec3_divs(colour, glms_vec3_max(colour));
}
