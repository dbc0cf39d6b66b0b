#include "scenes/galaxy/cosmos/catalogue.h"
#include "base/number.h"

#define USUAL_MAGNITUDE 6.0

static vast_result find_table(vast_pack *pack, vast_file *file, vast_error *error) {
    vast_cell_key cell = vast_cell_key_named(STAR_CELL);
    return vast_pack_file(pack, &cell, STAR_FILE, file, error);
}

bool catalogue_is_in(vast_pack *pack) {
    vast_file file;
    return find_table(pack, &file, NULL) != VAST_ERR_NOT_FOUND;
}

// Ballesteros, "New insights into black bodies", 2012.
static double kelvin_of(double colour) {
    double index = 0.92 * clamp(colour, -0.4, 2.5);
    return isnan(colour) ? SUN_KELVIN : 4600 * (1 / (index + 1.7) + 1 / (index + 0.62));
}

static void place_stars(catalogue *c) {
    size_t count = c->rows.count;
    c->list = (star_list){allocate(count + 1, sizeof(star)), count};
    for (size_t i = 0; i < count; i++) {
        const star_row *row = &c->rows.items[i];
        vast_dvec3 from_sun = dvec_scale(spiral_from_equatorial(row->parsecs), PARSEC_M / LIGHT_YEAR_M);
        double magnitude = isnan(row->magnitude) ? USUAL_MAGNITUDE : fmax(row->magnitude, -5);
        c->list.stars[i] = (star){vast_hash(0, &row->parsecs, sizeof row->parsecs), row->name,
                                  (float)(vast_dvec3_length(from_sun) * pow(10, (FAINTEST_MAGNITUDE - magnitude) / 5)),
                                  (float)kelvin_of(row->colour), dvec_add(SUN_PLACE_LY, from_sun)};
    }
}

bool catalogue_open(catalogue *c, const world_reader *worlds, const char *target, vast_error *error) {
    vast_pack *pack;
    vast_file file;
    TRY(worlds->open(worlds->user, target, &pack, error));
    bool ok = (catalogue_is_in(pack) || fail(error, "%s has no stars; add some with `vast import stars`", target)) &&
              find_table(pack, &file, error) == VAST_OK && worlds->read_stars(&file, &c->rows, error);
    vast_pack_close(pack);
    if (ok)
        place_stars(c);
    return ok;
}

void catalogue_close(catalogue *c) {
    free(c->rows.items);
    free(c->list.stars);
}
