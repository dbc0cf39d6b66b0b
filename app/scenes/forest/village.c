// No libm trig is used, so the village is the same on every machine.
#include "scenes/forest/village.h"
#include "base/number.h"
#include "scenes/forest/cabins.h"
#include "scenes/forest/gravel.h"
#include "scenes/forest/road.h"

enum { SOUTH_POINTS = 45, STREET_POINTS = 5, NORTH_POINTS = VILLAGE_ROAD_POINTS - SOUTH_POINTS - STREET_POINTS };
enum {
    BLOB_POINTS = 32,
    MOST_SHAPES = 64 + VILLAGE_ROAD_POINTS,
    MOST_POINTS = 320 + 2 * VILLAGE_ROAD_POINTS,
    MOST_PLACED = 40
};
// Shapes of a lower order come first. A save's shapes, of order 0, lie on top of them all.
enum { CAUSEWAYS = -9, TERRACE, BANK, BED, ROAD, PADS, COVER };

#define ROAD_STEP_M 55.0
// The terrace is best this high above the valley's water, and is no lower than the next.
#define USUAL_SITE_M 11.0
#define LOWEST_SITE_M 9.0
// How far the ground is drawn towards the terrace's height.
#define TERRACE_STRENGTH 0.75
#define CAUSEWAY_M 2.5
#define BANK_M 1.4
#define JETTY_M 0.45
#define LAKE_DEPTH_M 2.4

typedef struct village {
    village_plan plan;
    vast_land_point centre;
    double side, level_m; // It lies east of the valley's floor if `side` is 1, and west if it is −1.
    vast_land_shape shapes[MOST_SHAPES];
    vast_land_point points[MOST_POINTS];
    vast_placement placed[MOST_PLACED]; // By cell.
    vast_cell_key cells[MOST_PLACED];
    size_t shape_count, point_count, placed_count;
} village;

// Metres from the middle of the street: away from the valley's floor, and north.
typedef struct local {
    double inland, north;
} local;

typedef struct plot {
    local at, facing;
    uint32_t species;
} plot;

static const plot plots[VILLAGE_CABINS - 2] = {
    {{17, -54}, {-1, 0.2}, RED_CABIN},  {{20, -24}, {-1, -0.1}, LODGE},      {{19, 14}, {-1, -0.25}, TURF_CABIN},
    {{16, 43}, {-1, 0.1}, RED_CABIN},   {{44, -2}, {-1, -0.15}, LODGE},      {{21, 74}, {-1, -0.4}, LODGE},
    {{-17, -63}, {1, 0.3}, TURF_CABIN}, {{-19, 62}, {0.8, -0.6}, RED_CABIN}, {{-46, 58}, {0.15, -1}, TURF_CABIN}};
static const local street[STREET_POINTS] = {{4, -125}, {-1, -62}, {3, 0}, {-1, 62}, {5, 125}}, lake = {-44, -2};
static const struct {
    local at;
    uint32_t species;
    float scale;
} trees[] = {{{11, -40}, MAPLE, 0.7f}, {{31, -41}, BIRCH, 0.8f}, {{34, -45}, BIRCH, 0.6f},  {{33, 29}, OAK, 0.9f},
             {{10, 29}, BIRCH, 0.7f},  {{-10, 44}, MAPLE, 0.6f}, {{-33, 68}, BIRCH, 0.8f},  {{-72, 32}, BIRCH, 0.7f},
             {{-76, 26}, BIRCH, 0.5f}, {{31, 58}, MAPLE, 0.8f},  {{-30, -58}, BIRCH, 0.6f}, {{56, 16}, LARCH, 0.8f}};

static vast_land_point place_of(const village *v, local at) {
    return (vast_land_point){v->centre.x_m + v->side * at.inland, v->centre.z_m - at.north};
}

static vast_land_point unit(vast_land_point way) {
    const double length = sqrt(way.x_m * way.x_m + way.z_m * way.z_m);
    return (vast_land_point){way.x_m / length, way.z_m / length};
}

static village_spot spot_of(const village *v, local at, local facing) {
    return (village_spot){place_of(v, at), unit((vast_land_point){v->side * facing.inland, -facing.north})};
}

static vast_land_point ahead_of(village_spot spot, double metres) {
    return (vast_land_point){spot.at.x_m + metres * spot.facing.x_m, spot.at.z_m + metres * spot.facing.z_m};
}

// ---- The site

// Level, low and dry ground is best, not far aside, and on the side that has the afternoon's sun.
static void choose_site(village *v, const landscape *l) {
    double least = HUGE_VAL;
    for (int north_m = 520; north_m <= 880; north_m += 60) {
        const double floor_x = road_valley_x(l, -north_m);
        for (int aside_m = -690; aside_m <= 690; aside_m += 20) {
            const vast_land_point at = {floor_x + aside_m, -north_m};
            double sum = 0, cost = aside_m * aside_m / 150.0 + (aside_m < 0 ? 500 : 0);
            for (int row = -1; row <= 1; row++)
                for (int column = -1; column <= 1; column++) {
                    const double height_m = l->height_at(l, at.x_m + 60 * column, at.z_m + 80 * row);
                    sum += height_m;
                    cost += (height_m - USUAL_SITE_M) * (height_m - USUAL_SITE_M) * (height_m < 3 ? 2 : 1);
                }
            if (cost >= least)
                continue;
            least = cost;
            v->centre = at;
            v->side = aside_m < 0 ? -1 : 1;
            v->level_m = fmax(sum / 9, LOWEST_SITE_M);
        }
    }
}

static double terraced_height(const village *v, const landscape *l, vast_land_point at) {
    return mix(l->height_at(l, at.x_m, at.z_m), v->level_m, TERRACE_STRENGTH);
}

// ---- Shapes

static void add_shape(village *v, vast_land_shape made) {
    made.struct_size = sizeof made;
    made.key = v->shape_count + 1;
    v->shapes[v->shape_count++] = made;
}

static const vast_land_point *keep_points(village *v, const vast_land_point *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        v->points[v->point_count++] = points[i];
    return &v->points[v->point_count - count];
}

// An oval that bulges and dents by `ragged` of its radius.
static const vast_land_point *keep_blob(village *v, uint64_t seed, local centre, local radii, double ragged) {
    const local turn = {0.9807852804032304, 0.19509032201612825}; // By a 32nd of the way round.
    vast_land_point points[BLOB_POINTS];
    local way = {1, 0};
    for (int i = 0; i < BLOB_POINTS; i++) {
        const double out = 1 + ragged * noise_at(seed, 1.1 * way.inland + 0.3, 1.1 * way.north + 0.6, 0).value;
        points[i] = place_of(
            v, (local){centre.inland + out * radii.inland * way.inland, centre.north + out * radii.north * way.north});
        way = (local){way.inland * turn.inland - way.north * turn.north,
                      way.inland * turn.north + way.north * turn.inland};
    }
    return keep_points(v, points, BLOB_POINTS);
}

static void add_blob(village *v, const vast_land_point *points, vast_land_shape made) {
    made.outline = VAST_OUTLINE_POLYGON;
    made.points = points;
    made.point_count = BLOB_POINTS;
    add_shape(v, made);
}

static void add_disc(village *v, vast_land_point centre, vast_land_shape made) {
    made.points = keep_points(v, &centre, 1);
    made.point_count = 1;
    add_shape(v, made);
}

static void add_path(village *v, const vast_land_point *points, size_t count, vast_land_shape made) {
    made.outline = VAST_OUTLINE_PATH;
    made.points = points;
    made.point_count = count;
    add_shape(v, made);
}

// A pasture with few trees runs on towards the valley's floor, so that the village is seen from there.
static void clear_site(village *v, const landscape *l) {
    add_blob(v, keep_blob(v, 0, (local){-8, 0}, (local){80, 108}, 0),
             (vast_land_shape){.order = TERRACE,
                               .effects = VAST_EFFECT_LEVEL,
                               .level_m = v->level_m,
                               .strength = TERRACE_STRENGTH,
                               .falloff_m = 90});
    add_blob(v, keep_blob(v, l->seed + 40, (local){-6, 0}, (local){80, 98}, 0.15),
             (vast_land_shape){.order = COVER, .effects = VAST_EFFECT_PLANTS, .falloff_m = 16});
    add_blob(v, keep_blob(v, l->seed + 41, (local){-62, -38}, (local){80, 100}, 0.25),
             (vast_land_shape){.order = COVER, .effects = VAST_EFFECT_PLANTS, .plant_share = 0.03, .falloff_m = 24});
}

// Its water ends inside a level bank, so it is held all round whatever the ground was.
static void dig_lake(village *v, const landscape *l) {
    const vast_land_point *shore = keep_blob(v, 7, lake, (local){24, 41}, 0.3),
                          *bed = keep_blob(v, 7, lake, (local){16, 33}, 0.3);
    v->plan.lake = place_of(v, lake);
    v->plan.lake_m = fmax(terraced_height(v, l, v->plan.lake), v->level_m - 2) - BANK_M;
    add_blob(v, shore,
             (vast_land_shape){.order = BANK,
                               .effects = VAST_EFFECT_LEVEL,
                               .level_m = v->plan.lake_m + BANK_M,
                               .radius_m = 9,
                               .falloff_m = 22});
    add_blob(
        v, bed,
        (vast_land_shape){
            .order = BED, .effects = VAST_EFFECT_LEVEL, .level_m = v->plan.lake_m - LAKE_DEPTH_M, .falloff_m = 14});
    add_blob(v, shore,
             (vast_land_shape){.order = COVER, .effects = VAST_EFFECT_WATER, .water_m = v->plan.lake_m, .radius_m = 7});
    add_blob(
        v, bed,
        (vast_land_shape){
            .order = COVER, .effects = VAST_EFFECT_MATERIAL, .material = SHINGLE, .radius_m = 7.5, .falloff_m = 2.5});
}

// Fills the part of one stretch of the road that would be awash, where no route could go round.
static void add_causeway(village *v, const landscape *l, vast_land_point from, vast_land_point to) {
    enum { STEPS = 6 };
    vast_land_point ends[2];
    size_t count = 0;
    for (int i = 0; i <= STEPS; i++) {
        const vast_land_point at = {mix(from.x_m, to.x_m, (double)i / STEPS), mix(from.z_m, to.z_m, (double)i / STEPS)};
        if (l->height_at(l, at.x_m, at.z_m) < CAUSEWAY_M) {
            ends[count > 0] = at;
            count += count < 2;
        }
    }
    if (count)
        add_shape(v, (vast_land_shape){.order = CAUSEWAYS,
                                       .outline = VAST_OUTLINE_STROKE,
                                       .effects = VAST_EFFECT_LEVEL,
                                       .points = keep_points(v, ends, count),
                                       .point_count = count,
                                       .radius_m = 8,
                                       .falloff_m = 16,
                                       .level_m = CAUSEWAY_M});
}

static void lay_road(village *v, const landscape *l) {
    vast_land_point *road = v->plan.road, south[SOUTH_POINTS];
    for (int i = 0; i < STREET_POINTS; i++)
        road[SOUTH_POINTS + i] = place_of(v, street[i]);
    road_route(l, road[SOUTH_POINTS], v->side, ROAD_STEP_M, SOUTH_POINTS, south);
    for (int i = 0; i < SOUTH_POINTS; i++)
        road[i] = south[SOUTH_POINTS - 1 - i];
    road_route(l, road[SOUTH_POINTS + STREET_POINTS - 1], v->side, -ROAD_STEP_M, NORTH_POINTS,
               road + SOUTH_POINTS + STREET_POINTS);
    for (int i = 1; i < VILLAGE_ROAD_POINTS; i++)
        add_causeway(v, l, road[i - 1], road[i]);
    add_path(v, road, VILLAGE_ROAD_POINTS,
             (vast_land_shape){
                 .order = ROAD, .effects = VAST_EFFECT_GRADE, .radius_m = 3.5, .falloff_m = 8, .smooth_m = 70});
    add_path(v, road, VILLAGE_ROAD_POINTS,
             (vast_land_shape){.order = COVER, .effects = VAST_EFFECT_PLANTS, .radius_m = 6.5, .falloff_m = 4});
    add_path(v, road, VILLAGE_ROAD_POINTS,
             (vast_land_shape){.order = COVER + 1,
                               .effects = VAST_EFFECT_PLANTS | VAST_EFFECT_MATERIAL,
                               .material = GRAVEL,
                               .radius_m = 2,
                               .falloff_m = 1.4});
}

static void add_footpath(village *v, vast_land_point from, vast_land_point by, vast_land_point to) {
    add_path(
        v, keep_points(v, (vast_land_point[]){from, by, to}, 3), 3,
        (vast_land_shape){
            .order = COVER, .effects = VAST_EFFECT_MATERIAL, .material = EARTH, .radius_m = 0.7, .falloff_m = 1.2});
}

// ---- Props and planted trees

// Keeps those of one cell together.
static void put(village *v, const landscape *l, village_spot spot, uint32_t species, float scale) {
    const double cell_m = l->layout->cell_m;
    const vast_cell_key cell = {VAST_GRID_PLANTS, .x = (int64_t)floor(spot.at.x_m / cell_m),
                                .z = (int64_t)floor(spot.at.z_m / cell_m)};
    size_t at = v->placed_count++;
    for (; at && (v->cells[at - 1].z != cell.z ? v->cells[at - 1].z > cell.z : v->cells[at - 1].x > cell.x); at--) {
        v->cells[at] = v->cells[at - 1];
        v->placed[at] = v->placed[at - 1];
    }
    v->cells[at] = cell;
    // A model's front is towards +Z.
    v->placed[at] = (vast_placement){
        .id = v->placed_count,
        .pos = {(float)(spot.at.x_m - (double)cell.x * cell_m), 0, (float)(spot.at.z_m - (double)cell.z * cell_m)},
        .rotation = {.y = (float)copysign(sqrt((1 - spot.facing.z_m) / 2), spot.facing.x_m),
                     .w = (float)sqrt((1 + spot.facing.z_m) / 2)},
        .scale = scale,
        .species = species};
}

static void list_placed(const landscape *l, const vast_cell_key *cell, vast_placed *placed) {
    const village *v = l->own;
    for (size_t i = v->placed_count; i-- > 0;)
        if (v->cells[i].x == cell->x && v->cells[i].z == cell->z)
            *placed = (vast_placed){&v->placed[i], placed->count + 1, .grounded_count = placed->count + 1};
}

static void build_cabin(village *v, const landscape *l, int index, village_spot spot, uint32_t species,
                        double floor_m) {
    v->plan.cabins[index] = spot;
    v->plan.floors_m[index] = floor_m;
    add_disc(v, ahead_of(spot, 1),
             (vast_land_shape){
                 .order = PADS, .effects = VAST_EFFECT_LEVEL, .level_m = floor_m, .radius_m = 7.5, .falloff_m = 7});
    put(v, l, spot, species, 1);
}

static void build_street(village *v, const landscape *l) {
    for (int i = 0; i < (int)COUNT_OF(plots); i++) {
        const plot *p = &plots[i];
        const village_spot spot = spot_of(v, p->at, p->facing);
        build_cabin(v, l, i, spot, p->species, fmax(terraced_height(v, l, spot.at), v->plan.lake_m + BANK_M));
        const double way_m = fabs(p->at.inland);
        add_footpath(
            v, ahead_of(spot, 3), ahead_of(spot, 10),
            place_of(v,
                     (local){1, p->at.north + (way_m > 30 && p->at.inland < 0 ? -11 : way_m * p->facing.north * 0.6)}));
    }
    for (size_t i = 0; i < COUNT_OF(trees); i++)
        put(v, l, spot_of(v, trees[i].at, trees[i].at), trees[i].species, trees[i].scale);
    put(v, l, spot_of(v, (local){11, -11}, (local){-1, 0.3}), WELL, 1);
    const village_spot jetty = spot_of(v, (local){-19, -8}, (local){-1, 0.1});
    add_disc(v, jetty.at,
             (vast_land_shape){.order = PADS,
                               .effects = VAST_EFFECT_LEVEL,
                               .level_m = v->plan.lake_m + JETTY_M,
                               .radius_m = 1,
                               .falloff_m = 6});
    put(v, l, jetty, JETTY, 1);
    add_footpath(v, jetty.at, ahead_of(jetty, -8), place_of(v, (local){2, -14}));
    v->plan.entrance = spot_of(v, (local){0, -84}, (local){-0.12, 1});
}

// Each end of the road leads to a door.
static void build_road_ends(village *v, const landscape *l) {
    for (int end = 0; end < 2; end++) {
        const vast_land_point last = v->plan.road[end ? VILLAGE_ROAD_POINTS - 1 : 0],
                              before = v->plan.road[end ? VILLAGE_ROAD_POINTS - 2 : 1];
        village_spot spot = {last, unit((vast_land_point){before.x_m - last.x_m, before.z_m - last.z_m})};
        spot.at = ahead_of(spot, -9);
        build_cabin(v, l, (int)COUNT_OF(plots) + end, spot, LODGE, l->height_at(l, last.x_m, last.z_m));
        add_disc(v, spot.at,
                 (vast_land_shape){.order = COVER, .effects = VAST_EFFECT_PLANTS, .radius_m = 20, .falloff_m = 12});
    }
}

void village_found(landscape *l) {
    village *v = l->own = allocate(1, sizeof *v);
    choose_site(v, l);
    clear_site(v, l);
    dig_lake(v, l);
    lay_road(v, l);
    build_street(v, l);
    build_road_ends(v, l);
    l->ground.shapes = v->shapes;
    l->ground.shape_count = v->shape_count;
    l->ground.materials = gravel_materials;
    l->ground.material_count = GRAVEL_KINDS;
    l->make_look = gravel_look;
    l->species.count = SPECIES_COUNT;
    l->make_model = cabins_make_model;
    l->placed_in = list_placed;
}

const village_plan *village_of(const landscape *l) {
    return &((const village *)l->own)->plan;
}

double village_road_x(const village_plan *plan, double z) {
    for (const vast_land_point *to = plan->road + 1; to < plan->road + VILLAGE_ROAD_POINTS; to++)
        if (z <= to[-1].z_m && z > to->z_m)
            return mix(to[-1].x_m, to->x_m, (z - to[-1].z_m) / (to->z_m - to[-1].z_m));
    return NAN;
}
