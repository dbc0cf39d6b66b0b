// Lengths to and from decimal text, with no floating point in between.
#include "base/error.h"
#include "space/fixed.h"

#include <string.h>

// A sum is kept as decimal columns, lowest first, which hold carries until the end. Digits below 1e-90 m are dropped.
enum { FRACTION_COLUMNS = 90, WHOLE_COLUMNS = 30, COLUMNS = FRACTION_COLUMNS + WHOLE_COLUMNS, LONGEST_TEXT = 4096 };

typedef struct unit {
    char name[4];
    int exponent;
    uint64_t digits; // The unit is digits · 10^exponent metres.
} unit;

#define LIGHT_YEAR 9460730472580800u
#define PARSEC 30856775814913673u // 648,000/π au, to the nearest metre.

static const unit units[] = {
    {"", 0, 1},
    {"m", 0, 1},
    {"nm", -9, 1},
    {"um", -6, 1},
    {"\xc2\xb5m", -6, 1},
    {"\xce\xbcm", -6, 1},
    {"mm", -3, 1},
    {"cm", -2, 1},
    {"km", 3, 1},
    {"in", -4, 254},
    {"ft", -4, 3048},
    {"mi", -3, 1609344},
    {"au", 0, 149597870700u},
    {"AU", 0, 149597870700u},
    {"ly", 0, LIGHT_YEAR},
    {"kly", 3, LIGHT_YEAR},
    {"Mly", 6, LIGHT_YEAR},
    {"Gly", 9, LIGHT_YEAR},
    {"pc", 0, PARSEC},
    {"kpc", 3, PARSEC},
    {"Mpc", 6, PARSEC},
    {"Gpc", 9, PARSEC},
};

typedef struct term {
    int sign;
    const char *digits, *digits_end; // With the point, if there is one.
    int exponent;                    // Of the first digit.
} term;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t");
}

static const char *read_sign(const char *at, int *sign) {
    *sign = *at == '-' ? -1 : 1;
    return at + (*at == '-' || *at == '+');
}

// Returns the end of the number, or NULL if there is none.
static const char *read_number(const char *at, term *out) {
    at = skip_spaces(read_sign(at, &out->sign));
    out->digits = at;
    size_t whole = strspn(at, "0123456789"), fraction = 0;
    at += whole;
    if (*at == '.') {
        fraction = strspn(at + 1, "0123456789");
        at += 1 + fraction;
    }
    if (whole + fraction == 0)
        return NULL;
    out->digits_end = at;
    int sign = 1, power = 0;
    if ((*at == 'e' || *at == 'E') && is_digit(*read_sign(at + 1, &sign)))
        for (at = read_sign(at + 1, &sign); is_digit(*at); at++)
            power = power > 10 * LONGEST_TEXT ? power : power * 10 + (*at - '0');
    out->exponent = (int)whole - 1 + sign * power;
    return at;
}

static const unit *find_unit(const char *name, size_t length) {
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strlen(units[i].name) == length && memcmp(units[i].name, name, length) == 0)
            return &units[i];
    return NULL;
}

static bool add_term(int64_t *columns, const term *number, const unit *in) {
    int column = FRACTION_COLUMNS + number->exponent + in->exponent;
    for (const char *digit = number->digits; digit < number->digits_end; digit++) {
        if (*digit == '.')
            continue;
        int at = column--;
        for (uint64_t product = (uint64_t)(*digit - '0') * in->digits; product; product /= 10, at++) {
            if (at >= COLUMNS)
                return false;
            if (at >= 0)
                columns[at] += number->sign * (int64_t)(product % 10);
        }
    }
    return true;
}

// Multiplies the columns and leaves one digit in each. Returns the carry out of the last.
static int64_t carry_through(int64_t *columns, int count, int64_t factor) {
    int64_t carry = 0;
    for (int i = 0; i < count; i++) {
        int64_t value = columns[i] * factor + carry;
        columns[i] = (value % 10 + 10) % 10;
        carry = (value - columns[i]) / 10;
    }
    return carry;
}

static bool columns_to_fixed(int64_t *columns, vast_fixed *out) {
    int64_t beyond = carry_through(columns, COLUMNS, 1);
    bool negative = beyond < 0;
    if (negative)
        beyond = carry_through(columns, COLUMNS, -1) - beyond;
    if (beyond)
        return false;
    vast_fixed value = {0, 0};
    for (int i = COLUMNS - 1; i >= FRACTION_COLUMNS; i--) {
        if (!vasti_fixed_times(value, 10, &value))
            return false;
        value = vasti_fixed_add(value, (vast_fixed){(uint64_t)columns[i] << 32, 0});
    }
    uint64_t halves = (uint64_t)carry_through(columns, FRACTION_COLUMNS, INT64_C(1) << 33);
    bool past_half = false;
    for (int i = 0; i < FRACTION_COLUMNS; i++)
        past_half |= columns[i] != 0;
    bool round_up = (halves & 1) && (past_half || (halves & 2));
    value = vasti_fixed_add(value, (vast_fixed){(halves >> 1) + round_up, 0});
    *out = negative ? vasti_fixed_negate(value) : value;
    return vasti_fixed_valid(value);
}

// Reads the first `length` bytes of `text`, which end at a comma or at the terminator.
static vast_result parse_sum(const char *text, size_t length, vast_fixed *out, vast_error *error) {
    if (length > LONGEST_TEXT)
        return vasti_fail(error, VAST_ERR_LIMIT, "a length has at most %d characters", LONGEST_TEXT);
    int64_t columns[COLUMNS] = {0};
    int shown = length < 80 ? (int)length : 80;
    bool in_range = true;
    const char *at = skip_spaces(text);
    do {
        term number;
        at = read_number(at, &number);
        if (!at)
            break;
        at = skip_spaces(at);
        size_t name_length = strcspn(at, "+-,. \t0123456789");
        const unit *in = find_unit(at, name_length);
        if (!in)
            return vasti_fail(
                error, VAST_ERR_ARGUMENT,
                "\"%.*s\" has the unknown unit \"%.*s\"; use nm, um, mm, cm, m, km, in, ft, mi, au, ly or pc", shown,
                text, name_length < 20 ? (int)name_length : 20, at);
        in_range &= add_term(columns, &number, in);
        at = skip_spaces(at + name_length);
    } while (*at == '+' || *at == '-');
    if (at != text + length)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "\"%.*s\" is not a length, such as 2.5 or 26000ly+1.5mm", shown,
                          text);
    vast_fixed value;
    if (!in_range || !columns_to_fixed(columns, &value))
        return vasti_fail(error, VAST_ERR_RANGE, "\"%.*s\" is " VASTI_RANGE_TEXT, shown, text);
    *out = value;
    return VAST_OK;
}

vast_result vast_length_parse(const char *text, vast_fixed *out, vast_error *error) {
    return parse_sum(text, strlen(text), out, error);
}

vast_result vast_pos_parse(const char *text, vast_pos *out, vast_error *error) {
    vast_fixed axes[3];
    const char *at = text;
    for (int i = 0; i < 3; i++) {
        size_t length = strcspn(at, ",");
        if ((at[length] == ',') != (i < 2))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "\"%.80s\" is not a position: give three lengths, as X,Y,Z",
                              text);
        VASTI_TRY(parse_sum(at, length, &axes[i], error));
        at += length + 1;
    }
    *out = (vast_pos){axes[0], axes[1], axes[2]};
    return VAST_OK;
}

static char *write_whole(vast_fixed magnitude, char *at) {
    uint64_t words[3] = {(uint64_t)magnitude.hi >> 32, (uint64_t)magnitude.hi & UINT32_MAX, magnitude.lo >> 32};
    char reversed[WHOLE_COLUMNS];
    int count = 0;
    do {
        uint64_t rest = 0;
        for (int i = 0; i < 3; i++) {
            rest = rest << 32 | words[i];
            words[i] = rest / 10;
            rest %= 10;
        }
        reversed[count++] = (char)('0' + rest);
    } while (words[0] | words[1] | words[2]);
    while (count)
        *at++ = reversed[--count];
    return at;
}

// Free-format printing (Steele and White, 1990): stop at the first digit that lands within half a step.
static char *write_fraction(uint64_t steps, char *at) {
    const uint64_t one = UINT64_C(1) << 33;
    for (uint64_t rest = steps * 2, half_step = 10;; half_step *= 10) {
        uint64_t digit = rest * 10 / one;
        rest = rest * 10 % one;
        bool last = rest < half_step || one - rest < half_step;
        *at++ = (char)('0' + digit + (last && rest > one / 2));
        if (last)
            return at;
    }
}

void vast_fixed_format(vast_fixed value, char *text) {
    vast_fixed magnitude = vasti_fixed_abs(value);
    if (value.hi < 0)
        *text++ = '-';
    text = write_whole(magnitude, text);
    if (magnitude.lo & UINT32_MAX) {
        *text++ = '.';
        text = write_fraction(magnitude.lo & UINT32_MAX, text);
    }
    *text = '\0';
}

void vast_pos_format(const vast_pos *pos, char *text) {
    const vast_fixed axes[3] = {pos->x, pos->y, pos->z};
    for (int i = 0; i < 3; i++) {
        if (i)
            *text++ = ',';
        vast_fixed_format(axes[i], text);
        text += strlen(text);
    }
}
