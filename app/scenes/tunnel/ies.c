#include "scenes/tunnel/ies.h"
#include "base/files.h"
#include "base/number.h"

#include <string.h>

// The last is the mark with which DOS ended a file.
#define SEPARATORS " \t\r\n,\x1a"
#define DEGREES (180 / M_PI)
#define MOST_CANDELAS 1e12

// The numbers that stand before the angles.
enum { MULTIPLIER = 2, VERTICAL_COUNT, HORIZONTAL_COUNT, TYPE, BALLAST_FACTOR = 10, HEADER_NUMBERS = 13 };

typedef struct reader {
    const char *start, *next;
} reader;

static int line_of(const reader *r) {
    int line = 1;
    for (const char *c = r->start; c < r->next; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return line;
}

// False at the end, or at a word that is no number. Then `next` is at that word.
static bool take_number(reader *r, double *out) {
    r->next += strspn(r->next, SEPARATORS);
    char word[64];
    size_t length = strcspn(r->next, SEPARATORS);
    if (length >= sizeof word)
        return false;
    memcpy(word, r->next, length);
    word[length] = 0;
    TRY(number_parse(word, out));
    r->next += length;
    return true;
}

static bool read_numbers(reader *r, double *out, size_t count, const char *what, vast_error *error) {
    for (size_t i = 0; i < count; i++) {
        double value;
        if (!take_number(r, &value))
            return *r->next ? fail(error, "line %d has something that is no number among the %s", line_of(r), what)
                            : fail(error, "it is cut off: it has %zu of its %zu %s", i, count, what);
        if (out)
            out[i] = value;
    }
    return true;
}

static bool read_count(double value, size_t least, const char *what, size_t *out, vast_error *error) {
    if (value < (double)least || value > IES_MOST_ANGLES || value != floor(value))
        return fail(error, "it gives the number of %s as %g, which must be from %zu to %d", what, value, least,
                    IES_MOST_ANGLES);
    *out = (size_t)value;
    return true;
}

// Tilt only scales the whole output of a lamp, so it is passed over, and a tilt file is never opened.
static bool skip_labels_and_tilt(reader *r, vast_error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(r->next, byte_order_mark, strlen(byte_order_mark)) == 0)
        r->next += strlen(byte_order_mark);
    for (bool found = false; !found;) {
        r->next += strspn(r->next, " \t\r\n");
        if (!*r->next)
            return fail(error, "it has no TILT= line, so it is no IES LM-63 file");
        char value[16] = "", line[64] = "";
        size_t length = strcspn(r->next, "\r\n");
        memcpy(line, r->next, length < sizeof line ? length : sizeof line - 1);
        r->next += length;
        found = strncasecmp(line, "TILT", 4) == 0 && sscanf(line + 4, " =%15s", value) == 1;
        if (strcasecmp(value, "INCLUDE") == 0) {
            double heading[2];
            size_t count;
            return read_numbers(r, heading, 2, "numbers that describe the tilt", error) &&
                   read_count(heading[1], 0, "tilt angles", &count, error) &&
                   read_numbers(r, NULL, 2 * count, "tilt angles and factors", error);
        }
    }
    return true;
}

static bool read_angles(reader *r, double *angles, size_t count, double least, double most, const char *what,
                        vast_error *error) {
    TRY(read_numbers(r, angles, count, what, error));
    for (size_t i = 0; i < count; i++) {
        if (angles[i] < least || angles[i] > most)
            return fail(error, "its %s must be from %g to %g, and one is %g", what, least, most, angles[i]);
        // A half that is symmetric about the 90° plane may be given as 270, ..., 0, ..., 90.
        if (i && most == 360 && angles[i] + 180 < angles[i - 1] && angles[i] < angles[0])
            angles[i] += 360;
        if (i && angles[i] <= angles[i - 1])
            return fail(error, "its %s must rise, and %g follows %g", what, angles[i], angles[i - 1]);
    }
    return true;
}

static bool read_candelas(reader *r, ies_profile *p, double scale, vast_error *error) {
    size_t count = p->vertical_count * p->horizontal_count;
    TRY(read_numbers(r, p->candelas, count, "candela values", error));
    if (take_number(r, &(double){0}))
        return fail(error, "line %d has more numbers than its counts of angles call for", line_of(r));
    double least = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, p->candelas[i]);
        most = fmax(most, p->candelas[i]);
        p->candelas[i] = fmax(p->candelas[i], 0) * scale;
    }
    // A photometer's noise leaves a dark direction a little below zero.
    if (-least > most / 100)
        return fail(error, "it has a negative candela value, %g", least);
    if (!(most * scale <= MOST_CANDELAS))
        return fail(error, "it is brighter than %g candelas", MOST_CANDELAS);
    return most * scale > 0 || fail(error, "all its candela values are zero");
}

static bool read_profile(reader *r, size_t size, ies_profile *p, vast_error *error) {
    double header[HEADER_NUMBERS];
    TRY(read_numbers(r, header, HEADER_NUMBERS, "numbers that describe the lamp", error));
    TRY(read_count(header[VERTICAL_COUNT], 1, "vertical angles", &p->vertical_count, error) &&
        read_count(header[HORIZONTAL_COUNT], 1, "horizontal angles", &p->horizontal_count, error));
    if (header[TYPE] != IES_TYPE_C && header[TYPE] != IES_TYPE_B && header[TYPE] != IES_TYPE_A)
        return fail(error, "its photometric type is %g, and must be 1, 2 or 3", header[TYPE]);
    if (header[MULTIPLIER] <= 0)
        return fail(error, "its candela multiplier is %g, and must be positive", header[MULTIPLIER]);
    size_t count = p->vertical_count * p->horizontal_count;
    if (count > size)
        return fail(error, "it is cut off: it is too short for its %zu candela values", count);
    p->type = (ies_type)header[TYPE];
    p->verticals = allocate(p->vertical_count + p->horizontal_count + count, sizeof(double));
    p->horizontals = p->verticals + p->vertical_count;
    p->candelas = p->horizontals + p->horizontal_count;
    bool polar = p->type == IES_TYPE_C;
    return read_angles(r, p->verticals, p->vertical_count, polar ? 0 : -180, 180, "vertical angles", error) &&
           read_angles(r, p->horizontals, p->horizontal_count, -180, polar ? 360 : 180, "horizontal angles", error) &&
           (polar || p->horizontals[0] <= 0 ||
            fail(error, "its horizontal angles start at %g, and must start at 0 or below", p->horizontals[0])) &&
           read_candelas(r, p, header[MULTIPLIER] * (header[BALLAST_FACTOR] > 0 ? header[BALLAST_FACTOR] : 1), error);
}

// Commas may part numbers too, so 1,5 reads as two, and what then goes wrong would hide the cause.
static bool has_decimal_commas(const char *numbers) {
    const char *comma = strchr(numbers, ',');
    return comma && comma[1] >= '0' && comma[1] <= '9' && !strchr(numbers, '.');
}

static bool parse_ascii(const char *text, ies_profile *out, vast_error *error) {
    reader r = {text, text};
    TRY(skip_labels_and_tilt(&r, error));
    const char *numbers = r.next;
    ies_profile made = {0};
    if (read_profile(&r, strlen(text), &made, error)) {
        *out = made;
        return true;
    }
    ies_destroy(&made);
    return has_decimal_commas(numbers) ? blame(error, "it may have decimal commas, where IES needs points") : false;
}

// Only the labels go beyond ASCII, so of UTF-16 the low bytes are enough.
static char *from_utf16(const char *text, size_t size) {
    char *ascii = allocate(size / 2, 1);
    size_t low = text[0] == '\xfe';
    for (size_t i = 1; i < size / 2; i++)
        ascii[i - 1] = (char)(text[2 * i + 1 - low] ? '?' : text[2 * i + low]);
    return ascii;
}

bool ies_parse(const char *text, size_t size, ies_profile *out, vast_error *error) {
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        char *ascii = from_utf16(text, size);
        bool ok = parse_ascii(ascii, out, error);
        free(ascii);
        return ok;
    }
    // Zeros may pad its end.
    for (size_t i = strlen(text); i < size; i++)
        if (text[i])
            return fail(error, "it has zero bytes in it, so it is no text; an IES file is ASCII");
    return parse_ascii(text, out, error);
}

bool ies_read(const char *file, ies_profile *out, vast_error *error) {
    path found;
    struct stat status;
    TRY(file_find(file, &found, error));
    if (stat(found.text, &status) == 0 && status.st_size > IES_MOST_BYTES)
        return fail(error, "%s is over %d MB, the most for an IES file", file, IES_MOST_BYTES >> 20);
    bytes text = {0};
    bool ok =
        file_read(file, &text, error) && (ies_parse(text.items, text.count, out, error) || blame(error, "%s", file));
    free(text.items);
    return ok;
}

void ies_destroy(ies_profile *profile) {
    free(profile->verticals);
}

// An angle lies `share` of the way from one of the table's to another.
typedef struct between {
    size_t from, to;
    double share;
} between;

static bool find_angle(const double *angles, size_t count, double angle, between *out) {
    size_t low = 0, high = count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(angles[middle] <= angle ? &low : &high) = middle;
    }
    *out = (between){low, high, high > low ? (angle - angles[low]) / (angles[high] - angles[low]) : 0};
    return count == 1 || (out->share >= 0 && out->share <= 1);
}

// The first and last horizontal angles tell a lamp's symmetry.
static bool find_plane(const ies_profile *p, double angle, between *out) {
    size_t count = p->horizontal_count;
    double first = p->horizontals[0], last = p->horizontals[count - 1];
    if (p->type != IES_TYPE_C)
        return find_angle(p->horizontals, count, first == 0 ? fabs(angle) : angle, out);
    double turned = fmod(angle - first + 720, 360);
    if (last - first <= 180)
        turned = fmin(turned, 360 - turned);
    if (last - first <= 90)
        turned = fmin(turned, 180 - turned);
    if (!find_angle(p->horizontals, count, first + turned, out))
        *out = (between){count - 1, 0, clamp((first + turned - last) / (first + 360 - last), 0, 1)};
    return true;
}

double ies_candelas(const ies_profile *p, vast_dvec3 way) {
    double vertical = atan2(way.y, hypot(way.x, way.z)), horizontal = atan2(way.x, way.z);
    if (p->type == IES_TYPE_B) {
        vertical = atan2(way.y, way.z);
        horizontal = atan2(way.x, hypot(way.y, way.z));
    } else if (p->type == IES_TYPE_C) {
        vertical = atan2(hypot(way.x, way.y), p->verticals[0] >= 90 ? -way.z : way.z);
        horizontal = atan2(-way.x, way.y);
    }
    between v, h;
    if (!find_angle(p->verticals, p->vertical_count, vertical * DEGREES, &v) ||
        !find_plane(p, horizontal * DEGREES, &h))
        return 0;
    const double *a = p->candelas + h.from * p->vertical_count, *b = p->candelas + h.to * p->vertical_count;
    return mix(mix(a[v.from], a[v.to], v.share), mix(b[v.from], b[v.to], v.share), h.share);
}
