// The cheapest way through a ladder of places, a rung at a time: dynamic programming.
#include "scenes/forest/road.h"
#include "base/number.h"

enum { LANES = 64, MOST_LANES_A_STEP = 4 };
#define LANE_M 14.0
// It keeps near this height above the water, and goes far round to stay above the other.
#define USUAL_M 15.0
#define LOWEST_M 8.0

typedef struct stop {
    double x_m, height_m, cost;
    int from; // The lane on the rung before.
} stop;

double road_valley_x(const landscape *l, double z) {
    return l->course(l, -z / l->speed_m_s).place.x;
}

static double square(double value) {
    return value * value;
}

static double cost_of(const stop *from, const stop *to, double step_m) {
    return from->cost + 300 * square((to->height_m - from->height_m) / step_m) +
           2 * square((to->x_m - from->x_m) / step_m) + square((to->height_m - USUAL_M) / 25) +
           square(fmax(LOWEST_M - to->height_m, 0));
}

static void reach_from_rung(stop *to, int lane, const stop *before, double step_m) {
    for (int from = lane > MOST_LANES_A_STEP ? lane - MOST_LANES_A_STEP : 0;
         from < LANES && from <= lane + MOST_LANES_A_STEP; from++) {
        const double cost = cost_of(&before[from], to, step_m);
        if (cost < to->cost)
            *to = (stop){to->x_m, to->height_m, cost, from};
    }
}

// The lanes would show as kinks.
static void smooth(vast_land_point from, vast_land_point *points, size_t count) {
    for (size_t i = 0; i + 1 < count; i++) {
        const vast_land_point own = points[i];
        points[i].x_m = (from.x_m + 2 * own.x_m + points[i + 1].x_m) / 4;
        from = own;
    }
}

void road_route(const landscape *l, vast_land_point from, double side, double step_m, size_t count,
                vast_land_point *points) {
    stop(*rungs)[LANES] = allocate(count, sizeof *rungs);
    const stop start = {from.x_m, .height_m = l->height_at(l, from.x_m, from.z_m)};
    for (size_t i = 0; i < count; i++) {
        const double z = points[i].z_m = from.z_m + (double)(i + 1) * step_m, floor_x = road_valley_x(l, z);
        for (int lane = 0; lane < LANES; lane++) {
            stop *own = &rungs[i][lane];
            const double x = floor_x + side * lane * LANE_M;
            *own = (stop){x, l->height_at(l, x, z), .cost = HUGE_VAL};
            if (i)
                reach_from_rung(own, lane, rungs[i - 1], step_m);
            else
                own->cost = cost_of(&start, own, step_m) + square(square((x - from.x_m) / step_m));
        }
    }
    int lane = 0;
    for (int other = 1; other < LANES; other++)
        lane = rungs[count - 1][other].cost < rungs[count - 1][lane].cost ? other : lane;
    for (size_t i = count; i-- > 0; lane = rungs[i][lane].from)
        points[i].x_m = rungs[i][lane].x_m;
    smooth(from, points, count);
    free(rungs);
}
