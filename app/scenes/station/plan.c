#include "scenes/station/plan.h"
#include "base/number.h"

const station_size station_presets[STATION_PRESETS] = {
    {"ring", 12, 2, 0}, {"wheel", 56, 7, 0}, {"park", 225, 48, 0}, {"torus", 830, 130, 1}};

static const double SMALLEST_M = 8, LARGEST_M = 2000, NARROWEST_M = 2, WIDEST_M = 200, VALLEY_FROM_M = 30;
static const double RISER_M = 0.18, TREAD_M = 0.32;
enum { STEPS_UP = 5 };

// What keeps the fixtures of a bay apart.
typedef struct furnisher {
    const station_plan *plan;
    bay_design *bay;
    uint64_t luck;
} furnisher;

static void place(furnisher *f, fixture_kind kind, double x, double z, vast_dvec3 size) {
    for (const fixture *other = f->bay->fixtures; other < f->bay->fixtures + f->bay->count; other++)
        if (fabs(other->box.base.x - x) < (other->box.size.x + size.x) / 2 &&
            fabs(other->box.base.z - z) < (other->box.size.z + size.z) / 2)
            return;
    if (f->bay->count < MOST_FIXTURES)
        f->bay->fixtures[f->bay->count++] =
            (fixture){kind, {{x, 0, z}, size}, (uint64_t)random_range(&f->luck, 0, 1e9)};
}

static void furnish_corridor(furnisher *f, int design) {
    static const fixture_kind rows[2][FURNISHED_BAYS] = {
        {FIXTURE_CONSOLE, FIXTURE_PLANTER, FIXTURE_BENCH, FIXTURE_PLANTER, FIXTURE_CONSOLE, FIXTURE_BENCH,
         FIXTURE_PLANTER, FIXTURE_BENCH},
        {FIXTURE_PLANTER, FIXTURE_LOCKERS, FIXTURE_CONSOLE, FIXTURE_BENCH, FIXTURE_PLANTER, FIXTURE_LOCKERS,
         FIXTURE_CONSOLE, FIXTURE_PLANTER}};
    double half = f->plan->width_m / 2, depth = clamp(half * 0.36, 0.36, 0.6);
    for (int row = 0; row < 2; row++) {
        fixture_kind kind = rows[row][design];
        double side = 2 * row - 1, height = kind == FIXTURE_BENCH ? 0.45 : kind == FIXTURE_PLANTER ? 0.55 : 0.85;
        place(f, kind, 0, side * (half - depth / 2), (vast_dvec3){f->plan->bay_m * 0.55, height, depth});
        for (int island = 0; 1.9 + 3.2 * island < half - 1.4; island++) {
            double z = side * (1.9 + 3.2 * island);
            if ((design + row + island) % 2)
                place(f, FIXTURE_TABLE, 0, z, (vast_dvec3){1, 0.74, 1});
            else if (design % 4 < 2)
                place(f, FIXTURE_PLANTER, 0, z, (vast_dvec3){1.6, 0.5, 0.8});
        }
    }
}

static void furnish_valley(furnisher *f, int design) {
    double bay = f->plan->bay_m, lawn = station_lawn_half_m(f->plan);
    for (int side = -1; side <= 1; side += 2) {
        for (int i = 0; i < 2; i++) {
            place(f, FIXTURE_LAMP, bay * (i - 0.5 + 0.125 * side) / 2, side * 2.7, (vast_dvec3){0.12, 3.6, 0.12});
            double height = 3 * floor(random_range(&f->luck, 1, lawn > 20 ? 4 : 3));
            // On a narrow lawn the river leaves no room for a house.
            if (design < FURNISHED_BAYS && (side > 0 || lawn > 16) && random_range(&f->luck, 0, 1) < 0.7)
                place(f, FIXTURE_HOUSE, bay * (i - 0.5) / 2,
                      side * (lawn - 3.5 - random_range(&f->luck, 0, fmax(lawn - 30, 0))),
                      (vast_dvec3){bay * random_range(&f->luck, 0.25, 0.4), height, 6});
        }
        place(f, FIXTURE_BENCH, side * 2, side * 2.9, (vast_dvec3){1.8, 0.45, 0.55});
        place(f, FIXTURE_PLANTER, side * -1.5, side * 3, (vast_dvec3){2.4, 0.4, 0.8});
        // The river has the near half of the lawn on the −Z side.
        double nearest = side < 0 ? fmin(lawn * 0.55, 22) + 2 : 5;
        for (int i = 0; i < (int)((lawn - nearest) / 3) + 1; i++) {
            double x = bay * random_range(&f->luck, -0.48, 0.48), z = side * random_range(&f->luck, nearest, lawn - 1);
            place(f, FIXTURE_TREE, x, z, (vast_dvec3){0.4, random_range(&f->luck, 4.5, 9), 0.4});
        }
    }
}

bool station_plan_make(station_plan *plan, station_size size, uint64_t seed, vast_error *error) {
    double radius = size.radius_m, width = size.width_m;
    if (!(radius > 0))
        return fail(error, "the radius must be positive; it is %g m", radius);
    if (radius < SMALLEST_M || radius > LARGEST_M)
        return fail(error, "the station's radius must be from %g to %g m", SMALLEST_M, LARGEST_M);
    if (!(width >= NARROWEST_M && width <= fmin(WIDEST_M, radius / WIDTHS_A_RADIUS)))
        return fail(error, "at that radius the width must be from %g to %.4g m", NARROWEST_M,
                    fmin(WIDEST_M, radius / WIDTHS_A_RADIUS));
    bool valley = width >= VALLEY_FROM_M;
    double lap = 2 * M_PI * radius, hub = clamp(radius / 12, 3, 12);
    int bays = FURNISHED_BAYS * (int)round(lap / (valley ? 26 : width > 4 ? 4 : 3.2) / FURNISHED_BAYS);
    *plan = (station_plan){.name = size.name,
                           .ring = {radius, size.rpm > 0 ? size.rpm * M_PI / 30 : sqrt(VAST_STANDARD_GRAVITY / radius)},
                           .width_m = width,
                           .ceiling_m = valley ? width * 0.55 : 2.9 + 0.15 * width,
                           .valley = valley,
                           .bay_count = bays,
                           .bay_m = lap / bays,
                           .hub_radius_m = hub,
                           .hub_width_m = fmin(width, 2 * hub)};
    plan->stairs_x = valley ? -8 : -2.5 * plan->bay_m;
    plan->start_x = plan->stairs_x - (valley ? 22 : 3.4 * plan->bay_m);
    for (int design = 0; design < BAY_DESIGNS; design++) {
        furnisher f = {plan, &plan->designs[design], seed * BAY_DESIGNS + (uint64_t)design};
        if (valley)
            furnish_valley(&f, design);
        else if (design < FURNISHED_BAYS)
            furnish_corridor(&f, design);
    }
    return true;
}

int station_bay_at(const station_plan *plan, double x) {
    return (int)round(x / plan->bay_m);
}

int station_design_of(const station_plan *plan, int bay) {
    int number = (bay % plan->bay_count + plan->bay_count) % plan->bay_count, before_lift = plan->bay_count - number;
    if (number == 0)
        return BAY_LIFT;
    return !plan->valley && (before_lift == 2 || before_lift == 3) ? BAY_BARE : number % FURNISHED_BAYS;
}

flat_box station_tread(const station_plan *plan, int index) {
    double steps = fmin(fmin(index + 1, STAIR_TREADS - index), STEPS_UP);
    return (flat_box){{plan->stairs_x + (index - (STAIR_TREADS - 1) / 2.0) * TREAD_M, 0, 0},
                      {TREAD_M, steps * RISER_M, fmin(plan->width_m, 2.6)}};
}

double station_lawn_half_m(const station_plan *plan) {
    return plan->width_m * 0.36;
}

vast_dvec3 station_flatten(const station_plan *plan, vast_dvec3 pos) {
    vast_ring_unwrap(plan->ring.radius_m, &pos, NULL, NULL);
    return pos;
}
