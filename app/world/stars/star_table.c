#include "world/stars/star_table.h"
#include "base/number.h"
#include "base/vector.h"
#include "world/stars/gaia.h"
#include "world/table/table.h"
#include "world/text.h"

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
#define X_NAMES "x_pc,x_ly,x,x0"
#define SHORTEST_GAIA_ID 10 // In digits.
#define LONGEST_GAIA_ID 19
#define MOST_PLACE_GAP 0.1 // Of a star's distance, between two forms of its place.

// `--columns` can name those before RADIAN_ASCENSION.
enum {
    X,
    Y,
    Z,
    ASCENSION,
    DECLINATION,
    DISTANCE,
    PARALLAX,
    MAGNITUDE,
    GAIA_G,
    COLOUR,
    BP_RP,
    NAME,
    RADIAN_ASCENSION,
    RADIAN_DECLINATION,
    GAIA_BP,
    GAIA_RP,
    DESIGNATION,
    SOURCE_ID,
    EITHER,
    COLUMNS
};

static const table_column usual_columns[COLUMNS] = {
    [X] = {"x", X_NAMES, false},
    [Y] = {"y", "y_pc,y_ly,y,y0", false},
    [Z] = {"z", "z_pc,z_ly,z,z0", false},
    [ASCENSION] = {"ra", ASCENSION_NAMES, false},
    [DECLINATION] = {"dec", "dec,declination,de,dec_j2000,de_j2000,de_icrs", false},
    [DISTANCE] = {"distance", "dist_pc,distance_pc,dist_ly,distance_ly,dist,distance", false},
    [PARALLAX] = {"parallax", PARALLAX_NAMES, false},
    [MAGNITUDE] = {"mag", "vmag,mag,magnitude,apparent_magnitude", false},
    [GAIA_G] = {"g_mag", "phot_g_mean_mag,gmag", false},
    [COLOUR] = {"b_v", "b_v,ci,color_index,colour_index", false},
    [BP_RP] = {"bp_rp", "bp_rp", false},
    [NAME] = {"name", "name,proper,star,star_name", false},
    // HYG has these beside its hours and degrees.
    [RADIAN_ASCENSION] = {"ra", "ra_rad", false},
    [RADIAN_DECLINATION] = {"dec", "dec_rad", false},
    [GAIA_BP] = {"bp_rp", "phot_bp_mean_mag,bpmag", false},
    [GAIA_RP] = {"bp_rp", "phot_rp_mean_mag,rpmag", false},
    [DESIGNATION] = {"name", "designation,dr3_name", false},
    [SOURCE_ID] = {"name", "source_id", false},
    [EITHER] = {"ra", X_NAMES "," ASCENSION_NAMES, true}, // This finds the header, whichever form the table has.
};

// Two sets of columns that give one thing. A catalogue has a few rows where they differ, but with more the columns do
// not mean what their headers suggest.
typedef struct comparison {
    const char *what, *choice;
    double most_differing_share;
    size_t count, differing, first_line;
} comparison;

enum { AXES_AND_SKY, RADIANS_AND_DEGREES, DISTANCE_AND_PARALLAX, COMPARISONS };

static const comparison no_comparisons[COMPARISONS] = {
    [AXES_AND_SKY] = {.what = "x, y and z are not where ra, dec and the distance are",
                      .choice = "x=NAME or --columns ra=NAME",
                      .most_differing_share = 0.01},
    [RADIANS_AND_DEGREES] = {.what = "the direction in radians is not that of ra and dec",
                             .choice = "ra=NAME,dec=NAME",
                             .most_differing_share = 0.01},
    // For a far star, a good estimate of its distance is not the inverse of its parallax.
    [DISTANCE_AND_PARALLAX] = {.what = "the distance is not that of the parallax",
                               .choice = "distance=NAME or --columns parallax=NAME",
                               .most_differing_share = 0.5}};

typedef struct reading {
    const star_options *options;
    bool imported; // The file is the user's own.
    table_column columns[COLUMNS];
    char *chosen;
    star_rows *out;
    size_t rows, skipped;
    double per_parsec[COLUMNS], ascension_unit; // As the header gives them.
    double widest_bare_ascension;               // Of those whose unit is not known. Negative: there were none.
    comparison comparisons[COMPARISONS];
} reading;

static bool is(const char *option, const char *value) {
    return option && strcmp(option, value) == 0;
}

#define BIT(column) (UINT32_C(1) << (column))
#define AXES (BIT(X) | BIT(Y) | BIT(Z))
#define RADIANS (BIT(RADIAN_ASCENSION) | BIT(RADIAN_DECLINATION))
#define SKY (BIT(ASCENSION) | BIT(DECLINATION) | RADIANS | BIT(EITHER))

// The columns that are not read once --columns has named another for the same thing.
static const uint32_t rivals[COLUMNS] = {[X] = SKY,
                                         [Y] = SKY,
                                         [Z] = SKY,
                                         [ASCENSION] = AXES | RADIANS | BIT(EITHER),
                                         [DECLINATION] = AXES | RADIANS | BIT(EITHER),
                                         [DISTANCE] = BIT(PARALLAX),
                                         [PARALLAX] = BIT(DISTANCE),
                                         [MAGNITUDE] = BIT(GAIA_G),
                                         [GAIA_G] = BIT(MAGNITUDE),
                                         [BP_RP] = BIT(COLOUR) | BIT(GAIA_BP) | BIT(GAIA_RP),
                                         [NAME] = BIT(DESIGNATION) | BIT(SOURCE_ID)};

static bool choose_columns(reading *r, vast_error *error) {
    const star_options *o = r->options;
    if (o->ascension_unit && !is(o->ascension_unit, "deg") && !is(o->ascension_unit, "hours"))
        return fail_usage(error, "--ra is deg or hours, not \"%s\"", o->ascension_unit);
    memcpy(r->columns, usual_columns, sizeof usual_columns);
    uint32_t named = 0, dropped = 0;
    for (char *rest = r->chosen = o->columns ? memory_granted(strdup(o->columns)) : NULL; rest;) {
        char *header = strsep(&rest, ","), *label = strsep(&header, "=");
        size_t i = 0;
        while (i < RADIAN_ASCENSION && !is(label, usual_columns[i].label))
            i++;
        if (!header || i == RADIAN_ASCENSION)
            return fail_usage(error,
                              "--columns takes pairs such as ra=NAME, for x, y, z, ra, dec, distance, parallax, mag, "
                              "g_mag, b_v, bp_rp and name; not \"%s\"",
                              label);
        if (i == DISTANCE && table_header_is(header, PARALLAX_NAMES))
            i = PARALLAX;
        r->columns[i].names = header;
        r->columns[i].required = true;
        named |= BIT(i);
        dropped |= rivals[i];
    }
    for (size_t i = 0; i < COLUMNS; i++)
        if (dropped & ~named & BIT(i))
            r->columns[i] = (table_column){usual_columns[i].label, "", false};
    return true;
}

// NaN for a blank, even in a column that --columns named.
static bool read_number(table_row *row, size_t column, double limit, double *out, vast_error *error) {
    *out = NAN;
    TRY(table_is_blank(row->fields[column]) || table_number(row, column, out, error));
    return !(fabs(*out) > limit) ||
           fail(error, "\"%s\" is %s, which is past %.10g", row->headers[column], row->fields[column], limit);
}

static void compare(comparison *c, const table_row *row, bool agree) {
    c->count++;
    if (!agree && !c->differing++)
        c->first_line = row->line;
}

// How many of a column's unit make a parsec. Zero if it is no unit for stars.
static double units_a_parsec(const reading *r, const table_row *row, size_t column) {
    const char *header = row->headers[column], *declared = row->units[column];
    if (table_header_is(header, "x_ly,y_ly,z_ly,dist_ly,distance_ly") || table_header_is(declared, "lyr,ly"))
        return LIGHT_YEARS_A_PARSEC;
    if (table_header_is(header, "x_pc,y_pc,z_pc,dist_pc,distance_pc") || table_header_is(declared, "pc"))
        return 1;
    if (declared || table_unit(row, column) != 0)
        return is(declared, "kpc") ? 0.001 : 0;
    return r->options->unit_m > 0 ? METRES_A_PARSEC / r->options->unit_m : 1;
}

static bool read_parsecs(const reading *r, table_row *row, size_t column, double *out, vast_error *error) {
    double per_parsec = r->per_parsec[column];
    if (per_parsec == 0)
        return fail(error, "\"%s\" must be in parsecs or light years", row->headers[column]);
    TRY(read_number(row, column, FARTHEST_PC * per_parsec, out, error));
    *out /= per_parsec;
    return true;
}

// NaN if the row has none. Gaia's parallaxes of far stars scatter to below zero.
static bool read_distance(reading *r, table_row *row, double *out, vast_error *error) {
    const char *declared = row->units[PARALLAX];
    double parallax_mas;
    if (declared ? !is(declared, "mas") && !is(declared, "arcsec") : table_unit(row, PARALLAX) != 0)
        return fail(error, "\"%s\" must be in milliarcseconds", row->headers[PARALLAX]);
    TRY(read_parsecs(r, row, DISTANCE, out, error) && read_number(row, PARALLAX, 1e6, &parallax_mas, error));
    parallax_mas *= is(declared, "arcsec") ? 1000 : 1;
    double by_parallax = parallax_mas > 1000 / FARTHEST_PC ? 1000 / parallax_mas : NAN;
    if (!(*out > 0))
        *out = by_parallax;
    else if (!isnan(by_parallax))
        compare(&r->comparisons[DISTANCE_AND_PARALLAX], row, *out < 2 * by_parallax && by_parallax < 2 * *out);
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
    const char *const *headers = row->headers;
    if (table_unit(row, ASCENSION) != 0)
        return table_unit(row, ASCENSION);
    if (table_header_is(headers[ASCENSION], HOUR_NAMES) || table_header_is(row->units[ASCENSION], "h,hourangle"))
        return DEGREES_AN_HOUR;
    if (r->options->ascension_unit)
        return is(r->options->ascension_unit, "hours") ? DEGREES_AN_HOUR : 1;
    return 0;
}

static vast_dvec3 direction_at(double ascension, double declination) {
    return (vast_dvec3){cos(declination) * cos(ascension), cos(declination) * sin(ascension), sin(declination)};
}

// Where a row's ra and dec point. NaN if it has none.
typedef struct sky_point {
    vast_dvec3 way;
    vast_dvec3 in_hours;   // The same, unless ra may be either hours or degrees.
    double bare_ascension; // In that case, its number. Otherwise negative.
} sky_point;

static bool points_at(const sky_point *point, vast_dvec3 way) {
    return fmin(vast_dvec3_length(dvec_sub(point->way, way)), vast_dvec3_length(dvec_sub(point->in_hours, way))) <
           MOST_PLACE_GAP;
}

static bool read_degrees(const reading *r, table_row *row, sky_point *out, vast_error *error) {
    const char *field = row->fields[ASCENSION];
    double unit = r->ascension_unit, north_unit = table_unit(row, DECLINATION), ascension, declination;
    if (unit == 0 && table_sexagesimal(field, &(double){0}))
        unit = strchr(field, 'd') || strstr(field, "°") ? 1 : DEGREES_AN_HOUR;
    // Gaia's are degrees.
    if (unit == 0 && (row->headers[SOURCE_ID] || row->headers[GAIA_G] || row->headers[BP_RP]) && row->headers[PARALLAX])
        unit = 1;
    TRY(read_angle(row, ASCENSION, unit != 0 ? unit : 1, 360, &ascension, error) &&
        read_angle(row, DECLINATION, north_unit != 0 ? north_unit : 1, 90, &declination, error));
    out->way = out->in_hours = direction_at(ascension, declination);
    out->bare_ascension = unit == 0 ? fabs(ascension) / DEGREE : -1;
    if (unit == 0)
        out->in_hours = direction_at(ascension * DEGREES_AN_HOUR, declination);
    return true;
}

static bool read_sky_point(reading *r, table_row *row, sky_point *out, vast_error *error) {
    double ascension, declination;
    TRY(read_degrees(r, row, out, error) && read_number(row, RADIAN_ASCENSION, 6.2832, &ascension, error) &&
        read_number(row, RADIAN_DECLINATION, 1.5708, &declination, error));
    if (isnan(ascension + declination))
        return true;
    vast_dvec3 way = direction_at(ascension, declination);
    if (!isnan(out->way.x))
        compare(&r->comparisons[RADIANS_AND_DEGREES], row, points_at(out, way));
    *out = (sky_point){way, way, -1};
    return true;
}

// Zero if the row has none.
static bool read_place(reading *r, table_row *row, vast_dvec3 *out, vast_error *error) {
    double distance;
    sky_point point;
    TRY(read_parsecs(r, row, X, &out->x, error) && read_parsecs(r, row, Y, &out->y, error) &&
        read_parsecs(r, row, Z, &out->z, error) && read_distance(r, row, &distance, error) &&
        read_sky_point(r, row, &point, error));
    int given = !isnan(out->x) + !isnan(out->y) + !isnan(out->z);
    if (row->headers[X] && row->headers[Y] && row->headers[Z] && given % 3)
        return fail(error, "it has some of x, y and z, but not all; is the file cut off?");
    if (given < 3 || distance == HYG_UNKNOWN_PC)
        *out = (vast_dvec3){0};
    if (isnan(point.way.x) || distance == HYG_UNKNOWN_PC)
        return true;
    double length = vast_dvec3_length(*out);
    if (length >= NEAREST_PC)
        compare(&r->comparisons[AXES_AND_SKY], row,
                points_at(&point, vast_dvec3_unit(*out)) && !(fabs(distance - length) > MOST_PLACE_GAP * length));
    else if (distance > 0) {
        *out = dvec_scale(point.way, distance);
        r->widest_bare_ascension = fmax(r->widest_bare_ascension, point.bare_ascension);
    }
    return true;
}

static bool read_light(table_row *row, star_row *star, vast_error *error) {
    double g, bp, rp, bp_rp;
    TRY(read_number(row, MAGNITUDE, 40, &star->magnitude, error) &&
        read_number(row, COLOUR, 10, &star->colour, error) && read_number(row, GAIA_G, 30, &g, error) &&
        read_number(row, GAIA_BP, 40, &bp, error) && read_number(row, GAIA_RP, 40, &rp, error) &&
        read_number(row, BP_RP, 40, &bp_rp, error));
    bp_rp = isnan(bp_rp) ? bp - rp : bp_rp;
    if (isnan(star->magnitude))
        star->magnitude = gaia_visual_magnitude(g, bp_rp);
    if (isnan(star->colour))
        star->colour = gaia_colour_index(bp_rp);
    return true;
}

// A star may be called Nan.
static bool is_nameless(const char *field) {
    return !*field || is(field, "nan") || is(field, "NaN") || is(field, "null") || is(field, "NULL") || is(field, "--");
}

static bool read_name(const reading *r, const table_row *row, star_row *star, vast_error *error) {
    const char *name = row->fields[NAME], *id = row->fields[SOURCE_ID];
    char numbered[STAR_TEXT_SIZE] = "";
    // A spreadsheet rounds such a number, and then writes it with an exponent.
    size_t digits = strspn(id, "0123456789");
    if (digits >= SHORTEST_GAIA_ID && digits <= LONGEST_GAIA_ID && (!id[digits] || is(id + digits, ".0")))
        snprintf(numbered, sizeof numbered, "Gaia %.*s", (int)digits, id);
    if (r->imported && is_nameless(name))
        name = is_nameless(row->fields[DESIGNATION]) ? numbered : row->fields[DESIGNATION];
    return text_name(table_text(name), star->name, sizeof star->name, error);
}

static bool read_header(reading *r, const table_row *row, vast_error *error) {
    const char *const *headers = row->headers;
    for (size_t i = 0; i < COLUMNS; i++)
        r->per_parsec[i] = units_a_parsec(r, row, i);
    r->ascension_unit = ascension_unit(r, row);
    return (headers[X] && headers[Y] && headers[Z]) ||
           (headers[ASCENSION] && headers[DECLINATION] && (headers[DISTANCE] || headers[PARALLAX])) ||
           fail(error, "stars need the columns x, y and z, or ra, dec and distance; name them with --columns");
}

static bool read_row(void *user, table_row *row, vast_error *error) {
    reading *r = user;
    star_row star = {0};
    TRY((r->rows++ || read_header(r, row, error)) && read_place(r, row, &star.parsecs, error));
    if (vast_dvec3_length(star.parsecs) < NEAREST_PC) {
        r->skipped++;
        return true;
    }
    TRY(read_light(row, &star, error) && read_name(r, row, &star, error));
    PUSH(*r->out, star);
    return r->out->count <= MOST_STARS || fail(error, "a world may have %d stars", MOST_STARS);
}

static bool judge(const reading *r, const char *file, vast_error *error) {
    for (const comparison *c = r->comparisons; c < r->comparisons + COMPARISONS; c++) {
        if ((double)c->differing > c->most_differing_share * (double)c->count)
            return fail(error, "%s, line %zu: %s, in %zu of %zu rows; choose with --columns %s", file, c->first_line,
                        c->what, c->differing, c->count, c->choice);
        if (c->differing && r->imported)
            notice("%s, line %zu: %s, in %zu of %zu rows; the former is used", file, c->first_line, c->what,
                   c->differing, c->count);
    }
    return r->widest_bare_ascension < 0 || r->widest_bare_ascension > 24 ||
           fail(error, "no right ascension in %s is past 24, so they may be hours; give --ra hours or --ra deg", file);
}

static bool read_table(reading r, const char *file, const void *data, size_t size, size_t *skipped, vast_error *error) {
    r.widest_bare_ascension = -1;
    memcpy(r.comparisons, no_comparisons, sizeof no_comparisons);
    bool ok = choose_columns(&r, error) &&
              (r.imported ? table_import(file, &(table_options){.encoding = r.options->encoding}, r.columns, COLUMNS,
                                         read_row, &r, error)
               : data     ? table_read_bytes(file, data, size, r.columns, COLUMNS, read_row, &r, error)
                          : table_read(file, r.columns, COLUMNS, read_row, &r, error)) &&
              judge(&r, file, error);
    free(r.chosen);
    *skipped = r.skipped;
    return ok;
}

bool star_table_import(const char *file, const star_options *options, star_rows *out, size_t *skipped,
                       vast_error *error) {
    return read_table((reading){.options = options, .imported = true, .out = out}, file, NULL, 0, skipped, error);
}

bool star_table_read(const char *file, const void *data, size_t size, const star_options *options, star_rows *out,
                     size_t *skipped, vast_error *error) {
    return read_table((reading){.options = options, .out = out}, file, data, size, skipped, error);
}

void star_line_write(FILE *out, const star_row *star) {
    const double numbers[] = {star->parsecs.x, star->parsecs.y, star->parsecs.z, star->magnitude, star->colour};
    table_write_text(out, star->name);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        fprintf(out, ",%s", isnan(numbers[i]) ? "" : number_format(numbers[i]).text);
    fputc('\n', out);
}
