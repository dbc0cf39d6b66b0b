// The pool of segments, and how it follows the rider.
#include "base/desc.h"
#include "base/hash.h"
#include "base/memory.h"
#include "space/fixed.h"
#include "space/grid.h"
#include "space/vector.h"
#include "track/triggers.h"

enum { USUAL_BEHIND = 3, USUAL_AHEAD = 80, MOST_REFINEMENTS = 3 };
// Over this distance a double is finer than a step of a position.
#define EXACT_WITHIN_M 1e5

struct vast_track {
    vast_host host;
    uint64_t segment_seed, run_seed;
    vast_pos start;
    vast_dvec3 direction;
    vasti_ruler ruler;
    vasti_pattern pattern;
    vasti_triggers triggers;
    int64_t behind, pool_size;
    vast_segment *pool;
    vasti_run run;          // The last that was looked up.
    const vast_segment *at; // The rider's. NULL before the first update.
    vasti_mark rider;
};

static vast_result build(vast_track *track, const vast_track_desc *desc, vast_error *error) {
    if (!vasti_finite(desc->direction))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the track's direction is not finite");
    if (!vasti_pos_valid(&desc->start))
        return vasti_fail(error, VAST_ERR_RANGE, "the track's start is " VASTI_RANGE_TEXT);
    if (desc->behind > VAST_MAX_TRACK_SEGMENTS || desc->ahead > VAST_MAX_TRACK_SEGMENTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a track keeps at most %d segments each way", VAST_MAX_TRACK_SEGMENTS);
    VASTI_TRY(vasti_ruler_create(&track->ruler, desc, &track->host, error));
    VASTI_TRY(vasti_pattern_create(&track->pattern, desc, &track->host, error));
    VASTI_TRY(vasti_triggers_read(&track->triggers, desc, &track->ruler, error));
    track->behind = desc->behind ? desc->behind : USUAL_BEHIND;
    track->pool_size = track->behind + 1 + (desc->ahead ? desc->ahead : USUAL_AHEAD);
    track->pool = vasti_allocate(&track->host, (size_t)track->pool_size, sizeof *track->pool, error);
    return track->pool ? VAST_OK : VAST_ERR_MEMORY;
}

vast_result vast_track_create(const vast_track_desc *desc, vast_track **out, vast_error *error) {
    vast_track_desc own;
    vast_host host;
    VASTI_READ(vast_track_desc, &own, desc, error);
    VASTI_TRY(vasti_host_read(&host, own.host, error));
    vast_track *track = vasti_allocate(&host, 1, sizeof *track, error);
    if (!track)
        return VAST_ERR_MEMORY;
    *track = (vast_track){.host = host,
                          .segment_seed = vasti_combine(own.seed, 1),
                          .run_seed = vasti_combine(own.seed, 2),
                          .start = own.start,
                          .direction = vasti_direction_or(own.direction, (vast_dvec3){0, 0, -1})};
    vast_result result = build(track, &own, error);
    if (result == VAST_OK)
        *out = track;
    else
        vast_track_destroy(track);
    return result;
}

void vast_track_destroy(vast_track *track) {
    if (!track)
        return;
    vast_host host = track->host;
    vasti_release(&host, track->pool, (size_t)track->pool_size, sizeof *track->pool);
    vasti_pattern_release(&track->pattern, &host);
    vasti_ruler_release(&track->ruler, &host);
    vasti_release(&host, track, 1, sizeof *track);
}

// The product is exact but for its last step, so segments meet at any distance and in any direction.
static bool point_at(const vast_track *track, vast_fixed distance, vast_pos *out) {
    return vasti_pos_advance(&track->start, track->direction, distance, out);
}

static bool make_segment(const vast_track *track, vasti_run *run, int64_t index, vast_segment *out) {
    vasti_pattern_seek(&track->pattern, run, index);
    *out = (vast_segment){.index = index,
                          .distance = vasti_ruler_distance(&track->ruler, (vasti_mark){index, 0}),
                          .length_m = (double)vasti_ruler_length(&track->ruler, index) * 0x1p-32,
                          .luck = vasti_combine(track->segment_seed, (uint64_t)index),
                          .run_luck = vasti_combine(track->run_seed, (uint64_t)run->first),
                          .preset = run->preset,
                          .slot = (uint32_t)vasti_index_wrap(index, (uint64_t)track->pool_size),
                          .run_place = (uint32_t)(index - run->first),
                          .run_length = run->length};
    return point_at(track, out->distance, &out->pos);
}

static vast_result fail_past_the_end(vast_error *error) {
    return vasti_fail(error, VAST_ERR_RANGE, "a track ends at segment ±2^60, or where positions do");
}

vast_result vast_track_look_up(const vast_track *track, int64_t index, vast_segment *out, vast_error *error) {
    vasti_run run = track->run;
    vast_segment made;
    if (index < -VASTI_LAST_SEGMENT || index > VASTI_LAST_SEGMENT || !make_segment(track, &run, index, &made))
        return fail_past_the_end(error);
    *out = made;
    return VAST_OK;
}

// Measures from the rider's last segment. After a long jump it measures again from the estimate, which is near.
static bool project(const vast_track *track, const vast_pos *rider, vast_fixed *distance) {
    vast_pos from = track->at ? track->at->pos : track->start;
    *distance = track->at ? track->at->distance : (vast_fixed){0, 0};
    for (int round = 0;; round++) {
        double along = vasti_dot(vasti_pos_diff(rider, &from), track->direction);
        vast_fixed step;
        if (vast_fixed_from_double(along, &step) != VAST_OK)
            return false;
        *distance = vasti_fixed_add(*distance, step);
        if (fabs(along) < EXACT_WITHIN_M || round == MOST_REFINEMENTS)
            return true;
        if (!vasti_fixed_valid(*distance) || !point_at(track, *distance, &from))
            return false;
    }
}

static bool find_mark(const vast_track *track, vast_fixed distance, vasti_mark *out) {
    // Nearly always the rider is in the same segment or the next, which needs no division.
    vast_fixed into = track->at ? vasti_fixed_sub(distance, track->at->distance) : (vast_fixed){0, -1};
    *out = (vasti_mark){track->rider.segment, into.lo};
    for (int tried = 0; tried < 2 && !into.hi && out->segment <= VASTI_LAST_SEGMENT; tried++, out->segment++) {
        uint64_t length = vasti_ruler_length(&track->ruler, out->segment);
        if (out->steps < length)
            return true;
        out->steps -= length;
    }
    return vasti_ruler_find(&track->ruler, distance, out);
}

static bool starts_in_range(const vast_track *track, int64_t index) {
    vast_pos pos;
    return point_at(track, vasti_ruler_distance(&track->ruler, (vasti_mark){index, 0}), &pos);
}

// Renews the segments that `news` names, or none. The track is straight, so if both ends are in range then all are.
static bool renew(vast_track *track, const vast_track_news *news) {
    int64_t end = news->first_renewed + news->renewed_count;
    if (news->renewed_count > 1 && !starts_in_range(track, end - 1))
        return false;
    for (int64_t index = news->first_renewed; index < end; index++) {
        vast_segment made;
        if (!make_segment(track, &track->run, index, &made))
            return false;
        track->pool[made.slot] = made;
    }
    track->at = &track->pool[vasti_index_wrap(news->rider, (uint64_t)track->pool_size)];
    return true;
}

vast_result vast_track_update(vast_track *track, const vast_pos *rider, vast_track_news *news, vast_error *error) {
    vast_track_news own = {.struct_size = sizeof own, .kept_count = track->pool_size};
    vasti_mark mark;
    if (news)
        VASTI_TRY(vasti_desc_check(news, "vast_track_news", error));
    if (!vasti_pos_valid(rider) || !project(track, rider, &own.distance) || !find_mark(track, own.distance, &mark))
        return fail_past_the_end(error);
    vasti_mark from = track->at ? track->rider : mark;
    int64_t moved = track->at ? mark.segment - from.segment : track->pool_size, steps = moved < 0 ? -moved : moved;
    own.rider = mark.segment;
    own.first_kept = mark.segment - track->behind;
    own.renewed_count = steps < track->pool_size ? steps : track->pool_size;
    own.first_renewed = own.first_kept + (moved < 0 ? 0 : track->pool_size - own.renewed_count);
    if (moved && !renew(track, &own))
        return fail_past_the_end(error);
    track->rider = mark;
    vasti_triggers_sweep(&track->triggers, from, mark);
    if (news)
        vasti_desc_write(news, &own, sizeof own);
    return VAST_OK;
}

const vast_segment *vast_track_segment(const vast_track *track, int64_t index) {
    const vast_segment *segment = &track->pool[vasti_index_wrap(index, (uint64_t)track->pool_size)];
    return track->at && segment->index == index ? segment : NULL;
}

int vast_track_next_crossing(vast_track *track, vast_track_crossing *out) {
    return vasti_triggers_next(&track->triggers, &track->pattern, &track->ruler, out);
}
