// Packets of edits, and receipts for them, to and from bytes. docs/shared-edits.md gives the layout.
#ifndef VASTI_LAND_EDIT_PACKET_H
#define VASTI_LAND_EDIT_PACKET_H

#include "land/plant_state.h"

enum {
    VASTI_PACKETS_IN_FLIGHT = 25, // The one that a receipt waits for, and as many as it has bits for.
    VASTI_WANTS_A_RECEIPT = 17,
    VASTI_MOST_LISTED = 0xfffffe // Numbers in a list stay under this.
};

typedef VASTI_ARRAY(unsigned char) vasti_edit_bytes;

// These numbers are sent.
typedef enum vasti_message_kind {
    VASTI_HELLO = 3,      // Offers the packet's stream to the client that is on the stream `number`.
    VASTI_LISTED = 4,     // The cell or shape has this `digest`, and can be asked for by its `number`.
    VASTI_LIST_END = 5,   // The server has no other cell or shape.
    VASTI_CELL_START = 6, // The states up to the end are all that the cell has.
    VASTI_CELL_END = 7,
    VASTI_SHAPE_PART = 8, // Of `number` bytes in all, `size` from `offset`. With none, it is as the world has it.
    VASTI_PLANT_STATE = 128
} vasti_message_kind;

typedef struct vasti_message {
    vasti_message_kind kind;
    vast_cell_key key;
    vasti_plant_state state;
    uint64_t digest;
    uint32_t number;
    size_t offset, size;
    const unsigned char *bytes;
} vasti_message;

typedef struct vasti_packet_head {
    uint32_t stream, number;
} vasti_packet_head;

// A hash of the layout, which tells one world's packets from another's.
uint32_t vasti_land_fingerprint(const vast_land *land);
// A hash of all the states of a cell, or of a shape, which is the same on any land that has them. Zero for none.
vast_result vasti_land_digest(vast_land *land, const vast_cell_key *key, uint64_t *digest, vast_error *error);

// ---- Writing

typedef struct vasti_packet_writer {
    unsigned char *bytes;
    size_t size, room;
    vast_cell_key key; // Of the last message that had one.
    size_t message_count;
} vasti_packet_writer;

vasti_packet_writer vasti_packet_start(void *bytes, size_t capacity, uint32_t fingerprint, vasti_packet_head head);
// False if there is no room. A shape's part is cut down to fit, and its `size` says how far.
bool vasti_packet_put(vasti_packet_writer *writer, vasti_message *message);
// Returns its size.
size_t vasti_packet_finish(vasti_packet_writer *writer);

// ---- Reading

typedef struct vasti_packet_reader {
    const unsigned char *at, *end;
    vast_cell_key key;
    bool is_broken;
} vasti_packet_reader;

// Checks all of a packet.
vast_result vasti_packet_check(const vast_land *land, const void *bytes, size_t size, vasti_packet_head *head,
                               vast_error *error);
// For one that has passed.
vasti_packet_reader vasti_packet_open(const void *bytes, size_t size);
// False at the end.
bool vasti_packet_take(vasti_packet_reader *reader, vasti_message *message);

// ---- Receipts

typedef struct vasti_receipt {
    uint32_t stream;
    uint16_t next; // The low bits of the number of the first packet that it has not taken in.
    uint32_t held; // A bit for each packet after that.
    uint32_t first_wanted;
    uint32_t wanted; // A bit for `first_wanted`, and for each number after it.
    bool has_no_edits;
} vasti_receipt;

vast_edit_receipt vasti_receipt_write(const vasti_receipt *receipt);
// VAST_ERR_NOT_FOUND, with no message, for all zeros.
vast_result vasti_receipt_read(const vast_edit_receipt *bytes, vasti_receipt *out, vast_error *error);

#endif
