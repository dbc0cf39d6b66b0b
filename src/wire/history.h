// The states of one entity that have come, and where they put it at any time.
#ifndef VASTI_HISTORY_H
#define VASTI_HISTORY_H

#include <stdbool.h>
#include <vast/wire.h>

typedef struct vasti_sample {
    vast_fixed time;
    vast_body body;
    vast_dvec3 group_velocity; // Zero if it is more nearly at rest in the frame than in its group.
    double pitch;
    double precision_m;
    double unsent_m_s; // How far its true velocity may be from the body's.
    uint64_t tag, teleports;
    uint8_t kind, grade, state;
} vasti_sample;

// A ring, in order of time.
typedef struct vasti_history {
    vasti_sample *samples;
    size_t capacity, first, count;
} vasti_history;

static inline vasti_sample *vasti_history_sample(const vasti_history *history, size_t index) {
    size_t at = history->first + index;
    return &history->samples[at < history->capacity ? at : at - history->capacity];
}

// These take a history that is not empty.
static inline vast_fixed vasti_history_newest(const vasti_history *history) {
    return vasti_history_sample(history, history->count - 1)->time;
}
// The index of the last sample that is no later than `time`, or else zero.
size_t vasti_history_find(const vasti_history *history, vast_fixed time);
// Whether the entity is put somewhere between two times, rather than travelling there.
bool vasti_history_jumps(const vasti_history *history, const vast_frames *frames, vast_fixed from, vast_fixed to);

// Keeps the newest that there is room for. Of two at one time it keeps the higher grade, or else the later to come.
void vasti_history_add(vasti_history *history, const vasti_sample *sample);

typedef struct vasti_interpolation {
    const vast_frames *frames;
    double own_s, group_s; // How long an entity's own motion and a fast group's go on past the samples.
    double easing_s;       // How long an error takes to go.
} vasti_interpolation;

// A turn is so many radians about an axis. That between two rotations is the short way round.
vast_dquat vasti_turned_by(vast_dquat rotation, vast_dvec3 turn);
vast_dvec3 vasti_turn_between(vast_dquat from, vast_dquat to);

// Fills all of `out` but its id, from a history that is not empty.
void vasti_interpolate(const vasti_history *history, const vasti_interpolation *how, vast_fixed time,
                       vast_wire_entity *out);

#endif
