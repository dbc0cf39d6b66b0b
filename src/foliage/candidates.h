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
vasti_spot vasti_candidate(const vasti_sequence *sequence, uint32_t index);

enum { VASTI_FINEST_GRID = 12 };

typedef struct vasti_spacing {
    uint64_t key, wrap_u;
    double apart;   // As a share of the cell's width: at most half.
    uint32_t limit; // Candidates from here on are not worth trying.
    unsigned bits;  // The cell is searched as 2^bits squares each way.
    uint32_t solutions[VASTI_FINEST_GRID];
} vasti_spacing;

vasti_spacing vasti_spacing_of(uint64_t key, uint64_t wrap_u, double apart);
// Whether no earlier candidate that itself has room, in any cell, is too near. No density or limit changes the answer.
bool vasti_has_room(const vasti_spacing *spacing, const vasti_sequence *sequence, uint32_t index, vasti_spot spot);

#endif
