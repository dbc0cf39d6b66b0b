// What one client is told: which cells there are, each change as it is made, and the cells that it asks for.
#ifndef VASTI_LAND_EDIT_FEED_H
#define VASTI_LAND_EDIT_FEED_H

#include "land/edit_packet.h"

// The list is of the shapes and then the cells that the land had at the start, and each has its place as its number.
typedef struct vasti_feed {
    uint64_t next_entry; // Of the journal.
    bool sends_all;      // The client had no edits, so it is sent each cell in place of the list.
    VASTI_ARRAY(uint64_t) shape_keys;
    size_t list_length, listed; // The second passes the first when the list's end has been sent.
    vasti_edit_bytes was_asked; // A bit for each number.
    VASTI_ARRAY(uint32_t) asked;
    size_t answered;

    // A copy of the cell or shape that is being sent whole, since it may change before the last packet.
    vast_cell_key key; // Its grid is zero if there is none.
    vasti_plant_states states;
    vasti_edit_bytes shape;
    size_t sent; // Bytes of the shape, or messages of the cell.
} vasti_feed;

// The land has a journal, and the feed is zeroed. Release it whatever this returns.
vast_result vasti_feed_start(vasti_feed *feed, const vast_land *land, bool sends_all, vast_error *error);
// Leaves it zeroed.
void vasti_feed_release(vasti_feed *feed, const vast_host *host);
// Whether the journal has dropped changes that the client has not been told.
bool vasti_feed_is_lost(const vasti_feed *feed, const vast_land *land);
bool vasti_feed_is_idle(const vasti_feed *feed, const vast_land *land);
// Each number is answered once, and one that was not listed is ignored.
vast_result vasti_feed_ask(vasti_feed *feed, const vast_host *host, size_t number, vast_error *error);
// Writes all that fits. After a failure, what it did write must still be sent.
vast_result vasti_feed_fill(vasti_feed *feed, vast_land *land, vasti_packet_writer *packet, vast_error *error);

#endif
