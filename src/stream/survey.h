// Finding the cells that one observer needs: to link them to its watch, or only to count them.
#ifndef VASTI_SURVEY_H
#define VASTI_SURVEY_H

#include "stream/streamer.h"

// A cell keeps its claim to memory through this share of the way from the load radius to the unload radius, so that a
// wobbling observer causes no churn.
#define VASTI_CLAIM_MARGIN 0.25

struct vasti_survey {
    const vast_streamer *streamer;
    const vast_observer *observer;
    double within_m; // Cells farther than this along the grid are of no interest.
    // The surveyor sets these. The distances that it then compares with radii narrow the slack.
    vasti_place place;
    double slack_m;
    bool is_straight; // No box can be reached by another way than the one that is given for it.

    vast_streamer *linking; // The streamer, or NULL to count.
    uint32_t area, last_link;
    vast_stream_status *counts;
    vast_result result;
    vast_error *error;
};

// A cell's width over the most slack that a survey of such cells has. More would make too many close calls.
enum { VASTI_SLACKS_A_CELL = 16 };

// How far off a box is. No distance may change faster than the observer moves.
typedef struct vasti_gap {
    double distance_m;
    const vast_dvec3 *way_m; // To its nearest point, along the flat axes. NULL if the distance is measured otherwise.
} vasti_gap;

void vasti_survey_close_call(vasti_survey *survey, vasti_gap gap, double radius_m);

static inline bool vasti_survey_within(vasti_survey *survey, vasti_gap gap, double radius_m) {
    if (fabs(gap.distance_m - radius_m) < survey->slack_m)
        vasti_survey_close_call(survey, gap, radius_m);
    return gap.distance_m <= radius_m;
}

static inline vasti_need vasti_survey_need(vasti_survey *survey, vasti_gap gap, double load_m, double unload_m) {
    if (vasti_survey_within(survey, gap, load_m))
        return VASTI_WANTED;
    if (vasti_streamer_has_budget(survey->streamer) &&
        vasti_survey_within(survey, gap, load_m + VASTI_CLAIM_MARGIN * (unload_m - load_m)))
        return VASTI_CLAIMED;
    return vasti_survey_within(survey, gap, unload_m) ? VASTI_KEPT : VASTI_UNNEEDED;
}

// The layer of a land's tiles of this level. Those below zero come last.
static inline size_t vasti_tile_layer(const vast_streamer *streamer, uint32_t level) {
    return level <= INT32_MAX ? level : (uint32_t)streamer->desc.layer_count + level;
}

// Once for each cell that is needed.
void vasti_survey_add(vasti_survey *survey, size_t layer, const vast_cell_key *key, vasti_need need);
// How high a tile is. When `vasti_streamer_learn` is told of the tile, the survey is made again.
vasti_tops vasti_survey_tops(vasti_survey *survey, const vast_cell_key *tile);
// Straight after `vasti_survey_tops`, adds that tile's four children with one link. Not for counting.
void vasti_survey_add_family(vasti_survey *survey, vasti_need need);
// Adds the cells of a layer by their distance along its grid.
void vasti_survey_layer(vasti_survey *survey, size_t layer, double load_m, double unload_m);

// Surveys an area of a watch, and makes its links match. After a failure it is left to be surveyed again.
vast_result vasti_area_survey(vast_streamer *streamer, uint32_t area, vast_error *error);
// Whether the last survey's answer holds for an observer here. Also sets the area's drift.
bool vasti_area_holds(const vast_streamer *streamer, vasti_area *area, const vast_pos *pos);
void vasti_area_clear(vast_streamer *streamer, uint32_t area);
// Adds the cells that an observer would want within `radius_m` to `counts`.
void vasti_streamer_count(const vast_streamer *streamer, const vast_observer *observer, double radius_m,
                          vast_stream_status *counts);
// What is known of this tile's shape has changed.
void vasti_streamer_learn(vast_streamer *streamer, const vasti_tracked *cell);

#endif
