#include "viewer/governor.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

// More is welcome, but is not worth a pixel.
#define MOST_FPS 60.0
// Times within this factor are the same, for all that can be measured.
#define TOLERANCE 1.12
// The slowest that displays refresh, as a phone's does to save power.
#define SLOWEST_REFRESH_S (1 / 30.0)
#define WINDOW_S 0.4
// A frame counts for no more than this of the governor's own time, so a pause is no wait.
#define LONGEST_FRAME_S 0.25
// How long a level must have been fast enough before the next resolution is tried, and the next quality.
#define STEP_UP_S 2.0
#define QUALITY_UP_S 20.0
// The first waits after a failure.
#define STEP_RETRY_S 12.0
#define QUALITY_RETRY_S 180.0
#define LIMIT_EXPIRY_S 5.0
// A level that has held this long is forgiven its failures.
#define PROVEN_S 60.0

enum { LEAST_FRAMES = 4, SETTLING_FRAMES = 3, MOST_TRIPLINGS = 4 };

void governor_start(governor *g, quality level, quality best) {
    *g = (governor){.level.quality = level, .best = best, .frames_to_skip = SETTLING_FRAMES};
}

double governor_resolution(const governor *g) {
    return exp2(-g->level.step / 4.0);
}

// Below this a lower quality looks better than more blur. Dense screens can spare more of their pixels.
static int last_step(const governor *g, quality level) {
    double least = level == QUALITY_HIGH     ? 0.7
                   : level == QUALITY_MEDIUM ? clamp(1.2 / g->px_per_point, 0.35, 0.7)
                                             : clamp(0.8 / g->px_per_point, 0.25, 0.5);
    return (int)lround(-4 * log2(least));
}

static void change_to(governor *g, picture_level level) {
    if (level.quality == g->level.quality && level.step == g->level.step)
        return;
    g->level = level;
    g->changed_s = g->now_s;
    g->frames_to_skip = SETTLING_FRAMES;
}

static double wait_of(const backoff *b, double first_s) {
    return first_s * pow(3, fmin(b->failures, MOST_TRIPLINGS));
}

static void note_failure(const governor *g, backoff *b, double first_s) {
    b->until_s = g->now_s + wait_of(b, first_s);
    b->failures++;
}

// Stays at `level`, and holds it against those that were passed on the way down.
static void end_descent(governor *g, picture_level level) {
    picture_level from = g->descent[0].level;
    for (quality q = from.quality; q > level.quality; q--)
        note_failure(g, &g->qualities[q], QUALITY_RETRY_S);
    if (level.quality != from.quality)
        memset(g->steps, 0, sizeof g->steps);
    else
        for (int step = from.step; step < level.step; step++)
            note_failure(g, &g->steps[step], STEP_RETRY_S);
    g->descent_count = 0;
    change_to(g, level);
}

// Nothing was fast enough, so it takes the best picture that is as fast as the worst.
static void accept_limit(governor *g, double frame_s) {
    const level_timing *chosen = g->descent;
    while (chosen->frame_s > frame_s * TOLERANCE)
        chosen++;
    if (chosen->level.quality != g->level.quality)
        g->futile_s = frame_s;
    g->limit_s = fmax(frame_s, chosen->frame_s);
    g->limit_expiry.failures++;
    g->limit_expiry.until_s = g->now_s + wait_of(&g->limit_expiry, LIMIT_EXPIRY_S);
    end_descent(g, chosen->level);
}

static bool is_worth_lowering_quality(const governor *g, double frame_s) {
    bool display_may_be_the_limit =
        frame_s < SLOWEST_REFRESH_S * TOLERANCE && g->descent[0].frame_s < frame_s * TOLERANCE;
    return g->level.quality > QUALITY_LOW && !display_may_be_the_limit && frame_s > 1.5 * g->futile_s;
}

static void descend(governor *g, double frame_s, double budget_s) {
    bool helped = !g->descent_count || frame_s * TOLERANCE < g->descent[g->descent_count - 1].frame_s;
    g->descent[g->descent_count++] = (level_timing){g->level, frame_s};
    picture_level next = g->level;
    int last = last_step(g, next.quality);
    if (next.step < last) {
        // As far as would do if all the time went on pixels. A step that a display's refresh hid says nothing, and
        // the last one settles whether any will help.
        double steps = g->on_trial ? 1 : ceil(2 * log2(frame_s / (budget_s * TOLERANCE)));
        next.step = helped ? (int)fmin(next.step + fmax(steps, 1), last) : last;
    } else if (is_worth_lowering_quality(g, frame_s)) {
        next.quality--;
    } else {
        accept_limit(g, frame_s);
        return;
    }
    change_to(g, next);
}

static void climb(governor *g, double frame_s) {
    picture_level next = g->level;
    double held_s = g->now_s - g->changed_s;
    if (held_s > PROVEN_S)
        g->steps[next.step].failures = 0;
    if (next.step > 0) {
        const backoff *above = &g->steps[--next.step];
        bool has_room = frame_s * M_SQRT2 * TOLERANCE < g->wanted_s && above->failures < 2;
        if (held_s < STEP_UP_S || (g->now_s < above->until_s && !has_room))
            return;
    } else if (next.quality < g->best && held_s > QUALITY_UP_S && frame_s < g->wanted_s * TOLERANCE &&
               g->now_s > g->qualities[next.quality + 1].until_s) {
        next.quality++;
        memset(g->steps, 0, sizeof g->steps);
    } else {
        return;
    }
    g->on_trial = true;
    change_to(g, next);
}

// Returns whether frames have left the limit behind, and it is about to be forgotten.
static bool review_limit(governor *g, double frame_s) {
    if (frame_s * TOLERANCE * TOLERANCE > g->limit_s) {
        g->limit_expiry.until_s = g->now_s + wait_of(&g->limit_expiry, LIMIT_EXPIRY_S);
        return false;
    }
    if (g->now_s > g->limit_expiry.until_s)
        g->limit_s = 0;
    return true;
}

static void judge(governor *g, double frame_s) {
    bool is_passing = review_limit(g, frame_s);
    // A limit was measured once, with its noise, so frames must be well past it to be slow again.
    double budget_s = fmax(g->wanted_s, g->limit_s * (g->on_trial || g->descent_count ? 1 : TOLERANCE));
    bool slow = frame_s > budget_s * TOLERANCE, acts = slow && (g->was_slow || g->on_trial || g->descent_count);
    g->was_slow = slow && !acts;
    if (acts)
        descend(g, frame_s, budget_s);
    g->on_trial = false;
    if (slow)
        return;
    if (g->descent_count)
        end_descent(g, g->level);
    else if (!is_passing)
        climb(g, frame_s);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The mean without the slowest few, which are stalls. A median would not do: under vsync it is a whole refresh.
static double typical_time(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    size_t kept = count - 1 - count / 10;
    double sum = 0;
    for (size_t i = 0; i < kept; i++)
        sum += times[i];
    return sum / (double)kept;
}

void governor_note(governor *g, double frame_s, double fps, double px_per_point) {
    double wanted_s = 1 / (fps > 0 ? fmin(fps, MOST_FPS) : MOST_FPS);
    if (wanted_s != g->wanted_s) {
        governor old = *g;
        governor_start(g, old.level.quality, old.best);
        g->level = old.level;
        g->wanted_s = wanted_s;
    }
    g->px_per_point = px_per_point > 0 ? px_per_point : 1;
    if (!(frame_s > 0 && isfinite(frame_s)))
        return;
    g->now_s += fmin(frame_s, LONGEST_FRAME_S);
    if (g->frames_to_skip > 0) {
        g->frames_to_skip--;
        return;
    }
    g->window[g->count++] = frame_s;
    g->window_s += fmin(frame_s, WINDOW_S / LEAST_FRAMES);
    if (g->count < GOVERNOR_WINDOW && g->window_s < WINDOW_S * 0.999)
        return;
    judge(g, typical_time(g->window, g->count));
    g->count = 0;
    g->window_s = 0;
}
