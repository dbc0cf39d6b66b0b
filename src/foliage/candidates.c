// A cell's candidates are the first two dimensions of Sobol's sequence under a hashed Owen scramble (Burley, "Practical
// hash-based Owen scrambling", 2020). Every prefix is spread evenly over the cell right up to its edges, so a density
// is a prefix, thinning is a shorter prefix, and borders look like anywhere else.
//
// Each block of 4^k candidates has exactly one in each square of a grid 2^k wide, and its index can be solved for. So
// spacing finds a candidate's neighbours, in this cell or the next, with no table.
#include "foliage/candidates.h"
#include "base/hash.h"
#include "base/trig.h"
#include "space/vector.h"

// Candidates are tried until this many lie within the spacing of an average point. More would add few plants.
#define CROWDING 4
// A square is at least this many spacings wide, so three each way cover a neighbourhood.
#define SQUARE_SPACINGS 1.4
// Where c candidates lie within the spacing of an average point, about c / √(1 + (c / USUAL_PACKING)²) of them have
// room, as measured, and far more than c / (1 + c / WORST_PACKING).
#define USUAL_PACKING 1.5
#define WORST_PACKING 1.7
enum { MOST_SQUARES = 9, SPOT_BITS = 24 };

vasti_sequence vasti_sequence_of(uint64_t key, int64_t u, int64_t v) {
    uint64_t seed = vasti_combine(vasti_combine(vasti_mix(key), (uint64_t)u), (uint64_t)v);
    return (vasti_sequence){u, v, seed, {vasti_combine(~seed, 0), vasti_combine(~seed, 1)}};
}

vasti_sequence vasti_sequence_beside(const vasti_sequence *home, uint64_t key, uint64_t wrap_u, int32_t along_u,
                                     int32_t along_v) {
    uint64_t u = (uint64_t)home->u + (uint64_t)along_u;
    return vasti_sequence_of(key, (int64_t)(wrap_u ? (u + wrap_u) % wrap_u : u),
                             (int64_t)((uint64_t)home->v + (uint64_t)along_v));
}

// `digits` has the most significant in bit 0. Each step lets a digit flip only those after it.
static uint32_t scramble(uint32_t digits, uint64_t seed) {
    uint32_t x = digits + (uint32_t)seed;
    x ^= x * 0x9e3779bau;
    x *= (uint32_t)(seed >> 32) | 1;
    x ^= x * 0x7f4a7c16u;
    x += (uint32_t)(seed >> 20);
    return x ^ x * 0x2545f492u;
}

static uint32_t reversed(uint32_t x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    x = (x & 0x00ff00ff) << 8 | (x >> 8 & 0x00ff00ff);
    return x << 16 | x >> 16;
}

// The index times Pascal's triangle, modulo 2.
static uint32_t second_dimension(uint32_t index) {
    index ^= index >> 1 & 0x55555555;
    index ^= index >> 2 & 0x33333333;
    index ^= index >> 4 & 0x0f0f0f0f;
    index ^= index >> 8 & 0x00ff00ff;
    return index ^ index >> 16;
}

static double along(uint32_t digits, uint64_t seed) {
    return (double)(reversed(scramble(digits, seed)) >> (32 - SPOT_BITS)) / (1 << SPOT_BITS);
}

vasti_spot vasti_candidate(const vasti_sequence *sequence, uint32_t index) {
    return (vasti_spot){along(index, sequence->axis_seeds[0]), along(second_dimension(index), sequence->axis_seeds[1])};
}

vasti_squares vasti_squares_of(unsigned bits) {
    vasti_squares s = {.bits = bits};
    // Gauss-Jordan elimination, for the middle bits of an index that flip just one digit of its second dimension.
    uint32_t flips[VASTI_FINEST_GRID];
    for (unsigned i = 0; i < s.bits; i++) {
        s.solutions[i] = 1u << (s.bits + i);
        flips[i] = second_dimension(s.solutions[i]);
    }
    for (unsigned digit = 0; digit < s.bits; digit++) {
        for (unsigned other = digit + 1; other < s.bits && !(flips[digit] >> digit & 1); other++) {
            flips[digit] ^= flips[other];
            s.solutions[digit] ^= s.solutions[other];
        }
        for (unsigned other = 0; other < s.bits; other++)
            if (other != digit && flips[other] >> digit & 1) {
                flips[other] ^= flips[digit];
                s.solutions[other] ^= s.solutions[digit];
            }
    }
    return s;
}

// The first digits of whatever is scrambled into the line. Each pass mends the first wrong one.
uint32_t vasti_line_digits(const vasti_squares *squares, const vasti_sequence *sequence, int axis, int32_t line) {
    const unsigned bits = squares->bits;
    uint32_t mask = (1u << bits) - 1, wanted = bits ? reversed((uint32_t)line << (32 - bits)) : 0, digits = 0;
    for (unsigned pass = 0; pass < bits; pass++)
        digits ^= (scramble(digits, sequence->axis_seeds[axis]) ^ wanted) & mask;
    return digits;
}

vasti_square vasti_square_of_candidate(const vasti_squares *squares, uint32_t index) {
    const uint32_t mask = (1u << squares->bits) - 1;
    return (vasti_square){index & mask, second_dimension(index) & mask};
}

uint32_t vasti_candidate_in(const vasti_squares *squares, vasti_square square, uint32_t block_start) {
    uint32_t index = block_start | square.u_digits, wrong = second_dimension(index) ^ square.v_digits;
    for (unsigned digit = 0; digit < squares->bits; digit++)
        index ^= squares->solutions[digit] & (0 - (wrong >> digit & 1));
    return index;
}

// ---- Spacing

// The share of a cell that is too near one candidate.
static double shaded_share(double apart) {
    return VASTI_TAU / 2 * apart * apart;
}

vasti_spacing vasti_spacing_of(uint64_t key, uint64_t wrap_u, double apart) {
    unsigned bits = 0;
    while (bits < VASTI_FINEST_GRID && SQUARE_SPACINGS * apart * (2 << bits) <= 1)
        bits++;
    return (vasti_spacing){key, wrap_u, apart, (uint32_t)vasti_min(CROWDING / shaded_share(apart), 0x1p30),
                           vasti_squares_of(bits)};
}

double vasti_spacing_expected(const vasti_spacing *spacing, double count) {
    const double crowding = count * shaded_share(spacing->apart) / USUAL_PACKING;
    return count / sqrt(1 + crowding * crowding);
}

uint32_t vasti_spacing_enough(const vasti_spacing *spacing, double with_room) {
    const double wanted = with_room + 3 * sqrt(with_room) + 8,
                 unshaded = 1 - wanted * shaded_share(spacing->apart) / WORST_PACKING;
    return wanted < unshaded * spacing->limit ? (uint32_t)(wanted / unshaded) : spacing->limit;
}

typedef struct square {
    vasti_sequence sequence;
    vasti_spot corner; // Of its cell, from that of the candidate in question.
    vasti_square digits;
} square;

static square square_at(const vasti_spacing *s, const vasti_sequence *home, int32_t column, int32_t row) {
    int32_t side = 1 << s->squares.bits, du = (column >= side) - (column < 0), dv = (row >= side) - (row < 0);
    square q = {.sequence = du || dv ? vasti_sequence_beside(home, s->key, s->wrap_u, du, dv) : *home,
                .corner = {du, dv}};
    q.digits = (vasti_square){vasti_line_digits(&s->squares, &q.sequence, 0, column),
                              vasti_line_digits(&s->squares, &q.sequence, 1, row)};
    return q;
}

static size_t squares_near(const vasti_spacing *s, const vasti_sequence *home, vasti_spot spot, square *squares) {
    double side = 1 << s->squares.bits, u = spot.u * side, v = spot.v * side, reach = s->apart * side;
    size_t count = 0;
    for (int32_t row = (int32_t)floor(v - reach); row <= v + reach; row++)
        for (int32_t column = (int32_t)floor(u - reach); column <= u + reach; column++) {
            double across = u - vasti_clamp(u, column, column + 1), down = v - vasti_clamp(v, row, row + 1);
            if (across * across + down * down < reach * reach)
                squares[count++] = square_at(s, home, column, row);
        }
    return count;
}

// Each call is about an earlier candidate than the last, and long chains are as rare as 1 / n!.
bool vasti_has_room(const vasti_spacing *spacing, const vasti_sequence *sequence, uint32_t index, vasti_spot spot) {
    square squares[MOST_SQUARES];
    size_t count = squares_near(spacing, sequence, spot, squares);
    for (uint32_t start = 0; start <= index; start += 1u << 2 * spacing->squares.bits)
        for (const square *q = squares; q < squares + count; q++) {
            uint32_t rival = vasti_candidate_in(&spacing->squares, q->digits, start);
            if (rival > index || (rival == index && q->sequence.seed >= sequence->seed))
                continue;
            vasti_spot at = vasti_candidate(&q->sequence, rival);
            double across = at.u + q->corner.u - spot.u, down = at.v + q->corner.v - spot.v;
            if (across * across + down * down < spacing->apart * spacing->apart &&
                vasti_has_room(spacing, &q->sequence, rival, at))
                return false;
        }
    return true;
}
