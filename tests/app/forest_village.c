// The forest's village and its road, for many seeds.
#include "app/support/scene.h"
#include "cli/start_target.h"
#include "scenes/forest/cabins.h"
#include "scenes/forest/forest.h"
#include "scenes/forest/gravel.h"
#include "scenes/forest/village.h"
#include "viewer/land/land_scene.h"

static vast_error error;

static vast_pos pos_of(vast_land_point at, double height_m) {
    return moved((vast_pos){0}, at.x_m, height_m, at.z_m);
}

static vast_land_point ahead_of(village_spot spot, double metres, double aside_m) {
    return (vast_land_point){spot.at.x_m + metres * spot.facing.x_m + aside_m * spot.facing.z_m,
                             spot.at.z_m + metres * spot.facing.z_m - aside_m * spot.facing.x_m};
}

static vast_ground_sample sample_at(vast_loader *loader, vast_land_point at) {
    const vast_pos pos = pos_of(at, 0);
    vast_ground_sample sample;
    assert_ok(vast_loader_sample(loader, &pos, &sample, NULL));
    return sample;
}

static void check_road(vast_loader *loader, const village_plan *plan) {
    for (int i = 1; i + 1 < VILLAGE_ROAD_POINTS; i++) {
        const vast_ground_sample on_road = sample_at(loader, plan->road[i]);
        assert_true(on_road.depth_m == 0 && on_road.slope < 0.25);
        assert_true(on_road.mix.materials[0] == GRAVEL && on_road.grass_share == 0);
    }
}

// Walks out from the middle: the water must end on a shore, and not in the air.
static void check_lake(vast_loader *loader, const village_plan *plan) {
    const vast_ground_sample middle = sample_at(loader, plan->lake);
    assert_true(middle.water_m == plan->lake_m && plan->lake_m > 3 && middle.depth_m > 2);
    for (int i = 0; i < 12; i++) {
        village_spot out = {plan->lake, {cos(i * M_PI / 6), sin(i * M_PI / 6)}};
        vast_ground_sample at;
        do
            at = sample_at(loader, out.at = ahead_of(out, 1, 0));
        while (at.depth_m > 0 && at.water_m == plan->lake_m);
        assert_true(at.height_m > plan->lake_m - 0.01);
    }
}

static void check_pads(vast_loader *loader, const village_plan *plan) {
    for (int i = 0; i < VILLAGE_CABINS; i++)
        for (int corner = 0; corner < 4; corner++) {
            const vast_ground_sample at =
                sample_at(loader, ahead_of(plan->cabins[i], corner / 2 ? 6 : -4, corner % 2 ? 3.5 : -3.5));
            assert_near(at.height_m, plan->floors_m[i], 0.05);
            assert_true(at.depth_m == 0);
        }
}

static void check_in_view(const landscape *l, const village_plan *plan) {
    const waypoint start = l->course(l, 0);
    const double east = plan->lake.x_m - start.place.x, north = start.place.z - plan->lake.z_m;
    assert_true(fabs(atan2(-east, north) - start.yaw) < 0.75 && hypot(east, north) < 1200);
}

TEST(whatever_the_seed_the_road_is_dry_the_lake_is_held_and_the_cabins_stand_level) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        landscape l;
        vast_land *land;
        vast_loader *loader;
        assert_does(forest_open(&l, &(scene_options){.seed = seed}, &error));
        l.resolved = *l.layout;
        l.ground.struct_size = sizeof l.ground;
        const vast_land_source source = landscape_source(&l, NULL);
        assert_ok(vast_land_create(&(vast_land_desc){sizeof(vast_land_desc), .layout = l.layout, .ground = &l.ground},
                                   &land, NULL));
        assert_ok(vast_loader_create(land, &source, &loader, NULL));
        check_road(loader, village_of(&l));
        check_lake(loader, village_of(&l));
        check_pads(loader, village_of(&l));
        check_in_view(&l, village_of(&l));
        vast_loader_destroy(loader);
        vast_land_destroy(land);
        landscape_close(&l);
    }
}

static land_scene *start(viewer *r) {
    scene_options options = {.target = "forest", .shift_at_m = NAN, .threads = 1, .quality = QUALITY_LOW};
    options.settings[LAND_SETTING_WALK] = "village";
    assert_does(start_target(r, &options, &error) && viewer_frame(r, 0.2, &(controls){0}, FRAME_WAIT, &error));
    return r->scene;
}

// Starts 9 m before a cabin, and walks at it. Returns how far before its middle that ends.
static double walk_at_cabin(viewer *r, village_spot cabin, double aside_m) {
    land_scene *f = r->scene;
    const vast_land_point from = ahead_of(cabin, 9, aside_m);
    f->eye.now.yaw = atan2(cabin.facing.x_m, cabin.facing.z_m);
    assert_does(walk_stand_at(f, (vast_dvec3){from.x_m, 0, from.z_m}, &error));
    assert_does(viewer_frame(r, r->time_s + 3.5, &(controls){.held['w'] = true}, FRAME_SKIP, &error));
    const vast_dvec3 end = vast_pos_to_metres(&f->walker.pos);
    return (end.x - cabin.at.x_m) * cabin.facing.x_m + (end.z - cabin.at.z_m) * cabin.facing.z_m;
}

TEST(the_walker_goes_in_by_a_cabins_door_and_not_through_its_walls) {
    viewer r;
    land_scene *f = start(&r);
    const village_plan *plan = village_of(&f->landscape);
    for (int i = 0; i < 3; i++) {
        const double inside_m = walk_at_cabin(&r, plan->cabins[i], 0);
        assert_true(inside_m < 0 && inside_m > -4);
        assert_near(vast_fixed_to_double(f->walker.pos.y), plan->floors_m[i] + CABIN_FLOOR_M, 0.03);
        assert_true(walk_at_cabin(&r, plan->cabins[i], 2) > 3);
    }
    viewer_stop(&r);
}

TEST(the_walking_autopilot_keeps_to_the_road) {
    viewer r;
    land_scene *f = start(&r);
    const vast_land_point from = village_of(&f->landscape)->road[VILLAGE_ROAD_POINTS / 3];
    assert_does(walk_stand_at(f, (vast_dvec3){from.x_m, 0, from.z_m}, &error));
    for (int leg = 0; leg < 6; leg++) {
        vast_ground_sample underfoot;
        assert_does(viewer_frame(&r, r.time_s + 15, NULL, FRAME_SKIP, &error));
        assert_ok(vast_land_sample(f->land, &f->walker.pos, &underfoot));
        assert_int_equal(underfoot.mix.materials[0], GRAVEL);
    }
    assert_true(vast_fixed_to_double(f->walker.pos.z) < from.z_m - 100);
    viewer_stop(&r);
}

static size_t solids_near(const land_scene *f, vast_land_point at, double radius_m) {
    const vast_volume column = {pos_of(at, 0), {.w = 1}, {0, 200, 0}, radius_m};
    size_t count;
    assert_ok(vast_foliage_obstacles(vast_land_foliage(f->land), &column, VAST_QUERY_SOLID, NULL, 0, &count, NULL));
    return count;
}

TEST(no_tree_stands_on_the_road_or_in_the_lake_though_woods_line_it) {
    viewer r;
    const land_scene *f = start(&r);
    const village_plan *plan = village_of(&f->landscape);
    size_t beside = 0;
    for (int i = 0; i < VILLAGE_ROAD_POINTS; i++) {
        if (fabs(plan->road[i].z_m - plan->lake.z_m) > 700)
            continue;
        assert_int_equal(solids_near(f, plan->road[i], 5), 0);
        beside += solids_near(f, plan->road[i], 25);
    }
    assert_true(beside > 200);
    assert_int_equal(solids_near(f, plan->lake, 12), 0);
    viewer_stop(&r);
}

RUN_TESTS(CASE(whatever_the_seed_the_road_is_dry_the_lake_is_held_and_the_cabins_stand_level),
          CASE(the_walker_goes_in_by_a_cabins_door_and_not_through_its_walls),
          CASE(the_walking_autopilot_keeps_to_the_road),
          CASE(no_tree_stands_on_the_road_or_in_the_lake_though_woods_line_it))
