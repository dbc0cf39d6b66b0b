// A Hough transform: each of a sample of rows votes for its offset from every plant around it.
#include "world/identity/survey_offset.h"

#include <math.h>

enum { LEAST_VOTERS = 6, MOST_VOTERS = 200, MOST_NEIGHBOURS = 8192, MOST_FINALISTS = 2048, SIDE = 512 };
// A vote goes to its bin and those next to it, so bins up to this far apart may show the same peak.
enum { PEAK_BINS = 4 };
#define BIN_M 0.125
#define REACH_M ((0.5 * SIDE - 2) * BIN_M)
#define AGREEMENT_M 0.01

typedef struct bin {
    uint8_t votes, last_voter; // Voters count from 1.
} bin;

typedef struct poll {
    bin bins[SIDE][SIDE];
    const candidate *neighbours[MOST_NEIGHBOURS];
    ARRAY(survey_offset) offsets;
    uint8_t voters;
} poll;

static int bin_of(double offset_m) {
    return (int)floor(offset_m / BIN_M) + SIDE / 2;
}

static void vote(poll *p, kd_tree *plants, const candidate *row) {
    size_t count = kd_tree_within(plants, &(kd_query){.row = *row, .reach_m = REACH_M}, p->neighbours, MOST_NEIGHBOURS);
    p->voters++;
    for (size_t i = 0; i < count; i++) {
        survey_offset offset = {row->x - p->neighbours[i]->x, row->y - p->neighbours[i]->y};
        bool fresh = false;
        for (int y = bin_of(offset.y) - 1; y <= bin_of(offset.y) + 1; y++)
            for (int x = bin_of(offset.x) - 1; x <= bin_of(offset.x) + 1; x++)
                if (p->bins[y][x].last_voter != p->voters) {
                    p->bins[y][x] = (bin){p->bins[y][x].votes + 1, p->voters};
                    fresh = true;
                }
        if (fresh)
            PUSH(p->offsets, offset);
    }
}

// Gives the most votes of any bin that is not in the peak at `away_from`, which may be NULL.
static int find_peak(const poll *p, const int *away_from, int peak[2]) {
    int most = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (p->bins[y][x].votes > most &&
                (!away_from || abs(x - away_from[0]) > PEAK_BINS || abs(y - away_from[1]) > PEAK_BINS))
                most = p->bins[y][x].votes, peak[0] = x, peak[1] = y;
    return most;
}

// The offset that most others agree with, or their mean if they scatter.
static survey_offset refine(poll *p, const int peak[2]) {
    survey_offset *offsets = p->offsets.items, mean = {0}, best = {0};
    size_t count = 0, most = 0;
    for (size_t i = 0; i < p->offsets.count && count < MOST_FINALISTS; i++)
        if (abs(bin_of(offsets[i].x) - peak[0]) <= 2 && abs(bin_of(offsets[i].y) - peak[1]) <= 2)
            offsets[count++] = offsets[i];
    for (size_t i = 0; i < count; i++) {
        size_t agreed = 0;
        for (size_t j = 0; j < count; j++)
            agreed += fabs(offsets[i].x - offsets[j].x) + fabs(offsets[i].y - offsets[j].y) <= AGREEMENT_M;
        if (agreed > most)
            most = agreed, best = offsets[i];
        mean.x += offsets[i].x / (double)count, mean.y += offsets[i].y / (double)count;
    }
    return 2 * most >= p->voters ? best : mean;
}

survey_offset survey_offset_find(kd_tree *plants, const candidate_list *rows) {
    size_t unbonded = 0;
    for (size_t i = 0; i < rows->count; i++)
        unbonded += !rows->items[i].bond;
    if (unbonded < LEAST_VOTERS)
        return (survey_offset){0};
    poll *p = allocate(1, sizeof *p);
    for (size_t i = 0, seen = 0, stride = (unbonded + MOST_VOTERS - 1) / MOST_VOTERS; i < rows->count; i++)
        if (!rows->items[i].bond && seen++ % stride == 0)
            vote(p, plants, &rows->items[i]);
    int peak[2] = {0}, other[2], votes = find_peak(p, NULL, peak);
    // Rows on a grid fit at many shifts.
    bool clear = votes >= LEAST_VOTERS && 2 * votes >= p->voters && votes >= 2 * find_peak(p, peak, other);
    survey_offset found = clear ? refine(p, peak) : (survey_offset){0};
    free(p->offsets.items);
    free(p);
    return found;
}
