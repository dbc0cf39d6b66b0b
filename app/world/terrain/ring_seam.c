#include "world/terrain/ring_seam.h"
#include "base/number.h"
#include "base/scratch.h"
#include "world/terrain/voids.h"

#include <string.h>

// What easing a step adds to the ground's slope at the seam, if a quarter of a lap on each side is room enough.
#define EASED_SLOPE 0.15
enum { CREASE_SAMPLES = 4 };

static bool has_void(const float *heights, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (isnan(heights[i]))
            return true;
    return false;
}

// Two laps are filled, and each place is a mix of its two copies, in which the one nearer the middle counts for more.
bool ring_fill_voids(float *heights, size_t columns, size_t rows, const char *scratch, vast_error *error) {
    size_t lap = columns - 1, size = 2 * lap * rows * sizeof(float);
    for (size_t row = 0; row < rows; row++)
        heights[row * columns + lap] = heights[row * columns];
    if (!has_void(heights, columns * rows))
        return true;
    float *laps = scratch_map(scratch, size, error);
    TRY(laps);
    for (size_t i = 0; i < 2 * rows; i++)
        memcpy(laps + i * lap, heights + i / 2 * columns, lap * sizeof *laps);
    bool ok = voids_fill(laps, 2 * lap, rows, scratch, error);
    for (size_t row = 0; row < rows; row++) {
        const float *from = laps + 2 * lap * row;
        float *to = heights + row * columns;
        for (size_t i = 0; i < lap; i++)
            to[i] = (float)mix(from[lap + i], from[i], smoothstep(0, (double)lap, (double)i));
        to[lap] = to[0];
    }
    scratch_unmap(laps, size);
    return ok;
}

// The mean change across the seam, if that is much more than over the same distance beside it. Otherwise zero.
static double step_at_seam(const float *heights, size_t columns, size_t rows, size_t blur) {
    double across = 0, beside = 0;
    for (const float *east = heights; east < heights + columns * rows; east += columns) {
        const float *west = east + columns - 1;
        across += fabsf(east[blur] - *(west - blur));
        beside += (fabsf(east[3 * blur] - east[blur]) + fabsf(*(west - 3 * blur) - *(west - blur))) / 2;
    }
    return across > 2 * beside ? across / (double)rows : 0;
}

// A cubic from `blur` samples west of the seam to as many east of it, with the heights and the slopes that are there.
static void bridge(float *line, size_t lap, size_t blur) {
    double span = 2 * (double)blur, from = line[lap - blur], to = line[blur],
           leaving = (from - line[lap - blur - 1]) * span, arriving = (line[blur + 1] - to) * span;
    for (size_t i = 1; i < 2 * blur; i++) {
        double t = (double)i / span;
        line[(lap - blur + i) % lap] =
            (float)(mix(from, to, smoothstep(0, 1, t)) + t * (1 - t) * (leaving * (1 - t) - arriving * t));
    }
    line[lap] = line[0];
}

// Further from the seam, the step is the mean of ever more rows, so that its roughness makes no furrows.
void ring_ease_seam(float *heights, size_t columns, size_t rows, double spacing_m, double blur_m) {
    size_t lap = columns - 1, blur = (size_t)clamp(ceil(blur_m / spacing_m), 1, (double)lap / 32);
    double step_m = step_at_seam(heights, columns, rows, blur);
    if (step_m == 0)
        return;
    size_t band = (size_t)clamp(step_m / EASED_SLOPE / spacing_m, 4 * (double)blur, (double)lap / 4);
    double *sums = allocate(rows + 1, sizeof *sums);
    for (size_t row = 0; row < rows; row++)
        sums[row + 1] = sums[row] + heights[row * columns + blur] - heights[row * columns + lap - blur];
    for (size_t row = 0; row < rows; row++) {
        float *line = heights + row * columns;
        for (size_t i = blur; i < band; i++) {
            size_t reach = i - blur, first = row > reach ? row - reach : 0,
                   end = row + reach < rows ? row + reach + 1 : rows;
            double left = 1 - (double)i / (double)band,
                   half = (sums[end] - sums[first]) / (double)(end - first) / 2 * left * left;
            line[i] = (float)(line[i] - half);
            line[lap - i] = (float)(line[lap - i] + half);
        }
        // Wider than the blur, to round off the crease where two slopes meet.
        bridge(line, lap, blur + CREASE_SAMPLES);
    }
    free(sums);
}
