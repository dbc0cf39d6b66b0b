#include "world/import/star_table.h"
#include "base/number.h"
#include "base/text.h"
#include "base/vector.h"
#include "world/table/table.h"

#include <string.h>

#define LIGHT_YEARS_A_PARSEC 3.2615637771674336
#define METRES_A_PARSEC 3.0856775814913673e16
#define DEGREES_AN_HOUR 15
#define FARTHEST_PC 1e6
#define NEAREST_PC 0.01 // Anything nearer is a catalogue's row for the Sun.
#define HYG_UNKNOWN_PC 100000.0
#define HOUR_NAMES "ra_h,ra_hr,ra_hours"
#define PARALLAX_NAMES "parallax_mas,parallax,plx"
#define ASCENSION_NAMES "ra,right_ascension,ra_j2000,ra_icrs," HOUR_NAMES
#define X_NAMES "x_pc,x_ly,x"

enum { X, Y, Z, ASCENSION, DECLINATION, DISTANCE, MAGNITUDE, COLOUR, NAME, EITHER, COLUMNS };

static const table_column usual_columns[COLUMNS] = {
    {"x", X_NAMES, false},
    {"y", "y_pc,y_ly,y", false},
    {"z", "z_pc,z_ly,z", false},
    {"ra", ASCENSION_NAMES, false},
    {"dec", "dec,declination,de,dec_j2000,de_j2000,de_icrs", false},
    {"distance", "dist_pc,distance_pc,dist_ly,distance_ly,dist,distance," PARALLAX_NAMES, false},
    {"mag", "vmag,mag,magnitude,apparent_magnitude,phot_g_mean_mag", false},
    {"b_v", "b_v,ci,color_index,colour_index", false},
    {"name", "name,proper,star,star_name", false},
    {"ra", X_NAMES "," ASCENSION_NAMES, true}, // This finds the header, whichever form the table has.
};

typedef struct reading {
    const star_options *options;
    table_column columns[COLUMNS];
    char *chosen;
    star_rows *out;
    size_t skipped;
    double widest_bare_ascension; // Of those whose unit is not known. Negative: there were none.
} reading;

static bool is(const char *option, const char *value) {
    return option && strcmp(option, value) == 0;
}

static bool choose_columns(reading *r, vast_error *error) {
    const star_options *o = r->options;
    if (o->ascension_unit && !is(o->ascension_unit, "deg") && !is(o->ascension_unit, "hours"))
        return fail_usage(error, "--ra is deg or hours, not \"%s\"", o->ascension_unit);
    memcpy(r->columns, usual_columns, sizeof usual_columns);
    for (char *rest = r->chosen = o->columns ? memory_granted(strdup(o->columns)) : NULL; rest;) {
        char *header = strsep(&rest, ","), *label = strsep(&header, "=");
        size_t i = 0;
        while (i < EITHER && !is(label, usual_columns[i].label))
            i++;
        if (!header || i == EITHER)
            return fail_usage(error,
                              "--columns takes pairs such as ra=NAME, for x, y, z, ra, dec, distance, mag, b_v and "
                              "name; not \"%s\"",
                              label);
        r->columns[i].names = header;
        r->columns[i].required = true;
        r->columns[EITHER].required &= i > DECLINATION;
    }
    return true;
}

// NaN for a blank, even in a column that --columns named.
static bool read_number(table_row *row, size_t column, double limit, double *out, vast_error *error) {
    *out = NAN;
    TRY(!*row->fields[column] || table_number(row, column, out, error));
    return !(fabs(*out) > limit) ||
           fail(error, "\"%s\" is %s, which is past %.10g", row->headers[column], row->fields[column], limit);
}

static bool read_parsecs(const reading *r, table_row *row, size_t column, double *out, vast_error *error) {
    const char *header = row->headers[column];
    double per_parsec = r->options->unit_m > 0 ? METRES_A_PARSEC / r->options->unit_m : 1;
    if (table_header_is(header, "x_ly,y_ly,z_ly,dist_ly,distance_ly"))
        per_parsec = LIGHT_YEARS_A_PARSEC;
    else if (table_header_is(header, "x_pc,y_pc,z_pc,dist_pc,distance_pc," PARALLAX_NAMES))
        per_parsec = 1;
    if (header && table_unit(row, column) != 0)
        return fail(error, "\"%s\" must be in parsecs or light years", header);
    TRY(read_number(row, column, FARTHEST_PC * per_parsec, out, error));
    if (table_header_is(header, PARALLAX_NAMES))
        *out = *out > 1000 / FARTHEST_PC ? 1000 / *out : NAN;
    else
        *out /= per_parsec;
    return true;
}

// `unit` is in degrees.
static bool read_angle(table_row *row, size_t column, double unit, double limit_deg, double *radians,
                       vast_error *error) {
    double given;
    if (!table_sexagesimal(row->fields[column], &given))
        TRY(read_number(row, column, INFINITY, &given, error));
    *radians = given * (unit * DEGREE);
    return !(fabs(given) > limit_deg / unit) || fail(error, "\"%s\" is %s, which is past %.10g", row->headers[column],
                                                     row->fields[column], limit_deg / unit);
}

// In degrees. Zero: nothing says.
static double ascension_unit(const reading *r, const table_row *row) {
    const char *field = row->fields[ASCENSION];
    if (table_unit(row, ASCENSION) != 0)
        return table_unit(row, ASCENSION);
    if (table_header_is(row->headers[ASCENSION], HOUR_NAMES))
        return DEGREES_AN_HOUR;
    if (r->options->ascension_unit)
        return is(r->options->ascension_unit, "hours") ? DEGREES_AN_HOUR : 1;
    if (table_sexagesimal(field, &(double){0}))
        return strchr(field, 'd') || strstr(field, "°") ? 1 : DEGREES_AN_HOUR;
    return 0;
}

static bool read_direction(reading *r, table_row *row, vast_dvec3 *out, vast_error *error) {
    double unit = ascension_unit(r, row), north_unit = table_unit(row, DECLINATION), ascension, declination;
    TRY(read_angle(row, ASCENSION, unit != 0 ? unit : 1, 360, &ascension, error) &&
        read_angle(row, DECLINATION, north_unit != 0 ? north_unit : 1, 90, &declination, error));
    if (isnan(ascension + declination))
        return fail(error, "it has a distance, but no right ascension and declination");
    if (unit == 0)
        r->widest_bare_ascension = fmax(r->widest_bare_ascension, fabs(ascension) / DEGREE);
    *out = (vast_dvec3){cos(declination) * cos(ascension), cos(declination) * sin(ascension), sin(declination)};
    return true;
}

// Zero if the row has no distance.
static bool read_place(reading *r, table_row *row, vast_dvec3 *out, vast_error *error) {
    const char *const *headers = row->headers;
    bool cartesian = headers[X] && headers[Y] && headers[Z];
    if (!cartesian && !(headers[ASCENSION] && headers[DECLINATION] && headers[DISTANCE]))
        return fail(error, "stars need the columns x, y and z, or ra, dec and distance; name them with --columns");
    double distance;
    TRY(read_parsecs(r, row, X, &out->x, error) && read_parsecs(r, row, Y, &out->y, error) &&
        read_parsecs(r, row, Z, &out->z, error) && read_parsecs(r, row, DISTANCE, &distance, error));
    int given = !isnan(out->x) + !isnan(out->y) + !isnan(out->z);
    if (cartesian && given % 3)
        return fail(error, "it has some of x, y and z, but not all; is the file cut off?");
    if (given == 3 && distance != HYG_UNKNOWN_PC)
        return true;
    *out = (vast_dvec3){0};
    if (!(distance > 0) || distance == HYG_UNKNOWN_PC)
        return true;
    TRY(read_direction(r, row, out, error));
    *out = dvec_scale(*out, distance);
    return true;
}

static bool read_row(void *user, table_row *row, vast_error *error) {
    reading *r = user;
    star_row star = {0};
    TRY(read_place(r, row, &star.parsecs, error) && read_number(row, MAGNITUDE, 40, &star.magnitude, error) &&
        read_number(row, COLOUR, 10, &star.colour, error));
    if (dvec_length(star.parsecs) < NEAREST_PC) {
        r->skipped++;
        return true;
    }
    TRY(text_name(table_text(row->fields[NAME]), star.name, sizeof star.name, error));
    PUSH(*r->out, star);
    return r->out->count <= MOST_STARS || fail(error, "a world may have %d stars", MOST_STARS);
}

bool star_table_read(const char *file, const void *data, size_t size, const star_options *options, star_rows *out,
                     size_t *skipped, vast_error *error) {
    reading r = {.options = options, .out = out, .widest_bare_ascension = -1};
    bool ok =
        choose_columns(&r, error) && (data ? table_read_bytes(file, data, size, r.columns, COLUMNS, read_row, &r, error)
                                           : table_read(file, r.columns, COLUMNS, read_row, &r, error));
    free(r.chosen);
    *skipped = r.skipped;
    if (ok && r.widest_bare_ascension >= 0 && r.widest_bare_ascension <= 24)
        return fail(error, "no right ascension in %s is past 24, so they may be hours; give --ra hours or --ra deg",
                    file);
    return ok;
}
