// A land's scatter rules. The land's thread replaces them, while loaders hold those that they began with.
#ifndef VASTI_LAND_RULES_H
#define VASTI_LAND_RULES_H

#include "base/spin_lock.h"

#include <stdbool.h>
#include <vast/land.h>

// The rules at one moment, checked and with their defaults filled in. They never change.
typedef struct vasti_rules {
    vast_scatter_rule *items;
    size_t *numbers; // What `vast_land_cover` calls each. They rise.
    size_t count;
    size_t holders; // Under the set's lock.
} vasti_rules;

typedef struct vasti_rule_set {
    vasti_spin_lock lock;
    vasti_rules *current; // Only the land's thread writes these two, so it reads them without the lock.
    size_t number_count;  // Every number below this has been given out.
} vasti_rule_set;

// ---- For any thread

const vasti_rules *vasti_land_hold_rules(const vast_land *land);
// Accepts NULL.
void vasti_land_let_go_rules(const vast_land *land, const vasti_rules *rules);
// Whether a rule has ever had this number.
bool vasti_land_knows_rule(const vast_land *land, size_t number);
// NULL if none of these has it.
const vast_scatter_rule *vasti_rules_numbered(const vasti_rules *rules, size_t number);

// ---- For the land's thread

vast_result vasti_land_read_rules(vast_land *land, const vast_land_desc *desc, vast_error *error);
void vasti_land_release_rules(vast_land *land);
// Room for `count` rules, held once.
vast_result vasti_rules_create(const vast_land *land, size_t count, vasti_rules **out, vast_error *error);
// Checks element `index` of the caller's rules against the land.
vast_result vasti_land_rule_read(const vast_land *land, vast_scatter_rule *ours, const vast_scatter_rule *theirs,
                                 size_t index, vast_error *error);
// How many plants they are expected to grow in a cell.
double vasti_rules_candidates(const vast_land *land, const vasti_rules *rules);
// Refuses rules that together grow more than a patch holds.
vast_result vasti_rules_check_count(const vast_land *land, const vasti_rules *rules, vast_error *error);

#endif
