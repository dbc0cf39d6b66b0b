// A star is surely the same if it has the same place, or the same name in the same direction. Two catalogues differ in
// all of these, and so do the stars of a close pair, so anything less is only perhaps the same.
#include "world/stars/star_match.h"
#include "base/number.h"
#include "base/vector.h"

#include <string.h>

#define SAME_PLACE_SHARE 1e-6 // Of its distance.
// How far apart two catalogues put a star in the sky: by their errors, and by 25 years at 200 km/s.
#define ERROR_RAD 1e-5
#define DRIFT_PC 0.005
#define MOST_APART_RAD 1e-3 // Barnard's Star, the quickest, takes 20 years for it.
#define MOST_MAGNITUDE_GAP 1.0
#define MOST_DISTANCE_RATIO 2.0
#define GRID_STEPS 4096.0                  // In a radian, of the grid that directions are sorted into.
enum { GRID_BITS = 16, MOST_LOOKS = 256 }; // The second keeps a table of stars all in one line from taking for ever.

typedef struct keyed_star {
    uint64_t key;
    size_t index;
} keyed_star;

typedef struct matching {
    const star_rows *fresh, *old;
    star_match *matches;
    bool *taken;       // For each old star.
    keyed_star *keyed; // Those that were not taken, in order.
    size_t keyed_count;
} matching;

static int compare_numbers(double a, double b) {
    return isnan(a) || isnan(b) ? !isnan(a) - !isnan(b) : (a > b) - (a < b);
}

int star_compare(const void *first, const void *second) {
    const star_row *a = first, *b = second;
    const int orders[] = {compare_numbers(a->parsecs.x, b->parsecs.x), compare_numbers(a->parsecs.y, b->parsecs.y),
                          compare_numbers(a->parsecs.z, b->parsecs.z), strcmp(a->name, b->name),
                          compare_numbers(a->magnitude, b->magnitude), compare_numbers(a->colour, b->colour)};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static bool is_gaia_number(const char *name) {
    return strncmp(name, "Gaia ", strlen("Gaia ")) == 0;
}

bool star_has_gaia_number(const star_row *star) {
    return is_gaia_number(star->name);
}

static bool is_proper_name(const char *name) {
    return *name && !is_gaia_number(name);
}

star_row star_updated(const star_row *old, const star_row *fresh) {
    star_row star = *fresh;
    if (!*fresh->name || (is_proper_name(old->name) && !is_proper_name(fresh->name)))
        memcpy(star.name, old->name, sizeof star.name);
    star.magnitude = isnan(fresh->magnitude) ? old->magnitude : fresh->magnitude;
    star.colour = isnan(fresh->colour) ? old->colour : fresh->colour;
    return star;
}

// One release gives each star one number.
static bool are_two_of_gaias(const char *a, const char *b) {
    TRY(is_gaia_number(a) && is_gaia_number(b));
    size_t release = (size_t)(strrchr(a, ' ') - a) + 1;
    return strncmp(a, b, release) == 0 && strcmp(strrchr(a, ' '), strrchr(b, ' ')) != 0;
}

// Of two stars that are near one another in the sky.
static star_likeness likeness_of(const star_row *a, const star_row *b) {
    double distance = vast_dvec3_length(a->parsecs), ratio = distance / vast_dvec3_length(b->parsecs);
    double gap = fabs(a->magnitude - b->magnitude);
    bool alike = isnan(gap) ? fmax(ratio, 1 / ratio) < MOST_DISTANCE_RATIO : gap <= MOST_MAGNITUDE_GAP;
    bool same_place = vast_dvec3_length(dvec_sub(a->parsecs, b->parsecs)) <= SAME_PLACE_SHARE * distance;
    if (are_two_of_gaias(a->name, b->name))
        return STAR_UNLIKE;
    // The stars of a pair may share a name.
    if (*a->name && strcmp(a->name, b->name) == 0)
        return same_place || !(gap > MOST_MAGNITUDE_GAP) ? STAR_SAME : STAR_PERHAPS_SAME;
    if (same_place && !(is_proper_name(a->name) && is_proper_name(b->name)))
        return gap > MOST_MAGNITUDE_GAP ? STAR_PERHAPS_SAME : STAR_SAME;
    return alike ? STAR_PERHAPS_SAME : STAR_UNLIKE;
}

static uint64_t row_key(const star_row *star) {
    const double numbers[] = {star->parsecs.x + 0.0, star->parsecs.y + 0.0, star->parsecs.z + 0.0,
                              fmax(star->magnitude, -1000) + 0.0, fmax(star->colour, -1000) + 0.0};
    return vast_hash(vast_hash(0, numbers, sizeof numbers), star->name, strlen(star->name));
}

static uint64_t name_key(const star_row *star) {
    return vast_hash(0, star->name, strlen(star->name));
}

static uint64_t grid_step(double coordinate) {
    return (uint64_t)((coordinate + 2) * GRID_STEPS);
}

static uint64_t grid_key(uint64_t x, uint64_t y, uint64_t z) {
    return (x << GRID_BITS | y) << GRID_BITS | z;
}

static uint64_t direction_key(const star_row *star) {
    vast_dvec3 way = vast_dvec3_unit(star->parsecs);
    return grid_key(grid_step(way.x), grid_step(way.y), grid_step(way.z));
}

static int by_key(const void *first, const void *second) {
    const keyed_star *a = first, *b = second;
    return a->key != b->key ? compare_words(a, b) : (a->index > b->index) - (a->index < b->index);
}

static void sort_untaken(matching *m, uint64_t (*key_of)(const star_row *)) {
    m->keyed_count = 0;
    for (size_t i = 0; i < m->old->count; i++)
        if (!m->taken[i])
            m->keyed[m->keyed_count++] = (keyed_star){key_of(&m->old->items[i]), i};
    qsort(m->keyed, m->keyed_count, sizeof *m->keyed, by_key);
}

static size_t first_from(const matching *m, uint64_t key) {
    size_t low = 0;
    for (size_t high = m->keyed_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (m->keyed[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void take(matching *m, size_t fresh, size_t old, star_likeness likeness) {
    m->matches[fresh] = (star_match){likeness, old};
    m->taken[old] = true;
}

static void match_equal_keys(matching *m, uint64_t (*key_of)(const star_row *), star_likeness likeness) {
    sort_untaken(m, key_of);
    for (size_t i = 0; i < m->fresh->count; i++) {
        const star_row *star = &m->fresh->items[i];
        if (m->matches[i].likeness || (key_of == name_key && !*star->name))
            continue;
        uint64_t key = key_of(star);
        for (size_t at = first_from(m, key), looks = 0;
             !m->matches[i].likeness && at < m->keyed_count && m->keyed[at].key == key && looks < MOST_LOOKS;
             at++, looks++)
            if (!m->taken[m->keyed[at].index])
                take(m, i, m->keyed[at].index, likeness);
    }
}

// Takes the nearest old star that is as like this one as is asked.
static void match_in_the_sky(matching *m, size_t fresh, star_likeness wanted) {
    const star_row *star = &m->fresh->items[fresh];
    vast_dvec3 way = vast_dvec3_unit(star->parsecs);
    double reach = fmin(ERROR_RAD + DRIFT_PC / vast_dvec3_length(star->parsecs), MOST_APART_RAD), least = INFINITY;
    size_t best = SIZE_MAX, looks = 0;
    for (uint64_t x = grid_step(way.x - reach); x <= grid_step(way.x + reach); x++)
        for (uint64_t y = grid_step(way.y - reach); y <= grid_step(way.y + reach); y++)
            for (size_t at = first_from(m, grid_key(x, y, grid_step(way.z - reach)));
                 at < m->keyed_count && m->keyed[at].key <= grid_key(x, y, grid_step(way.z + reach)) &&
                 looks < MOST_LOOKS;
                 at++, looks++) {
                size_t index = m->keyed[at].index;
                const star_row *other = &m->old->items[index];
                double apart = vast_dvec3_length(dvec_sub(way, vast_dvec3_unit(other->parsecs))) / reach;
                double cost = apart + fmax(fabs(star->magnitude - other->magnitude), 0);
                if (!m->taken[index] && apart <= 1 && cost < least && likeness_of(star, other) >= wanted)
                    best = index, least = cost;
            }
    if (best != SIZE_MAX)
        take(m, fresh, best, wanted);
}

star_match *stars_match(const star_rows *fresh, const star_rows *old) {
    matching m = {.fresh = fresh,
                  .old = old,
                  .matches = allocate(fresh->count, sizeof *m.matches),
                  .taken = allocate(old->count, sizeof *m.taken),
                  .keyed = allocate(old->count, sizeof *m.keyed)};
    match_equal_keys(&m, row_key, STAR_SAME);
    for (star_likeness wanted = STAR_SAME; wanted > STAR_UNLIKE; wanted--) {
        sort_untaken(&m, direction_key);
        for (size_t i = 0; m.keyed_count && i < fresh->count; i++)
            if (!m.matches[i].likeness)
                match_in_the_sky(&m, i, wanted);
    }
    match_equal_keys(&m, name_key, STAR_PERHAPS_SAME);
    free(m.taken);
    free(m.keyed);
    return m.matches;
}
