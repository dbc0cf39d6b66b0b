/// A straight track with no end either way, kept as a fixed pool of segments round a rider.
///
/// All that a segment is follows from the description and its index, so the track is the same however it is reached.
#ifndef VAST_TRACK_SEGMENTS_H
#define VAST_TRACK_SEGMENTS_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vast_track vast_track;

enum {
    VAST_MAX_TRACK_PRESETS = 32,
    VAST_MAX_TRACK_RUN = 256,
    VAST_MAX_TRACK_TRIGGERS = 64,
    VAST_MAX_TRACK_LENGTHS = 1024,
    VAST_MAX_TRACK_SEGMENTS = 65536 ///< Behind, and again ahead.
};

/// A kind of segment, such as a tunnel or a bridge. Segments come in runs of one preset, and the next run has another.
typedef struct vast_track_preset {
    uint64_t struct_size;
    double weight;        ///< Its share of the draw among those that may come next. Above zero.
    uint32_t min_run;     ///< In segments. Default 1.
    uint32_t max_run;     ///< Up to VAST_MAX_TRACK_RUN. Default `min_run`.
    uint64_t never_after; ///< Bit p: its run never follows a run of preset p.
} vast_track_preset;

/// A stretch of some segments, whose ends the rider is told of crossing. It holds its start and not its end.
typedef struct vast_track_trigger {
    uint64_t struct_size;
    double start_m;        ///< From the segment's start. A segment no longer than this lacks the trigger.
    double length_m;       ///< It ends with the segment, if that is sooner.
    uint32_t presets;      ///< Bit p: segments of preset p have it. Default: all do.
    uint32_t once_per_run; ///< Nonzero: only a run's first segment has it.
} vast_track_trigger;

/// The arrays are copied.
typedef struct vast_track_desc {
    uint64_t struct_size;
    const vast_host *host;
    uint64_t seed;
    vast_pos start;                   ///< Of segment 0.
    vast_dvec3 direction;             ///< Of any length. Default −Z.
    const double *lengths_m;          ///< Of segments 0, 1, 2…, and then over again. Each is from 1 µm to 1,000 km.
    size_t length_count;              ///< At least 1.
    const vast_track_preset *presets; ///< Each must be able to lead to every other. Default: one.
    size_t preset_count;
    const vast_track_trigger *triggers;
    size_t trigger_count;
    uint32_t behind, ahead; ///< Segments that are kept besides the rider's. Default 3 and 80.
} vast_track_desc;

typedef struct vast_segment {
    int64_t index;
    vast_pos pos;        ///< Of its start, which is where the one before ends.
    vast_fixed distance; ///< Of its start along the track, in metres.
    double length_m;
    uint64_t luck;     ///< Random bits of its own, for what you put on it.
    uint64_t run_luck; ///< Random bits that its run shares.
    uint32_t preset;
    uint32_t slot;       ///< Its place in the pool, from 0 to `behind` + `ahead`, for as long as it is kept.
    uint32_t run_place;  ///< From 0.
    uint32_t run_length; ///< In segments.
    uint64_t reserved[2];
} vast_segment;

/// What an update did. Set `struct_size`.
typedef struct vast_track_news {
    uint64_t struct_size;
    vast_fixed distance; ///< Of the rider along the track, in metres.
    int64_t rider;       ///< The index of the rider's segment.
    int64_t first_kept, kept_count;
    int64_t first_renewed, renewed_count; ///< These have just taken over a slot: configure them.
} vast_track_news;

typedef struct vast_track_crossing {
    int64_t segment;
    vast_fixed distance; ///< Of the edge along the track, in metres.
    uint32_t trigger;
    uint32_t entered; ///< 1 going in and 0 coming out, whichever way the rider moves.
} vast_track_crossing;

/// Makes its only allocations. No segment is kept until the first update. Threads: any.
VAST_API vast_result vast_track_create(const vast_track_desc *desc, vast_track **out, vast_error *error);
/// Frees its segments too. Threads: changes `track`.
VAST_API void vast_track_destroy(vast_track *track);

/// Moves the pool to the point of the track nearest `rider`, forwards or back. However far that is, it renews each slot
/// at most once. `news` may be NULL. VAST_ERR_RANGE past segment ±2^60. Threads: changes `track`.
VAST_API vast_result vast_track_update(vast_track *track, const vast_pos *rider, vast_track_news *news,
                                       vast_error *error);
/// NULL unless it is kept. It lasts until the next update. Threads: reads `track`.
VAST_API const vast_segment *vast_track_segment(const vast_track *track, int64_t index);
/// Works out any segment, kept or not, such as one to jump to. Threads: reads `track`.
VAST_API vast_result vast_track_look_up(const vast_track *track, int64_t index, vast_segment *out, vast_error *error);

/// Takes the next edge of a trigger that the last update swept over, in the order met, and returns 1; or returns 0.
/// None is skipped, even in segments that were never kept. The next update drops what is unread, so for a teleport
/// just leave them. The first update sweeps nothing. Threads: changes `track`.
VAST_API int vast_track_next_crossing(vast_track *track, vast_track_crossing *out);

#ifdef __cplusplus
}
#endif
#endif
