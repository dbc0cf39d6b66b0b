// What a table's headers and fields mean.
#include "base/number.h"
#include "world/table/table.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

static const struct {
    const char *names;
    double size;
} units[] = {{"m,metres,meters", 1},
             {"cm", 0.01},
             {"ft,feet", 0.3048},
             {"usft,ftus", 1200.0 / 3937},
             {"deg,degrees,dd,\xc2\xb0", 1},
             {"rad,radians", 180 / M_PI}};

static const char no_break_space[] = "\xc2\xa0", narrow_space[] = "\xe2\x80\xaf", minus_sign[] = "\xe2\x88\x92";

static bool take(const char **text, const char *start) {
    size_t length = strlen(start);
    if (strncmp(*text, start, length) != 0)
        return false;
    *text += length;
    return true;
}

// A comma is filler in a header such as "lat, lon", and stands between the names that it is matched to.
#define NAME_FILLER " \r\n_-.#*:/()[]"
#define HEADER_FILLER NAME_FILLER ","

static const char *skip_filler(const char *text, const char *filler) {
    do
        text += strspn(text, filler);
    while (take(&text, no_break_space));
    return text;
}

// What is left of `header` after the first of `names`, or NULL if it does not start so.
static const char *after_name(const char *header, const char *names) {
    header = skip_filler(header, HEADER_FILLER);
    for (names = skip_filler(names, NAME_FILLER); *names && *names != ',';
         names = skip_filler(names + 1, NAME_FILLER)) {
        if (tolower((unsigned char)*header) != tolower((unsigned char)*names))
            return NULL;
        header = skip_filler(header + 1, HEADER_FILLER);
    }
    return header;
}

static const char *next_name(const char *names) {
    const char *comma = strchr(names, ',');
    return comma ? comma + 1 : NULL;
}

static double unit_named(const char *text) {
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (const char *name = units[i].names; name; name = next_name(name)) {
            const char *rest = after_name(text, name);
            if (rest && !*rest)
                return units[i].size;
        }
    return 0;
}

static size_t match(const char *header, const char *names, double *unit) {
    for (size_t rank = 1; header && *header && names; names = next_name(names), rank++) {
        const char *rest = after_name(header, names);
        *unit = rest && *rest ? unit_named(rest) : 0;
        if (rest && (!*rest || *unit > 0))
            return rank;
    }
    *unit = 0;
    return 0;
}

size_t table_header_rank(const char *header, const char *names) {
    return match(header, names, &(double){0});
}

bool table_header_is(const char *header, const char *names) {
    return table_header_rank(header, names) > 0;
}

double table_header_unit(const char *header, const char *names) {
    double unit;
    match(header, names, &unit);
    return unit;
}

double table_unit(const table_row *row, size_t column) {
    double unit = table_header_unit(row->headers[column], row->columns[column].names);
    return unit == 0 && row->units[column] ? unit_named(row->units[column]) : unit;
}

// As R, pandas, NumPy, Astropy, SQL, Excel and C libraries write it.
bool table_is_blank(const char *field) {
    static const char *const words[] = {"",     "NA",  "N/A",  "#N/A", "<NA>", "NULL", "<Null>",    "\\N",
                                        "None", "NaN", "-NaN", "+NaN", "-",    "--",   "-nan(ind)", "nan(ind)"};
    if (isdigit((unsigned char)field[*field == '-']))
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(field, words[i]) == 0)
            return true;
    return false;
}

// Spells the minus sign and every kind of space in ASCII. False if it is too long for a number.
static bool copy_plainly(const char *field, char *copy, size_t size) {
    for (size_t length = 0; length < size; length++) {
        bool space = take(&field, no_break_space) || take(&field, narrow_space) || (length && take(&field, "'"));
        copy[length] = space ? ' ' : take(&field, minus_sign) ? '-' : *field++;
        if (!copy[length])
            return true;
    }
    return false;
}

// Whether the whole part is in threes, as in 4,308,573, with `mark` between them. Gives where that part ends.
static char *after_groups(char *text, char mark) {
    static const char digits[] = "0123456789";
    text += *text == '-' || *text == '+';
    size_t lead = strspn(text, digits);
    if (!lead || lead > 3 || *text == '0' || text[lead] != mark)
        return NULL;
    for (text += lead; *text == mark; text += 4)
        if (strspn(text + 1, digits) != 3)
            return NULL;
    return text;
}

static char other_mark(char mark) {
    return mark == ',' ? '.' : ',';
}

// Takes out the marks between thousands, and leaves a point before the decimals. False if a mark could be either.
static bool settle_marks(table_row *row, char *text) {
    char *first = strpbrk(text, ",. ");
    if (!first)
        return true;
    char mark = *first, *end = after_groups(text, mark);
    bool alone = end && mark != ' ' && end == first + 4 && *end != other_mark(mark) &&
                 !(row->grouped && mark != row->decimal_mark);
    // Between commas, a quoted "1,234" is as likely a thousand as a fraction.
    if (alone && mark == ',' && row->separator == ',' && !row->decimal_mark)
        return false;
    char decimal = mark;
    if (end && !alone) {
        decimal = mark == ' ' ? *end : other_mark(mark);
        row->grouped |= mark != ' ';
        char *to = text;
        for (const char *from = text; *from; from++)
            if (from >= end || *from != mark)
                *to++ = *from;
        *to = 0;
    }
    if (decimal != ',' && decimal != '.')
        return true;
    if (row->decimal_mark && row->decimal_mark != decimal)
        return false;
    row->decimal_mark = decimal;
    char *point = strchr(text, decimal);
    if (point)
        *point = '.';
    return true;
}

bool table_number(table_row *row, size_t column, double *out, vast_error *error) {
    const char *field = row->fields[column], *header = row->headers[column];
    *out = NAN;
    if (table_is_blank(field))
        return !row->columns[column].required || fail(error, "\"%s\" has no value", header);
    char copy[64];
    bool fits = copy_plainly(field, copy, sizeof copy);
    if (fits && !(row->exact >> column & 1) && !settle_marks(row, copy))
        return fail(error,
                    "\"%s\" is \"%s\", whose mark may be for thousands or for decimals; save every number with one "
                    "decimal mark and none for thousands",
                    header, field);
    return (fits && number_parse(copy, out)) ||
           fail(error, "\"%s\" is \"%.80s\", which is not a plain finite number", header, field);
}

bool table_sexagesimal(const char *field, double *out) {
    static const char marks[] = " :hmsd\"°′″";
    char copy[64] = {0}, *rest = copy;
    TRY(copy_plainly(field, copy, sizeof copy));
    double sign = *rest == '-' ? -1 : 1, parts[3] = {0};
    rest += *rest == '-' || *rest == '+';
    size_t count = 0;
    for (; *rest && count < COUNT_OF(parts); count++) {
        char number[sizeof copy] = {0};
        size_t length = strspn(rest, "0123456789.,");
        for (size_t i = 0; i < length; i++)
            number[i] = rest[i] == ',' ? '.' : rest[i];
        TRY(number_parse(number, &parts[count]));
        rest += length + strspn(rest + length, marks);
    }
    *out = sign * (parts[0] + parts[1] / 60 + parts[2] / 3600);
    return !*rest && count > 1 && parts[0] == floor(parts[0]) && parts[1] < 60 && parts[2] <= 60;
}

static bool starts_formula(const char *text) {
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r\n", *text);
}

void table_write_text(FILE *out, const char *text) {
    // At the start of a line, these would be taken for git's markers.
    if (!starts_formula(text) && !strpbrk(text, ",;\"\t\r\n") && !strspn(text, "<>|")) {
        fputs(text, out);
        return;
    }
    path guarded = path_format("%s%s", starts_formula(text) ? "'" : "", text);
    csv_fwrite(out, guarded.text, strlen(guarded.text));
}

const char *table_text(const char *field) {
    return field + (*field == '\'' && starts_formula(field));
}
