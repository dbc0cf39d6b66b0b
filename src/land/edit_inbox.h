// What a client knows to be true on the server, and has not made true in its land: news, until the next update, and
// what each prediction replaced, until that has waited long enough. A land with no receiver has none.
#ifndef VASTI_LAND_EDIT_INBOX_H
#define VASTI_LAND_EDIT_INBOX_H

#include "land/edit_packet.h"

typedef struct vasti_inbox {
    VASTI_ARRAY(struct vasti_inbox_cell) cells; // And shapes.
    vasti_cell_map by_key;
    double now_s, prediction_s;
    vasti_patch_listener listener;
    bool is_lost; // The land has changed in a way that is not recorded here, so it must be compared with the server's.
} vasti_inbox;

void vasti_inbox_release(vasti_inbox *inbox, const vast_host *host);

// ---- Before an edit that is made directly. None does anything in a land that has no inbox.

void vasti_inbox_predict_plant(vast_land *land, const vast_plant_id *id);
void vasti_inbox_predict_shape(vast_land *land, uint64_t key);
void vasti_inbox_lose_track(vast_land *land);

// ---- News

vast_result vasti_inbox_set_plant(vast_land *land, const vast_cell_key *key, const vasti_plant_state *state,
                                  vast_error *error);
// The states that are set from the start to the end are all that the cell has. None is made before the end.
vast_result vasti_inbox_start_cell(vast_land *land, const vast_cell_key *key, vast_error *error);
void vasti_inbox_end_cell(vast_land *land, const vast_cell_key *key);
// A start and an end, with nothing between.
vast_result vasti_inbox_empty_cell(vast_land *land, const vast_cell_key *key, vast_error *error);
// For when the ends will never come.
void vasti_inbox_abandon_cells(vast_land *land);
// Takes the bytes, unless it fails.
vast_result vasti_inbox_set_shape(vast_land *land, const vast_cell_key *key, vasti_edit_bytes *bytes,
                                  vast_error *error);
// Makes each cell and shape that is not in `kept` as the world has it.
vast_result vasti_inbox_clear_others(vast_land *land, const vasti_cell_map *kept, vast_error *error);

// Makes all that is due. `has_more` says whether some of that had to wait.
vast_result vasti_inbox_apply(vast_land *land, bool *has_more, vast_error *error);

#endif
