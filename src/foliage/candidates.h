// The places where a rule's plants may grow, in order. Saves name them, so they never change.
#ifndef VASTI_CANDIDATES_H
#define VASTI_CANDIDATES_H

#include <stdbool.h>
#include <vast/foliage.h>

// One cell's sequence.
typedef struct vasti_sequence {
    int64_t u, v;
    uint64_t seed, axis_seeds[2];
} vasti_sequence;

// From 0 up to 1 across the cell.
typedef struct vasti_spot {
    double u, v;
} vasti_spot;

vasti_sequence vasti_sequence_of(uint64_t key, int64_t u, int64_t v);
// Of the cell that is -1, 0 or 1 steps away along each axis.
vasti_sequence vasti_sequence_beside(const vasti_sequence *home, uint64_t key, uint64_t wrap_u, int32_t along_u,
                                     int32_t along_v);
vasti_spot vasti_candidate(const vasti_sequence *sequence, uint32_t index);

enum { VASTI_FINEST_GRID = 12 };

// A cell as 2^bits squares each way. Each block of 4^bits candidates has exactly one in each square.
typedef struct vasti_squares {
    unsigned bits;
    uint32_t solutions[VASTI_FINEST_GRID];
} vasti_squares;

// Names one of those squares, for one sequence.
typedef struct vasti_square {
    uint32_t u_digits, v_digits;
} vasti_square;

vasti_squares vasti_squares_of(unsigned bits);
// The digits of a column, for axis 0, or of a row.
uint32_t vasti_line_digits(const vasti_squares *squares, const vasti_sequence *sequence, int axis, int32_t line);
vasti_square vasti_square_of_candidate(const vasti_squares *squares, uint32_t index);
// The index of the candidate in a square, of the block that starts at `block_start`.
uint32_t vasti_candidate_in(const vasti_squares *squares, vasti_square square, uint32_t block_start);

typedef struct vasti_spacing {
    uint64_t key, wrap_u;
    double apart;          // As a share of the cell's width: at most half.
    uint32_t limit;        // Candidates from here on are not worth trying.
    vasti_squares squares; // That the cell is searched by.
} vasti_spacing;

vasti_spacing vasti_spacing_of(uint64_t key, uint64_t wrap_u, double apart);
// Whether no earlier candidate that itself has room, in any cell, is too near. No density or limit changes the answer.
bool vasti_has_room(const vasti_spacing *spacing, const vasti_sequence *sequence, uint32_t index, vasti_spot spot);
// About how many of the first `count` candidates have room.
double vasti_spacing_expected(const vasti_spacing *spacing, double count);
// An index below which at least `with_room` candidates have room, with a margin of many times their spread.
uint32_t vasti_spacing_enough(const vasti_spacing *spacing, double with_room);

#endif
