/// Bodies and walkers as small packets, and a client's copies of them between packets. There are no sockets in it.
///
/// A packet holds one exact anchor, velocity and time, and small integers for each entity. It stands alone, so any may
/// be lost. See docs/wire.md.
#ifndef VAST_WIRE_H
#define VAST_WIRE_H

#include <vast/motion/walker.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VAST_WIRE_BODY = 0, VAST_WIRE_WALKER = 1 };

/// A body or a walker, under an id of yours.
typedef struct vast_wire_entity {
    uint64_t id;   ///< Any number. Ids that are near each other take fewer bits.
    uint64_t kind; ///< VAST_WIRE_BODY or VAST_WIRE_WALKER: which of `body` and `walker` is sent.
    uint64_t tag;  ///< Yours, and sent exactly: which model it is, or the last input that a walker took.
    /// Add one at each teleport, so that a client does not glide there. A jump that no speed explains needs no count.
    uint64_t teleports;
    vast_body body; ///< A walker that is received has one too, at its feet and turned to its heading.
    vast_walker walker;
    uint64_t reserved[2];
} vast_wire_entity;

enum {
    VAST_WIRE_SHOW = 0,    ///< A body's position and rotation. A walker's feet, look and state.
    VAST_WIRE_SIMULATE = 1 ///< Finer, with velocity and spin, and with how a walker's floor lies and moves.
};

/// The most that one packet holds.
enum { VAST_WIRE_MAX_BYTES = 65536, VAST_WIRE_MAX_ENTITIES = 1024 };

/// Entities at one instant, such as those near a player. The closer they are, the fewer bytes they take.
typedef struct vast_wire_group {
    uint64_t struct_size;
    const vast_frames *frames; ///< Default: there is only the root.
    /// Each with an id of its own. The first is the anchor, so put a ship before what it carries.
    const vast_wire_entity *entities;
    size_t count;
    vast_fixed time;
    uint64_t grade; ///< VAST_WIRE_SHOW or VAST_WIRE_SIMULATE.
    /// The largest error along each axis, however wide the group is. Default 0.008 to show, and 0.00004 to simulate.
    double precision_m;
    double precision_rad;   ///< The same for the angle of a rotation. Default 0.007 to show, and 0.001 to simulate.
    double precision_m_s;   ///< The same for a velocity along each axis. Default 0.00002.
    double precision_rad_s; ///< The same for a spin about each axis. Default 0.002.
} vast_wire_group;

/// Writes one packet of at most `capacity` bytes, and sets `size`. It takes as many entities as fit, from index `*next`
/// on, and moves `*next` past them: start at 0, and call it until that is the group's count. A packet also ends before
/// an entity in another frame. VAST_ERR_LIMIT if not even one fits, which 512 bytes rule out. Does not allocate.
/// Threads: reads the frames.
VAST_API vast_result vast_wire_write(const vast_wire_group *group, size_t *next, void *bytes, size_t capacity,
                                     size_t *size, vast_error *error);
/// Reads a packet's entities, in order of id, and fills `group`, whose `struct_size` you set. A client that draws them
/// calls `vast_replicas_receive` instead. VAST_ERR_CORRUPT if it is cut off or damaged, VAST_ERR_VERSION if it is from
/// a newer vast, VAST_ERR_NOT_FOUND if no frame here has its key, and VAST_ERR_LIMIT if it is too large or holds more
/// than `capacity`. `frames` may be NULL. Does not allocate. Threads: reads `frames`.
VAST_API vast_result vast_wire_read(const vast_frames *frames, const void *bytes, size_t size,
                                    vast_wire_entity *entities, size_t capacity, vast_wire_group *group,
                                    vast_error *error);

// ---- A client's copies. `now_s` is any steady clock of yours, in seconds.

/// The entities that one server has lately sent, and an estimate of its clock.
typedef struct vast_replicas vast_replicas;

typedef struct vast_replicas_desc {
    uint64_t struct_size;
    const vast_host *host;
    const vast_frames *frames; ///< It must outlive the replicas. Default: there is only the root.
    /// How far behind the server they are drawn. Two or three times the gap between packets hides a loss. Default 0.1.
    /// Negative: none.
    double delay_s;
    /// How long an entity goes on past its last packet. It then stops, or rests in its group if that is fast.
    /// Default 0.25. Negative: not at all.
    double extrapolate_s;
    double forget_s;       ///< An id that has not come for this long is gone. Default 2, or three delays if longer.
    uint64_t max_entities; ///< This bounds the memory that a sender can take, at about 5 KB each. Default 4,096.
    /// How many states of each are kept, from 3 to 1,024. Default: enough for the delay, at 60 packets a second.
    uint64_t history;
} vast_replicas_desc;

/// NULL `desc` takes every default. Threads: any.
VAST_API vast_result vast_replicas_create(const vast_replicas_desc *desc, vast_replicas **out, vast_error *error);
/// Threads: changes `replicas`.
VAST_API void vast_replicas_destroy(vast_replicas *replicas);
/// Takes a packet, which may be late, repeated or out of order. It is refused as by `vast_wire_read`, or with
/// VAST_ERR_LIMIT if its new ids would pass `max_entities`. Allocates only when it holds more than ever before.
/// Threads: changes `replicas`; reads the frames.
VAST_API vast_result vast_replicas_receive(vast_replicas *replicas, const void *bytes, size_t size, double now_s,
                                           vast_error *error);

/// What to draw. It lasts until the next packet or update.
typedef struct vast_replicas_snapshot {
    const vast_wire_entity *entities; ///< All that there are, as they were at `time`, in no useful order.
    size_t count;
    /// The server's time, less the quickest packets' journey and the delay. It runs evenly, and jumps only to mend an
    /// error of 0.25 s behind or 1 s ahead. Zero until a packet has come.
    vast_fixed time;
    uint64_t reserved[2];
} vast_replicas_snapshot;

/// Call it every frame. It forgets the ids that have stopped coming, and places the rest. One that was drawn in the
/// wrong place for want of a packet is eased to the right one. Does not allocate.
/// Threads: changes `replicas`; reads the frames.
VAST_API vast_result vast_replicas_update(vast_replicas *replicas, double now_s, vast_replicas_snapshot *out,
                                          vast_error *error);
/// An entity at any `time` of the server's, or VAST_ERR_NOT_FOUND. `own` may be NULL. Otherwise it is an entity that
/// you simulate and the server also sends, and the result lies and moves relative to `own` as it does to the server's
/// copy. An error in `time` then costs only their relative motion, however fast both go.
/// Threads: reads `replicas` and the frames.
VAST_API vast_result vast_replicas_get(const vast_replicas *replicas, uint64_t id, vast_fixed time,
                                       const vast_wire_entity *own, vast_wire_entity *out, vast_error *error);
/// The newest state of an entity that was sent with VAST_WIRE_SIMULATE, to predict from, or VAST_ERR_NOT_FOUND. `time`
/// is when it held, and may be NULL. Threads: reads `replicas`.
VAST_API vast_result vast_replicas_newest(const vast_replicas *replicas, uint64_t id, vast_wire_entity *out,
                                          vast_fixed *time);

#ifdef __cplusplus
}
#endif
#endif
