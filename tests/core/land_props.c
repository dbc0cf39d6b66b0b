// What a prop does to the land round it: the trees and the grass that it clears, and the plants that it hides.
#include "support/house.h"
#include "support/land.h"
#include "support/wood.h"

enum { TREE, HOUSE, MOST_HOUSES = 8, MOST_TREES = 1 << 14, MOST_BLADES = 1 << 17 };
#define CELL_M 32
#define TRUNK_M 0.3
// A third of the tree's sphere, which is less than half of the house's height.
#define BOUGHS_M 1.5
#define EAVES_X (HOUSE_X + HOUSE_EAVES)
#define EAVES_Z (HOUSE_Z + HOUSE_EAVES)

// In flat metres.
typedef struct house {
    double x, z, heading, scale;
} house;

typedef struct town_desc {
    const vast_host *host;
    double ring_radius_m, ground_m, per_hectare, tilt;
    const house *houses; // The source's.
    size_t house_count;
    float first_lod_m;
    double houses_a_hectare;
    bool is_ruin; // Its houses have walls alone.
} town_desc;

typedef struct town {
    town_desc desc;
    vast_layout layout;
    vast_land *land;
    vast_loader *loader;
    vast_placement placed[MOST_HOUSES];
    int64_t late_x; // The source has not yet got the cells of this column, unless it is zero.
} town;

static vast_result level_heights(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)key, (void)error;
    for (size_t i = 0; i < VAST_TILE_SAMPLES; i++)
        heights[i] = (float)((const town *)user)->desc.ground_m;
    return VAST_OK;
}

static vast_dquat turn_of(const house *h) {
    return vast_dquat_about((vast_dvec3){0, 1, 0}, h->heading);
}

static vast_result list_houses(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)error;
    town *t = user;
    if (t->late_x && key->x == t->late_x)
        return VAST_ERR_NOT_READY;
    for (size_t i = 0; i < t->desc.house_count; i++) {
        const house *h = &t->desc.houses[i];
        const double x = h->x - (double)key->x * t->layout.cell_m, z = h->z - (double)key->z * t->layout.cell_m;
        const vast_dquat q = turn_of(h);
        if (fmin(x, z) >= 0 && fmax(x, z) < t->layout.cell_m)
            t->placed[placed->count++] = (vast_placement){
                100 + i, {(float)x, 0, (float)z}, {0, (float)q.y, 0, (float)q.w}, (float)h->scale, HOUSE};
    }
    placed->plants = t->placed;
    placed->grounded_count = placed->count;
    return VAST_OK;
}

static vast_result town_create(town *t, town_desc desc) {
    *t = (town){desc, {sizeof t->layout, CELL_M, 2, .levels = 2, .ring_radius_m = desc.ring_radius_m}};
    assert_ok(vast_layout_resolve(&t->layout, &t->layout, NULL));
    vast_species species[] = {
        {sizeof *species, {0, 4, 0}, 3 * BOUGHS_M, .shape = {VAST_SHAPE_CAPSULE, TRUNK_M, .b.y = 6}}, house_species()};
    species[HOUSE].lod_m[0] = desc.first_lod_m;
    species[HOUSE].lod_m[1] = 1000;
    const vast_prop_mesh whole = house_mesh(HOUSE, 1);
    const size_t lost = desc.is_ruin ? 3 * whole.vertex_count / HOUSE_BOXES : 0, left = whole.vertex_count - lost;
    const vast_prop_mesh mesh = {sizeof mesh, HOUSE, whole.vertices + lost, left, .opaque_index_count = left};
    const uint32_t version = desc.houses_a_hectare > 0 ? 2 : 1;
    const vast_scatter_rule rules[] = {{sizeof *rules, 9, version, TREE, desc.per_hectare, .min_tilt = desc.tilt},
                                       {sizeof *rules, 10, version, HOUSE, desc.houses_a_hectare, .min_scale = 0.4}};
    const vast_land_desc land = {sizeof land,
                                 desc.host,
                                 parse_pos("26000ly,1e20,-3au"),
                                 &t->layout,
                                 species,
                                 COUNT(species),
                                 rules,
                                 (size_t)(desc.per_hectare > 0) + (desc.houses_a_hectare > 0),
                                 .plant_radius_m = 60,
                                 .horizon_m = 200,
                                 .prop_mesh_count = 1,
                                 .prop_meshes = &mesh};
    vast_result result = vast_land_create(&land, &t->land, NULL);
    free((void *)whole.vertices);
    const vast_land_source source = {sizeof source, t, level_heights, list_houses};
    return result == VAST_OK ? vast_loader_create(t->land, &source, &t->loader, NULL) : result;
}

static void town_destroy(town *t) {
    vast_loader_destroy(t->loader);
    vast_land_destroy(t->land);
}

static vast_pos place(const town *t, double x, double above_m, double z, vast_dquat *turn) {
    vast_pos pos = moved((vast_pos){0}, x, t->desc.ground_m + above_m, z);
    assert_ok(vast_surface_place(vast_land_surface(t->land), &pos, &pos, turn));
    return pos;
}

static vast_result load(town *t) {
    return load_land_around(t->land, t->loader, place(t, 0, 2, 0, NULL));
}

static void open_town(town *t, town_desc desc) {
    assert_ok(town_create(t, desc));
    assert_ok(load(t));
}

static vast_plant_id build(town *t, const house *h, uint64_t id) {
    vast_land_change change;
    const vast_planting planting = {sizeof planting, id,       place(t, h->x, 0, h->z, NULL),
                                    turn_of(h),      h->scale, .species = HOUSE};
    assert_ok(vast_land_plant(t->land, &planting, &change, NULL));
    return change.id;
}

// In the house's own axes, and true metres.
static vast_dvec3 from_house(const town *t, const house *h, vast_pos pos) {
    vast_dquat lean;
    const vast_pos root = place(t, h->x, 0, h->z, &lean);
    return rotated(vast_dquat_inverse(vast_dquat_multiply(lean, turn_of(h))), vast_pos_diff(&pos, &root));
}

static double outside_eaves_m(const house *h, vast_dvec3 p) {
    return hypot(fmax(fabs(p.x) - EAVES_X * h->scale, 0), fmax(fabs(p.z) - EAVES_Z * h->scale, 0));
}

// ---- Trees

typedef struct census {
    vast_obstacle trees[MOST_TREES];
    size_t count;
} census;

static census before, after;

static int compare_trees(const void *a, const void *b) {
    const vast_dvec3 way =
        vast_pos_diff(&((const vast_obstacle *)a)->volume.pos, &((const vast_obstacle *)b)->volume.pos);
    const double first = way.x != 0 ? way.x : way.z != 0 ? way.z : way.y;
    return (first > 0) - (first < 0);
}

static void take_census(const town *t, census *c) {
    const vast_volume near_zero = {place(t, 0, 0, 0, NULL), .radius_m = 45};
    size_t count;
    assert_ok(vast_foliage_obstacles(vast_land_foliage(t->land), &near_zero, VAST_QUERY_SOLID, c->trees, MOST_TREES,
                                     &count, NULL));
    assert_true(count <= MOST_TREES);
    c->count = 0;
    for (size_t i = 0; i < count; i++)
        if (c->trees[i].species == TREE)
            c->trees[c->count++] = c->trees[i];
    qsort(c->trees, c->count, sizeof *c->trees, compare_trees);
}

// How much nearer to a house a tree could be, by its boughs at the root and by its trunk all the way up.
static double room_m(const town *t, const house *h, const vast_volume *trunk) {
    double least_m = INFINITY, lowest_m = INFINITY, root_m = 0;
    for (int i = -20; i <= 20; i++) {
        const vast_dvec3 arm = rotated(trunk->rotation, (vast_dvec3){0, 0, trunk->half_m.z * i / 20}),
                         p = from_house(t, h, moved(trunk->pos, arm.x, arm.y, arm.z));
        least_m = fmin(least_m, outside_eaves_m(h, p) - TRUNK_M);
        root_m = p.y < lowest_m ? outside_eaves_m(h, p) : root_m;
        lowest_m = fmin(lowest_m, p.y);
    }
    return fmin(least_m, root_m - fmin(BOUGHS_M, (HOUSE_ROOF + 0.5) / 2 * h->scale));
}

// Of those that stood before, the trees by a house are gone, and all the rest stand with their ids. Returns how many
// went.
static size_t assert_cleared(const town *t, const house *houses, size_t count, double doubt_m) {
    take_census(t, &after);
    size_t kept = 0;
    for (const vast_obstacle *tree = before.trees; tree < before.trees + before.count; tree++) {
        double least_m = INFINITY;
        for (size_t i = 0; i < count; i++)
            least_m = fmin(least_m, room_m(t, &houses[i], &tree->volume));
        const bool stands = kept < after.count && compare_trees(tree, &after.trees[kept]) == 0;
        if (stands ? least_m < -doubt_m / 2 : least_m > doubt_m)
            fail_msg("a tree with %g m of room %s", least_m, stands ? "stands" : "is gone");
        if (stands)
            assert_int_equal(tree->id, after.trees[kept++].id);
    }
    assert_int_equal(kept, after.count);
    return before.count - after.count;
}

static void count_the_wild(town_desc desc) {
    town wild;
    desc.house_count = 0;
    open_town(&wild, desc);
    take_census(&wild, &before);
    town_destroy(&wild);
}

TEST(no_tree_stands_in_a_house_across_cells_or_a_seam_and_no_other_changes) {
    // The first lies in four cells, and on a ring across its seam.
    const house houses[] = {{0.5, -0.5, 0.6, 1}, {18, 20, 2, 1.5}, {10, -25, 0, 0.25}};
    const town_desc lands[] = {
        {.per_hectare = 4000}, {.per_hectare = 4000, .tilt = 0.5}, {.ring_radius_m = 400, 100, 4000}};
    for (size_t i = 0; i < COUNT(lands); i++) {
        town t;
        town_desc desc = lands[i];
        desc.houses = houses;
        desc.house_count = COUNT(houses);
        count_the_wild(desc);
        open_town(&t, desc);
        assert_true(assert_cleared(&t, houses, COUNT(houses), desc.ring_radius_m ? 0.4 : 0.2) > 100);
        town_destroy(&t);
    }
}

static size_t count_trees_in(const town *t, vast_volume region) {
    size_t count, trees = 0;
    assert_ok(vast_foliage_obstacles(vast_land_foliage(t->land), &region, VAST_QUERY_SOLID, after.trees, MOST_TREES,
                                     &count, NULL));
    for (size_t i = 0; i < count; i++)
        trees += after.trees[i].species == TREE;
    return trees;
}

TEST(no_trunk_meets_a_house_that_lies_at_any_angle) {
    town t;
    open_town(&t, (town_desc){.per_hectare = 4000});
    for (uint64_t id = 1; id <= 4; id++) {
        const vast_planting wreck = {sizeof wreck,      id, place(&t, id % 2 ? 16 : -16, 2, id > 2 ? 16 : -16, NULL),
                                     random_rotation(), 2,  .species = HOUSE};
        const vast_dvec3 up = rotated(wreck.rotation, (vast_dvec3){0, 2 * 1.375, 0});
        const vast_volume box = {moved(wreck.pos, up.x, up.y, up.z), wreck.rotation,
                                 .half_m = {2 * EAVES_X, 2 * 1.875, 2 * EAVES_Z}};
        const vast_volume round_it = {wreck.pos, .radius_m = 15};
        assert_true(count_trees_in(&t, box) > 10);
        assert_ok(vast_land_plant(t.land, &wreck, NULL, NULL));
        assert_ok(load(&t));
        assert_int_equal(count_trees_in(&t, box), 0);
        assert_true(count_trees_in(&t, round_it) > 50);
    }
    town_destroy(&t);
}

TEST(no_trunk_grows_through_a_scattered_prop) {
    town t;
    vast_obstacle found[256];
    size_t count, houses = 0;
    open_town(&t, (town_desc){.per_hectare = 4000, .houses_a_hectare = 60});
    take_census(&t, &after);
    assert_true(after.count > 1000);
    for (const vast_obstacle *tree = after.trees; tree < after.trees + after.count; tree++) {
        vast_volume trunk = tree->volume;
        for (int wide = 0; wide < 2; wide++, trunk.radius_m = 2) {
            assert_ok(vast_foliage_obstacles(vast_land_foliage(t.land), &trunk, VAST_QUERY_SOLID, found, COUNT(found),
                                             &count, NULL));
            for (size_t i = 0; i < count; i++) {
                assert_true(wide || found[i].species == TREE);
                houses += found[i].species == HOUSE;
            }
        }
    }
    assert_true(houses > 50);
    town_destroy(&t);
}

TEST(a_house_that_is_built_clears_its_plot_until_it_is_removed_and_cannot_be_felled) {
    const house built = {1, 1, 1, 1};
    town t;
    vast_error error;
    open_town(&t, (town_desc){.per_hectare = 4000});
    take_census(&t, &before);
    const vast_plant_id id = build(&t, &built, 5);
    assert_ok(load(&t));
    assert_true(assert_cleared(&t, &built, 1, 0.2) > 30);
    const uint64_t revision = vast_land_edits_revision(t.land);
    assert_int_equal(vast_land_fell(t.land, &id, NULL, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "a prop, which cannot be felled");
    assert_int_equal(vast_land_edits_revision(t.land), revision);
    assert_ok(vast_land_remove(t.land, &id, NULL, NULL));
    assert_int_equal(vast_land_remove(t.land, &id, NULL, NULL), VAST_ERR_NOT_FOUND);
    assert_ok(load(&t));
    assert_int_equal(assert_cleared(&t, NULL, 0, 0), 0);
    town_destroy(&t);
}

TEST(the_trees_grow_again_where_a_house_of_the_source_or_of_a_batch_is_removed) {
    const house houses[] = {{1, 1, 1, 1}, {-20, 1, 0, 1}};
    const town_desc desc = {.per_hectare = 4000, .houses = houses, .house_count = 1};
    town t;
    count_the_wild(desc);
    open_town(&t, desc);
    const vast_planting planting = {sizeof planting, 8, moved((vast_pos){0}, -20, 0, 1), .species = HOUSE};
    assert_ok(vast_land_set_batch(t.land, &(vast_plant_batch){sizeof(vast_plant_batch), 3, &planting, 1, 1}, NULL));
    assert_ok(load(&t));
    assert_true(assert_cleared(&t, houses, 2, 0.2) > 60);
    assert_ok(vast_land_remove(t.land, &(vast_plant_id){{VAST_GRID_PLANTS}, 100}, NULL, NULL));
    assert_ok(load(&t));
    assert_true(assert_cleared(&t, houses + 1, 1, 0.2) > 30);
    assert_ok(vast_land_remove_batch(t.land, 3, NULL));
    assert_ok(load(&t));
    assert_int_equal(assert_cleared(&t, NULL, 0, 0), 0);
    town_destroy(&t);
}

TEST(edits_that_arrive_for_a_far_cell_clear_its_loaded_neighbour) {
    // Cells load up to x = 64, and this large house reaches back from beyond.
    const house beyond = {65, 0, 0, 5};
    const vast_cell_key cell = {VAST_GRID_PLANTS, .x = 2};
    town server, client;
    char bytes[256];
    open_town(&client, (town_desc){.per_hectare = 4000});
    take_census(&client, &before);
    assert_ok(town_create(&server, client.desc));
    assert_ok(load_land_around(server.land, server.loader, place(&server, 60, 2, 0, NULL)));
    build(&server, &beyond, 5);
    const size_t size = vast_land_edits_encode(server.land, &cell, bytes, sizeof bytes);
    assert_ok(vast_land_edits_decode(client.land, &cell, bytes, size, NULL));
    assert_ok(load(&client));
    assert_true(assert_cleared(&client, &beyond, 1, 0.4) > 10);
    town_destroy(&server);
    town_destroy(&client);
}

TEST(a_tree_that_was_felled_to_make_room_is_no_unmatched_edit) {
    const house built = {10, 10, 0, 1};
    town t;
    vast_obstacle tree;
    open_town(&t, (town_desc){.per_hectare = 4000});
    const vast_pos plot = place(&t, 10, 1, 10, NULL);
    assert_ok(vast_foliage_nearest(vast_land_foliage(t.land), &plot, 3, VAST_QUERY_SOLID, &tree, NULL, NULL));
    const vast_plant_id id = vast_land_identify(t.land, tree.patch, tree.id);
    assert_ok(vast_land_fell(t.land, &id, NULL, NULL));
    build(&t, &built, 5);
    assert_ok(load(&t));
    assert_int_equal(vast_land_edits_unmatched(t.land, NULL, 0), 0);
    town_destroy(&t);
}

TEST(a_cell_waits_for_the_props_of_its_neighbours) {
    town t;
    vast_land_cell *cell;
    assert_ok(town_create(&t, (town_desc){.per_hectare = 100}));
    t.late_x = 1;
    assert_int_equal(vast_loader_load(t.loader, &(vast_cell_key){VAST_GRID_PLANTS}, &cell, NULL), VAST_ERR_NOT_READY);
    t.late_x = 2;
    assert_ok(vast_loader_load(t.loader, &(vast_cell_key){VAST_GRID_PLANTS}, &cell, NULL));
    vast_land_discard(t.land, cell);
    town_destroy(&t);
}

static vast_result load_one_cell(const vast_host *host) {
    const house one = {1, 1, 1, 1};
    town t;
    vast_land_cell *cell = NULL;
    vast_result result = town_create(&t, (town_desc){host, .per_hectare = 400, .houses = &one, .house_count = 1});
    if (result == VAST_OK)
        result = vast_loader_load(t.loader, &(vast_cell_key){VAST_GRID_PLANTS}, &cell, NULL);
    vast_land_discard(t.land, cell);
    town_destroy(&t);
    return result;
}

TEST(any_allocation_of_a_load_may_fail) {
    sweep_allocations(load_one_cell);
}

// ---- The eye

typedef struct watcher {
    vast_land_eye *eye;
    vast_origin origin;
    lens lens;
    const vast_land_draws *draws;
} watcher;

// It looks north, from a flat place.
static void look(watcher *w, const town *t, double x, double above_m, double z) {
    vast_dquat lean;
    w->origin = (vast_origin){.pos = place(t, x, above_m, z, &lean), .units_per_m = 1};
    lens_aim(&w->lens, &w->origin, (vast_dvec3){0}, lean, 0.1, 400);
    const vast_land_camera camera = {sizeof camera, &w->origin, w->lens.view_projection, VAST_DEPTH_MINUS_ONE_TO_ONE,
                                     .max_grass_tiles = UINT32_MAX};
    assert_ok(vast_land_eye_cull(w->eye, &camera, &w->draws, NULL));
}

static vast_blade blades[MOST_BLADES];

static void upload(void *user, size_t first, const vast_blade *given, size_t count) {
    (void)user;
    assert_true(first + count <= MOST_BLADES);
    memcpy(blades + first, given, count * sizeof *given);
}

typedef struct lawn {
    size_t under, clear_of_it;
} lawn;

static lawn count_blades(watcher *w, const town *t, const house *h) {
    lawn l = {0};
    look(w, t, h->x, 2, h->z + 9);
    for (const vast_grass_range *range = w->draws->grass; range < w->draws->grass + w->draws->grass_count; range++)
        for (const vast_blade *b = blades + range->first; b < blades + range->first + range->count; b++) {
            const vast_dvec3 arm = rotated(range->tile->rotation, (vast_dvec3){b->pos.x, b->pos.y, b->pos.z});
            const double outside_m = outside_eaves_m(h, from_house(t, h, moved(range->tile->pos, arm.x, arm.y, arm.z)));
            l.under += outside_m == 0;
            l.clear_of_it += outside_m > 0.3 && outside_m < 1.5;
        }
    return l;
}

TEST(no_grass_grows_through_a_floor_for_as_long_as_the_house_stands) {
    const house built = {0.5, 3, 0.4, 1};
    for (int ring = 0; ring < 2; ring++) {
        town t;
        watcher w;
        open_town(&t, (town_desc){.ring_radius_m = 400 * ring, .ground_m = 20});
        const vast_grass_desc grass = {sizeof grass, .reach_m = 40, .per_m2 = 6, .upload = upload};
        assert_ok(vast_land_eye_create(t.land, &(vast_land_eye_desc){sizeof(vast_land_eye_desc), .grass = &grass},
                                       &w.eye, NULL));
        const lawn wild = count_blades(&w, &t, &built);
        assert_true(wild.under > 100 && wild.clear_of_it > 50);
        const vast_plant_id id = build(&t, &built, 5);
        const lawn mown = count_blades(&w, &t, &built);
        assert_int_equal(mown.under, 0);
        assert_true(mown.clear_of_it >= wild.clear_of_it * 9 / 10);
        assert_ok(vast_land_remove(t.land, &id, NULL, NULL));
        assert_int_equal(count_blades(&w, &t, &built).under, wild.under);
        vast_land_eye_destroy(w.eye);
        town_destroy(&t);
    }
}

TEST(a_yard_keeps_its_grass_and_loses_its_trees) {
    const house ruin = {5, 5, 0.4, 1};
    town t;
    watcher w;
    open_town(&t, (town_desc){.per_hectare = 4000, .is_ruin = true});
    const vast_grass_desc grass = {sizeof grass, .reach_m = 40, .per_m2 = 6, .upload = upload};
    assert_ok(
        vast_land_eye_create(t.land, &(vast_land_eye_desc){sizeof(vast_land_eye_desc), .grass = &grass}, &w.eye, NULL));
    const vast_volume yard = {place(&t, 5, 1, 5, NULL), .radius_m = 2.5};
    const double wild = (double)count_blades(&w, &t, &ruin).under;
    assert_true(count_trees_in(&t, yard) > 0);
    build(&t, &ruin, 5);
    assert_ok(load(&t));
    assert_int_equal(count_trees_in(&t, yard), 0);
    // The walls, with their margins, cover about 13 of the 63 m².
    assert_near((double)count_blades(&w, &t, &ruin).under / wild, 0.79, 0.1);
    vast_land_eye_destroy(w.eye);
    town_destroy(&t);
}

static bool is_in_a_box(vast_dvec3 p) {
    for (const house_box *b = house_boxes; b < house_boxes + HOUSE_BOXES; b++)
        if (p.x > b->low.x && p.x < b->high.x && p.y > b->low.y && p.y < b->high.y && p.z > b->low.z && p.z < b->high.z)
            return true;
    return false;
}

// Of a house at zero. It marches, with steps much finer than a wall is thick.
static bool is_blocked(vast_dvec3 from, vast_dvec3 to) {
    for (int i = 0; i <= 2000; i++)
        if (is_in_a_box((vast_dvec3){from.x + (to.x - from.x) * i / 2000, from.y + (to.y - from.y) * i / 2000,
                                     from.z + (to.z - from.z) * i / 2000}))
            return true;
    return false;
}

static bool sees_speck(const watcher *w, vast_dvec3 eye, vast_dvec3 at) {
    const vast_vec3 low = {(float)(at.x - eye.x), (float)(at.y - eye.y), (float)(at.z - eye.z)},
                    high = {low.x + 0.01f, low.y + 0.01f, low.z + 0.01f};
    return vast_land_eye_sees(w->eye, NULL, &low, &high);
}

TEST(a_house_hides_what_is_behind_its_walls_and_nothing_that_shows_through_its_door_and_window) {
    const house home = {0, 0, 0, 1};
    town t;
    watcher w;
    size_t through = 0, blocked = 0, hidden = 0;
    open_town(&t, (town_desc){.houses = &home, .house_count = 1, .first_lod_m = 20});
    assert_ok(vast_land_eye_create(t.land, NULL, &w.eye, NULL));
    for (int view = 0; view < 12; view++) {
        const vast_dvec3 eye = {random_between(-0.5, 0.5), random_between(1.4, 2), view % 3 ? random_between(5, 9) : 1};
        look(&w, &t, eye.x, eye.y, eye.z);
        for (int i = 0; i < 150; i++) {
            const double spread = i % 2 ? 1 : 5;
            const vast_dvec3 at = {random_between(-spread, spread), random_between(0.5, 2.5), random_between(-20, -10)};
            const bool is_behind = is_blocked(eye, at), is_seen = sees_speck(&w, eye, at);
            assert_true(is_behind || is_seen);
            through += !is_behind;
            blocked += is_behind;
            hidden += !is_seen;
        }
    }
    assert_true(through > 200 && hidden > blocked / 2);
    // From where a coarser LOD is drawn, the finest one's walls may not be there.
    const vast_dvec3 behind = {2.5, 1.6, -8};
    look(&w, &t, 2.5, 1.6, 19);
    assert_false(sees_speck(&w, (vast_dvec3){2.5, 1.6, 19}, behind));
    look(&w, &t, 2.5, 1.6, 21);
    assert_true(sees_speck(&w, (vast_dvec3){2.5, 1.6, 21}, behind));
    vast_land_eye_destroy(w.eye);
    town_destroy(&t);
}

RUN_TESTS(CASE(no_tree_stands_in_a_house_across_cells_or_a_seam_and_no_other_changes),
          CASE(no_trunk_meets_a_house_that_lies_at_any_angle), CASE(no_trunk_grows_through_a_scattered_prop),
          CASE(a_house_that_is_built_clears_its_plot_until_it_is_removed_and_cannot_be_felled),
          CASE(the_trees_grow_again_where_a_house_of_the_source_or_of_a_batch_is_removed),
          CASE(edits_that_arrive_for_a_far_cell_clear_its_loaded_neighbour),
          CASE(a_tree_that_was_felled_to_make_room_is_no_unmatched_edit),
          CASE(a_cell_waits_for_the_props_of_its_neighbours), CASE(any_allocation_of_a_load_may_fail),
          CASE(no_grass_grows_through_a_floor_for_as_long_as_the_house_stands),
          CASE(a_yard_keeps_its_grass_and_loses_its_trees),
          CASE(a_house_hides_what_is_behind_its_walls_and_nothing_that_shows_through_its_door_and_window))
