// Several rules in one cell, whose plants keep clear of one another's trunks.
#ifndef VASTI_STAND_H
#define VASTI_STAND_H

#include "foliage/footprints.h"
#include "foliage/scatter.h"

enum { VASTI_MOST_THICKENING = 8, VASTI_THICKENING_BITS = 3, VASTI_THICKENING_SIDE = 1 << VASTI_THICKENING_BITS };

// What the ground says of a seedling. Where there are no shapes, all three are the same.
typedef struct vasti_verdict {
    bool is_wild;   // It would grow if there were no shapes.
    bool is_shaped; // It would grow if no shape thinned.
    bool grows;
    double height_m;
} vasti_verdict;

typedef struct vasti_habitat {
    void *user;
    vast_result (*judge)(void *user, const vast_scatter_rule *rule, const vasti_seedling *seedling, vasti_verdict *out,
                         vast_error *error);
    // What shapes multiply the density by at a point, without those that thin, and the most that this is in one of the
    // cell's squares, which are counted row by row. Asked only of a rule that has a `most_thickening` over 1.
    double (*thickening)(void *user, const vast_scatter_rule *rule, double u_m, double v_m);
    double (*thickest_in)(void *user, const vast_scatter_rule *rule, int square);
    // Is given each plant that grows and has room. It may still drop it, and no other takes its place.
    vast_result (*plant)(void *user, const vast_placement *plant, vast_error *error);
} vasti_habitat;

// Start it zeroed. It keeps its memory from one cell to the next.
typedef struct vasti_stand {
    VASTI_ARRAY(struct vasti_stand_rule) rules;
    VASTI_ARRAY(vasti_seedling) losers; // Of a rule with a spacing, whose spares start where its sowing ends.
    VASTI_ARRAY(struct vasti_latecomer) latecomers;
    VASTI_ARRAY(uint64_t) cleared; // The ids of the plants that would have grown but for a shape.
    size_t failures;               // How many seedlings in a row have found no room.
    vasti_footprints footprints;
    vasti_squares squares[VASTI_FINEST_GRID + 1]; // By their bits, once `has_squares`.
    bool has_squares;
} vasti_stand;

// Forgets its rules.
void vasti_stand_clear(vasti_stand *stand);
bool vasti_stand_has_key(const vasti_stand *stand, uint64_t key);
// For a rule and a cell that have been read. The order in which rules are added changes nothing.
vast_result vasti_stand_add(vasti_stand *stand, const vast_host *host, const vast_scatter_rule *rule,
                            const vast_scatter_cell *cell, const vast_shape *trunk, double most_thickening,
                            vast_error *error);
vast_result vasti_stand_grow(vasti_stand *stand, const vast_host *host, const vasti_habitat *habitat,
                             vast_error *error);
void vasti_stand_release(vasti_stand *stand, const vast_host *host);

#endif
