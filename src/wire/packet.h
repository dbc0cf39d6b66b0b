// A packet is a header, its ids, and a row of integers for each entity. docs/wire-format.md gives the layout.
#ifndef VASTI_PACKET_H
#define VASTI_PACKET_H

#include "base/error.h"
#include "wire/bits.h"

#include <vast/wire.h>

enum { VASTI_WIRE_VERSION = 1, VASTI_WIRE_KINDS = 2, VASTI_CHECKSUM_BYTES = 4, VASTI_ORDER_BITS = 6 };

// In the order in which they are written. A vector takes three.
enum {
    VASTI_COLUMN_TAG = 0,
    VASTI_COLUMN_TELEPORTS = 1,
    VASTI_COLUMN_CARRIED = 2, // Whether it is measured from the anchor as that moves, or from the frame at rest.
    VASTI_COLUMN_POS = 3,
    VASTI_COLUMN_LARGEST = 6, // Which part of its quaternion is left out.
    VASTI_COLUMN_ROTATION = 7,
    VASTI_COLUMN_VELOCITY = 10,
    VASTI_COLUMN_SPIN = 13, // A walker's floor's.
    VASTI_COLUMN_STATE = 16,
    VASTI_COLUMN_PITCH = 17,
    VASTI_COLUMN_FLOOR_NORMAL = 18,
    VASTI_COLUMN_FLOOR_VELOCITY = 21,
    VASTI_COLUMNS = 24
};

// A column that its kind and grade lack is zero.
typedef struct vasti_wire_row {
    uint64_t kind;
    int64_t values[VASTI_COLUMNS];
} vasti_wire_row;

// Each value is written as its excess over the least, in `width` bits.
typedef struct vasti_wire_column {
    int64_t least;
    unsigned width;
} vasti_wire_column;

typedef struct vasti_wire_header {
    uint64_t grade, count, frame_key;
    vast_fixed time;
    vast_pos anchor;
    vast_dvec3 velocity;
    unsigned pos_shift, velocity_shift, spin_shift; // For `vasti_wire_step`.
    unsigned rotation_bits;                         // There are 2^bits − 1 steps from 0 to 1.
    unsigned unsent_speed_bits; // To show: each entity's own speed, which is not sent, is under 2^bits m/s.
    bool has_kind[VASTI_WIRE_KINDS];
    vasti_wire_column columns[VASTI_WIRE_KINDS][VASTI_COLUMNS];
} vasti_wire_header;

static inline double vasti_wire_step(unsigned shift) {
    return (double)((uint64_t)1 << shift) * 0x1p-32;
}

static inline bool vasti_wire_has_column(uint64_t grade, uint64_t kind, unsigned column) {
    if (column < VASTI_COLUMN_VELOCITY)
        return true;
    return (kind == VAST_WIRE_WALKER || column < VASTI_COLUMN_STATE) &&
           (grade == VAST_WIRE_SIMULATE || column == VASTI_COLUMN_STATE || column == VASTI_COLUMN_PITCH);
}

// ---- header.c

void vasti_wire_header_put(vasti_bit_writer *out, const vasti_wire_header *header);
// False if it holds what no writer makes.
bool vasti_wire_header_get(vasti_bit_reader *in, vasti_wire_header *header);
// Whether these can be an anchor's: far enough inside their ranges that nothing derived from them overflows.
bool vasti_wire_can_anchor(const vast_pos *pos, vast_dvec3 velocity);
// Of the `size` bytes that come before it.
uint32_t vasti_wire_checksum(const uint8_t *bytes, size_t size);

// ---- quantise.c

// Sets a header's grade and steps from what a group asks for.
vast_result vasti_wire_choose_steps(const vast_wire_group *group, vasti_wire_header *header, vast_error *error);
// Sets a group's grade and its precisions from a header's steps.
void vasti_wire_state_precisions(const vasti_wire_header *header, vast_wire_group *group);
// An entity as a body: a walker's feet, heading and velocity, and its floor's spin.
vast_result vasti_wire_pose(const vast_wire_entity *entity, vast_body *pose, vast_error *error);
// Whether a pose is near enough to the anchor, in place and in velocity, for its integers to fit.
bool vasti_wire_reaches(const vasti_wire_header *header, const vast_body *pose);
// The anchor's velocity if the row is carried, or else zero.
vast_dvec3 vasti_wire_row_velocity(const vasti_wire_header *header, const vasti_wire_row *row);
// For a pose that the anchor reaches. False if a spin or a floor's velocity has too many steps.
bool vasti_wire_quantise(const vasti_wire_header *header, const vast_wire_entity *entity, const vast_body *pose,
                         vasti_wire_row *row);
// Whether each value is within what `vasti_wire_quantise` gives.
bool vasti_wire_row_valid(const vasti_wire_header *header, const vasti_wire_row *row);
// Fills all of `out` but its id.
void vasti_wire_restore(const vasti_wire_header *header, vast_frame frame, const vasti_wire_row *row,
                        vast_wire_entity *out);
// Gives a walker the feet, heading and velocity of its entity's body.
void vasti_wire_walker_from_body(vast_wire_entity *entity);

// ---- read.c

// A copy reads on by itself.
typedef struct vasti_wire_ids {
    vasti_bit_reader bits;
    unsigned order;
    bool begun;
    uint64_t last;
} vasti_wire_ids;

typedef struct vasti_wire_packet {
    vasti_wire_header header;
    vast_frame frame;
    vasti_wire_ids ids;
    vasti_bit_reader rows;
} vasti_wire_packet;

// Checks all of it, so that reading `header.count` ids and rows cannot then fail. It keeps `bytes`.
vast_result vasti_wire_open(vasti_wire_packet *packet, const vast_frames *frames, const void *bytes, size_t size,
                            vast_error *error);
uint64_t vasti_wire_next_id(vasti_wire_ids *ids);
void vasti_wire_next_entity(vasti_wire_packet *packet, vasti_wire_row *row, vast_wire_entity *out);

#endif
