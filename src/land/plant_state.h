// What a cell's edits of one id come to, whatever their history. Two lands with the same states have the same forest.
#ifndef VASTI_LAND_PLANT_STATE_H
#define VASTI_LAND_PLANT_STATE_H

#include "land/land.h"

// With neither flag, the id is as the world has it. With both, the planted one stands in place of the world's.
typedef struct vasti_plant_state {
    uint64_t id;
    vasti_edit planting;
    bool is_felled, is_planted;
    uint8_t felling_tag;
    bool is_on_plain_ground; // It has just been planted, where no shape moves the ground. This is not compared.
} vasti_plant_state;

typedef VASTI_ARRAY(vasti_plant_state) vasti_plant_states;

// Takes in the id's next edit, unless that could never be made in this land.
void vasti_plant_state_add(const vast_land *land, vasti_plant_state *state, const vasti_edit *edit);
bool vasti_plant_states_equal(const vasti_plant_state *a, const vasti_plant_state *b);
// Reads all of the cell's edits.
vasti_plant_state vasti_plant_state_of(const vast_land *land, const vast_cell_key *key, uint64_t id);
// Fills `out` by rising id, and leaves out those that are as the world has them. `list` may be NULL.
vast_result vasti_plant_states_of(const vast_land *land, const vasti_edit_list *list, vasti_plant_states *out,
                                  vast_error *error);

// ---- In edit_merge.c

// Hears of each edit of a patch.
typedef struct vasti_patch_listener {
    void *user;
    void (*edited)(void *user, const vast_land_change *change); // May be NULL.
} vasti_patch_listener;

// Gives these ids, which rise, these states, in a cell that is loaded or not. Its patch is edited where that will do
// and whoever draws it can be told. Otherwise, and always with no listener, it loads again.
vast_result vasti_land_merge(vast_land *land, const vast_cell_key *key, const vasti_plant_state *states, size_t count,
                             const vasti_patch_listener *listener, vast_error *error);

#endif
